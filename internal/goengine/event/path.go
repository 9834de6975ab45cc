package event

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/catalog"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// Package is what a check may ask of the package.
type Package interface {
	Shape() *shape.Package
	// Site returns where a position is in the source that the user wrote.
	Site(pos token.Pos) summary.Site
	// SummaryOf and SummaryOfBody return nil for a function that is unknown.
	SummaryOf(function *types.Func) *summary.Function
	SummaryOfBody(function *ssa.Function) *summary.Function

	HasOwners() bool
	Owner(typeKey string) *summary.Owner
	OwnerOf(raw *state.Term) *state.Term
	Workers(joinedBy shape.FieldKey) []catalog.Worker
	IsRelated(field shape.FieldKey) bool
}

// Values is the part of state.State that changes nothing which a path knows.
// Member, Follow and ArgumentsOf may make a term for a value that had none.
type Values interface {
	Member(t *state.Term, name string) *state.Term
	Follow(t *state.Term, steps string, onLoad func(address, value *state.Term)) *state.Term
	ArgumentsOf(closure *state.Term, args []*state.Term) []*state.Term
	Walk(start *state.Term, mode state.WalkMode, visit func(*state.Term) bool)
	Reaches(from, target *state.Term) bool
	KeepsAlive(value, owner *state.Term) bool
	Survives(t *state.Term, results []*state.Term) bool
	EntryObjects() []*state.Term
	Controls(all bool) state.Controls
	CounterTests() []*ssa.BasicBlock
	OwnBranches() []shape.Control
}

// Path is the path on which an event happens. A check only reads it, and all that it returns.
type Path interface {
	Package
	Values

	Function() *ssa.Function
	InTest() bool
	Now() *state.Path
	Parameters() []*state.Term
	Globals() []*state.Term
	// Looped reports whether some path has gone round a loop so far.
	Looped() bool
	// UsesOf returns the handles that a call of a function on args would use.
	UsesOf(function *summary.Function, args []*state.Term) []*state.Term

	// Report brings a candidate forward, and reports whether it stands, which it does unless a doubt drops it.
	Report(c *docket.Candidate) bool
	// InForce returns those of some doubts that are not switched off.
	InForce(doubts doubt.Set) doubt.Set
	// HasFindingAt reports whether this function has a confident candidate at a position.
	HasFindingAt(pos token.Pos) bool
	// Reported returns the candidates of this function so far, on any path.
	Reported() []*docket.Candidate
}
