// Package ir is the compact form of C that the analysis works on. It holds no
// syntax tree, and its bulk holds no pointers.
package ir

import (
	"sync"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// Name is an identifier, a string literal or a path, as a hash of its text. It is the
// same in every run, so it can be cached and sorted on. The zero Name is the empty text.
type Name uint64

// Hash returns the Name of text without remembering how it is spelled.
func Hash(text string) Name {
	if text == "" {
		return 0
	}
	return Name(xxhash.Sum64String(text))
}

// HashBytes is Hash, for a text that is not empty.
func HashBytes(text []byte) Name { return Name(xxhash.Sum64(text)) }

// Intern returns the Name of text, and lets String give the text back.
func Intern(text string) Name {
	name := Hash(text)
	InternBytes(unsafe.Slice(unsafe.StringData(text), len(text)), name)
	return name
}

func (n Name) String() (text string) {
	if known, found := spellingOf(n); found {
		return known.String()
	}
	cachedSpellings.Range(func(_, find any) bool {
		var found bool
		if text, found = find.(func(Name) (string, bool))(n); found {
			Intern(text)
		}
		return !found
	})
	return text
}

// cachedSpellings holds a func(Name) (string, bool) for each run that is under way.
var cachedSpellings sync.Map

// AddSpellings lets String ask find for the names that were never interned, as those of cached files, until remove is called.
func AddSpellings(find func(Name) (string, bool)) (remove func()) {
	cachedSpellings.Store(&find, find)
	return func() { cachedSpellings.Delete(&find) }
}

// Span is a range of bytes in a file's decoded text. Code from a macro's body has
// the span of the outermost macro use; a macro argument keeps the span where it was written.
type Span struct {
	File       Name // slash-separated and relative to the project's root
	Start, End uint32
}
