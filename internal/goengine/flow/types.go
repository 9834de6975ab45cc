package flow

import (
	"go/types"
	"slices"
	"strings"
	"unicode"
)

var errorType = types.Universe.Lookup("error").Type()

func isError(t types.Type) bool { return t != nil && types.Unalias(t) == errorType }

// returnsError reports whether the last result is an error.
func returnsError(signature *types.Signature) bool {
	results := signature.Results()
	return results.Len() > 0 && isError(results.At(results.Len()-1).Type())
}

// isTracked reports whether a field of this type can be a handle, lead to one, or guard one.
func isTracked(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&(types.IsFloat|types.IsComplex|types.IsString) == 0
	case *types.Array:
		return false
	}
	return true
}

// isReference reports whether a value of this type can point to something that may change.
func isReference(t types.Type) bool {
	if t == nil {
		return true
	}
	basic, ok := t.Underlying().(*types.Basic)
	return !ok || basic.Kind() == types.UnsafePointer
}

func is[T types.Type](t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(T)
	return ok
}

func isBasic(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

func isUnsafePointer(t types.Type) bool {
	return t != nil && t.Underlying() == types.Typ[types.UnsafePointer]
}

// pointee returns what t points to, or nil.
func pointee(t types.Type) types.Type {
	if t != nil {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			return pointer.Elem()
		}
	}
	return nil
}

// structAt returns the struct that t points to.
func structAt(t types.Type) (*types.Struct, bool) {
	if element := pointee(t); element != nil {
		fields, ok := element.Underlying().(*types.Struct)
		return fields, ok
	}
	return nil, false
}

// namedOf returns the name of t, or of what t points to.
func namedOf(t types.Type) *types.TypeName {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj()
	}
	return nil
}

// typeKey returns "path.Type" for a named type or a pointer to one, and otherwise "".
func typeKey(t types.Type) string {
	if name := namedOf(t); name != nil && name.Pkg() != nil {
		return name.Pkg().Path() + "." + name.Name()
	}
	return ""
}

// FunctionKey returns "path.Function" or "path.Type.Method".
func FunctionKey(function *types.Func) string {
	if receiver := function.Signature().Recv(); receiver != nil {
		return typeKey(receiver.Type()) + "." + function.Name()
	}
	if function.Pkg() == nil {
		return function.Name()
	}
	return function.Pkg().Path() + "." + function.Name()
}

// isCPointer reports whether t points to a type that cgo declares.
func isCPointer(t types.Type) bool {
	name := namedOf(pointee(t))
	return name != nil && strings.HasPrefix(name.Name(), "_Ctype_")
}

func isNative(t types.Type) bool { return isCPointer(t) || isUnsafePointer(t) }

func hasMethod(t types.Type, names ...string) bool {
	return t != nil && slices.ContainsFunc(names, func(name string) bool {
		object, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
		_, ok := object.(*types.Func)
		return ok
	})
}

// streamMethod returns the method through which a reader or writer of this interface type is used, or "".
func streamMethod(t types.Type) string {
	methods, ok := t.Underlying().(*types.Interface)
	if !ok {
		return ""
	}
	for method := range methods.Methods() {
		switch name := method.Name(); name {
		case "Read", "Write", "ReadAt", "WriteAt", "Accept":
			return name
		}
	}
	return ""
}

// words splits an identifier at underscores and changes of case, and lowers it.
func words(name string) []string {
	var parts []string
	letters := []rune(name)
	start := 0
	for i := 0; i <= len(letters); i++ {
		separator := i == len(letters) || !unicode.IsLetter(letters[i])
		hump := !separator && i > start && unicode.IsUpper(letters[i]) &&
			(unicode.IsLower(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1]))
		if (separator || hump) && i > start {
			parts = append(parts, strings.ToLower(string(letters[start:i])))
		}
		if separator {
			start = i + 1
		} else if hump {
			start = i
		}
	}
	return parts
}

func hasWord(name string, wanted ...string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return slices.Contains(wanted, word) })
}

// IsCloseName reports whether a function's name says that it ends something. The name only
// chooses where to look: what is closed always comes from a body or a model.
func IsCloseName(name string) bool {
	for _, verb := range [...]string{"close", "release", "free", "destroy", "dispose", "shutdown", "finalize", "commit", "rollback", "discard", "unmap"} {
		if len(name) >= len(verb) && strings.EqualFold(name[:len(verb)], verb) {
			return len(name) == len(verb) || !unicode.IsLower(rune(name[len(verb)]))
		}
	}
	return false
}

const booleans = types.IsBoolean

func isInterface(t types.Type) bool {
	_, isParameter := types.Unalias(t).(*types.TypeParam)
	return !isParameter && is[*types.Interface](t)
}
