package link

import (
	"iter"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// What linking tells of the code that runs at shutdown: tables of functions, and the callbacks and ends of libraries.

// Row is an item in the initializer of a global: a function, or the address of another global.
type Row struct {
	Table, Field, Target ir.Name
	InArray              bool
}

// Wake pairs a function with an occasion on which a library calls back. The function is the callback, or the library's own that runs it.
type Wake struct{ Function, Occasion ir.Name }

// shutdown is the part of a Program that Connect fills from those.
type shutdown struct {
	rows      map[ir.Name][]Row
	tabled    map[ir.Name]bool
	callbacks map[ir.Name][]*Function
	// enders are the functions that end a library, and ended those libraries.
	enders map[ir.Name]bool
	ended  map[ir.Name]bool
	// destroyed are the paths of the global records that are given to a destructor.
	destroyed map[ir.Name]bool
}

func newShutdown() shutdown {
	return shutdown{
		rows: map[ir.Name][]Row{}, tabled: map[ir.Name]bool{}, callbacks: map[ir.Name][]*Function{},
		enders: map[ir.Name]bool{}, ended: map[ir.Name]bool{}, destroyed: map[ir.Name]bool{},
	}
}

func (p *Program) addEnder(name ir.Name) { p.enders[name], p.ended[p.libraryKey(name)] = true, true }

func (p *Program) connectShutdown(surveys []*Survey, classes *classifier) (digest ir.Name) {
	p.shutdown = newShutdown()
	for _, survey := range surveys {
		for _, path := range survey.Records {
			if !p.destroyed[path] {
				p.destroyed[path], digest = true, digest+Combine(path, 3)
			}
		}
		for _, row := range survey.Rows {
			p.rows[row.Table], p.tabled[row.Target] = append(p.rows[row.Table], row), true
		}
		for _, wake := range survey.Callbacks {
			if callback := p.Function(wake.Function); callback != nil {
				p.callbacks[wake.Occasion] = appendNew(p.callbacks[wake.Occasion], callback)
			}
		}
		for _, relay := range survey.Relays {
			p.callbacks[relay.Target] = append(p.callbacks[relay.Target], classes.gather(relay.Slot).Functions...)
		}
		for _, name := range survey.Enders {
			if !p.enders[name] {
				p.addEnder(name)
				digest += Combine(name, 2)
			}
		}
	}
	return digest
}

// libraryKey returns the key of a global that stands for the state of a function's library.
func (p *Program) libraryKey(function ir.Name) ir.Name {
	if m := p.models[function]; m != nil && m.Library != "" {
		return ir.Hash("library " + m.Library)
	}
	return ir.Hash("library " + append(names.SplitC(function.String()), "")[0])
}

// LibraryPart is what a function does to the state of its library.
type LibraryPart uint8

// The parts.
const (
	NoPart LibraryPart = iota
	StartsLibrary
	UsesLibrary
	EndsLibrary
)

// LibraryPartOf returns a key for the callee's library, if the project ends that somewhere, and the callee's part in it.
func (p *Program) LibraryPartOf(callee *Symbol) (ir.Name, LibraryPart) {
	if len(p.ended) == 0 || callee.Function != nil {
		return 0, NoPart
	}
	m := p.ModelOf(callee)
	if m != nil && model.IsSystemLibrary(m.Library) {
		return 0, NoPart
	}
	switch key := p.libraryKey(callee.Name); {
	case !p.ended[key]:
	case p.enders[callee.Name]:
		return key, EndsLibrary
	case names.StartsCLibrary(callee.Name.String()):
		return key, StartsLibrary
	case m != nil && m.Kind != model.Memory:
		return key, UsesLibrary
	}
	return 0, NoPart
}

// IsLibrary reports whether a key is one that LibraryPartOf gives.
func (p *Program) IsLibrary(key ir.Name) bool { return p.ended[key] }

// IsDestroyedRecord reports whether some step of shutdown gives the global record at that path to a destructor.
func (p *Program) IsDestroyedRecord(path ir.Name) bool { return p.destroyed[path] }

// EndsLibrary reports whether the function of that name ends a library.
func (p *Program) EndsLibrary(name ir.Name) bool { return p.enders[name] }

// Callbacks returns the functions that a library calls on an occasion.
func (p *Program) Callbacks(occasion ir.Name) []*Function { return p.callbacks[occasion] }

// Occasion returns on which occasion a library calls back when the function calls that one of it, or 0.
func (f *Function) Occasion(callee ir.Name) ir.Name {
	if i := slices.IndexFunc(f.Wakes, func(w Wake) bool { return w.Function == callee }); i >= 0 {
		return f.Wakes[i].Occasion
	}
	return 0
}

// Rows yields those of all globals, in no order.
func (p *Program) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, rows := range p.rows {
			for _, row := range rows {
				if !yield(row) {
					return
				}
			}
		}
	}
}

