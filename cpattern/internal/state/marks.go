package state

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// Mark is the status of a resource on a path. A term has one at most, and none means that it is untouched.
type Mark struct {
	Term      term.ID
	Status    life.Status
	Certainty life.Certainty
	Resource  life.Resource
	Reported  bool  // a finding rests on it
	Contested bool  // a finding or a doubtful candidate does
	Repeated  bool  // it is an argument, and was released again
	Counted   bool  // it rests on the value of a reference count, which only a caller can know
	InPlace   bool  // an orphan whose storage is its user's
	Closing   bool  // the library still uses the storage of what it has destroyed
	Attempted bool  // a destructor was called on it, on all of the path, though that may have left it alone
	HeadOnly  bool  // only the start of a mapping is gone
	Lapped    int32 // index+1 of a loop whose later turns may only seem to meet it again
	Site      trace.SiteID
	Trail     TrailID
	Result    term.ID   // when pending
	Guards    GuardList // when guarded
	Tick      int32
	Pointer   term.ID // what was released, when term is only a member of it
	Holder    term.ID // where a callee that failed left it dangling
	Unlinks   uint64  // the atoms of the fields that were written through its pointers, and so may have held it
}

func (s *State) Mark(id term.ID) *Mark {
	if len(s.Marks) == 0 || s.terms.At(id).Lists&term.InMarks == 0 {
		return nil
	}
	if i, found := s.findMark(id); found {
		return &s.Marks[i]
	}
	return nil
}

func (s *State) findMark(id term.ID) (int, bool) {
	marks, low := s.Marks, 0
	for size := len(marks); size > 0; size >>= 1 {
		low += (size - size>>1) & below(marks[low+size>>1].Term, id)
	}
	return low, low < len(marks) && marks[low].Term == id
}

func (s *State) SetMark(m Mark) {
	if i, found := s.findMark(m.Term); found {
		s.Marks[i] = m
	} else {
		s.terms.Enlist(m.Term, term.InMarks)
		s.Marks = slices.Insert(s.Marks, i, m)
	}
}

// deleteMarks is slices.DeleteFunc, without a copy of each mark.
func (s *State) deleteMarks(goes func(*Mark) bool) {
	kept := 0
	for i := range s.Marks {
		if goes(&s.Marks[i]) {
			continue
		}
		if kept != i {
			s.Marks[kept] = s.Marks[i]
		}
		kept++
	}
	s.Marks = s.Marks[:kept]
}

// IsEnded reports whether the path has, or may yet learn that it has, released the value.
func (s *State) IsEnded(id term.ID) bool {
	m := s.Mark(id)
	return m != nil && m.Grounds()
}

// hasEnded reports whether the path has released anything that a finding can rest on.
func (s *State) hasEnded() bool {
	for i := range s.Marks {
		if s.Marks[i].Grounds() {
			return true
		}
	}
	return false
}

// Grounds reports whether a finding can rest on the mark.
func (m *Mark) Grounds() bool {
	return m.Status.Ended() && m.Certainty <= life.Pending && !m.Reported && !m.Counted
}

// WeakenReleases keeps what the path has released from grounding any report.
func (s *State) WeakenReleases() {
	for i := range s.Marks {
		if s.Marks[i].Status.Ended() {
			s.Marks[i].Certainty, s.Marks[i].Attempted = life.Perhaps, false
		}
	}
}

// IsCertain reports whether the status holds on all of the path.
func (s *State) IsCertain(m *Mark) bool {
	if m.Counted {
		return false
	}
	if m.Certainty == life.Guarded {
		return s.judgeAll(s.space.GuardsOf(m.Guards)) == Holds
	}
	return m.Certainty == life.Definite
}

// NoteTest lets a path learn the outcome of the calls whose results it looks at.
func (s *State) NoteTest(condition term.ID) {
	if s.Untested != 0 && s.terms.Mentions(condition, s.Untested) {
		s.Untested, s.Failure = 0, s.Trail
	}
	if value := s.terms.TestedValue(condition); s.terms.At(value).Is(term.Failure) && !s.terms.At(value).Is(term.Blurred) ||
		s.terms.At(value).Is(term.Acquired) && s.IsAbsent(value, s.terms.At(value).Resource) {
		s.Failure = s.Trail
	}
	for i := range s.Marks {
		if m := &s.Marks[i]; m.Certainty == life.Pending && s.terms.Mentions(condition, m.Result) {
			m.Certainty = life.Definite
		}
	}
}

// HolderOf returns an address that outlives the function and still holds the value, or 0.
func (s *State) HolderOf(value term.ID) term.ID {
	holds := func(address term.ID) bool {
		t := s.terms.At(address)
		return s.terms.At(s.terms.Root(address)).Kind != term.Local && t.Kind != term.Fill && !s.IsEnded(t.Object)
	}
	for _, c := range s.Cells {
		if c.Value == value && holds(c.Address) {
			return c.Address
		}
	}
	if t := s.terms.At(value).Node; t.Kind == term.Load && holds(t.A) && s.Peek(t.A) == value {
		return t.A
	}
	return 0
}

func (s *State) HoldsEnded(object term.ID) bool {
	return slices.ContainsFunc(s.Cells, func(c Cell) bool { return s.terms.At(c.Address).Object == object && s.IsEnded(c.Value) })
}

// marksFrom returns marks among which are all those whose terms are made from this one.
func (s *State) marksFrom(id term.ID) []Mark {
	if s.terms.At(id).Lists&term.LeadsToMarks == 0 {
		return nil
	}
	from, _ := s.findMark(id)
	return s.Marks[from:]
}
