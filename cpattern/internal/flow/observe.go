package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// observations are made on single paths, but mean something only beside other paths or other functions.
type observations struct {
	reported []misuseKey
	loans    []TermID // results that point into an argument

	allocations []allocation
	allTies     []observedTie
	detached    bool

	initializations []placeAt
	// earlyDestructions are of locks in a new object that the path had not initialized.
	earlyDestructions []earlyDestruction
}

// allocation is a buffer whose size is the product of some of the function's parameters.
type allocation struct {
	buffer TermID
	size   api.Set
}

type observedTie struct {
	tie
	site site
}

type placeAt struct {
	place TermID
	site  site
}

type earlyDestruction struct {
	placeAt
	steps []Step
	// firstFailure is where the path first went wrong.
	firstFailure ir.Span
}

// parametersIn returns the parameters whose product is that of the given arguments, or none.
func (a *Analyzer) parametersIn(c *call, size api.Set) api.Set {
	var parameters api.Set
	var collect func(TermID) bool
	collect = func(id TermID) bool {
		t := a.term(id)
		if t.Kind == kindParam && t.Value < 64 {
			parameters |= 1 << t.Value
			return true
		}
		return t.Node == Node{Kind: kindConst, Value: 1} || t.Op == ir.OpMul && collect(t.A) && collect(t.B)
	}
	for i, value := range c.values {
		if size.Has(i) && !collect(value) {
			return 0
		}
	}
	return parameters
}

// observeExtent recognizes a wrapper: a function that passes on a buffer and its size.
func (a *Analyzer) observeExtent(c *call, extent api.Extent) {
	if extent.Buffers == 0 {
		return
	}
	size, own := a.parametersIn(c, extent.Size), &a.result.Extent
	if size == 0 || own.Size != 0 && own.Size != size {
		return
	}
	for i, value := range c.values {
		if t := a.term(value); extent.Buffers.Has(i) && t.Kind == kindParam && t.Value < 64 {
			own.Size, own.Buffers = size, own.Buffers|1<<t.Value
		}
	}
}

func (a *Analyzer) observeExit(s *state, exit ir.BlockID) {
	result := s.cell(a.resultAddress())
	for _, made := range a.allocations {
		if own := &a.result.Extent; made.buffer == result && made.size != 0 && (own.Size == 0 || own.Size == made.size) {
			own.Size, own.Result = made.size, true
		}
	}
	for i := range s.marks {
		switch m := s.marks[i]; {
		case m.holder == 0:
		case a.isSettled(s, &m):
			if cause := a.sites[m.site].inner; !slices.Contains(a.result.Settled, cause) {
				a.result.Settled = append(a.result.Settled, cause)
			}
		case m.certainty == definite && !m.reported && a.peek(s, m.holder) == m.term && (!a.Function.Called || a.hidesFailure(s, &m)):
			a.observeDangling(m, m.holder, SlotEvent{Event: a.keep(a.sites[m.site]), Exit: a.keep(site{block: int32(exit) + 1})}, a.hidesFailure(s, &m))
		}
	}
}

func (a *Analyzer) addTie(s *state, t tie, at site) {
	if t.child == t.parent || !a.isWritable(t.child) || !a.isWritable(t.parent) || slices.Contains(s.ties, t) {
		return
	}
	s.ties = append(s.ties, t)
	if !slices.ContainsFunc(a.allTies, func(old observedTie) bool { return old.tie == t }) {
		a.allTies = append(a.allTies, observedTie{t, at})
	}
}

// isChild reports whether an address may be that of a resource which is embedded in a larger object.
func (a *Analyzer) isChild(address TermID) bool {
	return a.term(address).Kind == kindField && a.term(address).path != 0
}

