package names

import (
	"slices"
	"strings"
)

// These pair the functions of a C library that has no body.

// CReleaseSteps are the verbs that end a release's name. A library may have several, as close and then free: the most final is last.
var CReleaseSteps = []string{"close", "done", "dispose", "delete", "destroy", "free"}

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

// IsFreeMember reports whether a field is named as the function that an allocator frees with.
func IsFreeMember(name string) bool { return hasCWordEnding(name, "free") }

// IsAllocMember reports whether a field is named as a function that an allocator allocates with.
func IsAllocMember(name string) bool {
	return hasCWordEnding(name, "realloc", "malloc", "calloc", "zalloc")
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
