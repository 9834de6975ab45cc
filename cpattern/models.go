package cpattern

import (
	"iter"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/engine"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/model"
)

// modelled tells, for each name in the user's models, whether the program has such a function.
func (o *Options) modelled(files []*ir.File, analysis *engine.Analysis) map[string]bool {
	var names []string
	for _, function := range o.Models {
		names = append(names, function.Names...)
	}
	matched := analysis.Mentions(slices.DeleteFunc(slices.Clone(names), model.HasWildcard))
	for _, name := range names {
		if model.HasWildcard(name) {
			matched[name] = slices.ContainsFunc(slices.Collect(functionNames(files)), model.Matcher(name))
		}
	}
	return matched
}

// changesMentions reports whether an edit may have changed what modelled says.
func (o *Options) changesMentions(before, after *ir.File) bool {
	for _, function := range o.Models {
		for _, name := range function.Names {
			mentions := func(f *ir.Function) bool { return slices.Contains(f.Symbols, ir.Hash(name)) }
			if slices.ContainsFunc(before.Functions, mentions) != slices.ContainsFunc(after.Functions, mentions) {
				return true
			}
		}
	}
	return false
}

// functionNames yields all that a wildcard in a model can stand for: what is defined, declared or referred to.
func functionNames(files []*ir.File) iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[ir.Name]bool{}
		for _, file := range files {
			var names []ir.Name
			for _, prototype := range file.Declared().Prototypes {
				names = append(names, prototype.Name)
			}
			for _, function := range file.Functions {
				names = append(append(names, function.Name), function.Symbols...)
			}
			for _, name := range names {
				if !seen[name] && !yield(name.String()) {
					return
				}
				seen[name] = true
			}
		}
	}
}
