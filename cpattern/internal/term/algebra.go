package term

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// maxSize bounds symbolic arithmetic, which a loop or a macro can grow without end.
const maxSize = 24

// The constructors here keep terms in one form, so that equal values get equal ids.

func (tb *Table) Constant(n int64) ID { return tb.Intern(Node{Kind: Const, Value: n}) }

// Fresh returns an unknown value. Paths that are at the same step get the same one for the same key.
func (tb *Table) Fresh(key int64, flags Flags) ID {
	id := tb.internNow(tb.freshNode(key, flags))
	tb.At(id).Flags |= flags
	return id
}

func (tb *Table) freshNode(key int64, flags Flags) Node {
	return Node{Kind: Fresh, Value: key<<16 | int64(uint16(flags)), Operands: Operands{B: ID(tb.Tick)}}
}

// Keys of fresh values are kept apart by what they are derived from.
func ExprKey(id ir.ExprID) int64 { return int64(id) << 2 }

func KeyOf(id ID) int64 { return int64(id)<<2 | 1 }

func CaseKey(n int64) int64 { return n<<2 | 2 }

// NullFrom returns a null that remembers where it was made.
func (tb *Table) NullFrom(at trace.SiteID, flags Flags) ID {
	id := tb.Intern(Node{Kind: Const, Op: ir.Op(flags / ZeroFill), Operands: Operands{B: ID(at)}})
	t := tb.At(id)
	t.Flags, t.Site = flags, at
	return id
}

func (tb *Table) Field(base ID, name ir.Name) ID {
	if t := tb.At(base); t.Kind == Container && ir.Name(t.Value) == name {
		return t.A
	}
	return tb.Intern(Node{Kind: Field, Value: int64(name), Operands: Operands{A: base}})
}

func (tb *Table) Container(member ID, name ir.Name) ID {
	if t := tb.At(member); t.Kind == Field && ir.Name(t.Value) == name {
		return t.A
	}
	return tb.Intern(Node{Kind: Container, Value: int64(name), Operands: Operands{A: member}})
}

func (tb *Table) Element(base, index ID) ID {
	if t := tb.At(base); t.Kind == Element {
		base, index = t.A, tb.Binary(ir.OpAdd, t.B, index)
	}
	if tb.IsNull(index) {
		return base
	}
	return tb.Intern(Node{Kind: Element, Operands: Operands{A: base, B: tb.Plain(index)}})
}

func (tb *Table) FillKey(address ID) ID {
	if tb.At(address).Fill == 0 {
		key := tb.Intern(Node{Kind: Fill, Operands: Operands{A: address}})
		tb.At(address).Fill = key
	}
	return tb.At(address).Fill
}

// Plain drops a null's provenance.
func (tb *Table) Plain(id ID) ID {
	if tb.IsNull(id) {
		return tb.Constant(0)
	}
	return id
}

func (tb *Table) Offset(id ID, n int64) ID {
	base, old := tb.Split(id)
	switch {
	case base == 0:
		return tb.Constant(old + n)
	case old+n == 0:
		return base
	}
	return tb.Intern(Node{Kind: Offset, Value: old + n, Operands: Operands{A: base}})
}

func (tb *Table) Not(id ID) ID { return tb.Binary(ir.OpEq, id, tb.Constant(0)) }

func (tb *Table) Unary(op ir.Op, x ID) ID {
	t := tb.At(x)
	switch {
	case t.Kind == Const && op == ir.OpNeg:
		return tb.Constant(-t.Value)
	case t.Kind == Const:
		return tb.Constant(^t.Value)
	case t.Kind == Operation && t.Op == op:
		return t.A
	}
	return tb.Intern(Node{Kind: Operation, Op: op, Operands: Operands{A: x}})
}

// Binary leaves only == and < among the comparisons.
func (tb *Table) Binary(op ir.Op, x, y ID) ID {
	switch op {
	case ir.OpNe:
		return tb.Not(tb.Binary(ir.OpEq, x, y))
	case ir.OpGt:
		return tb.Binary(ir.OpLt, y, x)
	case ir.OpGe:
		return tb.Not(tb.Binary(ir.OpLt, x, y))
	case ir.OpLe:
		return tb.Not(tb.Binary(ir.OpLt, y, x))
	default:
	}
	x, y = tb.Plain(x), tb.Plain(y)
	if op == ir.OpEq || op == ir.OpLt {
		x, y = tb.positions(x, y)
	}
	commutes := op == ir.OpEq || op == ir.OpAdd || op == ir.OpMul || op == ir.OpAnd || op == ir.OpOr || op == ir.OpXor
	if commutes && tb.sortsAfter(x, y) {
		x, y = y, x
	}
	if simpler := tb.simplify(op, x, y); simpler != 0 {
		return simpler
	}
	if int(tb.At(x).Size)+int(tb.At(y).Size) > maxSize {
		return tb.Fresh(KeyOf(x)+KeyOf(y)<<24, Blurred)
	}
	return tb.Intern(Node{Kind: Operation, Op: op, Operands: Operands{A: x, B: y}})
}

// positions returns the indexes of two addresses in one array, which compare as the addresses do, and else the terms.
func (tb *Table) positions(x, y ID) (ID, ID) {
	switch a, b := tb.At(x).Node, tb.At(y).Node; {
	case a.Kind == Element && b.Kind == Element && a.A == b.A:
		return a.B, b.B
	case a.Kind == Element && a.A == y && !tb.IsNull(y):
		return a.B, tb.Constant(0)
	case b.Kind == Element && b.A == x && !tb.IsNull(x):
		return tb.Constant(0), b.B
	}
	return x, y
}

