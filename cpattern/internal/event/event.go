// Package event is all that the walker and the checks know of each other: the walker tells what the
// program does, and a check says whether that is a bug.
package event

import (
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// Kind says what happens. An event is alike for a statement, a model and a callee's summary.
type Kind uint8

// The kinds. Each is raised before the path changes.
const (
	// Start begins a function. The Path has no state yet.
	Start Kind = iota
	// Use is an access to Value, in the way that How says. That includes a release.
	Use
	// Destroy is the sure end, in place, of what Value points to.
	Destroy
	// Initialize makes a lock of what Value points to, in an object that the function has made.
	Initialize
	// Tie makes Value depend on Other.
	Tie
	// Untie frees Value of all that it depends on.
	Untie
	// Borrow gives Value, which points into an argument of the call.
	Borrow
	// Register makes the function Value run at exit.
	Register
	// Wipe sets the single pointer at Value to null, by a call that fills memory.
	Wipe
	// Copy gives the record at Value the pointers of the record at Other.
	Copy
	// Dispatch is a call through a pointer whose class has functions. Value is its first argument.
	Dispatch
	// Return hands Value to the caller. The Site is the statement's.
	Return
	// Output stores Value in what a parameter points to.
	Output
	// Abandon is a failing case of the summary, in which the address Other still holds the released Value.
	Abandon
	// Need is a use that the summary leaves for callers to check. Other is another field that a release waits to find set, if any. The Path has no state.
	Need
	// Done ends a function that was walked to its end. The Path has no state.
	Done
	// Kinds is how many there are.
	Kinds
)

// Event is one thing that the program does on one path. It is valid only while it is being raised.
type Event struct {
	Kind         Kind
	How          life.Access
	Value, Other term.ID
	Site         trace.Site
	// InCallee says that a callee makes the use, under Path.Conditions.
	InCallee bool
	// Distant says that it is the use of a global, which may lie further calls down.
	Distant bool
}

// Check judges events.
type Check interface {
	// Wants is read once.
	Wants() []Kind
	// On is called in the order of the checks, until one finds a fault.
	On(p *Path, e *Event) Ruling
}

// Ruling is what the walker must know at once of a check's answer.
type Ruling struct {
	// Fault says that there is a confident finding. Later checks do not hear of the event, nor callers of the use.
	Fault bool
	// Release is the resource that a candidate rests on, if any. However confident that is, the release grounds
	// no finding in a caller, so that no summary depends on a doubt. With Fault, it grounds no other here either.
	Release term.ID
}
