package shape

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/names"
)

// Helper is what a function does that its summary cannot say.
type Helper struct {
	Small         bool
	UsesFunctions bool            // it calls a function value, or puts one that it is given in a list
	Ranges        bool            // over a slice that it is given
	HandsOut      []*ssa.Function // the closures that it returns or stores
}

// HelperOf describes a declared function.
func (p *Package) HelperOf(function *ssa.Function) *Helper {
	const maxBlocks, maxInstructions = 14, 120
	info := p.Info(function)
	if info.helper != nil {
		return info.helper
	}
	h, size, spawns := new(Helper), 0, false
	EachInstruction(function, func(instruction ssa.Instruction) {
		size++
		switch v := instruction.(type) {
		case *ssa.Go:
			spawns = true
		case ssa.CallInstruction:
			_, builtin := v.Common().Value.(*ssa.Builtin)
			h.UsesFunctions = h.UsesFunctions || !builtin && !v.Common().IsInvoke() && v.Common().StaticCallee() == nil
		case *ssa.Store:
			_, listed := v.Addr.(*ssa.IndexAddr)
			h.UsesFunctions = h.UsesFunctions || listed && Is[*types.Signature](v.Val.Type())
		case *ssa.MakeClosure:
			if v.Parent() == function && isHandedOut(v) {
				h.HandsOut = append(h.HandsOut, v.Fn.(*ssa.Function))
			}
		}
	})
	for _, block := range function.Blocks {
		_, given := RangedSlice(block).(*ssa.Parameter)
		h.Ranges = h.Ranges || given
	}
	h.Small = len(function.Blocks) <= maxBlocks && size <= maxInstructions && !spawns
	info.helper = h
	return h
}

func isHandedOut(closure ssa.Value) bool {
	return slices.ContainsFunc(*closure.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.Return:
			return true
		case *ssa.Store:
			_, listed := user.Addr.(*ssa.IndexAddr)
			return !listed
		case *ssa.ChangeType:
			return isHandedOut(user)
		}
		return false
	})
}

// RangedSlice returns the slice that a block is the head of a range loop over, or nil.
func RangedSlice(header *ssa.BasicBlock) ssa.Value {
	if header.Comment != "rangeindex.loop" {
		return nil
	}
	if test, ok := header.Instrs[len(header.Instrs)-1].(*ssa.If); ok {
		if within, ok := test.Cond.(*ssa.BinOp); ok {
			if length, ok := within.Y.(*ssa.Call); ok && len(length.Call.Args) == 1 && Is[*types.Slice](length.Call.Args[0].Type()) {
				return length.Call.Args[0]
			}
		}
	}
	return nil
}

// RangeIndex returns the index of the last turn of a range loop over a slice, and that of the next, given its head.
func RangeIndex(header *ssa.BasicBlock) (last *ssa.Phi, next *ssa.BinOp) {
	if RangedSlice(header) == nil {
		return nil, nil
	}
	next, ok := header.Instrs[len(header.Instrs)-1].(*ssa.If).Cond.(*ssa.BinOp).X.(*ssa.BinOp)
	if !ok || next.Op != token.ADD {
		return nil, nil
	}
	last, _ = next.X.(*ssa.Phi)
	return last, next
}

// IsHandleOrFunction reports whether a value of type t can be closed or called.
func IsHandleOrFunction(t types.Type) bool { return isClosable(t) || Is[*types.Signature](t) }

// TakesHandle reports whether a function is given something that can be closed, or a stream.
func TakesHandle(signature *types.Signature) bool {
	for parameter := range signature.Params().Variables() {
		if isClosable(parameter.Type()) || StreamMethod(parameter.Type()) != "" {
			return true
		}
	}
	return false
}

// YieldsHandle reports whether a function is an iterator over things that can be closed.
func YieldsHandle(signature *types.Signature) bool {
	if signature.Params().Len() != 1 {
		return false
	}
	yield, ok := signature.Params().At(0).Type().Underlying().(*types.Signature)
	return ok && TakesHandle(yield)
}

// CapturesHandle reports whether a closure names a variable that can be closed, or calls what closes.
func CapturesHandle(closure *ssa.Function) bool {
	found := slices.ContainsFunc(closure.FreeVars, func(variable *ssa.FreeVar) bool {
		held := Pointee(variable.Type())
		return held != nil && isClosable(held)
	})
	EachInstruction(closure, func(instruction ssa.Instruction) {
		if call, ok := instruction.(ssa.CallInstruction); ok {
			found = found || names.IsGoClose(CalleeName(call.Common()))
		}
	})
	return found
}

// SealedImplementation returns the one type that can be behind an interface of this package which has
// an unexported method, or nil.
func (p *Package) SealedImplementation(typ types.Type) types.Type {
	name := NamedOf(typ)
	if name == nil || name.Pkg() != p.Types || !IsInterface(typ) || IsGeneric(typ) {
		return nil
	}
	sole, known := p.implementations[name]
	if known {
		return sole
	}
	for method := range typ.Underlying().(*types.Interface).Methods() {
		if only := p.SoleImplementation(method); only != nil && types.Implements(only, typ.Underlying().(*types.Interface)) {
			sole = only
		}
	}
	p.implementations[name] = sole
	return sole
}
