package state

import (
	"math"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// relations reads a path's facts together. Each is about one term, but may settle another test of the same variables: `i < n` does `i == n`.
type relations struct{ *State }

func relationsOf(s *State) relations { return relations{s} }

// factsAfter returns those that can be about what is computed from the term, as operands are older than what is made of them.
func (s relations) factsAfter(id term.ID) []Fact {
	from, _ := s.FindFact(id + 1)
	return s.Facts[from:]
}

// difference returns what the path's comparisons of two variables say of x - y. One with a constant is in the variable's own values.
func (s relations) difference(x, y term.ID) term.ValueSet {
	x, m := s.terms.Split(x)
	y, n := s.terms.Split(y)
	known := term.AnyValue
	if x == 0 || y == 0 {
		return known
	}
	for _, f := range s.factsAfter(max(x, y)) {
		t := s.terms.At(f.Term)
		if t.Kind != term.Operation {
			continue
		}
		left, i := s.terms.Split(t.A)
		right, j := s.terms.Split(t.B)
		if left == x && right == y {
			known = known.Intersect(differenceUnder(t.Op, f.Values).Shift(j - i))
		} else if left == y && right == x {
			known = known.Intersect(differenceUnder(t.Op, f.Values).Shift(j - i).Negate())
		}
	}
	if known.Empty() { // the numbers have wrapped around
		return term.AnyValue
	}
	return known.Shift(m - n)
}

// differenceUnder returns the values of a - b, given those of `a op b`.
func differenceUnder(op ir.Op, result term.ValueSet) term.ValueSet {
	switch {
	case op == ir.OpSub:
		return result
	case op == ir.OpLt && result.IsZero():
		return term.NonNegative
	case op == ir.OpLt && !result.Has(0):
		return term.Negative
	case op == ir.OpEq && result.IsZero():
		return term.Nonzero
	case op == ir.OpEq && !result.Has(0):
		return term.Zero
	}
	return term.AnyValue
}

// truthOf says whether the values are among those that make a test true.
func truthOf(values, passing term.ValueSet) term.ValueSet {
	switch {
	case values.Within(passing):
		return term.Exactly(1)
	case values.Excludes(passing):
		return term.Zero
	}
	return term.TruthValue
}

// masked returns what tests of the same value under other masks say of `value & mask`.
func (s relations) masked(and term.Node) term.ValueSet {
	mask, constant := s.terms.ConstantOf(and.B)
	if !constant {
		return term.AnyValue
	}
	open := mask // the bits that may be set
	for _, f := range s.factsAfter(and.A) {
		t := s.terms.At(f.Term)
		if t.Op != ir.OpAnd || t.A != and.A || t.B == and.B {
			continue
		}
		switch other, constant := s.terms.ConstantOf(t.B); {
		case constant && f.Values.IsZero():
			open &^= other
		case constant && !f.Values.Has(0) && other&^mask == 0:
			return term.Nonzero
		}
	}
	if open == 0 {
		return term.Zero
	}
	return term.AnyValue
}

// contradictsItself reports whether what the path now knows of an operand rules out what it had found of an operation.
func (s relations) contradictsItself(operand term.ID) bool {
	for _, f := range s.factsAfter(operand) {
		if t := s.terms.At(f.Term); t.Kind == term.Operation && (t.A == operand || t.B == operand) && s.operationValues(t.Node).Excludes(f.Values) {
			return true
		}
	}
	return false
}

func (s relations) assumeComparison(n term.Node, holds bool) bool {
	x, y := s.ValuesOf(n.A), s.ValuesOf(n.B)
	switch {
	case n.Op == ir.OpEq && holds:
		return s.Assume(n.A, y) && s.Assume(n.B, x)
	case n.Op == ir.OpEq:
		if value, single := y.Single(); single {
			return s.Assume(n.A, x.Without(value))
		}
		value, single := x.Single()
		return !single || s.Assume(n.B, y.Without(value))
	case holds:
		return s.Assume(n.A, term.Between(math.MinInt64, y.Shift(-1).High)) && s.Assume(n.B, term.Between(x.Shift(1).Low, math.MaxInt64))
	}
	return s.Assume(n.A, term.Between(y.Low, math.MaxInt64)) && s.Assume(n.B, term.Between(math.MinInt64, x.High))
}
