package sizes

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/doubt"
)

const pointerSize = 8

// measurement is one sizeof in one call.
type measurement struct {
	*checker
	size
	call, sizeof ir.ExprID
	buffers      []buffer
	measured     ir.Type
	perElement   bool // an overrun was found by the sizes of one element
}

// findMistake prefers a mistake of types, which says more, to a mere excess of bytes.
func (m *measurement) findMistake() (Mistake, bool) {
	for _, b := range m.buffers {
		if kind, doubts := m.judge(b); kind != none {
			return m.mistake(kind, b, doubts), true
		}
	}
	for _, b := range m.buffers {
		if length, room, found := m.overrun(b); found {
			mistake := m.mistake(OfOtherType, b, doubt.Set{})
			if mistake.Operand = (ir.Span{}); length.exceeds(room) {
				mistake.Kind, mistake.Measured, mistake.Expected = PastTheEnd, length.describeLeast(), room.describeMost()
			}
			if m.perElement {
				mistake.Measured += " for each element"
			}
			return mistake, true
		}
		if element, found := m.otherElement(b); found {
			mistake := m.mistake(OfOtherType, b, doubt.Set{})
			mistake.Operand, mistake.Expected = ir.Span{}, describe(element)
			return mistake, true
		}
	}
	return Mistake{}, false
}

func (c *checker) sizeOf(t ir.Type) int64 { return c.Program.Size(c.Unit, t) }

// measures reports whether the sizeof's operand is the buffer's own pointer.
func (m *measurement) measures(b buffer) bool {
	e := m.Expr(m.sizeof)
	return e.Op == ir.OpSizeofExpr && m.isSamePlace(b, e.X)
}

// isAlwaysNull reports whether the buffer is a variable that is only ever null, as in a test of how that is refused.
func (m *measurement) isAlwaysNull(b buffer) bool {
	return !b.result && m.IsZero(m.onlyValue(m.Expr(b.expr)))
}

// measuresPointeeToo reports whether the length also has the size of what the buffer holds, as that of a record with pointers after it does.
func (m *measurement) measuresPointeeToo(b buffer) bool {
	return m.sum && slices.ContainsFunc(m.sizeofs, func(id ir.ExprID) bool { return link.Same(m.Measured(m.Expr(id)), link.Pointee(b.typ)) })
}

// isBytes reports whether a buffer of that type says nothing of what it holds.
func (c *checker) isBytes(t ir.Type) bool {
	return t.Shape == 0 && (t.Kind == ir.Void || link.IsNumber(t) && c.sizeOf(t) == 1)
}

func isObject(t ir.Type) bool { return t.Shape == 0 && t.Kind == ir.Struct || link.IsNumber(t) }

func (m *measurement) judge(b buffer) (kind Kind, doubts doubt.Set) {
	held := link.Pointee(b.typ)
	for held.Outer() == ir.Array && m.measured.Outer() != ir.Array {
		held = held.Inner()
	}
	switch {
	case m.measures(b) && b.result && b.typ.Kind == ir.UnknownType && !m.multiplied:
		return OfPointer, doubts
	case !link.IsAddress(b.typ) || m.isAlwaysNull(b):
		return none, doubts
	case m.measured.Outer() == ir.Pointer && held.Outer() != ir.Pointer:
		return m.judgePointerSize(b, held), doubts
	case m.sum || len(m.sizeofs) > 1:
		return none, doubts
	case held.Outer() == ir.Pointer && isObject(m.measured):
		return m.judgeObjectSize(b, held), doubts
	case link.Same(held, m.measured):
		return m.judgeSameType(b), doubts
	case isObject(held) && isObject(m.measured) && !m.isBytes(held) && !m.isBytes(m.measured):
		return m.judgeOtherType(b, held)
	}
	return none, doubts
}

