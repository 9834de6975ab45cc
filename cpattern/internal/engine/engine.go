// Package engine links a project and analyzes its functions in parallel, callees first.
package engine

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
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
	"github.com/teardownlint/teardown/cpattern/internal/trace"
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
	// IsDamaged, if not nil, reports whether a part of the files has been lost, so that nothing made of them may be kept.
	IsDamaged func() bool
	// Room is about how many bytes of results stay in memory. It has a default.
	Room int
	// Limits default to budget.Default.
	Limits budget.Limits
	Doubts doubt.Switches
	// Custody keeps account of what each path holds, for the rules about leaks and locks.
	Custody bool
}

const (
	// defaultRoom holds the results that a large program's open functions need. More would only spare some decoding.
	defaultRoom = 192 << 20
	// roomPerUnit is about what a file's names take once they are looked up.
	roomPerUnit = 64 << 10
)

func (o Options) withDefaults() Options {
	o.Limits, o.Room = cmp.Or(o.Limits, budget.Default()), cmp.Or(o.Room, defaultRoom)
	return o
}

// Analysis is an analyzed program. It must be closed.
type Analysis struct {
	Program *link.Program
	Stages  []finding.Stage
	options Options
	results *resultcache.Cache
	saving  sync.WaitGroup
	read    []byte // by Order, since the walks
}

// worker is what one goroutine reuses from function to function.
type worker struct {
	walk *walk
	// recount walks a function again to show what was dropped, which could change the order of terms, and so the summary.
	recount *walk
	confirm *walk // for confirmLeaks
	exact   *walk // for confirmMisuses
	// consulted also keeps each callee's result one and the same for as long as a function is walked.
	consulted []resultcache.Consultation
	places    ir.Table[int] // in consulted, by Order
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
	options = options.withDefaults()
	scope := fmt.Sprint(options.Scope, options.Limits, options.Doubts, options.Custody)
	opened := make(chan *resultcache.Cache, 1)
	go func() { opened <- resultcache.Open(options.Cache, scope, options.Room) }()
	a := &Analysis{Program: link.New(files, options.Options), options: options, results: <-opened}
	if err := a.link(ctx); err != nil {
		a.Close()
		return nil, err
	}
	a.Stages, started = append(a.Stages, finding.Stage{Name: "link", Elapsed: time.Since(started)}), time.Now()
	err := a.summarize(ctx)
	if !a.Damaged() {
		a.saving.Go(a.results.Save)
	}
	if err != nil {
		a.Close()
		return nil, err
	}
	a.read = make([]byte, len(a.Program.Functions))
	for _, function := range a.Program.Functions {
		function.TakeRead()
	}
	a.Stages = append(a.Stages, finding.Stage{Name: "summarize", Elapsed: time.Since(started)})
	return a, nil
}

// Damaged reports whether the cache has lost something that the analysis rests on, so that it may be wrong.
func (a *Analysis) Damaged() bool {
	return a.results.Damaged() || a.options.IsDamaged != nil && a.options.IsDamaged()
}

// Close waits until the cache is written, and empties that if it is damaged. No result can be read afterwards.
func (a *Analysis) Close() {
	if a.saving.Wait(); a.Damaged() {
		a.results.Discard()
	}
	a.results.Close()
}

func (a *Analysis) link(ctx context.Context) error {
	units, jobs := a.Program.Units, a.options.Jobs
	a.results.Validate(a.Program, func(count int, work func(index int)) {
		_ = inParallel(ctx, jobs, count, func(_, i int) { work(i) }) // the next stage sees that it was cut short
	})
	surveys, scopes := make([]*link.Survey, len(units)), make([]link.Scope, jobs)
	var surveyed atomic.Int64
	if err := inParallel(ctx, jobs, len(units), func(worker, i int) {
		surveys[i] = a.results.Survey(units[i], func() *link.Survey {
			if surveyed.Add(1) > int64(a.options.Room/roomPerUnit) {
				defer a.results.Forget(units[i])
			}
			if a.options.Progress != nil {
				a.options.Progress("link", i, len(units))
			}
			return a.survey(units[i], &scopes[worker])
		})
	}); err != nil {
		return err
	}
	a.Program.Connect(surveys, func(count int, work func(index int)) {
		_ = inParallel(context.WithoutCancel(ctx), jobs, count, func(_, i int) { work(i) }) // it cannot be cut short
	})
	return nil
}

