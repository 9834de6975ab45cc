package state

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// Custody is what has become of something that a path acquired.
type Custody uint8

// The states of custody.
const (
	Open Custody = iota
	HandedOn
	Released
	Owed // a lock of the caller's that has been given back
)

// Holding is a resource that this path has acquired, or a lock that it has taken.
type Holding struct {
	Term    *Term // nil for a mutex that only a callee can name
	If      *Term // it was acquired only if this error is nil, or this flag is true
	IfFlag  bool
	AlsoIf  []*Term // the call's other errors, which have to be nil too
	Found   *Term   // a flag beside that error, which may say that there was nothing to acquire
	Until   *Term   // it releases itself when this flag is false
	Pos     token.Pos
	Index   int             // among the results
	Site    ssa.Instruction // in the function itself, also when a closure makes the call
	By      string          // the callee
	Claim   summary.Claim
	Sources []*Term // the operands of that call which can be released

	// Overtaken says that the next turn of its loop has come, and Skipped that one of the Errors of the calls since was set by then:
	// that of the call at SkippedBy.
	Overtaken bool
	Errors    []*Term
	Skipped   bool
	SkippedBy token.Pos

	Custody Custody
	EndedAt token.Pos
	// Loans are the calls and stores by which it may have been kept. Unsure says that one may also have released it.
	Loans     []token.Pos
	Unsure    bool
	Shared    bool             // with a goroutine, a closure or a callee that could release it
	Orphaned  bool             // one of its sources has been released
	Collected bool             // it was put in a slice or a map
	Homes     []shape.FieldKey // the fields in which it was stored

	Mutex   *summary.Mutex // set for a lock
	Wrapped bool           // a callee took that lock
}

// Exists reports whether the path knows that the acquisition has succeeded.
func (h *Holding) Exists() bool {
	if h.If != nil && (h.IfFlag && !h.If.NonZero || !h.IfFlag && !h.If.IsZero()) || h.Found != nil && h.Found.IsZero() ||
		slices.ContainsFunc(h.AlsoIf, func(err *Term) bool { return !err.IsZero() }) {
		return false
	}
	// A path that finds it nil, negative or equal to something older is not one on which it was made.
	return h.Mutex != nil || !h.Term.IsZero() && !slices.ContainsFunc(h.Term.Parts, func(test *Term) bool {
		return (test.Kind == Equality || test.Kind == Ordering) && test.NonZero ||
			test.Kind == Member && test.Name == "Body" && !test.Written && Peek(test) != nil && Peek(test).IsZero()
	})
}

// Failed reports whether the path knows that it has not.
func (h *Holding) Failed() bool {
	return h.If != nil && (h.IfFlag && h.If.IsZero() || !h.IfFlag && h.If.NonZero) ||
		slices.ContainsFunc(h.AlsoIf, func(err *Term) bool { return err.NonZero })
}

// Now returns the custody, with what the rest of the state knows.
func (h *Holding) Now() Custody {
	switch {
	case h.Mutex != nil || h.Custody == Released:
		return h.Custody
	case h.Term.Life.Closed != nil || h.Until != nil && h.Until.IsZero():
		return Released
	case h.Term.Life.GivenAway:
		return HandedOn
	}
	return h.Custody
}

// ChangeHolding returns holding i of the path for writing.
func (s *State) ChangeHolding(i int) *Holding {
	s.Now.Held = slices.Clone(s.Now.Held)
	s.Now.Held[i] = new(*s.Now.Held[i])
	return s.Now.Held[i]
}

// hashHeld keeps apart the paths that differ in what they hold.
func hashHeld(held []*Holding) (hash uint64) {
	for _, h := range held {
		switch {
		case h.Failed():
		case h.Now() == Open:
			hash += mix(uint64(h.Pos), 8+bit(h.Exists())+bit(h.Unsure)<<1+bit(len(h.Loans) > 0)<<2+bit(h.Skipped)<<3)
		default:
			hash += mix(uint64(h.Pos), uint64(h.Now()))
		}
	}
	return hash
}
