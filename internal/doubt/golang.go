package doubt

import "github.com/teardownlint/teardown/internal/rules"

// Test code does on purpose what would be a bug elsewhere.
var (
	GoTestMisuse    = declare(rules.Go, Drop, "go-test-misuse", "A test may use or close a closed handle in order to see the error.")
	GoTestOutput    = declare(rules.Go, Drop, "go-test-output", "A test may want output that is cut short.")
	GoTestGoroutine = declare(rules.Go, Drop, "go-test-goroutine", "A test may leave a goroutine behind, or order it in ways that are out of sight.")
	GoTestLifetime  = declare(rules.Go, Drop, "go-test-lifetime", "A test may drop an object on purpose, or end before the collector runs.")
	GoTestPartial   = declare(rules.Go, Drop, "go-test-partial", "The call gives its result with some of its errors, and a test may meet no others.")
	GoTestFixed     = declare(rules.Go, Lower, "go-test-fixed", "A test gives the same input each time, and nothing shows that this fault depends on a file, a socket or a process.")
	GoRuntimeTest   = declare(rules.Go, Drop, "go-runtime-test", "A test in the standard library may be one of the collector itself.")
)

// The path is one of failure.
var (
	GoFailingPath  = declare(rules.Go, Drop, "go-failing-path", "An error was found on this path, so what it leaves behind is probably thrown away.")
	GoCannotFail   = declare(rules.Go, Drop, "go-cannot-fail", "The path follows the error of a call whose body, or whose arguments, leave it no way to fail.")
	GoBestEffort   = declare(rules.Go, Drop, "go-best-effort", "The call tidies up and its error is ignored, so it may be meant to fail.")
	GoMayNotReturn = declare(rules.Go, Drop, "go-may-not-return", "A call between the error and the cleanup may not return.")
	GoDying        = declare(rules.Go, Drop, "go-dying", "After an error, the path calls a function that is named as if it ends the program.")
	GoRecovers     = declare(rules.Go, Drop, "go-recovers", "The function recovers in silence, or does little else that could panic, so it may expect this one.")
)

// The release or the use may not be what it seems.
var (
	GoRounds         = declare(rules.Go, Lower, "go-rounds", "A writer, or a reader in a loop, is closed again later and is known only by its interface, so Close may just end a round.")
	GoCalledOnce     = declare(rules.Go, Drop, "go-called-once", "Nothing shows that this Close is ever called twice, and io.Closer leaves a second call undefined.")
	GoFlagForOthers  = declare(rules.Go, Lower, "go-flag-for-others", "Other functions read the flag that this Close sets, so it may be there for them and not for a second Close or start.")
	GoNeverServed    = declare(rules.Go, Lower, "go-never-served", "Its package gives this connection or listener out only by its own type, so it may never reach a server that closes it.")
	GoCaptures       = declare(rules.Go, Lower, "go-captures", "This private writer does nothing but keep its argument, so it may be made to get hold of that very memory.")
	GoWholeLines     = declare(rules.Go, Lower, "go-whole-lines", "This writer holds back only an unfinished line, and the text may end with a line break.")
	GoTwoStepFree    = declare(rules.Go, Drop, "go-two-step-free", "Two different C functions may be two steps of one release.")
	GoExclusiveTests = declare(rules.Go, Drop, "go-exclusive-tests", "The release is under a test of state that is not followed, which may exclude what comes after it.")
	GoOppositeTests  = declare(rules.Go, Drop, "go-opposite-tests", "The release and what follows it are under tests of one value that cannot both hold.")
	GoForgottenFlag  = declare(rules.Go, Drop, "go-forgotten-flag", "It is under a flag that unknown code may have set, to say that the handle is closed.")
	GoDrained        = declare(rules.Go, Drop, "go-drained", "The stream was read to its end, so it may be returned for what else it knows.")
	GoScopedStore    = declare(rules.Go, Drop, "go-scoped-store", "Another path puts the stored handle to work before it returns, so it may be stored only for this call.")
	GoStreamed       = declare(rules.Go, Drop, "go-streamed", "The read is in a loop, which may flush and read a stream piece by piece.")
	GoLastOneOut     = declare(rules.Go, Drop, "go-last-one-out", "The close is under a test of shared state, such as a count of the senders that are left.")
	GoWakesGoroutine = declare(rules.Go, Drop, "go-wakes-goroutine", "Closing a connection, a pipe or a descriptor is a way to stop the goroutine that waits on it.")
)

// Something out of sight may keep the object alive.
var (
	GoUnlistedParent = declare(rules.Go, Lower, "go-unlisted-parent", "Neither a model nor its name says that C goes on using the parent.")
	GoStandsAlone    = declare(rules.Go, Drop, "go-stands-alone", "What C returned has its own release or its parent's type, so it may be a product that stands alone.")
	GoRetainedParent = declare(rules.Go, Drop, "go-retained-parent", "The function takes a reference, which may be the one that keeps the parent.")
	GoFileOutOfSight = declare(rules.Go, Drop, "go-file-out-of-sight", "The file was read from something that may go on holding it.")
	GoLookedUp       = declare(rules.Go, Drop, "go-looked-up", "A call returned the object without setting its hook, so it may come from a table that keeps it.")
	GoUnregistered   = declare(rules.Go, Drop, "go-unregistered", "Another function takes the object out of its table, and the hook may be meant for the time after.")
	GoBusyClose      = declare(rules.Go, Drop, "go-busy-close", "The parent's Close does much more than free its handle, and may close the children too.")
)

// These steer the walker.
var (
	GoFatalName       = declare(rules.Go, Steer, "go-fatal-name", "A function that is named Fatal, Panic or Exit, and gives no answer, is taken not to return.")
	GoCountedLoop     = declare(rules.Go, Steer, "go-counted-loop", "What one turn of a loop closes under a test may not be closed, or reached, on the next.")
	GoExtraReference  = declare(rules.Go, Steer, "go-extra-reference", "After a reference was taken, a C release may drop only that one.")
	GoLoopJoins       = declare(rules.Go, Steer, "go-loop-joins", "A loop is taken to collect the goroutines that were started before it.")
	GoOwnershipFlag   = declare(rules.Go, Steer, "go-ownership-flag", "A flag that is named as if it says who owns a handle may never have been set.")
	GoReopenName      = declare(rules.Go, Steer, "go-reopen-name", "A method of an interface that is named like Reset or Open, and is no getter, is taken to revive a closed value.")
	GoReadingWorker   = declare(rules.Go, Steer, "go-reading-worker", "Closing what a goroutine only reads from or serves is taken for the way to stop it.")
	GoDiscard         = declare(rules.Go, Steer, "go-discard", "Copying a closed stream to io.Discard is taken for a best effort.")
	GoToleratesClosed = declare(rules.Go, Steer, "go-tolerates-closed", "A function that tests for the error of a closed handle is taken to expect it.")
)
