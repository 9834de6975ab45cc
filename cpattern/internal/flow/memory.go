package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// Different terms are taken to be different addresses. forgetHolders makes up for the
// aliases that matter most: the links of a list, and an object's pointer back to its owner.

// load returns what the address holds.
func (a *Analyzer) load(s *state, address TermID) TermID {
	if value := s.cell(address); value != 0 {
		return value
	}
	if a.isStale(s, address) {
		value := a.forgotten(address)
		a.term(value).slot = a.term(address).slot
		s.setCell(address, value)
		return value
	}
	return a.background(s, address)
}

// peek is load for when the state must not change.
func (a *Analyzer) peek(s *state, address TermID) TermID {
	if value := s.cell(address); value != 0 {
		return value
	}
	if a.isStale(s, address) {
		return a.forgotten(address)
	}
	return a.background(s, address)
}

// background returns what an address holds when nothing was stored at exactly it.
func (a *Analyzer) background(s *state, address TermID) TermID {
	exact := true
	for at := address; ; {
		t := a.term(at)
		if t.fill != 0 {
			if fill := s.cell(t.fill); fill != 0 {
				return a.loadFromFill(address, fill, exact)
			}
		}
		switch t.Kind {
		case kindField:
			if t.is(flagOverlaid) {
				if other := a.overlayOf(s, at); other != 0 {
					return a.intern(Node{Kind: kindLoad, A: address, B: other})
				}
				exact = false
			}
			if whole := s.cell(t.A); whole != 0 {
				return a.loadFromFill(address, whole, false)
			}
		case kindElement:
			exact = exact && (a.term(t.B).Kind == kindConst || a.isUntouchedElement(s, at))
		case kindContainer:
			exact = false
		case kindLocal:
			return a.loadFromFill(address, a.unsetLocal(at), exact)
		default:
			return a.intern(Node{Kind: kindLoad, A: address})
		}
		at = t.A
	}
}

// isUntouchedElement reports whether an element of a local array is, whatever its index, none of those that were written.
func (a *Analyzer) isUntouchedElement(s *state, element TermID) bool {
	array, indexes := a.term(element).A, a.valuesOf(s, a.term(element).B)
	return a.term(array).Kind == kindLocal && indexes.Low > 0 && !slices.ContainsFunc(s.cells, func(c cell) bool {
		return a.term(c.address).Kind != kindFill && a.inside(c.address, array) && !indexes.excludes(a.valuesOf(s, a.indexIn(c.address, array)))
	})
}

// loadFromFill trusts zeroed or unset memory only at an exact address: any other may have been written.
func (a *Analyzer) loadFromFill(address, fill TermID, exact bool) TermID {
	blank := a.term(fill).is(flagUnset) || a.isNull(fill)
	switch {
	case blank && !exact:
		fill = a.intern(Node{Kind: kindFresh, Value: -1})
	case a.isNull(fill):
		return fill
	}
	return a.intern(Node{Kind: kindLoad, A: address, B: fill})
}

func (a *Analyzer) unsetLocal(local TermID) TermID {
	id := a.intern(Node{Kind: kindFresh, Value: -2, A: local})
	if !a.term(id).is(flagUnset) {
		at := a.site(site{local: int32(a.term(local).Value) + 1})
		a.term(id).flags, a.term(id).site = flagInternal|flagUnset, at
	}
	return id
}

// store writes a scalar, or a record as a whole.
func (a *Analyzer) store(s *state, address, value TermID) {
	t := a.term(address)
	if t.Kind != kindLocal {
		a.noteWrite(address)
		if v := a.term(value); t.slot.Name != 0 && v.Kind != kindConst {
			v.slot = t.slot
		}
		if len(s.marks) > 0 && a.isNull(value) {
			value = a.noteClearing(s, address, value)
		}
		a.blurAliases(s, address)
	}
	if a.term(address).is(flagHasMembers) {
		a.erase(s, address, true)
	}
	s.setCell(address, value)
	if object := a.term(value).object; a.term(object).Kind == kindLocal && a.term(a.term(address).object).Kind != kindLocal {
		a.blurBlank(s, object) // whoever finds the pointer may fill it in
	}
}

