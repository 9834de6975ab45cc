package state

import (
	"cmp"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// Joiner makes one state of several.
type Joiner struct {
	space   *Space
	terms   *term.Table
	forcing bool // the join under way loses something

	cellBuffer             []Cell
	factBuffer, madeBuffer []Fact
	markBuffer             []Mark
	holdingBuffer          []Holding
	lostLocals             []term.ID // whose address the join under way forgets
}

// NewJoiner returns a Joiner for the states of the space.
func NewJoiner(space *Space) Joiner { return Joiner{space: space, terms: space.terms} }

// Join makes x stand for the paths of y too, and discards y.
func (j *Joiner) Join(x, y *State) {
	j.space.Steps += (len(x.Cells) + len(y.Cells)) / 8
	j.madeBuffer, j.lostLocals = j.madeBuffer[:0], j.lostLocals[:0]
	marks, cells, facts := j.joinMarks(x, y), j.joinCells(x, y), j.joinFacts(x, y)
	j.markBuffer, j.cellBuffer, j.factBuffer = x.Marks, x.Cells, x.Facts
	x.Marks, x.Cells, x.Facts = marks, cells, facts
	for _, made := range j.madeBuffer {
		x.SetFact(made.Term, made.Values)
	}
	for _, local := range j.lostLocals {
		x.BlurBlank(local) // it may be set through the pointer that was forgotten
	}
	for _, t := range y.Ties {
		if !slices.Contains(x.Ties, t) {
			x.Ties = append(x.Ties, t)
		}
	}
	for i := range x.Temporaries {
		if c := &x.Temporaries[i]; i >= len(y.Temporaries) || y.Temporaries[i] != *c {
			c.Value = j.terms.Fresh(term.CaseKey(int64(c.Expr)), term.Blurred)
		}
	}
	x.joinCustody(&y.Custody, &j.holdingBuffer, &j.space.shelf)
	x.Writers |= y.Writers
	x.Ways |= y.Ways
	x.Blurred |= y.Blurred
	x.LostFacts, x.LostMarks = x.LostFacts || y.LostFacts, x.LostMarks || y.LostMarks
	x.Guessed = cmp.Or(x.Guessed, y.Guessed)
	x.Baseless, x.Unlikely = x.Baseless && y.Baseless, x.Unlikely && y.Unlikely
	x.MayHaveLeft = x.MayHaveLeft && y.MayHaveLeft
	x.LacksArgument = x.LacksArgument && y.LacksArgument
	switch untested := max(x.Untested, y.Untested); {
	case x.Untested == y.Untested:
		x.unsure = earlier(x.unsure, y.unsure)
	case j.space.Trail[x.Failure].Tested == untested || j.space.Trail[y.Failure].Tested == untested:
		// The code comes here whether or not it looks at the failure.
		x.unsure, x.Untested = later(x.LatestDoubt(), y.LatestDoubt()), 0
	default:
		x.unsure, x.Untested = earlier(x.LatestDoubt(), y.LatestDoubt()), 0
	}
	if y.Failure == 0 {
		x.Failure = 0
	}
	y.Discard()
}

func (j *Joiner) joinFacts(x, y *State) []Fact {
	facts := j.factBuffer[:0]
	for xs, ys := x.Facts, y.Facts; len(xs)+len(ys) > 0; {
		id, inX, inY := nextFacts(xs, ys)
		if j.forcing && (inX != inY || xs[0].Values != ys[0].Values) {
			j.terms.At(id).MixedAt = j.terms.Tick
		}
		if inX == inY {
			if values := xs[0].Values.Union(ys[0].Values); !j.space.naturalValues(id).Within(values) {
				facts = append(facts, Fact{id, values})
			}
		}
		xs, ys = xs[inX:], ys[inY:]
	}
	return facts
}

func (j *Joiner) joinCells(x, y *State) []Cell {
	cells := j.cellBuffer[:0]
	for xs, ys := x.Cells, y.Cells; len(xs)+len(ys) > 0; {
		same := 0
		for same < len(xs) && same < len(ys) && xs[same] == ys[same] {
			same++
		}
		if same > 0 {
			cells, xs, ys = append(cells, xs[:same]...), xs[same:], ys[same:]
			continue
		}
		var address, left, right term.ID
		address, left, right, xs, ys = nextCells(xs, ys)
		switch {
		case left == right, right == 0 && y.BehindNull(address):
		case left == 0 && x.BehindNull(address):
			left = right
		case j.terms.At(address).Kind == term.Fill:
			left = j.joinFills(address, left, right)
		default:
			left = j.joinValues(x, y, address, x.orPeek(address, left, right), y.orPeek(address, right, left))
		}
		cells = append(cells, Cell{address, left})
	}
	return cells
}

func (j *Joiner) joinFills(address, left, right term.ID) term.ID {
	if j.terms.IsNull(left) && j.terms.IsNull(right) || j.terms.At(left).Is(term.Unset) && j.terms.At(right).Is(term.Unset) {
		return left
	}
	return j.terms.Forgotten(address)
}

func (j *Joiner) joinValues(x, y *State, address, left, right term.ID) term.ID {
	switch l, r := j.terms.At(left), j.terms.At(right); {
	case left == right, l.Is(term.Unset) && r.Is(term.Unset):
		return left
	case j.agree(x, y, left, right):
		if l.Kind == term.Const && (r.Kind != term.Const || l.Flags >= r.Flags) {
			return left
		}
		if r.Kind == term.Const {
			return right
		}
		return j.terms.Constant(x.ValuesOf(left).Low)
	case j.isOptional(y, left, right):
		j.madeBuffer = append(j.madeBuffer, Fact{left, term.AnyValue})
		return left
	case j.isOptional(x, right, left):
		j.madeBuffer = append(j.madeBuffer, Fact{right, term.AnyValue})
		return right
	}
	for _, value := range [...]term.ID{left, right} {
		if object := j.terms.ObjectOf(value); j.terms.KindOf(object) == term.Local {
			j.lostLocals = append(j.lostLocals, object)
		}
	}
	joined := j.terms.Forgotten(address)
	if j.forcing {
		j.terms.At(joined).MixedAt = j.terms.Tick
	}
	if slot := j.terms.At(address).Slot; slot.Name != 0 {
		j.terms.At(joined).Slot = slot
	}
	if j.terms.At(left).Is(term.Failure) || j.terms.At(right).Is(term.Failure) {
		j.terms.At(joined).Flags |= term.Failure
	}
	if j.terms.At(left).MayBeNew() || j.terms.At(right).MayBeNew() {
		j.terms.At(joined).Flags |= term.OnceNew
	}
	if values := x.ValuesOf(left).Union(y.ValuesOf(right)); values != term.AnyValue || j.terms.At(joined).Lists&term.InFacts != 0 {
		j.madeBuffer = append(j.madeBuffer, Fact{joined, values})
	}
	return joined
}

// isOptional reports whether a new object can stand also for the null of a path that never made it.
func (j *Joiner) isOptional(without *State, object, null term.ID) bool {
	return j.terms.At(object).Is(term.Acquired) && j.terms.At(object).Resource != life.Descriptor && j.terms.IsNull(null) &&
		!slices.ContainsFunc(without.Cells, func(c Cell) bool { return j.terms.Leaf(c.Value) == object })
}

func (j *Joiner) joinMarks(x, y *State) []Mark {
	marks := j.markBuffer[:0]
	for xs, ys := x.Marks, y.Marks; len(xs)+len(ys) > 0; {
		var m Mark
		switch {
		case len(ys) == 0 || len(xs) > 0 && xs[0].Term < ys[0].Term:
			m, xs = j.joinLoneMark(xs[0], x, y), xs[1:]
		case len(xs) == 0 || ys[0].Term < xs[0].Term:
			m, ys = j.joinLoneMark(ys[0], y, x), ys[1:]
		default:
			m, xs, ys = j.joinMark(xs[0], ys[0], x, y), xs[1:], ys[1:]
		}
		if m.Term != 0 {
			marks = append(marks, m)
		}
	}
	return marks
}

func (j *Joiner) joinMark(left, right Mark, x, y *State) Mark {
	switch {
	case right.Status == life.Refused:
		return left
	case left.Status == life.Refused:
		return right
	case left.Status != right.Status:
		if right.Status.Ended() {
			left = right
		}
		left.Certainty = life.Perhaps
	case left.Certainty == life.Guarded && right.Certainty == life.Definite:
	case left.Certainty == life.Definite && right.Certainty == life.Guarded:
		return right
	case left.Certainty == life.Guarded && right.Certainty == life.Guarded:
		if !slices.Equal(j.space.GuardsOf(left.Guards), j.space.GuardsOf(right.Guards)) {
			return j.joinLoneMark(left, x, y)
		}
	case left.Certainty != right.Certainty, left.Result != right.Result && left.Certainty == life.Pending:
		left.Certainty = life.Perhaps
	}
	left.Attempted, left.HeadOnly = left.Attempted && right.Attempted, left.HeadOnly || right.HeadOnly
	left.Counted, left.Closing = left.Counted || right.Counted, left.Closing && right.Closing
	left.Unlinks |= right.Unlinks
	left.Repeated = left.Repeated && right.Repeated
	left.Reported, left.Contested = left.Reported || right.Reported, left.Contested || right.Contested
	return left
}

// joinLoneMark weakens a mark that only one side has, to one guarded by what tells that side from the other.
func (j *Joiner) joinLoneMark(m Mark, with, without *State) Mark {
	if without.IsAbsent(m.Term, m.Resource) {
		if j.forcing && m.Grounds() { // to rest on it is to guess which path was taken
			j.terms.At(m.Term).MixedAt, with.Guessed, without.Guessed = j.terms.Tick, m.Term, m.Term
		}
		return m
	}
	if m.Attempted = false; m.Status == life.Refused {
		return Mark{}
	}
	if !m.Status.Ended() || m.Certainty == life.Perhaps {
		return m
	}
	if m.Certainty == life.Guarded && without.judgeAll(j.space.GuardsOf(m.Guards)) == Fails {
		return m
	}
	guards := GuardList{first: int32(len(j.space.guards))}
	if m.Certainty == life.Guarded {
		j.space.guards = append(j.space.guards, j.space.GuardsOf(m.Guards)...)
	}
	separated := false
	for _, f := range with.Facts {
		if v := without.Judge(f); v != Holds && j.space.IsGuard(f.Term) {
			j.space.guards = append(j.space.guards, f)
			separated = separated || v == Fails
		}
	}
	guards.end = int32(len(j.space.guards))
	if separated && m.Certainty != life.Pending && guards.Size() <= j.space.Limits.Guards {
		m.Certainty, m.Guards = life.Guarded, guards
	} else {
		m.Certainty, j.space.guards = life.Perhaps, j.space.guards[:guards.first]
	}
	return m
}
