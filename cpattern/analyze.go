package cpattern

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/engine"
	"github.com/teardownlint/teardown/cpattern/internal/front"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/rules"
	"github.com/teardownlint/teardown/internal/finding"
)

const defaultPlatform = "linux"

// Analyze reports on the whole project. Code that it cannot read is listed in the report, and is no error.
func Analyze(ctx context.Context, options Options) (Report, error) {
	project, analysis, err := run(ctx, options, false)
	if err != nil {
		return Report{}, err
	}
	started := time.Now()
	report := Report{Files: len(project.Files), Skips: project.Skips, Warnings: project.Warnings, Stages: slices.Concat(project.Stages, analysis.Stages)}
	sources := rules.NewSources(options.FS, options.Root)
	units := &link.LinkUnits{Configured: options.LinkUnits, Platform: cmp.Or(options.Platform, defaultPlatform), Read: options.read}
	report.Findings = rules.Findings(rules.Input{
		Program: analysis.Program, Outcome: analysis.Outcome, Notable: analysis.Notable(), Sources: sources,
		MacrosAt: project.MacrosAt, Reload: project.Reload, Focus: options.Focus,
		LinkUnits: units, Timeline: analysis.Timeline(units), Doubts: options.Doubts,
	})
	var modelled []string
	for _, model := range options.Models {
		modelled = append(modelled, model.Names...)
	}
	report.Modelled = analysis.Mentions(modelled)
	report.Functions = len(analysis.Program.Functions)
	for _, gap := range analysis.Gaps() {
		report.Skips = append(report.Skips, finding.Skip{
			Kind: gap.Kind, Location: sources.Locate(gap.Function.Span), Name: gap.Function.Name.String(), Reason: gap.Reason,
		})
		if gap.Kind == finding.SkippedFunction {
			report.Functions--
		}
	}
	report.Stages = append(report.Stages, finding.Stage{Name: "rules", Elapsed: time.Since(started)})
	return report, nil
}

// Explain says what is known of the functions with that name. It returns "" when there is none.
func Explain(ctx context.Context, options Options, name string) (string, error) {
	_, analysis, err := run(ctx, options, true)
	if err != nil {
		return "", err
	}
	return rules.Explain(rules.Input{Program: analysis.Program, Outcome: analysis.Outcome, Sources: rules.NewSources(options.FS, options.Root)}, name), nil
}

func run(ctx context.Context, options Options, keepBodies bool) (*front.Project, *engine.Analysis, error) {
	for _, model := range options.Models {
		if err := model.Validate(); err != nil {
			return nil, nil, fmt.Errorf("model of %v: %w", model.Names, err)
		}
	}
	if options.Jobs <= 0 {
		options.Jobs = runtime.GOMAXPROCS(0)
	}
	options.Platform = cmp.Or(options.Platform, defaultPlatform)
	models := make(chan api.Table, 1)
	go func() { models <- api.NewTable(options.Models) }()
	reading := front.Options{
		FS: options.FS, Root: options.Root, Files: options.Files, Defines: options.Defines, IncludeDirs: options.IncludeDirs,
		Platform: options.Platform, Jobs: options.Jobs, CacheDir: options.CacheDir, Progress: options.Progress, MayBorrow: options.MayBorrow,
	}
	project, err := front.Load(ctx, reading)
	if err != nil {
		return nil, nil, err
	}
	defer project.WaitForCache()
	analysis, err := engine.Run(ctx, project.Files, engine.Options{
		Options: link.Options{Platform: options.Platform, Models: <-models}, Jobs: options.Jobs, Progress: options.Progress,
		KeepBodies: keepBodies, Doubts: options.Doubts, Limits: options.limits, Cache: reading.Store(), Scope: fmt.Sprintf("%s %#v", reading.Scope(), options.Models),
	})
	if err != nil {
		return nil, nil, err
	}
	return project, analysis, nil
}

// read returns the text of one of the project's files, or nil.
func (o *Options) read(path string) []byte {
	if !slices.Contains(o.Files, path) {
		return nil
	}
	file, err := o.FS.Read(filepath.Join(o.Root, filepath.FromSlash(path)))
	if err != nil {
		return nil
	}
	return file.Text
}
