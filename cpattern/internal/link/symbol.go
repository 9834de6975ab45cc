package link

import (
	"cmp"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/names"
)

// SymbolKind says what a name at file scope is.
type SymbolKind uint8

// Undeclared names come from headers that the project does not hold.
const (
	Undeclared SymbolKind = iota
	Callable
	Variable
	Constant
)

// Symbol is what a name means in one file.
type Symbol struct {
	Kind SymbolKind
	Name ir.Name
	// Key is the same wherever the same function or variable is meant.
	Key ir.Name

	Function  *Function     // nil when there is no body, or a model overrides it
	Signature *ir.Signature // of a Callable, when it is declared
	Model     *api.Function
	NoReturn  bool
	// Ambiguous says that the project defines it several times, and none is nearest.
	Ambiguous bool
	// Rivals are those definitions, if they are few.
	Rivals []*Function

	Global *ir.Global
	Unit   *Unit // that holds Global

	Value int64 // of a Constant
}

// Given returns what a call with that many arguments means. A body that takes others is for another build,
// or has parameters in a macro that is out of sight.
func (s *Symbol) Given(arguments int) *Symbol {
	if f := s.Function; f == nil || !f.Conditional && len(f.Params) > arguments || f.Variadic || len(f.Params) == 0 || len(f.Params) == arguments {
		return s
	}
	other := *s
	other.Function, other.Signature, other.NoReturn, other.Ambiguous = nil, nil, false, true
	return &other
}

// IsUnknown reports whether nothing is known of a callee but its name, and perhaps its prototype.
func (s *Symbol) IsUnknown() bool {
	return s.Function == nil && s.Model == nil && !s.Ambiguous && s.Kind != Variable
}

// maxRivals is how many equally near definitions are still compared.
const maxRivals = 4

// maxConstantChain bounds enumerators that are defined by other enumerators.
const maxConstantChain = 16

// Symbol returns what name means in the unit.
func (p *Program) Symbol(from *Unit, name ir.Name) *Symbol {
	return remember(from, symbolsOf, name, func() *Symbol {
		symbol := &Symbol{Name: name, Key: name}
		if p.resolveVariable(from, symbol) && symbol.Unit == from {
			return symbol
		}
		callable := Symbol{Name: name, Key: name}
		// Another program's variable may have the name of a library's function.
		if p.resolveCallable(from, &callable) && (symbol.Kind == Undeclared || callable.Function != nil && callable.Function.Unit == from ||
			callable.Model != nil && !p.seesVariable(from, name)) {
			*symbol = callable
		} else if value, known := p.constant(from, name, 0); known && (symbol.Kind == Undeclared || !p.includes(from, symbol.Unit)) {
			*symbol = Symbol{Kind: Constant, Name: name, Key: name, Value: value}
		} else if symbol.Kind == Undeclared && name == noneName {
			symbol.Kind = Constant
		}
		return symbol
	})
}

// noneName is Xlib's null handle, which is not spelled as a macro.
var noneName = ir.Hash("None")

// ModelOf returns the symbol's model: one that is written down, or one that the project's own use implies.
func (p *Program) ModelOf(symbol *Symbol) *api.Function {
	if symbol.Model == nil && symbol.Function == nil && !symbol.Ambiguous {
		return p.paired[symbol.Name]
	}
	return symbol.Model
}

// GlobalName returns the name of the variable with that key, or 0.
func (p *Program) GlobalName(key ir.Name) ir.Name {
	for i := range p.Units {
		unit := p.Unit(i)
		for _, global := range unit.Declared().Globals {
			if key == global.Name || key == Combine(unit.Path, global.Name) {
				return global.Name
			}
		}
	}
	return 0
}

// GlobalNames returns the name of each variable, by its key.
func (p *Program) GlobalNames() map[ir.Name]string {
	all := map[ir.Name]string{}
	for _, unit := range p.Units {
		for _, global := range unit.Declared().Globals {
			all[global.Name], all[Combine(unit.Path, global.Name)] = global.Name.String(), global.Name.String()
		}
	}
	for ender := range p.enders {
		all[p.libraryKey(ender)] = "the " + append(names.SplitC(ender.String()), "")[0] + " library"
	}
	return all
}

// AttributesOf returns those of the function, or of a prototype that makes it a constructor or a destructor.
func (p *Program) AttributesOf(function *Function) ir.Attributes {
	if function.Destructor || function.Constructor {
		return function.Attributes
	}
	for _, i := range function.Unit.hooks() {
		if declared := prototypes.at(function.Unit, i); declared.Name == function.Name {
			return declared.Attributes
		}
	}
	for unit, i := range p.offersOf(function.Name).named(ir.OfPrototype, function.Name) {
		if declared := prototypes.at(p.Units[unit], i); isHook(declared) && p.includes(function.Unit, p.Units[unit]) {
			return declared.Attributes
		}
	}
	return function.Attributes
}

