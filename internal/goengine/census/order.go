package census

import (
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/names"
)

// This file tells whether two routes can be under way at once.

// Meets reports whether two routes go through one body, whose own order then decides between them.
func (r Route) Meets(other Route) bool {
	return r.Any(func(a *Step) bool { return other.Any(func(b *Step) bool { return a.In == b.In }) })
}

// IsApartFrom reports whether one of two routes ends before the goroutine of the other starts, or in place of that.
// So it is if each goroutine belongs to an object that another function has made.
func (r Route) IsApartFrom(other Route) bool {
	own, others := r.makers(), other.makers()
	return r.endsBefore(other) || other.endsBefore(r) ||
		own != nil && others != nil && !slices.ContainsFunc(own, func(maker *types.Func) bool { return slices.Contains(others, maker) })
}

// makers returns the functions that start the goroutine of a route, if each does so on an object that it has just made.
func (r Route) makers() (makers []*types.Func) {
	field := r.End().Field
	if r.Entry != Goroutine || field == nil || r.object() == nil || r.object().Kind() != types.LocalVar {
		return nil
	}
	for _, start := range r.Root().Starts {
		if !slices.ContainsFunc(start.In.Steps, func(s *Step) bool { return s.Op == Init && s.Field == field }) {
			return nil
		}
		makers = append(makers, start.In.Func)
	}
	return makers
}

func (r Route) endsBefore(later Route) bool {
	if later.Entry != Goroutine {
		return false
	}
	starts := later.Root().Starts
	for depth := 0; depth < maxCalls && len(starts) > 0; depth++ {
		starts = r.ownAmong(starts)
		start := starts[0]
		if at := slices.IndexFunc(r.Steps, func(s *Step) bool { return s.In == start.In }); at >= 0 {
			return !slices.ContainsFunc(starts, func(one *Step) bool { return one.In != start.In || one.MayPrecede(r.Steps[at]) })
		}
		if r.Entry == Goroutine && r.Root().Starts[0].In == start.In {
			twin := r.Root().Starts[0]
			return !start.MayPrecede(twin) && !twin.MayPrecede(start) || start.asksMoreThan(twin) && twin.asksMoreThan(start)
		}
		starts = slices.Concat(start.In.Starts, start.In.Callers)
	}
	return false
}

// ownAmong leaves out the starts in other functions than those of a route that has its own channel: they have other channels.
func (r Route) ownAmong(starts []*Step) []*Step {
	own := slices.DeleteFunc(slices.Clone(starts), func(start *Step) bool { return !r.Any(func(s *Step) bool { return s.In == start.In }) })
	if r.Entry != Owner || len(own) == 0 {
		return starts
	}
	return own
}

// IsTwinOf reports whether one function starts the goroutines of two routes together, on one object. A loop may start one twice.
func (r Route) IsTwinOf(other Route) bool {
	if r.Entry != Goroutine || other.Entry != Goroutine || r.object() == nil || r.object() != other.object() {
		return false
	}
	a, b := r.Root().Starts[0], other.Root().Starts[0]
	if a == b {
		return a.Direct && a.Repeats() && r.object().Pos() < a.Loop.Pos() && !a.InOnce &&
			!slices.ContainsFunc(a.In.Steps, func(s *Step) bool { return s.Op == Wait && s.Loop == a.Loop })
	}
	return a.In == b.In && a.Part == b.Part && (a.Precedes(b) || b.Precedes(a))
}

// object returns the variable, of the function that starts the goroutine of a route, from which that gets to its end.
func (r Route) object() *types.Var {
	if r.Root().IsLiteral() {
		return r.Steps[0].base
	}
	return r.Root().Starts[0].base
}

// IsSpawnedBy reports whether a body starts the goroutine of a route, or one that does.
func (r Route) IsSpawnedBy(body *Body) bool {
	starts := r.Root().Starts
	for depth := 0; depth < maxCalls && len(starts) > 0; depth++ {
		if starts[0].In == body {
			return true
		}
		starts = starts[0].In.Starts
	}
	return false
}

// asksMoreThan reports whether a step is under a condition that another is not.
func (s *Step) asksMoreThan(other *Step) bool {
	return slices.ContainsFunc(s.Conditions(), func(test *Test) bool { return !test.Plain && !slices.Contains(other.Tests, test) })
}

// certainty says whether a wait lasts until a route has come to its end.
type certainty uint8

const (
	never certainty = iota
	perhaps
	surely
)

// Joins reports whether a route may have waited for another before its own end. A wait for something out of sight
// is taken to do so, unless the route goes on to wait for that very goroutine.
func (c *Census) Joins(r, other Route) bool {
	if !c.joinsOnTheWay(r, other, r.Tests()) {
		return false
	}
	// What is deferred also runs when a select gives up.
	for _, r.exit = range r.End().In.Returns {
		if conditions := r.exit.Conditions(); r.End().Deferred && r.End().Pos < r.exit.Pos && len(conditions) > 0 && conditions[len(conditions)-1].Taken != nil &&
			!c.joinsOnTheWay(r, other, slices.Concat(r.Tests(), conditions)) {
			return false
		}
	}
	return true
}

func (c *Census) joinsOnTheWay(r, other Route, tests []*Test) bool {
	most := never
	for _, s := range slices.Concat(r.Past(), r.earlierTurns(), r.beforeStart(other)) {
		most = max(most, c.waitsFor(s, tests, other))
	}
	end := r.End()
	return most == surely || most == perhaps && (other.Entry != Goroutine || !slices.ContainsFunc(end.In.Steps, func(s *Step) bool {
		return s.Op == Wait && s.Beside == nil && s.Pos > end.Pos && end.MayPrecede(s) && c.waitsFor(*s, nil, other) == surely
	}))
}

