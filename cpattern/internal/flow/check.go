package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/names"
)

type accessKind uint8

const (
	dereference accessKind = iota
	handOver               // to a function that takes it as a live object, but may accept null
	release
	lockUse
	destruction // in place
	accessKinds
)

// access is one use of a value, by this function or by one that it calls.
type access struct {
	Access
	target TermID
	// pointer is what is released, when target is only a member of it.
	pointer TermID
	site    site
	// For a callee's need: the call, and the need's guards. Via are further calls on the way to it.
	call   *instance
	guards []Guard
	via    []EventRef
	// assumed is the verdict on the guards of those further calls.
	assumed verdict
}

// need is an access that callers must check, as its target comes from the entry state.
type need struct {
	Access
	target, pointer TermID
	site            site
	guards          guardList
}

// hazard is why an access is wrong.
type hazard struct {
	kind  MisuseKind
	cause siteID
	mark  *mark
}

// check reports the access if it is a misuse, and otherwise leaves it for callers to check.
func (a *Analyzer) check(s *state, use *access) {
	if use.Kind == release {
		use.pointer = a.outerPointer(use.target)
		use.target = a.releasedObject(use.target, use.Resource)
	}
	if h := a.findHazard(s, use); h.kind != noMisuse {
		a.report(s, use, h)
		return
	}
	if len(s.marks) > 0 {
		a.observeOrder(s, use)
	}
	if use.via == nil {
		a.require(s, use)
	}
}

// releasedObject returns the object that ends when the pointer is released: a first member stands for its record.
func (a *Analyzer) releasedObject(pointer TermID, resource Resource) TermID {
	for t := a.term(pointer); resource != Descriptor; t = a.term(pointer) {
		if t.Kind != kindContainer && (t.Kind != kindField || t.is(flagNotFirst)) && (resource != Memory || !a.isHeader(t)) {
			break
		}
		pointer = t.A
	}
	return pointer
}

// isHeader reports whether the address lies before its base, where an allocator keeps what it knows of the block.
func (a *Analyzer) isHeader(address *term) bool {
	return address.Kind == kindElement && a.isSubtracted(address.B)
}

func (a *Analyzer) isSubtracted(index TermID) bool {
	switch t := a.term(index); t.Kind {
	case kindConst:
		return t.Value < 0
	case kindOffset:
		return t.Value < 0 && a.isSubtracted(t.A)
	default:
		return t.Op == ir.OpNeg || t.Op == ir.OpAdd && a.isSubtracted(t.A) && a.isSubtracted(t.B)
	}
}

// outerPointer returns the pointer if it comes from container_of, which callers must redo on their own terms.
func (a *Analyzer) outerPointer(pointer TermID) TermID {
	for a.term(pointer).Kind == kindField {
		pointer = a.term(pointer).A
	}
	if a.term(pointer).Kind == kindContainer {
		return pointer
	}
	return 0
}

func (a *Analyzer) findHazard(s *state, use *access) hazard {
	object := a.term(use.target).object
	if use.Resource == Descriptor {
		object = use.target
	}
	if t := a.term(object); t.is(flagUnset|flagAcquired|flagFailure) || t.Kind == kindConst {
		if kind := a.findBlank(s, use, object); kind != noMisuse {
			return hazard{kind: kind, cause: a.term(object).site}
		}
	}
	if use.Kind == destruction {
		if held := a.peek(s, use.target); a.term(held).is(flagUnset) && !a.hasCellsIn(s, use.target) && s.knowsItFailed() {
			return hazard{kind: ReleasedUnset, cause: a.term(held).site}
		}
	}
	for i := range s.marks {
		m := &s.marks[i]
		if !m.status.ended() || m.reported || !a.inside(use.target, m.term) || !a.isCertain(s, m) || a.isAbsent(s, m.term, m.resource) {
			continue
		}
		// A release that is its own loop's condition is being retried.
		if kind := a.misuseOf(m, use); kind != noMisuse && (!a.inCondition || a.sites[m.site].expr != use.site.expr) {
			return hazard{kind: kind, cause: m.site, mark: m}
		}
	}
	return hazard{}
}

func (a *Analyzer) hasCellsIn(s *state, address TermID) bool {
	return slices.ContainsFunc(s.cells, func(c cell) bool { return a.inside(c.address, address) })
}

func (s *state) knowsItFailed() bool { return s.failure != 0 && s.latestDoubt() == 0 }

