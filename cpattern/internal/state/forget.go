package state

import "slices"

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
