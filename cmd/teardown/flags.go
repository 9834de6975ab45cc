package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/teardownlint/teardown/internal/check"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/elf/elfcheck"
	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/support/cache"
	"github.com/teardownlint/teardown/internal/support/suggest"
)

var languages = []string{"c", "go"}

// analysisFlags say what to analyze and how. The root command and explain share them.
type analysisFlags struct {
	config    string
	languages []string
	tags      []string
	jobs      int
	noCache   bool
	hook      bool

	doubtsOff   []string
	showDropped bool
}

func (f *analysisFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.config, "config", "", "read this `file` in place of the nearest .teardown.yml")
	flags.StringSliceVar(&f.languages, "lang", languages, "the `languages` to analyze")
	flags.StringSliceVar(&f.tags, "tags", nil, "Go build `tags`, in place of the config's")
	flags.IntVarP(&f.jobs, "jobs", "j", 0, "use at most `N` CPUs (default: all)")
	flags.BoolVar(&f.noCache, "no-cache", false, "neither read nor write the cache")
	flags.StringSliceVar(&f.doubtsOff, "doubts-off", nil, "turn off these `doubts`, to measure them")
	flags.BoolVar(&f.showDropped, "show-dropped", false, "report with low confidence what doubts drop")
	flags.Lookup("doubts-off").Hidden, flags.Lookup("show-dropped").Hidden = true, true
	complete(command, "lang", languages)
}

// resolve finds the projects of the targets, and the options for running on them. adjust may be nil.
func (f *analysisFlags) resolve(command *cobra.Command, targets []string, adjust func(*config.Config) error) ([]*project.Project, check.Options, error) {
	options, err := f.options()
	if err != nil {
		return nil, options, err
	}
	settings, err := f.settings(command, adjust)
	if err != nil {
		return nil, options, err
	}
	if len(targets) == 0 {
		targets = []string{"."}
	}
	projects, err := project.Resolve(targets, project.Options{
		Settings: settings, Hook: f.hook || os.Getenv("PRE_COMMIT") == "1", IsBinary: elfcheck.Handles,
	})
	return projects, options, err
}

func (f *analysisFlags) settings(command *cobra.Command, adjust func(*config.Config) error) (project.Settings, error) {
	var tags []config.BuildTag
	for tag := range strings.FieldsSeq(strings.Join(f.tags, " ")) {
		tags = append(tags, config.BuildTag(tag))
		if err := config.BuildTag(tag).Validate(); err != nil {
			return project.Settings{}, fmt.Errorf("--tags: %w", err)
		}
	}
	return project.Settings{ConfigPath: f.config, Adjust: func(settings *config.Config) error {
		if command.Flags().Changed("tags") {
			settings.Go.Tags = [][]config.BuildTag{tags}
		}
		if adjust == nil {
			return nil
		}
		return adjust(settings)
	}}, nil
}

func (f *analysisFlags) options() (check.Options, error) {
	options := check.Options{
		C: slices.Contains(f.languages, "c"), Go: slices.Contains(f.languages, "go"),
		Jobs: cmp.Or(f.jobs, runtime.GOMAXPROCS(0)),
	}
	for _, language := range f.languages {
		if err := suggest.Check("language", language, languages); err != nil {
			return options, fmt.Errorf("--lang: %w", err)
		}
	}
	if len(f.languages) == 0 {
		return options, errors.New("--lang: name c, go or both")
	}
	options.Doubts.ShowDropped = f.showDropped
	for _, name := range f.doubtsOff {
		if err := suggest.Check("doubt", name, doubt.Of(doubt.All()...).Names()); err != nil {
			return options, fmt.Errorf("--doubts-off: %w", err)
		}
		id, _ := doubt.Lookup(name)
		options.Doubts.Off.Add(id)
	}
	if f.jobs < 0 {
		return options, errors.New("--jobs may not be negative")
	}
	const mostJobs = 1024
	options.Jobs = min(options.Jobs, mostJobs)
	if options.Jobs < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(options.Jobs)
	}
	if !f.noCache {
		options.CacheDir = cache.DefaultDir()
	}
	return options, nil
}

// choice is a flag with a fixed set of values.
type choice struct {
	value   *string
	choices []string
}

func addChoice(command *cobra.Command, value *string, name string, choices []string, usage string) {
	command.Flags().Var(choice{value, choices}, name, usage)
	complete(command, name, choices)
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.choices, "|") }

func (c choice) Set(value string) error {
	*c.value = value
	return suggest.Check("value", value, c.choices)
}

func complete(command *cobra.Command, flag string, choices []string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

// explainFlagError offers the nearest flag in place of the whole usage.
func explainFlagError(command *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			names = append(names, "--"+flag.Name)
		}
	})
	name := cmp.Or(unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName())
	return fmt.Errorf("%w; the nearest is %s, and --help lists them all", err, suggest.Nearest("--"+name, names))
}

// refuseEmpty catches an unset shell variable, which would otherwise turn a flag off in silence.
func refuseEmpty(command *cobra.Command) (err error) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Value.Type() == "string" && flag.Value.String() == "" {
			err = fmt.Errorf("--%s needs a value", flag.Name)
		}
	})
	return err
}
