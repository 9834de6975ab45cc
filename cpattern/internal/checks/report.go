package checks

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
)

// recorder turns the candidates of all checks into evidence.
type recorder struct {
	doubts   doubt.Switches
	log      evidence.Log
	reported []misuseKey
	withheld bool
}

type misuseKey struct {
	cause   trace.Site
	use     ir.ExprID
	kind    evidence.MisuseKind
	verdict doubt.Verdict
}

// candidate is why an event looks wrong.
type candidate struct {
	kind evidence.MisuseKind
	// release is the status that makes it so. Without one, the cause is where the value became null or unset.
	release *state.Mark
	cause   trace.Site
	// doubts are the check's own; report adds those that hold for any candidate.
	doubts   doubt.Set
	borrowed bool
	// blank says that the value is null or unset, so that a test of what lies behind it means nothing.
	blank bool
	// inCallee says that the callee which makes the use is wrong for whoever calls it.
	inCallee bool
}

func (r *recorder) Wants() []event.Kind { return []event.Kind{event.Start} }

func (r *recorder) On(*event.Path, *event.Event) event.Ruling {
	*r = recorder{doubts: r.doubts, reported: r.reported[:0]}
	return event.Ruling{}
}

// withholds reports whether the doubts drop a candidate, in a run that does not show those.
func (r *recorder) withholds(doubts doubt.Set) bool {
	withheld := !r.doubts.Shows(doubt.Decide(doubts, r.doubts.Off))
	r.withheld = r.withheld || withheld
	return withheld
}

// report records a candidate, unless the path rules the event out.
func (r *recorder) report(p *event.Path, e *event.Event, c candidate) event.Ruling {
	if r.withholds(c.doubts) {
		return event.Ruling{}
	}
	var conditions event.Conditions
	if e.InCallee {
		if conditions = p.Conditions(); max(conditions.Verdict, conditions.Passable) == state.Fails || c.kind == evidence.ReleasedNull && conditions.SkipsNull {
			return event.Ruling{}
		}
	}
	if c.kind == evidence.ReleasedNull && hasSetCount(p, conditions.Open) {
		c.doubts = c.doubts.Without(doubt.Of(doubt.CWaryCleanup))
	}
	if c.release != nil {
		if matchesTwoTexts(p, c.release.Trail) {
			return event.Ruling{}
		}
		c.cause = p.Site(c.release.Site)
	}
	c.doubts.AddIf(doubt.CFailedOutput, c.blank && needsFailedOutput(p))
	c.doubts.AddIf(doubt.COtherBuild, c.blank && e.InCallee && p.Code.Function.Foreign && isForThisPlatform(p, e.Site.Inner.Function))
	c.doubts.AddIf(doubt.CLaterTurn, c.release != nil && meetsOwnLink(p))
	c.doubts.AddIf(doubt.CTestGoesOn, c.blank && testGoesOn(p))
	c.doubts.AddIf(doubt.COneCode, (c.release != nil || c.blank) && needsOneCode(p, c.release))
	c.doubts = c.doubts.Union(doubtsOfConditions(p, e, &c, &conditions)).Union(doubtsOfPath(p, e, c.release)).Without(r.doubts.Off)
	key := misuseKey{c.cause, e.Site.Expr, c.kind, doubt.Decide(c.doubts, r.doubts.Off)}
	ruling := event.Ruling{Fault: key.verdict == doubt.High}
	if c.release != nil && key.verdict != doubt.Dropped {
		ruling.Release = c.release.Term
	}
	if !slices.Contains(r.reported, key) {
		r.reported = append(r.reported, key)
		r.log.Misuses = append(r.log.Misuses, describe(p, e, &c, &conditions))
	}
	return ruling
}

func describe(p *event.Path, e *event.Event, c *candidate, conditions *event.Conditions) evidence.Misuse {
	misuse := evidence.Misuse{
		Kind: c.kind, Resource: e.How.Resource, Cause: p.Place(c.cause), Use: p.Place(e.Site), Via: conditions.Via, Doubts: c.doubts,
		Release: isCleanup(e), ErrorPath: p.Failure() != 0 || c.cause.Exit.Function != 0, Global: isGlobal(p, e),
		Borrowed: c.borrowed, InCallee: c.inCallee, NullSafe: e.How.AcceptsNull || conditions.SkipsNull,
	}
	if root := p.Terms.Get(p.Terms.Root(e.Value)); root.Kind == term.Global {
		misuse.GlobalName = p.Code.Program.GlobalName(ir.Name(root.Value))
	} else if e.Distant {
		misuse.GlobalName = p.Code.Program.GlobalName(conditions.Global)
	}
	misuse.Arguments = neededArguments(p)
	var since state.TrailID
	if c.release != nil {
		since, misuse.Resource = c.release.Trail, c.release.Resource
	}
	misuse.Steps = traceSteps(p, p.Last(), since)
	if failure := p.Failure(); failure != 0 && failure <= since {
		misuse.Before = traceSteps(p, failure, p.Step(p.Step(failure).Previous).Previous)
	}
	return misuse
}

// neededArguments returns what the path has found of the parameters, if all the function's callers are in its file.
func neededArguments(p *event.Path) (arguments []evidence.Argument) {
	if !p.Code.Function.Static || p.Code.Unit.Header {
		return nil
	}
	for f := range p.Facts() {
		if t := p.Terms.Get(f.Term); t.Kind == term.Param {
			arguments = append(arguments, evidence.Argument{Index: int32(t.Value), Values: f.Values})
		}
	}
	return arguments
}

func isCleanup(e *event.Event) bool {
	return e.How.Kind == life.Release || e.How.Kind == life.Destruction || e.How.Teardown
}

func isGlobal(p *event.Path, e *event.Event) bool { return e.Distant || p.Terms.Get(e.Value).Path != 0 }

// maxTraceSteps is how many branches a trace shows between the cause and the misuse.
const maxTraceSteps = 5

// traceSteps returns the gotos after since, each with the branch that leads to it, or else the last branches.
func traceSteps(p *event.Path, last, since state.TrailID) []trace.Step {
	var jumps, branches []trace.Step
	leadsToJump := false
	for id := last; id > since; id = p.Step(id).Previous {
		block := &p.Graph.Body.Blocks[p.Step(id).Block]
		step := trace.Step{Span: block.Span, Test: testOf(p, block.Value), Taken: p.Step(id).Taken}
		switch {
		case block.Exit == ir.Goto:
			step.Label = block.Label
			jumps, leadsToJump = append(jumps, step), true
		case block.Exit != ir.Branch || block.Value == 0 || p.Code.Expr(block.Value).Flags != 0 || p.Graph.Aborts(block.Then) || p.Graph.Aborts(block.Else):
		case leadsToJump:
			jumps, leadsToJump = append(jumps, step), false
		case len(branches) < 2:
			branches = append(branches, step)
		}
	}
	if len(jumps) == 0 {
		jumps = branches
	}
	slices.Reverse(jumps)
	return jumps[:min(len(jumps), maxTraceSteps)]
}

func testOf(p *event.Path, condition ir.ExprID) trace.Test {
	switch t := p.Code.TypeOf(condition); {
	case t.Shape != 0:
		return trace.OfPointer
	case link.IsNumber(t) && !link.IsBool(t):
		return trace.OfNumber
	}
	return trace.OfTruth
}
