package cfg

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/names"
)

// Flag is a global, or a member of any record, that says yes or no.
type Flag struct {
	Name   ir.Name
	Member bool
}

// Flags answers, from the blocks of a body alone, where it tests and sets flags.
type Flags struct{ *ir.Body }

// Guards reports whether there are such expressions, and each runs only after a test has found the flag set.
func (f Flags) Guards(flag Flag, is func(*ir.Expr) bool) bool {
	unguarded := f.reach([]ir.BlockID{0}, func(from *ir.Block, to ir.BlockID) bool {
		tested, ifSet := f.tested(from)
		return tested != flag || to != ifSet || from.Then == from.Else
	})
	found := false
	for id := range f.Blocks {
		block := &f.Blocks[id]
		if f.holds(block.Value, is) || slices.ContainsFunc(f.Statements[block.First:block.End], func(e ir.ExprID) bool { return f.holds(e, is) }) {
			if found = true; unguarded[id] {
				return false
			}
		}
	}
	return found
}

// Set returns the flags that the body sets somewhere.
func (f Flags) Set() (flags []Flag) {
	for _, statement := range f.Statements {
		if flag, value := f.stored(statement); flag.Name != 0 && f.isTrue(value) && !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
	}
	return flags
}

// Withheld returns those that it does not leave set at the return with that span.
func (f Flags) Withheld(exit ir.Span) []Flag {
	return slices.DeleteFunc(f.Set(), func(flag Flag) bool { return f.mayLeaveSet(flag, exit) })
}

func (f Flags) mayLeaveSet(flag Flag, exit ir.Span) bool {
	var setters []ir.BlockID
	clears := make([]bool, len(f.Blocks))
	for id, block := range f.Blocks {
		for _, statement := range slices.Backward(f.Statements[block.First:block.End]) {
			if written, value := f.stored(statement); written == flag {
				if clears[id] = f.isZero(value); !clears[id] {
					setters = append(setters, ir.BlockID(id))
				}
				break
			}
		}
	}
	set := f.reach(setters, func(_ *ir.Block, to ir.BlockID) bool { return !clears[to] })
	found := false
	for id, block := range f.Blocks {
		if block.Exit == ir.Return && block.Span == exit {
			if found = true; set[id] {
				return true
			}
		}
	}
	return !found
}

// reach returns the blocks that the open edges lead to.
func (f Flags) reach(queue []ir.BlockID, isOpen func(from *ir.Block, to ir.BlockID) bool) []bool {
	reached := make([]bool, len(f.Blocks))
	for ; len(queue) > 0; queue = queue[1:] {
		if reached[queue[0]] {
			continue
		}
		reached[queue[0]] = true
		block := &f.Blocks[queue[0]]
		next, count := Successors(block)
		for _, to := range next[:count] {
			if isOpen(block, to) {
				queue = append(queue, to)
			}
		}
	}
	return reached
}

func (f Flags) holds(id ir.ExprID, is func(*ir.Expr) bool) bool {
	found := id != 0 && is(&f.Exprs[id])
	Operands(&f.Code, &f.Exprs[id], func(operand ir.ExprID) { found = found || f.holds(operand, is) })
	return found
}

// tested returns the flag that the block branches on, and where it goes if that is set.
func (f Flags) tested(block *ir.Block) (_ Flag, ifSet ir.BlockID) {
	if block.Exit != ir.Branch {
		return Flag{}, 0
	}
	e, ifSet := f.uncast(block.Value), block.Then
	if (e.Op == ir.OpEq || e.Op == ir.OpNe) && (f.isZero(e.Y) || f.isTrue(e.Y)) {
		if (e.Op == ir.OpEq) == f.isZero(e.Y) {
			ifSet = block.Else
		}
		e = f.uncast(e.X)
	}
	if e.Op == ir.OpCall && e.Value > 0 && names.LoadsAtomically(f.calleeOf(e)) {
		return f.flagAt(f.List(e)[0]), ifSet
	}
	return flagOf(e), ifSet
}

// stored returns the flag that a statement writes, and the value.
func (f Flags) stored(statement ir.ExprID) (Flag, ir.ExprID) {
	switch e := f.uncast(statement); {
	case e.Op == ir.OpAssign:
		return flagOf(&f.Exprs[e.X]), e.Y
	case e.Op == ir.OpCall && e.Value > 1 && names.StoresAtomically(f.calleeOf(e)):
		return f.flagAt(f.List(e)[0]), f.List(e)[1]
	}
	return Flag{}, 0
}

func flagOf(e *ir.Expr) Flag {
	if e.Op != ir.OpSymbol && e.Op != ir.OpMember && e.Op != ir.OpArrow {
		return Flag{}
	}
	return Flag{Name: e.Name(), Member: e.Op != ir.OpSymbol}
}

func (f Flags) flagAt(address ir.ExprID) Flag {
	if e := f.uncast(address); e.Op == ir.OpAddr {
		return flagOf(&f.Exprs[e.X])
	}
	return Flag{}
}

func (f Flags) calleeOf(call *ir.Expr) string {
	if callee := f.uncast(call.X); callee.Op == ir.OpSymbol {
		return callee.Name().String()
	}
	return ""
}

func (f Flags) uncast(id ir.ExprID) *ir.Expr {
	for f.Exprs[id].Op == ir.OpCast {
		id = f.Exprs[id].X
	}
	return &f.Exprs[id]
}

func (f Flags) isZero(id ir.ExprID) bool {
	return f.uncast(id).Op == ir.OpInt && f.uncast(id).Value == 0
}

func (f Flags) isTrue(id ir.ExprID) bool {
	return f.uncast(id).Op == ir.OpInt && f.uncast(id).Value == 1
}

// StartsByTesting reports whether the body's first branch is on whether a parameter is null.
func StartsByTesting(body *ir.Body, parameter int) bool {
	f := Flags{body}
	e := f.uncast(body.Blocks[0].Value)
	if (e.Op == ir.OpEq || e.Op == ir.OpNe) && f.isZero(e.Y) {
		e = f.uncast(e.X)
	}
	return body.Blocks[0].Exit == ir.Branch && e.Op == ir.OpLocal && int(e.X) == parameter
}
