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
	f := focus{files: map[string]bool{}, units: map[string]bool{}}
	for _, file := range r.Focus {
		f.files[r.absolute(file)], f.units[file] = true, true
	}
	if isNarrow {
		f.findReaching(r.Program)
	}
	for _, d := range drafts {
		isNear := !isNarrow || slices.ContainsFunc(d.origins(), f.holds) || slices.ContainsFunc(d.Places(), func(step finding.Step) bool { return f.files[step.Location.File] })
		switch {
		case !isNear && !slices.ContainsFunc(d.origins(), f.reachedFrom):
			continue
		case r.Detail == finding.DetailInFocus && !isNear:
			d.Finding = d.plain()
		case d.findFix != nil:
			d.Fix = d.findFix()
		}
		findings = append(findings, d.Finding)
	}
	return findings
}

func (d *draft) origins() []*link.Function {
	return slices.DeleteFunc([]*link.Function{d.opener, d.joiner}, func(function *link.Function) bool { return function == nil })
}

// plain returns the finding without what is costly to work out.
func (d *draft) plain() finding.Finding {
	found := d.Finding
	found.Trace = slices.DeleteFunc(slices.Clone(found.Trace), isMacroUse)
	return found
}

type focus struct {
	files, units map[string]bool // by absolute and by relative path
	reaches      []bool          // as Program.Functions
}

func (f *focus) holds(function *link.Function) bool {
	return f.units[function.Unit.Name]
}

// findReaching notes the functions that are in focus, or call one that is: that one may have lost a reset.
func (f *focus) findReaching(program *link.Program) {
	f.reaches = make([]bool, len(program.Functions))
	first := len(f.reaches)
	for _, unit := range program.Units {
		for i := 0; i < len(unit.Functions) && f.units[unit.Name]; i++ {
			f.reaches[unit.Functions[i].Order], first = true, min(first, unit.Functions[i].Order)
		}
	}
	for _, function := range program.Functions[first:] {
		f.reaches[function.Order] = f.reachedFrom(function) || slices.ContainsFunc(function.Callees, f.reachedFrom)
	}
}

func (f *focus) reachedFrom(function *link.Function) bool {
	return f.reaches[function.Order]
}
