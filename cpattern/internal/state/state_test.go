package state

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/teardownlint/teardown/cpattern/internal/budget"
	"github.com/teardownlint/teardown/cpattern/internal/cfg"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/doubt"
)

// function is a space with one local, three parameters, and two fields of the first.
type function struct {
	*Space
	local          term.ID
	params, fields []term.ID
}

func newFunction(off ...doubt.ID) function {
	space := NewSpace(&term.Table{}, budget.Default(), doubt.Switches{Off: doubt.Of(off...)})
	space.Reset(1)
	f := function{Space: &space, local: term.LocalAddress(0)}
	for i := range 3 {
		f.params = append(f.params, f.terms.Intern(term.Node{Kind: term.Param, Value: int64(i)}))
	}
	f.fields = []term.ID{f.terms.Field(f.params[0], ir.Hash("a")), f.terms.Field(f.params[0], ir.Hash("b"))}
	return f
}

func (f function) addresses() []term.ID { return append([]term.ID{f.local}, f.fields...) }

func (f function) entryValue(address term.ID) term.ID { return f.NewState().Peek(address) }

// drawPath runs a few stores, tests and releases. The first parameter is never null, as the fields are behind it.
func (f function) drawPath(t *rapid.T) *State {
	s := f.NewState()
	for range rapid.IntRange(0, 8).Draw(t, "steps") {
		f.terms.Tick++
		address := rapid.SampledFrom(f.addresses()).Draw(t, "address")
		param, n := rapid.SampledFrom(f.params[1:]).Draw(t, "param"), rapid.Int64Range(0, 3).Draw(t, "n")
		switch rapid.IntRange(0, 5).Draw(t, "step") {
		case 0:
			s.Store(address, f.terms.Constant(n))
		case 1:
			s.Store(address, param)
		case 2:
			s.Assume(param, term.Exactly(n))
		case 3:
			s.Assume(param, term.AnyValue.Without(n))
		case 4:
			s.SetMark(Mark{Term: f.entryValue(f.fields[n%2])})
		default:
			s.Clobber(f.params[0])
		}
	}
	f.terms.Tick++
	return s
}

func TestAJoinLosesNoValueAndMakesNoRelease(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := newFunction()
		sides := []*State{f.drawPath(t), f.drawPath(t)}
		joiner, joined := NewJoiner(f.Space), sides[0].Clone()
		joiner.Join(joined, sides[1].Clone())
		for i, side := range sides {
			for _, address := range f.addresses() {
				if before, after := side.ValuesOf(side.Peek(address)), joined.ValuesOf(joined.Peek(address)); !before.Within(after) {
					t.Errorf("side %d holds %+v at %d, and the join only %+v", i, before, address, after)
				}
			}
			for _, param := range f.params {
				if !side.ValuesOf(param).Within(joined.ValuesOf(param)) {
					t.Errorf("side %d has values of %d that the join lacks", i, param)
				}
			}
			for _, m := range joined.Marks {
				applies := m.Certainty == life.Definite || m.Certainty == life.Guarded && side.judgeAll(f.GuardsOf(m.Guards)) != Fails
				if applies && !side.IsEnded(m.Term) {
					t.Errorf("the join has released %d on side %d, which had not", m.Term, i)
				}
			}
		}
		if !slices.IsSortedFunc(joined.Cells, func(x, y Cell) int { return int(x.Address - y.Address) }) {
			t.Error("the cells are out of order")
		}
	})
}

func TestReduceKeepsToItsLimitAndSaysWhenReleasesAreLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := newFunction()
		states, limit := rapid.SliceOfN(rapid.Custom(f.drawPath), 1, 10).Draw(t, "paths"), rapid.IntRange(2, 6).Draw(t, "limit")
		isReleased := func(s *State) bool { return s.IsEnded(f.entryValue(f.fields[0])) }
		released := slices.ContainsFunc(states, isReleased)
		joiner := NewJoiner(f.Space)
		states = joiner.Reduce(states, Outlook{Atoms: ^uint64(0)}, limit)
		if len(states) == 0 || len(states) > limit {
			t.Errorf("%d paths are left", len(states))
		}
		if released && !f.Partial && !slices.ContainsFunc(states, isReleased) {
			t.Error("a release was lost, and the function does not count as partly analyzed")
		}
	})
}

func TestACloneSharesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := newFunction()
		s := f.drawPath(t)
		cells, facts, marks := slices.Clone(s.Cells), slices.Clone(s.Facts), slices.Clone(s.Marks)
		f.drawPath(t).Discard()
		c := s.Clone()
		c.Clobber(f.params[0])
		c.Store(f.local, f.terms.Constant(9))
		c.SetFact(f.params[1], term.Exactly(9))
		c.WeakenReleases()
		if !slices.Equal(cells, s.Cells) || !slices.Equal(facts, s.Facts) || !slices.Equal(marks, s.Marks) {
			t.Error("a change to the clone reached the original")
		}
	})
}

func TestAssumingKeepsEveryValueThatMeetsTheCondition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f, small := newFunction(), rapid.Int64Range(-40, 40)
		s, actual := f.NewState(), small.Draw(t, "actual")
		for range 5 {
			op, step, bound := rapid.SampledFrom([]ir.Op{ir.OpEq, ir.OpLt, ir.OpGt}).Draw(t, "op"), small.Draw(t, "step"), small.Draw(t, "bound")
			outcome := term.Zero
			if n := actual + step; op == ir.OpEq && n == bound || op == ir.OpLt && n < bound || op == ir.OpGt && n > bound {
				outcome = term.Nonzero
			}
			condition := f.terms.Binary(op, f.terms.Offset(f.params[1], step), f.terms.Constant(bound))
			if !s.Assume(condition, outcome) || !s.ValuesOf(f.params[1]).Has(actual) {
				t.Fatalf("%d was ruled out", actual)
			}
			if s.Judge(Fact{condition, outcome}) != Holds {
				t.Fatal("the path does not know what it has just assumed")
			}
		}
	})
}

func TestUnknownCodeLeavesMemoryUnknownAndNotUnset(t *testing.T) {
	f := newFunction()
	s := f.NewState()
	member := f.terms.Field(f.local, ir.Hash("member"))
	if !f.terms.Is(s.Load(member), term.Unset) {
		t.Fatal("a local starts unset")
	}
	s.Store(f.fields[0], f.local)
	s.Store(f.fields[1], f.terms.Constant(1))
	s.Clobber(f.params[0])
	for _, address := range []term.ID{member, f.fields[1]} {
		if value := s.Load(address); !f.terms.Is(value, term.Blurred) || f.terms.Is(value, term.Unset) {
			t.Errorf("%d holds %+v", address, f.terms.Get(value))
		}
	}
}

func TestCollectKeepsOnlyWhatCanBeReached(t *testing.T) {
	f := newFunction()
	s, held, stored := f.NewState(), f.terms.Fresh(1, term.Acquired), f.terms.Fresh(2, term.Acquired)
	s.Store(f.local, held)
	s.Store(f.fields[0], stored)
	s.SetMark(Mark{Term: held})
	s.SetMark(Mark{Term: stored})
	if s.Collect(cfg.Bitset{1}); !s.IsEnded(held) {
		t.Error("a live local holds it")
	}
	if s.Collect(cfg.Bitset{0}); s.IsEnded(held) || !s.IsEnded(stored) {
		t.Errorf("want only what the field holds, got %+v", s.Marks)
	}
}

func TestAFailureIsInDoubtUntilItIsTested(t *testing.T) {
	f := newFunction()
	s, result := f.NewState(), f.terms.Fresh(1, term.Failure)
	if s.FailUnseen(result); s.IsSure() || s.LatestDoubt().Why != doubt.CUntestedFailure {
		t.Errorf("got %+v", s.LatestDoubt())
	}
	s.ExtendTrail(0, true)
	if s.NoteTest(f.terms.Not(result)); !s.KnowsItFailed() {
		t.Error("the test shows the failure")
	}
	off := newFunction(doubt.CUntestedFailure).NewState()
	if off.FailUnseen(result); !off.IsSure() {
		t.Error("the doubt is off")
	}
}
