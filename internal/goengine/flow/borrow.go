package flow

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// Lending is the part of a Walker that follows borrowed values.
type Lending struct{ *Walker }

// Lend makes a value die with its lender, and with steps set at the lender's next step.
func (w Lending) Lend(value, lender *state.Term, steps bool) {
	typ := value.Unbox().Type
	key := shape.TypeKey(typ)
	passive := key == "context.Context" || key == "net/http.Request" || key == "os/exec.Cmd" || shape.HasMethod(typ, "CloseSend") ||
		!shape.IsReference(typ) && !state.IsMemory(value.Unbox())
	w.State.Lend(value, state.Lease{Lender: lender, Steps: steps, Passive: passive, Site: w.Effects.Site(), By: w.Now.Actor.Name})
}

// End ends what a value has lent, without closing it. One that goes back to a pool ends too.
func (w Lending) End(lender *state.Term, how state.Releasing) {
	t := lender.Unbox()
	for hops := 0; how.Kind == model.Pooled && t.Extends != nil && hops < state.MaxWrappers; hops++ {
		t = t.Extends.Unbox()
	}
	if t.Kind == state.Constant || t.IsZero() || how.Kind == model.Pooled && t.Kind == state.Member {
		return
	}
	w.State.Clock++
	ended := &state.Closing{
		Releasing: how, Term: t, Pos: w.Now.Pos, Deferred: w.Now.Deferring, Picked: w.Now.Picked, At: w.State.Clock, UsedAt: t.ActiveAt,
	}
	if how.Kind == state.Step || how.Kind == state.Refill {
		w.Effects.Step(ended)
		if t.Life.Lends && how.Kind == state.Step {
			w.State.ChangeLife(t).Stepped, w.Now.Stepped = ended, true
		}
		raise(w.view, w.bus.Ended, event.Ended{Closing: ended})
		return
	}
	earlier := t.Life.Ended
	if earlier == nil {
		here := w.State.Controls(true)
		ended.CountedBy, ended.OnState = w.State.CounterTests(), here.OfState || here.OnField
		w.State.ChangeLife(t).Ended = ended
		w.Now.Ended = state.Appended(w.Now.Ended, ended)
	}
	raise(w.view, w.bus.Ended, event.Ended{Closing: ended, Earlier: earlier})
}

// Recycle gives a value to a pool, and with it the buffers that it keeps for its next user.
func (w Lending) Recycle(value *state.Term, by string) {
	t, how := value.Unbox(), state.Releasing{Kind: model.Pooled, By: by}
	typ := value.Type
	if value.Kind != state.Box {
		typ = state.TypeOfTerm(t)
	}
	// A pool that is given a struct by value, or a number, has a copy.
	if typ == nil || t.Kind == state.Member || !shape.IsReference(typ) || shape.Is[*types.Struct](typ) {
		return
	}
	w.End(t, how)
	var cells []*state.Term
	if shape.Is[*types.Slice](shape.Pointee(typ)) {
		cells = append(cells, t)
	}
	for _, field := range w.Shape.ReusedFields(typ) {
		cells = append(cells, w.State.Member(t, field))
	}
	how.MaySkip = true // so that a second Put is one fault
	for _, cell := range cells {
		w.End(w.State.Load(cell), how)
	}
}

// forgetPicked forgets what one turn of a loop gave to a pool under a test, which the next turn may not pass.
func (w Lending) forgetPicked(header *ssa.BasicBlock) {
	for _, ended := range w.Now.Ended {
		if ended.Term.Life.Ended == ended && (ended.Picked || slices.ContainsFunc(ended.CountedBy, func(test *ssa.BasicBlock) bool {
			return test != header && test.Parent() == header.Parent() && header.Dominates(test)
		})) {
			w.State.ChangeLife(ended.Term).Ended = nil
		}
	}
}

