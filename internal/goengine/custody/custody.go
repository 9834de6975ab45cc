// Package custody follows, for the walker, who has to release what: the resources that a path acquires and the
// locks that it takes, until they are released or handed on. It knows no rule and no message.
//
// Holdings keep paths apart, and need functions that nothing else does. So the walker goes over those
// functions once more with a custodian, and nothing that it concludes then reaches the other checks.
package custody

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/flow"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
)

// Scope says what is followed, and what is known beyond the bodies.
type Scope struct {
	Resources, Locks bool
	// Acquires reports whether a model says that a function, by its key, returns a resource.
	Acquires func(key string) bool
	Types    *Types
}

// Custodian returns the custodian for the function of a walker.
func (s *Scope) Custodian(w *flow.Walker) flow.Custodian {
	return &custodian{Scope: s, w: w, claims: make([]summary.Claim, w.State.Function.Signature.Results().Len())}
}

type custodian struct {
	*Scope
	w       *flow.Walker
	account event.Account
	claims  []summary.Claim // on the function's own results
	keeps   bool            // some path returns a resource that it has also stored
	shares  bool            // some path returns a resource that others can reach too
}

// callee is what a call goes to. Any of its fields may be unknown.
type callee struct {
	function *types.Func
	effects  *summary.Function
	duties   *summary.Duties
	model    *model.GoFunction
	tabled   bool // of the standard library
	dynamic  bool // an interface's method, or a function value
	cyclic   bool // its own analysis is waiting for this one
}

func (k *custodian) calleeOf(c *flow.Call) callee {
	target := callee{function: c.Method, dynamic: true}
	if c.Method == nil && c.Target.Function != nil {
		target.function, _ = shape.Origin(c.Target.Function).Object().(*types.Func)
		target.dynamic = target.function == nil
	}
	if target.function == nil {
		return target
	}
	target.function = target.function.Origin()
	target.tabled, target.model = k.w.Catalog.IsTabled(target.function.Pkg()), k.w.Model(target.function)
	if !target.dynamic && !target.tabled {
		target.effects = k.w.Program.SummaryOf(target.function)
		target.cyclic = target.effects == nil && shape.Origin(c.Target.Function).Blocks != nil
		target.duties = k.dutiesOf(target.function)
	}
	return target
}

func (k *custodian) dutiesOf(function *types.Func) *summary.Duties {
	if facts := k.w.Catalog.FactsOf(function.Pkg()); facts != nil {
		return facts.Duties[k.w.Shape.Key(function)]
	}
	return nil
}

func (k *custodian) Call(c *flow.Call, next flow.Then) flow.Then {
	switch {
	case c.Site == nil:
		return next
	case c.Target == nil && c.Method == nil:
		switch c.Name {
		case "append":
			k.collect(c.Args[len(c.Args)-1])
		case "recover": // no path that is followed has panicked
			return func([]*state.Term) { next([]*state.Term{k.w.State.Constant(0)}) }
		}
		return next
	case c.Method == nil && c.Target.Function != nil && k.w.CanInline(c.Target.Function):
		return next
	}
	target, site := k.calleeOf(c), k.outermost(c.Site)
	if k.Locks {
		next = k.lockCall(c, target, site, next)
	}
	if k.Resources {
		next = k.pass(c, target, k.watchErrors(c, k.acquire(c, target, site, next)))
	}
	return next
}

// outermost returns the instruction of the function itself during which an instruction runs.
func (k *custodian) outermost(site ssa.Instruction) ssa.Instruction {
	for f := k.w.Now.Frame; f.Caller != nil && f.Site != nil; f = f.Caller {
		site = f.Site
	}
	return site
}

func (k *custodian) Return(results []*state.Term, outcome summary.Outcome) {
	now := k.w.Now
	block := now.Block
	exit := event.Exit{Return: block.Instrs[len(block.Instrs)-1], Outcome: outcome, Causes: k.causes()}
	if exit.Pos = exit.Return.Pos(); !exit.Pos.IsValid() {
		exit.Pos = endOf(k.w.State.Function)
	}
	exit.Failing = outcome == summary.Failure || outcome == summary.Always && shape.EndingOf(block) == shape.FailsAtOnce ||
		(outcome == summary.Always || !shape.ReturnsError(k.w.State.Function.Signature)) && len(exit.Causes) > 0
	for _, result := range results {
		exit.Zero = append(exit.Zero, result.IsZero())
	}
	for _, h := range now.Held {
		held := event.Held{Holding: *h}
		if held.Custody = h.Now(); h.Mutex == nil {
			k.leave(&held, results, exit)
		} else if k.isReturned(h.Term, results) {
			held.Unsure = true
		}
		// A lock that was taken on trust of an untested result is still the caller's to know of.
		if h.Exists() || h.Mutex != nil && len(results) > 0 && h.If == results[len(results)-1] && outcome == summary.Always {
			exit.Held = append(exit.Held, held)
		}
	}
	k.account.Exits = append(k.account.Exits, exit)
}

func endOf(function *ssa.Function) token.Pos {
	if syntax := function.Syntax(); syntax != nil {
		return syntax.End() - 1
	}
	return function.Pos()
}

// causes returns the calls whose errors are set whenever the current block is reached. That of a variable has no position.
func (k *custodian) causes() (calls []token.Pos) {
	f := k.w.Now.Frame
	for _, control := range f.Info.Of(k.w.Now.Block).Controls {
		if subject := state.Tested(k.w.State.Value(f, control.Test.Cond)); shape.IsError(subject.Type) && subject.NonZero && !subject.Matched {
			calls = append(calls, subject.Pos)
		}
	}
	return calls
}

func (k *custodian) Close() *event.Account {
	var duties summary.Duties
	if k.Locks {
		k.notePasses()
		duties.Locks, duties.Unlocks = k.lockDuties()
	}
	if !k.shares && !k.w.State.Truncated && slices.Max(append(k.claims, 0)) > 0 {
		duties.Results = k.claims
	}
	duties.Shares = k.keeps
	if k.Resources {
		duties.Ends, duties.Recycles, duties.Cancels = k.endsReceiver(), k.onlyRecycles(), k.cancelled()
	}
	if object, ok := k.w.State.Function.Object().(*types.Func); ok && (k.keeps || duties.Ends || duties.Recycles || len(duties.Results)+len(duties.Cancels)+len(duties.Locks)+len(duties.Unlocks) > 0) {
		k.w.Catalog.Own.Duties[k.w.Shape.Key(object)] = &duties
	}
	return &k.account
}
