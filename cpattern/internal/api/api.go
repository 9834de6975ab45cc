// Package api turns models of library functions into the form that the analysis reads.
package api

import (
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// Operand is an argument, what it points to, or the result. The zero Operand is none of them.
type Operand struct {
	position int // from 1
	Indirect bool
	Result   bool
}

// Argument returns the operand for the argument at index, counted from 0.
func Argument(index int) Operand { return Operand{position: index + 1} }

// Index returns the argument's index, or -1.
func (o Operand) Index() int { return o.position - 1 }

// IsSet reports whether the operand names anything.
func (o Operand) IsSet() bool { return o.position > 0 || o.Result }

// Set is a set of argument indexes.
type Set uint64

// Has reports whether the argument at index is in the set.
func (s Set) Has(index int) bool { return index >= 0 && index < 64 && s&(1<<index) != 0 }

// Extent says that the product of the arguments in Size is the length, in bytes, of each of Buffers.
type Extent struct {
	Buffers Set
	Result  bool // the result is such a buffer too
	Size    Set
}

// Function is a model with its operands parsed; model.CFunction explains the fields.
type Function struct {
	Fails    model.Failure
	Kind     model.Kind
	On       model.Outcome
	Contents string
	Members  [][]ir.Name // each a path of pointer fields

	Acquires, Initializes, Attaches, Detaches, Borrows Operand
	Releases, Destroys, Retains, Format, AtExit        Operand

	AllocatesWithout, Borrower, Reuses Operand

	Parents, Keeps, Writes, Ignores Set
	Extent                          Extent

	AcceptsNull, Counted, EndsLibrary, NoReturn  bool
	Once, Lingers, LeavesUnset, Prints, Measures bool
	// OnlyFails says that it does not return if it succeeds.
	OnlyFails bool
	// NamesResource says that the first argument is a resource in use, even if it is an integer.
	NamesResource bool
	// FromUser models win even over a project's static function of the same name.
	FromUser bool
	// Library names the built-in table that it is from.
	Library string
	// Prefix is the first word of its first name.
	Prefix string
}

// Table holds the models by function name.
type Table map[ir.Name]*Function

// NewTable returns the built-in models, overridden by the user's.
func NewTable(user []model.CFunction) Table {
	table := Table{}
	table.add(model.BuiltinC(), false)
	table.add(user, true)
	return table
}

func (t Table) add(models []model.CFunction, fromUser bool) {
	for i := range models {
		function := parse(&models[i])
		function.FromUser, function.Library = fromUser, model.LibraryOf(&models[i])
		if len(models[i].Names) > 0 {
			function.Prefix = append(names.SplitC(models[i].Names[0]), "")[0]
		}
		for _, name := range models[i].Names {
			t[ir.Hash(name)] = function
		}
	}
}

func parse(m *model.CFunction) *Function {
	f := &Function{
		Fails: m.Fails, Kind: m.Kind, On: m.On, Contents: m.Contents,
		Acquires: operand(m.Acquires), Initializes: operand(m.Initializes),
		Attaches: operand(m.Attaches), Detaches: operand(m.Detaches), Borrows: operand(m.Borrows), Borrower: operand(m.Borrower),
		Releases: operand(m.Releases), Destroys: operand(m.Destroys), Retains: operand(m.Retains),
		Format: operand(m.Format), AtExit: operand(m.AtExit), AllocatesWithout: operand(m.AllocatesWithout), Reuses: operand(m.Reuses),
		Parents: set(m.Parents), Keeps: set(m.Keeps), Writes: set(m.Writes), Ignores: set(m.Ignores),
		Extent:      Extent{Size: set(m.Size)},
		AcceptsNull: m.AcceptsNull, Counted: m.Counted, NoReturn: m.NoReturn && m.On == "", OnlyFails: m.NoReturn && m.On != "", EndsLibrary: m.EndsLibrary,
		Once: m.Once, Lingers: m.Lingers, LeavesUnset: m.LeavesUnset, Prints: m.Prints, Measures: m.Measures,
		NamesResource: m.Acquires == "" && m.Initializes == "" && (m.Kind == model.Handle || m.Kind != "" && m.Releases == "" && m.Destroys == ""),
	}
	for _, buffer := range m.Buffers {
		if o := operand(buffer); o.Result {
			f.Extent.Result = true
		} else if !o.Indirect {
			f.Extent.Buffers |= set([]model.Operand{buffer})
		}
	}
	for _, member := range m.Members {
		var path []ir.Name
		for _, name := range strings.FieldsFunc(member, func(r rune) bool { return r == '.' || r == '-' || r == '>' }) {
			path = append(path, ir.Hash(name))
		}
		f.Members = append(f.Members, path)
	}
	if f.Kind == "" {
		f.Kind = model.Handle
	}
	return f
}

func operand(o model.Operand) Operand {
	if index, indirect, ok := o.Argument(); ok {
		return Operand{position: index + 1, Indirect: indirect}
	}
	return Operand{Result: o == model.Result}
}

func set(operands []model.Operand) Set {
	var s Set
	for _, o := range operands {
		if index, _, ok := o.Argument(); ok && index < 64 {
			s |= 1 << index
		}
	}
	return s
}
