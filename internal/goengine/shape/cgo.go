package shape

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// CName returns the name of the C function behind a wrapper that cgo wrote.
func CName(name string) (string, bool) {
	if rest, ok := strings.CutPrefix(name, "_Cfunc_"); ok {
		return rest, true
	}
	return strings.CutPrefix(name, "_C2func_")
}

// IsCgoGlue reports whether cgo wrote the function.
func IsCgoGlue(name string) bool {
	return strings.HasPrefix(name, "_C") || strings.HasPrefix(name, "_cgo")
}

// isCgoOutput knows cgo's files by their names in the build cache, and under go vet.
func isCgoOutput(file string) bool {
	return !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, ".cgo1.go")
}

// IsCPointer reports whether t points to a type that cgo declares.
func IsCPointer(t types.Type) bool {
	name := NamedOf(Pointee(t))
	return name != nil && strings.HasPrefix(name.Name(), "_Ctype_")
}

// IsNative reports whether a value of type t may point to C memory.
func IsNative(t types.Type) bool { return IsCPointer(t) || IsUnsafePointer(t) }

// IsCText reports whether t is *C.char.
func IsCText(t types.Type) bool {
	name := NamedOf(Pointee(t))
	return name != nil && name.Name() == "_Ctype_char"
}

// cgoWrapperPos returns the start of the call for which cgo wrote a closure, or no position.
func cgoWrapperPos(function *ssa.Function) token.Pos {
	for range 2 { // a deferred call takes two closures
		literal, ok := function.Syntax().(*ast.FuncLit)
		if !ok || len(literal.Body.List) == 0 {
			break
		}
		first := ""
		ast.Inspect(literal.Body.List[0], func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok && first == "" {
				first = name.Name
			}
			return first == ""
		})
		if !strings.HasPrefix(first, "_cgo") {
			break
		}
		if first != "_cgoCheckPointer" {
			return literal.Pos()
		}
		function = function.Parent()
	}
	return token.NoPos
}

// CallsC reports whether a function, or a closure in it, calls C itself.
func (p *Package) CallsC(function *ssa.Function) (found bool) {
	if p.Types.Scope().Lookup("_Cgo_ptr") == nil { // which cgo writes into every package
		return false
	}
	EachInstruction(function, func(instruction ssa.Instruction) {
		if call, ok := instruction.(*ssa.Call); ok && !found && call.Call.StaticCallee() != nil {
			_, found = CName(call.Call.StaticCallee().Name())
		}
	})
	return found
}
