package timeline

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/layout"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/names"
)

// replay is the second walk of a function.
type replay struct {
	thorough *summary.Summary // nil if its first summary has to do
	misuses  []evidence.Misuse
}

// Replayable reports whether the timeline may walk the function again, and so needs its body.
func Replayable(program *link.Program, function *link.Function, releasesGlobal bool) bool {
	return releasesGlobal || function.IsMain() || isNamed(function) || program.AttributesOf(function).Destructor
}

func isNamed(function *link.Function) bool { return names.IsCShutdown(function.Name.String()) }

// isSequence reports whether a function that may release globals is a part of shutdown.
func (b *builder) isSequence(function *link.Function) bool {
	return b.sets.releases(function) != nil && !function.Alternative && Replayable(b.Program, function, b.releasers[function]) &&
		(function.IsMain() || isNamed(function) || b.stepOf[function] != nil || b.Exits(function))
}

// isStep reports whether a sequence takes the callee to have work to do. Most of what main calls is no shutdown.
func (b *builder) isStep(caller, callee *link.Function) bool {
	return b.isSequence(callee) && !callee.IsMain() || b.isWrapper(callee) ||
		!caller.IsMain() && b.releasers[callee] && len(callee.Params) == 0 && names.IsCTeardown(callee.Name.String())
}

// isWrapper reports whether a destructor does little but call a library's, and only on some paths, as under an #if.
func (b *builder) isWrapper(function *link.Function) bool {
	own := &b.Results(function).Summary
	return len(function.Params) == 1 && len(function.Callees) <= 1 && len(own.Cases) > 0 && !own.Decrements &&
		slices.ContainsFunc(own.BlindCase().Effects, func(e summary.Effect) bool { return e.Status.Ended() && e.Certainty == life.Perhaps }) && isNamed(function)
}

// Thorough is part of flow.Ending.
func (b *builder) Thorough(callee *link.Function) *summary.Summary {
	if r := b.replays[callee]; r != nil && (callee == b.walking || b.isStep(b.walking, callee)) {
		return r.thorough
	}
	return nil
}

// replay walks a function again, after the steps that it calls.
func (b *builder) replay(function *link.Function) *replay {
	if r := b.replays[function]; r != nil {
		return r
	}
	r := &replay{}
	if b.replays[function] = r; !Replayable(b.Program, function, b.releasers[function]) || b.Results(function).Unknown {
		return r
	}
	for _, callee := range b.Program.SureCallees(function) {
		if b.isStep(function, callee) {
			b.replay(callee)
		}
	}
	result, misuses := b.walk(function, nil)
	if r.misuses = misuses; !result.Unknown && len(result.Cases) > 0 {
		r.thorough, b.line.Places[function] = &result.Summary, result.Places
	}
	return r
}

func (b *builder) walk(function *link.Function, bonds []summary.Bond) (result *summary.Result, misuses []evidence.Misuse) {
	b.walking, result = function, &summary.Result{Summary: summary.Summary{Unknown: true}}
	defer b.survive(function)
	result = b.walker.Replay(function, b, bonds)
	if b.line.Work += b.walker.Work(); result.Unknown {
		b.line.Gaps = append(b.line.Gaps, evidence.Gap{Function: function, Reason: "too much work to check its order of shutdown"})
	}
	return result, slices.DeleteFunc(b.suite.Log().Misuses, func(m evidence.Misuse) bool {
		return m.Kind > evidence.ParentReleased || !m.Global && m.Kind != evidence.UsedAfterClearing
	})
}

// checkSequences walks again each sequence in which one step may use what another may release.
func (b *builder) checkSequences() {
	for _, unit := range b.Program.Units {
		for _, function := range unit.Functions {
			// The tests of a library are many, and each would only walk the same shutdown once more.
			if !b.isSequence(function) || layout.IsTest(unit.Name) || !b.isAtRisk(function) {
				continue
			}
			misuses := b.replay(function).misuses
			for _, m := range misuses {
				b.addSlip(function, m, false)
			}
			bonds := slices.DeleteFunc(slices.Clone(b.bonds), func(bond summary.Bond) bool {
				return !b.sets.has(b.sets.releases(function), bond.Parent.Global) || function.IsMain()
			})
			if len(bonds) == 0 {
				continue
			}
			_, bonded := b.walk(function, bonds)
			for _, m := range bonded {
				if !slices.ContainsFunc(misuses, func(old evidence.Misuse) bool { return old.Cause.Span == m.Cause.Span && old.Use.Span == m.Use.Span }) {
					b.addSlip(function, m, true)
				}
			}
		}
	}
}

func (b *builder) isAtRisk(function *link.Function) bool {
	own, callees := b.sets.own[function.Order], b.Program.SureCallees(function)
	once, twice := own, own
	for _, callee := range callees {
		twice = twice.union(once.filter(b.sets.releases(callee), true))
		once = once.union(b.sets.releases(callee))
	}
	b.line.Work += len(callees)
	if b.sets.of(function.Globals).filter(once, true) != nil && len(callees) > 0 || len(function.Dispatched())+len(function.Wakes) > 0 ||
		b.sets.libraries.filter(once, true) != nil {
		return true
	}
	called, taken := function.Named()
	for _, callee := range slices.Concat(called, taken) {
		if byOthers := twice.union(once.filter(b.sets.releases(callee), false)); b.sets.uses(callee).filter(byOthers, true) != nil {
			return true
		}
	}
	if len(b.line.Steps) > 0 && (function.IsMain() || b.mayExit(function)) {
		for _, final := range b.Finals(function) {
			if b.sets.uses(final.Function).filter(once, true) != nil {
				return true
			}
		}
	}
	return false
}

func (b *builder) addSlip(function *link.Function, m evidence.Misuse, bonded bool) {
	slip := evidence.Slip{Function: function, Misuse: m, Bonded: bonded}
	if len(m.Via) > 0 {
		if step := b.stepOf[b.Program.Function(m.Via[0].Function)]; step != nil && step.Name != m.Use.Callee {
			slip.Final = step
		}
	}
	// Two steps in the wrong order are one fault, however much of what the one needs the other has released.
	for i, old := range slices.Backward(b.line.Slips) {
		if old.Function != function {
			break
		}
		if old.Misuse.Use.Span == m.Use.Span && old.Misuse.Cause.Span == m.Cause.Span && old.Final == slip.Final {
			if doubt.Decide(m.Doubts, b.Doubts.Off) < doubt.Decide(old.Misuse.Doubts, b.Doubts.Off) {
				b.line.Slips[i] = slip
			}
			return
		}
	}
	b.line.Slips = append(b.line.Slips, slip)
}
