package checks

import (
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// channelLeftBehind reports a channel that is closed and left where other code finds it and closes it again:
// in the map or slice of a field.
func channelLeftBehind(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		var listed []*census.Step
		for _, body := range p.Shape().Census().Bodies {
			for _, s := range body.Steps {
				if s.Container != nil && s.Self && !s.InOnce && !body.Recovers && closedBy(p, s) != (census.Place{}) {
					listed = append(listed, s)
				}
			}
		}
		candidates = checkUnlisted(p, listed)
		var reported []census.Place
		for _, first := range listed {
			at := slices.IndexFunc(listed, func(second *census.Step) bool { return closesAgain(p, first, second) })
			if at < 0 || isTakenOut(first) || slices.Contains(reported, first.Place) {
				continue
			}
			reported = append(reported, first.Place)
			candidates = append(candidates, lifeCandidate(p, first.In, first.Pos, rules.DoubleClose,
				fmt.Sprintf("`%s` closes a channel and leaves it in `%s`, where `%s` closes it again, which panics", first.In.Func.Name(), first.Container.Name(), listed[at].In.Func.Name()),
				"Take it out as it is closed.", step(p.Site(listed[at].Pos), "it is closed again here")))
		}
		return candidates
	})
}

// closedBy returns the channel of an entry that a step closes, itself or through a method that asks nothing first.
func closedBy(p event.Package, s *census.Step) census.Place {
	if s.Op == census.Close {
		return s.Place
	}
	if s.Op == census.Call && !s.Target.Recovers {
		for _, inner := range s.Target.Steps {
			if inner.Op == census.Close && inner.Direct && inner.Field != nil && isBlind(*inner) && isMadeOnce(p, inner.Field) {
				return census.Place{Field: inner.Field, Container: s.Container}
			}
		}
	}
	return census.Place{}
}

// checkUnlisted reports code that deletes an entry and closes its channel without asking whether it was there,
// although a loop over the map may have closed it.
func checkUnlisted(p event.Package, listed []*census.Step) (candidates []*docket.Candidate) {
	for _, traffic := range p.Shape().Census().Traffic() {
		for _, route := range traffic.Closes {
			closed := route.End()
			// A literal is taken for the cancel function of one entry, whose own Once keeps nothing else out.
			if closed.KeyOf == nil || closed.Container != nil || route.Recovers() || !closed.In.IsLiteral() && (route.Entry == census.Unknown || route.InOnce()) ||
				slices.ContainsFunc(route.Tests(), func(test *census.Test) bool { return test.Lookup || !test.Plain && (!test.Selects || test.Polls) }) {
				continue
			}
			at := slices.IndexFunc(listed, func(first *census.Step) bool {
				return first.Loop != nil && closedBy(p, first) == census.Place{Field: closed.Field, Container: closed.KeyOf}
			})
			if at >= 0 {
				candidates = append(candidates, lifeCandidate(p, closed.In, closed.Pos, rules.DoubleClose,
					fmt.Sprintf("the channel is closed without a test that it is still in `%s`, so this panics if `%s` has closed it", closed.KeyOf.Name(), listed[at].In.Func.Name()),
					"Close it only if the map still has it.", step(p.Site(listed[at].Pos), "it is first closed here")))
			}
		}
	}
	return candidates
}

// isTakenOut reports whether the function that closes an element, or a caller, also changes what holds it.
func isTakenOut(closed *census.Step) bool {
	removes := func(body *census.Body) bool {
		return body.Does(func(s census.Step) bool {
			changes := s.Op == census.Remove || s.Op == census.Assign || s.Op == census.Clear || s.Op == census.Touch && s.Method == nil
			return changes && s.Field != nil && (s.Field == closed.Container || s.Field == closed.Field)
		})
	}
	return removes(closed.In) || slices.ContainsFunc(closed.In.Starts, func(start *census.Step) bool { return removes(start.In) }) ||
		closed.In.AnyCaller(func(call *census.Step) bool {
			return call.Direct && removes(call.In) && call.In.Func != closed.In.Func && !call.In.Func.Exported()
		})
}

// closesAgain reports whether second would close what first has left, with no way to tell.
func closesAgain(p event.Package, first, second *census.Step) bool {
	if closedBy(p, first) != closedBy(p, second) || first.Op == census.Call && names.MayEndGo(first.In.Func.Name()) && first.Loop != nil {
		return false
	}
	if first == second {
		// A method that looks an entry up expects to be asked for one that has gone.
		if !first.In.Func.Exported() || first.In.IsLiteral() || !slices.ContainsFunc(first.Tests, func(test *census.Test) bool { return test.Lookup }) ||
			len(p.Shape().Census().On(first.Container, census.Remove)) > 1 {
			return false
		}
	} else if first.In.Func == second.In.Func || first.Loop == nil && second.Loop == nil {
		return false
	}
	changes := changesBut(first.In, first.Container)
	first.In.AnyCaller(func(call *census.Step) bool {
		for field := range changesBut(call.In, first.Container) {
			changes[field] = changes[field] || call.Direct
		}
		return false
	})
	return !second.Guarded(changes) && !slices.ContainsFunc(second.Tests, func(test *census.Test) bool { return test.Polls }) &&
		(second.In.Func.Exported() || !second.In.AnyCaller(func(call *census.Step) bool {
			return call.InOnce || slices.ContainsFunc(call.Tests, func(test *census.Test) bool { return !test.Plain && test.Sees(changes) })
		}))
}
