package state

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/cfg"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// Outlook is what can still matter from some point on.
type Outlook struct {
	Tested cfg.Bitset // locals; nil for all
	Atoms  uint64
	// Exact forbids a join that would forget why the paths came here, as those of `a || b` must not.
	Exact bool
	// Leaving is for the exits, where it matters which out-parameters were set.
	Leaving bool
	// Status is the variable that the function returns, if it has one. Paths that agree on whether it is 0 are joined first.
	Status term.ID
}

// Likeness says how much a join of two states loses.
type Likeness uint8

const (
	Alike        Likeness = iota // nothing that matters
	SameReleases                 // the correlation between conditions
	Unalike                      // what was released, or left unset
)

// Reduce joins the states that are alike, and then as many more as it takes to leave no more than limit.
func (j *Joiner) Reduce(states []*State, view Outlook, limit int) []*State {
	j.terms.Tick++
	if len(states) <= 2*j.space.Limits.Correlated {
		states = j.JoinAll(states, view, Alike, 0)
	}
	if len(states) > min(j.space.Limits.Correlated, limit) {
		j.space.Partial = j.space.Partial || j.space.Limits.Turns > 0
		states = j.JoinAll(states, view, SameReleases, 0)
	}
	if len(states) > limit {
		// Joining down to half keeps the next branch from forcing it again.
		j.space.Partial = true
		slices.SortStableFunc(states, func(x, y *State) int { return y.danger() - x.danger() })
		states = j.JoinAll(states, view, Unalike, limit/2)
	}
	return states
}

