package checks

import (
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/doubt"
)

// maxRepeatedQuestions is how many branches before a misuse are compared with the rest of the path.
const maxRepeatedQuestions = 32

// doubtsOfPath says why the path to a misuse may be one that the program never takes. The cause may be nil.
func doubtsOfPath(p *event.Path, e *event.Event, cause *state.Mark) (doubts doubt.Set) {
	var since state.TrailID
	var tick int32
	if cause != nil {
		since, tick = cause.Trail, cause.Tick
		doubts.AddIf(doubt.CLaterTurn, cause.Lapped != 0 && p.Graph.LoopHolds(int(cause.Lapped-1), p.Block))
		doubts.AddIf(doubt.CForkedChild, childRunsOn(p, since))
		doubts.AddIf(doubt.CRetry, isRetry(p, cause, e))
	}
	unsure := p.LatestDoubt()
	doubts.AddIf(unsure.Why, unsure.Tick > tick)
	doubts.AddIf(doubt.CTwoGuesses, restsOnGuess(p, since))
	doubts.AddIf(doubt.CChangedAnswer, changesItsAnswer(p, since))
	return doubts
}

// childRunsOn reports whether the path took the side of a forked child before that step, and has
// since come back to the parent's code. The child has more likely ended in a way that we cannot see.
func childRunsOn(p *event.Path, since state.TrailID) bool {
	for id := p.Last(); id != 0; id = p.Step(id).Previous {
		if step := p.Step(id); id <= since && step.Child {
			return !p.Decides(id)
		}
	}
	return false
}

// isRetry reports whether a call is made again because errno asked for it.
func isRetry(p *event.Path, cause *state.Mark, e *event.Event) bool {
	for id := p.Last(); id > cause.Trail && p.Site(cause.Site).Expr == e.Site.Expr; id = p.Step(id).Previous {
		if p.Graph.ConditionAtoms[p.Step(id).Block] == ir.Atom(ir.Errno) {
			return true
		}
	}
	return false
}

// restsOnGuess reports whether the path owes its being here, since that step, to a guess.
func restsOnGuess(p *event.Path, since state.TrailID) bool {
	for id := p.Last(); id > since; id = p.Step(id).Previous {
		if p.Step(id).Guess && p.Decides(id) {
			return true
		}
	}
	return false
}

// changesItsAnswer reports whether the path, since that step, answered a question otherwise than
// before, and could do so only because what it knew was forgotten.
func changesItsAnswer(p *event.Path, since state.TrailID) bool {
	asked := 0
	for id := p.Last(); id > since && asked < maxRepeatedQuestions; id = p.Step(id).Previous {
		later := p.Step(id)
		if p.Terms.Get(later.Tested).Op != ir.OpCall && !isForgottenMemory(p, later.Tested) && !asksPredicate(p, later) || p.Graph.LeavesLoop(later.Block) {
			continue
		}
		asked++
		for before := later.Previous; before != 0; before = p.Step(before).Previous {
			if earlier := p.Step(before); askAlike(p, earlier, later) {
				if earlier.Taken != later.Taken {
					return true
				}
				break
			}
		}
	}
	return false
}

// asksPredicate reports whether the branch calls a function of the project that changes nothing.
func asksPredicate(p *event.Path, step state.TrailStep) bool {
	return step.Tested != 0 && p.IsPureCall(p.Code.Uncast(p.Graph.Body.Blocks[step.Block].Value))
}

func isForgottenMemory(p *event.Path, id term.ID) bool {
	t := p.Terms.Get(id)
	if t.Op == ir.OpAnd {
		t = p.Terms.Get(t.A)
	}
	return t.Is(term.Blurred) && t.Slot.Name != 0 && !t.Is(term.Failure)
}

func askAlike(p *event.Path, earlier, later state.TrailStep) bool {
	x, y := p.Terms.Get(earlier.Tested), p.Terms.Get(later.Tested)
	if earlier.Block == later.Block {
		return x.Op == ir.OpCall && y.Op == ir.OpCall && x.Value == y.Value
	}
	return earlier.Tested != 0 && !p.Graph.LeavesLoop(earlier.Block) && p.Code.SameExpr(p.Graph.Body.Blocks[earlier.Block].Value, p.Graph.Body.Blocks[later.Block].Value)
}
