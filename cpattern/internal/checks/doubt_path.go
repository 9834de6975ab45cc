package checks

import (
	"cmp"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/layout"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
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
		doubts.AddIf(doubt.CSecondMatch, matchesAgain(p, since))
		doubts.AddIf(doubt.CLastReference, outlastsLastReference(p, since))
		doubts.AddIf(doubt.CForkedChild, childRunsOn(p, since))
		doubts.AddIf(doubt.COverriddenDefault, overridesDefault(p, since))
		doubts.AddIf(doubt.CPositiveFailure, failsAboveZero(p, since))
		doubts.AddIf(doubt.CGuessedTarget, areOtherPointers(p, p.Site(cause.Site).Expr, e.Site.Expr))
		doubts.AddIf(doubt.CRetry, isRetry(p, cause, e))
		doubts.AddIf(doubt.CDeliberateTest, isDeliberate(p, cause, e))
	}
	unsure := p.LatestDoubt()
	doubts.AddIf(unsure.Why, unsure.Tick > tick)

	doubts.AddIf(doubt.CTwoGuesses, restsOnGuess(p, since))
	doubts.AddIf(doubt.CChangedAnswer, changesItsAnswer(p, since))
	return doubts
}

// areOtherPointers reports whether two calls go through the same member of different records, which need not hold one function.
func areOtherPointers(p *event.Path, first, second ir.ExprID) bool {
	if p.Code.Expr(first).Op != ir.OpCall || p.Code.Expr(second).Op != ir.OpCall {
		return false
	}
	x, y := p.Code.Callee(p.Code.Expr(first)), p.Code.Callee(p.Code.Expr(second))
	return p.Code.Expr(x).Op == ir.OpArrow && p.Code.Expr(y).Op == ir.OpArrow && p.Code.Expr(x).Value == p.Code.Expr(y).Value && !p.Code.SameExpr(x, y) &&
		slices.EqualFunc(p.Code.Code.List(p.Code.Expr(first)), p.Code.Code.List(p.Code.Expr(second)), p.Code.SameExpr)
}

// matchesAgain reports whether the release and the misuse each wait on a turn of a loop in which one test finds the same code.
func matchesAgain(p *event.Path, release state.TrailID) bool {
	for id := p.Last(); id > release && release != 0; id = p.Step(id).Previous {
		later := p.Step(id)
		if !later.Matched || later.Failure || !p.Decides(id) {
			continue
		}
		for before := release; before != 0; before = p.Step(before).Previous {
			if earlier := p.Step(before); earlier.Block == later.Block {
				return earlier.Matched && p.Graph.Decides(earlier.Block, earlier.Taken, p.Step(release).Block) || before == release
			}
		}
	}
	return false
}

// outlastsLastReference reports whether the release waits on a count of references that the path did not know,
// and the misuse does not. The function mostly holds a reference of its own.
func outlastsLastReference(p *event.Path, release state.TrailID) bool {
	test, _ := p.CountTestBefore(release)
	return test != 0 && !p.Decides(test)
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
	again := p.Site(cause.Site).Expr == e.Site.Expr
	if !again && (cause.Resource != life.Descriptor || e.How.Kind != life.Release) {
		return false
	}
	for id := p.Last(); id > cause.Trail; id = p.Step(id).Previous {
		step := p.Step(id)
		test := p.Code.Expr(p.Graph.Body.Blocks[step.Block].Value)
		if again && p.Graph.ConditionAtoms[step.Block] == ir.Atom(ir.Errno) {
			return true
		}
		// Nothing else comes between the failed call, the test of errno and another way to close.
		if test.Op == ir.OpEq && step.Taken && p.Code.Expr(test.X).Name() == ir.Errno && step.Previous > cause.Trail && p.Step(step.Previous).Previous == cause.Trail && p.Decides(id) {
			return true
		}
	}
	return false
}

// isDeliberate reports whether a test, on its main path, looks at the result of using a descriptor, a stream or a mapping that it has given up.
func isDeliberate(p *event.Path, cause *state.Mark, e *event.Event) bool {
	return (cause.Resource == life.Descriptor || cause.Resource == life.Stream || cause.Resource == life.Mapping && e.How.Kind == life.Release) && p.Failure() <= cause.Trail && isTest(p) && !slices.Contains(p.Graph.Body.Statements, e.Site.Expr)
}

func isTest(p *event.Path) bool {
	return layout.MayBeTest(p.Code.Unit.Name)
}

// testGoesOn reports whether a test is on its main path, though something has failed: it took no goto, and is in no branch for the failure.
func testGoesOn(p *event.Path) bool {
	for id := p.Last(); id != 0; id = p.Step(id).Previous {
		if step := p.Step(id); p.Graph.Body.Blocks[step.Block].Exit == ir.Goto || step.Failure && p.Decides(id) {
			return false
		}
	}
	return p.Failure() != 0 && isTest(p)
}