// judgePointerSize is for the size of a pointer and a buffer that holds none.
func (m *measurement) judgePointerSize(b buffer, held ir.Type) Kind {
	// The other buffer may well hold a pointer, or an integer as wide, that is being packed or unpacked.
	if slices.ContainsFunc(m.buffers, func(other buffer) bool {
		t := link.Pointee(other.typ)
		return t.Outer() == ir.Pointer || other != b && (t.Kind == ir.UnknownType && !m.measures(b) || link.IsNumber(t) && m.sizeOf(t) == pointerSize && !m.measures(b))
	}) {
		return none
	}
	opaque := held.Kind == ir.Typedef && !link.IsNumber(held) // it may be a pointer
	switch {
	case m.measures(b):
		if m.isToldFromAPointer() || m.measuresPointeeToo(b) || m.multiplied && (opaque || held.Kind == ir.Void || m.sizeOf(held) == pointerSize && link.IsNumber(held)) {
			return none
		}
		return OfPointer
	case m.limitsArrayByText(b):
		return OfOtherPointer
	case b.result && !m.sum && !m.multiplied && m.isKnownRecord(held) && m.extentOf(held).least > pointerSize:
		return OfPointer
	case m.sum || b.cast || m.isBytes(held):
		return none
	case link.Same(m.measured.Inner(), held) && !opaque && (held.Kind == ir.Struct || m.sizeOf(held) != pointerSize):
		return OfPointer
	case b.result && link.IsNumber(held) && m.sizeOf(held) != pointerSize && m.sizeOf(held) != 0 && m.Expr(m.sizeof).Op == ir.OpSizeofExpr:
		return OfPointer
	}
	return none
}

// isToldFromAPointer reports whether the function asks if this very size is that of a pointer, as macros for arrays do.
func (m *measurement) isToldFromAPointer() bool {
	return m.compares(func(one, other *ir.Expr) bool {
		return one.Op == ir.OpSizeofExpr && m.SameExpr(one.X, m.Expr(m.sizeof).X) && isSizeof(other) && m.measuredBy(other).Outer() == ir.Pointer
	})
}

// limitsArrayByText reports whether an array of bytes is filled up to the size of a pointer to text, as if that were an array too.
func (m *measurement) limitsArrayByText(b buffer) bool {
	sizeof, text := m.Expr(m.sizeof), m.measured.Inner()
	return b.written && len(m.buffers) == 1 && b.typ.Outer() == ir.Array && m.isBytes(b.typ.Inner()) && m.extentOf(b.typ) != exactly(pointerSize) &&
		sizeof.Op == ir.OpSizeofExpr && sizeof.Flags == 0 && m.isBytes(text) && text.Kind != ir.Void &&
		len(m.arguments) == 1 && m.valueOf(m.arguments[0], 0).most <= pointerSize
}

// judgeObjectSize is for the size of an object and a buffer of pointers.
func (m *measurement) judgeObjectSize(b buffer, held ir.Type) Kind {
	size := m.sizeOf(m.measured)
	if size == pointerSize && link.IsNumber(m.measured) {
		return none
	}
	if link.Same(held.Inner(), m.measured) && (!m.isBytes(m.measured) || b.result) {
		return OfPointee
	}
	if e := m.Expr(b.expr); e.Op == ir.OpAddr && m.Expr(e.X).Op == ir.OpLocal && size > pointerSize {
		return OfPointee
	}
	return none
}

func (m *measurement) judgeSameType(b buffer) Kind {
	e, sizeof := m.Expr(b.expr), m.Expr(m.sizeof)
	if !b.written || len(m.buffers) > 1 || m.multiplied || sizeof.Op != ir.OpSizeofExpr || sizeof.Flags != 0 {
		return none
	}
	if operand := m.Expr(sizeof.X); b.typ.Outer() == ir.Array && b.typ.Length != 1 && operand.Op == ir.OpDeref && m.SameExpr(operand.X, b.expr) && m.isFill() {
		return OfOneElement
	}
	if local := m.Operand(e); e.Op == ir.OpAddr && local.Op == ir.OpLocal && m.measured.Outer() == ir.Pointer && m.measured.Kind == ir.Struct {
		if use := m.locals[local.X]; use.assignments == 1 && m.Expr(m.Uncast(use.value)).Op == ir.OpAddr {
			return IntoPointer
		}
	}
	return none
}

var memsetName = ir.Hash("memset")

func (m *measurement) isFill() bool { return m.calleeName(m.call) == memsetName }

