package checks

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/custody"
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
)

// leak finds a resource that a path neither releases nor hands on. The less is known of where it
// came from, the more the function's other paths must show that it was meant to be released.
type leak struct{ *returns }

func (*leak) Wants() []event.Kind { return []event.Kind{event.Done} }

func (l *leak) On(p *event.Path, _ *event.Event) event.Ruling {
	l.eachHeld(p, false, func(path *homecoming, index int, f *fates) {
		h := &path.holdings[index]
		owner := ownerOf(path, h)
		if !wasAcquired(p, h, f) || owner != nil && owner.Fate == life.Held || !wasMeantToGo(p, path, h, f) {
			return
		}
		found := evidence.Leak{Resized: h.Key == custody.Resized, Unpaired: f.release == nil && h.Origin == life.Named, Never: f.isNever(p, h)}
		// Little is known of what a callee leaves in a field, so the object must be gone, or another path must release it.
		if custody.IsFilling(h) {
			if found.Unpaired = false; owner == nil && f.release == nil || !path.fails(p, h) && !path.isEarly(p, f) {
				return
			}
		}
		if found.Lent = borrowers(p, h.Loans&^f.harmless); slices.Contains(found.Lent, 0) || len(found.Lent) > maxLoans {
			return
		}
		if found.Parented = found.Unpaired && custody.HasParent(p.Code, h.Call); found.Parented && !f.givenAway && !slices.Contains(borrowers(p, f.kept), 0) {
			return // its parent is likely to own it
		}
		found.Doubts.AddIf(doubt.CNamelessResult, found.Never && !found.Resized && isNameless(p, h))
		found.Doubts.AddIf(doubt.CGuessedOutput, h.Origin == life.Opaque && h.Result != 0 && !isProjects(p, h.Call))
		if found.Resized && h.Watched && !testsResultOf(p, &path.stories[index], h.Call) {
			return // it goes on as if all were well, and crashes first
		}
		if owner != nil && h.Watched {
			found.Container = p.Place(trace.Site{Expr: owner.End})
		}
		l.accuse(p, path, index, f, found)
	})
	l.noteCustoms(p)
	return event.Ruling{}
}

// maxLoans is to how many parameters a resource may have gone that only other functions can show not to keep it.
const maxLoans = 6

func wasMeantToGo(p *event.Path, path *homecoming, h *state.Holding, f *fates) bool {
	temporary := (f.onPlainSuccess || f.onSuccess && h.Origin == life.Owned) && !f.handedOn
	mayFail := p.Failures == (term.ValueSet{}) || !path.results.Excludes(p.Failures)
	switch {
	case h.Origin == life.Opaque:
		return temporary && h.Loans&^f.harmless == 0 && (path.fails(p, h) || path.isEarly(p, f) || path.gaveUp(h))
	case h.Locked && h.Watched:
		return f.release != nil && path.fails(p, h) // otherwise it stays open to keep the lock
	case f.release == nil && (h.Resource == life.Library || h.Resource == life.Mapping && !f.givenAway):
		return false // those are often meant to stay
	case f.release == nil && !f.givenAway:
		// A descriptor may be left open on purpose, as for a lock on its file.
		return mayFail && p.Failures != (term.ValueSet{}) || h.Proven && h.Resource != life.Descriptor
	case h.Resource == life.Descriptor && !f.onSuccess && !f.givenAway:
		return path.fails(p, h) || path.gaveUp(h) // only failures close it, so it is meant to stay open
	case h.Resource == life.Library, h.Key == custody.Resized:
		return path.fails(p, h) || h.Key == custody.Resized && path.gaveUp(h)
	}
	return temporary || path.fails(p, h) || mayFail && (h.Origin == life.Owned || h.Loans == 0 && f.release != nil || path.gaveUp(h))
}

// isNever reports whether no path releases it, hands it on, gives it to a function that is seen to keep it, or loses track of it.
func (f *fates) isNever(p *event.Path, h *state.Holding) bool {
	return f.release == nil && !f.givenAway && !slices.Contains(borrowers(p, f.kept), 0) && !slices.Contains(p.Lost, h.Call)
}

