package shape

import (
	exact "go/constant"
	"go/token"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/names"
)

// Ending is how a block ends its function.
type Ending uint8

// The endings.
const (
	GoesOn Ending = iota
	FailsAtOnce
	PanicsAtOnce
)

// EndingOf says whether a block ends the function with a panic, or with an error that is not the constant nil.
func EndingOf(block *ssa.BasicBlock) Ending {
	switch last := block.Instrs[len(block.Instrs)-1].(type) {
	case *ssa.Panic:
		return PanicsAtOnce
	case *ssa.Return:
		if len(block.Preds) != 1 || !ReturnsError(block.Parent().Signature) {
			return GoesOn
		}
		result := last.Results[len(last.Results)-1]
		if load, ok := result.(*ssa.UnOp); ok { // a function with defers returns through variables
			for _, instruction := range block.Instrs {
				if store, ok := instruction.(*ssa.Store); ok && store.Addr == load.X {
					result = store.Val
				}
			}
		}
		if isFailure(result, block) {
			return FailsAtOnce
		}
	}
	return GoesOn
}

func isFailure(err ssa.Value, block *ssa.BasicBlock) bool {
	if followsError(block) {
		_, isNil := err.(*ssa.Const)
		return !isNil
	}
	switch err := err.(type) {
	case *ssa.MakeInterface:
		return true
	case *ssa.UnOp:
		variable, ok := err.X.(*ssa.Global)
		return ok && variable.Name() != "EOF"
	case *ssa.Call:
		callee := err.Call.StaticCallee()
		return callee != nil && callee.Signature.Recv() == nil && names.GoErrorMaker.In(callee.Name())
	}
	return false
}

// followsError reports whether block is the body of "if err != nil".
func followsError(block *ssa.BasicBlock) bool {
	before := block.Preds[0]
	test, ok := before.Instrs[len(before.Instrs)-1].(*ssa.If)
	if !ok {
		return false
	}
	compare, ok := test.Cond.(*ssa.BinOp)
	return ok && IsError(compare.X.Type()) && (compare.Op == token.NEQ) == (before.Succs[0] == block)
}

// SaysClosed reports whether a block names an error, or has a message, about something being closed.
func SaysClosed(block *ssa.BasicBlock) bool {
	for _, instruction := range block.Instrs {
		for _, operand := range instruction.Operands(nil) {
			text := ""
			switch operand := (*operand).(type) {
			case *ssa.Global:
				text = operand.Name()
			case *ssa.Const:
				if operand.Value != nil && operand.Value.Kind() == exact.String {
					text = exact.StringVal(operand.Value)
				}
			}
			if names.GoClosedMessage.In(text) {
				return true
			}
		}
	}
	return false
}
