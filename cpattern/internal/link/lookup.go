package link

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/layout"
)

type declaration[T any] struct {
	unit *Unit
	item *T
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
func find[T any](p *Program, x list[T], from *Unit, name ir.Name, reachOf func(*T) reach) (best declaration[T], ambiguous bool) {
	for _, i := range from.own().named(x.kind, name) {
		if item := x.at(from, i); reachOf(item) != unusable {
			return declaration[T]{from, item}, false
		}
	}
	bestRank := 0
	for unit, i := range p.offersOf(name).named(x.kind, name) {
		candidate := declaration[T]{p.Units[unit], x.at(p.Units[unit], i)}
		switch rank := p.rank(from, candidate.unit, reachOf(candidate.item)); {
		case rank > bestRank:
			best, bestRank, ambiguous = candidate, rank, false
		case rank == bestRank && rank != 0 && candidate.unit != best.unit:
			nearer := layout.Closeness(from.Name, candidate.unit.Name) - layout.Closeness(from.Name, best.unit.Name)
			if nearer == 0 && rank == rankIncluded && layout.IsHeaderOf(candidate.unit.Name, from.Name) {
				nearer = 1 // of the variants that an #if chooses from, a file is built with its own
			}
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
	case r == includers && !provider.Header, !p.serves(provider, from):
		return 0
	case r == everyone:
		return rankLinked
	}
	return rankElsewhere
}

func (p *Program) includes(from, header *Unit) bool {
	return p.visibleFrom(from)[header.Index/64]&(1<<(header.Index%64)) != 0
}

// serves is layout.Serves, which for most files needs no look at the user.
func (p *Program) serves(provider, user *Unit) bool {
	return provider.isCommon() || layout.Serves(provider.Name, user.Name, p.platform)
}

func (u *Unit) isCommon() bool {
	u.commonOnce.Do(func() { u.common = layout.IsCommon(u.Name) })
	return u.common
}

func toIncluders[T any](*T) reach { return includers }

func findType[T any](p *Program, x list[T], table func(*memo) *ir.Table[*T], from *Unit, name ir.Name) *T {
	return remember(from, table, name, func() *T {
		if found, ambiguous := find(p, x, from, name, toIncluders); !ambiguous {
			return found.item
		}
		return nil
	})
}
