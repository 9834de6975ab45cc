// Package words reads identifiers as words. A name alone never proves a release:
// it backs other evidence, or it silences a finding.
package words

import (
	"slices"
	"strings"
)

// Split returns the lower-case words of snake_case and CamelCase names.
func Split(name string) []string {
	var words []string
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
		case i > start && isUpper(name[i]) && (isLower(name[i-1]) || i+1 < len(name) && isLower(name[i+1])):
			flush(i)
			start = i
		}
	}
	flush(len(name))
	return words
}

// Has reports whether one of the name's words is among wanted.
func Has(name string, wanted ...string) bool {
	return slices.ContainsFunc(Split(name), func(word string) bool { return slices.Contains(wanted, word) })
}

// IsMacroLike reports whether the name has capitals and no lower-case letter.
func IsMacroLike(name string) bool {
	capitals := false
	for i := range len(name) {
		if isLower(name[i]) {
			return false
		}
		capitals = capitals || isUpper(name[i])
	}
	return capitals
}

// IsTeardown reports whether the name is that of a function which ends an object or a subsystem.
func IsTeardown(name string) bool {
	return Has(name, hintWords[Destructor]...) || Has(name, "destruct", "destructor", "dtor", "finish", "finalize", "uninit", "deinit", "term",
		"terminate", "shutdown", "teardown", "exit", "done", "end", "clear", "clean", "reset", "unload", "stop", "del", "dealloc", "remove", "disconnect")
}

// Hints are what a function's name suggests that it does.
type Hints uint8

// The hints.
const (
	Macro Hints = 1 << iota
	Destructor
	Leaves // it may not return
	Retains
	MayRetain
	Decrement
	Searches // it may only compare a pointer with those in a container
)

// Has reports whether the hint is among h.
func (h Hints) Has(hint Hints) bool { return h&hint != 0 }

var hintWords = map[Hints][]string{
	Destructor: {"free", "destroy", "release", "close", "fini", "cleanup", "delete", "dispose", "unref", "put"},
	Leaves:     {"die", "fatal", "exit", "abort", "panic", "throw", "raise", "longjmp", "usage", "fail", "bail", "return", "goto", "assert", "skip", "oom"},
	Retains:    {"addref", "incref", "retain"},
	MayRetain:  {"ref", "addref", "incref", "retain", "hold", "get", "acquire"},
	Searches:   {"remove", "delete", "del", "erase", "find", "lookup", "contains", "steal", "index"},
	Decrement:  {"dec", "dec32", "dec64", "decr", "decref", "decrement", "sub", "sub32", "sub64", "unref", "refcount", "refcnt"},
}

// HintsIn returns what the name suggests.
func HintsIn(name string) Hints {
	var hints Hints
	if IsMacroLike(name) {
		hints = Macro
	}
	for _, word := range Split(name) {
		for hint, suggestive := range hintWords {
			if slices.Contains(suggestive, word) {
				hints |= hint
			}
		}
	}
	return hints
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
