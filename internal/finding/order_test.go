package finding

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

func TestNormalizeIgnoresOrderAndKeepsTheBest(t *testing.T) {
	at := func(line int) Location { return Location{File: "a", Line: line} }
	best := Finding{Rule: "r", Location: at(2), Trace: []Step{{at(1), "short"}}}
	others := []Finding{{Rule: "r", Location: at(1)}, {Rule: "s", Location: at(2)}}
	all := append([]Finding{
		best,
		{Rule: "r", Location: at(2), Confidence: Low},
		{Rule: "r", Location: at(2), Trace: []Step{{at(1), "long"}, {at(2), "long"}}},
	}, others...)
	rapid.Check(t, func(t *rapid.T) {
		got := Normalize(rapid.Permutation(all).Draw(t, "findings"))
		if want := []Finding{others[0], best, others[1]}; !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v", got)
		}
	})
}
