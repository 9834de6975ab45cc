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
		id = s.terms.At(id).Leaf
		return id == 0 || s.isLeafLive(s.terms.At(id), live)
	}
	skipped := false
	for again := true; again; {
		again, skipped = false, false
		for _, c := range s.Cells {
			if at := s.terms.At(c.Address).Leaf; at != 0 && !s.isLeafLive(s.terms.At(at), live) {
				skipped = true
				continue
			}
			value := s.terms.At(c.Value)
			if leaf := s.terms.At(value.Leaf); leaf.Stamp != s.terms.Stamp && (live != nil || leaf.Kind != term.Local || value.Object != value.Leaf) {
				leaf.Stamp = s.terms.Stamp
				// Only a cell that lies in the value can have been skipped for want of it.
				again = again || skipped && leaf.Lists&term.LeadsToCells != 0
			}
		}
	}
	if skipped {
		s.Cells = slices.DeleteFunc(s.Cells, func(c Cell) bool { return !isLive(c.Address) })
	}
	s.Facts = slices.DeleteFunc(s.Facts, func(f Fact) bool { return !isLive(f.Term) })
	s.deleteMarks(func(m *Mark) bool {
		return !isLive(m.Term) && m.Holder == 0 || m.Certainty == life.Perhaps && m.Status != life.Dropped && m.Status != life.Destroyed && !m.Attempted && !s.terms.At(m.Term).FromEntry()
	})
	s.Ties = slices.DeleteFunc(s.Ties, func(t Tie) bool { return !isLive(t.Child) || !isLive(t.Parent) })
}

func (s *State) isLeafLive(leaf *term.Term, live cfg.Bitset) bool {
	if leaf.Kind != term.Local {
		return leaf.Stamp == s.terms.Stamp || leaf.Op == ir.OpCall && live != nil
	}
	return leaf.Stamp == s.terms.Stamp || int(leaf.Value) == s.space.locals || live != nil && live.Has(leaf.Value)
}
