package custody

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/names"
)

// locking is what the syntax of a function says of its locks.
type locking struct {
	direct    bool // it has a call of Lock or Unlock that is not one of a plain pair
	irregular bool // or calls a function that may take or give back a lock for it
	lopsided  bool // it may do that for its own callers
}

// lockingOf leaves out each Lock that reaches its Unlock, or the defer of it, with no way out between them.
func lockingOf(body *ast.BlockStmt) locking {
	paired := map[*ast.SelectorExpr]bool{}
	type tally struct{ takes, gives, givesAtTop bool }
	tallies := map[string]tally{}
	var lopsided bool
	ast.PreorderStack(body, nil, func(node ast.Node, stack []ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			pairUp(node.List, paired)
		case *ast.CaseClause:
			pairUp(node.Body, paired)
		case *ast.CommClause:
			pairUp(node.Body, paired)
		case *ast.SelectorExpr:
			if method, ok := names.GoLockMethods[node.Sel.Name]; ok && !paired[node] {
				mutex := types.ExprString(node.X)
				t := tallies[mutex]
				lopsided = lopsided || !method.Takes && !t.takes
				// The block, the statement and the call stand above one that is in the body itself.
				tallies[mutex] = tally{t.takes || method.Takes, !method.Takes, !method.Takes && len(stack) <= 3}
			}
		}
		return true
	})
	for _, t := range tallies {
		lopsided = lopsided || !t.gives || !t.givesAtTop && lastIsReturn(body)
	}
	return locking{len(tallies) > 0, len(tallies) > 0, lopsided}
}

func lastIsReturn(body *ast.BlockStmt) bool {
	last, ok := body.List[len(body.List)-1].(*ast.ReturnStmt)
	return ok && len(last.Results) > 0
}

func pairUp(list []ast.Stmt, paired map[*ast.SelectorExpr]bool) {
	for i, statement := range list {
		lock := lockOperation(statement)
		if _, isDeferred := statement.(*ast.DeferStmt); lock == nil || isDeferred || !names.GoLockMethods[lock.Sel.Name].Takes {
			continue
		}
		rest := list[i+1:]
		at := slices.IndexFunc(rest, func(later ast.Stmt) bool { return leavesOrLocks(later, lock) })
		if at < 0 {
			continue
		}
		if unlock := lockOperation(rest[at]); unlock != nil && names.GoLockMethods[unlock.Sel.Name] == (names.GoLockMethod{Shared: names.GoLockMethods[lock.Sel.Name].Shared}) {
			paired[lock], paired[unlock] = true, true
		}
	}
}

// lockOperation returns the method of a statement that calls or defers a lock or an unlock, or nil.
func lockOperation(statement ast.Stmt) *ast.SelectorExpr {
	var call *ast.CallExpr
	switch statement := statement.(type) {
	case *ast.ExprStmt:
		call, _ = statement.X.(*ast.CallExpr)
	case *ast.DeferStmt:
		call = statement.Call
	}
	if call != nil {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok {
			if _, ok := names.GoLockMethods[method.Sel.Name]; ok {
				return method
			}
		}
	}
	return nil
}

// leavesOrLocks reports whether a statement holds a jump, or another operation on the mutex of a lock.
func leavesOrLocks(statement ast.Stmt, lock *ast.SelectorExpr) bool {
	for node := range ast.Preorder(statement) {
		switch node := node.(type) {
		case *ast.ReturnStmt, *ast.BranchStmt:
			return true
		case *ast.SelectorExpr:
			if _, ok := names.GoLockMethods[node.Sel.Name]; ok && types.ExprString(node.X) == types.ExprString(lock.X) {
				return true
			}
		}
	}
	return false
}
