package flow

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// keepFailure is for a call that is given nothing but an error code, or errno. What it turns that into is an error code too.
func (fr *frame) keepFailure(s *state.State, c *call, result term.ID) {
	if len(c.values) != 1 || c.asked || c.ignored || c.model != nil || c.symbol == nil || fr.terms.KindOf(result) == term.Const {
		return
	}
	code, arg := c.values[0], fr.code.Uncast(c.args[0])
	if fr.terms.KindOf(code) == term.Const || link.IsAddress(fr.code.TypeOf(arg)) || link.IsAddress(fr.code.TypeOf(c.id)) || s.ValuesOf(code).Has(0) || s.ValuesOf(result).IsZero() {
		return
	}
	isErrno := fr.code.Expr(arg).Op == ir.OpSymbol && fr.code.Expr(arg).Name() == ir.Errno
	if callee := fr.summaryOf(c.symbol.Function); (isErrno || fr.space.Trail[s.Trail].Tested == code) && (callee == nil || callee.IsPure()) {
		s.Assume(result, term.Nonzero)
	}
}
