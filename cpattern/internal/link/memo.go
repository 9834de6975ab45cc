package link

import (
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
	symbols  ir.Table[*Symbol]
	records  ir.Table[*ir.Record]
	typedefs ir.Table[*ir.Field]
	bases    ir.Table[bool] // enumerators that others are defined by
}

func symbolsOf(m *memo) *ir.Table[*Symbol]    { return &m.symbols }
func recordsOf(m *memo) *ir.Table[*ir.Record] { return &m.records }
func typedefsOf(m *memo) *ir.Table[*ir.Field] { return &m.typedefs }
func enumeratorsOf(m *memo) *ir.Table[bool]   { return &m.bases }

func (u *Unit) memo() *memo {
	for {
		if m := u.current.Load(); m != nil {
			return m
		}
		u.current.CompareAndSwap(nil, &memo{})
	}
}

// remember returns what the unit has already found for name, or else looks it up.
func remember[T any](unit *Unit, table func(*memo) *ir.Table[T], name ir.Name, lookUp func() T) T {
	unit.mutex.Lock()
	item, known := table(unit.memo()).Get(name)
	unit.mutex.Unlock()
	if known {
		return item
	}
	item = lookUp()
	unit.mutex.Lock()
	table(unit.memo()).Set(name, item)
	unit.mutex.Unlock()
	return item
}

// Forget frees what has been worked out for the unit. It returns the names that were looked up since the last call, found or not.
func (u *Unit) Forget() (names []ir.Name) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if m := u.current.Swap(nil); m != nil {
		names = make([]ir.Name, 0, m.symbols.Len()+m.records.Len()+m.typedefs.Len()+m.bases.Len())
		names = slices.AppendSeq(slices.AppendSeq(names, m.symbols.Names()), m.records.Names())
		names = slices.AppendSeq(slices.AppendSeq(names, m.typedefs.Names()), m.bases.Names())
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
			unit := p.Unit(int(pending[len(pending)-1]))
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
			if next, found := p.byPath[path]; found {
				unit.included = append(unit.included, next)
			}
		}
	})
	return unit.included
}
