package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/names"
)

// callPlan is what is known of a call before any path makes it.
type callPlan struct {
	id      ir.ExprID
	args    []ir.ExprID
	callee  ir.ExprID
	symbol  *link.Symbol // nil for a call through a pointer
	model   *api.Function
	targets []*link.Function // that a pointer can hold

	// format is the index of a literal printf format, or -1; printed are the arguments that it reads as strings.
	format  int
	printed api.Set

	// tearsDown says that the callee is named as a destructor, which makes any use of a blank argument a cleanup.
	tearsDown bool
	// counts says that it looks like the decrement of a reference count.
	counts bool
	// These are for a callee that nothing is known of but its name.
	macro, mayLeave, mayRetain, takesKey bool
	// hint says that it only tells the compiler which way its argument mostly goes.
	hint bool
}

// call is one path's making of a call.
type call struct {
	*callPlan
	values  []TermID
	asked   bool // a condition tests the result, and nothing keeps it
	ignored bool // nobody looks at the result
}

// resultUse is what becomes of an expression's value.
type resultUse uint8

const (
	resultKept resultUse = iota
	resultDiscarded
	resultTested
)

// runCalls makes the calls of an expression, inner ones first. A call may split a path into several.
func (a *Analyzer) runCalls(states []*state, id ir.ExprID, use resultUse) []*state {
	e := a.Expr(id)
	inner := resultKept
	if e.Op == ir.OpCast || use == resultTested && e.Op >= ir.OpNot {
		inner = use
	}
	operands(a.Code, e, func(operand ir.ExprID) {
		if a.Expr(operand).Op > ir.OpConfig {
			states = a.runCalls(states, operand, inner)
		}
	})
	if e.Op != ir.OpCall {
		return states
	}
	if limit := 2 * a.stateLimit(); len(states) > limit && len(states[0].calls) == 0 {
		states = a.reduce(states, outlook{atoms: ^uint64(0)}, limit/2)
	} else if len(states) > 8*limit {
		a.result.Partial = true
		states = a.joinAll(states, outlook{atoms: ^uint64(0)}, unalike, limit)
	}
	c := call{callPlan: a.plan(id), ignored: use == resultDiscarded, asked: use == resultTested}
	for _, s := range states {
		c.values = a.argBuffer[:0]
		for _, arg := range c.args {
			c.values = append(c.values, a.eval(s, arg))
		}
		a.argBuffer = c.values
		if !s.dead {
			states = a.dispatch(s, &c, states)
		}
	}
	return a.survivors(states)
}

func (a *Analyzer) plan(id ir.ExprID) *callPlan {
	if a.plans[id] != nil {
		return a.plans[id]
	}
	e := a.Expr(id)
	plan := &callPlan{id: id, args: a.Code.List(e), callee: a.Callee(e), format: -1}
	a.plans[id] = plan
	if symbol := a.Symbol(plan.callee); symbol != nil && symbol.Kind != link.Variable {
		plan.symbol, plan.model = symbol, a.program.ModelOf(symbol)
	} else if slot, ok := a.Slot(plan.callee); ok {
		if plan.targets = a.program.Targets(a.Unit, slot); plan.targets == nil {
			plan.model = a.AllocatorRelease(e)
		}
	}
	a.planFormat(plan)
	if pointer := a.Expr(plan.callee); plan.symbol == nil && pointer.Op == ir.OpSymbol {
		plan.mayLeave = a.hintsIn(pointer.Name()).Has(names.HintLeaves)
	}
	if symbol := plan.symbol; symbol != nil && plan.model == nil {
		hints := a.hintsIn(symbol.Name)
		plan.tearsDown, plan.mayLeave = hints.Has(names.HintDestructor), hints.Has(names.HintLeaves)
		plan.counts = hints.Has(names.HintDecrement) || len(plan.args) == 2 && a.Expr(plan.args[1]).Op == ir.OpInt && a.Expr(plan.args[1]).Value == -1
		plan.mayRetain, plan.takesKey = hints.Has(names.HintRetains), hints.Has(names.HintSearches)
		if symbol.Function == nil {
			plan.macro, plan.mayRetain = (symbol.Kind == link.Undeclared || e.Flags&ir.FromMacro != 0) && hints.Has(names.HintMacro), hints.Has(names.HintMayRetain)
			plan.mayLeave = plan.mayLeave || plan.macro && plan.format < 0
			plan.hint = len(plan.args) == 1 && names.IsBranchHint(symbol.Name.String())
		}
	}
	return plan
}

