package flow

import (
	"cmp"
	"slices"
)

// scratch holds buffers that no step keeps.
type scratch struct {
	cellBuffer []cell
	factBuffer []fact
	markBuffer []mark
	madeBuffer []fact
	argBuffer  []TermID
	openBuffer []fact
	termBuffer []SummaryTerm
	memo       []TermID
}

// join makes x stand for the paths of y too, and discards y.
func (a *Analyzer) join(x, y *state) {
	a.steps += (len(x.cells) + len(y.cells)) / 8
	a.madeBuffer = a.madeBuffer[:0]
	marks, cells, facts := a.joinMarks(x, y), a.joinCells(x, y), a.joinFacts(x, y)
	a.markBuffer, a.cellBuffer, a.factBuffer = x.marks, x.cells, x.facts
	x.marks, x.cells, x.facts = marks, cells, facts
	for _, made := range a.madeBuffer {
		x.setFact(made.term, made.values)
	}
	for _, t := range y.ties {
		if !slices.Contains(x.ties, t) {
			x.ties = append(x.ties, t)
		}
	}
	for i := range x.calls {
		if c := &x.calls[i]; i >= len(y.calls) || y.calls[i] != *c {
			c.value = a.fresh(caseKey(int64(c.call)), flagBlurred)
		}
	}
	x.writers |= y.writers
	x.blurred |= y.blurred
	x.guessed = cmp.Or(x.guessed, y.guessed)
	x.mayHaveLeft = x.mayHaveLeft && y.mayHaveLeft
	x.lacksArgument = x.lacksArgument && y.lacksArgument
	switch untested := max(x.untested, y.untested); {
	case x.untested == y.untested:
		x.unsureAt = min(x.unsureAt, y.unsureAt)
	case a.trail[x.failure].tested == untested || a.trail[y.failure].tested == untested:
		// The code comes here whether or not it looks at the failure.
		x.unsureAt, x.untested = max(x.latestDoubt(), y.latestDoubt()), 0
	default:
		x.unsureAt, x.untested = min(x.latestDoubt(), y.latestDoubt()), 0
	}
	if y.failure == 0 {
		x.failure = 0
	}
	a.discard(y)
}

func (a *Analyzer) joinFacts(x, y *state) []fact {
	facts := a.factBuffer[:0]
	pairs(x.facts, y.facts, func(f fact) TermID { return f.term }, func(id TermID, left, right *fact) {
		if a.forcing && (left == nil || right == nil || left.values != right.values) {
			a.term(id).mixedAt = a.tick
		}
		if left != nil && right != nil {
			if values := left.values.union(right.values); !a.naturalValues(id).within(values) {
				facts = append(facts, fact{id, values})
			}
		}
	})
	return facts
}

func (a *Analyzer) joinCells(x, y *state) []cell {
	cells := a.cellBuffer[:0]
	for xs, ys := x.cells, y.cells; len(xs)+len(ys) > 0; {
		if len(xs) > 0 && len(ys) > 0 && xs[0] == ys[0] {
			cells, xs, ys = append(cells, xs[0]), xs[1:], ys[1:]
			continue
		}
		address, left, right := nextCells(&xs, &ys)
		switch {
		case left == right, right == 0 && a.behindNull(y, address):
		case left == 0 && a.behindNull(x, address):
			left = right
		case a.term(address).Kind == kindFill:
			left = a.joinFills(address, left, right)
		default:
			left = a.joinValues(x, y, address, a.orPeek(x, address, left), a.orPeek(y, address, right))
		}
		cells = append(cells, cell{address, left})
	}
	return cells
}

func (a *Analyzer) joinFills(address, left, right TermID) TermID {
	if a.isNull(left) && a.isNull(right) || a.term(left).is(flagUnset) && a.term(right).is(flagUnset) {
		return left
	}
	return a.forgotten(address)
}

