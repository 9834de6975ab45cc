package names

import (
	"slices"
	"strings"
)

// These pair the functions of a C library that has no body.

// CReleaseSteps are the verbs that end a release's name. A library may have several, as close and then free: the most final is last.
var CReleaseSteps = []string{"close", "done", "dispose", "delete", "destroy", "free", "unref"}

// CReleaseStep returns the index in CReleaseSteps of a name's last word, or -1.
func CReleaseStep(words []string) int {
	last := words[len(words)-1]
	if len(last) == len("xfree") && strings.HasSuffix(last, "free") {
		last = "free"
	}
	return slices.Index(CReleaseSteps, last)
}

// HasCReleaseStep reports whether any of a name's words is in CReleaseSteps.
func HasCReleaseStep(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(CReleaseSteps, word) })
}

var cCreationVerbs = []string{"new", "create", "alloc", "open", "init", "dup"}

// IsCCreator reports whether a name's words are those of a function that makes an object.
func IsCCreator(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(cCreationVerbs, word) || strings.HasSuffix(word, "alloc") || strings.HasSuffix(word, "strdup")
	})
}

// BuildsCObject reports whether a function is named as one that sets an object up, after whose failure there may be nothing to destroy.
func BuildsCObject(name string) bool {
	return IsCCreator(SplitC(name)) || hasCWord(name, "initialize", "setup", "construct", "constructor", "ctor", "start", "probe", "make", "build", "load", "parse", "copy", "clone", "get", "read")
}

// IsFreeMember reports whether a field is named as the function that an allocator frees with.
// In count_free_pages the word only says which pages.
func IsFreeMember(name string) bool {
	return hasCWordEnding(name, "free") && !slices.Contains([]string{"dump", "show", "print", "get", "count", "list", "is", "has"}, SplitC(name)[0])
}

// IsLibraryFree reports whether a name is that of free with no more than a library's prefix.
func IsLibraryFree(name string) bool {
	words := SplitC(name)
	return len(words) == 2 && words[1] == "free"
}

// IsAllocMember reports whether a field is named as a function that an allocator allocates with.
func IsAllocMember(name string) bool {
	return hasCWordEnding(name, "realloc", "malloc", "calloc", "zalloc", "reallocation")
}

// IsAllocatorState reports whether a field is named as the data that an allocator's functions are given.
func IsAllocatorState(name string) bool {
	return hasCWord(name, "opaque", "ctx", "context", "user", "userdata", "arg", "state", "priv")
}

// IsCAllocator reports whether a function is named as one that returns as many bytes as it is asked for.
func IsCAllocator(name string) bool {
	return strings.HasSuffix(strings.ToLower(name), "alloc") || IsAllocMember(name)
}

// MayAllocate reports whether a function is named as one that gives new memory, though perhaps more than it is asked for.
func MayAllocate(name string) bool {
	return hasCWordEnding(name, "alloc") || hasCWord(name, "allocate", "acquire", "new", "mem", "arena", "pool", "slab", "heap")
}

// IsAllocatorHook reports whether a function pointer is named as one through which memory is had or given back.
func IsAllocatorHook(name string) bool { return hasCWordEnding(name, "free", "alloc", "strdup") }

// CRole is what the name of a library's function says of its part in the life of an object.
type CRole struct {
	// Library is the first word. It is empty for a macro, and for a name of one word.
	Library string
	// Nouns are the other words, without the verbs that make and end.
	Nouns []string
	// Step is the index of its verb in CReleaseSteps, or -1.
	Step int

	Creates, Copies, Accesses bool
	// Allocates says that it is named as one that makes an object which is freed, and not as one that opens it.
	Allocates bool
	// MakesContext says that what it makes is the kind of object that others live in.
	MakesContext bool
	// EndsInVerb says that the verb of Step comes last.
	EndsInVerb      bool
	Deletes, Counts bool
	// EndsInPlace has a verb that undoes an init. Those that by custom leave the object fit for another call, as clear does, are not among them.
	EndsInPlace bool
}

var (
	cInPlaceVerbs = strings.Fields("fini deinit uninit destroy finalize")
	// cStepSynonyms are verbs that end a name as one of CReleaseSteps does, but less surely.
	cStepSynonyms = map[string]string{"release": "unref", "shutdown": "close", "disconnect": "close", "cleanup": "close"}
	cContextNouns = strings.Fields("ctx context db database conn connection session env device dev pool loop store display instance client")
)

// CRoleOf reads a function's name.
func CRoleOf(name string) CRole {
	words := SplitC(name)
	if len(words) < 2 || IsMacroLike(name) {
		return CRole{Step: -1}
	}
	if last := len(words) - 1; cStepSynonyms[words[last]] != "" {
		words[last] = cStepSynonyms[words[last]]
	}
	role := CRole{Library: words[0], Step: CReleaseStep(words), Creates: IsCCreator(words), Accesses: IsCAccessor(words), Copies: hasCWord(name, "dup", "copy", "clone", "from")}
	role.EndsInVerb, role.Allocates = role.Step >= 0, hasCWord(name, "new", "alloc") && !hasCWord(name, "open")
	for i, word := range words {
		step, inPlace := slices.Index(CReleaseSteps, word), slices.Contains(cInPlaceVerbs, word)
		if !role.EndsInVerb && !role.Creates && !role.Accesses {
			role.Step = max(role.Step, step)
		}
		role.EndsInPlace = role.EndsInPlace || inPlace
		if i > 0 && step < 0 && !inPlace && !IsCCreator(words[i:i+1]) && (i < len(words)-1 || !role.EndsInVerb) {
			role.Nouns = append(role.Nouns, word)
		}
	}
	role.Deletes, role.Counts = slices.Contains(words, "delete"), role.Step >= 0 && CReleaseSteps[role.Step] == "unref"
	role.MakesContext = role.Creates && (len(role.Nouns) == 0 && slices.Contains(words, "open") || len(role.Nouns) == 1 && slices.Contains(cContextNouns, role.Nouns[0]))
	return role
}

// IsWithin reports whether the other name has all the nouns of this one.
func (r CRole) IsWithin(other CRole) bool {
	return !slices.ContainsFunc(r.Nouns, func(noun string) bool { return !slices.Contains(other.Nouns, noun) })
}

// HasNounsOf reports whether the two names have the same nouns.
func (r CRole) HasNounsOf(other CRole) bool { return r.IsWithin(other) && other.IsWithin(r) }

// IsAbout reports whether the name of a type has all the nouns.
func (r CRole) IsAbout(typeName string) bool {
	return !slices.ContainsFunc(r.Nouns, func(noun string) bool { return !strings.Contains(strings.ToLower(typeName), noun) })
}

// AllocatorsOf returns the names that the counterpart of an allocator's free may have.
func AllocatorsOf(free string) []string {
	if prefix, found := strings.CutSuffix(free, "free"); found {
		return []string{prefix + "malloc", prefix + "alloc"}
	}
	if prefix, found := strings.CutSuffix(free, "Free"); found {
		return []string{prefix + "Malloc", prefix + "Alloc"}
	}
	return nil
}
