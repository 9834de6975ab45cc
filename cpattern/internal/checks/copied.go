package checks

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// copied finds a function that duplicates a record, and on a failure releases a pointer that the copy still shares with the original.
type copied struct {
	*recorder
	copies []shallowCopy
}

type shallowCopy struct{ object, source term.ID }

func (*copied) Wants() []event.Kind { return []event.Kind{event.Start, event.Copy, event.Return} }

func (c *copied) On(p *event.Path, e *event.Event) event.Ruling {
	switch e.Kind {
	case event.Start:
		c.copies = c.copies[:0]
	case event.Copy:
		c.copies = append(c.copies, shallowCopy{e.Value, e.Other})
	case event.Return:
		for _, made := range c.copies {
			if p.IsMarked(made.object) && !p.IsMarked(made.source) {
				return c.onDiscarded(p, e, made.source)
			}
		}
	}
	return event.Ruling{}
}

func (c *copied) onDiscarded(p *event.Path, e *event.Event, source term.ID) event.Ruling {
	for m := range p.Marks() {
		if t := p.Terms.Get(m.Term); m.Status == life.Released && !m.Reported && t.Kind == term.Load && p.Terms.Get(t.A).A == source &&
			p.IsCertain(&m) && !p.IsAbsent(m.Term, m.Resource) && p.Peek(t.A) == m.Term && isFailing(p) && getsItsOwn(p, p.Terms.Get(t.A).Slot) {
			return c.report(p, e, candidate{kind: evidence.ReleasedShared, release: &m})
		}
	}
	return event.Ruling{}
}

// getsItsOwn reports whether the function sets that field anywhere. If it does not, it may be moving the record.
func getsItsOwn(p *event.Path, field link.Slot) bool {
	return slices.ContainsFunc(p.Code.Code.Exprs, func(e ir.Expr) bool {
		if e.Op != ir.OpAssign && e.Op != ir.OpAddr {
			return false
		}
		slot, named := p.Code.Slot(e.X)
		return named && slot == field && (e.Op == ir.OpAddr || p.Code.Expr(p.Code.Uncast(e.Y)).Op != ir.OpInt)
	})
}
