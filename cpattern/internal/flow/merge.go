package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// outlook is what can still matter from some point on.
type outlook struct {
	tested bitset // locals; nil for all
	atoms  uint64
	// exact forbids a join that would forget why the paths came here, as those of `a || b` must not.
	exact bool
	// leaving is for the exits, where it matters which out-parameters were set.
	leaving bool
}

// likeness says how much a join of two states loses.
type likeness uint8

const (
	alike        likeness = iota // nothing that matters
	sameReleases                 // the correlation between conditions
	unalike                      // what was released, or left unset
)

// merge joins the states that wait at a block: those that are alike, and more if they are too many.
func (a *Analyzer) merge(states []*state, id ir.BlockID) []*state {
	for _, s := range states {
		a.collect(s, a.set(id, readLater))
	}
	view := outlook{tested: a.set(id, testedLater), atoms: a.laterAtoms[id], exact: !a.blocks[id].closes}
	if block := &a.body.Blocks[id]; block.Exit == ir.Return && block.Value != 0 && len(a.blocks) <= maxPredicateBlocks {
		view.tested, view.atoms = nil, ^uint64(0)
	}
	return a.reduce(states, view, a.stateLimit())
}

func (a *Analyzer) reduce(states []*state, view outlook, limit int) []*state {
	a.tick++
	if len(states) <= 2*maxCorrelated {
		states = a.joinAll(states, view, alike, 0)
	}
	if len(states) > min(maxCorrelated, limit) {
		states = a.joinAll(states, view, sameReleases, 0)
	}
	if len(states) > limit {
		// Joining down to half keeps the next branch from forcing it again.
		a.result.Partial = true
		states = a.joinAll(states, view, unalike, limit/2)
	}
	return states
}

// joinAll joins each state into an earlier one that is like enough, leaving the first spared as they are.
func (a *Analyzer) joinAll(states []*state, view outlook, tolerance likeness, spared int) []*state {
	kept := states[:spared]
	for _, s := range states[spared:] {
		// A joined state may now be like one that neither half was.
		for i := len(kept) - 1; i >= spared; i-- {
			if found, lost := a.compare(kept[i], s, view, tolerance); found <= tolerance {
				into := kept[i]
				a.forcing = found != alike
				a.join(into, s)
				if a.forcing {
					into.blurred |= lost
				}
				a.forcing = false
				s, kept = into, slices.Delete(kept, i, i+1)
				i = len(kept)
			}
		}
		kept = append(kept, s)
	}
	return kept
}

// difference counts what tells two states apart and is looked at again.
type difference struct {
	count   int
	limit   int // past which the answer is no, and counting can stop; 0 for none
	atoms   uint64
	values  bool // the count includes a variable's value
	memory  bool // something that callers see differs
	assumed int  // facts that differ, whether or not they are looked at again
}

func (d *difference) exceeded() bool { return d.limit != 0 && d.count > d.limit }

func (d *difference) add(atoms uint64) {
	d.count++
	d.atoms |= atoms
}

// compare returns how alike two states are, and the atoms that a join would blur. It stops early past the tolerance.
func (a *Analyzer) compare(x, y *state, view outlook, tolerance likeness) (likeness, uint64) {
	a.steps++
	if tolerance == unalike {
		return unalike, view.atoms
	}
	if !a.covers(x, y) || !a.covers(y, x) {
		return unalike, 0
	}
	var d difference
	if tolerance == alike {
		d.limit = 1
	}
	if !a.compareCells(x, y, view, &d) {
		return unalike, 0
	}
	a.compareFacts(x, y, view, &d)
	// A single difference has no correlation to lose, but callers see one between a result and memory.
	if d.count > 1 || d.values && d.memory || view.exact && d.assumed > 1 {
		return sameReleases, d.atoms
	}
	return alike, 0
}

// covers reports whether all that x has released is, in y, released too or not there to release.
func (a *Analyzer) covers(x, y *state) bool {
	for i := range x.marks {
		m := &x.marks[i]
		if !m.grounds() && m.status != initialized {
			continue
		}
		other := y.mark(m.term)
		switch {
		case other != nil && other.status == m.status && other.certainty == m.certainty && (m.certainty != pending || other.result == m.result):
		case other != nil && other.status == refused:
		case other == nil && a.isAbsent(y, m.term, m.resource):
		default:
			return false
		}
	}
	return true
}

