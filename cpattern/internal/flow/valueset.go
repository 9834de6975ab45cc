package flow

import (
	"math"
	"math/bits"
)

// ValueSet is an interval of integers in which those near zero, where error codes
// and enumerators lie, are known one by one.
type ValueSet struct {
	Low, High int64
	Small     uint64 // bit i is the value firstSmall+i
}

const (
	firstSmall = -32
	lastSmall  = firstSmall + 63
)

var (
	anyValue    = between(math.MinInt64, math.MaxInt64)
	zero        = exactly(0)
	nonzero     = anyValue.without(0)
	negative    = between(math.MinInt64, -1)
	nonNegative = between(0, math.MaxInt64)
	positive    = between(1, math.MaxInt64)
	truthValue  = between(0, 1)
)

func exactly(n int64) ValueSet { return between(n, n) }

func between(low, high int64) ValueSet {
	v := ValueSet{Low: low, High: high}
	if from, to := max(low, firstSmall), min(high, lastSmall); from <= to {
		v.Small = math.MaxUint64 >> (63 - (to - from)) << (from - firstSmall)
	}
	return v
}

func isSmall(n int64) bool { return firstSmall <= n && n <= lastSmall }

func (v ValueSet) empty() bool { return v.Low > v.High }

func (v ValueSet) single() (int64, bool) { return v.Low, v.Low == v.High }

func (v ValueSet) isZero() bool { return v.Low == 0 && v.High == 0 }

func (v ValueSet) has(n int64) bool {
	if isSmall(n) {
		return v.Small&(1<<(n-firstSmall)) != 0
	}
	return v.Low <= n && n <= v.High
}

// tighten moves the ends of the interval past the small values that are missing.
func (v ValueSet) tighten() ValueSet {
	if isSmall(v.Low) {
		v.Low = firstSmall + int64(bits.TrailingZeros64(v.Small))
	}
	if isSmall(v.High) {
		v.High = lastSmall - int64(bits.LeadingZeros64(v.Small))
	}
	return v
}

// without removes n, where the representation allows it.
func (v ValueSet) without(n int64) ValueSet {
	switch {
	case isSmall(n):
		v.Small &^= 1 << (n - firstSmall)
	case n == v.Low && n == v.High:
		return between(1, 0)
	case n == v.Low:
		v.Low++
	case n == v.High:
		v.High--
	}
	return v.tighten()
}

func (v ValueSet) intersect(w ValueSet) ValueSet {
	return ValueSet{max(v.Low, w.Low), min(v.High, w.High), v.Small & w.Small}.tighten()
}

func (v ValueSet) union(w ValueSet) ValueSet {
	return ValueSet{min(v.Low, w.Low), max(v.High, w.High), v.Small | w.Small}
}

func (v ValueSet) within(w ValueSet) bool {
	return v.Low >= w.Low && v.High <= w.High && v.Small&^w.Small == 0
}

func (v ValueSet) excludes(w ValueSet) bool { return v.intersect(w).empty() }

// keepHoles removes from v the images of the small values that from lacks.
func (v ValueSet) keepHoles(from ValueSet, image func(int64) int64) ValueSet {
	for holes := between(from.Low, from.High).Small &^ from.Small; holes != 0; holes &= holes - 1 {
		v = v.without(image(firstSmall + int64(bits.TrailingZeros64(holes))))
	}
	return v
}

// shift adds n. The ends of int64 stand for "unbounded", and stay.
func (v ValueSet) shift(n int64) ValueSet {
	add := func(x int64) int64 {
		if sum := x + n; x != math.MinInt64 && x != math.MaxInt64 && (sum > x) == (n > 0) {
			return sum
		}
		return x
	}
	return between(add(v.Low), add(v.High)).keepHoles(v, add)
}

func (v ValueSet) negate() ValueSet {
	flip := func(x int64) int64 {
		if x == math.MinInt64 || x == math.MaxInt64 {
			return ^x
		}
		return -x
	}
	return between(flip(v.High), flip(v.Low)).keepHoles(v, flip)
}
