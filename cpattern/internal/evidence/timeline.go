package evidence

import (
	"fmt"
	"math"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
)

// Timeline is what runs when the project's programs and libraries end.
type Timeline struct {
	Steps     []*ExitStep
	Conflicts []ExitConflict
	Slips     []Slip
	Lapses    []Lapse
	Gaps      []Gap
	// Places replace those of the functions that were walked again, and begin with them.
	Places map[*link.Function][]trace.Place
	// Work counts the steps that it took to find all this.
	Work int
}

// Add takes in what rehearsals have found.
func (t *Timeline) Add(rehearsals []Rehearsal) {
	for i := range rehearsals {
		r := &rehearsals[i]
		t.Lapses, t.Gaps, t.Work = append(t.Lapses, r.Lapses...), append(t.Gaps, r.Gaps...), t.Work+r.Work
	}
}

// Rehearsal is the run of one sequence from the top down.
type Rehearsal struct {
	Sequence *link.Function
	Lapses   []Lapse
	Gaps     []Gap
	Lessons  []Lesson
	Work     int
	// Units are the indexes of the files that it read, and Basis is a digest of them.
	Units []int32
	Basis ir.Name
}

// Lesson is what lets later rehearsals pass a function by.
type Lesson struct {
	Function *link.Function
	// Touches is a filter of the globals that it named when it was first run in full, with its callees.
	Touches [4]uint64
	// Allocator says that it has been seen to take a block back, without knowing what is in it.
	Allocator bool
}

// Panicked returns the gap that a panic leaves.
func Panicked(function *link.Function, cause any) Gap {
	return Gap{function, fmt.Sprintf("internal error in its order of shutdown: %v; please report it", cause)}
}

// Gap is a function whose second walk did not get through.
type Gap struct {
	Function *link.Function
	Reason   string
}

// ExitStep is a destructor, or a handler that was registered to run at exit.
type ExitStep struct {
	*link.Function
	// Rank orders them: the highest runs first.
	Rank       int
	Registered ir.Span
	// Registrars are the functions that register a handler, themselves or through a callee.
	Registrars []*link.Function
	// After are the handlers registered before it, which therefore run after it.
	After []ir.Name
	// AtLoad says that a constructor registers the handler, so before any that main does.
	AtLoad bool
	// Unloadable says of a handler that dlclose may run it, which does so at LoadedRank.
	Unloadable bool
}

// The ranks that no priority gives.
const (
	HandlerRank = math.MaxInt32
	DefaultRank = HandlerRank - 1 // of a destructor without a priority
	LoadedRank  = HandlerRank - 2 // of a handler that a shared library's constructor registers
	UnknownRank = -1              // of a destructor whose priority could not be worked out
)

// IsHandler reports whether the step was registered, and is no destructor.
func (e *ExitStep) IsHandler() bool { return e.Registrars != nil }

// ExitConflict is what Second does wrong if it runs after First. The places of the misuse lie in Cause.Inner and in Via.
type ExitConflict struct {
	First, Second *ExitStep
	Misuse        Misuse
}

// Slip is a misuse in a shutdown sequence that Function spells out.
type Slip struct {
	Function *link.Function
	Misuse   Misuse
	// Final is the step that makes the use, if that comes when the function ends the process.
	Final *ExitStep
	// Bonded says that the use is of something that start-up made from what was released.
	Bonded bool
}

// Lapse is a step of a sequence that comes too late, as a rehearsal found it.
type Lapse struct {
	// Cause and Use both start in the sequence.
	Cause, Use []Hop
	How        Ending
	// Subject is what has ended, as the sequence would write it. It may be empty.
	Subject string
	// Through is the member or the global that still points to it, if the later step finds it by another way.
	Through string
	Doubts  doubt.Set
	// Global says that the way to it starts at a global, and not at a variable of the sequence.
	Global bool
}

// Hop is a call on the way to an operation, or that operation.
type Hop struct {
	Function *link.Function
	trace.Place
}

// Ending is how a step has ended something.
type Ending uint8

// The endings.
const (
	Freed Ending = iota
	Destroyed
	Cleared
)
