package expand

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// Many files begin with the same includes. So all that a job does to the expander is kept in lists, and the next job starts
// at their beginning with none of it undone. For as long as it does the same, it only moves along them, and passes a whole
// header in one step. At its first difference the rest is undone. That saves work, and never changes a result.

// tape is those lists, but for the macro table's. What lies past the job's position has not happened yet.
type tape struct {
	met      []*index.File
	searches []*index.Listing
	choices  []choice
	visits   []visit
	types    []lex.Sym

	at          position
	isFollowing bool    // some list may go on past that
	searchedAt  []int32 // by index.Listing.ID, the length of searches with it, or 0
	// outermost is the file that is compiled. It differs from job to job, so it is kept off the tape.
	outermost      *header
	outermostVisit visit
	metOutermost   bool
	own            *header // the job's
	// oddities counts what another job would not do alike.
	oddities int
}

// position is a length for each list. That of the definitions is in the macro table, until it is asked for.
type position struct{ definitions, met, searches, choices, visits, types int32 }

// choice is the header that was taken, of several that an #include may mean.
type choice struct {
	match *index.Match
	taken *header
}

// entry is how a header is included.
type entry struct {
	header            *header
	facts             *cond.Facts
	depth             int32
	inHost, isEmitted bool
}

// visit is one inclusion of a header.
type visit struct {
	entry
	times      int32 // counting this one
	earlier    int32 // the header's visitedAt before
	start, end position
	spent      int32 // tokens
	isPassable bool  // it has ended, and did nothing odd
}

func (x *Expander) position() position {
	at := x.at
	at.definitions = x.macros.length
	return at
}

// rewind goes back to the beginning, for a job or a second attempt at it.
func (x *Expander) rewind() {
	if before := x.outermost; before != nil && before.metAt == 0 {
		before.dropIfHuge()
	}
	x.at, x.isFollowing = position{}, true
	x.macros.rewind()
	x.outermost, x.outermostVisit, x.metOutermost, x.own = x.headerAt(x.compiled), visit{}, false, x.headerAt(x.job.Path)
}

// cut undoes all that lies ahead.
func (x *Expander) cut() {
	if x.isFollowing {
		x.undo()
	}
}

func (x *Expander) undo() {
	x.macros.undo()
	for _, name := range x.types[x.at.types:] {
		x.macros.slots[name].typedefs--
	}
	for i := len(x.visits) - 1; i >= int(x.at.visits); i-- {
		x.visits[i].header.visitedAt = x.visits[i].earlier
	}
	for _, listing := range x.searches[x.at.searches:] {
		x.searchedAt[listing.ID] = 0
	}
	for _, file := range x.met[x.at.met:] {
		h := x.headers[file.ID]
		if h.metAt = 0; h != x.outermost {
			h.dropIfHuge()
		}
	}
	clear(x.met[x.at.met:])
	x.met, x.searches, x.choices = x.met[:x.at.met], x.searches[:x.at.searches], x.choices[:x.at.choices]
	x.visits, x.types, x.isFollowing = x.visits[:x.at.visits], x.types[:x.at.types], false
}

// write moves past the item, and reports whether it had to be added to the list for that.
func write[T comparable](x *Expander, list *[]T, at *int32, item T) bool {
	isNew := int(*at) == len(*list) || (*list)[*at] != item
	if isNew {
		x.cut()
		*list = append(*list, item)
	}
	*at++
	return isNew
}

func (x *Expander) addDefinition(d directive) {
	if !x.isFollowing || !x.macros.follows(d) {
		x.cut()
		x.macros.add(d)
	}
}

func (x *Expander) noteTypes(names []lex.Sym) {
	for _, name := range names {
		if write(x, &x.types, &x.at.types, name) {
			x.macros.slot(name).typedefs++
		}
	}
}

