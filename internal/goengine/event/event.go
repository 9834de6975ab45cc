// Package event is the contract between the walker and the checks: what the one tells, and what the others may ask.
// An event is the same for a statement, a model and a callee's summary.
package event

import (
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// Check subscribes to events. It is called once for each package, so its variables last that long.
type Check func(on *Bus)

// Topic holds the handlers of one event, in the order in which they run.
type Topic[E any] []func(Path, E)

// Do adds a handler.
func (t *Topic[E]) Do(handler func(Path, E)) { *t = append(*t, handler) }

// Bus holds a topic for each event.
type Bus struct {
	Begin       Topic[Begin]
	Use         Topic[Use]
	Refusal     Topic[Refusal]
	Release     Topic[Release]
	Released    Topic[*state.Closing] // after a release that is certain, and not a goroutine's
	Dereference Topic[Dereference]
	Flush       Topic[Flush]
	Read        Topic[Read]
	NewFile     Topic[NewFile]
	Hook        Topic[Hook]
	Hooked      Topic[Hooked]
	Ended       Topic[Ended]
	Expired     Topic[state.Expiry] // a value that has expired is about to be used
	Wait        Topic[Wait]
	Return      Topic[Return]
	Done        Topic[Done]
	Account     Topic[*Account]

	// End holds the handlers that run once all functions of the package have been summarized.
	End []func(Package) []*docket.Candidate
}

// Begin comes before the first path of a function. A function may be analyzed a second time.
type Begin struct{}

// Use is work with a handle that is about to be done.
type Use struct {
	Handle  *state.Term
	Wrapper *state.Term // through which it is used, if any
	How     state.Using
}

// Refusal is a call that fails or panics on a constant which a Close has stored.
type Refusal struct {
	Callee string
	Need   summary.Need
	Poison *state.Closing
}

// Release is a release that is about to happen.
type Release struct {
	Handle  *state.Term
	How     state.Releasing
	Earlier *state.Closing // of the same handle, if any
	Refused bool           // it is a Close that fails on what the earlier one stored
}

// Dereference is about to go through a pointer or an interface that may be nil.
type Dereference struct {
	Value  *state.Term
	Closes bool // on the way to a Close
	Inner  summary.Site
}

// Flush is a writer that is about to write to what it wraps.
type Flush struct {
	Writer *state.Term
	How    state.Using
}

// Read takes the contents of a buffer, of which a writer holds some back.
// Once there is a finding for data that the writer holds, nobody is expected to flush it.
type Read struct {
	Buffer, Writer *state.Term
	Measures       bool // it takes only their length, and keeps the buffer
}

// NewFile is a call of os.NewFile.
type NewFile struct{ File, Descriptor *state.Term }

// Hook is about to set or clear a finalizer, or to add a cleanup. It has no effect if a check objects, however doubtfully.
type Hook struct {
	*state.Hooking
	Clears bool
}

// Hooked comes after a hook was set.
type Hooked struct {
	*state.Hooking
	Earlier *state.Hooking // on the same object, if any
	Owns    bool           // it has made the object's type an owner
}

// Ended comes after a value has ended what it lent, by some other way than a release.
type Ended struct {
	*state.Closing
	Earlier *state.Closing // of the same value, if any
}

// Wait is the first wait on this path for a WaitGroup or a channel in a field of Object.
type Wait struct {
	Group, Object *state.Term
	Field         shape.FieldKey
}

// Return is the end of a path, after its deferred calls.
type Return struct {
	Results []*state.Term
	Outcome summary.Outcome
}

// MaySucceed reports whether the path is not known to return an error.
func (e Return) MaySucceed() bool { return e.Outcome != summary.Failure }

// Done comes after the last path of a function.
type Done struct {
	// Unkept are the uses of raw handles after which no path uses the owner, and which are not left to callers.
	Unkept []*state.RawUse
}
