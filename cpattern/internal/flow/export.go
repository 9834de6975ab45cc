package flow

import (
	"cmp"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// summarize turns the states at the function's exits, and the needs met on the way, into its summary.
func (a *Analyzer) summarize() {
	exits := a.fuseExits(a.withoutFatalFailures(a.exits))
	failures := a.failureValues(exits)
	var blind *state
	if len(exits) > 1 {
		a.assumeOutputs(exits, failures)
		blind = a.fuseBlind(exits, failures)
		if !slices.ContainsFunc(exits, a.isDistinctive) {
			a.spare = append(a.spare, exits...)
			exits, blind = []*state{blind}, nil
		}
	}

	for _, s := range exits {
		a.collect(s, nil)
	}
	if blind != nil {
		a.collect(blind, nil)
	}

	a.stamp++
	summary := &a.result.Summary
	summary.MayLeave = len(exits) > 0 && !slices.ContainsFunc(exits, func(s *state) bool { return !s.mayHaveLeft })
	summary.Terms = append(a.termBuffer[:0], SummaryTerm{})
	for _, s := range exits {
		summary.Cases = append(summary.Cases, a.exportCase(s, exits, len(exits) > 1 && a.resultValues(s).within(failures)))
	}
	if blind != nil {
		summary.Blind = []Case{a.exportCase(blind, nil, false)}
		a.discard(blind)
	}
	a.exportNeeds()
	a.exportGlobals()
	a.exportObservations()
	a.termBuffer, summary.Terms = summary.Terms, slices.Clone(summary.Terms)
	a.spare = append(a.spare, exits...)
}

func (a *Analyzer) isCaseGuard(id TermID) bool {
	t := a.term(id)
	return t.fromEntry() && t.loads <= 2 && t.size <= 8
}

// isTelling reports whether a store is one that a caller's findings can rest on.
func (a *Analyzer) isTelling(s *state, c cell) bool {
	place, value := a.term(c.address), a.term(c.value)
	return value.is(flagAcquired|flagUnset) || value.Kind == kindConst || value.Kind == kindFunction || s.mark(c.value) != nil ||
		place.Kind == kindParam || place.Kind == kindFill && a.term(place.A).Kind == kindParam && place.path == 0
}

// holderOf returns an address that outlives the function and still holds the value, or 0.
func (a *Analyzer) holderOf(s *state, value TermID) TermID {
	holds := func(address TermID) bool {
		t := a.term(address)
		return a.term(a.root(address)).Kind != kindLocal && t.Kind != kindFill && !s.isEnded(t.object)
	}
	for _, c := range s.cells {
		if c.value == value && holds(c.address) {
			return c.address
		}
	}
	if t := a.term(value).Node; t.Kind == kindLoad && holds(t.A) && a.peek(s, t.A) == value {
		return t.A
	}
	return 0
}

// export returns the summary's term for one of the function's. What callers cannot name becomes an unknown value.
func (a *Analyzer) export(id TermID) TermID {
	t := a.term(id)
	if id == 0 || t.stamp == a.stamp {
		return t.copy
	}
	exported := SummaryTerm{Node: t.Node}
	switch {
	case t.Kind == kindConst:
		exported = SummaryTerm{Node: Node{Kind: kindConst, Value: t.Value}, Flags: t.flags & flagZeroFill}
	case t.Kind == kindFresh:
		exported = SummaryTerm{Node: Node{Kind: kindFresh}, Flags: t.flags & (flagBlurred | flagAcquired | flagUnset | flagFailure), Resource: t.resource}
	case t.Kind == kindLocal, !t.isInterior() && (!t.fromEntry() || t.loads > maxLoads):
		exported = SummaryTerm{Node: Node{Kind: kindFresh}, Flags: t.flags & flagBlurred}
	case t.Kind >= kindLoad:
		exported.Record, exported.Flags = t.slot.Record, t.flags&(flagNotFirst|flagOverlaid)
		exported.A, exported.B = a.export(t.A), a.export(t.B)
		if t.Kind != kindField {
			exported.Record = 0
		}
	}
	a.result.Terms = append(a.result.Terms, exported)
	t.stamp, t.copy = a.stamp, TermID(len(a.result.Terms)-1)
	return t.copy
}

func (a *Analyzer) exportGuards(facts []fact) []Guard {
	if len(facts) == 0 {
		return nil
	}
	guards := make([]Guard, len(facts))
	for i, f := range facts {
		guards[i] = Guard{a.export(f.term), f.values}
	}
	return guards
}

func (a *Analyzer) exportCase(s *state, siblings []*state, failure bool) Case {
	k := Case{Failure: failure, Refusal: failure && s.lacksArgument, Values: a.resultValues(s)}
	if failure {
		k.Exit = a.keep(site{block: int32(a.trail[s.trail].block) + 1})
	}
	result := s.cell(a.resultAddress())
	if t := a.term(result); t.fromEntry() || t.isInterior() || t.is(flagAcquired) || t.fill != 0 || s.mark(result) != nil || a.holderOf(s, result) != 0 {
		k.Result = a.export(result)
	}
	a.exportEffects(s, siblings, &k)
	k.Stores = a.exportStores(s)
	for _, t := range s.ties {
		k.Ties = append(k.Ties, Tie{a.export(t.child), a.export(t.parent)})
	}
	for _, f := range s.facts {
		if t := a.term(f.term); a.isCaseGuard(f.term) {
			list := &k.Guards
			if !t.is(flagTested) {
				list = &k.Asserted
			}
			if len(*list) < maxCaseGuards {
				*list = append(*list, Guard{a.export(f.term), f.values})
			}
		} else if !t.fromEntry() && t.stamp == a.stamp && a.result.Terms[t.copy].Kind == kindFresh {
			k.Facts = append(k.Facts, Guard{t.copy, f.values})
		}
	}
	return k
}

func (a *Analyzer) exportEffects(s *state, siblings []*state, k *Case) {
	for _, m := range s.marks {
		t := a.term(m.term)
		if m.status == orphaned || m.status == refused && a.Function.Result.Kind == ir.Void || t.loads > maxLoads || len(k.Effects) >= maxReleases || !t.fromEntry() && t.isInterior() && m.status.ended() {
			continue
		}
		effect := Effect{Target: a.export(cmp.Or(m.pointer, m.term)), Status: m.status, Certainty: m.certainty, Resource: m.resource}
		if m.reported {
			effect.Certainty = perhaps
		} else if m.certainty == guarded {
			if guards := a.guardsOf(m.guards); slices.ContainsFunc(guards, func(f fact) bool { return !a.isGuard(f.term) }) {
				effect.Certainty = perhaps
			} else {
				effect.Guards = a.exportGuards(guards)
			}
		}
		if m.site != 0 {
			at := a.sites[m.site]
			at.forwarded = a.term(a.releasedObject(m.term, m.resource)).Kind == kindParam
			effect.Event = a.keep(at)
		}
		effect.Shared = !slices.ContainsFunc(siblings, func(other *state) bool {
			return !other.isEnded(m.term) && !a.isAbsent(other, m.term, m.resource)
		})
		if holder := a.holderOf(s, m.term); holder != 0 && m.grounds() && m.status != destroyed {
			// The holder must come through the call's writes to globals and its overwriting of records.
			s.setCell(holder, m.term)
			if k.Failure {
				effect.Holder = a.export(holder)
			}
			if replaced := k.Failure && s.unsureAt == 0 && !a.resetsFlagBeside(s, holder) && a.isReplacedElsewhere(m, holder, siblings); replaced || k.Failure && !a.Function.Called {
				a.observeDangling(m, holder, SlotEvent{Event: effect.Event, Exit: k.Exit, Replaced: replaced}, false)
			}
		}
		k.Effects = append(k.Effects, effect)
	}
}

func (a *Analyzer) exportStores(s *state) []Store {
	cells := a.cellBuffer[:0]
	for _, c := range s.cells {
		place := a.term(c.address)
		switch object := a.term(place.object); {
		case object.Kind == kindLocal, place.loads > maxLoads, !a.isWritable(a.root(c.address)), !a.isWritable(c.address):
		case place.path != 0 && !a.isTelling(s, c): // Summary.Writes covers it
		case object.Kind == kindLoad && !object.fromEntry() && a.holderOf(s, place.object) == 0:
		case a.isRedundant(s, c):
		case s.isEnded(place.object) && s.mark(place.object).status == released:
		default:
			cells = append(cells, c)
		}
	}
	a.cellBuffer = cells
	if len(cells) > maxStores {
		cells = a.condense(s, cells)
	}
	slices.SortStableFunc(cells, func(x, y cell) int { return cmp.Compare(a.storeRank(x), a.storeRank(y)) })
	var stores []Store
	if len(cells) > 0 {
		stores = make([]Store, 0, len(cells))
	}
	for _, c := range cells {
		value := c.value
		if a.term(value).is(flagUnset) && a.term(c.address).Kind != kindFill {
			value = a.forgotten(c.address)
		}
		stores = append(stores, Store{a.export(c.address), a.export(value)})
	}
	return stores
}

// isRedundant reports whether a store only says "unknown" of a part of something that is unknown as a whole.
func (a *Analyzer) isRedundant(s *state, c cell) bool {
	value, address := a.term(c.value), c.address
	if !value.is(flagBlurred) || value.fill != 0 || value.is(flagHasMembers) || s.mark(c.value) != nil {
		return false
	}
	if a.term(address).Kind == kindFill {
		if address = a.term(address).A; !a.term(address).isInterior() {
			object := a.term(address)
			return object.is(flagBlurred) && s.mark(address) == nil // nobody knew anything of it
		}
		address = a.term(address).A
	} else if _, narrowed := s.findFact(c.value); narrowed || a.term(address).Kind == kindParam {
		return false
	}
	for t := a.term(address); ; t = a.term(t.A) {
		if fill := s.cell(t.fill); fill != 0 {
			return a.term(fill).is(flagBlurred)
		}
		if !t.isInterior() {
			return t.is(flagBlurred)
		}
	}
}

// storeRank puts the overwriting of an object before that of its parts, and those before single stores.
func (a *Analyzer) storeRank(c cell) TermID {
	if t := a.term(c.address); t.Kind == kindFill {
		return t.A
	}
	return TermID(len(a.terms))
}

// condense replaces stores that tell little by the overwriting of the objects that they go to.
func (a *Analyzer) condense(s *state, cells []cell) []cell {
	a.result.Partial = a.result.Partial || len(s.marks) > 0
	var kept []cell
	overwritten := map[TermID]bool{}
	for _, c := range cells {
		place := a.term(c.address)
		object, global := place.object, place.path != 0
		switch {
		case s.isEnded(c.value), a.isTelling(s, c) && len(kept) < maxStores/2 && place.Kind != kindFill:
			kept = append(kept, c)
		case !global:
			if len(overwritten) >= maxStores/2 {
				object = a.root(object)
			}
			if !overwritten[object] {
				overwritten[object] = true
				kept = append(kept, cell{a.fillKey(object), a.forgotten(object)})
			}
		}
	}
	return kept
}

func (a *Analyzer) exportNeeds() {
	for i := range a.needs {
		n := &a.needs[i]
		n.Teardown = n.Teardown || n.Kind == dereference && a.term(n.target).needs[release] != 0
	}
	// Releases come first, so that of two misuses the one that names the bug best is reported.
	slices.SortStableFunc(a.needs, func(x, y need) int { return cmp.Compare(a.needRank(x), a.needRank(y)) })
	for _, n := range a.needs {
		list := &a.result.Needs
		if a.term(a.root(n.target)).Kind == kindGlobal {
			list = &a.result.GlobalNeeds
		}
		if len(*list) < maxNeeds && (n.guards.size() <= maxUseGuards || n.Kind == release || n.Kind == destruction) {
			exported := Need{Target: a.export(cmp.Or(n.pointer, n.target)), Access: n.Access, Event: a.keep(n.site), Guards: a.exportGuards(a.guardsOf(n.guards))}
			*list = append(*list, exported)
			a.observeCleanup(n, exported.Event)
		}
	}
}

func (a *Analyzer) needRank(n need) int {
	rank := int(a.term(n.target).loads)
	if n.Kind != release && n.Kind != destruction {
		rank += 3
	}
	return rank
}
