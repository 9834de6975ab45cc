package evidence

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
)

// Custody is what the checks for leaks and held locks record about one function.
type Custody struct {
	Leaks []Leak
	// Creators are the functions out of sight whose results it releases, and Pools those whose results it succeeds without releasing.
	Creators, Pools []ir.Name
	// Borrowers are the parameters of functions that may keep what they get, where it still releases what it gave
	// them. Keepers are those where it succeeds without.
	Borrowers, Keepers []ir.Name

	// Fills are the fields that it gives a new resource, and Taken those whose value it may release or copy.
	Fills []Fill
	Taken []link.Slot
	// Destructions are the records that it frees, if it is their destructor.
	Destructions []Fill
}

func (c *Custody) hasNoCustody() bool {
	return len(c.Leaks)+len(c.Creators)+len(c.Pools)+len(c.Borrowers)+len(c.Keepers)+len(c.Fills)+len(c.Taken)+len(c.Destructions) == 0
}

// Fill is a call that acquires what a field holds, or that frees a record.
type Fill struct {
	Slot     link.Slot
	Resource life.Resource
	At       trace.Place
}

// Leak is a return that leaves a resource or a lock behind.
type Leak struct {
	Resource life.Resource
	// Acquired has the variable that it was put in as its Subject.
	Acquired trace.Place
	// Variable is where that is declared, if it is a local.
	Variable ir.Span
	Return   ir.Span
	Steps    []trace.Step
	// Released is where another path releases it, under Label if that has one. Without it, another path hands it on.
	Released trace.Place
	Label    ir.Name
	// Container is the release of the object that held it.
	Container trace.Place
	// Resized says that the call was to resize it, and put its failure over the only pointer.
	Resized bool
	// Unpaired says that only other functions can show the call to be one that acquires. Parented
	// says that it is also given an object, which may be a pool that owns what it makes.
	Unpaired, Parented bool
	// Lent are the parameters that it was given as, which only other functions can show not to keep it.
	Lent []ir.Name
	// Never says that no path releases it or hands it on.
	Never bool
	// EarlierTurn says that it was acquired in an earlier turn of a loop, so that the return is only one of many ways out.
	EarlierTurn bool
	// OutsideFailure says that the path is there because something could not be made, or a library's call failed.
	OutsideFailure bool
	// TestsEntry says that it is there because of what held when the function was entered.
	TestsEntry bool
	// Everywhere says that every path to the return is sure to hold it, and has shown it to nobody.
	Everywhere bool
	// Arguments are what the path needs of a static function's parameters.
	Arguments []Argument
	Doubts    doubt.Set
}
