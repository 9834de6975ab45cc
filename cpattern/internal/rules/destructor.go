package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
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
	if step.IsHandler() {
		return "exit handler"
	}
	return "destructor"
}

func (r *reporter) reportTimeline() {
	for _, c := range r.Timeline.Conflicts {
		r.reportExitPair(c.First, c.Second, c.Misuse)
	}
	for _, slip := range r.Timeline.Slips {
		r.reportSlip(slip)
	}
	for _, lapse := range r.Timeline.Lapses {
		r.reportLapse(lapse)
	}
}

func (r *reporter) reportExitPair(first, second *evidence.ExitStep, m evidence.Misuse) {
	s := story{rule: rules.CDestructorOrder, use: r.follow(r.frame(m.Via[0]), m.Via[1:]...), doubts: m.Doubts}
	if m.Cause.Inner.Function != 0 {
		s.cause = r.follow(r.frame(m.Cause.Inner))
	} else {
		s.cause = chain{{Place: trace.Place{Span: first.Span}, function: first.Function}}
	}
	subject, done := r.describeGlobal(&s, m)
	firstName, secondName := r.writtenName(first.Function), r.writtenName(second.Function)
	order, why := "has", "it has the higher priority number, or none"
	s.advice = fmt.Sprintf("Release %s at the end of %s.", subject, secondName)
	switch {
	case first.IsHandler() && second.IsHandler():
		why = "handlers run in the reverse order of their registration"
		s.advice = fmt.Sprintf("Register %s before %s, or call both from one handler in the right order.", firstName, secondName)
		if first.AtLoad == second.AtLoad && !slices.Contains(first.After, second.Key) {
			order = "may have"
			s.doubts.AddIf(doubt.CUnknownOrder, true)
		}
	case first.Rank == evidence.LoadedRank:
		why = "in a shared library, the handlers that a constructor registers run before the destructors that have a priority"
	case first.IsHandler():
		why = "exit handlers run before destructors"
	case second.Rank == evidence.LoadedRank:
		why = "in a shared library, destructors without a priority run before the handlers that a constructor registers"
	case second.IsHandler():
		order, why = "may have", "`dlclose` runs destructors without a priority before the library's exit handlers"
	default:
		s.advice = fmt.Sprintf("Release %s at the end of %s, or give %s a lower priority number so that it runs later.", subject, secondName, firstName)
		if first.Rank == second.Rank {
			order, why = "may have", "with equal priorities, link order decides"
		}
	}
	s.message = fmt.Sprintf("%s %s needs %s, which %s %s %s %s already", roleOf(second), secondName, subject, roleOf(first), firstName, order, done)
	s.before = []finding.Step{r.step(first.Registered, fmt.Sprintf("%s %s runs first: %s", roleOf(first), firstName, why))}
	s.between = []finding.Step{r.step(second.Registered, fmt.Sprintf("%s %s runs next", roleOf(second), secondName))}
	d := r.tell(s)
	d.Related = append(d.Related, s.before[0], s.between[0])
	if first.Rank == second.Rank && !first.IsHandler() {
		d.Destructors = &finding.DestructorPair{Releaser: r.symbol(first), User: r.symbol(second)}
	}
}

func (r *reporter) symbol(e *evidence.ExitStep) finding.Symbol {
	return finding.Symbol{Name: e.Name.String(), File: r.path(e.Unit.Path)}
}

// describeGlobal prefers the global's own name to that of whatever alias the code releases it through.
func (r *reporter) describeGlobal(s *story, m evidence.Misuse) (subject, done string) {
	subject, done = r.describeRelease(s, m)
	cause, used := s.cause.last(), r.subject(m.Resource, s.use)
	switch {
	case r.Program.EndsLibrary(cause.Callee):
		subject, done = "the library", "shut down"
	case m.Kind == evidence.UsedAfterClearing && m.Cause.Inner.Function == 0 && r.Program.ModelOfKey(cause.Callee) == nil:
		if subject, done = used, "set to null"; m.GlobalName != 0 && !strings.Contains(used, m.GlobalName.String()) {
			subject = code(m.GlobalName.String())
		}
	case m.GlobalName != 0 && strings.Contains(subject, m.GlobalName.String()):
		return subject, done
	case m.GlobalName != 0 && strings.Contains(used, m.GlobalName.String()):
		subject = used
	case m.GlobalName != 0 && subject[0] != '`':
		subject = code(m.GlobalName.String())
	default:
		return subject, done
	}
	s.atCause, s.atUse = fmt.Sprintf("%s is %s%s", subject, done, by(cause)), subject+" is used"+by(s.use.last())
	return subject, done
}

