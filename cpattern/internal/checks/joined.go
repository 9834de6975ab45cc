package checks

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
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
		gone, isPart := fieldOf(p, m.Term)
		if lock := p.Terms.Get(m.Term); m.Status == life.Destroyed {
			gone, isPart = field{lock.A, lock.Slot}, lock.Kind == term.Field && m.Resource == life.Lock
		} else if m.Status != life.Released || m.Resource != life.Memory { // closing a descriptor is a way to wake the thread
			continue
		}
		pair := evidence.SlotPair{First: gone.slot, Second: thread.slot, Resource: m.Resource}
		if isField && isPart && p.Terms.Root(gone.object) == p.Terms.Root(thread.object) && m.Grounds() && p.IsCertain(&m) && !p.IsAbsent(m.Term, m.Resource) &&
			!slices.ContainsFunc(j.log.Joins, func(old evidence.SlotPair) bool { return old.First == pair.First && old.Second == pair.Second }) {
			pair.FirstPlace, pair.SecondPlace = p.Keep(p.Site(m.Site)), p.Keep(e.Site)
			j.log.Joins = append(j.log.Joins, pair)
		}
	}
	return event.Ruling{}
}
