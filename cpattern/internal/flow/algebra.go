package flow

import "github.com/teardownlint/teardown/cpattern/internal/ir"

// The constructors here keep terms in one form, so that equal values get equal ids.

func (a *Analyzer) constant(n int64) TermID { return a.intern(Node{Kind: kindConst, Value: n}) }

func (a *Analyzer) constantOf(id TermID) (int64, bool) {
	t := a.term(id)
	return t.Value, t.Kind == kindConst
}

func (a *Analyzer) isNull(id TermID) bool {
	n, ok := a.constantOf(id)
	return ok && n == 0
}

// fresh returns an unknown value. Paths that are at the same step get the same one for the same key.
func (a *Analyzer) fresh(key int64, flags termFlags) TermID {
	id := a.intern(Node{Kind: kindFresh, Value: key<<16 | int64(uint16(flags)), B: TermID(a.tick)})
	a.term(id).flags |= flags
	return id
}

// Keys of fresh values are kept apart by what they are derived from.
func exprKey(id ir.ExprID) int64 { return int64(id) << 2 }
func termKey(id TermID) int64    { return int64(id)<<2 | 1 }
func caseKey(n int64) int64      { return n<<2 | 2 }

// forgotten returns the value that stands for whatever the address now holds.
func (a *Analyzer) forgotten(address TermID) TermID { return a.fresh(termKey(address), flagBlurred) }

// nullFrom returns a null that remembers where it was made.
func (a *Analyzer) nullFrom(at siteID, flags termFlags) TermID {
	id := a.intern(Node{Kind: kindConst, B: TermID(at), Op: ir.Op(flags / flagZeroFill)})
	t := a.term(id)
	t.flags, t.site = flags, at
	return id
}

func (a *Analyzer) field(base TermID, name ir.Name) TermID {
	if t := a.term(base); t.Kind == kindContainer && ir.Name(t.Value) == name {
		return t.A
	}
	return a.intern(Node{Kind: kindField, A: base, Value: int64(name)})
}

func (a *Analyzer) container(member TermID, name ir.Name) TermID {
	if t := a.term(member); t.Kind == kindField && ir.Name(t.Value) == name {
		return t.A
	}
	return a.intern(Node{Kind: kindContainer, A: member, Value: int64(name)})
}

func (a *Analyzer) element(base, index TermID) TermID {
	if t := a.term(base); t.Kind == kindElement {
		base, index = t.A, a.binary(ir.OpAdd, t.B, index)
	}
	if a.isNull(index) {
		return base
	}
	return a.intern(Node{Kind: kindElement, A: base, B: a.plain(index)})
}

func (a *Analyzer) fillKey(address TermID) TermID {
	if a.term(address).fill == 0 {
		key := a.intern(Node{Kind: kindFill, A: address})
		a.term(address).fill = key
	}
	return a.term(address).fill
}

// plain drops a null's provenance.
func (a *Analyzer) plain(id TermID) TermID {
	if a.isNull(id) {
		return a.constant(0)
	}
	return id
}

// split returns the term as base + offset; the base of a constant is 0.
func (a *Analyzer) split(id TermID) (TermID, int64) {
	switch t := a.term(id); t.Kind {
	case kindConst:
		return 0, t.Value
	case kindOffset:
		return t.A, t.Value
	default:
		return id, 0
	}
}

func (a *Analyzer) offset(id TermID, n int64) TermID {
	base, old := a.split(id)
	switch {
	case base == 0:
		return a.constant(old + n)
	case old+n == 0:
		return base
	}
	return a.intern(Node{Kind: kindOffset, A: base, Value: old + n})
}

func (a *Analyzer) not(id TermID) TermID { return a.binary(ir.OpEq, id, a.constant(0)) }

