package checks

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// racingGuard reports a Close that tests whether it has run, and can be overtaken before it says so.
// That matters only if two calls can overlap, so it looks for a sign of that.
func racingGuard(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		for _, closer := range p.Shape().Census().Bodies {
			if closer.IsLiteral() || closer.Func.Signature().Recv() == nil || closer.Recovers {
				continue
			}
			if found := checkRacingGuard(p, closer); found != nil {
				candidates = append(candidates, found)
			}
		}
		return candidates
	})
}

func checkRacingGuard(p event.Package, closer *census.Body) *docket.Candidate {
	steps := closer.Flatten()
	for i, s := range steps {
		if s.Op != census.Close || !s.Direct || s.Field == nil || s.Container != nil || s.InOnce || s.In.Recovers {
			continue
		}
		guards := slices.DeleteFunc(slices.Clone(s.Tests), func(test *census.Test) bool { return test.Plain })
		if len(guards) != 1 || guards[0].Swaps || guards[0].Context || guards[0].Selects && !guards[0].Polls {
			continue
		}
		read, mark := flagOf(closer, guards[0], i)
		if read < 0 || isExclusive(steps[read:mark+1], steps[:read]) {
			continue
		}
		if sign := signOfOverlap(p, closer, steps[read], steps[mark]); sign != nil {
			found := lifeCandidate(p, s.In, s.Pos, rules.DoubleClose,
				fmt.Sprintf("two calls of `%s` at once can both pass its test and close `%s`, which panics", closer.Func.Name(), s.Field.Name()),
				"Close it through a `sync.Once`, or hold a lock from the test to the close.", *sign)
			found.Cause = s.Pos
			return found
		}
	}
	return nil
}

// flagOf returns, among the flattened steps, the read by which a guard learns of an earlier call, and the write that tells later ones.
// Both are negative if the guard is more than a plain look at one flag.
func flagOf(closer *census.Body, guard *census.Test, closed int) (read, mark int) {
	steps, changes := closer.Flatten(), closer.Changes()
	var flags []*types.Var
	note := func(field *types.Var) {
		if changes[field] && !isMutex(field) && !slices.Contains(flags, field) {
			flags = append(flags, field)
		}
	}
	for _, field := range guard.Fields {
		note(field)
	}
	for _, callee := range guard.Calls {
		for _, s := range callee.Flatten() {
			if note(s.Field); s.Op == census.Once || s.Field != nil && s.Writes() {
				return -1, -1
			}
		}
	}
	if len(flags) != 1 {
		return -1, -1
	}
	mark = slices.IndexFunc(steps, func(s census.Step) bool { return s.Field == flags[0] && s.Writes() })
	read = slices.IndexFunc(steps[:min(mark, closed)], func(s census.Step) bool { return s.Field == flags[0] && s.Op == census.Read })
	if !steps[mark].Direct || !setsOutright(steps[mark]) {
		return -1, -1
	}
	return read, mark
}

// setsOutright reports whether a write gives its field a value that does not depend on the old one.
func setsOutright(s census.Step) bool {
	return s.Op == census.Close || s.Op == census.Clear || s.Op == census.Assign && s.Sets != census.Up && s.Sets != census.Down || strings.HasPrefix(s.Atomic, "Store")
}

func isMutex(field *types.Var) bool { return shape.HasMethod(field.Type(), "Unlock") }

// isExclusive reports whether one lock, which nobody else can hold, is held during some steps.
func isExclusive(during, before []census.Step) bool {
	for _, lock := range slices.Backward(before) {
		if lock.Op == census.Lock && !lock.Shared && !slices.ContainsFunc(during, func(s census.Step) bool { return !s.Holding }) {
			return true
		}
	}
	return false
}

// signOfOverlap returns what shows that two goroutines may be in a Close at once, or nil.
func signOfOverlap(p event.Package, closer *census.Body, read, mark census.Step) *docket.Step {
	if slices.ContainsFunc(closer.Callers, func(call *census.Step) bool { return call.InOnce || holdsLockAt(call) }) {
		return nil
	}
	if call := ownCall(closer, runsBeside); call != nil && names.MayEndGo(closer.Func.Name()) {
		return new(step(p.Site(call.Pos), "a goroutine of the type calls it, beside its user"))
	}
	if first, second := twinCalls(closer); first != nil {
		return new(step(p.Site(second.Pos), "two goroutines that `"+first.In.Func.Name()+"` starts each call it"))
	}
	if !closer.Func.Exported() || !isEnder(closer) || shape.IsDriverConn(closer.Func.Signature().Recv().Type()) {
		return nil
	}
	switch kind := shape.NetworkKind(closer.Func.Signature().Recv().Type()); {
	case mark.Atomic != "":
		return new(step(p.Site(mark.Pos), "the flag is atomic, but is tested and set in two steps"))
	case read.Holding && mark.Locked:
		return new(step(p.Site(read.Pos), "it tests under a lock, which does not keep others out until the flag is set"))
	case names.PromisesConcurrency(p.Shape().Doc(closer.Func.Pos())):
		return new(step(p.Site(closer.Func.Pos()), "its comment says that goroutines may call it at once"))
	case names.PromisesConcurrency(p.Shape().Doc(shape.NamedOf(closer.Func.Signature().Recv().Type()).Pos())):
		return new(step(p.Site(shape.NamedOf(closer.Func.Signature().Recv().Type()).Pos()), "the type's comment says that goroutines may use it at once"))
	case mark.Holding && !closer.Does(func(s census.Step) bool { return s.Op == census.Close && !s.Holding }):
		return new(step(p.Site(read.Pos), "it tests before it takes its lock"))
	case kind != "" && closer.Func.Name() == "Close":
		return new(step(p.Site(closer.Func.Pos()), "the type is a `"+kind+"`, whose methods may be called at the same time"))
	}
	return nil
}

func holdsLockAt(call *census.Step) bool {
	return call.In.Does(func(s census.Step) bool { return s.Pos == call.Pos && s.Holding })
}

// twinCalls returns the calls of a method by two goroutines that one function starts on its object, or nil.
func twinCalls(method *census.Body) (start, call *census.Step) {
	var routes []census.Route
	for _, call := range method.Callers {
		for _, route := range call.Routes() {
			if route.Entry != census.Goroutine || !route.IsDirect() || route.IsSynchronized() {
				continue
			}
			routes = append(routes, route)
			if slices.ContainsFunc(routes, func(other census.Route) bool { return route.IsTwinOf(other) }) {
				return route.Root().Starts[0], call
			}
		}
	}
	return nil, nil
}
