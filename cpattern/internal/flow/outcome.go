package flow

import (
	"cmp"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/names"
)

// outcomes holds the paths that have returned.
type outcomes struct {
	*frame

	exits []*state.State
}

func (oc *outcomes) add(s *state.State) {
	if oc.exits = append(oc.exits, s); len(oc.exits) > 4*oc.space.Limits.States {
		oc.exits = oc.fuseExits(oc.exits)
	}
}

// The states at a function's exits are sorted into successes and failures, and fused into the few cases of its summary.

// withoutFatalFailures drops the nulls that an allocator returns only after calling something that is named as if it did not return.
func (oc *outcomes) withoutFatalFailures(exits []*state.State) []*state.State {
	if oc.code.Expand(oc.code.Function.Result).Outer() != ir.Pointer || !slices.ContainsFunc(exits, func(s *state.State) bool { return !s.MayHaveLeft }) {
		return exits
	}
	return slices.DeleteFunc(exits, func(s *state.State) bool { return s.MayHaveLeft && s.ResultValues().IsZero() })
}

// withoutComplaints is for a function with no result that releases an argument on its way to the end. Its callers
// cannot learn that it gave up early, so they count on the release.
func (oc *outcomes) withoutComplaints(exits []*state.State) []*state.State {
	if result := oc.code.Function.Result; result.Kind != ir.Void || result.Shape != 0 || oc.ending != nil {
		return exits
	}
	releases := func(s *state.State) bool {
		return slices.ContainsFunc(s.Marks, func(m state.Mark) bool {
			return m.Grounds() && oc.terms.KindOf(m.Term) == term.Param && (m.Resource == life.Descriptor || m.Resource == life.Stream)
		})
	}
	if !slices.ContainsFunc(exits, func(s *state.State) bool { return releases(s) && !oc.complains(s) }) {
		return exits
	}
	return slices.DeleteFunc(exits, func(s *state.State) bool { return !releases(s) && oc.complains(s) })
}

// complains reports whether the path tests what a call gave, and returns with a message or leaves that to the call.
func (oc *outcomes) complains(s *state.State) bool {
	exit := oc.space.Trail[s.Trail]
	test := oc.space.Trail[exit.Previous]
	if oc.terms.KindOf(test.Tested) != term.Fresh || len(oc.graph.Predecessors(exit.Block)) != 1 {
		return false
	}
	if condition := oc.code.Expr(oc.graph.Body.Blocks[test.Block].Value); condition.Op == ir.OpCall && test.Taken && len(oc.graph.Statements(exit.Block)) == 0 {
		return !slices.ContainsFunc(oc.code.Code.List(condition), func(arg ir.ExprID) bool { return oc.isReleasedParameter(arg) })
	}
	return slices.ContainsFunc(oc.graph.Statements(exit.Block), func(id ir.ExprID) bool {
		e := oc.code.Expr(oc.code.Uncast(id))
		return e.Op == ir.OpCall && slices.ContainsFunc(oc.code.Code.List(e), func(arg ir.ExprID) bool { return oc.code.Expr(arg).Op == ir.OpString })
	})
}

func (oc *outcomes) isReleasedParameter(id ir.ExprID) bool {
	e := oc.code.Expr(oc.code.Uncast(id))
	return e.Op == ir.OpLocal && int(e.X) < len(oc.code.Function.Params) &&
		oc.terms.At(oc.terms.Intern(term.Node{Kind: term.Param, Value: int64(e.X)})).Needs[life.Release] != 0
}

// failureValues works out how the function signals failure, from its type and from what it returns.
func (oc *outcomes) failureValues(exits []*state.State) term.ValueSet {
	result := oc.code.Expand(oc.code.Function.Result)
	if result.Outer() == ir.Pointer || result.Kind == ir.Typedef && slices.ContainsFunc(exits, oc.returnsMemory) {
		return term.Negative.Union(term.Zero)
	}
	if link.IsBool(result) || link.IsBool(oc.code.Function.Result) || oc.isNamedBool(oc.code.Function.Result) {
		return term.Zero
	}
	// Between 0 and 1, the failure is the one that is returned from error paths alone.
	zeroIsClean, oneIsClean, onlyTruth := false, false, true
	for _, s := range exits {
		values := s.ResultValues()
		if values.High < 0 {
			return oc.failuresAmongCodes(exits)
		}
		onlyTruth = onlyTruth && values.Within(term.TruthValue)
		zeroIsClean = zeroIsClean || values.Has(0) && s.Failure == 0
		oneIsClean = oneIsClean || values.Has(1) && s.Failure == 0
	}
	if onlyTruth && oneIsClean && !zeroIsClean || oc.deliversOnlyIfNonzero(exits) {
		return term.Zero
	}
	return term.Nonzero
}

