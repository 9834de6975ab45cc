package rules

import (
	"path"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/finding"
)

// macroUse returns a step with no message, which explainMacros replaces.
func (r *reporter) macroUse(span ir.Span) finding.Step {
	step := r.step(span, "")
	r.macros[step.Location] = span
	return step
}

// explainMacros adds to each trace the definitions of the macros that it goes through: a
// commit that changes only such a macro must see the finding. As that means expanding files
// again, findings that no macro can bring into focus are dropped first.
func (r *reporter) explainMacros(findings []finding.Finding) []finding.Finding {
	if r.Focus != nil && !slices.ContainsFunc(r.Focus, func(file string) bool { return path.Ext(file) != ".c" && path.Ext(file) != ".go" }) {
		focus := map[string]bool{}
		for _, file := range r.Focus {
			focus[r.absolute(file)] = true
		}
		findings = slices.DeleteFunc(findings, func(f finding.Finding) bool {
			return !focus[f.Location.File] && !slices.ContainsFunc(slices.Concat(f.Related, f.Trace), func(step finding.Step) bool {
				return focus[step.Location.File]
			})
		})
	}
	for i := range findings {
		var trace []finding.Step
		for _, step := range findings[i].Trace {
			if step.Message != "" {
				trace = append(trace, step)
				continue
			}
			for depth, macro := range r.MacrosAt(r.macros[step.Location]) {
				if definition := r.step(macro.Span, code(macro.Name)+" is defined here"); (depth == 0 || macro.Releases) && !slices.Contains(trace, definition) {
					trace = append(trace, definition)
				}
			}
		}
		findings[i].Trace = trace
	}
	return findings
}
