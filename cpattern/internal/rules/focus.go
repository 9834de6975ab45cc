package rules

import (
	"path"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/finding"
)

// focused drops the drafts on which the files in focus can have no bearing. A header bears on any, through its macros.
func (r *reporter) focused(drafts []*draft) []finding.Finding {
	if r.Focus != nil && !slices.ContainsFunc(r.Focus, func(file string) bool { return path.Ext(file) != ".c" && path.Ext(file) != ".go" }) {
		f := focus{files: map[string]bool{}, reaches: map[*link.Function]bool{}, sources: r.Sources}
		for _, file := range r.Focus {
			f.files[r.absolute(file)] = true
		}
		drafts = slices.DeleteFunc(drafts, func(d *draft) bool {
			return !slices.ContainsFunc(d.Places(), func(step finding.Step) bool { return f.files[step.Location.File] }) &&
				!f.reachedFrom(d.opener) && !f.reachedFrom(d.joiner)
		})
	}
	var findings []finding.Finding
	for _, d := range drafts {
		if d.findFix != nil {
			d.Fix = d.findFix()
		}
		findings = append(findings, d.Finding)
	}
	return findings
}

type focus struct {
	files   map[string]bool
	reaches map[*link.Function]bool
	sources *Sources
}

// reachedFrom reports whether the function is in focus, or calls one that is: that one may have lost a reset.
func (f focus) reachedFrom(function *link.Function) bool {
	reaches, known := f.reaches[function]
	if !known && function != nil {
		reaches = f.files[f.sources.absolute(function.Unit.Name)] || slices.ContainsFunc(function.Callees, f.reachedFrom)
		f.reaches[function] = reaches
	}
	return reaches
}
