package state

import (
	"iter"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// View is a path that can be read and not changed. Each method is that of State, where State has one.
// Peek, HolderOf and EntryValue may add a term to the table, which moves the ids of later ones.
type View struct{ s *State }

// View returns the state for reading.
func (s *State) View() View { return View{s} }

func (v View) ValuesOf(id term.ID) term.ValueSet                { return v.s.ValuesOf(id) }
func (v View) ResultValues() term.ValueSet                      { return v.s.ResultValues() }
func (v View) Judge(guard Fact) Verdict                         { return v.s.Judge(guard) }
func (v View) IsAbsent(id term.ID, resource life.Resource) bool { return v.s.IsAbsent(id, resource) }
func (v View) BehindNull(address term.ID) bool                  { return v.s.BehindNull(address) }
func (v View) IsCertain(m *Mark) bool                           { return v.s.IsCertain(m) }
func (v View) Cell(address term.ID) term.ID                     { return v.s.Cell(address) }
func (v View) Peek(address term.ID) term.ID                     { return v.s.Peek(address) }
func (v View) HolderOf(value term.ID) term.ID                   { return v.s.HolderOf(value) }
func (v View) HasCellsIn(address term.ID) bool                  { return v.s.HasCellsIn(address) }
func (v View) LatestDoubt() Unsure                              { return v.s.LatestDoubt() }
func (v View) IsSure() bool                                     { return v.s.IsSure() }
func (v View) KnowsItFailed() bool                              { return v.s.KnowsItFailed() }

// Unsettled returns the guards of a status that the path has not found to hold.
func (v View) Unsettled(m *Mark) []Fact {
	return slices.DeleteFunc(slices.Clone(v.s.space.GuardsOf(m.Guards)), func(guard Fact) bool { return v.s.Judge(guard) == Holds })
}

// HasLastingDoubt reports whether the path is under a doubt that no later test can lift.
func (v View) HasLastingDoubt() bool { return v.s.unsure.Tick != 0 }

// EntryValue returns what the address held when the function was entered.
func (v View) EntryValue(address term.ID) term.ID {
	return v.s.terms.Intern(term.Node{Kind: term.Load, Operands: term.Operands{A: address}})
}

// Cells yields the path's memory, in the order of the addresses.
func (v View) Cells() iter.Seq[Cell] { return slices.Values(v.s.Cells) }

// Marks yields the statuses of the path's resources, in the order of their terms.
func (v View) Marks() iter.Seq[Mark] { return slices.Values(v.s.Marks) }

// MarksThat is Marks for those that pass a test, which must not change them. It copies no other.
func (v View) MarksThat(passes func(*Mark) bool) iter.Seq[Mark] {
	return func(yield func(Mark) bool) {
		for i := range v.s.Marks {
			if m := &v.s.Marks[i]; passes(m) && !yield(*m) {
				return
			}
		}
	}
}

// Ties yields what depends on what.
func (v View) Ties() iter.Seq[Tie] { return slices.Values(v.s.Ties) }

// Facts yields what the path knows of values.
func (v View) Facts() iter.Seq[Fact] { return slices.Values(v.s.Facts) }

// HasMarks reports whether any resource has a status.
func (v View) HasMarks() bool { return len(v.s.Marks) > 0 }

// IsMarked reports whether the value has a status.
func (v View) IsMarked(id term.ID) bool { return v.s.Mark(id) != nil }

// IsUntouched reports whether the value is known to have no status.
func (v View) IsUntouched(id term.ID) bool { return !v.s.LostMarks && !v.IsMarked(id) }

// Mark returns the value's status, if it has one.
func (v View) Mark(id term.ID) (Mark, bool) {
	if m := v.s.Mark(id); m != nil {
		return *m, true
	}
	return Mark{}, false
}

// Last returns the latest step of the path, or 0.
func (v View) Last() TrailID { return v.s.Trail }

// Failure returns the latest step that shows this to be an error path, or 0.
func (v View) Failure() TrailID { return v.s.Failure }

// Step returns a step of any path.
func (v View) Step(id TrailID) TrailStep { return v.s.space.Trail[id] }

// Site returns the site that a mark or a term names.
func (v View) Site(id trace.SiteID) trace.Site { return v.s.space.SiteAt(id) }
