package checks

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// twins records the fields of one object that a function leaves with the same new resource.
// It is a bug once a rule finds a destructor that releases both.
type twins struct{ *recorder }

func (*twins) Wants() []event.Kind { return []event.Kind{event.Return} }

func (t *twins) On(p *event.Path, e *event.Event) event.Ruling {
	if p.Failure() != 0 || !p.IsSure() {
		return event.Ruling{}
	}
	var owners []state.Cell
	for c := range p.Cells() {
		if !p.Terms.Is(c.Value, term.Acquired) || p.Terms.KindOf(c.Address) != term.Field {
			continue
		}
		field := p.Terms.Get(c.Address)
		if p.IsMarked(c.Value) || p.IsAbsent(c.Value, p.Terms.Get(c.Value).Resource) || p.Terms.KindOf(field.Object) == term.Local || field.Slot.Record == 0 {
			continue
		}
		for _, other := range owners {
			first := p.Terms.Get(other.Address)
			if other.Value == c.Value && first.A == field.A && !slices.ContainsFunc(t.log.Twins, func(old evidence.SlotPair) bool { return old.First == first.Slot && old.Second == field.Slot }) {
				t.log.Twins = append(t.log.Twins, evidence.SlotPair{First: first.Slot, Second: field.Slot, FirstPlace: p.Keep(p.Site(p.Terms.Get(c.Value).Site)), SecondPlace: p.Keep(e.Site)})
			}
		}
		owners = append(owners, c)
	}
	return event.Ruling{}
}
