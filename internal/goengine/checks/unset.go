package checks

import (
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// closedBeforeMade reports a Close that takes for granted a field which is made only on demand, only under some
// condition, or only after a step whose failure leads to that Close.
func closedBeforeMade(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		for _, closer := range p.Shape().Census().Bodies {
			if closer.IsLiteral() || closer.Func.Signature().Recv() == nil || !names.IsGoEnd(closer.Func.Name()) && !isEnder(closer) {
				continue
			}
			for _, s := range closer.Flatten() {
				if s.Op == census.Close && s.Direct && s.Field != nil {
					candidates = append(candidates, checkWithheld(p, closer, s))
				}
				if stores := storesNeededBy(p, closer, s); len(stores) > 0 {
					candidates = append(candidates, checkOptional(p, closer, s, stores), checkUnfinished(p, closer, s, stores), checkUnstarted(p, closer, s, stores),
						checkFailedStart(p, closer, s, stores), checkSkipped(p, closer, s, stores))
				}
			}
		}
		return slices.DeleteFunc(candidates, func(found *docket.Candidate) bool { return found == nil })
	})
}

// storesNeededBy returns the assignments of which one has to come first, if a step ends a field that starts as nil.
func storesNeededBy(p event.Package, closer *census.Body, end census.Step) []*census.Step {
	if !needsField(p, closer, end) || end.Field.Exported() || end.Field.Pkg() != p.Shape().Types {
		return nil
	}
	// Whatever the Close tests may stand for the field, unless it is only whether it has run before.
	if slices.ContainsFunc(end.Tests, func(test *census.Test) bool {
		return !test.Plain && (!names.AllGoClosed(fieldNames(test)) || test.NilOf != nil)
	}) {
		return nil
	}
	all := p.Shape().Census()
	if len(all.On(end.Field, census.Init)) > 0 || all.MayChangeUnseen(end.Field) ||
		closer.Assigns(end.Field) {
		return nil
	}
	return all.On(end.Field, census.Assign)
}

// checkOptional reports a field whose one store can be skipped.
func checkOptional(p event.Package, closer *census.Body, end census.Step, stores []*census.Step) *docket.Candidate {
	store := stores[0]
	if len(stores) > 1 || store.In.IsLiteral() || !closer.Func.Exported() {
		return nil
	}
	conditions := slices.DeleteFunc(slices.Clone(store.Tests), func(test *census.Test) bool { return test.Exits || test.Plain || test.Selects })
	onDemand := slices.ContainsFunc(store.Tests, func(test *census.Test) bool { return test.NilOf == end.Field })
	if onDemand {
		// The constructor may demand it, or whoever starts the object.
		if !store.Direct || names.GoPreparing.In(store.In.Func.Name()) ||
			store.In.AnyCaller(func(call *census.Step) bool { return !call.Self || names.GoPreparing.In(call.In.Func.Name()) }) {
			return nil
		}
	} else if len(conditions) == 0 || !isEverTested(p, end) && !isOptionalPart(closer, store, conditions) {
		return nil
	}
	return notAlwaysMade(p, closer, end, step(p.Site(store.Pos), "it is set only here, under a condition"))
}

// isOptionalPart reports whether a constructor makes a field of its own object under one test of what it was given.
func isOptionalPart(closer *census.Body, store *census.Step, conditions []*census.Test) bool {
	if !belongsTo(store.In.Func, closer.Func.Signature().Recv().Type()) {
		return false
	}
	return store.In.Func.Signature().Recv() == nil && store.In.Func.Exported() && store.Loop == nil && len(store.Conditions()) == 1 && len(conditions[0].Calls) == 0 &&
		!slices.ContainsFunc(store.In.Returns, func(exit *census.Step) bool {
			return exit.Pos > conditions[0].Pos && len(exit.Conditions()) > 0 && !slices.ContainsFunc(exit.Conditions(), func(test *census.Test) bool { return test.Plain })
		})
}

// checkWithheld reports the close of a channel that its one maker does not always give, where the Close asks nothing that the maker does.
func checkWithheld(p event.Package, closer *census.Body, end census.Step) *docket.Candidate {
	stores := p.Shape().Census().On(end.Field, census.Init, census.Assign)
	if len(stores) != 1 || !stores[0].Optional || len(end.Conditions()) > 0 || end.In.Recovers ||
		slices.ContainsFunc(end.Tests, func(test *census.Test) bool { return !test.Plain && !test.Sees(changesBut(closer, end.Field)) }) {
		return nil
	}
	return notAlwaysMade(p, closer, end, step(p.Site(stores[0].Pos), "it is set only here, by a call that can give nil"))
}

// isEverTested reports whether some other code allows for a field being nil.
func isEverTested(p event.Package, end census.Step) bool {
	return slices.ContainsFunc(p.Shape().Census().On(end.Field, census.Read), func(s *census.Step) bool {
		return slices.ContainsFunc(s.Tests, func(test *census.Test) bool { return test.NilOf == end.Field })
	})
}

