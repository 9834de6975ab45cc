package rules

import (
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

func isMacroUse(step finding.Step) bool { return step.Message == "" }

// explainMacros adds to each trace the definitions of the macros that it goes through: a
// commit that changes only such a macro must see the finding. That means expanding files again.
func (r *reporter) explainMacros(findings []finding.Finding) []finding.Finding {
	for i := range findings {
		var trace []finding.Step
		for _, step := range findings[i].Trace {
			if !isMacroUse(step) {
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
