// Package link joins the files of a project into one program: it resolves names
// and types, finds what function pointers can hold, and orders functions callees first.
package link

import (
	"slices"
	"sync"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// Program is a linked project.
type Program struct {
	Units []*Unit
	// Functions come callees first; inside a cycle the order is fixed but arbitrary.
	Functions []*Function

	platform string
	models   api.Table
	byPath   map[ir.Name]*Unit
	byKey    map[ir.Name]*Function

	functions  index[*Function]
	prototypes index[*ir.Signature]
	variables  index[*ir.Global]
	constants  index[*ir.Constant]
	records    index[*ir.Record]
	typedefs   index[*ir.Field]

	paired map[ir.Name]*api.Function
	// ownLibraries are the built-in tables that describe this very project.
	ownLibraries map[string]bool
	ownDigest    ir.Name
	// tables are the first words of the functions that have a built-in model.
	tables map[string]bool
	shutdown
}

// Unit is a file, with what its names have been found to mean.
type Unit struct {
	*ir.File
	Name      string // the path
	Functions []*Function

	Index int // in Program.Units
	main  bool

	visibleOnce sync.Once
	visible     []uint64 // a bit for each unit that it includes, however indirectly

	mutex    sync.Mutex
	symbols  map[ir.Name]*Symbol
	records  map[ir.Name]*ir.Record
	typedefs map[ir.Name]*ir.Field
	bases    map[ir.Name]bool // enumerators that others are defined by
}

// Function is a definition in the program.
type Function struct {
	*ir.Function
	Unit *Unit
	// Key identifies the function from one run to the next.
	Key ir.Name
	// Index is its place in Unit.Functions.
	Index int
	// Order is its index in Program.Functions.
	Order int
	// Callees are those that it may call and that come earlier in the order, sorted by Order.
	Callees []*Function
	// Called says that some other function calls it by name.
	Called bool
	// Alternative says that the file has an earlier definition of the same name, which callers get.
	Alternative bool

	// Rivalled says that the file also has a different definition of it, in another #if arm.
	Rivalled bool
	// Surroundings is a digest of all that linking tells of it beyond the meaning of names.
	Surroundings ir.Name
	Reach

	edges            [edgeKinds][]*Function
	taken            int // how many of the other edges are to functions that it names
	dispatches       []dispatch
	calledParameters api.Set
	// versions are all the definitions of the name in the file, if there are several.
	versions []*Function
}

// Options are what linking depends on besides the files.
type Options struct {
	Platform string
	Models   api.Table
}

// New indexes the files, which must be sorted by path. Connect completes the program.
func New(files []*ir.File, options Options) *Program {
	p := &Program{platform: options.Platform, models: options.Models, byPath: make(map[ir.Name]*Unit, len(files))}
	for i, file := range files {
		unit := &Unit{File: file, Name: file.Path.String(), Index: i}
		p.Units = append(p.Units, unit)
		p.byPath[file.Path] = unit
		p.addFunctions(unit)
	}
	var group sync.WaitGroup
	group.Go(p.indexTypes)
	p.indexValues()
	p.findOwnLibraries()
	group.Wait()
	return p
}

func (p *Program) addFunctions(unit *Unit) {
	definitions := make([]Function, len(unit.File.Functions))
	seen := make(map[ir.Name]ir.Name, len(definitions))
	for i, definition := range unit.File.Functions {
		earlier := seen[definition.Name]
		seen[definition.Name]++
		unit.main = unit.main || definition.Name == mainName
		function := &definitions[i]
		*function = Function{
			Function: definition, Unit: unit, Index: i, Alternative: earlier > 0,
			Key: Combine(unit.Path, definition.Name+earlier),
		}
		if earlier > 0 {
			first := &definitions[slices.IndexFunc(definitions, func(f Function) bool { return f.Name == definition.Name })]
			first.Rivalled = first.Rivalled || first.Extent != definition.Extent && !definition.Foreign
			if earlier == 1 {
				first.versions = []*Function{first}
			}
			first.versions = append(first.versions, function)
			for _, version := range first.versions {
				version.versions = first.versions
			}
		}
		unit.Functions = append(unit.Functions, function)
		p.Functions = append(p.Functions, function)
	}
}

func (p *Program) indexValues() {
	for _, unit := range p.Units {
		for _, function := range unit.Functions {
			if !function.Alternative {
				p.functions.add(function.Name, unit, function)
			}
		}
		for i := range unit.Prototypes {
			p.prototypes.add(unit.Prototypes[i].Name, unit, &unit.Prototypes[i])
		}
		for i := range unit.Globals {
			p.variables.add(unit.Globals[i].Name, unit, &unit.Globals[i])
		}
	}
}

func (p *Program) indexTypes() {
	for _, unit := range p.Units {
		for i := range unit.Constants {
			p.constants.add(unit.Constants[i].Name, unit, &unit.Constants[i])
		}
		for i := range unit.Records {
			p.records.add(unit.Records[i].Name, unit, &unit.Records[i])
		}
		for i := range unit.Typedefs {
			p.typedefs.add(unit.Typedefs[i].Name, unit, &unit.Typedefs[i])
		}
	}
}

// Platform returns the one that the project is analyzed for.
func (p *Program) Platform() string { return p.platform }

// Combine returns a name for a pair of names.
func Combine(a, b ir.Name) ir.Name { return ir.Combine(a, b) }
