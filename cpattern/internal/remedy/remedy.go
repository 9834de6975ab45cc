// Package remedy decides whether the obvious edit for a finding is certain to compile and to be
// right. It looks only at the few functions that findings are in, and any doubt means no.
package remedy

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// Project is an analyzed program, and the means to look at it again.
type Project struct {
	Program *link.Program
	// Read returns the text of a file, or nil.
	Read func(file ir.Name) []byte
}

// Judge answers for one program, on one goroutine.
type Judge struct {
	project Project
	lexer   lex.Lexer
	texts   map[ir.Name]*text
}

// NewJudge returns a judge of the project.
func NewJudge(project Project) *Judge {
	return &Judge{project: project, texts: map[ir.Name]*text{}}
}

// code is the body of a function.
type code struct {
	link.Scope
	*Judge
	body *ir.Body
}

func (j *Judge) load(function *link.Function) *code {
	c := &code{Judge: j, body: function.Load()}
	c.Enter(j.project.Program, function, c.body)
	return c
}

// all lists the expressions with one of the operators.
func (c *code) all(ops ...ir.Op) []ir.ExprID {
	var found []ir.ExprID
	for id := range c.Code.Exprs {
		if slices.Contains(ops, c.Code.Exprs[id].Op) {
			found = append(found, ir.ExprID(id))
		}
	}
	return found
}

// at returns the outermost expression that is written exactly at span, or 0.
func (c *code) at(span ir.Span) ir.ExprID {
	for id, e := range slices.Backward(c.Code.Exprs) {
		if e.Span == span && e.Flags&ir.Implicit == 0 {
			return ir.ExprID(id)
		}
	}
	return 0
}

// editable reports whether an expression is spelled out in a file that is no template for several types.
func (c *code) editable(id ir.ExprID) bool {
	return id != 0 && c.Expr(id).Flags == 0 && c.Expr(id).Span.File == c.Unit.Path
}

// operands lists what evaluating an expression evaluates first.
func (c *code) operands(id ir.ExprID) []ir.ExprID {
	switch e := c.Expr(id); {
	case e.Op <= ir.OpConfig, e.Op == ir.OpSizeofExpr, e.Op == ir.OpSizeofType, e.Op == ir.OpOffsetof:
		return nil
	case e.Op == ir.OpCall:
		return append([]ir.ExprID{e.X}, c.Code.List(e)...)
	case e.Op == ir.OpInitList:
		return c.Code.List(e)
	case e.Op == ir.OpDeclare:
		return []ir.ExprID{e.Y}
	case e.Op == ir.OpIndex, e.Op == ir.OpAssign, e.Op == ir.OpUpdate, e.Op >= ir.OpAdd:
		return []ir.ExprID{e.X, e.Y}
	default:
		return []ir.ExprID{e.X}
	}
}

// holds reports whether an expression, or one that it evaluates, passes the test.
func (c *code) holds(id ir.ExprID, test func(ir.ExprID) bool) bool {
	return test(id) || slices.ContainsFunc(c.operands(id), func(operand ir.ExprID) bool { return c.holds(operand, test) })
}

// isPlace reports whether an expression names a variable or a field, with no computation or side effect.
func (c *code) isPlace(id ir.ExprID) bool {
	switch e := c.Expr(id); e.Op {
	case ir.OpLocal:
		return c.Locals[e.X].Name != 0
	case ir.OpSymbol:
		return c.Symbol(id).Kind == link.Variable
	case ir.OpMember, ir.OpArrow, ir.OpDeref:
		return c.isPlace(e.X)
	default:
		return false
	}
}

// place tells the expressions of one function that name a certain variable or field.
type place func(ir.ExprID) bool

func (c *code) slotPlace(slot link.Slot) place {
	return func(id ir.ExprID) bool {
		other, named := c.Slot(id)
		return named && other == slot && c.Expr(c.Uncast(id)).Op != ir.OpIndex
	}
}

func (c *code) localPlace(local ir.ExprID) place {
	return func(id ir.ExprID) bool {
		e := c.Expr(c.Uncast(id))
		return e.Op == ir.OpLocal && e.X == local
	}
}

// placeOf takes a field as the same in every object of its type.
func (c *code) placeOf(id ir.ExprID) place {
	if slot, named := c.Slot(id); named {
		return c.slotPlace(slot)
	}
	return func(other ir.ExprID) bool { return c.SameExpr(id, other) }
}

// values lists what the function stores in a place.
func (c *code) values(is place) []ir.ExprID {
	var values []ir.ExprID
	for _, id := range c.all(ir.OpAssign, ir.OpDeclare) {
		if e := c.Expr(id); e.Op == ir.OpAssign && is(e.X) || e.Op == ir.OpDeclare && e.Y != 0 && c.declares(e, is) {
			values = append(values, e.Y)
		}
	}
	return values
}

func (c *code) declares(declaration *ir.Expr, is place) bool {
	return slices.ContainsFunc(c.all(ir.OpLocal), func(id ir.ExprID) bool { return c.Expr(id).X == declaration.X && is(id) })
}

// callee returns what a call names, or nil.
func (c *code) callee(call ir.ExprID) *link.Symbol { return c.Symbol(c.Callee(c.Expr(call))) }
