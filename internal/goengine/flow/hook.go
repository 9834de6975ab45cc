package flow

import (
	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/record"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// Hook sets or clears a hook.
func (w *Walker) Hook(h *state.Hooking) {
	h.Pos = w.Now.Pos
	object := h.Object.Unbox()
	clears := !h.Cleanup && h.Function != nil && h.Function.IsZero()
	if !h.Inherited && raise(w.view, w.bus.Hook, event.Hook{Hooking: h, Clears: clears}).objected {
		return
	}
	here := w.State.Controls(false)
	h.Unconditional = !here.Hidden && len(here.Guards) == 0
	if object.Path != "" {
		exported := summary.Hook{Object: object.Path, Cleanup: h.Cleanup, Clears: clears, Blamed: h.Blamed, Site: w.Effects.SiteOr(h.Inner)}
		exported.Certain = h.Certain && len(w.Now.Frame.Info.Of(w.Now.Block).Controls) == 0 && h.Unconditional && !object.Life.Disarmed
		if h.Function != nil {
			exported.Function = h.Function.Unbox().Path
		}
		if h.Argument != nil {
			exported.Argument = h.Argument.Unbox().Path
		}
		record.Add(w.Effects, &w.Effects.Hooks, exported)
	}
	if clears {
		life := w.State.ChangeLife(object)
		life.Hook, life.Disarmed = nil, true
		return
	}
	set := event.Hooked{Hooking: h, Earlier: object.Life.Hook}
	if h.Function != nil && h.Function.Unbox().Function != nil {
		h.Effects = w.Program.SummaryOfBody(h.Function.Unbox().Function)
		h.Frees = h.Effects == nil || h.Effects.CallsC || h.Effects.Signals || len(h.Effects.Releases)+len(h.Effects.Escapes) > 0
	}
	if h.Cleanup && h.Site != nil && h.Inner.Line == 0 {
		if load, ok := h.Site.Common().Args[2].(*ssa.UnOp); ok {
			h.ArgumentCell = w.State.Value(w.Now.Frame, load.X)
		}
	}
	life := w.State.ChangeLife(object)
	life.Hook, life.Disarmed = h, false
	object.LastUse = shape.Forever
	w.Now.Hooks = state.Appended(w.Now.Hooks, h)
	// A wrapper that takes any type has left the function unknown.
	if !h.Inherited && (h.Function != nil && h.Function.Unbox().Path == "" || h.Function == nil && w.Catalog.Owner(shape.TypeKey(h.Object.Type)) == nil) {
		set.Owns = w.Effects.Owner(h)
	}
	raise(w.view, w.bus.Hooked, set)
}

// noteStop notes a call of the field in which an object keeps the Stop of its cleanup.
func (w *Walker) noteStop(c *Call) {
	if c.Target == nil || !w.Catalog.HasOwners() {
		return
	}
	if _, key, ok := state.FieldOf(c.Target); ok {
		if owner := w.Catalog.Owner(key.Type); owner != nil && owner.StopFunc == key.Field {
			w.Effects.Stops, w.Now.Stopped = true, true
		}
	}
}

// revealOwner gives a value behind an interface its type, if only one type can be there and that has a hook.
func (w *Walker) revealOwner(c *Call) {
	if c.Method == nil || !w.Catalog.HasOwners() || !shape.IsInterface(c.Args[0].Type) || c.Args[0].Kind == state.Constant {
		return
	}
	if sole := w.Shape.SoleImplementation(c.Method); sole != nil && w.Catalog.Owner(shape.TypeKey(sole)) != nil {
		c.Args[0].Type = sole
	}
}

// Pin notes that a root of the collector holds value until someone removes it.
func (w *Walker) Pin(value *state.Term) {
	w.State.GiveAway(value)
	w.holdFrom(value, &w.Effects.Pins, func(life *state.Lifecycle) { life.PinnedAt = w.Now.Pos })
}

// lend notes that a goroutine holds value while it waits.
func (w *Walker) lend(value *state.Term) {
	w.holdFrom(value, &w.Effects.Lent, func(life *state.Lifecycle) { life.LentAt = w.Now.Pos })
}

func (w *Walker) holdFrom(value *state.Term, exported *[]summary.Path, mark func(*state.Lifecycle)) {
	w.State.Walk(value, state.ThroughAll, func(t *state.Term) bool {
		if object := t.Object(); shape.IsReference(t.Type) {
			mark(w.State.ChangeLife(object))
			if object.Path != "" && summary.LoadCount(object.Path) == 0 {
				record.Add(w.Effects, exported, object.Path)
			}
		}
		return true
	})
}
