package summary

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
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
	PointsTo    BondKind = iota // the address Child holds the pointer Parent
	PointsInto                  // it holds a pointer into what Parent points to
	MadeFrom                    // a model says that Parent must outlive the value Child
	FreesHolder                 // the handle in a field was given its holder, and a function to free that with
)

// Bond is a dependency that start-up leaves between globals, and that shutdown must respect.
type Bond struct {
	Kind          BondKind
	Child, Parent Way
}

// HolderBond returns the FreesHolder of a field. It holds for any record of the type, so it starts at no global.
func HolderBond(handle link.Slot) Bond {
	return Bond{Kind: FreesHolder, Child: Way{Steps: []ir.Name{handle.Record, handle.Name}}}
}

// Handle returns the field of a FreesHolder.
func (b Bond) Handle() link.Slot { return link.Slot{Record: b.Child.Steps[0], Name: b.Child.Steps[1]} }

// Equal reports whether the two say the same.
func (b Bond) Equal(other Bond) bool {
	return b.Kind == other.Kind && b.Child.equal(other.Child) && b.Parent.equal(other.Parent)
}

func (w Way) equal(other Way) bool {
	return w.Global == other.Global && slices.Equal(w.Steps, other.Steps)
}
