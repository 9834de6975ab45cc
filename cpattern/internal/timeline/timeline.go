// Package timeline orders what runs when a program or a library ends, and finds the steps that need what an earlier one released.
package timeline

import (
	"cmp"
	"iter"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/budget"
	"github.com/teardownlint/teardown/cpattern/internal/checks"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/flow"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/doubt"
)

// Input is an analyzed program.
type Input struct {
	Program   *link.Program
	LinkUnits *link.LinkUnits
	Results   flow.Results
	// Handlers yields each registration, with the function that makes it.
	Handlers iter.Seq2[*link.Function, evidence.Handler]
	Limits   budget.Limits
	Doubts   doubt.Switches
}

// Build returns the steps of all link units, and their conflicts.
func Build(in Input) evidence.Timeline {
	line := evidence.Timeline{Steps: steps(in)}
	suite := checks.New(in.Doubts)
	walker := flow.New(in.Program, flow.Options{Results: in.Results, Checks: suite.Checks(), Limits: in.Limits, Doubts: in.Doubts})
	for _, first := range line.Steps {
		if !in.Results(first.Function).Releases() {
			continue
		}
		for _, second := range line.Steps {
			if first.Function == second.Function || !canPrecede(first, second) || !in.LinkUnits.Together(first.Unit, second.Unit) {
				continue
			}
			walker.RunAfter(first.Function, second.Function)
			misuses := slices.DeleteFunc(suite.Log().Misuses, func(m evidence.Misuse) bool {
				return m.Kind > evidence.UsedAfterClearing || m.Cause.Inner.Function == 0
			})
			if len(misuses) == 0 {
				continue
			}
			// One bug, however many of the globals that the first releases the second goes on to use.
			surest := slices.MinFunc(misuses, func(x, y evidence.Misuse) int {
				return cmp.Compare(doubt.Decide(x.Doubts, in.Doubts.Off), doubt.Decide(y.Doubts, in.Doubts.Off))
			})
			line.Conflicts = append(line.Conflicts, evidence.ExitConflict{First: first, Second: second, Misuse: surest})
		}
	}
	return line
}

func steps(in Input) []*evidence.ExitStep {
	var all []*evidence.ExitStep
	for _, unit := range in.Program.Units {
		for _, function := range unit.Functions {
			if priority := in.Program.DestructorPriority(function); priority >= 0 && !function.Alternative {
				all = append(all, &evidence.ExitStep{Function: function, Rank: cmp.Or(priority, evidence.DefaultRank), Registered: function.Span})
			}
		}
	}
	for function, h := range in.Handlers {
		handler := in.Program.Function(h.Function)
		i := slices.IndexFunc(all, func(e *evidence.ExitStep) bool { return e.Function == handler && e.Rank == evidence.HandlerRank })
		if i >= 0 {
			all[i].After = append(all[i].After, h.After...)
		} else if handler != nil {
			all = append(all, &evidence.ExitStep{
				Function: handler, Rank: evidence.HandlerRank, Registered: in.Results(function).Places[h.Place].Span, After: slices.Clone(h.After),
			})
		}
	}
	return all
}

// canPrecede reports whether first can run before second.
func canPrecede(first, second *evidence.ExitStep) bool {
	if first.Rank != second.Rank {
		return first.Rank > second.Rank
	}
	return slices.Contains(first.After, second.Key) || !slices.Contains(second.After, first.Key)
}
