package link

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/names"
)

// Survey is what linking needs from the code of one file. It is plain data, so it can be cached.
type Survey struct {
	Functions []References // as Unit.Functions
	Bindings  []Binding
	Flows     []Flow
	Handovers []Handover
	Rows      []Row
	Callbacks []Wake
	Relays    []Binding // pointers that are given to a library as callbacks, each with the occasion as its Target
	Enders    []ir.Name // the functions that end a library
	Records   []ir.Name // the paths of the global records that are given to a destructor
}

// References are the functions that a function may call, and the globals that it names.
type References struct {
	Called []ir.Name // Function.Key
	Taken  []ir.Name // whose address it takes
	Slots  []Slot    // that it calls through
	Reach
}

// Reach is what a function itself does that bears on shutdown.
type Reach struct {
	Globals []ir.Name // the keys of those that it names
	// Cleared are the libraries that it ends and, if it is named for shutdown, the globals in which it sets a pointer to null.
	Cleared []ir.Name
	Wakes   []Wake
}

// Survey reads the unit's code. Units may be surveyed in parallel.
func (p *Program) Survey(unit *Unit, scope *Scope) *Survey {
	s := surveyor{Scope: scope, survey: &Survey{Functions: make([]References, len(unit.Functions))}, roles: map[ir.Name]names.CRole{}, words: map[ir.Name][]string{}}
	scope.reset(p, unit, unit.Inits())
	for i := range unit.Declared().Globals {
		s.global = &unit.Declared().Globals[i]
		if slot := (Slot{Name: p.Symbol(unit, s.global.Name).Key}); s.global.Type.Kind == ir.Typeof {
			s.bind(slot, ir.Type{}, s.global.Init)
		} else if s.global.Init != 0 {
			s.initializer(slot, s.Expand(s.global.Type), s.global.Init)
		}
	}
	s.global = nil
	for i, function := range unit.Functions {
		body := scope.Load(function)
		scope.Enter(p, function, body)
		s.function(&s.survey.Functions[i])
		s.bindResults(body)
		s.bindStatics()
		s.handovers(body)
	}
	return s.survey
}

type surveyor struct {
	*Scope
	survey *Survey
	global *ir.Global // whose initializer is being read
	roles  map[ir.Name]names.CRole
	words  map[ir.Name][]string
	open   []release
	called []bool // by expression
}

func (s *surveyor) function(refs *References) {
	// Operands come first, so going backwards meets a call before the name that it calls.
	called := append(s.called[:0], make([]bool, len(s.Code.Exprs))...)
	s.called = called
	for id := ir.ExprID(len(s.Code.Exprs) - 1); id > 0; id-- {
		switch e := s.Expr(id); e.Op {
		case ir.OpCall:
			callee := s.Callee(e)
			called[callee] = true
			if slot, ok := s.Holder(callee); ok {
				refs.Slots = appendNew(refs.Slots, slot)
			}
			s.bindArguments(e)
			s.noteLibraryCall(e, refs)
		case ir.OpSymbol:
			if symbol := s.Symbol(id); symbol.Kind == Variable {
				refs.Globals = appendNew(refs.Globals, symbol.Key)
			}
			if target := s.Symbol(id).Function; target != nil && called[id] {
				refs.Called = appendNew(refs.Called, target.Key)
			} else if target != nil {
				refs.Taken = appendNew(refs.Taken, target.Key)
			}
			for _, rival := range s.Symbol(id).Rivals {
				refs.Taken = appendNew(refs.Taken, rival.Key)
			}
		case ir.OpAssign:
			s.bind(s.place(e.X), s.TypeOf(e.X), e.Y)
			s.noteClearing(e, refs)
		case ir.OpDeclare:
			s.initializer(s.LocalSlot(e.X), s.Expand(s.Locals[e.X].Type), e.Y)
		case ir.OpAddr:
			s.bindAddress(e.X)
		case ir.OpCast:
			if s.Expr(e.X).Op == ir.OpInitList {
				s.initializer(Slot{}, s.Written(e), e.X)
			}
		default:
		}
	}
}

// maxScanned keeps appendNew linear in generated code; a repeat past it only costs time later.
const maxScanned = 64

func appendNew[T comparable](list []T, item T) []T {
	for _, old := range list[max(0, len(list)-maxScanned):] {
		if old == item {
			return list
		}
	}
	return append(list, item)
}

func (s *surveyor) initializer(slot Slot, t ir.Type, id ir.ExprID) {
	if s.Expr(id).Op != ir.OpInitList {
		if s.bind(slot, t, id); s.global != nil {
			s.noteRow(slot, id)
		}
		return
	}
	s.Items(t, id, func(field ir.Name, itemType ir.Type, value ir.ExprID) {
		itemSlot := slot
		if field != 0 {
			itemSlot = Slot{Record: t.Base, Name: field}
		}
		s.initializer(itemSlot, itemType, value)
	})
}

// Items visits an OpInitList of the expanded type t. The field is 0 for an element, or when it is unknown.
func (s *Scope) Items(t ir.Type, list ir.ExprID, visit func(field ir.Name, t ir.Type, value ir.ExprID)) {
	record := s.Program.Record(s.Unit, t)
	position := 0
	for _, id := range s.Code.List(s.Expr(list)) {
		item := s.Expr(id)
		name := item.Name()
		if record != nil {
			for i := 0; name != 0 && i < len(record.Fields); i++ {
				if record.Fields[i].Name == name {
					position = i
				}
			}
			if name == 0 && position < len(record.Fields) {
				name = record.Fields[position].Name
			}
			position++
		}
		if member, found := s.Program.Member(s.Unit, record, name); found && member.Type.Kind != ir.Typeof {
			visit(name, member.Type, item.X)
		} else {
			visit(name, Pointee(t), item.X)
		}
	}
}
