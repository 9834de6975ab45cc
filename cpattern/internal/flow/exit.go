package flow

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// Releases reports whether the function can release anything that outlives it.
func (s *Summary) Releases() bool {
	for _, k := range s.Cases {
		for _, effect := range k.Effects {
			if effect.Status.ended() {
				return true
			}
		}
	}
	return false
}

// RunAfter returns what second does wrong when it runs in the state that first leaves. Nothing is
// known of the globals beforehand. The events of a misuse lie in Cause.Inner and in Via.
func (a *Analyzer) RunAfter(first, second *link.Function) []Misuse {
	a.start(first, &ir.Body{Code: ir.Code{Exprs: make([]ir.Expr, 1)}})
	a.atExit = true
	s, c := a.newState(), &call{callPlan: &callPlan{}, ignored: true}
	defer a.discard(s)

	earlier := a.instantiate(first, &a.results(first).Summary, c)
	a.translateCase(s, &earlier, earlier.blind())
	a.applyCase(s, c, &earlier, earlier.blind(), false)
	a.tick++
	if !s.dead {
		later := a.instantiate(second, &a.results(second).Summary, c)
		a.checkGlobals(s, c, &later)
	}
	return a.result.Misuses
}
