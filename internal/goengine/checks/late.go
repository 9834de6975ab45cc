package checks

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// workAfterClose reports what a type's Close takes away from code that is evidently meant to run beside or after it:
// the type's goroutines and timers, and methods that expect to find it closed.
func workAfterClose(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		for _, closer := range p.Shape().Census().Bodies {
			if closer.IsLiteral() || closer.Func.Signature().Recv() == nil || !names.MayEndGo(closer.Func.Name()) || isLeftToCallers(closer) {
				continue
			}
			e := &shutdown{p: p, closer: closer, typ: closer.Func.Signature().Recv().Type(), changes: closer.Changes()}
			for _, s := range closer.Flatten() {
				var found *docket.Candidate
				switch {
				case !s.Self || s.Field == nil || s.Container != nil:
				case s.Op == census.Close && s.Direct:
					found = cmp.Or(e.checkChannel(s), e.checkOtherClose(s))
				case !isEnder(closer):
				case s.Op == census.Close:
					found = e.checkOtherClose(s)
				case s.Op == census.Clear && s.Direct:
					found = e.checkCleared(s)
				case s.Op == census.Deref && s.Direct && s.Method != nil && s.Method.Name() == "Close":
					found = e.checkStore(s)
				}
				if found != nil {
					found.Cause = s.Pos
					candidates = append(candidates, found)
				}
			}
		}
		return candidates
	})
}

// isLeftToCallers reports whether a Close is only a part of the type's other methods, which have their own tests and locks.
func isLeftToCallers(closer *census.Body) bool {
	return !closer.Func.Exported() && !slices.ContainsFunc(closer.Callers, func(call *census.Step) bool { return !call.Direct })
}

// shutdown is one Close of a type.
type shutdown struct {
	p       event.Package
	closer  *census.Body
	typ     types.Type
	changes census.Changes
}

// unjoined returns the goroutines of the type that may be running at a step of its Close.
func (e *shutdown) unjoined(at census.Step) (bodies []*census.Body) {
	if at.Waited || slices.ContainsFunc(at.Conditions(), func(test *census.Test) bool { return test.Selects && at.Op == census.Clear }) || e.closer.AnyCaller(func(call *census.Step) bool { return (call.Direct || !e.closer.Func.Exported()) && waitsBefore(call) }) {
		return nil
	}
	for _, body := range e.p.Shape().Census().Bodies {
		if belongsTo(body.Func, e.typ) && !body.Recovers && (slices.ContainsFunc(body.Starts, e.outlasts) || runsUntil(e.p, body, e.closer)) &&
			!e.isStoppedBefore(body, at) && !isRuledOut(body, at) &&
			!body.Does(func(s census.Step) bool { return s.Pos == at.Pos }) {
			bodies = append(bodies, body)
		}
	}
	return bodies
}

// outlasts reports whether a goroutine goes on after the function that starts it, which is not the Close itself.
func (e *shutdown) outlasts(start *census.Step) bool {
	return belongsTo(start.In.Func, e.typ) && !e.closer.Does(func(s census.Step) bool { return s.Pos == start.Pos }) &&
		!start.IsWaitedFor()
}

// isStoppedBefore reports whether the Close first stops something foreign that the goroutine reports to, which may wait for it.
func (e *shutdown) isStoppedBefore(body *census.Body, at census.Step) bool {
	for _, s := range e.closer.Flatten() {
		if s.Pos == at.Pos {
			break
		}
		if s.Op == census.Touch && s.Method != nil && names.IsGoEnd(s.Method.Name()) &&
			body.Does(func(told census.Step) bool {
				return told.Field == s.Field && told.Method != nil && told.Method.Name() == "Done"
			}) {
			return true
		}
	}
	return false
}

// methods returns the other exported methods of the type.
func (e *shutdown) methods() []*census.Body {
	return slices.DeleteFunc(slices.Clone(e.p.Shape().Census().Bodies), func(body *census.Body) bool {
		receiver := body.Func.Signature().Recv()
		return body.IsLiteral() || receiver == nil || shape.NamedOf(receiver.Type()) != shape.NamedOf(e.typ) || !body.Func.Exported() ||
			names.IsGoEnd(body.Func.Name()) || body.Recovers
	})
}

