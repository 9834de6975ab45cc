package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// Nearly every function reaches the logging code and its globals, so what callees do to
// globals is not copied into each summary. Writes are shared sets of access paths, and uses
// are looked for, along Summary.Links, only when a path has released something global.

type globalFilter [4]uint64

func (f *globalFilter) add(global ir.Name)      { f[global%4] |= atom(global >> 2) }
func (f *globalFilter) has(global ir.Name) bool { return f[global%4]&atom(global>>2) != 0 }

// globalUse is what a function has been seen to do with globals.
type globalUse struct {
	written    []ir.Name
	writers    []*Summary
	writerKeys []ir.Name
	links      []pendingLink
	searches   map[[2]ir.Name][]distantNeed
}

type pendingLink struct {
	Link
	summary *Summary
	site    site
	guards  guardList
}

// anyStep ends the path that stands for all that a global pointer leads to.
const anyStep ir.Name = 2

func (a *Analyzer) noteWrite(address TermID) {
	t := a.term(address)
	if t.path == 0 || t.is(flagWritten) {
		return
	}
	t.flags |= flagWritten
	for object := a.term(t.object); object.Kind == kindLoad; object = a.term(a.term(object.A).object) {
		a.written = append(a.written, extend(object.path, anyStep))
	}
	a.written = append(a.written, t.path)
}

func contains(paths []ir.Name, path ir.Name) bool {
	_, found := slices.BinarySearch(paths, path)
	return found
}

// isWrittenBy reports whether the address, or a record around it, is among the sorted paths.
func (a *Analyzer) isWrittenBy(paths []ir.Name, address TermID) bool {
	for t := a.term(address); ; t = a.term(t.A) {
		if contains(paths, t.path) {
			return true
		}
		if !t.isInterior() {
			return false
		}
	}
}

// writerBit is shared by all writers past the width of the mask.
func writerBit(index int) uint64 { return 1 << min(index, 63) }

func (a *Analyzer) writersOf(address TermID) uint64 {
	t := a.term(address)
	for ; int(t.writersSeen) < len(a.writers); t.writersSeen++ {
		if a.isWrittenBy(a.writers[t.writersSeen].Writes, address) {
			t.writers |= writerBit(int(t.writersSeen))
		}
	}
	return t.writers
}

// isStale reports whether a call on the path may have written a global address.
func (a *Analyzer) isStale(s *state, address TermID) bool {
	return s.writers != 0 && a.term(address).path != 0 && s.writers&a.writersOf(address) != 0
}

func (a *Analyzer) applyGlobalWrites(s *state, in *instance) {
	if len(in.Writes) == 0 {
		return
	}
	index := slices.Index(a.writers, in.Summary)
	if index < 0 {
		index = len(a.writers)
		a.writers, a.writerKeys = append(a.writers, in.Summary), append(a.writerKeys, in.key)
	}
	bit := writerBit(index)
	s.writers |= bit
	var reached []TermID
	s.cells = slices.DeleteFunc(s.cells, func(c cell) bool {
		path := a.term(c.address).path
		if path == 0 {
			return false
		}
		if v := a.term(c.value); v.Kind != kindConst && v.path == 0 && !v.is(flagBlurred) && contains(in.Writes, extend(extend(path, pointeeStep), anyStep)) {
			reached = append(reached, c.value)
		}
		return a.term(c.address).Kind != kindFill && a.writersOf(c.address)&bit != 0
	})
	for _, pointer := range reached {
		a.clobber(s, pointer)
	}
	s.marks = slices.DeleteFunc(s.marks, func(m mark) bool {
		return m.status == destroyed && a.term(m.term).path != 0 && a.writersOf(m.term)&bit != 0
	})
}

// noteRecursion is for a call of a project function that has no summary: it may set any global again.
func (a *Analyzer) noteRecursion(s *state) {
	for _, global := range a.exposedGlobals(s) {
		a.clobber(s, global)
	}
}