// failsAboveZero reports whether the release was made because a status is not 0, and the path goes on because it is not negative.
func failsAboveZero(p *event.Path, release state.TrailID) bool {
	for id := p.Last(); id > release && release != 0; id = p.Step(id).Previous {
		if step := p.Step(id); step.Positive && step.Tested == p.Step(release).Tested && !p.Step(release).Positive && !p.Step(release).Matched {
			return true
		}
	}
	return false
}

// overridesDefault reports whether the release lies in the arm of an #if that the source's own setting turns off, and the use does not.
func overridesDefault(p *event.Path, release state.TrailID) bool {
	step := p.Step(release)
	return release != 0 && !step.Taken && p.Code.Expr(p.Graph.Body.Blocks[step.Block].Value).Flags&ir.Presumed != 0 && !p.Decides(release)
}

// isSetInOtherBuild reports whether the path has passed by an arm of an #if that sets the variable which is declared at the site.
func isSetInOtherBuild(p *event.Path, declaration trace.Site) bool {
	for id := p.Last(); id != 0 && declaration.Local != 0; id = p.Step(id).Previous {
		step := p.Step(id)
		if p.Code.Expr(p.Graph.Body.Blocks[step.Block].Value).Op != ir.OpConfig || p.Graph.Body.Blocks[step.Block].Exit != ir.Branch {
			continue
		}
		for _, block := range p.Graph.Order[p.Graph.Blocks[step.Block].Position+1 : max(p.Graph.Blocks[p.Block].Position, p.Graph.Blocks[step.Block].Position+1)] {
			if p.Graph.Sets(block, ir.ExprID(declaration.Local-1)) && p.Graph.Decides(step.Block, !step.Taken, block) && !p.Graph.Decides(step.Block, step.Taken, block) {
				return true
			}
		}
	}
	return false
}

// failsInOtherBuild reports whether a callee has gone the way it did only under an #if, of which this function knows nothing.
func failsInOtherBuild(p *event.Path) bool {
	for f := range p.Facts() {
		if t := p.Terms.Get(f.Term); t.Kind == term.Symbol && t.Op == ir.OpConfig &&
			!slices.ContainsFunc(p.Code.Code.Exprs, func(e ir.Expr) bool { return e.Op == ir.OpConfig && e.Value == t.Value }) {
			return true
		}
	}
	return false
}

