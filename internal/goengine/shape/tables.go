package shape

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Unregisters reports whether a function, or one that it calls, deletes from a map that holds values of a type.
func Unregisters(function *ssa.Function, held types.Type) bool {
	const maxDepth = 4
	var search func(function *ssa.Function, depth int) bool
	search = func(function *ssa.Function, depth int) (found bool) {
		EachInstruction(function, func(instruction ssa.Instruction) {
			site, ok := instruction.(ssa.CallInstruction)
			if !ok || found {
				return
			}
			call := site.Common()
			if builtin, ok := call.Value.(*ssa.Builtin); ok && builtin.Name() == "delete" {
				table, ok := call.Args[0].Type().Underlying().(*types.Map)
				found = ok && (types.AssignableTo(held, table.Elem()) || types.AssignableTo(held, table.Key()))
			} else if callee := call.StaticCallee(); callee != nil && depth < maxDepth {
				found = search(Origin(callee), depth+1)
			}
		})
		return found
	}
	return search(function, 0)
}

// SoleImplementation returns the one pointer type that can be behind a method of an interface which is not exported, or nil.
func (p *Package) SoleImplementation(method *types.Func) types.Type {
	contract, ok := method.Signature().Recv().Type().Underlying().(*types.Interface)
	if !ok || method.Exported() || method.Pkg() != p.Types {
		return nil
	}
	var found []types.Type
	for _, name := range p.Types.Scope().Names() {
		if declared, ok := p.Types.Scope().Lookup(name).(*types.TypeName); ok && !p.isTest(declared.Pos()) && !declared.IsAlias() && !IsInterface(declared.Type()) && !IsGeneric(declared.Type()) {
			found = append(found, types.NewPointer(declared.Type()))
		}
	}
	if found = slices.DeleteFunc(found, func(typ types.Type) bool { return !types.Implements(typ, contract) }); len(found) != 1 {
		return nil
	}
	return found[0]
}
