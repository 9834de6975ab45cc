package engine

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/doubt"
)

// confirmMisuses walks a function that has a confident misuse again, with exact paths, and doubts each misuse that this does not find.
// A walk that runs into a bound shows nothing.
func (a *Analysis) confirmMisuses(w *worker, function *link.Function, misuses []evidence.Misuse) {
	off := a.options.Doubts.Off
	isConfident := func(m evidence.Misuse) bool { return doubt.Decide(m.Doubts, off) == doubt.High }
	if !slices.ContainsFunc(misuses, isConfident) || !a.options.Doubts.On(doubt.CUnconfirmed) {
		return
	}
	if w.exact == nil {
		w.exact = a.newWalk(w, doubt.Switches{Off: off, ShowDropped: true}, a.options.Limits.ForConfirmation())
	}
	if w.exact.Analyze(function).Partial {
		return
	}
	exact := w.exact.suite.Log().Misuses
	for i, m := range misuses {
		misuses[i].Doubts.AddIf(doubt.CUnconfirmed, isConfident(m) && !slices.ContainsFunc(exact, func(other evidence.Misuse) bool {
			return other.Cause.Span == m.Cause.Span || other.Use.Span == m.Use.Span
		}))
	}
}