func (a *Analyzer) unary(op ir.Op, x TermID) TermID {
	t := a.term(x)
	switch {
	case t.Kind == kindConst && op == ir.OpNeg:
		return a.constant(-t.Value)
	case t.Kind == kindConst:
		return a.constant(^t.Value)
	case t.Kind == kindOperation && t.Op == op:
		return t.A
	}
	return a.intern(Node{Kind: kindOperation, Op: op, A: x})
}

// binary leaves only == and < among the comparisons.
func (a *Analyzer) binary(op ir.Op, x, y TermID) TermID {
	switch op {
	case ir.OpNe:
		return a.not(a.binary(ir.OpEq, x, y))
	case ir.OpGt:
		return a.binary(ir.OpLt, y, x)
	case ir.OpGe:
		return a.not(a.binary(ir.OpLt, x, y))
	case ir.OpLe:
		return a.not(a.binary(ir.OpLt, y, x))
	default:
	}
	x, y = a.plain(x), a.plain(y)
	commutes := op == ir.OpEq || op == ir.OpAdd || op == ir.OpMul || op == ir.OpAnd || op == ir.OpOr || op == ir.OpXor
	if commutes && a.sortsAfter(x, y) {
		x, y = y, x
	}
	if simpler := a.simplify(op, x, y); simpler != 0 {
		return simpler
	}
	if int(a.term(x).size)+int(a.term(y).size) > maxTermSize {
		return a.fresh(termKey(x)+termKey(y)<<24, flagBlurred)
	}
	return a.intern(Node{Kind: kindOperation, Op: op, A: x, B: y})
}

// sortsAfter puts constants, and then macros, on the right.
func (a *Analyzer) sortsAfter(x, y TermID) bool {
	rank := func(id TermID) int {
		switch t := a.term(id); {
		case t.Kind == kindConst:
			return 2
		case a.isMask(id), t.Op == ir.OpCompl && a.isMask(t.A):
			return 1
		}
		return 0
	}
	return rank(x) > rank(y) || rank(x) == rank(y) && x > y
}

func (a *Analyzer) isMask(id TermID) bool {
	return a.term(id).Kind == kindConst || a.term(id).Kind == kindSymbol
}

func (a *Analyzer) simplify(op ir.Op, x, y TermID) TermID {
	baseX, m := a.split(x)
	baseY, n := a.split(y)
	switch {
	case baseX == baseY && (baseX == 0 || op == ir.OpEq || op == ir.OpLt || op == ir.OpSub):
		if folded, ok := fold(op, m, n); ok {
			return a.constant(folded)
		}
	case baseY == 0 && op == ir.OpAdd:
		return a.offset(x, n)
	case baseY == 0 && op == ir.OpSub:
		return a.offset(x, -n)
	case baseY == 0 && n == 0 && (op == ir.OpAnd || op == ir.OpMul):
		return y
	case baseY == 0 && (n == 0 && op == ir.OpOr || n == 1 && op == ir.OpMul):
		return x
	case op == ir.OpAnd:
		return a.simplifyMask(x, y)
	}
	return 0
}

// simplifyMask answers a test of flags that were just set or cleared.
func (a *Analyzer) simplifyMask(x, mask TermID) TermID {
	inner := a.term(x).Node
	if x == mask {
		return x
	}
	if inner.Kind != kindOperation || !a.isMask(mask) {
		return 0
	}
	tested, numeric := a.constantOf(mask)
	changed, known := a.constantOf(inner.B)
	numeric = numeric && known
	switch {
	case inner.Op == ir.OpOr && (inner.B == mask || numeric && changed&tested == tested):
		return mask
	case inner.Op == ir.OpOr && a.isMask(inner.B) && (!numeric || changed&tested == 0):
		return a.binary(ir.OpAnd, inner.A, mask)
	case inner.Op == ir.OpAnd && numeric:
		return a.binary(ir.OpAnd, inner.A, a.constant(changed&tested))
	case inner.Op == ir.OpAnd && a.term(inner.B).Op == ir.OpCompl && a.term(inner.B).A == mask:
		return a.constant(0)
	}
	return 0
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