// stepName returns what a chain's first function calls, or "" if it does the thing itself.
func (r *reporter) stepName(c chain) string {
	if len(c) == 1 && c[0].Callee == 0 {
		return ""
	} else if len(c) == 1 {
		return code(c[0].Callee.String())
	}
	written, _, _ := strings.Cut(r.text(c[0].Span), "(")
	if written = strings.TrimSpace(written); written == "" || c[0].Macro || written == c[1].function.Name.String() {
		return nameOf(c[1].function)
	}
	return fmt.Sprintf("%s (through %s)", nameOf(c[1].function), code(written))
}

func (r *reporter) reportExitSequence(function *link.Function, s story, m evidence.Misuse) {
	r.wordSequence(function, &s, m)
	r.tell(s)
}

func (r *reporter) wordSequence(function *link.Function, s *story, m evidence.Misuse) (subject string) {
	subject, done := r.describeGlobal(s, m)
	s.rule = rules.CDestructorOrder
	r.wordSteps(function, s, subject, done)
	return subject
}

// wordSteps names the two steps of a sequence, and says which to move.
func (r *reporter) wordSteps(function *link.Function, s *story, subject, done string) {
	earlier, later := r.stepName(s.cause), r.stepName(s.use)
	// Two calls of one function are told apart by their arguments.
	if first, second := r.text(s.cause[0].Span), r.text(s.use[0].Span); earlier != "" && earlier == later && first != second && first != "" && second != "" {
		earlier, later = code(first), code(second)
	}
	how, when := "", fmt.Sprintf("%s is %s", subject, done)
	if earlier != "" && (len(s.cause) > 1 || r.Program.ModelOfKey(s.cause[0].Callee) == nil || r.Program.EndsLibrary(s.cause[0].Callee)) {
		how, when = " by "+earlier, earlier
	}
	s.message = fmt.Sprintf("%s calls %s, which needs %s, after that was %s%s", nameOf(function), later, subject, done, how)
	s.advice = fmt.Sprintf("Call %s before %s.", later, when)
	if later == "" {
		s.message = fmt.Sprintf("%s needs %s after that was %s%s", nameOf(function), subject, done, how)
		s.advice = fmt.Sprintf("Finish with %s before %s.", subject, when)
	}
}

func (r *reporter) reportSlip(slip evidence.Slip) {
	function, m := slip.Function, slip.Misuse
	s := story{
		cause: r.follow(frame{Place: m.Cause, function: function}), use: r.follow(frame{Place: m.Use, function: function}, m.Via...),
		before: r.branches(m.Before), between: r.branches(m.Steps), doubts: m.Doubts,
	}
	switch final := slip.Final; {
	case m.Kind == evidence.ParentReleased:
		r.reportParent(s, m.Resource, m.Release)
	case final != nil:
		subject, done := r.describeGlobal(&s, m)
		name := r.writtenName(final.Function)
		s.rule = rules.CDestructorOrder
		s.message = fmt.Sprintf("%s %s needs %s, which %s has %s already", roleOf(final), name, subject, nameOf(function), done)
		s.advice = fmt.Sprintf("Leave %s for %s to release, or reset it here and test it there.", subject, name)
		runs := r.step(final.Registered, fmt.Sprintf("%s %s runs when %s ends the process", roleOf(final), name, nameOf(function)))
		s.between = append(s.between, runs)
		d := r.tell(s)
		d.Related = append(d.Related, runs)
	case slip.Bonded:
		subject := r.wordSequence(function, &s, m)
		s.rule, s.advice = rules.CReleaseOrder, fmt.Sprintf("%s Start-up made what it uses from %s.", s.advice, subject)
		r.tell(s)
	default:
		r.reportExitSequence(function, s, m)
	}
}
