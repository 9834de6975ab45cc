package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/model"
)

// closeChannel runs the builtin close, and reports whether the path goes on.
func closeChannel(w *Walker, c *Call) bool {
	channel := c.Args[0]
	w.Effects.Signals = true
	w.Now.Actor = c.actor()
	if channel.FailsWith == nil && !w.Dereference(channel, true) {
		return false
	}
	w.Release(channel, state.Releasing{
		Kind: state.Channel, Repeat: model.RepeatHarmful, By: "close", Inner: innerSite(w, c), MaySkip: slices.Contains(w.Now.Polled, channel),
	})
	return true
}

// poll returns the case that a select with a default takes because its channel is closed, or nil.
func poll(w *Walker, f *state.Frame, choice *ssa.Select) *state.Term {
	if choice.Blocking {
		return nil
	}
	for i, option := range choice.States {
		channel := w.State.Value(f, option.Chan)
		switch closed := channel.Life.Closed; {
		case option.Send != nil || closed == nil:
		case closed.Async || closed.Perhaps:
			w.Now.Polled = state.Appended(w.Now.Polled, channel)
		default:
			return w.State.Constant(int64(i))
		}
	}
	return nil
}

// receive returns what a receive gives. Whether it succeeded may tell that the channel is closed.
func receive(w *Walker, channel *state.Term, v *ssa.UnOp) *state.Term {
	if v.CommaOk && isTicker(v.X) {
		return w.State.Pack([]*state.Term{w.State.FromChannel(), w.State.Boolean(true)})
	}
	if !v.CommaOk || channel.Life.Closed == nil {
		return w.State.FromChannel()
	}
	open := w.State.FromChannel()
	open.Stale, open.BornAt = true, w.State.Clock
	return w.State.Pack([]*state.Term{w.State.FromChannel(), open})
}

// isTicker reports whether a channel is that of a time.Ticker, which is never closed.
func isTicker(channel ssa.Value) bool {
	switch channel := channel.(type) {
	case *ssa.UnOp:
		field, ok := channel.X.(*ssa.FieldAddr)
		return ok && shape.TypeKey(field.X.Type()) == "time.Ticker"
	case *ssa.Call:
		callee := channel.Call.StaticCallee()
		return callee != nil && callee.String() == "time.Tick"
	}
	return false
}

// mayTellClosed reports whether a call is a predicate that is given a closed channel, or what holds one.
func mayTellClosed(w *Walker, c *Call, result *state.Term) bool {
	return shape.IsBasic(result.Type, types.IsBoolean) && slices.ContainsFunc(w.Now.Closings, func(closed *state.Closing) bool {
		return closed.Kind == state.Channel && slices.ContainsFunc(c.Args, func(arg *state.Term) bool {
			return state.IsPartOf(closed.Term, arg.Unbox()) || w.State.Reaches(arg, closed.Term)
		})
	})
}
