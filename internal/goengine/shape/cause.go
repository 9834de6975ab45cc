package shape

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/names"
)

// FailedCall returns the call on whose error alone a block is reached, or nil.
func FailedCall(block *ssa.BasicBlock) *ssa.Call {
	if len(block.Preds) != 1 || block.Preds[0].Succs[0] != block {
		return nil
	}
	before := block.Preds[0].Instrs
	test, ok := before[len(before)-1].(*ssa.If)
	if !ok {
		return nil
	}
	comparison, ok := test.Cond.(*ssa.BinOp)
	if !ok || comparison.Op != token.NEQ || !IsError(comparison.X.Type()) {
		return nil
	}
	return producer(comparison.X)
}

// FailsToConnect reports whether a block is reached only when the result of a call has failed to open, dial or start, and nothing else has done so before.
func FailsToConnect(block *ssa.BasicBlock, maker ssa.Instruction) bool {
	connects := func(user ssa.Instruction) bool {
		call, ok := user.(*ssa.Call)
		return ok && receiverOf(call) != nil && names.GoConnects.Starts(CalleeName(call.Common()))
	}
	failed := FailedCall(block)
	if failed == nil || !connects(failed) || producer(receiverOf(failed)) != maker {
		return false
	}
	return !slices.ContainsFunc(*receiverOf(failed).Referrers(), func(user ssa.Instruction) bool {
		return user != failed && connects(user) && Leads(user, failed, nil)
	})
}

// CallAt returns the call at a position in a function, or in the closures around and within it, or nil.
func CallAt(function *ssa.Function, pos token.Pos) (found *ssa.Call) {
	EachInstruction(Outermost(function), func(instruction ssa.Instruction) {
		if call, ok := instruction.(*ssa.Call); ok && pos.IsValid() && call.Pos() == pos {
			found = call
		}
	})
	return found
}

// OriginOf returns where the error of the call at a position in a function can come from.
// One that takes apart the address of a socket has it for form's sake.
func (p *Package) OriginOf(function *ssa.Function, pos token.Pos) summary.Origin {
	origin, call := p.OriginAt(pos), CallAt(function, pos)
	if call == nil {
		return origin
	}
	callee := call.Call.StaticCallee()
	if slices.Contains(names.GoFormallyFailing, CalleeName(call.Common())) ||
		callee != nil && (len(call.Call.Args) == 1 || origin == summary.Input || callee.Pkg != nil && callee.Pkg.Pkg.Path() == "net") &&
			slices.ContainsFunc(call.Call.Args, func(argument ssa.Value) bool { return isOwnAddress(argument, 0) }) {
		return max(origin, summary.Formal)
	}
	if origin == summary.Input && comesFromData(call, map[ssa.Value]bool{}) {
		return summary.Unseen
	}
	return origin
}

// comesFromData reports whether a value is computed from something that was read, which nobody has checked yet.
func comesFromData(value ssa.Value, seen map[ssa.Value]bool) bool {
	instruction, ok := value.(ssa.Instruction)
	if !ok || seen[value] {
		return false
	}
	seen[value] = true
	return slices.ContainsFunc(instruction.Operands(nil), func(operand *ssa.Value) bool {
		return *operand != nil && (IsData((*operand).Type()) || comesFromData(*operand, seen))
	})
}

// FollowsTestOfSocket reports whether a block is reached only if a socket is not of the asserted type, or on a test of its own address.
func FollowsTestOfSocket(block *ssa.BasicBlock) bool {
	if len(block.Preds) != 1 {
		return false
	}
	before := block.Preds[0].Instrs
	test, ok := before[len(before)-1].(*ssa.If)
	if !ok {
		return false
	}
	switch condition := test.Cond.(type) {
	case *ssa.Extract:
		assertion, ok := condition.Tuple.(*ssa.TypeAssert)
		return ok && block.Preds[0].Succs[0] != block && (isFromNet(assertion.X) || isOwnAddress(assertion.X, 0))
	case *ssa.Call:
		return slices.ContainsFunc(condition.Call.Args, func(argument ssa.Value) bool { return isOwnAddress(argument, 0) }) && len(condition.Call.Args) == 2
	case *ssa.BinOp:
		return !IsError(condition.X.Type()) && (isOwnAddress(condition.X, 0) || isOwnAddress(condition.Y, 0))
	}
	return false
}

// isFromNet reports whether a value is the result of a function of package net.
func isFromNet(value ssa.Value) bool {
	call := producer(value)
	if call == nil {
		return false
	}
	callee := call.Call.StaticCallee()
	return callee != nil && callee.Pkg != nil && callee.Pkg.Pkg.Path() == "net"
}

// producer returns the call that a value is a result of, also through a variable that its block has stored it in, or nil.
func producer(value ssa.Value) *ssa.Call {
	switch value := value.(type) {
	case *ssa.Call:
		return value
	case *ssa.Extract:
		return producer(value.Tuple)
	case *ssa.UnOp:
		steps := value.Block().Instrs
		for _, earlier := range slices.Backward(steps[:slices.Index(steps, ssa.Instruction(value))]) {
			if store, ok := earlier.(*ssa.Store); ok && store.Addr == value.X {
				return producer(store.Val)
			}
		}
	}
	return nil
}

// isOwnAddress reports whether a value is made from the address that a socket gives for one of its ends.
func isOwnAddress(value ssa.Value, depth int) bool {
	if load, ok := value.(*ssa.UnOp); ok {
		if part, ok := load.X.(*ssa.IndexAddr); ok {
			value = part.X
		}
	}
	call := producer(value)
	if call == nil || depth > 4 {
		return false
	}
	if names.GoOwnAddress.Ends(CalleeName(call.Common())) && receiverOf(call) != nil && call.Call.Signature().Params().Len() == 0 {
		return true
	}
	if call.Call.IsInvoke() {
		return isOwnAddress(call.Call.Value, depth+1)
	}
	arguments := slices.DeleteFunc(slices.Clone(call.Call.Args), func(argument ssa.Value) bool {
		_, constant := argument.(*ssa.Const)
		return constant
	})
	return len(arguments) == 1 && isOwnAddress(arguments[0], depth+1)
}
