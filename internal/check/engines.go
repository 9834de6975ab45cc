package check

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/teardownlint/teardown/internal/elf/elfcheck"
	"github.com/teardownlint/teardown/internal/elf/elforder"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/input/project"
)

func (r *run) analyze(ctx context.Context) error {
	for _, step := range []func(context.Context) error{r.discover, r.analyzeC, r.analyzeGo, r.analyzeBinaries} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	r.checkModels()
	return nil
}

func (r *run) discover(ctx context.Context) (err error) {
	if len(r.paths(project.Folder, project.Tree, project.File)) == 0 {
		return nil
	}
	defer r.timed("discover", time.Now())
	r.listing, err = r.List(ctx)
	r.add(finding.Report{Skips: r.listing.Skips, Warnings: r.listing.Warnings}, "", func(path string) bool {
		return r.Covers(path) && r.wantsLanguageOf(path)
	})
	r.skips = append(r.skips, r.listing.Unsure...)
	return err
}

func (r *run) wantsLanguageOf(path string) bool {
	return (r.options.C || !project.IsC(path)) && (r.options.Go || !project.IsGo(path))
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
	r.warnings = append(r.warnings, report.Warnings...)
	r.files += report.Files
	r.functions += report.Functions
	for name, matched := range report.Modelled {
		r.modelled[name] = r.modelled[name] || matched
	}
	r.unknowns = append(r.unknowns, report.Unknowns...)
	for _, stage := range report.Stages {
		r.stages = append(r.stages, finding.Stage{Name: stagePrefix + stage.Name, Elapsed: stage.Elapsed})
	}
}

// regimes lists configs, one for each way in which they set an engine up. Those that agree share one analysis.
type regimes struct {
	// setUp returns all that the engine takes from a config.
	setUp   func(*config.Config) any
	configs []*config.Config
	keys    map[*config.Config]string
}

func (g *regimes) same(a, b *config.Config) bool { return a == b || g.key(a) == g.key(b) }

func (g *regimes) key(settings *config.Config) string {
	if g.keys[settings] == "" {
		if g.keys == nil {
			g.keys = map[*config.Config]string{}
		}
		encoded, _ := json.Marshal(g.setUp(settings)) // plain data cannot fail
		g.keys[settings] = string(encoded)
	}
	return g.keys[settings]
}

func (g *regimes) add(settings *config.Config) {
	if !slices.ContainsFunc(g.configs, func(known *config.Config) bool { return g.same(known, settings) }) {
		g.configs = append(g.configs, settings)
	}
}

// keepGoverned leaves in a report what the config, or one like it, governs. Another that governs a wanted finding gets its turn.
func (r *run) keepGoverned(report *finding.Report, g *regimes, settings *config.Config) {
	report.Findings = slices.DeleteFunc(report.Findings, func(found finding.Finding) bool {
		governor := r.ConfigFor(found)
		if r.Hook && r.Owns(found.Location.File) || r.Reports(found) {
			g.add(governor)
		}
		return !g.same(governor, settings)
	})
	report.Skips = slices.DeleteFunc(report.Skips, func(skip finding.Skip) bool {
		return project.IsSource(skip.Location.File) && !g.same(r.ConfigOf(skip.Location.File), settings)
	})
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