// checkChannel reports a send that may come after the Close has closed a channel.
func (e *shutdown) checkChannel(closed census.Step) *docket.Candidate {
	name, by := closed.Field.Name(), e.closer.Func.Name()
	sends := func(s census.Step) bool {
		return s.Op == census.Send && s.Self && s.Place == closed.Place && !s.In.Recovers && (!s.Holding || !closed.Locked || !s.Guarded(e.changes))
	}
	for _, method := range e.methods() {
		at := slices.IndexFunc(method.Flatten(), func(s census.Step) bool {
			// A method that passes a test and then counts itself in is waited for.
			return sends(s) && s.Beside != nil && hears(e.p, s.Beside, e.closer, closed.Field) &&
				(!s.Beside.Context || e.closer.Func.Exported() && e.signalsFirst(closed)) &&
				(!closed.Waited || !s.Guarded(e.changes))
		})
		if at >= 0 && !e.closer.Does(func(s census.Step) bool { return s.Op == census.Clear && s.Place == closed.Place }) {
			return lifeCandidate(e.p, closed.In, closed.Pos, rules.UseAfterClose,
				fmt.Sprintf("`%s` closes `%s`, on which `%s` may still send, which panics: a select takes any case that is ready", by, name, method.Func.Name()),
				"Leave the channel open, and let its receiver watch the signal too.",
				step(e.p.Site(method.Flatten()[at].Pos), "it sends here, beside a case that expects the close"))
		}
	}
	if !isEnder(e.closer) {
		return nil
	}
	return e.checkCareless(closed, "closes `"+name+"`", func(method *census.Body) *census.Step {
		if at := slices.IndexFunc(method.Flatten(), func(s census.Step) bool { return sends(s) && !s.Guarded(e.changes) }); at >= 0 {
			return &method.Flatten()[at]
		}
		return nil
	})
}

// signalsFirst reports whether the Close gives a signal or calls off a context before it closes a channel.
func (e *shutdown) signalsFirst(closed census.Step) bool {
	steps := e.closer.Flatten()
	return steps[slices.IndexFunc(steps, func(s census.Step) bool { return cancels(s) || s.Op == census.Close })].Pos != closed.Pos
}

// checkOtherClose reports a channel that a goroutine or another method of the type closes too, where the Close cannot tell that it has.
func (e *shutdown) checkOtherClose(closed census.Step) *docket.Candidate {
	all := e.p.Shape().Census()
	// Where a pointer lies on the way to the channel, a store to one may put another in its place.
	moves := func(s census.Step) bool {
		return !closed.Direct && closed.Part == nil && (s.Op == census.Assign || s.Op == census.Clear) && s.Direct && s.Field != nil && shape.Pointee(s.Field.Type()) != nil
	}
	if !isEnder(e.closer) || e.closer.Recovers || closed.In.Recovers || e.closer.Does(moves) || !isMadeOnce(e.p, closed.Field) ||
		slices.ContainsFunc(closed.Tests, func(test *census.Test) bool {
			return !test.Plain && !test.Sees(changesBut(e.closer, closed.Field)) && (closed.Part == nil || test.NilOf != closed.Part)
		}) {
		return nil
	}
	for _, body := range all.Bodies {
		// A goroutine that another way to close starts is an alternative to this Close.
		runsBeside := slices.ContainsFunc(body.Starts, func(start *census.Step) bool { return e.outlasts(start) && !names.MayEndGo(start.In.Func.Name()) })
		if !runsBeside && (!isEntrance(body) || names.MayEndGo(body.Func.Name())) || !belongsTo(body.Func, e.typ) || body.Recovers || closed.Guarded(body.Changes()) ||
			body.Does(func(s census.Step) bool {
				return s.Field != nil && (s.Op == census.Assign || s.Op == census.Clear) && (s.Field == closed.Part || s.Field == closed.Field && (!runsBeside || closed.Part != nil)) ||
					moves(s) || s.Op == census.Call && s.Target == e.closer
			}) {
			continue
		}
		for _, s := range body.Flatten() {
			if s.Op != census.Close || !s.Self || s.Place != closed.Place || s.Part != closed.Part || s.Pos == closed.Pos && s.Part == nil && (!runsBeside || !isBlind(s)) || closed.InOnce && (s.InOnce || runsBeside && body.Starts[0].InOnce) {
				continue
			}
			name, other, related := closed.Field.Name(), "`"+body.Func.Name()+"`", []docket.Step{step(e.p.Site(s.Pos), "it closes the channel here")}
			if runsBeside {
				other, related = "a goroutine of the type", slices.Insert(related, 0, step(e.p.Site(body.Starts[0].Pos), "the goroutine starts here"))
			}
			if s.Part != nil {
				name, related = s.Part.Name()+"."+name, slices.Concat(partCalls(e.p, body, s.Part), partCalls(e.p, e.closer, s.Part))
			}
			return lifeCandidate(e.p, closed.In, closed.Pos, rules.DoubleClose,
				fmt.Sprintf("`%s` closes `%s`, which %s may have closed already, and then panics", e.closer.Func.Name(), name, other),
				"Close it in one place, or through one `sync.Once`.", related...)
		}
	}
	return nil
}

// partCalls returns the step at which a body ends what a field holds, if it can be told by its name.
func partCalls(p event.Package, body *census.Body, part *types.Var) []docket.Step {
	for _, s := range body.Flatten() {
		if s.Op == census.Call && s.Part == part && names.MayEndGo(s.Target.Func.Name()) {
			return []docket.Step{step(p.Site(s.Pos), fmt.Sprintf("`%s` ends `%s` here", s.In.Func.Name(), part.Name()))}
		}
	}
	return nil
}

