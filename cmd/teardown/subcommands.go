package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/teardownlint/teardown/internal/check"
	"github.com/teardownlint/teardown/internal/explain"
	"github.com/teardownlint/teardown/internal/output/render"
	"github.com/teardownlint/teardown/internal/rules"
	"github.com/teardownlint/teardown/internal/support/cache"
	"github.com/teardownlint/teardown/internal/support/suggest"
)

var previewMark = map[bool]string{true: " (preview)"}

func newRulesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "rules", Short: "List the rules", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			var table strings.Builder
			for _, rule := range rules.All() {
				fmt.Fprintf(&table, "%-26s %-5s %-8s %s\n", rule.Name, rule.Language, rule.Severity, rule.Summary+previewMark[rule.Preview])
			}
			return writeStdout(table.String())
		},
	}
}

func newExplainCommand() *cobra.Command {
	var flags analysisFlags
	var function string
	var details, shutdown bool
	format := "text"
	command := &cobra.Command{
		Use:     "explain RULE | explain --function NAME [target ...] | explain --shutdown [target ...]",
		Short:   "Explain a rule, or show what was inferred about a function or about shutdown",
		Example: "  teardown explain useafterclose\n  teardown explain --function device_close\n  teardown explain --function Conn.Close ./pool\n  teardown explain --shutdown --format dot",
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			if function != "" || shutdown {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return rules.Names(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, arguments []string) error {
			if format != "text" && !shutdown {
				return errors.New("--format " + format + " needs --shutdown")
			}
			if function == "" && !shutdown {
				return explainRule(arguments)
			}
			projects, options, err := flags.resolve(command, arguments, nil)
			if err != nil {
				return err
			}
			var stop func()
			options.Progress, stop = startProgress()
			if shutdown {
				timelines, err := check.Shutdown(command.Context(), projects, options)
				if stop(); err != nil {
					return err
				}
				return writeStdout(printableLines(shutdownFormats[format](timelines)))
			}
			functions, err := check.Explain(command.Context(), projects, options, function)
			stop()
			if err != nil {
				return err
			}
			return writeStdout(printableLines(explain.Text(functions, details)))
		},
	}
	command.Flags().StringVar(&function, "function", "", "the `name` of a C function, or of a Go one as Func, Type.Method or pkg.Type.Method")
	command.Flags().BoolVar(&details, "details", false, "with --function, also print the engine's own summary")
	command.Flags().BoolVar(&shutdown, "shutdown", false, "show, in order, what runs when each C program and library ends")
	addChoice(command, &format, "format", []string{"text", "dot"}, "with --shutdown, an outline or a Graphviz graph")
	command.MarkFlagsMutuallyExclusive("function", "shutdown")
	flags.register(command)
	return command
}

var shutdownFormats = map[string]func([]explain.Timeline) string{"text": explain.ShutdownText, "dot": explain.ShutdownGraph}

func explainRule(arguments []string) error {
	if len(arguments) != 1 {
		return errors.New("explain takes one rule, or --function NAME; `teardown rules` lists the rules")
	}
	rule, ok := rules.Lookup(arguments[0])
	if !ok {
		return suggest.Check("rule", arguments[0], rules.Names())
	}
	return writeStdout(render.RuleText(rule))
}

func newCacheCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "cache", Short: "Show or empty the cache", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("use `cache clean` or `cache dir`; to check a folder of that name, write ./cache")
		},
	}
	withDir := func(use, short string, action func(dir string) error) *cobra.Command {
		return &cobra.Command{
			Use: use, Short: short, Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
			RunE: func(*cobra.Command, []string) error {
				if dir := cache.DefaultDir(); dir != "" {
					return action(dir)
				}
				return errors.New("there is no cache folder; TEARDOWN_CACHE sets one")
			},
		}
	}
	command.AddCommand(
		withDir("clean", "Remove everything that is cached", cache.Clean),
		withDir("dir", "Print the cache's folder", func(dir string) error { return writeStdout(dir + "\n") }))
	return command
}