// noteClearing returns a null that remembers the release, if the address holds a released pointer.
func (a *Analyzer) noteClearing(s *state, address, null TermID) TermID {
	m := s.mark(a.peek(s, address))
	if m == nil || !m.grounds() || m.status != released || m.certainty != definite || m.resource == Descriptor {
		return null
	}
	return a.nullFrom(m.site, flagCleared)
}

// blurAliases forgets the elements that a store through a computed index may hit.
func (a *Analyzer) blurAliases(s *state, address TermID) {
	for at := address; a.term(at).isInterior(); at = a.term(at).A {
		n := a.term(at).Node
		if a.term(at).is(flagOverlaid) {
			a.forgetOverlaid(s, at)
		}
		if n.Kind != kindElement || a.term(n.B).Kind == kindConst {
			continue
		}
		a.blurBlank(s, n.A)
		for _, m := range s.marks {
			if held := a.term(m.term).Node; held.Kind == kindLoad && held.A != address && a.inside(held.A, n.A) && s.cell(held.A) == 0 {
				s.setCell(held.A, a.peek(s, held.A))
			}
		}
		indexBase, _ := a.split(n.B)
		for i, c := range s.cells {
			if !a.inside(c.address, n.A) || a.term(c.address).atoms != a.term(address).atoms || a.term(c.address).Kind == kindFill {
				continue
			}
			if otherBase, _ := a.split(a.indexIn(c.address, n.A)); otherBase != indexBase {
				s.cells[i].value = a.forgotten(c.address)
			}
		}
	}
}

// forgetOverlaid forgets the other members of the union that this one is in.
func (a *Analyzer) forgetOverlaid(s *state, member TermID) {
	for i, c := range s.cells {
		if a.overlays(c.address, member) {
			s.cells[i].value = a.forgotten(c.address)
		}
	}
}

// overlays reports whether the address lies in another member of the union that this one is in.
func (a *Analyzer) overlays(address, member TermID) bool {
	for at := address; at != member && a.term(at).isInterior(); at = a.term(at).A {
		if a.term(at).A == a.term(member).A && a.term(at).is(flagOverlaid) {
			return true
		}
	}
	return false
}

// overlayOf returns an unknown value for a member of a union that was written through another, or 0.
func (a *Analyzer) overlayOf(s *state, member TermID) TermID {
	for _, c := range s.cells {
		if a.overlays(c.address, member) {
			return a.intern(Node{Kind: kindFresh, Value: -3, A: c.value})
		}
	}
	return 0
}

// indexIn returns the index of the array's element that holds the address.
func (a *Analyzer) indexIn(address, array TermID) TermID {
	for ; address != array; address = a.term(address).A {
		if t := a.term(address); t.Kind == kindElement && t.A == array {
			return t.B
		}
	}
	return a.constant(0)
}

// blurBlank stops taking the unwritten parts of an object to be zero or unset.
func (a *Analyzer) blurBlank(s *state, address TermID) {
	if rest := a.background(s, address); a.isNull(rest) || a.term(rest).is(flagUnset) {
		s.setCell(a.fillKey(address), a.forgotten(address))
		a.blurNulls(s, address)
	}
}

// blurNulls keeps the nulls in an object from grounding a report, once the counts and flags that went with them are forgotten.
func (a *Analyzer) blurNulls(s *state, object TermID) {
	from, _ := s.findCell(object)
	for i := from; i < len(s.cells); i++ {
		if c := s.cells[i]; a.isNull(c.value) && a.term(c.value).flags == 0 && a.inside(c.address, object) {
			s.cells[i].value = a.constant(0)
		}
	}
}

// erase removes the cells inside what the address points to: all, or only those of its members.
func (a *Analyzer) erase(s *state, address TermID, membersOnly bool) {
	from, _ := s.findCell(address)
	kept := slices.DeleteFunc(s.cells[from:], func(c cell) bool {
		if !a.inside(c.address, address) {
			return false
		}
		if !membersOnly {
			return true
		}
		step := c.address
		for step != address && a.term(step).A != address {
			step = a.term(step).A
		}
		return step != address && a.term(step).Kind == kindField
	})
	s.cells = s.cells[:from+len(kept)]
	if len(s.marks) > 0 {
		s.marks = slices.DeleteFunc(s.marks, func(m mark) bool {
			return (m.status == destroyed || m.status == orphaned && m.term != a.term(m.term).object) && a.inside(m.term, address)
		})
	}
}

