// Package sizes checks each sizeof against the buffers that it is taken to measure.
package sizes

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/doubt"
)

// Kind says what is wrong with a size.
type Kind uint8

// The mistakes.
const (
	none Kind = iota
	OfPointer
	OfPointee // an object's size, for a pointer or an array of them
	OfOtherType
	OfOneElement    // where the whole array is meant
	IntoPointer     // data is read over a pointer that was set
	PointerAsLength // a pointer's size in a sum or a comparison of lengths
	OfOtherPointer  // the size of some pointer, as the limit for an array
	PastTheEnd      // more bytes than the buffer has; Measured and Expected are the two amounts
)

// Mistake is a size that does not fit its use.
type Mistake struct {
	Kind               Kind
	Call, Size, Buffer ir.Span
	// Operand is what the sizeof is applied to, when it is written without macros and is the buffer itself.
	Operand            ir.Span
	Callee             ir.Name
	Measured, Expected string
	Allocation         bool
	Doubts             doubt.Set
}

// Extents says what the callee of a call does with sizes; the model is nil for a project's own function.
type Extents func(call ir.ExprID) (api.Extent, *api.Function)

type checker struct {
	*link.Scope
	users    []ir.ExprID // for each expression, the one that has it as an operand
	locals   []localUse
	mistakes []Mistake

	allocations []allocation // so far
}

type localUse struct {
	assignments int
	value       ir.ExprID // of the last one
	addressed   int
}

// Check returns the mistakes in the scope's function.
func Check(scope *link.Scope, extents Extents) []Mistake {
	if !hasSizeof(scope.Code) {
		return nil
	}
	c := &checker{Scope: scope, users: make([]ir.ExprID, len(scope.Code.Exprs)), locals: make([]localUse, len(scope.Locals))}
	for id := range ir.ExprID(len(c.users)) {
		c.index(id)
	}
	for id := range ir.ExprID(len(c.users)) {
		if c.Expr(id).Op == ir.OpCall {
			if extent, model := extents(id); extent.Size != 0 {
				c.checkCall(id, extent, model)
			} else if model == nil {
				c.checkUnknownCall(id)
			}
		}
	}
	for id := range ir.ExprID(len(c.users)) {
		if c.Expr(id).Op == ir.OpSizeofExpr {
			c.checkLength(id)
		}
	}
	return c.mistakes
}

func hasSizeof(code *ir.Code) bool {
	for i := range code.Exprs {
		if isSizeof(&code.Exprs[i]) {
			return true
		}
	}
	return false
}

func isSizeof(e *ir.Expr) bool { return e.Op == ir.OpSizeofExpr || e.Op == ir.OpSizeofType }

func (c *checker) index(id ir.ExprID) {
	e := c.Expr(id)
	switch {
	case e.Op == ir.OpDeclare && e.Y != 0:
		c.users[e.Y] = id
		c.locals[e.X].assignments++
		c.locals[e.X].value = e.Y
	case e.Op == ir.OpCast:
		c.users[e.X] = id
	case e.Op >= ir.OpAdd:
		c.users[e.X], c.users[e.Y] = id, id
	case e.Op == ir.OpAssign, e.Op == ir.OpUpdate, e.Op == ir.OpPostfix, e.Op == ir.OpAddr:
		if e.Op == ir.OpAssign {
			c.users[e.Y] = id
		}
		target := c.Expr(e.X)
		if target.Op != ir.OpLocal {
			return
		}
		use := &c.locals[target.X]
		if e.Op == ir.OpAddr {
			use.addressed++
		} else if use.assignments++; e.Op == ir.OpAssign {
			use.value = e.Y
		}
	}
}

// onlyValue returns what a local is set to, if it is set once and in no other way.
func (c *checker) onlyValue(e *ir.Expr) ir.ExprID {
	if e.Op != ir.OpLocal || int(e.X) < len(c.Function.Params) {
		return 0
	}
	if use := c.locals[e.X]; use.assignments == 1 && use.addressed == 0 {
		return use.value
	}
	return 0
}

