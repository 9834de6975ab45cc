package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/record"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// Spawn starts a goroutine, in a group if that is not nil.
func (w *Walker) Spawn(c *Call, group *state.Term) {
	args := c.Args
	var effects *summary.Function
	if c.Target != nil && c.Target.Function != nil {
		function := shape.Origin(c.Target.Function)
		if object, ok := function.Object().(*types.Func); ok && function.Synthetic == "" || ok && len(function.FreeVars) == 0 {
			effects = w.Program.SummaryOf(object.Origin())
			if known := w.library.Model(object.Origin()); known != nil {
				i, _, ok := known.Adopts.Argument()
				if object.Signature().Recv() != nil {
					i++
				}
				if ok && 0 < i && i < len(args) {
					w.Adopt(args[0], args[i])
				}
			}
			if w.Catalog.IsTabled(object.Pkg()) && names.GoServe.In(object.Name()) {
				for _, arg := range args {
					if shape.HasMethod(arg.Type, "Accept") {
						w.Now.Loans = state.Appended(w.Now.Loans, state.Loan{Handle: arg.Unbox(), Pos: w.Now.Pos, At: w.State.Clock, Block: w.Now.Block})
					}
				}
			}
		} else {
			effects, args = w.Program.SummaryOfBody(function), w.State.ArgumentsOf(c.Target, args)
		}
	}
	if effects != nil {
		a := record.Binding{State: w.State, Args: args}
		handles, uses := a.UsesOf(effects)
		for i, handle := range handles {
			w.Now.Actor = state.Actor{Kind: state.Goroutine}
			if !handle.Life.Closed.Certain() {
				w.Now.Loans = state.Appended(w.Now.Loans, state.Loan{Handle: handle, Pos: w.Now.Pos, Use: uses[i], At: w.State.Clock, Block: w.Now.Block, Silent: !effects.Signals && len(effects.Dones) == 0 && group == nil})
			} else if len(uses[i].Guards) == 0 && !uses[i].Racy {
				w.tellUse(handle, state.Using{Inner: uses[i].Site})
			}
		}
		w.Effects.Workers(effects, args, group)
		for _, release := range effects.Releases {
			if release.Repeat == model.RepeatHarmful && release.On == summary.Always && len(release.Guards) == 0 && release.Path[0] == 'p' {
				w.Release(a.Resolve(release.Path), state.Releasing{Kind: release.Kind, Repeat: model.RepeatHarmful, By: release.By, Inner: release.Site, Async: true})
			}
		}
		for _, link := range effects.Links {
			if link.Adopts {
				w.Adopt(a.Resolve(link.Holder), a.Resolve(link.Held))
			}
		}
	}
	for _, t := range append(slices.Clone(c.Args), c.Target) {
		if t == nil {
			continue
		}
		if effects != nil && effects.Blocks {
			w.lend(t)
		}
		w.panicsInGoroutine(t)
		w.Lending.handOver(t, nil)
		w.State.GiveAway(t)
		w.State.Escape(t)
	}
}

// panicsInGoroutine keeps a later Close from being blamed for the nil result of a failed call, which a goroutine is given to work with.
func (w *Walker) panicsInGoroutine(given *state.Term) {
	for _, t := range append([]*state.Term{given}, given.Items...) {
		if t.Kind == state.Allocation && t.Content != nil {
			t = t.Content
		}
		if t.Failed() {
			w.State.Change(t).Derefed = true
		}
	}
}

// inherit takes over the goroutines that a callee leaves running. One that signals may stop those of an earlier one.
func (a *application) inherit() {
	now := a.w.Now
	if a.callee.Signals || names.IsGoClose(a.call.Name) {
		now.Loans = slices.DeleteFunc(slices.Clone(now.Loans), func(lent state.Loan) bool { return lent.Inherited })
	}
	for _, use := range a.callee.Running {
		for t, hops := a.Resolve(use.Path), 0; t != nil && t.Kind != state.Constant && hops < state.MaxWrappers; t, hops = t.Unbox().Life.Wraps, hops+1 {
			now.Loans = state.Appended(now.Loans, state.Loan{Handle: t.Unbox(), Pos: a.call.Pos, Use: use, At: a.State.Clock, Block: now.Block, Inherited: true})
		}
	}
}

// unjoinedBy returns the loans that outlast the call of a function value. It is a notice if it is given plain
// data and returns nothing, and it cannot wait for a goroutine that tells nobody of its end.
func unjoinedBy(w *Walker, c *Call) []state.Loan {
	if len(c.Args) == 0 || c.Signature.Results().Len() > 0 {
		return nil
	}
	for i := range c.Args {
		if shape.IsReference(c.TypeOf(i)) {
			return nil
		}
	}
	return slices.DeleteFunc(slices.Clone(w.Now.Loans), func(lent state.Loan) bool { return !lent.Silent })
}

// leaveLoop takes a loop to have collected the goroutines that were started before it, even on a path that skips it.
func (w *Walker) leaveLoop(done *ssa.BasicBlock) {
	head := done.Idom()
	w.Now.Loans = slices.DeleteFunc(slices.Clone(w.Now.Loans), func(lent state.Loan) bool {
		return lent.GaveUp == nil && (lent.Block == head || lent.Block.Parent() != head.Parent() || !head.Dominates(lent.Block))
	})
}

// abandon keeps the channels that goroutines send on lent, in the cases of a select that give up waiting.
func (w *Walker) abandon(loans []state.Loan, choice *ssa.Select, chosen *state.Term) {
	for i, option := range choice.States {
		if !shape.IsDeadline(option.Chan) {
			continue
		}
		for _, lent := range loans {
			if shape.Is[*types.Chan](lent.Handle.Type) && lent.GaveUp == nil {
				lent.GaveUp = w.State.Compare(chosen, w.State.Constant(int64(i)))
				w.Now.Loans = state.Appended(w.Now.Loans, lent)
			}
		}
	}
}

// Done notes that a WaitGroup is told of the end of a goroutine.
func (w *Walker) Done(group *state.Term) {
	if group.Path != "" {
		record.Add(w.Effects, &w.Effects.Dones, group.Path)
	}
}

// Wait waits for a WaitGroup, or receives from a channel.
func (w *Walker) Wait(group *state.Term) {
	if group.Path != "" {
		record.Add(w.Effects, &w.Effects.Waits, group.Path)
	}
	object, key, ok := state.SyncField(group)
	if !ok || slices.Contains(w.Now.Waited, group) {
		return
	}
	w.Now.Waited = state.Appended(w.Now.Waited, group)
	raise(w.view, w.bus.Wait, event.Wait{Group: group, Object: object, Field: key})
}

// Lock notes that a mutex is taken or given back. Mutexes are told apart only by where they are declared.
func (w *Walker) Lock(mutex *state.Term, take bool) {
	key := mutex.Name
	if _, field, ok := state.SyncField(mutex); ok {
		key = field.Type + "." + field.Field
	}
	if !take {
		w.Now.Locks = slices.DeleteFunc(slices.Clone(w.Now.Locks), func(held string) bool { return held == key })
		return
	}
	w.Now.Locks = state.Appended(w.Now.Locks, key)
	record.Add(w.Effects, &w.Effects.Locks, key)
}
