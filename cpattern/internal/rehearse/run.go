package rehearse

import (
	"cmp"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/names"
)

// frame is one run of a script. Each block runs once, if some branch that is not ruled out leads to it.
type frame struct {
	*script
	function *link.Function
	caller   *frame
	depth    int
	room     int // how many calls further down it is followed
	args     []value
	values   []value // the registers
	reached  []bool

	position int32
	op       *op
	// open are the branches that the block lies under.
	open []branch
	// entry is how the frame itself was reached.
	entry   reach
	result  value
	returns bool
	// trusting says that it is calling a function that an object was made with.
	trusting bool
}

// reach says what a piece of code waits on.
type reach struct {
	// guarded says that it is a test of something which an earlier step has changed.
	guarded bool
	// unsure says that it is a choice between two things to do, and counted that it is a count of users.
	unsure, counted bool
	looped          bool
	// sorted says that it is a test of which kind some object is.
	sorted bool
	// guessed says that it is a pointer with several targets, or a thread that may be over.
	guessed bool
	// loose says that it is not even a likely one.
	loose bool
}

type branch struct {
	condition thingID
	at, join  int32
	reach
}

func (f *frame) reach() reach {
	here := f.entry
	for _, b := range f.open {
		here.guarded, here.unsure, here.counted = here.guarded || b.guarded, here.unsure || b.unsure, here.counted || b.counted
		here.sorted = here.sorted || b.sorted
	}
	here.looped = here.looped || f.blocks[f.position].inLoop
	return here
}

// isGuarded leaves out the guards of the callers.
func (f *frame) isGuarded() bool {
	return slices.ContainsFunc(f.open, func(open branch) bool { return open.guarded })
}

func (r *run) play(f *frame) {
	first, firstBlock := len(r.registers), len(r.reached)
	r.registers, r.reached = append(r.registers, make([]value, len(f.ops))...), append(r.reached, make([]bool, len(f.blocks))...)
	defer func() { r.registers, r.reached = r.registers[:first], r.reached[:firstBlock] }()
	f.values, f.reached = r.registers[first:], r.reached[firstBlock:]
	f.reached[0] = true
	start := register(1)
	for position := range f.blocks {
		b := &f.blocks[position]
		f.position = int32(position)
		f.open = slices.DeleteFunc(f.open, func(open branch) bool { return open.join <= f.position })
		if f.reached[position] && b.exit != ir.Stop && r.isPlayed(f, b) && r.playBlock(f, start, b.end) {
			r.leave(f, b)
		}
		start = b.end
	}
}

// isPlayed leaves out the sequence's side exits, and what a callee's fatal error does on its way out.
func (r *run) isPlayed(f *frame, b *block) bool {
	if f.caller == nil {
		return r.mainLine[f.position]
	}
	return !b.doomed
}

// playBlock reports whether the block gets to its end.
func (r *run) playBlock(f *frame, start, end register) bool {
	r.Work += int(end - start)
	// What is counted or set under a guard carries that guard to where it is tested.
	isGuarded := f.isGuarded()
	for at := start; at < end; at++ {
		if f.op = &f.ops[at]; f.op.code != opCall {
			f.values[at] = r.evaluate(f, f.op)
			f.values[at].changed = f.values[at].changed || isGuarded && (f.op.code == opConstant || f.op.code == opCompute)
		} else if f.values[at] = r.call(f, &f.calls[f.op.b]); f.values[at].id == 0 {
			return false
		}
	}
	return true
}

func (r *run) leave(f *frame, b *block) {
	condition := f.values[b.value]
	switch b.exit {
	case ir.Return:
		condition.changed = condition.changed || f.isGuarded()
		f.result, f.returns = r.either(f.result, condition), true
	case ir.Branch:
		n, known := r.numberOf(condition.id)
		if r.isFixed(condition.id) {
			n, known = 1, true
		}
		for side, next := range b.next {
			// Only the first turn of a loop is run, and a later one may leave it.
			f.reached[next] = f.reached[next] || !known || (n != 0) == (side == 1) || b.leaves[side]
		}
		if !known {
			f.open = append(f.open, r.branch(f, b, condition))
		} else if condition.changed && len(f.open) > 0 && b.optional {
			// A guard that only some builds or paths have is there for a reason.
			f.open = append(f.open, branch{at: f.position, join: b.join, reach: reach{guarded: true}})
		}
	default:
		f.reached[b.next[0]] = true
	}
}

