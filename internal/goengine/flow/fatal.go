package flow

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/names"
)

// endsByName reports whether a call is taken not to return, whatever is known of its callee.
// One that gives an answer, that is deferred, or whose error is nil, is a getter, a handler or a check.
func endsByName(w *Walker, c *Call) bool {
	if !names.IsGoFatal(c.Name) || !w.Doubts.On(doubt.GoFatalName) {
		return false
	}
	if answer := shape.FirstResult(c.Signature); answer != nil && (shape.Is[*types.Basic](answer) || shape.Is[*types.Slice](answer)) {
		return false
	}
	if _, deferred := c.Site.(*ssa.Defer); deferred {
		return false
	}
	for i, arg := range c.Args {
		if shape.IsError(c.TypeOf(i)) && arg.IsZero() && names.GoConditional.In(c.Name) {
			return false
		}
	}
	return true
}

// failsTest reports whether a call asserts, on pain of ending the test, that an error which is set is nil.
func failsTest(c *Call, callee *types.Func) bool {
	if callee.Pkg() == nil || !names.IsGoFatalAssertion(callee.Pkg().Name(), c.Name) {
		return false
	}
	for i, arg := range c.Args {
		if shape.IsError(c.TypeOf(i)) && arg.NonZero {
			return true
		}
	}
	return false
}