// findBlank finds the misuses of values that are unset or null.
func (a *Analyzer) findBlank(s *state, use *access, object TermID) MisuseKind {
	t := a.term(object)
	switch {
	case t.is(flagUnset):
		if (use.Kind == release || use.Teardown) && (s.knowsItFailed() || a.releasesOutput(s, use, object)) && !a.behindNull(s, t.A) && !a.isLink(object) {
			return ReleasedUnset
		}
	case !a.valuesOf(s, object).isZero():
	case use.Resource == Descriptor:
		if use.Kind == release && t.is(flagZeroFill) && s.knowsItFailed() {
			return ClosedZero
		}
	case use.Kind == dereference && t.is(flagWiped):
		return PointerWiped
	case use.Kind == dereference && t.is(flagCleared) && !use.Wary && !a.isReachedByCount(use):
		return UsedAfterClearing
	case (use.Kind == release || use.Kind == destruction) && !use.AcceptsNull, use.Kind == dereference && use.Teardown:
		if t.site != 0 && s.knowsItFailed() && !t.is(flagAskedOf) && (t.Kind == kindConst || t.is(flagExamined)) {
			return ReleasedNull
		}
	}
	return noMisuse
}

// releasesOutput reports whether a callee that fails releases what an out-parameter held, which is a variable that nobody set.
func (a *Analyzer) releasesOutput(s *state, use *access, value TermID) bool {
	t := a.term(value)
	return use.Failing && use.Kind == release && s.latestDoubt() == 0 && t.is(flagUnset) && t.Kind == kindLoad && a.term(t.A).Kind == kindLocal
}

func (a *Analyzer) isCertain(s *state, m *mark) bool {
	if m.certainty == guarded {
		return a.judgeAll(s, a.guardsOf(m.guards)) == holds
	}
	return m.certainty == definite
}

func (a *Analyzer) misuseOf(m *mark, use *access) MisuseKind {
	same := use.target == m.term
	switch m.status {
	case released:
		if (m.resource == Descriptor) != (use.Resource == Descriptor) {
			return noMisuse
		}
		if use.Kind == release && same {
			if m.embedded && use.Resource == Memory {
				return noMisuse // the library ended the handle, and its user frees the record around it
			}
			return ReleasedTwice
		}
		if m.resource == Mapping && use.Kind == release {
			return noMisuse // it is given back in pieces
		}
		return UsedAfterRelease
	case destroyed:
		if same && use.Kind == destruction && m.resource == Lock {
			return ReleasedTwice
		}
		if same && use.Kind == lockUse {
			return UsedAfterRelease
		}
	case dropped:
		if m.resource == Library && !same {
			return UsedAfterRelease
		}
		// A function that is handed an object may own any number of references to it.
		if same && use.Kind == release && a.term(m.term).Kind != kindParam {
			return ReleasedTwice
		}
	case orphaned:
		if same && use.Kind != dereference {
			return ParentReleased
		}
	default:
	}
	return noMisuse
}

// require keeps, for each value and kind of access, the access that has the fewest guards.
func (a *Analyzer) require(s *state, use *access) {
	target := use.target
	if use.Kind == dereference || use.Kind == handOver && use.Resource != Descriptor && !a.isChild(target) {
		target = a.term(target).object
	}
	t := a.term(target)
	if !t.fromEntry() || t.loads > maxLoads || !t.is(flagParam|flagGlobal) || t.Kind == kindGlobal && use.Kind < lockUse ||
		t.Kind == kindOffset || t.Kind == kindOperation {
		return
	}
	if s.latestDoubt() != 0 || use.Kind >= lockUse && (a.isStale(s, target) || !a.term(a.peek(s, target)).fromEntry()) {
		return // the path may not exist, or the lock may have been made anew
	}
	t = a.term(target)
	index := t.needs[use.Kind]
	if use.Kind == handOver && t.needs[dereference] != 0 && a.needs[t.needs[dereference]-1].guards.size() == 0 {
		return
	}
	if index != 0 && a.needs[index-1].guards.size() <= min(a.countGuards(s)+len(use.guards), maxGuards) || index == 0 && len(a.needs) >= 8*maxNeeds {
		return
	}
	if m := s.mark(target); m != nil && (m.status.ended() || m.status == initialized) || a.judgeCall(s, use.call, use.guards) >= forgotten {
		return
	}
	// The path on which it is null has the fewest guards, and must not stand for the others.
	if a.isAbsent(s, target, use.Resource) || slices.Contains(a.openBuffer, fact{target, zero}) {
		return
	}
	n := need{Access: use.Access, target: target, pointer: use.pointer, site: use.site, guards: a.saveGuards(s, a.openBuffer)}
	n.Failing = n.Failing || s.knowsItFailed()
	n.Wary = n.Wary || n.guards.size() == maxGuards || a.isLink(target) || a.isReachedByCount(use) ||
		(a.term(target).loads > 0 || a.term(target).is(flagAskedOf)) && slices.ContainsFunc(s.facts, func(f fact) bool { return a.term(f.term).Op == ir.OpCall })
	n.site.forwarded = a.term(a.term(target).object).Kind == kindParam && use.Kind < lockUse || a.term(a.releasedObject(target, Lock)).Kind == kindParam
	if index != 0 {
		a.needs[index-1] = n
		return
	}
	a.needs = append(a.needs, n)
	a.term(target).needs[use.Kind] = int16(len(a.needs))
}

