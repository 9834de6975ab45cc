package link

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// Scope gives names and types to the expressions of one function, or of a file's initializers.
// It is for one goroutine, which may reuse it for other code.
type Scope struct {
	Program  *Program
	Unit     *Unit
	Function *Function // nil for initializers
	Code     *ir.Code
	Locals   []ir.Local

	notes []note
	spare ir.Body
	// localNames tell the Locals apart, with the help of a count of namesakes. They are made when first needed.
	localNames []ir.Name
	namesakes  map[ir.Name]ir.Name
}

// note is what has been worked out about an expression.
type note struct {
	typ      ir.Type
	symbol   *Symbol
	typed    bool
	later    bool // a member that does not start its record
	overlaid bool
}

var (
	charType = ir.Type{Kind: ir.Scalar, Base: ir.Intern("char")}
	// direntName is an array, so it lies inside the entry that readdir lends.
	direntName = ir.Hash("d_name")
)

// Load returns a function's code, which lasts until the next call.
func (s *Scope) Load(function *Function) *ir.Body { return function.LoadInto(&s.spare) }

// Enter makes the scope that of a function.
func (s *Scope) Enter(p *Program, function *Function, body *ir.Body) {
	s.reset(p, function.Unit, &body.Code)
	s.Function, s.Locals = function, body.Locals
}

func (s *Scope) reset(p *Program, unit *Unit, code *ir.Code) {
	s.Program, s.Unit, s.Function, s.Code, s.Locals = p, unit, nil, code, nil
	s.notes, s.localNames = append(s.notes[:0], make([]note, len(code.Exprs))...), s.localNames[:0]
}

// Expr returns the expression with that id.
func (s *Scope) Expr(id ir.ExprID) *ir.Expr { return &s.Code.Exprs[id] }

// Operand returns the first operand of any expression, or an OpUnknown when it has none.
func (s *Scope) Operand(e *ir.Expr) *ir.Expr {
	if e.Op == ir.OpLocal || e.Op == ir.OpDeclare {
		return s.Expr(0)
	}
	return s.Expr(e.X)
}

// Uncast returns the expression under any casts.
func (s *Scope) Uncast(id ir.ExprID) ir.ExprID {
	for s.Expr(id).Op == ir.OpCast {
		id = s.Expr(id).X
	}
	return id
}

// IsZero reports whether the expression is a literal 0 or null, under any casts.
func (s *Scope) IsZero(id ir.ExprID) bool {
	e := s.Expr(s.Uncast(id))
	return e.Op == ir.OpInt && e.Value == 0
}

// Symbol returns what an OpSymbol means, and nil for any other expression.
func (s *Scope) Symbol(id ir.ExprID) *Symbol {
	e, n := s.Expr(id), &s.notes[id]
	if e.Op == ir.OpSymbol && n.symbol == nil {
		n.symbol = s.Program.Symbol(s.Unit, e.Name())
		if f := s.Function; f != nil && (f.Foreign || f.Alternative) {
			n.symbol = s.Program.forPlatform(forArm(n.symbol, f), f)
		}
	}
	return n.symbol
}

// Callee returns the expression that a call goes through, without casts, * or &.
func (s *Scope) Callee(call *ir.Expr) ir.ExprID {
	id := s.Uncast(call.X)
	if e := s.Expr(id); e.Op == ir.OpAddr || e.Op == ir.OpDeref && s.TypeOf(id).Outer() != ir.Pointer {
		return s.Uncast(e.X)
	}
	return id
}

// Expand resolves the typedefs and typeofs of a type written in this scope.
func (s *Scope) Expand(t ir.Type) ir.Type {
	if t.Kind == ir.Typeof {
		if t.Base >= ir.Name(len(s.notes)) {
			return substitute(t, ir.Type{})
		}
		return substitute(t, s.TypeOf(ir.ExprID(t.Base)))
	}
	return s.Program.Expand(s.Unit, t)
}

// Written returns the expanded type that a cast, a sizeof or an offsetof names.
func (s *Scope) Written(e *ir.Expr) ir.Type { return s.Expand(s.Code.Types[e.Y]) }

// TypeOf returns the expanded type of an expression. Arrays have not decayed.
func (s *Scope) TypeOf(id ir.ExprID) ir.Type {
	n := &s.notes[id]
	if !n.typed {
		n.typed = true // first, so that a typeof of itself ends
		n.typ = s.derive(id)
	}
	return n.typ
}

