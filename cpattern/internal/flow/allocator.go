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
func (fr *frame) declaredFree(symbol *link.Symbol) *api.Function {
	if symbol.Function != nil || symbol.Signature == nil {
		return nil
	}
	block := freedBlock(symbol.Signature, func(name ir.Name) *ir.Signature { return fr.program.Symbol(fr.code.Unit, name).Signature })
	if block < 0 {
		return nil
	}
	return &api.Function{Releases: api.Argument(block), Kind: model.Memory, AcceptsNull: true, Ignores: ^api.Set(0)}
}

// releaseBlock is for the exits of an allocator's free. One that counts references, never looks
// at the block, or releases the pointer that the block holds, is left alone.
func (w *Walker) releaseBlock() {
	index := freedBlock(&w.code.Function.Signature, func(name ir.Name) *ir.Signature {
		for _, other := range w.code.Unit.Functions {
			if other.Name == name {
				return &other.Signature
			}
		}
		return nil
	})
	if index < 0 || w.result.Decrements || !slices.ContainsFunc(w.code.Code.Exprs, func(e ir.Expr) bool { return e.Op == ir.OpLocal && int(e.X) == index }) {
		return
	}
	block := w.terms.Intern(term.Node{Kind: term.Param, Value: int64(index)})
	if w.terms.At(w.terms.Load(block, 0)).Needs[life.Release] != 0 {
		return
	}
	for _, s := range w.outcomes.exits {
		if m := s.Mark(block); m == nil || m.Status == life.Refused {
			w.current = w.space.Trail[s.Trail].Block
			at := trace.Site{Block: int32(w.current) + 1}
			w.tracker.require(s, &access{Access: life.Access{Kind: life.Release, Resource: life.Memory, AcceptsNull: true}, target: block, site: at})
			w.tracker.end(s, state.Mark{Term: block, Resource: life.Memory, Site: w.space.Site(at)})
		}
	}
}
