package flow

import (
	"github.com/teardownlint/teardown/cpattern/internal/cfg"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/doubt"
)

// caller picks the way to make a call, and makes those of unknown code.
type caller struct {
	*frame
	tracker   *tracker
	evaluator *evaluator
	applier   *applier
	library   *library

	argBuffer []term.ID
	// recursed says that the function calls itself, and earlierWalk is its summary if it has been walked before.
	recursed    bool
	earlierWalk *summary.Summary
}

// runCalls makes the calls of an expression, inner ones first. A call may split a path into several.
func (ca *caller) runCalls(states []*state.State, id ir.ExprID, use resultUse) []*state.State {
	e := ca.code.Expr(id)
	inner := resultKept
	if e.Op == ir.OpCast || use == resultTested && e.Op >= ir.OpNot {
		inner = use
	}
	cfg.Operands(ca.code.Code, e, func(operand ir.ExprID) {
		if ca.code.Expr(operand).Op > ir.OpConfig {
			states = ca.runCalls(states, operand, inner)
		}
	})
	if e.Op != ir.OpCall {
		return states
	}
	if limit := 2 * ca.stateLimit(); len(states) > limit && len(states[0].Temporaries) == 0 {
		states = ca.joiner.Reduce(states, state.Outlook{Atoms: ^uint64(0)}, limit/2)
	} else if len(states) > 8*limit {
		ca.space.Partial = true
		states = ca.joiner.JoinAll(states, state.Outlook{Atoms: ^uint64(0)}, state.Unalike, limit)
	}
	c := call{callPlan: ca.plan(id), ignored: use == resultDiscarded, asked: use == resultTested}
	for _, s := range states {
		c.values = ca.argBuffer[:0]
		ca.evaluator.cleaning = c.cleans
		for _, arg := range c.args {
			c.values = append(c.values, ca.evaluator.argument(s, arg))
		}
		if c.cleans && c.symbol == nil && s.Failure != 0 {
			ca.evaluator.eval(s, c.callee)
		}
		ca.evaluator.cleaning = false
		ca.argBuffer = c.values
		if !s.Dead {
			states = ca.dispatch(s, &c, states)
		}
	}
	return ca.survivors(states)
}

// dispatch makes the call on one path, and appends to states any further paths that it splits into.
func (ca *caller) dispatch(s *state.State, c *call, states []*state.State) []*state.State {
	for i := range c.values {
		if c.printed.Has(i) {
			use := c.argumentUse(i, life.Access{Kind: life.HandOver})
			use.fatal = c.symbol != nil && (c.symbol.NoReturn || c.mayLeave)
			ca.tracker.use(s, &use)
		}
	}
	ca.share(s, c)
	if c.symbol == nil && c.model != nil {
		return ca.library.callModel(s, c, c.model, states)
	}
	if c.symbol == nil {
		if c.ignored && c.mayLeave {
			ca.mayLeave(s, true)
		}
		ca.noteDispatch(s, c)
		if ca.callHook(s, c) {
			return states
		}
		return ca.callPointer(s, c, states)
	}
	ca.beforeCall(s, c)
	ca.applier.globals.noteNamed(s, c)
	ca.applier.globals.runCallbacks(s, c)
	callee := ca.summaryOf(c.symbol.Function)
	// Nobody writes a goto after a call that does not return.
	// In shutdown code, a body that is named "exit" and that can return is just another step.
	leaves := c.ignored && (ca.ending == nil || callee == nil) && ca.graph.Body.Blocks[ca.current].Exit != ir.Goto && ca.mayEndProgram(s, c, callee)
	if leaves && callee == nil {
		ca.mayLeave(s, !c.macro)
	}
	if len(c.values) > 0 && (c.counts || callee != nil && callee.Decrements || c.model != nil && c.model.Counted) {
		ca.noteDecrement(c.values[0])
	}
	switch {
	case c.model != nil:
		states = ca.library.callModel(s, c, c.model, states)
	case callee != nil:
		earlier := len(states)
		if states = ca.applier.callSummary(s, c, c.symbol.Function, callee, states); leaves {
			// What it does with its arguments comes first.
			for _, path := range append([]*state.State{s}, states[earlier:]...) {
				ca.mayLeave(path, true)
			}
		}
	case c.symbol.Function == ca.code.Function:
		ca.callItself(s, c)
	case ca.callAtomic(s, c):
	case setsJump(c):
		states = append(states, ca.returnTwice(s, c))
	default:
		ca.callAny(s, c, c.symbol.Rivals, nil)
	}
	stops := c.symbol.NoReturn || c.model != nil && c.model.NoReturn || callee == nil && ca.isFatalError(c)
	if s.Dead = s.Dead || stops; stops || callee != nil && len(callee.Cases) == 0 {
		ca.noteStop(s)
	}
	if (stops || callee != nil && callee.CanStop) && !ca.graph.IsAssertion(c.id) {
		ca.result.CanStop = true
	}
	return states
}

