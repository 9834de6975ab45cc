// Package docket keeps the candidates that checks bring forward, and has package doubt decide on them.
// It knows no rule: one candidate repeats another only if they name the same.
package docket

import (
	"go/token"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// When says what has yet to happen on the path for a candidate to hold.
type When uint8

// The conditions. Of those with a Subject, only the latest for that subject counts.
const (
	Now        When = iota
	AtReturn        // the path returns
	IfSucceeds      // it returns, and may have succeeded
	IfFails         // it returns an error
	IfSet           // Subject, an error, turns out to be set or is returned untested
	IfLost          // it may have succeeded, and nobody can reach Subject any more
)

// FixKind names a change that is certain to mend a finding, if the syntax around it is plain enough.
type FixKind uint8

// The changes.
const (
	NoFix          FixKind = iota
	MoveDefer              // move the defer statement at Pos below the error check that follows it
	DeferKeepAlive         // defer runtime.KeepAlive of Parameters at the top of their function
	Disarm                 // stop the cleanup, or clear the finalizer, before the statement at Pos
	ReleaseFirst           // undo the call at Acquired before each of Returns
)

// Step is a place and what happens there.
type Step struct {
	Site    summary.Site
	Message string
}

// Candidate is what a check takes for a bug.
type Candidate struct {
	Rule, Message, Advice string
	Pos                   token.Pos
	Function              *ssa.Function
	Related               []Step
	Inner                 summary.Site // where it happens inside a callee, if it does
	Cause                 token.Pos    // the release, of which one finding is enough
	Group                 string       // the type whose hook many candidates may have in common
	// Doubts holds all that it raises. The check may add to them until the function is done.
	Doubts doubt.Set

	When    When
	Subject *state.Term
	// LateDoubts, if set, gives those that can be told only when the condition is met.
	LateDoubts func() doubt.Set

	// These say what a candidate accounts for unless it is dropped, so that one fault has one finding.
	Spends        *state.Closing // it grounds no other finding on this path
	Weakens       *state.Closing // nor any in callers
	BlamesRelease *state.Closing // callers are not blamed for the hook that it leaves armed
	BlamesHook    *state.Hooking // nor for what keeps this hook from running

	Fix FixKind
	// Parameters are those that the fix names. Stopper is the field of the first that holds its runtime.Cleanup.
	Parameters []*ssa.Parameter
	Stopper    string

	// Acquired is the call whose resource or lock the Returns leave behind. One return may do that to several.
	Acquired token.Pos
	Returns  []token.Pos
}

func (c *Candidate) repeats(other *Candidate) bool {
	return c.Rule == other.Rule && (c.Pos == other.Pos && c.Acquired == other.Acquired || c.Cause.IsValid() && c.Cause == other.Cause)
}
