package flow

import (
	"math"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// A null or 0 is followed down the links of summaries, to rule out the uses of globals that need another value.
// A set of parameters has one bit for each.

const followedArguments = len(summary.Link{}.Passed)

// noteArguments keeps in a link what one call passes, and what it knows of the function's own parameters.
func (gl *globals) noteArguments(s *state.State, c *call, l *summary.Link) {
	for i, value := range c.values[:min(len(c.values), followedArguments)] {
		if t := gl.terms.At(value); t.Kind == term.Param && t.Value < math.MaxInt8 {
			l.Passed[i] = summary.Passing(t.Value + 1)
		} else if t.Kind == term.Const && t.Value == 0 {
			l.Passed[i] = summary.PassesZero
		}
	}
	for i := range s.Facts {
		if t := gl.terms.At(s.Facts[i].Term); t.Kind == term.Param && !s.Facts[i].Values.Has(0) {
			l.Nonzero |= 1 << t.Value
		}
	}
}

// shareArguments leaves in both links what holds of both, as one link stands for all the calls of a function.
func shareArguments(x, y *summary.Link) {
	for i := range x.Passed {
		if x.Passed[i] != y.Passed[i] {
			x.Passed[i] = summary.PassesAny
		}
	}
	x.Nonzero &= y.Nonzero
	y.Passed, y.Nonzero = x.Passed, x.Nonzero
}

func zerosAmong(s *state.State, values []term.ID) (zeros uint8) {
	for i, value := range values[:min(len(values), followedArguments)] {
		if s.ValuesOf(value).IsZero() {
			zeros |= 1 << i
		}
	}
	return zeros
}

// zerosAt returns the parameters of a hop that are null or 0, given those of the first hop.
func zerosAt(h *hop, first uint8) (zeros uint8) {
	if h.previous == nil {
		return first
	}
	before := zerosAt(h.previous, first)
	for i, passing := range h.link.Passed {
		if passing == summary.PassesZero || passing != summary.PassesAny && before>>(passing-1)&1 != 0 {
			zeros |= 1 << i
		}
	}
	return zeros
}

// canFollow reports whether the constants on the way to the hop allow the call.
func (h *hop) canFollow(l *summary.Link) bool { return l.Nonzero == 0 || l.Nonzero&zerosAt(h, 0) == 0 }

// needsNonzero reports whether a guard asks one of those parameters not to be null or 0.
func (in *instance) needsNonzero(guards []summary.Guard, parameters uint8) bool {
	return slices.ContainsFunc(guards, func(g summary.Guard) bool {
		t := &in.Terms[g.Term]
		return t.Kind == term.Param && !g.Values.Has(0) && parameters>>t.Value&1 != 0
	})
}
