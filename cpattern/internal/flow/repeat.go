package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/names"
)

// recallArguments is for a destructor that is given the same field again. Its first call ran code that may have
// cleared the field, but a caller that counted on that would have tested it in between.
func (ap *applier) recallArguments(s *state.State, c *call, key ir.Name, callee *summary.Summary) {
	for i := range s.Marks {
		m := &s.Marks[i]
		if m.Status != life.Released || m.Trail != s.Trail {
			continue
		}
		first := ap.space.SiteAt(m.Site)
		if first.Inner.Function != key || first.Subject == 0 {
			continue
		}
		for index, arg := range c.args[:min(len(c.args), len(c.values))] {
			if ap.wasForgottenAt(c.values[index], m.Tick-1) && ap.code.SameExpr(first.Subject, arg) && !ap.mayAdvance(callee, arg) {
				c.values[index] = m.Term
			}
		}
	}
}

func (fr *frame) wasForgottenAt(value term.ID, tick int32) bool {
	t := fr.terms.At(value)
	if t.Kind == term.Load && t.B != 0 {
		t = fr.terms.At(t.B)
	}
	return t.Kind == term.Fresh && t.Is(term.Blurred) && int32(t.B) == tick
}

// mayAdvance reports whether the callee may put another item in the place, as one does that takes the first off a list.
func (fr *frame) mayAdvance(callee *summary.Summary, place ir.ExprID) bool {
	e := fr.code.Expr(fr.code.Uncast(place))
	if e.Op != ir.OpArrow && e.Op != ir.OpMember || term.IsLinkName(e.Name()) || names.IsListEnd(e.Name().String()) {
		return true
	}
	return slices.ContainsFunc(callee.Cases, func(k summary.Case) bool {
		return slices.ContainsFunc(k.Stores, func(store summary.Store) bool {
			t := &callee.Terms[store.Address]
			return t.Kind == term.Field && ir.Name(t.Value) == e.Name()
		})
	})
}

// confirmRepeats tells callers of an argument that was released twice: whichever release is the wrong one, the other stays.
func confirmRepeats(s *state.State) {
	for i := range s.Marks {
		if m := &s.Marks[i]; m.Repeated {
			m.Reported, m.Contested = false, false
		}
	}
}
