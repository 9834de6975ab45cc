package flow

import (
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/record"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// application is a summary being applied to one call.
type application struct {
	record.Binding
	w      *Walker
	call   *Call
	callee *summary.Function
}

// apply runs a call by the summary of its callee.
func (w *Walker) apply(c *Call, callee *summary.Function, next Then) {
	a := &application{record.Binding{State: w.State, Args: c.Args, Guards: c.Guards}, w, c, callee}
	if c.Site != nil && c.Signature.Recv() != nil && !names.IsGoClose(c.Name) {
		// The user's model of a Close covers the other methods of its type.
		if c.Args[0].Unbox().Life.Closed.Certain() && w.library.IsHandle(c.TypeOf(0)) {
			w.tellUse(c.Args[0], state.Using{})
		}
	}
	for _, need := range callee.Needs {
		if !a.meets(need) {
			if !need.Panics {
				a.Results = w.Results(c, true)
				w.State.SetZero(a.Results[len(a.Results)-1], false)
				next(a.Results)
			}
			return
		}
	}
	a.applyUses()
	for _, path := range callee.Raws {
		w.SinkRaw(a.Resolve(path), c, false)
	}
	for _, borrow := range callee.Borrows {
		w.NeedAlive(a.Resolve(borrow.Owner).Object(), c, borrow.Site)
	}
	for _, taken := range callee.Takes {
		// A file that is made from a field has its finding in the callee, and callers in other packages may never see that.
		if summary.LoadCount(taken.Owner) == 0 || c.Target != nil && c.Target.Function != nil && c.Target.Function.Pkg != w.Shape.SSA {
			w.takeDescriptor(a.Resolve(taken.Owner), taken.Site)
		}
	}
	for _, key := range callee.Locks {
		record.Add(w.Effects, &w.Effects.Locks, key)
	}
	for _, path := range callee.Waits {
		w.Wait(a.Resolve(path))
	}
	for _, path := range callee.Dones {
		w.Done(a.Resolve(path))
	}
	w.Effects.CallsC = w.Effects.CallsC || callee.CallsC
	w.Effects.Signals = w.Effects.Signals || callee.Signals
	if callee.Stops {
		w.Effects.Stops, w.Now.Stopped = true, true
	}
	if callee.Retains {
		w.Effects.Retains, w.Now.Retained = true, true
	}
	if callee.NoReturn || endsByName(w, c) {
		return
	}
	if callee.Blocks && !names.IsGoLog(c.Name) {
		w.Block()
	}
	w.Now.Unsure = w.Now.Unsure || c.Signature.Results().Len() == 0 && !names.IsGoLog(c.Name) && !names.IsGoClose(c.Name)
	splits := slices.ContainsFunc(callee.Releases, func(release summary.Release) bool {
		return release.On == summary.Success || release.On == summary.Failure
	})
	if !splits || !shape.ReturnsError(c.Signature) {
		a.finish(summary.Always)
		next(a.Results)
		return
	}
	if c.Site == nil || c.Site.Value() == nil || len(*c.Site.Value().Referrers()) == 0 {
		a.finish(summary.Success)
		next(a.Results)
		return
	}
	for _, outcome := range [...]summary.Outcome{summary.Success, summary.Failure} {
		w.State.Try(func() {
			a.finish(outcome)
			next(a.Results)
		})
	}
}

// meets reports whether the call gets past a need.
func (a *application) meets(need summary.Need) bool {
	v := a.Weigh(need.Guards, need.Guard.Path)
	if v.Refuted {
		return true
	}
	var poisoned *state.Closing
	subject := a.ResolveNoting(need.Guard.Path, func(address, _ *state.Term) { poisoned = address.Life.Poisoned })
	if !need.Tested {
		subject = subject.Unbox()
		if len(v.Open) == 0 {
			closes := len(a.callee.Releases) > 0 || names.IsGoClose(a.call.Name)
			if subject.FailsWith != nil && a.call.Site != nil {
				return a.w.Dereference(subject, closes)
			}
			if subject.Kind == state.Constant && subject.IsZero() && poisoned == nil && names.IsGoClose(a.call.Name) && a.call.Site != nil && need.Sure {
				raise(a.w.view, a.w.bus.Dereference, event.Dereference{Value: subject, Closes: true, Inner: need.Site})
				return true
			}
		}
	}
	condition := a.w.State.Compare(subject, a.w.State.Constant(need.Guard.Value))
	if !need.Guard.Equal {
		condition = a.w.State.Negate(condition)
	}
	fails, known := state.Truth(condition)
	if !known {
		if guard, ok := state.GuardOf(condition, true); ok && (need.Panics || a.passesOn(need)) && !subject.Stale && !v.Lost {
			need.Guard, need.Inner = guard, !need.Panics
			a.w.Effects.Need(need, v.Passed)
		}
		if need.Panics && need.Tested && len(v.Open) == 0 {
			a.w.State.Assume(condition, false)
		}
		return true
	}
	if !fails || len(v.Open) > 0 {
		return true
	}
	if poisoned != nil {
		a.refuse(need, poisoned)
	}
	// What is known of fields is too thin to end a path on, unless a Close set them.
	return need.Inner || poisoned == nil && summary.LoadCount(need.Guard.Path) > 0 || a.call.Site == nil && poisoned == nil
}

// passesOn reports whether our callers should hear that the callee fails on a closed value which we hold.
func (a *application) passesOn(need summary.Need) bool {
	return need.Closed && !names.IsGoClose(a.call.Name) && !a.w.Now.IgnoresError && !a.w.toleratesClosed()
}

// refuse tells of a call that fails because of what a Close stored, which may be that Close again.
func (a *application) refuse(need summary.Need, poison *state.Closing) {
	repeats := names.IsGoClose(a.call.Name) && (len(a.Args) == 0 || poison.Term == a.Args[0].Unbox() ||
		state.IsPartOf(poison.Term, a.Args[0].Unbox()) && summary.LoadCount(need.Guard.Path) < 2)
	if !repeats {
		raise(a.w.view, a.w.bus.Refusal, event.Refusal{Callee: a.call.Name, Need: need, Poison: poison})
		return
	}
	how := state.Releasing{Repeat: model.RepeatFails, Fate: a.call.Fate, Inner: need.Site}
	if need.Panics {
		how.Repeat = model.RepeatHarmful
	}
	raise(a.w.view, a.w.bus.Release, event.Release{Handle: poison.Term, How: how, Earlier: poison, Refused: true})
}

func (a *application) applyUses() {
	for _, use := range a.callee.Uses {
		v := a.Weigh(use.Guards, use.Path)
		if v.Refuted {
			continue
		}
		var poisoned *state.Closing
		handle := a.ResolveNoting(use.Path, func(address, _ *state.Term) { poisoned = address.Life.Poisoned })
		if poisoned != nil && handle.IsZero() && len(v.Open) == 0 && use.Method != "" && !use.Racy && !use.Flushes && !names.IsGoClose(a.call.Name) {
			a.refuse(summary.Need{Site: use.Site}, poisoned) // a nil handle that does not panic
		}
		if closed := handle.Unbox().Life.Closed; closed != nil && closed.Callee == a.callee && closed.Kind == "" && names.IsGoClose(a.call.Name) {
			continue // a repeated Close, which is judged as such
		}
		how := state.Using{Method: use.Method, Dynamic: use.Dynamic, Flushes: use.Flushes, Racy: use.Racy, Inner: use.Site, Guards: v.Passed}
		switch {
		case len(v.Open) > 0 || use.Racy:
			if use.Flushes {
				a.w.State.Disown(handle.Unbox())
			}
			if !v.Lost || use.Flushes {
				a.w.Effects.Use(handle.Unbox(), how)
			}
		case !use.Dynamic || !a.w.callMethod(handle, use.Method, summary.Dropped, use.Site, v.Passed):
			a.w.Use(handle, how)
		}
	}
}

// finish makes the results, and the changes that the callee makes with this outcome.
func (a *application) finish(outcome summary.Outcome) {
	a.makeResults(outcome)
	// Paths mean what they meant on entry, so all are resolved before anything changes.
	var changes []func()
	var route []func()
	for _, path := range a.callee.Revives {
		a.w.Revive(a.Resolve(path))
	}
	for _, release := range a.callee.Releases {
		handle := a.ResolveNoting(release.Path, func(address, value *state.Term) {
			route = append(route, func() { a.w.State.Change(address).Content = value })
		})
		if how, ok := a.releasing(release, outcome); ok {
			a.applyRelease(handle, how)
		}
	}
	for _, end := range a.callee.Ends {
		a.w.Lending.End(a.Resolve(end.Path), state.Releasing{Kind: end.Kind, By: a.call.Name, Inner: end.Site, MaySkip: end.Part})
	}
	for _, store := range a.callee.Stores {
		changes = append(changes, a.prepareStore(store))
	}
	for _, link := range a.callee.Links {
		changes = append(changes, a.prepareLink(link))
	}
	for _, hook := range a.callee.Hooks {
		changes = append(changes, a.prepareHook(hook))
	}
	for _, path := range a.callee.Pins {
		a.w.Pin(a.Resolve(path))
	}
	for _, path := range a.callee.Lent {
		a.w.lend(a.Resolve(path))
	}
	var escaping []*state.Term
	for _, path := range a.callee.Escapes {
		escaping = append(escaping, a.Resolve(path))
	}
	for _, t := range escaping {
		a.w.State.Escape(t)
	}
	a.w.State.ForgetGlobals()
	// A closed handle stays where it was, unless the callee stores there.
	for _, restore := range route {
		restore()
	}
	for _, change := range changes {
		change()
	}
	// A link does not say when it was made, so it may be for the length of a wait, as in a queue of commits.
	queues := a.callee.Blocks && slices.ContainsFunc(a.callee.Links, func(link summary.Link) bool { return link.Holder[0] == 'p' && link.Held[0] == 'p' })
	if (a.callee.Awaits || queues) && !names.IsGoLog(a.call.Name) {
		a.w.Block()
	}
	if outcome != summary.Failure {
		a.inherit()
	}
	if a.callee.CallsC {
		a.w.NoteHandleAddresses(a.call)
	}
	a.markOwner()
}

func (a *application) makeResults(outcome summary.Outcome) {
	a.Results = a.w.Results(a.call, false)
	var err *state.Term
	if shape.ReturnsError(a.call.Signature) {
		err = a.Results[len(a.Results)-1]
		if outcome != summary.Always {
			a.w.State.SetZero(err, outcome == summary.Success)
		}
	}
	for i, known := range a.callee.Results {
		if i >= len(a.Results) {
			break
		}
		result := a.Results[i]
		switch {
		case known.Alias != "" && (result != err || outcome == summary.Always):
			a.Results[i] = a.Resolve(known.Alias)
			continue
		case known.NonNil == summary.Always:
			result.NonZero = true
		case known.Nil == summary.Always && result == err && !result.NonZero:
			a.Results[i] = a.w.State.Constant(0)
		case known.Nil&summary.Failure != 0 && result != err:
			result.FailsWith, result.Partial = err, known.Partial
		}
		result.Dynamic = known.Type
	}
}

// releasing returns how a release of the callee counts for this call, if it can happen at all.
func (a *application) releasing(release summary.Release, outcome summary.Outcome) (state.Releasing, bool) {
	v := a.Weigh(release.Guards, release.Path)
	if v.Refuted || release.On != 0 && release.On&outcome == 0 && outcome == summary.Success {
		return state.Releasing{}, false
	}
	how := state.Releasing{
		Kind: release.Kind, Repeat: release.Repeat, By: release.By, Dynamic: release.Dynamic, Owner: release.Owner,
		Blamed: release.Blamed, Fate: release.Error, Inner: release.Site, Callee: a.callee, Guards: v.Passed,
		Perhaps: release.On&outcome != outcome, OnFailure: outcome == summary.Failure && release.On == summary.Failure,
	}
	if how.Fate == summary.Returned {
		how.Fate = a.call.Fate
	}
	for _, guard := range v.Open {
		how.MaySkip = true
		how.Perhaps = how.Perhaps || !a.sets(guard)
	}
	return how, true
}

// sets reports whether the callee itself changes what a guard tests, as it does to a flag that says "closed".
// A flag that says whether it owns the handle may never have been set.
func (a *application) sets(guard summary.Guard) bool {
	flag := string(guard.Path[strings.LastIndexByte(strings.TrimSuffix(string(guard.Path), ".v*"), '.')+1:])
	saysWhoOwns := names.GoOwnershipFlag.In(flag) && a.w.Doubts.On(doubt.GoOwnershipFlag)
	return !saysWhoOwns && slices.ContainsFunc(a.callee.Stores, func(store summary.Store) bool {
		return store.Constant != nil && store.Path+"*" == guard.Path
	})
}

func (a *application) applyRelease(handle *state.Term, how state.Releasing) {
	if how.Dynamic && handle.Kind == state.Box && handle.Type != nil && !shape.IsInterface(handle.Type) && !shape.HasMethod(handle.Type, how.By) {
		return // the callee asks whether it can be closed, and it cannot
	}
	if how.Dynamic && handle.Unbox().Life.Buffers == "" {
		if !how.Perhaps && a.w.callMethod(handle, how.By, how.Fate, how.Inner, how.Guards) {
			return
		}
		if handle.Kind == state.Box && how.Perhaps {
			a.w.State.Escape(handle)
		}
	}
	a.w.Release(handle, how)
}

func (a *application) prepareStore(store summary.Store) func() {
	if store.Path[0] == 'r' {
		value := a.Resolve(store.From)
		return func() { a.w.State.Store(a.Resolve(store.Path), value) }
	}
	address := a.Resolve(store.Path)
	if store.From != "" {
		value := a.Resolve(store.From)
		return func() { a.w.State.Store(address, value) }
	}
	if store.Unset && shape.ReturnsError(a.call.Signature) && a.w.State.Load(address).Kind == state.Constant {
		value := a.w.State.Unknown()
		value.Name, value.Pos, value.FailsWith = state.Spell(address, a.State.Function), a.call.Pos, a.Results[len(a.Results)-1]
		return func() { a.w.State.Store(address, value) }
	}
	v := a.Weigh(store.Guards, store.Path+"*")
	certain := store.Constant != nil && !slices.ContainsFunc(v.Open, func(guard summary.Guard) bool { return !a.sets(guard) })
	return func() {
		switch {
		case v.Refuted:
		case certain:
			a.w.State.Store(address, a.w.State.Constant(*store.Constant))
			root, _ := store.Path.Split()
			by := &state.Closing{Term: a.call.Args[root].Unbox(), Pos: a.w.Now.Pos, Deferred: a.w.Now.Deferring}
			by.By = a.call.Name
			a.w.poison(address, by, v.Passed)
		default:
			a.w.State.Wipe(address, true)
			a.w.Effects.Overwrote(address)
			a.w.Effects.Renewed(address)
			if closed := address.Object().Life.Closed; closed != nil && closed.Owner {
				a.w.State.ChangeLife(address.Object()).Closed = nil
			}
		}
	}
}

func (a *application) prepareLink(link summary.Link) func() {
	var held *state.Term
	if link.Held[0] == 'p' {
		held = a.Resolve(link.Held)
	}
	return func() {
		if held == nil {
			held = a.Resolve(link.Held)
		}
		switch holder := a.Resolve(link.Holder).Unbox(); {
		case holder.Kind == state.Constant:
		case link.Borrows:
			state.TypeOfTerm(holder)
			a.w.Lending.Lend(holder, held, link.Steps)
		case link.Wraps:
			a.w.Wrap(holder, held, link.Buffers)
		case link.Adopts:
			a.w.Adopt(holder, held)
		case link.Owned:
			if holder.Kind == state.Opaque && state.TypeOfTerm(held.Unbox()) != nil {
				a.w.State.ChangeLife(holder).RawOf = held.Unbox()
			}
		case link.Raw:
			a.w.MarkDescriptor(holder, held.Unbox())
		default:
			a.w.State.Keep(holder, held)
		}
	}
}

func (a *application) prepareHook(hook summary.Hook) func() {
	h := &state.Hooking{Cleanup: hook.Cleanup, Certain: hook.Certain, Inner: hook.Site, Inherited: hook.Object[0] == 'r', Frees: hook.Frees, Blamed: hook.Blamed}
	if hook.Clears {
		h.Function = a.w.State.Constant(0)
	} else if hook.Function != "" {
		h.Function = a.Resolve(hook.Function)
	}
	if hook.Argument != "" {
		h.Argument = a.Resolve(hook.Argument)
	}
	return func() {
		if h.Object = a.Resolve(hook.Object); h.Object.Kind != state.Constant {
			a.w.Hook(h)
		}
	}
}

// markOwner notes that a value has had its own Close called, if that does anything.
func (a *application) markOwner() {
	if !names.IsGoClose(a.call.Name) || a.call.Signature.Recv() == nil || len(names.SplitGo(a.call.Name)) > 1 {
		return
	}
	closes := slices.ContainsFunc(a.callee.Releases, func(release summary.Release) bool {
		v := a.Weigh(release.Guards, release.Path)
		decided := !slices.ContainsFunc(v.Open, func(guard summary.Guard) bool { return !a.sets(guard) })
		return release.On&summary.Success != 0 && release.Kind != state.Channel && summary.Within(release.Path, "p0") && decided
	})
	// A Close may do no more than set what the other methods test.
	closes = closes || a.call.Name == "Close" && !a.callee.Retains && slices.ContainsFunc(a.callee.Stores, func(store summary.Store) bool {
		return store.Constant != nil && *store.Constant != 0 && names.GoClosed.In(string(store.Path)) && summary.Within(store.Path, "p0")
	})
	if receiver := a.call.Args[0].Unbox(); closes && receiver.Life.Closed == nil {
		a.w.Release(receiver, state.Releasing{By: a.call.Name, Owner: true, Inner: a.call.Inner})
	}
}
