package flow

import (
	"cmp"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/layout"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/names"
)

// A call whose callee has no summary yet, or is one of several, is kept as a late link. Only a replay follows those.

// lateReads stands in Summary.Reads for whatever late links lead to, so that callers keep their links to the function.
const lateReads ir.Name = 0

// A pointer with several targets may not hold the one that uses the global, so only one such guess is made on the way to a use.
// With more than fewTargets it is made only where a loop destroys objects, which may be of every kind.
const fewTargets = 4

// noteLate keeps a late link. A replay follows it at once.
func (gl *globals) noteLate(s *state.State, c *call, l summary.Link) {
	if gl.graph.IsAssertion(c.id) {
		return
	}
	if l.Late, l.Looped = true, gl.isInLoop(); gl.ending == nil {
		gl.addLink(s, c, l, nil)
		return
	}
	if len(s.ExposedGlobals()) == 0 {
		return
	}
	here := &hop{key: gl.code.Function.Key}
	targets, guessed := gl.targetsOf(here, &l)
	gl.guessed, gl.loose = guessed, gl.isLoose(here, &l)
	defer func() { gl.guessed, gl.loose = false, false }()
	unknownArguments := &call{callPlan: c.callPlan}
	for _, target := range targets {
		if gl.space.Steps > gl.space.Limits.GiveUpSteps { // the walk ends with this block
			return
		}
		if layout.Serves(target.Unit.Name, gl.code.Unit.Name, gl.program.Platform()) {
			gl.visit(s, unknownArguments, target)
		}
	}
	for _, target := range targets {
		s.RunWriter(state.Writer{Key: target.Key, Paths: gl.results(target).Writes})
	}
}

// notePointer is for a call through a pointer that may hold more than one function.
func (gl *globals) notePointer(s *state.State, c *call, pointer term.ID) {
	slot, _ := gl.code.Holder(c.callee)
	isRooted := gl.terms.KindOf(gl.terms.Root(pointer)) == term.Global && (gl.terms.At(pointer).Loads <= 1 || c.class.Passed)
	// Which function a parameter holds is the caller's choice, and noteNamed links it there.
	if t := gl.terms.At(pointer); len(c.class.Functions) > 0 && t.Kind != term.Param && (slot.Record != 0 || !gl.space.Clearing || t.FromEntry()) {
		gl.noteLate(s, c, summary.Link{Slot: slot, Rooted: isRooted, Pointer: gl.terms.At(gl.terms.At(pointer).A).Path})
	}
}

func (gl *globals) isInLoop() bool {
	for loop := range gl.graph.Loops {
		if gl.graph.LoopHolds(loop, gl.current) {
			return true
		}
	}
	return false
}

// noteNamed is for a call by name: it may close a cycle, run a library's callbacks, or call an argument.
func (gl *globals) noteNamed(s *state.State, c *call) {
	callee := c.symbol.Function
	if callee != nil && callee != gl.code.Function && gl.resultOf(callee) == nil {
		gl.noteLate(s, c, summary.Link{Callee: callee.Key})
	}
	if occasion := gl.code.Function.Occasion(c.symbol.Name); occasion != 0 {
		gl.noteLate(s, c, summary.Link{Occasion: occasion})
	}
	for i, value := range c.values {
		t := gl.terms.At(value).Node
		if t.Kind != term.Function || gl.program.Function(ir.Name(t.Value)) == nil {
			continue
		}
		if callee == nil && names.VisitsEach(c.symbol.Name.String()) || callee != nil && callee.CallsParameter(i) {
			gl.noteLate(s, c, summary.Link{Callee: ir.Name(t.Value)})
		}
	}
}

// runCallbacks is for a call that is given functions of the project. They may set again a global that the path has released.
func (gl *globals) runCallbacks(s *state.State, c *call) {
	for _, value := range c.values {
		if t := gl.terms.At(value).Node; t.Kind == term.Function && gl.ending == nil && (c.model == nil || !c.model.AtExit.IsSet()) {
			if callback := gl.summaryOf(gl.program.Function(ir.Name(t.Value))); callback != nil && len(s.ExposedGlobals()) > 0 {
				s.RunWriter(state.Writer{Key: ir.Name(t.Value), Paths: callback.Writes})
			}
		}
	}
}

// visit raises what a function does with the globals that the path has released, without making the call.
func (gl *globals) visit(s *state.State, c *call, function *link.Function) {
	gl.space.Steps++
	if slices.ContainsFunc(s.ExposedGlobals(), func(global term.ID) bool { return gl.ending.UsersOf(ir.Name(gl.terms.At(global).Value))(function) }) {
		gl.useGlobals(s, c, gl.translator.instantiate(function, &gl.results(function).Summary, c))
	}
}

