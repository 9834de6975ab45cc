package shape

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Opposes reports whether no run of a function can take both branches.
func (c Control) Opposes(other Control) bool {
	if isSameValue(c.Test.Cond, other.Test.Cond) {
		return c.Taken != other.Taken
	}
	if a, b := assertionIn(c), assertionIn(other); a != nil && b != nil {
		return isSameValue(a.X, b.X) && !types.Identical(a.AssertedType, b.AssertedType)
	}
	a, boundA := comparisonIn(c)
	b, boundB := comparisonIn(other)
	if a == nil || b == nil || !isSameValue(a.X, b.X) {
		return false
	}
	// If any number passes both, one beside a bound does.
	for _, bound := range [...]constant.Value{boundA, boundB} {
		for step := int64(-1); step <= 1; step++ {
			number := constant.BinaryOp(bound, token.ADD, constant.MakeInt64(step))
			if constant.Compare(number, a.Op, boundA) == c.Taken && constant.Compare(number, b.Op, boundB) == other.Taken {
				return false
			}
		}
	}
	return true
}

// assertionIn returns the assertion of a concrete type that has succeeded on a branch, or nil.
func assertionIn(c Control) *ssa.TypeAssert {
	if part, ok := c.Test.Cond.(*ssa.Extract); ok && c.Taken && part.Index == 1 {
		if assertion, ok := part.Tuple.(*ssa.TypeAssert); ok && !IsInterface(assertion.AssertedType) && !IsGeneric(assertion.AssertedType) {
			return assertion
		}
	}
	return nil
}

// comparisonIn returns the comparison with a constant integer that a branch makes, or nil.
func comparisonIn(c Control) (*ssa.BinOp, constant.Value) {
	if comparison, ok := c.Test.Cond.(*ssa.BinOp); ok && IsBasic(comparison.X.Type(), types.IsInteger) {
		if bound, ok := comparison.Y.(*ssa.Const); ok && bound.Value != nil && bound.Value.Kind() == constant.Int {
			return comparison, bound.Value
		}
	}
	return nil, nil
}

// isSameValue reports whether two values are equal whenever they are computed in one run of their function.
func isSameValue(a, b ssa.Value) bool {
	switch a := a.(type) {
	case *ssa.Const:
		b, ok := b.(*ssa.Const)
		return ok && a.Value == b.Value && types.Identical(a.Type(), b.Type())
	case *ssa.BinOp:
		if b, ok := b.(*ssa.BinOp); ok && a != b {
			return a.Op == b.Op && isSameValue(a.X, b.X) && isSameValue(a.Y, b.Y)
		}
	case *ssa.UnOp:
		if b, ok := b.(*ssa.UnOp); ok && a != b {
			_, isGlobal := a.X.(*ssa.Global)
			return isGlobal && a.X == b.X && IsError(a.Type())
		}
	case *ssa.Call:
		if b, ok := b.(*ssa.Call); ok && a != b {
			return a.Call.Value == b.Call.Value && isPure(a) && slices.EqualFunc(a.Call.Args, b.Call.Args, isSameValue)
		}
	}
	instruction, computed := a.(ssa.Instruction)
	return a == b && (!computed || !IsInLoop(instruction.Block()))
}

// isPure reports whether a call's result depends on its arguments alone.
func isPure(call *ssa.Call) bool {
	if builtin, ok := call.Call.Value.(*ssa.Builtin); ok {
		return builtin.Name() == "len" && (Is[*types.Slice](call.Call.Args[0].Type()) || IsBasic(call.Call.Args[0].Type(), types.IsString))
	}
	callee := call.Call.StaticCallee()
	if callee == nil || callee.Pkg == nil || callee.Signature.Recv() != nil {
		return false
	}
	path := callee.Pkg.Pkg.Path()
	return path == "strings" || path == "errors" && callee.Name() == "Is"
}