// overwrite gives everything that the pointer leads to one value: null, unset or unknown.
func (a *Analyzer) overwrite(s *state, pointer, fill TermID) {
	if !a.isWritable(pointer) {
		return
	}
	a.noteWrite(pointer)
	a.blurAliases(s, pointer)
	a.erase(s, pointer, false)
	s.setCell(a.fillKey(pointer), fill)
}

func (a *Analyzer) isWritable(pointer TermID) bool {
	switch a.term(a.term(pointer).object).Kind {
	case kindParam, kindGlobal, kindLocal, kindFresh, kindLoad:
		return true
	default:
		return false
	}
}

// clobber forgets what unknown code that is given the pointer could change.
func (a *Analyzer) clobber(s *state, pointer TermID) {
	var room [8]TermID
	reached := append(room[:0], pointer)
	for i := 0; i < len(reached); i++ {
		pointer = reached[i]
		from, _ := s.findCell(pointer)
		for _, c := range s.cells[from:] {
			if v := a.term(c.value); a.inside(c.address, pointer) && !v.is(flagBlurred) && a.term(c.address).Kind != kindFill &&
				(v.isInterior() || v.fill != 0 || v.is(flagHasMembers) || v.Kind == kindLocal || a.isRecordParameter(v)) && !slices.Contains(reached, c.value) {
				reached = append(reached, c.value)
			}
		}
		a.overwrite(s, pointer, a.forgotten(pointer))
		// Code that is given a record's first member may know what it is a member of.
		if record := a.releasedObject(pointer, Handle); record != pointer {
			a.blurBlank(s, record)
		}
	}
}

func (a *Analyzer) isRecordParameter(t *term) bool {
	if t.Kind != kindParam {
		return false
	}
	declared := a.Expand(a.Function.Params[t.Value])
	return declared.Kind == ir.Struct && link.Depth(declared) == 1 && !declared.Const
}

// forgetHolders is for an object that was just released. If a store went through one of the
// object's own pointers, it may have reached the very place that the object was found in.
func (a *Analyzer) forgetHolders(s *state, c *call, object TermID) {
	var atoms uint64
	var room [8]TermID
	neighbours, unlinked := room[:0], false
	for _, stored := range s.cells {
		if place := a.term(stored.address); place.object == object && a.term(stored.value).Kind == kindFresh && stored.value != object &&
			(isLinkName(place.slot.Name) || a.term(stored.value).is(flagBlurred)) {
			neighbours = append(neighbours, stored.value)
		}
	}
	for _, stored := range s.cells {
		written := a.term(stored.address)
		if through := a.term(written.object); through.Kind == kindLoad && a.term(through.A).object == object || written.Kind == kindField && slices.Contains(neighbours, written.object) {
			if written.Kind == kindField {
				atoms, unlinked = atoms|written.atoms, unlinked || isLinkName(written.slot.Name)
			} else {
				atoms = ^uint64(0)
			}
		}
	}
	if atoms == 0 {
		return
	}
	a.forgetPlaces(s, object, atoms)
	// Nor is an item that was taken from between two others the one that a variable for the list's head holds.
	if unlinked && slices.Contains(c.values, object) {
		for i, held := range s.cells {
			if place := a.term(held.address).Node; held.value == object && place.Kind == kindLocal && !a.namesLocal(c.id, []TermID{held.address}) {
				s.cells[i].value = a.forgotten(held.address)
			}
		}
	}
}

// forgetPlaces forgets the places other than variables that hold the object and have one of the atoms.
func (a *Analyzer) forgetPlaces(s *state, object TermID, atoms uint64) {
	for i, c := range s.cells {
		if place := a.term(c.address); a.term(c.value).object == object && place.Kind != kindLocal && place.atoms&atoms != 0 {
			s.cells[i].value = a.forgotten(c.address)
		}
	}
	if origin := a.term(object).Node; origin.Kind == kindLoad && a.term(origin.A).Kind != kindLocal &&
		a.term(origin.A).atoms&atoms != 0 && a.peek(s, origin.A) == object {
		a.noteWrite(origin.A)
		s.setCell(origin.A, a.forgotten(origin.A))
	}
}
