package checks

import (
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/rules"
)

// channelLeftBehind reports a channel that is closed and left where other code finds it and closes it again:
// in the map or slice of a field.
func channelLeftBehind(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		var listed []*census.Step
		for _, body := range p.Shape().Census().Bodies {
			for _, s := range body.Steps {
				if s.Op == census.Close && !s.InOnce && !body.Recovers && s.Container != nil && s.Self {
					listed = append(listed, s)
				}
			}
		}
		var reported []census.Place
		for _, first := range listed {
			at := slices.IndexFunc(listed, func(second *census.Step) bool { return closesAgain(first, second) })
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

// isTakenOut reports whether the function that closes an element, or a caller, also changes what holds it.
func isTakenOut(closed *census.Step) bool {
	removes := func(body *census.Body) bool {
		return body.Does(func(s census.Step) bool {
			changes := s.Op == census.Remove || s.Op == census.Assign || s.Op == census.Clear || s.Op == census.Touch && s.Method == nil
			return changes && s.Field != nil && (s.Field == closed.Container || s.Field == closed.Field)
		})
	}
	return removes(closed.In) || closed.In.AnyCaller(func(call *census.Step) bool {
		return call.Direct && removes(call.In) && call.In.Func != closed.In.Func && !call.In.Func.Exported()
	})
}

// closesAgain reports whether second would close what first has left, with no way to tell.
func closesAgain(first, second *census.Step) bool {
	if first.Place != second.Place || first.In.Func == second.In.Func || first.Loop == nil && second.Loop == nil {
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
