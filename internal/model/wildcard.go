package model

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

// HasWildcard reports whether a modelled name stands for many. The star of a pointer receiver is none.
func HasWildcard(name string) bool { return strings.Contains(GoName(name), "*") }

// Matcher returns a test for the names that a modelled one stands for. A * is any run of characters within one identifier.
func Matcher(name string) func(string) bool {
	expression := strings.ReplaceAll(regexp.QuoteMeta(GoName(name)), `\*`, `[^./]*`)
	return regexp.MustCompile("^" + expression + "$").MatchString
}

// ExpandC replaces the wildcards in models by those of the program's names that they match.
func ExpandC(models []CFunction, names iter.Seq[string]) []CFunction {
	return expand(models, func(f *CFunction) *[]string { return &f.Names }, names)
}

// ExpandGo is ExpandC for Go, whose names have the form that GoName gives.
func ExpandGo(models []GoFunction, names iter.Seq[string]) []GoFunction {
	return expand(models, func(f *GoFunction) *[]string { return &f.Names }, names)
}

// expand gives a function the model that spells out its name, or else the first whose wildcard matches.
func expand[F any](models []F, namesOf func(*F) *[]string, names iter.Seq[string]) []F {
	type wildcard struct {
		matches func(string) bool
		names   *[]string
	}
	var wildcards []wildcard
	taken, expanded := map[string]bool{}, slices.Clone(models)
	for i := range expanded {
		own := namesOf(&expanded[i])
		for _, name := range *own {
			if taken[GoName(name)] = true; HasWildcard(name) {
				wildcards = append(wildcards, wildcard{Matcher(name), own})
			}
		}
		*own = slices.DeleteFunc(slices.Clone(*own), HasWildcard)
	}
	if wildcards == nil {
		return models
	}
	for name := range names {
		if at := slices.IndexFunc(wildcards, func(w wildcard) bool { return w.matches(name) }); at >= 0 && !taken[name] {
			taken[name] = true
			*wildcards[at].names = append(*wildcards[at].names, name)
		}
	}
	for _, w := range wildcards {
		slices.Sort(*w.names)
	}
	return slices.DeleteFunc(expanded, func(f F) bool { return len(*namesOf(&f)) == 0 })
}
