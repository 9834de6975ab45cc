package shape

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/names"
)

// This file tells what becomes of a value, from the instructions that refer to it.

// CalleeName returns the name of the function or method that is called.
func CalleeName(common *ssa.CallCommon) string {
	if common.IsInvoke() {
		return common.Method.Name()
	}
	return common.Value.Name()
}

// FeedsClose reports whether a field is read in order to close it.
func FeedsClose(value ssa.Value, depth int) bool {
	if depth > 4 {
		return false
	}
	for _, user := range *value.Referrers() {
		switch user := user.(type) {
		case ssa.CallInstruction:
			_, isDefer := user.(*ssa.Defer)
			if name := CalleeName(user.Common()); names.IsGoClose(name) || isDefer && names.GoClose.In(name) {
				return true
			}
		case *ssa.UnOp, *ssa.FieldAddr, *ssa.ChangeInterface, *ssa.MakeInterface:
			if FeedsClose(user.(ssa.Value), depth+1) {
				return true
			}
		}
	}
	return false
}

// Outlives reports whether the copy of a struct is stored or returned, and not only passed to a call.
func Outlives(copied ssa.Value) bool {
	return slices.ContainsFunc(*copied.Referrers(), func(user ssa.Instruction) bool {
		switch user.(type) {
		case *ssa.Store, *ssa.Return, *ssa.MapUpdate, *ssa.Send:
			return true
		case *ssa.MakeInterface:
			return Outlives(user.(ssa.Value))
		}
		return false
	})
}

// IsOnlyCalled reports whether a function parameter is called once, outside any loop, and so is dead from then on.
func IsOnlyCalled(parameter *ssa.Parameter) bool {
	users := *parameter.Referrers()
	if len(users) != 1 {
		return false
	}
	call, ok := users[0].(*ssa.Call)
	return ok && call.Call.Value == parameter && call.Block().Index == 0
}

// IsTested reports whether a result goes anywhere but straight out of the function.
func IsTested(result *ssa.Call) bool {
	if result == nil {
		return true
	}
	_, returns := result.Block().Instrs[len(result.Block().Instrs)-1].(*ssa.Return)
	return !returns || len(result.Block().Preds) != 1
}

// IsDeadline reports whether a channel is a timer's, a context's, or a signal that the caller has passed in.
func IsDeadline(channel ssa.Value) bool {
	if _, given := channel.(*ssa.Parameter); given && types.Identical(channel.Type(), types.NewChan(types.RecvOnly, types.NewStruct(nil, nil))) {
		return true
	}
	if call, ok := channel.(*ssa.Call); ok && call.Call.IsInvoke() && TypeKey(call.Call.Value.Type()) == "context.Context" {
		return true
	}
	typ, ok := channel.Type().Underlying().(*types.Chan)
	return ok && TypeKey(typ.Elem()) == "time.Time"
}

// LateField returns the field that an operand is read from, if that is in the same expression.
// SSA reads it in source order, but the compiler does so after the calls among the other operands.
func LateField(operand ssa.Value, user ssa.Instruction) *ssa.FieldAddr {
	load, ok := operand.(*ssa.UnOp)
	if !ok || len(*load.Referrers()) != 1 {
		return nil
	}
	field, ok := load.X.(*ssa.FieldAddr)
	if fset := user.Parent().Prog.Fset; !ok || fset.Position(field.Pos()).Line != fset.Position(user.Pos()).Line {
		return nil
	}
	return field
}

// CallersUse reports whether result i of a function may be wanted for more than its name.
func (p *Package) CallersUse(function *ssa.Function, i int) bool {
	sites, complete := p.CallSites(function)
	return !complete || slices.ContainsFunc(sites, func(site ssa.CallInstruction) bool {
		var result ssa.Value = site.Value()
		if site.Value() == nil {
			return false
		}
		if function.Signature.Results().Len() > 1 {
			at := slices.IndexFunc(*result.Referrers(), func(user ssa.Instruction) bool {
				part, ok := user.(*ssa.Extract)
				return ok && part.Index == i
			})
			if at < 0 {
				return false
			}
			result = (*result.Referrers())[at].(*ssa.Extract)
		}
		return isWanted(result, 0)
	})
}

func isWanted(value ssa.Value, depth int) bool {
	return depth > 4 || slices.ContainsFunc(*value.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case ssa.CallInstruction:
			name := CalleeName(user.Common())
			return name != "Name" && !names.IsGoClose(name)
		case *ssa.FieldAddr, *ssa.BinOp:
			return false
		case *ssa.Phi:
			return isWanted(user, depth+1)
		}
		return true
	})
}

// AssignedName returns the variable that receives a result of the call, or the literal, at pos.
func AssignedName(syntax ast.Node, pos token.Pos, index int) (name string) {
	if syntax == nil || !pos.IsValid() {
		return ""
	}
	ast.Inspect(syntax, func(node ast.Node) bool {
		if node == nil || pos < node.Pos() || pos >= node.End() {
			return false
		}
		assignment, ok := node.(*ast.AssignStmt)
		if !ok {
			return true
		}
		for i, value := range assignment.Rhs {
			if i+index < len(assignment.Lhs) && isMadeAt(value, pos) {
				name = strings.TrimPrefix(types.ExprString(assignment.Lhs[i+index]), "_")
			}
		}
		return true
	})
	return name
}

