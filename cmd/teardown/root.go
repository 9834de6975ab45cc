package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/pprof"

	"github.com/spf13/cobra"

	"github.com/teardownlint/teardown/internal/check"
	"github.com/teardownlint/teardown/internal/elf/elforder"
	"github.com/teardownlint/teardown/internal/gate/baseline"
	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/output/render"
)

const rootHelp = `teardown finds bugs in error paths, Close methods, destructors and finalizers,
in C (with no build) and in Go.

A target is a folder, a file, a Go package pattern, or a built ELF file or wheel.
The default is ".". Targets choose what is reported; the whole project is read.

Exit status: 0 clean, 1 findings, 2 could not do the job.`

const rootExamples = `  teardown                                 check the current folder
  teardown --new-from-rev origin/main      only what this branch brought in
  teardown --sarif-file teardown.sarif     print text and also write SARIF
  teardown --fix src/                      apply the fixes that are certain
  teardown explain c-destructor-order      why a rule matters, with examples`

type rootFlags struct {
	analysisFlags
	outputFlags
	enable, disable         []string
	minConfidence, failOn   string
	baseline, writeBaseline string
	revision                string
	binaries                []string
	fix, diff               bool
	cpuProfile, memProfile  string
}

func newRootCommand() *cobra.Command {
	f := &rootFlags{}
	command := &cobra.Command{
		Use: "teardown [flags] [target ...]", Long: rootHelp, Example: rootExamples, Version: currentVersion(),
		Args: cobra.ArbitraryArgs, RunE: f.run, SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error { return refuseEmpty(command) },
	}
	command.SetVersionTemplate("teardown {{.Version}}\n")
	command.SetFlagErrorFunc(explainFlagError)
	command.AddCommand(newRulesCommand(), newExplainCommand(), newInitCommand(), newLSPCommand(), newCacheCommand())

	flags := command.Flags()
	flags.SortFlags = false
	f.outputFlags.register(command)
	flags.StringSliceVar(&f.enable, "enable", nil, "turn on `rules` that are off, or with preview all the preview rules")
	flags.StringSliceVar(&f.disable, "disable", nil, "turn off `rules`, or all")
	addChoice(command, &f.minConfidence, "min-confidence", config.Low.Choices(), "with low, also report doubtful findings (default high)")
	addChoice(command, &f.failOn, "fail-on", config.Threshold("").Choices(), "the least severity that gives exit status 1 (default note)")
	flags.StringVar(&f.baseline, "baseline", "", "leave out the findings recorded in `file`")
	flags.StringVar(&f.writeBaseline, "write-baseline", "", "record all findings in `file`, and exit 0")
	flags.StringVar(&f.revision, "new-from-rev", "", "report only findings that the merge base with git `revision` does not have")
	flags.BoolVar(&f.fix, "fix", false, "apply the certain fixes, and report what is left")
	flags.BoolVar(&f.diff, "diff", false, "print the certain fixes as a patch, in place of the report")
	flags.StringArrayVar(&f.binaries, "binary", nil, "say in which order the linked `file` runs the destructors of a finding")
	f.analysisFlags.register(command)
	flags.BoolVar(&f.hook, "hook", false, "pass over named files that are vendored, generated or cannot be analyzed")
	flags.StringVar(&f.cpuProfile, "cpuprofile", "", "write a CPU profile to `file`")
	flags.StringVar(&f.memProfile, "memprofile", "", "write a profile of allocations to `file`")
	flags.Lookup("cpuprofile").Hidden, flags.Lookup("memprofile").Hidden = true, true
	complete(command, "enable", config.RuleName("").Choices())
	complete(command, "disable", config.RuleName("").Choices())
	return command
}

// conflicts are the pairs of flags that make no sense together.
var conflicts = [][2]string{
	{"fix", "diff"}, {"diff", "format"},
	{"write-baseline", "new-from-rev"}, {"write-baseline", "diff"},
}

