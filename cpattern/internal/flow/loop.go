package flow

import (
	"math"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/cfg"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// scheduler holds the paths that wait, and says which block runs next.
type scheduler struct {
	*frame

	inboxes     [][]*state.State // the paths that wait at each block
	reached     []bool           // the blocks that some path has got to
	rounds      []round          // as the graph's Loops
	counters    []counter
	filled      []filledArray
	secondTurns []secondTurn
	constants   []term.ValueSet // by local, once they are needed
	widening    int             // its cost so far, in steps
}

func (sc *scheduler) reset() {
	sc.filled, sc.secondTurns, sc.constants, sc.widening = sc.filled[:0], sc.secondTurns[:0], nil, 0
	sc.rounds, sc.reached, sc.counters = make([]round, len(sc.graph.Loops)), make([]bool, len(sc.graph.Blocks)), nil
	for len(sc.inboxes) < len(sc.graph.Blocks) {
		sc.inboxes = append(sc.inboxes, nil)
	}
}

// A loop runs twice: once as it starts, and once with its counters standing for any later
// iteration. If that leaves one of its exits untaken, or no path gets out after
// a turn, it runs again with all it writes forgotten.

// round is the progress of one loop.
type round struct {
	number   int
	started  int32 // the tick at which the loop was entered
	repeated bool  // its header is next run for another round
	waiting  []*state.State
	assigned []term.ID // the locals that it writes
	scanned  bool
	releases bool
	left     bool // some path has left it after a turn
}

// counter is an address that was stepped up or down.
type counter struct {
	address  term.ID
	tick     int32
	up, down bool
}

func (sc *scheduler) noteCounter(address term.ID, up, down bool) {
	if len(sc.graph.Loops) == 0 {
		return
	}
	i := slices.IndexFunc(sc.counters, func(c counter) bool { return c.address == address })
	if i < 0 {
		i, sc.counters = len(sc.counters), append(sc.counters, counter{address: address})
	}
	c := &sc.counters[i]
	c.tick, c.up, c.down = sc.terms.Tick, up, down
}

func (sc *scheduler) enterLoop(id ir.BlockID) {
	if number := sc.graph.Blocks[id].Heads; number != 0 {
		r := &sc.rounds[number-1]
		if !r.repeated {
			r.number, r.started, r.left = 1, sc.terms.Tick, false
		}
		r.repeated = false
	}
}

func (sc *scheduler) send(s *state.State, from, to ir.BlockID) {
	if sc.graph.Blocks[to].Position <= sc.graph.Blocks[from].Position {
		r := &sc.rounds[sc.graph.Blocks[to].Heads-1]
		r.waiting = append(r.waiting, s)
		return
	}
	for number := range sc.rounds {
		if r := &sc.rounds[number]; r.number > 1 && sc.graph.LoopHolds(number, from) && !sc.graph.LoopHolds(number, to) {
			r.left = true
		}
	}
	if number := sc.graph.LoopTestedBy(from); number >= 0 && sc.graph.Blocks[to].Position > sc.graph.Loops[number].Last && !sc.graph.OnlyJumps(to) {
		// Whether a loop can run no times at all depends on more than we know.
		sc.forgetBlanks(s, number)
		sc.forgetBlankObjects(s, sc.rounds[number].number > 1)
		if tested := sc.space.Trail[s.Trail].Tested; sc.rounds[number].number > 1 && sc.terms.IsLink(tested) {
			sc.terms.At(tested).Flags |= term.ListEnd
		}
		if sc.rounds[number].number == 1 && s.Failure != s.Trail {
			sc.forgetReplaced(s, number, false)
		}
	}
	sc.inboxes[to] = append(sc.inboxes[to], s)
}

// nextPosition goes back to the header of a loop that ends here and has another round to run.
func (sc *scheduler) nextPosition(position int32) int32 {
	for {
		innermost := -1
		for i := range sc.graph.Loops {
			if sc.graph.Loops[i].Last == position && len(sc.rounds[i].waiting) > 0 && (innermost < 0 || sc.graph.First(i) > sc.graph.First(innermost)) {
				innermost = i
			}
		}
		if innermost < 0 {
			return position + 1
		}
		if sc.repeat(innermost) {
			return sc.graph.First(innermost)
		}
	}
}

func (sc *scheduler) repeat(number int) bool {
	r, header := &sc.rounds[number], sc.graph.Loops[number].Header
	states := r.waiting
	r.waiting = r.waiting[:0]
	r.number++
	exact := sc.space.Limits.Turns > 0
	desperate := r.number == 3 || sc.space.Steps > sc.space.Limits.Steps
	switch {
	case exact && r.number > sc.space.Limits.Turns:
		// A loop that needs more turns to let any path out makes the walk partial.
		sc.space.Partial = sc.space.Partial || sc.hasUntakenExit(number)
		fallthrough
	case !exact && (r.number > 3 || desperate && !sc.hasUntakenExit(number) && (r.left || sc.space.Steps > sc.space.Limits.Steps)):
		sc.space.Discard(states...)
		return false
	}
	sc.terms.Tick++
	sc.lap++
	if !exact {
		sc.widenAll(states, number, desperate)
	}
	r.repeated = true
	sc.inboxes[header] = append(sc.inboxes[header], states...)
	return true
}

// widenAll makes the paths stand for any later turn.
func (sc *scheduler) widenAll(states []*state.State, number int, desperate bool) {
	for _, s := range states {
		if !sc.affordsWidening(s, number) {
			break
		}
		sc.widen(s, number)
		if desperate {
			sc.forgetLoop(s, number)
		}
	}
	if desperate {
		sc.rounds[number].number = 3
	}
}

// affordsWidening gives the function up if it does not. Each local that the loop writes can
// cost a pass over memory, and an interpreter has thousands. Fewer paths would not help.
func (sc *scheduler) affordsWidening(s *state.State, number int) bool {
	const cellsPerStep = 16
	locals := len(sc.assignedIn(number))
	if sc.widening += locals * (locals + len(s.Cells)) / cellsPerStep; sc.widening > sc.space.Limits.GiveUpSteps {
		sc.space.Steps = max(sc.space.Steps, sc.widening)
		return false
	}
	return true
}

func (sc *scheduler) hasUntakenExit(number int) bool {
	last := sc.graph.Loops[number].Last
	for _, id := range sc.graph.Order[sc.graph.First(number) : last+1] {
		next, count := cfg.Successors(&sc.graph.Body.Blocks[id])
		for _, to := range next[:count] {
			if sc.graph.Blocks[to].Position > last && !sc.reached[to] && len(sc.inboxes[to]) == 0 && sc.graph.Body.Blocks[to].Exit != ir.Stop {
				return true
			}
		}
	}
	return false
}

func (sc *scheduler) widen(s *state.State, number int) {
	counted, tested := false, false
	for _, c := range sc.counters {
		if old := s.Cell(c.address); old != 0 && c.tick >= sc.rounds[number].started {
			counted = true
			// What a do-while found out about the next element is lost with the position.
			tested = tested || slices.ContainsFunc(s.Facts, func(f state.Fact) bool { return sc.terms.At(f.Term).Kind == term.Load && sc.terms.At(f.Term).A == old })
			s.SetCell(c.address, sc.laterValue(s, c, old, number))
		}
	}
	sc.forgetBlanks(s, number)
	if !sc.onlyUnwinds(s, number) {
		sc.forgetBlankObjects(s, true)
		sc.blurFilled(s, number)
	}
	sc.forgetReplaced(s, number, true)
	for i, c := range s.Cells {
		if t := sc.terms.At(c.Value); t.Kind == term.Const && t.Site != 0 && !t.Is(term.ZeroFill) && sc.terms.At(sc.terms.Root(c.Address)).Kind != term.Local && sc.wasMadeIn(t.Site, number) {
			s.Cells[i].Value = sc.terms.Constant(0) // the next turn mostly takes another object, or is in another state
		}
	}
	for i := range s.Marks {
		m := &s.Marks[i]
		if !m.Grounds() || !sc.isInLoop(m.Trail, number) {
			continue
		}
		if sc.spares(m, number) {
			m.Certainty = life.Perhaps
			continue
		}
		// A loop that takes items until none is left must remove each, whether or not we saw how.
		if !counted || sc.terms.At(m.Term).Is(term.HasMembers) && s.Cell(sc.terms.At(m.Term).Fill) != 0 {
			s.ForgetPlaces(m.Term, ^uint64(0))
		}
		if (tested || !sc.isCarried(s, m, number)) && (m.Lapped == 0 || sc.graph.First(number) < sc.graph.First(int(m.Lapped-1))) {
			m.Lapped = int32(number) + 1
		}
	}
}

// spares reports whether the turn made the release only after it had found, by its counter, that it was not the last.
func (sc *scheduler) spares(m *state.Mark, number int) bool {
	isCounter := func(id ir.ExprID) bool {
		e := sc.code.Expr(id)
		return e.Op == ir.OpLocal && slices.ContainsFunc(sc.counters, func(c counter) bool {
			return c.address == term.LocalAddress(e.X) && c.tick >= sc.rounds[number].started
		})
	}
	header := sc.code.Expr(sc.graph.Body.Blocks[sc.graph.Loops[number].Header].Value)
	if header.Op < ir.OpEq || !isCounter(header.X) {
		return false
	}
	for id := m.Trail; sc.isInLoop(id, number) && sc.space.Trail[id].Block != sc.graph.Loops[number].Header; id = sc.space.Trail[id].Previous {
		block := sc.space.Trail[id].Block
		if test := sc.code.Expr(sc.graph.Body.Blocks[block].Value); test.Op >= ir.OpEq && sc.code.SameExpr(test.X, header.X) && sc.graph.LeavesLoop(block) &&
			(test.Op == ir.OpEq || sc.graph.LoopTestedBy(block) != number) {
			return true
		}
	}
	return false
}

// onlyUnwinds reports whether the loop lies on an error path, and its first turn has released something and made nothing.
func (sc *scheduler) onlyUnwinds(s *state.State, number int) bool {
	started := sc.rounds[number].started
	return s.Failure != 0 && !sc.isInLoop(s.Failure, number) && sc.rounds[number].releases && !slices.ContainsFunc(s.Cells, func(c state.Cell) bool {
		t := sc.terms.At(c.Value)
		return t.Kind == term.Fresh && int32(t.B) >= started && sc.terms.KindOf(c.Address) != term.Local
	})
}

// noteRelease is for the release of a value, whether or not it is null.
func (sc *scheduler) noteRelease() {
	for number := range sc.rounds {
		sc.rounds[number].releases = sc.rounds[number].releases || sc.graph.LoopHolds(number, sc.current)
	}
}

// noteReload is for a variable that is given, at the end of a turn, what a callee released or wrote in that turn.
// The callee has more likely unlinked it in a way that we cannot see.
func (sc *scheduler) noteReload(s *state.State, value term.ID) {
	m, block := s.Mark(sc.terms.ObjectOf(value)), &sc.graph.Body.Blocks[sc.current]
	if m == nil || !m.Grounds() || block.Exit != ir.Jump || sc.space.SiteAt(m.Site).Inner.Function == 0 && s.Cell(sc.terms.At(m.Term).Fill) == 0 {
		return
	}
	if number := sc.graph.Blocks[block.Then].Heads; number != 0 && sc.isInLoop(m.Trail, int(number-1)) && sc.graph.LoopHolds(int(number-1), sc.current) {
		m.Lapped = number
	}
}

// isCarried reports whether a later turn surely meets what this one released: each turn
// releases the same, or a variable that is read again holds it.
func (sc *scheduler) isCarried(s *state.State, m *state.Mark, number int) bool {
	live := sc.graph.Set(sc.graph.Loops[number].Header, cfg.ReadLater)
	return !sc.namesLocal(sc.space.SiteAt(m.Site).Expr, sc.assignedIn(number)) || slices.ContainsFunc(s.Cells, func(c state.Cell) bool {
		local := sc.terms.At(c.Address)
		return sc.terms.At(c.Value).Object == m.Term && local.Kind == term.Local && live.Has(local.Value) && sc.code.Locals[local.Value].Type.Outer() != ir.Array
	})
}

// forgetReplaced forgets the released values that turns which we skip may replace: those in the local
// arrays that the loop writes, and, if it seems not to run at all, those in its other variables.
func (sc *scheduler) forgetReplaced(s *state.State, number int, ran bool) {
	if len(s.Marks) == 0 {
		return
	}
	for _, local := range sc.assignedIn(number) {
		if (sc.code.Locals[local-1].Type.Outer() == ir.Array) == ran && sc.holdsReleased(s, local) {
			s.Overwrite(local, sc.terms.Forgotten(local))
		}
	}
}

func (sc *scheduler) holdsReleased(s *state.State, local term.ID) bool {
	return s.HoldsEnded(local) || slices.ContainsFunc(s.Marks, func(m state.Mark) bool {
		origin := sc.terms.At(m.Term).Node
		return m.Grounds() && origin.Kind == term.Load && sc.terms.At(origin.A).Object == local
	})
}

// wasMadeIn reports whether the site is written at or after the start of the loop.
func (sc *scheduler) wasMadeIn(at trace.SiteID, number int) bool {
	header := sc.graph.Loops[number].Header
	start := sc.graph.Body.Blocks[header].Span.Start
	if statements := sc.graph.Statements(header); len(statements) > 0 {
		start = sc.code.Expr(statements[0]).Span.Start
	}
	return sc.code.Expr(sc.space.SiteAt(at).Expr).Span.Start >= start
}

func (sc *scheduler) isInLoop(step state.TrailID, number int) bool {
	return step != 0 && sc.graph.Blocks[sc.space.Trail[step].Block].Position >= sc.graph.First(number)
}

func (sc *scheduler) laterValue(s *state.State, c counter, old term.ID, number int) term.ID {
	later := sc.terms.Fresh(term.KeyOf(c.address), 0)
	if t := sc.terms.At(old); t.Kind == term.Element {
		array := t.A
		s.BlurBlank(array)
		return sc.terms.Element(array, later)
	}
	if value, constant := sc.terms.ConstantOf(old); constant && value == 1 && c.up && !slices.Contains(sc.secondTurns, secondTurn{later, old}) {
		sc.secondTurns = append(sc.secondTurns, secondTurn{later, old})
	}
	switch values := s.ValuesOf(old); {
	case c.up:
		sc.terms.At(later).Flags |= term.Counter
		s.SetFact(later, term.Between(values.Low, math.MaxInt64))
	case c.down && values.Low >= 0 && sc.stopsAtZero(c, number):
		s.SetFact(later, term.Between(0, values.High))
	case c.down:
		s.SetFact(later, term.Between(math.MinInt64, values.High))
	}
	return later
}

// forgetBlanks forgets that a local is unset or null when an iteration that we skip may have set it.
func (sc *scheduler) forgetBlanks(s *state.State, number int) {
	for _, local := range sc.assignedIn(number) {
		if value := s.Cell(local); value == 0 || sc.code.Locals[local-1].Type.Outer() == ir.Array {
			s.BlurBlank(local)
		} else if t := sc.terms.At(value); t.Is(term.Unset) {
			s.SetCell(local, sc.terms.Forgotten(local))
		} else if sc.terms.IsNull(value) {
			s.SetCell(local, sc.terms.Constant(0))
		}
	}
}

// forgetBlankObjects is for the end of a turn or of a loop. If it ran, the iterations that we skipped may have
// filled any array. If it did not, a later loop may be bounded by what this one would have filled.
func (sc *scheduler) forgetBlankObjects(s *state.State, ran bool) {
	if !ran && s.Failure != 0 {
		return
	}
	for i, c := range s.Cells {
		if fill := sc.terms.At(c.Address); fill.Kind == term.Fill && sc.terms.At(fill.A).Is(term.Acquired) && sc.terms.At(c.Value).Is(term.Unset|term.ZeroFill) &&
			(!ran || sc.terms.At(fill.A).Is(term.Indexed)) {
			object := fill.A
			s.Cells[i].Value = sc.terms.Forgotten(object)
			s.BlurNulls(object)
		}
	}
}

func (sc *scheduler) forgetLoop(s *state.State, number int) {
	s.WeakenReleases()
	s.Failure = 0
	for _, local := range sc.assignedIn(number) {
		sc.forgetLocal(s, local)
	}
	for i, c := range s.Cells {
		if place := sc.terms.At(c.Address); sc.terms.At(c.Value).Kind == term.Const && (place.Kind != term.Local || sc.isExposed(ir.ExprID(place.Value))) ||
			place.Kind == term.Field && place.Atoms&sc.graph.ConditionAtoms[sc.graph.Loops[number].Header] != 0 {
			s.Cells[i].Value = sc.terms.Forgotten(c.Address)
		}
	}
	for _, f := range s.Facts {
		values := [...]term.ID{f.Term, 0}
		if t := sc.terms.At(f.Term); t.Kind == term.Operation {
			values = [...]term.ID{t.A, t.B}
		}
		for _, value := range values {
			if t := *sc.terms.At(value); t.Kind == term.Load && sc.terms.KindOf(t.A) == term.Field &&
				sc.terms.At(t.A).Atoms&sc.graph.ConditionAtoms[sc.graph.Loops[number].Header] != 0 && s.Peek(t.A) == value {
				s.SetCell(t.A, sc.terms.Forgotten(t.A))
			}
		}
	}
	s.Facts = slices.DeleteFunc(s.Facts, func(f state.Fact) bool {
		return sc.terms.At(f.Term).Kind >= term.Load && sc.terms.At(f.Term).Atoms&sc.graph.LaterAtoms[sc.graph.Loops[number].Header] != 0
	})
}

// isExposed reports whether the function takes the local's address, through which a callback may set it.
func (sc *scheduler) isExposed(local ir.ExprID) bool {
	return slices.ContainsFunc(sc.code.Code.Exprs, func(e ir.Expr) bool {
		return e.Op == ir.OpAddr && sc.code.Expr(e.X).Op == ir.OpLocal && sc.code.Expr(e.X).X == local
	})
}

func (sc *scheduler) assignedIn(number int) []term.ID {
	r := &sc.rounds[number]
	if r.scanned {
		return r.assigned
	}
	var scan func(ir.ExprID)
	scan = func(id ir.ExprID) {
		e := sc.code.Expr(id)
		if e.Op == ir.OpAssign || e.Op == ir.OpUpdate || e.Op == ir.OpPostfix || e.Op == ir.OpAddr {
			target := sc.code.Expr(e.X)
			for target.Op == ir.OpMember || target.Op == ir.OpIndex && sc.code.TypeOf(target.X).Outer() == ir.Array {
				target = sc.code.Expr(target.X)
			}
			if target.Op == ir.OpLocal {
				r.assigned = append(r.assigned, term.LocalAddress(target.X))
			}
		}
		if e.Op == ir.OpDeclare || e.Op == ir.OpLocal && sc.code.TypeOf(id).Outer() == ir.Array {
			r.assigned = append(r.assigned, term.LocalAddress(e.X)) // it is made anew, or its address goes somewhere
		}
		if e.Op == ir.OpIndex && sc.code.Expr(e.X).Op == ir.OpLocal {
			scan(e.Y)
			return
		}
		cfg.Operands(sc.code.Code, e, scan)
	}
	for _, id := range sc.graph.Order[sc.graph.First(number) : sc.graph.Loops[number].Last+1] {
		for _, statement := range sc.graph.Statements(id) {
			scan(statement)
		}
		scan(sc.graph.Body.Blocks[id].Value)
	}
	slices.Sort(r.assigned)
	r.assigned, r.scanned = slices.Compact(r.assigned), true
	return r.assigned
}
