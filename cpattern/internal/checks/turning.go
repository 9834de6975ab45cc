package checks

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/cfg"
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/names"
)

// turningPoint returns the branch that sent the path to its last jump, or else to its return. Without one, nothing is Tested.
func turningPoint(p *event.Path, told *story, end ir.BlockID) state.TrailStep {
	for _, step := range told.branches {
		block := &p.Graph.Body.Blocks[step.Block]
		_, other := sidesOf(p, step)
		if block.Exit == ir.Goto {
			end = step.Block
		} else if block.Exit == ir.Branch && p.Code.Expr(block.Value).Op != ir.OpConfig && canAvoid(p.Graph, other, end) {
			return step
		}
	}
	return state.TrailStep{}
}

// sidesOf returns where the path went at a branch, and where it did not.
func sidesOf(p *event.Path, step state.TrailStep) (own, other ir.BlockID) {
	block := &p.Graph.Body.Blocks[step.Block]
	if step.Taken {
		return block.Then, block.Else
	}
	return block.Else, block.Then
}

// canAvoid reports whether there is a way from one block to a return that does not pass the other.
func canAvoid(g *cfg.Graph, from, avoided ir.BlockID) bool {
	return canReach(g, from, func(id ir.BlockID) bool { return id != avoided && g.Body.Blocks[id].Exit == ir.Return },
		func(id ir.BlockID) bool { return id == avoided || g.Aborts(id) })
}

func reaches(g *cfg.Graph, from, to ir.BlockID) bool {
	return leadsTo(g, from, func(id ir.BlockID) bool { return id == to })
}

func leadsTo(g *cfg.Graph, from ir.BlockID, isGoal func(ir.BlockID) bool) bool {
	return canReach(g, from, isGoal, func(ir.BlockID) bool { return false })
}

// canReach reports whether there is a way to a goal that passes no barrier.
func canReach(g *cfg.Graph, from ir.BlockID, isGoal, isBarrier func(ir.BlockID) bool) bool {
	seen := make([]bool, len(g.Blocks))
	for queue := []ir.BlockID{from}; len(queue) > 0; queue = queue[1:] {
		id := queue[0]
		if isGoal(id) {
			return true
		}
		if !seen[id] && !isBarrier(id) {
			successors, count := cfg.Successors(&g.Body.Blocks[id])
			seen[id], queue = true, append(queue, successors[:count]...)
		}
	}
	return false
}

// asksHowItWent reports whether the path left on what the acquiring call said of itself, by its result or by a status
// that it was given the address of, and has no other sign that the call worked. A count that is tested along with the pointer is such a status.
func asksHowItWent(p *event.Path, turn state.TrailStep, h *state.Holding) bool {
	if turn.Tested == 0 || turn.Tested == h.Value {
		return false
	}
	condition := p.Graph.Body.Blocks[turn.Block].Value
	if h.Proven {
		return findsNone(p, turn) && isOutputOf(p, h.Call, subjectOf(p, condition))
	}
	if h.Resource == life.Lock && h.Home != 0 && findsNull(p, turn) && p.Code.SameExpr(h.Home, subjectOf(p, condition)) {
		return true // there was nothing to lock
	}
	return turn.Tested == h.Result || h.Result != 0 && p.Answers[turn.Tested].About == h.Result || isOutputOf(p, h.Call, subjectOf(p, condition))
}

func isOutputOf(p *event.Path, call, variable ir.ExprID) bool {
	return slices.ContainsFunc(p.Code.Code.List(p.Code.Expr(call)), func(arg ir.ExprID) bool {
		e := p.Code.Expr(p.Code.Uncast(arg))
		part := p.Code.Expr(variable)
		return e.Op == ir.OpAddr && (p.Code.SameExpr(e.X, variable) || part.Op == ir.OpMember && p.Code.SameExpr(e.X, part.X))
	})
}

