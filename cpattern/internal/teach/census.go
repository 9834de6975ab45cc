package teach

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// role is a place in the calls of a function with no body: an argument, what that points to, or the result.
type role struct {
	function ir.Name
	index    int // -1 for the result
}

// handling is a call that is given, or that fills, a variable or a field.
type handling struct {
	role
	at        uint32
	isIgnored bool // the call's result is
}

// census records what the project does with the values that unknown functions make.
type census struct {
	link.Scope
	calls  map[ir.Name]int
	made   map[link.Slot][]role
	given  map[link.Slot][][]handling // for each function that hands the slot on, the calls in the order of the text
	slots  []link.Slot                // the keys of made, in the order in which they were met
	isNull map[role]bool              // what it makes goes to a pointer

	unknowns map[ir.Name]*unknown

	current map[link.Slot][]handling
}

func takeCensus(program *link.Program) *census {
	c := &census{calls: map[ir.Name]int{}, made: map[link.Slot][]role{}, given: map[link.Slot][][]handling{}, isNull: map[role]bool{}, unknowns: map[ir.Name]*unknown{}}
	for _, function := range program.Functions {
		if !function.Alternative {
			c.read(program, function, function.Load())
		}
	}
	return c
}

func (c *census) read(program *link.Program, function *link.Function, body *ir.Body) {
	c.Enter(program, function, body)
	c.current = map[link.Slot][]handling{}
	for id := range body.Exprs {
		switch e := &body.Exprs[id]; e.Op {
		case ir.OpDeclare:
			c.noteResult(c.localSlot(e.X), c.Expand(c.Locals[e.X].Type), e.Y)
		case ir.OpAssign:
			c.noteResult(c.slotOf(e.X), c.TypeOf(e.X), e.Y)
		case ir.OpCall:
			c.noteUnknown(e)
			c.noteCall(e, slices.Contains(body.Statements, ir.ExprID(id)))
		default:
		}
	}
	for slot, handlings := range c.current {
		slices.SortStableFunc(handlings, func(a, b handling) int { return int(a.at) - int(b.at) })
		c.given[slot] = append(c.given[slot], handlings)
	}
}

func (c *census) localSlot(local ir.ExprID) link.Slot {
	return link.Slot{Record: c.Function.Key, Name: ir.Name(local)}
}

func (c *census) slotOf(id ir.ExprID) link.Slot {
	if e := c.Expr(c.Uncast(id)); e.Op == ir.OpLocal {
		return c.localSlot(e.X)
	}
	if slot, ok := c.Slot(id); ok {
		return slot
	}
	return link.Slot{}
}

// unknownCallee returns the name of a callee that has neither a body nor a written model, or 0.
func (c *census) unknownCallee(call *ir.Expr) ir.Name {
	if call.Op != ir.OpCall {
		return 0
	}
	symbol := c.Symbol(c.Callee(call))
	if symbol == nil || !symbol.IsUnknown() {
		return 0
	}
	return symbol.Name
}

func (c *census) noteMade(slot link.Slot, t ir.Type, by role) {
	if slot == (link.Slot{}) || link.IsNumber(t) {
		return
	}
	if c.made[slot] == nil {
		c.slots = append(c.slots, slot)
	}
	if !slices.Contains(c.made[slot], by) {
		c.made[slot] = append(c.made[slot], by)
	}
	c.isNull[by] = c.isNull[by] || link.IsAddress(t)
}

func (c *census) noteResult(slot link.Slot, t ir.Type, value ir.ExprID) {
	if callee := c.unknownCallee(c.Expr(c.Uncast(value))); callee != 0 {
		c.noteMade(slot, t, role{callee, -1})
	}
}

func (c *census) noteCall(call *ir.Expr, isIgnored bool) {
	callee := c.unknownCallee(call)
	if callee == 0 {
		return
	}
	c.calls[callee]++
	for index, arg := range c.Code.List(call) {
		if e := c.Expr(c.Uncast(arg)); e.Op == ir.OpAddr {
			if t := c.TypeOf(e.X); t.Outer() == ir.Pointer {
				c.noteMade(c.slotOf(e.X), t, role{callee, index})
			}
		} else if slot := c.slotOf(arg); slot != (link.Slot{}) {
			c.current[slot] = append(c.current[slot], handling{role{callee, index}, call.Span.Start, isIgnored})
		}
	}
}
