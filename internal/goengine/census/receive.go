package census

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// received returns the channel from which a statement receives, or nil.
func received(statement ast.Stmt) ast.Expr {
	var value ast.Expr
	switch s := statement.(type) {
	case *ast.AssignStmt:
		value = s.Rhs[0]
	case *ast.ExprStmt:
		value = s.X
	}
	if receive, ok := ast.Unparen(value).(*ast.UnaryExpr); ok && receive.Op == token.ARROW {
		return receive.X
	}
	return nil
}

// trust notes a statement that receives a value without asking whether the channel is closed, if those after it
// go through the value without a test. A closed channel gives nil.
func (r reader) trust(statement ast.Stmt, after []ast.Stmt) {
	assignment, ok := statement.(*ast.AssignStmt)
	if !ok || len(assignment.Lhs) != 1 {
		return
	}
	channel := received(statement)
	name, named := assignment.Lhs[0].(*ast.Ident)
	if channel == nil || !named {
		return
	}
	if pos := r.firstPanic(r.info.ObjectOf(name), after, true); pos.IsValid() {
		step := r.add(Trust, r.locate(channel), channel.Pos())
		step.Local, step.Use = r.channel(channel), pos
	}
}

// firstPanic returns where some statements first panic if a variable is nil, unless they compare it first.
func (r reader) firstPanic(variable types.Object, list []ast.Stmt, intoCalls bool) (pos token.Pos) {
	if variable == nil || !isReference(variable.Type()) {
		return token.NoPos
	}
	isIt := func(e ast.Expr) bool {
		name, ok := ast.Unparen(e).(*ast.Ident)
		return ok && r.info.Uses[name] == variable
	}
	for _, statement := range list {
		tested := false
		ast.Inspect(statement, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncLit:
				return false
			case *ast.BinaryExpr:
				tested = tested || isIt(node.X) || isIt(node.Y)
			case *ast.TypeAssertExpr:
				tested = tested || isIt(node.X)
			case *ast.AssignStmt:
				tested = tested || slices.ContainsFunc(node.Lhs, isIt)
			case *ast.StarExpr:
				if isIt(node.X) {
					pos = node.Pos()
				}
			case *ast.SelectorExpr:
				if isIt(node.X) && (r.field(node) != nil || is[*types.Interface](variable.Type())) {
					pos = node.Pos()
				}
			case *ast.CallExpr:
				if isIt(node.Fun) || intoCalls && r.passesToPanic(node, isIt) {
					pos = node.Pos()
				}
			}
			return !tested && !pos.IsValid()
		})
		if tested || pos.IsValid() {
			break
		}
	}
	return pos
}

// passesToPanic reports whether a call gives a value to a function of this package that panics if it is nil.
func (r reader) passesToPanic(call *ast.CallExpr, isIt func(ast.Expr) bool) bool {
	callee := r.census.declared[r.callee(call.Fun)]
	if callee == nil {
		return false
	}
	declaration := callee.Syntax.(*ast.FuncDecl)
	var parameter *types.Var
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && isIt(method.X) {
		parameter = callee.Func.Signature().Recv()
	} else if at := slices.IndexFunc(call.Args, isIt); at >= 0 {
		parameter = r.census.parameter(callee, at)
	}
	return parameter != nil && r.firstPanic(parameter, declaration.Body.List, false).IsValid()
}
