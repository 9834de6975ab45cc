package flow

import (
	"math"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
)

func (w *Walker) branch(s *state.State, id ir.BlockID, condition term.ID) {
	w.expectSignOfFailure(s, condition)
	w.expectPlainSuccess(s, condition)
	w.expectCounterAtBound(s, condition)
	w.terms.At(w.terms.TestedValue(condition)).Flags |= term.Examined
	values := s.ValuesOf(condition)
	if !values.Has(0) || values.IsZero() {
		w.follow(s, id, condition, !values.IsZero(), false)
		return
	}
	guess := false
	if mixed := s.MixedPart(condition); mixed != 0 && s.Blurred&w.space.TestedAtoms != 0 {
		// One branch on what a join blurred still follows one of the joined paths, but two may follow none.
		guess = s.Guessed != mixed && w.terms.At(s.Guessed).MixedAt == w.terms.At(mixed).MixedAt
		s.Guessed = mixed
		if s.LostFacts {
			s.Baseless = true
			s.WeakenReleases()
		}
	}
	w.follow(s.Clone(), id, condition, false, guess)
	w.follow(s, id, condition, true, guess)
}

func (w *Walker) follow(s *state.State, from ir.BlockID, condition term.ID, taken, guess bool) {
	to, other, values := w.graph.Body.Blocks[from].Then, w.graph.Body.Blocks[from].Else, term.Nonzero
	if !taken {
		to, other, values = other, to, term.Zero
	}
	tested := w.terms.TestedValue(condition)
	before := s.ValuesOf(tested)
	w.space.Asserting = w.graph.Aborts(other) || w.graph.Aborts(to)
	feasible := s.Assume(condition, values)
	if w.space.Asserting = false; !feasible {
		s.Discard()
		return
	}
	w.reviveIfReused(s, condition)
	w.noteInvalid(s, condition, to)
	s.ExtendTrail(from, taken)
	comparison := w.comparisonIn(condition)
	w.space.Trail[s.Trail].Positive = w.terms.At(comparison).Op == ir.OpLt && before.High == math.MaxInt64 && s.ValuesOf(tested).Low > 0
	_, known := before.Single()
	if !known && w.isMatch(s, comparison) {
		code, _ := w.terms.ConstantOf(w.terms.At(comparison).B)
		w.space.Trail[s.Trail].Matched, w.space.Trail[s.Trail].Large = true, code < term.FirstSmall || code > term.LastSmall
	}
	w.space.Trail[s.Trail].Guess, w.space.Trail[s.Trail].Tested = guess, tested
	w.space.Trail[s.Trail].Zero = s.ValuesOf(tested).IsZero()
	w.space.Trail[s.Trail].Child = w.terms.At(tested).Is(term.Forked) && w.space.Trail[s.Trail].Zero
	if w.terms.At(tested).Is(term.Count) {
		s.LastReference = s.Trail
	}
	if !taken && w.graph.Body.Blocks[from].Label == ir.LastCase {
		s.Doubt(doubt.CUnmatchedSwitch, w.terms.Tick+1)
	}
	s.NoteTest(condition)
	w.keeper.Branched(s, w.graph.Body.Blocks[from].Value, condition)
	w.space.Trail[s.Trail].Failure = s.Failure == s.Trail
	w.scheduler.send(s, from, to)
}

// comparisonIn returns the condition without its negations.
func (fr *frame) comparisonIn(condition term.ID) term.ID {
	for fr.terms.At(condition).Op == ir.OpEq && fr.terms.IsNull(fr.terms.At(condition).B) {
		condition = fr.terms.At(condition).A
	}
	return condition
}

// isMatch reports whether the path has found a value equal to a constant, other than the usual sign of failure.
func (w *Walker) isMatch(s *state.State, comparison term.ID) bool {
	t := w.terms.At(comparison).Node
	if t.Kind != term.Operation || t.Op != ir.OpEq || s.ValuesOf(comparison).Has(0) {
		return false
	}
	code, constant := w.terms.ConstantOf(t.B)
	return constant && code != -1 || w.terms.IsNamedCode(t.A) || w.terms.IsNamedCode(t.B)
}

// expectSignOfFailure handles a failure whose exact value is unknown: a caller
// that asks whether it is negative, or -1, knows that it is.
func (w *Walker) expectSignOfFailure(s *state.State, condition term.ID) {
	t := w.terms.At(w.comparisonIn(condition)).Node
	// What was added to is a length, and no failure.
	if t.Kind == term.Operation && t.Op == ir.OpLt && w.terms.IsNull(t.B) && w.terms.KindOf(t.A) == term.Offset && w.terms.At(t.A).Value > 1 && s.ValuesOf(t.A).High >= 0 {
		s.Assume(t.A, term.NonNegative)
	}
	if t.Kind != term.Operation || !w.terms.At(t.A).Is(term.Failure) {
		return
	}
	switch values, bound := s.ValuesOf(t.A), w.terms.At(t.B).Node; {
	case values.Has(0) || values.Low >= 0 || bound.Kind != term.Const:
	case t.Op == ir.OpLt && bound.Value == 0:
		s.Assume(t.A, term.Negative)
	case t.Op == ir.OpEq && bound.Value == -1 && values.Low == term.AnyValue.Low && values.Has(-1):
		s.Assume(t.A, term.Exactly(-1))
	}
}

