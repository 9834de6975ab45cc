// Package state holds what one path through a function knows: abstract values (terms), the heap,
// the conditions that were assumed, and what has happened to handles. All of it can be taken back.
// It knows nothing of calls or of findings.
package state

import (
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// State is the state of the path that is being followed through one function.
type State struct {
	Function   *ssa.Function
	Parameters []*Term // captured variables last
	Bounds     Bounds
	Now        Path

	// These outlast a path.
	Globals   []*Term // in the order met
	LogOutput *Term   // stands for where the standard loggers write
	Clock     int32   // orders stores and calls
	Steps     int
	Truncated bool // a bound has cut some path
	Looped    bool

	shape     *shape.Package
	listener  Listener
	constants map[int64]*Term
	globals   map[*ssa.Global]*Term
	trail     []undo
	slotTrail []slotUndo
	states    map[statePoint][]uint64
	contexts  map[statePoint]int
	walks     int32
}

// Listener hears of the changes that mean something beyond the path, wherever in the state they start.
type Listener interface {
	// Loaded is given a value that has been read for the first time.
	Loaded(value *Term)
	Stored(address, value *Term)
	// Escaped is given each value that unknown code can reach, before it is forgotten.
	Escaped(value *Term)
	// Failed is given an error that has turned out to be set.
	Failed(err *Term)
}

// New returns the state on entry to a function.
func New(pkg *shape.Package, function *ssa.Function, bounds Bounds, listener Listener) *State {
	s := &State{
		Function: function, Bounds: bounds, Now: Path{Pos: function.Pos()}, shape: pkg, listener: listener,
		constants: map[int64]*Term{}, globals: map[*ssa.Global]*Term{},
		states: map[statePoint][]uint64{}, contexts: map[statePoint]int{},
	}
	add := func(variable ssa.Value) *Term {
		t := s.NewTerm(Opaque, variable.Type())
		t.Name, t.Path = variable.Name(), summary.Path("p"+strconv.Itoa(len(s.Parameters)))
		s.Parameters = append(s.Parameters, t)
		return t
	}
	for _, parameter := range function.Params {
		add(parameter)
	}
	for _, variable := range function.FreeVars {
		add(variable).NonZero = function.Synthetic == ""
	}
	return s
}

// Exhausted reports whether the function has used up its steps.
func (s *State) Exhausted() bool { return s.Steps > s.Bounds.Steps }

type undo struct {
	term *Term
	old  Facts
}

type slotUndo struct {
	slot **Term
	old  *Term
}

// Try runs one alternative and takes back all that it changed.
func (s *State) Try(alternative func()) {
	saved, states, slots := s.Now, len(s.trail), len(s.slotTrail)
	alternative()
	for _, entry := range slices.Backward(s.trail[states:]) {
		entry.term.Facts = entry.old
	}
	for _, entry := range slices.Backward(s.slotTrail[slots:]) {
		*entry.slot = entry.old
	}
	s.Now, s.trail, s.slotTrail = saved, s.trail[:states], s.slotTrail[:slots]
}

// Change returns the facts of t for writing. Constants are shared, so what is written to them is lost.
func (s *State) Change(t *Term) *Facts {
	if t.Kind == Constant {
		return &Facts{Life: NoLifecycle}
	}
	s.trail = append(s.trail, undo{t, t.Facts})
	return &t.Facts
}

// ChangeLife returns the lifecycle of t for writing.
func (s *State) ChangeLife(t *Term) *Lifecycle {
	life := *t.Life
	s.Change(t).Life = &life
	return &life
}
