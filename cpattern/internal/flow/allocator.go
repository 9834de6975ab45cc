package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// A project's own allocator puts a block on a free list, or hands it to a hook. No release shows in its body.

// freedBlock returns the index of the block among the parameters of an allocator's free, or -1. Such a function takes
// a pointer to void, and has a counterpart, which find looks up, that is given a size and returns one.
func freedBlock(free *ir.Signature, find func(ir.Name) *ir.Signature) int {
	if !slices.ContainsFunc(free.Params, isBlock) {
		return -1
	}
	for _, name := range names.AllocatorsOf(free.Name.String()) {
		other := find(ir.Intern(name))
		if other == nil || !isBlock(other.Result) || len(other.Params) == 0 {
			continue
		}
		var blocks []int // all but the allocator's own state, which the two take alike
		for i, t := range free.Params {
			if isBlock(t) && (i >= len(other.Params) || !isBlock(other.Params[i])) {
				blocks = append(blocks, i)
			}
		}
		if len(blocks) == 1 {
			return blocks[0]
		}
	}
	return -1
}

func isBlock(t ir.Type) bool { return t.Kind == ir.Void && link.Depth(t) == 1 }

// declaredFree returns the model for an allocator's free of which only the prototype is in sight, or nil.
// One that is given the address of a pointer may free and clear that pointer instead.
func (fr *frame) declaredFree(symbol *link.Symbol, args []ir.ExprID) *api.Function {
	if symbol.Function != nil || symbol.Signature == nil {
		return nil
	}
	block := freedBlock(symbol.Signature, func(name ir.Name) *ir.Signature { return fr.program.Symbol(fr.code.Unit, name).Signature })
	if block < 0 || block >= len(args) {
		return nil
	}
	if arg := fr.code.Uncast(args[block]); fr.code.Expr(arg).Op == ir.OpAddr || link.Depth(fr.code.TypeOf(arg)) > 1 {
		return nil
	}
	return &api.Function{Releases: api.Argument(block), Kind: model.Memory, AcceptsNull: true, Ignores: ^api.Set(0)}
}

// releaseBlock is for the exits of an allocator's free. One that answers yes or no, counts references,
// hands the block to nobody, or releases only what the block holds, is left alone.
func (w *Walker) releaseBlock() {
	index := freedBlock(&w.code.Function.Signature, func(name ir.Name) *ir.Signature {
		for _, other := range w.code.Unit.Functions {
			if other.Name == name {
				return &other.Signature
			}
		}
		return nil
	})
	if index < 0 || link.IsBool(w.code.Function.Result) || w.answersBothWays() || w.result.Decrements || !w.handsOn(index) {
		return
	}
	block := w.terms.Intern(term.Node{Kind: term.Param, Value: int64(index)})
	isReleased := w.terms.At(block).Needs[life.Release] != 0
	if w.terms.At(w.terms.Load(block, 0)).Needs[life.Release] != 0 || !isReleased && w.releasesMemberOf(block) {
		return
	}
	for _, s := range w.outcomes.exits {
		if m := s.Mark(block); (m == nil || m.Status == life.Refused) && (!isReleased || !w.declines(s, block)) {
			w.current = w.space.Trail[s.Trail].Block
			at := trace.Site{Block: int32(w.current) + 1}
			w.tracker.require(s, &access{Access: life.Access{Kind: life.Release, Resource: life.Memory, AcceptsNull: true}, target: block, site: at})
			w.tracker.end(s, state.Mark{Term: block, Resource: life.Memory, Site: w.space.Site(at)})
		}
	}
}

// handsOn reports whether the function stores a parameter, passes it on, or computes a place from it.
// To test it, print it, write through it or copy a pointer out of it is none of those.
func (w *Walker) handsOn(parameter int) (handed bool) {
	copies := []ir.ExprID{ir.ExprID(parameter)}
	isBlock := func(id ir.ExprID) bool {
		e := w.code.Expr(w.code.Uncast(id))
		if e.Op == ir.OpAddr && w.code.Expr(e.X).Op == ir.OpArrow { // a link inside it
			e = w.code.Expr(w.code.Uncast(w.code.Expr(e.X).X))
		}
		return e.Op == ir.OpLocal && slices.Contains(copies, e.X)
	}
	for id := range w.code.Code.Exprs {
		switch e := &w.code.Code.Exprs[id]; e.Op {
		case ir.OpDeclare:
			if isBlock(e.Y) {
				copies = append(copies, e.X)
			}
		case ir.OpAssign:
			if target := w.code.Expr(e.X); target.Op != ir.OpLocal {
				handed = handed || isBlock(e.Y)
			} else if isBlock(e.Y) {
				copies = append(copies, target.X)
			}
		case ir.OpCall:
			if args := w.code.Code.List(e); slices.ContainsFunc(args, isBlock) {
				plan := w.plan(ir.ExprID(id))
				if plan.model != nil && w.isAddressOfPointer(args[0]) {
					return false
				}
				handed = handed || plan.format < 0
			}
		case ir.OpAdd, ir.OpSub, ir.OpAnd, ir.OpShr, ir.OpIndex, ir.OpUpdate, ir.OpPostfix, ir.OpInitItem:
			handed = handed || isBlock(e.X)
		default:
		}
	}
	return handed
}

func (fr *frame) isAddressOfPointer(id ir.ExprID) bool {
	e := fr.code.Expr(fr.code.Uncast(id))
	return e.Op == ir.OpAddr && fr.code.TypeOf(e.X).Outer() == ir.Pointer
}

func (w *Walker) releasesMemberOf(block term.ID) bool {
	return slices.ContainsFunc(w.tracker.needs, func(n need) bool {
		t := w.terms.At(n.target)
		return n.Kind == life.Release && t.Kind == term.Load && w.terms.KindOf(t.A) == term.Field && w.terms.At(t.A).A == block
	})
}

// declines reports whether an exit returns an error, or was told by a flag to keep the block.
func (w *Walker) declines(s *state.State, block term.ID) bool {
	return s.ResultValues().High < 0 || slices.ContainsFunc(s.Facts, func(f state.Fact) bool {
		t := w.terms.At(f.Term)
		return t.Kind == term.Param && f.Term != block && (f.Values.IsZero() || f.Values == term.Nonzero) &&
			!link.IsAddress(w.code.Expand(w.code.Function.Params[t.Value]))
	})
}

func (w *Walker) answersBothWays() bool {
	returns := func(value int64) bool {
		return slices.ContainsFunc(w.outcomes.exits, func(s *state.State) bool { return s.ResultValues() == term.Exactly(value) })
	}
	return returns(0) && returns(1)
}