// Cell returns the function that the initializer of a global record puts in a field, or nil.
func (p *Program) Cell(table, field ir.Name) *Function {
	for _, row := range p.rows[table] {
		if row.Field == field && !row.InArray {
			return p.Function(row.Target)
		}
	}
	return nil
}

// IsTabled reports whether the initializer of some global has the function.
func (p *Program) IsTabled(function *Function) bool { return p.tabled[function.Key] }

// Column returns, in order, the functions that a global array holds in a field of its elements or of what they point to.
// With no field, the elements are the functions.
func (p *Program) Column(table, field ir.Name) (functions []*Function) {
	for _, row := range p.rows[table] {
		items := p.rows[row.Target]
		if p.Function(row.Target) != nil {
			items = []Row{row}
		}
		for _, item := range items {
			if function := p.Function(item.Target); function != nil && item.Field == field && row.InArray {
				functions = append(functions, function)
			}
		}
	}
	return functions
}

// Dispatched returns the classes of the pointers that the function calls through.
func (f *Function) Dispatched() (classes []*Class) {
	for _, d := range f.dispatches {
		classes = append(classes, d.class)
	}
	return classes
}

// Named returns the functions that it calls by name, and those that it mentions otherwise.
func (f *Function) Named() (called, taken []*Function) {
	return f.edges[directEdges], f.edges[otherEdges][:f.taken]
}

// SureCallees returns those of the Callees that a call is bound to reach: by name, as a pointer's one target, or as the rows of a table.
func (p *Program) SureCallees(f *Function) []*Function {
	callees := slices.Concat(f.edges[directEdges], f.edges[soleEdges])
	if len(f.edges[otherEdges]) > f.taken && slices.ContainsFunc(f.Globals, func(key ir.Name) bool { return len(p.rows[key]) > 0 && p.rows[key][0].InArray }) {
		callees = append(callees, f.edges[otherEdges][f.taken:]...)
	}
	return slices.DeleteFunc(callees, func(callee *Function) bool { return callee.Order >= f.Order })
}

// IsMain reports whether the function is a program's main.
func (f *Function) IsMain() bool { return f.Name == mainName }

// noteRow is for a value in the initializer of a global.
func (s *surveyor) noteRow(slot Slot, value ir.ExprID) {
	row := Row{Table: s.Program.Symbol(s.Unit, s.global.Name).Key, InArray: s.Program.Expand(s.Unit, s.global.Type).Outer() == ir.Array}
	if slot.Record != 0 {
		row.Field = slot.Name
	}
	e := s.Expr(s.Uncast(value))
	if value = s.Uncast(value); e.Op == ir.OpAddr {
		value = e.X
	}
	if symbol := s.Symbol(value); symbol != nil && (symbol.Function != nil || symbol.Kind == Variable && e.Op == ir.OpAddr && row.InArray) {
		row.Target = symbol.Key
		s.survey.Rows = append(s.survey.Rows, row)
	}
}

