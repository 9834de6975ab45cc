package flow

import (
	"testing"

	"pgregory.net/rapid"
)

var numbers = rapid.Int64Range(-50, 50)

// valueSets draws a set, and one number that it is sure to have.
func valueSets(t *rapid.T) (ValueSet, int64) {
	member := numbers.Draw(t, "member")
	set := rapid.SampledFrom([]ValueSet{anyValue, between(member-7, member+40), between(anyValue.Low, member), exactly(member)}).Draw(t, "interval")
	for _, hole := range rapid.SliceOfN(numbers, 0, 4).Draw(t, "holes") {
		if hole != member {
			set = set.without(hole)
		}
	}
	return set, member
}

// A set may gain values, which loses a finding at worst. Losing one would prove a feasible path impossible.
func TestValueSetsNeverLoseAMember(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, m := valueSets(t)
		y, n := valueSets(t)
		step := numbers.Draw(t, "step")
		for name, holds := range map[string]bool{
			"has":       x.has(m) && !x.empty(),
			"union":     x.union(y).has(m) && x.union(y).has(n) && x.within(x.union(y)),
			"intersect": x.intersect(y).has(m) == y.has(m) && (!y.has(m) || !x.excludes(y)),
			"shift":     x.shift(step).has(m + step),
			"negate":    x.negate().has(-m),
		} {
			if !holds {
				t.Errorf("%s fails for %+v and %+v", name, x, y)
			}
		}
	})
}

func TestNegationKeepsAValueNonZero(t *testing.T) {
	if nonzero.negate().has(0) || positive.negate() != negative {
		t.Errorf("got %+v and %+v", nonzero.negate(), positive.negate())
	}
}
