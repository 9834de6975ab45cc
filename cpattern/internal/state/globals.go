package state

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// Writer is code outside the function that may store to the sorted paths from globals.
type Writer struct {
	Key   ir.Name
	Paths []ir.Name
}

// WriterBit is a writer's bit in a mask. All those past its width share one.
func WriterBit(index int) uint64 { return 1 << min(index, 63) }

func (sp *Space) noteWrite(address term.ID) {
	t := sp.terms.At(address)
	if t.Path == 0 || t.Is(term.Written) {
		return
	}
	t.Flags |= term.Written
	for object := sp.terms.At(t.Object); object.Kind == term.Load; object = sp.terms.At(sp.terms.At(object.A).Object) {
		sp.Written = append(sp.Written, term.Extend(object.Path, term.AnyStep))
	}
	sp.Written = append(sp.Written, t.Path)
}

func (sp *Space) writersOf(address term.ID) uint64 {
	t := sp.terms.At(address)
	for ; int(t.WritersSeen) < len(sp.Writers); t.WritersSeen++ {
		if sp.terms.IsWrittenBy(sp.Writers[t.WritersSeen].Paths, address) {
			t.Writers |= WriterBit(int(t.WritersSeen))
		}
	}
	return t.Writers
}

// IsStale reports whether a writer on the path may have written a global address.
func (s *State) IsStale(address term.ID) bool {
	return s.Writers != 0 && s.terms.At(address).Path != 0 && s.Writers&s.space.writersOf(address) != 0
}

// RunWriter forgets what the writer may store to.
func (s *State) RunWriter(writer Writer) {
	if len(writer.Paths) == 0 {
		return
	}
	index := slices.IndexFunc(s.space.Writers, func(old Writer) bool { return old.Key == writer.Key })
	if index < 0 {
		index = len(s.space.Writers)
		s.space.Writers = append(s.space.Writers, writer)
	}
	bit := WriterBit(index)
	s.Writers |= bit
	var reached []term.ID
	s.Cells = slices.DeleteFunc(s.Cells, func(c Cell) bool {
		path := s.terms.At(c.Address).Path
		if path == 0 {
			return false
		}
		if v := s.terms.At(c.Value); v.Kind != term.Const && v.Path == 0 && !v.Is(term.Blurred) && term.HasPath(writer.Paths, term.Extend(term.Extend(path, term.PointeeStep), term.AnyStep)) {
			reached = append(reached, c.Value)
		}
		return s.terms.At(c.Address).Kind != term.Fill && s.space.writersOf(c.Address)&bit != 0
	})
	for _, pointer := range reached {
		s.Clobber(pointer)
	}
	s.Marks = slices.DeleteFunc(s.Marks, func(m Mark) bool {
		return m.Status == life.Destroyed && s.terms.At(m.Term).Path != 0 && s.space.writersOf(m.Term)&bit != 0
	})
}

// ExposedGlobals returns the globals through which something released can be reached.
func (s *State) ExposedGlobals() []term.ID {
	var globals []term.ID
	expose := func(id term.ID) {
		if root := s.terms.Root(id); s.terms.At(root).Kind == term.Global && !slices.Contains(globals, root) {
			globals = append(globals, root)
		}
	}
	grounded := false
	for i := range s.Marks {
		if m := &s.Marks[i]; m.Grounds() {
			grounded = true
			expose(m.Term)
		}
	}
	for _, c := range s.Cells {
		if s.terms.At(c.Address).Path == 0 {
			continue
		}
		if v := s.terms.At(c.Value); v.Is(term.Cleared) || grounded && (s.IsEnded(v.Object) || v.Is(term.Acquired) && s.HoldsEnded(c.Value)) {
			expose(c.Address)
		}
	}
	return globals
}
