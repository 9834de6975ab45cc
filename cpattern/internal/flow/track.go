package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/names"
)

// tracker follows what happens to resources: it raises their uses, keeps those that callers must check, and ends them.
type tracker struct {
	*frame
	translator *translator
	scheduler  *scheduler

	needs   []need
	sequels []sequel
	// raising is the use that the checks are hearing of, on the path raisingOn.
	raising   access
	raisingOn *state.State
}

// access is one use of a value, by this function or by one that it calls.
type access struct {
	life.Access
	target term.ID
	// pointer is what is released, when target is only a member of it.
	pointer term.ID
	site    trace.Site
	// For a callee's need: the call, and the need's guards.
	call   *instance
	guards []summary.Guard
	// route is set for a distant use. It reports false when the use cannot be of this target after all.
	route func() (event.Route, bool)
	// fatal says that it is by the message of a fatal error, and so no need of the function's ordinary work.
	fatal bool
}

// need is an access that callers must check, as its target comes from the entry state.
type need struct {
	life.Access
	target, pointer term.ID
	site            trace.Site
	guards          state.GuardList
}

// use tells the checks of an access. If none finds fault with it, it is left for callers to check.
func (tr *tracker) use(s *state.State, use *access) {
	if use.Kind == life.Release {
		tr.scheduler.noteRelease()
		use.pointer = tr.terms.OuterPointer(use.target)
		use.target = tr.terms.ReleasedObject(use.target, use.Resource)
	}
	if tr.space.Watching { // the first walk has judged it
		return
	}
	tr.raising, tr.raisingOn = *use, s
	fault := tr.raise(s, event.Event{Kind: event.Use, How: use.Access, Value: use.target, Site: use.site, InCallee: use.call != nil, Distant: use.route != nil})
	if !fault && use.route == nil && !use.fatal {
		tr.require(s, use)
		tr.requireApart(s, use)
		tr.requireOfSecondTurn(s, use)
	}
}

func (tr *tracker) useArgument(s *state.State, c *call, index int, how life.Access) {
	use := c.argumentUse(index, how)
	tr.use(s, &use)
}

func (c *call) argumentUse(index int, how life.Access) access {
	return access{Access: how, target: c.values[index], site: trace.Site{Expr: c.id, Subject: c.args[index]}}
}

// conditions returns what the use being raised waits on.
func (tr *tracker) conditions() (c event.Conditions) {
	use := &tr.raising
	if use.route != nil {
		var reaches bool
		if c.Route, reaches = use.route(); !reaches {
			return event.Conditions{Verdict: state.Fails}
		}
	}
	c.Verdict = tr.translator.judgeCall(tr.raisingOn, use.call, use.guards)
	c.Open = tr.translator.openBuffer
	c.SkipsNull = slices.ContainsFunc(use.guards, func(g summary.Guard) bool { return use.call.memo[g.Term] == use.target && !g.Values.Has(0) })
	return c
}

// neededBy returns the value that has to be live for an access.
func (tr *tracker) neededBy(use *access) term.ID {
	if use.Kind == life.Dereference || use.Kind == life.HandOver && use.Resource != life.Descriptor && !tr.isChild(use.target) {
		return tr.terms.ObjectOf(use.target)
	}
	return use.target
}

