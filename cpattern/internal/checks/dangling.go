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
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/names"
)

// dangling records the slots that a failure leaves released and still set, the callers that deal with
// those, and the cleanups that trust a slot. It is a bug once a rule finds the first and the last without the second.
type dangling struct{ *recorder }

func (*dangling) Wants() []event.Kind { return []event.Kind{event.Return, event.Abandon, event.Need} }

func (d *dangling) On(p *event.Path, e *event.Event) event.Ruling {
	switch e.Kind {
	case event.Return:
		for m := range p.Marks() {
			if m.Holder != 0 {
				d.onLeftByCallee(p, e, &m)
			} else if m.Grounds() && m.Certainty == life.Definite {
				d.onLeftStale(p, e, &m)
			}
		}
	case event.Abandon:
		d.onAbandon(p, e)
	case event.Need:
		d.onNeed(p, e)
	}
	return event.Ruling{}
}

func (d *dangling) onLeftByCallee(p *event.Path, e *event.Event, m *state.Mark) {
	switch {
	case isSettled(p, m):
		if cause := p.Site(m.Site).Inner; !slices.Contains(d.log.Settled, cause) {
			d.log.Settled = append(d.log.Settled, cause)
		}
	case p.Site(m.Site).Exit.Function == 0 && !p.Terms.Is(m.Term, term.Internal): // the callee has recorded it
	case m.Certainty == life.Definite && !m.Reported && p.Peek(m.Holder) == m.Term && (!p.Code.Function.Called || hidesFailure(p, m)):
		d.record(p, m, m.Holder, evidence.SlotPlace{Place: p.Keep(p.Site(m.Site)), Exit: p.Keep(e.Site)})
	}
}

// onLeftStale is for a function that is no part of a teardown, and releases a field of an object that lives on.
func (d *dangling) onLeftStale(p *event.Path, e *event.Event, m *state.Mark) {
	t, site := p.Terms.Get(m.Term), p.Site(m.Site)
	if !t.FromEntry() || t.Kind != term.Load || site.Subject == 0 || m.Contested || !p.IsSure() || p.IsAbsent(m.Term, m.Resource) {
		return
	}
	if _, named := p.Code.Slot(site.Subject); !named || p.Code.Expr(p.Code.Uncast(site.Subject)).Flags != 0 || isTeardownStep(p.Code.Function.Name.String()) {
		return
	}
	m.Holder = t.A
	if p.Peek(t.A) == m.Term && !isSettled(p, m) && !resetsFlagBeside(p, t.A) && !isInArray(p, t.A) && !changesKind(p, t.A) && !isInUnion(p, t.A) {
		left := evidence.SlotPlace{Place: p.Keep(site), Exit: p.Keep(e.Site), Replaced: true, Stale: true}
		left.Doubts.AddIf(doubt.CStaleOnSuccess, !isFailing(p) && p.ResultValues().High >= 0)
		d.record(p, m, t.A, left)
	}
}

// changesKind reports whether the path has tested a number in the same object and then set it, which may say what the field now holds.
func changesKind(p *event.Path, field term.ID) bool {
	for c := range p.Cells() {
		if p.Terms.ObjectOf(c.Address) == p.Terms.ObjectOf(field) && p.Terms.KindOf(c.Value) == term.Const && p.Terms.Is(p.EntryValue(c.Address), term.Examined) {
			return true
		}
	}
	return false
}

func isInUnion(p *event.Path, address term.ID) bool {
	t := p.Terms.Get(address)
	return t.Kind == term.Field && (t.Is(term.Overlaid) || isInUnion(p, t.A))
}

func isTeardownStep(name string) bool { return names.IsCTeardown(name) || names.MentionsCRelease(name) }

func (d *dangling) onAbandon(p *event.Path, e *event.Event) {
	m, _ := p.Mark(e.Value)
	replaced := !p.HasLastingDoubt() && !resetsFlagBeside(p, e.Other) && isReplacedElsewhere(p, &m, e.Other)
	if replaced || !p.Code.Function.Called {
		exit := trace.Site{Block: int32(p.Step(p.Last()).Block) + 1}
		d.record(p, &m, e.Other, evidence.SlotPlace{Place: p.Keep(e.Site), Exit: p.Keep(exit), Replaced: replaced})
	}
}

func (d *dangling) record(p *event.Path, m *state.Mark, holder term.ID, left evidence.SlotPlace) {
	// A mere copy of the pointer, in some other record, is not what a destructor releases.
	if from, named := p.Code.Slot(p.Site(m.Site).Subject); named && from != p.Terms.Get(holder).Slot {
		return
	}
	left.Slot, left.Resource = ownedSlot(p, holder), m.Resource
	if left.Slot.Name == 0 || !isMadeHere(p, m.Term) && !left.Replaced || m.Status != life.Released || p.Code.Function.Name == mainName ||
		p.Terms.Is(p.Terms.Root(holder), term.Internal) || slices.ContainsFunc(d.log.Danglings, func(old evidence.SlotPlace) bool { return old.Place == left.Place && old.Stale == left.Stale }) {
		return
	}
	left.Doubts.AddIf(doubt.CDanglingElement, isInCountedArray(p, holder))
	d.log.Danglings = append(d.log.Danglings, left)
}

