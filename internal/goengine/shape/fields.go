package shape

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/names"
)

// ReadFields gives the package the syntax of all its code, which Forgetter needs.
func (p *Package) ReadFields(files []*ast.File, info *types.Info) { p.files, p.info = files, info }

// Forgetter returns the Close of a type of this package, if no code releases one of its fields or passes it to code that could.
func (p *Package) Forgetter(key FieldKey) *types.Func {
	local, isOwn := strings.CutPrefix(key.Type, p.Types.Path()+".")
	name, isType := p.Types.Scope().Lookup(local).(*types.TypeName)
	if !isOwn || !isType || token.IsExported(key.Field) {
		return nil
	}
	object, _, _ := types.LookupFieldOrMethod(name.Type(), true, p.Types, key.Field)
	field, isField := object.(*types.Var)
	if !isField || field.Embedded() {
		return nil
	}
	for _, method := range [...]string{"Close", "close", "Shutdown", "Stop", "Release", "Free", "Destroy"} {
		object, embedding, _ := types.LookupFieldOrMethod(name.Type(), true, p.Types, method)
		if closer, ok := object.(*types.Func); ok && len(embedding) == 1 && closer.Signature().Params().Len() <= 1 && !p.mayRelease(field) {
			return closer.Origin()
		}
	}
	return nil
}

func (p *Package) mayRelease(field *types.Var) (found bool) {
	for _, file := range p.files {
		ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
			if selector, ok := node.(*ast.SelectorExpr); ok && selector.Sel.Name == field.Name() {
				used, isVariable := p.info.Uses[selector.Sel].(*types.Var)
				found = found || isVariable && used.Origin() == field.Origin() && !p.onlyUses(selector, stack[len(stack)-1])
			}
			return !found
		})
	}
	return found
}

// onlyUses reports whether an expression does no more with a field than to set it, test it, or work with it.
func (p *Package) onlyUses(field ast.Expr, user ast.Node) bool {
	switch user := user.(type) {
	case *ast.AssignStmt:
		return slices.Contains(user.Lhs, field)
	case *ast.BinaryExpr:
		return true
	case *ast.SelectorExpr:
		member := p.info.Uses[user.Sel]
		if _, isField := member.(*types.Var); isField {
			return !IsReference(member.Type()) || IsBytes(member.Type())
		}
		return !names.GoEnds.In(user.Sel.Name) && user.Sel.Name != "Fd"
	case *ast.CallExpr:
		signature, ok := p.info.TypeOf(user.Fun).(*types.Signature)
		at := slices.Index(user.Args, field)
		return ok && 0 <= at && at < signature.Params().Len() && p.IsSealed(signature.Params().At(at).Type())
	}
	return false
}
