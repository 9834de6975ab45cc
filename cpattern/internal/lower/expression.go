package lower

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
	"github.com/teardownlint/teardown/cpattern/internal/parse"
)

var binaryOps = [...]ir.Op{
	lex.Plus: ir.OpAdd, lex.Minus: ir.OpSub, lex.Star: ir.OpMul, lex.Slash: ir.OpDiv, lex.Percent: ir.OpMod,
	lex.ShiftLeft: ir.OpShl, lex.ShiftRight: ir.OpShr, lex.Amp: ir.OpAnd, lex.Pipe: ir.OpOr, lex.Caret: ir.OpXor,
	lex.Equal: ir.OpEq, lex.NotEqual: ir.OpNe, lex.Less: ir.OpLt, lex.LessEqual: ir.OpLe,
	lex.Greater: ir.OpGt, lex.GreaterEqual: ir.OpGe,
}

func (l *Lowerer) add(e ir.Expr) ir.ExprID { return l.addFrom(&e) }

// addFrom copies field by field: a wide load of what was just stored in pieces stalls the processor.
func (l *Lowerer) addFrom(e *ir.Expr) ir.ExprID {
	l.code.Exprs = append(l.code.Exprs, ir.Expr{})
	added := &l.code.Exprs[len(l.code.Exprs)-1]
	added.Span, added.Value, added.X, added.Y, added.Op, added.Flags = e.Span, e.Value, e.X, e.Y, e.Op, e.Flags
	return ir.ExprID(len(l.code.Exprs) - 1)
}

func (l *Lowerer) integer(n parse.Node, value int64) ir.ExprID {
	e := l.at(n)
	e.Op, e.Value = ir.OpInt, value
	return l.add(e)
}

// addType returns an index into Code.Types, as an operand.
func (l *Lowerer) addType(typ ir.Type) ir.ExprID {
	l.code.Types = append(l.code.Types, typ)
	return ir.ExprID(len(l.code.Types) - 1)
}

func (l *Lowerer) withoutEvaluating(n parse.Node) ir.ExprID {
	was := l.unevaluated
	l.unevaluated = true
	id := l.value(n)
	l.unevaluated = was
	return id
}

// value lowers an expression. Its control flow, if any, goes into blocks before the result is used.
func (l *Lowerer) value(n parse.Node) ir.ExprID {
	if n = l.unwrap(n); n == 0 {
		l.refuse(n)
	}
	l.descend(n)
	var id ir.ExprID
	switch {
	case l.Kind(n) == parse.Identifier, l.Kind(n) == parse.Literal:
		id = l.selection(n)
	case l.hasControlFlow(n):
		id = l.controlValue(n)
	default:
		id = l.operation(n)
	}
	l.nest--
	return id
}

func (l *Lowerer) operation(n parse.Node) ir.ExprID {
	var e ir.Expr
	e.Span, e.Flags = l.extent(l.Range(n))
	first, second, _ := l.Parts(n)
	switch l.Kind(n) {
	case parse.Field:
		l.field(&e, first, l.Token(second).Sym)
	case parse.Subscript:
		e.Op, e.X, e.Y = ir.OpIndex, l.value(first), l.value(second)
	case parse.Call:
		e.Op, e.X = ir.OpCall, l.value(first)
		l.list(&e, second, l.value)
	case parse.InitializerList:
		if first != 0 && l.Kind(first) == parse.Literal && second == 0 && l.Token(first).Kind == parse.UnknownToken {
			break // a table that was left out
		}
		e.Op = ir.OpInitList
		l.list(&e, n, l.item)
	case parse.Assignment:
		// The right side goes first: its control flow may change what the left side names.
		e.Op, e.Y, e.X = ir.OpAssign, l.value(second), l.value(first)
		if operator := l.TokenAfter(first).Sym; operator != lex.Assign {
			e.Op, e.Value = ir.OpUpdate, int64(binaryOps[operator.Operator()])
		}
	case parse.Update:
		e.Op, e.X, e.Y, e.Value = ir.OpUpdate, l.value(first), l.integer(n, 1), int64(ir.OpAdd)
		if l.Token(n).Sym == lex.Decrement {
			e.Value = int64(ir.OpSub)
		}
	case parse.Binary:
		l.binary(&e, l.TokenAfter(first).Sym, first, second)
	case parse.Unary, parse.PointerExpression:
		l.unary(&e, l.Token(n).Sym, l.value(first))
	case parse.Cast, parse.CompoundLiteral:
		e.Op, e.Y, e.X = ir.OpCast, l.addType(l.typeName(first)), l.value(second)
	case parse.Sizeof:
		l.sizeof(&e, l.Token(n), first)
	default:
		l.refuse(n)
	}
	return l.addFrom(&e)
}