func (a *Analyzer) hintsIn(name ir.Name) names.CHints {
	hints, known := a.hints[name]
	if !known {
		hints = names.CHintsIn(name.String())
		a.hints[name] = hints
	}
	return hints
}

func (a *Analyzer) planFormat(plan *callPlan) {
	if plan.model != nil && !plan.model.Format.IsSet() {
		return
	}
	if plan.symbol != nil && plan.symbol.Signature != nil && !plan.symbol.Signature.Variadic {
		return
	}
	for i, arg := range slices.Backward(plan.args) {
		e := a.Expr(a.Uncast(arg))
		if e.Op == ir.OpCall && (e.Value == 1 || e.Value == 2) {
			e = a.Expr(a.Code.List(e)[e.Value-1]) // gettext and dgettext
		}
		if e.Op == ir.OpString && strings.Contains(e.Name().String(), "%") {
			plan.format, plan.printed = i, stringConversions(e.Name().String())<<min(i+1, 63)
			return
		}
	}
}

// stringConversions returns which of a printf format's arguments are read through.
func stringConversions(format string) api.Set {
	var set api.Set
	index := 0
	for {
		_, rest, found := strings.Cut(format, "%")
		end := strings.IndexFunc(rest, func(r rune) bool { return !strings.ContainsRune("#0123456789-+ '.*hlLqjzt", r) })
		if !found || end < 0 {
			return set
		}
		index += strings.Count(rest[:end], "*")
		if rest[end] == 's' && index < 64 {
			set |= 1 << index
		}
		if rest[end] != '%' && rest[end] != 'm' {
			index++
		}
		format = rest[end+1:]
	}
}

// dispatch makes the call on one path, and appends to states any further paths that it splits into.
func (a *Analyzer) dispatch(s *state, c *call, states []*state) []*state {
	for i := range c.values {
		if c.printed.Has(i) {
			a.checkArgument(s, c, i, Access{Kind: handOver})
		}
	}
	if c.symbol == nil && c.model != nil {
		return a.callModel(s, c, c.model, states)
	}
	if c.symbol == nil {
		if c.ignored && c.mayLeave {
			a.mayLeave(s, true)
		}
		return a.callPointer(s, c, states)
	}
	summary := a.summaryOf(c.symbol.Function)
	// Nobody writes a goto after a call that does not return.
	if c.ignored && a.body.Blocks[a.current].Exit != ir.Goto && (c.mayLeave && (summary == nil || summary.CanStop) || summary != nil && summary.MayLeave) {
		a.mayLeave(s, !c.macro)
	}
	switch {
	case c.model != nil:
		states = a.callModel(s, c, c.model, states)
	case summary != nil:
		states = a.callSummary(s, c, c.symbol.Function, summary, states)
	default:
		a.callAny(s, c, c.symbol.Rivals)
	}
	stops := c.symbol.NoReturn || c.model != nil && c.model.NoReturn || summary == nil && a.isFatalError(c)
	s.dead = s.dead || stops
	if (stops || summary != nil && summary.CanStop) && !a.isAssertion(c.id) {
		a.result.CanStop = true
	}
	return states
}

var errorName, errorAtLineName = ir.Hash("error"), ir.Hash("error_at_line")

// isFatalError recognizes glibc's error(status, errnum, format, ...), which exits unless the status is 0.
func (a *Analyzer) isFatalError(c *call) bool {
	if c.symbol.Name != errorName && c.symbol.Name != errorAtLineName || len(c.values) < 3 {
		return false
	}
	status, constant := a.constantOf(c.values[0])
	return constant && status != 0
}

