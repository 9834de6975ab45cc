package finding

import (
	"cmp"
	"slices"
)

// Compare orders locations by file and position.
func (l Location) Compare(other Location) int {
	return cmp.Or(cmp.Compare(l.File, other.File), l.Line-other.Line, l.Column-other.Column,
		l.EndLine-other.EndLine, l.EndColumn-other.EndColumn)
}

// Compare orders findings for a report. It is 0 for two that say the same at the same place.
func (f Finding) Compare(other Finding) int {
	return cmp.Or(f.Location.Compare(other.Location), cmp.Compare(f.Rule, other.Rule), cmp.Compare(f.Message, other.Message))
}

func compareSteps(a, b []Step) int {
	return slices.CompareFunc(a, b, func(a, b Step) int {
		return cmp.Or(a.Location.Compare(b.Location), cmp.Compare(a.Message, b.Message))
	})
}

// Normalize sorts findings and keeps one of those that compare equal: the most
// confident, with the shortest trace. The order they came in does not matter.
func Normalize(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		if order := a.Compare(b); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Confidence, b.Confidence), len(a.Trace)-len(b.Trace), compareSteps(a.Trace, b.Trace),
			compareSteps(a.Related, b.Related), cmp.Compare(a.Function, b.Function), cmp.Compare(a.Advice, b.Advice))
	})
	return slices.CompactFunc(findings, func(a, b Finding) bool { return a.Compare(b) == 0 })
}

// NormalizeSkips sorts skips by kind and place, and drops repeats.
func NormalizeSkips(skips []Skip) []Skip {
	subject := func(a, b Skip) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), a.Location.Compare(b.Location), cmp.Compare(a.Name, b.Name))
	}
	slices.SortFunc(skips, func(a, b Skip) int { return cmp.Or(subject(a, b), cmp.Compare(a.Reason, b.Reason)) })
	return slices.CompactFunc(skips, func(a, b Skip) bool { return subject(a, b) == 0 })
}

// IsFailure reports whether code that should have been analyzed was not.
func (k SkipKind) IsFailure() bool { return k <= SkippedFunction }

// NormalizeWarnings sorts warnings by place, and drops repeats.
func NormalizeWarnings(warnings []Warning) []Warning {
	slices.SortFunc(warnings, func(a, b Warning) int {
		return cmp.Or(a.Location.Compare(b.Location), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(warnings)
}
