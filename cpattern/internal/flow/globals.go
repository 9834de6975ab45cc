package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// globals looks, along the links of summaries, for the callees that use a global which the path has released.
type globals struct {
	*frame
	translator *translator
	tracker    *tracker

	links    []pendingLink
	searches map[[2]ir.Name][]distantNeed // by callee and global
}

func (gl *globals) reset() {
	gl.links = nil
	clear(gl.searches)
}

type pendingLink struct {
	summary.Link
	summary *summary.Summary
	site    trace.Site
	guards  state.GuardList
}

// useGlobals raises what a callee, and all that it calls, does with the globals that the path has released.
func (gl *globals) useGlobals(s *state.State, c *call, in *instance) {
	if in.Reads == (summary.GlobalFilter{}) {
		return
	}
	gl.addLink(s, c, in)
	for _, global := range s.ExposedGlobals() {
		key := ir.Name(gl.terms.At(global).Value)
		if !in.Reads.Has(key) {
			continue
		}
		for _, found := range gl.searchUsers(in, key) {
			gl.useDistant(s, in, found)
		}
	}
}

func (gl *globals) addLink(s *state.State, c *call, in *instance) {
	i := slices.IndexFunc(gl.links, func(l pendingLink) bool { return l.summary == in.Summary })
	if i >= 0 && gl.links[i].guards.Size() <= s.CountGuards() {
		return
	}
	l := pendingLink{Link: summary.Link{Callee: in.key, Writers: s.Writers}, summary: in.Summary, site: trace.Site{Expr: c.id}, guards: s.SaveGuards(nil)}
	for _, stored := range s.Cells {
		if path := gl.terms.At(stored.Address).Path; path != 0 {
			l.Stored = append(l.Stored, path)
		}
	}
	slices.Sort(l.Stored)
	if i < 0 {
		gl.links = append(gl.links, l)
	} else {
		gl.links[i] = l
	}
}

// distantNeed is a need of a global, with the calls that lead to it.
type distantNeed struct {
	*summary.Need
	hop *hop
}

// hop is a function that the search has reached, and the link of the previous hop that led to it.
type hop struct {
	*summary.Summary
	key      ir.Name
	previous *hop
	link     *summary.Link
}

func (gl *globals) searchUsers(in *instance, global ir.Name) []distantNeed {
	found, known := gl.searches[[2]ir.Name{in.key, global}]
	if known {
		return found
	}
	visited := map[ir.Name]bool{in.key: true}
	for queue := []*hop{{Summary: in.Summary, key: in.key}}; len(queue) > 0 && len(visited) < gl.space.Limits.Searched && len(found) < gl.space.Limits.Needs; queue = queue[1:] {
		h := queue[0]
		gl.space.Steps++
		for i := range h.GlobalNeeds {
			if h.GlobalOf(h.GlobalNeeds[i].Target) == global {
				found = append(found, distantNeed{&h.GlobalNeeds[i], h})
			}
		}
		for i := range h.Links {
			if l := &h.Links[i]; !visited[l.Callee] {
				if next := gl.summaryNamed(l.Callee); next.Reads.Has(global) {
					visited[l.Callee] = true
					queue = append(queue, &hop{Summary: next, key: l.Callee, previous: h, link: l})
				}
			}
		}
	}
	gl.searches[[2]ir.Name{in.key, global}] = found
	return found
}

func (gl *globals) useDistant(s *state.State, first *instance, found distantNeed) {
	at := func(h *hop) *instance {
		if h.previous == nil {
			return first
		}
		return &instance{Summary: h.Summary, key: h.key, call: first.call, memo: make([]term.ID, len(h.Terms))}
	}
	in := at(found.hop)
	use := access{Access: found.Access, target: gl.translator.translate(s, in, found.Target), call: in, guards: found.Guards, site: trace.Site{Expr: first.call}}
	use.route = func() (event.Route, bool) {
		route := event.Route{Via: []trace.Ref{{Function: in.key, Index: found.Place}}}
		// The arguments of the calls further down are not known.
		if found.hop.previous != nil && in.DependsOnFlag(found.Guards) {
			route.Passable = state.Forgotten
		}
		for h := found.hop; h.previous != nil; h = h.previous {
			if gl.isRewritten(in, found.Target, h) {
				return event.Route{}, false
			}
			route.Passable = max(route.Passable, gl.translator.judgeCall(s, at(h.previous), h.link.Guards))
			route.Unsettled = append(route.Unsettled, gl.translator.openBuffer...)
			if h.previous.previous != nil && h.previous.DependsOnFlag(h.link.Guards) {
				route.Passable = max(route.Passable, state.Forgotten)
			}
			route.Via = append(route.Via, trace.Ref{Function: h.previous.key, Index: h.link.Place})
		}
		slices.Reverse(route.Via)
		return route, true
	}
	gl.tracker.use(s, &use)
}

// isRewritten reports whether a pointer on the way to the target may have been written before the call that leads to h.
func (gl *globals) isRewritten(in *instance, target term.ID, h *hop) bool {
	for id := target; id != 0; id = in.Terms[id].A {
		if id != target && in.Terms[id].Kind != term.Load {
			continue
		}
		address := id
		if in.Terms[id].Kind == term.Load {
			address = in.Terms[id].A
		}
		if gl.isPathWritten(in.PathsOf(address), h) {
			return true
		}
	}
	return false
}

func (gl *globals) isPathWritten(paths []ir.Name, h *hop) bool {
	for _, path := range paths {
		if term.HasPath(h.link.Stored, path) {
			return true
		}
		for i, writer := range h.previous.Writers {
			if h.link.Writers&state.WriterBit(i) != 0 && term.HasPath(gl.summaryNamed(writer).Writes, path) {
				return true
			}
		}
	}
	return false
}