func (x *Expander) noteSearch(listing *index.Listing) {
	if listing.ID >= len(x.searchedAt) {
		x.searchedAt = append(x.searchedAt, make([]int32, listing.ID+1-len(x.searchedAt))...)
	}
	if at := x.searchedAt[listing.ID]; at == 0 || at > x.at.searches {
		write(x, &x.searches, &x.at.searches, listing)
		x.searchedAt[listing.ID] = x.at.searches
	}
}

// meet returns the header with its File, on which the job's result then depends.
func (x *Expander) meet(h *header) *header {
	if h == x.own || h == x.outermost {
		x.oddities++
	}
	switch {
	case h == x.outermost:
		x.metOutermost = true
		x.load(h)
	case h.metAt == x.at.met+1:
		x.at.met++
	case h.metAt == 0 || h.metAt > x.at.met:
		x.cut()
		x.load(h)
		write(x, &x.met, &x.at.met, h.File)
		h.jobs, h.metAt = h.jobs+1, x.at.met
	}
	return h
}

// noteInputs adds to the unit what the job has depended on.
func (x *Expander) noteInputs() {
	x.unit.Replayed = append(slices.Grow(x.unit.Replayed, int(x.at.met)+1), x.met[:x.at.met]...)
	if x.unit.Searched = append(x.unit.Searched, x.searches[:x.at.searches]...); x.metOutermost {
		x.unit.Replayed = append(x.unit.Replayed, x.outermost.File)
	}
}

var noVisit visit

// lastVisit returns the job's latest to a header. It is valid until the next begins.
func (x *Expander) lastVisit(h *header) *visit {
	if h == x.outermost {
		return &x.outermostVisit
	}
	at := h.visitedAt
	for at > x.at.visits {
		at = x.visits[at-1].earlier
	}
	if at == 0 {
		return &noVisit
	}
	return &x.visits[at-1]
}

// pass moves past a whole visit, if the next one on the tape would come out the same in this job.
func (x *Expander) pass(e entry) bool {
	if int(x.at.visits) == len(x.visits) {
		return false
	}
	v := &x.visits[x.at.visits]
	holds := func(h *header) bool { return h.metAt != 0 && h.metAt <= v.end.met }
	if !v.isPassable || v.entry != e || v.start != x.position() || holds(x.own) || holds(x.outermost) || !x.isPlain() ||
		slices.ContainsFunc(x.choices[v.start.choices:v.end.choices], func(c choice) bool { return c.match.Nearest(x.compiled) != c.taken.path }) {
		return false
	}
	x.at, x.macros.length = v.end, v.end.definitions
	x.spend(int(v.spent))
	return true
}

// isPlain reports whether directives mean what they do anywhere else, and nobody watches them.
func (x *Expander) isPlain() bool { return len(x.stack) == 0 && x.collecting == 0 && x.OnUse == nil }

// visitWith puts a visit on the tape, and has read do the rest. That is told how many the job has now made to the header.
func (x *Expander) visitWith(e entry, read func(times int32)) {
	h, i, oddities, tokens := e.header, x.at.visits, x.oddities, x.unitTokens
	v := visit{entry: e, times: x.lastVisit(h).times + 1, start: x.position()}
	switch {
	case h == x.outermost:
		x.outermostVisit = v
	case int(i) < len(x.visits) && x.visits[i].entry == e:
		v.earlier = x.visits[i].earlier
		x.visits[i], x.at.visits = v, i+1
	default:
		x.cut()
		v.earlier, h.visitedAt = h.visitedAt, i+1
		x.visits, x.at.visits = append(x.visits, v), i+1
	}
	x.open, h.active = append(x.open, h), h.active+1
	read(v.times)
	x.open, h.active = x.open[:len(x.open)-1], h.active-1
	if h != x.outermost {
		v := &x.visits[i]
		v.end, v.spent, v.isPassable = x.position(), int32(x.unitTokens-tokens), !e.isEmitted && x.oddities == oddities && x.isPlain()
	}
}
