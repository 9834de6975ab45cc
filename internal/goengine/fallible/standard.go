package fallible

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/names"
)

// ofStandard answers for a call of the standard library.
func (o *Origins) ofStandard(function *types.Func, call *ast.CallExpr) summary.Origin {
	key, name := shape.FunctionKey(function), function.Name()
	switch {
	case slices.Contains(names.GoNeverFailing, key), name == "Write" && o.isMemory(receiverOf(call)), strings.HasPrefix(name, "Write") && shape.TypeKey(o.info.TypeOf(receiverOf(call))) == "strings.Builder":
		return summary.Nowhere
	case slices.Contains(names.GoPlainWrites, key) && o.isMemory(call.Args[0]), key == "io.ReadFull" && o.isRandom(call.Args[0]):
		return summary.Nowhere
	case strings.HasPrefix(key, "encoding/json.Marshal") && isPlainData(o.info.TypeOf(call.Args[0]), nil):
		return summary.Nowhere
	case slices.Contains(names.GoFormallyFailing, name):
		return summary.Formal
	case slices.Contains(names.GoValidating, key) || function.Pkg() != nil && slices.Contains(names.GoValidatingPackages, function.Pkg().Path()),
		key == "encoding/binary.Write" && o.isMemory(call.Args[0]):
		return summary.Input
	case strings.HasPrefix(key, "net.Resolve") && !slices.ContainsFunc(call.Args, o.varies):
		return summary.Formal
	case key == "context.Context.Err":
		return summary.Unseen
	case worksOnStreams(function):
		return summary.Stream
	}
	return summary.Outside
}

func worksOnStreams(function *types.Func) bool {
	if function.Pkg() == nil || strings.HasPrefix(function.Name(), "Open") {
		return false
	}
	path := function.Pkg().Path()
	root, _, _ := strings.Cut(path, "/")
	return slices.Contains(names.GoStreamPackages, root) || path == "io" || root == "crypto" && path != "crypto/tls" ||
		path == "io/ioutil" && function.Name() == "ReadAll"
}

func receiverOf(call *ast.CallExpr) ast.Expr {
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		return method.X
	}
	return call.Fun
}

// isMemory reports whether a writer takes all that it is given.
func (o *Origins) isMemory(writer ast.Expr) bool {
	return slices.Contains(names.GoMemoryWriters, shape.TypeKey(o.info.TypeOf(writer)))
}

func (o *Origins) isRandom(reader ast.Expr) bool {
	variable, ok := reader.(*ast.SelectorExpr)
	return ok && o.info.Uses[variable.Sel].Pkg().Path() == "crypto/rand"
}

// asksSystem reports whether what a standard function gives may come from outside, error or not.
func asksSystem(function *types.Func) bool {
	pkg := function.Pkg()
	return pkg != nil && (pkg.Path() == "os" || pkg.Path() == "syscall" || summary.IsSys(pkg.Path()))
}

// isPlainData reports whether every value of a type has a form in JSON. One that is within itself may be a cycle.
func isPlainData(typ types.Type, around []types.Type) bool {
	if slices.Contains(around, typ) || shape.HasMethod(typ, "MarshalJSON", "MarshalText") {
		return false
	}
	around = append(around, typ)
	switch t := typ.Underlying().(type) {
	case *types.Basic:
		return t.Info()&(types.IsBoolean|types.IsInteger|types.IsString) != 0 && shape.TypeKey(typ) != "encoding/json.Number"
	case *types.Map:
		return shape.IsBasic(t.Key(), types.IsInteger|types.IsString) && isPlainData(t.Key(), around) && isPlainData(t.Elem(), around)
	case *types.Chan:
		return false
	case interface{ Elem() types.Type }:
		return isPlainData(t.Elem(), around)
	case *types.Struct:
		for i := range t.NumFields() {
			if field := t.Field(i); (field.Exported() || field.Embedded()) && reflect.StructTag(t.Tag(i)).Get("json") != "-" && !isPlainData(field.Type(), around) {
				return false
			}
		}
		return true
	}
	return false
}
