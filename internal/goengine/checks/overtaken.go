package checks

import (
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

// overtakenSend reports the close of a channel on which other code may still send. It sets every route to the close beside
// every route to a send, looks for a sign that the two can overlap, and then for what would keep them in order.
func overtakenSend(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		all := p.Shape().Census()
		for _, traffic := range all.Traffic() {
			if len(traffic.Sends) > 0 && (traffic.Channel.IsField() || all.IsGivenOnce(traffic.Channel)) {
				if found := checkTraffic(p, traffic); found != nil {
					candidates = append(candidates, found)
				}
			}
		}
		return candidates
	})
}

func checkTraffic(p event.Package, traffic *census.Traffic) *docket.Candidate {
	for _, closer := range traffic.Closes {
		r := newRace(p, traffic, closer)
		for _, r.sender = range traffic.Sends {
			if found := r.check(); found != nil {
				found.Cause = closer.End().Pos
				return found
			}
		}
	}
	return nil
}

// race is a close and a send, each with one way to it.
type race struct {
	p              event.Package
	all            *census.Census
	traffic        *census.Traffic
	closer, sender census.Route

	ending   []census.Step  // what the closer does, and whoever starts it or tells it to close
	marks    census.Changes // the flags and signals among that, by which a sender could learn of the close
	replaces bool           // the function that closes a field also stores to it
}

func newRace(p event.Package, traffic *census.Traffic, closer census.Route) *race {
	r := &race{p: p, all: p.Shape().Census(), traffic: traffic, closer: closer, marks: census.Changes{}}
	parts := slices.Concat(closer.Steps, closer.Root().Starts)
	for _, test := range closer.Tests() {
		if test.Taken != nil && test.Taken.Channel != nil {
			parts = append(parts, r.all.OnChannel(test.Taken.Channel, census.Close, census.Send)...)
		}
	}
	for _, part := range parts {
		r.ending = append(r.ending, part.In.Flatten()...)
	}
	for _, s := range r.ending {
		if s.Field != nil && s.Writes() &&
			(s.Op == census.Close || s.Sets == census.Lowered || s.Atomic != "" || s.Method != nil && slices.Contains(names.GoFlagSetters, s.Method.Name()) ||
				names.GoEnded.In(s.Field.Name())) {
			r.marks[s.Field] = true
		}
	}
	if closed := closer.End(); closed.Field != nil {
		r.replaces = closed.In.Does(func(s census.Step) bool {
			return s.Field == closed.Field && (s.Op == census.Assign || s.Op == census.Clear)
		})
		r.marks[closed.Field] = r.replaces
	}
	return r
}

func (r *race) check() *docket.Candidate {
	closed, sent := r.closer.End().Channel(), r.sender.End().Channel()
	// One field may give its channel to the fields of types that are never used together.
	if r.closer.Entry == census.Unknown || r.sender.Entry == census.Unknown || r.closer.Meets(r.sender) || r.sender.Recovers() ||
		closed != sent && (r.traffic.Channel.IsField() || closed.IsField() && sent.IsField()) {
		return nil
	}
	guard := r.guard()
	word := r.signOfOverlap(guard)
	if word == nil || r.isLocked(guard) || r.isExcluded() || r.closer.IsApartFrom(r.sender) || r.all.Joins(r.closer, r.sender) ||
		r.isLeftToJoiner() || r.isOneGoroutine() {
		return nil
	}
	return word()
}

var senderNouns = map[census.Entry]string{census.Goroutine: "goroutine", census.Handler: "handler", census.Callback: "callback", census.Exported: "method"}

// signOfOverlap returns the wording of what shows that the send is not over by the time of the close, or nil.
func (r *race) signOfOverlap(guard *census.Test) func() *docket.Candidate {
	p, closed, send := r.p, r.closer.End(), r.sender.End()
	by, name := routeActor(r.closer), closed.Channel().Name()
	if guard != nil && r.expectsRace(guard) {
		return func() *docket.Candidate {
			return lifeCandidate(p, closed.In, closed.Pos, rules.UseAfterClose,
				fmt.Sprintf("%s can close `%s` between the test and the send in `%s`, which then panics", by, name, send.In.Func.Name()),
				"Hold one lock from the test to the send and around the close, or leave the channel open.",
				append(routeStart(p, r.closer), step(p.Site(guard.Pos), "the sender tests here"), step(p.Site(send.Pos), "it sends here"))...)
		}
	}
	if r.runsOnItsOwn() && !r.isAwaitedElsewhere() {
		return func() *docket.Candidate {
			return lifeCandidate(p, closed.In, closed.Pos, rules.UseAfterClose,
				fmt.Sprintf("%s closes `%s` without waiting for the %s that sends on it, which then panics", by, name, senderNouns[r.sender.Entry]),
				"Leave the channel open, let the sender close it, or wait for the sender first.",
				append(slices.Concat(routeStart(p, r.closer), routeStart(p, r.sender)), step(p.Site(send.Pos), "it sends here"))...)
		}
	}
	if refusal := r.refusal(); refusal != nil && guard == nil {
		return func() *docket.Candidate {
			return lifeCandidate(p, send.In, send.Pos, rules.UseAfterClose,
				fmt.Sprintf("`%s` sends on `%s` without testing whether %s has closed it, and then panics", r.sender.Root().Func.Name(), name, by),
				"Test whether it is closed first, under the lock.",
				step(p.Site(closed.Pos), "it is closed here"), step(p.Site(refusal.Pos), "the type allows for a later call here"))
		}
	}
	return nil
}

