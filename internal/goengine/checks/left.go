package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// releasedAndLeft reports a method or a goroutine that releases a field and can leave it set, where the Close releases it again.
func releasedAndLeft(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		for _, closer := range enders(p) {
			for _, last := range closer.Flatten() {
				if (last.Op == census.Close || last.Op == census.Free) && closer.Func.Exported() && last.Self && last.Field != nil && last.Container == nil &&
					(last.Direct || last.Part != nil) && !last.In.Recovers && !closer.Recovers && asksOnlyIfMade(last) {
					if found := cmp.Or(checkLeft(p, closer, last), checkRenewal(p, closer, last)); found != nil {
						candidates = append(candidates, found)
					}
				}
			}
		}
		return candidates
	})
}

func checkLeft(p event.Package, closer *census.Body, last census.Step) *docket.Candidate {
	holder := cmp.Or(last.Part, last.Field)
	for _, first := range p.Shape().Census().On(last.Field, last.Op) {
		for _, route := range first.Routes() {
			root := route.Root()
			if route.Entry != census.Exported && (route.Entry != census.Goroutine || last.Op != census.Free) || root.Returned ||
				!belongsTo(root.Func, closer.Func.Signature().Recv().Type()) || root.Func.Signature().Recv() == nil || names.MayEndGo(root.Func.Name()) ||
				route.InOnce() || !reaches(route, last) || route.Any(func(s *census.Step) bool { return s.In == closer }) {
				continue
			}
			// A method that shares all its work with the Close is another way to end the object.
			if exit, left := leavesSet(route, last); left && (exit != nil || first.Pos != last.Pos || last.Part != nil) {
				found := lifeCandidate(p, last.In, last.Pos, rules.DoubleClose,
					fmt.Sprintf("`%s` can leave `%s` set after it has released it, and `%s` releases it again%s",
						root.Func.Name(), holder.Name(), closer.Func.Name(), consequenceOfRepeat(cmp.Or(last.Kind, state.Channel))),
					"Clear the field as it is released, and test it first.", step(p.Site(route.Steps[0].Pos), "it is first released here"))
				if found.Cause = last.Pos; exit != nil {
					found.Related = append(found.Related, step(p.Site(exit.Pos), "on this error it is not replaced"))
				}
				return found
			}
		}
	}
	return nil
}

// checkRenewal reports a Close that leaves its channel set, where a start closes the old one unless that is nil.
func checkRenewal(p event.Package, closer *census.Body, closed census.Step) *docket.Candidate {
	stores := func(s census.Step) bool {
		return (s.Op == census.Assign || s.Op == census.Clear) && s.Field == closed.Field
	}
	if !closed.Direct || closer.Does(stores) {
		return nil
	}
	for _, again := range p.Shape().Census().On(closed.Field, closed.Op) {
		start := again.In
		if start.Func.Exported() && !start.IsLiteral() && names.GoPreparing.In(start.Func.Name()) && again.Direct && start.Does(stores) &&
			slices.ContainsFunc(again.Conditions(), func(test *census.Test) bool { return test.NilOf == closed.Field }) && asksOnlyIfMade(*again) && !start.Recovers {
			return lifeCandidate(p, closed.In, closed.Pos, rules.DoubleClose,
				fmt.Sprintf("`%s` leaves `%s` set, so the next `%s` releases it again%s",
					closer.Func.Name(), closed.Field.Name(), start.Func.Name(), consequenceOfRepeat(cmp.Or(closed.Kind, state.Channel))),
				"Clear the field as it is released.", step(p.Site(again.Pos), "it is released here unless it is nil"))
		}
	}
	return nil
}

// reaches reports whether a route stays with its object, but for one call into the part that a release is in.
func reaches(route census.Route, release census.Step) bool {
	parts := slices.DeleteFunc(slices.Clone(route.Steps), func(s *census.Step) bool { return s.Direct && s.Op != census.Lend })
	if release.Part == nil {
		return len(parts) == 0
	}
	return route.IsOwn() && len(parts) == 1 && parts[0].Part == release.Part
}

// leavesSet reports whether the bodies on a route store nothing to the field that holds what it releases,
// or do so only after a test of an error, which it then returns.
func leavesSet(route census.Route, release census.Step) (exit *census.Test, left bool) {
	holder := cmp.Or(release.Part, release.Field)
	stores := func(s census.Step) bool {
		return (s.Op == census.Assign || s.Op == census.Clear) && (s.Field == holder || s.Field == release.Field)
	}
	for _, s := range route.Steps {
		for _, store := range s.In.Steps {
			if !stores(*store) && (store == s || store.Op != census.Call || !store.Target.Does(stores)) {
				continue
			}
			at := slices.IndexFunc(store.Tests, func(test *census.Test) bool { return test.Plain && !test.Lookup && test.Exits && test.Pos > s.Pos })
			if at < 0 || s.Deferred || !s.MayPrecede(store) {
				return nil, false
			}
			exit = store.Tests[at]
		}
	}
	return exit, true
}
