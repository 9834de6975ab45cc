package checks

import (
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/names"
)

// blank finds the cleanup of what is unset or null, and the use of a null that a release or a memset left.
type blank struct{ *recorder }

func (*blank) Wants() []event.Kind { return []event.Kind{event.Use} }

func (b *blank) On(p *event.Path, e *event.Event) event.Ruling {
	object := e.Value
	if e.How.Resource != life.Descriptor {
		object = p.Terms.ObjectOf(object)
	}
	var ruling event.Ruling
	switch {
	case p.Terms.Is(object, term.Unset):
		ruling = b.onUnset(p, e, object)
	case (p.Terms.Is(object, term.Acquired|term.Failure) || p.Terms.KindOf(object) == term.Const) && p.ValuesOf(object).IsZero():
		ruling = b.onNull(p, e, object)
	case p.Terms.Is(object, term.Failure) && p.ValuesOf(object).High < 0:
		ruling = b.onErrorCode(p, e, object)
	case p.Failure() != 0 && isCleanup(e) && p.Terms.Is(object, term.Examined) && p.Terms.Is(object, term.Internal) && !isMemberOfResult(p, object) && p.ValuesOf(object).IsZero():
		ruling = b.onFoundNull(p, e, object)
	}
	if !ruling.Fault && e.How.Kind == life.Destruction {
		if held := p.Peek(e.Value); p.Terms.Is(held, term.Unset) && !p.HasCellsIn(e.Value) && isFailing(p) {
			return b.report(p, e, candidate{kind: evidence.ReleasedUnset, cause: p.Site(p.Terms.Get(held).Site), blank: true})
		}
	}
	return ruling
}

func (b *blank) onUnset(p *event.Path, e *event.Event, object term.ID) event.Ruling {
	t := p.Terms.Get(object)
	if e.How.Kind != life.Release && !e.How.Teardown || !isFailing(p) && !releasesOutput(p, e, object) || p.BehindNull(t.A) {
		return event.Ruling{}
	}
	output := releasesOutput(p, e, e.Value)
	c := candidate{kind: evidence.ReleasedUnset, cause: p.Site(t.Site), blank: !output, inCallee: output}
	c.doubts.AddIf(doubt.CUnsetLink, p.Terms.IsLink(object))
	c.doubts.AddIf(doubt.CWaryCleanup, e.How.Wary && (e.How.Kind == life.Dereference || p.Terms.IsInArray(t.A) || p.Terms.Is(p.Terms.ObjectOf(t.A), term.Acquired) && p.Terms.KindOf(t.A) != term.Field))
	c.doubts.AddIf(doubt.COtherBuild, isSetInOtherBuild(p, c.cause) || failsInOtherBuild(p))
	return b.report(p, e, c)
}

func (b *blank) onNull(p *event.Path, e *event.Event, object term.ID) event.Ruling {
	t, how := p.Terms.Get(object), e.How
	cause, dereference := p.Site(t.Site), how.Kind == life.Dereference
	switch {
	case how.Resource == life.Descriptor:
		if how.Kind == life.Release && t.Is(term.ZeroFill) && isFailing(p) {
			return b.report(p, e, candidate{kind: evidence.ClosedZero, cause: cause, blank: true})
		}
		return event.Ruling{}
	case dereference && t.Is(term.Wiped):
		return b.report(p, e, candidate{kind: evidence.PointerWiped, cause: cause})
	case dereference && t.Is(term.Cleared):
		c := candidate{kind: evidence.UsedAfterClearing, cause: cause}
		c.doubts.AddIf(doubt.CClearedAndEmpty, how.Wary || len(p.Graph.Loops) > 0 && p.Terms.IsInArray(e.Value))
		c.doubts.AddIf(doubt.CWouldCrash, p.Failure() == 0 && !p.InShutdown && !names.IsCShutdown(p.Code.Function.Name.String()) && !e.Distant && (p.Site(t.Site).Inner.Function != 0 || isTest(p)))
		if ruling := b.report(p, e, c); ruling.Fault {
			return ruling
		}
	}
	if !needsObject(how) || t.Site == 0 || !isFailing(p) || t.Kind != term.Const && !t.Is(term.Examined) {
		return event.Ruling{}
	}
	c := candidate{kind: evidence.ReleasedNull, cause: cause, blank: true}
	c.doubts.AddIf(doubt.COtherBuild, isSetInOtherBuild(p, cause))
	c.doubts.AddIf(doubt.CEmptyArray, dereference && t.Kind == term.Const && !e.InCallee && p.Graph.InLoop(p.Block) && p.Terms.KindOf(e.Value) != term.Field)
	c.doubts.AddIf(doubt.CAskedOf, isAskedOf(p, object))
	c.doubts.AddIf(doubt.CWaryCleanup, how.Wary)
	return b.report(p, e, c)
}

