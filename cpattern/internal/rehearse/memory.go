package rehearse

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// thingID is the index of a thing. 0 is what a register holds whose op has not run.
type thingID int32

type form uint8

const (
	unset     form = iota
	number         // name is the value
	cleared        // the null that replaced the pointer also, at of
	code           // the function with the key name
	variable       // the address of a global or a local
	argument       // of the sequence itself
	setting        // the truth of an #if
	anonymous      // any other value, which may be computed from of and also
	count          // what is left of of, after it was counted down
	content        // what the address of held when the sequence began
	member         // the address of a member of the record at of
	part           // an address that is computed from of
)

type shape struct {
	name     ir.Name
	owner    ir.Name // the record of a member, or the index of an element if that is not known
	of, also thingID
	form     form
}

// thing is a value or an address, with all that has happened to it. Times are those of memory.clock.
type thing struct {
	shape
	// label and record are as in the op that made it.
	label, record ir.Name
	// named says that the way to it starts at a global, or at a variable of the sequence. A variable may be local.
	named, local bool
	depth        uint8

	holds thingID // what was stored at this address
	// These are when it was stored to, filled as a whole, first given a constant, and handed to a destructor that was not followed.
	stored, overwritten, flagged, emptied int32
	// settled is when a step made a choice by this value, or looped over what it leads to.
	settled int32
	// offered is when some path released it, though others may not have.
	offered int32
	end     *end
	// leadsToEnd says of a root that something has ended which is reached from it.
	leadsToEnd bool
	// These say that a member has been taken of it, or an address computed from it.
	hasMembers, hasParts bool
}

// value is a thing as some code sees it.
type value struct {
	id thingID
	// changed says that an earlier step may have had a say in it, so that a test of it may be a guard.
	changed bool
	// assumed says that it was reached through a pointer which is only taken to lead back to the sequence's own record.
	assumed bool
}

// memory is all that one sequence has done so far. It has no paths: what only some of them do makes a value unknown.
type memory struct {
	things []thing
	ids    ir.Table[thingID] // by the digests of their shapes
	// These are by kindOf: when a constant was first stored at such an address, and whether anything was.
	flags   map[ir.Name]int32
	written map[ir.Name]bool

	clock     int32
	stepStart int32
	// horizon is when shutdown began, at the earliest.
	horizon int32
}

// maxThingDepth bounds the way to a named thing.
const maxThingDepth = 12

// The things that every memory starts with.
const (
	minusOne thingID = iota + 1
	zero
	one
)

func (m *memory) reset() {
	*m = memory{things: append(m.things[:0], thing{}), ids: m.ids, written: reused(m.written), flags: reused(m.flags)}
	m.ids.Clear()
	for n := range int64(3) {
		m.number(n - 1)
	}
}

// reused empties a map, unless it has grown so large that clearing it would cost more than most runs do.
func reused[K comparable, V any](old map[K]V) map[K]V {
	const mostReused = 1024
	if old == nil || len(old) > mostReused {
		return map[K]V{}
	}
	clear(old)
	return old
}

// at returns a pointer that holds until the next thing is added.
func (m *memory) at(id thingID) *thing { return &m.things[id] }

func (m *memory) tick() int32 {
	m.clock++
	return m.clock
}

// isEarlier reports whether a time lies in a step before the present one.
func (m *memory) isEarlier(time int32) bool { return m.horizon < time && time <= m.stepStart }

// orNow returns the time at which something first happened, which may be now.
func (m *memory) orNow(time int32) int32 {
	if time > m.horizon {
		return time
	}
	return m.tick()
}

func (m *memory) add(t thing) thingID {
	m.things = append(m.things, t)
	return thingID(len(m.things) - 1)
}

func (m *memory) intern(s shape, label, record ir.Name) thingID {
	digest := ir.Combine(ir.Combine(ir.Combine(ir.Name(s.form), s.name), s.owner), ir.Pair(s.of, s.also))
	id, known := m.ids.Get(digest)
	if !known {
		t := thing{shape: s, label: label, named: true}
		if s.of != 0 {
			m.at(s.of).hasMembers, m.at(s.of).hasParts = m.at(s.of).hasMembers || s.form == member, m.at(s.of).hasParts || s.form == part
			t.depth = min(m.at(s.of).depth+1, maxThingDepth)
			t.named = m.at(s.of).named && t.depth < maxThingDepth
		}
		id = m.add(t)
		m.ids.Set(digest, id)
	}
	if m.at(id).record == 0 {
		m.at(id).record = record
	}
	return id
}

func (m *memory) number(n int64) thingID {
	return m.intern(shape{form: number, name: ir.Name(n)}, 0, 0)
}

func (m *memory) unknown(from ...value) value {
	v, t := value{}, thing{shape: shape{form: anonymous}}
	for _, source := range from {
		v.changed, t.of, t.also = v.changed || source.changed, source.id, t.of
	}
	v.id = m.add(t)
	return v
}

func (m *memory) numberOf(id thingID) (int64, bool) {
	t := m.at(id)
	return int64(t.name), t.form == number || t.form == cleared
}

// isFixed reports whether a thing is the address of a function or of a variable.
func (m *memory) isFixed(id thingID) bool {
	form := m.at(m.objectOf(id)).form
	return form == code || form == variable
}

func (m *memory) isNull(id thingID) bool {
	n, known := m.numberOf(id)
	return known && n == 0
}

