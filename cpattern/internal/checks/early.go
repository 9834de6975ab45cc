package checks

import (
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
)

// early finds a lock in a new object that an error path destroys, having skipped what initializes it on other paths.
type early struct {
	*recorder
	initializations []placeAt
	destructions    []earlyDestruction
}

type placeAt struct {
	place term.ID
	site  trace.Site
}

type earlyDestruction struct {
	placeAt
	steps  []trace.Step
	doubts doubt.Set
	// firstFailure is where the path first went wrong.
	firstFailure ir.Span
}

// maxDestructions bounds those that are kept of one function.
const maxDestructions = 96

func (*early) Wants() []event.Kind {
	return []event.Kind{event.Start, event.Initialize, event.Destroy, event.Done}
}

func (c *early) On(p *event.Path, e *event.Event) event.Ruling {
	switch e.Kind {
	case event.Start:
		c.initializations, c.destructions = c.initializations[:0], c.destructions[:0]
	case event.Initialize:
		c.initializations = append(c.initializations, placeAt{e.Value, e.Site})
	case event.Destroy:
		c.onDestroy(p, e)
	case event.Done:
		for _, d := range c.destructions {
			c.pair(p, d)
		}
	}
	return event.Ruling{}
}

func (c *early) onDestroy(p *event.Path, e *event.Event) {
	if p.Terms.KindOf(p.Terms.ObjectOf(e.Value)) != term.Fresh || !p.IsUntouched(e.Value) || !isFailing(p) || len(c.destructions) >= maxDestructions {
		return
	}
	d := earlyDestruction{placeAt: placeAt{e.Value, e.Site}}
	if d.doubts.AddIf(doubt.CBehindFlag, isBehindFlag(p)); c.withholds(d.doubts) {
		return
	}
	d.steps = traceSteps(p, p.Last(), 0)
	for id := p.Last(); id != 0; id = p.Step(id).Previous {
		if block := &p.Graph.Body.Blocks[p.Step(id).Block]; p.Step(id).Failure || block.Exit == ir.Goto {
			d.firstFailure = block.Span
		}
	}
	c.destructions = append(c.destructions, d)
}

// pair records the destruction if some other path initializes the lock.
func (c *early) pair(p *event.Path, d earlyDestruction) {
	for _, made := range c.initializations {
		// With no failure before it, a macro's initialization was skipped only under another of its definitions.
		if call := p.Code.Expr(made.site.Expr); made.place == d.place && (call.Flags&ir.FromMacro == 0 || d.firstFailure.Start < call.Span.End) {
			c.log.Misuses = append(c.log.Misuses, evidence.Misuse{
				Kind: evidence.NeverInitialized, Resource: life.Lock, Release: true, ErrorPath: true,
				Cause: p.Place(made.site), Use: p.Place(d.site), Steps: d.steps, Doubts: d.doubts.Without(c.doubts.Off),
			})
			return
		}
	}
}

// isBehindFlag reports whether the path is here because a field was found set, which may stand for the initialization.
func isBehindFlag(p *event.Path) bool {
	step := p.Step(p.Last())
	return step.Taken && !step.Failure && !p.Graph.LeavesLoop(step.Block) && p.Terms.Get(step.Tested).Slot.Record != 0 && p.Decides(p.Last())
}