// selection lowers a leaf, with the fields that it covers.
func (l *Lowerer) selection(n parse.Node) ir.ExprID {
	first, last := l.Range(n)
	if (last-first)/2+l.nest > MaxExpressionNest {
		l.refuseNest(n)
	}
	var e ir.Expr
	e.Span, e.Flags = l.extent(first, first)
	l.leaf(&e, l.Tokens[first])
	for field := first + 2; field <= last; field += 2 {
		operand := l.addFrom(&e)
		e.Span, e.Flags = l.extent(first, field)
		if e.Op, e.X, e.Y, e.Value = ir.OpArrow, operand, 0, int64(l.Tokens[field].Sym.Name()); l.Tokens[field-1].Sym == lex.Dot {
			e.Op = ir.OpMember
		}
	}
	return l.addFrom(&e)
}

func (l *Lowerer) leaf(e *ir.Expr, t lex.Token) {
	switch t.Kind {
	case lex.Word:
		l.word(e, t.Sym)
	case lex.Number, lex.Char:
		if value, _, ok := t.Integer(); ok && t.Has(lex.LineNumber) && l.inFunction {
			e.Op, e.Value = ir.OpInt, l.lineNumber(value)
		} else if ok {
			e.Op, e.Value = ir.OpInt, value
		}
	case parse.TextToken:
		text := l.Texts[t.Index()]
		e.Op, e.Value, e.Y = ir.OpString, int64(ir.Intern(text)), ir.ExprID(len(text))
	case parse.StopToken:
		if !l.unevaluated {
			l.exit(ir.Block{Exit: ir.Stop, Span: e.Span})
		}
	}
}

func (l *Lowerer) word(e *ir.Expr, name lex.Sym) {
	b := l.bindings.Get(name)
	switch constant := systemConstants.Get(name); {
	case b.local != 0:
		e.Op, e.X = ir.OpLocal, ir.ExprID(b.local-1)
	case constant.known && b.scope == 0:
		e.Op, e.Value = ir.OpInt, constant.value
	case functionNames.Get(name):
		e.Op, e.Value, e.Y = ir.OpString, int64(l.name.Name()), ir.ExprID(len(l.name.String()))
	default:
		e.Op, e.Value = ir.OpSymbol, int64(name.Name())
	}
}

// list lowers the children of n as the arguments or the items of e.
func (l *Lowerer) list(e *ir.Expr, n parse.Node, lower func(parse.Node) ir.ExprID) {
	var storage [8]ir.ExprID
	items := storage[:0]
	for child := range l.Children(n) {
		items = append(items, lower(child))
	}
	e.Y, e.Value = ir.ExprID(len(l.code.Args)), int64(len(items))
	l.code.Args = append(l.code.Args, items...)
}

func (l *Lowerer) item(n parse.Node) ir.ExprID {
	e := l.at(n)
	e.Op = ir.OpInitItem
	if l.Kind(n) != parse.InitializerPair {
		e.X = l.value(n)
		return l.add(e)
	}
	parts := slices.Collect(l.Children(n))
	inner := l.value(parts[len(parts)-1])
	for i := len(parts) - 2; ; i-- {
		e.X, e.Y, e.Value = inner, 0, 0
		if operand := l.Child(parts[i]); l.Kind(parts[i]) == parse.FieldDesignator {
			e.Value = int64(l.Token(operand).Sym.Name())
		} else {
			e.Y = l.withoutEvaluating(operand)
		}
		if inner = l.add(e); i == 0 {
			return inner
		}
		l.code.Args = append(l.code.Args, inner)
		inner = l.add(ir.Expr{Span: e.Span, Flags: e.Flags, Op: ir.OpInitList, Y: ir.ExprID(len(l.code.Args) - 1), Value: 1})
	}
}

