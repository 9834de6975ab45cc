//go:build linux

package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/corpus"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/jsonl"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/ledger"
	"github.com/teardownlint/teardown/internal/support/suggest"
)

// projectChoice is the flags that choose projects.
type projectChoice struct {
	*settings
	list  string
	names []string
}

func chooseProjects(s *settings, cmd *cobra.Command) *projectChoice {
	c := &projectChoice{settings: s}
	cmd.Flags().StringVar(&c.list, "projects", "", "a `file` that lists projects, in place of the pinned corpus")
	cmd.Flags().StringSliceVarP(&c.names, "project", "p", nil, "only the projects with these `names`")
	return c
}

// study is what the commands on projects work with.
type study struct {
	bench    corpus.Bench
	projects []corpus.Project
	verdicts ledger.Ledger
}

func (c *projectChoice) open(cmd *cobra.Command, program string) (study, error) {
	pinned, err := c.dataPath("corpus.jsonl")
	if err != nil {
		return study{}, err
	}
	all, err := jsonl.Read[corpus.Project](cmp.Or(c.list, pinned))
	if err != nil {
		return study{}, err
	}
	projects, errProjects := corpus.Choose(all, c.lang, c.names)
	verdicts, errLedger := c.ledger()
	farm, runner, err := c.runner(program)
	bench := corpus.Bench{Farm: farm, Runner: runner, Mode: corpus.Cached, Progress: cmd.ErrOrStderr()}
	return study{bench, projects, verdicts}, cmp.Or(errProjects, errLedger, err)
}

func (s *settings) ledger() (ledger.Ledger, error) {
	dir, err := s.dataPath("verdicts")
	if err != nil {
		return nil, err
	}
	return ledger.Load(dir)
}

func runCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{Use: "run", Short: "Run the corpus, and count each project's findings", Args: cobra.NoArgs}
	choice := chooseProjects(s, cmd)
	mode := cmd.Flags().String("mode", string(corpus.Cached), "cached, cold, warm or one-job")
	verbose := cmd.Flags().BoolP("verbose", "v", false, "list the findings, each with its verdict")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		st, err := choice.open(cmd, s.teardown)
		if err := cmp.Or(err, suggest.Check("mode", *mode, corpus.Modes)); err != nil {
			return err
		}
		st.bench.Mode = corpus.Mode(*mode)
		table := newTable(cmd.OutOrStdout(), "project\tcommit\tconfident\tlow\tskipped\tCPU s")
		var failure error
		for _, p := range st.projects {
			run, err := st.bench.Run(cmd.Context(), p)
			if err != nil {
				fmt.Fprintln(cmd.ErrOrStderr(), err)
				failure = cmp.Or(cmd.Context().Err(), fmt.Errorf("%s could not be run", p.Name))
				continue
			}
			report, err := run.Parse()
			if err != nil {
				return err
			}
			findings := run.Place(report.Findings)
			for i := 0; *verbose && i < len(findings); i++ {
				fmt.Fprintf(cmd.OutOrStdout(), "%-8s %s\n", st.verdicts.Verdict(findings[i]), ledger.Printable(findings[i].String()))
			}
			confident := len(corpus.Confident(findings))
			fmt.Fprintf(table, "%s\t%.12s\t%d\t%d\t%d\t%.1f\n", p.Name, run.Project.Commit, confident, len(findings)-confident, len(report.Skipped), run.CPU)
		}
		return cmp.Or(table.Flush(), failure)
	}
	return cmd
}

func newTable(out io.Writer, heading string) *tabwriter.Writer {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, heading)
	return table
}

// printTallies prints a row of verdicts for each value of key, and one for all.
func printTallies(out io.Writer, heading string, verdicts ledger.Ledger, findings []corpus.Finding, key func(corpus.Finding) string) error {
	groups := map[string][]corpus.Finding{}
	for _, f := range findings {
		groups[key(f)] = append(groups[key(f)], f)
	}
	table := newTable(out, heading+"\ttrue\tfalse\tunjudged\tright")
	row := func(name string, findings []corpus.Finding) {
		tally := verdicts.Tally(findings)
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%s\n", name, tally.True, tally.False, tally.Unjudged, tally.Precision())
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		row(name, groups[name])
	}
	row("all", findings)
	return table.Flush()
}