// isReachedByCount reports whether the access is to an array's element or to a list's entry, of which a null pointer has none.
func (a *Analyzer) isReachedByCount(use *access) bool {
	for at := a.term(use.target); use.Kind == dereference; at = a.term(at.A) {
		if at.Kind == kindContainer || at.Kind != kindField && at.is(flagIndexed) && len(a.loops) > 0 {
			return true
		}
		if !at.isInterior() {
			break
		}
	}
	return false
}

var nextName, prevName = ir.Hash(names.ListLinks[0]), ir.Hash(names.ListLinks[1])

func isLinkName(field ir.Name) bool { return field == nextName || field == prevName }

// isLink reports whether the value was read from a list's link. Lists are set up in more ways than we can follow.
func (a *Analyzer) isLink(value TermID) bool {
	t := a.term(value)
	return t.Kind == kindLoad && isLinkName(t.slot.Name)
}

var standardStreams = []ir.Name{ir.Hash("stdin"), ir.Hash("stdout"), ir.Hash("stderr")}

// isStandardStream recognizes the streams whose storage outlasts fclose. Programs close them to be quiet.
func (a *Analyzer) isStandardStream(address TermID) bool {
	return a.term(address).Kind == kindGlobal && slices.Contains(standardStreams, a.term(address).path)
}

func (a *Analyzer) isListHead(container TermID) bool {
	for a.term(container).Kind == kindContainer {
		container = a.term(container).A
	}
	return a.term(container).is(flagNotFirst)
}

// end gives a value a status that ends it, unless a reference or an earlier end outweighs that.
func (a *Analyzer) end(s *state, m mark) {
	if m.status != destroyed {
		m.embedded = m.resource == Handle && a.term(m.term).Kind == kindField
		m.term, m.pointer = a.releasedObject(m.term, m.resource), a.outerPointer(m.term)
		// The record around some other member is what a list's head looks like to a loop that we entered wrongly.
		if m.pointer != 0 && a.isListHead(m.pointer) {
			return
		}
		if kind := a.term(m.term).Kind; !a.isWritable(m.term) || kind == kindLocal || kind == kindGlobal {
			return
		}
		// We would not see the store that resets a place whose address was worked out as a number.
		if origin := a.term(m.term).Node; origin.Kind == kindLoad && (!a.isWritable(origin.A) || a.isStandardStream(origin.A)) {
			return
		}
	}
	if a.term(m.term).is(flagUnset) || a.isAbsent(s, m.term, m.resource) {
		return
	}
	m.trail, m.tick = s.trail, a.tick+1
	// We do not know counts, so a release behind a decrement may be one that never happens.
	if s.lastReference != 0 && a.decides(s.lastReference) {
		m.certainty = perhaps
	}
	if old := s.mark(m.term); old != nil {
		switch {
		case old.status == retained:
			m.certainty = perhaps
		case old.status == released && old.certainty <= m.certainty, old.status == m.status && old.certainty < m.certainty:
			return
		}
	}
	s.setMark(m)
	if m.status == dropped || m.certainty > pending {
		return
	}
	for _, t := range s.ties {
		if t.parent == m.term && s.mark(t.child) == nil {
			orphan := m
			orphan.term, orphan.status, orphan.holder = t.child, orphaned, 0
			s.setMark(orphan)
		}
	}
}
