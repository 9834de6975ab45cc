package engine

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/doubt"
)

// confirmLeaks walks a function again, if the first walk left suspects, and keeps apart the paths that differ in those.
// The first walk must not, or what the other rules find would depend on whether these are on.
func (a *Analysis) confirmLeaks(w *worker, function *link.Function) []evidence.Leak {
	suspects := w.walk.suite.Suspects()
	if len(suspects) == 0 || isOtherExpansion(function) {
		return nil
	}
	if w.confirm == nil {
		w.confirm = a.newWalk(w, doubt.Switches{Off: a.options.Doubts.Off}, a.options.Limits)
	}
	w.confirm.Watch(suspects)
	w.confirm.Analyze(function)
	return w.confirm.suite.Log().Leaks
}

// isOtherExpansion reports whether the body is a second reading of the same text, with other definitions of its macros.
// What only such a reading leaves behind is mostly of a build that nobody makes.
func isOtherExpansion(function *link.Function) bool {
	first := slices.IndexFunc(function.Unit.Functions, func(other *link.Function) bool { return other.Span == function.Span && other.Name == function.Name })
	return first >= 0 && function.Unit.Functions[first] != function
}
