package timeline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/layout"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/explain"
	"github.com/teardownlint/teardown/internal/names"
)

// maxDepth is how far sequences are opened inside others.
const maxDepth = 3

// describer puts the timeline into words. It needs the bodies of all functions.
type describer struct {
	*builder
	line  func(ir.Span) int
	names map[ir.Name]string
	// late has the globals that findings name, by the call or the registration that comes too late for them.
	late  map[ir.Span][]string
	shown map[*link.Function]bool
	ended map[*link.Function]set
	// opened has the steps of each sequence, which all its calls share.
	opened map[*link.Function][]explain.Step
	// stake is all that the timeline being described releases.
	stake set
}

// Describe returns the timelines of the programs, then of the libraries, then of the other shutdown sequences. Tests have none.
func Describe(in Input, line func(ir.Span) int) (timelines []explain.Timeline) {
	d := &describer{builder: build(in), line: line, names: in.Program.GlobalNames(), late: map[ir.Span][]string{}, shown: map[*link.Function]bool{}}
	d.ended, d.opened = map[*link.Function]set{}, map[*link.Function][]explain.Step{}
	d.findLate()
	add := func(title string, steps []explain.Step) {
		if len(steps) > 0 {
			timelines = append(timelines, explain.Timeline{Title: title, Steps: steps})
		}
	}
	var sequences []*link.Function
	placed := map[*evidence.ExitStep]bool{}
	for _, unit := range in.Program.Units {
		for _, function := range unit.Functions {
			if layout.IsTest(unit.Name) || function.Foreign || function.Alternative {
				continue
			}
			if function.IsMain() {
				add("The program of "+unit.Name, d.program(function, placed))
			} else if d.isSequence(function) {
				sequences = append(sequences, function)
			}
		}
	}
	for _, group := range d.libraries(placed) {
		add("The library in "+cmp.Or(in.LinkUnits.Folder(group[0].Unit), "."), d.exitSteps(group, nil))
	}
	slices.SortFunc(sequences, func(x, y *link.Function) int { return y.Order - x.Order })
	for _, function := range sequences {
		if d.stake = d.ends(function); !d.shown[function] {
			add(fmt.Sprintf("The sequence in %s, %s", function.Name, d.place(function.Span)), d.open(function, 0))
		}
	}
	return timelines
}

func (d *describer) findLate() {
	note := func(at ir.Span, subject string, doubts doubt.Set) {
		if name := cmp.Or(subject, "what an earlier step released"); doubt.Decide(doubts, d.Doubts.Off) == doubt.High && !slices.Contains(d.late[at], name) {
			d.late[at] = append(d.late[at], name)
		}
	}
	for _, c := range d.builder.line.Conflicts {
		note(c.Second.Registered, c.Misuse.GlobalName.String(), c.Misuse.Doubts)
	}
	for _, lapse := range d.builder.line.Lapses {
		note(lapse.Use[0].Span, lapse.Subject, lapse.Doubts)
	}
	for _, slip := range d.builder.line.Slips {
		if slip.Final != nil {
			note(slip.Final.Registered, slip.Misuse.GlobalName.String(), slip.Misuse.Doubts)
		} else {
			note(slip.Misuse.Use.Span, slip.Misuse.GlobalName.String(), slip.Misuse.Doubts)
		}
	}
}

func (d *describer) place(span ir.Span) string { return fmt.Sprintf("%s:%d", span.File, d.line(span)) }

// libraries groups the steps that no program of the project has.
func (d *describer) libraries(placed map[*evidence.ExitStep]bool) (groups [][]*evidence.ExitStep) {
	for _, step := range d.builder.line.Steps {
		if placed[step] || layout.IsTest(step.Unit.Name) || step.Foreign {
			continue
		}
		if i := slices.IndexFunc(groups, func(g []*evidence.ExitStep) bool { return d.LinkUnits.Together(g[0].Unit, step.Unit) }); i >= 0 {
			groups[i] = append(groups[i], step)
		} else {
			groups = append(groups, []*evidence.ExitStep{step})
		}
	}
	return groups
}

func (d *describer) program(main *link.Function, placed map[*evidence.ExitStep]bool) []explain.Step {
	var finals []*evidence.ExitStep
	for _, final := range d.Finals(main) {
		// A shared library has a timeline of its own, which follows those of the programs that use it.
		if step := d.stepOf[final.Function]; !d.isShared(step.Unit) {
			finals, placed[step] = append(finals, step), true
		}
	}
	return d.exitSteps(finals, main)
}

func (d *describer) exitSteps(finals []*evidence.ExitStep, main *link.Function) (steps []explain.Step) {
	d.stake = nil
	for _, final := range finals {
		d.stake = d.stake.union(d.ends(final.Function))
	}
	if main != nil {
		d.stake = d.stake.union(d.ends(main))
		if steps = d.calls(main, 0); len(finals) == 0 && len(steps) == 1 && steps[0].Steps == nil {
			return nil
		}
	}
	for i, final := range finals {
		step := d.step(final.Function, final.Registered, 0)
		step.Tied = i > 0 && final.Rank == finals[i-1].Rank && canPrecede(final, finals[i-1])
		step.Role = roleOf(final)
		if step.Tied && final.IsHandler() {
			step.Role += "; it runs before the previous step if it is registered later"
		} else if step.Tied {
			step.Role += "; the linker decides whether it or the previous step runs first"
		}
		steps = append(steps, step)
	}
	return steps
}

