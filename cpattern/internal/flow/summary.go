// Package flow runs each function symbolically, callees first, along a bounded number of
// paths. It writes a summary for callers, and records the misuses that the rules then word.
package flow

import (
	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// Summary is what callers need to know of a function. It holds no position, so moving code leaves it as it is.
type Summary struct {
	// Unknown says that the analysis did not get through the function.
	Unknown bool
	// MayLeave says that every path calls unknown code that is named as if it did not return.
	MayLeave bool
	// CanStop says that some path does not return, for another reason than a failed assertion.
	CanStop bool
	Terms   []SummaryTerm // index 0 is unused; operands come first
	// Cases are the ways to return. There are none when it never does.
	Cases []Case
	// Blind stands for all of Cases, for a caller that ignores the result. It is empty when there is but one.
	Blind []Case
	// Needs are what it does with what its arguments lead to.
	Needs []Need

	// GlobalNeeds are its own uses of globals. Those of its callees are not copied, but found through Links.
	GlobalNeeds []Need
	Links       []Link
	// Reads is a Bloom filter of the globals in GlobalNeeds, here and through Links.
	Reads globalFilter
	// Writes are the sorted paths from globals that it, or anything it calls, may write.
	Writes []ir.Name
	// Writers are the keys of its callees that write globals.
	Writers []ir.Name

	// Extent says which of its arguments are the size of which buffers.
	Extent api.Extent
}

// SummaryTerm is a term with what a caller must know to rebuild it.
type SummaryTerm struct {
	Node
	Record   ir.Name // of a member
	Flags    termFlags
	Resource Resource
}

// Guard is a condition on a term of the summary.
type Guard struct {
	Term   TermID
	Values ValueSet
}

// Case is the effect of the paths that return one class of results.
type Case struct {
	Failure bool
	// Refusal says that it is a failure that comes only with some argument null or 0.
	Refusal  bool
	Result   TermID // 0 when it is unknown
	Values   ValueSet
	Exit     int32   // the event of a return statement
	Guards   []Guard // that the entry state must meet
	Asserted []Guard // that it must meet too, or else the process ends
	Facts    []Guard // about the unknown values that it makes
	Effects  []Effect
	Stores   []Store // records written as a whole come first
	Ties     []Tie
}

// Effect is a change of a resource's status.
type Effect struct {
	Target    TermID
	Status    Status
	Certainty Certainty
	Resource  Resource
	// Shared says that every case has it, so that the result does not matter.
	Shared bool
	Holder TermID // where a failure leaves it dangling
	Event  int32
	Guards []Guard
}

// Store is a value that a case leaves in memory.
type Store struct{ Address, Value TermID }

// Tie says that Parent must outlive Child.
type Tie struct{ Child, Parent TermID }

// Need is something that a function does with a value from its entry state.
type Need struct {
	Target TermID
	Access
	Event  int32
	Guards []Guard
}

// Access is a way to use a value.
type Access struct {
	Kind        accessKind
	Resource    Resource
	AcceptsNull bool
	// Teardown says of a dereference that the function goes on to release the object.
	Teardown bool
	// Failing says that the function is on an error path of its own.
	Failing bool
	// Wary says that something which Guards cannot express may keep the function from a blank value.
	Wary bool
}

// Link is a call of a function that needs globals.
type Link struct {
	Callee ir.Name
	Event  int32
	Guards []Guard
	// Writers and Stored say what may have been written before the call: bits of Summary.Writers, and paths.
	Writers uint64
	Stored  []ir.Name
}

// Result is all that the analysis of one function gives.
type Result struct {
	Summary
	Events  []Event
	Misuses []Misuse
	// Partial says that a bound cost some precision.
	Partial bool

	Danglings []SlotEvent // that a failure leaves released and still set
	Settled   []EventRef  // releases whose dangling slot this caller deals with
	Cleanups  []SlotEvent // that it tests and then releases
	Kinships  []SlotPair  // First must outlive Second
	Orderings []SlotPair  // First is released, and then Second is used
	Handlers  []Handler
}

// SlotEvent is something done to what a slot holds.
type SlotEvent struct {
	Slot     link.Slot
	Event    int32
	Exit     int32
	Resource Resource
	Doubtful bool
	// Replaced says of a dangling that the slot was in use before the call, and Untested of a cleanup that it expects the slot to be.
	Replaced, Untested bool
}

// SlotPair relates what two slots hold.
type SlotPair struct {
	First, Second           link.Slot
	FirstEvent, SecondEvent int32
	Resource                Resource
	// Release says that SecondEvent is a release.
	Release bool
}

// Handler is the registration of a function that runs at exit.
type Handler struct {
	Function ir.Name
	Event    int32
	After    []ir.Name // handlers that are registered before it
}