func (a *Analyzer) compareFacts(x, y *state, view outlook, d *difference) {
	for xs, ys := x.facts, y.facts; len(xs)+len(ys) > 0 && !d.exceeded(); {
		var id TermID
		lacking := x // the state that a null pointer may have kept from the test
		switch {
		case len(ys) == 0 || len(xs) > 0 && xs[0].term < ys[0].term:
			id, xs, lacking = xs[0].term, xs[1:], y
		case len(xs) == 0 || ys[0].term < xs[0].term:
			id, ys = ys[0].term, ys[1:]
		default:
			if xs[0].values != ys[0].values {
				id, lacking = xs[0].term, nil
			}
			xs, ys = xs[1:], ys[1:]
		}
		t := a.term(id)
		if id == 0 || t.Kind == kindFresh && t.Op != ir.OpCall {
			continue
		}
		if t.fromEntry() {
			d.assumed++
			// A variable may carry the test of an argument for null, which callers need to know of.
			d.memory = d.memory || t.Kind == kindParam && a.valuesOf(x, id).isZero() != a.valuesOf(y, id).isZero()
		}
		if t.atoms&view.atoms != 0 && (t.Kind < kindLoad || lacking == nil || !a.behindNull(lacking, t.A)) {
			d.add(t.atoms)
		}
	}
}

// pairs walks two lists that are sorted by term, in step.
func pairs[T any](xs, ys []T, key func(T) TermID, visit func(id TermID, x, y *T)) {
	for len(xs) > 0 || len(ys) > 0 {
		switch {
		case len(ys) == 0 || len(xs) > 0 && key(xs[0]) < key(ys[0]):
			visit(key(xs[0]), &xs[0], nil)
			xs = xs[1:]
		case len(xs) == 0 || key(ys[0]) < key(xs[0]):
			visit(key(ys[0]), nil, &ys[0])
			ys = ys[1:]
		default:
			visit(key(xs[0]), &xs[0], &ys[0])
			xs, ys = xs[1:], ys[1:]
		}
	}
}

// nextCells takes the lowest address off two lists of cells, with its value in each, or 0.
func nextCells(xs, ys *[]cell) (address, x, y TermID) {
	if len(*xs) > 0 && (len(*ys) == 0 || (*xs)[0].address <= (*ys)[0].address) {
		address, x = (*xs)[0].address, (*xs)[0].value
		*xs = (*xs)[1:]
	}
	if len(*ys) > 0 && (address == 0 || (*ys)[0].address == address) {
		address, y = (*ys)[0].address, (*ys)[0].value
		*ys = (*ys)[1:]
	}
	return address, x, y
}

// compareCells reports false when a join would lose a released, new or unset value.
func (a *Analyzer) compareCells(x, y *state, view outlook, d *difference) bool {
	for xs, ys := x.cells, y.cells; len(xs)+len(ys) > 0 && !d.exceeded(); {
		// Most cells are the same, and only an unknown value can differ in what is known of it.
		if len(xs) > 0 && len(ys) > 0 && xs[0] == ys[0] && a.terms[xs[0].value].Kind != kindFresh {
			xs, ys = xs[1:], ys[1:]
			continue
		}
		address, left, right := nextCells(&xs, &ys)
		place := a.term(address)
		isLocal, atoms, isFill := place.Kind == kindLocal, place.atoms, place.Kind == kindFill
		watched := atoms&view.atoms != 0
		if isLocal {
			watched = address == a.resultAddress() || view.tested == nil || view.tested.has(place.Value)
		}
		if left == right {
			if t := a.term(left); t.is(flagAcquired) && t.resource != Memory && !view.leaving && a.valuesOf(x, left).isZero() != a.valuesOf(y, left).isZero() {
				return false
			}
			if watched && a.term(left).Kind == kindFresh && a.valuesOf(x, left) != a.valuesOf(y, left) {
				d.add(atoms)
				d.values = d.values || isLocal
			}
			continue
		}
		if (left == 0 || right == 0) && !watched && !view.leaving && a.term(left|right).is(flagBlurred) && len(x.marks)+len(y.marks) == 0 && !a.term(place.object).is(flagInternal) {
			d.memory = d.memory || place.path == 0
			continue
		}
		if left == 0 && a.behindNull(x, address) || right == 0 && a.behindNull(y, address) {
			continue
		}
		if isFill {
			address = place.A
		}
		if view.leaving && a.term(address).Kind == kindParam && (left == 0 || right == 0) && !isFill {
			return false
		}
		if isFill {
			left, right = a.background(x, address), a.background(y, address)
		}
		left, right = a.orPeek(x, address, left), a.orPeek(y, address, right)
		if a.agree(x, y, left, right) {
			continue
		}
		if a.mustKeep(x, left, right) || a.mustKeep(y, right, left) {
			return false
		}
		if t := a.term(address); a.term(t.object).Kind != kindLocal && t.path == 0 {
			d.memory = true
		}
		if watched && !isFill && a.valuesOf(x, left) != a.valuesOf(y, right) {
			d.add(atoms)
			d.values = d.values || isLocal
		}
	}
	return true
}