var errorName, errorAtLineName = ir.Hash("error"), ir.Hash("error_at_line")

// isFatalError recognizes glibc's error(status, errnum, format, ...), which exits unless the status is 0.
func (ca *caller) isFatalError(c *call) bool {
	if c.symbol.Name != errorName && c.symbol.Name != errorAtLineName || len(c.values) < 3 {
		return false
	}
	status, constant := ca.terms.ConstantOf(c.values[0])
	return constant && status != 0
}

// mayLeave is for a call that may hide an exit, a longjmp or a macro's goto: the path may well have ended there.
func (ca *caller) mayLeave(s *state.State, leavesCallers bool) {
	if !ca.steers(doubt.CMayNotReturn) {
		return
	}
	for i := range s.Marks {
		if m := &s.Marks[i]; m.Status.Ended() && m.Tick <= ca.terms.Tick { // not what this very call has released
			m.Certainty, m.Attempted = life.Perhaps, false
		}
	}
	s.MayHaveLeft = s.MayHaveLeft || leavesCallers
	if s.Failure != 0 || s.Untested != 0 {
		s.Doubt(doubt.CMayNotReturn, ca.terms.Tick+1)
	}
}

func (ca *caller) callUnknown(s *state.State, c *call) {
	if c.hint {
		ca.finish(s, c, c.values[0])
		return
	}
	for i := range c.values {
		ca.passToUnknown(s, c, i)
	}
	if c.symbol != nil && c.symbol.Function != nil {
		ca.noteRecursion(s)
		if ca.resultOf(c.symbol.Function) != nil { // it was given up, and may write any global
			s.RunWriter(state.Writer{Key: c.symbol.Key, Paths: []ir.Name{term.AnyPath}})
		}
	}
	ca.finish(s, c, ca.unknownResult(c))
}

func (ca *caller) passToUnknown(s *state.State, c *call, index int) {
	arg, value := ca.code.Uncast(c.args[index]), c.values[index]
	if c.tearsDown && !c.macro && len(c.values) == 1 && ca.terms.At(value).Is(term.Unset) {
		ca.tracker.useArgument(s, c, index, life.Access{Kind: life.HandOver, Teardown: true})
	}
	if op := ca.code.Expr(arg).Op; (c.macro && c.format < 0 || ca.terms.At(value).Is(term.Unset)) && (op == ir.OpLocal || op >= ir.OpMember && op <= ir.OpDeref) {
		// It may be a macro that assigns its argument.
		if address := ca.evaluator.address(s, arg); address != value && !ca.isUntouchedParameter(s, address, value) {
			s.Store(address, ca.terms.Forgotten(address))
		}
	}
	if c.locks && s.IsEnded(value) {
		ca.tracker.useArgument(s, c, index, life.Access{Kind: life.LockUse, Resource: life.Lock})
	}
	if m := s.Mark(value); m != nil && m.Resource == life.Descriptor && c.format < 0 {
		m.Certainty = life.Perhaps // it may be dup2
	}
	if !ca.mayPoint(c, index) || c.format >= 0 && index > c.format && ca.code.Expr(arg).Op != ir.OpAddr {
		return
	}
	var declared ir.Type
	if c.symbol != nil && c.symbol.Signature != nil && index < len(c.symbol.Signature.Params) {
		declared = c.symbol.Signature.Params[index]
	}
	// Code that takes any pointer, as a table's key or a trace's tag, need not read through it.
	if !c.macro && arg == c.args[index] && ca.code.TypeOf(arg).Kind != ir.Void && declared.Kind != ir.Void && !c.mayRetain && (index == 0 || !c.takesKey) {
		ca.tracker.useArgument(s, c, index, life.Access{Kind: life.HandOver})
	}
	if c.mayRetain {
		ca.tracker.retain(s, value)
	}
	if c.countsUp && index == 0 {
		ca.tracker.retain(s, ca.terms.ObjectOf(value))
	}
	ca.letWrite(s, c, index, declared)
}

// noteRecursion is for a call of a project function that has no summary: it may set any global again.
func (ca *caller) noteRecursion(s *state.State) {
	for _, global := range s.ExposedGlobals() {
		s.Clobber(global)
	}
}
