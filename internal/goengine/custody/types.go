package custody

import (
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/names"
)

// Types remembers how the values of each type are released.
type Types struct{ releasers map[types.Type]*types.Func }

// Releaser returns the method that releases a value of a type, or nil.
func (t *Types) Releaser(typ types.Type) *types.Func {
	if typ == nil || shape.NamedOf(typ) == nil && !shape.IsInterface(typ) || shape.IsError(typ) {
		return nil
	}
	method, known := t.releasers[typ]
	if !known {
		if t.releasers == nil {
			t.releasers = map[types.Type]*types.Func{}
		}
		method = findReleaser(typ)
		t.releasers[typ] = method
	}
	return method
}

func findReleaser(typ types.Type) *types.Func {
	var pkg *types.Package
	if name := shape.NamedOf(typ); name != nil {
		pkg = name.Pkg()
	}
	for _, list := range [...][]string{names.GoReleasingMethods, names.GoStoppingMethods} {
		for _, name := range list {
			object, _, _ := types.LookupFieldOrMethod(typ, true, pkg, name)
			// One that returns more than an error does something else, as Discard of a bufio.Reader does.
			if method, ok := object.(*types.Func); ok && takesNoObject(method.Signature()) &&
				(method.Signature().Results().Len() == 0 || shape.IsError(shape.FirstResult(method.Signature()))) {
				return method
			}
		}
	}
	return nil
}

// takesNoObject rules out a method that ends its argument, and not its receiver.
func takesNoObject(signature *types.Signature) bool {
	if signature.Params().Len() != 1 {
		return signature.Params().Len() == 0
	}
	typ := signature.Params().At(0).Type()
	return signature.Variadic() || shape.IsError(typ) || shape.TypeKey(typ) == "context.Context" || shape.Is[*types.Basic](typ)
}

// CanRelease reports whether whoever has a value of a type can release it, or its body.
func (t *Types) CanRelease(typ types.Type) bool { return t.Releaser(typ) != nil || IsResponse(typ) }

// IsResource reports whether a type has one of the methods that only resources have.
func (t *Types) IsResource(typ types.Type) bool {
	releaser := t.Releaser(typ)
	return releaser != nil && slices.Contains(names.GoReleasingMethods, releaser.Name())
}

// hides reports whether a type is an interface that gives some other use of a value than its release.
func (t *Types) hides(typ types.Type) bool {
	return shape.IsInterface(typ) && typ.Underlying().(*types.Interface).NumMethods() > 0 && !t.CanRelease(typ)
}

// IsResponse reports whether a type is an HTTP response, which is released through its body.
func IsResponse(typ types.Type) bool {
	name := shape.NamedOf(typ)
	return name != nil && name.Name() == "Response" && shape.TypeKey(typ) == "net/http.Response"
}

// IsCleanup reports whether a type is that of a function which could release something.
// The cancel function of a context is left to go vet.
func IsCleanup(typ types.Type) bool {
	signature, ok := typ.Underlying().(*types.Signature)
	return ok && signature.Params().Len() == 0 && shape.TypeKey(typ) != "context.CancelFunc" &&
		(signature.Results().Len() == 0 || shape.IsError(shape.FirstResult(signature)))
}