func (a *Analysis) summarize(ctx context.Context) error {
	var settled []*link.Unit
	for _, unit := range a.Program.Units {
		if len(unit.Functions) == 0 {
			settled = append(settled, unit)
		}
	}
	if err := inParallel(ctx, a.options.Jobs, len(settled), func(_, i int) { a.results.Complete(settled[i]) }); err != nil {
		return err
	}
	readers := newReaders(a.Program.Functions)
	finish := func(function *link.Function) {
		a.results.Finish(function)
		readers.finish(function, a.results.Dismiss)
	}
	reuse := func(function *link.Function) bool {
		reused := a.results.Reuse(function)
		if reused {
			finish(function)
		}
		return reused
	}
	workers := make([]worker, a.options.Jobs)
	return calleesFirst(ctx, a.Program.Functions, a.options, reuse, func(worker int, function *link.Function) {
		if !reuse(function) {
			a.analyze(&workers[worker], function)
			finish(function)
		}
	})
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

func (a *Analysis) analyze(w *worker, function *link.Function) {
	clear(w.consulted)
	w.consulted = w.consulted[:0]
	w.places.Clear()
	outcome, failure := a.attempt(w, function)
	switch e := a.results.Add(function, outcome, w.consulted); {
	case failure != "":
		e.Gap, e.Reason = finding.SkippedFunction, failure
	case outcome.Unknown:
		e.Gap, e.Reason = finding.SkippedFunction, "past the limit on analysis steps"
	case outcome.Partial:
		e.Gap, e.Reason = finding.PartialFunction, "too many paths to keep them all apart"
	}
}

func (a *Analysis) attempt(w *worker, function *link.Function) (outcome *rules.Outcome, failure string) {
	defer func() {
		if cause := recover(); cause != nil {
			w.walk, w.recount, w.confirm, w.exact = nil, nil, nil, nil
			outcome = &rules.Outcome{Result: &summary.Result{Summary: summary.Summary{Unknown: true}}}
			failure = fmt.Sprintf("internal error: %v in %s; please report it with this function's source and `teardown --version`", cause, panicSite())
		}
	}()
	off := a.options.Doubts.Off
	if w.walk == nil {
		w.walk, w.recount = a.newWalk(w, doubt.Switches{Off: off}, a.options.Limits), a.newWalk(w, a.options.Doubts, a.options.Limits)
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
	a.confirmMisuses(w, function, outcome.Misuses)
	outcome.Leaks = a.confirmLeaks(w, function)
	outcome.Mistakes = sizes.Check(w.walk.Scope(), w.walk.ExtentOf)
	return outcome, ""
}

func (a *Analysis) newWalk(w *worker, doubts doubt.Switches, limits budget.Limits) *walk {
	consult := func(callee *link.Function) *summary.Result {
		place, known := w.places.Get(ir.Name(callee.Order))
		if !known {
			dependency := resultcache.Dependency{Key: callee.Key, Digest: a.results.Function(callee).SummaryHash}
			place = len(w.consulted)
			w.places.Set(ir.Name(callee.Order), place)
			w.consulted = append(w.consulted, resultcache.Consultation{Dependency: dependency, Result: a.results.Result(callee)})
		}
		return w.consulted[place].Result
	}
	suite := checks.New(doubts)
	if a.options.Custody {
		suite.WatchCustody()
	}
	return &walk{flow.New(a.Program, flow.Options{Results: consult, Checks: suite.Checks(), Limits: limits, Doubts: doubts, Custody: a.options.Custody}), suite}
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
	a.read[function.Order] |= summaryRead | placesRead
	outcome := *a.Notes(function)
	outcome.Result = a.results.Result(function)
	return &outcome
}

// Places returns those of a function's Outcome.
func (a *Analysis) Places(function *link.Function) []trace.Place {
	a.read[function.Order] |= placesRead
	return a.results.Function(function).Places()
}

// Notes is Outcome with an empty Result, which needs no reading.
func (a *Analysis) Notes(function *link.Function) *rules.Outcome {
	return a.results.Function(function).Notes()
}

// Notable returns the functions that the rules have something to read of, in the order of their files.
func (a *Analysis) Notable() []*link.Function {
	var notable []*link.Function
	for _, unit := range a.Program.Units {
		for _, function := range unit.Functions {
			if a.results.Function(function).IsNotable() {
				notable = append(notable, function)
			}
		}
	}
	return notable
}

// Gaps returns the functions that were not analyzed in full.
func (a *Analysis) Gaps() []Gap {
	var gaps []Gap
	for _, function := range a.Program.Functions {
		if e := a.results.Function(function); e.Reason != "" {
			gaps = append(gaps, Gap{function, e.Gap, e.Reason})
		}
	}
	return gaps
}
