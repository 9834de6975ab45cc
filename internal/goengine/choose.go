package goengine

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine/flow"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// choice is the code for which SSA is built. The rest touches nothing that can be closed, and a call of it is unknown.
type choice struct {
	declarations []*ast.FuncDecl
	initializers []*types.Initializer
	total        int
}

func choose(in Input, tests bool, own *summary.Package) choice {
	var c choice
	filter := &filter{in: in, own: own, modelled: flow.Modelled(in.Models), objects: map[types.Object]bool{}, types: map[types.Type]bool{}}
	var rest []*ast.FuncDecl
	for _, file := range in.Files {
		if isTestFile(in.Fset, file.Pos()) != tests {
			continue
		}
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil && !flow.IsCgoGlue(function.Name.Name) {
				c.total++
				rest = append(rest, function)
			}
		}
	}
	// A function that closes a bare descriptor makes its callers matter, so go round a few times.
	for range 3 {
		before := len(c.declarations)
		rest = slices.DeleteFunc(rest, func(function *ast.FuncDecl) bool {
			if !filter.matters(function) {
				return false
			}
			c.declarations = append(c.declarations, function)
			return true
		})
		grown := false
		for _, function := range c.declarations[before:] {
			if object := in.Info.Defs[function.Name]; object != nil && !filter.objects[object] && filter.passesOn(function) {
				filter.objects[object], grown = true, true
			}
		}
		if !grown {
			break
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
}

func (f *filter) matters(function ast.Node) (found bool) {
	if declaration, ok := function.(*ast.FuncDecl); ok && flow.IsCloseName(declaration.Name.Name) {
		return true
	}
	ast.Inspect(function, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			if object := f.in.Info.Uses[node]; object != nil && !found {
				found = f.object(object)
			}
		case *ast.SendStmt:
			found = true
		}
		return !found
	})
	return found
}

// passesOn reports whether a function makes system calls, or ends the program, for callers whose types do not show it.
func (f *filter) passesOn(function *ast.FuncDecl) (found bool) {
	ast.Inspect(function.Body, func(node ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok && !found {
			callee, ok := f.in.Info.Uses[name].(*types.Func)
			found = ok && (callee.Name() == "SetFinalizer" || callee.Name() == "AddCleanup" || isSystem(callee) && f.modelled(flow.FunctionKey(callee)))
		}
		return !found
	})
	return found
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
	if flow.IsCloseName(name) || flow.IsCgoGlue(name) || name == "SetFinalizer" || name == "AddCleanup" || isSystem(function) {
		return true
	}
	if function.Pkg() == nil {
		return false
	}
	facts := f.own
	if function.Pkg() != f.in.Pkg {
		facts = f.in.Facts(function.Pkg().Path())
	}
	key := flow.FunctionKey(function)
	if facts != nil {
		if effects := facts.Functions[key]; effects != nil && len(effects.Releases)+len(effects.Hooks) > 0 {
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
			found = found || flow.IsCloseName(method.Name()) || slices.Contains([]string{"Read", "Write", "ReadAt", "WriteAt", "Flush"}, method.Name())
		}
	case *types.Named:
		f.types[typ] = false // it may embed itself
		for method := range t.Origin().Methods() {
			found = found || method.Exported() && (flow.IsCloseName(method.Name()) || method.Name() == "Flush")
		}
		found = found || strings.HasPrefix(t.Obj().Name(), "_Ctype_") || f.isHandle(t.Underlying())
	case *types.Struct:
		for field := range t.Fields() {
			found = found || field.Embedded() && field.Exported() && f.isHandle(field.Type())
		}
	}
	f.types[typ] = found
	return found
}