func (r *run) branch(f *frame, b *block, condition value) branch {
	open := branch{condition: condition.id, at: f.position, join: b.join, reach: reach{guarded: condition.changed}}
	for test := &f.ops[b.value]; test.code == opEquals; test = &f.ops[test.a] {
		open.sorted = open.sorted || f.ops[test.a].code == opLoad && (f.ops[test.b].code == opUnknown && test.b != 0 || f.ops[test.b].code == opConstant && int64(f.ops[test.b].name) > 0)
	}
	isLoop, isSetting := b.leaves[0] || b.leaves[1], false
	r.sources(condition.id, 0, func(id thingID) {
		t := r.at(id)
		open.guarded = open.guarded || r.isEarlier(r.settledAt(id)) && (t.end == nil || t.end.unseen) && t.form != setting
		open.counted = open.counted || t.form == count && f.caller != nil && !r.isLastUser(f, t)
		isSetting = isSetting || t.form == setting
		if isLoop && t.form == content && r.rolesOf(f.function.Name).Has(names.RoleTearsDown) {
			r.settle(id)
		}
	})
	// Neither an assertion nor one of the many ways out of main protects what follows.
	if f.blocks[b.next[0]].doomed || f.blocks[b.next[1]].doomed || f.function.IsMain() && f.caller == nil && (!r.mainLine[b.next[0]] || !r.mainLine[b.next[1]]) {
		return branch{join: b.join}
	}
	open.unsure = f.caller != nil && (open.guarded || open.counted || !b.optional && !isLoop && !isSetting)
	return open
}

// isLastUser reports whether a count is a global with one user: the frame's function is called once, and so is the one that sets up.
func (r *run) isLastUser(f *frame, left *thing) bool {
	before := r.at(left.of)
	if before.form != content || r.at(before.of).form != variable || r.callsOf(f.function, true) != 1 {
		return false
	}
	openers := r.openersOf(r.at(before.of).name)
	return len(openers) == 1 && r.callsOf(openers[0], true) == 1
}

func (r *run) evaluate(f *frame, o *op) value {
	a, b := f.values[o.a], f.values[o.b]
	switch o.code {
	case opConstant:
		return value{id: r.number(int64(o.name))}
	case opSetting:
		id := r.intern(shape{form: setting, name: o.name}, 0, 0)
		return value{id: cmp.Or(r.at(id).holds, id)}
	case opGlobal:
		r.touched.Add(o.name)
		return value{id: r.intern(shape{form: variable, name: o.name}, o.label, o.record)}
	case opLocal:
		id := r.intern(shape{form: variable, name: link.Combine(f.function.Key, o.name)}, o.label, o.record)
		r.at(id).named, r.at(id).local = f.caller == nil, true
		return value{id: id}
	case opParameter:
		return r.parameter(f, o)
	case opFunction:
		return value{id: r.intern(shape{form: code, name: o.name}, 0, 0)}
	case opLoad:
		r.use(f, a, dereferenced)
		return r.load(a, o.record)
	case opField:
		a = r.recordAt(f, a, o.label)
		a.id = r.intern(shape{form: member, of: a.id, name: o.name, owner: o.label}, o.label, o.record)
		return a
	case opInside:
		index, known := r.numberOf(b.id)
		s := shape{form: part, of: a.id, name: ir.Name(index)}
		if !known {
			s.name, s.owner = 0, ir.Name(b.id)
		}
		a.id = r.intern(s, 0, 0)
		return a
	case opAround:
		if t := r.at(a.id); t.form == member {
			a.id = t.of
		} else {
			a.id = r.intern(shape{form: part, of: a.id, name: ir.Name(o.code) << 32}, 0, 0)
		}
		return a
	case opEither:
		return r.either(a, b)
	case opEquals, opLess:
		return r.compare(o.code, a, b)
	case opCount:
		left := r.unknown(a)
		r.at(left.id).form = count
		return left
	case opStore:
		r.use(f, a, dereferenced)
		if o.name == ofNumber && r.isNull(b.id) {
			r.keep(f, a, b)
		} else {
			r.assign(f, a, b)
		}
		return b
	default:
		return r.unknown(a, b)
	}
}

