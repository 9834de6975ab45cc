package remedy

import (
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/sizes"
)

// PointerSize returns the operands that need a `*` to mend the size of a pointer, or nil. All such sizes
// in the function change together or not at all: an allocation, its clearing and a test of a length must agree.
func (j *Judge) PointerSize(function *link.Function, mistake sizes.Mistake, all []sizes.Mistake) []ir.Span {
	c := j.load(function)
	pointer := c.Measured(c.Expr(c.at(mistake.Size)))
	var operands []ir.Span
	for _, id := range c.all(ir.OpSizeofExpr, ir.OpSizeofType) {
		sizeof := c.Expr(id)
		if !link.Same(c.Measured(sizeof), pointer) {
			continue
		}
		i := slices.IndexFunc(all, func(m sizes.Mistake) bool { return m.Size == sizeof.Span })
		if i < 0 || all[i].Kind != sizes.OfPointer || all[i].Operand.File == 0 || !c.meansPointee(c.at(all[i].Call), id) {
			return nil
		}
		operands = append(operands, all[i].Operand)
	}
	return operands
}

// meansPointee reports whether a call is right once a sizeof in it measures what its operand points to.
func (c *code) meansPointee(call, sizeof ir.ExprID) bool {
	pointer := c.Expr(sizeof).X
	held := link.Pointee(c.TypeOf(pointer))
	if !c.editable(call) || c.Expr(call).Op != ir.OpCall || !c.isPlace(pointer) {
		return false
	}
	count, isProduct := c.countOf(call, sizeof)
	if !isProduct || !c.isWhole(held, pointer) && (count == 0 || !link.IsNumber(held)) {
		return false
	}
	buffers := c.buffersOf(call)
	if slices.ContainsFunc(buffers, func(b ir.ExprID) bool { return !link.Same(link.Pointee(c.TypeOf(b)), held) }) {
		return false
	}
	if count != 0 {
		// A fixed number of pointers may be how someone reckons the start of one object.
		return len(buffers) == 0 || c.Expr(c.Uncast(count)).Op != ir.OpInt
	}
	return !slices.ContainsFunc(append(buffers, pointer), func(b ir.ExprID) bool { return !c.isOneObject(b) })
}

// buffersOf returns the arguments that a size in the call may be the size of.
func (c *code) buffersOf(call ir.ExprID) []ir.ExprID {
	var buffers []ir.ExprID
	symbol := c.callee(call)
	for i, arg := range c.Code.List(c.Expr(call)) {
		arg = c.Uncast(arg)
		if symbol != nil && symbol.Model != nil {
			if symbol.Model.Extent.Buffers.Has(i) {
				buffers = append(buffers, arg)
			}
		} else if link.IsAddress(c.TypeOf(arg)) && c.Expr(arg).Op != ir.OpString {
			buffers = append(buffers, arg)
		}
	}
	return buffers
}

// factorsOf returns the factors other than 1 of the size that a call is given.
func (c *code) factorsOf(call ir.ExprID) []ir.ExprID {
	var factors []ir.ExprID
	var split func(id ir.ExprID)
	split = func(id ir.ExprID) {
		if e := c.Expr(c.Uncast(id)); e.Op == ir.OpMul {
			split(e.X)
			split(e.Y)
		} else if e.Op != ir.OpInt || e.Value != 1 {
			factors = append(factors, c.Uncast(id))
		}
	}
	symbol := c.callee(call)
	for i, arg := range c.Code.List(c.Expr(call)) {
		if symbol != nil && symbol.Model != nil && symbol.Model.Extent.Size.Has(i) || c.holds(arg, c.isSizeof) {
			split(arg)
		}
	}
	return factors
}

func (c *code) isSizeof(id ir.ExprID) bool {
	return c.Expr(id).Op == ir.OpSizeofExpr || c.Expr(id).Op == ir.OpSizeofType
}

// countOf returns what a call multiplies a sizeof by, or 0. isProduct is false if the size is made in another way.
func (c *code) countOf(call, sizeof ir.ExprID) (count ir.ExprID, isProduct bool) {
	for _, factor := range c.factorsOf(call) {
		switch {
		case factor == sizeof:
			isProduct = true
		case count != 0 || c.holds(factor, c.isSizeof):
			return 0, false
		default:
			count = factor
		}
	}
	return count, isProduct
}

