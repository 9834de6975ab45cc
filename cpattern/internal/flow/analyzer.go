package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/names"
)

// Results gives the result of a function that has been analyzed.
type Results func(*link.Function) *Result

// Analyzer analyzes one function at a time, and reuses its memory for the next.
type Analyzer struct {
	link.Scope
	termTable
	graph

	program *link.Program
	results Results
	macros  map[ir.Name]ValueSet
	hints   map[ir.Name]names.CHints
	spare   []*state
	scratch

	sites   []site
	siteIDs map[site]siteID
	kept    map[site]int32
	trail   []trailStep
	guards  []fact
	needs   []need
	inboxes [][]*state // the states that wait at each block
	plans   []*callPlan

	run
}

// run is the part of an Analyzer that starts from nothing for each function.
type run struct {
	result *Result
	exits  []*state
	rounds []round // as graph.loops
	// reached are the blocks that some path has got to.
	reached []bool
	current ir.BlockID

	steps int
	tick  int32 // counts the statements and joins that were run
	lap   int32 // counts the repeats of loops
	stamp int32
	// testedAtoms are those of the condition being evaluated.
	testedAtoms uint64
	inCondition bool
	forcing     bool // the join under way loses something
	asserting   bool // one side of the branch aborts
	// atExit takes every release that can happen to have happened.
	atExit bool

	counters []counter
	globalUse
	observations
}

// New returns an Analyzer for the program's functions.
func New(program *link.Program, results Results) *Analyzer {
	return &Analyzer{
		program: program, results: results,
		macros: map[ir.Name]ValueSet{}, hints: map[ir.Name]names.CHints{}, siteIDs: map[site]siteID{}, kept: map[site]int32{},
	}
}

func (a *Analyzer) start(function *link.Function, body *ir.Body) {
	a.Enter(a.program, function, body)
	a.reset()
	a.run = run{result: &Result{}}
	a.body = body
	a.sites, a.trail = append(a.sites[:0], site{}), append(a.trail[:0], trailStep{})
	a.guards, a.needs = a.guards[:0], a.needs[:0]
	a.plans = append(a.plans[:0], make([]*callPlan, len(body.Exprs))...)
	clear(a.siteIDs)
	clear(a.kept)
	// One more than the locals: the last holds the result.
	for i := range len(body.Locals) + 1 {
		a.intern(Node{Kind: kindLocal, Value: int64(i)})
	}
}

func localAddress(local ir.ExprID) TermID { return TermID(local) + 1 }

func (a *Analyzer) resultAddress() TermID { return localAddress(ir.ExprID(len(a.Locals))) }

// Analyze runs a function whose Callees all have results. The Scope stays that of the function.
func (a *Analyzer) Analyze(function *link.Function) *Result {
	a.start(function, function.Load())
	a.build(a.body)
	a.findLiveness(&a.Scope)
	a.rounds, a.reached = make([]round, len(a.loops)), make([]bool, len(a.blocks))
	for len(a.inboxes) < len(a.blocks) {
		a.inboxes = append(a.inboxes, nil)
	}
	entry := a.newState()
	for i := range min(len(function.Params), len(a.Locals)) {
		entry.setCell(localAddress(ir.ExprID(i)), a.intern(Node{Kind: kindParam, Value: int64(i)}))
	}
	a.inboxes[0] = append(a.inboxes[0], entry)

	for position := int32(0); int(position) < len(a.order); position = a.nextPosition(position) {
		if a.steps > giveUpSteps {
			clear(a.inboxes)
			a.result.Unknown, a.result.Partial = true, true
			return a.result
		}
		a.runBlock(a.order[position])
	}
	a.summarize()
	return a.result
}

func (a *Analyzer) runBlock(id ir.BlockID) {
	states := a.inboxes[id]
	if len(states) == 0 {
		return
	}
	a.reached[id], a.current = true, id
	a.enterLoop(id)
	for _, s := range states {
		a.trim(s)
	}
	if len(states) > 1 && len(a.predecessors(id)) > 1 || len(states) > a.stateLimit() {
		states = a.merge(states, id)
	}
	for _, statement := range a.statements(id) {
		states = a.runCalls(states, statement, resultDiscarded)
		for _, s := range states {
			a.eval(s, statement)
			s.calls = s.calls[:0]
		}
		states = a.survivors(states)
	}
	states = a.runExit(states, id)
	a.inboxes[id] = states[:0]
}

