package ircache

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// supplement is what some more of a batch's records need: further inputs, from the place first on, and further spellings.
type supplement struct {
	batch  uint64
	first  int
	inputs []input
	spellings
}

// item is what the shelf holds: one or the other, or neither if it cannot be read.
type item struct {
	*Record
	*supplement
}

func decodeItem(head []byte, stored *cache.Record) (it item) {
	d := &decoder{reader: reader{data: head}}
	batch, isRecord := d.fixed(), false
	if d.flags(&isRecord); isRecord {
		shared := slices.Clone(d.bytes())
		it.Record = d.head(stored)
		it.Record.batch, it.shared = batch, shared
	} else {
		it.supplement = &supplement{batch, int(d.uint()), readList(&d.reader, d.input), spellings{stored, slices.Clone(d.bytes())}}
	}
	if d.failed {
		return item{}
	}
	return it
}

// earlierBatch is the supplements of an earlier run.
type earlierBatch struct {
	supplements []*supplement
	check       sync.Once
	changed     []int // the places of the inputs that no longer hold, sorted
}

func (b *earlierBatch) holds(runs []byte, files *digests) bool {
	b.check.Do(func() {
		for _, s := range b.supplements {
			for i, in := range s.inputs {
				if !files.matches(in) {
					b.changed = append(b.changed, s.first+i)
				}
			}
		}
		slices.Sort(b.changed)
	})
	return !meetsAny(runs, b.changed)
}

// newBatch is this run's.
type newBatch struct {
	id          uint64
	inputs      inputTable
	spelled     ir.Table[struct{}]
	unspelled   []ir.Name
	isOwed      bool // a record has been added since the last supplement
	supplements []*cache.Record
}

func startBatch() newBatch { return newBatch{id: rand.Uint64()} }

// enter returns the record's whole head.
func (b *newBatch) enter(shared, head []byte, names []ir.Name) []byte {
	for _, name := range names {
		if _, known := b.spelled.Get(name); !known {
			b.spelled.Set(name, struct{}{})
			b.unspelled = append(b.unspelled, name)
		}
	}
	w := writer{make([]byte, 0, 16+len(shared)+len(head))}
	w.fixed(b.id)
	w.flags(true)
	w.bytes(shared)
	b.isOwed = true
	return append(w.data, head...)
}

// supplement must precede each flush of the shelf, so that no record is ever found without what it needs.
func (b *newBatch) supplement(shelf *cache.Shelf) {
	if !b.isOwed {
		return
	}
	buckets, body := spell(b.unspelled)
	var w writer
	w.fixed(b.id)
	w.flags(false)
	w.count(b.inputs.count - len(b.inputs.unsaved))
	writeList(&w, b.inputs.unsaved, w.input)
	w.bytes(buckets)
	b.supplements = append(b.supplements, shelf.Add(w.data, body))
	b.inputs.unsaved, b.unspelled, b.isOwed = nil, nil, false
}
