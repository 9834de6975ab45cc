package state

import (
	"github.com/teardownlint/teardown/cpattern/internal/budget"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
)

// Space is what all the paths of one function share. It reuses its memory for the next.
type Space struct {
	Limits budget.Limits
	Doubts doubt.Switches

	// Trail holds the steps of every path.
	Trail []TrailStep
	// Written are the paths from globals that the function stores to, and Writers what else may.
	Written []ir.Name
	Writers []Writer

	// Steps counts the work done, and Partial says that a bound has cost some precision.
	Steps   int
	Partial bool
	// TestedAtoms are those of the condition being evaluated, and Asserting says that one side of it aborts.
	TestedAtoms uint64
	Asserting   bool
	// Clearing takes any null that replaces a global pointer for the end of its object, as it is in shutdown code.
	Clearing bool
	// Watching says that paths stay apart while they differ in a watched holding.
	Watching bool

	terms     *term.Table
	locals    int
	sites     trace.Sites
	guards    []Fact
	spare     []*State
	shelf     Shelf
	collector collector
}

// NewSpace returns a space whose values are in the table.
func NewSpace(terms *term.Table, limits budget.Limits, doubts doubt.Switches) Space {
	return Space{Limits: limits, Doubts: doubts, terms: terms}
}

// Reset empties the space and its table, for a function with so many locals.
func (sp *Space) Reset(locals int) {
	*sp = Space{
		Limits: sp.Limits, Doubts: sp.Doubts, Trail: append(sp.Trail[:0], TrailStep{}), terms: sp.terms, locals: locals,
		sites: sp.sites, guards: sp.guards[:0], spare: sp.spare, shelf: sp.shelf[:0], collector: sp.collector,
	}
	sp.sites.Clear()
	sp.sites.ID(trace.Site{})
	sp.terms.Reset()
	for i := range locals + 1 {
		sp.terms.Intern(term.Node{Kind: term.Local, Value: int64(i)})
	}
}

// ResultAddress is one more local, which holds what the function returns.
func (sp *Space) ResultAddress() term.ID { return term.LocalAddress(ir.ExprID(sp.locals)) }

// SiteAt returns the site that has the id.
func (sp *Space) SiteAt(id trace.SiteID) trace.Site { return sp.sites.All[id] }

// Site returns the id of a site.
func (sp *Space) Site(s trace.Site) trace.SiteID { return sp.sites.ID(s) }

// naturalValues returns the values that the term can have on any path.
func (sp *Space) naturalValues(id term.ID) term.ValueSet {
	if n := sp.terms.At(id).Node; n.Kind == term.Operation {
		return (&State{space: sp, terms: sp.terms}).operationValues(n)
	}
	return term.AnyValue
}

// IsGuard reports whether callers can evaluate the term.
func (sp *Space) IsGuard(id term.ID) bool {
	t := sp.terms.At(id)
	return t.FromEntry() && t.Loads <= sp.Limits.Loads
}

// GuardList is a list of conditions that the Space keeps.
type GuardList struct{ first, end int32 }

func (g GuardList) Size() int { return int(g.end - g.first) }

func (sp *Space) GuardsOf(g GuardList) []Fact { return sp.guards[g.first:g.end] }

// KeepGuards returns a list of the conditions.
func (sp *Space) KeepGuards(guards []Fact) GuardList {
	first := int32(len(sp.guards))
	sp.guards = append(sp.guards, guards...)
	return GuardList{first, int32(len(sp.guards))}
}

// Discard takes back states that nothing refers to any more.
func (sp *Space) Discard(states ...*State) { sp.spare = append(sp.spare, states...) }

// NewState returns a path on which nothing has happened.
func (sp *Space) NewState() *State {
	if len(sp.spare) == 0 {
		return &State{space: sp, terms: sp.terms}
	}
	s := sp.spare[len(sp.spare)-1]
	sp.spare = sp.spare[:len(sp.spare)-1]
	*s = State{space: sp, terms: sp.terms, Cells: s.Cells[:0], Facts: s.Facts[:0], Marks: s.Marks[:0], Ties: s.Ties[:0], Temporaries: s.Temporaries[:0]}
	return s
}
