// Package engine links a project and analyzes its functions in parallel, callees first.
package engine

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/teardownlint/teardown/cpattern/internal/budget"
	"github.com/teardownlint/teardown/cpattern/internal/checks"
	"github.com/teardownlint/teardown/cpattern/internal/flow"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/resultcache"
	"github.com/teardownlint/teardown/cpattern/internal/rules"
	"github.com/teardownlint/teardown/cpattern/internal/sizes"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/timeline"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// Options say how to run.
type Options struct {
	link.Options
	Jobs     int
	Progress finding.Progress
	// Cache keeps results for the next run, under Scope: all that they depend on besides the files.
	Cache *cache.Store
	Scope string
	// KeepBodies is for a caller that reads the code afterwards. Otherwise each body is freed once it is analyzed.
	KeepBodies bool
	// Limits default to budget.Default.
	Limits budget.Limits
	Doubts doubt.Switches
	// Custody keeps account of what each path holds, for the rules about leaks and locks.
	Custody bool
}

// Analysis is an analyzed program.
type Analysis struct {
	Program *link.Program
	Stages  []finding.Stage
	options Options
	entries []entry            // as Program.Functions
	kept    *resultcache.Cache // nil when nothing is kept
}

type entry struct {
	resultcache.Function
	outcome *rules.Outcome // nil until decoded, when it comes from the cache
	decode  sync.Once
	reused  bool
}

// worker is what one goroutine reuses from function to function.
type worker struct {
	walk *walk
	// recount walks a function again to show what was dropped, which could change the order of terms, and so the summary.
	recount   *walk
	confirm   *walk // for confirmLeaks
	buffer    []byte
	consulted []resultcache.Dependency
}

// walk is a walker with its checks.
type walk struct {
	*flow.Walker
	suite *checks.Suite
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
	options.Limits = cmp.Or(options.Limits, budget.Default())
	scope := fmt.Sprint(options.Scope, options.Limits, options.Doubts, options.Custody)
	opened := make(chan *resultcache.Cache, 1)
	go func() { opened <- resultcache.Open(options.Cache, scope) }()
	a := &Analysis{Program: link.New(files, options.Options), options: options, kept: <-opened}
	a.kept.Validate(a.Program)
	surveys := make([]*link.Survey, len(files))
	scopes := make([]link.Scope, options.Jobs)
	if err := inParallel(ctx, options.Jobs, len(files), func(worker, i int) {
		if surveys[i] = a.kept.Survey(i); surveys[i] == nil {
			surveys[i] = a.survey(a.Program.Units[i], &scopes[worker])
		}
	}); err != nil {
		return nil, err
	}
	a.Program.Connect(surveys)
	a.Stages = append(a.Stages, finding.Stage{Name: "link", Elapsed: time.Since(started)})

	started = time.Now()
	a.entries = make([]entry, len(a.Program.Functions))
	workers := make([]worker, options.Jobs)
	if err := calleesFirst(ctx, a.Program.Functions, options, func(worker int, function *link.Function) {
		if !a.reuse(function) {
			a.analyze(&workers[worker], function)
		}
		// A cached function has no body, and may be shared.
		if !options.KeepBodies && function.Body != nil && !timeline.Replayable(a.Program, function, a.releasesGlobal(function)) {
			function.Body = nil
		}
	}); err != nil {
		return nil, err
	}
	if err := a.sumBearings(ctx, surveys); err != nil {
		return nil, err
	}
	a.kept.Save(a.Program, surveys, func(function *link.Function) (*resultcache.Function, bool) {
		return &a.entries[function.Order].Function, a.entries[function.Order].reused
	}, func(count int, work func(index int)) {
		// A record that is half up to date must not be kept, so this is not cut short.
		_ = inParallel(context.WithoutCancel(ctx), options.Jobs, count, func(_, i int) { work(i) })
	})
	a.Stages = append(a.Stages, finding.Stage{Name: "summarize", Elapsed: time.Since(started)})
	return a, nil
}

// survey leaves a file that it cannot read without calls; analyze then names the function at fault.
func (a *Analysis) survey(unit *link.Unit, scope *link.Scope) (survey *link.Survey) {
	defer func() {
		if recover() != nil {
			survey = &link.Survey{Functions: make([]link.References, len(unit.Functions))}
		}
	}()
	return a.Program.Survey(unit, scope)
}

