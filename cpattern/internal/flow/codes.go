package flow

import (
	"math"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// keepFailure is for a call that is given nothing but errno, or a call's result that was just found to be a failure.
// What it turns that into is a failure too.
func (fr *frame) keepFailure(s *state.State, c *call, result term.ID) {
	if len(c.values) != 1 || c.asked || c.ignored || c.symbol == nil || fr.terms.KindOf(c.values[0]) != term.Fresh || fr.terms.KindOf(result) == term.Const {
		return
	}
	code, arg := c.values[0], fr.code.Expr(fr.code.Uncast(c.args[0]))
	isErrno := arg.Op == ir.OpSymbol && arg.Name() == ir.Errno
	if values := s.ValuesOf(code); values.Has(0) || !isErrno && (fr.space.Trail[s.Trail].Tested != code || values.Low >= 0 || c.model != nil) {
		return
	}
	if link.IsAddress(fr.code.TypeOf(c.args[0])) || link.IsAddress(fr.code.TypeOf(c.id)) {
		return
	}
	if callee := fr.summaryOf(c.symbol.Function); c.model != nil { // as abs or strerror
		s.Assume(result, term.Positive)
	} else if callee == nil || callee.IsPure() {
		s.Assume(result, term.Nonzero)
	}
}

// keepApartFromCode is for a call's result that is returned for not being some large code, such as a success that is not 0.
// A set of values has no gap that far out, so it keeps those on the side of 0.
func (fr *frame) keepApartFromCode(s *state.State, result term.ID) {
	if fr.terms.At(result).FromEntry() || fr.space.Trail[s.Trail].Tested != result {
		return
	}
	for _, f := range s.Facts {
		t := fr.terms.At(f.Term).Node
		if t.Kind != term.Operation || t.Op != ir.OpEq || t.A != result || !f.Values.IsZero() {
			continue
		}
		if code, constant := fr.terms.ConstantOf(t.B); constant && code > term.LastSmall {
			s.Assume(result, term.Between(math.MinInt64, code-1))
			return
		}
	}
}

// setsSignBit reports whether a value is an error code that is negative in 32 bits: a constant, alone or with a number put in.
func (ev *evaluator) setsSignBit(value term.ID) bool {
	t := ev.terms.At(value)
	if t.Op == ir.OpOr {
		t = ev.terms.At(t.B)
	}
	return (t.Kind == term.Const || t.Kind == term.Offset) && t.Value>>31 == 1
}

func (ev *evaluator) asNegative(s *state.State, cast ir.ExprID, code term.ID) term.ID {
	if number, known := ev.terms.ConstantOf(code); known {
		return ev.terms.Constant(number - 1<<32)
	}
	negative := ev.terms.Fresh(term.ExprKey(cast), 0)
	s.SetFact(negative, term.Negative)
	return negative
}