// guard returns the last test by which the sender asks whether the close has come, or nil.
func (r *race) guard() *census.Test {
	for _, test := range slices.Backward(r.sender.Tests()) {
		if r.asksForClose(test) {
			return test
		}
	}
	return nil
}

// asksForClose reports whether a test sees a mark, or a context that the closer cancels. A select that waits does not ask.
func (r *race) asksForClose(test *census.Test) bool {
	return !test.Plain && (!test.Selects || test.Polls) && test.Sees(r.marks) && (!test.Context || len(test.Fields) > 0 && r.closer.Does(cancels))
}

// expectsRace reports whether a guard is written for a close in another goroutine.
func (r *race) expectsRace(guard *census.Test) bool {
	// A Close that makes the same send is the last of a series of calls.
	if send := r.sender.End(); r.sender.Entry == census.Exported && !guard.Refuses && (guard.Context || !guard.Polls) &&
		r.closer.Does(func(s census.Step) bool { return s.Pos == send.Pos }) {
		return false
	}
	return (r.isEnding() || r.closer.IsSynchronized() || r.sender.Entry == census.Goroutine) &&
		(guard.IsShared() || guard.Exits && r.closer.IsSynchronized() && r.closer.IsOwn() && r.sender.IsOwn() ||
			r.sender.Does(func(s census.Step) bool {
				return s.Op == census.Read && s.Holding && r.marks[s.Field] && guard.Sees(census.Changes{s.Field: true})
			}))
}

// isEnding reports whether the closer is more than one step in a sequence that its caller keeps in order.
func (r *race) isEnding() bool {
	name := r.closer.Root().Func.Name()
	return r.closer.Entry != census.Exported || r.closer.Root().Returned || names.MayEndGo(name) && !names.GoSending.In(name)
}

// runsOnItsOwn reports whether the sender is at work when no user of the type can tell. A method that they call
// may be one that they know not to call any more.
func (r *race) runsOnItsOwn() bool {
	inField := r.closer.End().Channel().IsField() && r.sender.End().Channel().IsField()
	// A call that starts the sender, and closes as it returns, is done with the object whatever its name.
	isWholeLife := r.closer.Entry == census.Exported && r.closer.End().Deferred && r.sender.IsSpawnedBy(r.closer.Root())
	if !isWholeLife && (!r.isEnding() || inField && !r.isOfOneObject()) {
		return false
	}
	switch r.sender.Entry {
	case census.Handler:
		return true
	case census.Goroutine:
		// One that its starter waits for is only a part of that call.
		return !inField || slices.ContainsFunc(r.sender.Root().Starts, func(start *census.Step) bool { return len(start.In.Starts) > 0 || !start.IsWaitedFor() })
	case census.Callback:
		if r.sender.Root().IsLiteral() {
			return !inField || r.closer.Entry == census.Exported && r.sender.IsOwn()
		}
		return r.closer.Entry == census.Exported && r.sender.IsOwn() && r.closer.IsSynchronized()
	case census.Exported:
		return r.endsUnasked() || r.closer.Entry == census.Exported && runsUntil(r.p, r.sender.Root(), r.closer.Root())
	}
	return false
}

// isOfOneObject reports whether both routes stay with an object, or the sender looks up one that its user may close.
// Objects that are passed around mostly have one owner at a time.
func (r *race) isOfOneObject() bool {
	send := r.sender.End()
	if r.closer.Any(isListed) {
		// The goroutine of an entry knows nothing of its being taken out.
		return r.sender.Entry != census.Exported && !r.sender.Any(isListed) &&
			!r.sender.Does(func(s census.Step) bool {
				return s.Op == census.Remove && r.closer.Any(func(entry *census.Step) bool { return slices.Contains(entry.Lists(), s.Field) })
			})
	}
	return r.closer.IsOwn() && (r.sender.IsOwn() ||
		r.closer.Entry == census.Exported && send.Container == nil && !r.sender.Any(func(s *census.Step) bool { return s != send && !s.Self }))
}

