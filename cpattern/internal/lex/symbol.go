package lex

import (
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// Sym is an interned spelling. Syms are dense, so tables indexed by them are slices. They
// are handed out as goroutines come, so no result may depend on their order. 0 is the empty text.
type Sym ir.Spelling

// Intern returns the Sym of text.
func Intern(text string) Sym { return Sym(ir.InternBytes([]byte(text), ir.Hash(text))) }

// punctuatorTexts spare the most frequent spellings a trip to the shared table.
var punctuatorTexts = append([]string{""}, strings.Fields(ir.Punctuators)...)

func (s Sym) String() string {
	if uint(s) < uint(len(punctuatorTexts)) {
		return punctuatorTexts[s]
	}
	return ir.Spelling(max(s, 0)).String()
}

// Digest is a hash of the spelling, or of the index that s carries. It is the same in every run.
func (s Sym) Digest() uint64 {
	if s < 0 {
		return uint64(s)
	}
	return uint64(s.Name())
}

// Name returns the spelling as the IR knows it.
func (s Sym) Name() ir.Name { return ir.Spelling(max(s, 0)).Name() }

// LooksLikeMacro reports whether s is spelled as macros are: in capitals, or with two leading underscores.
func (s Sym) LooksLikeMacro() bool {
	text := s.String()
	for i := range len(text) {
		if text[i] >= 'a' {
			return strings.HasPrefix(text, "__")
		}
	}
	return true
}

// Table maps a Sym to a value, and can be emptied in time proportional to its use.
type Table[V comparable] struct {
	values []V
	used   []Sym
}

// Get returns the value of s, or the zero value.
func (t *Table[V]) Get(s Sym) (value V) {
	if uint(s) < uint(len(t.values)) {
		return t.values[s]
	}
	return value
}

// Set gives s a value.
func (t *Table[V]) Set(s Sym, value V) {
	if int(s) >= len(t.values) {
		t.values = append(t.values, make([]V, int(s)+1-len(t.values))...)
	}
	var zero V
	if t.values[s] == zero {
		t.used = append(t.used, s)
	}
	t.values[s] = value
}

// Clear empties the table.
func (t *Table[V]) Clear() {
	var zero V
	for _, s := range t.used {
		t.values[s] = zero
	}
	t.used = t.used[:0]
}

// Mark gives each of the words, which spaces separate, the same value.
func (t *Table[V]) Mark(value V, words string) {
	for word := range strings.FieldsSeq(words) {
		t.Set(Intern(word), value)
	}
}

// Set returns a table that is true for each of the words, which spaces separate.
func Set(words string) *Table[bool] {
	set := &Table[bool]{}
	set.Mark(true, words)
	return set
}