func (a *Analyzer) stateLimit() int {
	if a.steps > maxSteps {
		a.result.Partial = true
		return minStates
	}
	return maxStates
}

// survivors drops the paths that have ended, and starts the next step.
func (a *Analyzer) survivors(states []*state) []*state {
	a.tick++
	a.steps += len(states)
	return slices.DeleteFunc(states, func(s *state) bool {
		if s.dead {
			a.discard(s)
		}
		return s.dead
	})
}

func (a *Analyzer) runExit(states []*state, id ir.BlockID) []*state {
	block := &a.body.Blocks[id]
	use := resultKept
	if block.Exit == ir.Branch {
		a.testedAtoms, a.inCondition, use = a.conditionAtoms[id], true, resultTested
	}
	if block.Value != 0 {
		states = a.runCalls(states, block.Value, use)
	}
	for _, s := range states {
		value := a.eval(s, block.Value)
		s.calls = s.calls[:0]
		switch {
		case s.dead || block.Exit == ir.Stop:
			a.discard(s)
		case block.Exit == ir.Branch:
			a.branch(s, id, value)
		case block.Exit == ir.Return:
			a.leave(s, id, value)
		case block.Exit == ir.Goto:
			a.extendTrail(s, id, true)
			s.failure = s.trail
			fallthrough
		default:
			a.send(s, id, block.Then)
		}
	}
	a.testedAtoms, a.inCondition = 0, false
	a.tick++
	a.steps += len(states)
	return states
}

func (a *Analyzer) branch(s *state, id ir.BlockID, condition TermID) {
	a.expectSignOfFailure(s, condition)
	a.term(a.testedValue(condition)).flags |= flagExamined
	values := a.valuesOf(s, condition)
	if !values.has(0) || values.isZero() {
		a.follow(s, id, condition, !values.isZero(), false)
		return
	}
	guess := false
	if mixed := a.mixedPart(s, condition); mixed != 0 && s.blurred&a.testedAtoms != 0 {
		// One branch on what a join blurred still follows one of the joined paths, but two may follow none.
		guess = s.guessed != mixed && a.term(s.guessed).mixedAt == a.term(mixed).mixedAt
		s.guessed = mixed
	}
	a.follow(a.clone(s), id, condition, false, guess)
	a.follow(s, id, condition, true, guess)
}

// mixedPart returns an operand that a forced join blurred, or 0. A released pointer is not null, whatever was joined.
func (a *Analyzer) mixedPart(s *state, id TermID) TermID {
	switch t := a.term(id); {
	case t.mixedAt != 0 && !s.isEnded(id):
		return id
	case t.Kind >= kindOffset:
		return max(a.mixedPart(s, t.A), a.mixedPart(s, t.B))
	}
	return 0
}

func (a *Analyzer) follow(s *state, from ir.BlockID, condition TermID, taken, guess bool) {
	to, other, values := a.body.Blocks[from].Then, a.body.Blocks[from].Else, nonzero
	if !taken {
		to, other, values = other, to, zero
	}
	a.asserting = a.aborts(other) || a.aborts(to)
	feasible := a.assume(s, condition, values)
	if a.asserting = false; !feasible {
		a.discard(s)
		return
	}
	a.extendTrail(s, from, taken)
	tested := a.testedValue(condition)
	a.trail[s.trail].guess, a.trail[s.trail].tested = guess, tested
	a.trail[s.trail].child = a.term(tested).is(flagForked) && a.valuesOf(s, tested).isZero()
	if a.term(tested).is(flagCount) {
		s.lastReference = s.trail
	}
	if !taken && a.body.Blocks[from].Label == ir.LastCase {
		s.unsureAt = a.tick + 1
	}
	a.noteTest(s, condition)
	a.trail[s.trail].failure = s.failure == s.trail
	a.send(s, from, to)
}

