package link

import (
	"maps"
	"slices"
	"sync"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// memo is what has been worked out for a unit. It can be dropped at any time, and is then worked out again.
type memo struct {
	ownOnce sync.Once
	own     chains // all that the unit declares

	visibleOnce sync.Once
	visible     []uint64 // a bit for each unit that it includes, however indirectly

	// The unit's mutex guards these.
	symbols  map[ir.Name]*Symbol
	records  map[ir.Name]*ir.Record
	typedefs map[ir.Name]*ir.Field
	bases    map[ir.Name]bool // enumerators that others are defined by
}

func symbolsOf(m *memo) *map[ir.Name]*Symbol    { return &m.symbols }
func recordsOf(m *memo) *map[ir.Name]*ir.Record { return &m.records }
func typedefsOf(m *memo) *map[ir.Name]*ir.Field { return &m.typedefs }
func enumeratorsOf(m *memo) *map[ir.Name]bool   { return &m.bases }

func (u *Unit) memo() *memo {
	for {
		if m := u.current.Load(); m != nil {
			return m
		}
		u.current.CompareAndSwap(nil, &memo{})
	}
}

// remember returns what the unit has already found for name, or else looks it up.
func remember[T any](unit *Unit, table func(*memo) *map[ir.Name]T, name ir.Name, lookUp func() T) T {
	unit.mutex.Lock()
	item, known := (*table(unit.memo()))[name]
	unit.mutex.Unlock()
	if known {
		return item
	}
	item = lookUp()
	unit.mutex.Lock()
	found := table(unit.memo())
	if *found == nil {
		*found = map[ir.Name]T{}
	}
	(*found)[name] = item
	unit.mutex.Unlock()
	return item
}

// Forget frees what has been worked out for the unit. It returns the names that were looked up since the last call, found or not.
func (u *Unit) Forget() (names []ir.Name) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if m := u.current.Swap(nil); m != nil {
		names = make([]ir.Name, 0, len(m.symbols)+len(m.records)+len(m.typedefs)+len(m.bases))
		names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(m.symbols)), maps.Keys(m.records))
		names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(m.typedefs)), maps.Keys(m.bases))
	}
	return names
}

func (u *Unit) own() *chains {
	m := u.memo()
	m.ownOnce.Do(func() {
		for _, function := range u.Functions {
			m.own.addFunction(function)
		}
		for _, offer := range u.Declared().All() {
			m.own.add(u, offer)
		}
		m.own.seal()
	})
	return &m.own
}

func (p *Program) visibleFrom(from *Unit) []uint64 {
	m := from.memo()
	m.visibleOnce.Do(func() {
		m.visible = make([]uint64, len(p.Units)/64+1)
		for pending := []int32{int32(from.Index)}; len(pending) > 0; {
			unit := p.Units[pending[len(pending)-1]]
			pending = pending[:len(pending)-1]
			for _, next := range p.included(unit) {
				if m.visible[next/64]&(1<<(next%64)) == 0 {
					m.visible[next/64] |= 1 << (next % 64)
					pending = append(pending, next)
				}
			}
		}
	})
	return m.visible
}

// included returns the indexes of the units that a unit includes directly.
func (p *Program) included(unit *Unit) []int32 {
	unit.includedOnce.Do(func() {
		for _, path := range unit.Includes {
			if next := p.byPath[path]; next != nil {
				unit.included = append(unit.included, int32(next.Index))
			}
		}
	})
	return unit.included
}
