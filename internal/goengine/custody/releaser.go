package custody

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/names"
)

// What a method does to its own receiver decides whether calling it is a release, and whether one is needed.

const poolPut = "sync.Pool.Put"

// mayDispose reports whether a call in a method releases its receiver, or is how its releaser puts that in a pool.
func (s *Scope) mayDispose(info *types.Info, method *types.Func, call *ast.CallExpr, callee *types.Func) bool {
	receiver := method.Signature().Recv()
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if receiver == nil || callee == nil || !ok {
		return false
	}
	if callee.Name() == "Put" && shape.FunctionKey(callee) == poolPut {
		return s.isReleaser(method, receiver.Type())
	}
	name, ok := selector.X.(*ast.Ident)
	return ok && info.Uses[name] == receiver && !names.GoEnds.In(method.Name()) && s.isReleaser(callee, receiver.Type())
}

func (s *Scope) isReleaser(method *types.Func, typ types.Type) bool {
	releaser := s.Types.Releaser(typ)
	return releaser != nil && releaser.Origin() == method.Origin()
}

// endsReceiver reports whether every return of a method follows a call of its receiver's releaser.
// A summary cannot tell when that releases what no path names, such as the entries of a map.
func (k *custodian) endsReceiver() bool {
	function := k.w.State.Function
	if function.Signature.Recv() == nil {
		return false
	}
	receiver := function.Params[0]
	return slices.ContainsFunc(*receiver.Referrers(), func(user ssa.Instruction) bool {
		site, ok := user.(ssa.CallInstruction)
		if _, starts := user.(*ssa.Go); !ok || starts {
			return false
		}
		callee := declaredCallee(site)
		return callee != nil && k.isReleaser(callee, receiver.Type()) && site.Common().Args[0] == receiver &&
			!slices.ContainsFunc(function.Blocks, func(block *ssa.BasicBlock) bool {
				_, returns := block.Instrs[len(block.Instrs)-1].(*ssa.Return)
				return returns && block != function.Recover && !user.Block().Dominates(block)
			})
	})
}

// mayCancel reports whether a call in a function that can fail gives up a parameter which could also be released,
// or closes what it may have made of one.
func (s *Scope) mayCancel(info *types.Info, function *types.Func, call *ast.CallExpr) bool {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || !shape.ReturnsError(function.Signature()) {
		return false
	}
	if made := shape.FirstResult(function.Signature()); selector.Sel.Name == "Close" && types.Identical(info.TypeOf(selector.X), made) {
		return slices.ContainsFunc(slices.Collect(function.Signature().Params().Variables()), func(given *types.Var) bool { return s.Types.CanRelease(given.Type()) })
	}
	if !slices.Contains(names.GoCancellingMethods, selector.Sel.Name) {
		return false
	}
	name, _ := selector.X.(*ast.Ident)
	variable, ok := info.Uses[name].(*types.Var)
	return ok && variable.Kind() == types.ParamVar && s.Types.CanRelease(variable.Type())
}

// cancelled returns the arguments that a function which can fail gives up on some path.
func (k *custodian) cancelled() (arguments []int) {
	function := k.w.State.Function
	for i, parameter := range function.Params {
		if shape.ReturnsError(function.Signature) && slices.ContainsFunc(*parameter.Referrers(), func(user ssa.Instruction) bool {
			site, ok := user.(ssa.CallInstruction)
			return isClosedWithHolder(user) || ok && slices.Contains(names.GoCancellingMethods, shape.CalleeName(site.Common())) &&
				(site.Common().Value == parameter || !site.Common().IsInvoke() && site.Common().Args[0] == parameter)
		}) {
			arguments = append(arguments, i)
		}
	}
	return arguments
}

// isClosedWithHolder reports whether an instruction puts a value in a field of a new object, whose Close the function calls.
func isClosedWithHolder(user ssa.Instruction) bool {
	store, ok := user.(*ssa.Store)
	if !ok {
		return false
	}
	field, ok := store.Addr.(*ssa.FieldAddr)
	if !ok {
		return false
	}
	holder, ok := field.X.(*ssa.Alloc)
	return ok && slices.ContainsFunc(*holder.Referrers(), func(other ssa.Instruction) bool {
		call, ok := other.(*ssa.Call)
		return ok && shape.CalleeName(call.Common()) == "Close"
	})
}

// onlyRecycles reports whether a method puts its receiver or its memory in a sync.Pool, and gives nothing else back.
// The collector takes such a value just as well.
func (k *custodian) onlyRecycles() bool {
	function := k.w.State.Function
	if function.Signature.Recv() == nil || len(function.AnonFuncs) > 0 {
		return false
	}
	puts, more := false, false
	shape.EachInstruction(function, func(instruction ssa.Instruction) {
		switch v := instruction.(type) {
		case *ssa.Send, *ssa.Select, *ssa.Go:
			more = true
		case *ssa.UnOp:
			more = more || v.Op == token.ARROW
		case ssa.CallInstruction:
			name, callee := shape.CalleeName(v.Common()), declaredCallee(v)
			_, isBuiltin := v.Common().Value.(*ssa.Builtin)
			if callee != nil && shape.FunctionKey(callee) == poolPut {
				puts = true
			} else {
				more = more || names.GoEnds.In(name) || names.GoUnlocks.In(name) || shape.IsCgoGlue(name) ||
					!isBuiltin && (callee == nil || givesBack(k.w.Program.SummaryOf(callee)))
			}
		}
	})
	return puts && !more
}

func declaredCallee(site ssa.CallInstruction) *types.Func {
	if function := site.Common().StaticCallee(); function != nil {
		callee, _ := shape.Origin(function).Object().(*types.Func)
		return callee
	}
	return nil
}

func givesBack(effects *summary.Function) bool {
	return effects != nil && (len(effects.Releases)+len(effects.Dones) > 0 || effects.CallsC || effects.Signals)
}

// isIdle reports whether a releaser is known to release nothing.
func isIdle(effects *summary.Function) bool {
	return effects != nil && len(effects.Releases)+len(effects.Escapes) == 0 && !effects.CallsC && !effects.Signals
}

// givesNothingToRelease reports whether each implementation of an interface's method returns, as result i,
// nil or a value whose releaser is idle. Only those of an unexported method are all in sight.
func (k *custodian) givesNothingToRelease(method *types.Func, i int) bool {
	if method.Exported() || method.Pkg() != k.w.Shape.Types || !k.Types.CanRelease(method.Signature().Results().At(i).Type()) {
		return false
	}
	all := k.w.Shape.Implementations(method)
	return len(all) > 0 && !slices.ContainsFunc(all, func(one *types.Func) bool {
		effects := k.w.Program.SummaryOf(one)
		if effects == nil || i >= len(effects.Results) {
			return true
		}
		if known := effects.Results[i]; known.Type == "" {
			return known.Nil != summary.Always
		}
		releaser := k.Types.Releaser(k.w.Shape.TypeNamed(effects.Results[i].Type))
		return releaser == nil || !isIdle(k.w.Program.SummaryOf(releaser.Origin()))
	})
}
