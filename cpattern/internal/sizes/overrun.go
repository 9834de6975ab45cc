package sizes

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// valueOf bounds a length that is made of sizes and constants.
func (c *checker) valueOf(id ir.ExprID, depth int) interval {
	switch e := c.Expr(c.Uncast(id)); {
	case isSizeof(e):
		return c.extentOf(c.measuredBy(e))
	case e.Op == ir.OpInt && e.Value >= 0:
		return exactly(min(e.Value, unbounded))
	case depth > maxSizeDepth:
	case e.Op == ir.OpMul:
		return c.valueOf(e.X, depth+1).times(c.valueOf(e.Y, depth+1))
	case e.Op == ir.OpSub:
		return c.valueOf(e.X, depth+1).minus(c.valueOf(e.Y, depth+1))
	case e.Op == ir.OpAdd:
		// What is not known may be negative.
		if x, y := c.valueOf(e.X, depth+1), c.valueOf(e.Y, depth+1); x != anySize && y != anySize {
			return x.plus(y)
		}
	case c.onlyValue(e) != 0:
		return c.valueOf(c.onlyValue(e), depth+1)
	}
	return anySize
}

// placeAt returns the variable or member that a pointer leads into, and how many bytes into it. The place is 0 if none is named.
func (c *checker) placeAt(pointer ir.ExprID) (place ir.ExprID, offset interval) {
	e := c.Expr(pointer)
	if element := c.Operand(e); e.Op == ir.OpAddr && element.Op == ir.OpIndex {
		e = element
	}
	switch {
	case e.Op == ir.OpAddr:
		place = e.X
	case c.typeOf(pointer).Outer() == ir.Array:
		place = pointer
	case (e.Op == ir.OpAdd || e != c.Expr(pointer)) && c.typeOf(e.X).Outer() == ir.Array:
		place, offset = e.X, c.valueOf(e.Y, 0).times(c.extentOf(c.typeOf(e.X).Inner()))
	}
	if op := c.Expr(place).Op; op != ir.OpLocal && op != ir.OpSymbol && op != ir.OpString && op != ir.OpMember && op != ir.OpArrow {
		return 0, offset
	}
	return place, offset
}

// overrun returns the length of the call and the room in the buffer, if the one is surely more than the other.
func (m *measurement) overrun(b buffer) (length, room interval, found bool) {
	if b.result || b.mayStopEarly {
		return length, room, false
	}
	place, offset := m.placeAt(b.expr)
	if place == 0 {
		return m.overrunOfAllocation(b)
	}
	sizeof, t := m.Expr(m.sizeof), m.typeOf(place)
	if !m.multiplied && offset.least == 0 && sizeof.Op == ir.OpSizeofExpr && m.SameExpr(sizeof.X, place) {
		return length, room, false
	}
	length, room = exactly(1), m.extentOf(t).minus(offset)
	for _, factor := range m.arguments {
		length = length.times(m.valueOf(factor, 0))
	}
	found = length.exceeds(room) || !m.multiplied && m.embeds(m.measured, t)
	return length, room, found && !m.mayGoOn(place, length.plus(offset)) && !m.comparesSizes()
}

// mayGoOn reports whether a place is a member that stands for more than itself.
func (m *measurement) mayGoOn(place ir.ExprID, length interval) bool {
	e := m.Expr(place)
	if e.Op != ir.OpMember && e.Op != ir.OpArrow {
		return false
	}
	owner := m.Owner(place)
	record := m.Program.Record(m.Unit, owner)
	if record == nil {
		return false
	}
	at := slices.IndexFunc(record.Fields, func(field ir.Field) bool { return field.Name == e.Name() })
	if at < 0 || record.Union || m.sum || link.Same(m.measured, owner) || m.Program.BasePath(m.Unit, m.measured, owner) != nil {
		return true
	}
	t := m.typeOf(place)
	if at == len(record.Fields)-1 && m.marksPayload(t) {
		return true
	}
	// A length that ends where a later member does is meant to cover them all.
	var span interval
	for _, field := range record.Fields[at:] {
		if span = span.plus(m.extentOf(m.Program.Expand(m.Unit, field.Type))); span.matches(length) {
			return true
		}
	}
	// A member at either end of a record that is itself a member may be the way to what lies around it.
	return e.Op == ir.OpMember && at == 0 && m.mayGoOn(e.X, length) || at == 0 && !m.extentOf(owner).isBelow(length) && t.Outer() != ir.Array
}

// longestMarker is the length up to which an array at the end of a record may only mark where more data starts.
const longestMarker = 4

func (m *measurement) marksPayload(last ir.Type) bool {
	return last.Outer() == ir.Array && last.Length <= longestMarker || m.isBytes(last)
}

// comparesSizes reports whether the function tests one size against another, and so may make the call only where it fits.
func (c *checker) comparesSizes() bool {
	return c.compares(func(one, other *ir.Expr) bool { return isSizeof(one) && (isSizeof(other) || other.Op == ir.OpInt) })
}

// compares reports whether the function has a comparison of such operands, in either order.
func (c *checker) compares(operands func(one, other *ir.Expr) bool) bool {
	return slices.ContainsFunc(c.Code.Exprs, func(e ir.Expr) bool {
		if e.Op < ir.OpEq {
			return false
		}
		x, y := c.Expr(c.Uncast(e.X)), c.Expr(c.Uncast(e.Y))
		return operands(x, y) || operands(y, x)
	})
}

// amount is a size in bytes, times counts that are not known.
type amount struct {
	bytes  interval
	counts []ir.ExprID
}

