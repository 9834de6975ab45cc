package lower

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
	"github.com/teardownlint/teardown/cpattern/internal/parse"
)

// unwrap returns n without its parentheses. For a statement expression that is its block.
func (l *Lowerer) unwrap(n parse.Node) parse.Node {
	for l.Kind(n) == parse.Paren {
		n = l.Child(n)
	}
	return n
}

// logical returns && or || if n is such an expression, and else 0.
func (l *Lowerer) logical(n parse.Node) lex.Sym {
	if l.Kind(n) == parse.Binary {
		if operator := l.TokenAfter(l.Child(n)).Sym; operator == lex.AndAnd || operator == lex.OrOr {
			return operator
		}
	}
	return 0
}

// hasControlFlow reports whether n itself becomes blocks or statements.
func (l *Lowerer) hasControlFlow(n parse.Node) bool {
	kind := l.Kind(n)
	return kind == parse.Comma || kind == parse.Conditional || kind == parse.Compound || l.logical(n) != 0
}

// branch goes to then or to otherwise, by the truth of n.
func (l *Lowerer) branch(n parse.Node, then, otherwise ir.BlockID) {
	n = l.unwrap(n)
	l.descend(n)
	first, second, third := l.Parts(n)
	switch kind, operator := l.Kind(n), l.logical(n); {
	case kind == parse.Unary && l.Token(n).Sym == lex.Not:
		l.branch(first, otherwise, then)
	case operator != 0:
		rest := l.newBlock()
		if operator == lex.AndAnd {
			l.branch(first, rest, otherwise)
		} else {
			l.branch(first, then, rest)
		}
		l.start(rest)
		l.branch(second, then, otherwise)
	case kind == parse.Comma:
		l.effect(first)
		l.branch(second, then, otherwise)
	case kind == parse.Conditional && third != 0:
		l.choose(first, func() { l.branch(second, then, otherwise) }, func() { l.branch(third, then, otherwise) })
		l.exit(ir.Block{Exit: ir.Stop})
	case kind == parse.Literal && l.Token(n).Kind == parse.ConfigToken:
		l.branchOnConfig(l.Configs[l.Token(n).Index()], then, otherwise, l.span(n))
	default:
		l.branchOn(l.value(n), then, otherwise, l.span(n))
	}
	l.nest--
}

func (l *Lowerer) branchOn(test ir.ExprID, then, otherwise ir.BlockID, at ir.Span) {
	for l.code.Exprs[test].Op == ir.OpNot {
		test, then, otherwise = l.code.Exprs[test].X, otherwise, then
	}
	e := &l.code.Exprs[l.withoutCasts(test)]
	switch {
	case e.Op == ir.OpInt && e.Value == 0:
		l.jump(otherwise)
	case e.Op == ir.OpString, e.Op == ir.OpInt && (uint8(e.Value) != 0 || l.code.Exprs[test].Op == ir.OpInt):
		l.jump(then)
	default:
		l.exit(ir.Block{Exit: ir.Branch, Value: test, Then: then, Else: otherwise, Span: at})
	}
}

// choose lowers two alternatives, and goes on after both.
func (l *Lowerer) choose(test parse.Node, ifTrue, ifFalse func()) {
	then, otherwise, join := l.newBlock(), l.newBlock(), l.newBlock()
	l.branch(test, then, otherwise)
	l.start(then)
	ifTrue()
	l.jump(join)
	l.start(otherwise)
	ifFalse()
	l.start(join)
}

