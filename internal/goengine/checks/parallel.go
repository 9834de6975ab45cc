package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/rules"
)

// closedInParallel reports a channel that two threads of control close, with nothing between them but a look at whether it is closed.
func closedInParallel(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		for _, traffic := range p.Shape().Census().Traffic() {
			if found := cmp.Or(checkClosers(p, traffic), checkOwnersClose(p, traffic)); found != nil {
				candidates = append(candidates, found)
			}
		}
		return candidates
	})
}

func checkClosers(p event.Package, traffic *census.Traffic) *docket.Candidate {
	all := p.Shape().Census()
	if !all.IsGivenOnce(traffic.Channel) {
		return nil
	}
	for _, first := range traffic.Closes {
		for _, second := range traffic.Closes {
			if !mayOverlap(first, second) || second.Recovers() || second.IsSynchronized() || first.IsApartFrom(second) {
				continue
			}
			closed, twins := second.End(), first.Root() == second.Root()
			var message string
			switch {
			case len(traffic.Sends) == 0 && looksFirst(first.End()) && looksFirst(closed) && (twins || !all.Joins(first, second) && !all.Joins(second, first)):
				message = "two goroutines can both find `%s` open and close it, and the second to do so panics"
			case !twins && first.IsTwinOf(second) && isUnconditional(first) && isUnconditional(second) && (closed.Field == nil || isMadeOnce(p, closed.Field) && first.IsDirect() && second.IsDirect()):
				message = "two goroutines that `" + first.Root().Starts[0].In.Func.Name() + "` starts can each close `%s`, and the second to do so panics"
			case !twins || mayTellOfClose(second) || len(all.On(closed.Field, census.Clear)) > 0:
				continue
			case first.Entry == census.Handler:
				message = "each request closes `%s`, and the second to do so panics"
			case len(first.Root().Starts[0].Conditions())+len(closed.Tests) > 0:
				message = "each goroutine that the loop starts may close `%s`, and the second to do so panics"
			default:
				continue // the walker finds those that always do
			}
			found := lifeCandidate(p, closed.In, closed.Pos, rules.DoubleClose, fmt.Sprintf(message, closed.Channel().Name()),
				"Close it through a `sync.Once`.", routeStart(p, first)...)
			if found.Cause = closed.Pos; !twins {
				found.Related = append(found.Related, step(p.Site(second.Steps[0].Pos), routeActor(second)+" comes to the close from here"))
			}
			return found
		}
	}
	return nil
}

// checkOwnersClose reports a channel whose close a function defers, and that one of its goroutines may close too.
func checkOwnersClose(p event.Package, traffic *census.Traffic) *docket.Candidate {
	for _, owner := range traffic.Closes {
		own := owner.Steps[0]
		if owner.Entry != census.Owner || !own.Deferred || len(own.Conditions()) > 0 || owner.InOnce() || owner.Recovers() ||
			own != owner.End() && !isBlind(*owner.End()) || !p.Shape().Census().IsGivenOnce(traffic.Channel) {
			continue
		}
		for _, route := range traffic.Closes {
			closed := route.End()
			if route.IsSpawnedBy(owner.Root()) && !route.IsSynchronized() && !route.Recovers() && !looksFirst(closed) && len(closed.Tests) > 0 &&
				!slices.ContainsFunc(route.Tests(), func(test *census.Test) bool { return !test.Plain && !test.Selects }) {
				return lifeCandidate(p, own.In, own.Pos, rules.DoubleClose,
					fmt.Sprintf("`%s` is closed by a deferred call and may be by a goroutine too, and the second close panics", traffic.Channel.Name()),
					"Close it in one place, or through one `sync.Once`.", step(p.Site(route.Root().Starts[0].Pos), "it starts here"), step(p.Site(closed.Pos), "it closes the channel here"))
			}
		}
	}
	return nil
}

// isUnconditional reports whether nothing but errors decides if a route comes to its end.
func isUnconditional(route census.Route) bool {
	return !route.IsSynchronized() && !route.Recovers() && !slices.ContainsFunc(route.Tests(), func(test *census.Test) bool { return !test.Plain || test.Lookup })
}

// looksFirst reports whether a close is made only if a select has found its channel open.
func looksFirst(closed *census.Step) bool {
	return slices.ContainsFunc(closed.Tests, func(test *census.Test) bool {
		return test.Polls && slices.ContainsFunc(test.Cases, func(source *census.Source) bool { return source != nil && source.Channel == closed.Channel() })
	})
}

// mayTellOfClose reports whether a test on a route may keep a second goroutine from its end.
func mayTellOfClose(route census.Route) bool {
	changes := route.Changes()
	return slices.ContainsFunc(route.Tests(), func(test *census.Test) bool {
		return !test.Plain && (!test.Selects || test.Polls) && (!test.Exits || test.Sees(changes))
	})
}

// mayOverlap reports whether the first route runs on its own, beside the second, and on the same channel.
// That may be itself, if requests or the turns of a loop start it.
func mayOverlap(first, second census.Route) bool {
	channel := first.Channel
	if channel.IsField() && (!first.IsOwn() || !second.IsOwn()) || second.Entry == census.Unknown {
		return false
	}
	switch {
	case first.Entry == census.Handler:
		return channel.IsField() || channel.Parent() == channel.Pkg().Scope() || first.Root().IsLiteral() && !first.Root().Contains(channel.Pos()) && first.Root().Func.Scope().Contains(channel.Pos())
	case first.Entry != census.Goroutine:
		return false
	case first.Root() != second.Root():
		return true
	}
	return !channel.IsField() && first.End().Local == channel && slices.ContainsFunc(first.Root().Starts, func(start *census.Step) bool {
		return start.Loop != nil && channel.Pos() < start.Loop.Pos() && start.Repeats()
	})
}
