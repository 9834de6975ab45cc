package checks

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/names"
)

// released finds the use, or the second release, of what the path has ended.
type released struct {
	*recorder
	loans []term.ID // results that point into an argument
}

func (*released) Wants() []event.Kind { return []event.Kind{event.Start, event.Borrow, event.Use} }

func (r *released) On(p *event.Path, e *event.Event) (ruling event.Ruling) {
	switch {
	case e.Kind == event.Start:
		r.loans = r.loans[:0]
	case e.Kind == event.Borrow:
		r.loans = append(r.loans, e.Value)
	case p.HasMarks():
		for m := range p.MarksThat(func(m *state.Mark) bool { return m.Closing || m.Status.Ended() && p.Terms.Inside(e.Value, m.Term) }) {
			if m.Closing && m.Grounds() && e.How.Kind == life.Release && !e.InCallee && p.Terms.Inside(m.Term, e.Value) {
				return r.report(p, e, candidate{kind: evidence.FreedWhileClosing, release: &m})
			}
			if !m.Status.Ended() || m.Reported || !p.Terms.Inside(e.Value, m.Term) {
				continue
			}
			if next := r.judge(p, e, m); next.Fault {
				return next
			} else if ruling.Release == 0 {
				ruling = next
			}
		}
	}
	return ruling
}

// judge is for a use of what m has ended, or of a part of it.
func (r *released) judge(p *event.Path, e *event.Event, m state.Mark) event.Ruling {
	if !p.IsCertain(&m) && !gaveUpOwnReference(p, e, &m) && !comesBeforeTest(p, e, &m) || p.IsAbsent(m.Term, m.Resource) {
		return event.Ruling{}
	}
	c := misuseOf(e, &m)
	if c.kind == 0 {
		return event.Ruling{}
	}
	c.release, c.borrowed = &m, r.isBorrowed(p, e.Value, &m)
	c.doubts.AddIf(doubt.CRetryLoop, p.InCondition && p.Site(m.Site).Expr == e.Site.Expr)
	return r.report(p, e, c)
}

// gaveUpOwnReference reports whether a destructor reads through a pointer whose reference its object held, and has dropped.
// Its caller holds only the object, so nothing says that another reference is left.
func gaveUpOwnReference(p *event.Path, e *event.Event, m *state.Mark) bool {
	if held := p.Terms.Get(m.Term); m.Certainty != life.Guarded || m.Status != life.Released || e.InCallee || e.How.Kind != life.Dereference ||
		held.Kind != term.Load || p.Terms.KindOf(p.Terms.ObjectOf(held.A)) != term.Param || !names.CHintsIn(p.Code.Function.Name.String()).Has(names.HintFinal) {
		return false
	}
	open := p.Unsettled(m)
	if len(open) != 1 || p.Judge(open[0]) != state.Open {
		return false
	}
	count := p.Terms.Get(open[0].Term)
	return count.Kind == term.Load && names.IsReferenceCount(count.Slot.Name.String()) && p.Terms.Inside(count.A, m.Term)
}

// comesBeforeTest reports whether the function keeps the result of a callee that releases on failure, and itself goes through the object before it looks.
func comesBeforeTest(p *event.Path, e *event.Event, m *state.Mark) bool {
	if m.Certainty != life.Pending || m.Counted || e.InCallee || e.How.Kind != life.Dereference || p.Site(m.Site).Exit.Function == 0 || m.Trail != p.Last() {
		return false
	}
	for c := range p.Cells() {
		if c.Value == m.Result && p.Terms.KindOf(c.Address) == term.Local {
			return true
		}
	}
	return false
}

// misuseOf returns a candidate of no kind for a use that the status allows.
func misuseOf(e *event.Event, m *state.Mark) (c candidate) {
	same, how := e.Value == m.Term, e.How
	switch m.Status {
	case life.Released:
		switch {
		case (m.Resource == life.Descriptor) != (how.Resource == life.Descriptor), m.HeadOnly && (!same || e.InCallee):
		case same && how.Kind == life.Release:
			c.kind = evidence.ReleasedTwice
		default:
			c.kind = evidence.UsedAfterRelease
			c.doubts.AddIf(doubt.CMappingPieces, m.Resource == life.Mapping && how.Kind == life.Release)
		}
	case life.Destroyed:
		if same && how.Kind == life.Destruction && (m.Resource == life.Lock || how.Once) {
			c.kind = evidence.ReleasedTwice
		} else if same && how.Kind == life.LockUse {
			c.kind = evidence.UsedAfterRelease
		}
	case life.Dropped:
		if !same && m.Resource == life.Library {
			c.kind = evidence.UsedAfterRelease
		} else if same && how.Kind == life.Release {
			c.kind = evidence.ReleasedTwice
		}
	case life.Orphaned:
		if same && how.Kind != life.Dereference && (!m.InPlace || how.Resource != life.Memory) {
			c.kind = evidence.ParentReleased
		}
	default:
	}
	return c
}

func (r *released) isBorrowed(p *event.Path, target term.ID, m *state.Mark) bool {
	return target != m.Term && (m.Resource == life.Library || m.Resource == life.Stream || m.Resource == life.Handle) &&
		slices.ContainsFunc(r.loans, func(loan term.ID) bool { return p.Terms.Inside(target, loan) })
}