// RunCallback makes a call that runs one of its arguments. The parameters in the bit set lent are borrowed from lender,
// or if that is nil die when the callback returns. rest makes the remainder of the call, and is told whether the callback has run.
func (w Lending) RunCallback(c *Call, callback *state.Term, lent uint32, lender *state.Term, inner summary.Site, rest func(ran bool, next Then), next Then) {
	inlines := callback.Function != nil && w.CanInline(callback.Function)
	if c.Site == nil || !shape.Is[*types.Signature](callback.Type) || !inlines && !callback.IsEntry() {
		rest(false, next)
		return
	}
	declared := callback.Type.Underlying().(*types.Signature)
	scope := lender
	if scope == nil {
		scope = w.State.Unknown()
	}
	actor, deferring := w.Now.Actor, w.Now.Deferring
	run := func() {
		args := make([]*state.Term, declared.Params().Len())
		for i := range args {
			if args[i] = w.State.NewTerm(state.Opaque, declared.Params().At(i).Type()); inlines {
				args[i].Name = callback.Function.Params[i].Name()
			}
			if lent&(1<<i) != 0 {
				w.Lend(args[i], scope, false)
			}
		}
		finish := func(returned []*state.Term) {
			w.Now.Pos, w.Now.Actor, w.Now.Deferring = c.Pos, actor, deferring
			if lender == nil {
				w.End(scope, state.Releasing{Kind: state.Scope, By: c.Name, Inner: inner})
			}
			rest(inlines, func(results []*state.Term) {
				// The callback's error is passed on.
				if last := len(returned) - 1; shape.ReturnsError(declared) && last >= 0 && shape.ReturnsError(c.Signature) && !returned[last].IsZero() {
					results = append(slices.Clone(results[:len(results)-1]), returned[last])
				}
				next(results)
			})
		}
		if !inlines {
			w.Now.Callbacks = state.Appended(w.Now.Callbacks, state.Callback{Function: callback.Path, Args: args})
			finish(nil)
			return
		}
		w.Inline(&Call{Site: c.Site, Pos: c.Pos, Target: callback, Args: args, Fate: c.Fate}, finish)
	}
	if !inlines {
		run()
		return
	}
	// It may run many times, or never.
	w.State.Try(run)
	w.State.Try(func() { rest(false, next) })
}

// applyLending is apply for a callee that may lend values to a callback.
func (w Lending) applyLending(c *Call, callee *summary.Function, next Then) {
	for _, scope := range callee.Scopes {
		if root, steps := scope.Function.Split(); steps == "" && root < len(c.Args) {
			w.RunCallback(c, c.Args[root], scope.Lent, nil, scope.Site, func(ran bool, next Then) {
				call := *c
				if ran {
					call.Args = slices.Clone(c.Args)
					call.Args[root] = w.State.NonNil(state.Opaque, c.Args[root].Type)
				}
				w.apply(&call, callee, next)
			}, next)
			return
		}
	}
	w.apply(c, callee, next)
}

// handOver notes that another goroutine is given a value, where condition holds if that is not nil.
func (w Lending) handOver(value, condition *state.Term) {
	if value != nil && value.Kind != state.Constant && shape.IsReference(value.Type) && len(w.Now.Handed) < w.State.Bounds.Effects {
		w.Now.Handed = state.Appended(w.Now.Handed, state.Handover{Value: value, Pos: w.Now.Pos, If: condition})
	}
}

// noteBorrowing does what any call does to borrowed values: it uses those that it is given, and may end some.
func (w Lending) noteBorrowing(c *Call) {
	if target := c.Target; target != nil && target.Function == nil {
		if strings.HasPrefix(shape.TypeKey(target.Type), "context.Cancel") && target.Life.Lends {
			w.End(target, state.Releasing{Kind: state.Cancel})
		} else if target.IsEntry() && summary.LoadCount(target.Path) == 0 && len(c.Args) > 0 && len(w.Now.Callbacks) < w.State.Bounds.Effects {
			w.Now.Callbacks = state.Appended(w.Now.Callbacks, state.Callback{Function: target.Path, Args: c.Args})
		}
	}
	if c.Target != nil && c.Target.Function != nil && w.CanInline(c.Target.Function) {
		return
	}
	receives := c.Method != nil || c.Signature.Recv() != nil
	if w.Now.MayHaveExpired() {
		for i := range c.Args {
			w.passBorrowed(c, i, receives && i == 0)
		}
	}
	for i, arg := range c.Args {
		t := arg.Unbox()
		if t.Life.Rewound && (arg.Kind == state.Box && shape.HasMethod(c.TypeOf(i), "Write") || i == 0 && receives && names.GoWrite.In(c.Name)) {
			w.State.ChangeLife(t).Rewound = false
			// A buffer can be given a part of itself, to move that to its start.
			if !slices.ContainsFunc(c.Args[i+1:], state.IsBorrowed) {
				w.End(t, state.Releasing{Kind: state.Step, By: c.Name})
			}
		}
		if len(w.Now.Handed) > 0 && state.IsMemory(t) && readsInto(c) {
			w.End(t, state.Releasing{Kind: state.Refill, By: c.Name})
		}
	}
}

