package timeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/flow"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/layout"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

var exitName, dlcloseName = ir.Hash("exit"), ir.Hash("dlclose")

// findSteps lists the destructors and handlers in the order in which they run, as far as that is fixed.
func (b *builder) findSteps() {
	unloads := false
	for _, unit := range b.Program.Units {
		for _, function := range unit.Functions {
			unloads = unloads || slices.Contains(function.Symbols, dlcloseName)
			if attributes := b.Program.AttributesOf(function); attributes.Destructor && !function.Alternative {
				rank := max(evidence.UnknownRank, cmp.Or(int(attributes.Priority), evidence.DefaultRank))
				b.addStep(&evidence.ExitStep{Function: function, Rank: rank, Registered: function.Span})
			}
		}
	}
	for _, function := range b.Notable {
		for _, h := range b.Logs(function).Handlers {
			if handler := b.Program.Function(h.Function); handler != nil {
				b.addHandler(handler, function, h, unloads)
			}
		}
	}
	slices.SortStableFunc(b.line.Steps, func(x, y *evidence.ExitStep) int {
		if x.Rank == y.Rank && x.AtLoad != y.AtLoad {
			return map[bool]int{true: 1, false: -1}[x.AtLoad]
		}
		return cmp.Or(cmp.Compare(y.Rank, x.Rank), cmp.Compare(len(y.After), len(x.After)))
	})
}

func (b *builder) addStep(step *evidence.ExitStep) {
	b.line.Steps, b.stepOf[step.Function] = append(b.line.Steps, step), step
}

func (b *builder) addHandler(handler, registrar *link.Function, h evidence.Handler, unloads bool) {
	step := b.stepOf[handler]
	if step == nil || !step.IsHandler() {
		step = &evidence.ExitStep{Function: handler, Rank: evidence.HandlerRank, Registered: b.Results(registrar).Places[h.Place].Span}
		step.Unloadable = unloads && b.isShared(registrar.Unit)
		b.addStep(step)
	}
	step.Registrars = append(step.Registrars, registrar)
	for _, earlier := range h.After {
		if !slices.Contains(step.After, earlier) {
			step.After = append(step.After, earlier)
		}
	}
	// It is registered before the loader's own handler, which runs the destructors, and so is left for its library's turn.
	if step.AtLoad = step.AtLoad || b.Program.AttributesOf(registrar).Constructor; step.AtLoad && b.isShared(registrar.Unit) {
		step.Rank = evidence.LoadedRank
	}
}

// isShared reports whether the file is surely in a shared library: a plain Makefile may also link it into a program.
func (b *builder) isShared(unit *link.Unit) bool {
	folder := b.LinkUnits.Folder(unit)
	shared, known := b.shared[folder]
	if !known {
		shared = b.LinkUnits.IsShared(unit) && !slices.ContainsFunc(b.Program.Functions, func(f *link.Function) bool {
			return f.IsMain() && !layout.IsTest(f.Unit.Name) && b.LinkUnits.Folder(f.Unit) == folder
		})
		b.shared[folder] = shared
	}
	return shared
}

// IsAbove is part of flow.Ending.
func (b *builder) IsAbove(function *link.Function) bool { return b.isAbove(function, b.walking) }

func (b *builder) isAbove(function, sequence *link.Function) bool {
	folder := b.LinkUnits.Folder(sequence.Unit)
	return folder != "" && !strings.HasPrefix(function.Unit.Name, folder+"/") && b.isShared(sequence.Unit)
}

// canPrecede reports whether first can run before second.
func canPrecede(first, second *evidence.ExitStep) bool {
	switch {
	case first.Rank == evidence.UnknownRank && second.Rank != evidence.HandlerRank, second.Rank == evidence.UnknownRank && first.Rank != evidence.HandlerRank:
		return false
	case first.Rank != second.Rank:
		return first.Rank > second.Rank || first.Rank == evidence.DefaultRank && second.Unloadable
	case first.AtLoad != second.AtLoad:
		return second.AtLoad
	}
	return slices.Contains(first.After, second.Key) || !slices.Contains(second.After, first.Key)
}

// Exits is part of flow.Ending.
func (b *builder) Exits(function *link.Function) bool {
	exits, known := b.exits[function]
	if !known {
		b.exits[function] = false // for a cycle
		if result := b.Results(function); !result.Unknown && len(result.Cases) == 0 {
			exits = b.mayExit(function)
		}
		b.exits[function] = exits
	}
	return exits
}

func (b *builder) mayExit(function *link.Function) bool {
	called, _ := function.Named()
	return slices.Contains(function.Symbols, exitName) || slices.ContainsFunc(called, b.Exits)
}

// Finals is part of flow.Ending.
func (b *builder) Finals(function *link.Function) []flow.Final {
	finals, known := b.finals[function]
	if known || b.stepOf[function] != nil {
		return finals
	}
	reached, units := b.reachedFrom(function)
	for _, step := range b.line.Steps {
		b.line.Work++
		final := flow.Final{Function: step.Function}
		linked := units[step.Unit] || b.LinkUnits.Together(function.Unit, step.Unit) && !step.Unit.Header
		if step.IsHandler() && !step.AtLoad {
			// Any other function is taken to run when start-up is over, unless it does a part of that.
			final.IfRegistered = function.IsMain() || slices.ContainsFunc(step.Registrars, func(f *link.Function) bool { return reached[f] })
			linked = slices.ContainsFunc(step.Registrars, func(f *link.Function) bool {
				return reached[f] || !function.IsMain() && b.LinkUnits.Together(function.Unit, f.Unit)
			})
		}
		if linked {
			finals = append(finals, final)
		}
	}
	b.finals[function] = finals
	return finals
}

// reachedFrom returns what a function calls by name, however indirectly, and the files of that.
func (b *builder) reachedFrom(function *link.Function) (map[*link.Function]bool, map[*link.Unit]bool) {
	reached, units := map[*link.Function]bool{function: true}, map[*link.Unit]bool{}
	for queue := []*link.Function{function}; len(queue) > 0 && len(b.line.Steps) > 0; queue = queue[1:] {
		units[queue[0].Unit] = true
		called, _ := queue[0].Named()
		for _, callee := range called {
			if !reached[callee] {
				reached[callee], queue = true, append(queue, callee)
			}
		}
	}
	return reached, units
}
