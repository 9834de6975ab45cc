//go:build linux

// Command teardown-bench runs teardown and its peers side by side on any source tree,
// and prints ratios of medians. docs/performance.md describes the method.
// Its subcommands measure accuracy on real code, as docs/benchmarks.md describes.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/teardownlint/teardown/internal/support/suggest"
)

type options struct {
	tree, teardown, old, lang string
	scenarios, peers          []string
	rounds, sample            int
	edit, base                string
	packages                  []string
}

var (
	usualScenarios = []string{"cold", "cores", "edit"}
	allScenarios   = append(slices.Clip(usualScenarios), "uncached", "unbuilt")
	peersOf        = map[string][]string{"c": {"parse", "cppcheck", "spatch"}, "go": {"staticcheck", "vet"}}
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "teardown-bench:", err)
		if errors.Is(err, errUnmet) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	if len(args) == 2 && args[0] == bareParseFlag {
		return bareParse(args[1], stdout)
	}
	if commands := newCommands(stdout, stderr); len(args) > 0 && isSubcommand(commands, args[0]) {
		commands.SetArgs(args)
		return commands.ExecuteContext(ctx)
	}
	opts, err := parseOptions(args, stderr)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "teardown-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	plan, err := newPlan(ctx, opts, scratch)
	if err != nil {
		return err
	}
	if err := measure(ctx, plan.jobs, opts.rounds, stderr); err != nil {
		return err
	}
	return printReport(stdout, plan, opts.rounds)
}

func parseOptions(args []string, stderr io.Writer) (options, error) {
	var opts options
	flags := pflag.NewFlagSet("teardown-bench", pflag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.SortFlags = false
	flags.Usage = func() {
		fmt.Fprintf(stderr, "Usage: teardown-bench [flags] TREE\n\nTREE is never changed: edits are made in a copy.\n\n%s", flags.FlagUsages())
		listSubcommands(stderr)
	}
	flags.StringVar(&opts.teardown, "teardown", "teardown", "the `program` to measure")
	flags.StringVar(&opts.lang, "lang", "c", "the `language` to analyze: c or go")
	flags.StringSliceVar(&opts.scenarios, "scenarios", usualScenarios,
		"cold (empty cache), cores (one against two), edit (warm, one file edited), uncached (--no-cache), unbuilt (empty Go build cache)")
	flags.StringVar(&opts.old, "old", "", "an earlier teardown `program`, to compare the unbuilt scenario with")
	flags.StringSliceVar(&opts.peers, "peers", nil, "for C: parse, cppcheck, spatch; for Go: staticcheck, vet; or none (default all)")
	flags.IntVar(&opts.rounds, "rounds", 3, "timed runs of each command")
	flags.StringVar(&opts.edit, "edit", "", "the `file` to edit, relative to TREE (default the one of median size)")
	flags.IntVar(&opts.sample, "sample", 1, "give cppcheck only every `N`th .c file, and scale its time by lines")
	flags.StringVar(&opts.base, "base", "", "a smaller `tree`, to compare the cold cost per line with")
	flags.StringSliceVar(&opts.packages, "packages", []string{"./..."}, "Go package `patterns`, such as std")
	if err := flags.Parse(args); err != nil {
		return opts, err
	}
	if flags.NArg() != 1 {
		return opts, errors.New("name one source tree; see --help")
	}
	opts.tree = flags.Arg(0)
	if !flags.Changed("peers") {
		opts.peers = peersOf[opts.lang]
	}
	if err := opts.validate(); err != nil {
		return opts, err
	}
	var err error
	if opts.teardown, err = findProgram(opts.teardown); err != nil {
		return opts, fmt.Errorf("install teardown or name it with --teardown: %w", err)
	}
	if opts.old != "" {
		opts.old, err = findProgram(opts.old)
	}
	return opts, err
}

func findProgram(name string) (string, error) {
	program, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(program)
}

func (o options) validate() error {
	if err := suggest.Check("language", o.lang, []string{"c", "go"}); err != nil {
		return err
	}
	for _, scenario := range o.scenarios {
		if err := suggest.Check("scenario", scenario, allScenarios); err != nil {
			return err
		}
	}
	for _, peer := range o.peers {
		if err := suggest.Check("peer", peer, append(slices.Clip(peersOf[o.lang]), "none")); err != nil {
			return err
		}
	}
	switch {
	case len(o.scenarios) == 0:
		return errors.New("--scenarios is empty")
	case o.runs("unbuilt") && o.lang != "go":
		return errors.New("the unbuilt scenario needs --lang go")
	case o.old != "" && !o.runs("unbuilt"):
		return errors.New("--old is for the unbuilt scenario")
	case o.rounds < 1 || o.sample < 1:
		return errors.New("--rounds and --sample must be 1 or more")
	case o.edit != "" && !filepath.IsLocal(o.edit):
		return errors.New("--edit takes a path inside the tree, relative to it")
	}
	return nil
}

func (o options) runs(scenario string) bool { return slices.Contains(o.scenarios, scenario) }
func (o options) hasPeer(peer string) bool  { return slices.Contains(o.peers, peer) }
