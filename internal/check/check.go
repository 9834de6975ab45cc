// Package check runs the engines on projects, and filters what they find.
package check

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/gate/baseline"
	"github.com/teardownlint/teardown/internal/input/git"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
	"github.com/teardownlint/teardown/internal/support/english"
)

// Options are the settings of a run that no config holds.
type Options struct {
	C, Go    bool // the languages to analyze
	Jobs     int
	CacheDir string
	Strict   bool
	Baseline *baseline.Baseline
	Revision string // report only what the merge base with it does not have
	// Bystanders also reports the findings on which a hook's files have a bearing, old or new.
	Bystanders bool
	// Unknowns also finds out which unknown code hides the most.
	Unknowns bool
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
	// Inputs are the files that the projects hold.
	Inputs []string

	projects []*project.Project
}

const laxBaseline = "this baseline is of version 1, in which one entry accepts every faulty caller of a helper, " +
	"new ones too; --write-baseline makes it stricter"

// Run analyzes the projects. An error means that there is no report at all.
func Run(ctx context.Context, projects []*project.Project, options Options) (*Outcome, error) {
	outcome := &Outcome{Sources: project.NewSources(projects...), Started: time.Now(), projects: projects}
	outcome.Root = project.CommonRoot(projects)
	if options.Baseline != nil && options.Baseline.Lax {
		outcome.Warnings = append(outcome.Warnings, finding.Warning{Message: laxBaseline})
	}

	// A revision that is missing should not cost an analysis.
	workingDir, _ := os.Getwd() // the targets could not have been resolved without it
	commits := make([]string, len(projects))
	for i, p := range projects {
		if options.Revision != "" {
			var err error
			if commits[i], err = git.Base(ctx, p.Root, project.Real(workingDir), options.Revision); err != nil {
				return nil, err
			}
		}
	}
	var runs []*run
	for i, p := range projects {
		r := newRun(p, options, outcome.Sources)
		if p.Hook {
			r.detail = finding.DetailInFocus
		}
		issues, err := r.complete(ctx, commits[i], outcome.Root)
		// A hook seldom has to show a C finding that lies all in other files.
		if p.Hook && !options.Bystanders && slices.ContainsFunc(issues, func(issue finding.Issue) bool { return isOfC(issue.Rule) && !r.Reports(issue.Finding) }) {
			r = newRun(p, options, outcome.Sources)
			issues, err = r.complete(ctx, commits[i], outcome.Root)
		}
		if err = cmp.Or(err, p.ConfigError()); err != nil {
			return nil, err
		}
		outcome.add(r, issues)
		runs = append(runs, r)
	}

	// Projects that lie one in another can both report a finding.
	compare := func(a, b finding.Issue) int { return a.Compare(b.Finding) }
	slices.SortStableFunc(outcome.Issues, compare)
	outcome.Issues = slices.CompactFunc(outcome.Issues, func(a, b finding.Issue) bool { return compare(a, b) == 0 })
	outcome.Skips = finding.NormalizeSkips(outcome.Skips)
	outcome.Warnings = finding.NormalizeWarnings(outcome.Warnings)
	outcome.Failures = targetFailures(runs, outcome.Root)
	if gaps := countFailures(outcome.Skips); options.Strict && gaps > 0 {
		outcome.Failures = append(outcome.Failures, "--strict: "+english.Count(gaps, "part")+" of the code could not be analyzed")
	}
	return outcome, cmp.Or(ctx.Err(), checkPatternNames(projects))
}

func (o *Outcome) add(r *run, issues []finding.Issue) {
	for _, issue := range issues {
		o.Fails = o.Fails || r.ConfigFor(issue.Finding).FailOn.Reached(issue.Severity)
	}
	o.Issues, o.Skips = append(o.Issues, issues...), append(o.Skips, r.skips...)
	o.Warnings, o.Stages = append(o.Warnings, r.warnings...), append(o.Stages, r.stages...)
	o.Unknowns = append(o.Unknowns, r.unknowns...)
	o.Inputs = append(o.Inputs, r.listing.Files...)
	o.Files += r.files
	o.Functions += r.functions
	o.Hidden.Ignored += r.hidden.Ignored
	o.Hidden.Baselined += r.hidden.Baselined
	o.Hidden.Old += r.hidden.Old
	o.Hidden.LowConfidence += r.hidden.LowConfidence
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
	if project.Real(path) != path || !o.Owns(path) {
		return nil
	}
	return o.Sources.File(path)
}

// Owns reports whether a file is a project's own to edit.
func (o *Outcome) Owns(path string) bool {
	return slices.ContainsFunc(o.projects, func(p *project.Project) bool { return p.Owns(path) })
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
	sources *project.Sources
	detail  finding.Detail

	listing               project.Listing
	findings              []finding.Finding
	skips                 []finding.Skip // in the targets
	warnings              []finding.Warning
	stages                []finding.Stage
	unknowns              []finding.Unknown
	hidden                finding.Hidden
	files, functions      int
	modelled              map[string]bool
	analyzedC, analyzedGo map[string]bool
	brokenPatterns        []string                 // packages that a pattern named and that do not load
	cBodies               map[string][]model.CBody // by the folder of the Go package that calls them
}

func newRun(p *project.Project, options Options, sources *project.Sources) *run {
	return &run{Project: p, options: options, sources: sources, modelled: map[string]bool{}, analyzedC: map[string]bool{}, analyzedGo: map[string]bool{}}
}

func (r *run) complete(ctx context.Context, commit, root string) ([]finding.Issue, error) {
	if err := r.analyze(ctx); err != nil {
		return nil, err
	}
	r.sift()
	return r.issues(ctx, commit, root)
}

func isOfC(rule string) bool {
	record, _ := rules.Lookup(rule)
	return record.Language == rules.C
}

func (r *run) timed(stage string, start time.Time) {
	r.stages = append(r.stages, finding.Stage{Name: stage, Elapsed: time.Since(start)})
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
