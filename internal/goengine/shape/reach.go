package shape

import (
	"go/constant"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Leads reports whether control can go from one instruction to another of the same function, without passing a third.
func Leads(from, to ssa.Instruction, avoids func(ssa.Instruction) bool) bool {
	seen := map[*ssa.BasicBlock]bool{}
	var search func(block *ssa.BasicBlock, start int) bool
	search = func(block *ssa.BasicBlock, start int) bool {
		for _, instruction := range block.Instrs[start:] {
			if instruction == to {
				return true
			}
			if avoids != nil && avoids(instruction) {
				return false
			}
		}
		return slices.ContainsFunc(block.Succs, func(next *ssa.BasicBlock) bool {
			if seen[next] {
				return false
			}
			seen[next] = true
			return search(next, 0)
		})
	}
	return search(from.Block(), slices.Index(from.Block().Instrs, from)+1)
}

// Mentions reports whether a function has a constant with this text.
func Mentions(function *ssa.Function, text string) (found bool) {
	EachInstruction(function, func(instruction ssa.Instruction) {
		for _, operand := range instruction.Operands(nil) {
			literal, ok := (*operand).(*ssa.Const)
			found = found || ok && literal.Value != nil && literal.Value.Kind() == constant.String && constant.StringVal(literal.Value) == text
		}
	})
	return found
}