func (a *Analyzer) orPeek(s *state, address, value TermID) TermID {
	if value != 0 {
		return value
	}
	return a.peek(s, address)
}

// agree reports whether the left value in x is the right value in y.
func (a *Analyzer) agree(x, y *state, left, right TermID) bool {
	if left == right {
		return true
	}
	values := a.valuesOf(x, left)
	_, single := values.single()
	return single && values == a.valuesOf(y, right)
}

// mustKeep reports whether a value could ground a report that the other could not.
func (a *Analyzer) mustKeep(s *state, value, other TermID) bool {
	t, o := a.term(value), a.term(other)
	switch {
	case t.is(flagUnset):
		return !o.is(flagUnset) && (s.failure != 0 || a.term(t.A).Kind == kindLocal && !o.is(flagBlurred) && o.Kind == kindFresh)
	case t.is(flagCleared | flagWiped):
		return true
	case t.Kind == kindConst, t.is(flagFailure):
		return t.site != 0 && o.is(flagAcquired) && (o.resource != Memory || t.Kind != kindConst)
	case t.isInterior() && t.object != o.object && a.term(t.object).is(flagAcquired) && a.term(t.object).resource != Memory:
		return true
	}
	return len(s.marks) > 0 && (s.isEnded(value) || s.isEnded(t.object))
}

// trim keeps the cost of a step bounded in a very long function.
func (a *Analyzer) trim(s *state) {
	a.steps += len(s.cells) / 64
	if excess := len(s.facts) - maxFacts; excess > 0 {
		a.result.Partial = true
		excess += maxFacts / 4
		for _, f := range s.facts[:excess] {
			t := a.term(f.term)
			t.mixedAt, s.blurred = a.tick, s.blurred|t.atoms
		}
		s.facts = slices.Delete(s.facts, 0, excess)
		s.doubtReleases()
	}
	if excess := len(s.marks) - maxMarks; excess > 0 {
		a.result.Partial = true
		s.marks = slices.Delete(s.marks, 0, excess+maxMarks/4)
	}
}

// collect drops what the path can no longer reach, given the locals that are live. With nil, only the result is.
func (a *Analyzer) collect(s *state, live bitset) {
	a.stamp++
	isLive := func(id TermID) bool {
		leaf := a.term(a.term(id).leaf)
		return a.term(id).leaf == 0 || leaf.stamp == a.stamp || leaf.Op == ir.OpCall && live != nil ||
			leaf.Kind == kindLocal && (int(leaf.Value) == len(a.Locals) || live != nil && live.has(leaf.Value))
	}
	for again := true; again; {
		again = false
		skipped := false
		for _, c := range s.cells {
			if !isLive(c.address) {
				skipped = true
			} else if leaf := a.term(a.term(c.value).leaf); leaf.stamp != a.stamp && (live != nil || leaf.Kind != kindLocal || a.term(c.value).object != a.term(c.value).leaf) {
				leaf.stamp = a.stamp
				again = again || skipped
			}
		}
	}
	s.cells = slices.DeleteFunc(s.cells, func(c cell) bool { return !isLive(c.address) })
	s.facts = slices.DeleteFunc(s.facts, func(f fact) bool { return !isLive(f.term) })
	s.marks = slices.DeleteFunc(s.marks, func(m mark) bool {
		return !isLive(m.term) && m.holder == 0 || m.certainty == perhaps && !a.term(m.term).fromEntry()
	})
	s.ties = slices.DeleteFunc(s.ties, func(t tie) bool { return !isLive(t.child) || !isLive(t.parent) })
}
