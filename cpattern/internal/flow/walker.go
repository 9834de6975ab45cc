// Package flow runs a function symbolically, along a bounded number of paths. It tells the checks what
// happens on them, and writes a summary for callers. It knows no check and no rule.
//
// The walker is built in layers, and each knows only those that its struct names:
//
//	Walker       blocks and branches
//	exporter     the summary, from outcomes
//	caller       which kind of call it is: applier for a summary, library for a model, or unknown code
//	evaluator    expressions
//	tracker      uses, needs and releases
//	scheduler    which block runs next, and loops
//	translator   a callee's terms, as the caller's
//	frame        the function, and its terms and paths
package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/budget"
	"github.com/teardownlint/teardown/cpattern/internal/cfg"
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/doubt"
)

// Results gives the result of a function that has been analyzed.
type Results func(*link.Function) *summary.Result

// Options say how to walk.
type Options struct {
	Results Results
	// Checks hear of each event in this order.
	Checks []event.Check
	Limits budget.Limits
	Doubts doubt.Switches
	// Custody keeps account of what each path holds. That changes no path.
	Custody bool
}

// Walker analyzes one function at a time, and reuses its memory for the next.
type Walker struct {
	*frame
	translator *translator
	tracker    *tracker
	scheduler  *scheduler
	extents    *extents
	globals    *globals
	evaluator  *evaluator
	applier    *applier
	caller     *caller
	outcomes   *outcomes
	exporter   *exporter
}

// maxPredicateBlocks is the size up to which a function keeps what each of its results says of its arguments.
const maxPredicateBlocks = 10

// New returns a Walker for the program's functions.
func New(program *link.Program, options Options) *Walker {
	fr := newFrame(program, options)
	w := &Walker{frame: fr, translator: &translator{frame: fr}, scheduler: &scheduler{frame: fr}, extents: &extents{frame: fr}, outcomes: &outcomes{frame: fr}}
	w.tracker = &tracker{frame: fr, translator: w.translator, scheduler: w.scheduler}
	w.globals = &globals{frame: fr, translator: w.translator, tracker: w.tracker, searches: map[searchKey][]distantNeed{}}
	w.evaluator = &evaluator{frame: fr, scheduler: w.scheduler, tracker: w.tracker}
	w.applier = &applier{frame: fr, translator: w.translator, tracker: w.tracker, globals: w.globals, extents: w.extents}
	w.caller = &caller{
		frame: fr, tracker: w.tracker, evaluator: w.evaluator, applier: w.applier,
		library: &library{frame: fr, tracker: w.tracker, extents: w.extents, lengths: map[term.ID]term.ID{}},
	}
	w.exporter = &exporter{frame: fr, outcomes: w.outcomes, tracker: w.tracker, globals: w.globals, scheduler: w.scheduler}
	fr.path.Walk = answers{fr, w.tracker, w.outcomes}
	return w
}

// Scope returns that of the function which was analyzed last.
func (w *Walker) Scope() *link.Scope { return &w.code }

func (w *Walker) start(function *link.Function, body *ir.Body) {
	w.enter(function, body)
	w.status = w.returnedVariable()
	w.scheduler.reset()
	w.globals.reset()
	w.tracker.sequels = nil
	clear(w.caller.library.lengths)
	w.tracker.needs, w.extents.allocations, w.outcomes.exits = w.tracker.needs[:0], nil, w.outcomes.exits[:0]
	w.raise(nil, event.Event{Kind: event.Start})
}

// returnedVariable returns the address of the local that the last return of one gives, or 0.
func (w *Walker) returnedVariable() term.ID {
	for _, id := range slices.Backward(w.graph.Order) {
		block := &w.graph.Body.Blocks[id]
		if e := w.code.Expr(w.code.Uncast(block.Value)); block.Exit == ir.Return && e.Op == ir.OpLocal {
			return term.LocalAddress(e.X)
		}
	}
	return 0
}

// Analyze runs a function whose Callees all have results.
func (w *Walker) Analyze(function *link.Function) *summary.Result {
	body := w.code.Load(function)
	w.caller.recursed, w.caller.earlierWalk = false, nil
	result := w.walk(function, body)
	for i := range function.Params {
		if w.caller.recursed && result.ReleaseOfArgument(i) != nil {
			w.caller.earlierWalk = &result.Summary
			return w.walk(function, body)
		}
	}
	return result
}

