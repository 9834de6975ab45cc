package checks

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// handlers records what the timeline is made of: the functions that are registered to run at exit,
// the globals that are released, and the bonds between globals.
type handlers struct{ *recorder }

// maxBonds bounds those of one function.
const maxBonds = 256

func (*handlers) Wants() []event.Kind { return []event.Kind{event.Register, event.Use, event.Return} }

func (h *handlers) On(p *event.Path, e *event.Event) event.Ruling {
	switch {
	case e.Kind == event.Register:
		h.onRegister(p, e)
	case e.Kind == event.Return:
		h.onReturn(p)
	case !e.Distant && (e.How.Kind == life.Release || e.How.Kind == life.Destruction):
		h.onRelease(p, e)
	}
	return event.Ruling{}
}

func (h *handlers) onRegister(p *event.Path, e *event.Event) {
	if p.Terms.KindOf(e.Value) != term.Function {
		return
	}
	added := evidence.Handler{Function: ir.Name(p.Terms.Get(e.Value).Value), Place: p.Keep(e.Site)}
	for m := range p.Marks() {
		if m.Status == life.Registered && m.Term != e.Value && p.Terms.KindOf(m.Term) == term.Function {
			added.After = append(added.After, ir.Name(p.Terms.Get(m.Term).Value))
		}
	}
	if !slices.ContainsFunc(h.log.Handlers, func(old evidence.Handler) bool { return old.Place == added.Place && len(old.After) >= len(added.After) }) {
		h.log.Handlers = append(h.log.Handlers, added)
	}
}

func (h *handlers) onRelease(p *event.Path, e *event.Event) {
	root := p.Terms.Get(p.Terms.Root(e.Value))
	if root.Kind == term.Fresh {
		root = p.Terms.Get(p.Terms.Root(globalHolding(p, p.Terms.Root(e.Value))))
	}
	global := ir.Name(root.Value)
	if root.Kind == term.Global && !slices.ContainsFunc(h.log.Ended, func(old evidence.SlotPlace) bool { return old.Slot.Name == global }) {
		h.log.Ended = append(h.log.Ended, evidence.SlotPlace{Slot: root.Slot, Place: p.Keep(e.Site)})
	}
}

// globalHolding returns an address that starts at a global and holds the value, or 0.
func globalHolding(p *event.Path, value term.ID) term.ID {
	for c := range p.Cells() {
		if c.Value == value && p.Terms.KindOf(p.Terms.Root(c.Address)) == term.Global && p.Terms.KindOf(c.Address) != term.Fill {
			return c.Address
		}
	}
	return 0
}

// onReturn looks for the objects of globals that were made from those of others.
func (h *handlers) onReturn(p *event.Path) {
	if p.Failure() != 0 || len(p.Code.Function.Globals) == 0 {
		return
	}
	for c := range p.Cells() {
		object := p.Terms.ObjectOf(c.Value)
		switch kind := p.Terms.KindOf(object); {
		case kind != term.Fresh && kind != term.Load, p.Terms.KindOf(p.Terms.ObjectOf(c.Address)) == term.Local:
		case object != c.Value:
			h.addBond(p, summary.PointsInto, c.Address, object)
		case p.Terms.KindOf(c.Address) == term.Field && p.Terms.Is(p.Terms.ObjectOf(c.Address), term.Acquired):
			h.addBond(p, summary.PointsTo, c.Address, object)
		}
	}
	for tie := range p.Ties() {
		h.addBond(p, summary.MadeFrom, tie.Child, tie.Parent)
	}
}

func (h *handlers) addBond(p *event.Path, kind summary.BondKind, child, parent term.ID) {
	bond := summary.Bond{Kind: kind, Child: wayTo(p, child)}
	if bond.Child.Global == 0 || len(h.log.Bonds) >= maxBonds {
		return
	}
	// One record may hold both a module and the functions that were looked up in it.
	bond.Parent = wayTo(p, parent)
	apart := bond.Parent.Global != bond.Child.Global || kind != summary.PointsTo && !hasPrefix(bond.Child.Steps, bond.Parent.Steps)
	if bond.Parent.Global != 0 && apart && !slices.ContainsFunc(h.log.Bonds, bond.Equal) {
		h.log.Bonds = append(h.log.Bonds, bond)
	}
}

// wayTo returns how any function can name the term. It has no Global if none can.
func wayTo(p *event.Path, id term.ID) (way summary.Way) {
	switch t := p.Terms.Get(id); t.Kind {
	case term.Global:
		way.Global = ir.Name(t.Value)
	case term.Field:
		way = wayTo(p, t.A)
		way.Steps = append(way.Steps, ir.Name(t.Value))
	case term.Load:
		way = wayTo(p, t.A)
		way.Steps = append(way.Steps, term.PointeeStep)
	case term.Fresh:
		way = wayTo(p, globalHolding(p, id))
		way.Steps = append(way.Steps, term.PointeeStep)
	default:
	}
	return way
}

func hasPrefix(steps, prefix []ir.Name) bool {
	return len(steps) >= len(prefix) && slices.Equal(steps[:len(prefix)], prefix)
}
