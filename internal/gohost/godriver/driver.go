// Package godriver runs the Go engine over files and package patterns.
//
// The go command only lists packages, and nothing is compiled. Each package is type-checked against the
// export data of its imports, analyzed, and dropped; what remains of it is its exported types and a small cache entry.
package godriver

import (
	"cmp"
	"context"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/goengine"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// Options says what to analyze. All paths are absolute.
type Options struct {
	FS       *source.FS // nil for the disk
	Root     string     // the project's root
	Dir      string     // where Patterns are resolved
	Files    []string   // the packages that hold these
	Patterns []string   // as for go vet
	Hidden   []string   // files to take for absent, such as a FIFO on which go would hang
	Tags     []string   // build tags; they replace those in GOFLAGS
	Models   []model.GoFunction
	CModels  []model.CFunction        // for the calls that go through cgo
	CBodies  map[string][]model.CBody // what those calls do, by the folder of the package that makes them
	Jobs     int                      // 0 means one per core
	CacheDir string                   // empty means no cache
	Preview  []string                 // the preview rules that are on
	Doubts   doubt.Switches
	Progress finding.Progress
}

func (o *Options) report(stage string, done, total int) {
	if o.Progress != nil {
		o.Progress(stage, done, total)
	}
}

// Analyze reports on the packages that options names, with their tests. A package that does not
// load is a Skip. It is an error if a pattern names no package or ctx ends.
func Analyze(ctx context.Context, options Options) (finding.Report, error) {
	report, _, err := analyze(ctx, options)
	return report, err
}

func analyze(ctx context.Context, options Options) (finding.Report, []*unit, error) {
	start := time.Now()
	options.Jobs = cmp.Or(max(options.Jobs, 0), runtime.GOMAXPROCS(0))
	plan := discover(options)
	report := finding.Report{Skips: plan.skips}
	flags, cleanUp, err := buildFlags(options)
	if err != nil {
		return report, nil, err
	}
	defer cleanUp()
	_, noGo := exec.LookPath("go")
	var units []*unit
	for _, query := range plan.queries {
		listed, err := []*unit(nil), noGo
		if noGo == nil {
			listed, err = load(ctx, query, flags, &options)
		}
		switch {
		case ctx.Err() != nil:
			return report, nil, ctx.Err()
		case err != nil && query.named:
			return report, nil, err
		case err != nil:
			report.Skips = append(report.Skips, query.skips(err)...)
		default:
			report.Skips = append(report.Skips, query.excluded(listed)...)
			units = append(units, listed...)
		}
	}
	listed := time.Now()
	settings := goengine.Settings{Models: options.Models, CModels: options.CModels, Preview: options.Preview, Doubts: options.Doubts}
	run := runner{store: cache.Open(options.CacheDir), settings: settings, cBodies: options.CBodies, read: options.readFile, progress: options.Progress}
	if err := run.all(ctx, units, options.Jobs); err != nil {
		return report, nil, err
	}
	report.Stages = []finding.Stage{
		{Name: "list Go packages", Elapsed: listed.Sub(start)},
		{Name: "analyze Go packages", Elapsed: time.Since(listed)},
	}
	report.Modelled = map[string]bool{}
	for _, u := range units {
		for name, matched := range u.result.Modelled {
			report.Modelled[name] = report.Modelled[name] || matched
		}
	}
	targets := slices.DeleteFunc(units, func(u *unit) bool { return !u.target })
	collect(&report, targets)
	return report, targets, nil
}

// collect adds the results of targets to report, once each and in a fixed order.
func collect(report *finding.Report, targets []*unit) {
	seen := map[string]bool{}
	for _, target := range targets {
		id := target.dir + "\x00" + target.name()
		if seen[id] {
			continue
		}
		seen[id] = true
		if problem := target.result.Problem; problem != "" {
			if target.tested == nil || target.tested.result.Problem == "" {
				report.Skips = append(report.Skips, finding.Skip{
					Kind: finding.SkippedPackage, Location: finding.Location{File: target.dir},
					Name: target.name(), Reason: problem,
				})
			}
			continue
		}
		report.Findings = append(report.Findings, target.result.Findings...)
		report.Skips = append(report.Skips, target.result.Skips...)
		report.Functions += target.result.Functions
		report.Analyzed = append(report.Analyzed, target.sources...)
	}
	report.Files = len(report.Analyzed)
	slices.Sort(report.Analyzed)
	slices.SortStableFunc(report.Findings, func(a, b finding.Finding) int {
		return cmp.Or(compareLocations(a.Location, b.Location), cmp.Compare(a.Rule, b.Rule))
	})
	slices.SortStableFunc(report.Skips, func(a, b finding.Skip) int {
		return cmp.Or(compareLocations(a.Location, b.Location), cmp.Compare(a.Name, b.Name))
	})
	report.Skips = slices.Compact(report.Skips)
}

func compareLocations(a, b finding.Location) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}
