package flow

import "slices"

// state is what is known on one path, or on several that were joined.
type state struct {
	cells []cell // memory, locals included; sorted by address
	facts []fact // sorted by term
	marks []mark // sorted by term
	ties  []tie
	calls []callResult // of the statement being run

	// writers are the Analyzer.writers that were called on the way here.
	writers uint64

	trail   trailID
	failure trailID // the latest sign that this is an error path
	// lastReference is the latest branch that found a reference count to have run out.
	lastReference trailID
	// untested is the result of a failed call that the path has not looked at, so may not know of.
	untested TermID
	// untestedAt is the tick of that call, and unsureAt that of the last doubt which no test can lift.
	untestedAt, unsureAt int32

	// blurred are the atoms whose correlation a forced join lost, and guessed is the last such value that was tested.
	blurred     uint64
	guessed     TermID
	mayHaveLeft bool
	// lacksArgument says of an exit that it is reached only when some parameter is null or 0.
	lacksArgument bool
	dead          bool
}

type cell struct{ address, value TermID }

type fact struct {
	term   TermID
	values ValueSet
}

// tie says that parent must outlive child.
type tie struct{ child, parent TermID }

type callResult struct {
	call  int32
	value TermID
}

// Status is what has happened to a resource.
type Status uint8

const (
	released    Status = iota
	destroyed          // ended in place; its storage remains
	dropped            // lost a reference, maybe not the last
	orphaned           // its parent was released
	refused            // a release was tried, and failed
	retained           // gained a reference
	initialized        // a lock that this path has set up
	registered         // a function that will run at exit
)

func (s Status) ended() bool { return s <= orphaned }

// Certainty says whether a status can ground a report.
type Certainty uint8

const (
	definite Certainty = iota
	pending            // holds for one result of a call, which the path has yet to test
	guarded            // holds when its guards do
	perhaps
)

type mark struct {
	term      TermID
	status    Status
	certainty Certainty
	resource  Resource
	reported  bool
	embedded  bool  // it was released through a handle at its start
	lapped    int32 // index+1 of a loop whose later turns may only seem to meet it again
	site      siteID
	trail     trailID
	result    TermID    // when pending
	guards    guardList // when guarded
	tick      int32
	pointer   TermID // what was released, when term is only a member of it
	holder    TermID // where a callee that failed left it dangling
}

// guardList is a range of Analyzer.guards.
type guardList struct{ first, end int32 }

func (g guardList) size() int { return int(g.end - g.first) }

func (a *Analyzer) guardsOf(g guardList) []fact { return a.guards[g.first:g.end] }

func (a *Analyzer) newState() *state {
	if len(a.spare) == 0 {
		return &state{}
	}
	s := a.spare[len(a.spare)-1]
	a.spare = a.spare[:len(a.spare)-1]
	*s = state{cells: s.cells[:0], facts: s.facts[:0], marks: s.marks[:0], ties: s.ties[:0], calls: s.calls[:0]}
	return s
}

func (a *Analyzer) clone(s *state) *state {
	c := a.newState()
	old := *c
	*c = *s
	c.cells, c.facts, c.marks = append(old.cells, s.cells...), append(old.facts, s.facts...), append(old.marks, s.marks...)
	c.ties, c.calls = append(old.ties, s.ties...), append(old.calls, s.calls...)
	return c
}

func (a *Analyzer) discard(s *state) { a.spare = append(a.spare, s) }

// The searches are spelled out because they dominate the profile, and a comparison callback is not inlined.

func (s *state) findCell(address TermID) (int, bool) {
	low, high := 0, len(s.cells)
	for low < high {
		if middle := (low + high) >> 1; s.cells[middle].address < address {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(s.cells) && s.cells[low].address == address
}

// cell returns what was stored at exactly that address, or 0.
func (s *state) cell(address TermID) TermID {
	if i, found := s.findCell(address); found {
		return s.cells[i].value
	}
	return 0
}

func (s *state) setCell(address, value TermID) {
	if i, found := s.findCell(address); found {
		s.cells[i].value = value
	} else {
		s.cells = slices.Insert(s.cells, i, cell{address, value})
	}
}

func (s *state) findFact(id TermID) (int, bool) {
	low, high := 0, len(s.facts)
	for low < high {
		if middle := (low + high) >> 1; s.facts[middle].term < id {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(s.facts) && s.facts[low].term == id
}

func (s *state) setFact(id TermID, values ValueSet) {
	if i, found := s.findFact(id); found {
		s.facts[i].values = values
	} else if values != anyValue {
		s.facts = slices.Insert(s.facts, i, fact{id, values})
	}
}

func (s *state) mark(id TermID) *mark {
	for i := range s.marks {
		if s.marks[i].term >= id {
			if s.marks[i].term == id {
				return &s.marks[i]
			}
			break
		}
	}
	return nil
}

func (s *state) setMark(m mark) {
	i := 0
	for i < len(s.marks) && s.marks[i].term < m.term {
		i++
	}
	if i < len(s.marks) && s.marks[i].term == m.term {
		s.marks[i] = m
	} else {
		s.marks = slices.Insert(s.marks, i, m)
	}
}

// isEnded reports whether the path has, or may yet learn that it has, released the value.
func (s *state) isEnded(id TermID) bool {
	m := s.mark(id)
	return m != nil && m.grounds()
}

func (m *mark) grounds() bool { return m.status.ended() && m.certainty <= pending && !m.reported }

// doubtReleases keeps what the path has released from grounding any report.
func (s *state) doubtReleases() {
	for i := range s.marks {
		if s.marks[i].status.ended() {
			s.marks[i].certainty = perhaps
		}
	}
}

// failUnseen notes a call that has failed, which the path does not know until it tests the result.
func (a *Analyzer) failUnseen(s *state, result TermID) {
	if s.untested != 0 {
		s.unsureAt = s.untestedAt
	}
	s.untested, s.untestedAt = result, a.tick+1
}

// latestDoubt returns the last tick at which the path may have become one that the program never takes, or 0.
func (s *state) latestDoubt() int32 {
	if s.untested != 0 {
		return max(s.unsureAt, s.untestedAt)
	}
	return s.unsureAt
}
