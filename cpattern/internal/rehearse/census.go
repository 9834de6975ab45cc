package rehearse

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/layout"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/names"
)

// census is what takes a pass over the whole program. Each part is made when first needed.
type census struct {
	callers [][]*link.Function // as Program.Functions
	// These are by a global's key, and then by records.
	openers, freers, destructors map[ir.Name][]*link.Function
}

// manyCallers is as many as are listed.
const manyCallers = 4

// callersOf returns the first functions outside the tests that name one.
func (s *Stage) callersOf(function *link.Function) []*link.Function {
	if s.callers == nil {
		s.callers = make([][]*link.Function, len(s.Program.Functions))
		for _, unit := range s.Program.Units {
			if !layout.IsTest(unit.Name) {
				s.noteCallers(unit)
			}
		}
	}
	return s.callers[function.Order]
}

func (s *Stage) noteCallers(unit *link.Unit) {
	for _, caller := range unit.Functions {
		called, taken := caller.Named()
		for _, callees := range [...][]*link.Function{called, taken} {
			for _, callee := range callees {
				if list := &s.callers[callee.Order]; len(*list) < manyCallers && !caller.Alternative {
					*list = append(*list, caller)
				}
			}
		}
	}
}

// callsOf counts the places that call a function, up to manyCallers. Those in functions that set up may be left out, as their cleanup.
func (s *Stage) callsOf(function *link.Function, withSetUp bool) (calls int) {
	callers := s.callersOf(function)
	if len(callers) == manyCallers {
		return manyCallers
	}
	for _, caller := range callers {
		if roles := s.rolesOf(caller.Name); !withSetUp && roles.Has(names.RoleSetsUp) && !roles.Has(names.RoleTearsDown) {
			continue
		}
		own := 0
		for _, c := range s.scriptOf(caller).calls {
			if c.symbol != nil && c.symbol.Function == function {
				own++
			}
		}
		calls += max(own, 1)
	}
	return calls
}

// isNearMain reports whether main calls the function, itself or through so many others with few callers.
func (s *Stage) isNearMain(function *link.Function, between int) bool {
	callers := s.callersOf(function)
	return len(callers) < manyCallers && slices.ContainsFunc(callers, func(caller *link.Function) bool {
		return caller.IsMain() || between > 0 && s.isNearMain(caller, between-1)
	})
}

// openersOf returns the functions that name a global, and are named as if they set something up.
func (s *Stage) openersOf(global ir.Name) []*link.Function {
	if s.openers == nil {
		s.openers = map[ir.Name][]*link.Function{}
		for _, f := range s.Program.Functions {
			if !f.Alternative {
				for _, named := range f.Globals {
					s.openers[named] = append(s.openers[named], f)
				}
			}
		}
	}
	return s.withRole(s.openers[global], names.RoleSetsUp)
}

// withRole is applied last, as a warm run has to read each name from the cache.
func (s *Stage) withRole(functions []*link.Function, role names.CRoles) (chosen []*link.Function) {
	for _, f := range functions {
		if s.rolesOf(f.Name).Has(role) {
			chosen = append(chosen, f)
		}
	}
	return chosen
}

// freersOf returns the functions that are named as if they freed a record, and take nothing else.
func (s *Stage) freersOf(record ir.Name) []*link.Function {
	if s.freers == nil {
		s.freers = map[ir.Name][]*link.Function{}
		for _, f := range s.Program.Functions {
			if len(f.Params) == 1 && !f.Alternative {
				of := s.Program.Expand(f.Unit, f.Params[0]).Base
				s.freers[of] = append(s.freers[of], f)
			}
		}
	}
	return s.withRole(s.freers[record], names.RoleFrees)
}

// destructorsOf returns the functions of one parameter that the tables of a class system hold as a record's destructors.
func (s *Stage) destructorsOf(record ir.Name) []*link.Function {
	if s.destructors == nil {
		s.destructors = map[ir.Name][]*link.Function{}
		for row := range s.Program.Rows() {
			if f := s.Program.Function(row.Target); f != nil && len(f.Params) == 1 && s.rolesOf(row.Field).Has(names.RoleEndsInPlace) {
				of := recordAt(s.Program.Expand(f.Unit, f.Params[0]))
				s.destructors[of] = append(s.destructors[of], f)
			}
		}
		delete(s.destructors, 0)
		for _, functions := range s.destructors {
			slices.SortFunc(functions, func(x, y *link.Function) int { return x.Order - y.Order })
		}
	}
	return s.destructors[record]
}
