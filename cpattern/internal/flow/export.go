package flow

import (
	"cmp"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/names"
)

// exporter writes the summary.
type exporter struct {
	*frame
	outcomes  *outcomes
	tracker   *tracker
	globals   *globals
	scheduler *scheduler

	// detailing says that the case being written is one of the ways to another.
	detailing bool

	// awaited are the counts and options that guard its releases, and so not the case as a whole.
	awaited []term.ID
	// copies are the summary's terms, by the function's.
	copies       []term.ID
	effectBuffer []summary.Effect
	needBuffers  [2][]summary.Need
	termBuffer   []summary.Term
	cellBuffer   []state.Cell
}

// summarize turns the states at the function's exits, and the needs met on the way, into its summary.
func (ex *exporter) summarize() {
	exits := ex.outcomes.withoutComplaints(ex.outcomes.withoutFatalFailures(ex.outcomes.exits))
	ex.scheduler.fillArrays(exits)
	ways := ex.noteWays(exits)
	defer ex.discardWays(ways)
	exits = ex.outcomes.fuseExits(exits)
	failures := ex.outcomes.failureValues(exits)
	var blind *state.State
	if len(exits) > 1 {
		ex.outcomes.assumeOutputs(exits, failures)
		blind = ex.outcomes.fuseBlind(exits, failures)
		if !slices.ContainsFunc(exits, ex.outcomes.isDistinctive) {
			ex.space.Discard(exits...)
			exits, blind = []*state.State{blind}, nil
		}
	}

	for _, s := range exits {
		s.Collect(nil)
	}
	if blind != nil {
		blind.Collect(nil)
	}

	ex.outcomes.exits = exits
	ex.copies = ex.copies[:0]
	own := &ex.result.Summary
	own.MayLeave = len(exits) > 0 && !slices.ContainsFunc(exits, func(s *state.State) bool { return !s.MayHaveLeft })
	own.Terms = append(ex.termBuffer[:0], summary.Term{})
	own.Cases = slices.Grow(own.Cases, len(exits))
	for _, s := range exits {
		k := ex.exportCase(s, exits, len(exits) > 1 && s.ResultValues().Within(failures))
		k.Ways = ex.exportWays(s, ways, exits, k.Failure)
		own.Cases = append(own.Cases, k)
	}
	if blind != nil {
		own.Blind = []summary.Case{ex.exportCase(blind, nil, false)}
		blind.Discard()
	}
	own.Fatal = ex.exportGuards(ex.fatal)
	ex.exportNeeds()
	ex.exportSequels()
	ex.exportGlobals()
	ex.termBuffer, own.Terms = own.Terms, slices.Clone(own.Terms)
	ex.space.Discard(exits...)
}

// export returns the summary's term for one of the function's. What callers cannot name becomes an unknown value.
func (ex *exporter) export(id term.ID) term.ID {
	if known := ex.copyOf(id); id == 0 || known != 0 {
		return known
	}
	t := ex.terms.At(id)
	exported := summary.Term{Node: t.Node}
	switch {
	case t.Kind == term.Const:
		exported = summary.Term{Node: term.Node{Kind: term.Const, Value: t.Value}, Flags: t.Flags & term.ZeroFill}
	case t.Kind == term.Fresh:
		exported = summary.Term{Node: term.Node{Kind: term.Fresh}, Flags: t.Flags & (term.Blurred | term.Acquired | term.Unset | term.Failure), Resource: t.Resource}
	case t.Kind == term.Local, !t.IsInterior() && (!t.FromEntry() || t.Loads > ex.space.Limits.Loads):
		exported = summary.Term{Node: term.Node{Kind: term.Fresh}, Flags: t.Flags & term.Blurred}
	case t.Kind >= term.Load:
		exported.Record, exported.Flags = t.Slot.Record, t.Flags&(term.NotFirst|term.Overlaid)
		exported.A, exported.B = ex.export(t.A), ex.export(t.B)
		if t.Kind != term.Field {
			exported.Record = 0
		}
	}
	ex.result.Terms = append(ex.result.Terms, exported)
	ex.copies[id] = term.ID(len(ex.result.Terms) - 1)
	return ex.copies[id]
}

// copyOf returns 0 for a term that has not been exported.
func (ex *exporter) copyOf(id term.ID) term.ID {
	if int(id) >= len(ex.copies) {
		ex.copies = append(ex.copies, make([]term.ID, ex.terms.Len()-len(ex.copies))...)
	}
	return ex.copies[id]
}

