package check

import (
	"context"
	"slices"
	"time"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/input/project"
)

// sift leaves in r.findings those that the configs and the comments let through, in the targets or not.
func (r *run) sift() {
	defer r.timed("filter", time.Now())
	resolveLinks(r.findings)
	kept, silenced := r.applyComments(slices.DeleteFunc(r.findings, func(found finding.Finding) bool {
		return !r.ConfigFor(found).Enabled(found.Rule)
	}))
	for _, found := range silenced {
		if r.Reports(found) {
			r.hidden.Ignored++
		}
	}
	r.findings = slices.DeleteFunc(kept, func(found finding.Finding) bool {
		isHidden := found.Confidence == finding.Low && r.ConfigFor(found).MinConfidence != config.Low
		if isHidden && r.Reports(found) {
			r.hidden.LowConfidence++
		}
		return isHidden
	})
}

// issues returns the findings to report. commit is empty without --new-from-rev, and the baseline's paths start at root.
func (r *run) issues(ctx context.Context, commit, root string) ([]finding.Issue, error) {
	accepted := r.options.Baseline.Accepts(r.findings, root, r.sources.File)
	var reported, bystanders []int
	for i, found := range r.findings {
		switch reports := r.Reports(found) || r.options.Bystanders && r.Owns(found.Location.File); {
		case reports && accepted[i]:
			r.hidden.Baselined++
		case reports:
			reported = append(reported, i)
		case r.Hook && !accepted[i] && r.Owns(found.Location.File):
			bystanders = append(bystanders, i)
		}
	}
	issues := r.issuesOf(reported)
	if commit != "" {
		var err error
		if issues, err = r.newSince(ctx, commit, reported, func(string) bool { return true }); err != nil {
			return nil, err
		}
		r.hidden.Old += len(reported) - len(issues)
	}
	caused, err := r.causedByNamedFiles(ctx, commit, bystanders)
	return append(issues, caused...), err
}

func (r *run) issuesOf(indexes []int) []finding.Issue {
	var issues []finding.Issue
	for _, i := range indexes {
		issues = append(issues, finding.Issue{Finding: r.findings[i], Severity: r.ConfigFor(r.findings[i]).Severity(r.findings[i].Rule)})
	}
	return issues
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
		for j := range found.Causes {
			resolve(&found.Causes[j])
		}
		for j := range found.Siblings {
			resolve(&found.Siblings[j].Location)
		}
		for _, identity := range []*finding.Identity{found.Moved, found.Former} {
			if identity != nil {
				resolve(&identity.Location)
			}
		}
		if found.Fix != nil {
			for j := range found.Fix.Edits {
				resolve(&found.Fix.Edits[j].Location)
			}
		}
	}
}
