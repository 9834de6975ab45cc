package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// judgeCall returns the verdict on a callee's guards, and leaves those still open in openBuffer.
func (a *Analyzer) judgeCall(s *state, call *instance, guards []Guard) verdict {
	a.openBuffer = a.openBuffer[:0]
	worst := holds
	for _, guard := range guards {
		translated := fact{a.translate(s, call, guard.Term), guard.Values}
		v := a.judge(s, translated)
		if v == fails {
			return fails
		}
		if v != holds {
			a.openBuffer = append(a.openBuffer, translated)
		}
		worst = max(worst, v)
	}
	return worst
}

// judgeMisuse says how far the conditions of a callee's access stand in the way of a report.
func (a *Analyzer) judgeMisuse(s *state, use *access, h hazard) verdict {
	v := max(use.assumed, a.judgeCall(s, use.call, use.guards))
	if v != fails && use.Wary && (h.kind == ReleasedNull || h.kind == ReleasedUnset && use.Kind == dereference) {
		return forgotten
	}
	if v == fails || v == holds || use.assumed == forgotten {
		return v
	}
	// The more conditions a distant use waits on, the likelier it is that one of them stands for the release.
	if use.Kind != release && len(a.openBuffer) > maxOpenGuards {
		return forgotten
	}
	blank := h.kind >= ReleasedUnset && h.kind != PointerWiped && !a.releasesOutput(s, use, use.target)
	for _, guard := range a.openBuffer {
		switch {
		case a.mentions(guard.term, use.target), blank && a.isGarbage(guard.term):
			// A test of the value itself protects nothing: a released pointer is not null.
		case a.judge(s, guard) == forgotten:
			return forgotten
		case blank, use.Kind == release && guard.values == positive:
			// Cleanup is mostly told what to skip, by a flag or by a count of the elements that are live.
			return forgotten
		case use.Kind == release && h.mark != nil && a.isChosenByFlag(s, h.mark, use, guard):
			return forgotten
		}
	}
	return open
}

// isChosenByFlag reports whether a function releases something itself, with nothing amiss, and then calls a
// destructor that releases it only under some flag. The function's author is taken to know that flag.
func (a *Analyzer) isChosenByFlag(s *state, cause *mark, use *access, guard fact) bool {
	t := a.term(guard.term)
	return s.failure == 0 && a.sites[cause.site].inner.Function == 0 && !a.mentions(use.target, guard.term) && (t.Op == ir.OpAnd || t.Kind == kindLoad && guard.values == nonzero)
}

func (a *Analyzer) report(s *state, use *access, h hazard) {
	v := a.judgeMisuse(s, use, h)
	if v == fails {
		return
	}
	cause := a.sites[h.cause]
	misuse := Misuse{
		Kind: h.kind, Resource: use.Resource, Release: use.Kind == release || use.Kind == destruction || use.Teardown,
		Via: use.via, ErrorPath: s.failure != 0 || cause.exit.Function != 0,
		Global: use.via != nil || a.term(use.target).path != 0,
	}
	misuse.NullSafe = use.AcceptsNull || slices.ContainsFunc(use.guards, func(g Guard) bool {
		return use.call.memo[g.Term] == use.target && !g.Values.has(0)
	})
	misuse.InCallee = h.kind == ReleasedUnset && a.releasesOutput(s, use, use.target)
	if root := a.term(a.root(use.target)); root.Kind == kindGlobal {
		misuse.GlobalName = a.program.GlobalName(ir.Name(root.Value))
	}
	var since trailID
	if m := h.mark; m != nil {
		since, misuse.Resource = m.trail, m.resource
		misuse.Borrowed = a.isBorrowed(use.target, m)
	}
	misuse.Doubtful = v == forgotten || a.isUnlikely(s, h.mark, use) ||
		h.kind == UsedAfterClearing && !misuse.Global && use.call != nil && !misuse.Release
	if h.mark != nil && !misuse.Doubtful {
		// The rest of what the same call released would only give echoes of this finding.
		for i := range s.marks {
			m := &s.marks[i]
			m.reported = m.reported || m == h.mark || m.status.ended() && m.tick == h.mark.tick && a.sites[m.site].expr == cause.expr
		}
	}
	key := misuseKey{h.cause, use.site.expr, h.kind, misuse.Doubtful}
	if slices.Contains(a.reported, key) {
		return
	}
	a.reported = append(a.reported, key)
	misuse.Cause, misuse.Use, misuse.Steps = a.event(cause), a.event(use.site), a.traceSteps(s.trail, since)
	if s.failure != 0 && s.failure <= since {
		before := a.trail[s.failure].previous
		misuse.Before = a.traceSteps(s.failure, a.trail[before].previous)
	}
	a.result.Misuses = append(a.result.Misuses, misuse)
}

// isGarbage reports whether the term is computed from something that is unset, or that lies behind a null pointer.
func (a *Analyzer) isGarbage(id TermID) bool {
	t := a.term(id)
	return t.is(flagUnset) || t.Kind == kindLoad && a.isNull(a.term(t.A).object) || t.is(flagFailure) ||
		t.Kind >= kindLoad && (a.isGarbage(t.A) || t.Kind == kindOperation && a.isGarbage(t.B))
}

type misuseKey struct {
	cause    siteID
	use      ir.ExprID
	kind     MisuseKind
	doubtful bool
}

func (a *Analyzer) isBorrowed(target TermID, m *mark) bool {
	return target != m.term && (m.resource == Library || m.resource == Stream || m.resource == Handle) &&
		slices.ContainsFunc(a.loans, func(loan TermID) bool { return a.inside(target, loan) })
}