// isListed reports whether a step works on an entry of a map or a slice.
func isListed(s *census.Step) bool { return len(s.Lists()) > 0 }

// endsUnasked reports whether the closer is the channel's receiver, and gives up with a context or on an error.
func (r *race) endsUnasked() bool {
	receives := func(source *census.Source) bool {
		return source != nil && !source.Sends && r.all.FirstName(source.Channel) == r.traffic.Channel
	}
	return r.closer.Entry == census.Goroutine && r.closer.End().Deferred && slices.ContainsFunc(r.closer.Root().Steps, func(s *census.Step) bool {
		if s.Op != census.Wait || !receives(s.From) && (s.Beside == nil || !slices.ContainsFunc(s.Beside.Cases, receives)) {
			return false
		}
		return s.Beside != nil && s.Beside.Context || slices.ContainsFunc(s.In.Returns, func(exit *census.Step) bool {
			around := exit.Conditions()
			return exit.Loop != nil && len(around) > 0 && around[len(around)-1].Plain && !around[len(around)-1].Lookup
		})
	})
}

// isAwaitedElsewhere reports whether a goroutine sends one answer, for which some other function waits.
func (r *race) isAwaitedElsewhere() bool {
	if r.sender.Entry != census.Goroutine || r.sender.Root().Starts[0].Loop != nil || r.sender.Any(func(s *census.Step) bool { return s.Loop != nil }) {
		return false
	}
	return slices.ContainsFunc(r.all.OnChannel(r.traffic.Channel, census.Wait), func(s *census.Step) bool {
		return s.In != r.closer.Root() && s.Loop == nil && !s.Ranges
	})
}

// refusal returns a test by which the sender's type turns away a call that comes after the close, or nil.
// That of the Close itself counts only if the sender takes its lock.
func (r *race) refusal() *census.Test {
	method := r.sender.Root().Func
	if r.sender.Entry != census.Exported || method.Signature().Recv() == nil || names.MayEndGo(method.Name()) || names.GoReviving.In(method.Name()) ||
		!r.sender.IsOwn() || !r.closer.IsOwn() || !r.isEnding() || r.replaces {
		return nil
	}
	locked := census.ShareLock(r.sender.Held(), r.ending)
	for _, body := range r.all.Bodies {
		if body.IsLiteral() || body.Func.Signature().Recv() == nil || !belongsTo(body.Func, method.Signature().Recv().Type()) ||
			!locked && (!body.Func.Exported() || names.MayEndGo(body.Func.Name())) || onlyTellsIfClosed(body.Func) || names.GoReviving.In(body.Func.Name()) {
			continue
		}
		for _, exit := range body.Returns {
			if at := slices.IndexFunc(exit.Conditions(), r.asksForClose); at >= 0 {
				return exit.Conditions()[at]
			}
		}
	}
	return nil
}

// onlyTellsIfClosed reports whether a method is there for callers to ask, and so turns none of them away.
func onlyTellsIfClosed(method *types.Func) bool {
	signature := method.Signature()
	return method.Exported() && names.GoEnded.In(method.Name()) && signature.Params().Len() == 0 && signature.Results().Len() == 1 &&
		shape.IsBasic(shape.FirstResult(signature), types.IsBoolean)
}

// isLocked reports whether a swap, or a lock that is held at the send, may keep the close away.
func (r *race) isLocked(guard *census.Test) bool {
	held, past := r.sender.Held(), r.closer.Past()
	switch {
	case slices.ContainsFunc(r.sender.Tests(), func(test *census.Test) bool { return test.Swaps }):
		return true
	case slices.ContainsFunc(past, r.isReleasedBySender):
		return true
	case census.ShareLock(held, past):
		// The lock alone only decides which comes first, unless the sender finds the channel by what the closer takes away.
		changes := r.closer.Changes()
		return guard != nil || r.replaces || r.areUnderOneTest() || !r.closer.IsOwn() || !r.sender.IsOwn() || r.sender.Any(func(s *census.Step) bool { return s.Guarded(changes) })
	}
	// The closer may take it through a function in a field, or its caller may have it.
	return len(held) > 0 && (guard != nil || r.closer.Any(func(call *census.Step) bool {
		return slices.ContainsFunc(call.In.Steps, func(s *census.Step) bool { return s.Op == census.Invoke && s.MayPrecede(call) })
	}))
}