func (a *Analyzer) joinValues(x, y *state, address, left, right TermID) TermID {
	switch l, r := a.term(left), a.term(right); {
	case left == right, l.is(flagUnset) && r.is(flagUnset):
		return left
	case a.agree(x, y, left, right):
		if l.Kind == kindConst && (r.Kind != kindConst || l.flags >= r.flags) {
			return left
		}
		if r.Kind == kindConst {
			return right
		}
		return a.constant(a.valuesOf(x, left).Low)
	case a.isOptional(y, left, right):
		a.madeBuffer = append(a.madeBuffer, fact{left, anyValue})
		return left
	case a.isOptional(x, right, left):
		a.madeBuffer = append(a.madeBuffer, fact{right, anyValue})
		return right
	}
	joined := a.forgotten(address)
	if a.forcing {
		a.term(joined).mixedAt = a.tick
	}
	if slot := a.term(address).slot; slot.Name != 0 {
		a.term(joined).slot = slot
	}
	if a.term(left).is(flagFailure) || a.term(right).is(flagFailure) {
		a.term(joined).flags |= flagFailure
	}
	a.madeBuffer = append(a.madeBuffer, fact{joined, a.valuesOf(x, left).union(a.valuesOf(y, right))})
	return joined
}

// isOptional reports whether a new object can stand also for the null of a path that never made it.
func (a *Analyzer) isOptional(without *state, object, null TermID) bool {
	return a.term(object).is(flagAcquired) && a.term(object).resource != Descriptor && a.isNull(null) &&
		!slices.ContainsFunc(without.cells, func(c cell) bool { return a.term(c.value).leaf == object })
}

func (a *Analyzer) joinMarks(x, y *state) []mark {
	marks := a.markBuffer[:0]
	pairs(x.marks, y.marks, func(m mark) TermID { return m.term }, func(_ TermID, left, right *mark) {
		var m mark
		switch {
		case right == nil:
			m = a.joinLoneMark(*left, x, y)
		case left == nil:
			m = a.joinLoneMark(*right, y, x)
		default:
			m = a.joinMark(*left, *right, x, y)
		}
		if m.term != 0 {
			marks = append(marks, m)
		}
	})
	return marks
}

func (a *Analyzer) joinMark(left, right mark, x, y *state) mark {
	switch {
	case right.status == refused:
		return left
	case left.status == refused:
		return right
	case left.status != right.status:
		if right.status.ended() {
			left = right
		}
		left.certainty = perhaps
	case left.certainty == guarded && right.certainty == definite:
	case left.certainty == definite && right.certainty == guarded:
		return right
	case left.certainty == guarded && right.certainty == guarded:
		if !slices.Equal(a.guardsOf(left.guards), a.guardsOf(right.guards)) {
			return a.joinLoneMark(left, x, y)
		}
	case left.certainty != right.certainty, left.result != right.result && left.certainty == pending:
		left.certainty = perhaps
	}
	left.reported = left.reported || right.reported
	return left
}

// joinLoneMark weakens a mark that only one side has, to one guarded by what tells that side from the other.
func (a *Analyzer) joinLoneMark(m mark, with, without *state) mark {
	if !m.status.ended() || m.certainty == perhaps || a.isAbsent(without, m.term, m.resource) {
		return m
	}
	if m.certainty == guarded && a.judgeAll(without, a.guardsOf(m.guards)) == fails {
		return m
	}
	guards := guardList{first: int32(len(a.guards))}
	if m.certainty == guarded {
		a.guards = append(a.guards, a.guardsOf(m.guards)...)
	}
	separated := false
	for _, f := range with.facts {
		if v := a.judge(without, f); v != holds && a.isGuard(f.term) {
			a.guards = append(a.guards, f)
			separated = separated || v == fails
		}
	}
	guards.end = int32(len(a.guards))
	if separated && m.certainty != pending && guards.size() <= maxGuards {
		m.certainty, m.guards = guarded, guards
	} else {
		m.certainty, a.guards = perhaps, a.guards[:guards.first]
	}
	return m
}
