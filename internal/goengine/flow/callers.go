package flow

import (
	"go/token"

	"golang.org/x/tools/go/ssa"
)

// callers is how a package refers to one of its functions.
type callers struct {
	sites  []ssa.CallInstruction
	hidden bool // it is also used as a value, other than as a hook
}

func eachInstruction(function *ssa.Function, visit func(ssa.Instruction)) {
	eachFunction(function, func(part *ssa.Function) {
		for _, block := range part.Blocks {
			for _, instruction := range block.Instrs {
				visit(instruction)
			}
		}
	})
}

// callSites returns the static calls of a function, and whether there can be no others.
func (p *Program) callSites(function *ssa.Function) (sites []ssa.CallInstruction, complete bool) {
	if p.callers == nil {
		p.callers = map[*ssa.Function]*callers{}
		for _, caller := range p.functions {
			eachInstruction(caller, p.noteCallers)
		}
	}
	known := p.callers[function]
	if known == nil {
		known = new(callers)
	}
	return known.sites, !known.hidden && function.Parent() == nil && !token.IsExported(function.Name())
}

func (p *Program) noteCallers(instruction ssa.Instruction) {
	var buffer [8]*ssa.Value
	for _, operand := range instruction.Operands(buffer[:0]) {
		callee, ok := (*operand).(*ssa.Function)
		if !ok {
			continue
		}
		callee = origin(callee)
		if p.callers[callee] == nil {
			p.callers[callee] = new(callers)
		}
		site, isCall := instruction.(ssa.CallInstruction)
		_, isBoxed := instruction.(*ssa.MakeInterface)
		switch known := p.callers[callee]; {
		case isCall && site.Common().Value == *operand:
			known.sites = append(known.sites, site)
		case !isBoxed && (!isCall || !hasWord(calleeName(site.Common()), "cleanup")):
			known.hidden = true
		}
	}
}
