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

// closedUnderGoroutines reports a function that closes a channel of its own while its goroutines may still send on it,
// or may close it too. The walker takes any wait to join them all; this counts what is received.
func closedUnderGoroutines(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		all := p.Shape().Census()
		for _, body := range all.Bodies {
			for _, channel := range closedLocals(body) {
				if local := describeLocal(p, body, channel); local != nil {
					candidates = append(candidates, local.checkSenders(), local.checkClosers())
				}
			}
		}
		return slices.DeleteFunc(candidates, func(found *docket.Candidate) bool { return found == nil })
	})
}

// closedLocals returns the channels that a body declares, and that it or its goroutines close.
func closedLocals(body *census.Body) (channels []*types.Var) {
	if !slices.ContainsFunc(body.Steps, func(s *census.Step) bool { return s.Op == census.Start }) {
		return nil
	}
	note := func(s *census.Step, in *census.Body) {
		if s.Op == census.Close && s.Local != nil && s.Place == (census.Place{}) && body.Contains(s.Local.Pos()) &&
			(in == body || !in.Contains(s.Local.Pos())) && !slices.Contains(channels, s.Local) {
			channels = append(channels, s.Local)
		}
	}
	for _, s := range body.Steps {
		if note(s, body); s.Op == census.Start {
			for _, inner := range s.Target.Steps {
				note(inner, s.Target)
			}
		}
	}
	return channels
}

// localChannel is a variable, all of whose uses are in sight.
type localChannel struct {
	p       event.Package
	owner   *census.Body
	channel *types.Var
	workers []worker
	hidden  bool // a closure that is no goroutine may wait
}

// worker is a goroutine, with what it does to the channel.
type worker struct {
	start *census.Step
	steps []*census.Step
}

func describeLocal(p event.Package, owner *census.Body, channel *types.Var) *localChannel {
	all, l := p.Shape().Census(), &localChannel{p: p, owner: owner, channel: channel}
	known := 0
	for _, body := range all.Within(owner) {
		for _, s := range body.Steps {
			if s.Op == census.Start && slices.ContainsFunc(s.Given, func(given census.Argument) bool { return given.Channel == channel }) {
				known++
			}
			if s.Local == channel && (body == owner || len(body.Starts) > 0) {
				known++
			}
			l.hidden = l.hidden || s.Op == census.Wait && body != owner && len(body.Starts) == 0
		}
	}
	if known < all.Mentions(owner, channel) {
		return nil
	}
	for _, start := range owner.Steps {
		if start.Op != census.Start || start.Target.Recovers {
			continue
		}
		alias := channel
		if at := slices.IndexFunc(start.Given, func(given census.Argument) bool { return given.Channel == channel }); at >= 0 {
			alias = start.Given[at].Parameter
		}
		steps := slices.DeleteFunc(slices.Clone(start.Target.Steps), func(s *census.Step) bool { return s.Local != alias })
		l.workers = append(l.workers, worker{start, steps})
	}
	return l
}

func (w worker) first(op census.Op) *census.Step {
	if at := slices.IndexFunc(w.steps, func(s *census.Step) bool { return s.Op == op }); at >= 0 {
		return w.steps[at]
	}
	return nil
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

// checkSenders reports a close that comes before all that is sent has been received.
func (l *localChannel) checkSenders() *docket.Candidate {
	closes := l.own(census.Close)
	senders := slices.DeleteFunc(slices.Clone(l.workers), func(w worker) bool {
		send := w.first(census.Send)
		return send == nil || takesLock(send.In) || w.first(census.Close) != nil
	})
	if len(closes) != 1 || len(senders) == 0 || l.hidden || l.owner.Recovers {
		return nil
	}
	closed := closes[0]
	for _, sender := range senders {
		exit := l.earlyExit(sender, senders, closed)
		if exit == nil || l.isJoined(sender.start, exit, closed) {
			continue
		}
		found := lifeCandidate(l.p, l.owner, closed.Pos, rules.UseAfterClose,
			fmt.Sprintf("`%s` is closed while a goroutine may still send on it, which panics", l.channel.Name()),
			"Leave the channel open, or close it only after the senders have finished.",
			step(l.p.Site(sender.start.Pos), "the goroutine starts here"), step(l.p.Site(sender.first(census.Send).Pos), "it sends here"))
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
func (l *localChannel) earlyExit(sender worker, senders []worker, closed *census.Step) *census.Step {
	receives := l.own(census.Wait, census.Choose)
	together := slices.DeleteFunc(slices.Clone(senders), func(other worker) bool { return !other.start.Precedes(sender.start) && other.start != sender.start })
	many := l.isMany(sender) || len(together) > 1
	// Each of them sends, and fewer are received.
	if many && len(receives) > 0 && (l.isMany(sender) || len(receives) < len(together)) &&
		!slices.ContainsFunc(receives, func(s *census.Step) bool { return s.Loop != nil || s.Counts || s.Pos < sender.start.Pos }) &&
		!slices.ContainsFunc(together, func(w worker) bool { return len(w.first(census.Send).Conditions()) > 0 }) {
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

// checkClosers reports a goroutine's close that its owner makes too.
func (l *localChannel) checkClosers() *docket.Candidate {
	for _, w := range l.workers {
		closed := w.first(census.Close)
		if closed == nil || closed.InOnce || takesLock(closed.In) {
			continue
		}
		polls := slices.ContainsFunc(closed.Tests, func(test *census.Test) bool { return test.Polls && slices.Contains(test.Locals, closed.Local) })
		if slices.ContainsFunc(closed.Tests, func(test *census.Test) bool { return !test.Plain && !test.Selects }) {
			continue
		}
		name, started := l.channel.Name(), step(l.p.Site(w.start.Pos), "it starts here")
		for _, own := range l.own(census.Close) {
			if own.Deferred && len(own.Conditions()) == 0 && !own.InOnce && !l.owner.Recovers && !polls && len(closed.Tests) > 0 {
				return lifeCandidate(l.p, l.owner, own.Pos, rules.DoubleClose,
					fmt.Sprintf("`%s` is closed by a deferred call and may be by a goroutine too, and the second close panics", name),
					"Close it in one place, or through one `sync.Once`.", started, step(l.p.Site(closed.Pos), "it closes the channel here"))
			}
		}
	}
	return nil
}
