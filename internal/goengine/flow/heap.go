package flow

import (
	"go/types"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// history says what has happened to an address that holds nothing known.
func history(address *term) (zeroed, clobbered bool) {
	for t := address; ; t = t.base {
		if t.clobbered || t.volatile {
			return false, true
		}
		if t.kind != member {
			return t.zeroed, false
		}
		if t.other != nil { // an element at an unknown index
			_, clobbered = history(t.base)
			return false, clobbered
		}
	}
}

// peek returns what an address holds if that has been looked at, and nil otherwise.
func peek(address *term) *term {
	if address.content != nil || address.initial == nil {
		return address.content
	}
	if _, clobbered := history(address); clobbered {
		return nil
	}
	return address.initial
}

func (r *run) load(address *term) *term {
	address = address.unbox()
	if value := peek(address); value != nil && !address.volatile {
		return value
	}
	zeroed, clobbered := history(address)
	if zeroed {
		return r.constant(0)
	}
	value := r.newTerm(loaded, nil)
	value.base, value.stale = address, clobbered || address.stale
	if address.path != "" && loadCount(address.path) < maxLoads {
		value.path = address.path + "*"
	}
	value.ofState = address.anchor() != nil
	if clobbered {
		r.change(address).content = value
	} else if address.kind != constant {
		address.initial = value
	}
	r.relate(value)
	return value
}

func (r *run) store(address, value *term) {
	address = address.unbox()
	if address.kind == member && address.other != nil {
		r.forgetElements(address.base)
		r.keep(address.base, value)
	}
	r.clock++
	s := r.change(address)
	s.content, s.former, s.written, s.storedAt = value, nil, true, r.clock
	if address.life.poisoned != nil {
		r.changeLife(address).poisoned = nil
	}
	value.unbox().lastUse = forever
	r.effects.overwrote(address)
	r.noteOpened(address, value)
	if address.root().kind == global {
		r.giveAway(value)
	}
}

// forgetElements drops what is known of the elements of an array that is reached by an unknown index.
func (r *run) forgetElements(array *term) {
	for _, part := range array.parts {
		if part.kind == member && part.written && part.content != nil {
			r.keep(array, part.content)
			r.change(part).content = nil
		}
	}
	if !array.clobbered && array.object().zeroed {
		r.change(array).clobbered = true
	}
}

// keep notes that holder points to value from somewhere that is not tracked, such as a map.
func (r *run) keep(holder, value *term) {
	holder = holder.unbox()
	if value.unbox().kind == constant || slices.Contains(holder.life.keeps, value) {
		return
	}
	life := r.changeLife(holder)
	life.keeps = append(slices.Clip(life.keeps), value)
	r.clock++
	r.change(holder).storedAt = r.clock
	value.unbox().lastUse = forever
	if holder.root().kind == global {
		r.giveAway(value)
	}
	r.walk(value, throughOpenBoxes, func(t *term) bool {
		r.disown(t)
		return true
	})
}

// disown stops expecting this function to flush a writer that others can reach.
func (r *run) disown(t *term) {
	if t.life.buffers != "" {
		life := r.changeLife(t)
		life.buffers, life.dirty = "", false
	}
}

// giveAway notes that value outlives the function in a place that is out of sight.
func (r *run) giveAway(value *term) {
	r.walk(value, throughAll, func(t *term) bool {
		if t.kind != constant && !t.life.givenAway {
			r.changeLife(t).givenAway = true
		}
		return true
	})
}

// copyStruct copies the fields of the struct at from to the one at to.
func (r *run) copyStruct(to, from *term, fields *types.Struct) {
	budget := maxCopiedFields
	var copyFields func(to, from *term, fields *types.Struct)
	copyFields = func(to, from *term, fields *types.Struct) {
		for field := range fields.Fields() {
			if budget--; budget < 0 {
				return
			}
			if inner, ok := field.Type().Underlying().(*types.Struct); ok {
				copyFields(r.member(to, field.Name()), r.member(from, field.Name()), inner)
			} else if isTracked(field.Type()) {
				value := r.load(r.member(from, field.Name()))
				s := r.change(r.member(to, field.Name()))
				s.content, s.written, s.storedAt = value, true, r.clock
			}
		}
	}
	if to == from {
		return
	}
	r.clock++
	r.wipe(to, false)
	copyFields(to, from, fields)
	for _, kept := range from.life.keeps {
		r.keep(to, kept)
	}
}

// wipe forgets what an address and its members hold. If remember is set, they are still taken to point there.
func (r *run) wipe(address *term, remember bool) {
	if address.content != nil || !address.clobbered || !remember && address.former != nil {
		s := r.change(address)
		if !remember {
			s.former = nil
		} else if s.written && s.content != nil {
			s.former = s.content
		}
		s.content, s.written, s.clobbered = nil, false, true
	}
	if address.life.poisoned != nil {
		r.changeLife(address).poisoned = nil
	}
	for _, part := range address.parts {
		if part.kind == member {
			r.wipe(part, remember)
		}
	}
}

// escape hands value to unknown code, which may change, flush or keep all that it can reach.
func (r *run) escape(value *term) {
	var reached []*term
	r.walk(value, throughEntry, func(t *term) bool {
		reached = append(reached, t)
		return true
	})
	r.walk(value, throughOpenBoxes, func(t *term) bool {
		r.disown(t)
		return true
	})
	// Unknown code can reach a captured variable only through the closure, which may only read it.
	readOnly := map[*term]bool{}
	for _, t := range reached {
		if t.kind == closure {
			for i, variable := range t.items {
				if r.program.info(t.function).writes[i] {
					r.change(variable).volatile = true
				} else if _, isStruct := structAt(variable.typ); !isStruct && t.function.Synthetic == "" {
					readOnly[variable] = true
				}
			}
		}
	}
	for _, t := range reached {
		if t.kind == constant || t.kind == closure || readOnly[t] {
			continue
		}
		r.effects.escaped(t)
		r.wipe(t, true)
		if closed := t.life.closed; closed != nil && closed.owner {
			r.changeLife(t).closed = nil
		}
	}
}

type walkMode uint8

const (
	throughAll       walkMode = iota // what this function has stored or linked
	throughEntry                     // also what was there already
	throughOpenBoxes                 // as throughEntry, but not into an interface that cannot flush
)

// walk visits the values that can be reached from start, until visit says not to go on from one.
// It must not be called from visit.
func (r *run) walk(start *term, mode walkMode, visit func(*term) bool) {
	r.walks++
	r.walkFrom(start, mode, visit)
}

func (r *run) walkFrom(t *term, mode walkMode, visit func(*term) bool) {
	if t == nil || t.seen == r.walks || t.kind == constant {
		return
	}
	t.seen = r.walks
	if t.kind == box {
		if !t.sealed || mode != throughOpenBoxes {
			r.walkFrom(t.base, mode, visit)
		}
		return
	}
	if !visit(t) {
		return
	}
	for _, item := range t.items {
		r.walkFrom(item, mode, visit)
	}
	if mode == throughAll {
		r.walkFrom(t.life.wraps, mode, visit)
	}
	r.walkCells(t, mode, visit)
}

func (r *run) walkCells(address *term, mode walkMode, visit func(*term) bool) {
	if address.written || mode != throughAll {
		r.walkFrom(peek(address), mode, visit)
	}
	r.walkFrom(address.former, mode, visit)
	for _, kept := range address.life.keeps {
		r.walkFrom(kept, mode, visit)
	}
	for _, part := range address.parts {
		if part.kind == member {
			r.walkCells(part, mode, visit)
		}
	}
}

// reaches reports whether from is, or points into, or leads to the object target.
func (r *run) reaches(from, target *term) bool {
	found := false
	r.walk(from, throughAll, func(t *term) bool {
		found = found || same(t.object(), target)
		return !found
	})
	return found
}

// same also accepts two readings of one field with unknown code between them.
func same(a, b *term) bool {
	return a == b || a.kind == loaded && b.kind == loaded && (a.base == b.base || a.path != "" && a.path == b.path)
}

// follow takes the steps of a summary path from t. It tells onLoad, if given, of each load.
func (r *run) follow(t *term, steps string, onLoad func(address, value *term)) *term {
	for steps != "" {
		if steps[0] == '*' {
			address := t.unbox()
			t, steps = r.load(address), steps[1:]
			if onLoad != nil {
				onLoad(address, t)
			}
			continue
		}
		end := strings.IndexAny(steps[1:], ".*") + 1
		if end == 0 {
			end = len(steps)
		}
		t, steps = r.member(t, steps[1:end]), steps[end:]
	}
	return t
}

// within reports whether path is prefix, or is reached through it.
func within(path, prefix summary.Path) bool {
	rest, ok := strings.CutPrefix(string(path), string(prefix))
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '*')
}