func (f *rootFlags) run(command *cobra.Command, targets []string) (err error) {
	for _, pair := range conflicts {
		if command.Flags().Changed(pair[0]) && command.Flags().Changed(pair[1]) {
			return fmt.Errorf("--%s and --%s cannot be used together", pair[0], pair[1])
		}
	}
	projects, options, err := f.prepare(command, targets)
	if err == nil {
		err = f.refuseOverwrites(command.Context(), projects)
	}
	if err != nil {
		return err
	}
	stopProfiles, err := startProfiles(f.cpuProfile, f.memProfile)
	if err != nil {
		return err
	}
	defer func() {
		if stopErr := stopProfiles(); stopErr != nil {
			err = stopErr
		}
	}()
	var binaries []*elforder.Binary
	for _, path := range f.binaries {
		binary, err := elforder.Open(path)
		if err != nil {
			return fmt.Errorf("--binary: %w", err)
		}
		binaries = append(binaries, binary)
	}

	analyze := func() (*check.Outcome, error) {
		progress, stop := startProgress()
		defer stop()
		options.Progress = progress
		return check.Run(command.Context(), projects, options)
	}
	outcome, err := analyze()
	if err == nil && f.fix {
		outcome, err = fixAll(outcome, analyze)
	}
	var patch []byte
	if err == nil && f.diff {
		patch, err = patchAll(outcome, projects, analyze)
	}
	if err != nil {
		return err
	}
	outcome.Annotate(binaries)
	return f.finish(outcome, patch)
}

// prepare lays the flags over each project's config.
func (f *rootFlags) prepare(command *cobra.Command, targets []string) ([]*project.Project, check.Options, error) {
	projects, options, err := f.resolve(command, targets, func(settings *config.Config) error {
		settings.MinConfidence = cmp.Or(config.Confidence(f.minConfidence), settings.MinConfidence)
		settings.FailOn = cmp.Or(config.Threshold(f.failOn), settings.FailOn)
		return settings.Select(f.enable, f.disable)
	})
	if err != nil {
		return nil, options, err
	}
	options.Strict, options.Revision, options.Unknowns = f.strict, f.revision, f.stats
	if f.baseline != "" && f.writeBaseline == "" { // a new baseline has to hold the old findings too
		options.Baseline, err = baseline.Load(f.baseline)
	}
	return projects, options, err
}

// finish writes what the flags ask for, and returns what decides the exit status.
func (f *rootFlags) finish(outcome *check.Outcome, patch []byte) error {
	report := f.report(outcome)
	var err error
	switch {
	case f.diff:
		err = f.writePatch(patch)
	case f.writeBaseline == "" || f.format != "text" || f.output != "":
		err = f.writeReport(report)
	}
	if err = errors.Join(err, f.writeSARIFFile(report)); err != nil {
		return err
	}
	f.writeSummary(report)
	switch {
	case len(outcome.Failures) > 0:
		for _, failure := range outcome.Failures {
			err = errors.Join(err, errors.New(render.Printable(failure)))
		}
		return err
	case f.writeBaseline != "":
		return writeBaseline(f.writeBaseline, outcome)
	case outcome.Fails:
		return errFindings
	}
	return nil
}

func startProfiles(cpuPath, memoryPath string) (stop func() error, err error) {
	if memoryPath != "" {
		runtime.MemProfileRate = 512 << 10
	}
	var cpu *os.File
	if cpuPath != "" {
		if cpu, err = os.Create(cpuPath); err == nil {
			err = pprof.StartCPUProfile(cpu)
		}
	}
	return func() (err error) {
		if cpu != nil {
			pprof.StopCPUProfile()
			err = cpu.Close()
		}
		if memoryPath == "" {
			return err
		}
		memory, createErr := os.Create(memoryPath)
		if createErr != nil {
			return createErr
		}
		return errors.Join(err, pprof.Lookup("allocs").WriteTo(memory, 0), memory.Close())
	}, err
}
