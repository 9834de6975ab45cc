package goengine

import (
	"go/ast"
	"go/types"
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/packages"
)

func TestChecks(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax}, "./checks")
	if err != nil || len(loaded) != 1 || len(loaded[0].Syntax) == 0 {
		t.Fatal(loaded, err)
	}
	t.Run("only read", func(t *testing.T) { checksOnlyRead(t, loaded[0]) })
	t.Run("are strangers", func(t *testing.T) { checksAreStrangers(t, loaded[0]) })
}

// A Path hands out pointers into the walker's state, so the compiler cannot keep a check from writing there.
func checksOnlyRead(t *testing.T, pkg *packages.Package) {
	forbid := func(target ast.Expr) {
		if element, ok := target.(*ast.IndexExpr); ok {
			target = element.X
		}
		selector, ok := target.(*ast.SelectorExpr)
		if !ok {
			return
		}
		if field, ok := pkg.TypesInfo.Uses[selector.Sel].(*types.Var); ok && field.Pkg() != pkg.Types && field.Pkg().Name() != "docket" && field.Name() != "End" {
			t.Errorf("%s: a check writes %s", pkg.Fset.Position(target.Pos()), types.ExprString(target))
		}
	}
	for _, file := range pkg.Syntax {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.AssignStmt:
				for _, target := range node.Lhs {
					forbid(target)
				}
			case *ast.IncDecStmt:
				forbid(node.X)
			}
		}
	}
}

func checksAreStrangers(t *testing.T, pkg *packages.Package) {
	for name, object := range pkg.TypesInfo.Uses {
		if object.Pkg() != pkg.Types {
			continue
		}
		user, owner := filepath.Base(pkg.Fset.File(name.Pos()).Name()), filepath.Base(pkg.Fset.File(object.Pos()).Name())
		if user != owner && user != "checks.go" && owner != "wording.go" && owner != "predicates.go" && owner != "lifecycle.go" && owner != "nils.go" {
			t.Errorf("%s uses %s of %s", user, name.Name, owner)
		}
	}
}
