package checks

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/names"
)

// These tell a path that forgets something from one that passes its release by, for a reason that is out of sight.

// skipsOnPurpose reports whether the path passed a condition that is there only to choose whether to release.
func skipsOnPurpose(p *event.Path, told *story, turn state.TrailStep, f *fates, h *state.Holding, end ir.BlockID) bool {
	blocks := p.Graph.Body.Blocks
	var releases func(id ir.BlockID, depth int) bool
	releases = func(id ir.BlockID, depth int) bool {
		block := &blocks[id]
		if slices.Contains(f.endBlocks, id) {
			return block.Exit != ir.Return && block.Exit != ir.Goto && len(p.Graph.Predecessors(id)) <= depth+1 && labelBefore(p, id) == 0 && reaches(p.Graph, id, end)
		}
		const longestCondition = 3
		return depth < longestCondition && block.Exit == ir.Branch && len(p.Graph.Statements(id)) == 0 && (releases(block.Then, depth+1) || releases(block.Else, depth+1))
	}
	return slices.ContainsFunc(told.branches, func(step state.TrailStep) bool {
		block := &blocks[step.Block]
		if h.Owner != 0 && leavesCleanupLoop(p, step.Block, f, told, h) {
			return true
		}
		// The branch to a jump is there for more than that, and so is a test of the variable that a failed resize has cleared.
		if step == turn && told.lastJump(p) != nil ||
			block.Exit == ir.Branch && turn.Tested != 0 && step.Tested == turn.Tested && p.Answers[turn.Tested].Deeds.Has(names.DeedResizes) {
			return false
		}
		own, other := sidesOf(p, step)
		return block.Exit == ir.Branch && (step.Tested != h.Value || h.Value == 0) && blocks[own].Exit != ir.Goto && !p.Graph.LeavesLoop(step.Block) && releases(other, 0) &&
			(told.lapped && p.Graph.InLoop(step.Block) && step != turn || !p.Graph.Decides(step.Block, step.Taken, end))
	})
}

// passesStoreBy reports whether the path lost its last chance to store it with nothing having failed, and went on as those do that store it.
func passesStoreBy(p *event.Path, told *story, f *fates) bool {
	g := p.Graph
	isStore := func(id ir.BlockID) bool { return id != 0 && slices.Contains(f.storeBlocks, id) }
	if f.onSuccess || told.lapped || told.lastJump(p) != nil || !slices.ContainsFunc(f.storeBlocks, isStore) {
		return false
	}
	for _, step := range told.branches {
		own, other := sidesOf(p, step)
		if g.Body.Blocks[step.Block].Exit != ir.Branch || !leadsTo(g, other, isStore) {
			continue
		}
		return !leadsTo(g, own, isStore) && !isCallFailure(p, step) && slices.ContainsFunc(f.storeBlocks, func(store ir.BlockID) bool {
			return store != 0 && reaches(g, store, own)
		})
	}
	return false
}

// isReleasedInItsLoop reports whether some loop holds both the path's first branch and a release.
func isReleasedInItsLoop(p *event.Path, told *story, f *fates) bool {
	for loop := range p.Graph.Loops {
		holds := func(id ir.BlockID) bool { return p.Graph.LoopHolds(loop, id) }
		if holds(told.branches[len(told.branches)-1].Block) && slices.ContainsFunc(f.endBlocks, holds) {
			return true
		}
	}
	return false
}

// leavesCleanupLoop reports whether the block is in a loop that releases such things, and that began after this one was acquired.
func leavesCleanupLoop(p *event.Path, block ir.BlockID, f *fates, told *story, h *state.Holding) bool {
	for loop := range p.Graph.Loops {
		holds := func(id ir.BlockID) bool { return p.Graph.LoopHolds(loop, id) }
		if holds(block) && !holds(told.branches[len(told.branches)-1].Block) && slices.ContainsFunc(f.endBlocks, holds) {
			return true
		}
		// An index that only goes up or down keeps the walker from seeing which elements are released.
		if home := p.Code.Expr(h.Home); holds(block) && (home.Op == ir.OpIndex || home.Op == ir.OpDeref) &&
			slices.ContainsFunc(p.Graph.Order, func(id ir.BlockID) bool { return holds(id) && isSweep(p, id, h.Home) }) && !holdsCall(p, loop, h.Call) {
			return true
		}
	}
	return false
}

// isSweep reports whether the block gives an element of the same array to a function that is named as a release.
// A pointer that steps through an array is another name for any of its type.
func isSweep(p *event.Path, block ir.BlockID, element ir.ExprID) bool {
	array := arrayOf(p, element)
	isSame := func(other ir.ExprID) bool {
		return p.Code.SameExpr(other, array) || p.Code.Expr(element).Op == ir.OpDeref && link.Same(p.Code.TypeOf(other), p.Code.TypeOf(array))
	}
	return slices.ContainsFunc(p.Graph.Statements(block), func(statement ir.ExprID) bool {
		call := p.Code.Expr(p.Code.Uncast(statement))
		return call.Op == ir.OpCall && slices.ContainsFunc(p.Code.Code.List(call), func(arg ir.ExprID) bool {
			return arrayOf(p, arg) != p.Code.Uncast(arg) && isSame(arrayOf(p, arg))
		}) && names.MentionsCRelease(p.Place(trace.Site{Expr: p.Code.Uncast(statement)}).Callee.String())
	})
}

// arrayOf returns the array or pointer by which an element is named.
func arrayOf(p *event.Path, element ir.ExprID) ir.ExprID {
	element = p.Code.Uncast(element)
	if e := p.Code.Expr(element); e.Op == ir.OpIndex || e.Op == ir.OpDeref || e.Op == ir.OpPostfix || e.Op == ir.OpUpdate {
		return arrayOf(p, e.X)
	}
	return element
}

func holdsCall(p *event.Path, loop int, call ir.ExprID) bool {
	at := p.Code.Expr(call).Span
	return slices.ContainsFunc(p.Graph.Order, func(id ir.BlockID) bool {
		return p.Graph.LoopHolds(loop, id) && slices.ContainsFunc(p.Graph.Statements(id), func(statement ir.ExprID) bool {
			around := p.Code.Expr(statement).Span
			return around.Start <= at.Start && at.End <= around.End
		})
	})
}
