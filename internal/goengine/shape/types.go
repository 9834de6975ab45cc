// Package shape answers the questions about Go code that need no path: of types, of a function's
// control flow, and of how a package refers to its functions. It knows no values.
package shape

import (
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/names"
)

// ErrorType is the type error.
var ErrorType = types.Universe.Lookup("error").Type()

// IsError reports whether t is the type error itself.
func IsError(t types.Type) bool { return t != nil && types.Unalias(t) == ErrorType }

// ReturnsError reports whether the last result is an error.
func ReturnsError(signature *types.Signature) bool {
	results := signature.Results()
	return results.Len() > 0 && IsError(results.At(results.Len()-1).Type())
}

// FirstResult returns the type of the first result, or nil.
func FirstResult(signature *types.Signature) types.Type {
	if signature.Results().Len() == 0 {
		return nil
	}
	return signature.Results().At(0).Type()
}

// IsTracked reports whether a field of this type can be a handle, lead to one, or guard one.
func IsTracked(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&(types.IsFloat|types.IsComplex|types.IsString) == 0
	case *types.Array:
		return false
	}
	return true
}

// IsReference reports whether a value of this type can point to something that may change.
func IsReference(t types.Type) bool {
	if t == nil {
		return true
	}
	basic, ok := t.Underlying().(*types.Basic)
	return !ok || basic.Kind() == types.UnsafePointer
}

// Is reports whether the underlying type of t is a T.
func Is[T types.Type](t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(T)
	return ok
}

// IsBasic reports whether t is a basic type with one of the properties.
func IsBasic(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

// IsUnsafePointer reports whether t is unsafe.Pointer, under any name.
func IsUnsafePointer(t types.Type) bool {
	return t != nil && t.Underlying() == types.Typ[types.UnsafePointer]
}

// IsBytes reports whether t is a slice of numbers.
func IsBytes(t types.Type) bool {
	slice, ok := t.Underlying().(*types.Slice)
	return ok && IsBasic(slice.Elem(), types.IsNumeric)
}

// IsInterface reports whether t is an interface, and no type parameter.
func IsInterface(t types.Type) bool {
	_, isParameter := types.Unalias(t).(*types.TypeParam)
	return !isParameter && Is[*types.Interface](t)
}

// IsGeneric reports whether t is, or points to, a type parameter or a type that has some.
func IsGeneric(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return true
	case *types.Pointer:
		return IsGeneric(t.Elem())
	case *types.Named:
		return t.TypeParams().Len() > 0
	}
	return false
}

// Pointee returns what t points to, or nil.
func Pointee(t types.Type) types.Type {
	if t != nil {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			return pointer.Elem()
		}
	}
	return nil
}

// StructAt returns the struct that t points to.
func StructAt(t types.Type) (*types.Struct, bool) {
	if element := Pointee(t); element != nil {
		fields, ok := element.Underlying().(*types.Struct)
		return fields, ok
	}
	return nil, false
}

// NamedOf returns the name of t, or of what t points to.
func NamedOf(t types.Type) *types.TypeName {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj()
	}
	return nil
}

// TypeKey returns "path.Type" for a named type or a pointer to one, and otherwise "".
func TypeKey(t types.Type) string {
	if name := NamedOf(t); name != nil && name.Pkg() != nil {
		return name.Pkg().Path() + "." + name.Name()
	}
	return ""
}

// FunctionKey returns "path.Function" or "path.Type.Method".
func FunctionKey(function *types.Func) string {
	if receiver := function.Signature().Recv(); receiver != nil {
		return TypeKey(receiver.Type()) + "." + function.Name()
	}
	if function.Pkg() == nil {
		return function.Name()
	}
	return function.Pkg().Path() + "." + function.Name()
}

// FieldKey is a field of a struct type, which goes by its TypeKey.
type FieldKey struct{ Type, Field string }

// HasMethod reports whether t, or a pointer to it, has one of the methods.
func HasMethod(t types.Type, methods ...string) bool {
	return t != nil && slices.ContainsFunc(methods, func(name string) bool { return MethodOf(t, name) != nil })
}

// MethodOf returns the exported method of t, or of a pointer to it, or nil.
func MethodOf(t types.Type, name string) *types.Func {
	object, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	method, _ := object.(*types.Func)
	return method
}

// isClosable reports whether a value of type t refers to a channel, to C memory or to something with a Close.
func isClosable(t types.Type) bool {
	return Is[*types.Chan](t) || IsNative(t) || (Pointee(t) != nil || IsInterface(t)) && HasMethod(t, "Close")
}

// StreamMethod returns the method through which a reader or writer of this interface type is used, or "".
func StreamMethod(t types.Type) string {
	methods, ok := t.Underlying().(*types.Interface)
	if !ok {
		return ""
	}
	for method := range methods.Methods() {
		if name := method.Name(); slices.Contains(names.GoStreamMethods, name) {
			return name
		}
	}
	return ""
}

// IsLazy reports whether values of a type fetch their contents bit by bit, from whatever made them.
func IsLazy(typ types.Type) bool {
	return IsInterface(typ) && !HasMethod(typ, "LocalAddr") && HasMethod(typ, names.GoEndingMethods...) && HasMethod(typ, names.GoLazyMethods...)
}

// NeedsOpenHandle reports whether a method of an interface does work that a closed value cannot do.
func NeedsOpenHandle(method *types.Func) bool {
	name := method.Name()
	if slices.Contains(names.GoCursorMethods, name) {
		return true
	}
	if names.GoDelete.Starts(name) && method.Signature().Params().Len() == 0 {
		return false // it removes the thing itself, which is mostly closed first
	}
	return ReturnsError(method.Signature()) && names.GoStreamVerbs.Starts(name) && !names.GoErrorWord.In(name)
}

// pair stands for an array of two integers, such as the descriptors of a pipe.
var pair = types.NewStruct([]*types.Var{
	types.NewField(0, nil, "[0]", types.Typ[types.Int], false), types.NewField(0, nil, "[1]", types.Typ[types.Int], false),
}, nil)

// CopiedAs returns the fields of a type whose values are copied part by part.
func CopiedAs(typ types.Type) (*types.Struct, bool) {
	switch t := typ.Underlying().(type) {
	case *types.Struct:
		return t, true
	case *types.Array:
		return pair, t.Len() == 2 && t.Elem() == types.Typ[types.Int]
	}
	return nil, false
}

// IsOpenFromStart reports whether a type is that of a stream, a cursor or a transaction, which holds something as soon as it is made.
func IsOpenFromStart(typ types.Type) bool {
	isSession := HasMethod(typ, names.GoSessionMethods...) || HasMethod(typ, names.GoStreamMethods...)
	return isSession && !ReadsRecords(typ) || HasMethod(typ, "LocalAddr") || TypeKey(typ) == "net/http.Response"
}

// IsData reports whether the values of a type hold or yield what mostly comes from outside: bytes, a stream, or an HTTP message.
func IsData(typ types.Type) bool {
	return IsBytes(typ) || HasMethod(typ, "Read", "Scan") || isHTTPMessage(typ)
}

func isHTTPMessage(typ types.Type) bool {
	key := TypeKey(typ)
	return key == "net/http.Request" || key == "net/http.Response"
}
