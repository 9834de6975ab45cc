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
			if closer.IsLiteral() || closer.Func.Signature().Recv() == nil || !names.IsGoEnd(closer.Func.Name()) {
				continue
			}
			for _, s := range closer.Flatten() {
				if s.Op == census.Close && s.Direct && s.Field != nil {
					candidates = append(candidates, checkWithheld(p, closer, s))
				}
				if stores := storesNeededBy(p, closer, s); len(stores) > 0 {
					candidates = append(candidates, checkOptional(p, closer, s, stores), checkUnfinished(p, closer, s, stores), checkUnstarted(p, closer, s, stores))
				}
			}
		}
		return slices.DeleteFunc(candidates, func(found *docket.Candidate) bool { return found == nil })
	})
}

// storesNeededBy returns the assignments of which one has to come first, if a step ends a field that starts as nil.
func storesNeededBy(p event.Package, closer *census.Body, end census.Step) []*census.Step {
	if end.Op != census.Close && end.Op != census.Invoke && (end.Op != census.Deref || end.Method == nil || !names.IsGoEnd(end.Method.Name())) ||
		!end.Direct || end.Field == nil || end.Container != nil || end.Field.Exported() || end.Field.Pkg() != p.Shape().Types || end.In.Recovers ||
		end.Op == census.Deref && !panicsOnNil(p, end) {
		return nil
	}
	// Whatever the Close tests may stand for the field, unless it is only whether it has run before.
	if slices.ContainsFunc(end.Tests, func(test *census.Test) bool { return !test.Plain && !names.AllGoClosed(fieldNames(test)) }) {
		return nil
	}
	all := p.Shape().Census()
	if len(all.On(end.Field, census.Init)) > 0 || slices.ContainsFunc(all.On(end.Field, census.Touch), func(s *census.Step) bool { return s.Method == nil }) ||
		closer.Does(func(s census.Step) bool { return s.Op == census.Assign && s.Field == end.Field }) {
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
	onDemand := slices.ContainsFunc(conditions, func(test *census.Test) bool { return test.NilOf == end.Field })
	if onDemand {
		// The constructor may demand it, or whoever starts the object.
		if store.In.Func.Signature().Recv() == nil || names.GoReviving.In(store.In.Func.Name()) ||
			store.In.AnyCaller(func(call *census.Step) bool { return !call.Self || names.GoReviving.In(call.In.Func.Name()) }) {
			return nil
		}
	} else if len(conditions) == 0 || !isEverTested(p, end) {
		return nil
	}
	return lifeCandidate(p, end.In, end.Pos, rules.FailedInit,
		fmt.Sprintf("`%s` is not always made, and `%s` panics while it is nil", end.Field.Name(), closer.Func.Name()),
		"Test it for nil first.", step(p.Site(store.Pos), "it is set only here, under a condition"))
}

// checkWithheld reports the close of a channel that its one maker does not always give, where the Close asks nothing that the maker does.
func checkWithheld(p event.Package, closer *census.Body, end census.Step) *docket.Candidate {
	stores := p.Shape().Census().On(end.Field, census.Init, census.Assign)
	if len(stores) != 1 || !stores[0].Optional || len(end.Conditions()) > 0 || end.In.Recovers ||
		slices.ContainsFunc(end.Tests, func(test *census.Test) bool { return !test.Plain && !test.Sees(changesBut(closer, end.Field)) }) {
		return nil
	}
	return lifeCandidate(p, end.In, end.Pos, rules.FailedInit,
		fmt.Sprintf("`%s` is not always made, and `%s` panics while it is nil", end.Field.Name(), closer.Func.Name()),
		"Test it for nil first.", step(p.Site(stores[0].Pos), "it is set only here, by a call that can give nil"))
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
	if len(stores) > 1 || !closer.Func.Exported() || !isEntrance(start) || !start.Func.Exported() || len(start.Callers) > 0 || !store.Direct ||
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

func fieldNames(test *census.Test) (list []string) {
	for _, field := range test.Fields {
		list = append(list, field.Name())
	}
	return list
}
