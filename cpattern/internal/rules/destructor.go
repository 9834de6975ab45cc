package rules

import (
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
)

// runAtExit returns the functions that run at exit, and those that they call.
func runAtExit(steps []*evidence.ExitStep) map[*link.Function]bool {
	all := map[*link.Function]bool{}
	for _, step := range steps {
		all[step.Function] = true
		for _, callee := range step.Callees {
			all[callee] = true
		}
	}
	return all
}

func roleOf(step *evidence.ExitStep) string {
	if step.Rank == evidence.HandlerRank {
		return "exit handler"
	}
	return "destructor"
}

func (r *reporter) reportExitPair(first, second *evidence.ExitStep, m evidence.Misuse) {
	s := story{rule: rules.CDestructorOrder, cause: r.follow(r.frame(m.Cause.Inner)), use: r.follow(r.frame(m.Via[0]), m.Via[1:]...), doubts: m.Doubts}
	subject, done := r.describeGlobal(&s, m)
	firstName, secondName := r.writtenName(first.Function), r.writtenName(second.Function)
	order, why := "has", "it has the higher priority number, or none"
	s.advice = fmt.Sprintf("Release %s at the end of %s, or give %s a lower priority number so that it runs later.", subject, secondName, firstName)
	switch {
	case first.Rank == evidence.HandlerRank && second.Rank == evidence.HandlerRank:
		why = "handlers run in the reverse order of their registration"
		s.advice = fmt.Sprintf("Register %s before %s, or call both from one handler in the right order.", firstName, secondName)
		if !slices.Contains(first.After, second.Key) {
			order = "may have"
		}
	case first.Rank == evidence.HandlerRank:
		why = "exit handlers run before destructors"
		s.advice = fmt.Sprintf("Release %s at the end of %s.", subject, secondName)
	case first.Rank == second.Rank:
		order, why = "may have", "with equal priorities, link order decides"
	}
	s.message = fmt.Sprintf("%s %s needs %s, which %s %s %s %s already", roleOf(second), secondName, subject, roleOf(first), firstName, order, done)
	s.before = []finding.Step{r.step(first.Registered, fmt.Sprintf("%s %s runs first: %s", roleOf(first), firstName, why))}
	s.between = []finding.Step{r.step(second.Registered, fmt.Sprintf("%s %s runs next", roleOf(second), secondName))}
	d := r.tell(s)
	d.Related = append(d.Related, s.before[0], s.between[0])
	if first.Rank == second.Rank && first.Rank != evidence.HandlerRank {
		d.Destructors = &finding.DestructorPair{Releaser: r.symbol(first), User: r.symbol(second)}
	}
}

func (r *reporter) symbol(e *evidence.ExitStep) finding.Symbol {
	return finding.Symbol{Name: e.Name.String(), File: r.path(e.Unit.Path)}
}

// describeGlobal prefers the global's own name to that of whatever alias the code releases it through.
func (r *reporter) describeGlobal(s *story, m evidence.Misuse) (subject, done string) {
	subject, done = r.describeRelease(s, m)
	if m.GlobalName != 0 && subject[0] != '`' {
		subject = code(m.GlobalName.String())
		s.atCause = fmt.Sprintf("%s is %s%s", subject, done, by(s.cause.last()))
		s.atUse = subject + " is used" + by(s.use.last())
	}
	return subject, done
}

func (r *reporter) reportExitSequence(function *link.Function, s story, m evidence.Misuse) {
	subject, done := r.describeGlobal(&s, m)
	later := nameOf(s.use[1].function)
	s.rule = rules.CDestructorOrder
	s.message = fmt.Sprintf("%s calls %s, which needs %s, after that was %s", nameOf(function), later, subject, done)
	s.advice = fmt.Sprintf("Call %s before %s is %s.", later, subject, done)
	r.tell(s)
}
