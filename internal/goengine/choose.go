package goengine

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/teardownlint/teardown/internal/goengine/library"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/names"
)

// choice is the code for which SSA is built. The rest touches nothing that can be closed, and a call of it is unknown.
type choice struct {
	declarations []*ast.FuncDecl
	initializers []*types.Initializer
	total        int
}

func choose(in Input, tests bool, own *summary.Package) choice {
	var c choice
	filter := &filter{in: in, own: own, modelled: library.Modelled(in.Models), objects: map[types.Object]bool{}, types: map[types.Type]bool{}}
	lends := library.Lending(in.Models)
	var rest []*ast.FuncDecl
	for _, file := range in.Files {
		if isTestFile(in.Fset, file.Pos()) != tests {
			continue
		}
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil && !shape.IsCgoGlue(function.Name.Name) {
				c.total++
				rest = append(rest, function)
			}
		}
	}
	// Whether a hook can run, or runs too soon, may rest on any function.
	everything := !tests && slices.ContainsFunc(rest, filter.setsHook)
	// A function that closes a field or a bare descriptor makes its callers matter, and one that matters its short callees.
	called := map[types.Object]bool{}
	for range 3 {
		before := len(c.declarations)
		rest = slices.DeleteFunc(rest, func(function *ast.FuncDecl) bool {
			helps := isShort(function) && (called[in.Info.Defs[function.Name]] || takesFunction(function))
			if !everything && !helps && (before > 0 && !filter.grown || !filter.matters(function)) {
				return false
			}
			c.declarations = append(c.declarations, function)
			return true
		})
		filter.grown = false
		for _, function := range c.declarations[before:] {
			object := in.Info.Defs[function.Name]
			if closesField(function) && !filter.object(object) {
				filter.objects[object], filter.grown = true, true
			}
			filter.eachCallee(function, func(callee *types.Func) {
				called[callee] = true
				wraps := isSystem(callee) && filter.modelled(shape.FunctionKey(callee)) || lends(shape.FunctionKey(callee))
				if wraps && !filter.objects[object] {
					filter.objects[object], filter.grown = true, true
				}
			})
		}
	}
	slices.SortFunc(c.declarations, func(a, b *ast.FuncDecl) int { return int(a.Pos() - b.Pos()) })
	for _, initializer := range in.Info.InitOrder {
		if isTestFile(in.Fset, initializer.Rhs.Pos()) != tests {
			continue
		}
		wanted := false
		ast.Inspect(initializer.Rhs, func(node ast.Node) bool {
			literal, ok := node.(*ast.FuncLit)
			wanted = wanted || ok && filter.matters(literal)
			return !ok && !wanted
		})
		if wanted {
			c.initializers = append(c.initializers, initializer)
		}
	}
	return c
}

// filter says whether code names anything that has to do with handles.
type filter struct {
	in       Input
	own      *summary.Package
	modelled func(key string) bool
	objects  map[types.Object]bool
	types    map[types.Type]bool
	grown    bool // objects has gained a function since the last round
}

func (f *filter) matters(function ast.Node) (found bool) {
	if declaration, ok := function.(*ast.FuncDecl); ok && (names.IsGoClose(declaration.Name.Name) || declaration.Recv != nil && declaration.Name.Name == "Stop" || shape.BorrowsArgument(f.in.Info.Defs[declaration.Name]) != "") {
		return true
	}
	ast.Inspect(function, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			if object := f.in.Info.Uses[node]; object != nil && !found {
				found = f.object(object)
			}
		case *ast.SendStmt, *ast.GoStmt:
			found = true
		}
		return !found
	})
	return found
}

func (f *filter) eachCallee(function *ast.FuncDecl, visit func(*types.Func)) {
	ast.Inspect(function.Body, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok {
			if callee := typeutil.StaticCallee(f.in.Info, call); callee != nil {
				visit(callee.Origin())
			}
		}
		return true
	})
}

func (f *filter) setsHook(function *ast.FuncDecl) (found bool) {
	ast.Inspect(function.Body, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			found = found || names.IsGoHookSetter(selector.Sel.Name)
		}
		return !found
	})
	return found
}

