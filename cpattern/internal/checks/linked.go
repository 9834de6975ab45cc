package checks

import (
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/names"
)

// linked finds a function that puts a new object in its caller's list, and on a failure frees it without taking it out again.
type linked struct{ *recorder }

func (*linked) Wants() []event.Kind { return []event.Kind{event.Return} }

func (l *linked) On(p *event.Path, e *event.Event) event.Ruling {
	for m := range p.Marks() {
		if m.Status != life.Released || m.Resource != life.Memory || m.Reported || !p.IsCertain(&m) || !p.Terms.Is(m.Term, term.Acquired) || p.IsAbsent(m.Term, m.Resource) {
			continue
		}
		if p.Site(m.Site).Exit.Function == 0 && p.Site(m.Site).Subject != 0 && isFailing(p) && isInList(p, &m) {
			return l.report(p, e, candidate{kind: evidence.LeftLinked, release: &m})
		}
	}
	return event.Ruling{}
}

// isInList reports whether a link or an end of a list that outlives the function points to the object.
func isInList(p *event.Path, m *state.Mark) bool {
	// A buffer is no item, nor is an array that a field owns, though a field named as a head or a link may point to its start.
	object, subject := m.Term, p.Code.Uncast(p.Site(m.Site).Subject)
	isItem := p.Code.Expr(subject).Op == ir.OpLocal && p.Code.TypeOf(subject).Kind == ir.Struct
	for c := range p.Cells() {
		if p.Terms.ObjectOf(c.Value) != object || p.Terms.Is(c.Address, term.Internal) {
			continue
		}
		place := p.Terms.Get(c.Address)
		if place.Kind != term.Field || p.IsMarked(place.Object) {
			continue
		}
		name := place.Slot.Name
		isLink := term.IsLinkName(name) && (p.Code.Expr(subject).Op != ir.OpArrow || p.Code.Expr(subject).Name() != name || p.Code.TypeOf(subject).Base == place.Slot.Record)
		if isLink || (isItem || c.Value != object) && names.IsListEnd(name.String()) {
			return true
		}
	}
	return false
}
