package remedy

import (
	"bytes"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// Omission is a return that every path reaches without the release which other paths make.
type Omission struct {
	Function                     *link.Function
	Acquisition, Release, Return ir.Span
}

var symReturn = lex.Intern("return")

// CanCopyRelease reports whether the release can be repeated, as it is written, on a line before the return.
// It must be a library's, of a variable that holds nothing else, or of the very lock that was taken.
func (j *Judge) CanCopyRelease(o Omission) bool {
	c := j.load(o.Function)
	acquisition, release := c.at(o.Acquisition), c.at(o.Release)
	if !c.editable(acquisition) || !c.editable(release) || c.Expr(acquisition).Op != ir.OpCall || c.Expr(release).Op != ir.OpCall || o.Acquisition.End > o.Return.Start {
		return false
	}
	args, callee := c.Code.List(c.Expr(release)), c.callee(release)
	if callee == nil || callee.Model == nil || len(args) != 1 || !c.returnsPlainly(o.Return) {
		return false
	}
	root := c.Expr(args[0])
	if callee.Model.Releases.IsSet() {
		if root.Op != ir.OpLocal || !c.holdsOnly(root.X, acquisition) {
			return false
		}
	} else if !c.isSameLock(args[0], acquisition) {
		return false
	}
	t := j.text(o.Return.File)
	at, from := t.from(o.Return.Start), t.from(o.Acquisition.Start)
	indent := t.bytes[bytes.LastIndexAny(t.bytes[:o.Return.Start], "\r\n")+1 : o.Return.Start]
	// After a label, or inside another block than the acquisition's, the variable may be another or unset.
	return len(bytes.TrimSpace(indent)) == 0 && t.sym(at) == symReturn && t.sym(at-1) != lex.Colon && t.startsItemOfBlock(at) &&
		t.staysInBlock(from, at) && t.holdsAt(from, at) && t.holdsAt(t.from(o.Release.Start), at) && !c.isShadowed(args[0])
}

// returnsPlainly reports whether a return gives a constant or a number variable, which no release can change.
func (c *code) returnsPlainly(at ir.Span) bool {
	return !slices.ContainsFunc(c.body.Blocks, func(block ir.Block) bool {
		return block.Exit == ir.Return && block.Span == at && block.Value != 0 && c.holds(block.Value, func(id ir.ExprID) bool {
			switch e := c.Expr(id); e.Op {
			case ir.OpInt, ir.OpNeg, ir.OpCast:
				return false
			case ir.OpSymbol:
				return e.Name() == ir.Errno || c.Symbol(id).Kind == link.Variable
			default:
				return e.Op != ir.OpLocal || c.Locals[e.X].Name == 0 || !link.IsNumber(c.TypeOf(id))
			}
		})
	})
}

// holdsOnly reports whether a local is given the call's result, and otherwise only a constant where it is declared.
func (c *code) holdsOnly(local, call ir.ExprID) bool {
	given := false
	for _, id := range c.all(ir.OpAssign, ir.OpDeclare, ir.OpUpdate, ir.OpPostfix, ir.OpAddr) {
		e := c.Expr(id)
		switch {
		case e.Op == ir.OpDeclare && e.X != local, e.Op != ir.OpDeclare && !c.localPlace(local)(e.X):
		case (e.Op == ir.OpAssign || e.Op == ir.OpDeclare) && c.Uncast(e.Y) == call:
			given = true
		case e.Op != ir.OpDeclare || e.Y != 0 && c.Expr(c.Uncast(e.Y)).Op != ir.OpInt:
			return false
		}
	}
	return given
}

// isSameLock reports whether the argument is the address that the call locks, and starts at what the function never changes.
func (c *code) isSameLock(arg, call ir.ExprID) bool {
	locked, address := c.Code.List(c.Expr(call)), c.Expr(arg)
	if len(locked) != 1 || !c.SameExpr(arg, locked[0]) || address.Op != ir.OpAddr || c.callee(call) == nil || c.callee(call).Model == nil {
		return false
	}
	place := c.Expr(address.X)
	if place.Op == ir.OpSymbol {
		return true
	}
	owner := c.Operand(place)
	return place.Op == ir.OpArrow && owner.Op == ir.OpLocal && !slices.ContainsFunc(c.all(ir.OpAssign, ir.OpUpdate, ir.OpPostfix, ir.OpAddr), func(id ir.ExprID) bool {
		return c.localPlace(owner.X)(c.Expr(id).X)
	})
}

// isShadowed reports whether some name in the expression is also that of another local.
func (c *code) isShadowed(id ir.ExprID) bool {
	return c.holds(id, func(part ir.ExprID) bool {
		e := c.Expr(part)
		for i, local := range c.Locals {
			if e.Op == ir.OpLocal && int(e.X) != i && local.Name == c.Locals[e.X].Name || e.Op == ir.OpSymbol && local.Name == e.Name() {
				return true
			}
		}
		return false
	})
}

// staysInBlock reports whether the block that the first token is in is still open at the second.
func (t *text) staysInBlock(from, to int) bool {
	depth := 0
	for i := from; i < to && depth >= 0; i++ {
		switch t.sym(i) {
		case lex.LBrace:
			depth++
		case lex.RBrace:
			depth--
		}
	}
	return depth >= 0
}
