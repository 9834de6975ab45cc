package rules

import (
	"fmt"
	"math"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/flow"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
)

// exitFunction is a destructor, or a handler that was registered to run at exit.
type exitFunction struct {
	*link.Function
	// rank orders them: the highest runs first.
	rank       int
	registered ir.Span
	// after are the handlers registered before it, which therefore run after it.
	after []ir.Name
}

const (
	handlerRank = math.MaxInt32
	defaultRank = handlerRank - 1 // of a destructor without a priority
)

func (r *reporter) exitFunctions() []*exitFunction {
	var all []*exitFunction
	for _, unit := range r.Program.Units {
		for _, function := range unit.Functions {
			if rank := r.Program.DestructorPriority(function); rank >= 0 && !function.Alternative {
				if rank == 0 {
					rank = defaultRank
				}
				all = append(all, &exitFunction{Function: function, rank: rank, registered: function.Span})
			}
		}
	}
	for _, function := range r.Notable {
		outcome := r.Outcome(function)
		for _, h := range outcome.Handlers {
			handler := r.Program.Function(h.Function)
			i := slices.IndexFunc(all, func(e *exitFunction) bool { return e.Function == handler && e.rank == handlerRank })
			if i >= 0 {
				all[i].after = append(all[i].after, h.After...)
			} else if handler != nil {
				all = append(all, &exitFunction{handler, handlerRank, outcome.Events[h.Event].Span, slices.Clone(h.After)})
			}
		}
	}
	r.exit = map[*link.Function]bool{}
	for _, e := range all {
		r.exit[e.Function] = true
		for _, callee := range e.Callees {
			r.exit[callee] = true
		}
	}
	return all
}

// canPrecede reports whether e can run before other.
func (e *exitFunction) canPrecede(other *exitFunction) bool {
	if e.rank != other.rank {
		return e.rank > other.rank
	}
	return slices.Contains(e.after, other.Key) || !slices.Contains(other.after, e.Key)
}

func (e *exitFunction) role() string {
	if e.rank == handlerRank {
		return "exit handler"
	}
	return "destructor"
}

func (r *reporter) reportExitOrder(all []*exitFunction) {
	analyzer := flow.New(r.Program, func(f *link.Function) *flow.Result { return r.Outcome(f).Result })
	for _, first := range all {
		if !r.Outcome(first.Function).Releases() {
			continue
		}
		for _, second := range all {
			if first.Function == second.Function || !first.canPrecede(second) || !r.LinkUnits.Together(first.Unit, second.Unit) {
				continue
			}
			// One bug, however many of the globals that the first releases the second goes on to use.
			misuses := slices.DeleteFunc(analyzer.RunAfter(first.Function, second.Function), func(m flow.Misuse) bool {
				return m.Kind > flow.UsedAfterClearing || m.Cause.Inner.Function == 0
			})
			if len(misuses) > 0 {
				r.reportExitPair(first, second, misuses[max(0, slices.IndexFunc(misuses, func(m flow.Misuse) bool { return !m.Doubtful }))])
			}
		}
	}
}

func (r *reporter) reportExitPair(first, second *exitFunction, m flow.Misuse) {
	s := story{rule: rules.CDestructorOrder, cause: r.follow(r.frame(m.Cause.Inner)), use: r.follow(r.frame(m.Via[0]), m.Via[1:]...), doubtful: m.Doubtful}
	subject, done := r.describeGlobal(&s, m)
	firstName, secondName := r.writtenName(first.Function), r.writtenName(second.Function)
	order, why := "has", "it has the higher priority number, or none"
	s.advice = fmt.Sprintf("Release %s at the end of %s, or give %s a lower priority number so that it runs later.", subject, secondName, firstName)
	switch {
	case first.rank == handlerRank && second.rank == handlerRank:
		why = "handlers run in the reverse order of their registration"
		s.advice = fmt.Sprintf("Register %s before %s, or call both from one handler in the right order.", firstName, secondName)
		if !slices.Contains(first.after, second.Key) {
			order = "may have"
		}
	case first.rank == handlerRank:
		why = "exit handlers run before destructors"
		s.advice = fmt.Sprintf("Release %s at the end of %s.", subject, secondName)
	case first.rank == second.rank:
		order, why = "may have", "with equal priorities, link order decides"
	}
	s.message = fmt.Sprintf("%s %s needs %s, which %s %s %s %s already", second.role(), secondName, subject, first.role(), firstName, order, done)
	s.before = []finding.Step{r.step(first.registered, fmt.Sprintf("%s %s runs first: %s", first.role(), firstName, why))}
	s.between = []finding.Step{r.step(second.registered, fmt.Sprintf("%s %s runs next", second.role(), secondName))}
	d := r.tell(s)
	d.Related = append(d.Related, s.before[0], s.between[0])
	if first.rank == second.rank && first.rank != handlerRank {
		d.Destructors = &finding.DestructorPair{Releaser: r.symbol(first), User: r.symbol(second)}
	}
}

func (r *reporter) symbol(e *exitFunction) finding.Symbol {
	return finding.Symbol{Name: e.Name.String(), File: r.path(e.Unit.Path)}
}

// describeGlobal prefers the global's own name to that of whatever alias the code releases it through.
func (r *reporter) describeGlobal(s *story, m flow.Misuse) (subject, done string) {
	subject, done = r.describeRelease(s, m)
	if m.GlobalName != 0 && subject[0] != '`' {
		subject = code(m.GlobalName.String())
		s.atCause = fmt.Sprintf("%s is %s%s", subject, done, by(s.cause.last()))
		s.atUse = subject + " is used" + by(s.use.last())
	}
	return subject, done
}

func (r *reporter) reportExitSequence(function *link.Function, s story, m flow.Misuse) {
	subject, done := r.describeGlobal(&s, m)
	later := nameOf(s.use[1].function)
	s.rule = rules.CDestructorOrder
	s.message = fmt.Sprintf("%s calls %s, which needs %s, after that was %s", nameOf(function), later, subject, done)
	s.advice = fmt.Sprintf("Call %s before %s is %s.", later, subject, done)
	r.tell(s)
}
