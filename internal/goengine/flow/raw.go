package flow

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/record"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// SinkRaw notes that a call of C or the system, or a read of memory if c is nil, works on a raw value.
func (w *Walker) SinkRaw(raw *state.Term, c *Call, releases bool) {
	if raw.Kind == state.Constant || releases {
		return
	}
	owner := w.Catalog.OwnerOf(raw)
	if owner == nil {
		if raw.IsEntry() && c != nil && raw.Kind != state.Member && summary.LoadCount(raw.Path) <= 2 {
			record.Add(w.Effects, &w.Effects.Raws, raw.Path)
		}
		return
	}
	// A pointer into the owner itself keeps it alive for the call.
	if raw.Object() == owner.Object() {
		return
	}
	// The compiler keeps Go memory alive for a system call, but not for C.
	if !state.IsFile(owner) && w.Catalog.Owner(shape.TypeKey(owner.Type)) == nil && (c == nil || !shape.IsCgoGlue(c.Name)) {
		return
	}
	w.NeedAlive(owner.Object(), c, summary.Site{})
}

// storeRaw treats a raw handle that is put into C memory as still to be used by the next call that is given that memory.
func (w *Walker) storeRaw(address, value *state.Term) {
	if !w.Catalog.HasOwners() || value.Type == nil || !shape.IsCPointer(value.Type) || address.Anchor() != nil || address.Object().Kind == state.Allocation {
		return
	}
	if owner := w.Catalog.OwnerOf(value); owner != nil {
		w.Now.Staged = state.Appended(w.Now.Staged, owner.Object())
	}
}

// borrowFor demands that what a closure borrows outlives the call to which it is passed, if that only calls it.
func (w *Walker) borrowFor(c *Call) {
	if c.Target == nil || c.Target.Function == nil || !w.Catalog.HasOwners() || w.CanInline(c.Target.Function) {
		return
	}
	parameters := shape.Origin(c.Target.Function).Params
	for i, arg := range c.Args {
		if arg.Function == nil || arg.Function.Parent() == nil || i >= len(parameters) || !shape.IsOnlyCalled(parameters[i]) {
			continue
		}
		effects := w.Program.SummaryOfBody(arg.Function)
		if effects == nil {
			continue
		}
		a := record.Binding{State: w.State, Args: w.State.ArgumentsOf(arg, nil)}
		for _, borrow := range effects.Borrows {
			owner := a.Resolve(borrow.Owner).Object()
			if !slices.ContainsFunc(c.Args, func(other *state.Term) bool { return other != arg && w.State.KeepsAlive(other, owner) }) {
				w.NeedAlive(owner, c, borrow.Site)
			}
		}
	}
}

// NeedAlive demands a later use of owner.
func (w *Walker) NeedAlive(owner *state.Term, c *Call, inner summary.Site) {
	s, root, known := w.State, owner.Root(), w.Catalog.Owner(shape.TypeKey(owner.Type))
	if owner.Kind == state.Constant || owner.Life.Disarmed || owner.Life.GivenAway || root.Kind == state.Global {
		return
	}
	// One that is built here, and not given a hook, has none, whatever others of its type have.
	if known != nil && owner.Kind == state.Allocation && (owner.Name == "complit" || owner.Name == "new") && owner.Life.Hook == nil && !owner.Clobbered {
		return
	}
	if known != nil && slices.ContainsFunc(known.Locks, func(key string) bool { return slices.Contains(w.Now.Locks, key) }) {
		return
	}
	use := &state.RawUse{Owner: owner, Pos: w.Now.Pos, Inner: inner, Actor: state.Actor{Kind: state.Access}}
	if c != nil {
		use.Actor = w.Now.Actor
		// Through an argument, the callee can keep it alive; and a pointer argument is kept alive for a C call.
		if inner.Line == 0 && slices.ContainsFunc(c.Args, func(arg *state.Term) bool { return s.KeepsAlive(arg, owner) }) {
			return
		}
	}
	if owner.Anchor() == nil && slices.ContainsFunc(s.EntryObjects(), func(object *state.Term) bool { return s.Reaches(object, owner) }) {
		return
	}
	use.Doubts.AddIf(doubt.GoTestLifetime, w.inTest)
	use.Doubts.AddIf(doubt.GoFileOutOfSight, state.IsFile(owner) && owner.Kind != state.Opaque && owner.Path == "")
	use.Doubts.AddIf(doubt.GoLookedUp, known != nil && root.Kind == state.Opaque && root.Path == "" && root.Life.Hook == nil && owner.Life.Hook == nil)
	use.Doubts, use.Withheld = use.Doubts.Without(w.Doubts.Off), doubt.Decide(use.Doubts, w.Doubts.Off) == doubt.Dropped
	// The turns of a loop are one use.
	use.Name = cmp.Or(strings.ReplaceAll(state.Spell(owner.Unbox(), s.Function), "[0]", "[i]"), shape.TypeKey(owner.Unbox().Type))
	if at := slices.IndexFunc(w.raws, func(other *state.RawUse) bool {
		return other.Pos == use.Pos && other.Name == use.Name && other.Doubts == use.Doubts
	}); at >= 0 {
		use = w.raws[at]
	} else {
		w.raws = append(w.raws, use)
	}
	for t := owner; t.Kind == state.Loaded || t.Kind == state.Member; t = t.Base {
		use.Moved = use.Moved || t.Kind == state.Loaded && state.Peek(t.Base) != t
	}
	if !use.Kept {
		w.Now.Unkept = state.Appended(w.Now.Unkept, state.PendingUse{RawUse: use, Object: owner})
		if known != nil && known.Parent != "" {
			w.Now.Unkept = state.Appended(w.Now.Unkept, state.PendingUse{RawUse: use, Object: s.Load(s.Member(owner, known.Parent)), ByParent: true})
		}
		if owner.Giver != nil {
			w.Now.Unkept = state.Appended(w.Now.Unkept, state.PendingUse{RawUse: use, Object: owner.Giver.Object(), ByParent: true})
		}
	}
}

func (w *Walker) touchOperands(f *state.Frame, instruction ssa.Instruction) {
	var buffer [8]*ssa.Value
	for _, operand := range instruction.Operands(buffer[:0]) {
		if *operand != nil {
			w.State.Touch(w.State.Value(f, *operand))
			if field := shape.LateField(*operand, instruction); field != nil {
				w.State.Touch(w.State.Value(f, field.X))
			}
		}
	}
}

// unkept returns the raw uses after which no path uses the owner. A function whose
// callers are all known leaves those of its parameters to them.
func (w *Walker) unkept() (uses []*state.RawUse) {
	if w.State.Truncated || len(w.raws) == 0 {
		return nil
	}
	_, callersKnown := w.Shape.CallSites(w.State.Function)
	for _, use := range w.raws {
		// Whoever passes in a file is expected to close it later.
		borrowed := use.Owner.Path != "" && (callersKnown || w.State.Function.Parent() != nil || state.TypeOfTerm(use.Owner) != nil && state.IsFile(use.Owner))
		switch {
		case use.Kept:
		case !borrowed:
			uses = append(uses, use)
		case !callersKnown && state.IsFile(use.Owner) && summary.LoadCount(use.Owner.Path) > 0 && w.State.Function.Parent() == nil:
			// A file in a field is not for the callers to keep alive.
		case !use.Withheld:
			record.Add(w.Effects, &w.Effects.Borrows, summary.Borrow{Owner: use.Owner.Path, Site: cmp.Or(use.Inner, w.Shape.Site(use.Pos))})
		}
	}
	return uses
}