func (ex *exporter) exportGuards(facts []state.Fact) []summary.Guard {
	if len(facts) == 0 {
		return nil
	}
	guards := make([]summary.Guard, len(facts))
	for i, f := range facts {
		guards[i] = summary.Guard{Term: ex.export(f.Term), Values: f.Values}
	}
	return guards
}

func (ex *exporter) exportCase(s *state.State, siblings []*state.State, failure bool) summary.Case {
	k := summary.Case{Failure: failure, Refusal: failure && s.LacksArgument, Values: s.ResultValues()}
	if failure {
		k.Exit = ex.keep(trace.Site{Block: int32(ex.space.Trail[s.Trail].Block) + 1})
	}
	result := s.Cell(ex.space.ResultAddress())
	if t := ex.terms.At(result); t.FromEntry() || t.IsInterior() || t.Is(term.Acquired) || t.Fill != 0 || s.Mark(result) != nil || s.HolderOf(result) != 0 {
		k.Result = ex.export(result)
	}
	// A function that has its own way to return null is not taken to return it also where we forgot the pointer, or from a global.
	if !failure && (ex.terms.Is(result, term.Blurred) || ex.terms.KindOf(ex.terms.At(result).A) == term.Global) && ex.code.Function.Result.Outer() == ir.Pointer && len(s.Marks) > 0 &&
		slices.ContainsFunc(siblings, func(other *state.State) bool { return other.ResultValues().IsZero() }) {
		k.Values = k.Values.Without(0)
	}
	// Nor is one that has its own error codes taken to work one out.
	if !failure && k.Values.High > 0 && k.Values.Low < 0 && ex.returnsSum(s) &&
		slices.ContainsFunc(siblings, func(other *state.State) bool { return other.ResultValues().High < 0 }) {
		k.Values = k.Values.Intersect(term.NonNegative)
	}
	ex.awaited = ex.awaited[:0]
	ex.exportEffects(s, siblings, &k)
	k.Stores = ex.exportStores(s)
	for _, t := range s.Ties {
		k.Ties = append(k.Ties, summary.Tie{Child: ex.export(t.Child), Parent: ex.export(t.Parent), InPlace: t.InPlace})
	}
	lost := s.LostFacts
	for _, f := range s.Facts {
		if t := ex.terms.At(f.Term); ex.outcomes.isCaseGuard(f.Term) && !slices.Contains(ex.awaited, f.Term) {
			list := &k.Guards
			if !t.Is(term.Tested) {
				list = &k.Asserted
			}
			if len(*list) < ex.space.Limits.CaseGuards {
				*list = append(*list, summary.Guard{Term: ex.export(f.Term), Values: f.Values})
			} else {
				lost = lost || t.Is(term.Tested)
			}
		} else if exported := ex.copyOf(f.Term); !t.FromEntry() && ex.result.Terms[exported].Kind == term.Fresh {
			k.Facts = append(k.Facts, summary.Guard{Term: exported, Values: f.Values})
		}
	}
	// A caller can tell such a case by its result alone, and may be in one of its like that releases less.
	for i := range k.Effects {
		if e := &k.Effects[i]; lost && e.Status.Ended() && !e.Shared && hasLike(s, siblings) {
			e.Certainty, e.Guards = life.Perhaps, nil
		}
	}
	return k
}

// returnsSum reports whether the exit returns a difference, or a variable that a loop adds to or takes from.
func (ex *exporter) returnsSum(s *state.State) bool {
	returned := ex.code.Expr(ex.code.Uncast(ex.graph.Body.Blocks[ex.space.Trail[s.Trail].Block].Value))
	return returned.Op == ir.OpSub ||
		returned.Op == ir.OpLocal && slices.ContainsFunc(ex.scheduler.counters, func(c counter) bool { return c.address == term.LocalAddress(returned.X) })
}

// hasLike reports whether another exit can give the same result.
func hasLike(s *state.State, exits []*state.State) bool {
	return slices.ContainsFunc(exits, func(other *state.State) bool { return other != s && !other.ResultValues().Excludes(s.ResultValues()) })
}

