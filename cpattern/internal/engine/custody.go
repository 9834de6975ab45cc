package engine

import (
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/doubt"
)

// confirmLeaks walks a function again, if the first walk left suspects, and keeps apart the paths that differ in those.
// The first walk must not, or what the other rules find would depend on whether these are on.
func (a *Analysis) confirmLeaks(w *worker, function *link.Function) []evidence.Leak {
	suspects := w.walk.suite.Suspects()
	if len(suspects) == 0 {
		return nil
	}
	if w.confirm == nil {
		w.confirm = a.newWalk(w, doubt.Switches{Off: a.options.Doubts.Off})
	}
	w.confirm.Watch(suspects)
	w.confirm.Analyze(function)
	return w.confirm.suite.Log().Leaks
}
