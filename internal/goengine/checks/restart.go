package checks

import (
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// closedOnEachRun reports a goroutine that closes a channel which is made only once, although a count of users starts
// it again whenever that leaves zero.
func closedOnEachRun(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		for _, body := range p.Shape().Census().Bodies {
			for _, start := range body.Starts {
				if found := checkRestart(p, start); found != nil {
					candidates = append(candidates, found)
				}
			}
		}
		return candidates
	})
}

func checkRestart(p event.Package, start *census.Step) *docket.Candidate {
	if !start.Self || start.In.IsLiteral() || start.In.Func.Signature().Recv() == nil || start.InOnce || start.Target.Recovers {
		return nil
	}
	undo := undoneBy(p, start)
	if undo == nil {
		return nil
	}
	closers := []*census.Body{start.Target}
	if names.MayEndGo(undo.In.Func.Name()) {
		closers = append(closers, undo.In)
	}
	for _, closer := range closers {
		for _, s := range closer.Flatten() {
			if s.Op != census.Close || !s.Direct || s.Field == nil || s.Container != nil || s.InOnce || !isMadeWithItsHolder(p, s) ||
				slices.ContainsFunc(s.Tests, func(test *census.Test) bool {
					return !test.Plain && !slices.Equal(test.Fields, undo.Fields()) && (!test.Selects || test.Polls)
				}) {
				continue
			}
			found := lifeCandidate(p, s.In, s.Pos, rules.DoubleClose,
				fmt.Sprintf("`%s` is made only once, but is closed on each run that `%s` starts, so the second run panics", s.Field.Name(), start.In.Func.Name()),
				"Make a new channel for each run.",
				step(p.Site(start.Pos), "a run starts here"), step(p.Site(undo.Pos), fmt.Sprintf("`%s` allows the next one here", undo.In.Func.Name())))
			found.Cause = s.Pos
			found.Doubts.AddIf(doubt.GoFlagForOthers, undo.Sets == census.Lowered && isReadElsewhere(p, undo.Field, start.In.Func, undo.In.Func, start.Target.Func))
			return found
		}
	}
	return nil
}

// undoneBy returns the step by which another method takes back the count or the flag that keeps a start from being repeated.
func undoneBy(p event.Package, start *census.Step) *census.Step {
	opposite := map[census.Flag]census.Flag{census.Up: census.Down, census.Raised: census.Lowered}
	for _, mark := range start.In.Steps {
		if mark.Field == nil || !mark.Direct || opposite[mark.Sets] == census.NoFlag ||
			!slices.ContainsFunc(start.Tests, func(test *census.Test) bool { return slices.Equal(test.Fields, mark.Fields()) }) ||
			slices.ContainsFunc(start.Tests, func(test *census.Test) bool { return !test.Plain && !slices.Equal(test.Fields, mark.Fields()) }) {
			continue
		}
		for _, undo := range p.Shape().Census().On(mark.Field, census.Assign, census.Touch) {
			if undo.Sets == opposite[mark.Sets] && undo.Direct && undo.In.Func != start.In.Func && undo.In != start.Target && !undo.In.IsLiteral() &&
				(mark.Sets == census.Up || start.In.Func.Exported() && undo.In.Func.Exported()) {
				return undo
			}
		}
	}
	return nil
}
