package flow

import (
	"go/types"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// Release ends a handle, and with it what it has adopted.
func (w *Walker) Release(handle *state.Term, how state.Releasing) {
	t := handle.Unbox()
	if t.Kind == state.Constant || t.IsZero() || t.Life.Inert {
		return
	}
	if w.Now.InOnce {
		how.MaySkip = true
	}
	if w.Now.Retained && how.Kind == model.Memory && how.By != "C.free" && w.Doubts.On(doubt.GoExtraReference) {
		how.Perhaps = true // it may drop only the reference that was taken
	}
	earlier := t.Life.Closed
	raise(w.view, w.bus.Release, event.Release{Handle: t, How: how, Earlier: earlier})
	if earlier != nil && !earlier.Owner && (!earlier.Perhaps && !earlier.Spent || how.Perhaps) {
		return
	}
	if t.Life.Buffers != "" {
		if !how.Perhaps {
			w.Flush(t, state.Using{Method: how.By, Inner: how.Inner}, t.Life.Buffers == model.UntilClose && !t.Life.Inferred)
		}
		w.State.Disown(t)
	}
	w.State.Clock++
	closed := &state.Closing{
		Releasing: how, Term: t, Pos: w.Now.Pos, Deferred: w.Now.Deferring, Picked: w.Now.Picked,
		At: w.State.Clock, UsedAt: t.ActiveAt, CountedBy: w.State.CounterTests(), Under: w.State.OwnBranches(),
	}
	here := w.State.Controls(true)
	closed.OnState = here.OfState || here.OnField
	w.State.ChangeLife(t).Closed = closed
	w.Now.Closings = state.Appended(w.Now.Closings, closed)
	if how.Async {
		return
	}
	w.Effects.Release(closed)
	if how.Perhaps {
		return
	}
	raise(w.view, w.bus.Released, closed)
	if t.Life.Adopts != nil {
		w.closeAdopted(t, how)
	}
}

// closeAdopted releases what a handle that has just been closed takes with it.
func (w *Walker) closeAdopted(t *state.Term, how state.Releasing) {
	adopted := state.Releasing{Repeat: model.RepeatFails, By: how.By, Fate: how.Fate, Inner: t.Life.LinkedAt, MaySkip: how.MaySkip, Guards: how.Guards}
	if state.IsFile(t) {
		adopted.Kind, adopted.Repeat, adopted.ThroughFile = model.Descriptor, model.RepeatHarmful, true
	}
	w.Release(t.Life.Adopts, adopted)
}

// Revive makes a closed handle usable again.
func (w *Walker) Revive(handle *state.Term) {
	t := handle.Unbox()
	if t.Life.Closed != nil {
		w.State.ChangeLife(t).Closed = nil
	}
	w.State.Escape(t)
	w.Effects.Revived(t)
}

// Use works with a handle, and through it with all that it wraps.
func (w *Walker) Use(handle *state.Term, how state.Using) {
	t := handle.Unbox()
	if t.Kind == state.Constant || how.Method == rebuffers && t.Path == "" && shape.TypeKey(t.Type) != "bufio.Writer" {
		return
	}
	wasClosed := w.tellUse(t, how)
	if file := t.Life.RawOf; state.IsFile(file) && !shape.IsReference(t.Type) {
		w.tellUse(file, how)
	}
	if how.Inner.Line > 0 && len(w.Now.Writers) > 0 && shape.TypeKey(t.Type) == "bytes.Buffer" && names.GoTakesContents.In(how.Method) {
		w.ReadBuffer(t, false) // in a callee
	}
	w.Effects.Use(t, how)
	if t.Drained && how.Method == "Seek" {
		w.State.Change(t).Drained = false
	}
	if !t.Used && !names.IsGoPreparation(how.Method) {
		w.State.Change(t).Used = true
	}
	switch {
	case wasClosed: // it passes nothing on
	case how.Flushes && t.Life.Buffers != "":
		w.Flush(t, how, false)
	case t.Life.Wraps != nil:
		if t.Life.Buffers != "" && !t.Life.Dirty {
			w.State.ChangeLife(t).Dirty = true
		}
		if w.useThrough(t, how); how.Flushes && sharesBuffer(t) {
			w.FlushIfBuffered(t.Life.Wraps)
		}
	}
}

// useThrough passes a use of a wrapper on to what it wraps.
func (w *Walker) useThrough(wrapper *state.Term, how state.Using) {
	if w.dispatches >= 2*w.State.Bounds.Dispatch {
		return
	}
	w.dispatches++
	defer func() { w.dispatches-- }()
	inner := wrapper.Life.Wraps
	closed := inner.Unbox().Life.Closed
	raise(w.view, w.bus.Use, event.Use{Handle: inner.Unbox(), Wrapper: wrapper, How: how})
	if closed.Certain() {
		return // nothing gets through it
	}
	method := "Read"
	if wrapper.Life.Buffers != "" || names.GoWriting.In(how.Method) {
		method = "Write"
	}
	if inner.Kind != state.Box || !w.callMethod(inner, method, summary.Dropped, how.Inner, how.Guards) {
		w.Use(inner, state.Using{Method: method, Dynamic: shape.IsInterface(inner.Type), Inner: how.Inner, Guards: how.Guards})
	}
}

// tellUse tells the checks of a use, and reports whether the handle was closed.
func (w *Walker) tellUse(handle *state.Term, how state.Using) bool {
	closed := handle.Unbox().Life.Closed
	w.Lending.useBorrowed(handle)
	raise(w.view, w.bus.Use, event.Use{Handle: handle.Unbox(), How: how})
	return closed.Certain()
}

// Access reads or writes memory, which matters if it is mapped or belongs to C.
func (w *Walker) Access(address *state.Term) {
	w.Lending.accessBorrowed(address)
	t := address.Object()
	for hops := 0; t.Life.Wraps != nil && t.Life.Closed == nil && hops < state.MaxViews && !shape.Is[*types.Struct](shape.Pointee(t.Type)); hops++ {
		t = t.Life.Wraps.Object()
	}
	if t.Kind == state.Constant || t.Kind == state.Allocation && t.Life.Closed == nil {
		return
	}
	native := state.TypeOfTerm(t) != nil && (shape.IsNative(t.Type) || shape.IsBytes(t.Type))
	if closed := t.Life.Closed; closed.Certain() && (closed.Crashes() || native) {
		w.Now.Actor = state.Actor{Kind: state.Access}
		w.tellUse(t, state.Using{})
	} else if native {
		if t.Kind == state.Loaded {
			w.Effects.Use(t, state.Using{})
		}
		w.SinkRaw(t, nil, false)
	}
}

// NotePoison marks a constant that a Close stores in its receiver, by which other methods will know that it is closed.
func (w *Walker) NotePoison(address, value *state.Term) {
	if value.Kind == state.Constant && address.Path != "" && address.Kind == state.Member && names.IsGoClose(shape.Outermost(w.State.Function).Name()) {
		w.poison(address, &state.Closing{Term: address.Object(), Pos: w.Now.Pos}, nil)
	}
}

func (w *Walker) poison(address *state.Term, by *state.Closing, guards []summary.Guard) {
	w.State.ChangeLife(address).Poisoned = by
	if address.Path != "" {
		w.Now.Poisons = state.Appended(w.Now.Poisons, address)
		w.Effects.Poison(address, guards)
	}
}
