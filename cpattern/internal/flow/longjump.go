package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

var jumpSetters = []ir.Name{ir.Hash("setjmp"), ir.Hash("_setjmp"), ir.Hash("sigsetjmp"), ir.Hash("__builtin_setjmp")}

func setsJump(c *call) bool { return slices.Contains(jumpSetters, c.symbol.Name) }

// returnTwice makes a call of setjmp, and returns the path of its second return.
// That comes after some of the code below has run, which may have set any variable that is blank now.
func (ca *caller) returnTwice(s *state.State, c *call) *state.State {
	for i := range c.values {
		ca.passToUnknown(s, c, i)
	}
	second, code := s.Clone(), ca.terms.Fresh(term.ExprKey(c.id), 0)
	ca.finish(s, c, ca.terms.Constant(0))
	for local := range ca.code.Locals {
		second.BlurBlank(term.LocalAddress(ir.ExprID(local)))
	}
	second.Assume(code, term.Nonzero)
	ca.finish(second, c, code)
	return second
}
