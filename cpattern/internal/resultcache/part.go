package resultcache

import (
	"bytes"

	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// Addresses follows Save, and says where each unit's record lies. It fails if one is not kept.
func (c *Cache) Addresses() (cache.Addresses, bool) {
	stored := make([]*cache.Record, len(c.units))
	for i := range c.units {
		stored[i] = c.units[i].latest.stored
	}
	return cache.AddressesOf(stored)
}

// OpenPart returns a cache for a part of a program, which has an earlier run's result for each function until one is added. It keeps nothing.
func OpenPart(store *cache.Store, addresses cache.Addresses, program *link.Program, functions, room int) *Cache {
	c := newCache(store.ReadOnly(), "", room)
	c.shelf, c.addresses, c.program = cache.EmptyShelf(store), &addresses, program
	c.units, c.functions = make([]unitState, len(program.Units)), make([]*Function, functions)
	c.residents.weights = make([]int32, functions)
	return c
}

// picked returns the state of a part's unit. If its record is lost, that has no functions, and the cache is Damaged.
func (c *Cache) picked(unit *link.Unit) *unitState {
	u := &c.units[unit.Index]
	if u.old == nil {
		if u.old = decodeRecord(c.shelf.Pick(*c.addresses, unit.Index)); u.old != nil {
			u.basis = u.old.basis
			u.survey, u.kept = u.old.unpacked()
		}
	}
	return u
}

// Earlier returns what the earlier run gave for a function of a part.
func (c *Cache) Earlier(function *link.Function) *Function {
	return &c.picked(function.Unit).kept[function.Index]
}

// References returns those of a function of a part.
func (c *Cache) References(function *link.Function) *link.References {
	return &c.picked(function.Unit).survey.Functions[function.Index]
}

// LinksAlike reports whether an edited unit of a part declares what it did, and has the same survey, which it makes only then.
func (c *Cache) LinksAlike(unit *link.Unit, survey func() *link.Survey) bool {
	u := c.picked(unit)
	offered, own := unit.Digests()
	return u.old != nil && offered == u.Offered && own == u.Own && bytes.Equal(encode(survey(), codeSurvey), u.old.survey)
}

// BearsAlike reports whether the timeline reads the same of such a unit, once its functions have been added.
func (c *Cache) BearsAlike(unit *link.Unit) bool { return c.bearingOf(unit) == c.picked(unit).Bearing }

// ReadsAlike reports whether the rules find the same in two results of one function: in the notes, and if asked in the places.
// Positions do not count in a file that has been edited.
func (f *Function) ReadsAlike(other *Function, withPlaces, isEdited bool) bool {
	describe := func(f *Function) []byte {
		outcome, c := *f.Notes(), codec{unplaced: isEdited}
		if withPlaces {
			outcome.Result = &summary.Result{Places: f.Places()}
		}
		codeRecords(&c, &outcome)
		return c.data
	}
	return bytes.Equal(describe(f), describe(other))
}
