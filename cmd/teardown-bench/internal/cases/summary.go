package cases

import (
	"fmt"
	"io"
	"maps"
	"slices"
)

// A score is void when reports are so many that some would hit the sites by chance.
const (
	floodMinCases = 10
	floodMedian   = 5
)

// Summarize prints the counts for each rule and in all. It returns the percentage caught, which is 0 if the score is void.
func Summarize(out io.Writer, results []Result) float64 {
	caught, all, outcomes := map[string]int{}, map[string]int{}, map[Outcome]int{}
	var left []int
	for _, r := range results {
		all[r.Case.Rule]++
		outcomes[r.Outcome]++
		if r.Outcome == Caught {
			caught[r.Case.Rule]++
		}
		if r.left != nil {
			left = append(left, *r.left)
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(all)) {
		fmt.Fprintf(out, "%-28s%3d of %d\n", rule, caught[rule], all[rule])
	}
	percent := 100 * float64(outcomes[Caught]) / float64(len(results))
	if n := len(left); n >= floodMinCases {
		slices.Sort(left)
		if median := float64(left[(n-1)/2]+left[n/2]) / 2; median > floodMedian {
			fmt.Fprintf(out, "void: a median of %g findings remain in each fixed case's files\n", median)
			percent = 0
		}
	}
	fmt.Fprintf(out, "caught %d of %d (%.0f%%)", outcomes[Caught], len(results), percent)
	separator := ";"
	for _, outcome := range []Outcome{Sticks, Failed, Absent} {
		if outcomes[outcome] > 0 {
			fmt.Fprintf(out, "%s %d %s", separator, outcomes[outcome], outcome)
			separator = ","
		}
	}
	fmt.Fprintln(out)
	return percent
}
