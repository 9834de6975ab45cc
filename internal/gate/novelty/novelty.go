// Package novelty tells the findings that a change brought in from those that were there before it.
package novelty

import (
	"slices"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/source"
)

// Old reports, for each finding after the edit, whether one from before it is the same fault.
// Each earlier finding answers for one later one at most.
func (e *Edit) Old(before, after []finding.Finding) []bool {
	earlier, later := describe(before, e.Before), describe(after, e.After)
	byFile, byFunction := map[string][]*fault{}, map[string][]*fault{}
	for _, then := range earlier {
		byFile[then.Location.File] = append(byFile[then.Location.File], then)
		byFunction[then.Function] = append(byFunction[then.Function], then)
	}
	inItsFile := func(now *fault) []*fault { return byFile[e.history(now.Location.File).origin] }
	inItsFunction := func(now *fault) []*fault { return byFunction[now.Function] }
	// The surest likeness goes first, so that a new copy of a bug does not take the place of the old one.
	for _, pass := range []struct {
		candidates func(now *fault) []*fault
		alike      func(now, then *fault) bool
	}{
		{inItsFile, func(now, then *fault) bool { return readsAlike(now, then) && e.wasEdited(now, then) }},
		{inItsFile, readsAlike},
		{inItsFile, func(now, then *fault) bool { return now.Function == then.Function && e.wasEdited(now, then) }},
		{inItsFunction, readsAlike},
		{inItsFile, e.wasEdited},
		{inItsFile, e.wasUncovered},
		{func(*fault) []*fault { return earlier }, e.wasToldOfItsCaller},
	} {
		for _, now := range later {
			for _, then := range pass.candidates(now) {
				if now.twin == nil && then.twin == nil && pass.alike(now, then) {
					now.twin, then.twin = then, now
				}
			}
		}
	}
	old := make([]bool, len(later))
	for i, now := range later {
		old[i] = now.twin != nil && len(now.causes) <= max(len(now.twin.causes), 1)
	}
	return old
}

// fault is a finding with the code that it is about.
type fault struct {
	*finding.Finding
	causes          []finding.Location
	code, causeCode string
	twin            *fault
}

func describe(findings []finding.Finding, open func(string) *source.File) []*fault {
	code := func(at finding.Location) string {
		if file := open(at.File); file != nil {
			return squeeze(file.Line(at.Line))
		}
		return ""
	}
	faults := make([]*fault, len(findings))
	for i := range findings {
		f := &fault{Finding: &findings[i], causes: findings[i].Causes, code: code(findings[i].Location)}
		if f.causes == nil && f.Related != nil {
			f.causes = []finding.Location{f.Related[0].Location}
		}
		if len(f.causes) > 0 {
			f.causeCode = code(f.causes[0])
		}
		faults[i] = f
	}
	return faults
}

// readsAlike holds of a finding whose code has moved.
func readsAlike(now, then *fault) bool {
	return now.Rule == then.Rule && now.Function == then.Function && now.Message == then.Message &&
		now.code == then.code && now.causeCode == then.causeCode
}

// wasEdited holds of a finding whose lines stand where they stood, though they may have been rewritten.
func (e *Edit) wasEdited(now, then *fault) bool {
	return now.Rule == then.Rule && e.descends(now.Location, then.Location) && e.sharesCause(now, then)
}

func (e *Edit) sharesCause(now, then *fault) bool {
	return len(now.causes)+len(then.causes) == 0 || slices.ContainsFunc(now.causes, func(cause finding.Location) bool {
		return slices.ContainsFunc(then.causes, func(earlier finding.Location) bool { return e.descends(cause, earlier) })
	})
}

// wasUncovered holds of what is left of a fault that was mended in part: the next use after
// the same release, or another path to the same misuse. It lies all in old lines.
func (e *Edit) wasUncovered(now, then *fault) bool {
	return now.Function == then.Function && len(now.causes) > 0 && e.keeps(now.Location) && e.keeps(now.causes[0]) &&
		(e.descends(now.Location, then.Location) || e.sharesCause(now, then))
}

// wasToldOfItsCaller holds of a finding that has gone to the release itself, now that no caller shows what comes of it.
func (e *Edit) wasToldOfItsCaller(now, then *fault) bool {
	return now.Rule == then.Rule && now.Causes == nil && then.Causes != nil && len(then.Related) > 0 &&
		e.keeps(now.Location) && e.descends(now.Location, then.Related[0].Location)
}