// exposedGlobals returns the globals through which something released can be reached.
func (a *Analyzer) exposedGlobals(s *state) []TermID {
	var globals []TermID
	expose := func(id TermID) {
		if root := a.root(id); a.term(root).Kind == kindGlobal && !slices.Contains(globals, root) {
			globals = append(globals, root)
		}
	}
	grounded := false
	for i := range s.marks {
		if m := &s.marks[i]; m.grounds() {
			grounded = true
			expose(m.term)
		}
	}
	for _, c := range s.cells {
		if a.term(c.address).path == 0 {
			continue
		}
		if v := a.term(c.value); v.is(flagCleared) || grounded && (s.isEnded(v.object) || v.is(flagAcquired) && a.holdsEnded(s, c.value)) {
			expose(c.address)
		}
	}
	return globals
}

func (a *Analyzer) holdsEnded(s *state, object TermID) bool {
	return slices.ContainsFunc(s.cells, func(c cell) bool { return a.term(c.address).object == object && s.isEnded(c.value) })
}

// checkGlobals checks what a callee, and all that it calls, does with the globals that the path has released.
func (a *Analyzer) checkGlobals(s *state, c *call, in *instance) {
	if in.Reads == (globalFilter{}) {
		return
	}
	a.addLink(s, c, in)
	for _, global := range a.exposedGlobals(s) {
		key := ir.Name(a.term(global).Value)
		if !in.Reads.has(key) {
			continue
		}
		for _, found := range a.searchUsers(in, key) {
			a.checkDistant(s, c, in, found)
		}
	}
}

func (a *Analyzer) addLink(s *state, c *call, in *instance) {
	i := slices.IndexFunc(a.links, func(l pendingLink) bool { return l.summary == in.Summary })
	if i >= 0 && a.links[i].guards.size() <= a.countGuards(s) {
		return
	}
	l := pendingLink{Link: Link{Callee: in.key, Writers: s.writers}, summary: in.Summary, site: site{expr: c.id}, guards: a.saveGuards(s, nil)}
	for _, stored := range s.cells {
		if path := a.term(stored.address).path; path != 0 {
			l.Stored = append(l.Stored, path)
		}
	}
	slices.Sort(l.Stored)
	if i < 0 {
		a.links = append(a.links, l)
	} else {
		a.links[i] = l
	}
}

// distantNeed is a need of a global, with the calls that lead to it.
type distantNeed struct {
	*Need
	hop *hop
}

// hop is a function that the search has reached, and the link of the previous hop that led to it.
type hop struct {
	*Summary
	key      ir.Name
	previous *hop
	link     *Link
}

func (a *Analyzer) searchUsers(in *instance, global ir.Name) []distantNeed {
	found, known := a.searches[[2]ir.Name{in.key, global}]
	if known {
		return found
	}
	visited := map[ir.Name]bool{in.key: true}
	for queue := []*hop{{Summary: in.Summary, key: in.key}}; len(queue) > 0 && len(visited) < maxSearched && len(found) < maxNeeds; queue = queue[1:] {
		h := queue[0]
		a.steps++
		for i := range h.GlobalNeeds {
			if h.globalOf(h.GlobalNeeds[i].Target) == global {
				found = append(found, distantNeed{&h.GlobalNeeds[i], h})
			}
		}
		for i := range h.Links {
			if l := &h.Links[i]; !visited[l.Callee] {
				if next := a.summaryNamed(l.Callee); next.Reads.has(global) {
					visited[l.Callee] = true
					queue = append(queue, &hop{Summary: next, key: l.Callee, previous: h, link: l})
				}
			}
		}
	}
	if a.searches == nil {
		a.searches = map[[2]ir.Name][]distantNeed{}
	}
	a.searches[[2]ir.Name{in.key, global}] = found
	return found
}

func (a *Analyzer) summaryNamed(key ir.Name) *Summary {
	return &a.results(a.program.Function(key)).Summary
}

func (s *Summary) globalOf(id TermID) ir.Name {
	for s.Terms[id].Kind >= kindLoad {
		id = s.Terms[id].A
	}
	return ir.Name(s.Terms[id].Value)
}

