package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/names"
)

// Shutdown code is walked a second time, when all summaries are there. That walk takes each step to have work to do:
// it keeps only the paths that release the most, where the first joins them with those that find nothing set up.

// Ending is what such a walk needs to know of the whole program.
type Ending interface {
	// Thorough returns the summary that Replay gave for a callee of the function being walked, or nil.
	Thorough(callee *link.Function) *summary.Summary
	// UsersOf returns a test of whether a function, or anything that it may call, mentions the global.
	UsersOf(global ir.Name) func(*link.Function) bool
	// Exits reports whether the function never returns, and calls exit.
	Exits(function *link.Function) bool
	// IsAbove reports whether the function lies outside the shared library that is shutting down, and so is ended before that.
	IsAbove(function *link.Function) bool
	// Finals returns, in order, what runs when the function ends the process.
	Finals(function *link.Function) []Final
}

// Final is a destructor or an exit handler.
type Final struct {
	*link.Function
	// IfRegistered says that it runs only on the paths that have registered it.
	IfRegistered bool
}

// Replay walks a function as a part of shutdown, starting from the bonds. The Places of its
// first result keep their indexes. There are no Cases if its releases wait on a count of users.
func (w *Walker) Replay(function *link.Function, ending Ending, bonds []summary.Bond) *summary.Result {
	w.ending, w.bonds = ending, bonds
	defer func() { w.ending, w.bonds = nil, nil }()
	return w.Analyze(function)
}

// Work returns how many steps the last walk took.
func (w *Walker) Work() int { return w.space.Steps }

// beginEnding sets up the entry of a replay.
func (fr *frame) beginEnding(s *state.State) {
	if fr.ending == nil {
		return
	}
	// Much of main is start-up, where a null is only the value before the first.
	fr.result.Places, fr.space.Clearing = slices.Clone(fr.results(fr.code.Function).Places), !fr.code.Function.IsMain()
	for i, bond := range fr.bonds {
		child, parent := fr.follow(s, bond.Child), fr.follow(s, bond.Parent)
		switch bond.Kind {
		case summary.PointsTo:
			s.SetCell(child, parent)
		case summary.PointsInto:
			s.SetCell(child, fr.terms.Element(parent, fr.terms.Fresh(term.CaseKey(int64(i)), 0)))
		case summary.MadeFrom:
			s.Ties = append(s.Ties, state.Tie{Child: child, Parent: parent})
		}
	}
}

func (fr *frame) follow(s *state.State, way summary.Way) term.ID {
	at := fr.globalAt(way.Global)
	for _, step := range way.Steps {
		if step == term.PointeeStep {
			at = s.Load(at)
		} else {
			at = fr.terms.Field(at, step)
		}
	}
	return at
}

func (fr *frame) globalAt(key ir.Name) term.ID {
	return fr.terms.Intern(term.Node{Kind: term.Global, Value: int64(key)})
}

// endings returns what the path has released or cleared, of all that outlives the function, sorted.
func (fr *frame) endings(s *state.State) (ended []term.ID) {
	for i := range s.Marks {
		if m := &s.Marks[i]; m.Grounds() && fr.terms.At(m.Term).FromEntry() {
			ended = append(ended, m.Term)
		}
	}
	for _, c := range s.Cells {
		if fr.terms.At(c.Value).Is(term.Cleared) && fr.terms.At(c.Address).Path != 0 {
			ended = append(ended, c.Address)
		}
	}
	slices.Sort(ended)
	return ended
}

// keepThorough drops, in a replay, each path that has ended only a part of what another has.
func (fr *frame) keepThorough(states []*state.State) []*state.State {
	if fr.ending == nil {
		return states
	}
	ended := make([][]term.ID, len(states))
	for i, s := range states {
		ended[i] = fr.endings(s)
	}
	var kept []*state.State
	for i, s := range states {
		// An error path tells nothing of the others.
		outdone := false
		for j, other := range states {
			outdone = outdone || len(ended[j]) > len(ended[i]) && (other.Failure == 0 || s.Failure != 0) && (other.IsSure() || !s.IsSure()) && isSubset(ended[i], ended[j])
		}
		if !outdone {
			kept = append(kept, s)
		}
	}
	return kept
}