// require keeps, for each value and kind of access, the access that has the fewest guards.
func (tr *tracker) require(s *state.State, use *access) {
	target := tr.neededBy(use)
	t := tr.terms.At(target)
	if !t.FromEntry() || t.Loads > tr.space.Limits.Loads || !t.Is(term.OfParam|term.OfGlobal) || t.Kind == term.Global && use.Kind < life.LockUse ||
		t.Kind == term.Offset || t.Kind == term.Operation {
		return
	}
	if !s.IsSure() || use.Kind >= life.LockUse && (s.IsStale(target) || !tr.terms.At(s.Peek(target)).FromEntry()) {
		return // the path may not exist, or the lock may have been made anew
	}
	t = tr.terms.At(target)
	index := t.Needs[use.Kind]
	if index != 0 && len(use.guards) == 0 && use.Kind == life.Dereference {
		tr.needs[index-1].guards = s.WidenGuards(tr.needs[index-1].guards)
	}
	if use.Kind == life.HandOver && t.Needs[life.Dereference] != 0 && tr.needs[t.Needs[life.Dereference]-1].guards.Size() == 0 {
		return
	}
	if index != 0 && min(tr.needs[index-1].guards.Size(), tr.space.Limits.Guards) <= s.CountGuards()+len(use.guards) || index == 0 && len(tr.needs) >= 8*tr.space.Limits.Needs {
		return
	}
	if m := s.Mark(target); m != nil && (m.Status.Ended() || m.Status == life.Initialized) || tr.translator.judgeCall(s, use.call, use.guards) >= state.Forgotten {
		return
	}
	// The path on which it is null has the fewest guards, and must not stand for the others.
	if s.IsAbsent(target, use.Resource) || slices.Contains(tr.translator.openBuffer, state.Fact{Term: target, Values: term.Zero}) {
		return
	}
	n := need{Access: use.Access, target: target, pointer: use.pointer, site: use.site, guards: s.SaveGuards(tr.translator.openBuffer)}
	n.Failing = n.Failing || s.KnowsItFailed()
	n.Wary = n.Wary || tr.terms.Is(target, term.Screened) || tr.isWalkedTo(s, target) || n.guards.Size() >= tr.space.Limits.Guards || use.Kind == life.Dereference && len(tr.graph.Loops) > 0 && tr.terms.IsInArray(use.target) ||
		(tr.terms.At(target).Loads > 0 || tr.terms.At(target).Is(term.AskedOf)) && slices.ContainsFunc(s.Facts, func(f state.Fact) bool { return tr.mayAnswerFor(f.Term, target) })
	n.site.Forwarded = tr.terms.At(tr.terms.At(target).Object).Kind == term.Param && use.Kind < life.LockUse || tr.terms.At(tr.terms.ReleasedObject(target, life.Lock)).Kind == term.Param
	if index != 0 {
		tr.needs[index-1] = n
		return
	}
	tr.needs = append(tr.needs, n)
	tr.terms.At(target).Needs[use.Kind] = int16(len(tr.needs))
}

// mayAnswerFor reports whether a value is the answer of a call that could know whether the target is there.
func (tr *tracker) mayAnswerFor(answer, target term.ID) bool {
	return tr.terms.At(answer).Op == ir.OpCall && (!tr.terms.Is(answer, term.NoGlobal) || tr.terms.At(target).Path == 0)
}

var standardStreams = []ir.Name{ir.Hash("stdin"), ir.Hash("stdout"), ir.Hash("stderr")}

// isStandardStream recognizes the streams whose storage outlasts fclose. Programs close them to be quiet.
func (tr *tracker) isStandardStream(address term.ID) bool {
	return tr.terms.At(address).Kind == term.Global && slices.Contains(standardStreams, tr.terms.At(address).Path)
}

