package checks

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/rules"
)

// staleGuard reports a Close that leaves set a field which other methods test for nil to learn that it has run.
func staleGuard(on *event.Bus) { on.End = append(on.End, checkStaleGuards) }

func checkStaleGuards(p event.Package) []*docket.Candidate {
	var candidates []*docket.Candidate
	for _, closer := range closers(p) {
		effects := p.SummaryOfBody(closer)
		for _, method := range p.Shape().Functions {
			tests := p.SummaryOfBody(method)
			if method == closer || tests == nil || receiverKey(method) != receiverKey(closer) {
				continue
			}
			closedTests := slices.DeleteFunc(slices.Clone(tests.Needs), func(need summary.Need) bool { return !need.Closed || need.Inner })
			if len(closedTests) != 1 {
				continue
			}
			need := closedTests[0]
			field := summary.DirectField(need.Guard.Path)
			at := slices.IndexFunc(effects.Releases, func(release summary.Release) bool { return summary.Within(release.Path, need.Guard.Path) })
			if field == "" || at < 0 || !goesOnToUse(method, tests, need.Guard.Path) || !need.Guard.Equal || need.Guard.Value != 0 || p.Shape().IsEverCleared(receiverKey(closer), field) ||
				slices.ContainsFunc(effects.Stores, func(store summary.Store) bool { return summary.Within(need.Guard.Path, store.Path) }) {
				continue
			}
			candidates = append(candidates, &docket.Candidate{
				Rule: rules.UseAfterClose, Pos: p.Shape().Positions[need.Site], Function: method,
				Message: fmt.Sprintf("`%s` takes a nil `%s` to mean closed, but `%s` closes it and leaves it set, so it is used after that", method.Name(), field, closer.Name()),
				Advice:  fmt.Sprintf("Set `%s` to nil in `%s`.", field, closer.Name()),
				Related: []docket.Step{step(p.Site(closer.Pos()), "`"+closer.Name()+"` leaves it set"), step(effects.Releases[at].Site, "it is closed here")},
			})
			break
		}
	}
	return slices.DeleteFunc(candidates, func(found *docket.Candidate) bool { return !found.Pos.IsValid() })
}

// goesOnToUse reports whether a method does more with a field of its receiver than test it.
func goesOnToUse(method *ssa.Function, effects *summary.Function, path summary.Path) bool {
	return slices.ContainsFunc(effects.Uses, func(use summary.Use) bool { return summary.Within(use.Path, path) }) ||
		shape.WorksWithField(method, summary.DirectField(path))
}