// returnsMemory shows a result to be a pointer, though its type is out of sight.
func (oc *outcomes) returnsMemory(s *state.State) bool {
	t := oc.terms.At(s.Cell(oc.space.ResultAddress()))
	return t.Is(term.Acquired) && t.Resource == life.Memory
}

func (oc *outcomes) isNamedBool(t ir.Type) bool {
	return t.Kind == ir.Typedef && t.Shape == 0 && oc.hintsIn(t.Base).Has(names.HintTruth)
}

// deliversOnlyIfNonzero reports whether the function hands out a new handle, and never along with a result of 0.
func (oc *outcomes) deliversOnlyIfNonzero(exits []*state.State) bool {
	delivers := false
	for _, s := range exits {
		if slices.ContainsFunc(s.Cells, func(c state.Cell) bool {
			t := oc.terms.At(c.Value)
			return oc.terms.At(c.Address).Kind == term.Param && t.Is(term.Acquired) && t.Resource != life.Memory && s.Mark(c.Value) == nil && !s.IsAbsent(c.Value, t.Resource)
		}) {
			if delivers = true; s.ResultValues().Has(0) {
				return false
			}
		}
	}
	return delivers
}

// assumeOutputs takes an out-parameter that a success sets to be set by every success, and
// one that only failures set, such as an error message, to be set by all of those.
func (oc *outcomes) assumeOutputs(exits []*state.State, failures term.ValueSet) {
	for i := range oc.code.Function.Params {
		out := oc.terms.Intern(term.Node{Kind: term.Param, Value: int64(i)})
		explains, delivers := false, false
		for _, s := range exits {
			value, failed := s.Cell(out), s.ResultValues().Within(failures)
			explains = explains || failed && value != 0 && !oc.terms.IsNull(value)
			delivers = delivers || !failed && (value != 0 || s.Cell(oc.terms.At(out).Fill) != 0)
		}
		for _, s := range exits {
			if failed := s.ResultValues().Within(failures); s.Cell(out) == 0 && s.Cell(oc.terms.At(out).Fill) == 0 && (failed && explains && !delivers || !failed && delivers) {
				s.SetCell(out, oc.terms.Forgotten(out))
			}
		}
	}
}

// failuresAmongCodes is for a function that has negative failures: its positive results are not failures.
func (oc *outcomes) failuresAmongCodes(exits []*state.State) term.ValueSet {
	if slices.ContainsFunc(exits, func(s *state.State) bool { return s.ResultValues().Low >= 0 && s.ResultValues().High > 0 }) {
		return term.Negative
	}
	return term.Nonzero
}

// fuseExits leaves one state for each class of success, and one for each distinct failure.
func (oc *outcomes) fuseExits(exits []*state.State) []*state.State {
	if len(exits) < 2 {
		return exits
	}
	oc.terms.Tick++
	failures := oc.failureValues(exits)
	var failed, zeros, others []*state.State
	mixed := false
	for _, s := range exits {
		switch values := s.ResultValues(); {
		case values.Within(failures):
			failed = append(failed, s)
		case values.IsZero():
			zeros = append(zeros, s)
		default:
			mixed = mixed || values.Has(0)
			others = append(others, s)
		}
	}
	if mixed {
		zeros, others = nil, append(others, zeros...)
	}
	view := state.Outlook{Leaving: true}
	// A joined exit keeps the return of the first, which should be one that its releases lead to.
	slices.SortStableFunc(failed, func(x, y *state.State) int { return cmp.Compare(oc.countDanglings(y), oc.countDanglings(x)) })
	failed = oc.joiner.JoinAll(failed, view, state.SameReleases, 0)
	if len(failed) > oc.space.Limits.FailureCases {
		failed = oc.joiner.JoinAll(failed, view, state.Unalike, oc.space.Limits.FailureCases-1)
	}
	return slices.Concat(oc.joiner.JoinAll(zeros, view, state.Unalike, 0), oc.joiner.JoinAll(others, view, state.Unalike, 0), failed)
}