// observeOrder notes that a slot is used after another, of the same object or also global, was released.
func (a *Analyzer) observeOrder(s *state, use *access) {
	second := use.target
	if use.Kind == dereference {
		second = a.term(second).object
	}
	slot := a.term(second).slot
	if slot.Name == 0 || use.Resource == Memory || len(a.result.Orderings) >= maxOrderings {
		return
	}
	for i := range s.marks {
		m := &s.marks[i]
		first := a.term(m.term).slot
		if first.Name == 0 || first == slot || m.resource != Handle && m.resource != Library || m.status == dropped && m.resource != Library ||
			m.status == orphaned || !m.grounds() || m.certainty != definite || (use.Kind == dereference) != (m.resource == Library) {
			continue
		}
		// In a later iteration of a loop, the slots are those of another element.
		if use.site.expr <= a.sites[m.site].expr {
			continue
		}
		if first.Record == slot.Record && a.recordOf(m.term) != a.recordOf(second) && min(a.recordOf(m.term), a.recordOf(second)) != 0 {
			continue
		}
		x, y := a.root(m.term), a.root(second)
		if x != y && (a.term(x).Kind != kindGlobal || a.term(y).Kind != kindGlobal) || a.isAbsent(s, second, use.Resource) || s.mark(second) != nil {
			continue
		}
		if a.judgeCall(s, use.call, use.guards) < forgotten && !slices.ContainsFunc(a.result.Orderings, func(p SlotPair) bool { return p.First == first && p.Second == slot }) {
			a.result.Orderings = append(a.result.Orderings, SlotPair{
				First: first, Second: slot, FirstEvent: a.keep(a.sites[m.site]), SecondEvent: a.keep(use.site),
				Resource: m.resource, Release: use.Kind == release,
			})
		}
	}
}

// recordOf returns the record that the value was read from, or 0.
func (a *Analyzer) recordOf(value TermID) TermID {
	if t := a.term(value); t.Kind == kindLoad && a.term(t.A).Kind == kindField {
		return a.term(t.A).A
	}
	return 0
}

func (a *Analyzer) observeInitialization(s *state, place TermID, at site) {
	if root := a.term(a.root(place)); root.Kind == kindFresh && !root.is(flagBlurred) {
		a.initializations = append(a.initializations, placeAt{place, at})
	} else if root.Kind != kindParam || a.term(place).loads > 0 {
		return
	}
	s.setMark(mark{term: place, status: initialized, resource: Lock, site: a.site(at)})
}

func (a *Analyzer) observeDestruction(s *state, place TermID, at site) {
	if a.term(a.term(place).object).Kind == kindFresh && s.mark(place) == nil && s.knowsItFailed() && len(a.earlyDestructions) < maxOrderings && !a.isBehindFlag(s) {
		early := earlyDestruction{placeAt: placeAt{place, at}, steps: a.traceSteps(s.trail, 0)}
		for id := s.trail; id != 0; id = a.trail[id].previous {
			if block := &a.body.Blocks[a.trail[id].block]; a.trail[id].failure || block.Exit == ir.Goto {
				early.firstFailure = block.Span
			}
		}
		a.earlyDestructions = append(a.earlyDestructions, early)
	}
}

// isBehindFlag reports whether the path is here because a field was found set, which may stand for the initialization.
func (a *Analyzer) isBehindFlag(s *state) bool {
	step := a.trail[s.trail]
	return step.taken && !step.failure && a.term(step.tested).slot.Record != 0 && a.decides(s.trail)
}

func (a *Analyzer) register(s *state, handler TermID, at site) {
	registration := Handler{Function: ir.Name(a.term(handler).Value), Event: a.keep(at)}
	for _, m := range s.marks {
		if m.status == registered && m.term != handler {
			registration.After = append(registration.After, ir.Name(a.term(m.term).Value))
		}
	}
	if !slices.ContainsFunc(a.result.Handlers, func(h Handler) bool { return h.Event == registration.Event && len(h.After) >= len(registration.After) }) {
		a.result.Handlers = append(a.result.Handlers, registration)
	}
	s.setMark(mark{term: handler, status: registered, site: a.site(at)})
}

func (a *Analyzer) exportObservations() {
	for _, loan := range a.loans {
		if t := a.term(loan); t.Kind == kindElement {
			a.allTies = append(a.allTies, observedTie{tie: tie{loan, t.A}})
		}
	}
	for _, t := range a.allTies {
		child, parent := a.term(t.child).slot, a.term(t.parent).slot
		if child.Name != 0 && parent.Name != 0 && child != parent && !a.detached {
			a.result.Kinships = append(a.result.Kinships, SlotPair{First: parent, Second: child, FirstEvent: a.keep(t.site)})
		}
	}
	for _, early := range a.earlyDestructions {
		if i := slices.IndexFunc(a.initializations, func(p placeAt) bool {
			// With no failure before it, a macro's initialization was skipped only under another of its definitions.
			call := a.Expr(p.site.expr)
			return p.place == early.place && (call.Flags&ir.FromMacro == 0 || early.firstFailure.Start < call.Span.End)
		}); i >= 0 {
			a.result.Misuses = append(a.result.Misuses, Misuse{
				Kind: NeverInitialized, Resource: Lock, Release: true, ErrorPath: true,
				Cause: a.event(a.initializations[i].site), Use: a.event(early.site), Steps: early.steps,
			})
		}
	}
}
