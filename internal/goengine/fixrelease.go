package goengine

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/goengine/custody"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/rules"
)

// releaseFirst puts the release, or the unlock, before each of the returns that lack it.
func (f *fixer) releaseFirst() *finding.Fix {
	if f.imports("C") { // cgo has moved the columns
		return nil
	}
	acquired := f.nodesAt(f.report.Acquired)
	at := slices.IndexFunc(acquired, func(node ast.Node) bool { _, ok := node.(ast.Stmt); return ok })
	if at < 0 {
		return nil
	}
	variable, release := f.releaseOf(acquired[at])
	if variable == nil {
		return nil
	}
	object := f.objectAt(variable.Name, f.report.Acquired+(acquired[at].End()-f.local(f.report.Acquired)))
	fix := &finding.Fix{Message: "Add `" + release + "` before the return"}
	for _, pos := range f.report.Returns {
		nodes := f.nodesAt(pos)
		if len(nodes) == 0 {
			return nil
		}
		statement, ok := nodes[0].(*ast.ReturnStmt)
		if _, isLabelled := nodes[1].(*ast.LabeledStmt); !ok || isLabelled || !f.startsLine(statement) || object == nil || f.objectAt(variable.Name, pos) != object ||
			f.changes(nodes, acquired[at], release) || slices.ContainsFunc(statement.Results, func(result ast.Expr) bool { return !f.isPlain(result, pos, false) }) {
			return nil
		}
		fix.Edits = append(fix.Edits, f.insert("", statement, release).Edits...)
	}
	return fix
}

// local turns a position of the analysis into one of the file as it was read again.
func (f *fixer) local(pos token.Pos) token.Pos {
	position := f.report.Function.Prog.Fset.PositionFor(pos, false)
	if position.Offset > f.lines.Size() {
		return token.NoPos
	}
	return f.lines.Pos(position.Offset)
}

func (f *fixer) nodesAt(pos token.Pos) []ast.Node { return f.around(f.local(pos)) }

func (f *fixer) objectAt(name string, pos token.Pos) types.Object {
	scope := f.pkg.Scope().Innermost(pos)
	if scope == nil {
		return nil
	}
	_, object := scope.LookupParent(name, pos)
	return object
}

// releaseOf returns the statement that undoes one, and the variable that it starts with.
func (f *fixer) releaseOf(statement ast.Node) (*ast.Ident, string) {
	if lock, ok := statement.(*ast.ExprStmt); ok && f.report.Rule == rules.HeldLock {
		call, _ := lock.X.(*ast.CallExpr)
		if call == nil {
			return nil, ""
		}
		text, isLock := strings.CutSuffix(types.ExprString(call.Fun), "Lock")
		root := call.Fun
		for selector, ok := root.(*ast.SelectorExpr); ok; selector, ok = root.(*ast.SelectorExpr) {
			root = selector.X
		}
		if variable, ok := root.(*ast.Ident); ok && isLock && f.calls(text+"Unlock") {
			return variable, text + "Unlock()"
		}
		return nil, ""
	}
	assignment, ok := statement.(*ast.AssignStmt)
	if !ok || f.report.Rule != rules.Leak || len(assignment.Rhs) != 1 || int(f.report.Subject.Index) >= len(assignment.Lhs) {
		return nil, ""
	}
	variable, ok := assignment.Lhs[f.report.Subject.Index].(*ast.Ident)
	if !ok || variable.Name == "_" {
		return nil, ""
	}
	object := f.objectAt(variable.Name, f.report.Acquired+(assignment.End()-f.local(f.report.Acquired)))
	if object == nil || object.Parent() == f.pkg.Scope() {
		return nil, ""
	}
	// Only of the standard library's types is it known that the release does nothing else.
	switch key := shape.TypeKey(object.Type()); {
	case custody.IsResponse(object.Type()):
		return variable, variable.Name + ".Body.Close()"
	case key == "database/sql.Tx":
		return variable, variable.Name + ".Rollback()"
	case slices.ContainsFunc([]string{"os.", "net.", "database/sql."}, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) && shape.HasMethod(object.Type(), "Close"):
		return variable, variable.Name + ".Close()"
	}
	return nil, ""
}

// changes reports whether the function around a return assigns to what a release names, other than where it is acquired.
func (f *fixer) changes(around []ast.Node, acquisition ast.Node, release string) (found bool) {
	names := func(target ast.Expr) bool {
		return target != nil && strings.HasPrefix(release, types.ExprString(ast.Unparen(target))+".")
	}
	for node := range ast.Preorder(around[len(around)-2]) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			found = found || node != acquisition && (node.Tok != token.DEFINE || node.Pos() > acquisition.Pos()) && slices.ContainsFunc(node.Lhs, names)
		case *ast.UnaryExpr:
			found = found || node.Op == token.AND && names(node.X)
		}
	}
	return found
}

// isPlain reports whether a result of the return at pos is the same after the release as before it.
func (f *fixer) isPlain(result ast.Expr, pos token.Pos, formatted bool) bool {
	switch result := result.(type) {
	case *ast.BasicLit:
		return true
	case *ast.Ident:
		variable, isVariable := f.objectAt(result.Name, pos).(*types.Var)
		return !isVariable || shape.IsError(variable.Type()) || variable.Parent() != f.pkg.Scope() && (!formatted || !shape.IsReference(variable.Type()))
	case *ast.CallExpr:
		name, _, _ := strings.Cut(types.ExprString(result.Fun), ".")
		imported, ok := f.objectAt(name, pos).(*types.PkgName)
		return ok && (imported.Imported().Path() == "fmt" || imported.Imported().Path() == "errors") &&
			!slices.ContainsFunc(result.Args, func(arg ast.Expr) bool { return !f.isPlain(arg, pos, true) })
	}
	return false
}

// calls reports whether the function around the finding has a call that is spelled so, which shows that it compiles.
func (f *fixer) calls(function string) bool {
	for node := range ast.Preorder(f.nodes[len(f.nodes)-2]) {
		if call, ok := node.(*ast.CallExpr); ok && len(call.Args) == 0 && types.ExprString(call.Fun) == function {
			return true
		}
	}
	return false
}
