package shape

import (
	"go/token"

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
		p.callers = map[*ssa.Function]*callers{}
		for _, caller := range p.Functions {
			EachInstruction(caller, p.noteCallers)
		}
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
		callee, ok := (*operand).(*ssa.Function)
		if !ok {
			continue
		}
		callee = Origin(callee)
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
