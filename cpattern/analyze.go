package cpattern

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/teardownlint/teardown/cpattern/internal/engine"
	"github.com/teardownlint/teardown/cpattern/internal/front"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/pattern"
	"github.com/teardownlint/teardown/cpattern/internal/rules"
	"github.com/teardownlint/teardown/cpattern/internal/teach"
	"github.com/teardownlint/teardown/internal/finding"
)

const defaultPlatform = "linux"

// Analyze reports on the whole project. Code that it cannot read is listed in the report, and is no error.
func Analyze(ctx context.Context, options Options) (Report, error) {
	if options.OnlyCgo && options.OnCgo != nil {
		return run(ctx, options, func(_ *front.Project, analysis *engine.Analysis) Report {
			options.OnCgo(options.cgoBodies(analysis, rules.NewSources(options.FS, options.Root)))
			return Report{}
		})
	}
	patterns, warnings, err := options.compilePatterns(ctx)
	if err != nil {
		return Report{}, err
	}
	report, err := load(options, func(o *Options, loader *front.Loader) (report Report, err error) {
		if o.mayAmend() {
			if report, ok := o.amend(ctx, loader); ok {
				return report, nil
			}
		}
		project, err := loader.Load(ctx)
		if err != nil {
			return report, err
		}
		defer project.Close()
		if plain := o.recallPlain(project); plain != nil {
			return o.plainly(project.Skips, plain), nil
		}
		err = o.analyze(ctx, project, func(analysis *engine.Analysis) { report = o.report(project, analysis, patterns) })
		return report, err
	})
	report.Warnings = slices.Concat(warnings, report.Warnings)
	return report, err
}

func (o *Options) report(project *front.Project, analysis *engine.Analysis, patterns []*pattern.Pattern) Report {
	started := time.Now()
	report := Report{Files: len(project.Files), Skips: project.Skips, Warnings: project.Warnings, Stages: slices.Concat(project.Stages, analysis.Stages)}
	sources := rules.NewSources(o.FS, o.Root)
	plain, units := &plainReport{BuildFiles: map[string]ir.Name{}}, o.linkUnits()
	read := units.Read
	units.Read = func(path string) []byte {
		text := read(path)
		plain.BuildFiles[path] = ir.Hash(string(text))
		return text
	}
	line := analysis.Timeline(*units)
	report.Stages, started = append(report.Stages, finding.Stage{Name: "shutdown", Elapsed: time.Since(started)}), time.Now()
	var origins [][]*link.Function
	report.Findings, plain.Findings, origins = rules.Findings(rules.Input{
		Program: analysis.Program, Outcome: analysis.Outcome, Places: analysis.Places, Notes: analysis.Notes, Notable: analysis.Notable(), Sources: sources,
		MacrosAt: project.MacrosAt, Focus: o.Focus, Detail: o.Detail, Preview: o.Preview,
		LinkUnits: units, Timeline: line, Doubts: o.Doubts,
	})
	kept, inFocus := newSnapshot(project, analysis, sources, origins, line.Gaps), o.inFocus()
	if o.OnCgo != nil {
		o.OnCgo(o.cgoBodies(analysis, sources))
	}
	report.Modelled = o.modelled(project.Files, analysis)
	if o.Unknowns {
		report.Unknowns = teach.Unknowns(analysis.Program)
	}
	gaps := analysis.Gaps()
	for _, gap := range line.Gaps {
		gaps = append(gaps, engine.Gap{Function: gap.Function, Kind: finding.PartialFunction, Reason: gap.Reason})
	}
	for _, gap := range gaps {
		if gap.Kind == finding.SkippedFunction {
			at := finding.Location{File: o.absolute(gap.Function.Span.File.String())}
			plain.Lost = append(plain.Lost, finding.Skip{Kind: gap.Kind, Name: gap.Function.Name.String(), Reason: gap.Reason, Location: at})
		}
	}
	report.Skips = slices.Concat(report.Skips, skipsOf(gaps, inFocus, sources))
	report.Functions = len(analysis.Program.Functions) - len(plain.Lost)
	if !analysis.Damaged() {
		if key := o.keepPlain(digestsOf(project.Files), plain); kept != nil {
			kept.Plain, kept.Modelled = key, report.Modelled
			o.keepSnapshot(kept)
		}
	}
	if o.Detail == finding.NoDetail {
		report = o.plainly(project.Skips, plain)
	}
	report.Findings = append(report.Findings, pattern.Search(patterns, analysis.Program, sources, inFocus)...)
	report.Stages = append(report.Stages, finding.Stage{Name: "rules", Elapsed: time.Since(started)})
	return report
}

// skipsOf returns only those in focus, as locating one reads its file.
func skipsOf(gaps []engine.Gap, inFocus func(ir.Name) bool, sources *rules.Sources) (skips []finding.Skip) {
	for _, gap := range gaps {
		if at := gap.Function.Span; inFocus(at.File) {
			skips = append(skips, finding.Skip{Kind: gap.Kind, Name: gap.Function.Name.String(), Reason: gap.Reason, Location: sources.Locate(at)})
		}
	}
	return skips
}

func (o *Options) linkUnits() *link.LinkUnits {
	files := slices.Sorted(slices.Values(o.Files))
	return &link.LinkUnits{Configured: o.LinkUnits, Platform: cmp.Or(o.Platform, defaultPlatform), Files: files, Read: func(path string) []byte {
		if _, listed := slices.BinarySearch(files, path); !listed {
			return nil
		}
		return o.read(path)
	}}
}

func (o *Options) absolute(path string) string {
	return filepath.Join(o.Root, filepath.FromSlash(path))
}

// read returns the text of one of the project's files, or nil.
func (o *Options) read(path string) []byte {
	file, err := o.FS.Read(o.absolute(path))
	if err != nil {
		return nil
	}
	return file.Text
}
