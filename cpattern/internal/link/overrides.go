package link

import (
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/model"
)

// ownLibraryFrom is how many of a table's functions a project must define to be taken for that library.
// Fewer are namesakes, or stand in for what an old version lacks.
const ownLibraryFrom = 5

// findOwnLibraries finds the tables that describe the project itself. Their bodies mostly only call a driver.
func (p *Program) findOwnLibraries() (libraries []string) {
	defined := map[string]int{}
	for name, m := range p.models {
		if m.Library != "" && p.isDefined(name) {
			if defined[m.Library]++; defined[m.Library] == ownLibraryFrom {
				libraries = append(libraries, m.Library)
			}
		}
	}
	return libraries
}

func (p *Program) adoptLibraries(own []string) {
	p.tables, p.ownLibraries = map[string]bool{}, map[string]bool{}
	for _, m := range p.models {
		p.tables[m.Prefix] = true
	}
	for _, library := range own {
		p.ownLibraries[library] = true
		p.ownDigest += ir.Hash(library)
	}
}

// overrides reports whether a body counts for more than the model of the same name.
func (p *Program) overrides(function *Function, m *api.Function) bool {
	switch {
	case m.FromUser:
		return false
	case function.Static:
		return !function.Unit.Header
	}
	if model.IsSystemLibrary(m.Library) {
		return takesOwnRecord(function, m)
	}
	return !p.ownLibraries[m.Library]
}

// takesOwnRecord tells a namesake of a system's release from a replacement. The system's take a
// typedef, or a record that they are named after, as freeaddrinfo does.
func takesOwnRecord(function *Function, m *api.Function) bool {
	if !m.Releases.IsSet() || m.Releases.Index() < 0 || m.Releases.Index() >= len(function.Params) {
		return false
	}
	t := function.Params[m.Releases.Index()]
	tag := strings.ToLower(t.Base.String())
	return t.Kind == ir.Struct && !strings.Contains(function.Name.String(), tag[strings.LastIndexAny(tag, "_ ")+1:])
}

// forArm returns what a function's name means to a caller in another #if arm than the preferred one.
func forArm(symbol *Symbol, caller *Function) *Symbol {
	callee := symbol.Function
	if callee == nil || callee.Unit != caller.Unit || len(callee.versions) == 0 {
		return symbol
	}
	versions := callee.versions
	if caller.Foreign {
		versions = slices.DeleteFunc(slices.Clone(versions), func(f *Function) bool { return !f.Foreign })
	}
	meant := *symbol
	switch own := slices.DeleteFunc(slices.Clone(caller.versions), func(f *Function) bool { return caller.Foreign && !f.Foreign }); {
	case len(versions) == 0, !caller.Foreign && len(own) != len(versions):
		return symbol
	case len(versions) == 1:
		meant.Function = versions[0]
	case len(own) == len(versions):
		meant.Function = versions[slices.Index(own, caller)]
	default:
		meant.Function, meant.Ambiguous = nil, true
		return &meant
	}
	meant.Key, meant.Signature, meant.NoReturn = meant.Function.Key, &meant.Function.Signature, meant.Function.NoReturn
	return &meant
}

// forPlatform keeps a caller that only another platform compiles from a body in another file, if some file has one for other platforms.
func (p *Program) forPlatform(symbol *Symbol, caller *Function) *Symbol {
	if !caller.Foreign || symbol.Function == nil || symbol.Function.Unit == caller.Unit || symbol.Function.Static {
		return symbol
	}
	for unit, i := range p.offersOf(symbol.Name).named(ofFunction, symbol.Name) {
		if twin := p.Unit(int(unit)).Functions[i]; !twin.Static && (twin.Foreign || slices.ContainsFunc(twin.versions, func(f *Function) bool { return f.Foreign })) {
			other := *symbol
			other.Function, other.Ambiguous = nil, true
			return &other
		}
	}
	return symbol
}