func (w *Walker) walk(function *link.Function, body *ir.Body) *summary.Result {
	w.start(function, body)
	defer w.placeKept()
	entry := w.space.NewState()
	for i := range min(len(function.Params), len(w.code.Locals)) {
		param := w.terms.Intern(term.Node{Kind: term.Param, Value: int64(i)})
		if isRecordPointer(w.code.Expand(function.Params[i])) {
			w.terms.At(param).Flags |= term.ToRecord
		}
		entry.SetCell(term.LocalAddress(ir.ExprID(i)), param)
	}
	w.beginEnding(entry)
	w.scheduler.inboxes[0] = append(w.scheduler.inboxes[0], entry)

	for position := int32(0); int(position) < len(w.graph.Order); position = w.scheduler.nextPosition(position) {
		if w.space.Steps > w.space.Limits.GiveUpSteps || w.space.Limits.Turns > 0 && w.space.Partial {
			clear(w.scheduler.inboxes)
			w.result.Unknown, w.result.Partial = true, true
			return w.result
		}
		w.runBlock(w.graph.Order[position])
	}
	w.releaseBlock()
	w.outcomes.exits = w.thoroughExits(w.outcomes.exits)
	w.summarizeCustody()
	if !w.space.Watching { // nobody reads the summary of a second walk
		w.exporter.summarize()
	}
	w.result.Partial = w.space.Partial
	w.raise(nil, event.Event{Kind: event.Done})
	return w.result
}

func (w *Walker) runBlock(id ir.BlockID) {
	states := w.scheduler.inboxes[id]
	if len(states) == 0 {
		return
	}
	w.scheduler.reached[id], w.current = true, id
	w.scheduler.enterLoop(id)
	for _, s := range states {
		s.Trim()
	}
	if len(states) > 1 && len(w.graph.Predecessors(id)) > 1 || len(states) > w.stateLimit() {
		states = w.merge(states, id)
	}
	for _, statement := range w.graph.Statements(id) {
		states = w.caller.runCalls(states, statement, resultDiscarded)
		for _, s := range states {
			w.evaluator.eval(s, statement)
			s.Temporaries = s.Temporaries[:0]
		}
		states = w.survivors(states)
	}
	states = w.runExit(states, id)
	w.scheduler.inboxes[id] = states[:0]
}

func (w *Walker) runExit(states []*state.State, id ir.BlockID) []*state.State {
	block := &w.graph.Body.Blocks[id]
	use := resultKept
	if block.Exit == ir.Branch {
		w.space.TestedAtoms, w.inCondition, use = w.graph.ConditionAtoms[id], true, resultTested
	}
	if block.Value != 0 {
		states = w.caller.runCalls(states, block.Value, use)
	}
	for _, s := range states {
		value := w.evaluator.eval(s, block.Value)
		s.Temporaries = s.Temporaries[:0]
		switch {
		case s.Dead:
			s.Discard()
		case block.Exit == ir.Stop:
			w.noteStop(s)
			s.Discard()
		case block.Exit == ir.Branch:
			w.branch(s, id, value)
		case block.Exit == ir.Return:
			if w.ending != nil && w.code.Function.IsMain() {
				w.globals.runFinals(s, 0)
			}
			w.leave(s, id, value)
		case block.Exit == ir.Goto:
			s.ExtendTrail(id, true)
			s.Failure = s.Trail
			fallthrough
		default:
			w.scheduler.send(s, id, block.Then)
		}
	}
	w.space.TestedAtoms, w.inCondition = 0, false
	w.terms.Tick++
	w.space.Steps += len(states)
	return states
}

// merge joins the states that wait at a block: those that are alike, and more if they are too many.
func (w *Walker) merge(states []*state.State, id ir.BlockID) []*state.State {
	for _, s := range states {
		s.Collect(w.graph.Set(id, cfg.ReadLater))
	}
	view := state.Outlook{Tested: w.graph.Set(id, cfg.TestedLater), Atoms: w.graph.LaterAtoms[id], Exact: !w.graph.Blocks[id].Closes}
	if block := &w.graph.Body.Blocks[id]; block.Exit == ir.Return && block.Value != 0 && len(w.graph.Blocks) <= maxPredicateBlocks {
		view.Tested, view.Atoms = nil, ^uint64(0)
	}
	view.Status = w.status
	return w.joiner.Reduce(w.keepThorough(states), view, w.stateLimit())
}

// ExtentOf returns what the callee of a call in the function just analyzed does with sizes.
func (w *Walker) ExtentOf(call ir.ExprID) (api.Extent, *api.Function) {
	plan := w.plan(call)
	if plan.model != nil {
		return plan.model.Extent, plan.model
	}
	if plan.symbol != nil {
		if callee := w.summaryOf(plan.symbol.Function); callee != nil {
			return callee.Extent, nil
		}
	}
	return api.Extent{}, nil
}
