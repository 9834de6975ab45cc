package lower

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
	"github.com/teardownlint/teardown/cpattern/internal/parse"
	"github.com/teardownlint/teardown/internal/names"
)

func (l *Lowerer) statement(n parse.Node) {
	first, second, _ := l.Parts(n)
	switch l.Kind(n) {
	case parse.Compound:
		l.compound(n, l.statement)
	case parse.Declaration:
		l.declaration(n)
	case parse.ExpressionStatement:
		if first != 0 {
			l.effect(first)
		}
	case parse.IfStatement:
		l.ifStatement(n)
	case parse.Switch:
		l.switchStatement(first, second)
	case parse.Case:
		l.caseLabel(n)
	case parse.While:
		l.loop(first, second, 0, true)
	case parse.Do:
		l.loop(second, first, 0, false)
	case parse.For:
		l.forStatement(n)
	case parse.Return:
		l.returnStatement(n, first)
	case parse.Break:
		l.leaveFor(l.breakTo, n)
	case parse.Continue:
		l.leaveFor(l.continueTo, n)
	case parse.Goto:
		l.gotoStatement(n)
	case parse.Labeled:
		l.labelStatement(n)
	default:
		l.refuse(n)
	}
}

// compound lowers a block, and gives its last statement to last.
func (l *Lowerer) compound(n parse.Node, last func(parse.Node)) {
	opensScope := l.Token(n).Kind != parse.ArmToken
	var scope openScope
	if opensScope {
		scope = l.enterScope()
	}
	for child := range l.Children(n) {
		if l.Next(n, child) == 0 {
			last(child)
		} else {
			l.statement(child)
		}
	}
	if opensScope {
		l.leaveScope(scope, l.LastToken(n))
	}
}

func (l *Lowerer) ifStatement(n parse.Node) {
	test, consequence, alternative := l.Parts(n)
	then, otherwise, outerGuard := l.newBlock(), l.newBlock(), l.guard
	l.branch(test, then, otherwise)
	config := l.Token(l.Child(test))
	l.start(then)
	if config.Kind == parse.ConfigToken {
		l.guard = cond.And(outerGuard, l.Configs[config.Index()])
	}
	l.statement(consequence)
	if alternative != 0 {
		join := l.newBlock()
		l.jump(join)
		l.start(otherwise)
		if config.Kind == parse.ConfigToken {
			l.guard = cond.And(outerGuard, cond.Not(l.Configs[config.Index()]))
		}
		l.statement(l.Child(alternative))
		otherwise = join
	}
	l.guard = outerGuard
	l.start(otherwise)
}

func (l *Lowerer) forStatement(n parse.Node) {
	scope := l.enterScope()
	initializer, test, step := l.Parts(n)
	body := l.Next(n, step)
	if body == 0 {
		l.refuse(n)
	}
	if l.Kind(initializer) == parse.Declaration {
		l.declaration(initializer)
	} else {
		l.effect(initializer)
	}
	l.loop(test, body, step, true)
	l.leaveScope(scope, l.LastToken(n))
}

func (l *Lowerer) loop(test, body, step parse.Node, testsFirst bool) {
	head, inside, next, done := l.newBlock(), l.newBlock(), l.newBlock(), l.newBlock()
	if testsFirst {
		l.start(head)
		l.branch(test, inside, done)
	}
	outerBreak, outerContinue := l.breakTo, l.continueTo
	l.breakTo, l.continueTo = target{done, l.cleanups}, target{next, l.cleanups}
	l.start(inside)
	l.statement(body)
	l.breakTo, l.continueTo = outerBreak, outerContinue
	l.start(next)
	if step != 0 {
		l.effect(step)
	}
	if testsFirst {
		l.jump(head)
	} else {
		l.branch(test, inside, done)
	}
	l.start(done)
}

func (l *Lowerer) returnStatement(n, operand parse.Node) {
	how := ir.Block{Exit: ir.Return, Span: l.span(n)}
	if operand != 0 {
		if how.Value = l.value(operand); l.cleanups != nil && l.code.Exprs[how.Value].Op != ir.OpInt {
			how.Value = l.saved(operand, how.Value)
		}
	}
	l.runCleanups(l.cleanups, nil, how.Span)
	l.exit(how)
}

