package summary

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// Way names memory that is reached from a global. Each step is a field's name, or term.PointeeStep.
type Way struct {
	Global ir.Name
	Steps  []ir.Name
}

// BondKind says how one global's object depends on another's.
type BondKind uint8

// The kinds of bond.
const (
	PointsTo   BondKind = iota // the address Child holds the pointer Parent
	PointsInto                 // it holds a pointer into what Parent points to
	MadeFrom                   // a model says that Parent must outlive the value Child
)

// Bond is a dependency that start-up leaves between globals, and that shutdown must respect.
type Bond struct {
	Kind          BondKind
	Child, Parent Way
}

// Equal reports whether the two say the same.
func (b Bond) Equal(other Bond) bool {
	return b.Kind == other.Kind && b.Child.equal(other.Child) && b.Parent.equal(other.Parent)
}

func (w Way) equal(other Way) bool {
	return w.Global == other.Global && slices.Equal(w.Steps, other.Steps)
}
