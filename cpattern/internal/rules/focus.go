package rules

import (
	"path"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/finding"
)

// focused drops the drafts on which the files in focus can have no bearing. A header bears on any, through its macros.
func (r *reporter) focused(drafts []*draft) (findings []finding.Finding) {
	isNarrow := r.Focus != nil && !slices.ContainsFunc(r.Focus, func(file string) bool { return path.Ext(file) != ".c" && path.Ext(file) != ".go" })
	f := focus{files: map[string]bool{}, units: map[string]bool{}, reaches: map[*link.Function]bool{}}
	for _, file := range r.Focus {
		f.files[r.absolute(file)], f.units[file] = true, true
	}
	for _, d := range drafts {
		isNear := !isNarrow || f.holds(d.opener) || f.holds(d.joiner) || slices.ContainsFunc(d.Places(), func(step finding.Step) bool { return f.files[step.Location.File] })
		switch {
		case !isNear && !f.reachedFrom(d.opener) && !f.reachedFrom(d.joiner):
			continue
		case r.Detail == finding.NoDetail || r.Detail == finding.DetailInFocus && !isNear:
			d.Trace = slices.DeleteFunc(d.Trace, isMacroUse)
		case d.findFix != nil:
			d.Fix = d.findFix()
		}
		findings = append(findings, d.Finding)
	}
	return findings
}

type focus struct {
	files, units map[string]bool // by absolute and by relative path
	reaches      map[*link.Function]bool
}

func (f focus) holds(function *link.Function) bool {
	return function != nil && f.units[function.Unit.Name]
}

// reachedFrom reports whether the function is in focus, or calls one that is: that one may have lost a reset.
func (f focus) reachedFrom(function *link.Function) bool {
	reaches, known := f.reaches[function]
	if !known && function != nil {
		reaches = f.holds(function) || slices.ContainsFunc(function.Callees, f.reachedFrom)
		f.reaches[function] = reaches
	}
	return reaches
}