// targetsOf returns the functions that a link is trusted to reach, and whether that is a guess.
func (gl *globals) targetsOf(h *hop, l *summary.Link) (targets []*link.Function, isGuess bool) {
	switch {
	case l.Callee != 0:
		return []*link.Function{gl.program.Function(l.Callee)}, false
	case l.Occasion != 0 && h.guessed:
		return nil, false
	case l.Occasion != 0:
		return gl.program.Callbacks(l.Occasion), true
	}
	// What a global holds is meant for all who call through it. But the
	// callback of a container is the one that its owner passed, and not that of any other.
	switch class := gl.program.Function(h.key).Class(l.Slot); {
	case class.Size() == 1 || l.Rooted:
		return class.Functions, false
	case h.guessed, class.Passed:
	case class.Size() <= fewTargets, destroysEach(h, l):
		return class.Functions, true
	}
	return nil, false
}

func destroysEach(h *hop, l *summary.Link) bool {
	return (l.Looped || h.link != nil && h.link.Looped) && names.IsCShutdown(l.Slot.Name.String())
}

// isLoose reports whether a link is through a pointer that is more likely to hold some other function than any one target.
func (gl *globals) isLoose(h *hop, l *summary.Link) bool {
	if l.Callee != 0 || l.Occasion != 0 {
		return false
	}
	switch class := gl.program.Function(h.key).Class(l.Slot); {
	case l.Rooted:
		sweeps := l.Looped && (names.IsCShutdown(gl.program.Function(h.key).Name.String()) || names.IsCShutdown(l.Slot.Name.String()))
		return !sweeps && (class.Size() > fewTargets || class.Open && l.Slot.Record != 0)
	case class.Size() == 1:
		return false
	}
	return !destroysEach(h, l)
}

// isRewired reports whether shutdown has given a hook another function, so that its class tells nothing any more.
func (gl *globals) isRewired(h *hop) bool {
	pointer := h.link.Pointer
	return pointer != 0 && (term.HasPath(gl.rewritten, pointer) || slices.Contains(gl.space.Written, pointer) && gl.space.Clearing || gl.isPathWritten([]ir.Name{pointer}, h))
}

// onward is a function that a replay's search can go to from another.
type onward struct {
	link    *summary.Link
	target  *link.Function
	isGuess bool
	summary *summary.Summary // looked up on the first visit
}

// arrival is all that targetsOf reads of a hop.
type arrival struct {
	from            *summary.Summary
	guessed, looped bool
}

// onwards resolves a hop's links once, as a replay searches the same functions for every global.
func (gl *globals) onwards(h *hop) []onward {
	key := arrival{h.Summary, h.guessed, h.link != nil && h.link.Looped}
	all, known := gl.resolved[key]
	if known {
		return all
	}
	for i := range h.Links {
		l := &h.Links[i]
		targets, isGuess := gl.targetsOf(h, l)
		for _, target := range targets {
			if l.Callee != 0 || layout.Serves(target.Unit.Name, gl.program.Function(h.key).Unit.Name, gl.program.Platform()) {
				all = append(all, onward{link: l, target: target, isGuess: isGuess})
			}
		}
	}
	if gl.resolved == nil {
		gl.resolved = map[arrival][]onward{}
	}
	gl.resolved[key] = all
	return all
}

// appendLateHops adds where a replay's search goes from a hop.
func (gl *globals) appendLateHops(queue []*hop, h *hop, mayUse func(*link.Function) bool) []*hop {
	all := gl.onwards(h)
	for i := range all {
		to := &all[i]
		if gl.visited.has(to.target) || !mayUse(to.target) || !h.canFollow(to.link) {
			continue
		}
		if gl.visited.add(to.target); to.summary == nil {
			to.summary = gl.summaryNamed(to.target.Key)
		}
		// What a fatal error does on its way out is beside the point.
		if len(to.summary.Cases) > 0 {
			queue = append(queue, &hop{Summary: to.summary, key: to.target.Key, previous: h, link: to.link, guessed: h.guessed || to.isGuess})
		}
	}
	return queue
}

// sortByText puts first, in a replay, the use that the program would fail at.
func (gl *globals) sortByText(h *hop, found []distantNeed) {
	if gl.ending != nil && len(found) > 1 {
		places := gl.results(gl.program.Function(h.key)).Places
		slices.SortStableFunc(found, func(x, y distantNeed) int { return cmp.Compare(places[x.Place].Span.Start, places[y.Place].Span.Start) })
	}
}
