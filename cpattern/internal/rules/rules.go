// Package rules turns what the analysis recorded into findings: it picks the rule, joins
// what different functions observed, and words the result. It walks no code.
package rules

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/front"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/sizes"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
)

// Outcome is what was recorded about one function.
type Outcome struct {
	*summary.Result
	evidence.Log
	Mistakes []sizes.Mistake
}

// Input is an analyzed program.
type Input struct {
	Program *link.Program
	// Outcome returns what was recorded about a function.
	Outcome func(*link.Function) *Outcome
	// Notable are the functions whose outcome holds more than a summary, in the order of their files.
	Notable   []*link.Function
	LinkUnits *link.LinkUnits
	Timeline  evidence.Timeline
	// MacrosAt returns the macros that are used at a span. It is slow.
	MacrosAt func(ir.Span) []front.Macro
	// Focus, if not nil, are the only files whose findings are wanted.
	Focus   []string
	Sources *Sources
}

// IsNotable reports whether the rules have anything to read in the outcome.
func (o *Outcome) IsNotable() bool {
	return len(o.Mistakes) > 0 || !o.IsEmpty()
}

type reporter struct {
	Input
	*Sources
	drafts []draft
	macros map[finding.Location]ir.Span
	exit   map[*link.Function]bool // the functions that run at exit, and those that they call
}

// draft is a finding, and the place that makes it the same bug as another.
type draft struct {
	finding.Finding
	cause ir.Span
	// calls are the two calls of one function that lead to the cause and to the misuse.
	calls [2]ir.Span
}

// Findings returns one finding for each bug.
func Findings(in Input) []finding.Finding {
	r := &reporter{Input: in, Sources: in.Sources, macros: map[finding.Location]ir.Span{}}
	r.exit = runAtExit(in.Timeline.Steps)
	for _, function := range in.Notable {
		outcome := in.Outcome(function)
		for _, mistake := range outcome.Mistakes {
			r.reportSize(function, mistake)
		}
		for _, misuse := range outcome.Misuses {
			r.reportMisuse(function, misuse)
		}
	}
	for _, c := range in.Timeline.Conflicts {
		r.reportExitPair(c.First, c.Second, c.Misuse)
	}
	r.reportDanglings()
	r.reportOrderings()
	return r.explainMacros(r.distinct())
}

// distinct keeps the first, most confident finding for each cause and for each faulty operation.
func (r *reporter) distinct() []finding.Finding {
	slices.SortStableFunc(r.drafts, func(a, b draft) int { return a.rank() - b.rank() })
	causes, places := map[ir.Span]bool{}, map[finding.Location]bool{}
	calls := map[[2]ir.Span]bool{}
	var findings []finding.Finding
	for _, d := range r.drafts {
		if !causes[d.cause] && !places[d.Location] && !calls[d.calls] {
			findings = append(findings, d.Finding)
		}
		causes[d.cause], places[d.Location] = true, true
		calls[d.calls] = d.calls[0].File != 0
	}
	return findings
}

// rank puts a release that is made twice before the complaint that it was made too early.
func (d *draft) rank() int {
	if d.Rule == rules.CReleaseOrder {
		return 2*int(d.Confidence) + 1
	}
	return 2 * int(d.Confidence)
}

func confidence(doubtful bool) finding.Confidence {
	if doubtful {
		return finding.Low
	}
	return finding.High
}
