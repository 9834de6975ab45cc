package checks

import (
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/names"
)

// joined records the memory and the locks of an object that are gone by the time its thread is joined.
type joined struct{ *recorder }

func (*joined) Wants() []event.Kind { return []event.Kind{event.Use} }

func (j *joined) On(p *event.Path, e *event.Event) event.Ruling {
	call := p.Code.Expr(e.Site.Expr)
	if !p.HasMarks() || e.How.Kind != life.Release || e.How.Resource != life.Handle || call.Op != ir.OpCall || !names.JoinsCThread(p.Code.Expr(p.Code.Callee(call)).Name().String()) {
		return event.Ruling{}
	}
	thread, isField := fieldOf(p, e.Value)
	for m := range p.Marks() {
		gone, isPart := partOf(p, &m)
		if isField && isPart && isOfOneObject(p, gone, thread) && isGoneBefore(p, &m, e) {
			j.log.Joins = appendPair(j.log.Joins, p, &m, e, evidence.SlotPair{First: gone.slot, Second: thread.slot})
		}
	}
	return event.Ruling{}
}

// partOf returns the field of freed memory, or of a destroyed lock. Closing a descriptor is a way to wake a thread.
func partOf(p *event.Path, m *state.Mark) (field, bool) {
	if lock := p.Terms.Get(m.Term); m.Status == life.Destroyed {
		return field{lock.A, lock.Slot}, lock.Kind == term.Field && m.Resource == life.Lock
	}
	freed, isField := fieldOf(p, m.Term)
	return freed, isField && m.Status == life.Released && m.Resource == life.Memory
}

// isOfOneObject reports whether two records are reached from one root, and the first is not one of several of its kind.
func isOfOneObject(p *event.Path, gone, thread field) bool {
	if gone.object == thread.object {
		return true
	}
	holder, isHeld := fieldOf(p, gone.object)
	return p.Terms.Root(gone.object) == p.Terms.Root(thread.object) && gone.slot.Record != thread.slot.Record && (!isHeld || onlyPointee(p, holder.slot) != 0)
}
