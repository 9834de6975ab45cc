// Package doubts measures which findings each doubt removes from the corpus.
package doubts

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/corpus"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/ledger"
	"github.com/teardownlint/teardown/internal/doubt"
)

// Row is one doubt, and the findings that would be confident without it.
type Row struct {
	Doubt   doubt.Doubt
	Removed []corpus.Finding
	// Measured is false for a steering doubt whose runs were not asked for.
	Measured bool
}

// Measure gives a row to each doubt that has a project of its language.
// One run serves all that lower or drop. Each that steers needs its own, and gets it only if steer is set.
func Measure(ctx context.Context, bench corpus.Bench, projects []corpus.Project, records []doubt.Doubt, steer bool) ([]Row, error) {
	var rows []Row
	for _, language := range corpus.Languages {
		own := slices.DeleteFunc(slices.Clone(projects), func(p corpus.Project) bool { return p.Language != language })
		wanted := slices.DeleteFunc(slices.Clone(records), func(d doubt.Doubt) bool { return !strings.HasPrefix(d.Name, language+"-") })
		if len(own) == 0 || len(wanted) == 0 {
			continue
		}
		candidates, err := bench.With("--show-dropped").Findings(ctx, own)
		if err != nil {
			return nil, err
		}
		for _, d := range wanted {
			row := Row{Doubt: d, Measured: d.Effect != doubt.Steer || steer}
			if d.Effect != doubt.Steer {
				row.Removed = heldBackOnlyBy(d.Name, candidates)
			} else if steer {
				without, err := bench.With("--doubts-off", d.Name).Findings(ctx, own)
				if err != nil {
					return nil, err
				}
				row.Removed = newlyConfident(candidates, without)
			}
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func heldBackOnlyBy(name string, candidates []corpus.Finding) []corpus.Finding {
	return slices.DeleteFunc(slices.Clone(candidates), func(f corpus.Finding) bool { return !slices.Equal(f.Doubts, []string{name}) })
}

func newlyConfident(before, after []corpus.Finding) []corpus.Finding {
	var appeared []corpus.Finding
	for _, change := range corpus.Changes(corpus.Confident(before), corpus.Confident(after)) {
		if change.Kind == corpus.Appeared {
			appeared = append(appeared, change.Finding)
		}
	}
	return appeared
}

// PrintTable writes the rows as Markdown.
func PrintTable(out io.Writer, rows []Row, verdicts ledger.Ledger) {
	fmt.Fprintln(out, "| Doubt | Effect | Reason | True | False | Unjudged |\n| --- | --- | --- | --- | --- | --- |")
	for _, row := range rows {
		counts := "not run | not run | not run"
		if tally := verdicts.Tally(row.Removed); row.Measured {
			counts = fmt.Sprintf("%d | %d | %d", tally.True, tally.False, tally.Unjudged)
		}
		fmt.Fprintf(out, "| `%s` | %s | %s | %s |\n", row.Doubt.Name, row.Doubt.Effect, strings.ReplaceAll(row.Doubt.Reason, "|", `\|`), counts)
	}
}
