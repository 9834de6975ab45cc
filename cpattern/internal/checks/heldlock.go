package checks

import (
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// heldLock finds a return that leaves a lock held, where a success of the same function releases it.
type heldLock struct{ *returns }

func (*heldLock) Wants() []event.Kind { return []event.Kind{event.Done} }

func (l *heldLock) On(p *event.Path, _ *event.Event) event.Ruling {
	l.eachHeld(p, true, func(path *homecoming, index int, f *fates) {
		h := &path.holdings[index]
		if !f.onSuccess || !f.showsSuccess(h) {
			return
		}
		// A function that answers 1 may be saying that it has the lock.
		fails := path.fails(p, h) && path.results != term.Exactly(1)
		// A lone slip stands against several returns that agree, or against one that says the same.
		agreed := len(f.releasedAt) > len(f.heldAt) || p.Failures == (term.ValueSet{}) || l.releasesWith(path.results, f)
		if fails || path.gaveUp(h) && path.results != term.Nonzero || agreed && path.isEarly(p, f) {
			l.accuse(p, path, index, f, evidence.Leak{})
		}
	})
	return event.Ruling{}
}

func (l *heldLock) releasesWith(results term.ValueSet, f *fates) bool {
	for _, path := range l.paths {
		for _, block := range f.releasedAt {
			if path.block == block && results.Within(path.results) {
				return true
			}
		}
	}
	return false
}
