//go:build linux

package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/corpus"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/doubts"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/ledger"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/trees"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/rules"
	"github.com/teardownlint/teardown/internal/support/suggest"
)

// findingChoice is the flags that choose findings of a run.
type findingChoice struct {
	*projectChoice
	rules  []string
	low    bool
	sample corpus.Sample
}

func chooseFindings(s *settings, cmd *cobra.Command) *findingChoice {
	c := &findingChoice{projectChoice: chooseProjects(s, cmd)}
	cmd.Flags().StringSliceVar(&c.rules, "rule", nil, "only the findings of these `rules`")
	cmd.Flags().BoolVar(&c.low, "low", false, "take the findings of low confidence too")
	addSampleFlags(cmd, &c.sample, "draw `N` of the findings at random")
	return c
}

func addSampleFlags(cmd *cobra.Command, sample *corpus.Sample, usage string) {
	cmd.Flags().UintVar(&sample.Size, "sample", 0, usage)
	cmd.Flags().UintVar(&sample.PerProject, "per-project", 0, "draw at most `N` from one project")
	cmd.Flags().UintVar(&sample.Seed, "seed", 1, "the `seed` of the draw")
}

// draw samples before it looks at any verdict, so that the draw to be judged is the draw that is counted.
func (c *findingChoice) draw(cmd *cobra.Command) (study, []corpus.Finding, error) {
	st, err := c.open(cmd, c.teardown)
	for _, rule := range c.rules {
		err = cmp.Or(err, suggest.Check("rule", rule, rules.Names()))
	}
	if err != nil {
		return st, nil, err
	}
	findings, err := st.bench.Findings(cmd.Context(), st.projects)
	return st, c.sample.Draw(slices.DeleteFunc(findings, func(f corpus.Finding) bool {
		return !c.low && !f.IsConfident() || len(c.rules) > 0 && !slices.Contains(c.rules, f.Rule)
	})), err
}

func precisionCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{Use: "precision", Short: "Count the true, false and unjudged findings of each rule", Args: cobra.NoArgs}
	choice := chooseFindings(s, cmd)
	byProject := cmd.Flags().Bool("by-project", false, "give a row to each project, and not to each rule")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		st, findings, err := choice.draw(cmd)
		if err != nil {
			return err
		}
		if *byProject {
			return printTallies(cmd.OutOrStdout(), "project", st.verdicts, findings, func(f corpus.Finding) string { return f.Project.Name })
		}
		return printTallies(cmd.OutOrStdout(), "rule", st.verdicts, findings, func(f corpus.Finding) string { return f.Rule })
	}
	return cmd
}

func addContextFlag(cmd *cobra.Command) *uint {
	return cmd.Flags().UintP("context", "C", 0, "show `N` lines of code on either side of each step")
}

func showFindings(cmd *cobra.Command, farm trees.Farm, findings []corpus.Finding, context uint) error {
	for _, f := range findings {
		tree, err := corpus.Export(cmd.Context(), farm, f.Project)
		if err != nil {
			return err
		}
		ledger.Show(cmd.OutOrStdout(), f, tree, int(context))
	}
	return nil
}

func unjudgedCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{Use: "unjudged", Short: "Show the findings that have no verdict, with their code", Args: cobra.NoArgs}
	choice, context := chooseFindings(s, cmd), addContextFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		st, findings, err := choice.draw(cmd)
		if err != nil {
			return err
		}
		unjudged := st.verdicts.With(ledger.Unjudged, findings)
		if err := showFindings(cmd, st.bench.Farm, unjudged, *context); err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%d of %d findings are unjudged\n", len(unjudged), len(findings))
		return nil
	}
	return cmd
}

func showCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{Use: "show ID ...", Short: "Show findings of stored runs, with their code", Args: cobra.MinimumNArgs(1)}
	context := addContextFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		farm, err := s.farm()
		if err != nil {
			return err
		}
		findings := make([]corpus.Finding, len(ids))
		for i, id := range ids {
			if findings[i], err = corpus.Lookup(farm, id); err != nil {
				return err
			}
		}
		return showFindings(cmd, farm, findings, *context)
	}
	return cmd
}

func judgeCommand(s *settings) *cobra.Command {
	return &cobra.Command{
		Use: "judge ID true|false REASON", Short: "Record a verdict on a finding of a stored run", Args: cobra.ExactArgs(3),
		RunE: func(_ *cobra.Command, args []string) error {
			dir, errData := s.dataPath("verdicts")
			farm, err := s.farm()
			if err := cmp.Or(errData, err); err != nil {
				return err
			}
			f, err := corpus.Lookup(farm, args[0])
			if err != nil {
				return err
			}
			return ledger.Record(dir, f, ledger.Verdict(args[1]), args[2])
		},
	}
}

func doubtsCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{
		Use: "doubts [NAME ...]", Short: "Print the table of doubts, with the findings that each removes",
		Long: "Print the table of doubts, with the findings that each removes. Build this program and teardown from one checkout, so that they know the same doubts.",
	}
	choice, context := chooseProjects(s, cmd), addContextFlag(cmd)
	steer := cmd.Flags().Bool("steer", false, "measure the doubts that steer too, at one run of the projects for each")
	var sample corpus.Sample
	addSampleFlags(cmd, &sample, "after the table, show `N` of each doubt's unjudged findings, drawn at random")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		records, errNames := chooseDoubts(names)
		st, err := choice.open(cmd, s.teardown)
		if err := cmp.Or(errNames, err); err != nil {
			return err
		}
		rows, err := doubts.Measure(cmd.Context(), st.bench, st.projects, records, *steer || len(names) > 0)
		if err != nil {
			return err
		}
		doubts.PrintTable(cmd.OutOrStdout(), rows, st.verdicts)
		for _, row := range rows {
			if unjudged := st.verdicts.With(ledger.Unjudged, row.Removed); sample.Size > 0 && len(unjudged) > 0 {
				fmt.Fprintf(cmd.OutOrStdout(), "\n## %s\n\n", row.Doubt.Name)
				if err := showFindings(cmd, st.bench.Farm, sample.Draw(unjudged), *context); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return cmd
}

// chooseDoubts returns the named doubts, or all.
func chooseDoubts(names []string) ([]doubt.Doubt, error) {
	var chosen []doubt.Doubt
	var known []string
	for _, id := range doubt.All() {
		record := id.Record()
		known = append(known, record.Name)
		if len(names) == 0 || slices.Contains(names, record.Name) {
			chosen = append(chosen, record)
		}
	}
	for _, name := range names {
		if len(known) == 0 {
			return nil, fmt.Errorf("unknown doubt %q", name)
		}
		if err := suggest.Check("doubt", name, known); err != nil {
			return nil, err
		}
	}
	return chosen, nil
}
