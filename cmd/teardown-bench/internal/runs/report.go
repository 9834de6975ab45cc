package runs

import (
	"encoding/json"
	"fmt"
	"slices"
)

// Report is what the benchmarks read of teardown's JSON.
type Report struct {
	Findings []Finding
	Skipped  []Skip
	Errors   []string
}

// Finding is one reported bug.
type Finding struct {
	Rule, Confidence, Message, Function string
	Doubts                              []string
	Location                            Place
	Related, Trace                      []Step
}

// Place is a line of a file, relative to the project's root.
type Place struct {
	File string
	Line int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Step is a place and what happens there.
type Step struct {
	Location Place
	Message  string
}

// Skip is something that was not analyzed.
type Skip struct {
	Kind, Name, Reason string
	Location           Place
}

// IsConfident reports whether a default run shows the finding.
func (f Finding) IsConfident() bool { return f.Confidence == "high" }

// Steps lists the faulty operation, then the causes, then the trace.
func (f Finding) Steps() []Step {
	return slices.Concat([]Step{{Location: f.Location}}, f.Related, f.Trace)
}

// Parse reads the output of --format json.
func (o Output) Parse() (Report, error) {
	var report Report
	if err := json.Unmarshal(o.Report, &report); err != nil {
		return report, fmt.Errorf("cannot read teardown's report: %w", err)
	}
	if report.Findings == nil {
		return report, fmt.Errorf("the output is not teardown's JSON report: %.100s", o.Report)
	}
	return report, nil
}
