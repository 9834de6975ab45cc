package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// A summary cannot say what a callback does, what a closure that is returned will do, or what becomes of
// each element of a list. So a small helper of this package that deals in those is followed like a closure.

// follows reports whether a call of a declared function is better made by following its paths.
func follows(w *Walker, c *Call, function *ssa.Function) bool {
	if w.custodian != nil { // it has applied the callee's duties
		return false
	}
	if c.Site == nil || function.Blocks == nil || function.Pkg != w.Shape.SSA || len(c.Args) != len(function.Params) ||
		w.Now.Frame.Depth >= w.State.Bounds.Inlining/2 || w.Now.Frame.Runs(function) {
		return false
	}
	helper := w.Shape.HelperOf(function)
	if !helper.Small || w.Shape.Recovers(function) {
		return false
	}
	if object, ok := function.Object().(*types.Func); !ok || w.library.Model(object) != nil {
		return false
	}
	wanted := helper.UsesFunctions && slices.ContainsFunc(c.Args, func(arg *state.Term) bool { return leadsToCallback(w, arg) }) ||
		len(helper.HandsOut) > 0 && shape.TakesHandle(function.Signature) ||
		slices.ContainsFunc(helper.HandsOut, func(closure *ssa.Function) bool { return touchesHandles(w, closure) }) ||
		helper.Ranges && slices.ContainsFunc(c.Args, func(arg *state.Term) bool { return len(w.State.Elements(arg)) > 1 })
	if !wanted {
		return false
	}
	effects := w.Program.SummaryOfBody(function)
	if effects == nil || effects.CallsC || len(effects.Hooks)+len(effects.Borrows)+len(effects.Scopes) > 0 || endsByName(w, c) {
		return false
	}
	if !helper.UsesFunctions && len(helper.HandsOut) == 0 && len(effects.Releases) == 0 {
		return false
	}
	// One that is wrong in itself has its finding, which its callers would repeat.
	return !slices.ContainsFunc(w.Program.analyses[function].candidates, func(found *docket.Candidate) bool {
		return w.docket.Verdict(found) != doubt.Dropped
	})
}

// leadsToCallback reports whether a value is, or holds, a closure that has to do with handles.
func leadsToCallback(w *Walker, value *state.Term) bool {
	var closures []*ssa.Function
	w.State.Walk(value, state.ThroughAll, func(t *state.Term) bool {
		if t.Kind == state.Closure {
			closures = append(closures, t.Function)
		}
		return t.Kind != state.Closure
	})
	return slices.ContainsFunc(closures, func(closure *ssa.Function) bool {
		return shape.TakesHandle(closure.Signature) || touchesHandles(w, closure)
	})
}

// touchesHandles reports whether a closure uses or releases what it captures, or hands out what can be closed.
func touchesHandles(w *Walker, closure *ssa.Function) bool {
	if closure.Parent() != nil && shape.Outermost(closure) == shape.Outermost(w.State.Function) {
		return shape.CapturesHandle(closure) // it has no summary unless it escapes
	}
	effects := w.Program.SummaryOfBody(closure)
	return effects != nil && len(effects.Uses)+len(effects.Releases)+len(effects.Ends) > 0 || shape.YieldsHandle(closure.Signature)
}

// innerSite returns where a call is, if that is inside a helper which is being followed.
func innerSite(w *Walker, c *Call) summary.Site {
	if c.Inner.Line > 0 || c.Site == nil || !w.Now.Frame.StandsAt.IsValid() || !c.Site.Pos().IsValid() {
		return c.Inner
	}
	return w.Shape.Site(c.Site.Pos())
}