func isMadeAt(value ast.Expr, pos token.Pos) bool {
	switch value := ast.Unparen(value).(type) {
	case *ast.UnaryExpr:
		return isMadeAt(value.X, pos)
	case *ast.TypeAssertExpr:
		return isMadeAt(value.X, pos)
	case *ast.CompositeLit:
		return value.Lbrace == pos
	case *ast.CallExpr:
		if wrapper, ok := value.Fun.(*ast.FuncLit); ok { // as cgo writes them
			return wrapper.Pos() <= pos && pos < wrapper.End()
		}
		isPointerCast := len(value.Args) == 1 && types.ExprString(value.Fun) == "unsafe.Pointer"
		return value.Lparen == pos || isPointerCast && isMadeAt(value.Args[0], pos)
	}
	return false
}

// CallersRead reports whether some caller may do more with a field of result i than close it.
func (p *Package) CallersRead(function *ssa.Function, i int, field string) bool {
	var reads func(value ssa.Value, inField bool) bool
	reads = func(value ssa.Value, inField bool) bool {
		return slices.ContainsFunc(*value.Referrers(), func(user ssa.Instruction) bool {
			switch user := user.(type) {
			case *ssa.Extract:
				return user.Index == i && reads(user, false)
			case *ssa.FieldAddr:
				fields, ok := StructAt(user.X.Type())
				return !ok || fields.Field(user.Field).Name() == field && reads(user, true)
			case *ssa.UnOp:
				return !inField || reads(user, true)
			case ssa.CallInstruction:
				return !inField || CalleeName(user.Common()) != "Close"
			case *ssa.BinOp:
				return false
			}
			return true
		})
	}
	sites, complete := p.CallSites(function)
	return !complete || slices.ContainsFunc(sites, func(site ssa.CallInstruction) bool { return site.Value() != nil && reads(site.Value(), false) })
}

// WorksWithField reports whether a method reads a field of its receiver's type for more than a comparison.
func WorksWithField(method *ssa.Function, name string) (works bool) {
	EachInstruction(method, func(instruction ssa.Instruction) {
		load, ok := instruction.(*ssa.UnOp)
		if !ok {
			return
		}
		if address, ok := load.X.(*ssa.FieldAddr); ok && NamedOf(address.X.Type()) == NamedOf(method.Signature.Recv().Type()) {
			fields, _ := StructAt(address.X.Type())
			works = works || fields.Field(address.Field).Name() == name && slices.ContainsFunc(*load.Referrers(), func(user ssa.Instruction) bool {
				_, compares := user.(*ssa.BinOp)
				return !compares
			})
		}
	})
	return works
}

// IsUsedInEarlierLoop reports whether a loop that stands between a call and a block goes through one of the call's results.
func IsUsedInEarlierLoop(call token.Pos, index int, block *ssa.BasicBlock) bool {
	for above := block; above != nil; above = above.Idom() {
		for _, instruction := range above.Instrs {
			if result, ok := instruction.(*ssa.Extract); ok && result.Index == index && result.Tuple.Pos() == call {
				return slices.ContainsFunc(*result.Referrers(), func(user ssa.Instruction) bool {
					head := loopHead(user.Block())
					return head != nil && goesThrough(user, result) && above.Dominates(head.Idom()) && head.Idom() != block && head.Idom().Dominates(block)
				})
			}
		}
	}
	return false
}

// goesThrough reports whether an instruction takes a field of a value, or calls a method that does not close it.
func goesThrough(user ssa.Instruction, value ssa.Value) bool {
	switch user := user.(type) {
	case *ssa.FieldAddr:
		return !FeedsClose(user, 0)
	case *ssa.Call:
		return receiverOf(user) == value && !names.IsGoClose(CalleeName(user.Common()))
	}
	return false
}

// receiverOf returns the value whose method is called, or nil.
func receiverOf(call *ssa.Call) ssa.Value {
	switch {
	case call.Call.IsInvoke():
		return call.Call.Value
	case call.Call.Signature().Recv() != nil && len(call.Call.Args) > 0:
		return call.Call.Args[0]
	}
	return nil
}

// OnlyReturns reports whether the instruction returns its operand, or sets it aside to be returned once the deferred calls have run.
func OnlyReturns(instruction ssa.Instruction) bool {
	store, isStore := instruction.(*ssa.Store)
	if !isStore {
		return isReturn(instruction)
	}
	result, isLocal := store.Addr.(*ssa.Alloc)
	return isLocal && !slices.ContainsFunc(*result.Referrers(), func(user ssa.Instruction) bool {
		if load, isLoad := user.(*ssa.UnOp); isLoad {
			return slices.ContainsFunc(*load.Referrers(), func(reader ssa.Instruction) bool { return !isReturn(reader) })
		}
		other, isStore := user.(*ssa.Store)
		return !isStore || other.Addr != result
	})
}

// TestsToReturn reports whether the instruction is the test of `if err != nil { return err }`.
func TestsToReturn(instruction ssa.Instruction) bool {
	test, isTest := instruction.(*ssa.BinOp)
	if !isTest || test.Op != token.NEQ || len(test.Block().Succs) != 2 {
		return false
	}
	exit, returns := test.Block().Succs[0].Instrs[0].(*ssa.Return)
	return returns && slices.Contains(exit.Results, test.X)
}

func isReturn(instruction ssa.Instruction) bool {
	_, returns := instruction.(*ssa.Return)
	return returns
}