// effect lowers an expression whose value is not used.
func (l *Lowerer) effect(n parse.Node) {
	n = l.unwrap(n)
	l.descend(n)
	first, second, third := l.Parts(n)
	switch kind, operator := l.Kind(n), l.logical(n); {
	case kind == parse.Comma:
		l.effect(first)
		l.effect(second)
	case kind == parse.Compound:
		l.compound(n, l.statement)
	case kind == parse.Conditional && third != 0:
		l.choose(first, func() { l.effect(second) }, func() { l.effect(third) })
	case operator == lex.AndAnd:
		l.choose(first, func() { l.effect(second) }, func() {})
	case operator == lex.OrOr || kind == parse.Conditional:
		l.choose(first, func() {}, func() { l.effect(second) })
	case kind == parse.Cast && l.hasControlFlow(l.unwrap(second)):
		l.effect(second)
	default:
		exprs := len(l.code.Exprs)
		id := l.value(n)
		if op := l.code.Exprs[l.withoutCasts(id)].Op; op != ir.OpInt && op != ir.OpUnknown {
			l.emit(id)
		} else if int(l.withoutCasts(id)) == exprs {
			l.code.Exprs = l.code.Exprs[:exprs]
		}
	}
	l.nest--
}

// temporary is a local that lowering made up, as an expression to be added.
func (l *Lowerer) temporary(n parse.Node) ir.Expr {
	e := l.at(n)
	e.Op, e.X, e.Flags = ir.OpLocal, ir.ExprID(l.addLocal(0, ir.Local{Span: e.Span})), e.Flags|ir.Implicit
	return e
}

func (l *Lowerer) store(temporary ir.Expr, value ir.ExprID) {
	l.emit(l.add(ir.Expr{Span: temporary.Span, Flags: temporary.Flags, Op: ir.OpAssign, X: l.add(temporary), Y: value}))
}

// saved evaluates the value of n now, and returns the temporary that keeps it.
func (l *Lowerer) saved(n parse.Node, value ir.ExprID) ir.ExprID {
	result := l.temporary(n)
	l.store(result, value)
	return l.add(result)
}

// controlValue returns the value of an expression with control flow.
func (l *Lowerer) controlValue(n parse.Node) ir.ExprID {
	if l.unevaluated {
		return l.foldControl(n)
	}
	first, second, third := l.Parts(n)
	if l.Kind(n) == parse.Comma {
		l.effect(first)
		return l.value(second)
	}
	result := l.temporary(n)
	switch {
	case l.Kind(n) == parse.Compound:
		return l.blockValue(n, result)
	case l.Kind(n) == parse.Binary:
		l.choose(n, func() { l.store(result, l.integer(n, 1)) }, func() { l.store(result, l.integer(n, 0)) })
	case third != 0:
		l.choose(first, func() { l.store(result, l.value(second)) }, func() { l.store(result, l.value(third)) })
	default: // a ?: b
		l.store(result, l.value(first))
		otherwise, join := l.newBlock(), l.newBlock()
		l.branchOn(l.add(result), join, otherwise, l.span(first))
		l.start(otherwise)
		l.store(result, l.value(second))
		l.start(join)
	}
	return l.add(result)
}

// blockValue returns the value of a statement expression.
func (l *Lowerer) blockValue(n parse.Node, result ir.Expr) ir.ExprID {
	stored := false
	last := func(statement parse.Node) {
		if operand := l.Child(statement); l.Kind(statement) == parse.ExpressionStatement && operand != 0 {
			l.store(result, l.value(operand))
			stored = true
		} else {
			l.statement(statement)
		}
	}
	if l.compound(n, last); !stored {
		return l.add(l.at(n))
	}
	return l.add(result)
}

// foldControl works out &&, || and ?: of constants, where there are no blocks.
func (l *Lowerer) foldControl(n parse.Node) ir.ExprID {
	first, second, third := l.Parts(n)
	if kind := l.Kind(n); kind == parse.Binary || kind == parse.Conditional && third != 0 {
		switch test := l.constant(first); {
		case test.Op != ir.OpInt:
		case kind == parse.Conditional && test.Value != 0:
			return l.value(second)
		case kind == parse.Conditional:
			return l.value(third)
		case (test.Value != 0) == (l.logical(n) == lex.OrOr):
			return l.integer(n, lex.Bit(test.Value != 0))
		default:
			if rest := l.constant(second); rest.Op == ir.OpInt {
				return l.integer(n, lex.Bit(rest.Value != 0))
			}
		}
	}
	return l.add(l.at(n))
}
