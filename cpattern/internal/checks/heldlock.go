package checks

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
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
		if fails || (path.gaveUp(h) && path.results != term.Nonzero || agreed && path.isEarly(p, f)) && !l.isIntended(p, path, index, f) {
			var found evidence.Leak
			found.Doubts.AddIf(doubt.CHiddenLock, h.Watched && isHidden(p, h.Call, f.release.End))
			l.accuse(p, path, index, f, found)
		}
	})
	return event.Ruling{}
}

// isIntended reports whether a return that need not be a failure is meant to keep the lock.
func (l *heldLock) isIntended(p *event.Path, path *homecoming, index int, f *fates) bool {
	h := &path.holdings[index]
	// A pointer may be to what is locked, and whoever finds a stored object may unlock it.
	if p.Code.Expand(p.Code.Function.Result).Outer() == ir.Pointer || h.Shown || names.CDeedsIn(p.Code.Function.Name.String()).Has(names.DeedLocks) {
		return true
	}
	if !h.Watched {
		return false
	}
	// Successes that keep it in several places mean to. So does one that joins those which release it, without a jump.
	told := &path.stories[index]
	succeeds := p.Failures == (term.ValueSet{}) || path.results.Excludes(p.Failures)
	return l.countKeepingSuccesses(p, h.Call) > 1 || succeeds && takesCommonJump(p, told, h.Call) || slices.Contains(f.releasedAt, path.block) && told.lastJump(p) == nil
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

// takesCommonJump reports whether the path's last goto is to a label that is not named for errors, and that several others go to after the call.
func takesCommonJump(p *event.Path, told *story, call ir.ExprID) bool {
	last, count := told.lastJump(p), 0
	if last == nil || names.ConstantHintIn(last.Label.String()) == names.ErrorConstant {
		return false
	}
	for _, block := range p.Graph.Body.Blocks {
		if block.Exit == ir.Goto && block.Label == last.Label && block.Span.Start > p.Code.Expr(call).Span.Start {
			count++
		}
	}
	return count > 2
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

// isHidden reports whether a function of the project takes the lock, and its name says nothing of that, or is no match for the release's.
func isHidden(p *event.Path, call, release ir.ExprID) bool {
	if !isProjects(p, call) {
		return false
	}
	taker, giver := p.Place(trace.Site{Expr: call}).Callee.String(), p.Place(trace.Site{Expr: release}).Callee.String()
	return !names.MayHoldCLock(taker) || isProjects(p, release) && names.CLockStem(taker) != names.CLockStem(giver)
}