func (ex *exporter) exportEffects(s *state.State, siblings []*state.State, k *summary.Case) {
	k.Effects = ex.effectBuffer[:0]
	for _, m := range s.Marks {
		t := ex.terms.At(m.Term)
		if m.Status == life.Orphaned || m.Status == life.Refused && ex.code.Function.Result.Kind == ir.Void || t.Loads > ex.space.Limits.Loads ||
			m.Status.Ended() && (len(k.Effects) >= ex.space.Limits.Releases || !t.FromEntry() && t.IsInterior()) {
			continue
		}
		effect := summary.Effect{Target: ex.export(cmp.Or(m.Pointer, m.Term)), Status: m.Status, Certainty: m.Certainty, Resource: m.Resource, Unlinks: m.Unlinks}
		if m.Contested || m.HeadOnly || m.Status.Ended() && isOnlyOnRefusal(s, &m) {
			effect.Certainty = life.Perhaps
		} else if m.Certainty == life.Guarded {
			if guards := ex.space.GuardsOf(m.Guards); slices.ContainsFunc(guards, func(f state.Fact) bool { return !ex.space.IsGuard(f.Term) }) {
				effect.Certainty = life.Perhaps
			} else {
				effect.Guards = ex.exportGuards(guards)
			}
		}
		at := ex.space.SiteAt(m.Site)
		if m.Site != 0 {
			ex.guardByCallback(at.Expr, &effect)
			at.Forwarded = ex.terms.At(ex.terms.ReleasedObject(m.Term, m.Resource)).Kind == term.Param
			effect.Place = ex.keep(at)
		}
		effect.Shared = !slices.ContainsFunc(siblings, func(other *state.State) bool {
			return !other.IsEnded(m.Term) && !other.IsAbsent(m.Term, m.Resource)
		})
		ex.awaitLastReference(s, &m, &effect)
		ex.awaitOption(s, &m, &effect)
		if holder := s.HolderOf(m.Term); holder != 0 && m.Grounds() && m.Status != life.Destroyed {
			// The holder must come through the call's writes to globals and its overwriting of records.
			s.SetCell(holder, m.Term)
			if k.Failure || t.FromEntry() && !ex.hintsIn(ex.code.Function.Name).Has(names.HintTeardown) {
				effect.Holder = ex.export(holder)
			}
			if k.Failure && !ex.detailing {
				ex.raise(s, event.Event{Kind: event.Abandon, Value: m.Term, Other: holder, Site: at})
			}
		}
		k.Effects = append(k.Effects, effect)
	}
	ex.effectBuffer, k.Effects = k.Effects, append([]summary.Effect(nil), k.Effects...)
}

// awaitOption is for a release that is made straight after a bit of some flags is found set. It counts only for a caller that knows of the bit.
func (ex *exporter) awaitOption(s *state.State, m *state.Mark, effect *summary.Effect) {
	bit := ex.space.Trail[m.Trail].Tested
	if effect.Status == life.Released && effect.Certainty == life.Definite && !effect.Shared && ex.terms.At(bit).Op == ir.OpAnd && ex.space.IsGuard(bit) && !s.ValuesOf(bit).Has(0) {
		ex.await(effect, state.Fact{Term: bit, Values: term.Nonzero})
	}
}

// await moves a condition from the case to one of its releases.
func (ex *exporter) await(effect *summary.Effect, guard state.Fact) {
	effect.Certainty, effect.Guards = life.Guarded, ex.exportGuards([]state.Fact{guard})
	ex.awaited = append(ex.awaited, guard.Term)
}

// guardByCallback is for a release by what callers pass for a function parameter. One that passes null is spared.
func (ex *exporter) guardByCallback(call ir.ExprID, effect *summary.Effect) {
	plan := ex.plans[call]
	if plan == nil || plan.symbol != nil || effect.Certainty != life.Definite || effect.Status != life.Released {
		return
	}
	if callee := ex.code.Expr(plan.callee); callee.Op == ir.OpLocal && int(callee.X) < len(ex.code.Function.Params) && ex.result.Terms[effect.Target].Kind != term.Applied {
		pointer := ex.terms.Intern(term.Node{Kind: term.Param, Value: int64(callee.X)})
		effect.Certainty, effect.Guards = life.Guarded, ex.exportGuards([]state.Fact{{Term: pointer, Values: term.Nonzero}})
	}
}

