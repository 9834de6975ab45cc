package checks

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/rules"
)

// closedUnderGoroutines reports a function that closes a channel of its own while its goroutines may still send on it.
// The walker and the routes take any receive to join them all; this counts what is received.
func closedUnderGoroutines(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		for _, traffic := range p.Shape().Census().Traffic() {
			if local := describeLocal(p, traffic); local != nil {
				if found := local.check(); found != nil {
					candidates = append(candidates, found)
				}
			}
		}
		return candidates
	})
}

// localChannel is a variable that its function closes in one place, and all of whose uses are in sight.
type localChannel struct {
	p       event.Package
	owner   *census.Body
	channel *types.Var
	closed  *census.Step
	senders []worker
}

// worker is a goroutine of the owner, with its first send.
type worker struct{ start, send *census.Step }

func describeLocal(p event.Package, traffic *census.Traffic) *localChannel {
	owned := slices.DeleteFunc(slices.Clone(traffic.Closes), func(route census.Route) bool { return route.Entry != census.Owner || len(route.Steps) > 1 })
	if len(owned) != 1 || owned[0].Recovers() {
		return nil
	}
	l := &localChannel{p: p, owner: owned[0].Root(), channel: traffic.Channel, closed: owned[0].End()}
	for _, route := range traffic.Sends {
		if route.Entry != census.Goroutine || len(route.Steps) > 1 || route.Recovers() || takesLock(route.Root()) || slices.ContainsFunc(traffic.Closes, route.Meets) {
			continue
		}
		for _, start := range route.Root().Starts {
			if start.In == l.owner && !slices.ContainsFunc(l.senders, func(known worker) bool { return known.start == start }) {
				l.senders = append(l.senders, worker{start, route.End()})
			}
		}
	}
	if len(l.senders) == 0 || !l.isInSight() {
		return nil
	}
	return l
}

// isInSight reports whether only the owner and its goroutines name the channel, and no other closure may wait.
func (l *localChannel) isInSight() bool {
	all, known := l.p.Shape().Census(), 0
	for _, body := range all.Within(l.owner) {
		inSight := body == l.owner || len(body.Starts) > 0
		for _, s := range body.Steps {
			if s.Op == census.Wait && !inSight {
				return false
			}
			if s.Op == census.Start && slices.ContainsFunc(s.Given, func(given census.Argument) bool { return given.Channel == l.channel }) ||
				s.Local == l.channel && s.Op != census.Trust && inSight {
				known++
			}
		}
	}
	return known >= all.Mentions(l.owner, l.channel)
}

// isMany reports whether a loop starts several of a goroutine on one channel.
func (l *localChannel) isMany(w worker) bool {
	return w.start.Loop != nil && l.channel.Pos() < w.start.Loop.Pos()
}

func (l *localChannel) own(ops ...census.Op) []*census.Step {
	return slices.DeleteFunc(slices.Clone(l.owner.Steps), func(s *census.Step) bool { return s.Local != l.channel || !slices.Contains(ops, s.Op) })
}

// isJoined reports whether the owner waits for anything but the channel on its way from a start to an exit, and so to the close.
func (l *localChannel) isJoined(start, exit, closed *census.Step) bool {
	for _, s := range l.owner.Steps[:slices.Index(l.owner.Steps, closed)] {
		waits := s.Op == census.Wait && s.Local != l.channel && (s.Beside == nil || !slices.Contains(s.Beside.Locals, l.channel)) ||
			s.Op == census.Call && s.Target.Does(func(inner census.Step) bool { return inner.Op == census.Wait })
		if waits && (s.Deferred || (s.Pos > start.Pos || s.Loop != nil && s.Loop == start.Loop) && s.Pos < exit.Pos) {
			return true
		}
	}
	return false
}

// check reports a close that comes before all that is sent has been received.
func (l *localChannel) check() *docket.Candidate {
	closed := l.closed
	for _, sender := range l.senders {
		exit := l.earlyExit(sender, closed)
		if exit == nil || l.isJoined(sender.start, exit, closed) {
			continue
		}
		found := lifeCandidate(l.p, l.owner, closed.Pos, rules.UseAfterClose,
			fmt.Sprintf("`%s` is closed while a goroutine may still send on it, which panics", l.channel.Name()),
			"Leave the channel open, or close it only after the senders have finished.",
			step(l.p.Site(sender.start.Pos), "the goroutine starts here"), step(l.p.Site(sender.send.Pos), "it sends here"))
		if exit != closed {
			found.Related = append(found.Related, step(l.p.Site(exit.Pos), "the function returns here, before it has heard from all"))
		}
		return found
	}
	return nil
}

func takesLock(body *census.Body) bool {
	return slices.ContainsFunc(body.Steps, func(s *census.Step) bool { return s.Op == census.Lock || s.Op == census.Once })
}

// earlyExit returns a way to the close that leaves a sender at work, or nil.
func (l *localChannel) earlyExit(sender worker, closed *census.Step) *census.Step {
	receives := l.own(census.Wait, census.Choose)
	together := slices.DeleteFunc(slices.Clone(l.senders), func(other worker) bool { return !other.start.Precedes(sender.start) && other.start != sender.start })
	many := l.isMany(sender) || len(together) > 1
	// Each of them sends, and fewer are received.
	if many && len(receives) > 0 && (l.isMany(sender) || len(receives) < len(together)) &&
		!slices.ContainsFunc(receives, func(s *census.Step) bool { return s.Loop != nil || s.Counts || s.Pos < sender.start.Pos }) &&
		!slices.ContainsFunc(together, func(w worker) bool { return len(w.send.Conditions()) > 0 }) {
		last := receives[len(receives)-1]
		if closed.Deferred && closed.Precedes(last) {
			return l.returnAfter(last)
		} else if !closed.Deferred && last.Precedes(closed) {
			return closed
		}
	}
	for _, exit := range l.owner.Returns {
		conditions := exit.Conditions()
		if !closed.Deferred || !closed.Precedes(exit) || len(conditions) == 0 || !conditions[len(conditions)-1].Plain {
			continue
		}
		received := slices.DeleteFunc(slices.Clone(receives), func(s *census.Step) bool { return s.Pos > exit.Pos })
		switch {
		case len(received) == 0 && (sender.start.Precedes(exit) || l.isMany(sender) && exit.Loop == sender.start.Loop && exit.Pos < sender.start.Pos):
			return exit
		case many && len(received) == 1 && exit.Loop != nil && exit.Loop != sender.start.Loop && received[0].Op == census.Wait &&
			(received[0].Loop == exit.Loop || received[0].Pos == exit.Loop.Pos()):
			return exit
		case many && len(received) == 1 && exit.Loop != nil && exit.Loop != sender.start.Loop && received[0].Loop == exit.Loop &&
			slices.ContainsFunc(conditions, func(test *census.Test) bool { return test.Selects && slices.Contains(test.Locals, l.channel) }):
			return exit
		}
	}
	return nil
}

// returnAfter returns the first return that follows a step, or the step if the function just ends.
func (l *localChannel) returnAfter(s *census.Step) *census.Step {
	if at := slices.IndexFunc(l.owner.Returns, func(exit *census.Step) bool { return exit.Pos >= s.Pos }); at >= 0 {
		return l.owner.Returns[at]
	}
	return &census.Step{Pos: l.owner.Syntax.End() - 1}
}