// aborts reports whether the block does nothing but end the process, as a failed assertion does.
func (a *Analyzer) aborts(id ir.BlockID) bool {
	statements := a.statements(id)
	if len(statements) != 1 {
		return len(statements) == 0 && a.body.Blocks[id].Exit == ir.Stop
	}
	return a.isAssertion(a.Uncast(statements[0]))
}

// isAssertion reports whether the expression is a macro's call of a function that does not return.
func (a *Analyzer) isAssertion(id ir.ExprID) bool {
	e := a.Expr(id)
	if e.Op != ir.OpCall || e.Flags&ir.FromMacro == 0 {
		return false
	}
	symbol := a.Symbol(a.Callee(e))
	return symbol != nil && (symbol.NoReturn || symbol.Model != nil && symbol.Model.NoReturn)
}

// testedValue returns what a condition compares with a constant.
func (a *Analyzer) testedValue(condition TermID) TermID {
	for {
		t := a.term(condition)
		switch {
		case t.Kind != kindOperation || t.Op != ir.OpEq && t.Op != ir.OpLt:
			return condition
		case a.isMask(t.A):
			condition = t.B
		default:
			condition = t.A
		}
	}
}

// expectSignOfFailure handles a failure whose exact value is unknown: a caller
// that asks whether it is negative, or -1, knows that it is.
func (a *Analyzer) expectSignOfFailure(s *state, condition TermID) {
	for a.term(condition).Op == ir.OpEq && a.isNull(a.term(condition).B) {
		condition = a.term(condition).A
	}
	t := a.term(condition).Node
	if t.Kind != kindOperation || !a.term(t.A).is(flagFailure) {
		return
	}
	switch values, bound := a.valuesOf(s, t.A), a.term(t.B).Node; {
	case values.has(0) || values.Low >= 0 || bound.Kind != kindConst:
	case t.Op == ir.OpLt && bound.Value == 0:
		a.assume(s, t.A, negative)
	case t.Op == ir.OpEq && bound.Value == -1 && values.Low == anyValue.Low && values.has(-1):
		a.assume(s, t.A, exactly(-1))
	}
}

// noteTest lets a path learn the outcome of the calls whose results it looks at.
func (a *Analyzer) noteTest(s *state, condition TermID) {
	if s.untested != 0 && a.mentions(condition, s.untested) {
		s.untested, s.failure = 0, s.trail
	}
	if value := a.testedValue(condition); a.term(value).is(flagFailure) && !a.term(value).is(flagBlurred) ||
		a.term(value).is(flagAcquired) && a.isAbsent(s, value, a.term(value).resource) {
		s.failure = s.trail
	}
	for i := range s.marks {
		if m := &s.marks[i]; m.certainty == pending && a.mentions(condition, m.result) {
			m.certainty = definite
		}
	}
}

// isResultOf reports whether the value is what a modelled call returned, whose effect does not depend on it.
func (a *Analyzer) isResultOf(value TermID, call ir.ExprID) bool {
	t := a.term(value)
	return t.Kind == kindFresh && t.Op == 0 && t.Value == exprKey(call)<<16 && a.plans[call] != nil && a.plans[call].model != nil && a.plans[call].model.On == ""
}

func (a *Analyzer) leave(s *state, id ir.BlockID, value TermID) {
	if a.body.Blocks[id].Value != 0 {
		s.setCell(a.resultAddress(), value)
	}
	for i := range s.marks {
		m := &s.marks[i]
		// A library's destructor that returns a status has mostly nothing to fail at.
		if m.grounds() && m.resource == Handle && a.isResultOf(value, a.sites[m.site].expr) && !a.assume(s, value, zero) {
			m.certainty = perhaps
		}
		if m.certainty == pending {
			if m.certainty = perhaps; a.mentions(value, m.result) {
				m.certainty = definite
			}
		}
	}
	s.lacksArgument = slices.ContainsFunc(s.facts, func(f fact) bool { return a.term(f.term).Kind == kindParam && f.values.isZero() })
	a.observeExit(s, id)
	a.extendTrail(s, id, true)
	a.collect(s, nil)
	if a.exits = append(a.exits, s); len(a.exits) > 4*maxStates {
		a.exits = a.fuseExits(a.exits)
	}
}
