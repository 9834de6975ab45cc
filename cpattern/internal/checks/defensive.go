package checks

import (
	"math"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// isDefensive reports whether the branch found what code mostly tests for only to be safe: that an argument is empty or lacks
// a part, that a getter has nothing, that a size overflows, that a text could not be printed into memory, or that a mutex failed.
func isDefensive(p *event.Path, told *story, turn state.TrailStep, h *state.Holding) bool {
	answer := p.Answers[turn.Tested]
	switch {
	case turn.Tested == 0 || p.Terms.Is(turn.Tested, term.Acquired):
		return false
	case findsOverflow(p, turn):
		return true
	case answer.Model != nil:
		return answer.Model.Prints || p.Place(trace.Site{Expr: answer.Call}).Callee == listPrinterName ||
			answer.Deeds.Has(names.DeedLocks|names.DeedUnlocks) && answer.Model.Kind == model.Lock
	case p.Terms.KindOf(turn.Tested) == term.Param:
		return findsNull(p, turn) || !turn.Taken && p.Code.Expr(p.Code.Uncast(p.Graph.Body.Blocks[turn.Block].Value)).Op == ir.OpLocal
	case !findsNull(p, turn):
		return false
	case answer.Call == 0: // a function that can report a missing part is likelier to meet one
		return !p.Terms.Is(turn.Tested, term.Internal) && !turn.Failure && p.Failures == (term.ValueSet{})
	case answer.HasBody && answer.About == h.Value && p.IsPureCall(answer.Call) && p.Terms.Is(h.Value, term.ToRecord|term.HasMembers): // a view of it stands in for the test of whether it was made
		return !slices.ContainsFunc(told.branches, func(step state.TrailStep) bool { return step.Tested == h.Value })
	case answer.HasBody: // what was just made is likely to be input, which a search may well not find
		return p.IsPureCall(answer.Call) && answer.Deeds.Has(names.DeedAccesses) && !answer.GivenHolding
	default:
		return answer.Deeds.Has(names.DeedAccesses) && answer.Deeds.Has(names.DeedTransfers) && !answer.Deeds.Has(names.DeedCreates)
	}
}

// listPrinterName has no model that prints, as its arguments are out of sight.
var listPrinterName = ir.Hash("vsnprintf")

// findsOverflow reports whether the branch found a number to have reached the limit of an integer type of 32 bits or more.
func findsOverflow(p *event.Path, step state.TrailStep) bool {
	test := p.Code.Expr(p.Code.Uncast(p.Graph.Body.Blocks[step.Block].Value))
	switch test.Op {
	case ir.OpGt, ir.OpGe:
		return isNearLimit(p, test.Y) && step.Taken || isNearLimit(p, test.X) && !step.Taken
	case ir.OpLt, ir.OpLe:
		return isNearLimit(p, test.X) && step.Taken || isNearLimit(p, test.Y) && !step.Taken
	default:
		return false
	}
}

func isNearLimit(p *event.Path, id ir.ExprID) bool {
	switch e := p.Code.Expr(p.Code.Uncast(id)); e.Op {
	case ir.OpInt:
		return e.Value >= math.MaxInt32
	case ir.OpSymbol:
		return names.IsCIntegerLimit(e.Name().String())
	case ir.OpSub, ir.OpDiv:
		return isNearLimit(p, e.X)
	default:
		return false
	}
}

// lacksOutput reports whether the path could not store it because a parameter was null.
func lacksOutput(p *event.Path, told *story, f *fates) bool {
	return f.release == nil && slices.ContainsFunc(told.branches, func(step state.TrailStep) bool {
		_, other := sidesOf(p, step)
		return step.Tested != 0 && p.Terms.KindOf(step.Tested) == term.Param && findsNull(p, step) && slices.Contains(f.storeBlocks, other)
	})
}
