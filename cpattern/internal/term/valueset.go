package term

import (
	"math"
	"math/bits"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// ValueSet is an interval of integers in which those near zero, where error codes
// and enumerators lie, are known one by one.
type ValueSet struct {
	Low, High int64
	Small     uint64 // bit i is the value firstSmall+i
}

const (
	FirstSmall = -32
	LastSmall  = FirstSmall + 63
)

var (
	AnyValue    = Between(math.MinInt64, math.MaxInt64)
	Zero        = Exactly(0)
	Nonzero     = AnyValue.Without(0)
	Negative    = Between(math.MinInt64, -1)
	NonNegative = Between(0, math.MaxInt64)
	Positive    = Between(1, math.MaxInt64)
	TruthValue  = Between(0, 1)
)

func Exactly(n int64) ValueSet { return Between(n, n) }

func Between(low, high int64) ValueSet {
	v := ValueSet{Low: low, High: high}
	if from, to := max(low, FirstSmall), min(high, LastSmall); from <= to {
		v.Small = math.MaxUint64 >> (63 - (to - from)) << (from - FirstSmall)
	}
	return v
}

func isSmall(n int64) bool { return FirstSmall <= n && n <= LastSmall }

func (v ValueSet) Empty() bool { return v.Low > v.High }

func (v ValueSet) Single() (int64, bool) { return v.Low, v.Low == v.High }

func (v ValueSet) IsZero() bool { return v.Low == 0 && v.High == 0 }

func (v ValueSet) Has(n int64) bool {
	if isSmall(n) {
		return v.Small&(1<<(n-FirstSmall)) != 0
	}
	return v.Low <= n && n <= v.High
}

// tighten moves the ends of the interval past the small values that are missing.
func (v ValueSet) tighten() ValueSet {
	if isSmall(v.Low) {
		v.Low = FirstSmall + int64(bits.TrailingZeros64(v.Small))
	}
	if isSmall(v.High) {
		v.High = LastSmall - int64(bits.LeadingZeros64(v.Small))
	}
	return v
}

// Without removes n, where the representation allows it.
func (v ValueSet) Without(n int64) ValueSet {
	switch {
	case isSmall(n):
		v.Small &^= 1 << (n - FirstSmall)
	case n == v.Low && n == v.High:
		return Between(1, 0)
	case n == v.Low:
		v.Low++
	case n == v.High:
		v.High--
	}
	return v.tighten()
}

func (v ValueSet) Intersect(w ValueSet) ValueSet {
	return ValueSet{max(v.Low, w.Low), min(v.High, w.High), v.Small & w.Small}.tighten()
}

func (v ValueSet) Union(w ValueSet) ValueSet {
	return ValueSet{min(v.Low, w.Low), max(v.High, w.High), v.Small | w.Small}
}

func (v ValueSet) Within(w ValueSet) bool {
	return v.Low >= w.Low && v.High <= w.High && v.Small&^w.Small == 0
}

func (v ValueSet) Excludes(w ValueSet) bool { return v.Intersect(w).Empty() }

// keepHoles removes from v the images of the small values that from lacks.
func (v ValueSet) keepHoles(from ValueSet, image func(int64) int64) ValueSet {
	for holes := Between(from.Low, from.High).Small &^ from.Small; holes != 0; holes &= holes - 1 {
		v = v.Without(image(FirstSmall + int64(bits.TrailingZeros64(holes))))
	}
	return v
}

// Shift adds n. The ends of int64 stand for "unbounded", and stay.
func (v ValueSet) Shift(n int64) ValueSet {
	add := func(x int64) int64 {
		if sum := x + n; x != math.MinInt64 && x != math.MaxInt64 && (sum > x) == (n > 0) {
			return sum
		}
		return x
	}
	return Between(add(v.Low), add(v.High)).keepHoles(v, add)
}

func (v ValueSet) Negate() ValueSet {
	flip := func(x int64) int64 {
		if x == math.MinInt64 || x == math.MaxInt64 {
			return ^x
		}
		return -x
	}
	return Between(flip(v.High), flip(v.Low)).keepHoles(v, flip)
}

func CombinedValues(op ir.Op, x, y ValueSet) ValueSet {
	m, knownX := x.Single()
	n, knownY := y.Single()
	switch {
	case knownX && knownY:
		folded, _ := fold(op, m, n)
		return Exactly(folded)
	case op == ir.OpOr && (x.High < 0 || y.High < 0):
		return Negative
	case op == ir.OpOr && (!x.Has(0) || !y.Has(0)):
		return Nonzero
	case op == ir.OpAnd && (x.IsZero() || y.IsZero()):
		return Zero
	case op == ir.OpAnd && knownY && n == 1<<31 && x.High < 0:
		return Exactly(n) // error codes fit in 32 bits
	case op == ir.OpAnd && knownY && n >= 0 && x.Low >= 0:
		varying := int64(1)<<bits.Len64(uint64(x.Low^x.High)) - 1
		return Between(x.Low&^varying&n, (x.Low|varying)&n)
	case op == ir.OpAnd && y.Low >= 0:
		return Between(0, y.High)
	case op == ir.OpAdd && x.Low >= 0 && y.Low >= 0:
		return Between(max(x.Low, y.Low), math.MaxInt64)
	}
	return AnyValue
}
