// Package rules turns what the analysis recorded into findings: it picks the rule, joins
// what different functions observed, and words the result. It walks no code.
package rules

import (
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/front"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/remedy"
	"github.com/teardownlint/teardown/cpattern/internal/sizes"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/finding"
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
	// Places returns those of an Outcome, at less cost.
	Places func(*link.Function) []trace.Place
	// Notes is Outcome with an empty Result. It is for going through all the Notable, as it reads nothing from disk.
	Notes func(*link.Function) *Outcome
	// Notable are the functions whose outcome holds more than a summary, in the order of their files.
	Notable   []*link.Function
	LinkUnits *link.LinkUnits
	Timeline  evidence.Timeline
	// MacrosAt returns the macros that are used at a span. It is slow.
	MacrosAt func(ir.Span) []front.Macro
	// Focus, if not nil, are the only files whose findings are wanted.
	Focus   []string
	Detail  finding.Detail
	Sources *Sources
	Doubts  doubt.Switches
	// Preview names the preview rules that are on.
	Preview []string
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

	unbuilt   map[*link.Unit]bool
	stretches map[*link.Unit][]stretch
	// These are made when first needed.
	remedies     *remedy.Judge
	knownOptions *options
}

// Findings returns one finding for each fault: those in focus, and all with no detail. Origins are the functions
// in which the path of each plain one begins and is joined.
func Findings(in Input) (inFocus, plain []finding.Finding, origins [][]*link.Function) {
	r := &reporter{Input: in, Sources: in.Sources, macros: map[finding.Location]ir.Span{}, unbuilt: map[*link.Unit]bool{}, stretches: map[*link.Unit][]stretch{}}
	r.exit = runAtExit(in.Timeline.Steps)
	for _, function := range in.Notable {
		outcome := in.Notes(function)
		for _, mistake := range outcome.Mistakes {
			r.reportSize(function, mistake)
		}
		for _, misuse := range outcome.Misuses {
			r.reportMisuse(function, misuse)
		}
		for _, loan := range outcome.Loans {
			r.reportLoan(function, loan)
		}
		for _, join := range outcome.Joins {
			r.reportLateJoin(function, join)
		}
	}
	r.reportTimeline()
	r.reportDanglings()
	r.reportOrderings()
	r.reportTwins()
	r.doubtGuesses()
	drafts := append(r.distinct(), r.leaks()...)
	for _, d := range drafts {
		plain, origins = append(plain, d.plain()), append(origins, d.origins())
	}
	if in.Detail == finding.NoDetail {
		return nil, plain, origins
	}
	return r.explainMacros(r.focused(drafts)), plain, origins
}

// add keeps a draft, with the confidence that its doubts leave it.
func (r *reporter) add(d draft, doubts doubt.Set) *draft {
	doubts.AddIf(doubt.CUnbuiltFile, d.opener != nil && r.isUnbuilt(d.opener.Unit))
	doubts.AddIf(doubt.CUnsetOption, r.needsUnsetOption(&d))
	d.doubts = doubts
	r.decide(&d)
	r.drafts = append(r.drafts, d)
	return &r.drafts[len(r.drafts)-1]
}

func (r *reporter) decide(d *draft) {
	d.verdict, d.Doubts = doubt.Decide(d.doubts, r.Doubts.Off), d.doubts.Without(r.Doubts.Off).Names()
	if d.Confidence = finding.Low; d.verdict == doubt.High {
		d.Confidence = finding.High
	}
}
