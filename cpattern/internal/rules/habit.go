package rules

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/doubt"
)

// What a project does as a matter of course is more likely misread than wrong.

const (
	// refutingFunctions is how many functions must go on, with nothing amiss, after a release that was only guessed.
	refutingFunctions = 2
	// commonFunctions is how many functions make a sequence of calls a custom.
	commonFunctions = 4
)

// habit is what a draft shares with those that rest on the same reading of the code.
type habit struct {
	// guess is the release that is known only by its name.
	guess ir.Name
	// routine says that nothing has failed on the path, and refutes that the path alone speaks against the guess.
	routine, refutes bool
	// sequence is the cause and the misuse, where both are in callees that did not fail.
	sequence [2]ir.Span
	// sized is the function that is only guessed to take the length of a buffer.
	sized ir.Name
}

func (r *reporter) innermost(c chain) frame {
	f := c.last()
	for f.Inner.Function != 0 {
		f = r.frame(f.Inner)
	}
	return f
}

func (r *reporter) habitOf(s story) (h habit) {
	cause, use := r.innermost(s.cause), r.innermost(s.use)
	_, _, calleeFailed := s.cause.failure()
	if len(s.use) > 1 && !calleeFailed && s.cause[0].Callee != 0 && s.cause[0].Callee != s.use[0].Callee {
		h.sequence = [2]ir.Span{{}, use.Span}
		if len(s.cause) > 1 {
			h.sequence[0] = cause.Span
		}
	}
	if s.blank || !r.Program.IsGuessed(cause.Callee) {
		return h
	}
	h.guess, h.routine = cause.Callee, !s.errorPath && !calleeFailed
	// A loop that makes the call on every turn, or a second step of the same teardown.
	h.refutes = h.routine && s.cause[0].Span == s.use[0].Span || s.twice && use.Callee != cause.Callee && cause.function == use.function
	return h
}

// doubtHabits lowers the drafts that too much of the project would have to be wrong for.
func (r *reporter) doubtHabits() {
	functions := map[habit]map[*link.Function]bool{}
	note := func(h habit, function *link.Function) {
		if functions[h] == nil {
			functions[h] = map[*link.Function]bool{}
		}
		functions[h][function] = true
	}
	refuted := map[ir.Name]bool{}
	for i := range r.drafts {
		d := &r.drafts[i]
		if d.habit.routine {
			note(habit{guess: d.habit.guess}, d.opener)
		}
		if d.habit.refutes || len(functions[habit{guess: d.habit.guess}]) >= refutingFunctions {
			refuted[d.habit.guess] = true
		}
		if d.habit.sized != 0 {
			note(habit{sized: d.habit.sized}, d.opener)
		}
		if d.habit.sequence[1].File != 0 {
			note(habit{sequence: d.habit.sequence}, d.opener)
		}
	}
	for i := range r.drafts {
		d := &r.drafts[i]
		d.doubts.AddIf(doubt.CGuessedRelease, refuted[d.habit.guess])
		d.doubts.AddIf(doubt.CCommonSequence, len(functions[habit{sequence: d.habit.sequence}]) >= commonFunctions)
		d.doubts.AddIf(doubt.CCommonSize, len(functions[habit{sized: d.habit.sized}]) >= commonFunctions)
		r.decide(d)
	}
}
