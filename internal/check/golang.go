package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/gohost/godriver"
	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/rules"
)

var errNoPackage = errors.New("no such file or folder, and not a Go package")

func (r *run) analyzeGo(ctx context.Context) error {
	if !r.options.Go {
		return nil
	}
	onDisk, patterns := r.goOptions()
	return cmp.Or(r.analyzeGoFiles(ctx, onDisk), r.analyzeGoPatterns(ctx, patterns))
}

func newGoRegimes() *regimes {
	return &regimes{setUp: func(settings *config.Config) any {
		return []any{settings.Go, settings.C.Models, settings.Previews(rules.Go)}
	}}
}

func (r *run) analyzeGoFiles(ctx context.Context, options godriver.Options) error {
	g, files := newGoRegimes(), options.Files
	for _, file := range files {
		g.add(r.ConfigOf(file))
	}
	for _, settings := range g.configs {
		options.Files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !g.same(r.ConfigOf(file), settings) })
		report, err := r.forEachTagSet(ctx, options, settings)
		if err != nil {
			return err
		}
		r.add(report, "go: ", func(path string) bool { return !r.Disowns(path) })
	}
	return nil
}

// analyzeGoPatterns learns only from the go command which folders a pattern means, and so which configs govern it.
func (r *run) analyzeGoPatterns(ctx context.Context, options godriver.Options) error {
	if options.Patterns == nil {
		return nil
	}
	g := newGoRegimes()
	g.add(r.ConfigOf(options.Dir))
	for i := 0; i < len(g.configs); i++ {
		report, err := r.forEachTagSet(ctx, options, g.configs[i])
		if err != nil {
			return fmt.Errorf("%w: %w", errNoPackage, err)
		}
		r.Import(report.Analyzed)
		for _, file := range report.Analyzed {
			g.add(r.ConfigOf(file))
		}
		r.keepGoverned(&report, g, g.configs[i])
		for _, skip := range report.Skips {
			if skip.Kind == finding.SkippedPackage {
				r.brokenPatterns = append(r.brokenPatterns, skip.Name)
			}
		}
		if i > 0 {
			report.Files, report.Functions = 0, 0
		}
		r.add(report, "go: ", func(string) bool { return true })
	}
	return nil
}

// goOptions keeps patterns apart, since all that they match is named as a target.
func (r *run) goOptions() (onDisk, patterns godriver.Options) {
	onDisk = godriver.Options{
		FS: r.FS, Root: r.Root, Dir: r.Root, CBodies: r.cBodies,
		Jobs: r.options.Jobs, CacheDir: r.options.CacheDir, Doubts: r.options.Doubts, Progress: r.options.Progress,
	}
	for _, skip := range r.listing.Skips {
		if skip.Kind == finding.SkippedFile && project.IsSource(skip.Location.File) {
			onDisk.Hidden = append(onDisk.Hidden, skip.Location.File)
		}
	}
	patterns = onDisk
	for _, file := range r.listing.Files {
		if project.IsGo(file) && r.InTargets(file) && r.Covers(file) && !r.hiddenFromGo(file) {
			onDisk.Files = append(onDisk.Files, file)
		}
	}
	for _, target := range r.Targets {
		if target.Kind == project.Pattern {
			patterns.Dir = target.Path
			patterns.Patterns = append(patterns.Patterns, target.Argument)
		}
	}
	return onDisk, patterns
}

// hiddenFromGo is true of a file that every folder target reaches only through a name that the go command passes over.
func (r *run) hiddenFromGo(file string) bool {
	return !r.Names(file) && !slices.ContainsFunc(r.Targets, func(target project.Target) bool {
		below := "/" + project.Relative(target.Path, file)
		return target.IsFolder() && project.Contains(target.Path, file) &&
			!strings.Contains(below, "/.") && !strings.Contains(below, "/_") && !strings.Contains(below, "/node_modules/")
	})
}

func governed(options godriver.Options, settings *config.Config) godriver.Options {
	options.Models, options.CModels, options.Preview = settings.Go.Models, settings.C.Models, settings.Previews(rules.Go)
	return options
}

// forEachTagSet merges the reports for all of the config's sets of build tags.
func (r *run) forEachTagSet(ctx context.Context, options godriver.Options, settings *config.Config) (finding.Report, error) {
	options = governed(options, settings)
	tagSets := settings.Go.Tags
	if len(tagSets) == 0 {
		tagSets = [][]config.BuildTag{nil}
	}
	var merged finding.Report
	for _, tags := range tagSets {
		options.Tags = config.Strings(tags)
		report, err := godriver.Analyze(ctx, options)
		if err != nil {
			return merged, err
		}
		r.add(finding.Report{Modelled: report.Modelled}, "", nil)
		merged.Findings = append(merged.Findings, report.Findings...)
		merged.Skips = append(merged.Skips, report.Skips...)
		merged.Stages = append(merged.Stages, report.Stages...)
		merged.Functions = max(merged.Functions, report.Functions) // the sets mostly overlap
		merged.Analyzed = append(merged.Analyzed, report.Analyzed...)
	}
	for i, file := range merged.Analyzed {
		if !project.Contains(r.Root, file) {
			merged.Analyzed[i] = project.Real(file) // GOROOT is often a link
		}
		r.analyzedGo[merged.Analyzed[i]] = true
	}
	slices.Sort(merged.Analyzed)
	merged.Analyzed = slices.Compact(merged.Analyzed)
	merged.Files = len(merged.Analyzed)
	merged.Skips = slices.DeleteFunc(merged.Skips, func(skip finding.Skip) bool {
		return skip.Kind == finding.ExcludedFile && r.analyzedGo[skip.Location.File]
	})
	return merged, nil
}