// JoinAll joins each state into an earlier one that is like enough, leaving the first spared as they are.
func (j *Joiner) JoinAll(states []*State, view Outlook, tolerance Likeness, spared int) []*State {
	kept := states[:spared]
	for _, s := range states[spared:] {
		// A joined state may now be like one that neither half was.
		for i := len(kept) - 1; i >= spared; i-- {
			if found, lost := j.compare(kept[i], s, view, tolerance); found <= tolerance {
				into := kept[i]
				if j.forcing = found != Alike; !j.forcing {
					j.space.noteMoot(into.Trail, s.Trail)
				}
				j.Join(into, s)
				if j.forcing {
					into.Blurred |= lost
				}
				j.forcing = false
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
	lone      bool // one side has released what the other has not got
	flag      bool // a variable is true in one and false in the other, and so may carry a condition that callers can settle
	count     int
	limit     int // past which the answer is no, and counting can stop; 0 for none
	atoms     uint64
	values    bool // the count includes a variable's value
	memory    bool // something that callers see differs
	build     bool // they are of different builds, and the #if is met again
	unwatched bool // a variable that is not tested again is null in just one
	xLacks    bool // the first has found an argument to be null that the second has not
	yLacks    bool
	assumed   int // facts that differ, whether or not they are looked at again
}

func (d *difference) exceeded() bool { return d.limit != 0 && d.count > d.limit }

// isLone reports whether the value is one that was released on one side only, and so has been counted.
func (d *difference) isLone(x, y *State, value term.ID) bool {
	return d.lone && x.IsEnded(value) != y.IsEnded(value)
}

func (d *difference) add(atoms uint64) {
	d.count++
	d.atoms |= atoms
}

// compare returns how alike two states are, and the atoms that a join would blur. It stops early past the tolerance.
func (j *Joiner) compare(x, y *State, view Outlook, tolerance Likeness) (Likeness, uint64) {
	j.space.Steps++
	if tolerance == Unalike {
		return Unalike, view.Atoms
	}
	var d difference
	if !j.covers(x, y, view, &d) || !j.covers(y, x, view, &d) || j.differInHoldings(x, y) {
		return Unalike, 0
	}
	if d.lone {
		d.count++
	}
	if tolerance == Alike {
		d.limit = 1
	}
	if disputed := j.compareFacts(x, y, view, &d); !j.compareCells(x, y, view, &d, disputed) {
		return Unalike, 0
	}
	if j.space.Limits.Turns > 0 && (d.count > 0 || d.unwatched) {
		return SameReleases, d.atoms
	}
	// A single difference has no correlation to lose, but callers see one between a result and memory.
	if d.count > 1 || d.values && d.memory || view.Exact && d.assumed > 1 || d.flag && d.assumed > 0 || d.xLacks && d.yLacks && j.space.Trail[x.Failure].Block == j.space.Trail[y.Failure].Block {
		if x.hasFailureIn(view.Status) != y.hasFailureIn(view.Status) || d.build && d.values {
			return Unalike, 0
		}
		return SameReleases, d.atoms
	}
	return Alike, 0
}

// danger is 1 for a path on which a variable holds something released, and else 0.
func (s *State) danger() int {
	for _, c := range s.Cells {
		if len(s.Marks) > 0 && s.terms.KindOf(c.Address) == term.Local && s.IsEnded(c.Value) {
			return 1
		}
	}
	return 0
}

func (s *State) hasFailureIn(status term.ID) bool {
	value := s.Cell(status)
	return value != 0 && !s.ValuesOf(value).Has(0)
}

// covers reports whether all that x has released is, in y, released too or not there to release.
func (j *Joiner) covers(x, y *State, view Outlook, d *difference) bool {
	rest := y.Marks
	for i := range x.Marks {
		m := &x.Marks[i]
		if !m.Grounds() && m.Status != life.Initialized {
			continue
		}
		for len(rest) > 0 && rest[0].Term < m.Term {
			rest = rest[1:]
		}
		var other *Mark
		if len(rest) > 0 && rest[0].Term == m.Term {
			other = &rest[0]
		}
		switch {
		case other != nil && other.Status == m.Status && other.Certainty == m.Certainty && (m.Certainty != life.Pending || other.Result == m.Result):
		case other != nil && other.Status == life.Refused && view.Leaving:
		case other == nil && y.IsAbsent(m.Term, m.Resource):
			d.lone = true
		default:
			return false
		}
	}
	return true
}

// compareFacts returns a bit for each term of which the two say different things.
func (j *Joiner) compareFacts(x, y *State, view Outlook, d *difference) (disputed uint64) {
	for xs, ys := x.Facts, y.Facts; !d.exceeded(); {
		same := 0
		for same < len(xs) && same < len(ys) && xs[same].Term == ys[same].Term && xs[same].Values == ys[same].Values {
			same++
		}
		if xs, ys = xs[same:], ys[same:]; len(xs)+len(ys) == 0 {
			break
		}
		id, inX, inY := nextFacts(xs, ys)
		xs, ys = xs[inX:], ys[inY:]
		disputed |= 1 << (id & 63)
		t := j.terms.At(id)
		if t.Kind == term.Fresh && t.Op != ir.OpCall {
			continue
		}
		if t.FromEntry() {
			d.assumed++
			// A variable may carry the test of an argument for null, which callers need to know of.
			if t.Kind == term.Param && x.ValuesOf(id).IsZero() != y.ValuesOf(id).IsZero() {
				d.memory = true
				d.xLacks, d.yLacks = d.xLacks || x.ValuesOf(id).IsZero(), d.yLacks || y.ValuesOf(id).IsZero()
			}
		}
		// A null pointer may have kept one of them from the test.
		if t.Atoms&view.Atoms != 0 && !d.isLone(x, y, id) && (t.Kind < term.Load || (inX > 0 || !x.BehindNull(t.A)) && (inY > 0 || !y.BehindNull(t.A))) {
			d.add(t.Atoms)
			d.build = d.build || t.Op == ir.OpConfig
		}
	}
	return disputed
}

// nextFacts returns the lowest term of two lists, which are not both empty, and whether each starts with it: 1 or 0.
func nextFacts(xs, ys []Fact) (id term.ID, inX, inY int) {
	switch {
	case len(ys) == 0 || len(xs) > 0 && xs[0].Term < ys[0].Term:
		return xs[0].Term, 1, 0
	case len(xs) == 0 || ys[0].Term < xs[0].Term:
		return ys[0].Term, 0, 1
	}
	return xs[0].Term, 1, 1
}

// nextCells takes the lowest address off two lists of cells, with its value in each, or 0.
func nextCells(xs, ys []Cell) (address, x, y term.ID, restX, restY []Cell) {
	switch {
	case len(ys) == 0 || len(xs) > 0 && xs[0].Address < ys[0].Address:
		return xs[0].Address, xs[0].Value, 0, xs[1:], ys
	case len(xs) == 0 || ys[0].Address < xs[0].Address:
		return ys[0].Address, 0, ys[0].Value, xs, ys[1:]
	}
	return xs[0].Address, xs[0].Value, ys[0].Value, xs[1:], ys[1:]
}

// compareCells reports false when a join would lose a released, new or unset value.
func (j *Joiner) compareCells(x, y *State, view Outlook, d *difference, disputed uint64) bool {
	for xs, ys := x.Cells, y.Cells; !d.exceeded(); {
		// Most cells are the same, and so is what is known of their values.
		same := 0
		for same < len(xs) && same < len(ys) && xs[same] == ys[same] && disputed>>(xs[same].Value&63)&1 == 0 {
			same++
		}
		if xs, ys = xs[same:], ys[same:]; len(xs)+len(ys) == 0 {
			break
		}
		var address, left, right term.ID
		address, left, right, xs, ys = nextCells(xs, ys)
		place := j.terms.At(address)
		if (d.memory || place.Path != 0) && j.areOpaque(x, address, left, right) {
			continue
		}
		isLocal, atoms, isFill := place.Kind == term.Local, place.Atoms, place.Kind == term.Fill
		watched := atoms&view.Atoms != 0
		if isLocal {
			watched = address == j.space.ResultAddress() || view.Tested == nil || view.Tested.Has(place.Value)
		}
		if left == right {
			d.unwatched = d.unwatched || j.space.Limits.Turns > 0 && isLocal && x.ValuesOf(left).IsZero() != y.ValuesOf(left).IsZero()
			if t := j.terms.At(left); t.Kind == term.Fresh && !view.Leaving && needsTelling(t, x, y) && x.ValuesOf(left).IsZero() != y.ValuesOf(left).IsZero() {
				return false
			}
			if j.terms.Is(left, term.Acquired) && place.Kind == term.Param && x.ValuesOf(left).IsZero() != y.ValuesOf(left).IsZero() {
				d.memory = true // whether an out-parameter was given an object
			}
			if watched && j.terms.At(left).Kind == term.Fresh && x.ValuesOf(left) != y.ValuesOf(left) && !d.isLone(x, y, left) {
				d.add(atoms)
				d.values = d.values || isLocal
			}
			continue
		}
		if (left == 0 || right == 0) && !watched && !view.Leaving && j.terms.At(left|right).Is(term.Blurred) && len(x.Marks)+len(y.Marks) == 0 && !j.terms.At(place.Object).Is(term.Internal) {
			d.memory = d.memory || place.Path == 0
			continue
		}
		if left == 0 && x.BehindNull(address) || right == 0 && y.BehindNull(address) {
			continue
		}
		if isFill {
			address = place.A
		}
		if j.terms.At(address).Kind == term.Param && (left == 0 || right == 0) && !isFill && (view.Leaving || x.hasFailureIn(view.Status) && (j.terms.Is(left|right, term.Acquired) || x.Failure != 0 && y.Failure != 0)) {
			return false
		}
		if isFill {
			left, right = x.background(address), y.background(address)
		}
		left, right = x.orPeek(address, left, right), y.orPeek(address, right, left)
		if j.agree(x, y, left, right) {
			continue
		}
		if x.mustKeep(left, right) || y.mustKeep(right, left) {
			return false
		}
		if t := j.terms.At(address); j.terms.At(t.Object).Kind != term.Local && t.Path == 0 {
			d.memory = true
		}
		if watched && !isFill && (x.ValuesOf(left) != y.ValuesOf(right) || isLocal && j.areInOneArray(left, right)) {
			d.flag = d.flag || isLocal && address != j.space.ResultAddress() && x.ValuesOf(left).Union(y.ValuesOf(right)) == term.TruthValue
			d.add(atoms)
			d.values = d.values || isLocal
		}
	}
	return true
}

// needsTelling reports whether it matters to a cleanup that a new value is null: it is a handle, or an object that two error paths bring.
func needsTelling(t *term.Term, x, y *State) bool {
	return t.Is(term.Acquired) && t.Resource != life.Memory ||
		x.Failure != 0 && y.Failure != 0 && !t.Is(term.Blurred) && (t.Is(term.HasMembers|term.Indexed) || t.Fill != 0)
}

// areOpaque reports whether no path knows anything of what the two have at the address, as is so for most that differ.
func (j *Joiner) areOpaque(s *State, address, left, right term.ID) bool {
	for _, value := range [...]term.ID{left, right} {
		if t := j.terms.At(value); value != 0 && (t.Kind != term.Fresh || t.Is(term.Unset|term.Acquired) || t.Lists&(term.InFacts|term.InMarks) != 0) {
			return false
		}
	}
	place := j.terms.At(address)
	if place.Kind == term.Fill {
		return !s.isBackgroundKnown(place.A)
	}
	return left != 0 && right != 0 || place.Kind != term.Param && !s.isBackgroundKnown(address)
}

// orPeek returns the value, or else what the address holds. That stays 0 if it is as unknown as the other path's.
func (s *State) orPeek(address, value, other term.ID) term.ID {
	if value != 0 || s.terms.KindOf(other) == term.Fresh && !s.isBackgroundKnown(address) {
		return value
	}
	return s.Peek(address)
}

// agree reports whether the left value in x is the right value in y.
func (j *Joiner) agree(x, y *State, left, right term.ID) bool {
	if left == right {
		return true
	}
	values := x.ValuesOf(left)
	_, single := values.Single()
	return single && values == y.ValuesOf(right)
}

// mustKeep reports whether a value could ground a report that the other could not.
func (s *State) mustKeep(value, other term.ID) bool {
	t, o := s.terms.At(value), s.terms.At(other)
	switch {
	case t.Is(term.Unset):
		return !o.Is(term.Unset) && (s.Failure != 0 || s.terms.At(t.A).Kind == term.Local && !o.Is(term.Blurred) && o.Kind == term.Fresh)
	case t.Is(term.Cleared | term.Wiped):
		return true
	case t.Kind == term.Const, t.Is(term.Failure):
		return t.Site != 0 && o.Is(term.Acquired) && (o.Resource != life.Memory || t.Kind != term.Const)
	case t.Is(term.Acquired) && o.Is(term.Acquired) && t.Slot.Record != 0 && o.Slot.Record == 0, t.Kind == term.Load && t.Slot.Record != 0 && t.FromEntry() && o.Kind == term.Param && o.Is(term.Examined):
		return true // whether it is a second name for what a field owns
	case t.Kind == term.Param && t.Is(term.Examined) && o.Kind == term.Fresh && o.Is(term.Examined) && !o.Is(term.Blurred) && s.ValuesOf(value) == term.Nonzero:
		return true // whether the caller's record is filled, or a new one
	case t.Kind == term.Local && (o.Kind == term.Param || o.Kind == term.Const), t.Kind == term.Field && o.Kind == term.Field && t.A == o.A:
		return true // which place a store through the pointer goes to
	case t.IsInterior() && t.Object != o.Object && s.terms.At(t.Object).Is(term.Acquired) && s.terms.At(t.Object).Resource != life.Memory:
		return true
	}
	return len(s.Marks) > 0 && (s.IsEnded(value) || s.IsEnded(t.Object))
}

// areInOneArray reports whether two addresses differ only in their indexes, which is all that a test can tell of them.
func (j *Joiner) areInOneArray(x, y term.ID) bool {
	arrayOf := func(address term.ID) term.ID {
		if t := j.terms.At(address); t.Kind == term.Element {
			return t.A
		}
		return address
	}
	return arrayOf(x) == arrayOf(y)
}
