package shape

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/names"
)

// callers is how a package refers to one of its functions.
type callers struct {
	sites  []ssa.CallInstruction
	hidden bool // it is also used as a value, other than as a hook
}

// CallSites returns the static calls of a function, and whether there can be no others.
func (p *Package) CallSites(function *ssa.Function) (sites []ssa.CallInstruction, complete bool) {
	if p.callers == nil {
		p.callers = map[ssa.Value]*callers{}
		for _, caller := range p.Functions {
			EachInstruction(caller, p.noteCallers)
		}
	}
	if held := p.callers[p.variableOf(function)]; held != nil {
		return held.sites, !held.hidden
	}
	known := p.callers[function]
	if known == nil {
		known = new(callers)
	}
	return known.sites, !known.hidden && function.Parent() == nil && !token.IsExported(function.Name())
}

func (p *Package) noteCallers(instruction ssa.Instruction) {
	var buffer [8]*ssa.Value
	for _, operand := range instruction.Operands(buffer[:0]) {
		callee := functionNamedBy(*operand)
		if callee == nil {
			continue
		}
		if p.callers[callee] == nil {
			p.callers[callee] = new(callers)
		}
		site, isCall := instruction.(ssa.CallInstruction)
		_, isBoxed := instruction.(*ssa.MakeInterface)
		switch known := p.callers[callee]; {
		case isCall && site.Common().Value == *operand:
			known.sites = append(known.sites, site)
		case !isBoxed && (!isCall || !names.GoCleanup.In(CalleeName(site.Common()))):
			known.hidden = true
		}
	}
}

// functionNamedBy returns the function that a value is, or the private variable that it is read from as one, or nil.
func functionNamedBy(value ssa.Value) ssa.Value {
	switch value := value.(type) {
	case *ssa.Function:
		return Origin(value)
	case *ssa.UnOp:
		if variable := privateVariable(value.X); variable != nil && Is[*types.Signature](value.Type()) {
			return variable
		}
	}
	return nil
}

// variableOf returns the private variable that is declared with a literal for its value, or nil.
func (p *Package) variableOf(literal *ssa.Function) *ssa.Global {
	if literal.Parent() == nil || literal.Parent() != p.SSA.Func("init") {
		return nil
	}
	for _, user := range *literal.Referrers() {
		if store, ok := user.(*ssa.Store); ok {
			return privateVariable(store.Addr)
		}
	}
	return nil
}

func privateVariable(address ssa.Value) *ssa.Global {
	if variable, ok := address.(*ssa.Global); ok && !token.IsExported(variable.Name()) {
		return variable
	}
	return nil
}

// isExcusedByCaller reports whether a function is the Close of a private type, and the package compares the error of a
// Close that may be this one with that of a closed handle.
func (p *Package) isExcusedByCaller(function *ssa.Function) bool {
	receiver := function.Signature.Recv()
	if receiver == nil || function.Name() != "Close" || NamedOf(receiver.Type()) == nil || NamedOf(receiver.Type()).Exported() || IsGeneric(receiver.Type()) {
		return false
	}
	if p.excused == nil {
		p.excused = new([]types.Type)
		for _, caller := range p.Functions {
			if !p.IsTest(caller) {
				EachInstruction(caller, p.noteExcused)
			}
		}
	}
	return slices.ContainsFunc(*p.excused, func(closed types.Type) bool { return types.AssignableTo(receiver.Type(), closed) })
}

func (p *Package) noteExcused(instruction ssa.Instruction) {
	call, ok := instruction.(*ssa.Call)
	if !ok || receiverOf(call) == nil || CalleeName(call.Common()) != "Close" {
		return
	}
	if slices.ContainsFunc(*call.Referrers(), func(test ssa.Instruction) bool {
		return slices.ContainsFunc(test.Operands(nil), func(other *ssa.Value) bool { return isClosedError(*other) })
	}) {
		*p.excused = append(*p.excused, receiverOf(call).Type())
	}
}

// isClosedError reports whether a value is read from a variable like net.ErrClosed.
func isClosedError(value ssa.Value) bool {
	load, ok := value.(*ssa.UnOp)
	if !ok {
		return false
	}
	variable, ok := load.X.(*ssa.Global)
	return ok && IsError(load.Type()) && names.GoClosedError.In(variable.Name())
}
