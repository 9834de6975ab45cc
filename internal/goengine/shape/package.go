package shape

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/names"
)

// Package is the functions of a package that have been built in SSA form.
type Package struct {
	SSA       *ssa.Package
	Types     *types.Package
	Functions []*ssa.Function
	// Positions maps each site that was named back to where it came from.
	Positions map[summary.Site]token.Pos
	// Doc returns the comment on the function or the interface method that is declared at a position.
	Doc func(token.Pos) string
	// OriginAt returns where the error of the call at a position can come from.
	OriginAt func(token.Pos) summary.Origin
	// TakeCensus, if set, reads what the functions do with fields.
	TakeCensus func() *census.Census

	census  *census.Census
	isTest  func(token.Pos) bool
	infos   map[*ssa.Function]*Function
	reused  map[string][]string
	callers map[ssa.Value]*callers
	keys    map[*types.Func]string
	sealed  map[types.Type]bool
	files   []*ast.File
	info    *types.Info

	implementations map[*types.TypeName]types.Type
	implementers    map[*types.Func][]*types.Func
	excused         *[]types.Type
}

// NewPackage describes functions. isTest says whether the code at a position is a test, or helps one.
func NewPackage(pkg *ssa.Package, functions []*ssa.Function, isTest func(token.Pos) bool) *Package {
	return &Package{
		SSA: pkg, Types: pkg.Pkg, Functions: functions, Positions: map[summary.Site]token.Pos{}, isTest: isTest,
		infos: map[*ssa.Function]*Function{}, keys: map[*types.Func]string{}, sealed: map[types.Type]bool{},
		implementations: map[*types.TypeName]types.Type{}, implementers: map[*types.Func][]*types.Func{},
	}
}

// IsTest reports whether a function is a test, or helps one.
func (p *Package) IsTest(function *ssa.Function) bool { return p.isTest(function.Pos()) }

// Key is FunctionKey, remembered.
func (p *Package) Key(function *types.Func) string {
	key, ok := p.keys[function]
	if !ok {
		key = FunctionKey(function)
		p.keys[function] = key
	}
	return key
}

// IsSealed reports whether typ is a stream interface through which nothing can be closed or flushed.
func (p *Package) IsSealed(typ types.Type) bool {
	sealed, ok := p.sealed[typ]
	if !ok {
		sealed = StreamMethod(typ) != "" && !HasMethod(typ, names.GoFlushingMethods...)
		p.sealed[typ] = sealed
	}
	return sealed
}

// TypeNamed returns a pointer to a type of this package or of one that it imports, or nil.
// Nothing further away is looked for, since not every driver could find it.
func (p *Package) TypeNamed(key string) types.Type {
	dot := strings.LastIndexByte(key, '.')
	for _, pkg := range append([]*types.Package{p.Types}, p.Types.Imports()...) {
		if pkg.Path() == key[:dot] && (pkg == p.Types || token.IsExported(key[dot+1:])) {
			if name, ok := pkg.Scope().Lookup(key[dot+1:]).(*types.TypeName); ok && !IsInterface(name.Type()) {
				return types.NewPointer(name.Type())
			}
		}
	}
	return nil
}

// Site returns where pos is in the source that the user wrote.
func (p *Package) Site(pos token.Pos) summary.Site {
	fset := p.SSA.Prog.Fset
	position, physical := fset.Position(pos), fset.PositionFor(pos, false)
	// A line directive that leads out of the package may lead out of the project, where nothing is reported.
	if !isCgoOutput(physical.Filename) && filepath.Dir(position.Filename) != filepath.Dir(physical.Filename) {
		position = physical
	}
	site := summary.Site{File: position.Filename, Line: position.Line, Column: max(position.Column, 1)}
	p.Positions[site] = pos
	return site
}

// Recovers reports whether a function has a closure that recovers from a panic.
func (p *Package) Recovers(function *ssa.Function) bool {
	return slices.ContainsFunc(function.AnonFuncs, func(inner *ssa.Function) bool { return p.Info(inner).Recovers })
}

// ExpectsPanic reports whether a function recovers in order to get past a closed channel: it says nothing of the
// panic, or does little else that could panic. One that logs whatever goes wrong in its work expects nothing.
func (p *Package) ExpectsPanic(function *ssa.Function) bool {
	if !p.Recovers(function) {
		return false
	}
	works := false
	for _, block := range function.Blocks {
		for _, instruction := range block.Instrs {
			if call, ok := instruction.(*ssa.Call); ok {
				_, builtin := call.Call.Value.(*ssa.Builtin)
				works = works || !builtin && call.Call.StaticCallee() == nil && !call.Call.IsInvoke() || !builtin && ReturnsError(call.Call.Signature())
			}
		}
	}
	return !works || slices.ContainsFunc(function.AnonFuncs, func(inner *ssa.Function) bool { return p.Info(inner).Recovers && !p.Info(inner).Reports })
}

// IsEverCleared reports whether any function stores a constant in a field.
func (p *Package) IsEverCleared(typ, field string) (cleared bool) {
	for _, function := range p.Functions {
		EachInstruction(function, func(instruction ssa.Instruction) {
			store, ok := instruction.(*ssa.Store)
			if !ok {
				return
			}
			address, isField := store.Addr.(*ssa.FieldAddr)
			if _, isNil := store.Val.(*ssa.Const); isField && isNil && TypeKey(address.X.Type()) == typ {
				fields, _ := StructAt(address.X.Type())
				cleared = cleared || fields.Field(address.Field).Name() == field
			}
		})
	}
	return cleared
}

// Origin returns the generic function of which function is an instance, or else function.
func Origin(function *ssa.Function) *ssa.Function {
	if generic := function.Origin(); generic != nil && function.Parent() == nil {
		return generic
	}
	return function
}

// Outermost returns the declared function around a closure.
func Outermost(function *ssa.Function) *ssa.Function {
	for function.Parent() != nil {
		function = function.Parent()
	}
	return function
}

// EachFunction visits a function and the closures in it.
func EachFunction(function *ssa.Function, visit func(*ssa.Function)) {
	visit(function)
	for _, inner := range function.AnonFuncs {
		EachFunction(inner, visit)
	}
}

// EachInstruction visits the instructions of a function and of the closures in it.
func EachInstruction(function *ssa.Function, visit func(ssa.Instruction)) {
	EachFunction(function, func(part *ssa.Function) {
		for _, block := range part.Blocks {
			for _, instruction := range block.Instrs {
				visit(instruction)
			}
		}
	})
}