// end gives a value a status that ends it, unless a reference or an earlier end outweighs that.
func (tr *tracker) end(s *state.State, m state.Mark) {
	if m.Status != life.Destroyed {
		m.Term, m.Pointer = tr.terms.ReleasedObject(m.Term, m.Resource), tr.terms.OuterPointer(m.Term)
		// The record around some other member is what a list's head looks like to a loop that we entered wrongly.
		if m.Pointer != 0 && tr.terms.IsListHead(m.Pointer) && tr.steers(doubt.CListHead) {
			return
		}
		if kind := tr.terms.At(m.Term).Kind; !tr.terms.IsWritable(m.Term) || kind == term.Local || kind == term.Global {
			return
		}
		// We would not see the store that resets a place whose address was worked out as a number.
		if origin := tr.terms.At(m.Term).Node; origin.Kind == term.Load && (!tr.terms.IsWritable(origin.A) || tr.isStandardStream(origin.A)) {
			return
		}
	}
	if tr.terms.At(m.Term).Is(term.Unset) || s.IsAbsent(m.Term, m.Resource) {
		return
	}
	// At shutdown, the reference that a global gives up is mostly the last.
	if tr.ending != nil && m.Status == life.Dropped && m.Resource != life.Library && tr.terms.At(m.Term).Path != 0 && tr.terms.At(m.Term).Loads == 1 {
		m.Status = life.Released
	}
	m.Trail, m.Tick = s.Trail, tr.terms.Tick+1
	// We do not know counts, so a release behind a decrement may be one that never happens.
	if step := &tr.space.Trail[s.LastReference]; s.LastReference != 0 && tr.steers(doubt.CLastReference) && !tr.isBehindUserCount(s) && tr.graph.Decides(step.Block, step.Taken, tr.current) {
		if m.Counted = true; !tr.terms.At(step.Tested).FromEntry() {
			m.Certainty = life.Perhaps
		}
	}
	if m.Status == life.Dropped && tr.terms.Is(m.Term, term.Sole) {
		m.Status = life.Released
	}
	if s.LostMarks || s.Baseless || s.Unlikely {
		m.Certainty = life.Perhaps // a reference may have been among the marks, or the path may not exist
	}
	if old := s.Mark(m.Term); old != nil {
		old.Repeated = old.Repeated || old.Contested && m.Status == life.Released && m.Certainty == life.Definite && tr.terms.KindOf(m.Term) == term.Param
		switch {
		case old.Status == life.Retained, old.Status == life.Dropped && old.Certainty == life.Perhaps && m.Status == life.Dropped:
			m.Certainty, m.Attempted = life.Perhaps, false
		case old.Status == life.Released && old.Certainty <= m.Certainty, old.Status == m.Status && old.Certainty < m.Certainty:
			return
		}
	}
	s.SetMark(m)
	if m.Status == life.Dropped || m.Certainty > life.Pending {
		return
	}
	for _, t := range s.Ties {
		if t.Parent == m.Term && s.Mark(t.Child) == nil {
			orphan := m
			orphan.Term, orphan.Status, orphan.Holder, orphan.InPlace = t.Child, life.Orphaned, 0, t.InPlace
			s.SetMark(orphan)
		}
	}
}

