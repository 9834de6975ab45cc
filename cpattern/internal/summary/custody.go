package summary

import (
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// Custody is who has to release what after a call. It is empty unless a rule about leaks or locks is on.
type Custody struct {
	// Failures are the results by which the function fails.
	Failures term.ValueSet
	Result   Gift
	// Params are as the function's first parameters. It may keep any further argument.
	Params []Taking
	// Locks are held when it succeeds, and Unlocks are its caller's, which it may release.
	Locks, Unlocks []Lock
}

// Gift is something that the caller gets, and has to release.
type Gift struct {
	Origin   life.Origin
	Resource life.Resource
}

// Taking is what a function may do with one argument.
type Taking struct {
	// Keeps and Releases hold on any path, and the two OnFailure on one that may fail.
	Keeps, Releases, KeepsOnFailure, ReleasesOnFailure bool
	// Stores says that it is seen to keep it, and Returns that its result may point into it.
	Stores, Returns bool
	// Copies says that it is seen to copy the record which the argument points to into memory that outlasts the call.
	Copies bool
	// KeptFields and ReleasedFields are the atoms of the places, at any depth below the argument, whose values it may take.
	KeptFields, ReleasedFields uint64
	// Fills are the atoms of the fields in which it may leave a new resource.
	Fills uint64
	// Out is what it leaves where the argument points.
	Out Gift
}

// Lock names a lock by the field or global that it is in, or else by the parameter that points to it.
type Lock struct {
	Key   uint64
	Param int32 // index+1
}
