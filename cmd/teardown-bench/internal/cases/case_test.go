package cases

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestSitesAreCarriedAcrossTheFix(t *testing.T) {
	for after, want := range map[string][]int{
		"x a b c d e":   {3, 4},
		"a b x c d e":   {2, 3, 4},
		"a b c x d e":   {2, 3},
		"a b x y z d e": {2, 3, 4, 5},
		"a d e":         nil,
	} {
		moved := lines{2: true, 3: true}.carry("a\nb\nc\nd\ne", strings.ReplaceAll(after, " ", "\n"))
		if got := slices.Sorted(maps.Keys(moved)); !slices.Equal(got, want) {
			t.Errorf("b and c in %q: got %v, want %v", after, got, want)
		}
	}
}

func TestAFloodVoidsTheScore(t *testing.T) {
	for left, want := range map[int]float64{floodMedian: 100, floodMedian + 1: 0} {
		var out strings.Builder
		got := Summarize(&out, slices.Repeat([]Result{{Outcome: Caught, left: &left}}, floodMinCases))
		if got != want || strings.Contains(out.String(), "void") != (want == 0) {
			t.Errorf("with %d findings left: got %g and\n%s", left, got, &out)
		}
	}
}
