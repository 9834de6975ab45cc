package doubt

import (
	"iter"
	"math/bits"
	"slices"
)

const capacity = 192

// Set is a set of doubts. The zero Set is empty.
type Set [capacity / 64]uint64

// Of returns the set of the given doubts.
func Of(ids ...ID) (s Set) {
	for _, id := range ids {
		s.Add(id)
	}
	return s
}

// Add puts a doubt in the set.
func (s *Set) Add(id ID) { s[id/64] |= 1 << (id % 64) }

// AddIf puts a doubt in the set if its predicate holds.
func (s *Set) AddIf(id ID, holds bool) {
	if holds {
		s.Add(id)
	}
}

// Has reports whether the doubt is in the set.
func (s Set) Has(id ID) bool { return s[id/64]&(1<<(id%64)) != 0 }

// IsEmpty reports whether the set holds no doubt.
func (s Set) IsEmpty() bool { return s == Set{} }

// Union returns the doubts that are in either set.
func (s Set) Union(other Set) Set {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

// Without returns the doubts that are not in other.
func (s Set) Without(other Set) Set {
	for i := range s {
		s[i] &^= other[i]
	}
	return s
}

// All yields the doubts in the order of declaration.
func (s Set) All() iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(ID(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// Names returns the doubts' names, sorted.
func (s Set) Names() []string {
	var names []string
	for id := range s.All() {
		names = append(names, id.Record().Name)
	}
	slices.Sort(names)
	return names
}
