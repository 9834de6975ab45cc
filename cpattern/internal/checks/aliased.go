package checks

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// aliased records an owner that frees one of its parts, and then ends another part which reaches the first
// by a pointer of its own: a copy of the owner's, or one back to the owner.
type aliased struct{ *recorder }

func (*aliased) Wants() []event.Kind { return []event.Kind{event.Use} }

func (a *aliased) On(p *event.Path, e *event.Event) event.Ruling {
	if !p.HasMarks() || e.How.Kind != life.Dereference || e.Distant {
		return event.Ruling{}
	}
	used, isField := fieldOf(p, p.Terms.ObjectOf(e.Value))
	if !isField || p.Terms.Get(used.object).Loads == 0 {
		return event.Ruling{}
	}
	for m := range p.MarksThat(func(m *state.Mark) bool { return m.Status == life.Released && m.Grounds() }) {
		freed, isField := fieldOf(p, m.Term)
		// A pointer back to the owner finds what has been put in the field since.
		if !isField || !isGoneBefore(p, &m, e) || used.slot == freed.slot && p.Terms.Is(p.Cell(p.Terms.Get(m.Term).A), term.Acquired) {
			continue
		}
		if lent, found := loanOf(p, used, freed); found && (!e.InCallee || p.Conditions().Verdict < state.Forgotten) {
			a.log.Loans = appendPair(a.log.Loans, p, &m, e, evidence.SlotPair{First: freed.slot, Second: lent})
		}
	}
	return event.Ruling{}
}

// isGoneBefore reports whether something else than the event's own object has surely ended, and not in an earlier turn of a loop.
func isGoneBefore(p *event.Path, m *state.Mark, e *event.Event) bool {
	return m.Grounds() && p.IsCertain(m) && !p.IsAbsent(m.Term, m.Resource) && p.Site(m.Site).Expr < e.Site.Expr && !p.Terms.IsBeyond(e.Value, m.Term)
}

// appendPair adds two slots once, with the places of the first one's end and of the event.
func appendPair(pairs []evidence.SlotPair, p *event.Path, m *state.Mark, e *event.Event, pair evidence.SlotPair) []evidence.SlotPair {
	if slices.ContainsFunc(pairs, func(old evidence.SlotPair) bool { return old.First == pair.First && old.Second == pair.Second }) {
		return pairs
	}
	pair.FirstPlace, pair.SecondPlace, pair.Resource = p.Keep(p.Site(m.Site)), p.Keep(e.Site), m.Resource
	return append(pairs, pair)
}

// field is where a value was found when the function was entered.
type field struct {
	object term.ID
	slot   link.Slot
}

func fieldOf(p *event.Path, value term.ID) (field, bool) {
	t := p.Terms.Get(value)
	place := p.Terms.Get(t.A)
	return field{place.A, place.Slot}, t.Kind == term.Load && t.FromEntry() && place.Kind == term.Field && place.Slot.Record != 0
}

// loanOf returns the field by which a part of the owner may reach what was freed. It points to the same type as the
// owner's field does, or to the owner's type.
func loanOf(p *event.Path, used, freed field) (link.Slot, bool) {
	if used.slot == freed.slot {
		back, isField := fieldOf(p, used.object)
		return back.slot, isField && back.slot.Record != freed.slot.Record && p.Terms.IsBeyond(back.object, freed.object) && onlyPointee(p, back.slot) == freed.slot.Record
	}
	if used.slot.Record == freed.slot.Record || !p.Terms.IsBeyond(used.object, freed.object) {
		return link.Slot{}, false
	}
	pointee := onlyPointee(p, freed.slot)
	return used.slot, pointee != 0 && pointee != used.slot.Record && pointee != freed.slot.Record && pointee == onlyPointee(p, used.slot)
}

// onlyPointee returns the record that a field points to, or 0 if another field of its own record points to one of those too.
func onlyPointee(p *event.Path, slot link.Slot) (pointee ir.Name) {
	record := p.Code.Program.Record(p.Code.Unit, ir.Type{Kind: ir.Struct, Base: slot.Record})
	if record == nil {
		return 0
	}
	counts := map[ir.Name]int{}
	for _, f := range record.Fields {
		if t := p.Code.Program.Expand(p.Code.Unit, f.Type); t.Kind == ir.Struct && link.Depth(t) == 1 {
			if counts[t.Base]++; f.Name == slot.Name {
				pointee = t.Base
			}
		}
	}
	if counts[pointee] != 1 {
		return 0
	}
	return pointee
}
