package lower

import (
	"fmt"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
	"github.com/teardownlint/teardown/cpattern/internal/parse"
)

// MaxExpressions is the most that a function may have. Jumps past cleanups, and computed gotos, multiply them.
const MaxExpressions = 2_000_000

// cleanup is a variable in scope with the cleanup attribute, and those declared before it.
type cleanup struct {
	outer    *cleanup
	depth    int
	function lex.Sym
	variable ir.Expr
	guard    *cond.Formula
}

func (c *cleanup) count() int {
	if c == nil {
		return 0
	}
	return c.depth
}

type target struct {
	block    ir.BlockID
	cleanups *cleanup
}

// label is one definition of a label. The arms of an #if may each have their own.
type label struct {
	target
	guard *cond.Formula
}

type pendingGoto struct {
	target         // the block that is to make the jump, and what is in scope there
	name   lex.Sym // 0 for a computed goto
	span   ir.Span
}

// runCleanups calls the cleanup functions of the variables that are in scope at from but not at to.
func (l *Lowerer) runCleanups(from, to *cleanup, at ir.Span) {
	for ; from != nil && l.current != noBlock; from = from.outer {
		for to.count() > from.count() {
			to = to.outer
		}
		if from == to {
			return
		}
		l.checkSize()
		done := l.newBlock()
		l.require(from.guard, done, at)
		made := ir.Expr{Span: at, Flags: ir.Implicit}
		callee, address, call := made, made, made
		callee.Op, callee.Value = ir.OpSymbol, int64(from.function.Name())
		address.Op, address.X = ir.OpAddr, l.add(from.variable)
		call.Op, call.X, call.Y, call.Value = ir.OpCall, l.add(callee), ir.ExprID(len(l.code.Args)), 1
		l.code.Args = append(l.code.Args, l.add(address))
		l.emit(l.add(call))
		l.start(done)
	}
}

func (l *Lowerer) checkSize() {
	if len(l.code.Exprs)+len(l.blocks) > MaxExpressions {
		panic(parse.Error{At: l.First, Reason: fmt.Sprintf("more than the limit of %d operations", MaxExpressions)})
	}
}

// require goes on if a condition of #if holds, and else goes to otherwise.
func (l *Lowerer) require(guard *cond.Formula, otherwise ir.BlockID, at ir.Span) {
	if guard != cond.True {
		holds := l.newBlock()
		l.branchOnConfig(guard, holds, otherwise, at)
		l.start(holds)
	}
}

func (l *Lowerer) branchOnConfig(f *cond.Formula, then, otherwise ir.BlockID, at ir.Span) {
	switch {
	case f == cond.True:
		l.jump(then)
	case f == cond.False:
		l.jump(otherwise)
	case f.Op == cond.Negation:
		l.branchOnConfig(f.A, otherwise, then, at)
	case f.Op == cond.Conjunction:
		l.require(f.A, otherwise, at)
		l.branchOnConfig(f.B, then, otherwise, at)
	case f.Op == cond.Disjunction:
		l.require(cond.Not(f.A), then, at)
		l.branchOnConfig(f.B, then, otherwise, at)
	default:
		flags := ir.Implicit
		if f.Prior == cond.MaybeYes {
			flags |= ir.Presumed
		}
		test := l.add(ir.Expr{Span: at, Op: ir.OpConfig, Value: int64(f.Name), Flags: flags})
		l.exit(ir.Block{Exit: ir.Branch, Value: test, Then: then, Else: otherwise, Span: at})
	}
}

// leaveFor lowers a break or a continue. One with no loop is in the body of an unknown macro.
func (l *Lowerer) leaveFor(to target, n parse.Node) {
	if to.block == noBlock {
		l.exit(ir.Block{Exit: ir.Stop, Span: l.span(n)})
		return
	}
	l.runCleanups(l.cleanups, to.cleanups, l.span(n))
	l.jump(to.block)
}

func (l *Lowerer) labelStatement(n parse.Node) {
	name, block := l.Token(n).Sym, l.newBlock()
	l.labels[name] = append(l.labels[name], label{target{block, l.cleanups}, l.guard})
	l.start(block)
}

func (l *Lowerer) gotoStatement(n parse.Node) {
	first, _ := l.Range(n)
	pending := pendingGoto{target{l.newBlock(), l.cleanups}, l.Tokens[first+1].Sym, l.span(n)}
	l.gotos = append(l.gotos, pending)
	l.jump(pending.block)
	l.started = append(l.started, pending.block) // its place in the order, though it is filled in later
}

// resolveGotos makes the jumps, now that every label is known. One to a missing label stops.
func (l *Lowerer) resolveGotos() {
	anyLabel := noBlock
	for _, g := range l.gotos {
		l.resume(g.block)
		switch {
		case g.name != 0:
			l.gotoLabel(g)
		case anyLabel != noBlock:
			l.jump(anyLabel)
		default:
			anyLabel = l.newBlock()
			l.start(anyLabel)
			l.gotoAnyLabel(g)
		}
	}
}

func (l *Lowerer) gotoLabel(g pendingGoto) {
	for _, to := range l.labels[g.name] {
		l.checkSize()
		next := l.newBlock()
		l.require(to.guard, next, g.span)
		l.runCleanups(g.cleanups, to.cleanups, g.span)
		l.exit(ir.Block{Exit: ir.Goto, Then: to.block, Label: g.name.Name(), Span: g.span})
		l.start(next)
	}
	l.exit(ir.Block{Exit: ir.Stop, Span: g.span})
}

// gotoAnyLabel goes to any label whose address is taken.
func (l *Lowerer) gotoAnyLabel(g pendingGoto) {
	for _, name := range l.LabelsAsValue {
		this, next := l.newBlock(), l.newBlock()
		l.exit(ir.Block{Exit: ir.Branch, Then: this, Else: next, Span: g.span})
		l.start(this)
		l.gotoLabel(pendingGoto{name: name, span: g.span})
		l.start(next)
	}
	l.exit(ir.Block{Exit: ir.Stop, Span: g.span})
}
