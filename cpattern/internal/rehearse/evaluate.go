package rehearse

import (
	"cmp"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/names"
)

// evaluate runs any op but a call.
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
	case opMask:
		return r.mask(a, b)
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
	case r.isNull(a.id) && r.wasReleased(b.id), r.isNull(b.id) && r.wasReleased(a.id): // the side that released it has let go of it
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

func (r *run) mask(a, b value) value {
	x, knowsX := r.numberOf(a.id)
	y, knowsY := r.numberOf(b.id)
	if !knowsX || !knowsY {
		return r.unknown(a, b)
	}
	return value{id: r.number(x & y), changed: a.changed || b.changed}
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
