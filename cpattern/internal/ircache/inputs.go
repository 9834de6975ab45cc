package ircache

import (
	"math/bits"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/expand"
)

// inputKind is what an input is about.
type inputKind uint8

const (
	ofContents  inputKind = iota // all of a file
	ofInterface                  // what including a file does
	ofListing                    // which files have a base name: an #include depends on it, found or not
)

// input is something that a Record was made from.
type input struct {
	kind   inputKind
	key    string // a path, or a base name
	digest uint64
}

func (w *writer) input(in input) {
	w.uint(uint64(in.kind))
	w.text(in.key)
	w.fixed(in.digest)
}

func (r *reader) input() input { return input{inputKind(r.uint()), r.text(), r.fixed()} }

// inputTable numbers a batch's inputs as they are met, so that those of one file are mostly next to each other.
type inputTable struct {
	count             int
	unsaved           []input
	byFile, byListing []int // by ID, each place plus 1
	members           []uint64
}

func (t *inputTable) include(places *[]int, id int, in input) {
	if id >= len(*places) {
		*places = append(*places, make([]int, id+1-len(*places))...)
	}
	if (*places)[id] == 0 {
		t.count++
		if (*places)[id], t.unsaved = t.count, append(t.unsaved, in); t.count >= 64*len(t.members) {
			t.members = append(t.members, 0)
		}
	}
	place := (*places)[id] - 1
	t.members[place/64] |= 1 << (place % 64)
}

// runsOf returns the places of the unit's headers and searches: the lengths of the gaps and of the runs, in turn.
func (t *inputTable) runsOf(unit *expand.Unit) []byte {
	clear(t.members)
	for _, file := range unit.Replayed {
		if file.Path != unit.Files[0].Path {
			t.include(&t.byFile, file.ID, input{ofInterface, file.Path, file.Interface})
		}
	}
	for _, listing := range unit.Searched {
		t.include(&t.byListing, listing.ID, input{ofListing, listing.Base, listing.Digest})
	}
	var w writer
	last, carry := 0, uint64(0)
	for i, word := range t.members {
		for edges := word ^ (word<<1 | carry); edges != 0; edges &= edges - 1 {
			edge := 64*i + bits.TrailingZeros64(edges)
			w.count(edge - last)
			last = edge
		}
		carry = word >> 63
	}
	return w.data
}

// meetsAny reports whether any of the sorted places is in the runs.
func meetsAny(runs []byte, places []int) bool {
	for r, end := (reader{data: runs}), 0; len(places) > 0 && len(r.rest()) > 0; {
		start := end + int(r.uint())
		if end = start + int(r.uint()); places[0] >= end {
			continue
		}
		first, _ := slices.BinarySearch(places, start)
		if places = places[first:]; len(places) > 0 && places[0] < end {
			return true
		}
	}
	return false
}