// isWhole reports whether t is a record whose sizeof compiles at use, and covers all of an object.
func (c *code) isWhole(t ir.Type, use ir.ExprID) bool {
	home := c.Program.RecordHome(c.Unit, t)
	if home == nil || c.endsOpen(t) {
		return false
	}
	tag, text := t.Base.String(), c.text(home.Path)
	if strings.HasPrefix(tag, "(") { // only a definition can be without a tag
		return true
	}
	if home == c.Unit {
		return text.definesRecord(tag, text.from(c.Expr(use).Span.Start))
	}
	return text.definesRecord(tag, len(text.tokens))
}

// endsOpen reports whether a record ends in an array that may run on past it: [], [0] or [1].
func (c *code) endsOpen(t ir.Type) bool {
	const deepest = 12
	for range deepest {
		record := c.Program.Record(c.Unit, t)
		if record == nil || len(record.Fields) == 0 {
			return false
		}
		if t = c.Program.Expand(c.Unit, record.Fields[len(record.Fields)-1].Type); t.Outer() == ir.Array {
			return t.Length <= 1
		}
	}
	return true
}

// WipedPointer is for memset(out, 0, sizeof(*out)) just after `*out` was allocated. It returns
// the two operands that need a `*` to clear the object instead, or nil.
func (j *Judge) WipedPointer(function *link.Function, memset ir.Span) []ir.Span {
	c := j.load(function)
	call := c.at(memset)
	if !c.editable(call) || c.Expr(call).Op != ir.OpCall || len(c.Code.List(c.Expr(call))) != 3 {
		return nil
	}
	args := c.Code.List(c.Expr(call))
	out, sizeof := c.Uncast(args[0]), c.Expr(args[2])
	if sizeof.Op != ir.OpSizeofExpr || c.Operand(sizeof).Op != ir.OpDeref || !c.SameExpr(c.Operand(sizeof).X, out) || !c.isPlace(sizeof.X) {
		return nil
	}
	is, held := c.placeOf(sizeof.X), link.Pointee(c.TypeOf(sizeof.X))
	isOther := func(value ir.ExprID) bool { return !c.IsZero(value) && !c.allocatesOne(c.origin(value), held) }
	if !c.isWhole(held, out) || c.values(is) == nil || slices.ContainsFunc(c.values(is), isOther) {
		return nil
	}
	// What has been put into the object by then would be lost.
	for _, id := range c.all(ir.OpArrow) {
		if link.Same(c.Owner(id), held) && c.Expr(id).Span.Start < memset.Start {
			return nil
		}
	}
	return []ir.Span{c.Expr(out).Span, c.Operand(sizeof).Span}
}

// origin looks through a local that is set once.
func (c *code) origin(id ir.ExprID) ir.ExprID {
	if e := c.Expr(c.Uncast(id)); e.Op == ir.OpLocal {
		if values := c.values(c.localPlace(e.X)); len(values) == 1 {
			id = values[0]
		}
	}
	return c.Uncast(id)
}

// allocatesOne reports whether an expression is a call that is given the size of one object of type t, and no count.
func (c *code) allocatesOne(id ir.ExprID, t ir.Type) bool {
	if c.Expr(id).Op != ir.OpCall {
		return false
	}
	factors := c.factorsOf(id)
	if symbol := c.callee(id); symbol == nil || symbol.Model == nil {
		if slices.ContainsFunc(c.Code.List(c.Expr(id)), c.mayBeCount) {
			return false
		}
	}
	return len(factors) == 1 && link.Same(c.Measured(c.Expr(factors[0])), t)
}

func (c *code) mayBeCount(id ir.ExprID) bool {
	e := c.Expr(c.Uncast(id))
	return link.IsNumber(c.TypeOf(id)) && !c.isSizeof(c.Uncast(id)) || e.Op >= ir.OpAdd || e.Op == ir.OpInt && e.Value > 1
}