// noteLibraryCall is for any call, and learns most from those of functions with no body.
func (s *surveyor) noteLibraryCall(call *ir.Expr, refs *References) {
	symbol := s.Symbol(s.Callee(call))
	if symbol != nil && call.Value == 1 {
		s.noteRecord(symbol, s.Code.List(call)[0], refs)
	}
	if symbol == nil || symbol.Function != nil || symbol.Kind == Variable || symbol.Ambiguous || symbol.Model != nil && model.IsSystemLibrary(symbol.Model.Library) {
		return
	}
	words, known := s.words[symbol.Name]
	if !known {
		words = names.SplitC(symbol.Name.String())
		s.words[symbol.Name] = words
	}
	// A library that has a table says there which function ends it, as many can be used again afterwards.
	if m := symbol.Model; m != nil && m.EndsLibrary || m == nil && call.Value == 0 && len(words) > 1 && names.EndsCLibrary(words) && !s.Program.tables[words[0]] {
		s.survey.Enders = appendNew(s.survey.Enders, symbol.Name)
		refs.Cleared = appendNew(refs.Cleared, s.Program.libraryKey(symbol.Name))
	}
	if len(words) < 2 {
		return
	}
	occasion := func(wake names.CWake) ir.Name { return Combine(ir.Hash(words[0]), ir.Name(wake)) }
	if wake := names.CWakes(words); wake != names.NoWake {
		refs.Wakes = appendNew(refs.Wakes, Wake{symbol.Name, occasion(wake)})
	}
	for _, arg := range s.Code.List(call) {
		if arg = s.Uncast(arg); s.Expr(arg).Op == ir.OpAddr {
			arg = s.Expr(arg).X
		}
		wake := names.CTakesCallback(words)
		if wake == names.NoWake {
			break
		}
		if callback := s.Symbol(arg); callback != nil && callback.Function != nil {
			s.survey.Callbacks = appendNew(s.survey.Callbacks, Wake{callback.Key, occasion(wake)})
		} else if e := s.Expr(arg); e.Op == ir.OpLocal && mayBeFunctionPointer(s.TypeOf(arg)) {
			s.survey.Relays = appendNew(s.survey.Relays, Binding{Slot: s.LocalSlot(e.X), Target: occasion(wake)})
		}
	}
}

// noteClearing is for an assignment, which may set a pointer that is reached from a global to null.
func (s *surveyor) noteClearing(assign *ir.Expr, refs *References) {
	if value := s.Expr(s.Uncast(assign.Y)); value.Op != ir.OpInt || value.Value != 0 || s.TypeOf(assign.X).Outer() != ir.Pointer {
		return
	}
	root := assign.X
	for op := s.Expr(root).Op; op == ir.OpMember || op == ir.OpArrow; op = s.Expr(root).Op {
		root = s.Expr(root).X
	}
	if symbol := s.Symbol(root); symbol != nil && symbol.Kind == Variable && names.IsCShutdown(s.Function.Name.String()) {
		refs.Cleared = appendNew(refs.Cleared, symbol.Key)
	}
}

// noteRecord is for the only argument of a call, which may be a destructor's of a global record.
func (s *surveyor) noteRecord(callee *Symbol, arg ir.ExprID, refs *References) {
	address := s.Expr(s.Uncast(arg))
	if address.Op != ir.OpAddr || callee.Model != nil {
		return
	}
	global, path := s.pathOf(address.X)
	if global != 0 && s.TypeOf(address.X).Shape == 0 && names.DestroysCRecord(callee.Name.String()) && names.IsCShutdown(s.Function.Name.String()) {
		s.survey.Records, refs.Cleared = appendNew(s.survey.Records, path), appendNew(refs.Cleared, global)
	}
}

// pathOf returns the global that an expression is, or is a member of, and the way from there.
func (s *surveyor) pathOf(id ir.ExprID) (global, path ir.Name) {
	if e := s.Expr(id); e.Op == ir.OpMember {
		global, path = s.pathOf(e.X)
		return global, Combine(path, e.Name())
	}
	if symbol := s.Symbol(id); symbol != nil && symbol.Kind == Variable {
		return symbol.Key, symbol.Key
	}
	return 0, 0
}
