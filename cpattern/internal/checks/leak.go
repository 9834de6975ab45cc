package checks

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/custody"
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// leak finds a resource that a failing path leaves behind, where the function's other paths release it or hand it on.
type leak struct{ *returns }

func (*leak) Wants() []event.Kind { return []event.Kind{event.Done} }

func (l *leak) On(p *event.Path, _ *event.Event) event.Ruling {
	l.eachHeld(p, false, func(path *homecoming, index int, f *fates) {
		h := &path.holdings[index]
		owner := ownerOf(path, h)
		temporary := f.onSuccess && !f.handedOn
		switch {
		case h.Loans&^f.harmless != 0, !wasAcquired(p, h), owner != nil && owner.Fate == life.Held:
		case f.release == nil && !f.handedOn, h.Origin == life.Opaque && !temporary:
		case f.release == nil && h.Origin == life.Named && hasParent(p, h.Call):
		case path.fails(p, h), temporary && (path.isEarly(p, f) || path.jumpsPast(p, f)), f.handedOn && isVoidFailure(p, path):
			found := evidence.Leak{Resized: h.Key == custody.Resized, Unpaired: f.release == nil && h.Origin == life.Named}
			if owner != nil && h.Watched {
				found.Container = p.Place(trace.Site{Expr: owner.End})
			}
			l.accuse(p, path, index, f, found)
		}
	})
	for _, path := range l.paths {
		for i := range path.holdings {
			if h := &path.holdings[i]; h.Fate == life.GivenBack && h.Origin == life.Named {
				l.log.Creators = appendNew(l.log.Creators, p.Place(trace.Site{Expr: h.Call}).Callee)
			}
		}
	}
	return event.Ruling{}
}

func ownerOf(path *homecoming, h *state.Holding) *state.Holding {
	if i := slices.IndexFunc(path.holdings, func(owner state.Holding) bool { return owner.Value == h.Owner }); h.Owner != 0 && i >= 0 {
		return &path.holdings[i]
	}
	return nil
}

// isVoidFailure reports whether a function with no result gives up before its end.
func isVoidFailure(p *event.Path, path *homecoming) bool {
	result := p.Code.Expand(p.Code.Function.Result)
	return result.Kind == ir.Void && result.Shape == 0 && slices.ContainsFunc(p.Graph.Body.Blocks, func(other ir.Block) bool {
		return other.Exit == ir.Return && other.Span.Start > p.Graph.Body.Blocks[path.block].Span.Start
	})
}

// wasAcquired reports whether the call can be trusted to have succeeded on the path.
func wasAcquired(p *event.Path, h *state.Holding) bool {
	return h.Proven || h.Origin == life.Owned || h.Origin == life.Named && h.Value != 0 && h.Resource == life.Memory && link.IsAddress(p.Code.TypeOf(h.Call))
}

// hasParent reports whether a call is given a pointer to anything but text or a global, which may be a pool that owns what it makes.
func hasParent(p *event.Path, call ir.ExprID) bool {
	return slices.ContainsFunc(p.Code.Code.List(p.Code.Expr(call)), func(arg ir.ExprID) bool {
		root := p.Code.Expr(p.Code.Uncast(arg))
		for root.Op >= ir.OpMember && root.Op <= ir.OpCast {
			root = p.Code.Expr(root.X)
		}
		t := p.Code.TypeOf(arg)
		return root.Op == ir.OpLocal && !link.IsNumber(t) && !link.IsNumber(link.Pointee(t)) && !t.Const
	})
}