// checkStore reports a file or a store that the Close ends as soon as it has told a goroutine that works on it to stop.
func (e *shutdown) checkStore(closed census.Step) *docket.Candidate {
	typ := closed.Field.Type()
	signal := slices.IndexFunc(e.closer.Flatten(), func(s census.Step) bool { return s.Direct && (s.Op == census.Close || s.Op == census.Invoke) })
	if signal < 0 || !shape.HasMethod(typ, names.GoStorageMethods...) || shape.HasMethod(typ, names.GoWakingMethods...) ||
		e.closer.Does(func(s census.Step) bool { return s.Op == census.Wait }) {
		return nil
	}
	for _, body := range e.unjoined(closed) {
		for _, s := range body.Flatten() {
			if s.Op == census.Deref && s.Self && s.Place == closed.Place && s.Method != nil && s.Waited && shape.ReturnsError(s.Method.Signature()) &&
				!names.GoReading.In(s.Method.Name()) && !names.IsGoEnd(s.Method.Name()) && !s.Guarded(e.changes) {
				return lifeCandidate(e.p, closed.In, closed.Pos, rules.CloseOrder,
					fmt.Sprintf("`%s` closes `%s` without waiting for the goroutine that still works on it", e.closer.Func.Name(), closed.Field.Name()),
					"Wait for the goroutine to end first.",
					startOf(e.p, body), step(e.p.Site(s.Pos), "it calls `"+s.Method.Name()+"` here"),
					step(e.p.Site(e.closer.Flatten()[signal].Pos), "it is only told to stop here"))
			}
		}
	}
	return nil
}

// checkCleared reports code that goes through a field after the Close has set it to nil.
func (e *shutdown) checkCleared(cleared census.Step) *docket.Candidate {
	name, by := cleared.Field.Name(), e.closer.Func.Name()
	if e.closer.Does(func(s census.Step) bool { return s.Op == census.Assign && s.Place == cleared.Place }) || isCopied(e.closer, cleared.Field) {
		return nil
	}
	for _, body := range e.unjoined(cleared) {
		if use := e.unguardedUse(body, cleared); use != nil && !isCopied(body, cleared.Field) {
			return lifeCandidate(e.p, use.In, use.Pos, rules.UseAfterClose,
				fmt.Sprintf("a goroutine or timer that `%s` does not wait for uses `%s` after it was set to nil, which panics", by, name),
				"Test it for nil under the lock, or wait for the goroutine before clearing it.",
				startOf(e.p, body), step(e.p.Site(cleared.Pos), "`"+name+"` is set to nil here"))
		}
	}
	return e.checkCareless(cleared, "sets `"+name+"` to nil", func(method *census.Body) *census.Step { return e.unguardedUse(method, cleared) })
}

// checkCareless reports a method that panics after a step of the Close, where most of its siblings return an error.
func (e *shutdown) checkCareless(taken census.Step, what string, panicsAt func(*census.Body) *census.Step) *docket.Candidate {
	var refusing []*census.Body
	var careless, mute []*docket.Candidate
	for _, method := range e.methods() {
		if e.refuses(method) {
			refusing = append(refusing, method)
		} else if use := panicsAt(method); use != nil {
			found := lifeCandidate(e.p, use.In, use.Pos, rules.UseAfterClose,
				fmt.Sprintf("`%s` panics after `%s`, which %s, where the type's other methods return an error", method.Func.Name(), e.closer.Func.Name(), what),
				"Test whether it is closed first, as they do.", step(e.p.Site(taken.Pos), "it "+what+" here"))
			if shape.ReturnsError(method.Func.Signature()) {
				careless = append(careless, found)
			} else {
				mute = append(mute, found)
			}
		}
	}
	// A method that could return no error takes more siblings to outweigh.
	if len(careless) == 0 && len(refusing) >= 4*len(mute) {
		careless = mute
	}
	if len(careless) == 0 || len(refusing) < max(2, len(careless)) {
		return nil
	}
	careless[0].Related = append(careless[0].Related, step(e.p.Site(refusing[0].Func.Pos()), "`"+refusing[0].Func.Name()+"` tests for it"))
	return careless[0]
}

// refuses reports whether a method returns an error that says so once the type is closed.
func (e *shutdown) refuses(method *census.Body) bool {
	return method.Does(func(s census.Step) bool {
		return slices.ContainsFunc(s.Tests, func(test *census.Test) bool { return test.Refuses && !test.Plain && test.Sees(e.changes) })
	})
}

// unguardedUse returns the first step of a body that panics if a field is nil, unless something may keep it from that.
func (e *shutdown) unguardedUse(body *census.Body, cleared census.Step) *census.Step {
	for _, s := range body.Flatten() {
		switch {
		case s.Place != cleared.Place || !s.Self:
		case s.Op == census.Assign:
			return nil
		case (s.Op == census.Invoke || s.Op == census.Deref && panicsOnNil(e.p, s)) && !s.In.Recovers &&
			(!s.Guarded(e.changes) || len(body.Starts) > 0 && onlyPolls(s, e.changes)):
			return &s
		}
	}
	return nil
}

// onlyPolls reports whether a step holds no lock, and has learnt of some changes only by a look at a signal, which they can overtake.
func onlyPolls(s census.Step, changes census.Changes) bool {
	return !s.Holding && !slices.ContainsFunc(s.Guards(changes), func(test *census.Test) bool { return !test.Polls })
}
