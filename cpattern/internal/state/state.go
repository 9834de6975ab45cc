// Package state holds what is known on one path through a function, and joins paths.
// It knows nothing of calls, models or checks.
package state

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// State is what is known on one path, or on several that were joined.
type State struct {
	space *Space
	terms *term.Table

	Cells       []Cell // memory, locals included; sorted by address
	Facts       []Fact // sorted by term
	Marks       []Mark // sorted by term
	Ties        []Tie
	Temporaries []Temporary // of the statement being run
	Custody

	// Writers are the Space.Writers that have run on the way here.
	Writers uint64

	Trail   TrailID
	Failure TrailID // the latest sign that this is an error path
	// LastReference is the latest branch that found a reference count to have run out.
	LastReference TrailID
	// Untested is the result of a failed call that the path has not looked at, so may not know of.
	Untested   term.ID
	untestedAt int32
	// unsure is the last doubt that no test can lift.
	unsure Unsure

	// Blurred are the atoms whose correlation a forced join lost, and Guessed is the last such value that was tested.
	Blurred     uint64
	Guessed     term.ID
	MayHaveLeft bool
	// LostFacts says that the path has conditions which a bound made it forget, so no caller can tell when it is taken.
	// LostMarks says the same of statuses, so a resource with none may not be untouched.
	LostFacts, LostMarks bool
	// Baseless says that it has since branched on such a condition, and may have contradicted itself.
	Baseless bool
	// Unlikely says that it needs a failure which a doubt takes never to happen.
	Unlikely bool
	// LacksArgument says of an exit that it is reached only when some parameter is null, 0 or a size near the largest.
	LacksArgument bool
	// Ways are the exits that this one was joined from, a bit for each.
	Ways uint32
	Dead bool
}

// Cell is a value in memory.
type Cell struct{ Address, Value term.ID }

// Fact says that a term has one of the values.
type Fact struct {
	Term   term.ID
	Values term.ValueSet
}

// Tie says that Parent must outlive Child.
type Tie struct {
	Child, Parent term.ID
	InPlace       bool // the child was initialized in storage that stays its user's
}

// Temporary is the value of a part of the statement being run.
type Temporary struct {
	Expr  int32
	Value term.ID
}

func (s *State) Clone() *State {
	c := s.space.NewState()
	old := *c
	*c = *s
	c.Cells, c.Facts, c.Marks = append(old.Cells, s.Cells...), append(old.Facts, s.Facts...), append(old.Marks, s.Marks...)
	c.Ties, c.Temporaries = append(old.Ties, s.Ties...), append(old.Temporaries, s.Temporaries...)
	return c
}

func (s *State) Discard() { s.space.spare = append(s.space.spare, s) }

// The searches are spelled out because they dominate the profile: a comparison callback is not inlined, and a branch is mispredicted.

// below has all bits set if x < y, and else none.
func below(x, y term.ID) int { return (int(x) - int(y)) >> 63 }

func (s *State) findCell(address term.ID) (int, bool) {
	cells, low := s.Cells, 0
	for size := len(cells); size > 0; size >>= 1 {
		low += (size - size>>1) & below(cells[low+size>>1].Address, address)
	}
	return low, low < len(cells) && cells[low].Address == address
}

// Cell returns what was stored at exactly that address, or 0.
func (s *State) Cell(address term.ID) term.ID {
	if s.terms.At(address).Lists&term.InCells == 0 {
		return 0
	}
	if i, found := s.findCell(address); found {
		return s.Cells[i].Value
	}
	return 0
}

func (s *State) SetCell(address, value term.ID) {
	if t := s.terms.At(address); t.Kind == term.Fill && s.terms.IsBlank(value) {
		s.terms.Enlist(t.Object, term.BlankFill)
	}
	if i, found := s.findCell(address); found {
		s.Cells[i].Value = value
	} else {
		s.terms.Enlist(address, term.InCells)
		s.Cells = slices.Insert(s.Cells, i, Cell{address, value})
	}
}

func (s *State) FindFact(id term.ID) (int, bool) {
	facts, low := s.Facts, 0
	for size := len(facts); size > 0; size >>= 1 {
		low += (size - size>>1) & below(facts[low+size>>1].Term, id)
	}
	return low, low < len(facts) && facts[low].Term == id
}

func (s *State) SetFact(id term.ID, values term.ValueSet) {
	if i, found := s.FindFact(id); found {
		s.Facts[i].Values = values
	} else if values != term.AnyValue {
		s.terms.Enlist(id, term.InFacts)
		s.Facts = slices.Insert(s.Facts, i, Fact{id, values})
	}
}

func (s *State) TemporaryOf(expr ir.ExprID) term.ID {
	for _, c := range s.Temporaries {
		if c.Expr == int32(expr) {
			return c.Value
		}
	}
	return 0
}

// ResultValues returns what an exit can return.
func (s *State) ResultValues() term.ValueSet {
	result := s.Cell(s.space.ResultAddress())
	switch {
	case result == 0:
		return term.AnyValue
	case s.terms.At(result).Kind == term.Field:
		return term.Nonzero
	}
	return s.ValuesOf(result)
}