func roleOf(step *evidence.ExitStep) string {
	switch {
	case step.Rank == evidence.LoadedRank:
		return "exit handler, registered as the library is loaded"
	case step.Unloadable:
		return "exit handler; dlclose runs it only after the destructors without a priority"
	case step.IsHandler():
		return "exit handler"
	case step.Rank == evidence.DefaultRank:
		return "destructor"
	case step.Rank == evidence.UnknownRank:
		return "destructor with a priority that is not known, so its place is not either"
	}
	return fmt.Sprint("destructor with priority ", step.Rank)
}

func (d *describer) named(globals set) (all []string) {
	for global := range d.sets.each(globals) {
		if name := d.names[global]; name != "" {
			all = append(all, name)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (d *describer) step(function *link.Function, at ir.Span, depth int) explain.Step {
	var needed []ir.Name
	ends := d.ends(function)
	for global := range d.sets.each(d.stake.filter(ends, false)) {
		if d.walker.Needs(function, global, d.builder) {
			needed = append(needed, global)
		}
	}
	step := explain.Step{Name: function.Name.String(), Place: d.place(at), Releases: d.named(ends), Needs: d.named(d.sets.of(needed)), Late: d.late[at]}
	if depth < maxDepth && d.isSequence(function) {
		if d.opened[function] == nil {
			d.opened[function] = d.open(function, depth+1)
		}
		step.Steps = d.opened[function]
	}
	return step
}

// ends returns what a function releases as a part of shutdown. What other code releases on the way, it mostly makes anew.
func (d *describer) ends(function *link.Function) set {
	ended, known := d.ended[function]
	if known || d.sets.releases(function) == nil || !d.isSequence(function) && !names.IsCTeardown(function.Name.String()) {
		return ended
	}
	ended = d.sets.own[function.Order]
	for _, callee := range d.Program.SureCallees(function) {
		ended = ended.union(d.ends(callee))
	}
	d.ended[function] = ended
	return ended
}

// open returns the steps of a function that calls at least two which release something.
func (d *describer) open(function *link.Function, depth int) []explain.Step {
	releasing := 0
	for _, callee := range d.Program.SureCallees(function) {
		if d.ends(callee) != nil && d.isStep(function, callee) {
			releasing++
		}
	}
	if releasing < 2 {
		return nil
	}
	d.shown[function] = true
	return d.calls(function, depth)
}

// calls returns, in the order of the text, the last call of each function that releases or needs something.
func (d *describer) calls(function *link.Function, depth int) (steps []explain.Step) {
	var scope link.Scope
	body := function.Load()
	scope.Enter(d.Program, function, body)
	own := map[ir.Span][]ir.Name{}
	for _, ended := range d.Logs(function).Ended {
		at := d.Results(function).Places[ended.Place].Span
		own[at] = append(own[at], ended.Slot.Name)
	}
	calls := slices.DeleteFunc(slices.Clone(body.Exprs), func(e ir.Expr) bool { return e.Op != ir.OpCall })
	slices.SortStableFunc(calls, func(x, y ir.Expr) int { return cmp.Compare(x.Span.End, y.Span.End) })
	seen := map[*link.Function]bool{}
	for _, call := range slices.Backward(calls) {
		callees, released := d.calleesOf(&scope, &call), d.named(d.sets.of(own[call.Span]))
		delete(own, call.Span)
		if callee := scope.Expr(scope.Callee(&call)); released != nil && len(callees) != 1 {
			steps = append(steps, explain.Step{Name: cmp.Or(callee.Name().String(), "a pointer"), Place: d.place(call.Span), Releases: released, Late: d.late[call.Span]})
			continue
		}
		for _, callee := range slices.Backward(callees) {
			if released == nil && (seen[callee] || function.IsMain() && !isNamed(callee) && !d.Exits(callee)) {
				continue
			}
			seen[callee] = true
			step := d.step(callee, call.Span, depth)
			step.Releases = slices.Compact(slices.Sorted(slices.Values(append(step.Releases, released...))))
			if len(callees) > 1 {
				step.Role = "a row of a table, which is listed in the order of its initializer"
			}
			if len(step.Releases)+len(step.Needs) > 0 {
				steps = append(steps, step)
			}
		}
	}
	slices.Reverse(steps)
	return steps
}

// calleesOf returns the function that a call surely reaches, or the rows of the table that it indexes.
func (d *describer) calleesOf(scope *link.Scope, call *ir.Expr) []*link.Function {
	callee := scope.Callee(call)
	if symbol := scope.Symbol(callee); symbol != nil && symbol.Function != nil {
		return []*link.Function{symbol.Function}
	}
	if class := scope.ClassOf(callee); class.Size() == 1 {
		return class.Functions
	}
	var field ir.Name
	if e := scope.Expr(callee); e.Op == ir.OpMember || e.Op == ir.OpArrow {
		field, callee = e.Name(), e.X
	}
	if e := scope.Expr(callee); e.Op == ir.OpIndex && scope.Symbol(e.X) != nil {
		return d.Program.Column(scope.Symbol(e.X).Key, field)
	}
	return nil
}
