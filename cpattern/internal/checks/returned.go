package checks

import (
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
)

// returned finds a function that hands its caller a pointer to what it has released, as its result or through a parameter.
type returned struct{ *recorder }

func (*returned) Wants() []event.Kind { return []event.Kind{event.Return, event.Output} }

func (r *returned) On(p *event.Path, e *event.Event) event.Ruling {
	m, marked := p.Mark(p.Terms.ObjectOf(e.Value))
	if !marked || m.Status != life.Released && !isDroppedOnLeaving(p, e, &m) || m.Reported || m.Resource == life.Descriptor || !p.IsCertain(&m) || p.IsAbsent(m.Term, m.Resource) || p.ValuesOf(e.Value).High <= 0 {
		return event.Ruling{}
	}
	// As a number, it only tells whether there was an object.
	if e.Kind == event.Return && p.Code.Expand(p.Code.Function.Result).Outer() != ir.Pointer {
		return event.Ruling{}
	}
	return r.report(p, e, candidate{kind: evidence.UsedAfterRelease, release: &m})
}

// isDroppedOnLeaving reports whether a cleanup attribute gives up the very reference that the function returns.
func isDroppedOnLeaving(p *event.Path, e *event.Event, m *state.Mark) bool {
	return e.Kind == event.Return && m.Status == life.Dropped && m.Term == e.Value && p.Code.Expr(p.Site(m.Site).Expr).Flags&ir.Implicit != 0
}
