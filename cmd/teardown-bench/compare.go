//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/corpus"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/ledger"
	"github.com/teardownlint/teardown/internal/support/suggest"
)

// comparison is two binaries on the same projects.
type comparison struct {
	out           io.Writer
	before, after corpus.Bench
	modes         []string
	exact         bool

	changes []corpus.Change
	skips   []string
	// cpu is the time of each binary, by language and mode.
	cpu map[string][2]float64
	// differences counts the pairs of reports that had to be identical and are not.
	differences int
}

func compareCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{Use: "compare OLD NEW", Short: "List what appeared and vanished between two binaries", Args: cobra.ExactArgs(2)}
	choice := chooseProjects(s, cmd)
	c := &comparison{cpu: map[string][2]float64{}}
	cmd.Flags().StringSliceVar(&c.modes, "modes", []string{string(corpus.Cached)}, "any of cached, cold, warm and one-job; all but cached give CPU times")
	cmd.Flags().BoolVar(&c.exact, "exact", false, "exit 1 unless the JSON is identical but for the names of doubts")
	cmd.RunE = func(cmd *cobra.Command, programs []string) error {
		if len(c.modes) == 0 {
			return errors.New("--modes is empty")
		}
		for _, mode := range c.modes {
			if err := suggest.Check("mode", mode, corpus.Modes); err != nil {
				return err
			}
		}
		before, errBefore := choice.open(cmd, programs[0])
		after, errAfter := choice.open(cmd, programs[1])
		if err := cmp.Or(errBefore, errAfter); err != nil {
			return err
		}
		c.out, c.before, c.after = cmd.OutOrStdout(), before.bench, after.bench
		for _, p := range after.projects {
			if err := c.add(cmd.Context(), p); err != nil {
				return err
			}
		}
		if err := c.print(after.verdicts); err != nil {
			return err
		}
		if c.differences > 0 {
			return fmt.Errorf("%w: %d reports differ", errUnmet, c.differences)
		}
		if c.exact {
			fmt.Fprintf(c.out, "identical on %d projects: %s\n", len(after.projects), strings.Join(c.modes, ", "))
		}
		return nil
	}
	return cmd
}

// add lists the changes in the first mode. In the others, the new binary must say just what it said in the first.
func (c *comparison) add(ctx context.Context, p corpus.Project) error {
	var first corpus.Run
	for i, mode := range c.modes {
		c.before.Mode, c.after.Mode = corpus.Mode(mode), corpus.Mode(mode)
		before, err := c.before.Run(ctx, p)
		if err != nil {
			return err
		}
		after, err := c.after.Run(ctx, p)
		if err != nil {
			return err
		}
		if key := p.Language + "\t" + mode; c.after.Mode != corpus.Cached {
			c.cpu[key] = [2]float64{c.cpu[key][0] + before.CPU, c.cpu[key][1] + after.CPU}
		}
		if i == 0 {
			first, err = after, c.addChanges(before, after)
		} else {
			err = c.demandSame("new, "+c.modes[0], "new, "+mode, first, after)
		}
		if err == nil && c.exact {
			err = c.demandSame("old, "+mode, "new, "+mode, before, after)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *comparison) addChanges(before, after corpus.Run) error {
	earlier, errBefore := before.Findings()
	later, errAfter := after.Findings()
	skips, err := corpus.SkipChanges(before, after)
	c.changes, c.skips = append(c.changes, corpus.Changes(earlier, later)...), append(c.skips, skips...)
	return cmp.Or(errBefore, errAfter, err)
}

func (c *comparison) demandSame(labelA, labelB string, a, b corpus.Run) error {
	patch, err := corpus.ExactDiff(a.Project.Name+", "+labelA, b.Project.Name+", "+labelB, a, b)
	if patch != "" {
		c.differences++
		fmt.Fprint(c.out, patch)
	}
	return err
}

func (c *comparison) print(verdicts ledger.Ledger) error {
	groups := map[string][]corpus.Finding{}
	slices.SortStableFunc(c.changes, func(a, b corpus.Change) int {
		return cmp.Or(cmp.Compare(a.Finding.Rule, b.Finding.Rule), cmp.Compare(a.Kind, b.Kind))
	})
	for _, change := range c.changes {
		f := change.Finding
		fmt.Fprintf(c.out, "%-8s %-8s %s\n", change.Kind, verdicts.Verdict(f), ledger.Printable(f.String()))
		key := fmt.Sprintf("%s\t%s\t%s", f.Rule, change.Kind, f.Confidence)
		groups[key] = append(groups[key], f)
	}
	for _, skip := range c.skips {
		fmt.Fprintln(c.out, ledger.Printable(skip))
	}
	fmt.Fprintf(c.out, "%d findings and %d skips changed\n", len(c.changes), len(c.skips))
	if len(groups) > 0 {
		table := newTable(c.out, "\nrule\tchange\tconfidence\ttrue\tfalse\tunjudged")
		for _, key := range slices.Sorted(maps.Keys(groups)) {
			tally := verdicts.Tally(groups[key])
			fmt.Fprintf(table, "%s\t%d\t%d\t%d\n", key, tally.True, tally.False, tally.Unjudged)
		}
		if err := table.Flush(); err != nil {
			return err
		}
	}
	if len(c.cpu) == 0 {
		return nil
	}
	table := newTable(c.out, "\nlanguage\tmode\told CPU s\tnew CPU s\tratio")
	for _, key := range slices.Sorted(maps.Keys(c.cpu)) {
		times := c.cpu[key]
		fmt.Fprintf(table, "%s\t%.1f\t%.1f\t%.3f\n", key, times[0], times[1], times[1]/times[0])
	}
	return table.Flush()
}
