package census

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// collectsAll reports whether a loop over a channel is left only by a count, whose bound is also that of a loop which hands out work.
func (r reader) collectsAll(loop *ast.RangeStmt) (counts bool) {
	for _, statement := range loop.Body.List {
		if !leaves(statement) {
			continue
		}
		exit, ok := statement.(*ast.IfStmt)
		if !ok {
			return false
		}
		comparison, ok := exit.Cond.(*ast.BinaryExpr)
		if !ok || comparison.Op == token.LOR {
			return false
		}
		tested := r.variablesIn(comparison)
		if !slices.ContainsFunc(tested, func(counter types.Object) bool { return r.isChangedIn(loop.Body, counter) }) {
			return false
		}
		for _, variable := range slices.Clone(tested) {
			if sources := r.sources[variable]; len(sources) > 0 {
				tested = append(tested, r.variablesIn(sources[0].value)...)
			}
		}
		if counts = slices.ContainsFunc(tested, r.boundsWork); !counts {
			return false
		}
	}
	return counts
}

func (r reader) variablesIn(e ast.Node) (variables []types.Object) {
	for node := range ast.Preorder(e) {
		if name, ok := node.(*ast.Ident); ok {
			if variable, ok := r.info.Uses[name].(*types.Var); ok {
				variables = append(variables, variable)
			}
		}
	}
	return variables
}

// isChangedIn reports whether every turn of a loop gives a variable a new value.
func (r reader) isChangedIn(turn *ast.BlockStmt, variable types.Object) bool {
	return slices.ContainsFunc(turn.List, func(statement ast.Stmt) bool {
		if choice, ok := statement.(*ast.IfStmt); ok {
			statement = choice.Init
		}
		switch s := statement.(type) {
		case *ast.IncDecStmt:
			return r.holder(s.X) == variable
		case *ast.AssignStmt:
			return s.Tok != token.DEFINE && r.holder(s.Lhs[0]) == variable
		}
		return false
	})
}

// boundsWork reports whether a variable is in the head of a loop that starts goroutines, or sends.
func (r reader) boundsWork(variable types.Object) bool {
	for node := range ast.Preorder(r.body.Syntax) {
		var head ast.Expr
		switch loop := node.(type) {
		case *ast.ForStmt:
			head = loop.Cond
		case *ast.RangeStmt:
			head = loop.X
		}
		if head == nil || !slices.Contains(r.variablesIn(head), variable) {
			continue
		}
		for inner := range ast.Preorder(node) {
			switch inner.(type) {
			case *ast.GoStmt, *ast.SendStmt:
				return true
			}
		}
	}
	return false
}