// reuse takes the function's result from the cache, if every summary that it consulted is as it was.
// Those are checked in the order of their use, so each has been reached from ones that are unchanged.
func (a *Analysis) reuse(function *link.Function) bool {
	kept := a.kept.Function(function)
	if kept == nil {
		return false
	}
	for _, dependency := range kept.Consulted {
		if callee := a.Program.Function(dependency.Key); callee == nil || a.entries[callee.Order].SummaryHash != dependency.Digest {
			return false
		}
	}
	e := &a.entries[function.Order]
	e.Function, e.reused = *kept, true
	return true
}

func (a *Analysis) analyze(w *worker, function *link.Function) {
	e := &a.entries[function.Order]
	w.consulted = w.consulted[:0]
	var failure string
	e.outcome, failure = a.attempt(w, function)
	e.Notable = e.outcome.IsNotable()
	switch {
	case failure != "":
		e.Gap, e.Reason = finding.SkippedFunction, failure
	case e.outcome.Unknown:
		e.Gap, e.Reason = finding.SkippedFunction, "past the limit on analysis steps"
	case e.outcome.Partial:
		e.Gap, e.Reason = finding.PartialFunction, "too many paths to keep them all apart"
	}
	if a.kept != nil {
		w.buffer = e.Encode(function, e.outcome, w.consulted, w.buffer)
	}
}

func (a *Analysis) attempt(w *worker, function *link.Function) (outcome *rules.Outcome, failure string) {
	defer func() {
		if cause := recover(); cause != nil {
			w.walk, w.recount, w.confirm = nil, nil, nil
			outcome = &rules.Outcome{Result: &summary.Result{Summary: summary.Summary{Unknown: true}}}
			failure = fmt.Sprintf("internal error: %v in %s; please report it with this function's source and `teardown --version`", cause, panicSite())
		}
	}()
	off := a.options.Doubts.Off
	if w.walk == nil {
		w.walk, w.recount = a.newWalk(w, doubt.Switches{Off: off}), a.newWalk(w, a.options.Doubts)
	}
	outcome = &rules.Outcome{Result: w.walk.Analyze(function), Log: w.walk.suite.Log()}
	if a.options.Doubts.ShowDropped && w.walk.suite.Withheld() {
		w.recount.Analyze(function)
		for _, m := range w.recount.suite.Log().Misuses {
			if doubt.Decide(m.Doubts, off) == doubt.Dropped {
				outcome.Misuses = append(outcome.Misuses, m)
			}
		}
	}
	outcome.Leaks = a.confirmLeaks(w, function)
	outcome.Mistakes = sizes.Check(w.walk.Scope(), w.walk.ExtentOf)
	return outcome, ""
}

func (a *Analysis) newWalk(w *worker, doubts doubt.Switches) *walk {
	consult := func(callee *link.Function) *summary.Result {
		dependency := resultcache.Dependency{Key: callee.Key, Digest: a.entries[callee.Order].SummaryHash}
		if a.kept != nil && !slices.Contains(w.consulted, dependency) {
			w.consulted = append(w.consulted, dependency)
		}
		return a.Outcome(callee).Result
	}
	suite := checks.New(doubts)
	if a.options.Custody {
		suite.WatchCustody()
	}
	return &walk{flow.New(a.Program, flow.Options{Results: consult, Checks: suite.Checks(), Limits: a.options.Limits, Doubts: doubts, Custody: a.options.Custody}), suite}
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
	e := &a.entries[function.Order]
	if e.reused {
		e.decode.Do(func() { e.outcome = e.Decode() })
	}
	return e.outcome
}

// Notable returns the functions that the rules have something to read of, in the order of their files.
func (a *Analysis) Notable() []*link.Function {
	var notable []*link.Function
	for _, unit := range a.Program.Units {
		for _, function := range unit.Functions {
			if a.entries[function.Order].Notable {
				notable = append(notable, function)
			}
		}
	}
	return notable
}

func (a *Analysis) releasesGlobal(function *link.Function) bool {
	return a.entries[function.Order].Notable && len(a.Outcome(function).Ended) > 0
}

// Gaps returns the functions that were not analyzed in full.
func (a *Analysis) Gaps() []Gap {
	var gaps []Gap
	for i := range a.entries {
		if e := &a.entries[i]; e.Reason != "" {
			gaps = append(gaps, Gap{a.Program.Functions[i], e.Gap, e.Reason})
		}
	}
	return gaps
}
