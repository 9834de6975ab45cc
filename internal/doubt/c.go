package doubt

import "github.com/teardownlint/teardown/internal/rules"

// The C walker asks these before it weakens a release or stops trusting a path.
var (
	CUntestedFailure = declare(rules.C, Steer, "c-untested-failure", "A call fails on this path, and its result is not tested.")
	CUnmatchedSwitch = declare(rules.C, Steer, "c-unmatched-switch", "The path needs a switch of three or more cases to match none.")
	CRefusedArgument = declare(rules.C, Steer, "c-refused-argument", "The path needs a callee to refuse a null, a 0 or a huge size, which the caller is not seen to pass.")
	CMeasuredFirst   = declare(rules.C, Steer, "c-measured-first", "The path needs a call to fail that has just said how large its buffer must be.")
	CMayNotReturn    = declare(rules.C, Steer, "c-may-not-return", "The path goes through an unknown macro, or a function that is named as if it did not return.")
	CLastReference   = declare(rules.C, Steer, "c-last-reference", "The release is behind the decrement of a reference count, whose value is not known.")
	CNamedRetain     = declare(rules.C, Steer, "c-named-retain", "The object was given to a function that is named as if it added a reference.")
	CLookupKey       = declare(rules.C, Steer, "c-lookup-key", "The pointer is given to an unknown function that is named as if it only compared it.")
	CListHead        = declare(rules.C, Steer, "c-list-head", "What is released is the record around a list's head, which only a loop that was wrongly entered sees.")
	CTrimmedMapping  = declare(rules.C, Steer, "c-trimmed-mapping", "The call may unmap only a part of a larger mapping.")
	CDescriptorSweep = declare(rules.C, Steer, "c-descriptor-sweep", "The descriptor is a counter that sweeps over all numbers.")
)

// These are about the way from a release to its misuse.
var (
	CLaterTurn         = declare(rules.C, Lower, "c-later-turn", "A later turn of a loop may only seem to meet the same object again.")
	CSecondMatch       = declare(rules.C, Lower, "c-second-match", "The path needs two turns of a loop to find the same key or code.")
	CForkedChild       = declare(rules.C, Lower, "c-forked-child", "The path needs a forked child to come back to its parent's code.")
	CRetry             = declare(rules.C, Lower, "c-retry", "The call is made again because errno asks for it.")
	CDeliberateTest    = declare(rules.C, Lower, "c-deliberate-test", "A test looks at the result of using a closed descriptor, stream or mapping, as tests do to see the error.")
	CTestGoesOn        = declare(rules.C, Lower, "c-test-goes-on", "A test goes on as usual after a call has failed, which its fixed input is unlikely to make happen.")
	COtherBuild        = declare(rules.C, Lower, "c-other-build", "The variable is set in another arm of an #if, here or in a callee, which every build that gets this far may have.")
	COverriddenDefault = declare(rules.C, Lower, "c-overridden-default", "The release is built only if a setting that the source makes itself is overridden.")
	CPositiveFailure   = declare(rules.C, Lower, "c-positive-failure", "The path needs a status above 0, where the code takes not 0 and negative to mean the same.")
	COneCode           = declare(rules.C, Lower, "c-one-code", "The path needs a callee to fail with one particular code, or with none of several, which a summary cannot tell apart.")
	CDistantFailure    = declare(rules.C, Lower, "c-distant-failure", "The release is on an error path four or more calls down, which this caller may never reach.")
	CDistantUse        = declare(rules.C, Lower, "c-distant-use", "The use is so many calls down that some condition on the way is likely to keep this caller from it.")
	CNoSuchCall        = declare(rules.C, Lower, "c-no-such-call", "The path needs arguments that no call of this static function passes.")
	CFailedOutput      = declare(rules.C, Lower, "c-failed-output", "The path needs a call that has failed to have set its out-parameter all the same.")
	CUnconfirmed       = declare(rules.C, Lower, "c-unconfirmed", "A second walk, with no joins and with the first turns of each loop as they are, does not find it.")
	CTwoGuesses        = declare(rules.C, Lower, "c-two-guesses", "The path rests on two guesses about what a join of paths lost.")
	CChangedAnswer     = declare(rules.C, Lower, "c-changed-answer", "The path answers one question in two ways, only because unknown code ran in between.")
)

// These are about the conditions under which a callee makes the faulty use.
var (
	CForgottenCondition = declare(rules.C, Lower, "c-forgotten-condition", "The use waits on a value that unknown code, a join or a bound made the analysis forget.")
	CGuessedTarget      = declare(rules.C, Lower, "c-guessed-target", "The use is reached through a function pointer that may hold any of several functions.")
	CCountedCleanup     = declare(rules.C, Lower, "c-counted-cleanup", "The cleanup waits on a count of live elements.")
	CChosenByFlag       = declare(rules.C, Lower, "c-chosen-by-flag", "The destructor releases it only under a flag, which its caller is taken to know.")
	COtherState         = declare(rules.C, Lower, "c-other-state", "The use waits on one value of a state or a kind, which its caller is taken to know.")
	CSetOnSuccess       = declare(rules.C, Lower, "c-set-on-success", "The use waits on a flag that the calling function sets only when it gets further.")
	CWaryCleanup        = declare(rules.C, Lower, "c-wary-cleanup", "A count or a test by unknown code may keep the cleanup from the null or unset value.")
	CEmptyArray         = declare(rules.C, Lower, "c-empty-array", "A loop goes over an array that was never made, so its count is likely to be 0.")
)