// expectPlainSuccess is for a library's success, which a model allows many values. A caller that asks whether it is the least knows that it is.
func (w *Walker) expectPlainSuccess(s *state.State, condition term.ID) {
	result := w.terms.TestedValue(condition)
	if !w.terms.Is(result, term.Success) {
		return
	}
	asked := term.ID(0)
	for t := w.terms.At(condition); condition != result && t.Op == ir.OpEq; t = w.terms.At(condition) {
		condition, asked = t.A, t.B
	}
	if least := s.ValuesOf(result).Low; condition == result && (asked == 0 && least == 0 || w.terms.At(asked).Node == term.Node{Kind: term.Const, Value: least}) {
		s.Assume(result, term.Exactly(least))
	}
}

// expectCounterAtBound is for `i == n` as a loop's own test, or after it has found `i < n` false: it stops at its bound, and not beyond.
func (w *Walker) expectCounterAtBound(s *state.State, condition term.ID) {
	comparison := w.comparisonIn(condition)
	t := w.terms.At(comparison).Node
	if t.Kind != term.Operation || t.Op != ir.OpEq {
		return
	}
	for _, sides := range [...][2]term.ID{{t.A, t.B}, {t.B, t.A}} {
		counter, bound := sides[0], sides[1]
		if !w.terms.Is(counter, term.Counter) {
			continue
		}
		limit, constant := w.terms.ConstantOf(bound)
		if low := s.ValuesOf(counter).Low; constant && low <= limit && w.graph.LoopTestedBy(w.current) >= 0 {
			s.Assume(counter, term.Between(low, limit))
		}
		if constant && limit > 1 && s.ValuesOf(counter).Low == limit && !w.graph.InLoop(w.current) || slices.ContainsFunc(s.Facts, func(f state.Fact) bool {
			return w.terms.At(f.Term).Node == term.Node{Kind: term.Operation, Op: ir.OpLt, Operands: term.Operands{A: counter, B: bound}} && f.Values.IsZero()
		}) {
			s.Assume(comparison, term.Nonzero)
		}
	}
}

// reviveIfReused is for a path on which a released pointer equals a new one, as after a realloc that did not move the block.
func (w *Walker) reviveIfReused(s *state.State, condition term.ID) {
	condition = w.comparisonIn(condition)
	if t := w.terms.At(condition).Node; t.Kind == term.Operation && t.Op == ir.OpEq && len(s.Marks) > 0 && !s.ValuesOf(condition).Has(0) &&
		s.IsEnded(t.A) && w.terms.Is(t.B, term.Acquired) && s.Mark(t.B) == nil {
		s.Mark(t.A).Certainty = life.Perhaps
	}
}

func (w *Walker) leave(s *state.State, id ir.BlockID, value term.ID) {
	if w.graph.Body.Blocks[id].Value != 0 {
		s.SetCell(w.space.ResultAddress(), value)
		w.keepApartFromCode(s, value)
	}
	for i := range s.Marks {
		m := &s.Marks[i]
		// A library's destructor that returns a status has mostly nothing to fail at.
		if m.Grounds() && m.Resource == life.Handle && w.isResultOf(value, w.space.SiteAt(m.Site).Expr) && !s.Assume(value, term.Zero) {
			m.Certainty = life.Perhaps
		}
		if m.Certainty == life.Pending {
			if m.Certainty = life.Perhaps; w.terms.Mentions(value, m.Result) {
				m.Certainty = life.Definite
			}
		}
	}
	s.LacksArgument = slices.ContainsFunc(s.Facts, w.isUnusableArgument)
	result := s.Cell(w.space.ResultAddress())
	w.extents.returned(result)
	w.keeper.Returning(s, w.graph.Body.Blocks[id].Value, result)
	w.raise(s, event.Event{Kind: event.Return, Value: result, Site: trace.Site{Block: int32(id) + 1}})
	confirmRepeats(s)
	s.ExtendTrail(id, true)
	s.Collect(nil)
	w.outcomes.add(s)
}

// isUnusableArgument reports whether the fact is that a parameter is null, 0, or a size near the largest.
func (w *Walker) isUnusableArgument(f state.Fact) bool {
	t := w.terms.At(f.Term)
	if t.Kind == term.Operation && t.Op == ir.OpLt && f.Values.IsZero() {
		return w.terms.KindOf(t.A) == term.Param && w.isLargestSize(t.B)
	}
	if t.Kind == term.Operation && t.Op == ir.OpLt {
		return w.terms.KindOf(t.B) == term.Param && w.isLargestSize(t.A)
	}
	return t.Kind == term.Param && (f.Values.IsZero() || f.Values.Low >= math.MaxInt32)
}

var sizeMaxName = ir.Hash("SIZE_MAX")

// isLargestSize reports whether the term is SIZE_MAX, or that less or divided by something.
func (w *Walker) isLargestSize(id term.ID) bool {
	t := w.terms.At(id)
	if t.Kind == term.Offset || t.Kind == term.Operation && (t.Op == ir.OpDiv || t.Op == ir.OpSub || t.Op == ir.OpShr) {
		return w.isLargestSize(t.A)
	}
	return t.Kind == term.Symbol && ir.Name(t.Value) == sizeMaxName
}

// isResultOf reports whether the value is what a modelled call returned, whose effect does not depend on it.
func (w *Walker) isResultOf(value term.ID, call ir.ExprID) bool {
	return w.terms.IsResultOf(value, call) && !w.terms.Is(value, term.Acquired|term.Failure) && w.plans[call] != nil && w.plans[call].model != nil && w.plans[call].model.On == ""
}