// checkUnstarted reports a Close that allows for a start which has failed, as its test of an earlier field shows, and yet needs a later one.
func checkUnstarted(p event.Package, closer *census.Body, end census.Step, stores []*census.Step) *docket.Candidate {
	store, all := stores[0], p.Shape().Census()
	start := store.In
	if len(stores) > 1 || !closer.Func.Exported() || !isLeftToUser(store) ||
		!shape.ReturnsError(start.Func.Signature()) || !slices.ContainsFunc(store.Tests, func(test *census.Test) bool { return test.Plain && test.Exits }) {
		return nil
	}
	for _, s := range closer.Flatten() {
		if !s.Direct || !slices.ContainsFunc(s.Conditions(), func(test *census.Test) bool { return s.Field != nil && test.NilOf == s.Field }) {
			continue
		}
		made := all.On(s.Field, census.Init, census.Assign, census.Clear)
		if len(made) == 1 && made[0].In == start && made[0].Pos < store.Pos && len(made[0].Conditions()) == 0 {
			return lifeCandidate(p, end.In, end.Pos, rules.FailedInit,
				fmt.Sprintf("`%s` panics if `%s` has failed before it sets `%s`", closer.Func.Name(), start.Func.Name(), end.Field.Name()),
				"Test it for nil first.", step(p.Site(store.Pos), "it is set only here"),
				step(p.Site(s.Pos), fmt.Sprintf("`%s`, which is set earlier, is tested for nil", s.Field.Name())))
		}
	}
	return nil
}

// checkUnfinished reports the Close by which the one function that makes a field gives up before it has done so.
func checkUnfinished(p event.Package, closer *census.Body, end census.Step, stores []*census.Step) *docket.Candidate {
	for _, call := range closer.Callers {
		opener := call.In
		if opener.IsLiteral() || call.Loop != nil || !belongsTo(opener.Func, closer.Func.Signature().Recv().Type()) ||
			opener.Func.Signature().Recv() != nil && !call.Direct {
			continue
		}
		first := firstStore(opener, stores)
		if first == nil || first.Pos < call.Pos {
			continue
		}
		fails := slices.ContainsFunc(call.Tests, func(test *census.Test) bool { return test.Plain && !test.Exits })
		if call.Deferred {
			fails = slices.ContainsFunc(first.Tests, func(test *census.Test) bool { return test.Plain && test.Exits && test.Pos > call.Pos }) &&
				!slices.ContainsFunc(call.Tests, func(test *census.Test) bool { return !test.Exits && len(test.Fields) > 0 })
		}
		if fails {
			return lifeCandidate(p, opener, call.Pos, rules.FailedInit,
				fmt.Sprintf("when `%s` fails early, it calls `%s` before `%s` is set, which panics", opener.Func.Name(), closer.Func.Name(), end.Field.Name()),
				"Test the field for nil, or clean up only what has been made.",
				step(p.Site(first.Pos), "it is set only here"), step(p.Site(end.Pos), "it is needed here"))
		}
	}
	return nil
}

// firstStore returns the first step of a function that leads to one of the stores, or nil if some are made elsewhere.
func firstStore(opener *census.Body, stores []*census.Step) (first *census.Step) {
	for _, store := range stores {
		at := slices.IndexFunc(opener.Steps, func(s *census.Step) bool {
			return s == store || s.Op == census.Call && s.Target.Does(func(inner census.Step) bool { return inner.Pos == store.Pos })
		})
		if at < 0 || store.In != opener && len(store.In.Callers) > 1 {
			return nil
		}
		if first == nil || opener.Steps[at].Pos < first.Pos {
			first = opener.Steps[at]
		}
	}
	return first
}

// isLeftToUser reports whether a store is made only by the exported methods of its object, and never by a constructor.
func isLeftToUser(store *census.Step) bool {
	routes := store.Routes()
	return len(routes) > 0 && !slices.ContainsFunc(routes, func(route census.Route) bool {
		return route.Entry != census.Exported || !route.IsDirect() || route.Root().Func.Signature().Recv() == nil
	})
}

// checkFailedStart reports a function that calls a Close because the method which makes a field has failed.
func checkFailedStart(p event.Package, closer *census.Body, end census.Step, stores []*census.Step) *docket.Candidate {
	store := stores[0]
	if len(stores) > 1 || !store.Direct || !slices.ContainsFunc(store.Tests, func(test *census.Test) bool { return test.Plain && test.Exits }) {
		return nil
	}
	for _, call := range closer.Callers {
		around := call.Conditions()
		if len(around) == 0 || call.Loop != nil || !around[len(around)-1].Plain || !slices.Contains(around[len(around)-1].Calls, store.In) {
			continue
		}
		if slices.ContainsFunc(store.In.Callers, func(start *census.Step) bool {
			return start.In == call.In && start.Part == call.Part && start.Self == call.Self
		}) && len(store.In.Callers) == 1 {
			return lifeCandidate(p, call.In, call.Pos, rules.FailedInit,
				fmt.Sprintf("`%s` is called when `%s` has failed, which may be before `%s` is set, and then panics", closer.Func.Name(), store.In.Func.Name(), end.Field.Name()),
				"Test the field for nil, or clean up only what has been made.",
				step(p.Site(store.Pos), "it is set only here"), step(p.Site(end.Pos), "it is needed here"))
		}
	}
	return nil
}

// checkSkipped reports a field that a start does not make when it has nothing to do.
func checkSkipped(p event.Package, closer *census.Body, end census.Step, stores []*census.Step) *docket.Candidate {
	store := stores[0]
	start := store.In
	if len(stores) > 1 || !isEnder(closer) || !closer.Func.Exported() || !store.Direct || !start.Func.Exported() || !names.GoPreparing.In(start.Func.Name()) {
		return nil
	}
	for _, exit := range start.Returns {
		if around := exit.Conditions(); exit.Succeeds && exit.Pos < store.Pos && len(around) == 1 && !around[0].Plain && !around[0].Selects && !around[0].Sees(start.Changes()) {
			return notAlwaysMade(p, closer, end, step(p.Site(store.Pos), "it is set only here"),
				step(p.Site(exit.Pos), "`"+start.Func.Name()+"` returns here without it, and reports no error"))
		}
	}
	return nil
}