// objectOf returns the pointer or the variable that an address lies in.
func (m *memory) objectOf(id thingID) thingID {
	for m.at(id).form >= member {
		id = m.at(id).of
	}
	return id
}

// slotOf returns the global or the member that an address is, taking the elements of an array as one.
func (m *memory) slotOf(address thingID) link.Slot {
	switch t := m.at(address); {
	case t.form == member:
		return link.Slot{Record: t.label, Name: t.name}
	case t.form == variable && t.named:
		return link.Slot{Name: t.name}
	case t.form == part:
		return m.slotOf(t.of)
	}
	return link.Slot{}
}

// kindOf returns a name for all addresses that lie alike in objects of one type, or 0.
func (m *memory) kindOf(address thingID) ir.Name {
	switch t := m.at(address); {
	case t.form == member && m.at(t.of).form >= member:
		return link.Combine(m.kindOf(t.of), t.name)
	case t.form == member:
		return link.Combine(t.label, t.name)
	case t.form == part && m.at(t.of).form == content:
		return link.Combine(m.kindOf(m.at(t.of).of), 0)
	case t.form == part:
		return m.kindOf(t.of)
	case t.form == variable:
		return t.name
	}
	return 0
}

// lastOverwritten returns when the address, or a record around it, was last filled by code that was not followed.
func (m *memory) lastOverwritten(address thingID) (time int32) {
	for t := m.at(address); ; t = m.at(t.of) {
		if time = max(time, t.overwritten); t.form < member {
			return time
		}
	}
}

func (m *memory) load(address value, record ir.Name) value {
	t, overwritten := m.at(address.id), m.lastOverwritten(address.id)
	if t.stored > overwritten {
		_, known := m.numberOf(t.holds)
		if t.stored <= m.horizon && (known || m.isFixed(t.holds)) {
			return value{id: m.intern(shape{form: content, of: address.id, name: ir.Name(t.stored)}, 0, record)}
		}
		if known || m.isFixed(t.holds) || !m.isEarlier(t.stored) || m.at(m.objectOf(address.id)).local {
			return value{id: t.holds, changed: m.isEarlier(t.flagged), assumed: address.assumed}
		}
		// A pointer that an earlier step has moved, as into a cache, is not the same as before.
		v := value{changed: m.isEarlier(t.flagged), assumed: address.assumed}
		v.id = m.intern(shape{form: content, of: address.id, name: ir.Name(t.stored)}, 0, record)
		return v
	}
	v := value{changed: m.isEarlier(m.lastEmptied(address.id)) || !t.named && m.isEarlier(m.flags[m.kindOf(address.id)]), assumed: address.assumed}
	v.id = m.intern(shape{form: content, of: address.id, name: ir.Name(overwritten)}, 0, record)
	return v
}

// store is told whether the value is a constant, or stands for one that only some paths store.
func (m *memory) store(address, stored thingID, isFlag bool) {
	t, kind := m.at(address), m.kindOf(address)
	if t.form == part && t.owner != 0 {
		m.overwrite(t.of) // it may be any element
	}
	if t.hasMembers || t.end != nil {
		m.overwrite(address) // a record as a whole
	}
	if t.holds, t.stored = stored, m.tick(); kind == 0 {
		return
	}
	if m.written[kind] = true; isFlag {
		t.flagged, m.flags[kind] = m.orNow(t.flagged), m.orNow(m.flags[kind])
	}
}

// lastEmptied returns when the address, or a record around it, was last given to a destructor that was not followed.
func (m *memory) lastEmptied(address thingID) (time int32) {
	for t := m.at(address); ; t = m.at(t.of) {
		if time = max(time, t.emptied); t.form < member {
			return time
		}
	}
}

func (m *memory) overwrite(address thingID) {
	if _, isNumber := m.numberOf(address); !isNumber {
		m.at(address).overwritten = m.tick()
	}
}

// placeOf returns where a value was read from, or the value itself if it was not.
func (m *memory) placeOf(id thingID) thingID {
	if t := m.at(id); t.form == content {
		return t.of
	}
	return id
}

func (m *memory) settle(id thingID) {
	t := m.at(m.placeOf(id))
	t.settled = m.orNow(t.settled)
}

func (m *memory) settledAt(id thingID) int32 {
	if m.at(id).form == variable {
		return 0 // its address never changes
	}
	return m.at(m.placeOf(id)).settled
}

// sources visits the values that a condition is computed from.
func (m *memory) sources(id thingID, depth int, visit func(thingID)) {
	const deepest = 6
	id = m.objectOf(id)
	if t := m.at(id); t.form >= variable {
		if visit(id); (t.form == anonymous || t.form == count) && depth < deepest {
			m.sources(t.of, depth+1, visit)
			m.sources(t.also, depth+1, visit)
		}
	}
}

// spell returns a thing as C would, or nothing if it has no name. That of an address is the name of what is there.
func (m *memory) spell(id thingID) string {
	t := m.at(id)
	switch t.form {
	case content, cleared, part:
		return m.spell(t.of)
	case member:
		owner, link := m.spell(t.of), "->"
		if form := m.at(t.of).form; form == variable || form >= member {
			link = "."
		}
		if owner == "" {
			return ""
		}
		return owner + link + t.name.String()
	default:
		return t.label.String()
	}
}
