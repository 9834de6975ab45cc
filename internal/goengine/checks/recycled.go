package checks

import (
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

// recycledTwice reports a value that is put into a pool where it already is.
func recycledTwice(on *event.Bus) {
	on.Ended.Do(func(p event.Path, e event.Ended) {
		if e.Earlier == nil || e.Kind != model.Pooled || e.Earlier.Kind != model.Pooled || e.MaySkip {
			return
		}
		name := describe(p, e.Term)
		found := candidate(p, rules.DoubleClose, name+" goes back to its pool twice, so two users will come to share it", "Give it back once on every path.")
		addRelease(p, found, e.Earlier, name+" first goes back here")
		found.Inner = e.Inner
		here := p.Controls(true)
		found.Doubts.AddIf(doubt.GoExclusiveTests, e.Earlier.OnState && (here.OfState || here.Rereads))
		found.Doubts.AddIf(doubt.GoForgottenFlag, mayBeGuarded(p, e.Earlier))
		found.Doubts.AddIf(doubt.GoTestMisuse, p.InTest() && !p.Now().Deferring)
		p.Report(found)
	})
}
