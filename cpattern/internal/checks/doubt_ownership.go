package checks

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/names"
)

// doubtsOfOwnership says why a path that shows no failure may not own what it seems to hold.
func (r *returns) doubtsOfOwnership(p *event.Path, path *homecoming, index int, f *fates, turn state.TrailStep) (doubts doubt.Set) {
	h, told := &path.holdings[index], &path.stories[index]
	doubts.AddIf(doubt.CMaybeNeverMade, !h.Proven && asksForLastError(p, told, turn) || asksWhetherItIsSound(p, told, turn, h))
	if f.onSuccess && told.lastJump(p) != nil {
		return doubts // it jumps past the release that a success makes
	}
	isOrdinary := h.Resource != life.Descriptor && !path.fails(p, h) && !isOutsideFailure(p, turn, true)
	doubts.AddIf(doubt.CMaybeKept, h.Loans != 0 &&
		(isOrdinary && !path.isEarly(p, f) || isReleasedOnlyIfRefused(p, told, turn, f, h, path.block) || r.mayAnswerYes(p, path, turn, h)))
	doubts.AddIf(doubt.CMaybeNeverMade, isOrdinary && !h.Proven && !turn.Failure)
	return doubts
}

// mayAnswerYes reports whether the 1 that a path returns may mean true: it is the function's last word, or a borrower has just said as much.
func (r *returns) mayAnswerYes(p *event.Path, path *homecoming, turn state.TrailStep, h *state.Holding) bool {
	if path.results != term.Exactly(1) || !r.answersYesOrNo() {
		return false
	}
	asked := p.Code.Uncast(p.Graph.Body.Blocks[turn.Block].Value)
	return isLastReturn(p, path.block) && labelBefore(p, path.block) == 0 || turn.Tested != 0 && turn.Taken && wasLentTo(p, h, asked)
}

// isReleasedOnlyIfRefused reports whether a call that may keep it has answered as the path can go on from, and only its other answer leads to a release.
func isReleasedOnlyIfRefused(p *event.Path, told *story, turn state.TrailStep, f *fates, h *state.Holding, end ir.BlockID) bool {
	isRelease := func(id ir.BlockID) bool { return slices.Contains(f.endBlocks, id) }
	return slices.ContainsFunc(told.branches, func(step state.TrailStep) bool {
		call := p.Answers[step.Tested].Call
		if call == 0 || step.Failure || step == turn && !isLastReturn(p, end) || !wasLentTo(p, h, call) {
			return false
		}
		own, other := sidesOf(p, step)
		return leadsTo(p.Graph, other, isRelease) && !leadsTo(p.Graph, own, isRelease)
	})
}

func wasLentTo(p *event.Path, h *state.Holding, call ir.ExprID) bool {
	for i, loan := range p.Loans {
		if loan.Call == call && h.Loans>>i&1 != 0 {
			return true
		}
	}
	return false
}

// asksForLastError reports whether the path left at its first branch, on the word of a call that tells of a pending error.
func asksForLastError(p *event.Path, told *story, turn state.TrailStep) bool {
	answer := p.Answers[turn.Tested]
	return answer.Call != 0 && turn == told.branches[len(told.branches)-1] && !answer.GivenHolding &&
		names.TellsCError(p.Place(trace.Site{Expr: answer.Call}).Callee.String())
}

// asksWhetherItIsSound reports whether the path left because a new object, of which it has only asked whether it is null, says that it is none.
func asksWhetherItIsSound(p *event.Path, told *story, turn state.TrailStep, h *state.Holding) bool {
	answer := p.Answers[turn.Tested]
	return answer.Call != 0 && !answer.HasBody && answer.Model == nil && answer.About == h.Value && names.TellsCState(p.Place(trace.Site{Expr: answer.Call}).Callee.String()) &&
		!slices.ContainsFunc(told.branches, func(step state.TrailStep) bool { return step != turn && step.Tested != 0 && step.Tested != h.Value })
}