// size is a length in bytes, as a product.
type size struct {
	arguments  []ir.ExprID
	sizeofs    []ir.ExprID
	multiplied bool
	sum        bool // a sizeof is only a part of it
}

const maxSizeDepth = 8

func (c *checker) readSize(id ir.ExprID, s *size, depth int) {
	id = c.Uncast(id)
	switch e := c.Expr(id); {
	case isSizeof(e):
		s.sizeofs = append(s.sizeofs, id)
	case e.Op == ir.OpInt && e.Value == 1:
	case depth > maxSizeDepth:
		s.multiplied = true
	case e.Op == ir.OpMul || e.Op == ir.OpAdd || e.Op == ir.OpSub:
		before := len(s.sizeofs)
		c.readSize(e.X, s, depth+1)
		c.readSize(e.Y, s, depth+1)
		s.multiplied = true
		s.sum = s.sum || e.Op != ir.OpMul && len(s.sizeofs) > before
	case c.onlyValue(e) != 0 && depth == 0:
		c.readSize(c.onlyValue(e), s, depth+1)
	default:
		s.multiplied = true
	}
}

// buffer is a pointer that a size goes with.
type buffer struct {
	expr    ir.ExprID // 0 for a result that is declared or returned
	local   ir.ExprID // index+1, for a result that a declaration takes
	typ     ir.Type
	result  bool
	written bool
	cast    bool
	// mayStopEarly says that the callee may read it only up to a NUL or a match.
	mayStopEarly bool
}

func (c *checker) calleeName(call ir.ExprID) ir.Name {
	if callee := c.Expr(c.Callee(c.Expr(call))); callee.Op == ir.OpSymbol || callee.Op == ir.OpMember || callee.Op == ir.OpArrow {
		return callee.Name()
	} else if callee.Op == ir.OpLocal {
		return c.Locals[callee.X].Name
	}
	return 0
}

func (c *checker) checkCall(id ir.ExprID, extent api.Extent, model *api.Function) {
	var s size
	var buffers []buffer
	for i, arg := range c.Code.List(c.Expr(id)) {
		if extent.Size.Has(i) {
			s.arguments = append(s.arguments, arg)
			c.readSize(arg, &s, 0)
		} else if inner := c.Uncast(arg); extent.Buffers.Has(i) {
			b := buffer{expr: inner, typ: c.typeOf(inner), cast: inner != arg, written: model != nil && model.Writes.Has(i)}
			b.mayStopEarly = !b.written && c.isBytes(link.Pointee(b.typ)) && (c.mayReadText(id, extent, model) || model == nil && c.Expr(inner).Op == ir.OpString)
			buffers = append(buffers, b)
		}
	}
	if b, found := c.destination(id); found && extent.Result {
		buffers = append(buffers, b)
		c.allocations = append(c.allocations, allocation{id, b, s.arguments})
	}
	for _, sizeof := range s.sizeofs {
		use := measurement{checker: c, call: id, sizeof: sizeof, size: s, buffers: buffers, measured: c.measuredBy(c.Expr(sizeof))}
		if mistake, found := use.findMistake(); found {
			c.mistakes = append(c.mistakes, mistake)
			return
		}
	}
}

// mayReadText reports whether the size may only be a limit on reading a string, as for strncmp and its wrappers.
func (c *checker) mayReadText(call ir.ExprID, extent api.Extent, model *api.Function) bool {
	if model == nil {
		return bits.OnesCount64(uint64(extent.Buffers)) > 1
	}
	return model.Borrows.IsSet() && model.Writes == 0 || strings.Contains(c.calleeName(call).String(), "str")
}

// resultUser returns the expression that uses a call's result, past any casts.
func (c *checker) resultUser(call ir.ExprID) ir.ExprID {
	id := c.users[call]
	for c.Expr(id).Op == ir.OpCast {
		id = c.users[id]
	}
	return id
}

