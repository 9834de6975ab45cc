package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// closedWhileNil reports a Close that goes through a field which the rest of its type shows can be nil by then.
func closedWhileNil(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		for _, closer := range enders(p) {
			for _, s := range closer.Flatten() {
				if !closer.Func.Exported() || !needsField(p, closer, s) || s.Field.Pkg() != p.Shape().Types {
					continue
				}
				if found := cmp.Or(checkReplaced(p, closer, s), checkBackground(p, closer, s), checkExpectedNil(p, closer, s), checkJustCleared(p, closer, s)); found != nil {
					candidates = append(candidates, found)
				}
			}
		}
		return candidates
	})
}

// checkReplaced reports a Close that needs a field which another method ends, and leaves nil if it fails to make a new one.
func checkReplaced(p event.Package, closer *census.Body, end census.Step) *docket.Candidate {
	if end.Guarded(census.Changes{end.Field: true}) {
		return nil
	}
	for _, store := range p.Shape().Census().On(end.Field, census.Assign) {
		method := store.In
		old := slices.IndexFunc(method.Steps, func(s *census.Step) bool {
			return s.Field == end.Field && endsField(p, *s) && s.Pos < store.Pos && s.MayPrecede(store)
		})
		if old < 0 || !store.Direct || store.Loop != nil || !shape.ReturnsError(method.Func.Signature()) {
			continue
		}
		var lost *census.Step
		if store.Fallible && shape.IsInterface(end.Field.Type()) {
			lost = store
		} else if at := slices.IndexFunc(method.Steps, func(s *census.Step) bool {
			return s.Op == census.Clear && s.Field == end.Field && s.Precedes(store) &&
				slices.ContainsFunc(store.Tests, func(test *census.Test) bool { return test.Plain && test.Exits && test.Pos > s.Pos })
		}); at >= 0 {
			lost = method.Steps[at]
		}
		if lost != nil && !slices.ContainsFunc(end.Tests, func(test *census.Test) bool { return !test.Plain && !test.Sees(changesBut(closer, end.Field)) }) {
			return lifeCandidate(p, end.In, end.Pos, rules.FailedInit,
				fmt.Sprintf("`%s` is left nil when `%s` fails to replace it, and `%s` then panics", end.Field.Name(), method.Func.Name(), closer.Func.Name()),
				"Test it for nil first, or keep the old one until there is a new one.", step(p.Site(lost.Pos), "it becomes nil here"))
		}
	}
	return nil
}

// checkBackground reports a field that is made only by a goroutine, or by a method that runs until the Close, which cannot know how far that has got.
func checkBackground(p event.Package, closer *census.Body, end census.Step) *docket.Candidate {
	all := p.Shape().Census()
	stores := all.On(end.Field, census.Init, census.Assign)
	if len(stores) != 1 || end.Waited {
		return nil
	}
	store := stores[0]
	maker := store.In
	if store.Op == census.Init || !store.Direct || len(maker.Callers) > 0 || end.Guarded(maker.Changes()) || isUnderLocalTest(end) ||
		all.MayChangeUnseen(end.Field) {
		return nil
	}
	if len(maker.Starts) == 1 && !maker.Starts[0].IsWaitedFor() || runsUntil(p, maker, closer) {
		return notAlwaysMade(p, closer, end, startOf(p, maker), step(p.Site(store.Pos), "it is set only here, and nothing waits for that"))
	}
	return nil
}

// checkExpectedNil reports a channel that the type's other methods do without if it is nil, although nothing ever clears it.
// The same tests of a pointer are mostly mere caution.
func checkExpectedNil(p event.Package, closer *census.Body, end census.Step) *docket.Candidate {
	all := p.Shape().Census()
	if end.Op != census.Close || len(all.On(end.Field, census.Clear)) > 0 ||
		slices.ContainsFunc(end.Tests, func(test *census.Test) bool {
			return !test.Plain && (test.NilOf == end.Field || test.NilOf == nil && !names.AllGoClosed(fieldNames(test)))
		}) {
		return nil
	}
	var careful *census.Test
	for _, use := range all.On(end.Field, census.Send, census.Close) {
		if closer.Does(func(s census.Step) bool { return s.Pos == use.Pos }) || use.In.Assigns(end.Field) {
			continue
		}
		at := slices.IndexFunc(use.Tests, func(test *census.Test) bool { return test.NilOf == end.Field })
		if at < 0 {
			return nil
		}
		careful = cmp.Or(careful, use.Tests[at])
	}
	if careful == nil {
		return nil
	}
	return notAlwaysMade(p, closer, end, step(p.Site(careful.Pos), "all its other uses test it for nil, as here"))
}

// checkJustCleared reports a Close that goes through a field which it has just set to nil.
func checkJustCleared(p event.Package, closer *census.Body, end census.Step) *docket.Candidate {
	for _, cleared := range closer.Steps {
		if cleared.Op == census.Clear && cleared.Direct && cleared.Field == end.Field && end.In == closer && !cleared.Deferred && !end.Deferred && cleared.Precedes(&end) &&
			end.Op == census.Deref && !closer.Assigns(end.Field) &&
			!slices.ContainsFunc(end.Tests, func(test *census.Test) bool { return test.Pos > cleared.Pos && slices.Contains(test.Fields, end.Field) }) {
			return lifeCandidate(p, closer, end.Pos, rules.CloseOrder,
				fmt.Sprintf("`%s` goes through `%s` after it has set it to nil, which panics", closer.Func.Name(), end.Field.Name()),
				"Clear it last.", step(p.Site(cleared.Pos), "it is set to nil here"))
		}
	}
	return nil
}