// areUnderOneTest reports whether the close and the send each depend on one field, as on whether a backlog is empty.
func (r *race) areUnderOneTest() bool {
	return slices.ContainsFunc(r.sender.End().Conditions(), func(own *census.Test) bool {
		return !own.Selects && slices.ContainsFunc(r.closer.Tests(), func(other *census.Test) bool {
			return !other.Selects && slices.ContainsFunc(own.Fields, func(field *types.Var) bool { return slices.Contains(other.Fields, field) })
		})
	})
}

// isReleasedBySender reports whether a step takes a lock that the sender's goroutine was started with, which waits for it.
func (r *race) isReleasedBySender(lock census.Step) bool {
	does := func(op census.Op) bool {
		return r.sender.Root().Does(func(s census.Step) bool { return s.Op == op && s.Field == lock.Field })
	}
	return lock.Op == census.Lock && does(census.Unlock) && !does(census.Lock)
}

// isOfFirstCall reports whether a test in a Close is of a state that it goes on to set, and so only keeps out a second call.
func (r *race) isOfFirstCall(test *census.Test) bool {
	closer := r.closer.End().In
	return isEnder(closer) && slices.ContainsFunc(closer.Steps, func(s *census.Step) bool {
		return s.Op == census.Assign && s.Direct && s.Sets != census.Up && s.Sets != census.Down && slices.Equal(test.Fields, s.Fields())
	})
}

// isExcluded reports whether the close may be made only where there is no such sender, or by that sender itself.
func (r *race) isExcluded() bool {
	closed := r.closer.End()
	decides := func(test *census.Test) bool {
		return !test.Plain && !test.Selects && (test.NilOf == nil || test.NilOf != closed.Field) && !test.Sees(r.marks) && !r.isOfFirstCall(test)
	}
	return isUnderLocalTest(*closed) || slices.ContainsFunc(closed.Conditions(), decides) || isRuledOut(r.sender.Root(), *closed) ||
		r.sender.Entry == census.Goroutine && slices.ContainsFunc(r.traffic.Closes, func(own census.Route) bool { return own.Root() == r.sender.Root() && own.End() == closed })
}

// isLeftToJoiner reports whether the closer is a method of a type that stays in its package, and one of its callers waits for the sender first.
// The waiting is then up to the callers, each of which has a route of its own.
func (r *race) isLeftToJoiner() bool {
	receiver := r.closer.Root().Func.Signature().Recv()
	if r.closer.Entry != census.Exported || receiver == nil || shape.NamedOf(receiver.Type()).Exported() {
		return false
	}
	return slices.ContainsFunc(r.traffic.Closes, func(longer census.Route) bool {
		extra := len(longer.Steps) - len(r.closer.Steps)
		return extra > 0 && slices.Equal(longer.Steps[extra:], r.closer.Steps) && r.all.Joins(longer, r.sender)
	}) && !r.isGivenOut(receiver.Type())
}

// isGivenOut reports whether the package's users may get hold of a value of a private type.
func (r *race) isGivenOut(typ types.Type) bool {
	return r.p.Shape().PassesAsCloser(typ) || slices.ContainsFunc(r.all.Bodies, func(body *census.Body) bool {
		return body.Func.Exported() && slices.ContainsFunc(slices.Collect(body.Func.Signature().Results().Variables()), func(result *types.Var) bool {
			return shape.HasMethod(result.Type(), r.closer.Root().Func.Name()) && types.AssignableTo(typ, result.Type())
		})
	})
}

// isOneGoroutine reports whether the package calls the sending method only in a goroutine that makes the only call of the Close, on its way out.
func (r *race) isOneGoroutine() bool {
	if r.closer.Entry != census.Exported || r.sender.Entry != census.Exported {
		return false
	}
	closes, sends := r.all.CallsOf(r.closer.Root()), r.all.CallsOf(r.sender.Root())
	// An interface without the sending method is taken to hold something else.
	closes = slices.DeleteFunc(closes, func(call *census.Step) bool {
		return call.Op == census.Touch && !shape.HasMethod(call.Field.Type(), r.sender.Root().Func.Name())
	})
	if len(closes) != 1 || !closes[0].Deferred || len(sends) == 0 {
		return false
	}
	goroutine := closes[0].In
	return len(goroutine.Starts) == 1 && goroutine.Starts[0].Loop == nil && !slices.ContainsFunc(sends, func(send *census.Step) bool {
		return slices.ContainsFunc(send.Routes(), func(route census.Route) bool { return route.Root() != goroutine })
	})
}
