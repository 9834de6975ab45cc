package flow

import (
	"iter"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// answers is the event.Walk of a Walker.
type answers struct {
	frame    *frame
	tracker  *tracker
	outcomes *outcomes
}

func (a answers) Conditions() event.Conditions      { return a.tracker.conditions() }
func (a answers) Place(site trace.Site) trace.Place { return a.frame.place(site) }
func (a answers) Keep(site trace.Site) int32        { return a.frame.keep(site) }

func (a answers) Exits() iter.Seq[state.View] {
	return func(yield func(state.View) bool) {
		for _, s := range a.outcomes.exits {
			if !yield(s.View()) {
				return
			}
		}
	}
}

func (a answers) IsPureCall(id ir.ExprID) bool {
	plan := a.frame.plans[id]
	if plan == nil || plan.symbol == nil {
		return false
	}
	callee := a.frame.summaryOf(plan.symbol.Function)
	return callee != nil && callee.IsPure()
}