// restsOnGuess reports whether the path owes its being here, since that step, to a guess.
func restsOnGuess(p *event.Path, since state.TrailID) bool {
	for id := p.Last(); id > since; id = p.Step(id).Previous {
		if p.Step(id).Guess && p.Decides(id) && !passesReturn(p, p.Step(id)) {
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
		if p.Terms.Get(later.Tested).Op != ir.OpCall && !isForgottenMemory(p, later.Tested) && !asksPredicate(p, later) || p.Graph.LeavesLoop(later.Block) || later.Moot {
			continue
		}
		asked++
		for before := later.Previous; before != 0; before = p.Step(before).Previous {
			if earlier := p.Step(before); isRepeatedCall(p, earlier, later) && earlier.Zero != later.Zero && !earlier.Moot {
				return true
			} else if askAlike(p, earlier, later) {
				if earlier.Taken != later.Taken && !earlier.Moot {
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

// isRepeatedCall reports whether two branches make one call with the same arguments, however they word their tests.
func isRepeatedCall(p *event.Path, earlier, later state.TrailStep) bool {
	x, y := p.Terms.Get(earlier.Tested), p.Terms.Get(later.Tested)
	return earlier.Block != later.Block && x.Op == ir.OpCall && y.Op == ir.OpCall && x.Value == y.Value && !p.Graph.LeavesLoop(earlier.Block)
}

func askAlike(p *event.Path, earlier, later state.TrailStep) bool {
	x, y := p.Terms.Get(earlier.Tested), p.Terms.Get(later.Tested)
	if earlier.Block == later.Block {
		return x.Op == ir.OpCall && y.Op == ir.OpCall && x.Value == y.Value
	}
	return earlier.Tested != 0 && !p.Graph.LeavesLoop(earlier.Block) && p.Code.SameExpr(p.Graph.Body.Blocks[earlier.Block].Value, p.Graph.Body.Blocks[later.Block].Value)
}

// passesReturn reports whether the branch only goes past an early return, which is the ordinary way on.
func passesReturn(p *event.Path, step state.TrailStep) bool {
	block := &p.Graph.Body.Blocks[step.Block]
	other := block.Then
	if step.Taken {
		other = block.Else
	}
	return p.Graph.Body.Blocks[other].Exit == ir.Return && len(p.Graph.Predecessors(other)) == 1
}

// needsOneCode reports whether the path has found a failure to be one particular code: that of the call
// which made the release, or with no release the latest.
func needsOneCode(p *event.Path, release *state.Mark) bool {
	for id := p.Last(); id != 0 && (release == nil || id > release.Trail); id = p.Step(id).Previous {
		step := p.Step(id)
		t := p.Terms.Get(step.Tested)
		switch {
		case release != nil && step.Large && !step.Moot && step.Tested == release.Result:
			return true
		case !t.Is(term.Failure) || t.Is(term.Blurred):
		case release == nil:
			return step.Matched && !step.Moot || rulesOutCodes(p, step.Tested)
		case step.Matched && !step.Moot && p.Terms.IsResultOf(step.Tested, p.Site(release.Site).Expr) && p.Site(release.Site).Exit.Function != 0:
			return true
		}
	}
	return false
}

// rulesOutCodes reports whether the path gets past a failure only because that is none of the codes which it was compared with.
func rulesOutCodes(p *event.Path, failure term.ID) bool {
	for id := p.Last(); id != 0; id = p.Step(id).Previous {
		if step := p.Step(id); step.Tested == failure && (step.Moot || !excludesCode(p, step)) {
			return false
		}
	}
	return true
}

// excludesCode reports whether the branch found a value not to be some negative constant.
func excludesCode(p *event.Path, step state.TrailStep) bool {
	test := p.Code.Expr(p.Graph.Body.Blocks[step.Block].Value)
	if test.Op != ir.OpEq || step.Taken {
		return false
	}
	code, symbol := p.Code.Expr(p.Code.Uncast(test.Y)), p.Code.Symbol(p.Code.Uncast(test.Y))
	return code.Op == ir.OpInt && code.Value < 0 || code.Op == ir.OpNeg || symbol != nil && symbol.Kind == link.Constant && symbol.Value < 0
}

// isForThisPlatform reports whether a callee has been read only as the assumed platform compiles it.
func isForThisPlatform(p *event.Path, callee ir.Name) bool {
	function := p.Code.Program.Function(callee)
	return function != nil && !function.Foreign
}

// needsFailedOutput reports whether the path is here because a variable is set, which only the call that has failed could have set.
func needsFailedOutput(p *event.Path) bool {
	for id := p.Last(); id != 0; id = p.Step(id).Previous {
		step := p.Step(id)
		if !p.Terms.Is(step.Tested, term.Blurred) || step.Zero || !p.Decides(id) {
			continue
		}
		variable := subjectOf(p, p.Graph.Body.Blocks[step.Block].Value)
		for before := step.Previous; before != 0 && p.Code.Expr(variable).Op == ir.OpLocal; before = p.Step(before).Previous {
			test := p.Step(before)
			if call := callTestedBy(p, test); call != 0 && isOutputOf(p, call, variable) {
				return !test.Zero && leadsToGoto(p, test)
			}
		}
	}
	return false
}

// callTestedBy returns the call whose result a branch tests, or 0.
func callTestedBy(p *event.Path, step state.TrailStep) ir.ExprID {
	call := cmp.Or(p.Terms.ExprOf(step.Tested), subjectOf(p, p.Graph.Body.Blocks[step.Block].Value))
	if p.Code.Expr(call).Op != ir.OpCall {
		return 0
	}
	return call
}

// meetsOwnLink reports whether the path needs an item to be its own successor, in a list that ends in null.
func meetsOwnLink(p *event.Path) bool {
	follows := func(next, item term.ID) bool {
		return p.Terms.IsLink(next) && p.Terms.ObjectOf(p.Terms.Get(next).A) == item && wasTested(p, next)
	}
	for fact := range p.Facts() {
		if test := p.Terms.Get(fact.Term); test.Op == ir.OpEq && !fact.Values.Has(0) && (follows(test.A, test.B) || follows(test.B, test.A)) {
			return true
		}
	}
	return false
}

func wasTested(p *event.Path, value term.ID) bool {
	for id := p.Last(); id != 0; id = p.Step(id).Previous {
		if step := p.Step(id); step.Tested == value && !comparesVariables(p, step) {
			return true
		}
	}
	return false
}

func comparesVariables(p *event.Path, step state.TrailStep) bool {
	test := p.Code.Expr(p.Graph.Body.Blocks[step.Block].Value)
	return (test.Op == ir.OpEq || test.Op == ir.OpNe) && p.Code.Expr(p.Code.Uncast(test.Y)).Op != ir.OpInt
}