func isSubset(part, whole []term.ID) bool {
	return !slices.ContainsFunc(part, func(id term.ID) bool {
		_, found := slices.BinarySearch(whole, id)
		return !found
	})
}

// thoroughExits returns the exits of a replay that end the most, or none if they were the last user's.
func (fr *frame) thoroughExits(exits []*state.State) []*state.State {
	if fr.ending == nil || len(exits) == 0 {
		return exits
	}
	exits = fr.keepThorough(exits)
	score := func(s *state.State) int {
		if s.Failure != 0 {
			return len(fr.endings(s))
		}
		return 2*len(fr.endings(s)) + 1
	}
	best := fr.endings(slices.MaxFunc(exits, func(x, y *state.State) int { return score(x) - score(y) }))
	exits = slices.DeleteFunc(exits, func(s *state.State) bool { return !slices.Equal(fr.endings(s), best) })
	if slices.ContainsFunc(exits, fr.isLastUser) {
		return nil
	}
	return exits
}

// isBehindUserCount reports whether a replayed function would have returned at once, had a count not run out.
// Its steps then all run together, so their order can be checked.
func (fr *frame) isBehindUserCount(s *state.State) bool {
	if fr.ending == nil || s.LastReference == 0 {
		return false
	}
	step := fr.space.Trail[s.LastReference]
	other := fr.graph.Body.Blocks[step.Block].Then
	if step.Taken {
		other = fr.graph.Body.Blocks[step.Block].Else
	}
	return fr.graph.Body.Blocks[other].Exit == ir.Return && len(fr.graph.Statements(other)) == 0
}

// isLastUser reports whether the path has counted a global down, and found it to run out.
func (fr *frame) isLastUser(s *state.State) bool {
	return fr.isBehindUserCount(s) || slices.ContainsFunc(s.Marks, fr.waitsUntilEmpty) || slices.ContainsFunc(s.Facts, func(f state.Fact) bool {
		count := fr.terms.At(f.Term).Node
		if count.Kind != term.Load || !fr.terms.At(f.Term).FromEntry() || f.Values.High != 1 {
			return false
		}
		left := fr.terms.At(s.Cell(count.A)).Node
		return left.Kind == term.Offset && left.A == f.Term && left.Value == -1 || !f.Values.Has(0) && fr.terms.IsNull(s.Cell(count.A))
	})
}

// waitsUntilEmpty reports whether a release comes right after finding that a record's count of its items is 0.
func (fr *frame) waitsUntilEmpty(m state.Mark) bool {
	step := &fr.space.Trail[m.Trail]
	test, isZero := fr.code.Expr(fr.graph.Body.Blocks[step.Block].Value), !step.Taken
	if test.Op == ir.OpEq && fr.code.Expr(test.Y).Op == ir.OpInt && fr.code.Expr(test.Y).Value == 0 {
		test, isZero = fr.code.Expr(test.X), step.Taken
	}
	return m.Trail != 0 && m.Grounds() && isZero && test.Op == ir.OpArrow && names.IsItemCount(test.Name().String()) &&
		fr.code.SameExpr(test.X, fr.space.SiteAt(m.Site).Subject)
}

// thoroughCall returns the instance whose cases a call applies: in a replay, that of the callee's own, if the path allows it.
func (ap *applier) thoroughCall(s *state.State, c *call, function *link.Function, in *instance) (_ *instance, isThorough bool) {
	if ap.ending == nil {
		return in, false
	}
	ordinary, thorough := in.Summary, ap.ending.Thorough(function)
	if thorough == nil {
		return in, false
	}
	in = ap.translator.instantiate(function, thorough, c)
	if slices.ContainsFunc(thorough.Cases, func(k summary.Case) bool {
		// That an argument is there is all that may be assumed of it.
		return ap.translator.judgeCall(s, in, k.Guards) != state.Fails && !slices.ContainsFunc(k.Guards, func(g summary.Guard) bool {
			t := thorough.Terms[g.Term]
			isFlag := t.Op == ir.OpAnd && thorough.Terms[t.A].Kind == term.Load && thorough.IsParameterField(thorough.Terms[t.A].A) && !g.Values.Has(0)
			return (t.Kind == term.Param && g.Values != term.Nonzero || isFlag) && s.Judge(state.Fact{Term: in.memo[g.Term], Values: g.Values}) != state.Holds
		})
	}) {
		return in, true
	}
	return ap.translator.instantiate(function, ordinary, c), false
}

