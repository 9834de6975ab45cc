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
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/pattern"
	"github.com/teardownlint/teardown/cpattern/internal/rules"
	"github.com/teardownlint/teardown/cpattern/internal/teach"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/model"
)

const defaultPlatform = "linux"

// Analyze reports on the whole project. Code that it cannot read is listed in the report, and is no error.
func Analyze(ctx context.Context, options Options) (Report, error) {
	patterns, warnings, err := options.compilePatterns(ctx)
	if err != nil {
		return Report{}, err
	}
	var search *pattern.Search
	project, analysis, err := run(ctx, options, options.Unknowns, func(files []*ir.File) { search = pattern.NewSearch(patterns, files) })
	if err != nil {
		return Report{}, err
	}
	started := time.Now()
	report := Report{Files: len(project.Files), Skips: project.Skips, Warnings: append(warnings, project.Warnings...), Stages: slices.Concat(project.Stages, analysis.Stages)}
	sources := rules.NewSources(options.FS, options.Root)
	units := options.linkUnits()
	line := analysis.Timeline(*units)
	report.Stages, started = append(report.Stages, finding.Stage{Name: "shutdown", Elapsed: time.Since(started)}), time.Now()
	report.Findings = rules.Findings(rules.Input{
		Program: analysis.Program, Outcome: analysis.Outcome, Notable: analysis.Notable(), Sources: sources,
		MacrosAt: project.MacrosAt, Reload: project.Reload, Focus: options.Focus, Preview: options.Preview,
		LinkUnits: units, Timeline: line, Doubts: options.Doubts,
	})
	inFocus := options.inFocus()
	report.Findings = append(report.Findings, search.Findings(analysis.Program, sources, inFocus)...)
	if options.OnCgo != nil {
		options.OnCgo(options.cgoBodies(analysis, sources))
	}
	report.Modelled = options.modelled(project.Files, analysis)
	if options.Unknowns {
		report.Unknowns = teach.Unknowns(analysis.Program)
	}
	report.Functions = len(analysis.Program.Functions)
	gaps := analysis.Gaps()
	for _, gap := range line.Gaps {
		gaps = append(gaps, engine.Gap{Function: gap.Function, Kind: finding.PartialFunction, Reason: gap.Reason})
	}
	for _, gap := range gaps {
		if gap.Kind == finding.SkippedFunction {
			report.Functions--
		}
		if inFocus(gap.Function.Span.File) { // locating it reads its file
			report.Skips = append(report.Skips, finding.Skip{
				Kind: gap.Kind, Location: sources.Locate(gap.Function.Span), Name: gap.Function.Name.String(), Reason: gap.Reason,
			})
		}
	}
	report.Stages = append(report.Stages, finding.Stage{Name: "rules", Elapsed: time.Since(started)})
	return report, nil
}

// run shows the files to onLoad while they still have their bodies.
func run(ctx context.Context, options Options, keepBodies bool, onLoad func([]*ir.File)) (*front.Project, *engine.Analysis, error) {
	for _, function := range options.Models {
		if err := function.Validate(); err != nil {
			return nil, nil, fmt.Errorf("model of %v: %w", function.Names, err)
		}
	}
	if options.Jobs <= 0 {
		options.Jobs = runtime.GOMAXPROCS(0)
	}
	options.Platform = cmp.Or(options.Platform, defaultPlatform)
	go model.BuiltinC() // parsed while the files are read
	reading := front.Options{
		FS: options.FS, Root: options.Root, Files: options.Files, Defines: options.Defines, IncludeDirs: options.IncludeDirs,
		Platform: options.Platform, Jobs: options.Jobs, CacheDir: options.CacheDir, Progress: options.Progress, MayBorrow: options.MayBorrow,
	}
	project, err := front.Load(ctx, reading)
	if err != nil {
		return nil, nil, err
	}
	defer project.WaitForCache()
	onLoad(project.Files)
	options.Models = model.ExpandC(options.Models, functionNames(project.Files))
	analysis, err := engine.Run(ctx, project.Files, engine.Options{
		Options: link.Options{Platform: options.Platform, Models: api.NewTable(options.Models)}, Jobs: options.Jobs, Progress: options.Progress,
		Custody:    len(options.Preview) > 0,
		KeepBodies: keepBodies, Doubts: options.Doubts, Limits: options.limits, Cache: reading.Store(), Scope: fmt.Sprintf("%s %#v", reading.Scope(), options.Models),
	})
	if err != nil {
		return nil, nil, err
	}
	return project, analysis, nil
}

func (o *Options) linkUnits() *link.LinkUnits {
	return &link.LinkUnits{Configured: o.LinkUnits, Platform: cmp.Or(o.Platform, defaultPlatform), Read: o.read}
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
