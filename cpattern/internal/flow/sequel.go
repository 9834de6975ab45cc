package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// A function takes different entry values to be different objects. Where it uses one after it has
// released another, its summary says so, and a caller that passes the same object for both is told.

const (
	maxSequels, maxEarlier = 16, 16
	// maxSequelLoads leaves out values that lie so deep that no caller is seen to know them.
	maxSequelLoads = 2
)

// sequel is a need that comes after releases of other entry values.
type sequel struct {
	need
	after []state.Mark
}

func (tr *tracker) mayHaveAlias(value term.ID) bool {
	t := tr.terms.At(value)
	return t.FromEntry() && t.Is(term.OfParam) && t.Loads <= maxSequelLoads && (t.Kind == term.Param || t.Kind == term.Load)
}

// requireApart keeps the first use of an entry value that follows the release of others, with which the path has not compared it.
func (tr *tracker) requireApart(s *state.State, use *access) {
	if len(s.Marks) == 0 || len(tr.sequels) >= maxSequels || use.Kind > life.Release {
		return
	}
	target := tr.neededBy(use)
	if !tr.mayHaveAlias(target) || s.Mark(target) != nil || !s.IsSure() || s.IsAbsent(target, use.Resource) ||
		slices.ContainsFunc(tr.sequels, func(old sequel) bool { return old.target == target && old.Kind == use.Kind }) {
		return
	}
	// Having been unlinked, an item is not among those that are released along its list.
	if slices.ContainsFunc(s.Cells, func(c state.Cell) bool { return tr.terms.IsBeyond(c.Address, target) }) {
		return
	}
	var after []state.Mark
	for _, m := range s.Marks {
		if m.Status == life.Released && m.Grounds() && s.IsCertain(&m) && m.Pointer == 0 && tr.mayHaveAlias(m.Term) && len(after) < maxEarlier &&
			(m.Resource == life.Descriptor) == (use.Resource == life.Descriptor) && !tr.terms.IsBeyond(m.Term, target) && !tr.mayHaveCompared(s, m.Term, target) &&
			(tr.space.SiteAt(m.Site).Inner.Function == 0 || !tr.isListed(target)) {
			after = append(after, m)
		}
	}
	if len(after) > 0 && tr.translator.judgeCall(s, use.call, use.guards) < state.Forgotten {
		tr.sequels = append(tr.sequels, sequel{need{Access: use.Access, target: target, site: use.site, guards: s.SaveGuards(tr.translator.openBuffer)}, after})
	}
}

// isListed reports whether the value was found in a field that points to a record with a link to its like.
// A destructor that has been given such an item has taken it out of there.
func (tr *tracker) isListed(value term.ID) bool {
	if tr.terms.KindOf(value) != term.Load {
		return false
	}
	item := tr.typeOfField(tr.terms.At(tr.terms.At(value).A).Slot)
	record := tr.program.Record(tr.code.Unit, link.Pointee(item))
	return record != nil && slices.ContainsFunc(record.Fields, func(f ir.Field) bool {
		return link.Same(link.Pointee(tr.program.Expand(tr.code.Unit, f.Type)), link.Pointee(item))
	})
}

// mayHaveCompared reports whether any code so far has asked if the two are equal.
func (tr *tracker) mayHaveCompared(s *state.State, x, y term.ID) bool {
	for id := s.Trail; id != 0; id = tr.space.Trail[id].Previous {
		step := &tr.space.Trail[id]
		if e := tr.code.Expr(tr.graph.Body.Blocks[step.Block].Value); (step.Tested == x || step.Tested == y) && (e.Op == ir.OpEq || e.Op == ir.OpNe) &&
			tr.code.Expr(tr.code.Uncast(e.X)).Op != ir.OpInt && tr.code.Expr(tr.code.Uncast(e.Y)).Op != ir.OpInt {
			return true
		}
	}
	return false
}

func (ex *exporter) exportSequels() {
	for _, n := range ex.tracker.sequels {
		exported := summary.Sequel{Need: summary.Need{Target: ex.export(n.target), Access: n.Access, Place: ex.keep(n.site), Guards: ex.exportGuards(ex.space.GuardsOf(n.guards))}}
		for _, m := range n.after {
			exported.After = append(exported.After, summary.Effect{Target: ex.export(m.Term), Resource: m.Resource, Place: ex.keep(ex.space.SiteAt(m.Site))})
		}
		ex.result.Sequels = append(ex.result.Sequels, exported)
	}
}

// useSequels replays, on a copy of the path, a callee's release and later use of what the caller passes twice.
func (ap *applier) useSequels(s *state.State, c *call, in *instance) {
	for i := range in.Sequels {
		n := &in.Sequels[i]
		target := ap.translator.translate(s, in, n.Target)
		if !ap.terms.IsWritable(target) || s.Mark(target) != nil {
			continue
		}
		first := slices.IndexFunc(n.After, func(e summary.Effect) bool { return ap.translator.translate(s, in, e.Target) == target })
		if first < 0 || ap.translator.judgeCall(s, in, n.Guards) > state.Open ||
			slices.ContainsFunc(ap.translator.openBuffer, func(f state.Fact) bool {
				return f.Values.Has(0) || f.Term != target && !ap.terms.IsBeyond(target, f.Term)
			}) {
			continue
		}
		site := func(value term.ID, place int32) trace.Site {
			return trace.Site{Expr: c.id, Subject: in.argumentFor(c, value), Inner: trace.Ref{Function: in.key, Index: place}}
		}
		replay, release := s.Clone(), &n.After[first]
		ap.tracker.end(replay, state.Mark{Term: target, Resource: release.Resource, Site: ap.space.Site(site(release.Target, release.Place))})
		if replay.IsEnded(target) {
			ap.tracker.use(replay, &access{Access: n.Access, target: target, site: site(n.Target, n.Place), call: in, guards: n.Guards})
		}
		replay.Discard()
	}
}