// switchCase is a `case` or, with no low, the `default`.
type switchCase struct {
	low, high ir.ExprID
	block     ir.BlockID
	guard     *cond.Formula
	last      bool // see ir.LastCase
	idle      bool // it only breaks
}

// minExhaustiveCases is how many cases make a switch look as if it covered every value.
const minExhaustiveCases = 3

func (l *Lowerer) switchStatement(test, body parse.Node) {
	subject := l.value(l.Child(test))
	if !l.isPure(subject) {
		subject = l.saved(l.Child(test), subject)
	}
	dispatch, done := l.newBlock(), l.newBlock()
	l.jump(dispatch)
	l.started = append(l.started, dispatch)
	var cases []switchCase
	outerCases, outerBreak := l.cases, l.breakTo
	l.cases, l.breakTo = &cases, target{done, l.cleanups}
	l.statement(body)
	l.cases, l.breakTo = outerCases, outerBreak
	l.jump(done)

	l.resume(dispatch)
	exhaustive := len(cases) >= minExhaustiveCases && !slices.ContainsFunc(cases, func(c switchCase) bool { return c.low == 0 })
	// The count that ends an enumeration is listed only to quiet the compiler.
	if exhaustive && l.isSentinel(cases[len(cases)-1]) {
		cases = cases[:len(cases)-1]
	}
	for _, defaults := range [...]bool{false, true} {
		for i, c := range cases {
			if c.last = exhaustive && i == len(cases)-1; (c.low == 0) == defaults {
				l.dispatch(subject, c, l.span(test))
			}
		}
	}
	l.start(done)
}

func (l *Lowerer) isSentinel(c switchCase) bool {
	label := &l.code.Exprs[c.low]
	return c.idle && label.Op == ir.OpSymbol && names.IsEnumerationCount(label.Name().String())
}

// dispatch goes to a case if it applies, and else goes on.
func (l *Lowerer) dispatch(subject ir.ExprID, c switchCase, at ir.Span) {
	next := l.newBlock()
	l.require(c.guard, next, at)
	compare := func(op ir.Op, bound ir.ExprID) {
		test := ir.Expr{Span: l.code.Exprs[bound].Span, Op: op, X: subject, Y: bound, Flags: ir.Implicit}
		holds := l.newBlock()
		branch := ir.Block{Exit: ir.Branch, Value: l.add(test), Then: holds, Else: next, Span: test.Span}
		if c.last {
			branch.Label = ir.LastCase
		}
		l.exit(branch)
		l.start(holds)
	}
	if c.high != 0 {
		compare(ir.OpGe, c.low)
		compare(ir.OpLe, c.high)
	} else if c.low != 0 {
		compare(ir.OpEq, c.low)
	}
	l.jump(c.block)
	l.start(next)
}

func (l *Lowerer) caseLabel(n parse.Node) {
	if l.cases == nil {
		l.refuse(n)
	}
	c, child := switchCase{block: l.newBlock(), guard: l.guard}, l.Child(n)
	if first, _ := l.Range(n); l.Tokens[first+1].Sym != lex.Colon {
		if inner := l.Child(child); inner != 0 && l.Kind(inner) == parse.Comma {
			low, high, _ := l.Parts(inner)
			c.low, c.high = l.withoutEvaluating(low), l.withoutEvaluating(high)
		} else {
			c.low = l.withoutEvaluating(child)
		}
		child = l.Next(n, child)
	}
	c.idle = child != 0 && l.Kind(child) == parse.Break
	*l.cases = append(*l.cases, c)
	for l.start(c.block); child != 0; child = l.Next(n, child) {
		l.statement(child)
	}
}

// isPure reports whether an expression may be evaluated again.
func (l *Lowerer) isPure(id ir.ExprID) bool {
	switch e := &l.code.Exprs[id]; e.Op {
	case ir.OpLocal, ir.OpSymbol, ir.OpInt:
		return true
	case ir.OpMember, ir.OpArrow, ir.OpDeref, ir.OpCast:
		return l.isPure(e.X)
	}
	return false
}
