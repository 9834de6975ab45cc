package goengine

import (
	"go/types"
	"iter"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/model"
)

// expandedFor returns the settings with the wildcards in their models spelled out for what a package can call.
func (s Settings) expandedFor(pkg *types.Package) Settings {
	s.CModels = model.ExpandC(s.CModels, func(yield func(string) bool) {
		for _, name := range pkg.Scope().Names() {
			for _, prefix := range []string{"_Cfunc_", "_C2func_"} {
				if called, found := strings.CutPrefix(name, prefix); found && !yield(called) {
					return
				}
			}
		}
	})
	s.Models = model.ExpandGo(s.Models, func(yield func(string) bool) {
		seen := map[*types.Package]bool{pkg: true}
		for pending := []*types.Package{pkg}; len(pending) > 0; pending = pending[1:] {
			for name := range FunctionNames(pending[0]) {
				if !yield(name) {
					return
				}
			}
			for _, imported := range pending[0].Imports() {
				if !seen[imported] {
					seen[imported], pending = true, append(pending, imported)
				}
			}
		}
	})
	return s
}

// FunctionNames yields the names by which a model can mean the functions and methods of a package.
func FunctionNames(pkg *types.Package) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, name := range pkg.Scope().Names() {
			var members []string
			switch object := pkg.Scope().Lookup(name).(type) {
			case *types.Func:
				members = []string{name}
			case *types.TypeName:
				for _, method := range declaredMethods(object) {
					members = append(members, name+"."+method.Name())
				}
			}
			for _, member := range members {
				if !yield(pkg.Path() + "." + member) {
					return
				}
			}
		}
	}
}

// declaredMethods leaves out promoted ones, which go by the name of the type that declares them.
func declaredMethods(name *types.TypeName) (methods []*types.Func) {
	named, ok := name.Type().(*types.Named)
	if !ok {
		return nil
	}
	if contract, ok := named.Underlying().(*types.Interface); ok {
		return slices.Collect(contract.ExplicitMethods())
	}
	return slices.Collect(named.Methods())
}