func (c *checker) amountOf(factors []ir.ExprID) amount {
	total := amount{bytes: exactly(1)}
	for pending := slices.Clone(factors); len(pending) > 0; pending = pending[1:] {
		id := c.Uncast(pending[0])
		if e := c.Expr(id); e.Op == ir.OpMul {
			pending = append(pending, e.X, e.Y)
		} else if value := c.valueOf(id, 0); value != anySize {
			total.bytes = total.bytes.times(value)
		} else {
			total.counts = append(total.counts, id)
		}
	}
	return total
}

// allocation is a call that gives a place a new buffer.
type allocation struct {
	call      ir.ExprID
	buffer    buffer
	arguments []ir.ExprID // whose product is its size
}

// overrunOfAllocation is for a buffer that the function has just allocated. With the same count, it compares the sizes of one element.
func (m *measurement) overrunOfAllocation(b buffer) (length, room interval, found bool) {
	for _, made := range slices.Backward(m.allocations) {
		if made.call >= m.call || !m.isSamePlace(made.buffer, b.expr) {
			continue
		}
		used, allocated := m.amountOf(m.arguments), m.amountOf(made.arguments)
		found = used.bytes.exceeds(allocated.bytes) && slices.EqualFunc(used.counts, allocated.counts, m.SameExpr) &&
			!m.changesBetween(made.call, append(used.counts, b.expr)) && m.leadsStraightTo(made.call, m.call) && !m.comparesSizes()
		m.perElement = len(used.counts) > 0
		return used.bytes, allocated.bytes, found
	}
	return length, room, false
}

// otherElement is for an array that was just allocated, and is now measured by the same count of another type.
// Both types are out of sight, so that only their names can be compared.
func (m *measurement) otherElement(b buffer) (ir.Type, bool) {
	for _, made := range slices.Backward(m.allocations) {
		if b.result || made.call >= m.call || !m.isSamePlace(made.buffer, b.expr) {
			continue
		}
		count, element := m.countOf(made.arguments)
		usedCount, used := m.countOf(m.arguments)
		return element, count != 0 && usedCount != 0 && used.Base != element.Base && m.SameExpr(count, usedCount) &&
			!m.changesBetween(made.call, []ir.ExprID{count, b.expr}) && m.leadsStraightTo(made.call, m.call) && !m.comparesSizes()
	}
	return ir.Type{}, false
}

// countOf splits a length into a count and a type of unknown size. The count is 0 for any other length.
func (c *checker) countOf(factors []ir.ExprID) (ir.ExprID, ir.Type) {
	if len(factors) == 1 && c.Expr(c.Uncast(factors[0])).Op == ir.OpMul {
		product := c.Expr(c.Uncast(factors[0]))
		factors = []ir.ExprID{product.X, product.Y}
	}
	for i := 0; i < len(factors) && len(factors) == 2; i++ {
		if e := c.Expr(c.Uncast(factors[i])); e.Op == ir.OpSizeofType {
			if t := c.measuredBy(e); t.Kind == ir.Typedef && t.Shape == 0 && !link.IsNumber(t) && c.sizeOf(t) == 0 {
				return factors[1-i], t
			}
		}
	}
	return 0, ir.Type{}
}

func (c *checker) isSamePlace(b buffer, id ir.ExprID) bool {
	if e := c.Expr(id); b.local != 0 {
		return e.Op == ir.OpLocal && e.X == b.local-1
	}
	return c.SameExpr(b.expr, id)
}

// changesBetween reports whether any of the places, or a variable that it is reached through, is written between an allocation and the call.
func (m *measurement) changesBetween(allocation ir.ExprID, places []ir.ExprID) bool {
	for id := m.resultUser(allocation) + 1; id < m.call; id++ {
		e := m.Expr(id)
		if e.Op != ir.OpAssign && e.Op != ir.OpUpdate && e.Op != ir.OpPostfix && e.Op != ir.OpAddr {
			continue
		}
		if slices.ContainsFunc(places, func(place ir.ExprID) bool { return m.mentions(place, e.X) }) {
			return true
		}
	}
	return false
}

// mentions reports whether an expression is the place, or is worked out from it.
func (c *checker) mentions(id, place ir.ExprID) bool {
	e := c.Expr(id)
	switch {
	case c.SameExpr(id, place):
		return true
	case e.Op == ir.OpIndex || e.Op >= ir.OpAdd:
		return c.mentions(e.X, place) || c.mentions(e.Y, place)
	}
	return e.Op >= ir.OpMember && e.Op <= ir.OpCast && c.mentions(e.X, place)
}

// leadsStraightTo reports whether the only way to the second expression is from the first, with no join on it.
func (c *checker) leadsStraightTo(first, second ir.ExprID) bool {
	body := c.Function.Load()
	from, at := blockOf(body, first), blockOf(body, second)
	for range body.Blocks {
		if at == from || at < 0 {
			break
		}
		at = onlyPredecessor(body, at)
	}
	return at == from && at >= 0
}

// blockOf relies on operands coming before the statement or the condition that uses them.
func blockOf(body *ir.Body, id ir.ExprID) ir.BlockID {
	found, nearest := ir.BlockID(-1), ir.ExprID(len(body.Exprs))
	for i, block := range body.Blocks {
		for _, root := range append(slices.Clone(body.Statements[block.First:block.End]), block.Value) {
			if root >= id && root < nearest {
				found, nearest = ir.BlockID(i), root
			}
		}
	}
	return found
}

func onlyPredecessor(body *ir.Body, of ir.BlockID) ir.BlockID {
	found := ir.BlockID(-1)
	for i, block := range body.Blocks {
		if block.Exit <= ir.Branch && block.Then == of || block.Exit == ir.Branch && block.Else == of {
			if found >= 0 {
				return -1
			}
			found = ir.BlockID(i)
		}
	}
	return found
}
