package term

import (
	"testing"

	"pgregory.net/rapid"
)

var numbers = rapid.Int64Range(-50, 50)

// valueSets draws a set, and one number that it is sure to have.
func valueSets(t *rapid.T) (ValueSet, int64) {
	member := numbers.Draw(t, "member")
	set := rapid.SampledFrom([]ValueSet{AnyValue, Between(member-7, member+40), Between(AnyValue.Low, member), Exactly(member)}).Draw(t, "interval")
	for _, hole := range rapid.SliceOfN(numbers, 0, 4).Draw(t, "holes") {
		if hole != member {
			set = set.Without(hole)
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
			"has":       x.Has(m) && !x.Empty(),
			"union":     x.Union(y).Has(m) && x.Union(y).Has(n) && x.Within(x.Union(y)),
			"intersect": x.Intersect(y).Has(m) == y.Has(m) && (!y.Has(m) || !x.Excludes(y)),
			"shift":     x.Shift(step).Has(m + step),
			"negate":    x.Negate().Has(-m),
		} {
			if !holds {
				t.Errorf("%s fails for %+v and %+v", name, x, y)
			}
		}
	})
}

func TestNegationKeepsAValueNonZero(t *testing.T) {
	if Nonzero.Negate().Has(0) || Positive.Negate() != Negative {
		t.Errorf("got %+v and %+v", Nonzero.Negate(), Positive.Negate())
	}
}