// earlierTurns returns the steps that only a loop puts before the end of a route.
func (r Route) earlierTurns() (steps []Step) {
	for _, s := range r.Steps {
		for _, later := range s.In.Steps {
			if later.Op == Call && !s.Deferred && later.Pos > s.Pos && later.MayPrecede(s) {
				steps = append(steps, later.Target.Flatten()...)
			}
		}
	}
	return steps
}

// beforeStart returns the steps by which the starter of a route may have waited for another goroutine first.
func (r Route) beforeStart(other Route) []Step {
	if r.Entry != Goroutine || other.Entry != Goroutine {
		return nil
	}
	return Route{Steps: r.Root().Starts[:1]}.Past()
}

// waitsFor judges one step. The tests tell which case of a select was taken.
func (c *Census) waitsFor(s Step, tests []*Test, other Route) certainty {
	switch {
	case s.Op == Touch && s.Method != nil && c.declared[s.Method] == nil && names.MayEndGo(s.Method.Name()):
		if other.isRunBy(s.Field) {
			return perhaps
		}
	case s.Op == Unsubscribe && other.Entry == Callback:
		return perhaps
	case s.Op != Wait:
	case s.From != nil:
		return c.tellsOf(s.From, other)
	case s.Beside != nil:
		if at := slices.IndexFunc(tests, func(test *Test) bool { return test.Taken != nil && slices.Contains(s.Beside.Cases, test.Taken) }); at >= 0 {
			return c.tellsOf(tests[at].Taken, other)
		}
		least := surely
		for _, source := range s.Beside.Cases {
			least = min(least, c.tellsOf(source, other))
		}
		return least
	case s.Group != nil && c.escapes(other, s):
	case other.isThePackages() || s.Field == nil || other.Does(func(counted Step) bool { return counted.Field == s.Field }):
		return surely
	}
	return never
}

// escapes reports whether the goroutine of a route is not among those that the wait for a WaitGroup counts:
// it tells nobody that it is done, or the wait can be over before it is added.
func (c *Census) escapes(route Route, wait Step) bool {
	if route.Entry != Goroutine || slices.ContainsFunc(route.Root().Starts, func(start *Step) bool { return start.Counted }) {
		return false
	}
	root := route.Root()
	if !root.Does(func(s Step) bool { return s.Op == Finish || s.Op == Close || s.Op == Invoke && s.Deferred }) {
		// Its work may be counted for it, and reported done by whoever receives that.
		return !slices.ContainsFunc(root.Starts, func(start *Step) bool {
			return start.IsWaitedFor() || slices.ContainsFunc(start.In.Steps, func(s *Step) bool { return s.Op == Enlist && s.Group == wait.Group })
		}) && route.Any(func(s *Step) bool { return s.Loop != nil || root.Starts[0].Loop != nil })
	}
	enlists := slices.DeleteFunc(slices.Clone(c.enlists), func(s *Step) bool { return s.Group != wait.Group })
	return len(enlists) > 0 && !wait.Group.IsField() && !slices.ContainsFunc(enlists, func(s *Step) bool {
		return s.In != root && (len(wait.In.Starts) != 1 || s.In != wait.In.Starts[0].In || s.MayPrecede(wait.In.Starts[0]))
	})
}

// IsWaitedFor reports whether the function that starts a goroutine goes on to wait for something.
func (s *Step) IsWaitedFor() bool {
	return slices.ContainsFunc(s.In.Steps, func(later *Step) bool {
		return later.Op == Wait && (later.From == nil || !later.From.Sends) && later.Pos > s.Pos
	})
}

// tellsOf judges what can be learnt from a channel about the end of a route.
func (c *Census) tellsOf(source *Source, of Route) (most certainty) {
	if source == nil || source.Deadline {
		return never
	}
	if source.Channel == nil {
		return perhaps
	}
	if source.Sends && source.Data {
		return never
	}
	if source.Sends {
		return c.isReceivedBy(source.Channel, of)
	}
	signals := c.OnChannel(source.Channel, Close, Send)
	if len(signals) == 0 {
		return perhaps
	}
	for _, signal := range signals {
		for _, teller := range signal.Routes() {
			if teller.Meets(of) && signal.Op == Send && of.Entry == Exported {
				continue // its users may call it again
			}
			if teller.Meets(of) {
				return surely
			}
			// The teller may have waited in its turn.
			if of.isThePackages() && (signal.Op == Send || slices.ContainsFunc(teller.Past(), func(s Step) bool { return s.Op == Wait })) {
				most = perhaps
			}
		}
	}
	return most
}

// isReceivedBy judges a send, which is over only when someone has taken it.
func (c *Census) isReceivedBy(channel *types.Var, route Route) certainty {
	isChannel := func(source *Source) bool {
		return source != nil && !source.Sends && c.FirstName(source.Channel) == c.FirstName(channel)
	}
	if route.Does(func(s Step) bool {
		return s.Op == Wait && (isChannel(s.From) || s.Beside != nil && slices.ContainsFunc(s.Beside.Cases, isChannel))
	}) {
		return surely
	}
	return never
}

// isThePackages reports whether the package itself starts a route, and so can wait for it in any way.
func (r Route) isThePackages() bool { return r.Entry == Goroutine || r.Entry == Owner }

// isRunBy reports whether what a field holds may be what runs a route, so that stopping it waits for that.
func (r Route) isRunBy(field *types.Var) bool {
	receiver := r.Root().Func.Signature().Recv()
	if methods, ok := field.Type().Underlying().(*types.Interface); ok && receiver != nil && types.Implements(receiver.Type(), methods) {
		return true
	}
	return r.Entry == Callback || r.Does(func(told Step) bool { return told.Field == field && told.Method != nil && told.Method.Name() == "Done" })
}
