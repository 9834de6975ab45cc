package names

import (
	"slices"
	"strings"
)

// SplitC returns the lower-case words of snake_case and CamelCase names. Digits stay in their word.
func SplitC(name string) []string {
	const usualWords = 8
	return appendCWords(make([]string, 0, usualWords), name) // inlined, so that the words can lie on the caller's stack
}

func appendCWords(words []string, name string) []string {
	start := 0
	flush := func(end int) {
		if end > start {
			words = append(words, strings.ToLower(name[start:end]))
		}
	}
	for i := range len(name) {
		switch {
		case name[i] == '_':
			flush(i)
			start = i + 1
		case i > start && isCapital(name[i]) && (isSmallLetter(name[i-1]) || i+1 < len(name) && isSmallLetter(name[i+1])):
			flush(i)
			start = i
		}
	}
	flush(len(name))
	return words
}

func hasCWord(name string, wanted ...string) bool {
	return slices.ContainsFunc(SplitC(name), func(word string) bool { return slices.Contains(wanted, word) })
}

func hasCWordEnding(name string, endings ...string) bool {
	return slices.ContainsFunc(SplitC(name), func(word string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
	})
}

// IsMacroLike reports whether the name has capitals and no lower-case letter.
func IsMacroLike(name string) bool {
	capitals := false
	for i := range len(name) {
		if isSmallLetter(name[i]) {
			return false
		}
		capitals = capitals || isCapital(name[i])
	}
	return capitals
}

// IsCTeardown reports whether the name is that of a function which ends an object or a subsystem.
func IsCTeardown(name string) bool {
	return hasCWord(name, cHintWords[HintDestructor]...) || hasCWord(name, "destruct", "destructor", "dtor", "finish", "finalize", "uninit", "deinit", "term",
		"terminate", "shutdown", "teardown", "exit", "done", "end", "clear", "clean", "reset", "unload", "stop", "del", "dealloc", "remove", "disconnect")
}

// JoinsCThread reports whether a function is named as one that waits for a thread to end.
func JoinsCThread(name string) bool { return hasCWord(name, "join") }

// FreesStorage reports whether the name is that of a step which gives an object's memory back, and cleans up nothing in it.
func FreesStorage(name string) bool { return hasCWord(name, "dealloc", "deallocate") }

// CHints are what a function's name suggests that it does.
type CHints uint16

// The hints.
const (
	HintMacro    CHints = 1 << iota
	HintPrefixed        // only its first word is in capitals, as in NID_sha256
	HintDestructor
	HintLeaves // it may not return
	HintRetains
	HintMayRetain
	HintDecrement
	HintSearches // it may only compare a pointer with those in a container
	HintTeardown
	HintFinal // it ends an object, and does not just let go of it
	HintLogs
	HintForks
	HintLocks
	HintTruth // of a type
)

// Has reports whether the hint is among h.
func (h CHints) Has(hint CHints) bool { return h&hint != 0 }

var cHintWords = map[CHints][]string{
	HintDestructor: {"free", "destroy", "release", "close", "fini", "cleanup", "delete", "dispose", "unref", "put"},
	HintLeaves:     {"die", "fatal", "exit", "abort", "panic", "throw", "raise", "longjmp", "usage", "fail", "bail", "return", "goto", "assert", "oom"},
	HintRetains:    {"addref", "incref", "retain"},
	HintMayRetain:  {"ref", "addref", "incref", "retain", "hold", "acquire"},
	HintLogs:       {"log", "warn", "warning", "debug", "dbg", "trace", "info", "notice", "syslog"},
	HintFinal:      {"free", "destroy", "delete", "release"},
	HintTruth:      {"bool", "boolean"},
	HintLocks:      {"lock", "unlock", "trylock", "rdlock", "wrlock"},
	HintSearches:   {"remove", "delete", "del", "erase", "find", "lookup", "contains", "steal", "index"},
	HintDecrement:  {"dec", "dec32", "dec64", "decr", "decref", "decrement", "sub", "sub32", "sub64", "unref", "refcount", "refcnt"},
}

var cHintsByWord = func() map[string]CHints {
	byWord := map[string]CHints{}
	for hint, words := range cHintWords {
		for _, word := range words {
			byWord[word] |= hint
		}
	}
	return byWord
}()

// CHintsIn returns what the name suggests.
func CHintsIn(name string) CHints {
	var hints CHints
	if IsMacroLike(name) {
		hints = HintMacro
	} else if prefix, _, found := strings.Cut(name, "_"); found && IsMacroLike(prefix) {
		hints = HintPrefixed
	}
	words := SplitC(name)
	if IsCTeardown(name) {
		hints |= HintTeardown
	}
	if strings.HasSuffix(name, "fork") {
		hints |= HintForks
	}
	// These two verbs mean something else when an object follows them, as in skip_blanks and item_get_size.
	if last := len(words) - 1; slices.Contains(words, "skip") && (words[last] == "skip" || hasCWord(name, "test", "if", "unless")) {
		hints |= HintLeaves
	} else if last >= 0 && (words[last] == "get" || last == 1 && words[0] == "get") {
		hints |= HintMayRetain
	}
	for _, word := range words {
		hints |= cHintsByWord[word]
	}
	return hints
}

func isCapital(c byte) bool     { return 'A' <= c && c <= 'Z' }
func isSmallLetter(c byte) bool { return 'a' <= c && c <= 'z' }

// IsBranchHint reports whether a function is named as one that only tells the compiler which way a test mostly goes.
func IsBranchHint(name string) bool { return hasCWord(name, "likely", "unlikely", "predict") }