var exitName = ir.Hash("exit")

// beforeCall runs, in a replay, what a call of exit would. In any walk it notes the state of a library.
func (ca *caller) beforeCall(s *state.State, c *call) {
	ca.useLibrary(s, c)
	ca.useRecords(s, c)
	if ca.ending == nil || ca.graph.IsAssertion(c.id) || c.symbol.Name != exitName && (c.symbol.Function == nil || !ca.ending.Exits(c.symbol.Function)) {
		return
	}
	leaving := s.Clone()
	defer leaving.Discard()
	if callee := ca.summaryOf(c.symbol.Function); callee != nil {
		leaving.RunWriter(state.Writer{Key: c.symbol.Key, Paths: callee.Writes})
	}
	ca.applier.globals.runFinals(leaving, c.id)
}

// runFinals raises what the destructors and exit handlers do with the globals that the path has released.
func (gl *globals) runFinals(s *state.State, at ir.ExprID) {
	if len(s.ExposedGlobals()) == 0 {
		return
	}
	c := &call{callPlan: &callPlan{id: at}, ignored: true}
	for _, final := range gl.ending.Finals(gl.code.Function) {
		if final.IfRegistered && s.Mark(gl.terms.Intern(term.Node{Kind: term.Function, Value: int64(final.Key)})) == nil {
			continue
		}
		gl.visit(s, c, final.Function)
		s.RunWriter(state.Writer{Key: final.Key, Paths: gl.results(final.Function).Writes})
	}
}

// useLibrary treats the state of a library as a global lock, which its functions need, and one of them destroys.
func (ca *caller) useLibrary(s *state.State, c *call) {
	if c.part == link.NoPart {
		return
	}
	library, at := ca.globalAt(c.library), trace.Site{Expr: c.id}
	switch {
	case c.part == link.StartsLibrary:
		s.Overwrite(library, ca.terms.Forgotten(library))
	case c.part == link.UsesLibrary:
		ca.tracker.use(s, &access{Access: life.Access{Kind: life.LockUse, Resource: life.Lock}, target: library, site: at})
	// A function that both starts and ends the library may be one of several users that it counts.
	case ca.ending != nil && (ca.code.Function.IsMain() || ca.terms.At(s.Peek(library)).FromEntry()):
		ca.tracker.end(s, state.Mark{Term: library, Status: life.Destroyed, Resource: life.Lock, Site: ca.space.Site(at)})
	}
}

// RunAfter tells the checks what second does with globals when it runs in the state that first leaves.
// Nothing is known of them beforehand, and the others run too, at some time before second.
func (w *Walker) RunAfter(first, second *link.Function, others []*link.Function, ending Ending) {
	w.ending = ending
	defer func() { w.ending = nil }()
	w.start(first, &ir.Body{Code: ir.Code{Exprs: make([]ir.Expr, 1)}, Blocks: []ir.Block{{Exit: ir.Return}}})
	s, c := w.space.NewState(), &call{callPlan: &callPlan{}, ignored: true}
	defer s.Discard()

	earlier, _ := w.applier.thoroughCall(s, c, first, w.translator.instantiate(first, &w.results(first).Summary, c))
	if len(earlier.Cases) == 0 {
		return
	}
	w.space.Clearing = true
	w.translator.translateCase(s, earlier, earlier.BlindCase())
	w.applier.applyCase(s, c, earlier, earlier.BlindCase(), false)
	w.terms.Tick++
	for _, other := range others {
		s.RunWriter(state.Writer{Key: other.Key, Paths: w.results(other).Writes})
	}
	if !s.Dead {
		w.globals.visit(s, c, second)
	}
}

// Needs reports whether the function, or one that it is trusted to call, uses what a global holds.
func (w *Walker) Needs(function *link.Function, global ir.Name, ending Ending) bool {
	w.ending = ending
	defer func() { w.ending = nil }()
	w.globals.reset()
	return ending.UsersOf(global)(function) && len(w.globals.searchUsers(&instance{Summary: &w.results(function).Summary, key: function.Key}, global)) > 0
}