func (a *Analyzer) checkDistant(s *state, c *call, first *instance, found distantNeed) {
	at := func(h *hop) *instance {
		if h.previous == nil {
			return first
		}
		return &instance{Summary: h.Summary, key: h.key, call: c.id, memo: make([]TermID, len(h.Terms))}
	}
	in := at(found.hop)
	use := access{Access: found.Access, target: a.translate(s, in, found.Target), call: in, guards: found.Guards, site: site{expr: c.id}}
	use.via = []EventRef{{in.key, found.Event}}
	if use.Kind == release {
		use.target = a.releasedObject(use.target, use.Resource)
	}
	if a.findHazard(s, &use).kind == noMisuse {
		return
	}
	if found.hop.previous != nil && in.dependsOnFlag(found.Guards) {
		use.assumed = forgotten
	}
	for h := found.hop; h.previous != nil; h = h.previous {
		if a.isRewritten(in, found.Target, h) {
			return
		}
		use.assumed = max(use.assumed, a.judgeCall(s, at(h.previous), h.link.Guards))
		if h.previous.previous != nil && h.previous.dependsOnFlag(h.link.Guards) {
			use.assumed = max(use.assumed, forgotten)
		}
		use.via = append(use.via, EventRef{h.previous.key, h.link.Event})
	}
	slices.Reverse(use.via)
	a.check(s, &use)
}

// dependsOnFlag reports whether a guard asks for particular values of a parameter, which a link does not record.
func (s *Summary) dependsOnFlag(guards []Guard) bool {
	return slices.ContainsFunc(guards, func(g Guard) bool {
		_, single := g.Values.single()
		return s.Terms[g.Term].Kind == kindParam && single
	})
}

// isRewritten reports whether a pointer on the way to the target may have been written before the call that leads to h.
func (a *Analyzer) isRewritten(in *instance, target TermID, h *hop) bool {
	for id := target; id != 0; id = in.Terms[id].A {
		if id != target && in.Terms[id].Kind != kindLoad {
			continue
		}
		address := id
		if in.Terms[id].Kind == kindLoad {
			address = in.Terms[id].A
		}
		if a.isPathWritten(in.pathsOf(address), h) {
			return true
		}
	}
	return false
}

// pathsOf returns the paths of an address and of the records around it.
func (s *Summary) pathsOf(address TermID) []ir.Name {
	t := &s.Terms[address]
	if t.Kind < kindLoad {
		return []ir.Name{ir.Name(t.Value)}
	}
	outer := s.pathsOf(t.A)
	switch t.Kind {
	case kindLoad:
		return []ir.Name{link.Combine(outer[len(outer)-1], pointeeStep)}
	case kindField:
		return append(outer, link.Combine(outer[len(outer)-1], ir.Name(t.Value)))
	default:
		return outer
	}
}

func (a *Analyzer) isPathWritten(paths []ir.Name, h *hop) bool {
	for _, path := range paths {
		if contains(h.link.Stored, path) {
			return true
		}
		for i, writer := range h.previous.Writers {
			if h.link.Writers&writerBit(i) != 0 && contains(a.summaryNamed(writer).Writes, path) {
				return true
			}
		}
	}
	return false
}

func (a *Analyzer) exportGlobals() {
	summary := &a.result.Summary
	for _, n := range summary.GlobalNeeds {
		summary.Reads.add(summary.globalOf(n.Target))
	}
	for _, l := range a.links {
		l.Event, l.Guards = a.keep(l.site), a.exportGuards(a.guardsOf(l.guards))
		summary.Links = append(summary.Links, l.Link)
		for i, bits := range l.summary.Reads {
			summary.Reads[i] |= bits
		}
	}
	summary.Writers = a.writerKeys
	slices.Sort(a.written)
	summary.Writes = slices.Clip(slices.Compact(a.written))
	for _, writer := range a.writers {
		summary.Writes = unite(summary.Writes, writer.Writes)
	}
}

// unite returns the union of two sorted sets, which is one of them whenever it can be.
func unite(x, y []ir.Name) []ir.Name {
	if len(x) < len(y) {
		x, y = y, x
	}
	if len(y) == 0 || &x[0] == &y[0] {
		return x
	}
	var missing []ir.Name
	rest := x
	for _, name := range y {
		for len(rest) > 0 && rest[0] < name {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0] != name {
			missing = append(missing, name)
		}
	}
	if len(missing) == 0 {
		return x
	}
	united := make([]ir.Name, 0, len(x)+len(missing))
	for _, name := range missing {
		before, _ := slices.BinarySearch(x, name)
		united, x = append(append(united, x[:before]...), name), x[before:]
	}
	return append(united, x...)
}