// ComparesCText reports whether a function is named as strcmp or one of its kin and wrappers, which give 0 for equal strings.
func ComparesCText(name string) bool {
	return hasCWord(name, "strcmp", "strcmp0", "strcasecmp", "stricmp", "wcscmp")
}

// The atomic accesses of C11 and of the compilers that return or take the value itself.
var (
	CAtomicLoads  = []string{"atomic_load", "atomic_load_explicit", "__atomic_load_n"}
	CAtomicStores = []string{"atomic_init", "atomic_store", "atomic_store_explicit", "__atomic_store_n"}
)

// LoadsAtomically reports whether a function is named as one that reads the number which its first argument points to.
func LoadsAtomically(name string) bool {
	return hasCWord(name, "atomic") && hasCWord(name, "get", "load", "read")
}

// StoresAtomically reports whether a function is named as one that writes its second argument where its first points.
func StoresAtomically(name string) bool {
	return hasCWord(name, "atomic") && hasCWord(name, "set", "store", "write")
}

// IsListLink reports whether a field is named as one that chains the items of a list.
func IsListLink(name string) bool {
	last := name[strings.LastIndexByte(name, '_')+1:]
	return last == "next" || last == "prev"
}

// IsListEnd reports whether a field is named as one that holds an end of a list.
func IsListEnd(name string) bool {
	return hasCWord(name, "first", "last", "head", "tail", "top", "root", "front", "back")
}

// MentionsCRelease reports whether a release verb is anywhere in a name that a macro's body uses.
func MentionsCRelease(name string) bool {
	lower := strings.ToLower(name)
	return slices.ContainsFunc([]string{"free", "close", "destroy", "release", "unref", "delete", "munmap"}, func(verb string) bool {
		return strings.Contains(lower, verb)
	})
}

// ConstantHint is what the name of a macro from an absent header suggests of its value.
type ConstantHint uint8

// The hints.
const (
	AnyConstant ConstantHint = iota
	ZeroConstant
	OneConstant
	ErrorConstant // not 0
	ErrnoConstant // above 0
)

// ConstantHintIn returns what the name suggests.
func ConstantHintIn(name string) ConstantHint {
	words := SplitC(name)
	if len(words) == 0 {
		return AnyConstant
	}
	switch last := words[len(words)-1]; {
	case last == "ok" || last == "good" || last == "success" || last == "false":
		return ZeroConstant
	case isNoError(words):
		return ZeroConstant
	case last == "true":
		return OneConstant
	case hasCWord(name, "err", "error", "fail", "failed", "failure", "invalid", "bad", "nomem", "memory", "busy", "again", "retry"),
		words[0] == "eai", slices.Contains(words[:len(words)-1], "e"):
		return ErrorConstant
	case len(last) >= 3 && last[0] == 'e':
		return ErrnoConstant
	}
	return AnyConstant
}

func isNoError(words []string) bool {
	ending := strings.Join(words[max(0, len(words)-2):], "_")
	return slices.Contains([]string{"no_error", "no_err", "error_none", "err_none"}, ending) || slices.Contains([]string{"noerror", "noerr"}, words[len(words)-1])
}

// IsPlural reports whether a C name speaks of several things, where that of their type does not.
func IsPlural(name, typeName string) bool {
	parts := SplitC(name)
	if len(parts) == 0 || strings.Contains(strings.ToLower(typeName), parts[len(parts)-1]) {
		return false
	}
	last := parts[len(parts)-1]
	if slices.Contains([]string{"arr", "array", "list", "tab", "table", "tbl", "vec", "vector", "pool", "ring"}, last) {
		return true
	}
	const shortestPlural = 3
	return len(last) >= shortestPlural && last[len(last)-1] == 's' && !strings.ContainsRune("hisu", rune(last[len(last)-2]))
}

// IsReferenceCount reports whether a field is named as one that counts the references to its record.
func IsReferenceCount(name string) bool {
	return (strings.Contains(name, "ref") || strings.Contains(name, "Ref")) &&
		hasCWord(name, "ref", "refs", "nref", "nrefs", "refcnt", "refct", "refcount", "refcounter", "references")
}

// IsEnumerationCount reports whether an enumerator is named as the number of those before it.
func IsEnumerationCount(name string) bool { return hasCWord(name, "num", "count", "max", "last") }

// IsItemCount reports whether a field is named as one that counts what its record holds.
func IsItemCount(name string) bool { return hasCWord(name, "count", "cnt", "num", "nitems", "nelems") }

// RivalMacro returns the macro that no build defines along with this one, or nothing: HAVE_LIBX2 for HAVE_LIBX1, and APP_WINDOWS for APP_POSIX.
func RivalMacro(macro string) string {
	if stem, found := strings.CutSuffix(macro, "1"); found && strings.Contains(stem, "HAVE_LIB") && isCapital(stem[len(stem)-1]) {
		return stem + "2"
	}
	if stem, found := strings.CutSuffix(macro, "_POSIX"); found {
		return stem + "_WINDOWS"
	}
	return ""
}

// IsRunOnlyAfter reports whether the two are named as the hooks of a driver or a module, whose second is not called once the first has failed.
func IsRunOnlyAfter(cleanup, init string) bool {
	return hasCWord(init, "probe") && hasCWord(cleanup, "remove", "disconnect", "detach") ||
		strings.HasSuffix(init, "_init") && cleanup == strings.TrimSuffix(init, "init")+"exit"
}
