package shape

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Implementations returns the methods, of the types that the package declares outside its tests, to which a call of an
// interface's method may go. A type that only embeds the interface adds none, and a generic one counts by the name alone.
func (p *Package) Implementations(method *types.Func) []*types.Func {
	if found, known := p.implementers[method]; known {
		return found
	}
	var found []*types.Func
	contract := method.Signature().Recv().Type().Underlying().(*types.Interface)
	for _, name := range p.Types.Scope().Names() {
		declared, ok := p.Types.Scope().Lookup(name).(*types.TypeName)
		if !ok || declared.IsAlias() || IsInterface(declared.Type()) || p.isTest(declared.Pos()) {
			continue
		}
		object, _, _ := types.LookupFieldOrMethod(declared.Type(), true, method.Pkg(), method.Name())
		if one, ok := object.(*types.Func); ok && one != method && !slices.Contains(found, one.Origin()) &&
			(IsGeneric(declared.Type()) || types.Implements(types.NewPointer(declared.Type()), contract)) {
			found = append(found, one.Origin())
		}
	}
	p.implementers[method] = found
	return found
}

// GivenAsBody returns where the package, outside its tests, makes a value of a type the body of an HTTP message, if it does.
func (p *Package) GivenAsBody(typ types.Type) (pos token.Pos) {
	if !HasMethod(typ, "Read") {
		return pos
	}
	for _, function := range p.Functions {
		EachInstruction(function, func(instruction ssa.Instruction) {
			store, ok := instruction.(*ssa.Store)
			if !ok || pos.IsValid() || p.IsTest(function) {
				return
			}
			field, isField := store.Addr.(*ssa.FieldAddr)
			boxed, isBoxed := store.Val.(*ssa.MakeInterface)
			if isField && isBoxed && NamedOf(boxed.X.Type()) == NamedOf(typ) && isHTTPMessage(field.X.Type()) {
				pos = store.Pos()
			}
		})
	}
	return pos
}

// PassesAsCloser reports whether the package, outside its tests, puts a value of a type in an interface that has a Close.
func (p *Package) PassesAsCloser(typ types.Type) (passes bool) {
	for _, function := range p.Functions {
		if !p.IsTest(function) {
			EachInstruction(function, func(instruction ssa.Instruction) {
				boxed, ok := instruction.(*ssa.MakeInterface)
				passes = passes || ok && NamedOf(boxed.X.Type()) == NamedOf(typ) && HasMethod(boxed.Type(), "Close")
			})
		}
	}
	return passes
}
