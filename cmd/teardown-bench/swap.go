//go:build linux

package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/corpus"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/jsonl"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/ledger"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/swaps"
)

func swapCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{Use: "swap FILE...", Short: "Exchange steps of shutdown in C projects, and count the swaps reported", Args: cobra.MinimumNArgs(1)}
	names := cmd.Flags().StringSliceP("project", "p", nil, "only the projects with these `names`")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		all, errFiles := jsonl.Read[swaps.Swap](files...)
		farm, runner, err := s.runner(s.teardown)
		if err := cmp.Or(errFiles, err); err != nil {
			return err
		}
		all = slices.DeleteFunc(all, func(swap swaps.Swap) bool { return len(*names) > 0 && !slices.Contains(*names, swap.Name) })
		out, reported := cmd.OutOrStdout(), 0
		for rest := all; len(rest) > 0; {
			count := 1
			for count < len(rest) && rest[count].Name == rest[0].Name && rest[count].Commit == rest[0].Commit {
				count++
			}
			found, err := swaps.Measure(cmd.Context(), corpus.Bench{Farm: farm, Runner: runner}, rest[:count])
			if err != nil {
				return fmt.Errorf("%s: %w", rest[0].Name, err)
			}
			for i, swap := range rest[:count] {
				outcome, message := "missed", swap.Why
				if len(found[i]) > 0 {
					outcome, message = "reported", found[i][0].Rule+": "+found[i][0].Message
					reported++
				}
				fmt.Fprintln(out, ledger.Printable(fmt.Sprintf("%-8s %s %s:%d,%d  %s", outcome, swap.Name, swap.File, swap.Lines[0], swap.Lines[1], message)))
			}
			rest = rest[count:]
		}
		fmt.Fprintf(out, "reported %d of %d\n", reported, len(all))
		return nil
	}
	return cmd
}
