package link

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/names"
)

// Handover says that a function with no body filled a place, or is named as a release and was given what the place holds.
type Handover struct {
	Place    Slot
	Function ir.Name
	Owner    ir.Name // the function that makes the call
	From     Slot    // the first argument of a call that fills
	// Index is that of the argument, or -1 for the result.
	Index, Arguments int

	Made    bool // the call fills the place
	InPlace bool // it is given the address of the place, which is no pointer
	Pointer bool // the place is one
	Fits    bool // the nouns of the function's name are in the name of the place's type
	Alone   bool // all other arguments are constants
	// Followed says that the next statements give the place to another unknown function.
	Followed bool
}

func (s *surveyor) place(id ir.ExprID) Slot {
	if slot, ok := s.Holder(id); ok && s.Expr(s.Uncast(id)).Op != ir.OpCall {
		return slot
	}
	return Slot{}
}

// foreignRole returns what the callee's name suggests, if nothing else is known about it.
func (s *surveyor) foreignRole(call *ir.Expr) (ir.Name, names.CRole) {
	if call.Op != ir.OpCall {
		return 0, names.CRole{}
	}
	symbol := s.Symbol(s.Callee(call))
	if symbol == nil || !symbol.IsUnknown() {
		return 0, names.CRole{}
	}
	role, known := s.roles[symbol.Name]
	if !known {
		role = names.CRoleOf(symbol.Name.String())
		s.roles[symbol.Name] = role
	}
	if role.Library == "" {
		return 0, role
	}
	return symbol.Name, role
}

func (s *surveyor) handOver(h Handover, call *ir.Expr) {
	if args := s.Code.List(call); h.Made && len(args) > 0 {
		h.From = s.place(args[0])
	}
	if h.Owner, h.Arguments = s.Function.Key, int(call.Value); h.Place != (Slot{}) {
		s.survey.Handovers = append(s.survey.Handovers, h)
	}
}

func (s *surveyor) handoverOfResult(place Slot, t ir.Type, value ir.ExprID) {
	call := s.Expr(s.Uncast(value))
	if function, role := s.foreignRole(call); function != 0 && (role.Creates || t.Outer() == ir.Pointer || t.Kind == ir.Typedef && role.Accesses) {
		s.handOver(Handover{Place: place, Function: function, Index: -1, Made: true, Pointer: t.Outer() == ir.Pointer}, call)
	}
}

// handovers reads the calls in the order of the text, a block at a time.
func (s *surveyor) handovers(body *ir.Body) {
	for i := range body.Blocks {
		block := &body.Blocks[i]
		s.open = s.open[:0]
		for _, statement := range body.Statements[block.First:block.End] {
			s.handoversIn(statement)
		}
		s.handoversIn(block.Value)
	}
}

// handoversIn looks at the top of a statement or a condition.
func (s *surveyor) handoversIn(id ir.ExprID) {
	switch e := s.Expr(s.Uncast(id)); e.Op {
	case ir.OpCall:
		for _, arg := range s.Code.List(e) {
			s.handoversIn(arg)
		}
		s.handoversOfCall(e)
	case ir.OpAssign:
		s.handoversIn(e.Y)
		s.refill(s.place(e.X))
		s.handoverOfResult(s.place(e.X), s.TypeOf(e.X), e.Y)
	case ir.OpDeclare:
		s.handoversIn(e.Y)
		s.handoverOfResult(s.LocalSlot(e.X), s.Expand(s.Locals[e.X].Type), e.Y)
	case ir.OpNot:
		s.handoversIn(e.X)
	default:
		if e.Op >= ir.OpAdd {
			s.handoversIn(e.X)
			s.handoversIn(e.Y)
		}
	}
}

// release is a handover of this block whose place has not been filled since.
type release struct {
	index    int
	argument ir.ExprID
}

func (s *surveyor) refill(place Slot) {
	s.open = slices.DeleteFunc(s.open, func(r release) bool { return s.survey.Handovers[r.index].Place == place })
}

func (s *surveyor) handoversOfCall(call *ir.Expr) {
	function, role := s.foreignRole(call)
	if function == 0 {
		return
	}
	args := s.Code.List(call)
	constants := 0
	for _, arg := range args {
		constants += int(bit(s.Expr(s.Uncast(arg)).Op == ir.OpInt))
	}
	for i, arg := range args {
		h, isAddress := Handover{Function: function, Index: i, Alone: constants == len(args)-1}, s.Expr(s.Uncast(arg)).Op == ir.OpAddr
		if isAddress {
			arg = s.Expr(s.Uncast(arg)).X
		}
		if h.Place = s.place(arg); h.Place == (Slot{}) {
			continue
		}
		t := s.TypeOf(s.Uncast(arg))
		h.InPlace = isAddress && i == 0 && t.Shape == 0 && !IsNumber(t)
		h.Pointer = isAddress && t.Outer() == ir.Pointer
		if h.Made = isAddress && role.Creates || h.Pointer && role.Step < 0; h.Made {
			s.refill(h.Place)
			s.handOver(h, call)
			continue
		}
		for _, earlier := range s.open {
			if old := &s.survey.Handovers[earlier.index]; old.Function != function && s.SameExpr(earlier.argument, arg) {
				old.Followed = true
			}
		}
		if !isAddress && role.Step >= 0 || h.InPlace && role.EndsInPlace {
			h.Fits = len(role.Nouns) > 0 && role.IsAbout(t.Base.String())
			s.open = append(s.open, release{len(s.survey.Handovers), arg})
			s.handOver(h, call)
		}
	}
}