// onFoundNull is for any other value that a call has given, and that the path has found to be null. A test of what
// the function was passed may be mere caution.
func (b *blank) onFoundNull(p *event.Path, e *event.Event, object term.ID) event.Ruling {
	if e.How.Resource == life.Descriptor || !needsObject(e.How) || !isFailing(p) {
		return event.Ruling{}
	}
	for id := p.Last(); id != 0; id = p.Step(id).Previous {
		if step := p.Step(id); step.Tested == object {
			if !p.Decides(id) && !leadsToGoto(p, step) {
				break
			}
			c := candidate{kind: evidence.ReleasedNull, cause: trace.Site{Block: int32(step.Block) + 1}, blank: true}
			c.doubts.AddIf(doubt.CAskedOf, isAskedOf(p, object))
			c.doubts.AddIf(doubt.CWaryCleanup, e.How.Wary)
			return b.report(p, e, c)
		}
	}
	return event.Ruling{}
}

// isMemberOfResult reports whether the value lay in a record that a call gave. A test of that is mere caution too.
func isMemberOfResult(p *event.Path, value term.ID) bool {
	t := p.Terms.Get(value)
	return t.Kind == term.Load && p.Terms.KindOf(t.A) == term.Field && p.Terms.KindOf(p.Terms.ObjectOf(t.A)) != term.Local && t.B == 0
}

func leadsToGoto(p *event.Path, step state.TrailStep) bool {
	block := &p.Graph.Body.Blocks[step.Block]
	next := block.Else
	if step.Taken {
		next = block.Then
	}
	return p.Graph.Body.Blocks[next].Exit == ir.Goto
}

// isAskedOf reports whether the path is here because of an answer of unknown code, which has been asked about the value.
func isAskedOf(p *event.Path, value term.ID) bool {
	for id := p.Last(); id != 0 && p.Terms.Is(value, term.AskedOf); id = p.Step(id).Previous {
		if step := p.Step(id); step.Tested == value {
			return false
		} else if p.Terms.Get(step.Tested).Op == ir.OpCall && p.Decides(id) {
			return true
		}
	}
	return false
}

func needsObject(how life.Access) bool {
	return (how.Kind == life.Release || how.Kind == life.Destruction) && !how.AcceptsNull || how.Kind == life.Dereference && how.Teardown
}

// onErrorCode is for a pointer in which a creator has encoded its failure.
func (b *blank) onErrorCode(p *event.Path, e *event.Event, object term.ID) event.Ruling {
	site := p.Terms.Get(object).Site
	if site == 0 || !isFailing(p) || !e.How.Teardown && (e.How.Kind != life.Release || e.How.Resource != life.Memory) ||
		p.Code.TypeOf(p.Site(site).Expr).Outer() != ir.Pointer {
		return event.Ruling{}
	}
	return b.report(p, e, candidate{kind: evidence.ReleasedErrorCode, cause: p.Site(site)})
}

// releasesOutput reports whether a callee that fails releases what an out-parameter held, which is a variable that nobody set.
func releasesOutput(p *event.Path, e *event.Event, value term.ID) bool {
	t := p.Terms.Get(value)
	return e.How.Failing && e.How.Kind == life.Release && p.IsSure() && t.Is(term.Unset) && t.Kind == term.Load && p.Terms.KindOf(t.A) == term.Local
}
