package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/catalog"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/record"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// Walker follows the paths of one function, depth first, with closures inlined and other calls summarized.
type Walker struct {
	Program *Program
	Shape   *shape.Package
	Catalog *catalog.Catalog
	Doubts  doubt.Switches
	State   *state.State
	Now     *state.Path // of State
	Effects *record.Recorder
	Lending Lending

	library    Library
	custodian  Custodian // nil unless holdings are followed
	bus        *event.Bus
	docket     *docket.Docket
	view       *pathView
	inTest     bool
	dispatches int
	raws       []*state.RawUse
}

func newWalker(p *Program, function *ssa.Function) *Walker {
	config := p.config
	w := &Walker{
		Program: p, Shape: config.Shape, Catalog: config.Catalog, Doubts: config.Doubts,
		library: config.Library, bus: &p.bus, docket: docket.New(config.Doubts), inTest: config.Shape.IsTest(function),
	}
	w.Lending = Lending{w}
	heard := &listener{catalog: w.Catalog}
	w.State = state.New(w.Shape, function, config.Bounds, heard)
	w.Now, w.Effects = &w.State.Now, record.New(w.State, w.Shape, w.Catalog, w.Doubts)
	w.view = &pathView{Package: packageView{p}, Values: w.State, state: w.State, effects: w.Effects, docket: w.docket, inTest: w.inTest}
	heard.view = w.view
	return w
}

// listener passes on what the state tells.
type listener struct {
	catalog *catalog.Catalog
	view    *pathView
}

func (l *listener) Loaded(value *state.Term)          { l.catalog.Relate(l.view.state, value) }
func (l *listener) Stored(address, value *state.Term) { l.view.effects.Stored(address, value) }
func (l *listener) Escaped(value *state.Term)         { l.view.effects.Escaped(value) }
func (l *listener) Failed(err *state.Term) {
	l.view.settle(func(c *docket.Candidate) bool { return c.When == docket.IfSet && c.Subject == err })
}

func (w *Walker) run() {
	raise(w.view, w.bus.Begin, event.Begin{})
	w.State.Try(func() { w.start(w.State.Function, w.State.Parameters, nil, summary.Returned, w.leave) })
	raise(w.view, w.bus.Done, event.Done{Unkept: w.unkept()})
}

// start runs function on the arguments, captured variables last, and calls resume for each way that it returns.
func (w *Walker) start(function *ssa.Function, args []*state.Term, site ssa.Instruction, fate summary.Fate, resume Then) {
	f := w.State.Push(function, args, site)
	f.Fate, f.Resume = fate, resume
	w.execute(f, function.Blocks[0], 0)
}

// enter follows an edge, unless a path in the same state has been there.
func (w *Walker) enter(f *state.Frame, from, block *ssa.BasicBlock) {
	if len(w.Now.Loans) > 0 && shape.LeavesLoop(block) && w.Doubts.On(doubt.GoLoopJoins) {
		w.leaveLoop(block)
	}
	if len(w.Now.Handed) > 0 && shape.LeavesLoop(block) {
		w.Now.Handed = nil // the loop may be what waits for them
	}
	if len(block.Preds) == 1 {
		w.execute(f, block, 0)
		return
	}
	if enterCounted(w, f, from, block) {
		return
	}
	if f.Entries[block.Index] >= w.State.Bounds.Entries {
		return
	}
	repeats := block.Dominates(from)
	if repeats {
		w.State.Looped = true
		if w.Doubts.On(doubt.GoCountedLoop) {
			w.Lending.forgetPicked(block)
			w.endIteration(block)
		}
	}
	if phis := w.bindPhis(f, from, block); w.State.IsNewAtBlock(f, block, repeats) {
		f.Entries[block.Index]++
		w.execute(f, block, phis)
		f.Entries[block.Index]--
	}
}

// bindPhis gives the phis of a block their values on an edge, and returns how many there are.
func (w *Walker) bindPhis(f *state.Frame, from, block *ssa.BasicBlock) int {
	edge := slices.Index(block.Preds, from)
	var incoming []*state.Term
	for _, instruction := range block.Instrs {
		phi, ok := instruction.(*ssa.Phi)
		if !ok {
			break
		}
		incoming = append(incoming, w.State.Value(f, phi.Edges[edge]))
	}
	for i, t := range incoming {
		w.State.Bind(f, block.Instrs[i].(*ssa.Phi), t)
	}
	return len(incoming)
}

func (w *Walker) branch(f *state.Frame, block *ssa.BasicBlock, test *ssa.If) {
	condition := w.State.Value(f, test.Cond)
	follow := func(value bool) {
		if value {
			w.enter(f, block, block.Succs[0])
		} else {
			w.enter(f, block, block.Succs[1])
		}
	}
	if value, known := state.Truth(condition); known {
		follow(value)
		return
	}
	w.noteNeed(condition, block)
	// Where paths meet the first one wins, so the one without an error goes first.
	first := condition.Kind != state.Negation || condition.Base.Kind != state.Equality || !shape.IsError(condition.Base.Base.Type)
	for _, value := range [...]bool{first, !first} {
		w.State.Try(func() {
			w.State.Assume(condition, value)
			follow(value)
		})
	}
}

// noteNeed records a test of an entry value that makes the function fail at once.
func (w *Walker) noteNeed(condition *state.Term, block *ssa.BasicBlock) {
	if w.Now.Frame.Caller != nil {
		return
	}
	for i, successor := range block.Succs {
		guard, ok := state.GuardOf(condition, i == 0)
		if !ok || state.Tested(condition).Stale {
			continue
		}
		if end := shape.EndingOf(successor); end != shape.GoesOn {
			w.Effects.Need(summary.Need{Guard: guard, Tested: true, Panics: end == shape.PanicsAtOnce, Closed: shape.SaysClosed(successor)}, nil)
		}
	}
}

// endIteration weakens what a loop closed on one turn, under a test of a counter that is not followed.
func (w *Walker) endIteration(header *ssa.BasicBlock) {
	w.Now.Picked = false
	for _, closed := range w.Now.Closings {
		if closed.Term.Life.Closed != closed || closed.Perhaps || slices.Contains(w.Now.Listed, closed) {
			continue
		}
		if closed.Picked {
			w.State.Weaken(closed)
		}
		for _, test := range closed.CountedBy {
			if test != header && test.Parent() == header.Parent() && header.Dominates(test) {
				w.State.Weaken(closed)
				break
			}
		}
	}
}

// leave ends a path through the function.
func (w *Walker) leave(results []*state.Term) {
	outcome := summary.Success
	var err *state.Term
	if shape.ReturnsError(w.State.Function.Signature) {
		if err = results[len(results)-1]; err.IsNonZero() {
			outcome = summary.Failure
		} else if !err.IsZero() {
			outcome = summary.Always
		}
	}
	w.view.settle(func(c *docket.Candidate) bool {
		switch c.When {
		case docket.IfSucceeds:
			return outcome != summary.Failure
		case docket.IfFails:
			return outcome == summary.Failure
		case docket.IfSet:
			return outcome == summary.Always && c.Subject == err
		case docket.IfLost:
			return outcome != summary.Failure && !w.State.Survives(c.Subject, results)
		}
		return true
	})
	if w.custodian != nil {
		w.custodian.Return(results, outcome)
	}
	raise(w.view, w.bus.Return, event.Return{Results: results, Outcome: outcome})
	w.Effects.Exit(results, err, outcome)
}
