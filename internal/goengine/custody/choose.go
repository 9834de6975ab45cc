package custody

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/names"
)

// Source is a package as it was type-checked.
type Source struct {
	Files     []*ast.File
	Info      *types.Info
	Pkg       *types.Package
	Facts     func(path string) *summary.Package
	FactsOnly bool
}

// outline is what the syntax of a function says of its holdings.
type outline struct {
	declaration *ast.FuncDecl
	object      *types.Func
	callees     []*types.Func // of the same package
	acquires    bool
	disposes    bool // of its receiver or an argument, perhaps
	returns     bool // something that could be a resource
	locking
}

// Choose returns the functions whose paths may differ in what they hold, or that may leave a duty to their callers.
func (s *Scope) Choose(source Source) (chosen []*ast.FuncDecl) {
	var outlines []*outline
	byObject := map[*types.Func]*outline{}
	for _, file := range source.Files {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil && !shape.IsCgoGlue(function.Name.Name) {
				if object, ok := source.Info.Defs[function.Name].(*types.Func); ok {
					byObject[object] = s.outline(source, function, object)
					outlines = append(outlines, byObject[object])
				}
			}
		}
	}
	for grown := true; grown; {
		grown = false
		for _, o := range outlines {
			before, wrappers := *o, 0
			for _, object := range o.callees {
				if callee := byObject[object]; callee != nil && callee != o {
					o.acquires = o.acquires || callee.acquires && callee.returns
					if callee.lopsided {
						wrappers++
					}
				}
			}
			o.irregular = o.irregular || wrappers > 0
			o.lopsided = o.lopsided || wrappers == 1 && !o.direct
			grown = grown || o.acquires != before.acquires || o.locking != before.locking
		}
	}
	for _, o := range outlines {
		if o.acquires && (o.returns || !source.FactsOnly) || o.disposes || o.lopsided || o.irregular && !source.FactsOnly {
			chosen = append(chosen, o.declaration)
		}
	}
	return chosen
}

func (s *Scope) outline(source Source, function *ast.FuncDecl, object *types.Func) *outline {
	o := &outline{declaration: function, object: object}
	for result := range object.Signature().Results().Variables() {
		typ := result.Type()
		o.returns = o.returns || s.Resources && (s.Types.CanRelease(typ) || shape.IsNative(typ) ||
			shape.ReturnsError(object.Signature()) && (shape.IsBasic(typ, types.IsInteger) || shape.IsBytes(typ)))
	}
	wanted := s.Resources && (o.returns || !source.FactsOnly)
	var locks, releasable, ends bool
	settled := map[*ast.CallExpr]bool{}
	ast.Inspect(function.Body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			if wanted {
				noteDeferred(node.List, settled)
			}
		case *ast.SelectorExpr:
			_, isLock := names.GoLockMethods[node.Sel.Name]
			locks = locks || isLock
		case *ast.CallExpr:
			callee, _ := typeutil.Callee(source.Info, node).(*types.Func)
			o.disposes = o.disposes || s.Resources && (s.mayDispose(source.Info, object, node, callee) || s.mayCancel(source.Info, object, node))
			if settled[node] {
				break
			}
			var duties *summary.Duties
			if callee != nil && callee.Pkg() == source.Pkg {
				o.callees = append(o.callees, callee.Origin())
			} else if callee != nil && callee.Pkg() != nil {
				if facts := source.Facts(callee.Pkg().Path()); facts != nil && len(facts.Duties) > 0 {
					duties = facts.Duties[shape.FunctionKey(callee)]
				}
			}
			if duties != nil && len(duties.Locks)+len(duties.Unlocks) > 0 {
				o.irregular = true
			}
			if wanted && !o.acquires {
				name := calledName(node)
				may := s.mayAcquire(source.Info.TypeOf(node))
				o.acquires = duties != nil && len(duties.Results) > 0 || may && (names.GoOpens.In(name) || name == "Do") || s.isAcquirer(callee)
				releasable, ends = releasable || may, ends || !source.FactsOnly && names.GoEnds.In(name)
			}
		}
		return true
	})
	o.acquires = o.acquires || releasable && ends
	if locks && s.Locks {
		irregular := o.irregular
		o.locking = lockingOf(function.Body)
		o.irregular = o.irregular || irregular
	}
	return o
}

func (s *Scope) isAcquirer(callee *types.Func) bool {
	if callee == nil || callee.Signature().Results().Len() == 0 {
		return false
	}
	name, isC := shape.CName(callee.Name())
	return isC && slices.Contains(names.GoCgoAllocators, name) || s.Acquires(shape.FunctionKey(callee))
}

func (s *Scope) mayAcquire(results types.Type) bool {
	tuple, several := results.(*types.Tuple)
	if !several {
		return results != nil && (s.Types.CanRelease(results) || IsCleanup(results) || shape.IsCPointer(results))
	}
	for result := range tuple.Variables() {
		if s.mayAcquire(result.Type()) {
			return true
		}
	}
	return false
}

func calledName(call *ast.CallExpr) string {
	switch function := call.Fun.(type) {
	case *ast.Ident:
		return function.Name
	case *ast.SelectorExpr:
		return function.Sel.Name
	}
	return ""
}

// noteDeferred finds the calls whose only result, but for an error, has its release deferred at once, and those releases.
func noteDeferred(list []ast.Stmt, settled map[*ast.CallExpr]bool) {
	for i, statement := range list {
		assignment, ok := statement.(*ast.AssignStmt)
		if !ok || len(assignment.Rhs) != 1 || len(assignment.Lhs) > 2 || i+len(assignment.Lhs) >= len(list) {
			continue
		}
		call, calls := assignment.Rhs[0].(*ast.CallExpr)
		deferred, defers := list[i+len(assignment.Lhs)].(*ast.DeferStmt)
		if !calls || !defers {
			continue
		}
		if check, checks := list[i+1].(*ast.IfStmt); len(assignment.Lhs) == 2 &&
			(!checks || check.Init != nil || check.Else != nil || types.ExprString(check.Cond) != types.ExprString(assignment.Lhs[1])+" != nil") {
			continue
		}
		resource, release := types.ExprString(assignment.Lhs[0]), types.ExprString(deferred.Call.Fun)
		if release == resource+".Body.Close" || release == resource+"."+calledName(deferred.Call) && names.GoEnds.In(calledName(deferred.Call)) {
			settled[call], settled[deferred.Call] = true, true
		}
	}
}
