package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// Joining the exits of a function into a few cases loses the conditions of each. So a case also lists the ways to it.
// A caller that rules out all of them skips the case, and one that leaves a single way takes that in its place.

const (
	// maxExits is the number of bits in State.Ways.
	maxExits = 32
	// maxWays bounds those of one case.
	maxWays = 8
	// A function within these bounds keeps all that each way does, and any other only its guards.
	maxDetailedBlocks, maxDetailedExits = 16, 6
	maxWrapperBlocks                    = 4
)

// way is an exit, as it was before any were joined.
type way struct {
	guards  []state.Fact
	refusal bool
	detail  *state.State // or nil
}

// noteWays numbers the exits, and returns them in that order.
func (ex *exporter) noteWays(exits []*state.State) []way {
	if len(exits) < 2 || len(exits) > maxExits {
		return nil
	}
	ways, guarded := make([]way, len(exits)), false
	for i, s := range exits {
		s.Ways, ways[i].refusal = 1<<i, s.LacksArgument
		for _, f := range s.Facts {
			if ex.outcomes.isCaseGuard(f.Term) && ex.terms.Is(f.Term, term.Tested) && len(ways[i].guards) < ex.space.Limits.CaseGuards {
				ways[i].guards, guarded = append(ways[i].guards, f), true
			}
		}
	}
	if !guarded {
		return nil
	}
	if len(exits) <= maxDetailedExits && len(ex.graph.Order) <= maxDetailedBlocks && len(ex.graph.Loops) == 0 {
		details := make([]*state.State, len(exits))
		for i, s := range exits {
			details[i] = s.Clone()
			ways[i].detail = details[i]
		}
		ex.outcomes.assumeOutputs(details, ex.outcomes.failureValues(exits))
	}
	return ways
}

// exportWays returns the ways to a case, if a caller can learn from them.
func (ex *exporter) exportWays(s *state.State, ways []way, siblings []*state.State, failure bool) []summary.Case {
	var own []way
	unguarded := 0
	for i, w := range ways {
		if s.Ways&(1<<i) == 0 || w.detail == nil && slices.ContainsFunc(own, func(old way) bool { return slices.Equal(old.guards, w.guards) }) {
			continue
		}
		if own = append(own, w); len(w.guards) == 0 {
			unguarded++
		}
	}
	if len(own) < 2 || len(own) > maxWays || unguarded > 1 || unguarded == 1 && own[0].detail == nil {
		return nil
	}
	cases := make([]summary.Case, len(own))
	ex.detailing = true
	for i, w := range own {
		if w.detail != nil {
			cases[i] = ex.exportCase(w.detail, siblings, failure)
		} else {
			cases[i] = summary.Case{Sketch: true, Refusal: failure && w.refusal, Guards: ex.exportGuards(w.guards)}
		}
	}
	ex.detailing = false
	return cases
}

func (ex *exporter) discardWays(ways []way) {
	for _, w := range ways {
		if w.detail != nil {
			w.detail.Discard()
		}
	}
}

// narrow returns as much of the case as the path allows, or nil.
func (ap *applier) narrow(s *state.State, in *instance, k *summary.Case) *summary.Case {
	if ap.translator.judgeCall(s, in, k.Guards) == state.Fails {
		return nil
	}
	var last *summary.Case
	open, refusal := 0, true
	for i := range k.Ways {
		if w := &k.Ways[i]; ap.translator.judgeCall(s, in, w.Guards) != state.Fails {
			last, open, refusal = w, open+1, refusal && w.Refusal
		}
	}
	switch {
	case open == len(k.Ways), open > 1 && !refusal:
		return k
	case open == 0:
		return nil
	case open == 1 && !last.Sketch:
		return last
	}
	narrowed := *k
	if narrowed.Refusal = refusal; open == 1 {
		narrowed.Guards = slices.Concat(k.Guards, last.Guards)
	}
	return &narrowed
}

// splitWays has a short wrapper take two ways to a success apart, so that its own callers can tell them apart in turn.
func (ap *applier) splitWays(s *state.State, in *instance, cases []*summary.Case) []*summary.Case {
	if len(cases) == 0 || len(ap.graph.Order) > maxWrapperBlocks || len(ap.graph.Loops) > 0 {
		return cases
	}
	k := cases[0]
	if k.Failure || len(k.Ways) != 2 || len(k.Stores) == 0 || !in.Regrows(k) ||
		slices.ContainsFunc(k.Ways, func(w summary.Case) bool { return w.Sketch || ap.translator.judgeCall(s, in, w.Guards) != state.Open }) {
		return cases
	}
	cases[0] = &k.Ways[0]
	return append(cases, &k.Ways[1])
}

// assumeUnready is for a failure that has released something. The flags that only a success sets were clear before the call.
func (ap *applier) assumeUnready(s *state.State, in *instance, failure *summary.Case) {
	if !slices.ContainsFunc(failure.Effects, func(e summary.Effect) bool { return e.Status.Ended() && !e.Shared }) {
		return
	}
	for i := range in.Cases {
		for _, store := range in.Cases[i].Stores {
			if value := in.Terms[store.Value].Node; in.Cases[i].Failure || value.Kind != term.Const || value.Value != 1 || !in.IsParameterField(store.Address) ||
				slices.ContainsFunc(failure.Stores, func(other summary.Store) bool { return other.Address == store.Address }) {
				continue
			}
			if flag := s.Load(ap.translator.translate(s, in, store.Address)); s.ValuesOf(flag).Has(0) {
				s.Assume(flag, term.Zero)
			}
		}
	}
}
