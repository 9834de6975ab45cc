// Package timeline orders what runs when a program or a library ends, and finds the steps that need what an earlier one released.
//
// Sets come first: the globals that each function may release, and those that it may use, through pointers too.
// Only where two steps' sets meet is the code walked again, to confirm the conflict with a path.
package timeline

import (
	"cmp"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/budget"
	"github.com/teardownlint/teardown/cpattern/internal/checks"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/flow"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
)

// Input is an analyzed program. The functions that are Replayable must still have their bodies.
type Input struct {
	Program   *link.Program
	LinkUnits *link.LinkUnits
	Results   flow.Results
	// Notable are the functions whose Logs hold anything, in the order of their files.
	Notable []*link.Function
	Logs    func(*link.Function) *evidence.Log
	Limits  budget.Limits
	Doubts  doubt.Switches
}

// builder makes a timeline, and is the flow.Ending of its walks.
type builder struct {
	Input
	line   evidence.Timeline
	sets   *sets
	suite  *checks.Suite
	walker *flow.Walker

	// releasers are the functions that release a global themselves.
	releasers map[*link.Function]bool
	stepOf    map[*link.Function]*evidence.ExitStep
	bonds     []summary.Bond
	replays   map[*link.Function]*replay
	finals    map[*link.Function][]flow.Final
	exits     map[*link.Function]bool
	shared    map[string]bool // by folder
	walking   *link.Function
}

// Build returns the steps of all link units, and what is wrong with their order.
func Build(in Input) evidence.Timeline { return build(in).line }

// Replay is Build without the rehearsals.
func Replay(in Input) evidence.Timeline { return replayAll(in).line }

func build(in Input) *builder {
	b := replayAll(in)
	rehearsals, _ := Rehearse(in, b.line.Steps, nil)
	b.line.Add(rehearsals)
	return b
}

func replayAll(in Input) *builder {
	b := &builder{
		Input: in, suite: checks.New(in.Doubts), line: evidence.Timeline{Places: map[*link.Function][]trace.Place{}},
		releasers: map[*link.Function]bool{}, stepOf: map[*link.Function]*evidence.ExitStep{}, replays: map[*link.Function]*replay{},
		finals: map[*link.Function][]flow.Final{}, exits: map[*link.Function]bool{}, shared: map[string]bool{},
	}
	b.newWalker()
	for _, function := range in.Notable {
		b.releasers[function], b.bonds = len(in.Logs(function).Ended) > 0, append(b.bonds, in.Logs(function).Bonds...)
	}
	b.findSteps()
	b.sets = newSets(in, b.bonds)
	b.pairSteps()
	b.checkSequences()
	return b
}

func (b *builder) newWalker() {
	b.walker = flow.New(b.Program, flow.Options{Results: b.Results, Checks: b.suite.Checks(), Limits: b.Limits.ForShutdown(), Doubts: b.Doubts})
}

// survive, when deferred, lets a panic cost only one function's part in the timeline.
func (b *builder) survive(function *link.Function) {
	if cause := recover(); cause != nil {
		b.line.Gaps = append(b.line.Gaps, evidence.Panicked(function, cause))
		b.newWalker()
	}
}

// pairSteps confirms the pairs of destructors and handlers in which one may use what the other may release.
func (b *builder) pairSteps() {
	users := map[ir.Name][]int{}
	for i, step := range b.line.Steps {
		for global := range b.sets.each(b.sets.uses(step.Function)) {
			users[global] = append(users[global], i)
		}
	}
	for _, first := range b.line.Steps {
		var seconds []int
		for global := range b.sets.each(b.sets.releases(first.Function)) {
			seconds = append(seconds, users[global]...)
		}
		slices.Sort(seconds)
		for _, i := range slices.Compact(seconds) {
			b.line.Work++
			if second := b.line.Steps[i]; first.Function != second.Function && canPrecede(first, second) && b.LinkUnits.Together(first.Unit, second.Unit) {
				b.confirm(first, second)
			}
		}
	}
}

// maxBystanders bounds the other steps that a pair is run with.
const maxBystanders = 32

func (b *builder) confirm(first, second *evidence.ExitStep) {
	b.replay(first.Function)
	// A step that surely runs earlier may have set a flag, or made the object anew.
	var others []*link.Function
	for _, other := range b.line.Steps {
		if other.Rank < second.Rank || len(others) == maxBystanders {
			break
		}
		if other != first && other != second && !canPrecede(second, other) && b.LinkUnits.Together(other.Unit, second.Unit) {
			others = append(others, other.Function)
		}
	}
	b.walking = first.Function
	defer b.survive(first.Function)
	b.walker.RunAfter(first.Function, second.Function, others, b)
	b.line.Work += b.walker.Work() + len(others)
	misuses := slices.DeleteFunc(b.suite.Log().Misuses, func(m evidence.Misuse) bool { return m.Kind > evidence.UsedAfterClearing })
	if len(misuses) == 0 {
		return
	}
	// One bug, however many of the globals that the first releases the second goes on to use.
	surest := slices.MinFunc(misuses, func(x, y evidence.Misuse) int {
		return cmp.Compare(doubt.Decide(x.Doubts, b.Doubts.Off), doubt.Decide(y.Doubts, b.Doubts.Off))
	})
	b.line.Conflicts = append(b.line.Conflicts, evidence.ExitConflict{First: first, Second: second, Misuse: surest})
}

// UsersOf is part of flow.Ending.
func (b *builder) UsersOf(global ir.Name) func(*link.Function) bool {
	bit, known := b.sets.bits[global]
	return func(function *link.Function) bool { return known && b.sets.uses(function).has(bit) }
}
