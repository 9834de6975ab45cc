package flow

import (
	"math"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// A loop runs twice: once as it starts, and once with its counters standing for any later
// iteration. If that leaves one of its exits untaken, it runs again with all it writes forgotten.

// round is the progress of one loop.
type round struct {
	number   int
	started  int32 // the tick at which the loop was entered
	repeated bool  // its header is next run for another round
	waiting  []*state
	assigned []TermID // the locals that it writes
	scanned  bool
}

// counter is an address that was stepped up or down.
type counter struct {
	address  TermID
	tick     int32
	up, down bool
}

func (a *Analyzer) noteCounter(address TermID, up, down bool) {
	if len(a.loops) == 0 {
		return
	}
	i := slices.IndexFunc(a.counters, func(c counter) bool { return c.address == address })
	if i < 0 {
		i, a.counters = len(a.counters), append(a.counters, counter{address: address})
	}
	c := &a.counters[i]
	c.tick, c.up, c.down = a.tick, up, down
}

func (a *Analyzer) enterLoop(id ir.BlockID) {
	if number := a.blocks[id].heads; number != 0 {
		r := &a.rounds[number-1]
		if !r.repeated {
			r.number, r.started = 1, a.tick
		}
		r.repeated = false
	}
}

func (a *Analyzer) send(s *state, from, to ir.BlockID) {
	if a.blocks[to].position <= a.blocks[from].position {
		r := &a.rounds[a.blocks[to].heads-1]
		r.waiting = append(r.waiting, s)
		return
	}
	if number := a.loopTestedBy(from); number >= 0 && a.blocks[to].position > a.loops[number].last && !a.onlyJumps(to) {
		// Whether a loop can run no times at all depends on more than we know.
		a.forgetBlanks(s, number)
		a.forgetBlankObjects(s, a.rounds[number].number > 1)
		if a.rounds[number].number == 1 {
			a.forgetReplaced(s, number, false)
		}
	}
	a.inboxes[to] = append(a.inboxes[to], s)
}

// onlyJumps reports whether the block is a goto, which leaves a loop because something went wrong.
func (a *Analyzer) onlyJumps(id ir.BlockID) bool {
	return a.body.Blocks[id].Exit == ir.Goto && len(a.predecessors(id)) == 1 && a.blocks[a.predecessors(id)[0]].heads == 0
}

// loopTestedBy returns the loop whose condition the block is part of, or -1.
func (a *Analyzer) loopTestedBy(id ir.BlockID) int {
	for ; len(a.statements(id)) == 0; id = a.predecessors(id)[0] {
		if info := &a.blocks[id]; info.heads != 0 || info.depth == 0 || len(a.predecessors(id)) != 1 {
			return int(info.heads - 1)
		}
	}
	return -1
}

// nextPosition goes back to the header of a loop that ends here and has another round to run.
func (a *Analyzer) nextPosition(position int32) int32 {
	for {
		innermost := -1
		for i := range a.loops {
			if a.loops[i].last == position && len(a.rounds[i].waiting) > 0 && (innermost < 0 || a.first(i) > a.first(innermost)) {
				innermost = i
			}
		}
		if innermost < 0 {
			return position + 1
		}
		if a.repeat(innermost) {
			return a.first(innermost)
		}
	}
}

func (a *Analyzer) first(number int) int32 { return a.blocks[a.loops[number].header].position }

func (a *Analyzer) repeat(number int) bool {
	r, header := &a.rounds[number], a.loops[number].header
	states := r.waiting
	r.waiting = r.waiting[:0]
	r.number++
	desperate := r.number == 3 || a.steps > maxSteps
	if r.number > 3 || desperate && !a.hasUntakenExit(number) {
		a.spare = append(a.spare, states...)
		return false
	}
	a.tick++
	a.lap++
	for _, s := range states {
		a.widen(s, number)
		if desperate {
			a.forgetLoop(s, number)
		}
	}
	if desperate {
		r.number = 3
	}
	r.repeated = true
	a.inboxes[header] = append(a.inboxes[header], states...)
	return true
}

func (a *Analyzer) hasUntakenExit(number int) bool {
	last := a.loops[number].last
	for _, id := range a.order[a.first(number) : last+1] {
		next, count := successors(&a.body.Blocks[id])
		for _, to := range next[:count] {
			if a.blocks[to].position > last && !a.reached[to] && len(a.inboxes[to]) == 0 && a.body.Blocks[to].Exit != ir.Stop {
				return true
			}
		}
	}
	return false
}

func (a *Analyzer) widen(s *state, number int) {
	counted, tested := false, false
	for _, c := range a.counters {
		if old := s.cell(c.address); old != 0 && c.tick >= a.rounds[number].started {
			counted = true
			// What a do-while found out about the next element is lost with the position.
			tested = tested || slices.ContainsFunc(s.facts, func(f fact) bool { return a.term(f.term).Kind == kindLoad && a.term(f.term).A == old })
			s.setCell(c.address, a.laterValue(s, c, old))
		}
	}
	a.forgetBlanks(s, number)
	a.forgetBlankObjects(s, true)
	a.forgetReplaced(s, number, true)
	for i, c := range s.cells {
		if t := a.term(c.value); t.Kind == kindConst && t.site != 0 && !t.is(flagZeroFill) && a.term(a.root(c.address)).Kind != kindLocal && a.wasMadeIn(t.site, number) {
			s.cells[i].value = a.constant(0) // the next turn mostly takes another object, or is in another state
		}
	}
	for i := range s.marks {
		m := &s.marks[i]
		if !m.grounds() || !a.isInLoop(m.trail, number) {
			continue
		}
		// A loop that takes items until none is left must remove each, whether or not we saw how.
		if !counted || a.term(m.term).is(flagHasMembers) && s.cell(a.term(m.term).fill) != 0 {
			a.forgetPlaces(s, m.term, ^uint64(0))
		}
		if (tested || !a.isCarried(s, m, number)) && (m.lapped == 0 || a.first(number) < a.first(int(m.lapped-1))) {
			m.lapped = int32(number) + 1
		}
	}
}

// isCarried reports whether a later turn surely meets what this one released: each turn
// releases the same, or a variable that is read again holds it.
func (a *Analyzer) isCarried(s *state, m *mark, number int) bool {
	live := a.set(a.loops[number].header, readLater)
	return !a.namesLocal(a.sites[m.site].expr, a.assignedIn(number)) || slices.ContainsFunc(s.cells, func(c cell) bool {
		local := a.term(c.address)
		return a.term(c.value).object == m.term && local.Kind == kindLocal && live.has(local.Value) && a.Locals[local.Value].Type.Outer() != ir.Array
	})
}

// namesLocal reports whether the expression names one of the locals.
func (a *Analyzer) namesLocal(id ir.ExprID, locals []TermID) bool {
	e := a.Expr(id)
	found := e.Op == ir.OpLocal && slices.Contains(locals, localAddress(e.X))
	operands(a.Code, e, func(operand ir.ExprID) { found = found || a.namesLocal(operand, locals) })
	return found
}

// forgetReplaced forgets the released values that turns which we skip may replace: those in the local
// arrays that the loop writes, and, if it seems not to run at all, those in its other variables.
func (a *Analyzer) forgetReplaced(s *state, number int, ran bool) {
	if len(s.marks) == 0 {
		return
	}
	for _, local := range a.assignedIn(number) {
		if (a.Locals[local-1].Type.Outer() == ir.Array) == ran && a.holdsReleased(s, local) {
			a.overwrite(s, local, a.forgotten(local))
		}
	}
}

func (a *Analyzer) holdsReleased(s *state, local TermID) bool {
	return a.holdsEnded(s, local) || slices.ContainsFunc(s.marks, func(m mark) bool {
		origin := a.term(m.term).Node
		return m.grounds() && origin.Kind == kindLoad && a.term(origin.A).object == local
	})
}

// wasMadeIn reports whether the site is written at or after the start of the loop.
func (a *Analyzer) wasMadeIn(at siteID, number int) bool {
	header := a.loops[number].header
	start := a.body.Blocks[header].Span.Start
	if statements := a.statements(header); len(statements) > 0 {
		start = a.Expr(statements[0]).Span.Start
	}
	return a.Expr(a.sites[at].expr).Span.Start >= start
}

func (a *Analyzer) isInLoop(step trailID, number int) bool {
	return step != 0 && a.blocks[a.trail[step].block].position >= a.first(number)
}

func (a *Analyzer) laterValue(s *state, c counter, old TermID) TermID {
	later := a.fresh(termKey(c.address), 0)
	if t := a.term(old); t.Kind == kindElement {
		array := t.A
		a.blurBlank(s, array)
		return a.element(array, later)
	}
	switch values := a.valuesOf(s, old); {
	case c.up:
		s.setFact(later, between(values.Low, math.MaxInt64))
	case c.down:
		s.setFact(later, between(math.MinInt64, values.High))
	}
	return later
}

// forgetBlanks forgets that a local is unset or null when an iteration that we skip may have set it.
func (a *Analyzer) forgetBlanks(s *state, number int) {
	for _, local := range a.assignedIn(number) {
		if value := s.cell(local); value == 0 || a.Locals[local-1].Type.Outer() == ir.Array {
			a.blurBlank(s, local)
		} else if t := a.term(value); t.is(flagUnset) {
			s.setCell(local, a.forgotten(local))
		} else if a.isNull(value) {
			s.setCell(local, a.constant(0))
		}
	}
}

// forgetBlankObjects is for the end of a turn or of a loop. If it ran, the iterations that we skipped may have
// filled any array. If it did not, a later loop may be bounded by what this one would have filled.
func (a *Analyzer) forgetBlankObjects(s *state, ran bool) {
	if !ran && s.failure != 0 {
		return
	}
	for i, c := range s.cells {
		if fill := a.term(c.address); fill.Kind == kindFill && a.term(fill.A).is(flagAcquired) && a.term(c.value).is(flagUnset|flagZeroFill) &&
			(!ran || a.term(fill.A).is(flagIndexed)) {
			object := fill.A
			s.cells[i].value = a.forgotten(object)
			a.blurNulls(s, object)
		}
	}
}

func (a *Analyzer) forgetLoop(s *state, number int) {
	s.doubtReleases()
	s.failure = 0
	for _, local := range a.assignedIn(number) {
		a.overwrite(s, local, a.forgotten(local))
	}
	for i, c := range s.cells {
		if a.term(c.address).Kind != kindLocal && a.term(c.value).Kind == kindConst {
			s.cells[i].value = a.forgotten(c.address)
		}
	}
	s.facts = slices.DeleteFunc(s.facts, func(f fact) bool {
		return a.term(f.term).Kind >= kindLoad && a.term(f.term).atoms&a.laterAtoms[a.loops[number].header] != 0
	})
}

func (a *Analyzer) assignedIn(number int) []TermID {
	r := &a.rounds[number]
	if r.scanned {
		return r.assigned
	}
	var scan func(ir.ExprID)
	scan = func(id ir.ExprID) {
		e := a.Expr(id)
		if e.Op == ir.OpAssign || e.Op == ir.OpUpdate || e.Op == ir.OpPostfix || e.Op == ir.OpAddr {
			target := a.Expr(e.X)
			for target.Op == ir.OpMember || target.Op == ir.OpIndex && a.TypeOf(target.X).Outer() == ir.Array {
				target = a.Expr(target.X)
			}
			if target.Op == ir.OpLocal {
				r.assigned = append(r.assigned, localAddress(target.X))
			}
		}
		if e.Op == ir.OpDeclare || e.Op == ir.OpLocal && a.TypeOf(id).Outer() == ir.Array {
			r.assigned = append(r.assigned, localAddress(e.X)) // it is made anew, or its address goes somewhere
		}
		if e.Op == ir.OpIndex && a.Expr(e.X).Op == ir.OpLocal {
			scan(e.Y)
			return
		}
		operands(a.Code, e, scan)
	}
	for _, id := range a.order[a.first(number) : a.loops[number].last+1] {
		for _, statement := range a.statements(id) {
			scan(statement)
		}
		scan(a.body.Blocks[id].Value)
	}
	slices.Sort(r.assigned)
	r.assigned, r.scanned = slices.Compact(r.assigned), true
	return r.assigned
}