// borrowers returns who got the loans.
func borrowers(p *event.Path, loans uint64) (found []ir.Name) {
	for i, loan := range p.Loans {
		if loans>>i&1 != 0 {
			found = appendNew(found, loan.Borrower)
		}
	}
	return found
}

// noteCustoms records what the function shows of code out of sight: whose results it releases, and who only borrows.
func (l *leak) noteCustoms(p *event.Path) {
	var returned, kept uint64
	for _, path := range l.paths {
		for i := range path.holdings {
			h := &path.holdings[i]
			isOwn := (h.Origin == life.Named || h.Origin == life.Owned && isProjects(p, h.Call)) && !custody.IsFilling(h)
			if h.Fate == life.GivenBack && isOwn {
				l.log.Creators = appendNew(l.log.Creators, p.Place(trace.Site{Expr: h.Call}).Callee)
			}
			if h.Fate == life.Held && isOwn && h.Loans == 0 && !path.results.Within(p.Failures) {
				l.log.Pools = appendNew(l.log.Pools, p.Place(trace.Site{Expr: h.Call}).Callee)
			}
			switch {
			case path.results.Within(p.Failures) || h.Origin == life.Opaque:
			case h.Fate == life.GivenBack && path.isPlainSuccess(p, h):
				returned |= h.Loans
			case h.Fate == life.Held && h.Loans&state.Surrendered == 0:
				kept |= h.LastLoan
			}
		}
	}
	l.log.Pools = slices.DeleteFunc(l.log.Pools, func(creator ir.Name) bool { return slices.Contains(l.log.Creators, creator) })
	l.log.Borrowers, l.log.Keepers = borrowers(p, returned&^kept&^state.Surrendered), borrowers(p, kept&^returned)
}

// isProjects reports whether the call is of a function of the project, and not of one with a model.
func isProjects(p *event.Path, call ir.ExprID) bool {
	callee := p.Code.Symbol(p.Code.Callee(p.Code.Expr(call)))
	return callee != nil && callee.Function != nil && callee.Model == nil
}

func ownerOf(path *homecoming, h *state.Holding) *state.Holding {
	if i := slices.IndexFunc(path.holdings, func(owner state.Holding) bool { return owner.Value == h.Owner }); h.Owner != 0 && i >= 0 {
		return &path.holdings[i]
	}
	return nil
}

// wasAcquired reports whether the call can be trusted to have succeeded on the path.
func wasAcquired(p *event.Path, h *state.Holding, f *fates) bool {
	switch {
	case h.Key == custody.Paired:
		return h.Outcomes.Excludes(term.Negative)
	case h.Result == 0:
		return h.Proven || h.Origin == life.Owned
	case f.outcomes.Empty():
		return h.Proven && h.Origin == life.Owned
	}
	return f.showsSuccess(h) && (h.Proven || h.Origin == life.Owned && h.Outcomes != term.AnyValue && p.Terms.Is(h.Value, term.Acquired))
}

// isNameless reports whether the value went straight into another call, or into a variable of a type that is out of sight.
func isNameless(p *event.Path, h *state.Holding) bool {
	if h.Home == 0 && h.Declared == 0 {
		return true
	}
	t := p.Code.TypeOf(h.Home)
	if h.Declared != 0 {
		t = p.Code.Expand(p.Code.Locals[h.Declared-1].Type)
	}
	return h.Origin != life.Owned && t.Kind == ir.Typedef && t.Shape == 0 && h.Resource != life.Descriptor
}

func testsResultOf(p *event.Path, told *story, call ir.ExprID) bool {
	return slices.ContainsFunc(told.branches, func(step state.TrailStep) bool {
		t := p.Terms.Get(step.Tested)
		return t.Kind == term.Fresh && t.Value>>16 == term.ExprKey(call)
	})
}