// isOnlyOnRefusal reports whether a callee makes the release only as it refuses an empty argument, which the path is not seen to pass.
func isOnlyOnRefusal(s *state.State, m *state.Mark) bool {
	unsure := s.LatestDoubt()
	return unsure.Why == doubt.CRefusedArgument && unsure.Tick == m.Tick+1
}

func (ex *exporter) exportStores(s *state.State) []summary.Store {
	cells := ex.cellBuffer[:0]
	for _, c := range s.Cells {
		place := ex.terms.At(c.Address)
		switch object := ex.terms.At(place.Object); {
		case object.Kind == term.Local, !ex.terms.IsWritable(ex.terms.Root(c.Address)), !ex.terms.IsWritable(c.Address):
		case place.Loads > ex.space.Limits.Loads:
			cells = ex.overwriteAbove(s, place.Object, cells)
		case place.Path != 0 && !ex.outcomes.isTelling(s, c) && !s.IsOverBlank(c.Address): // Summary.Writes covers it
		case object.Kind == term.Load && !object.FromEntry() && s.HolderOf(place.Object) == 0:
		case ex.isRedundant(s, c):
		case s.IsEnded(place.Object) && s.Mark(place.Object).Status == life.Released:
		default:
			cells = append(cells, c)
		}
	}
	ex.cellBuffer = cells
	if len(cells) > ex.space.Limits.Stores {
		cells = ex.condense(s, cells)
	}
	slices.SortStableFunc(cells, func(x, y state.Cell) int { return cmp.Compare(ex.storeRank(x), ex.storeRank(y)) })
	var stores []summary.Store
	if len(cells) > 0 {
		stores = make([]summary.Store, 0, len(cells))
	}
	for _, c := range cells {
		value := c.Value
		if ex.terms.At(value).Is(term.Unset) && ex.terms.At(c.Address).Kind != term.Fill {
			value = ex.terms.Forgotten(c.Address)
		} else if ex.terms.KindOf(value) == term.Element && s.ValuesOf(value).IsZero() { // a search that found nothing
			value = ex.terms.Constant(0)
		}
		stores = append(stores, summary.Store{Address: ex.export(c.Address), Value: ex.export(value)})
	}
	return stores
}

// overwriteAbove stands in for a store that is too deep for callers to name: the last object on the way that they can name becomes unknown.
func (ex *exporter) overwriteAbove(s *state.State, object term.ID, cells []state.Cell) []state.Cell {
	for ex.terms.At(object).Loads > ex.space.Limits.Loads {
		object = ex.terms.ObjectOf(ex.terms.At(object).A)
	}
	if t := ex.terms.At(object); t.Path != 0 || !t.FromEntry() {
		return cells // Summary.Writes covers the one, and callers know nothing of the other
	}
	whole := state.Cell{Address: ex.terms.FillKey(object), Value: ex.terms.Forgotten(object)}
	if s.Cell(whole.Address) != 0 || slices.Contains(cells, whole) {
		return cells
	}
	return append(cells, whole)
}

// isRedundant reports whether a store only says "unknown" of a part of something that is unknown as a whole.
func (ex *exporter) isRedundant(s *state.State, c state.Cell) bool {
	value, address := ex.terms.At(c.Value), c.Address
	if !value.Is(term.Blurred) || value.Fill != 0 || value.Is(term.HasMembers) || s.Mark(c.Value) != nil {
		return false
	}
	if ex.terms.At(address).Kind == term.Fill {
		if address = ex.terms.At(address).A; !ex.terms.At(address).IsInterior() {
			object := ex.terms.At(address)
			return object.Is(term.Blurred) && s.Mark(address) == nil // nobody knew anything of it
		}
		address = ex.terms.At(address).A
	} else if _, narrowed := s.FindFact(c.Value); narrowed || ex.terms.At(address).Kind == term.Param {
		return false
	}
	for t := ex.terms.At(address); ; t = ex.terms.At(t.A) {
		if fill := s.Cell(t.Fill); fill != 0 {
			return ex.terms.At(fill).Is(term.Blurred)
		}
		if !t.IsInterior() {
			return t.Is(term.Blurred)
		}
	}
}

// storeRank puts the overwriting of an object before that of its parts, and those before single stores.
func (ex *exporter) storeRank(c state.Cell) term.ID {
	if t := ex.terms.At(c.Address); t.Kind == term.Fill {
		return t.A
	}
	return term.ID(ex.terms.Len())
}

