package checks

import (
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// isFailing reports whether this is an error path that the program can take. The walker knows of gotos, and of
// the failures of calls that it understands. After any other call, it shows in what the path is about to return.
func isFailing(p *event.Path) bool {
	return p.KnowsItFailed() || p.IsSure() && (returnsFailure(p) || holdsFailure(p))
}

// returnsFailure reports whether a test of a call's result has led to a block that returns null, false or a negative code.
func returnsFailure(p *event.Path) bool {
	block, test := &p.Graph.Body.Blocks[p.Block], p.Step(p.Last())
	if block.Exit != ir.Return || block.Value == 0 || !isCallResult(p, test.Tested) || !p.Decides(p.Last()) || len(p.Graph.Predecessors(p.Block)) != 1 {
		return false
	}
	e, result := p.Code.Expr(p.Code.Uncast(block.Value)), p.Code.Expand(p.Code.Function.Result)
	return e.Op == ir.OpNeg || e.Op == ir.OpInt && (e.Value < 0 || e.Value == 0 && (result.Outer() == ir.Pointer || link.IsBool(result)))
}

// holdsFailure reports whether the function returns a number which the path has had from a call, and has found not to be 0.
func holdsFailure(p *event.Path) bool {
	if result := p.Code.Expand(p.Code.Function.Result); link.IsAddress(result) || link.IsBool(result) {
		return false
	}
	for _, id := range p.Graph.Order[p.Graph.Blocks[p.Block].Position:] {
		if block := &p.Graph.Body.Blocks[id]; block.Exit == ir.Return {
			e := p.Code.Expr(p.Code.Uncast(block.Value))
			if e.Op != ir.OpLocal {
				return false
			}
			status := p.Cell(term.LocalAddress(e.X))
			return isCallResult(p, status) && p.Terms.Is(status, term.Examined) && !p.ValuesOf(status).Has(0) && p.ValuesOf(status).Low < 0
		}
	}
	return false
}

func isCallResult(p *event.Path, value term.ID) bool {
	return p.Terms.KindOf(value) == term.Fresh && !p.Terms.Is(value, term.Blurred|term.Counter)
}
