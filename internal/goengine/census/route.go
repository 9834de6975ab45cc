package census

import (
	"go/types"
	"slices"
)

// Entry is the way in which control comes to the first body of a route.
type Entry uint8

// The ways.
const (
	Goroutine Entry = iota // or a timer
	Handler                // of HTTP requests, which runs beside itself
	Exported
	Callback // a method that is handed out as a value
	Unknown  // nothing in sight calls it
	Owner    // the function that declares the channel in question
)

// Route is a chain of calls that ends in a step.
type Route struct {
	Entry   Entry
	Steps   []*Step    // the outermost call first
	Channel *types.Var // for a close or a send, the first name of what it works on

	exit *Step // the one return by which it comes to a deferred end, if the others are left out
}

// The bounds on the search for routes.
const (
	maxCalls  = 5
	maxRoutes = 24
)

// Routes returns the ways to a step.
func (s *Step) Routes() (routes []Route) {
	for queue := [][]*Step{{s}}; len(queue) > 0 && len(routes) < maxRoutes; queue = queue[1:] {
		steps := queue[0]
		body, calls := steps[0].In, steps[0].In.Callers
		switch {
		case len(body.Starts) > 0:
			routes = append(routes, Route{Entry: Goroutine, Steps: steps})
		case body.Handles && len(calls) == 0:
			routes = append(routes, Route{Entry: Handler, Steps: steps})
		case body.Lender != nil:
			calls = []*Step{body.Lender}
		case body.HandedOut.IsValid():
			routes = append(routes, Route{Entry: Callback, Steps: steps})
		case body.Returned || !body.IsLiteral() && body.Func.Exported():
			routes = append(routes, Route{Entry: Exported, Steps: steps})
		case len(calls) == 0:
			routes = append(routes, Route{Entry: Unknown, Steps: steps})
		}
		for _, call := range calls {
			if len(steps) <= maxCalls && len(queue) < maxRoutes && !slices.ContainsFunc(steps, func(inner *Step) bool { return inner.In == call.In }) {
				queue = append(queue, append([]*Step{call}, steps...))
			}
		}
	}
	return routes
}

func handlesRequests(signature *types.Signature) bool {
	parameters := signature.Params()
	if parameters.Len() != 2 || signature.Results().Len() > 0 {
		return false
	}
	pointer, ok := parameters.At(1).Type().(*types.Pointer)
	return ok && types.TypeString(pointer, nil) == "*net/http.Request"
}

// Root returns the body in which the route begins.
func (r Route) Root() *Body { return r.Steps[0].In }

// End returns the step that the route leads to.
func (r Route) End() *Step { return r.Steps[len(r.Steps)-1] }

// Any reports whether match is true of one of the calls, or of the end.
func (r Route) Any(match func(*Step) bool) bool { return slices.ContainsFunc(r.Steps, match) }

// Tests returns all that stand before the end, the outermost first.
func (r Route) Tests() (tests []*Test) {
	for _, s := range r.Steps {
		tests = append(tests, s.Tests...)
	}
	return tests
}

// Past returns the steps that may come before the end, with those of the calls that have returned by then.
func (r Route) Past() (past []Step) {
	for _, s := range r.Steps {
		for _, earlier := range s.In.Steps[:slices.Index(s.In.Steps, s)] {
			if !earlier.MayPrecede(s) || r.bypasses(earlier) {
				continue
			}
			if past = append(past, *earlier); earlier.Op == Call {
				past = append(past, earlier.Target.Flatten()...)
			}
		}
		// A function that is lent a literal is taken to run it under its lock.
		if s.Op == Lend && s.Target != nil {
			past = append(past, slices.DeleteFunc(slices.Clone(s.Target.Flatten()), func(inner Step) bool { return inner.Op != Lock })...)
		}
	}
	return past
}

// bypasses reports whether the route's exit leaves before a wait of the same body. A call may have been made on an earlier turn.
func (r Route) bypasses(s *Step) bool {
	return r.exit != nil && s.In == r.exit.In && s.Op == Wait && !s.Deferred && (s.Pos > r.exit.Pos || !s.arm.leadsTo(r.exit.arm, false))
}

// Held returns the steps that have taken the locks which are held at the end.
func (r Route) Held() []Step {
	var held locks
	for _, s := range r.Past() {
		held = held.after(s)
	}
	return held
}

// Changes returns the fields that the route may change, before its end or after.
func (r Route) Changes() Changes {
	changes := Changes{}
	for _, s := range r.Steps {
		for field := range s.In.Changes() {
			changes[field] = true
		}
	}
	return changes
}

// Does reports whether a body on the route, or what it calls, has a step for which match is true.
func (r Route) Does(match func(Step) bool) bool {
	return r.Any(func(s *Step) bool { return s.In.Does(match) })
}

// Recovers reports whether a panic at the end is recovered from.
func (r Route) Recovers() bool { return r.Any(func(s *Step) bool { return s.In.Recovers }) }

// InOnce reports whether the end is in the function of a sync.Once.
func (r Route) InOnce() bool {
	return slices.ContainsFunc(slices.Concat(r.Steps, r.Root().Starts), func(s *Step) bool { return s.InOnce })
}

// IsOwn reports whether the route stays with one object and its parts.
func (r Route) IsOwn() bool {
	return !r.Any(func(s *Step) bool { return !s.Self || s.Container != nil })
}

// IsDirect reports whether the route stays with the very object on which it begins.
func (r Route) IsDirect() bool {
	return !r.Any(func(s *Step) bool { return !s.Direct || s.Container != nil || s.Op == Lend })
}

// IsSynchronized reports whether the way to the end allows for other goroutines.
func (r Route) IsSynchronized() bool {
	return r.InOnce() || len(r.Held()) > 0 || slices.ContainsFunc(r.Tests(), func(test *Test) bool { return test.Atomic })
}

// ShareLock reports whether two lists of steps both take one lock.
func ShareLock(a, b []Step) bool {
	return slices.ContainsFunc(a, func(one Step) bool {
		return one.Op == Lock && slices.ContainsFunc(b, func(other Step) bool { return other.Op == Lock && other.Field == one.Field })
	})
}
