package checks

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/names"
)

// gated records the functions that are called through a table by code which answers their failure itself:
// it runs the table's destructor only after a success, takes the table from the object, or just gives the storage back.
// What such a function leaves dangling when it fails is not seen by the table's destructor.
type gated struct {
	*recorder
	calls []dispatched
}

// dispatched is a call through a table, and what later calls with the same object have shown.
type dispatched struct {
	expr    ir.ExprID
	object  term.ID
	table   ir.Name
	gates   bool // some later call depends on its result
	ungated bool
}

func (*gated) Wants() []event.Kind {
	return []event.Kind{event.Start, event.Dispatch, event.Return, event.Done}
}

func (g *gated) On(p *event.Path, e *event.Event) event.Ruling {
	switch e.Kind {
	case event.Start:
		g.calls = g.calls[:0]
	case event.Dispatch:
		g.onDispatch(p, e)
	case event.Return:
		g.onReturn(p)
	case event.Done:
		for _, c := range g.calls {
			if (!c.gates || c.ungated) && !dropsTable(p, c.expr) {
				continue
			}
			for _, function := range p.Code.ClassOf(p.Code.Callee(p.Code.Expr(c.expr))).Functions {
				g.log.Gated = append(g.log.Gated, function.Key)
			}
		}
	}
	return event.Ruling{}
}

func (g *gated) onDispatch(p *event.Path, e *event.Event) {
	slot, _ := p.Code.Slot(p.Code.Callee(p.Code.Expr(e.Site.Expr)))
	if slot.Record == 0 {
		return
	}
	for i := range g.calls {
		if c := &g.calls[i]; c.expr != e.Site.Expr && c.object == e.Value && c.table == slot.Record && names.IsCTeardown(slot.Name.String()) {
			decided := isDecidedBy(p, c.expr)
			c.gates, c.ungated = c.gates || decided, c.ungated || !decided || isAfterFailure(p, c.expr) && !names.FreesStorage(slot.Name.String())
		}
	}
	if !slices.ContainsFunc(g.calls, func(c dispatched) bool { return c.expr == e.Site.Expr }) {
		g.calls = append(g.calls, dispatched{expr: e.Site.Expr, object: e.Value, table: slot.Record})
	}
}

// onReturn is for a failure that is answered by giving the object straight to the allocator.
func (g *gated) onReturn(p *event.Path) {
	for i := range g.calls {
		c := &g.calls[i]
		if m, marked := p.Mark(c.object); marked && m.Resource == life.Memory && p.Terms.Is(c.object, term.Acquired) && m.Trail == testOfResult(p, c.expr) && m.Trail != 0 {
			c.gates = c.gates || p.Site(m.Site).Inner.Function == 0
		}
	}
}

// testOfResult returns the last branch on what a call returned, or 0.
func testOfResult(p *event.Path, call ir.ExprID) state.TrailID {
	for id := p.Last(); id != 0; id = p.Step(id).Previous {
		if p.Terms.IsResultOf(p.Step(id).Tested, call) {
			return id
		}
	}
	return 0
}

func isDecidedBy(p *event.Path, call ir.ExprID) bool {
	test := testOfResult(p, call)
	return test != 0 && p.Decides(test)
}

// isAfterFailure reports whether the path has found the call's result not to be 0.
func isAfterFailure(p *event.Path, call ir.ExprID) bool {
	step := p.Step(testOfResult(p, call))
	condition := p.Code.Expr(p.Graph.Body.Blocks[step.Block].Value)
	return step.Taken != (condition.Op == ir.OpEq || condition.Op == ir.OpGe)
}

// dropsTable reports whether, after a call through an object's table, the function can set the pointer to that table to null.
func dropsTable(p *event.Path, call ir.ExprID) bool {
	member := p.Code.Expr(p.Code.Callee(p.Code.Expr(call)))
	return member.Op == ir.OpArrow && p.Code.Expr(member.X).Op == ir.OpArrow && slices.ContainsFunc(p.Code.Code.Exprs[call:], func(e ir.Expr) bool {
		return e.Op == ir.OpAssign && p.Code.IsZero(e.Y) && p.Code.SameExpr(e.X, member.X)
	})
}
