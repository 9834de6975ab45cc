package fallible

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/names"
)

// reading gathers the origins of all the errors in one body.
type reading struct {
	*Origins
	body     *ast.BlockStmt
	locals   map[types.Object]bool // the variables for errors whose every value is seen
	received summary.Origin        // of the errors that its calls return
	makes    bool                  // it makes an error, other than in answer to one of those
	dropped  ast.Expr              // the last call whose error goes nowhere
	depends  summary.Origin        // what else it may make one for
}

func (o *Origins) read(function *types.Func, body *ast.FuncDecl) summary.Origin {
	r := &reading{Origins: o, body: body.Body, locals: map[types.Object]bool{}, received: summary.Nowhere, depends: summary.Input}
	for result := range function.Signature().Results().Variables() {
		r.locals[result] = true
	}
	if function.Signature().Recv() != nil {
		r.depends = summary.Unseen
	}
	r.visit(body.Body)
	if r.makes {
		return min(r.received, r.depends)
	}
	return r.received
}

// visit reads a part of the body. What it does in answer to an error adds nothing to that, and is left out.
func (r *reading) visit(part ast.Node) {
	ast.Inspect(part, func(node ast.Node) bool {
		if r.received == summary.Outside {
			return false
		}
		switch node := node.(type) {
		case *ast.IfStmt:
			if node.Init != nil {
				r.visit(node.Init)
			}
			r.visit(node.Cond)
			if !r.findsError(node.Cond) {
				r.visit(node.Body)
			}
			if node.Else != nil {
				r.visit(node.Else)
			}
			return false
		case *ast.ExprStmt:
			r.dropped = node.X
		case *ast.DeferStmt:
			r.dropped = node.Call
		case *ast.GoStmt:
			r.dropped = node.Call
		case *ast.ValueSpec:
			for _, name := range node.Names {
				r.locals[r.info.Defs[name]] = true
				for _, value := range node.Values {
					r.assign(name, value)
				}
			}
		case *ast.AssignStmt:
			if len(node.Rhs) == 1 && r.goesNowhere(node.Lhs[len(node.Lhs)-1]) {
				r.dropped = node.Rhs[0]
				if call, ok := r.dropped.(*ast.CallExpr); ok && len(node.Lhs) > 1 && r.canFail(call) {
					r.depends = min(r.depends, r.ofCall(call)) // its other results may tell of the failure
				}
			}
			for i, target := range node.Lhs {
				if name, ok := target.(*ast.Ident); ok {
					r.assign(name, node.Rhs[min(i, len(node.Rhs)-1)])
				}
			}
		case *ast.ReturnStmt:
			if len(node.Results) > 0 {
				r.give(node.Results[len(node.Results)-1])
			}
		case *ast.RangeStmt:
			r.makes = r.makes || node.Tok == token.ASSIGN
		case *ast.UnaryExpr:
			r.makes = r.makes || node.Op == token.AND && shape.IsError(r.info.TypeOf(node.X))
			if node.Op == token.ARROW {
				r.depends = min(r.depends, summary.Unseen)
			}
		case *ast.CallExpr:
			r.call(node)
		}
		return true
	})
}

// findsError reports whether a condition is that one of the local errors is set.
func (r *reading) findsError(condition ast.Expr) bool {
	test, ok := condition.(*ast.BinaryExpr)
	return ok && test.Op == token.NEQ && r.info.Types[test.Y].IsNil() && r.isLocal(test.X)
}

// goesNowhere reports whether the target of an assignment is blank, or a new variable for an error that is at most logged.
func (r *reading) goesNowhere(target ast.Expr) bool {
	name, ok := target.(*ast.Ident)
	if !ok || name.Name == "_" {
		return ok
	}
	variable := r.info.Defs[name]
	if variable == nil || !shape.IsError(variable.Type()) {
		return false
	}
	matters := false
	ast.Inspect(r.body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.IfStmt:
			if test, ok := node.Cond.(*ast.BinaryExpr); ok && r.onlyLogs(node) && r.info.Types[test.Y].IsNil() && (node.Init == nil || node.Init.Pos() <= name.Pos() && name.Pos() < node.Init.End()) {
				tested, _ := test.X.(*ast.Ident)
				return r.info.Uses[tested] != variable
			}
		case *ast.Ident:
			matters = matters || r.info.Uses[node] == variable
		}
		return !matters
	})
	return !matters
}

// onlyLogs reports whether a branch does nothing but make calls, and set variables that hold no error.
func (r *reading) onlyLogs(branch *ast.IfStmt) bool {
	return branch.Else == nil && !slices.ContainsFunc(branch.Body.List, func(statement ast.Stmt) bool {
		if assignment, ok := statement.(*ast.AssignStmt); ok {
			return slices.ContainsFunc(assignment.Lhs, r.isError)
		}
		_, isCall := statement.(*ast.ExprStmt)
		return !isCall
	})
}

func (r *reading) isLocal(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return ok && r.locals[r.info.Uses[name]] && shape.IsError(r.info.TypeOf(name))
}

func (r *reading) assign(target *ast.Ident, value ast.Expr) {
	if variable := r.info.ObjectOf(target); variable != nil && shape.IsError(variable.Type()) {
		r.locals[variable] = r.locals[variable] || r.info.Defs[target] != nil
		r.give(value)
	}
}

// give notes a value that may become the function's error.
func (r *reading) give(value ast.Expr) {
	call, isCall := value.(*ast.CallExpr)
	r.makes = r.makes || !r.info.Types[value].IsNil() && !r.isLocal(value) && (!isCall || !r.canFail(call))
}

func (r *reading) canFail(call *ast.CallExpr) bool {
	signature, ok := r.info.TypeOf(call.Fun).Underlying().(*types.Signature)
	return ok && shape.ReturnsError(signature)
}

func (r *reading) call(call *ast.CallExpr) {
	callee, _ := typeutil.Callee(r.info, call).(*types.Func)
	if callee != nil && (shape.IsCgoGlue(callee.Name()) || r.isStandard(callee) && asksSystem(callee)) {
		r.depends = summary.Outside
	}
	if call == r.dropped || !r.canFail(call) {
		return
	}
	if callee != nil && !r.parses(call) && callee.Signature().Recv() == nil && names.GoErrorMaker.In(callee.Name()) {
		r.makes = true
	} else {
		r.received = min(r.received, r.ofCall(call))
	}
}
