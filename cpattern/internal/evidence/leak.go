package evidence

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
)

// Custody is what the checks for leaks and held locks record about one function.
type Custody struct {
	Leaks []Leak
	// Creators are the functions out of sight whose results it releases.
	Creators []ir.Name
}

func (c *Custody) isEmpty() bool { return len(c.Leaks)+len(c.Creators) == 0 }

// Leak is a return that leaves a resource or a lock behind.
type Leak struct {
	Resource life.Resource
	// Acquired has the variable that it was put in as its Subject.
	Acquired trace.Place
	Return   ir.Span
	Steps    []trace.Step
	// Released is where another path releases it, under Label if that has one. Without it, another path hands it on.
	Released trace.Place
	Label    ir.Name
	// Container is the release of the object that held it.
	Container trace.Place
	// Resized says that the call was to resize it, and put its failure over the only pointer.
	Resized bool
	// Unpaired says that only other functions can show the call to be one that acquires.
	Unpaired bool
	// Everywhere says that every path to the return holds it.
	Everywhere bool
	Doubts     doubt.Set
}