func (r *run) parameter(f *frame, o *op) value {
	switch {
	case f.caller == nil:
		id := r.intern(shape{form: argument, name: o.name}, o.label, o.record)
		if o.name == 0 {
			r.own(o.record, id)
		}
		return value{id: id}
	case int(o.name) < len(f.args):
		return f.args[o.name]
	}
	return r.unknown()
}

func (r *run) own(record ir.Name, address thingID) {
	if record != 0 && r.owned[record] == 0 {
		r.owned[record] = address
	}
}

// recordAt returns where a record is. The sequence's own is what its parts point back to.
func (r *run) recordAt(f *frame, address value, record ir.Name) value {
	t, object := r.at(address.id), r.at(r.objectOf(address.id))
	if f.caller == nil && (object.form == argument || object.form == content && r.at(object.of).form == argument) && (t.form != member || r.startsRecord(address.id)) {
		r.own(record, address.id)
	}
	own := r.owned[record]
	if own == 0 || !r.endsProgram || own == address.id || t.form != content || r.at(t.of).form == part {
		return address
	}
	if slot := r.slotOf(t.of); slot.Name == 0 || slot.Record == record || term.IsLinkName(slot.Name) || r.rolesOf(r.nameAt(t.of)).Has(names.RoleListEnd) {
		return address
	}
	return value{id: own, assumed: true}
}

func (r *run) startsRecord(member thingID) bool {
	t, unit := r.at(member), r.sequence.Unit
	found, _ := r.Program.Member(unit, r.Program.Record(unit, ir.Type{Kind: ir.Struct, Base: t.label}), t.name)
	return found.First
}

// nameAt returns that of the member or the variable at an address.
func (r *run) nameAt(address thingID) ir.Name {
	if t := r.at(address); t.form == member {
		return t.name
	}
	return r.at(address).label
}

func (r *run) either(a, b value) value {
	_, aIsNumber := r.numberOf(a.id)
	_, bIsNumber := r.numberOf(b.id)
	switch changed := a.changed || b.changed; {
	case b.id == 0, a.id == b.id, r.isNull(b.id) && !aIsNumber && a.id != 0:
		a.changed = changed
		return a
	case a.id == 0, r.isNull(a.id) && !bIsNumber:
		b.changed = changed
		return b
	}
	return r.unknown(a, b)
}

func (r *run) compare(how opcode, a, b value) value {
	x, knowsX := r.numberOf(a.id)
	y, knowsY := r.numberOf(b.id)
	switch {
	case how == opEquals && r.isFixed(a.id) && r.isNull(b.id):
	case how == opEquals && a.id == b.id && a.id != 0:
		return value{id: one}
	case !knowsX || !knowsY:
		return r.unknown(a, b)
	case how == opEquals && x == y, how == opLess && x < y:
		return value{id: one, changed: a.changed || b.changed}
	}
	return value{id: zero, changed: a.changed || b.changed}
}

func (r *run) assign(f *frame, address, stored value) {
	if t := r.at(address.id); r.isNull(stored.id) && t.named && t.form != part {
		stored.id = r.clear(f, address)
	}
	r.keep(f, address, stored)
}

// keep stores the value, or an unknown one if the code may not run.
func (r *run) keep(f *frame, address, stored value) {
	_, isFlag := r.numberOf(stored.id)
	if r.at(stored.id).form != count && (f.reach().unsure || r.at(r.objectOf(address.id)).local && len(f.open) > 0) {
		stored = r.unknown(stored)
	}
	if isFlag && r.isGlobal(address.id) {
		r.flagged.Add(r.at(r.rootOf(address.id)).name)
	}
	r.store(address.id, stored.id, isFlag || r.isFixed(stored.id))
	if t := r.at(address.id); stored.changed && !r.isEarlier(t.flagged) {
		t.flagged = r.stepStart
	}
}
