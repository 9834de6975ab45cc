package flow

import (
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/names"
)

// retain notes a new reference, after which no drop is known to be the last.
func (tr *tracker) retain(s *state.State, value term.ID) {
	tr.terms.At(tr.terms.ObjectOf(value)).Flags &^= term.Sole
	if old := s.Mark(value); tr.terms.IsWritable(value) && (old == nil || old.Status == life.Dropped || old.Status == life.Released && old.Certainty == life.Perhaps) {
		s.SetMark(state.Mark{Term: value, Status: life.Retained})
	}
}

// share is for the start of any call. The callee may take a reference to what it is given, or run what finishes a close.
func (ca *caller) share(s *state.State, c *call) {
	m := c.model
	for i, value := range c.values {
		if m == nil || m.Keeps.Has(i) || i != m.Releases.Index() && (i > 0 || m.Acquires.IsSet() || m.Attaches.IsSet()) {
			ca.terms.At(ca.terms.ObjectOf(value)).Flags &^= term.Sole
		}
	}
	if m == nil || m.NamesResource && !m.Lingers {
		for i := range s.Marks {
			s.Marks[i].Closing = false
		}
	}
}

// makesFromNothing reports whether a creator is given no object that its result could be a part of.
func (lib *library) makesFromNothing(c *call) bool {
	for i, value := range c.values {
		t := lib.code.TypeOf(c.args[i])
		if lib.mayPoint(c, i) && lib.terms.KindOf(lib.terms.ObjectOf(value)) != term.Local && (!link.IsAddress(t) || !link.IsNumber(t.Inner())) {
			return false
		}
	}
	return true
}

// atomicStep is what one of the compiler's atomic operations does to a number.
type atomicStep struct {
	op       ir.Op // OpAssign for a store, and OpDeref for a load
	givesOld bool
}

var atomicSteps = func() map[ir.Name]atomicStep {
	steps := map[ir.Name]atomicStep{}
	for step, list := range map[atomicStep]string{
		{ir.OpAdd, false}:    "__atomic_add_fetch __sync_add_and_fetch",
		{ir.OpSub, false}:    "__atomic_sub_fetch __sync_sub_and_fetch",
		{ir.OpAdd, true}:     "__atomic_fetch_add __sync_fetch_and_add atomic_fetch_add atomic_fetch_add_explicit",
		{ir.OpSub, true}:     "__atomic_fetch_sub __sync_fetch_and_sub atomic_fetch_sub atomic_fetch_sub_explicit",
		{ir.OpAssign, false}: strings.Join(names.CAtomicStores, " "),
		{ir.OpDeref, true}:   strings.Join(names.CAtomicLoads, " "),
	} {
		for name := range strings.FieldsSeq(list) {
			steps[ir.Hash(name)] = step
		}
	}
	return steps
}()

// callAtomic reports whether the call is an atomic access to a flag or to a count in an object, and has been made.
func (ca *caller) callAtomic(s *state.State, c *call) bool {
	step, known := atomicSteps[c.symbol.Name]
	if !known || len(c.values) == 0 || step.op != ir.OpDeref && len(c.values) < 2 {
		return false
	}
	place, counts := ca.terms.At(c.values[0]), step.op == ir.OpAdd || step.op == ir.OpSub
	if place.Kind != term.Field && place.Kind != term.Global || counts && (place.Path != 0 || len(ca.graph.Loops) > 0) {
		return false
	}
	ca.tracker.useArgument(s, c, 0, life.Access{Kind: life.Dereference})
	result := s.Load(c.values[0])
	if step.op != ir.OpDeref {
		stored := c.values[1]
		if counts {
			stored = ca.terms.Binary(step.op, result, stored)
		}
		if s.Store(c.values[0], stored); !step.givesOld {
			result = stored
		}
	}
	ca.finish(s, c, result)
	return true
}

// awaitLastReference is for a release that one case makes because a count of references has run out. A caller takes
// the guards of a case to be possible, but most hold a reference of their own: the release waits until one knows the count.
func (ex *exporter) awaitLastReference(s *state.State, m *state.Mark, effect *summary.Effect) {
	if effect.Status != life.Released || effect.Certainty != life.Definite || effect.Shared || !ex.steers(doubt.CLastReference) {
		return
	}
	ex.path.View = s.View()
	test, count := ex.path.CountTestBefore(m.Trail)
	if test == 0 {
		return
	}
	if effect.Certainty = life.Perhaps; ex.space.IsGuard(count) && s.ValuesOf(count) != term.AnyValue {
		ex.await(effect, state.Fact{Term: count, Values: s.ValuesOf(count)})
	}
}

// addsReference reports whether a call that is named for adding is given the address of a count of references, and 1.
func (fr *frame) addsReference(plan *callPlan) bool {
	if len(plan.args) < 2 || fr.code.Expr(plan.args[1]).Op != ir.OpInt || fr.code.Expr(plan.args[1]).Value != 1 || !slices.Contains(names.SplitC(plan.symbol.Name.String()), "add") {
		return false
	}
	first := fr.code.Expr(fr.code.Uncast(plan.args[0]))
	return first.Op == ir.OpAddr && fr.code.Operand(first).Op == ir.OpArrow && names.IsReferenceCount(fr.code.Operand(first).Name().String())
}
