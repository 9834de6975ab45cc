package flow

import (
	"fmt"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/rules"
)

// dereference goes through a pointer or an interface, on the way to a Close if closes is set.
// It reports whether the path goes on.
func (r *run) dereference(t *term, closes bool) bool {
	if t.failsWith != nil && !t.nonZero && !t.derefed {
		r.checkFailed(t, closes)
	}
	if t.kind == constant && t.isZero() && closes {
		r.checkUnset(summary.Site{})
	}
	if t.isZero() {
		// A nil that a field was only assumed to hold is no reason to drop the rest of the function.
		return !t.failed()
	}
	if t.nonZero || t.derefed {
		return true
	}
	if t.isEntry() {
		r.need(summary.Need{Guard: summary.Guard{Path: t.path, Equal: true}, Panics: true}, nil)
	}
	r.change(t).derefed = true
	return true
}

// checkFailed reports the cleanup of a result whose error is set, or has yet to be tested.
func (r *run) checkFailed(result *term, closes bool) {
	err := result.failsWith
	cleansUp := closes || r.path.deferring && hasMethod(result.typ, "Close")
	if err.isZero() || err.matched || !cleansUp {
		return
	}
	name := r.describe(result)
	report := r.newReport(rules.FailedInit, "", "Check the error first, and close only what was opened.")
	report.Related = []Step{{r.program.Site(result.pos), fmt.Sprintf("when this call fails, %s is nil", name)}}
	if err.nonZero {
		if !r.path.unsure && !r.inTest() {
			report.Message = fmt.Sprintf("%s is nil because the call that makes it has failed, so cleaning it up panics", name)
			if r.path.deferring {
				report.Message = fmt.Sprintf("%s is nil when the call that makes it fails, so the deferred cleanup panics", name)
				report.Fix = MoveDefer
			}
			r.report(report)
		}
	} else if !r.path.deferring && !r.inTest() {
		report.Message = fmt.Sprintf("%s is closed before its error is checked, which panics when it is nil", name)
		report.Fix = MoveDefer
		r.changeLife(err).earlyUse = report
	}
}

// checkUnset reports, if the function goes on to fail, the cleanup of something that is still nil or has been set to nil.
func (r *run) checkUnset(inner summary.Site) {
	if r.inTest() || r.path.unsure || !r.path.deferring && !r.path.failing {
		return
	}
	report := r.newReport(rules.FailedInit, "when the function fails, this cleanup closes something that is nil by then, which panics",
		"Test it for nil first. `return nil, err` sets a named result to nil before deferred calls run.")
	report.Inner = inner
	if r.path.deferring {
		report.Related = []Step{{r.program.Site(r.path.returnsAt), "it is nil when the function returns here"}}
	}
	r.path.onFailure = appended(r.path.onFailure, report)
}

// feedsClose reports whether a field is read in order to close it.
func feedsClose(value ssa.Value, depth int) bool {
	if depth > 4 {
		return false
	}
	for _, user := range *value.Referrers() {
		switch user := user.(type) {
		case ssa.CallInstruction:
			_, isDefer := user.(*ssa.Defer)
			if name := calleeName(user.Common()); IsCloseName(name) || isDefer && hasWord(name, "close") {
				return true
			}
		case *ssa.UnOp, *ssa.FieldAddr, *ssa.ChangeInterface, *ssa.MakeInterface:
			if feedsClose(user.(ssa.Value), depth+1) {
				return true
			}
		}
	}
	return false
}
