// Package summary is what callers need to know of a function, as plain data. It knows nothing of how that was found.
package summary

import (
	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// Summary is what callers need to know of a function. It holds no position, so moving code leaves it as it is.
type Summary struct {
	// Unknown says that the analysis did not get through the function.
	Unknown bool
	// MayLeave says that every path calls unknown code that is named as if it did not return.
	MayLeave bool
	// CanStop says that some path does not return, for another reason than a failed assertion.
	CanStop bool
	// Fatal are values of its numeric arguments, any of which asks it to end the program, as a logger's worst level does.
	Fatal []Guard
	// Decrements says that it may lower a count in what an argument points to.
	Decrements bool
	Terms      []Term // index 0 is unused; operands come first
	// Cases are the ways to return. There are none when it never does.
	Cases []Case
	// Blind stands for all of Cases, for a caller that ignores the result. It is empty when there is but one.
	Blind []Case
	// Needs are what it does with what its arguments lead to.
	Needs []Need
	// Sequels are the needs that follow a release, and so go wrong if the caller passes one object for both.
	Sequels []Sequel

	// GlobalNeeds are its own uses of globals. Those of its callees are not copied, but found through Links.
	GlobalNeeds []Need
	Links       []Link
	// Reads is a Bloom filter of the globals in GlobalNeeds, here and through Links.
	Reads GlobalFilter
	// Writes are the sorted paths from globals that it, or anything it calls, may write.
	Writes []ir.Name
	// Writers are the keys of its callees that write globals.
	Writers []ir.Name

	// Extent says which of its arguments are the size of which buffers.
	Extent api.Extent

	Custody Custody
}

// Term is a term with what a caller must know to rebuild it.
type Term struct {
	term.Node
	Record   ir.Name // of a member
	Flags    term.Flags
	Resource life.Resource
}

// Guard is a condition on a term of the summary.
type Guard struct {
	Term   term.ID
	Values term.ValueSet
}

// Case is the effect of the paths that return one class of results.
type Case struct {
	Failure bool
	// Refusal says that it is a failure that comes only with some argument null or 0.
	Refusal  bool
	Result   term.ID // 0 when it is unknown
	Values   term.ValueSet
	Exit     int32   // the place of a return statement
	Guards   []Guard // that the entry state must meet
	Asserted []Guard // that it must meet too, or else the process ends
	Facts    []Guard // about the unknown values that it makes
	Effects  []Effect
	Stores   []Store // records written as a whole come first
	Ties     []Tie
	// Ways are the paths that the case was joined from, for a caller that rules some of them out.
	Ways []Case
	// Sketch says of such a way that only its guards are kept.
	Sketch bool
}

// Effect is a change of a resource's status.
type Effect struct {
	Target    term.ID
	Status    life.Status
	Certainty life.Certainty
	Resource  life.Resource
	// Shared says that every case has it, so that the result does not matter.
	Shared bool
	Holder term.ID // where a failure leaves it dangling
	// Unlinks are the atoms of the fields that it may have been taken out of.
	Unlinks uint64
	Place   int32
	Guards  []Guard
}

// Store is a value that a case leaves in memory.
type Store struct{ Address, Value term.ID }

// Tie says that Parent must outlive Child.
type Tie struct {
	Child, Parent term.ID
	InPlace       bool
}

// Need is something that a function does with a value from its entry state.
type Need struct {
	Target term.ID
	life.Access
	Place  int32
	Guards []Guard
}

// Sequel is a need, with the releases that come before it. Those have only a target, a resource and a place.
type Sequel struct {
	Need
	After []Effect
}

// Link is a call of a function that needs globals, or that may.
type Link struct {
	// Callee is the function, or else the call goes through Slot, or is a library's Occasion to call back.
	Callee, Occasion ir.Name
	// Pointer is the path of the slot, if it starts at a global.
	Pointer ir.Name
	Slot    link.Slot
	// Late says that there was no one summary for it, and Rooted that the pointer is reached from a global.
	// Looped says that a loop makes the call.
	Late, Rooted, Looped bool
	Place                int32
	Guards               []Guard
	// Writers and Stored say what may have been written before the call: bits of Summary.Writers, and paths.
	Writers uint64
	Stored  []ir.Name
	// Passed is what every such call gives as its first arguments.
	Passed [6]Passing
	// Nonzero are the caller's first parameters, one bit each, that every such call knows not to be null or 0.
	Nonzero uint8
}

// Passing is what a link's calls give as one argument: the caller's own parameter of that index+1, or one of these.
type Passing int8

const (
	PassesAny  Passing = 0
	PassesZero Passing = -1
)

// Result is all that the walk of one function gives.
type Result struct {
	Summary
	Places []trace.Place
	// Partial says that a bound cost some precision.
	Partial bool
}

// Nearly every function reaches the logging code and its globals, so what callees do to
// globals is not copied into each summary. Writes are shared sets of access paths, and uses
// are looked for, along Summary.Links, only when a path has released something global.

// GlobalFilter is a Bloom filter of globals.
type GlobalFilter [4]uint64

func (f *GlobalFilter) Add(global ir.Name) { f[global%4] |= ir.Atom(global >> 2) }

func (f *GlobalFilter) Has(global ir.Name) bool { return f[global%4]&ir.Atom(global>>2) != 0 }
