// Package life is the vocabulary of a resource's life: its sort, what has happened to it, and the ways to use it.
package life

// Resource is the sort of thing that is acquired and released.
type Resource uint8

// The resources, as in model.Kind.
const (
	Handle Resource = iota
	Memory
	Descriptor
	Stream
	Lock
	Mapping
	Library
)

// Status is what has happened to a resource.
type Status uint8

const (
	Released    Status = iota
	Destroyed          // ended in place; its storage remains
	Dropped            // lost a reference, maybe not the last
	Orphaned           // its parent was released
	Refused            // a release was tried, and failed
	Retained           // gained a reference
	Initialized        // a lock that this path has set up
	Registered         // a function that will run at exit
)

// Ended reports whether the resource is no longer its holder's to use.
func (s Status) Ended() bool { return s <= Orphaned }

// Certainty says whether a status can ground a report.
type Certainty uint8

const (
	Definite Certainty = iota
	Pending            // holds for one result of a call, which the path has yet to test
	Guarded            // holds when its guards do
	Perhaps
)

// AccessKind is what is done with a value.
type AccessKind uint8

const (
	Dereference AccessKind = iota
	HandOver               // to a function that takes it as a live object, but may accept null
	Release
	LockUse
	Destruction // in place
	AccessKinds
)

// Access is a way to use a value.
type Access struct {
	Kind        AccessKind
	Resource    Resource
	AcceptsNull bool
	// Teardown says of a dereference that the function goes on to release the object.
	Teardown bool
	// Failing says that the function is on an error path of its own.
	Failing bool
	// Wary says that something which Guards cannot express may keep the function from a blank value.
	Wary bool
	// Once says of a destruction that it must not be repeated.
	Once bool
}