// onNeed records a release that is made only if the slot is set, as its author expects it not always to be,
// and any release by a function that is named as a destructor.
func (d *dangling) onNeed(p *event.Path, e *event.Event) {
	if e.How.Kind != life.Release || p.Terms.KindOf(e.Value) != term.Load || e.Site.Subject == 0 {
		return
	}
	t := p.Terms.Get(e.Value)
	if place := p.Terms.Get(t.A); place.Slot.Name != 0 && place.Kind != term.Load && (t.Is(term.Examined) || names.CHintsIn(p.Code.Function.Name.String()).Has(names.HintDestructor)) {
		d.log.Cleanups = append(d.log.Cleanups, evidence.SlotPlace{
			Slot: ownedSlot(p, t.A), Place: p.Keep(e.Site), Untested: !t.Is(term.Examined), Awaited: ir.Name(p.Terms.Get(e.Other).Value),
		})
	}
}

// hidesFailure reports whether the path returns an object, as if all were well, with a global dangling.
func hidesFailure(p *event.Path, m *state.Mark) bool {
	return p.Terms.Get(m.Holder).Path != 0 && p.Code.Expand(p.Code.Function.Result).Outer() == ir.Pointer && !p.ResultValues().Has(0)
}

var mainName = ir.Hash("main")

// isSettled reports whether the path has dealt with a pointer that a failed callee left dangling.
func isSettled(p *event.Path, m *state.Mark) bool {
	held := p.Peek(m.Holder)
	if held != m.Term && !p.Terms.Is(held, term.Blurred) || p.Code.Function.Name == mainName {
		return true
	}
	for address := m.Holder; ; address = p.Terms.Get(address).A {
		t := p.Terms.Get(address)
		if ended, marked := p.Mark(address); marked && ended.Status.Ended() {
			return true
		}
		if t.Kind < term.Load {
			// Nobody else has seen an object that this function made.
			return t.Kind == term.Local || t.Kind == term.Fresh && !t.Is(term.Blurred) && p.HolderOf(address) == 0
		}
	}
}

// mostFieldsOfAValue is the size up to which a record is a mere value, such as a counted string, that many others hold.
const mostFieldsOfAValue = 3

// ownedSlot tells the field of a global, or of a value in another record, from the same field of any other.
func ownedSlot(p *event.Path, address term.ID) link.Slot {
	t := p.Terms.Get(address)
	if p.Terms.KindOf(t.Object) == term.Global {
		return link.Slot{Name: t.Path}
	}
	if outer := p.Terms.Get(t.A); t.Kind == term.Field && outer.Kind == term.Field && !outer.Is(term.Overlaid) {
		if record := p.Code.Program.Record(p.Code.Unit, ir.Type{Kind: ir.Struct, Base: t.Slot.Record}); record != nil && len(record.Fields) <= mostFieldsOfAValue {
			return link.Slot{Record: link.Combine(outer.Slot.Record, outer.Slot.Name), Name: t.Slot.Name}
		}
	}
	return t.Slot
}

// isMadeHere reports whether a value is the result of a call, or was stored through an out-parameter of one.
func isMadeHere(p *event.Path, value term.ID) bool {
	t := p.Terms.Get(value)
	return t.MayBeNew() || t.Kind == term.Load && t.B != 0 && p.Terms.Get(t.A).Fill != 0
}

// isReplacedElsewhere reports whether the function, when it succeeds, puts new memory in place of what
// it has released from a field. The object was then in use before the call, and is destroyed after it.
func isReplacedElsewhere(p *event.Path, m *state.Mark, holder term.ID) bool {
	old := p.EntryValue(holder)
	if p.Terms.Is(old, term.Internal) || p.Terms.KindOf(holder) != term.Field || isInArray(p, holder) || p.Site(m.Site).Subject == 0 {
		return false
	}
	for exit := range p.Exits() {
		if value := exit.Cell(holder); exit.Failure() == 0 && exit.IsMarked(old) && p.Terms.KindOf(value) == term.Fresh && !exit.IsMarked(value) {
			return true
		}
	}
	return false
}

// resetsFlagBeside reports whether the path has set a number in the same object to 0, which may say that the field is empty.
func resetsFlagBeside(p *event.Path, field term.ID) bool {
	for c := range p.Cells() {
		if p.Terms.ObjectOf(c.Address) == p.Terms.ObjectOf(field) && p.Terms.IsNull(c.Value) && p.Terms.Get(c.Value).Site == 0 {
			return true
		}
	}
	return false
}

// isInArray reports whether the address lies in an element of an array, whose live part is mostly told by a count.
func isInArray(p *event.Path, address term.ID) bool {
	t := p.Terms.Get(address)
	return t.Kind == term.Element || t.Is(term.Indexed) || t.Kind == term.Field && isInArray(p, t.A)
}

func isInCountedArray(p *event.Path, address term.ID) bool {
	t := p.Terms.Get(address)
	return t.Kind == term.Element && p.Terms.KindOf(t.B) != term.Const || t.Kind == term.Field && isInCountedArray(p, t.A)
}
