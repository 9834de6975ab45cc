package rules

import (
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
)

// reportTwins joins a function that leaves one resource in two fields, and a destructor that releases both whatever they hold.
func (r *reporter) reportTwins() {
	cleaners := map[link.Slot][]*link.Function{}
	for _, function := range r.Notable {
		for _, c := range r.Notes(function).Cleanups {
			cleaners[c.Slot] = append(cleaners[c.Slot], function)
		}
	}
	for _, maker := range r.Notable {
		for _, twins := range r.Notes(maker).Twins {
			for _, cleaner := range cleaners[twins.First] {
				if first, second := r.Outcome(cleaner).ReleasesBoth(twins.First, twins.Second); first != nil && cleaner != maker && r.LinkUnits.Together(cleaner.Unit, maker.Unit) && !compares(r.Program, cleaner, twins) {
					r.reportTwin(maker, twins, story{cause: r.followPlace(cleaner, first.Place), use: r.followPlace(cleaner, second.Place)}, first.Resource)
				}
			}
		}
	}
}

// compares reports whether a function asks anywhere if the two fields are equal, which a join may have hidden from its summary.
func compares(program *link.Program, function *link.Function, twins evidence.SlotPair) bool {
	var scope link.Scope
	scope.Enter(program, function, function.Load())
	return slices.ContainsFunc(scope.Code.Exprs, func(e ir.Expr) bool {
		if e.Op != ir.OpEq && e.Op != ir.OpNe {
			return false
		}
		x, _ := scope.Holder(e.X)
		y, _ := scope.Holder(e.Y)
		return x == twins.First && y == twins.Second || x == twins.Second && y == twins.First
	})
}

func (r *reporter) reportTwin(maker *link.Function, twins evidence.SlotPair, s story, resource life.Resource) {
	first, second, done := r.subject(resource, s.cause), r.subject(resource, s.use), pastTense(resource)
	places := r.Places(maker)
	s.rule = rules.CDoubleRelease
	s.message = fmt.Sprintf("%s and %s are both %s, but %s can make them the same", first, second, done, nameOf(maker))
	s.before = []finding.Step{
		r.step(places[twins.FirstPlace].Span, "it is acquired here"),
		r.step(places[twins.SecondPlace].Span, nameOf(maker)+" returns with it in both fields"),
	}
	s.atCause = fmt.Sprintf("%s is %s%s", first, done, by(s.cause.last()))
	s.atUse = fmt.Sprintf("%s is %s%s", second, done, by(s.use.last()))
	s.advice = "Give each field a copy of its own, or compare the two before the second release."
	d := r.tell(s)
	d.Related = append(d.Related, d.Trace[1])
}
