//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/cases"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/corpus"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/jsonl"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/runs"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/trees"
	"github.com/teardownlint/teardown/internal/input/git"
	"github.com/teardownlint/teardown/internal/support/suggest"
)

// errUnmet gives exit status 1: the measuring worked, and its result is not what was demanded.
var errUnmet = errors.New("not as demanded")

// settings are the flags that all subcommands share.
type settings struct {
	repos, trees, data string
	teardown, flags    string
	lang               string
	again              bool
	timeout            time.Duration
}

// newCommands returns the subcommands, which measure accuracy. Without one, the program measures speed.
func newCommands(stdout, stderr io.Writer) *cobra.Command {
	s := &settings{}
	root := &cobra.Command{
		Use: "teardown-bench", SilenceErrors: true, SilenceUsage: true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		PersistentPreRunE: func(*cobra.Command, []string) error {
			return suggest.Check("language", cmp.Or(s.lang, "c"), corpus.Languages)
		},
	}
	root.SetOut(stdout)
	root.SetErr(stderr)
	flags := root.PersistentFlags()
	flags.StringVar(&s.repos, "repos", os.Getenv("REPOS"), "the `folder` of git clones, each named OWNER+NAME ($REPOS)")
	flags.StringVar(&s.trees, "trees", os.Getenv("TREES"), "the `folder` for exported trees and stored runs ($TREES; default teardown-bench in the user's cache folder)")
	flags.StringVar(&s.data, "data", "", "the `folder` of cases, corpus and verdicts (default bench in this checkout)")
	flags.StringVar(&s.teardown, "teardown", "teardown", "the `program` to measure")
	flags.StringVar(&s.flags, "flags", "", "more `flags` for teardown, separated by spaces")
	flags.StringVar(&s.lang, "lang", "", "only this `language`: c or go")
	flags.BoolVar(&s.again, "again", false, "run again what is stored")
	flags.DurationVar(&s.timeout, "timeout", 30*time.Minute, "the longest that one run may take")
	root.AddCommand(
		reposCommand(s), scoreCommand(s), replayCommand(s), exportCommand(s), mutateCommand(s), swapCommand(s), editorCommand(s),
		runCommand(s), compareCommand(s), precisionCommand(s), unjudgedCommand(s), showCommand(s), judgeCommand(s), doubtsCommand(s),
	)
	return root
}

func isSubcommand(root *cobra.Command, name string) bool {
	return slices.ContainsFunc(root.Commands(), func(c *cobra.Command) bool { return c.Name() == name })
}

func listSubcommands(out io.Writer) {
	fmt.Fprintln(out, "\nAccuracy is measured by teardown-bench COMMAND; each has its own --help:")
	for _, c := range newCommands(out, out).Commands() {
		fmt.Fprintf(out, "  %-10s %s\n", c.Name(), c.Short)
	}
}

func (s *settings) farm() (trees.Farm, error) {
	dir := s.trees
	if dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return trees.Farm{}, fmt.Errorf("name a folder with --trees: %w", err)
		}
		dir = filepath.Join(cache, "teardown-bench")
	}
	return trees.NewFarm(dir, s.repos)
}

func (s *settings) runner(program string) (trees.Farm, runs.Runner, error) {
	farm, err := s.farm()
	if err != nil {
		return farm, runs.Runner{}, err
	}
	runner, err := runs.New(farm, program)
	runner.Flags, runner.Again, runner.Timeout = strings.Fields(s.flags), s.again, s.timeout
	return farm, runner, err
}

// dataPath returns a path in the folder of data.
func (s *settings) dataPath(name string) (string, error) {
	dir := s.data
	if dir == "" {
		here, err := os.Getwd()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(cmp.Or(git.Root(here), here), "bench")
	}
	if _, err := os.Stat(dir); err != nil {
		return "", fmt.Errorf("run this in teardown's checkout, or name its bench folder with --data: %w", err)
	}
	return filepath.Join(dir, name), nil
}

// dataFiles lists the JSON Lines files in a subfolder of the data.
func (s *settings) dataFiles(subfolder string) ([]string, error) {
	dir, err := s.dataPath(subfolder)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	var files []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".jsonl" {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files, err
}

func reposCommand(s *settings) *cobra.Command {
	return &cobra.Command{
		Use: "repos", Short: "List the repositories that the cases and the lists of projects name", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			caseFiles, errCases := s.dataFiles("cases")
			lists, errLists := s.dataFiles(".")
			if err := cmp.Or(errCases, errLists); err != nil {
				return err
			}
			all, errCases := jsonl.Read[cases.Case](caseFiles...)
			projects, errLists := jsonl.Read[corpus.Project](lists...)
			if err := errors.Join(errCases, errLists); err != nil {
				return err
			}
			languages := map[string]string{}
			for _, c := range all {
				languages[c.Repo] = c.Language()
			}
			for _, p := range projects {
				languages[p.Repo] = p.Language
			}
			for _, repo := range slices.Sorted(maps.Keys(languages)) {
				if s.lang == "" || s.lang == languages[repo] {
					fmt.Fprintln(cmd.OutOrStdout(), repo)
				}
			}
			return nil
		},
	}
}