// destination returns the variable that takes a call's result.
func (c *checker) destination(call ir.ExprID) (buffer, bool) {
	switch user := c.Expr(c.resultUser(call)); user.Op {
	case ir.OpAssign:
		if target := c.Expr(user.X); target.Op == ir.OpLocal && c.Locals[target.X].Name == 0 {
			return buffer{}, false
		}
		return buffer{expr: user.X, typ: c.TypeOf(user.X), result: true}, true
	case ir.OpDeclare:
		return buffer{local: user.X + 1, typ: c.Expand(c.Locals[user.X].Type), result: true}, true
	default:
		return buffer{}, false
	}
}

// checkLength finds the size of a variable that points to a record, where lengths are added or compared.
func (c *checker) checkLength(id ir.ExprID) {
	sizeof := c.Expr(id)
	operand, user := c.Expr(sizeof.X), c.Expr(c.users[id])
	if operand.Op != ir.OpLocal || sizeof.Flags != 0 || user.Flags != 0 || c.locals[operand.X].addressed > 0 {
		return
	}
	// A local that a length is compared with may be about to be read out of a buffer.
	compared := user.Op >= ir.OpLt && user.Op <= ir.OpGe && int(operand.X) < len(c.Function.Params) &&
		c.Expr(user.X).Op != ir.OpInt && c.Expr(user.Y).Op != ir.OpInt // that checks the width of a pointer
	if user.Op != ir.OpAdd && user.Op != ir.OpSub && !compared {
		return
	}
	if first := c.Expr(user.X); first.Op == ir.OpSizeofExpr && c.Expr(first.X).Op == ir.OpLocal && link.IsNumber(c.TypeOf(first.X)) {
		return // a sum of the sizes of variables describes how they are packed
	}
	t := c.TypeOf(sizeof.X)
	if t.Kind != ir.Struct || link.Depth(t) != 1 || t.Outer() != ir.Pointer || c.Locals[operand.X].Type.Shape == 0 {
		return
	}
	if c.isUnpacked(operand) || c.isMeasuredBothWays(sizeof.X) {
		return
	}
	for _, known := range c.mistakes {
		if known.Size == sizeof.Span {
			return
		}
	}
	c.mistakes = append(c.mistakes, Mistake{
		Kind: PointerAsLength, Call: sizeof.Span, Size: sizeof.Span, Buffer: operand.Span, Operand: operand.Span,
		Measured: describe(t), Expected: describe(t.Inner()),
	})
}

// isUnpacked reports whether a pointer variable is itself read out of a buffer.
func (c *checker) isUnpacked(variable *ir.Expr) bool {
	value := c.Expr(c.onlyValue(variable))
	return value.Op == ir.OpDeref && c.Operand(value).Op == ir.OpCast
}

// isMeasuredBothWays reports whether some sum has the size of the pointer beside that of what it points to, which shows that both are meant.
func (c *checker) isMeasuredBothWays(pointer ir.ExprID) bool {
	for id := range ir.ExprID(len(c.users)) {
		if c.Expr(id).Op != ir.OpAdd {
			continue
		}
		var sum size
		c.readSize(id, &sum, 1)
		has := func(t ir.Type) bool {
			return slices.ContainsFunc(sum.sizeofs, func(sizeof ir.ExprID) bool { return link.Same(c.measuredBy(c.Expr(sizeof)), t) })
		}
		if t := c.TypeOf(pointer); has(t) && has(t.Inner()) {
			return true
		}
	}
	return false
}

func describe(t ir.Type) string {
	name := t.Base.String()
	switch {
	case t.Kind == ir.Void:
		name = "void"
	case name == "" || strings.ContainsAny(name, "/:.@"):
		name = "struct" // one without a name
	case t.Kind == ir.Struct:
		name = "struct " + name
	case t.Kind == ir.Enum:
		name = "enum " + name
	}
	if t.Shape != 0 {
		name += " "
	}
	suffix := ""
	for ; t.Shape != 0; t = t.Inner() {
		suffix = [...]string{ir.Pointer: "*", ir.Array: "[]", ir.Func: "()"}[t.Outer()] + suffix
	}
	return name + suffix
}