func (oc *outcomes) countDanglings(s *state.State) int {
	count := 0
	for i := range s.Marks {
		if m := &s.Marks[i]; m.Grounds() && s.HolderOf(m.Term) != 0 {
			count++
		}
	}
	return count
}

// fuseBlind joins all exits. A caller that ignores the result counts on success, so what success releases is released.
func (oc *outcomes) fuseBlind(exits []*state.State, failures term.ValueSet) *state.State {
	oc.terms.Tick++
	var successes *state.State
	blind := exits[0].Clone()
	for _, s := range exits[1:] {
		if successes == nil && s.ResultValues().Within(failures) {
			successes = blind.Clone()
		}
		oc.joiner.Join(blind, s.Clone())
	}
	if successes != nil {
		for _, m := range successes.Marks {
			if joined := blind.Mark(m.Term); joined != nil && (joined.Certainty == life.Perhaps || joined.Certainty == life.Definite) && oc.wasRefused(exits) || joined != nil && oc.onlyRefuses(exits, m.Term) {
				*joined = oc.guardByFlags(successes, m)
			}
		}
		successes.Discard()
	}
	return blind
}

// guardByFlags makes a release wait on the flags that the path both tested and set, as they keep it from being repeated,
// and on the options that it was given.
func (oc *outcomes) guardByFlags(s *state.State, m state.Mark) state.Mark {
	var flags []state.Fact
	for _, f := range s.Facts {
		if t := oc.terms.At(f.Term); m.Certainty == life.Definite && t.Kind == term.Load && oc.space.IsGuard(f.Term) && f.Values.IsZero() && s.Cell(t.A) != 0 {
			flags = append(flags, f)
		} else if option := oc.terms.At(oc.terms.TestedValue(f.Term)); m.Certainty == life.Definite && option.Kind == term.Param && oc.space.IsGuard(f.Term) &&
			!link.IsAddress(oc.code.Expand(oc.code.Function.Params[option.Value])) && oc.terms.TestedValue(f.Term) != m.Term {
			flags = append(flags, f)
		}
	}
	if len(flags) > 0 {
		m.Certainty, m.Guards = life.Guarded, oc.space.KeepGuards(flags)
	}
	return m
}

func (oc *outcomes) wasRefused(exits []*state.State) bool {
	return slices.ContainsFunc(exits, func(s *state.State) bool {
		return slices.ContainsFunc(s.Marks, func(m state.Mark) bool { return m.Status == life.Refused })
	})
}

// isDistinctive reports whether a caller learns more from the exit than its result.
func (oc *outcomes) isDistinctive(s *state.State) bool {
	return slices.ContainsFunc(s.Marks, func(m state.Mark) bool { return m.Grounds() }) ||
		slices.ContainsFunc(s.Facts, func(f state.Fact) bool { return oc.isCaseGuard(f.Term) }) ||
		slices.ContainsFunc(s.Cells, func(c state.Cell) bool {
			return oc.terms.At(c.Value).Is(term.Acquired) || c.Address != oc.space.ResultAddress() && oc.isTelling(s, c)
		})
}

func (oc *outcomes) isCaseGuard(id term.ID) bool {
	t := oc.terms.At(id)
	return t.FromEntry() && t.Loads <= 2 && t.Size <= 12 && !t.Is(term.ListEnd)
}

// isTelling reports whether a store is one that a caller's findings can rest on.
func (oc *outcomes) isTelling(s *state.State, c state.Cell) bool {
	place, value := oc.terms.At(c.Address), oc.terms.At(c.Value)
	return value.Is(term.Acquired|term.Unset) || value.Kind == term.Const || value.Kind == term.Function || s.Mark(c.Value) != nil ||
		place.Kind == term.Param || place.Kind == term.Fill && oc.terms.At(place.A).Kind == term.Param && place.Path == 0
}
