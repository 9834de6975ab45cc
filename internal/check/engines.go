package check

import (
	"context"
	"slices"
	"time"

	"github.com/teardownlint/teardown/internal/elf/elfcheck"
	"github.com/teardownlint/teardown/internal/elf/elforder"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/project"
)

func (r *run) analyze(ctx context.Context) error {
	for _, step := range []func(context.Context) error{r.discover, r.analyzeC, r.analyzeGo, r.analyzeBinaries} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	r.outcome.Skips = append(r.outcome.Skips, r.skips...)
	return nil
}

func (r *run) discover(ctx context.Context) (err error) {
	if len(r.paths(project.Folder, project.Tree, project.File)) == 0 {
		return nil
	}
	defer r.timed("discover", time.Now())
	r.listing, err = r.List(ctx)
	r.add(finding.Report{Skips: r.listing.Skips}, "", func(path string) bool {
		return r.Covers(path) && (r.options.C || !project.IsC(path)) && (r.options.Go || !project.IsGo(path))
	})
	return err
}

func (r *run) analyzeBinaries(ctx context.Context) error {
	binaries := r.paths(project.Binary)
	if binaries == nil {
		return nil
	}
	report, err := elfcheck.Analyze(ctx, binaries)
	r.add(report, "", r.Covers)
	return err
}

// add takes in an engine's report, with the skips whose paths are wanted.
func (r *run) add(report finding.Report, stagePrefix string, wanted func(path string) bool) {
	r.findings = append(r.findings, report.Findings...)
	r.skips = append(r.skips, slices.DeleteFunc(slices.Clone(report.Skips), func(skip finding.Skip) bool {
		return skip.Location.File != "" && !wanted(skip.Location.File)
	})...)
	r.outcome.Warnings = append(r.outcome.Warnings, report.Warnings...)
	r.outcome.Files += report.Files
	r.outcome.Functions += report.Functions
	for _, stage := range report.Stages {
		r.outcome.Stages = append(r.outcome.Stages, finding.Stage{Name: stagePrefix + stage.Name, Elapsed: stage.Elapsed})
	}
}

// Annotate adds to each finding about destructors the order in which the given builds run them.
func (o *Outcome) Annotate(binaries []*elforder.Binary) {
	for _, binary := range binaries {
		for i := range o.Issues {
			one := []finding.Finding{o.Issues[i].Finding}
			binary.Annotate(one)
			o.Issues[i].Finding = one[0]
		}
	}
}