func (s *Scope) derive(id ir.ExprID) ir.Type {
	switch e := s.Expr(id); e.Op {
	case ir.OpString:
		array := charType.Derive(ir.Array)
		array.Length = int32(e.Y) + 1
		return array
	case ir.OpLocal:
		return s.Expand(s.Locals[e.X].Type)
	case ir.OpSymbol:
		return s.symbolType(s.Symbol(id))
	case ir.OpMember, ir.OpArrow:
		return s.memberType(id)
	case ir.OpIndex, ir.OpDeref:
		return Pointee(s.TypeOf(e.X))
	case ir.OpAddr:
		return s.TypeOf(e.X).Derive(ir.Pointer)
	case ir.OpCast:
		return s.Written(e)
	case ir.OpAssign, ir.OpUpdate, ir.OpPostfix:
		return s.TypeOf(e.X)
	case ir.OpCall:
		callee := s.TypeOf(e.X)
		if callee.Outer() == ir.Pointer {
			callee = callee.Inner()
		}
		if callee.Outer() == ir.Func {
			return callee.Inner()
		}
	case ir.OpAdd, ir.OpSub:
		if left := s.TypeOf(e.X); IsAddress(left) && !IsAddress(s.TypeOf(e.Y)) {
			return left.Inner().Derive(ir.Pointer)
		}
	default:
	}
	return ir.Type{}
}

func (s *Scope) symbolType(symbol *Symbol) ir.Type {
	var t ir.Type
	switch {
	case symbol.Global != nil:
		t = symbol.Global.Type
	case symbol.Signature != nil:
		t = symbol.Signature.Result.Derive(ir.Func)
	}
	if t.Kind == ir.Typeof {
		return substitute(t, ir.Type{})
	}
	return s.Expand(t)
}

func (s *Scope) memberType(id ir.ExprID) ir.Type {
	name := s.Expr(id).Name()
	member, found := s.Program.Member(s.Unit, s.Program.Record(s.Unit, s.Owner(id)), name)
	if !found && name == direntName {
		return charType.Derive(ir.Array)
	}
	s.notes[id].overlaid, s.notes[id].later = member.Overlaid, found && !member.First
	if member.Type.Kind == ir.Typeof {
		return substitute(member.Type, ir.Type{})
	}
	return member.Type
}

// Owner returns the type of the record whose member an OpMember or OpArrow selects.
func (s *Scope) Owner(id ir.ExprID) ir.Type {
	e := s.Expr(id)
	if e.Op == ir.OpArrow {
		return Pointee(s.TypeOf(e.X))
	}
	return s.TypeOf(e.X)
}

// IsOverlaid reports whether the member that an expression selects is one of a union.
func (s *Scope) IsOverlaid(id ir.ExprID) bool {
	s.TypeOf(id)
	return s.notes[id].overlaid
}

// IsLaterMember reports whether the member that an expression selects is known not to start its record.
func (s *Scope) IsLaterMember(id ir.ExprID) bool {
	s.TypeOf(id)
	return s.notes[id].later
}

// Measured returns the type whose size a sizeof gives, and the unknown type for any other expression.
func (s *Scope) Measured(e *ir.Expr) ir.Type {
	switch e.Op {
	case ir.OpSizeofExpr:
		return s.TypeOf(e.X)
	case ir.OpSizeofType:
		return s.Written(e)
	default:
		return ir.Type{}
	}
}

// IsAddress reports whether an expanded type is a pointer or an array.
func IsAddress(t ir.Type) bool { return t.Outer() == ir.Pointer || t.Outer() == ir.Array }

// Pointee returns what a pointer or array leads to, and the unknown type for anything else.
func Pointee(t ir.Type) ir.Type {
	if IsAddress(t) {
		return t.Inner()
	}
	return ir.Type{}
}

// Slot is a place that many functions can name: a field of a record type, or a global.
type Slot struct {
	Record ir.Name // 0 for a global
	Name   ir.Name // the field, or the global's Key
}

// Slot returns the slot that an expression names, taking the elements of an array as one.
func (s *Scope) Slot(id ir.ExprID) (Slot, bool) {
	id = s.Uncast(id)
	switch e := s.Expr(id); e.Op {
	case ir.OpMember, ir.OpArrow:
		owner := s.Owner(id)
		return Slot{Record: owner.Base, Name: e.Name()}, owner.Base != 0
	case ir.OpSymbol:
		symbol := s.Symbol(id)
		return Slot{Name: symbol.Key}, symbol.Kind == Variable
	case ir.OpIndex:
		return s.Slot(e.X)
	default:
		return Slot{}, false
	}
}

// SameExpr reports whether two expressions without writes are spelled alike, casts aside.
func (s *Scope) SameExpr(x, y ir.ExprID) bool {
	a, b := s.Expr(s.Uncast(x)), s.Expr(s.Uncast(y))
	if a.Op != b.Op || a.Value != b.Value {
		return false
	}
	switch a.Op {
	case ir.OpLocal:
		return a.X == b.X
	case ir.OpSymbol, ir.OpInt, ir.OpString:
		return true
	case ir.OpMember, ir.OpArrow, ir.OpDeref, ir.OpAddr, ir.OpNot, ir.OpNeg, ir.OpCompl:
		return s.SameExpr(a.X, b.X)
	case ir.OpCall:
		return s.SameExpr(a.X, b.X) && slices.EqualFunc(s.Code.List(a), s.Code.List(b), s.SameExpr)
	default:
		return (a.Op == ir.OpIndex || a.Op >= ir.OpAdd) && s.SameExpr(a.X, b.X) && s.SameExpr(a.Y, b.Y)
	}
}
