package check

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/gate/baseline"
	"github.com/teardownlint/teardown/internal/gate/ignore"
	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/input/git"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/rules"
)

// filter turns the engines' findings into issues. commit is empty without --new-from-rev.
func (r *run) filter(ctx context.Context, commit string) error {
	defer r.timed("filter", time.Now())
	resolveLinks(r.findings)
	findings := slices.DeleteFunc(finding.Normalize(r.findings), func(found finding.Finding) bool {
		return !r.Config.Enabled(found.Rule) || !r.Reports(found)
	})
	hidden := &r.outcome.Hidden
	var issues []finding.Issue
	for _, found := range r.applyComments(findings) {
		switch {
		case found.Confidence == finding.Low && r.Config.MinConfidence != config.Low:
			hidden.LowConfidence++
		case r.options.Baseline != nil && r.options.Baseline.Take(baseline.KeyOf(found, r.outcome.Root, r.outcome.Sources.File)):
			hidden.Baselined++
		default:
			issues = append(issues, finding.Issue{Finding: found, Severity: r.Config.Severity(found.Rule)})
		}
	}
	if commit != "" && issues != nil {
		changed, err := r.keepChanged(ctx, commit, issues)
		if err != nil {
			return err
		}
		hidden.Old += len(issues) - len(changed)
		issues = changed
	}
	for _, issue := range issues {
		r.outcome.Fails = r.outcome.Fails || r.Config.FailOn.Reached(issue.Severity)
	}
	r.outcome.Issues = append(r.outcome.Issues, issues...)
	return nil
}

// resolveLinks gives each file one name, so that a header reached through a link gives no second finding.
func resolveLinks(findings []finding.Finding) {
	real := map[string]string{}
	resolve := func(at *finding.Location) {
		if _, known := real[at.File]; !known {
			real[at.File] = project.Real(at.File)
		}
		at.File = real[at.File]
	}
	for i := range findings {
		found := &findings[i]
		resolve(&found.Location)
		for _, steps := range [][]finding.Step{found.Related, found.Trace} {
			for j := range steps {
				resolve(&steps[j].Location)
			}
		}
		if found.Fix != nil {
			for j := range found.Fix.Edits {
				resolve(&found.Fix.Edits[j].Location)
			}
		}
	}
}

// applyComments drops the findings that comments silence, and adds those about the comments themselves.
func (r *run) applyComments(findings []finding.Finding) []finding.Finding {
	scanned, used := map[string]ignore.Comments{}, ignore.Used{}
	kept := slices.DeleteFunc(findings, func(found finding.Finding) bool {
		path := found.Location.File
		if _, known := scanned[path]; !known && found.Location.Line > 0 {
			scanned[path] = ignore.Scan(path, r.outcome.Sources.File(path))
		}
		return scanned[path].Silence(found, used)
	})
	r.outcome.Hidden.Ignored += len(findings) - len(kept)

	// Where a function was skipped, a comment may be about a finding that was lost with it.
	incomplete := map[string]bool{}
	for _, skip := range r.skips {
		incomplete[skip.Location.File] = true
	}
	analyzed := maps.Clone(r.analyzedC)
	maps.Copy(analyzed, r.analyzedGo)
	for path := range analyzed {
		if !r.Covers(path) {
			continue
		}
		file, _ := source.Read(path) // not through Sources, which would keep the whole project in memory
		comments, misses := ignore.Scan(path, file), ignore.NearMisses(path, file)
		if comments == nil && misses == nil || project.Real(path) != path || !r.ReportsOn(path) {
			continue
		}
		for _, miss := range misses {
			r.outcome.Warnings = append(r.outcome.Warnings, miss.Warning)
		}
		if r.Config.Enabled(rules.UnusedIgnore) {
			kept = append(kept, comments.Problems(used, func(rule string) bool { return !incomplete[path] && r.checked(rule, path) })...)
		}
	}
	return finding.Normalize(kept)
}

// checked reports whether any finding that a rule has in a file is known.
func (r *run) checked(rule, path string) bool {
	record, _ := rules.Lookup(rule)
	switch {
	case !r.Config.Enabled(rule):
		return false
	case record.Language == rules.C:
		return r.analyzedC[path]
	case record.Language == rules.Go && project.IsGo(path):
		return r.analyzedGo[path]
	default:
		return true // it can have none
	}
}

// keepChanged keeps the issues that have a location in changed code.
func (r *run) keepChanged(ctx context.Context, commit string, issues []finding.Issue) ([]finding.Issue, error) {
	var files []string
	for _, issue := range issues {
		for _, step := range issue.Places() {
			if project.Contains(r.Root, step.Location.File) {
				files = append(files, project.Relative(r.Root, step.Location.File))
			}
		}
	}
	if files == nil {
		return nil, nil
	}
	changes, err := git.Diff(ctx, r.Root, commit, files)
	var kept []finding.Issue
	for _, issue := range issues {
		for i, step := range issue.Places() {
			if r.touches(changes, step.Location) {
				if i > 0 {
					issue.Changed = &step
				}
				kept = append(kept, issue)
				break
			}
		}
	}
	return kept, err
}

func (r *run) touches(changes git.Changes, at finding.Location) bool {
	name := project.Relative(r.Root, at.File)
	if changes[name] == nil || at.Line == 0 {
		return changes[name] != nil
	}
	// To git, a file with lone CRs is one line.
	if file := r.outcome.Sources.File(at.File); file != nil && bytes.IndexByte(file.Text, '\n') < 0 {
		return true
	}
	return changes.Touch(name, at.Line, max(at.Line, at.EndLine))
}
