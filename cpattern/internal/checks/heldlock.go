package checks

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/names"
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
		// A pointer may be to what is locked, and successes that keep the lock in several places mean to.
		intended := p.Code.Expand(p.Code.Function.Result).Outer() == ir.Pointer || h.Watched && l.countKeepingSuccesses(p, h.Call) > 1
		if fails || !intended && (path.gaveUp(h) && path.results != term.Nonzero || agreed && path.isEarly(p, f)) {
			var found evidence.Leak
			found.Doubts.AddIf(doubt.CHiddenLock, h.Watched && isHidden(p, h.Call))
			l.accuse(p, path, index, f, found)
		}
	})
	return event.Ruling{}
}

// countKeepingSuccesses counts the returns of a plain success that hold what the call locked.
func (l *heldLock) countKeepingSuccesses(p *event.Path, call ir.ExprID) int {
	var blocks []ir.BlockID
	for _, path := range l.paths {
		if p.Failures != (term.ValueSet{}) && path.results.Excludes(p.Failures) &&
			slices.ContainsFunc(path.holdings, func(h state.Holding) bool { return h.Call == call && h.Fate == life.Held }) {
			blocks = appendNew(blocks, path.block)
		}
	}
	return len(blocks)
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

// isHidden reports whether a function of the project takes the lock, and its name says nothing of that.
func isHidden(p *event.Path, call ir.ExprID) bool {
	callee := p.Code.Symbol(p.Code.Callee(p.Code.Expr(call)))
	return callee != nil && callee.Function != nil && callee.Model == nil && !names.MayHoldCLock(callee.Name.String())
}