// sortsAfter puts constants, and then macros, on the right.
func (tb *Table) sortsAfter(x, y ID) bool {
	rank := func(id ID) int {
		switch t := tb.At(id); {
		case t.Kind == Const:
			return 2
		case tb.IsMask(id), t.Op == ir.OpCompl && tb.IsMask(t.A):
			return 1
		}
		return 0
	}
	return rank(x) > rank(y) || rank(x) == rank(y) && x > y
}

func (tb *Table) simplify(op ir.Op, x, y ID) ID {
	baseX, m := tb.Split(x)
	baseY, n := tb.Split(y)
	switch {
	case baseX == baseY && (baseX == 0 || op == ir.OpEq || op == ir.OpLt || op == ir.OpSub):
		if folded, ok := fold(op, m, n); ok {
			return tb.Constant(folded)
		}
	case baseY == 0 && op == ir.OpAdd:
		return tb.Offset(x, n)
	case baseY == 0 && op == ir.OpSub:
		return tb.Offset(x, -n)
	case baseY == 0 && n == 0 && (op == ir.OpAnd || op == ir.OpMul):
		return y
	case baseY == 0 && (n == 0 && op == ir.OpOr || n == 1 && op == ir.OpMul):
		return x
	case op == ir.OpAnd:
		return tb.simplifyMask(x, y)
	case op == ir.OpEq && tb.At(x).Op == ir.OpAnd && tb.At(x).B == y && tb.isFlag(y):
		return tb.Not(tb.Not(x)) // a single bit is either clear or itself
	}
	return 0
}

// simplifyMask answers a test of flags that were just set or cleared.
func (tb *Table) simplifyMask(x, mask ID) ID {
	inner := tb.At(x).Node
	if x == mask {
		return x
	}
	if tb.isFlag(x) && tb.isFlag(mask) {
		return tb.Constant(0) // a macro has no bit that goes by another name
	}
	if inner.Kind != Operation || !tb.IsMask(mask) {
		return 0
	}
	tested, numeric := tb.ConstantOf(mask)
	changed, known := tb.ConstantOf(inner.B)
	numeric = numeric && known
	switch {
	case inner.Op == ir.OpOr && (inner.B == mask || numeric && changed&tested == tested):
		return mask
	case inner.Op == ir.OpOr && tb.IsMask(inner.B) && (!numeric || changed&tested == 0):
		return tb.Binary(ir.OpAnd, inner.A, mask)
	case inner.Op == ir.OpAnd && numeric:
		return tb.Binary(ir.OpAnd, inner.A, tb.Constant(changed&tested))
	case inner.Op == ir.OpAnd && tb.At(inner.B).Op == ir.OpCompl && tb.At(inner.B).A == mask:
		return tb.Constant(0)
	}
	return 0
}

// isFlag reports whether the term is an undefined macro or a single bit.
func (tb *Table) isFlag(id ID) bool {
	t := tb.At(id)
	return t.Kind == Symbol && t.Op == 0 || t.Kind == Const && t.Value > 0 && t.Value&(t.Value-1) == 0
}

// Replace returns the term with another in the place of a part of it.
func (tb *Table) Replace(id, part, other ID) ID {
	if id == part {
		return other
	}
	n := tb.At(id).Node
	if id < part || n.Kind < Load {
		return id
	}
	a, b := tb.Replace(n.A, part, other), tb.Replace(n.B, part, other)
	switch {
	case a == n.A && b == n.B:
		return id
	case n.Kind == Element:
		return tb.Element(a, b)
	case n.Kind == Offset:
		return tb.Offset(a, n.Value)
	case n.Kind == Operation && b != 0:
		return tb.Binary(n.Op, a, b)
	}
	n.A, n.B = a, b
	made := tb.Intern(n)
	if t := tb.At(made); n.Kind == Field && t.Slot.Name == 0 {
		t.Slot, t.Flags = tb.At(id).Slot, t.Flags|tb.At(id).Flags&(NotFirst|Overlaid)
	}
	return made
}

func fold(op ir.Op, m, n int64) (int64, bool) {
	switch op {
	case ir.OpAdd:
		return m + n, true
	case ir.OpSub:
		return m - n, true
	case ir.OpMul:
		return m * n, true
	case ir.OpAnd:
		return m & n, true
	case ir.OpOr:
		return m | n, true
	case ir.OpXor:
		return m ^ n, true
	case ir.OpShl:
		return m << uint(n&63), true
	case ir.OpShr:
		return m >> uint(n&63), m >= 0
	case ir.OpEq:
		return truth(m == n), true
	case ir.OpLt:
		return truth(m < n), true
	case ir.OpDiv:
		return m / max(n, 1), n > 0
	case ir.OpMod:
		return m % max(n, 1), n > 0
	default:
		return 0, false
	}
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// IndexIn returns the index of the array's element that holds the address.
func (tb *Table) IndexIn(address, array ID) ID {
	for ; address != array; address = tb.At(address).A {
		if t := tb.At(address); t.Kind == Element && t.A == array {
			return t.B
		}
	}
	return tb.Constant(0)
}
