// Package evidence is what the checks record about a function, as plain data for the cache and the rules.
package evidence

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
)

// Log is all that the checks record about one function. An int32 place is an index in the function's Places.
type Log struct {
	Misuses   []Misuse
	Danglings []SlotPlace // that a failure leaves released and still set
	Settled   []trace.Ref // releases whose dangling slot this caller deals with
	Cleanups  []SlotPlace // that it tests and then releases
	Kinships  []SlotPair  // First must outlive Second
	Orderings []SlotPair  // First is released, and then Second is used
	Loans     []SlotPair  // the same, if a part of the owner of First was lent that, or the owner, in Second
	Joins     []SlotPair  // First is gone when the thread in Second is joined
	Gated     []ir.Name   // functions that it calls through a table, and whose failure it keeps from the destructor
	Twins     []SlotPair  // fields of one object that it leaves with the same new resource
	Handlers  []Handler
	Ended     []SlotPlace // the globals whose objects it releases
	Bonds     []summary.Bond
	Custody
}

// IsEmpty reports whether the rules have nothing to read in the log.
func (l *Log) IsEmpty() bool {
	return len(l.Misuses)+len(l.Danglings)+len(l.Settled)+len(l.Cleanups)+len(l.Kinships)+len(l.Orderings)+len(l.Loans)+len(l.Twins)+
		len(l.Joins)+len(l.Gated)+len(l.Handlers)+len(l.Ended)+len(l.Bonds) == 0 && l.hasNoCustody()
}

// MisuseKind says what is wrong.
type MisuseKind uint8

// The misuses.
const (
	ReleasedTwice MisuseKind = iota + 1
	UsedAfterRelease
	UsedAfterClearing // released and set to null, then dereferenced
	LeftLinked        // freed, and still in a list
	ReleasedShared    // by way of a shallow copy, whose source keeps it
	ParentReleased
	FreedWhileClosing
	ReleasedUnset
	ReleasedNull
	ReleasedErrorCode // a pointer that encodes a failure
	ClosedZero        // a descriptor that is 0 only because its memory was zeroed
	NeverInitialized
	PointerWiped
)

// Misuse is a path from a cause to a faulty operation.
type Misuse struct {
	Kind     MisuseKind
	Resource life.Resource
	Cause    trace.Place
	Use      trace.Place
	// Via continues Use through the calls that lead to a global's user.
	Via []trace.Ref
	// GlobalName is the global through which the value is reached, if one is known.
	GlobalName ir.Name
	// Before is the branch that made this an error path, if it precedes the cause. Steps follow the cause.
	Before, Steps []trace.Step
	Release       bool // the faulty operation is a release
	ErrorPath     bool
	Global        bool
	Borrowed      bool // the value only points into what was released
	NullSafe      bool // the faulty release would be skipped, or harmless, for a null pointer
	InCallee      bool // the function that Use calls is wrong for whoever calls it
	Doubts        doubt.Set
	// Arguments are what the path needs of a static function's parameters.
	Arguments []Argument
}

// Argument says which values a parameter has.
type Argument struct {
	Index  int32
	Values term.ValueSet
}

// SlotPlace is something done to what a slot holds.
type SlotPlace struct {
	Slot     link.Slot
	Place    int32
	Exit     int32
	Resource life.Resource
	Doubts   doubt.Set
	// Awaited is another field that a cleanup waits to find set, if any.
	Awaited ir.Name
	// Replaced says of a dangling that the slot was in use before the call, and Untested of a cleanup that it expects the slot to be.
	Replaced, Untested bool
	// Stale says of such a dangling that nothing is put in its place, and that the function need not fail.
	Stale bool
}

// SlotPair relates what two slots hold.
type SlotPair struct {
	First, Second           link.Slot
	FirstPlace, SecondPlace int32
	Resource                life.Resource
	// Release says that SecondPlace is a release.
	Release bool
}

// Handler is the registration of a function that runs at exit.
type Handler struct {
	Function ir.Name
	Place    int32
	After    []ir.Name // handlers that are registered before it
}
