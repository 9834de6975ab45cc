package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// A call through a pointer is unknown code, but for what every function of its class agrees on.

// summariesOf returns nil unless every target has a summary.
func (fr *frame) summariesOf(functions []*link.Function, models []*api.Function) []*summary.Summary {
	if len(models) > 0 {
		return nil
	}
	var all []*summary.Summary
	for _, function := range functions {
		callee := fr.summaryOf(function)
		if callee == nil {
			return nil
		}
		all = append(all, callee)
	}
	return all
}

// callClass makes the call of any of several functions that have summaries.
func (ca *caller) callClass(s *state.State, c *call, functions []*link.Function, callees []*summary.Summary) {
	for i := range c.values {
		if slices.ContainsFunc(callees, func(callee *summary.Summary) bool { return callee.MayChange(i) }) {
			ca.passToUnknown(s, c, i)
		} else if ca.mayPoint(c, i) && !slices.ContainsFunc(callees, func(callee *summary.Summary) bool { return !callee.Touches(i) }) {
			ca.tracker.useArgument(s, c, i, life.Access{Kind: life.HandOver})
		}
	}
	for i, callee := range callees {
		s.RunWriter(state.Writer{Key: functions[i].Key, Paths: callee.Writes})
	}
	result := ca.unknownResult(c)
	var values []term.ValueSet
	for _, callee := range callees {
		for _, k := range callee.Cases {
			values = append(values, k.Values)
		}
	}
	if len(values) > 0 {
		all := values[0]
		for _, v := range values {
			all = all.Union(v)
		}
		// Code out of sight may add a target that succeeds or fails where none of these does.
		if _, single := all.Single(); !single {
			s.Assume(result, all)
		}
	}
	ca.finish(s, c, result)
}

// noteDispatch tells the checks which functions a call through a pointer may go to.
func (ca *caller) noteDispatch(s *state.State, c *call) {
	if len(c.values) > 0 && c.class != nil && len(c.class.Functions) > 0 {
		ca.raise(s, event.Event{Kind: event.Dispatch, Value: c.values[0], Site: trace.Site{Expr: c.id}})
	}
}
