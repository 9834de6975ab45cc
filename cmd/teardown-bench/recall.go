//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/cases"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/jsonl"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/ledger"
)

// caseChoice is the flags that choose real-bug cases.
type caseChoice struct {
	*settings
	filter cases.Filter
	whole  bool
}

func chooseCases(s *settings, cmd *cobra.Command) *caseChoice {
	c := &caseChoice{settings: s}
	cmd.Flags().StringSliceVar(&c.filter.Only, "only", nil, "only the cases whose id or rule contains one of these `texts`")
	cmd.Flags().StringSliceVar(&c.filter.Rules, "rule", nil, "only the cases of these `rules`")
	cmd.Flags().BoolVar(&c.whole, "whole", false, "take the whole C tree, and not only the case's paths")
	return c
}

// read returns the chosen cases of the files, which by default are all in the data.
func (c *caseChoice) read(files []string, defaultLanguage string) (chosen []cases.Case, err error) {
	if len(files) == 0 {
		if files, err = c.dataFiles("cases"); err != nil {
			return nil, err
		}
	}
	all, err := jsonl.Read[cases.Case](files...)
	if err != nil {
		return nil, err
	}
	c.filter.Language = cmp.Or(c.lang, defaultLanguage)
	if chosen = c.filter.Apply(all); len(chosen) == 0 {
		return nil, errors.New("no case is chosen")
	}
	if c.repos == "" {
		return nil, errors.New("name the folder of clones with --repos or $REPOS")
	}
	return chosen, nil
}

func (c *caseChoice) scorer() (cases.Scorer, error) {
	farm, runner, err := c.runner(c.teardown)
	return cases.Scorer{Farm: farm, Runner: runner, Whole: c.whole}, err
}

func printCase(out io.Writer, outcome any, c cases.Case, detail string) {
	fmt.Fprintf(out, "%-7s %-44s %s\n", outcome, c.ID, ledger.Printable(strings.Join(strings.Fields(detail), " ")))
}

func printCaseFindings(out io.Writer, findings []cases.Finding) {
	for _, f := range findings {
		message, _, _ := strings.Cut(f.Message, "\n")
		fmt.Fprintln(out, ledger.Printable(fmt.Sprintf("    %s %v %s", f.Rule, f.Places, message)))
	}
}

func scoreCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{Use: "score [CASES.jsonl ...]", Short: "Count the real bugs that are reported before their fix and not after"}
	choice := chooseCases(s, cmd)
	least := cmd.Flags().Float64("min", 0, "exit 1 below this `percentage` caught")
	verbose := cmd.Flags().BoolP("verbose", "v", false, "list the findings on each buggy tree")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		chosen, errCases := choice.read(files, "")
		scorer, err := choice.scorer()
		if err := cmp.Or(errCases, err); err != nil {
			return err
		}
		out := cmd.OutOrStdout()
		var results []cases.Result
		for _, c := range chosen {
			result := scorer.Score(cmd.Context(), c)
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			printCase(out, result.Outcome, c, result.Detail)
			if *verbose {
				printCaseFindings(out, result.Findings)
			}
			results = append(results, result)
		}
		if cases.Summarize(out, results) < *least {
			return fmt.Errorf("%w: under %g%% caught", errUnmet, *least)
		}
		return nil
	}
	return cmd
}

func replayCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{
		Use: "replay [CASES.jsonl ...]", Short: "Replay the caught cases as pull requests, through --new-from-rev",
		Long: "Replay each caught case as two pull requests: one that puts the bug back, and its fix. Without --lang, the C cases are taken.",
	}
	choice := chooseCases(s, cmd)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		chosen, errCases := choice.read(files, "c")
		scorer, err := choice.scorer()
		if err := cmp.Or(errCases, err); err != nil {
			return err
		}
		out := cmd.OutOrStdout()
		var caught, bugs, fixes, failed int
		for _, c := range chosen {
			result := scorer.Score(cmd.Context(), c)
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			if result.Outcome == cases.Failed || result.Outcome == cases.Absent {
				failed++
				printCase(out, result.Outcome, c, result.Detail)
			}
			if result.Outcome != cases.Caught {
				continue
			}
			caught++
			bug, fix, err := scorer.Replay(cmd.Context(), c)
			if err != nil {
				failed++
				printCase(out, cases.Failed, c, err.Error())
				continue
			}
			if bug.Stopped {
				bugs++
				printCase(out, "stopped", c, "the bug is stopped")
			} else {
				printCase(out, "passed", c, "the bug gets through")
			}
			if fix.Stopped {
				fixes++
				printCase(out, "blocked", c, "the fix is stopped too")
				printCaseFindings(out, fix.Findings)
			}
		}
		share := func(n int) float64 { return 100 * float64(n) / float64(max(caught, 1)) }
		fmt.Fprintf(out, "of %d caught cases, %d bugs are stopped (%.0f%%), and %d fixes (%.0f%%)\n", caught, bugs, share(bugs), fixes, share(fixes))
		if failed > 0 {
			return fmt.Errorf("%d cases could not be run", failed)
		}
		return nil
	}
	return cmd
}

func exportCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{Use: "export [CASES.jsonl ...]", Short: "Export the buggy trees of cases, and print their paths"}
	choice := chooseCases(s, cmd)
	fixed := cmd.Flags().Bool("fixed", false, "export the fixed trees")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		chosen, errCases := choice.read(files, "")
		farm, err := s.farm()
		if err := cmp.Or(errCases, err); err != nil {
			return err
		}
		for _, c := range chosen {
			dir, err := cases.Scorer{Farm: farm, Whole: choice.whole}.Export(cmd.Context(), c, *fixed)
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), dir)
		}
		return nil
	}
	return cmd
}