func (m *measurement) judgeOtherType(b buffer, held ir.Type) (kind Kind, doubts doubt.Set) {
	// A record may be allocated, or copied, through a pointer to its first member. A union may be made for just one of its members.
	if m.Program.BasePath(m.Unit, m.measured, held) != nil || b.result && (m.isViewOf(held, m.measured) || m.isShortFormOf(held)) {
		return none, doubts
	}
	have, want := m.extentOf(m.measured), m.extentOf(held)
	if have.matches(want) {
		return none, doubts
	}
	records := m.isKnownRecord(held) && m.isKnownRecord(m.measured)
	if !b.result {
		// Less than the whole object is often meant; more is not, unless the object is the start of something.
		whole := m.Expr(b.expr).Op == ir.OpAddr && m.Expr(m.Expr(b.expr).X).Op == ir.OpLocal && b.typ.Inner().Outer() != ir.Array
		named := m.Expr(b.expr).Op == ir.OpLocal && b.typ.Outer() == ir.Pointer && records && held.Base != anyAddress && !b.cast &&
			m.Expr(m.sizeof).Op == ir.OpSizeofExpr
		if have.exceeds(want) && !m.multiplied && (whole || named && !m.isViewOf(m.measured, held)) && !m.comparesSizes() {
			return OfOtherType, doubts
		}
		return none, doubts
	}
	switch {
	case held.Base == anyAddress && have.least >= want.least:
		return none, doubts
	case have.isBelow(want) || m.embeds(held, m.measured):
		doubts.AddIf(doubt.CSizeInUnits, m.multiplied && link.IsNumber(m.measured) && !link.IsNumber(held))
		return OfOtherType, doubts
	case link.IsNumber(held) && m.measured.Kind == ir.Struct:
		if m.wrapsArrayOf(held) {
			return none, doubts
		}
		return OfOtherType, doubts
	case m.Program.Record(m.Unit, held) != nil && records && m.Expr(m.sizeof).Op == ir.OpSizeofExpr && m.Expr(m.sizeof).Flags == 0:
		return OfOtherType, doubts
	case records || have.isBounded() && want.isBounded():
		return OfOtherType, doubt.Of(doubt.COtherType)
	}
	return none, doubts
}

// isViewOf reports whether the first type is a union that has a member of the second.
func (m *measurement) isViewOf(union, t ir.Type) bool {
	record := m.Program.Record(m.Unit, union)
	return record != nil && record.Union && slices.ContainsFunc(record.Fields, func(field ir.Field) bool { return link.Same(m.Expand(field.Type), t) })
}

// isShortFormOf reports whether a record ends in a union, and the measured one has the same fields up to there.
func (m *measurement) isShortFormOf(t ir.Type) bool {
	long, short := m.Program.Record(m.Unit, t), m.Program.Record(m.Unit, m.measured)
	if long == nil || short == nil || len(long.Fields) != len(short.Fields) || len(long.Fields) < 2 {
		return false
	}
	last := len(long.Fields) - 1
	return m.isViewOf(m.Expand(long.Fields[last].Type), m.Expand(short.Fields[last].Type)) &&
		slices.EqualFunc(long.Fields[:last], short.Fields[:last], func(x, y ir.Field) bool { return link.Same(m.Expand(x.Type), m.Expand(y.Type)) })
}

func (c *checker) isKnownRecord(t ir.Type) bool {
	_, ofSystem := systemSizes[t.Base]
	return t.Kind == ir.Struct && t.Shape == 0 && ofSystem || c.Program.Record(c.Unit, t) != nil
}

// wrapsArrayOf reports whether the measured record is nothing but an array of that type.
func (m *measurement) wrapsArrayOf(element ir.Type) bool {
	record := m.Program.Record(m.Unit, m.measured)
	if record == nil || len(record.Fields) != 1 {
		return false
	}
	only := m.Expand(record.Fields[0].Type)
	return only.Outer() == ir.Array && m.sizeOf(only.Inner()) == m.sizeOf(element)
}

func (m *measurement) mistake(kind Kind, b buffer, doubts doubt.Set) Mistake {
	sizeof := m.Expr(m.sizeof)
	mistake := Mistake{
		Kind: kind, Call: m.Expr(m.call).Span, Size: sizeof.Span, Buffer: m.Expr(b.expr).Span, Callee: m.calleeName(m.call),
		Measured: describe(m.measured), Expected: describe(link.Pointee(b.typ)), Allocation: b.result, Doubts: doubts,
	}
	if b.local != 0 {
		mistake.Buffer = m.Locals[b.local-1].Span
	}
	if m.measures(b) && sizeof.Flags == 0 && !m.isBytes(link.Pointee(b.typ)) && !m.isArrayParameter(sizeof.X) {
		mistake.Operand = m.Expr(sizeof.X).Span
	}
	return mistake
}

func (m *measurement) isArrayParameter(id ir.ExprID) bool {
	e := m.Expr(id)
	return e.Op == ir.OpLocal && m.Locals[e.X].ArrayParam
}
