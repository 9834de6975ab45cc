package rules

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// customs counts the functions that show, of code that is out of sight, what it gives and what it only borrows.
type customs struct{ creators, pools, borrowers, keepers map[ir.Name]int }

func (r *reporter) customs() customs {
	c := customs{map[ir.Name]int{}, map[ir.Name]int{}, map[ir.Name]int{}, map[ir.Name]int{}}
	count := func(counts map[ir.Name]int, seen []ir.Name) {
		for _, name := range seen {
			counts[name]++
		}
	}
	for _, function := range r.Notable {
		log := &r.Notes(function).Log
		count(c.creators, log.Creators)
		count(c.pools, log.Pools)
		count(c.borrowers, log.Borrowers)
		count(c.keepers, log.Keepers)
	}
	return c
}

// minWitnesses is how many functions must agree before it counts as a custom.
const minWitnesses = 2

// bearOut reports whether the rest of the project shows what the leak's own function could not.
func (c customs) bearOut(l *evidence.Leak) bool {
	needed := minWitnesses * max(1, c.pools[l.Acquired.Callee])
	if l.Parented {
		needed *= minWitnesses
	}
	return (!l.Unpaired || l.Acquired.Callee != 0 && c.creators[l.Acquired.Callee] >= needed) &&
		!slices.ContainsFunc(l.Lent, func(borrower ir.Name) bool { return c.borrowers[borrower] < minWitnesses*max(1, c.keepers[borrower]) })
}

// arenaWitnesses is how many functions must leave an allocator's results behind before those are taken to need no release.
const arenaWitnesses = 4

// isArena reports whether the project mostly just drops what the function gives, as it would memory that is freed all at once.
func (c customs) isArena(allocator ir.Name) bool {
	return c.pools[allocator] >= max(arenaWitnesses, minWitnesses*c.creators[allocator]+1)
}

// maxWrappers is how many functions may stand between an arena's allocator and the call.
const maxWrappers = 3

func (c customs) isFromArena(function *link.Function, l *evidence.Leak) bool {
	return c.isArena(l.Acquired.Callee) || slices.ContainsFunc(function.Callees, func(callee *link.Function) bool {
		return callee.Name == l.Acquired.Callee && c.wrapsArena(callee, maxWrappers)
	})
}

// wrapsArena reports whether nobody releases what the function gives, and it draws on an arena.
func (c customs) wrapsArena(function *link.Function, depth int) bool {
	return depth > 0 && c.creators[function.Name] == 0 && slices.ContainsFunc(function.Callees, func(callee *link.Function) bool {
		return c.isArena(callee.Name) || c.wrapsArena(callee, depth-1)
	})
}
