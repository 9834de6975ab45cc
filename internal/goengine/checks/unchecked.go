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

// uncheckedMethod reports a method that panics on what its type's Close has closed or cleared, where the type is
// evidently meant to be closed while others use it: its other methods test for that under the lock, or it is a connection.
func uncheckedMethod(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		for _, closer := range enders(p) {
			if !closer.Func.Exported() {
				continue
			}
			for _, taken := range closer.Flatten() {
				if taken.Op != census.Close && taken.Op != census.Clear || !taken.Direct || taken.Field == nil || taken.Container != nil ||
					closer.Does(func(s census.Step) bool { return s.Op == census.Assign && s.Place == taken.Place }) {
					continue
				}
				if found := checkMethods(p, closer, taken); found != nil && !slices.ContainsFunc(candidates, func(other *docket.Candidate) bool { return other.Function == found.Function }) {
					found.Cause = taken.Pos
					candidates = append(candidates, found)
				}
			}
		}
		return candidates
	})
}

func checkMethods(p event.Package, closer *census.Body, taken census.Step) *docket.Candidate {
	typ, changes := closer.Func.Signature().Recv().Type(), closer.Changes()
	kind, isMap := shape.NetworkKind(typ), shape.Is[*types.Map](taken.Field.Type())
	if taken.Op == census.Close && closer.Does(func(s census.Step) bool { return s.Op == census.Clear && s.Place == taken.Place }) ||
		!taken.Holding && kind == "" || taken.Waited && kind == "" {
		return nil
	}
	var careful []*census.Body
	var method *census.Body
	var use *census.Step
	careless := 0
	for _, body := range p.Shape().Census().Bodies {
		if body.IsLiteral() || body.Func.Signature().Recv() == nil || names.MayEndGo(body.Func.Name()) ||
			names.GoReviving.In(body.Func.Name()) || body.Recovers {
			continue
		}
		promised := kind != "" && belongsTo(body.Func, typ) && slices.Contains(names.GoConcurrentMethods, body.Func.Name())
		if !promised && (!taken.Holding || !takesLockOf(body, closer)) {
			continue
		}
		found := panicsAfter(p, body, taken, changes)
		switch {
		case found != nil && promised:
			return carelessUse(p, body, closer, found, taken,
				step(p.Site(closer.Func.Pos()), "the type is a `"+kind+"`, which is closed while it is in use"))
		case found != nil && found.Holding && isReachedFromOutside(body) && (found.Guarded(changes) || isMap && found.Loop != nil && names.GoRunning.In(body.Func.Name())):
			return carelessUse(p, body, closer, found, taken,
				step(p.Site(body.Func.Pos()), "`"+body.Func.Name()+"` can be under way then, and does not look again once it has the lock"))
		case found != nil && found.Holding && isReachedFromOutside(body):
			if careless++; method == nil {
				method, use = body, found
			}
		case found == nil && testsUnderLock(body, taken, changes):
			careful = append(careful, body)
		}
	}
	if method == nil || len(careful) == 0 || !isMap && len(careful) < max(2, 2*careless) {
		return nil
	}
	return carelessUse(p, method, closer, use, taken, step(p.Site(careful[0].Func.Pos()), "`"+careful[0].Func.Name()+"` tests for that under the same lock"))
}

func carelessUse(p event.Package, method, closer *census.Body, use *census.Step, taken census.Step, sign docket.Step) *docket.Candidate {
	name, does, did := taken.Field.Name(), "uses", "set it to nil"
	if taken.Op == census.Close {
		does, did = "sends on", "closed it"
	}
	return lifeCandidate(p, use.In, use.Pos, rules.UseAfterClose,
		fmt.Sprintf("`%s` %s `%s` without testing whether `%s` has %s, and then panics", method.Func.Name(), does, name, closer.Func.Name(), did),
		"Test whether it is closed first, under the lock.", step(p.Site(taken.Pos), fmt.Sprintf("`%s` has %s here", closer.Func.Name(), did)), sign)
}

// takesLockOf reports whether a method itself takes a lock that the Close does, so that no test by its callers still holds.
func takesLockOf(method, closer *census.Body) bool {
	return slices.ContainsFunc(method.Steps, func(lock *census.Step) bool {
		return lock.Op == census.Lock && lock.Self && (lock.Direct || lock.Field != nil) &&
			closer.Does(func(s census.Step) bool { return s.Op == census.Lock && s.Direct && s.Place == lock.Place })
	})
}

// isReachedFromOutside reports whether a method is run by the type's users, or by some goroutine.
func isReachedFromOutside(method *census.Body) bool {
	return method.Func.Exported() || len(method.Starts) > 0 || method.AnyCaller(func(call *census.Step) bool { return len(call.In.Starts) > 0 })
}

// testsUnderLock reports whether a method works on a field only after it has learnt, under a lock, that the Close has not run.
func testsUnderLock(method *census.Body, taken census.Step, changes census.Changes) bool {
	return method.Does(func(s census.Step) bool {
		return s.Place == taken.Place && s.Direct && s.Holding &&
			(s.Op == census.Deref || s.Op == census.Invoke || s.Op == census.Send || s.Op == census.Read && shape.Is[*types.Map](s.Field.Type())) &&
			slices.ContainsFunc(s.Tests, func(test *census.Test) bool { return test.Exits && !test.Plain && !test.Selects && test.Sees(changes) })
	})
}
