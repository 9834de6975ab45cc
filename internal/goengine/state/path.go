package state

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// Path is the part of the state that belongs to no term. Its slices are only ever extended by Appended.
type Path struct {
	Borrowing

	Frame        *Frame
	Block        *ssa.BasicBlock
	Pos          token.Pos
	ReturnsAt    token.Pos
	Actor        Actor
	Defers       []Deferred
	Closings     []*Closing
	Poisons      []*Term         // addresses in which a Close has stored a constant
	Assumed      []summary.Guard // of entry values
	Writers      []*Term
	Hooks        []*Hooking
	Loans        []Loan
	Unkept       []PendingUse
	Staged       []*Term // owners whose raw handles were put into C memory
	Children     []Child
	Handles      []HandleAddress
	Files        []Sharing
	Locks        []string
	Held         []*Holding
	Waited       []*Term
	Polled       []*Term    // channels that may be closed, and that a select has tested
	Listed       []*Closing // of channels that were put in a list afterwards
	Turns        int        // of loops over known elements
	Claims       []int      // tickets for what is to be decided later on this path
	Apart        int        // how many of them keep it apart from a path without them
	CalledAt     int32      // when it last made a call that is no logging and not deferred
	BlockedAt    int32      // when it last may have waited for another goroutine
	IgnoresError bool       // the current call returns an error that is dropped
	Picked       bool       // an integer was found equal to a constant on this turn of a loop
	Failing      bool       // some error has been found set
	Unsure       bool       // since then, a call that might not return
	Doomed       bool       // and one that is named as if it does not
	Deferring    bool
	InOnce       bool
	Shared       bool // an entry value has been stored in another
	Stopped      bool // a cleanup has been stopped
	Retained     bool // a reference has been taken
}

// Appended extends a slice without writing where another path can see it.
func Appended[T any](list []T, item T) []T { return append(slices.Clip(list), item) }

// Actor is what is at work at the current position.
type Actor struct {
	Kind ActorKind
	Name string // of a function
}

// ActorKind is the sort of an Actor.
type ActorKind uint8

// The actors.
const (
	FunctionValue ActorKind = iota // whose target is unknown
	GoFunction
	CFunction
	Send
	Goroutine
	Access // a read or write of memory
)

// Deferred is a call that waits for its frame to return, with the operands that its defer statement evaluated.
type Deferred struct {
	Instruction *ssa.Defer
	Frame       *Frame
	Pos         token.Pos
	Target      *Term
	Args        []*Term
	Matters     bool // it keeps the path apart from one without it
}
