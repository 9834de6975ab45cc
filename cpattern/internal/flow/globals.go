package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/names"
)

// globals looks, along the links of summaries, for the callees that use a global which the path has released.
type globals struct {
	*frame
	translator *translator
	tracker    *tracker

	links      []pendingLink
	pathBuffer []ir.Name
	searches   map[searchKey][]distantNeed
	resolved   map[arrival][]onward
	visited    functionSet // by the search under way
	// In a replay, guessed says that the callee is one of several, and rewritten are the paths that the steps so far may write.
	guessed   bool
	rewritten []ir.Name
	// loose says that it is not even a likely one.
	loose bool
}

type searchKey struct {
	callee, global ir.Name
	guessed        bool
}

func (gl *globals) reset() {
	gl.links, gl.rewritten = gl.links[:0], nil
	if gl.ending == nil { // the replays of one walker all search the same summaries
		clear(gl.searches)
	}
}

type pendingLink struct {
	summary.Link
	summary *summary.Summary // nil for a late link
	site    trace.Site
	guards  state.GuardList
}

func (l *pendingLink) leadsTo(to *summary.Link, callee *summary.Summary) bool {
	return l.Callee == to.Callee && l.Slot == to.Slot && l.Occasion == to.Occasion && l.summary == callee
}

// useGlobals raises what a callee, and all that it calls, does with the globals that the path has released.
func (gl *globals) useGlobals(s *state.State, c *call, in *instance) {
	if in.Reads == (summary.GlobalFilter{}) {
		return
	}
	if gl.ending == nil {
		gl.addLink(s, c, summary.Link{Callee: in.key}, in.Summary)
	} else if names.StartsCLibrary(gl.program.Function(in.key).Name.String()) && !names.IsCShutdown(gl.program.Function(in.key).Name.String()) {
		return // it starts all over again
	}
	for _, global := range s.ExposedGlobals() {
		key := ir.Name(gl.terms.At(global).Value)
		if gl.ending == nil && !in.Reads.Has(key) || gl.ending != nil && !gl.ending.UsersOf(key)(gl.program.Function(in.key)) {
			continue
		}
		for _, found := range gl.searchUsers(in, key) {
			if gl.ending == nil || gl.mayMeet(s, found) {
				gl.useDistant(s, in, found)
			}
		}
	}
}

func (gl *globals) addLink(s *state.State, c *call, to summary.Link, callee *summary.Summary) {
	i := len(gl.links) - 1
	for i >= 0 && !gl.links[i].leadsTo(&to, callee) {
		i--
	}
	if callee != nil {
		gl.noteArguments(s, c, &to)
	}
	if i >= 0 {
		if shareArguments(&gl.links[i].Link, &to); gl.links[i].guards.Size() <= s.CountGuards() {
			return
		}
	}
	to.Writers, to.Looped = s.Writers, gl.isInLoop()
	l := pendingLink{Link: to, summary: callee, site: trace.Site{Expr: c.id}, guards: s.SaveCallGuards()}
	gl.pathBuffer = gl.pathBuffer[:0]
	for _, stored := range s.Cells {
		if path := gl.terms.At(stored.Address).Path; path != 0 {
			gl.pathBuffer = append(gl.pathBuffer, path)
		}
	}
	l.Stored = append(l.Stored, gl.pathBuffer...)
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
	// guessed says that the way here rests on one of several targets.
	guessed bool
}

func (gl *globals) searchUsers(in *instance, global ir.Name) []distantNeed {
	search := searchKey{in.key, global, gl.guessed}
	found, known := gl.searches[search]
	if known {
		return found
	}
	gl.visited.clear()
	gl.visited.add(gl.program.Function(in.key))
	most := gl.space.Limits.Needs
	var mayUse func(*link.Function) bool
	// One record may hold all of a program's state, so a replay bounds the uses of each of its parts.
	var uses map[[2]ir.Name]int
	if gl.ending != nil {
		uses, most, mayUse = map[[2]ir.Name]int{}, most*most, gl.ending.UsersOf(global)
	}
	for queue := []*hop{{Summary: in.Summary, key: in.key, guessed: gl.guessed}}; len(queue) > 0 && len(gl.visited.members) < gl.space.Limits.Searched && len(found) < most; queue = queue[1:] {
		h, earlier := queue[0], len(found)
		gl.space.Steps++
		if h.Reads.Has(global) {
			for i := range h.GlobalNeeds {
				if need := &h.GlobalNeeds[i]; h.GlobalOf(need.Target) == global && isAmongFirst(uses, h, need) {
					found = append(found, distantNeed{need, h})
				}
			}
		}
		gl.sortByText(h, found[earlier:])
		if gl.ending != nil {
			queue = gl.appendLateHops(queue, h, mayUse)
			continue
		}
		for i := range h.Links {
			if l := &h.Links[i]; !l.Late && h.canFollow(l) {
				if callee, next := gl.program.Function(l.Callee), gl.summaryNamed(l.Callee); !gl.visited.has(callee) && next.Reads.Has(global) {
					gl.visited.add(callee)
					queue = append(queue, &hop{Summary: next, key: l.Callee, previous: h, link: l})
				}
			}
		}
	}
	gl.searches[search] = found
	return found
}

