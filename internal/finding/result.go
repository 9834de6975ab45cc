package finding

import "github.com/teardownlint/teardown/internal/rules"

// Issue is a finding that has passed the filters.
type Issue struct {
	Finding
	Severity rules.Severity
	// Changed is the step that --new-from-rev found changed, if the faulty operation itself is not.
	Changed *Step
}

// Hidden counts the findings that the filters held back.
type Hidden struct {
	Ignored       int // by a comment
	Baselined     int
	Old           int // by --new-from-rev
	LowConfidence int
}

// Result is the outcome of a whole run, as the renderers get it.
type Result struct {
	// Root is the folder that paths are shown relative to.
	Root      string
	Issues    []Issue
	Hidden    Hidden
	Skips     []Skip
	Warnings  []Warning
	Files     int
	Functions int
	Stages    []Stage
	Unknowns  []Unknown
	// Failures say why the run, though it has a report, did not do its job.
	Failures []string
}
