// Package check runs the engines on projects, and filters what they find.
package check

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/gate/baseline"
	"github.com/teardownlint/teardown/internal/input/git"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/output/render"
)

// Options are the settings of a run that no config holds.
type Options struct {
	C, Go    bool // the languages to analyze
	Jobs     int
	CacheDir string
	Strict   bool
	Baseline baseline.Baseline
	Revision string // report only what has changed since
	Doubts   doubt.Switches
	Progress finding.Progress
}

// Outcome is a result, and what it means for the caller.
type Outcome struct {
	finding.Result
	Sources *project.Sources
	// Fails says that a finding has reached its project's fail-on severity.
	Fails   bool
	Started time.Time

	projects []*project.Project
}

// Run analyzes the projects. An error means that there is no report at all.
func Run(ctx context.Context, projects []*project.Project, options Options) (*Outcome, error) {
	outcome := &Outcome{Sources: project.NewSources(projects...), Started: time.Now(), projects: projects}
	outcome.Root = project.CommonRoot(projects)
	options.Baseline = maps.Clone(options.Baseline) // filtering uses it up

	// A revision that is missing should not cost an analysis.
	commits := make([]string, len(projects))
	for i, p := range projects {
		if options.Revision != "" {
			var err error
			if commits[i], err = git.Base(ctx, p.Root, options.Revision); err != nil {
				return nil, err
			}
		}
	}
	var runs []*run
	for i, p := range projects {
		r := &run{Project: p, options: options, outcome: outcome, analyzedC: map[string]bool{}, analyzedGo: map[string]bool{}}
		if err := r.analyze(ctx); err != nil {
			return nil, err
		}
		if err := r.filter(ctx, commits[i]); err != nil {
			return nil, err
		}
		runs = append(runs, r)
	}

	// Projects with one root and two configs can both report a finding.
	compare := func(a, b finding.Issue) int { return a.Compare(b.Finding) }
	slices.SortStableFunc(outcome.Issues, compare)
	outcome.Issues = slices.CompactFunc(outcome.Issues, func(a, b finding.Issue) bool { return compare(a, b) == 0 })
	outcome.Skips = finding.NormalizeSkips(outcome.Skips)
	outcome.Warnings = finding.NormalizeWarnings(outcome.Warnings)
	outcome.Failures = targetFailures(runs)
	if gaps := countFailures(outcome.Skips); options.Strict && gaps > 0 {
		outcome.Failures = append(outcome.Failures, "--strict: "+render.Count(gaps, "part")+" of the code could not be analyzed")
	}
	return outcome, ctx.Err()
}

func countFailures(skips []finding.Skip) (count int) {
	for _, skip := range skips {
		if skip.Kind.IsFailure() {
			count++
		}
	}
	return count
}

// Editable returns the text of a file that fixes may change, and nil for any other.
func (o *Outcome) Editable(path string) *source.File {
	if project.Real(path) != path || !slices.ContainsFunc(o.projects, func(p *project.Project) bool { return p.Owns(path) }) {
		return nil
	}
	return o.Sources.File(path)
}

// Keys identifies the issues for a baseline.
func (o *Outcome) Keys() []baseline.Key {
	keys := make([]baseline.Key, len(o.Issues))
	for i, issue := range o.Issues {
		keys[i] = baseline.KeyOf(issue.Finding, o.Root, o.Sources.File)
	}
	return keys
}

// run is the work on one project.
type run struct {
	*project.Project
	options Options
	outcome *Outcome

	listing               project.Listing
	findings              []finding.Finding
	skips                 []finding.Skip // in the targets
	analyzedC, analyzedGo map[string]bool
	brokenPatterns        []string // packages that a pattern named and that do not load
}

func (r *run) timed(stage string, start time.Time) {
	r.outcome.Stages = append(r.outcome.Stages, finding.Stage{Name: stage, Elapsed: time.Since(start)})
}

// paths returns the paths of the targets of the given kinds that the config does not keep out.
func (r *run) paths(kinds ...project.TargetKind) []string {
	var paths []string
	for _, target := range r.Targets {
		if slices.Contains(kinds, target.Kind) && r.Covers(target.Path) {
			paths = append(paths, target.Path)
		}
	}
	return slices.Compact(paths)
}