// mayLeave is for a call that may hide an exit, a longjmp or a macro's goto: the path may well have ended there.
func (a *Analyzer) mayLeave(s *state, leavesCallers bool) {
	s.doubtReleases()
	s.mayHaveLeft = s.mayHaveLeft || leavesCallers
	if s.failure != 0 || s.untested != 0 {
		s.unsureAt = a.tick + 1
	}
}

func (a *Analyzer) callPointer(s *state, c *call, states []*state) []*state {
	pointer := a.eval(s, c.callee)
	a.check(s, &access{Access: Access{Kind: dereference}, target: pointer, site: site{expr: c.id, subject: c.callee}})
	targets := c.targets
	if t := a.term(pointer); t.Kind == kindFunction {
		if model := a.program.ModelNamed(ir.Name(t.Value)); model != nil {
			return a.callModel(s, c, model, states)
		}
		targets = []*link.Function{a.program.Function(ir.Name(t.Value))}
	}
	if len(targets) == 1 {
		if summary := a.summaryOf(targets[0]); summary != nil {
			return a.callSummary(s, c, targets[0], summary, states)
		}
	}
	a.callAny(s, c, targets)
	// In `if (hook) hook(p); else free(p);` the hook stands in for the release.
	if t := a.term(pointer); t.Kind == kindLoad && a.term(t.A).Kind == kindGlobal && t.is(flagExamined) && len(c.values) == 1 &&
		a.term(c.values[0]).Kind == kindParam && s.mark(c.values[0]) == nil {
		s.setMark(mark{term: c.values[0], status: refused})
	}
	return states
}

// ExtentOf returns what the callee of a call in the function just analyzed does with sizes.
func (a *Analyzer) ExtentOf(call ir.ExprID) (api.Extent, *api.Function) {
	plan := a.plan(call)
	if plan.model != nil {
		return plan.model.Extent, plan.model
	}
	if plan.symbol != nil {
		if summary := a.summaryOf(plan.symbol.Function); summary != nil {
			return summary.Extent, nil
		}
	}
	return api.Extent{}, nil
}

// summaryOf returns nil for a function that may not have been analyzed yet, so that no timing can change a result.
func (a *Analyzer) summaryOf(function *link.Function) *Summary {
	if function == nil {
		return nil
	}
	if _, found := slices.BinarySearchFunc(a.Function.Callees, function.Order, func(callee *link.Function, order int) int {
		return cmp.Compare(callee.Order, order)
	}); !found {
		return nil
	}
	if result := a.results(function); !result.Unknown {
		return &result.Summary
	}
	return nil
}

// callAny makes a call that may go to any of the targets. It is unknown code, but for the arguments that they all release.
func (a *Analyzer) callAny(s *state, c *call, targets []*link.Function) {
	var ends []mark
	for i, value := range c.values {
		if effect, releaser := a.sharedRelease(c, targets, i); effect != nil {
			at := site{expr: c.id, subject: c.args[i], inner: EventRef{releaser, effect.Event}}
			a.check(s, &access{Access: Access{Kind: release, Resource: effect.Resource, AcceptsNull: true}, target: value, site: at})
			ends = append(ends, mark{term: value, resource: effect.Resource, site: a.site(at)})
		}
	}
	a.callUnknown(s, c)
	for _, m := range ends {
		a.end(s, m)
	}
}

// sharedRelease returns a release of the argument, if every target makes one. Of rival definitions, one must and the others may.
func (a *Analyzer) sharedRelease(c *call, targets []*link.Function, index int) (shared *Effect, releaser ir.Name) {
	for _, target := range targets {
		summary := a.summaryOf(target)
		if effect := summary.releaseOfArgument(index); effect != nil {
			shared, releaser = effect, target.Key
		} else if c.symbol == nil || !summary.canRelease(index) {
			return nil, 0
		}
	}
	return shared, releaser
}

func (s *Summary) canRelease(index int) bool {
	return s != nil && slices.ContainsFunc(s.Needs, func(n Need) bool { return n.Kind == release && s.parameterOf(n.Target) == index })
}