func (l *Lowerer) field(e *ir.Expr, operand parse.Node, name lex.Sym) {
	switch e.X = l.value(operand); l.TokenAfter(operand).Sym {
	case lex.Increment:
		e.Op, e.Value = ir.OpPostfix, 1
	case lex.Decrement:
		e.Op, e.Value = ir.OpPostfix, -1
	case lex.Dot:
		e.Op, e.Value = ir.OpMember, int64(name.Name())
	default:
		e.Op, e.Value = ir.OpArrow, int64(name.Name())
	}
}

// takeInteger removes the last expression, id, if it is an integer.
func (l *Lowerer) takeInteger(id ir.ExprID) (value int64, ok bool) {
	if e := l.code.Exprs[id]; e.Op == ir.OpInt && int(id) == len(l.code.Exprs)-1 {
		l.code.Exprs = l.code.Exprs[:id]
		return e.Value, true
	}
	return 0, false
}

func (l *Lowerer) unary(e *ir.Expr, operator lex.Sym, operand ir.ExprID) {
	e.X = operand
	switch operator {
	case lex.Star:
		e.Op = ir.OpDeref
		return
	case lex.Amp:
		e.Op = ir.OpAddr
		return
	case lex.Plus:
		*e = l.code.Exprs[operand]
		l.code.Exprs = l.code.Exprs[:operand]
		return
	}
	value, isInteger := l.takeInteger(operand)
	switch operator {
	case lex.Not:
		e.Op, value = ir.OpNot, lex.Bit(value == 0)
	case lex.Minus:
		e.Op, value = ir.OpNeg, -value
	default:
		e.Op, value = ir.OpCompl, ^value
	}
	if isInteger {
		e.Op, e.X, e.Value = ir.OpInt, 0, value
	}
}

func (l *Lowerer) binary(e *ir.Expr, operator lex.Sym, left, right parse.Node) {
	e.Op, e.X, e.Y = binaryOps[operator], l.value(left), l.value(right)
	a, b := &l.code.Exprs[e.X], &l.code.Exprs[e.Y]
	if a.Op != ir.OpInt || b.Op != ir.OpInt || e.Y != e.X+1 {
		return
	}
	// Without the operands' types, a negative one gives the right result only where signedness does not matter.
	signMatters := e.Op == ir.OpShr || e.Op == ir.OpDiv || e.Op == ir.OpMod || e.Op >= ir.OpLt
	if value, ok := lex.Fold(operator, a.Value, b.Value, false); ok && (!signMatters || a.Value >= 0 && b.Value >= 0) {
		l.code.Exprs = l.code.Exprs[:e.X]
		e.Op, e.X, e.Y, e.Value = ir.OpInt, 0, 0, value
	}
}

func (l *Lowerer) sizeof(e *ir.Expr, keyword lex.Token, operand parse.Node) {
	if l.Kind(operand) != parse.TypeDescriptor {
		e.Op, e.X = ir.OpSizeofExpr, l.withoutEvaluating(operand)
		return
	}
	e.Op, e.Y = ir.OpSizeofType, l.addType(l.typeName(operand))
	if keyword.Kind != parse.OffsetofToken {
		return
	}
	e.Op = ir.OpOffsetof
	for _, field := range l.Designators[keyword.Index()] {
		step := ir.Expr{Span: e.Span, Flags: e.Flags, Op: ir.OpIndex, X: e.X}
		if field != 0 {
			e.Value = int64(field.Name())
			step.Op, step.Value = ir.OpMember, e.Value
		}
		e.X = l.add(step)
	}
}
