//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/ledger"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/mutate"
	"github.com/teardownlint/teardown/internal/support/suggest"
)

// minSlips is the fewest that give a project a share worth averaging.
const minSlips = 10

func mutateCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{Use: "mutate repeat|drop", Short: "Repeat or drop releases in C projects, and count the slips reported", Args: cobra.ExactArgs(1)}
	choice := chooseProjects(s, cmd)
	least := cmd.Flags().Float64("min", 0, "exit 1 if the mean over the projects is below this `percentage`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if s.lang = cmp.Or(s.lang, "c"); s.lang != "c" {
			return errors.New("only C can be mutated")
		}
		st, err := choice.open(cmd, s.teardown)
		if err := cmp.Or(suggest.Check("kind", args[0], mutate.Kinds), err); err != nil {
			return err
		}
		out := cmd.OutOrStdout()
		sum, counted := 0.0, 0
		for _, p := range st.projects {
			slips, err := mutate.Measure(cmd.Context(), st.bench, p, args[0])
			if err != nil {
				return fmt.Errorf("%s: %w", p.Name, err)
			}
			if len(slips) < minSlips {
				fmt.Fprintf(out, "%s: only %d sites, not counted\n", p.Name, len(slips))
				continue
			}
			found := len(slips)
			var worst []string
			for i, missed := range mutate.BlindSpots(slips) {
				if found -= len(missed); i < 3 {
					worst = append(worst, fmt.Sprintf("%s %d (%s)", missed[0].Callee, len(missed), missed[0].At))
				}
			}
			share := 100 * float64(found) / float64(len(slips))
			sum, counted = sum+share, counted+1
			fmt.Fprintf(out, "%s: %d of %d (%.0f%%); most missed: %s\n", p.Name, found, len(slips), share, ledger.Printable(cmp.Or(strings.Join(worst, ", "), "none")))
		}
		mean := sum / float64(max(counted, 1))
		fmt.Fprintf(out, "%s: mean %.0f%% over %d projects\n", args[0], mean, counted)
		if mean < *least {
			return fmt.Errorf("%w: under %g%% reported", errUnmet, *least)
		}
		return nil
	}
	return cmd
}
