package names

import (
	"regexp"
	"slices"
	"strings"
)

// Go functions and methods. One with such a word in its name...
var (
	// waits for another goroutine
	GoWaiting = goWords("wait join await drain acquire sleep finish")
	// works until its receiver is ended
	GoRunning = goWords("run serve loop listen start")
	// has to do with the sending side alone
	GoSending = goWords("send write")
	// keeps the function that it is given, to call it when something happens
	GoSubscribing = goWords("subscribe on")
	// makes its receiver ready for use
	GoPreparing = slices.Concat(GoReviving, goWords("initialize setup up prepare"))
	// calls off a context
	GoCancelling = goWords("cancel")
	// recovers from a panic when it is deferred
	GoRecovering = goWords("recover recovery panic crash")
)

// IsGoEnd reports whether a method is named like one that ends its receiver for good.
func IsGoEnd(name string) bool {
	return goWords("close stop shutdown release free destroy dispose drop").Starts(name)
}

// EndsGoWhole reports whether a method is named like one by which its users end all of its receiver.
func EndsGoWhole(name string) bool {
	words := slices.DeleteFunc(SplitGo(strings.Replace(name, "CleanUp", "Cleanup", 1)), func(word string) bool {
		return slices.Contains(goWords("on graceful gracefully force with error err"), word)
	})
	return len(words) == 1 && (IsGoEnd(words[0]) || slices.Contains(goWords("terminate disconnect quit exit cleanup teardown"), words[0]))
}

var goPartlyEnding = goWords("close stop shutdown terminate cancel abort kill disconnect quit exit cleanup teardown finish")

// MayEndGo reports whether a method is named like one that ends its receiver, or a part of its work.
func MayEndGo(name string) bool {
	return IsGoEnd(name) || goPartlyEnding.In(name)
}

// AllGoClosed reports whether there are fields, and each is named as if it says that its owner has been ended.
func AllGoClosed(fields []string) bool {
	return len(fields) > 0 && !slices.ContainsFunc(fields, func(name string) bool { return !goWords("closed stopped").In(name) })
}

var (
	repeatPromise = regexp.MustCompile(`idempotent|\b(safe|safely|may|can|ok|okay|fine)\b.{0,40}\b(call|called|calling|invoked?)\b.{0,40}` +
		`(multiple times|many times|several times|more than once|repeatedly|twice)|` +
		`(subsequent|further|repeated|later|additional|multiple) calls.{0,40}(no-?op|no effect|ignored|nothing|safe)`)
	repeatDenial = regexp.MustCompile(`\b(not|never|unsafe|cannot|panics?)\b|n't`)
)

// PromisesRepeat reports whether a comment says that its function may be called again.
func PromisesRepeat(comment string) bool {
	return slices.ContainsFunc(sentencesOf(comment), func(sentence string) bool {
		return repeatPromise.MatchString(sentence) && !repeatDenial.MatchString(sentence)
	})
}

var repeatBan = regexp.MustCompile(`\b(only|exactly|at most) (be called )?once\b|\b(not|never|panics?)\b.*\b(twice|double clos|more than once|multiple times)|\b(twice|double clos|more than once|multiple times).*\bpanics?\b`)

// ForbidsRepeat reports whether a comment says that its function is for one call only.
func ForbidsRepeat(comment string) bool {
	return slices.ContainsFunc(sentencesOf(comment), repeatBan.MatchString)
}

var concurrencyPromise = regexp.MustCompile(`(thread|goroutine|concurrency)[- ]safe|\bsafe(ly)?\b.{0,40}(concurrent|multiple goroutines)|\b(may|can) be (used|called) concurrently`)

// PromisesConcurrency reports whether a comment says that goroutines may use its function or type at once.
func PromisesConcurrency(comment string) bool {
	sentences := slices.DeleteFunc(sentencesOf(comment), func(sentence string) bool { return !concurrencyPromise.MatchString(sentence) })
	return len(sentences) > 0 && !slices.ContainsFunc(sentences, func(sentence string) bool {
		return repeatDenial.MatchString(sentence) || strings.Contains(sentence, "except")
	})
}

var (
	releasePromise = regexp.MustCompile(`\b(close|cancel|abort|release)\w*\b.*\b(on|upon|in case of) (an |any )?(error|failure)`)
	releaseDenial  = regexp.MustCompile(`\b(not|never|callers?)\b|n't`)
)

// PromisesRelease reports whether the comment on a method says that it ends what it is given when it fails.
func PromisesRelease(comment string) bool {
	return slices.ContainsFunc(sentencesOf(comment), func(sentence string) bool {
		return releasePromise.MatchString(sentence) && !releaseDenial.MatchString(sentence)
	})
}

func sentencesOf(comment string) []string {
	return strings.Split(strings.ToLower(strings.Join(strings.Fields(comment), " ")), ". ")
}

// GoConcurrentMethods are those of a connection or a listener that may run while it is closed.
var GoConcurrentMethods = []string{"Read", "Write", "ReadFrom", "WriteTo", "Accept"}

// GoOneWayMethods are those of a stream whose Close ends only its sending, as in QUIC.
var GoOneWayMethods = []string{"CancelRead"}

// GoStorageMethods are those of a file or a store, which is not closed in order to interrupt its users.
var GoStorageMethods = []string{"Sync", "Flush", "Put", "Set", "Update", "NewBatch", "NewIter", "NewIterator", "Compact"}

// StartsGoroutine reports whether a function is named like one that runs the function which it is given in a goroutine.
func StartsGoroutine(name string) bool { return goWords("go spawn").Starts(name) }

// GoEnded names a field that says whether its owner has been ended.
var GoEnded = goWords("closed closing stopped stopping shutdown done terminated disposed destroyed released exited dead")

// GoFlagSetters are the methods by which a project's own atomic flags are set.
var GoFlagSetters = []string{"Set", "Store", "Swap", "CompareAndSwap"}

// IsGoFinishing reports whether a function is named like one that tells whoever waits for its goroutine that it is done.
func IsGoFinishing(name string) bool {
	return strings.HasSuffix(name, "Done") || name == "done" || name == "Release"
}

// IsGoUnsubscribing reports whether a function is named like one that takes a callback back.
func IsGoUnsubscribing(name string) bool {
	return slices.ContainsFunc([]string{"Unsub", "unsub", "Unregister", "unregister", "Deregister", "Remove", "Off", "cancel"}, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	})
}