// functionSet is a set that is cheap to ask, as a search does so for every target of every pointer.
type functionSet struct {
	bits    []uint64 // by Order
	members []int
}

func (set *functionSet) has(f *link.Function) bool {
	return f.Order/64 < len(set.bits) && set.bits[f.Order/64]>>(f.Order%64)&1 != 0
}

func (set *functionSet) add(f *link.Function) {
	set.bits = append(set.bits, make([]uint64, max(0, f.Order/64+1-len(set.bits)))...)
	set.bits[f.Order/64] |= 1 << (f.Order % 64)
	set.members = append(set.members, f.Order)
}

func (set *functionSet) clear() {
	for _, order := range set.members {
		set.bits[order/64] = 0
	}
	set.members = set.members[:0]
}

// usesPerPart is how many uses of one kind a replay tries on one place.
const usesPerPart = 12

// isAmongFirst counts the need, unless uses is nil.
func isAmongFirst(uses map[[2]ir.Name]int, h *hop, n *summary.Need) bool {
	if uses == nil {
		return true
	}
	paths := h.PathsOf(n.Target)
	key := [2]ir.Name{paths[len(paths)-1], ir.Name(n.Kind)}
	uses[key]++
	return uses[key] <= usesPerPart
}

// mayMeet is a cheap test of whether a need's first pointer from its global leads to anything that the path has ended.
// Where the global is one pointer, that is always so.
func (gl *globals) mayMeet(s *state.State, found distantNeed) bool {
	terms, first := found.hop.Terms, found.Target
	for id := first; terms[id].Kind >= term.Load; id = terms[id].A {
		if terms[id].Kind == term.Load {
			first = terms[id].A
		}
	}
	if terms[first].Kind != term.Field || terms[terms[first].A].Kind != term.Global {
		return true
	}
	field := gl.terms.Field(gl.globalAt(ir.Name(terms[terms[first].A].Value)), ir.Name(terms[first].Value))
	return s.Cell(field) != 0 || slices.ContainsFunc(s.Marks, func(m state.Mark) bool {
		id := m.Term
		for id > field && gl.terms.KindOf(id) >= term.Load {
			id = gl.terms.At(id).A
		}
		return id == field
	})
}

func (gl *globals) useDistant(s *state.State, first *instance, found distantNeed) {
	at := func(h *hop) *instance {
		if h.previous == nil {
			return first
		}
		return &instance{Summary: h.Summary, key: h.key, call: first.call, memo: make([]term.ID, len(h.Terms))}
	}
	in := at(found.hop)
	if gl.ending != nil {
		gl.space.Steps++
	}
	use := access{Access: found.Access, target: gl.translator.translate(s, in, found.Target), call: in, guards: found.Guards, site: trace.Site{Expr: first.call}}
	use.route = func() (event.Route, bool) {
		route := event.Route{Via: []trace.Ref{{Function: in.key, Index: found.Place}}, Global: in.GlobalOf(found.Target), Guessed: gl.loose, Indirect: found.hop.guessed}
		zeros := zerosAmong(s, first.values)
		if in.needsNonzero(found.Guards, zerosAt(found.hop, zeros)) {
			return event.Route{}, false
		}
		// Other arguments of the calls further down are not known.
		if found.hop.previous != nil && in.DependsOnFlag(found.Guards, zerosAt(found.hop, zeros)) {
			route.Passable = state.Forgotten
		}
		for h := found.hop; h.previous != nil; h = h.previous {
			// A guess that leads back into the sequence would have it run for ever.
			if h.guessed && h.key == gl.code.Function.Key || gl.isRewritten(in, found.Target, h) || gl.isRewired(h) || h.link.Nonzero&zerosAt(h.previous, zeros) != 0 {
				return event.Route{}, false
			}
			route.Indirect = route.Indirect || h.link.Callee == 0
			route.Guessed = route.Guessed || gl.ending != nil && gl.isLoose(h.previous, h.link) ||
				h.guessed && !h.previous.guessed && h.link.Occasion == 0 && gl.ending.IsAbove(gl.program.Function(h.key))
			route.Passable = max(route.Passable, gl.translator.judgeCall(s, at(h.previous), h.link.Guards))
			route.Unsettled = append(route.Unsettled, gl.translator.openBuffer...)
			if h.previous.previous != nil && h.previous.DependsOnFlag(h.link.Guards, zerosAt(h.previous, zeros)) {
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
