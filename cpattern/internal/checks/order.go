package checks

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// order records which slots depend on which, and which are used after which were released.
// Different functions do the two, so a rule joins them.
type order struct {
	*recorder
	ties   []observedTie
	loans  []term.ID
	untied bool
}

type observedTie struct {
	state.Tie
	site trace.Site
}

// maxOrderings bounds the pairs of one function.
const maxOrderings = 96

func (*order) Wants() []event.Kind {
	return []event.Kind{event.Start, event.Use, event.Tie, event.Untie, event.Borrow, event.Done}
}

func (o *order) On(p *event.Path, e *event.Event) event.Ruling {
	switch e.Kind {
	case event.Use:
		if p.HasMarks() && !e.Distant {
			o.recordOrderings(p, e)
		}
	case event.Start:
		o.ties, o.loans, o.untied = o.ties[:0], o.loans[:0], false
	case event.Tie:
		if tie := (state.Tie{Child: e.Value, Parent: e.Other}); !slices.ContainsFunc(o.ties, func(old observedTie) bool { return old.Tie == tie }) {
			o.ties = append(o.ties, observedTie{tie, e.Site})
		}
	case event.Untie:
		o.untied = true
	case event.Borrow:
		o.loans = append(o.loans, e.Value)
	case event.Done:
		o.recordKinships(p)
	}
	return event.Ruling{}
}

// recordKinships waits for the function's end, as a value has a slot only once it is stored.
func (o *order) recordKinships(p *event.Path) {
	for _, loan := range o.loans {
		if t := p.Terms.Get(loan); t.Kind == term.Element {
			o.ties = append(o.ties, observedTie{Tie: state.Tie{Child: loan, Parent: t.A}})
		}
	}
	for _, t := range o.ties {
		child, parent := p.Terms.Get(t.Child).Slot, p.Terms.Get(t.Parent).Slot
		if child.Name != 0 && parent.Name != 0 && child != parent && !o.untied {
			o.log.Kinships = append(o.log.Kinships, evidence.SlotPair{First: parent, Second: child, FirstPlace: p.Keep(t.site)})
		}
	}
}

// recordOrderings notes that a slot is used after another, of the same object or also global, was released.
func (o *order) recordOrderings(p *event.Path, e *event.Event) {
	second := e.Value
	if e.How.Kind == life.Dereference {
		second = p.Terms.ObjectOf(second)
	}
	slot := p.Terms.Get(second).Slot
	if slot.Name == 0 || e.How.Resource == life.Memory || len(o.log.Orderings) >= maxOrderings {
		return
	}
	for m := range p.MarksThat(func(m *state.Mark) bool {
		return (m.Resource == life.Handle || m.Resource == life.Library) && m.Grounds() && m.Certainty == life.Definite
	}) {
		first := p.Terms.Get(m.Term).Slot
		if first.Name == 0 || first == slot || m.Status == life.Dropped && m.Resource != life.Library ||
			m.Status == life.Orphaned || (e.How.Kind == life.Dereference) != (m.Resource == life.Library) {
			continue
		}
		// In a later iteration of a loop, the slots are those of another element.
		if e.Site.Expr <= p.Site(m.Site).Expr {
			continue
		}
		if first.Record == slot.Record && recordOf(p, m.Term) != recordOf(p, second) && min(recordOf(p, m.Term), recordOf(p, second)) != 0 {
			continue
		}
		// A record for strings holds those of any origin.
		if first.Record != slot.Record && m.Resource == life.Handle && link.IsNumber(link.Pointee(p.Code.TypeOf(e.Site.Subject))) {
			continue
		}
		x, y := p.Terms.Root(m.Term), p.Terms.Root(second)
		if x != y && (p.Terms.KindOf(x) != term.Global || p.Terms.KindOf(y) != term.Global) || p.IsAbsent(second, e.How.Resource) || p.IsMarked(second) {
			continue
		}
		if p.Conditions().Verdict < state.Forgotten && !slices.ContainsFunc(o.log.Orderings, func(old evidence.SlotPair) bool { return old.First == first && old.Second == slot }) {
			o.log.Orderings = append(o.log.Orderings, evidence.SlotPair{
				First: first, Second: slot, FirstPlace: p.Keep(p.Site(m.Site)), SecondPlace: p.Keep(e.Site),
				Resource: m.Resource, Release: e.How.Kind == life.Release,
			})
		}
	}
}

// recordOf returns the record that the value was read from, or 0.
func recordOf(p *event.Path, value term.ID) term.ID {
	if t := p.Terms.Get(value); t.Kind == term.Load && p.Terms.KindOf(t.A) == term.Field {
		return p.Terms.Get(t.A).A
	}
	return 0
}
