package checks

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/doubt"
)

// maxRouteDepth is how many calls may lead to the use of a global, and twice as many if they are all by name and a part of shutdown.
const maxRouteDepth = 5

// doubtsOfConditions says how the conditions of a callee's use stand in the way of a report.
func doubtsOfConditions(p *event.Path, e *event.Event, c *candidate, conditions *event.Conditions) (doubts doubt.Set) {
	release := e.How.Kind == life.Release
	doubts.AddIf(doubt.CForgottenCondition, conditions.Passable == state.Forgotten)
	doubts.AddIf(doubt.CGuessedTarget, conditions.Guessed)
	doubts.AddIf(doubt.CDistantUse, len(conditions.Via) > maxRouteDepth && (conditions.Indirect || !p.InShutdown || len(conditions.Via) > 2*maxRouteDepth))
	doubts.AddIf(doubt.CSetOnSuccess, slices.ContainsFunc(conditions.Unsettled, func(guard state.Fact) bool { return isSetOnSuccess(p, guard, c.blank) }))
	for _, guard := range conditions.Open {
		// A test of the value itself protects nothing: a released pointer is not null.
		if p.Terms.Mentions(guard.Term, e.Value) || c.blank && isGarbage(p, guard.Term) {
			continue
		}
		doubts.AddIf(doubt.CForgottenCondition, p.Judge(guard) == state.Forgotten || isLostSetting(p, guard.Term))
		doubts.AddIf(doubt.CCountedCleanup, release && guard.Values == term.Positive)
		doubts.AddIf(doubt.COtherState, isOneState(p, guard))
		doubts.AddIf(doubt.CSetOnSuccess, isSetOnSuccess(p, guard, c.blank))
		doubts.AddIf(doubt.CChosenByFlag, release && c.release != nil && isChosenByFlag(p, c.release, e, guard))
	}
	return doubts
}

// hasSetCount reports whether a cleanup waits only on a count, which the path has itself stored in a field.
func hasSetCount(p *event.Path, open []state.Fact) bool {
	if len(open) != 1 || open[0].Values.Has(0) || p.Terms.Is(open[0].Term, term.Blurred|term.Counter) {
		return false
	}
	for c := range p.Cells() {
		if c.Value == open[0].Term && p.Terms.KindOf(c.Address) == term.Field && p.EntryValue(c.Address) != c.Value {
			return true
		}
	}
	return false
}

// isOneState reports whether the guard asks that a field holds one particular enumerator.
func isOneState(p *event.Path, guard state.Fact) bool {
	const mostStates = 256
	value, single := guard.Values.Single()
	t := p.Terms.Get(guard.Term)
	return single && value > 0 && value < mostStates && t.Kind == term.Load && t.Slot.Record != 0 && !t.Is(term.Blurred)
}

// isSetOnSuccess reports whether the guard asks for a flag that the function sets itself, but has not on this path.
// While an object is being built, any field that is filled later is such a flag.
func isSetOnSuccess(p *event.Path, guard state.Fact, building bool) bool {
	t := p.Terms.Get(guard.Term)
	if guard.Values.Has(0) || t.Kind != term.Load || t.Slot.Name == 0 {
		return false
	}
	return slices.ContainsFunc(p.Graph.Body.Statements, func(id ir.ExprID) bool {
		store := p.Code.Expr(id)
		if store.Op != ir.OpAssign {
			return false
		}
		if value := p.Code.Expr(p.Code.Uncast(store.Y)); (value.Op != ir.OpInt || value.Value != 1) && (!building || value.Op != ir.OpCall) {
			return false
		}
		slot, named := p.Code.Slot(store.X)
		return named && slot == t.Slot
	})
}

// isChosenByFlag reports whether a function releases something itself, with nothing amiss, and then calls a
// destructor that releases it only under some flag. The function's author is taken to know that flag.
func isChosenByFlag(p *event.Path, cause *state.Mark, e *event.Event, guard state.Fact) bool {
	t := p.Terms.Get(guard.Term)
	release := p.Site(cause.Site)
	itself := release.Inner.Function == 0 || release.Subject != 0 && release.Exit.Function == 0 && release.Inner.Function != e.Site.Inner.Function && e.Site.Subject == 0
	return p.Failure() == 0 && itself && !p.Terms.Mentions(e.Value, guard.Term) && (t.Op == ir.OpAnd || t.Kind == term.Load && guard.Values == term.Nonzero)
}

// isGarbage reports whether the term is computed from something that is unset, or that lies behind a null pointer.
func isGarbage(p *event.Path, id term.ID) bool {
	t := p.Terms.Get(id)
	return t.Is(term.Unset) || t.Kind == term.Load && p.Terms.IsNull(p.Terms.ObjectOf(t.A)) || t.Is(term.Failure) ||
		t.Kind >= term.Load && (isGarbage(p, t.A) || t.Kind == term.Operation && isGarbage(p, t.B))
}

// isLostSetting reports whether an open guard is on an #if that the path has been through, so that only a join has left it open.
func isLostSetting(p *event.Path, setting term.ID) bool {
	return p.Terms.Get(setting).Op == ir.OpConfig && wasTested(p, setting)
}