// These are about one kind of misuse each.
var (
	CClearedAndEmpty = declare(rules.C, Drop, "c-cleared-and-empty", "The cleared pointer is to an array, whose count is likely to be cleared too.")
	CWouldCrash      = declare(rules.C, Lower, "c-would-crash", "The cleared pointer is read with nothing having failed, which any run would show, so it is more likely set again out of sight.")
	CUnsetLink       = declare(rules.C, Drop, "c-unset-link", "The unset value is a list's link, and lists are set up in more ways than can be followed.")
	CAskedOf         = declare(rules.C, Drop, "c-asked-of", "Unknown code is asked about the value in a condition, which may be a test for null.")
	CRetryLoop       = declare(rules.C, Drop, "c-retry-loop", "The release is its own loop's condition, so it is being retried.")
	CMappingPieces   = declare(rules.C, Drop, "c-mapping-pieces", "A mapping is given back in pieces.")
	CBehindFlag      = declare(rules.C, Drop, "c-behind-flag", "The lock is destroyed under a flag, which may stand for its initialization.")
)

// These are about findings that join what different functions do.
var (
	CDanglingElement  = declare(rules.C, Lower, "c-dangling-element", "The field is in an array, whose live part is mostly told by a count.")
	CGuardedCleanup   = declare(rules.C, Lower, "c-guarded-cleanup", "The destructor releases the field only if another is set too, which the failure may have left clear.")
	CCleanupElsewhere = declare(rules.C, Lower, "c-cleanup-elsewhere", "The only cleanup of the field is in another file, and is not named as a destructor.")
	CStaleOnSuccess   = declare(rules.C, Lower, "c-stale-on-success", "The field is left set with nothing having failed, which any run would show, so the object is more likely not destroyed afterwards.")
	CPairedHooks      = declare(rules.C, Lower, "c-paired-hooks", "The two functions are named as a driver's hooks, whose second is not run once the first has failed.")
	CSharedSlot       = declare(rules.C, Lower, "c-shared-slot", "More than three files release the field, or two release a pointer to void in different ways, as plug-ins do with their own data.")
	CGuessedRelease   = declare(rules.C, Lower, "c-guessed-release", "Only its name makes the library's function a release, and the project uses it as if it were none.")
	COwnLibrary       = declare(rules.C, Lower, "c-own-library", "What a library asks of its users does not bind its own code or its tests.")
	CUnbuiltFile      = declare(rules.C, Lower, "c-unbuilt-file", "The build files only ship this source, or name the others around it and not this one.")
	CUnsetOption      = declare(rules.C, Lower, "c-unset-option", "The code is built only with a macro that no header defines and no build file names.")
	CUnknownOrder     = declare(rules.C, Lower, "c-unknown-order", "The two exit handlers are registered in different functions, and which runs first is not known.")
)

// These are about sizes.
var (
	CSizeInUnits = declare(rules.C, Lower, "c-size-in-units", "The size of a record is given as a count of some smaller number type.")
	COtherType   = declare(rules.C, Lower, "c-other-type", "Another type is measured, but it is not known to be too small.")
)

// These are about a resource or a lock that a return leaves behind.
var (
	CFailedTest       = declare(rules.C, Lower, "c-failed-test", "It is left behind by a test that is over, or that has found the code under test to be wrong.")
	CSkippedOnPurpose = declare(rules.C, Lower, "c-skipped-on-purpose", "The path passes a condition that is there only to choose whether to release or store it.")
	CHiddenLock       = declare(rules.C, Lower, "c-hidden-lock", "The lock is taken inside a function that is not named for that, or not as its release is, so that its summary may miss the release.")
	CDefensiveTest    = declare(rules.C, Lower, "c-defensive-test", "The path needs what code mostly tests for only to be safe: a bad argument, a broken assertion or precondition, a getter that has nothing, an overflow, or a failure to print or to lock.")
	CEarlierTurn      = declare(rules.C, Lower, "c-earlier-turn", "An earlier turn of a loop seems to leave it behind, but nothing has failed, and it is meant to outlast its turn.")
	CGuessedOutput    = declare(rules.C, Lower, "c-guessed-output", "Unknown code that is not named as a creator left it in an out-parameter, so it may be borrowed.")
	CMaybeKept        = declare(rules.C, Lower, "c-maybe-kept", "It was given to a call that may keep it, and the path needs no failure, or only the call's other outcome releases it.")
	CMaybeNeverMade   = declare(rules.C, Lower, "c-maybe-never-made", "The path neither fails nor uses or tests it, so it may be made only when the path is another.")
	CNamelessResult   = declare(rules.C, Lower, "c-nameless-result", "No path releases it, and it is not held as a pointer or a descriptor, so it may be passed through or be no resource.")
)
