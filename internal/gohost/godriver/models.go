package godriver

import (
	"go/types"
	"strings"

	"github.com/teardownlint/teardown/internal/model"
)

// matchModels tells, for each modelled name that belongs to the package, whether it has such a function.
func matchModels(pkg *types.Package, models []model.GoFunction) map[string]bool {
	matched := map[string]bool{}
	for _, function := range models {
		for _, name := range function.Names {
			if member, found := strings.CutPrefix(model.GoName(name), pkg.Path()+"."); found && !strings.Contains(member, "/") {
				matched[name] = hasFunction(pkg, member)
			}
		}
	}
	return matched
}

func hasFunction(pkg *types.Package, member string) bool {
	name, method, isMethod := strings.Cut(member, ".")
	object := pkg.Scope().Lookup(name)
	if _, isType := object.(*types.TypeName); isType && isMethod {
		// A promoted method goes by the name of the type that declares it.
		selected, path, _ := types.LookupFieldOrMethod(object.Type(), true, pkg, method)
		_, isFunction := selected.(*types.Func)
		return isFunction && len(path) == 1
	}
	_, isFunction := object.(*types.Func)
	return isFunction && !isMethod
}
