// Package link joins the files of a project into one program: it resolves names
// and types, finds what function pointers can hold, and orders functions callees first.
package link

import (
	"sync"
	"sync/atomic"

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
	byPath   map[ir.Name]int32 // each an index in Units
	byKey    keyTable

	offers chains // the definitions and declarations that other files may mean

	implied []Implied
	paired  map[ir.Name]*api.Function // the models of those
	// ownLibraries are the built-in tables that describe this very project.
	ownLibraries map[string]bool
	ownDigest    ir.Name
	// tables are the first words of the functions that have a built-in model.
	tables map[string]bool
	shutdown
	shared ir.Name

	part *part // nil if the program is whole
}

// Unit is a file, with what its names have been found to mean.
type Unit struct {
	*ir.File
	Name      string // the path
	Functions []*Function

	Index int // in Program.Units
	main  bool

	mutex   sync.Mutex
	current atomic.Pointer[memo]

	includedOnce, hooksOnce, commonOnce sync.Once
	included, hookPrototypes            []int32
	common                              bool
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
	wasRead  atomic.Bool
}

// Load returns the function's code, decoded anew by each call.
func (f *Function) Load() *ir.Body { return f.LoadInto(&ir.Body{}) }

// LoadInto is Load, but may overwrite a body that is no longer needed.
func (f *Function) LoadInto(spare *ir.Body) *ir.Body {
	f.wasRead.Store(true)
	return f.Function.LoadInto(spare)
}

// TakeRead reports whether the code has been loaded since the last call.
func (f *Function) TakeRead() bool { return f.wasRead.Load() && f.wasRead.Swap(false) }

// Options are what linking depends on besides the files.
type Options struct {
	Platform string
	Models   api.Table
}

// New indexes the files, which must be sorted by path. Connect completes the program.
func New(files []*ir.File, options Options) *Program {
	p := newProgram(len(files), options)
	count, offers := 0, 0
	for _, file := range files {
		count, offers = count+len(file.Functions), offers+len(file.Offers)
	}
	units, functions, room := make([]Unit, len(files)), make([]Function, count), make([]*Function, count)
	p.byKey, p.offers.entries = newKeyTable(count), make([]entry, 0, count/2+offers)
	p.Functions = room
	for i, file := range files {
		unit, n := &units[i], len(file.Functions)
		unit.File, unit.Name, unit.Index, unit.Functions = file, file.Path.String(), i, room[:n:n]
		p.Units[i], p.byPath[file.Path] = unit, int32(i)
		unit.define(functions[:n], count-len(room), p.byKey)
		functions, room = functions[n:], room[n:]
		p.listOffers(unit, &p.offers)
	}
	p.offers.seal()
	p.adoptLibraries(p.findOwnLibraries())
	return p
}

func newProgram(units int, options Options) *Program {
	return &Program{platform: options.Platform, models: options.Models, byPath: make(map[ir.Name]int32, units), Units: make([]*Unit, units)}
}

func (p *Program) listOffers(unit *Unit, offers *chains) {
	for _, function := range unit.Functions {
		if function.isOffered() || p.models[function.Name] != nil { // any body may show whose the model is
			offers.addFunction(function)
		}
	}
	for _, offer := range unit.Offers {
		offers.add(unit, offer)
	}
}

// define makes the unit's functions, which start at that place in the program.
func (u *Unit) define(functions []Function, start int, byKey keyTable) {
	for i, definition := range u.File.Functions {
		u.main = u.main || definition.Name == mainName
		function := &functions[i]
		function.Function, function.Unit, function.Index, function.Order = definition, u, i, start+i
		function.Key = Combine(u.Path, definition.Name)
		if first := byKey.place(function.Key).function; first != nil {
			first.addVersion(function)
		}
		u.Functions[i], *byKey.place(function.Key) = function, keyed{function.Key, function}
	}
}

func (f *Function) addVersion(other *Function) {
	if f.versions == nil {
		f.versions = []*Function{f}
	}
	other.Alternative, other.Key = true, Combine(f.Unit.Path, f.Name+ir.Name(len(f.versions)))
	f.Rivalled = f.Rivalled || f.Extent != other.Extent && !other.Foreign
	f.versions = append(f.versions, other)
	for _, version := range f.versions {
		version.versions = f.versions
	}
}

// isOffered reports whether other files can mean the function.
func (f *Function) isOffered() bool { return !f.Static || f.Unit.Header }

// Platform returns the one that the project is analyzed for.
func (p *Program) Platform() string { return p.platform }

// Combine returns a name for a pair of names.
func Combine(a, b ir.Name) ir.Name { return ir.Combine(a, b) }