func (s *Summary) releaseOfArgument(index int) *Effect {
	if s == nil || len(s.Cases) == 0 {
		return nil
	}
	effects := s.blind().Effects
	for i := range effects {
		e := &effects[i]
		if e.Status == released && e.Certainty == definite && s.parameterOf(e.Target) == index {
			return e
		}
	}
	return nil
}

func (a *Analyzer) checkArgument(s *state, c *call, index int, how Access) {
	a.check(s, &access{Access: how, target: c.values[index], site: site{expr: c.id, subject: c.args[index]}})
}

// mayPoint reports whether an argument can be a pointer.
func (a *Analyzer) mayPoint(c *call, index int) bool {
	return a.isWritable(c.values[index]) && !link.IsNumber(a.TypeOf(a.Uncast(c.args[index])))
}

func (a *Analyzer) callUnknown(s *state, c *call) {
	if c.hint {
		a.finish(s, c, c.values[0])
		return
	}
	for i := range c.values {
		a.passToUnknown(s, c, i)
	}
	if c.symbol != nil && c.symbol.Function != nil {
		a.noteRecursion(s)
	}
	a.finish(s, c, a.unknownResult(c))
}

func (a *Analyzer) passToUnknown(s *state, c *call, index int) {
	arg, value := a.Uncast(c.args[index]), c.values[index]
	if c.tearsDown && !c.macro && len(c.values) == 1 && a.term(value).is(flagUnset) {
		a.checkArgument(s, c, index, Access{Kind: handOver, Teardown: true})
	}
	if op := a.Expr(arg).Op; (c.macro && c.format < 0 || a.term(value).is(flagUnset)) && (op == ir.OpLocal || op >= ir.OpMember && op <= ir.OpDeref) {
		// It may be a macro that assigns its argument.
		if address := a.address(s, arg); address != value {
			a.store(s, address, a.forgotten(address))
		}
	}
	if m := s.mark(value); m != nil && m.resource == Descriptor && c.format < 0 {
		m.certainty = perhaps // it may be dup2
	}
	if !a.mayPoint(c, index) || c.format >= 0 && index > c.format && a.Expr(arg).Op != ir.OpAddr {
		return
	}
	var declared ir.Type
	if c.symbol != nil && c.symbol.Signature != nil && index < len(c.symbol.Signature.Params) {
		declared = c.symbol.Signature.Params[index]
	}
	// Code that takes any pointer, as a table's key or a trace's tag, need not read through it.
	if !c.macro && arg == c.args[index] && a.TypeOf(arg).Kind != ir.Void && declared.Kind != ir.Void && !c.mayRetain && (index == 0 || !c.takesKey) {
		a.checkArgument(s, c, index, Access{Kind: handOver})
	}
	if c.mayRetain && s.mark(value) == nil {
		s.setMark(mark{term: value, status: retained})
	}
	if !declared.Const || link.Depth(declared) != 1 {
		a.clobber(s, value)
	}
}

// unknownResult takes a call in a condition to give the same answer when it is repeated with the
// same arguments. That can lose a path, where the opposite would make up one.
func (a *Analyzer) unknownResult(c *call) TermID {
	if !c.asked || c.symbol == nil {
		return a.fresh(exprKey(c.id), 0)
	}
	key := c.symbol.Key
	for _, value := range c.values {
		key = link.Combine(key, ir.Name(a.plain(value)))
		if subject := a.term(a.testedValue(value)); c.model == nil && c.symbol.Function == nil {
			subject.flags |= flagAskedOf
		}
	}
	answer := a.intern(Node{Kind: kindFresh, Op: ir.OpCall, Value: int64(key), B: TermID(a.lap)})
	a.term(answer).atoms = atom(c.symbol.Key)
	return answer
}

var forkName = ir.Hash("fork")

func (a *Analyzer) finish(s *state, c *call, result TermID) {
	if t := a.term(result); c.counts && t.Kind == kindFresh {
		t.flags |= flagCount
	} else if c.symbol != nil && c.symbol.Name == forkName {
		t.flags |= flagForked
	}
	s.calls = append(s.calls, callResult{int32(c.id), result})
}
