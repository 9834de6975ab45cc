// Package engine links a project and analyzes its functions in parallel, callees first.
package engine

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/teardownlint/teardown/cpattern/internal/flow"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/rules"
	"github.com/teardownlint/teardown/cpattern/internal/sizes"
	"github.com/teardownlint/teardown/internal/finding"
)

// Options say how to run.
type Options struct {
	link.Options
	Jobs     int
	Progress finding.Progress
}

// Analysis is an analyzed program.
type Analysis struct {
	Program *link.Program
	Stages  []finding.Stage
	entries []entry // as Program.Functions
}

type entry struct {
	outcome *rules.Outcome
	notable bool
	gap     finding.SkipKind
	reason  string // for the gap; empty when there is none
}

// Gap is a function that was not analyzed in full.
type Gap struct {
	Function *link.Function
	Kind     finding.SkipKind
	Reason   string
}

// Run analyzes the files, which must be sorted by path.
func Run(ctx context.Context, files []*ir.File, options Options) (*Analysis, error) {
	started := time.Now()
	a := &Analysis{Program: link.New(files, options.Options)}
	surveys := make([]*link.Survey, len(files))
	scopes := make([]link.Scope, options.Jobs)
	if err := inParallel(ctx, options.Jobs, len(files), func(worker, i int) {
		surveys[i] = a.Program.Survey(a.Program.Units[i], &scopes[worker])
	}); err != nil {
		return nil, err
	}
	a.Program.Connect(surveys)
	a.Stages = append(a.Stages, finding.Stage{Name: "link", Elapsed: time.Since(started)})

	started = time.Now()
	a.entries = make([]entry, len(a.Program.Functions))
	analyzers := make([]*flow.Analyzer, options.Jobs)
	err := calleesFirst(ctx, a.Program.Functions, options, func(worker int, function *link.Function) {
		a.entries[function.Order] = a.analyze(&analyzers[worker], function)
	})
	a.Stages = append(a.Stages, finding.Stage{Name: "summarize", Elapsed: time.Since(started)})
	return a, err
}

func (a *Analysis) analyze(analyzer **flow.Analyzer, function *link.Function) (e entry) {
	defer func() {
		if failure := recover(); failure != nil {
			*analyzer = nil
			e = entry{outcome: &rules.Outcome{Result: &flow.Result{Summary: flow.Summary{Unknown: true}}}, gap: finding.SkippedFunction}
			e.reason = fmt.Sprintf("internal error: %v in %s; please report it with this function's source and `teardown --version`", failure, panicSite())
		}
	}()
	if *analyzer == nil {
		*analyzer = flow.New(a.Program, func(callee *link.Function) *flow.Result { return a.Outcome(callee).Result })
	}
	outcome := &rules.Outcome{Result: (*analyzer).Analyze(function)}
	outcome.Mistakes = sizes.Check(&(*analyzer).Scope, (*analyzer).ExtentOf)
	e = entry{outcome: outcome, notable: outcome.IsNotable()}
	switch {
	case outcome.Unknown:
		e.gap, e.reason = finding.SkippedFunction, "past the limit on analysis steps"
	case outcome.Partial:
		e.gap, e.reason = finding.PartialFunction, "too many paths to keep them all apart"
	}
	return e
}

// panicSite returns the function that panicked, without the addresses that would change from run to run.
func panicSite() string {
	_, stack, _ := strings.Cut(string(debug.Stack()), "\npanic(")
	for line := range strings.SplitSeq(stack, "\n") {
		if _, name, found := strings.Cut(line, "/cpattern/internal/"); found && line[0] != '\t' {
			return name[:max(0, strings.LastIndexByte(name, '('))]
		}
	}
	return "an unknown place"
}

// Outcome returns what was recorded about a function.
func (a *Analysis) Outcome(function *link.Function) *rules.Outcome {
	return a.entries[function.Order].outcome
}

// Notable returns the functions that the rules have something to read of, in the order of their files.
func (a *Analysis) Notable() []*link.Function {
	var notable []*link.Function
	for _, unit := range a.Program.Units {
		for _, function := range unit.Functions {
			if a.entries[function.Order].notable {
				notable = append(notable, function)
			}
		}
	}
	return notable
}

// Gaps returns the functions that were not analyzed in full.
func (a *Analysis) Gaps() []Gap {
	var gaps []Gap
	for i, e := range a.entries {
		if e.reason != "" {
			gaps = append(gaps, Gap{a.Program.Functions[i], e.gap, e.reason})
		}
	}
	return gaps
}
