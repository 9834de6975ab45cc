package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/layout"
)

// isUnlikely reports whether the path to a misuse may be one that the program never takes.
func (a *Analyzer) isUnlikely(s *state, cause *mark, use *access) bool {
	var since trailID
	var tick int32
	if cause != nil {
		since, tick = cause.trail, cause.tick
		if cause.lapped != 0 && a.loopHolds(int(cause.lapped-1), a.current) || a.childRunsOn(s, since) ||
			a.isRetry(s, cause, use) || a.isDeliberate(s, cause, use) {
			return true
		}
	}
	return s.latestDoubt() > tick || a.restsOnGuess(s, since) || a.carriesOn(s, since, cause) || a.changesItsAnswer(s, since)
}

// childRunsOn reports whether the path took the side of a forked child before that step, and has
// since come back to the parent's code. The child has more likely ended in a way that we cannot see.
func (a *Analyzer) childRunsOn(s *state, since trailID) bool {
	for id := s.trail; id != 0; id = a.trail[id].previous {
		if step := a.trail[id]; id <= since && step.child {
			return !a.decides(id)
		}
	}
	return false
}

// isRetry reports whether a call is made again because errno asked for it.
func (a *Analyzer) isRetry(s *state, cause *mark, use *access) bool {
	for id := s.trail; id > cause.trail && a.sites[cause.site].expr == use.site.expr; id = a.trail[id].previous {
		if a.conditionAtoms[a.trail[id].block] == atom(errnoName) {
			return true
		}
	}
	return false
}

// isDeliberate reports whether a test, on its main path, uses a descriptor that it has closed. Tests do that to see the error.
func (a *Analyzer) isDeliberate(s *state, cause *mark, use *access) bool {
	return cause.resource == Descriptor && use.Kind != release && s.failure <= cause.trail && layout.IsTest(a.Unit.Name)
}

// changesItsAnswer reports whether the path, since that step, answered a question otherwise than
// before, and could do so only because what it knew was forgotten.
func (a *Analyzer) changesItsAnswer(s *state, since trailID) bool {
	asked := 0
	for id := s.trail; id > since && asked < maxRepeatedQuestions; id = a.trail[id].previous {
		later := a.trail[id]
		if a.term(later.tested).Op != ir.OpCall && !a.isForgottenMemory(later.tested) && !a.asksPredicate(later) || a.leavesLoop(later.block) {
			continue
		}
		asked++
		for before := later.previous; before != 0; before = a.trail[before].previous {
			if earlier := a.trail[before]; a.askAlike(earlier, later) {
				if earlier.taken != later.taken {
					return true
				}
				break
			}
		}
	}
	return false
}

// asksPredicate reports whether the branch calls a function of the project that changes nothing.
func (a *Analyzer) asksPredicate(step trailStep) bool {
	plan := a.plans[a.Uncast(a.body.Blocks[step.block].Value)]
	if step.tested == 0 || plan == nil || plan.symbol == nil {
		return false
	}
	summary := a.summaryOf(plan.symbol.Function)
	return summary != nil && len(summary.Writes) == 0 && !slices.ContainsFunc(summary.Cases, func(k Case) bool { return len(k.Stores)+len(k.Effects) > 0 })
}

func (a *Analyzer) isForgottenMemory(id TermID) bool {
	t := a.term(id)
	if t.Op == ir.OpAnd {
		t = a.term(t.A)
	}
	return t.is(flagBlurred) && t.slot.Name != 0 && !t.is(flagFailure)
}

func (a *Analyzer) askAlike(earlier, later trailStep) bool {
	x, y := a.term(earlier.tested), a.term(later.tested)
	if earlier.block == later.block {
		return x.Op == ir.OpCall && y.Op == ir.OpCall && x.Value == y.Value
	}
	return earlier.tested != 0 && !a.leavesLoop(earlier.block) && a.SameExpr(a.body.Blocks[earlier.block].Value, a.body.Blocks[later.block].Value)
}

// restsOnGuess reports whether the path owes its being here, since that step, to a guess.
func (a *Analyzer) restsOnGuess(s *state, since trailID) bool {
	for id := s.trail; id > since; id = a.trail[id].previous {
		if a.trail[id].guess && a.decides(id) {
			return true
		}
	}
	return false
}

// carriesOn reports whether the path, since that step, met a checking macro that noted a failure and
// went on. Such code is content to log what it cannot survive, or its logger does not return.
// The same goes for any failure of a later call than the release, which the code passes without a jump.
func (a *Analyzer) carriesOn(s *state, since trailID, cause *mark) bool {
	jumped := false
	for id := s.trail; id > since; id = a.trail[id].previous {
		step := a.trail[id]
		block := &a.body.Blocks[step.block]
		if jumped = jumped || block.Exit == ir.Goto; !step.failure {
			continue
		}
		side := block.Else
		if step.taken {
			side = block.Then
		}
		result := a.term(step.tested)
		later := cause != nil && result.Kind == kindFresh && result.is(flagFailure) && int32(result.B) > cause.tick
		if !jumped && block.Value != 0 && (later || a.Expr(block.Value).Flags != 0 && len(a.statements(side)) > 0) && !a.decides(id) {
			return true
		}
		jumped = false
	}
	return false
}

// decides reports whether the current block is reached only because a branch went the way it did.
func (a *Analyzer) decides(branch trailID) bool {
	step := a.trail[branch]
	other := a.body.Blocks[step.block].Then
	if step.taken {
		other = a.body.Blocks[step.block].Else
	}
	return !a.leadsTo(other, a.current) && !a.aborts(other)
}
