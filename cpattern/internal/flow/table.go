package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/cfg"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// sweepTable is for a replay's loop over a global table of functions. On the first turn it calls them all, in the loop's order.
func (ca *caller) sweepTable(s *state.State, c *call, pointer term.ID) (swept bool) {
	if ca.ending == nil {
		return false
	}
	done := ca.globalAt(link.Combine(ca.code.Function.Key, ir.Name(c.id)))
	if s.Cell(done) == 0 {
		column := ca.columnOf(c, pointer)
		if column == nil {
			return false
		}
		s.SetCell(done, ca.terms.Constant(1))
		step, values, pending := *c, slices.Clone(c.values), len(s.Temporaries)
		step.ignored, step.values = true, values
		for _, function := range column {
			if callee := ca.summaryOf(function); callee != nil && len(callee.Cases) > 0 && !s.Dead {
				ca.applier.callSummary(s, &step, function, callee, nil)
				s.Temporaries = s.Temporaries[:pending]
				ca.terms.Tick++
			}
		}
	}
	ca.finish(s, c, ca.terms.Fresh(term.ExprKey(c.id), 0))
	return true
}

// columnOf returns the functions that the call reaches as its loop goes on, or nil.
func (ca *caller) columnOf(c *call, pointer term.ID) []*link.Function {
	table := ca.terms.At(ca.terms.Root(pointer)).Node
	if table.Kind != term.Global || ca.terms.At(pointer).Kind != term.Load {
		return nil
	}
	var field ir.Name
	if place := ca.terms.At(ca.terms.At(pointer).A); place.Kind == term.Field {
		field = ir.Name(place.Value)
	}
	column, direction := ca.program.Column(ir.Name(table.Value), field), ca.directionOf(c.callee)
	if direction < 0 {
		slices.Reverse(column)
	} else if direction == 0 {
		return nil
	}
	return column
}

// directionOf returns whether an expression rises or falls from one turn of the current loop to the next, or 0.
func (ca *caller) directionOf(id ir.ExprID) (direction int) {
	switch e := ca.code.Expr(id); e.Op {
	case ir.OpLocal:
		return ca.directionOfLocal(e.X)
	case ir.OpSub:
		return ca.directionOf(e.X) - ca.directionOf(e.Y)
	default:
		cfg.Operands(ca.code.Code, e, func(operand ir.ExprID) { direction += ca.directionOf(operand) })
		return direction
	}
}

func (ca *caller) directionOfLocal(local ir.ExprID) (direction int) {
	var look func(id ir.ExprID)
	look = func(id ir.ExprID) {
		e := ca.code.Expr(id)
		cfg.Operands(ca.code.Code, e, look)
		if target := ca.code.Operand(e); target.Op != ir.OpLocal || target.X != local {
			return
		}
		switch {
		case e.Op == ir.OpPostfix:
			direction = int(e.Value)
		case e.Op == ir.OpUpdate && ir.Op(e.Value) == ir.OpAdd:
			direction = 1
		case e.Op == ir.OpUpdate && ir.Op(e.Value) == ir.OpSub:
			direction = -1
		}
	}
	for loop := range ca.graph.Loops {
		for _, block := range ca.graph.Order {
			if ca.graph.LoopHolds(loop, ca.current) && ca.graph.LoopHolds(loop, block) {
				for _, statement := range ca.graph.Statements(block) {
					look(statement)
				}
				look(ca.graph.Body.Blocks[block].Value)
			}
		}
	}
	return direction
}
