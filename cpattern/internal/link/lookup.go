package link

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/layout"
)

// index lists the declarations of each name, in path order.
type index[T any] struct {
	chains  map[ir.Name]chain
	entries []declaration[T]
}

type chain struct{ first, last int32 } // from 1

type declaration[T any] struct {
	unit *Unit
	item T
	next int32
}

func (x *index[T]) add(name ir.Name, unit *Unit, item T) {
	if x.chains == nil {
		x.chains = map[ir.Name]chain{}
	}
	x.entries = append(x.entries, declaration[T]{unit: unit, item: item})
	added := int32(len(x.entries))
	c := x.chains[name]
	if c.first == 0 {
		c.first = added
	} else {
		x.entries[c.last-1].next = added
	}
	c.last = added
	x.chains[name] = c
}

// reach says who can use a declaration.
type reach uint8

const (
	unusable reach = iota
	includers
	everyone
)

// Ranks order the declarations that a file could mean.
const (
	rankElsewhere = iota + 1 // in a header that the file is not known to include
	rankLinked
	rankIncluded
	rankOwn
)

// find returns the declaration that a file means by name: its own, one that it
// includes, or the nearest. Two that are equally near make the name ambiguous.
func find[T any](p *Program, x *index[T], from *Unit, name ir.Name, reachOf func(T) reach) (best declaration[T], ambiguous bool) {
	bestRank := 0
	for i := x.chains[name].first; i != 0; i = x.entries[i-1].next {
		candidate := x.entries[i-1]
		rank := p.rank(from, candidate.unit, reachOf(candidate.item))
		switch {
		case rank == rankOwn:
			return candidate, false
		case rank > bestRank:
			best, bestRank, ambiguous = candidate, rank, false
		case rank == bestRank && rank != 0 && candidate.unit != best.unit:
			nearer := layout.Closeness(from.Name, candidate.unit.Name) - layout.Closeness(from.Name, best.unit.Name)
			if nearer > 0 {
				best, ambiguous = candidate, false
			} else if nearer == 0 {
				ambiguous = rank != rankIncluded
			}
		}
	}
	return best, ambiguous
}

func (p *Program) rank(from, provider *Unit, r reach) int {
	switch {
	case r == unusable:
		return 0
	case from == provider:
		return rankOwn
	case provider.Header && p.includes(from, provider):
		return rankIncluded
	case r == includers && !provider.Header, !layout.Serves(provider.Name, from.Name, p.platform):
		return 0
	case r == everyone:
		return rankLinked
	}
	return rankElsewhere
}

func (p *Program) includes(from, header *Unit) bool {
	return p.visibleFrom(from)[header.Index/64]&(1<<(header.Index%64)) != 0
}

func (p *Program) visibleFrom(from *Unit) []uint64 {
	from.visibleOnce.Do(func() {
		from.visible = make([]uint64, len(p.Units)/64+1)
		for pending := []*Unit{from}; len(pending) > 0; {
			unit := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			for _, path := range unit.Includes {
				if next := p.byPath[path]; next != nil && from.visible[next.Index/64]&(1<<(next.Index%64)) == 0 {
					from.visible[next.Index/64] |= 1 << (next.Index % 64)
					pending = append(pending, next)
				}
			}
		}
	})
	return from.visible
}

func toIncluders[T any](T) reach { return includers }

// remember returns what the unit has already found for name, or else looks it up.
func remember[T any](unit *Unit, memo *map[ir.Name]T, name ir.Name, lookUp func() T) T {
	unit.mutex.Lock()
	item, known := (*memo)[name]
	unit.mutex.Unlock()
	if known {
		return item
	}
	item = lookUp()
	unit.mutex.Lock()
	if *memo == nil {
		*memo = map[ir.Name]T{}
	}
	(*memo)[name] = item
	unit.mutex.Unlock()
	return item
}

func findType[T any](p *Program, x *index[*T], memo *map[ir.Name]*T, from *Unit, name ir.Name) *T {
	return remember(from, memo, name, func() *T {
		if found, ambiguous := find(p, x, from, name, toIncluders); !ambiguous {
			return found.item
		}
		return nil
	})
}
