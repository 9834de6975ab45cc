package checks

import (
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/doubt"
)

// doubtsOfConditions says how the conditions of a callee's use stand in the way of a report.
func doubtsOfConditions(p *event.Path, e *event.Event, c *candidate, conditions *event.Conditions) (doubts doubt.Set) {
	release := e.How.Kind == life.Release
	doubts.AddIf(doubt.CForgottenCondition, conditions.Passable == state.Forgotten)
	for _, guard := range conditions.Open {
		// A test of the value itself protects nothing: a released pointer is not null.
		if p.Terms.Mentions(guard.Term, e.Value) || c.blank && isGarbage(p, guard.Term) {
			continue
		}
		doubts.AddIf(doubt.CForgottenCondition, p.Judge(guard) == state.Forgotten)
		doubts.AddIf(doubt.CCountedCleanup, release && guard.Values == term.Positive)
		doubts.AddIf(doubt.CChosenByFlag, release && c.release != nil && isChosenByFlag(p, c.release, e, guard))
	}
	return doubts
}

// isChosenByFlag reports whether a function releases something itself, with nothing amiss, and then calls a
// destructor that releases it only under some flag. The function's author is taken to know that flag.
func isChosenByFlag(p *event.Path, cause *state.Mark, e *event.Event, guard state.Fact) bool {
	t := p.Terms.Get(guard.Term)
	return p.Failure() == 0 && p.Site(cause.Site).Inner.Function == 0 && !p.Terms.Mentions(e.Value, guard.Term) && (t.Op == ir.OpAnd || t.Kind == term.Load && guard.Values == term.Nonzero)
}

// isGarbage reports whether the term is computed from something that is unset, or that lies behind a null pointer.
func isGarbage(p *event.Path, id term.ID) bool {
	t := p.Terms.Get(id)
	return t.Is(term.Unset) || t.Kind == term.Load && p.Terms.IsNull(p.Terms.ObjectOf(t.A)) || t.Is(term.Failure) ||
		t.Kind >= term.Load && (isGarbage(p, t.A) || t.Kind == term.Operation && isGarbage(p, t.B))
}
