package engine

import "github.com/teardownlint/teardown/cpattern/internal/ir"

// Mentions reports, for each name, whether the program declares a function by it or refers to it, once macros are expanded.
func (a *Analysis) Mentions(names []string) map[string]bool {
	mentioned, wanted := map[string]bool{}, map[ir.Name]string{}
	for _, name := range names {
		mentioned[name], wanted[ir.Hash(name)] = false, name
	}
	meet := func(name ir.Name) {
		if text, found := wanted[name]; found {
			mentioned[text] = true
			delete(wanted, name)
		}
	}
	for _, unit := range a.Program.Units {
		if len(wanted) == 0 {
			break
		}
		for _, function := range unit.Functions {
			meet(function.Name)
		}
		for _, prototype := range unit.Declared().Prototypes {
			meet(prototype.Name)
		}
		for _, name := range a.results.Lookups(unit) {
			meet(name)
		}
	}
	return mentioned
}
