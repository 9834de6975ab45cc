package rules

import (
	"fmt"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/internal/rules"
)

func chainOf(hops []evidence.Hop) (c chain) {
	for _, hop := range hops {
		c = append(c, frame{Place: hop.Place, function: hop.Function})
	}
	return c
}

// reportLapse words what a rehearsal has found. What is no global, or is reached by a second pointer, is a parent that ends too early.
func (r *reporter) reportLapse(l evidence.Lapse) {
	s := story{rule: rules.CDestructorOrder, cause: chainOf(l.Cause), use: chainOf(l.Use), doubts: l.Doubts}
	if !l.Global || l.Through != "" {
		s.rule = rules.CReleaseOrder
	}
	subject, done := "an object", [...]string{evidence.Freed: "released", evidence.Destroyed: "destroyed", evidence.Cleared: "set to null"}[l.How]
	if l.Subject != "" {
		subject = code(l.Subject)
	}
	s.atCause, s.atUse = fmt.Sprintf("%s is %s%s", subject, done, by(s.cause.last())), subject+" is used"+by(s.use.last())
	if l.Through != "" {
		s.atUse = fmt.Sprintf("it is used through %s, which still points to it", code(l.Through))
	}
	r.wordSteps(s.use[0].function, &s, subject, done)
	r.tell(s)
}
