package names

import (
	"slices"
	"strings"
)

// CDeeds are what a function's name says that it does with resources and locks.
type CDeeds uint32

// The deeds.
const (
	DeedCreates   CDeeds = 1 << iota
	DeedOpens            // a number that it returns may be a descriptor
	DeedAllocates        // as malloc does
	DeedPrepares         // it sets up what it is given
	DeedTransfers        // it reads, writes or works on bytes
	DeedDraws            // it gives plain memory, perhaps from a pool
	DeedAccesses
	DeedAsserts
	DeedDefers  // it has a cleanup run later
	DeedEnlists // it may put its first argument where others find it
	DeedResizes
	DeedReleases
	DeedDrops // it lowers a count, which may be that of references
	DeedLocks
	DeedLocksFile
	DeedUnlocks
)

// Has reports whether any of the deeds is among r.
func (r CDeeds) Has(deeds CDeeds) bool { return r&deeds != 0 }

var (
	cLockNouns   = strings.Fields("lock rwlock spinlock mutex mtx futex critical")
	cLockVerbs   = strings.Fields("lock rdlock wrlock rlock wlock trylock tryrdlock trywrlock timedlock timedrdlock timedwrlock clocklock")
	cUnlockVerbs = strings.Fields("unlock rdunlock wrunlock runlock wunlock")
	cTakeVerbs   = strings.Fields("get acquire take enter obtain grab")
	cGiveVerbs   = strings.Fields("release leave put give exit drop")
	cLockModes   = strings.Fields("read write reader writer shared exclusive try")
	// cLockChores are done to a lock without taking or releasing it.
	cLockChores  = strings.Fields("init initialize new create alloc free destroy dealloc delete clear is has held assert check no without with unlocked locked")
	cEnlistVerbs = strings.Fields(`add insert push append prepend enqueue queue register attach submit start schedule send post link
		take steal own sink ref run dispatch default current global finish end done commit into wrap async`)
	cTransferVerbs = strings.Fields(`read write recv print log dump compare equal len length size encode decode encrypt decrypt
		digest sign verify check convert copy stat seek find search lookup get is has`)
	cEndVerbs = strings.Fields("free destroy release close fini cleanup delete dispose unref decref deinit dealloc")
)

// CDeedsIn returns what the name says.
func CDeedsIn(name string) (deeds CDeeds) {
	words := SplitC(name)
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	ends := func(endings ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool {
			return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
		})
	}
	switch {
	case has(cLockChores...):
	case has(cUnlockVerbs...), has(cLockNouns...) && has(cGiveVerbs...):
		return DeedUnlocks
	case has(cLockVerbs...), has(cLockNouns...) && has(cTakeVerbs...):
		return DeedLocks
	}
	switch {
	case has("assert", "expect"):
		return DeedAsserts
	case has("alloca"):
		return DeedAccesses
	case has("cleanup") && has("push", "register", "add"):
		return DeedDefers
	}
	if ends("realloc", "reallocarray") {
		return DeedResizes | DeedCreates
	}
	if has(cEndVerbs...) || ends("free") || len(words) > 0 && words[len(words)-1] == "put" {
		return DeedReleases
	}
	if has("dec", "decr", "decrement", "decrease") {
		deeds |= DeedDrops
	}
	if has("open", "socket", "accept") {
		deeds |= DeedOpens | DeedCreates
	}
	if IsCCreator(words) || has("allocate", "clone", "asprintf", "d2i") {
		deeds |= DeedCreates
	}
	if ends("malloc", "calloc", "strdup", "strndup") {
		deeds |= DeedAllocates | DeedCreates
	}
	if last := strings.TrimRight(strings.ToLower(name), "0z"); strings.HasSuffix(last, "alloc") || strings.HasSuffix(last, "dup") {
		deeds |= DeedDraws
	}
	if has("flock", "lockf") {
		deeds |= DeedLocksFile
	}
	if has("init") {
		deeds |= DeedPrepares
	}
	if has(cTransferVerbs...) || ends("printf", "scanf", "cmp") {
		deeds |= DeedTransfers
	}
	if has(cEnlistVerbs...) {
		deeds |= DeedEnlists
	}
	isGetter := slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "get") })
	if isGetter || IsCAccessor(words) || has("get0", "index", "steal", "search", "peek", "top", "head", "tail", "last", "entry", "at", "data", "value") {
		deeds |= DeedAccesses
	}
	return deeds
}

// MayHoldCLock reports whether a function is named as one that may well return with a lock held.
func MayHoldCLock(name string) bool {
	return strings.Contains(strings.ToLower(name), "lock") || hasCWord(name, slices.Concat(cLockNouns, cTakeVerbs, []string{"begin", "start", "open", "hold", "wait", "claim", "reserve"})...)
}

// CLockStem returns what the names of a function that locks and of the one that unlocks have in common.
func CLockStem(name string) string {
	ofLocking := slices.Concat(cLockNouns, cLockVerbs, cUnlockVerbs, cTakeVerbs, cGiveVerbs, cLockModes, []string{"begin", "end", "start", "stop", "finish"})
	return strings.Join(slices.DeleteFunc(SplitC(name), func(word string) bool { return slices.Contains(ofLocking, word) }), "_")
}

// ShareCLibrary reports whether two names of several words start with the same one.
func ShareCLibrary(x, y string) bool {
	first, second := SplitC(x), SplitC(y)
	return len(first) > 1 && len(second) > 1 && first[0] == second[0]
}

var pathBreaks = strings.NewReplacer(".", "_", "-", "_", "/", "_")

// IsCTest reports whether a function, a file or one of its folders is named as a test.
func IsCTest(name string) bool {
	name = pathBreaks.Replace(name)
	return hasCWord(name, "test", "tests", "testcases", "testbed", "testsuite", "regress") || hasCWordEnding(name, "unittest", "selftest")
}

// IsCScopedCleanup reports whether a word in a declaration may be a macro for the cleanup attribute.
func IsCScopedCleanup(name string) bool {
	return hasCWord(name, "cleanup", "scoped", "free", "defer") || slices.ContainsFunc(SplitC(name), func(word string) bool { return strings.HasPrefix(word, "auto") })
}

// IsCAssertion reports whether a macro is named as one whose condition always holds.
func IsCAssertion(name string) bool { return strings.Contains(strings.ToLower(name), "assert") }

// ChecksCPrecondition reports whether a macro is named as one that returns unless a condition holds.
func ChecksCPrecondition(name string) bool {
	return hasCWord(name, "check", "require", "verify", "ensure", "precondition") || hasCWord(name, "if") && hasCWord(name, "fail")
}

// TellsCError reports whether a function is named as one that says if an earlier call has failed.
func TellsCError(name string) bool {
	return hasCWord(name, "err", "error", "errors", "failure", "failed", "exception") && hasCWord(name, "check", "occurred", "pending", "last", "get", "has")
}

// TellsCState reports whether a function is named as one that says whether its argument is in order.
func TellsCState(name string) bool { return hasCWordEnding(name, "status", "valid") }

// IsCIntegerLimit reports whether a macro is the largest value of a standard integer type of 32 bits or more.
func IsCIntegerLimit(name string) bool {
	kind, isLimit := strings.CutSuffix(name, "_MAX")
	return isLimit && slices.Contains(strings.Fields("INT LONG LLONG INT32 INT64 INTMAX INTPTR SIZE SSIZE PTRDIFF"), strings.TrimPrefix(kind, "U"))
}
