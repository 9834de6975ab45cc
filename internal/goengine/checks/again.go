package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// closedAgain reports the one channel of an object, if a route to its close can be taken again,
// or goes past the guard that another route has.
func closedAgain(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		for _, traffic := range p.Shape().Census().Traffic() {
			for _, route := range traffic.Closes {
				if !isBare(p, route) {
					continue
				}
				if found := cmp.Or(checkTurns(p, route), checkWorkers(p, route), checkRestarted(p, route), checkStream(p, route), checkBypass(p, route, traffic)); found != nil {
					found.Cause = route.End().Pos
					candidates = append(candidates, found)
					break
				}
			}
		}
		return candidates
	})
}

// isBare reports whether a route closes a channel that is never replaced, with no test that could tell of an earlier close.
func isBare(p event.Package, route census.Route) bool {
	closed := route.End()
	if closed.Field == nil && !p.Shape().Census().IsGivenOnce(route.Channel) || closed.Field != nil && !isMadeOnce(p, closed.Field) ||
		closed.Container != nil || route.Entry == census.Unknown || route.InOnce() || route.Recovers() {
		return false
	}
	return !route.Any(func(s *census.Step) bool { return !isBlind(*s) })
}

// checkTurns reports a loop that closes a channel on a signal that stays ready, and goes on.
func checkTurns(p event.Package, route census.Route) *docket.Candidate {
	at := slices.IndexFunc(route.Steps, func(s *census.Step) bool { return s.Loop != nil })
	if at < 0 {
		return nil
	}
	turn, closed := route.Steps[at], route.End()
	inner := census.Route{Steps: route.Steps[at:]}
	if closed.Field == nil && (turn != closed || route.Channel.Pos() > turn.Loop.Pos() || closed.Local != route.Channel) ||
		closed.Field != nil && (!inner.IsDirect() || turn.In.Assigns(closed.Field)) ||
		!turn.Spins() {
		return nil
	}
	if !slices.ContainsFunc(turn.Conditions(), func(test *census.Test) bool {
		signal := test.Taken
		return test.Pos > turn.Loop.Pos() && signal != nil && !test.Polls &&
			(signal.Context || signal.Channel != nil && isStopSignal(p, signal.Channel) && isMadeOnce(p, signal.Channel))
	}) {
		return nil
	}
	return lifeCandidate(p, turn.In, turn.Pos, rules.DoubleClose,
		fmt.Sprintf("the loop closes `%s` on a signal that stays ready, and goes on, so its next turn closes it again, which panics", closed.Channel().Name()),
		"Leave the loop. A `break` without a label leaves only the select.", step(p.Site(turn.Loop.Pos()), "the loop is here"))
}

// checkWorkers reports the goroutines of a loop that each can close the channel of their object.
func checkWorkers(p event.Package, route census.Route) *docket.Candidate {
	closed := route.End()
	if closed.Field == nil || !route.IsDirect() || !route.IsTwinOf(route) ||
		route.Root().Starts[0].In.Does(func(s census.Step) bool { return s.Op == census.Assign && s.Field == closed.Field && s.Loop != nil }) {
		return nil
	}
	return lifeCandidate(p, closed.In, closed.Pos, rules.DoubleClose,
		fmt.Sprintf("each goroutine that the loop starts may close `%s`, and the second to do so panics", closed.Field.Name()),
		"Close it through a `sync.Once`.", routeStart(p, route)...)
}

// checkRestarted reports a method that stops its object and starts it again, with the channel that the stop has closed.
func checkRestarted(p event.Package, route census.Route) *docket.Candidate {
	closed, call := route.End(), route.Steps[0]
	if call == closed || !route.IsDirect() || !isEnder(call.Target) || call.Deferred || closed.Field == nil || !isMadeWithItsHolder(p, *closed) {
		return nil
	}
	for _, again := range call.In.Steps {
		if again.Op == census.Call && again.Direct && call.Precedes(again) && again.Target.Does(func(start census.Step) bool {
			return start.Op == census.Start && start.Direct && start.Target.Does(func(s census.Step) bool { return s.Field == closed.Field })
		}) {
			return lifeCandidate(p, closed.In, closed.Pos, rules.DoubleClose,
				fmt.Sprintf("`%s` is made only once, but `%s` closes it and starts a new run, so the next stop panics", closed.Field.Name(), call.In.Func.Name()),
				"Make a new channel for each run.", step(p.Site(call.Pos), "it stops here"), step(p.Site(again.Pos), "it starts again here"))
		}
	}
	return nil
}

// checkStream reports a Read or a Write that closes a channel on an error, such as the end of input, which the next call meets too.
func checkStream(p event.Package, route census.Route) *docket.Candidate {
	closed, method := route.End(), route.Root().Func
	if closed.Field == nil || route.Entry != census.Exported || !route.IsDirect() || route.Root().IsLiteral() ||
		!slices.Contains(names.GoStreamMethods, method.Name()) || len(route.Tests()) == 0 ||
		slices.ContainsFunc(route.Tests(), func(test *census.Test) bool { return !test.Plain || test.Lookup }) {
		return nil
	}
	return lifeCandidate(p, closed.In, closed.Pos, rules.DoubleClose,
		fmt.Sprintf("`%s` closes `%s` on an error, and panics if it is called again and meets another", method.Name(), closed.Field.Name()),
		"Close it through a `sync.Once`.")
}

// checkBypass reports a method that closes a channel past the guard with which the Close of its type does.
func checkBypass(p event.Package, route census.Route, traffic *census.Traffic) *docket.Candidate {
	closed := route.End()
	if closed.Field == nil || route.Entry != census.Exported || !route.IsDirect() {
		return nil
	}
	for _, careful := range traffic.Closes {
		other := careful.End()
		if other == closed || other.Field != closed.Field || careful.Entry != census.Exported || !careful.IsDirect() || !isEnder(careful.Root()) || careful.Meets(route) ||
			!other.InOnce && !other.Guarded(other.In.Changes()) || careful.Any(func(s *census.Step) bool { return s.Guarded(changesBut(route.Root(), closed.Field)) }) ||
			slices.ContainsFunc(other.Conditions(), func(test *census.Test) bool { return !test.Sees(other.In.Changes()) }) {
			continue
		}
		return lifeCandidate(p, closed.In, closed.Pos, rules.DoubleClose,
			fmt.Sprintf("`%s` closes `%s` past the guard of `%s`, so whichever comes second can panic", route.Root().Func.Name(), closed.Field.Name(), careful.Root().Func.Name()),
			"Close it in one place, or through one `sync.Once`.", step(p.Site(other.Pos), "it is closed with care here"))
	}
	return nil
}