// closesField reports whether a short method, such as Stop, closes a field of its receiver.
func closesField(function *ast.FuncDecl) (found bool) {
	const maxStatements = 12
	if function.Recv == nil || len(function.Recv.List[0].Names) == 0 || len(function.Body.List) > maxStatements {
		return false
	}
	ast.Inspect(function.Body, func(node ast.Node) bool {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			return !found
		}
		var closed ast.Expr
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "Close" {
			closed = method.X
		} else if name, ok := call.Fun.(*ast.Ident); ok && name.Name == "close" && len(call.Args) == 1 {
			closed = call.Args[0]
		}
		if field, ok := closed.(*ast.SelectorExpr); ok {
			holder, ok := field.X.(*ast.Ident)
			found = found || ok && holder.Name == function.Recv.List[0].Names[0].Name
		}
		return !found
	})
	return found
}

// isShort picks out accessors and plain constructors, which are cheap and often carry a handle along.
func isShort(function *ast.FuncDecl) bool {
	const maxStatements, maxNodes = 4, 100
	if len(function.Body.List) > maxStatements {
		return false
	}
	nodes := 0
	ast.Inspect(function.Body, func(node ast.Node) bool {
		switch node.(type) {
		case nil, *ast.CommentGroup: // not every host parses comments
			return false
		}
		nodes++
		return nodes <= maxNodes
	})
	return nodes <= maxNodes
}

func takesFunction(function *ast.FuncDecl) bool {
	return slices.ContainsFunc(function.Type.Params.List, func(field *ast.Field) bool {
		_, ok := field.Type.(*ast.FuncType)
		return ok
	})
}

func isSystem(function *types.Func) bool {
	return function.Pkg() != nil && (function.Pkg().Path() == "syscall" || summary.IsSys(function.Pkg().Path()))
}

func (f *filter) object(object types.Object) bool {
	found, known := f.objects[object]
	if known {
		return found
	}
	switch object := object.(type) {
	case *types.Builtin:
		found = object.Name() == "close"
	case *types.Func:
		found = f.function(object.Origin())
	case *types.Var, *types.TypeName:
		found = f.isHandle(object.Type())
	}
	f.objects[object] = found
	return found
}

func (f *filter) function(function *types.Func) bool {
	name := function.Name()
	if names.IsGoClose(name) || shape.IsCgoGlue(name) || name == "SetFinalizer" || name == "AddCleanup" || isSystem(function) {
		return true
	}
	if function.Pkg() == nil {
		return false
	}
	facts := f.own
	if function.Pkg() != f.in.Pkg {
		facts = f.in.Facts(function.Pkg().Path())
	}
	key := shape.FunctionKey(function)
	if facts != nil {
		if effects := facts.Functions[key]; effects != nil && len(effects.Releases)+len(effects.Hooks)+len(effects.Ends)+len(effects.Scopes) > 0 {
			return true
		}
	}
	for result := range function.Signature().Results().Variables() {
		if f.isHandle(result.Type()) {
			return true
		}
	}
	return f.modelled(key) && !strings.HasPrefix(key, "testing.") && !strings.HasPrefix(key, "bytes.") && !strings.HasPrefix(key, "strings.")
}

// isHandle reports whether a value of a type can be closed, or read or written through an interface.
func (f *filter) isHandle(typ types.Type) bool {
	found, known := f.types[typ]
	if known {
		return found
	}
	switch t := types.Unalias(typ).(type) {
	case *types.Pointer:
		found = f.isHandle(t.Elem())
	case *types.TypeParam:
		found = f.isHandle(t.Underlying())
	case *types.Interface:
		for method := range t.Methods() {
			found = found || names.IsGoClose(method.Name()) || slices.Contains(names.GoHandleMethods, method.Name())
		}
	case *types.Named:
		f.types[typ] = false // it may embed itself
		for method := range t.Origin().Methods() {
			found = found || method.Exported() && (names.IsGoClose(method.Name()) || method.Name() == "Flush")
		}
		found = found || t.Obj().Pkg() != nil && f.modelled(t.Obj().Pkg().Path()+"."+t.Obj().Name())
		found = found || strings.HasPrefix(t.Obj().Name(), "_Ctype_") || f.isHandle(t.Underlying())
	case *types.Struct:
		for field := range t.Fields() {
			found = found || field.Embedded() && field.Exported() && f.isHandle(field.Type())
		}
	}
	f.types[typ] = found
	return found
}
