package checks

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// The questions about fields that may be nil, which several checks share.

// panicsOnNil reports whether a step that goes through a field is known to panic if that is nil.
func panicsOnNil(p event.Package, s census.Step) bool {
	if s.Method == nil || shape.IsInterface(s.Field.Type()) || shape.Pointee(s.Method.Signature().Recv().Type()) == nil {
		return true
	}
	if body := p.Shape().Census().Of(s.Method); body != nil {
		return !body.Tolerant && slices.ContainsFunc(body.Steps, func(inner *census.Step) bool { return inner.Self && inner.Field != nil && len(inner.Tests) == 0 })
	}
	if effects := p.SummaryOf(s.Method); effects != nil {
		return slices.ContainsFunc(effects.Needs, func(need summary.Need) bool {
			return need.Panics && need.Guard == summary.Guard{Path: "p0", Equal: true}
		})
	}
	path := s.Method.Pkg().Path()
	return summary.LooksStandard(path) && path != "os" && path != "log/slog"
}

// panicsAfter returns the first step of a method that panics once the Close has taken a field away, if nothing guards it.
func panicsAfter(p event.Package, method *census.Body, taken census.Step, changes census.Changes) *census.Step {
	var lock census.Step
	for _, s := range method.Flatten() {
		switch {
		case s.Op == census.Lock && taken.Holding && !s.Holding:
			lock = s
		case s.Place != taken.Place || !s.Self || s.In.Recovers:
		case s.Op == census.Assign && (!s.Guarded(changes) || asksOnlyIfMade(s)):
			return nil
		case s.Guarded(changes) && (!s.Holding || taken.Waited || !isStale(s, lock, changes)):
		case s.Holding && slices.ContainsFunc(s.Needs, func(list *types.Var) bool { return isClearedWith(taken, list) }):
		case taken.Op == census.Close && s.Op == census.Send,
			taken.Op == census.Clear && (s.Op == census.Invoke || s.Op == census.Deref && panicsOnNil(p, s)):
			return &s
		}
	}
	return nil
}

// isClearedWith reports whether the function that takes a field away also sets a map or a slice to nil under its lock.
func isClearedWith(taken census.Step, list *types.Var) bool {
	return taken.Holding && taken.In.Does(func(s census.Step) bool { return s.Op == census.Clear && s.Direct && s.Field == list })
}

// isStale reports whether all the tests by which a step could learn of some changes are made before a lock is taken.
func isStale(s, lock census.Step, changes census.Changes) bool {
	return !slices.ContainsFunc(s.Guards(changes), func(test *census.Test) bool { return !slices.Contains(lock.Tests, test) })
}

// needsField reports whether a step of a Close panics if a field of its object is nil.
func needsField(p event.Package, closer *census.Body, s census.Step) bool {
	return endsField(p, s) || isEnder(closer) && s.Op == census.Deref && s.Direct && s.Field != nil && s.Container == nil && s.In == closer && !closer.Recovers && panicsOnNil(p, s)
}

// endsField reports whether a step ends what a field of its object holds, and panics if that is nil.
func endsField(p event.Package, s census.Step) bool {
	return s.Direct && s.Field != nil && s.Container == nil && !s.In.Recovers &&
		(s.Op == census.Close || s.Op == census.Invoke || s.Op == census.Deref && s.Method != nil && names.IsGoEnd(s.Method.Name()) && panicsOnNil(p, s))
}

func fieldNames(test *census.Test) (list []string) {
	for _, field := range test.Fields {
		list = append(list, field.Name())
	}
	return list
}

func notAlwaysMade(p event.Package, closer *census.Body, end census.Step, related ...docket.Step) *docket.Candidate {
	return lifeCandidate(p, end.In, end.Pos, rules.FailedInit,
		fmt.Sprintf("`%s` is not always made, and `%s` panics while it is nil", end.Field.Name(), closer.Func.Name()), "Test it for nil first.", related...)
}
