package term

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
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

func TestAMaskOfARangeHasEveryResult(t *testing.T) {
	for low := range int64(40) {
		for high := low + 1; high < 40; high++ {
			for mask := range int64(40) {
				results := CombinedValues(ir.OpAnd, Between(low, high), Exactly(mask))
				for x := low; x <= high; x++ {
					if !results.Has(x & mask) {
						t.Fatalf("%d to %d with the mask %d lacks %d", low, high, mask, x&mask)
					}
				}
			}
		}
	}
	if CombinedValues(ir.OpAnd, Between(0x1101, 0x1103), Exactly(0x1000)).Has(0) {
		t.Error("a bit that the whole range has is lost")
	}
}