func isHook(s *ir.Signature) bool { return s.Destructor || s.Constructor }

// hooks returns the indexes of the unit's prototypes of constructors and destructors.
func (u *Unit) hooks() []int32 {
	u.hooksOnce.Do(func() {
		for i := range u.Declared().Prototypes {
			if isHook(&u.Declared().Prototypes[i]) {
				u.hookPrototypes = append(u.hookPrototypes, int32(i))
			}
		}
	})
	return u.hookPrototypes
}

func (p *Program) isDefined(name ir.Name) bool {
	for range p.offersOf(name).named(ofFunction, name) {
		return true
	}
	return false
}

// Implementation returns the project's definition of a function, even one that a model overrides, or nil.
func (p *Program) Implementation(from *Unit, name ir.Name) *Function {
	definition, _ := find(p, definitions, from, name, func(*Function) reach { return everyone })
	return definition.item
}

// ModelNamed returns the model of the function with that name, or nil.
func (p *Program) ModelNamed(name ir.Name) *api.Function { return p.models[name] }

func (p *Program) resolveCallable(from *Unit, symbol *Symbol) bool {
	reachOf := func(f *Function) reach {
		switch {
		case f.Foreign && (f.Unit != from || !f.Static):
			return unusable
		case f.Static:
			return includers
		}
		return everyone
	}
	definition, ambiguous := find(p, definitions, from, symbol.Name, reachOf)
	if ambiguous {
		symbol.Rivals = p.rivals(from, symbol.Name, reachOf)
	}
	if prototype, _ := find(p, prototypes, from, symbol.Name, toIncluders); prototype.item != nil {
		symbol.Signature, symbol.NoReturn = prototype.item, prototype.item.NoReturn
	}
	symbol.Model, symbol.Ambiguous = p.models[symbol.Name], ambiguous
	if function := definition.item; function != nil && !ambiguous {
		// A file may give its own function the name of one from a library that it does not use.
		if symbol.Model != nil && p.overrides(function, symbol.Model) {
			symbol.Model = nil
		}
		symbol.Signature = &function.Signature
		symbol.NoReturn = symbol.NoReturn || function.NoReturn
		if symbol.Model == nil {
			symbol.Function, symbol.Key = function, function.Key
		}
	}
	symbol.Kind = Callable
	return symbol.Signature != nil || symbol.Model != nil || ambiguous
}

func (p *Program) rivals(from *Unit, name ir.Name, reachOf func(*Function) reach) (rivals []*Function) {
	for unit, i := range p.offersOf(name).named(ofFunction, name) {
		if rival := p.Units[unit].Functions[i]; p.rank(from, rival.Unit, reachOf(rival)) != 0 {
			if rivals = append(rivals, rival); len(rivals) > maxRivals {
				return nil
			}
		}
	}
	return rivals
}

func (p *Program) resolveVariable(from *Unit, symbol *Symbol) bool {
	found, ambiguous := find(p, variables, from, symbol.Name, func(g *ir.Global) reach {
		switch {
		case g.Extern:
			return unusable
		case g.Static:
			return includers
		}
		return everyone
	})
	if found.item != nil && !ambiguous {
		symbol.Key = Combine(found.unit.Path, symbol.Name)
	} else if found, _ = find(p, variables, from, symbol.Name, toIncluders); found.item == nil {
		return false
	}
	symbol.Kind, symbol.Global, symbol.Unit = Variable, found.item, found.unit
	return true
}

// seesVariable reports whether the unit includes a declaration of a variable by that name.
func (p *Program) seesVariable(from *Unit, name ir.Name) bool {
	found, _ := find(p, variables, from, name, toIncluders)
	return found.item != nil && p.Sees(from, found.unit)
}

func (p *Program) constant(from *Unit, name ir.Name, depth int) (int64, bool) {
	found, ambiguous := find(p, constants, from, name, toIncluders)
	if found.item == nil || ambiguous || found.item.Unknown || depth > maxConstantChain {
		return 0, false
	}
	if found.item.Base == 0 {
		return found.item.Offset, true
	}
	remember(from, enumeratorsOf, found.item.Base, func() bool { return true })
	base, known := p.constant(from, found.item.Base, depth+1)
	return base + found.item.Offset, known
}

// ModelOfKey returns the model, written down or implied, of the function with that Symbol.Key, or nil.
func (p *Program) ModelOfKey(key ir.Name) *api.Function { return cmp.Or(p.models[key], p.paired[key]) }

// IsGuessed reports whether the function's model comes only from its name, and from how the project uses it.
func (p *Program) IsGuessed(name ir.Name) bool { return p.models[name] == nil && p.paired[name] != nil }
