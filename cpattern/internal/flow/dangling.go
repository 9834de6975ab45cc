package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/names"
)

// A slot that a failure leaves released and still set is a bug once a rule finds a cleanup that trusts it.

// hidesFailure reports whether the path returns an object, as if all were well, with a global dangling.
func (a *Analyzer) hidesFailure(s *state, m *mark) bool {
	return a.term(m.holder).path != 0 && a.Expand(a.Function.Result).Outer() == ir.Pointer && !a.resultValues(s).has(0)
}

var mainName = ir.Hash("main")

// isSettled reports whether the path has dealt with a pointer that a failed callee left dangling.
func (a *Analyzer) isSettled(s *state, m *mark) bool {
	held := a.peek(s, m.holder)
	if held != m.term && !a.term(held).is(flagBlurred) || a.Function.Name == mainName {
		return true
	}
	for address := m.holder; ; address = a.term(address).A {
		t := a.term(address)
		if ended := s.mark(address); ended != nil && ended.status.ended() {
			return true
		}
		if t.Kind < kindLoad {
			// Nobody else has seen an object that this function made.
			return t.Kind == kindLocal || t.Kind == kindFresh && !t.is(flagBlurred) && a.holderOf(s, address) == 0
		}
	}
}

// ownedSlot tells the field of a global from the same field of any other record.
func (a *Analyzer) ownedSlot(address TermID) link.Slot {
	if t := a.term(address); a.term(t.object).Kind == kindGlobal {
		return link.Slot{Name: t.path}
	}
	return a.term(address).slot
}

// isMadeHere reports whether a value is the result of a call, or was stored through an out-parameter of one.
func (a *Analyzer) isMadeHere(value TermID) bool {
	t := a.term(value)
	return t.Kind == kindFresh && !t.is(flagBlurred) || t.Kind == kindLoad && t.B != 0 && a.term(t.A).fill != 0
}

// isReplacedElsewhere reports whether the function, when it succeeds, puts new memory in place of what
// it has released from a field. The object was then in use before the call, and is destroyed after it.
func (a *Analyzer) isReplacedElsewhere(m mark, holder TermID, exits []*state) bool {
	old := a.intern(Node{Kind: kindLoad, A: holder})
	return a.term(old).fromEntry() && a.term(holder).Kind == kindField && !a.isInArray(holder) &&
		a.sites[m.site].subject != 0 && slices.ContainsFunc(exits, func(s *state) bool {
		value := s.cell(holder)
		return s.failure == 0 && s.mark(old) != nil && a.term(value).Kind == kindFresh && s.mark(value) == nil
	})
}

// resetsFlagBeside reports whether the path has set a number in the same object to 0, which may say that the field is empty.
func (a *Analyzer) resetsFlagBeside(s *state, field TermID) bool {
	return slices.ContainsFunc(s.cells, func(c cell) bool {
		return a.term(c.address).object == a.term(field).object && a.isNull(c.value) && a.term(c.value).site == 0
	})
}

// isInArray reports whether the address lies in an element of an array, whose live part is mostly told by a count.
func (a *Analyzer) isInArray(address TermID) bool {
	t := a.term(address)
	return t.Kind == kindElement || t.is(flagIndexed) || t.Kind == kindField && a.isInArray(t.A)
}

func (a *Analyzer) isInCountedArray(address TermID) bool {
	t := a.term(address)
	return t.Kind == kindElement && a.term(t.B).Kind != kindConst || t.Kind == kindField && a.isInCountedArray(t.A)
}

func (a *Analyzer) observeDangling(m mark, holder TermID, dangling SlotEvent, hidden bool) {
	// The cleanup of globals mostly waits on a flag that only a successful init sets.
	doubtful := a.term(holder).path != 0 && !hidden || a.isInCountedArray(holder)
	// A mere copy of the pointer, in some other record, is not what a destructor releases.
	if from, named := a.Slot(a.sites[m.site].subject); named && from != a.term(holder).slot {
		return
	}
	if slot := a.ownedSlot(holder); slot.Name != 0 && (a.isMadeHere(m.term) || dangling.Replaced) && m.status == released && a.Function.Name != mainName &&
		a.term(a.root(holder)).fromEntry() && !slices.ContainsFunc(a.result.Danglings, func(d SlotEvent) bool { return d.Event == dangling.Event }) {
		dangling.Slot, dangling.Resource, dangling.Doubtful = slot, m.resource, doubtful
		a.result.Danglings = append(a.result.Danglings, dangling)
	}
}

// observeCleanup notes a release that is made only if the slot is set, as its author expects it not always to be,
// and any release by a function that is named as a destructor.
func (a *Analyzer) observeCleanup(n need, event int32) {
	t := a.term(n.target)
	if n.Kind == release && t.Kind == kindLoad && a.term(t.A).slot.Name != 0 && n.site.subject != 0 && (t.is(flagExamined) || a.hintsIn(a.Function.Name).Has(names.HintDestructor)) {
		a.result.Cleanups = append(a.result.Cleanups, SlotEvent{Slot: a.ownedSlot(t.A), Event: event, Untested: !t.is(flagExamined)})
	}
}
