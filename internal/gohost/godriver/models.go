package godriver

import (
	"go/types"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine"
	"github.com/teardownlint/teardown/internal/model"
)

// matchModels tells, for each modelled name that belongs to the package, whether it has such a function.
func matchModels(pkg *types.Package, models []model.GoFunction) map[string]bool {
	matched := map[string]bool{}
	for _, function := range models {
		for _, name := range function.Names {
			member, found := strings.CutPrefix(model.GoName(name), pkg.Path()+".")
			isOwn := found && !strings.Contains(member, "/")
			if !isOwn && !model.HasWildcard(name) {
				continue
			}
			if has := slices.ContainsFunc(slices.Collect(goengine.FunctionNames(pkg)), model.Matcher(name)); has || isOwn {
				matched[name] = has
			}
		}
	}
	return matched
}
