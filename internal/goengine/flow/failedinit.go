package flow

import (
	"fmt"
	"slices"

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
	} else if !r.inTest() {
		report.Message = fmt.Sprintf("%s is cleaned up before its error is checked, which panics when it is nil", name)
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

// feedsRemoval reports whether a call gives the name of a file to a deferred os.Remove.
func feedsRemoval(c *call) bool {
	return c.name == "Name" && c.site != nil && c.site.Value() != nil && slices.ContainsFunc(*c.site.Value().Referrers(), func(user ssa.Instruction) bool {
		later, ok := user.(*ssa.Defer)
		return ok && hasWord(calleeName(later.Common()), "remove")
	})
}

// noteOpened remembers a field of an entry value that is given a handle.
func (r *run) noteOpened(address, value *term) {
	if address.kind == member && address.path != "" && loadCount(address.path) == 0 && value.kind != constant &&
		returnsError(r.function.Signature) && (value.failsWith != nil || hasMethod(value.typ, "Close")) {
		r.effects.opened = addEffect(r.effects.opened, address)
	}
}

// filled returns those of the opened fields that may hold a handle at an exit with this error, if it is set.
func (r *run) filled(err *term) (paths []summary.Path) {
	for _, address := range r.effects.opened {
		value := peek(address)
		_, clobbered := history(address)
		if clobbered || address.written && value != nil && !value.isZero() && (value.failsWith != err || value.nonZero) {
			paths = append(paths, address.path)
		}
	}
	return paths
}

// leavesUnset reports whether the function opens a field, but can fail without having done so.
func (e *effects) leavesUnset(path summary.Path) bool {
	return slices.ContainsFunc(e.opened, func(address *term) bool { return address.path == path }) &&
		!slices.ContainsFunc(e.Escapes, func(escape summary.Path) bool { return within(path, escape) }) &&
		slices.ContainsFunc(e.exits, func(x exit) bool { return x.outcome&summary.Failure != 0 && !slices.Contains(x.filled, path) })
}
