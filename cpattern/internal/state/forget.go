package state

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/cfg"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// Trim keeps the cost of a step bounded in a very long function.
func (s *State) Trim() {
	s.space.Steps += len(s.Cells) / 64
	if excess := len(s.Facts) - s.space.Limits.Facts; excess > 0 {
		s.space.Partial = true
		excess += s.space.Limits.Facts / 4
		for _, f := range s.Facts[:excess] {
			t := s.terms.At(f.Term)
			t.MixedAt, s.Blurred = s.terms.Tick, s.Blurred|t.Atoms
		}
		s.Facts, s.LostFacts = slices.Delete(s.Facts, 0, excess), true
		s.WeakenReleases()
	}
	if excess := len(s.Marks) - s.space.Limits.Marks; excess > 0 {
		s.space.Partial = true
		// Forgetting a release can only lose a finding. The other statuses stand in the way of some, so they go last.
		excess += s.space.Limits.Marks / 4
		s.deleteMarks(func(m *Mark) bool {
			if excess == 0 || !m.Status.Ended() {
				return false
			}
			excess--
			return true
		})
		if len(s.Marks) > s.space.Limits.Marks {
			s.Marks, s.LostMarks = slices.Delete(s.Marks, 0, excess), true
		}
	}
}

// Collect drops what the path can no longer reach, given the locals that are live. With nil, only the result is.
func (s *State) Collect(live cfg.Bitset) {
	s.terms.Stamp++
	isLive := func(id term.ID) bool {
		if id = s.terms.At(id).Leaf; id == 0 {
			return true
		}
		leaf := s.terms.At(id)
		return leaf.Stamp == s.terms.Stamp || leaf.Op == ir.OpCall && live != nil ||
			leaf.Kind == term.Local && (int(leaf.Value) == s.space.locals || live != nil && live.Has(leaf.Value))
	}
	skipped := false
	for again := true; again; {
		again, skipped = false, false
		for _, c := range s.Cells {
			if !isLive(c.Address) {
				skipped = true
			} else if leaf := s.terms.At(s.terms.At(c.Value).Leaf); leaf.Stamp != s.terms.Stamp && (live != nil || leaf.Kind != term.Local || s.terms.At(c.Value).Object != s.terms.At(c.Value).Leaf) {
				leaf.Stamp = s.terms.Stamp
				again = again || skipped
			}
		}
	}
	if skipped {
		s.Cells = slices.DeleteFunc(s.Cells, func(c Cell) bool { return !isLive(c.Address) })
	}
	s.Facts = slices.DeleteFunc(s.Facts, func(f Fact) bool { return !isLive(f.Term) })
	s.deleteMarks(func(m *Mark) bool {
		return !isLive(m.Term) && m.Holder == 0 || m.Certainty == life.Perhaps && m.Status != life.Dropped && !m.Attempted && !s.terms.At(m.Term).FromEntry()
	})
	s.Ties = slices.DeleteFunc(s.Ties, func(t Tie) bool { return !isLive(t.Child) || !isLive(t.Parent) })
}