// readsInto reports whether a call is like that of io.Reader's Read, which overwrites the slice that it is given.
func readsInto(c *Call) bool {
	first := shape.FirstResult(c.Signature)
	return (strings.HasPrefix(c.Name, "Read") || strings.HasPrefix(c.Name, "Recv")) && first == types.Typ[types.Int] && shape.ReturnsError(c.Signature)
}

// passBorrowed tells the checks if argument i of a call has expired, or is a list of memory that has.
func (w Lending) passBorrowed(c *Call, i int, isReceiver bool) {
	e := state.ExpiryOf(c.Args[i], false)
	if e == nil {
		w.readList(c.Args[i].Unbox())
		return
	}
	callee := c.Method
	if c.Target != nil && c.Target.Function != nil {
		callee, _ = shape.Origin(c.Target.Function).Object().(*types.Func)
	}
	if callee != nil {
		callee = callee.Origin()
		known, effects := w.library.Model(callee), w.Program.SummaryOf(callee)
		if known != nil && (known.Kind == model.Pooled || isReceiver && slices.Contains(known.Ignores, model.Receiver) && e.By.Kind != model.Pooled) ||
			known == nil && effects != nil && slices.ContainsFunc(effects.Ends, func(end summary.End) bool { return end.Kind == model.Pooled }) ||
			callee.Pkg() != nil && (callee.Pkg().Path() == "sync" || callee.Pkg().Path() == "runtime") {
			return
		}
		// Other functions may want a context only for its values.
		if shape.TypeKey(c.TypeOf(i)) == "context.Context" && shape.ReturnsError(c.Signature) && !names.IsGoClose(c.Name) &&
			(known != nil && known.Library != "" || callee.Pkg() != nil && slices.Contains(names.GoContextUsers, callee.Pkg().Path())) {
			raise(w.view, w.bus.Expired, state.Expiry{Value: e.Value, By: e.By})
		}
	}
	// A handle may be passed on only to be closed, so beyond its own methods only the uses that are known count.
	if state.IsMemory(e.Value) || e.By.Kind == model.Pooled && !names.IsGoLog(c.Name) || isReceiver && !names.IsGoClose(c.Name) && c.Name != "Err" {
		raise(w.view, w.bus.Expired, *e)
	}
}

// readList tells the checks if a slice or a map holds memory that has expired.
func (w Lending) readList(list *state.Term) {
	if !state.IsGoSlice(list) && !shape.Is[*types.Map](list.Type) && !shape.Is[*types.Array](shape.Pointee(list.Type)) {
		return
	}
	state.Search(list, false, func(t *state.Term, at state.Place) (found, descend bool) {
		if !state.IsMemory(t) {
			// The address of a variable is passed so that it can be filled.
			target := shape.Pointee(t.Unbox().Type)
			return false, t.Path == "" && t.Kind != state.Closure && (target == nil || !shape.IsBytes(target))
		}
		if w.Now.Actor.Kind == state.Access && t.Kind == state.Loaded && state.IsPartOf(t, list) {
			return false, false // the elements are being given back one by one
		}
		e := state.ExpiryOf(t, false)
		// A table that is filled again on each step has lost its old entries.
		if found = e != nil && (!at.Keyed || e.By.Kind != state.Step && e.By.Kind != model.Pooled); found {
			raise(w.view, w.bus.Expired, *e)
		}
		return found, false
	})
}

// useBorrowed tells the checks if a value that is used, read or written has expired.
func (w Lending) useBorrowed(t *state.Term) {
	if !w.Now.MayHaveExpired() {
		return
	}
	if e := state.ExpiryOf(t, false); e != nil {
		raise(w.view, w.bus.Expired, *e)
	}
}

// accessBorrowed is useBorrowed for a read or a write of memory.
func (w Lending) accessBorrowed(address *state.Term) {
	if !w.Now.MayHaveExpired() {
		return
	}
	t, actor := address.Object(), w.Now.Actor
	w.Now.Actor = state.Actor{Kind: state.Access}
	if e := state.ExpiryOf(t, false); e != nil && (e.Lease != nil && state.IsMemory(t) || e.By.Kind == model.Pooled) {
		if address.Kind == state.Member && address.Base == t {
			e.Field = address.Name
		}
		raise(w.view, w.bus.Expired, *e)
	} else if t.Appended && t != address {
		w.readList(t)
	}
	w.Now.Actor = actor
}

// noteAppend says how the result of append stands to its first argument.
func (w Lending) noteAppend(c *Call, result *state.Term) {
	result.Appended = true
	if capped, ok := c.Site.Common().Args[0].(*ssa.Slice); c.Args[0].Kind != state.Constant && (!ok || capped.Max == nil) {
		result.Extends = c.Args[0]
	}
}