// condense replaces stores that tell little by the overwriting of the objects that they go to.
func (ex *exporter) condense(s *state.State, cells []state.Cell) []state.Cell {
	ex.space.Partial = ex.space.Partial || len(s.Marks) > 0
	var kept []state.Cell
	overwritten := map[term.ID]bool{}
	for _, c := range cells {
		place := ex.terms.At(c.Address)
		object, global := place.Object, place.Path != 0
		switch {
		case s.IsEnded(c.Value), ex.outcomes.isTelling(s, c) && len(kept) < ex.space.Limits.Stores/2 && place.Kind != term.Fill:
			kept = append(kept, c)
		case !global:
			if len(overwritten) >= ex.space.Limits.Stores/2 {
				object = ex.terms.Root(object)
			}
			if !overwritten[object] {
				overwritten[object] = true
				kept = append(kept, state.Cell{Address: ex.terms.FillKey(object), Value: ex.terms.Forgotten(object)})
			}
		}
	}
	return kept
}

func (ex *exporter) exportNeeds() {
	for i := range ex.tracker.needs {
		n := &ex.tracker.needs[i]
		n.Teardown = n.Teardown || n.Kind == life.Dereference && ex.terms.At(n.target).Needs[life.Release] != 0
	}
	// Releases come first, so that of two misuses the one that names the bug best is reported.
	slices.SortStableFunc(ex.tracker.needs, func(x, y need) int { return cmp.Compare(ex.needRank(x), ex.needRank(y)) })
	ex.result.Needs, ex.result.GlobalNeeds = ex.needBuffers[0][:0], ex.needBuffers[1][:0]
	for i := range ex.tracker.needs {
		n, list := &ex.tracker.needs[i], &ex.result.Needs
		if ex.terms.At(ex.terms.Root(n.target)).Kind == term.Global {
			list = &ex.result.GlobalNeeds
		}
		if len(*list) < ex.space.Limits.Needs && (n.guards.Size() <= ex.space.Limits.UseGuards || n.Kind == life.Release || n.Kind == life.Destruction) {
			exported := summary.Need{Target: ex.export(cmp.Or(n.pointer, n.target)), Access: n.Access, Place: ex.keep(n.site), Guards: ex.exportGuards(ex.space.GuardsOf(n.guards))}
			*list = append(*list, exported)
			ex.raise(nil, event.Event{Kind: event.Need, How: n.Access, Value: n.target, Other: ex.awaitedField(n), Site: n.site})
		}
	}
	for i, list := range [...]*[]summary.Need{&ex.result.Needs, &ex.result.GlobalNeeds} {
		ex.needBuffers[i], *list = *list, append([]summary.Need(nil), *list...)
	}
}

// awaitedField returns the address of a field that must be set for a release to be made, and is not on the way to what is released.
func (ex *exporter) awaitedField(n *need) term.ID {
	for _, guard := range ex.space.GuardsOf(n.guards) {
		tested := ex.terms.TestedValue(guard.Term)
		if t := ex.terms.At(tested); n.Kind == life.Release && !guard.Values.Has(0) && t.Kind == term.Load && ex.terms.KindOf(t.A) == term.Field &&
			tested != n.target && !ex.terms.IsBeyond(n.target, tested) {
			return t.A
		}
	}
	return 0
}

func (ex *exporter) needRank(n need) int {
	rank := int(ex.terms.At(n.target).Loads)
	if n.Kind != life.Release && n.Kind != life.Destruction {
		rank += 3
	}
	return rank
}

func (ex *exporter) exportGlobals() {
	own := &ex.result.Summary
	for _, n := range own.GlobalNeeds {
		own.Reads.Add(own.GlobalOf(n.Target))
	}
	own.Links = slices.Grow(own.Links, len(ex.globals.links))
	for _, l := range ex.globals.links {
		l.Place, l.Guards = ex.keep(l.site), ex.exportGuards(ex.space.GuardsOf(l.guards))
		own.Links = append(own.Links, l.Link)
		if l.Late {
			own.Reads.Add(lateReads)
			continue
		}
		for i, bits := range l.summary.Reads {
			own.Reads[i] |= bits
		}
	}
	slices.Sort(ex.space.Written)
	own.Writes = slices.Clip(slices.Compact(ex.space.Written))
	for _, writer := range ex.space.Writers {
		own.Writers, own.Writes = append(own.Writers, writer.Key), term.Unite(own.Writes, writer.Paths)
	}
}