// findsNone reports whether the branch tests a number, as the second half of a condition like `!array || count == 0`.
func findsNone(p *event.Path, step state.TrailStep) bool {
	own, _ := sidesOf(p, step)
	before := p.Graph.Predecessors(step.Block)
	return link.IsNumber(p.Code.TypeOf(subjectOf(p, p.Graph.Body.Blocks[step.Block].Value))) && len(before) == 1 &&
		len(p.Graph.Statements(step.Block)) == 0 && slices.Contains(p.Graph.Predecessors(own), before[0])
}

// subjectOf returns the operand that a condition is about.
func subjectOf(p *event.Path, condition ir.ExprID) ir.ExprID {
	condition = p.Code.Uncast(condition)
	switch e := p.Code.Expr(condition); {
	case e.Op < ir.OpEq:
		return condition
	case p.Code.Expr(p.Code.Uncast(e.X)).Op == ir.OpInt:
		return p.Code.Uncast(e.Y)
	default:
		return p.Code.Uncast(e.X)
	}
}

// findsNull reports whether the branch found a pointer to be null.
func findsNull(p *event.Path, step state.TrailStep) bool {
	condition := p.Graph.Body.Blocks[step.Block].Value
	if !link.IsAddress(p.Code.TypeOf(subjectOf(p, condition))) {
		return false
	}
	e := p.Code.Expr(p.Code.Uncast(condition))
	if e.Op != ir.OpEq && e.Op != ir.OpNe {
		return e.Op < ir.OpEq && !step.Taken
	}
	return (p.Code.Expr(p.Code.Uncast(e.X)).Op == ir.OpInt || p.Code.Expr(p.Code.Uncast(e.Y)).Op == ir.OpInt) && step.Taken == (e.Op == ir.OpEq)
}

// isOutsideFailure reports whether the branch found that something could not be made, or that a library's call had failed.
// No fixed input rules that out. Of a call that has no model, that is told only by the function's own failing.
func isOutsideFailure(p *event.Path, turn state.TrailStep, fails bool) bool {
	switch answer := p.Answers[turn.Tested]; {
	case p.Terms.Is(turn.Tested, term.Acquired):
		return true
	case answer.Model != nil:
		return answer.Model.Fails.IsPossible() && !answer.Model.Borrows.IsSet()
	case answer.Call != 0 && findsNull(p, turn):
		return answer.Deeds.Has(names.DeedCreates)
	default:
		return fails && answer.Call != 0 && !answer.HasBody
	}
}

// isCallFailure is isOutsideFailure for the project's own functions too.
func isCallFailure(p *event.Path, turn state.TrailStep) bool {
	return turn.Failure || isOutsideFailure(p, turn, true)
}

// matchesTwoTexts reports whether the path owes what it did at a step to one string being equal to a constant, and has since found it equal to another.
func matchesTwoTexts(p *event.Path, since state.TrailID) bool {
	first := p.Step(since)
	text, constant := matchIn(p, first)
	for id := p.Last(); id > since && text != 0; id = p.Step(id).Previous {
		step := p.Step(id)
		if again, other := matchIn(p, step); again != 0 && p.Code.SameExpr(text, again) && !p.Code.SameExpr(constant, other) && !p.Graph.InLoop(step.Block) {
			return true
		}
	}
	return false
}

// matchIn returns the two strings that a branch found to be equal, if the second is a constant.
func matchIn(p *event.Path, step state.TrailStep) (text, constant ir.ExprID) {
	condition := p.Graph.Body.Blocks[step.Block].Value
	call, test := p.Code.Expr(subjectOf(p, condition)), p.Code.Expr(p.Code.Uncast(condition))
	if step.Tested == 0 || call.Op != ir.OpCall || call.Value != 2 || !names.ComparesCText(p.Code.Expr(p.Code.Callee(call)).Name().String()) ||
		test.Op > ir.OpNe || step.Taken != (test.Op == ir.OpEq) {
		return 0, 0
	}
	args := p.Code.Code.List(call)
	if text, constant = args[0], args[1]; p.Code.Expr(p.Code.Uncast(text)).Op == ir.OpString {
		text, constant = constant, text
	}
	if op := p.Code.Expr(p.Code.Uncast(constant)).Op; op != ir.OpString && op != ir.OpSymbol {
		return 0, 0
	}
	return text, constant
}
