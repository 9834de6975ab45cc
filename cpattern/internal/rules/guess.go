package rules

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/doubt"
)

// refutingFunctions is how many functions must go on, with nothing amiss, after a release that was only guessed.
const refutingFunctions = 2

// guess is a library's function that a draft takes for a release only because of its name.
type guess struct {
	release ir.Name
	// routine says that nothing has failed on the path, and refuted that the path alone speaks against the guess.
	routine, refuted bool
}

func (r *reporter) guessOf(s story) guess {
	cause, use := r.innermost(s.cause), r.innermost(s.use)
	if s.blank || !r.Program.IsGuessed(cause.Callee) {
		return guess{}
	}
	_, _, calleeFailed := s.cause.failure()
	routine := !s.errorPath && !calleeFailed
	everyTurn := routine && s.cause[0].Span == s.use[0].Span && s.cause[0].Statement
	secondStep := s.twice && use.Callee != cause.Callee && cause.function == use.function
	return guess{release: cause.Callee, routine: routine, refuted: everyTurn || secondStep}
}

// doubtGuesses lowers the drafts whose guess the project contradicts as a matter of course.
func (r *reporter) doubtGuesses() {
	refuted, goOn := map[ir.Name]bool{}, map[ir.Name]map[*link.Function]bool{}
	for i := range r.drafts {
		d := &r.drafts[i]
		release := d.guess.release
		if d.guess.routine {
			if goOn[release] == nil {
				goOn[release] = map[*link.Function]bool{}
			}
			goOn[release][d.opener] = true
		}
		refuted[release] = refuted[release] || d.guess.refuted || len(goOn[release]) >= refutingFunctions
	}
	for i := range r.drafts {
		d := &r.drafts[i]
		d.doubts.AddIf(doubt.CGuessedRelease, refuted[d.guess.release])
		r.decide(d)
	}
}
