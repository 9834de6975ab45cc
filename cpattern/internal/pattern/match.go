package pattern

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// matcher compares one form with the code of one function.
type matcher struct {
	*link.Scope
	pattern *Pattern
	form    *form
	// bound holds each variable's expression. A declaration stands for the local that it declares.
	bound []ir.ExprID
}

// same compares an expression of the form with one of the code, casts aside.
func (m *matcher) same(want, got ir.ExprID) bool {
	w := m.form.uncast(want)
	if w.Op == ir.OpLocal {
		return m.bind(int(w.X), got)
	}
	g := m.Expr(m.Uncast(got))
	if isSelection(w.Op) && isSelection(g.Op) {
		return w.Value == g.Value && m.sameOwner(w, g)
	}
	switch {
	case w.Op == ir.OpAssign && g.Op == ir.OpDeclare:
		target := m.form.uncast(w.X)
		return g.Y != 0 && target.Op == ir.OpLocal && m.bind(int(target.X), got) && m.same(w.Y, g.Y)
	case w.Op == ir.OpSymbol && g.Op == ir.OpLocal:
		return m.Locals[g.X].Name == w.Name()
	case w.Op != g.Op:
		return m.sameSize(w, g)
	}
	switch w.Op {
	case ir.OpInt, ir.OpString, ir.OpSymbol:
		return w.Value == g.Value
	case ir.OpCall:
		return m.same(w.X, m.Callee(g)) && m.sameList(m.form.List(w), m.Code.List(g))
	case ir.OpSizeofType, ir.OpOffsetof:
		return w.Value == g.Value && m.sameType(m.form.Types[w.Y], m.Written(g))
	case ir.OpDeref, ir.OpAddr, ir.OpNot, ir.OpNeg, ir.OpCompl, ir.OpSizeofExpr, ir.OpPostfix:
		return w.Value == g.Value && m.same(w.X, g.X)
	case ir.OpEq, ir.OpNe, ir.OpAdd, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		return m.attempt(func() bool { return m.same(w.X, g.X) && m.same(w.Y, g.Y) }) || m.same(w.X, g.Y) && m.same(w.Y, g.X)
	default:
		isBinary := w.Op == ir.OpIndex || w.Op == ir.OpAssign || w.Op == ir.OpUpdate || w.Op >= ir.OpAdd
		return isBinary && w.Value == g.Value && m.same(w.X, g.X) && m.same(w.Y, g.Y)
	}
}

// attempt takes back what a comparison has bound if it fails.
func (m *matcher) attempt(compare func() bool) bool {
	before := slices.Clone(m.bound)
	if compare() {
		return true
	}
	copy(m.bound, before)
	return false
}

func isSelection(op ir.Op) bool { return op == ir.OpArrow || op == ir.OpMember }

// sameOwner takes (*p).field for p->field.
func (m *matcher) sameOwner(w, g *ir.Expr) bool {
	switch wantOwner, gotOwner := m.form.uncast(w.X), m.Expr(m.Uncast(g.X)); w.Op {
	case g.Op:
		return m.same(w.X, g.X)
	case ir.OpArrow:
		return gotOwner.Op == ir.OpDeref && m.same(w.X, gotOwner.X)
	default:
		return wantOwner.Op == ir.OpDeref && m.same(wantOwner.X, g.X)
	}
}

// sameSize is for sizeof(name), which a pattern, that knows no typedef, reads as the size of an expression.
func (m *matcher) sameSize(w, g *ir.Expr) bool {
	if w.Op != ir.OpSizeofExpr || g.Op != ir.OpSizeofType {
		return false
	}
	operand := m.form.uncast(w.X)
	return operand.Op == ir.OpSymbol && m.sameType(ir.Type{Kind: ir.Typedef, Base: operand.Name()}, m.Written(g))
}

func (m *matcher) sameList(want, got []ir.ExprID) bool {
	if len(want) == 0 {
		return len(got) == 0
	}
	if first := m.form.uncast(want[0]); first.Op != ir.OpSymbol || first.Name() != ellipsis {
		return len(got) > 0 && m.same(want[0], got[0]) && m.sameList(want[1:], got[1:])
	}
	for skipped := range len(got) + 1 {
		if m.attempt(func() bool { return m.sameList(want[1:], got[skipped:]) }) {
			return true
		}
	}
	return false
}

func (m *matcher) bind(variable int, got ir.ExprID) bool {
	if earlier := m.bound[variable]; earlier != 0 {
		if e, g := m.Expr(earlier), m.Expr(m.Uncast(got)); e.Op == ir.OpDeclare {
			return g.Op == ir.OpLocal && g.X == e.X
		}
		return m.SameExpr(earlier, got)
	}
	m.bound[variable] = got
	return m.pattern.TypeOf(m.pattern.variables[variable]) == "" || m.hasType(got, m.form.Locals[variable].Type)
}

// hasType accepts the type before or after any cast. An expression whose type is unknown has none.
func (m *matcher) hasType(id ir.ExprID, want ir.Type) bool {
	e := m.Expr(id)
	if e.Op == ir.OpDeclare {
		return m.sameType(want, m.Expand(m.Locals[e.X].Type))
	}
	got := m.TypeOf(id)
	if got.Outer() == ir.Array {
		got = got.Inner().Derive(ir.Pointer)
	}
	return m.sameType(want, got) || e.Op == ir.OpCast && m.hasType(e.X, want)
}

func (m *matcher) sameType(want, got ir.Type) bool {
	return link.Same(m.Program.Expand(m.Unit, want), got)
}