// forgetHolders is for an object that was just released. If a store went through one of the
// object's own pointers, it may have reached the very place that the object was found in.
// Callers are told of those fields, as a summary cannot name the stores that go through a forgotten pointer.
func (tr *tracker) forgetHolders(s *state.State, c *call, object term.ID, unlinks uint64) {
	atoms, named := unlinks, unlinks // of all places that may have been written, and of the fields that were
	var pointers uint64              // of those fields that point to records
	unlinked, direct := false, false
	note := func(written *term.Term) {
		if written.Kind != term.Field {
			atoms, direct = ^uint64(0), direct || written.Kind != term.Fill
			return
		}
		atoms, named, unlinked = atoms|written.Atoms, named|written.Atoms, unlinked || term.IsLinkName(written.Slot.Name)
		if pointers&written.Atoms == 0 && isRecordPointer(tr.typeOfField(written.Slot)) {
			pointers |= written.Atoms
		}
	}
	for _, stored := range s.CellsFrom(object) {
		if !tr.terms.MayStem(stored.Address, object) {
			continue
		}
		place := tr.terms.At(stored.Address)
		if through := tr.terms.At(place.Object); through.Kind == term.Load && tr.terms.At(through.A).Object == object {
			note(place)
		}
		if neighbour := tr.terms.At(stored.Value); place.Object != object || neighbour.Kind != term.Fresh || stored.Value == object || !neighbour.Is(term.Blurred) && !term.IsLinkName(place.Slot.Name) {
			continue
		}
		for _, beside := range s.CellsFrom(stored.Value) {
			if written := tr.terms.At(beside.Address); written.Kind == term.Field && written.Object == stored.Value {
				note(written)
			}
		}
	}
	if atoms == 0 {
		return
	}
	if m := s.Mark(object); m != nil && tr.terms.KindOf(object) == term.Param {
		m.Unlinks = unlinks | pointers
	}
	if origin := tr.terms.At(object).Node; unlinked && origin.Kind == term.Load && tr.terms.KindOf(origin.A) == term.Global {
		atoms |= tr.terms.At(origin.A).Atoms // the head of a list holds no item that has a neighbour before it
	}
	if !direct && !unlinked && tr.passesField(c, object) {
		atoms = named
	}
	// Unknown code writes no global that it is not given.
	if origin := tr.terms.At(object).Node; !direct && !unlinked && atoms == ^uint64(0) && origin.Kind == term.Load && tr.terms.KindOf(origin.A) == term.Global {
		atoms &^= tr.terms.At(origin.A).Atoms
	}
	s.ForgetPlaces(object, atoms)
	// Nor is an item that was taken from between two others the one that a variable for the list's head holds.
	if unlinked && slices.Contains(c.values, object) {
		for i, held := range s.Cells {
			if place := tr.terms.At(held.Address).Node; held.Value == object && place.Kind == term.Local && !tr.namesLocal(c.id, []term.ID{held.Address}) {
				s.Cells[i].Value = tr.terms.Forgotten(held.Address)
			}
		}
	}
}

func (tr *tracker) typeOfField(field link.Slot) ir.Type {
	member, _ := tr.program.Member(tr.code.Unit, tr.program.Record(tr.code.Unit, ir.Type{Kind: ir.Struct, Base: field.Record}), field.Name)
	return member.Type
}

// passesField reports whether the call's only argument is a field that holds the object.
// Its author takes the field to be the object's owner, which code that is given only a part of the object does not know of.
func (tr *tracker) passesField(c *call, object term.ID) bool {
	if len(c.values) != 1 || c.values[0] != object {
		return false
	}
	e := tr.code.Expr(tr.code.Uncast(c.args[0]))
	return (e.Op == ir.OpArrow || e.Op == ir.OpMember) && !term.IsLinkName(e.Name()) && !names.IsListEnd(e.Name().String())
}

func (tr *tracker) addTie(s *state.State, t state.Tie, at trace.Site) {
	if t.Child == t.Parent || !tr.terms.IsWritable(t.Child) || !tr.terms.IsWritable(t.Parent) || slices.Contains(s.Ties, t) {
		return
	}
	tr.raise(s, event.Event{Kind: event.Tie, Value: t.Child, Other: t.Parent, Site: at})
	s.Ties = append(s.Ties, t)
}

// isChild reports whether an address may be that of a resource which is embedded in a larger object.
func (tr *tracker) isChild(address term.ID) bool {
	return tr.terms.At(address).Kind == term.Field && tr.terms.At(address).Path != 0
}

func (tr *tracker) initialize(s *state.State, place term.ID, at trace.Site) {
	if root := tr.terms.At(tr.terms.Root(place)); root.Kind == term.Fresh && !root.Is(term.Blurred) {
		tr.raise(s, event.Event{Kind: event.Initialize, Value: place, Site: at})
	} else if root.Kind != term.Param || tr.terms.At(place).Loads > 0 {
		return
	}
	s.SetMark(state.Mark{Term: place, Status: life.Initialized, Resource: life.Lock, Site: tr.space.Site(at)})
}

func (tr *tracker) register(s *state.State, handler term.ID, at trace.Site) {
	tr.raise(s, event.Event{Kind: event.Register, Value: handler, Site: at})
	s.SetMark(state.Mark{Term: handler, Status: life.Registered, Site: tr.space.Site(at)})
}
