package flow

import (
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
)

// fieldKey is a field of a struct type.
type fieldKey struct{ typ, field string }

// relation is how one function leaves a field in respect of another of the same struct.
// Methods that are analyzed later assume it of their receiver.
type relation struct {
	other   string
	wraps   bool
	buffers model.Buffering
	adopts  bool
	raw     bool
	site    summary.Site
}

// share says that the value in a field was built on the handle in a sibling field, and keeps it in its own field inner.
type share struct{ inner, sibling string }

// noteShares records which other fields of an object hold what the value in cell is built on.
func (s *survey) noteShares(object, cell, value *term) {
	key := fieldKey{typeKey(object.typ), cell.name}
	if value.path != "" || !strings.HasPrefix(key.typ, s.program.pkg.Path()+".") || s.inTest() {
		return
	}
	for _, inner := range value.parts {
		handle := heldAt(inner)
		if handle == nil || handle.kind == constant {
			continue
		}
		for _, sibling := range object.parts {
			found := share{inner.name, sibling.name}
			if sibling != cell && heldAt(sibling) == handle && !slices.Contains(s.program.shares[key], found) &&
				hasMethod(handle.typ, "Close") && hasMethod(value.typ, "Close", "Flush", "Stop", "Shutdown") {
				s.program.shares[key] = append(s.program.shares[key], found)
				s.program.learned[key.typ] = true
			}
		}
	}
}

// fieldOf returns the field of a struct that t was read from.
func fieldOf(t *term) (object *term, key fieldKey, ok bool) {
	if t.kind != loaded || t.base.kind != member {
		return nil, key, false
	}
	object = t.base.base
	return object, fieldKey{typeKey(object.typ), t.base.name}, true
}

// relate gives a value that has just been read what its type's relations say of it.
func (r *run) relate(value *term) {
	if len(r.program.relations)+len(r.program.shares) == 0 || value.path == "" {
		return
	}
	object, key, ok := fieldOf(value)
	for _, shared := range r.program.shares[key] {
		sibling := r.member(object, shared.sibling)
		if r.load(sibling); sibling.initial != nil && !value.stale {
			r.member(value, shared.inner).initial = sibling.initial
		}
	}
	known, related := r.program.relations[key]
	if !ok || !related {
		return
	}
	other := r.load(r.member(object, known.other))
	life := lifecycle{linkedAt: known.site}
	switch {
	case known.wraps:
		life.wraps, life.buffers, life.dirty = other, known.buffers, known.buffers != ""
	case known.adopts:
		life.adopts = other
	case known.raw:
		life.rawOf = other
	}
	value.life = &life
}

// noteRelation records a relation between two values that were read from one struct.
func (r *run) noteRelation(from, to *term, known relation) {
	object, key, ok := fieldOf(from)
	if sibling, otherKey, otherOK := fieldOf(to); ok && otherOK && same(object, sibling) {
		known.other = otherKey.field
		r.program.addRelation(key, known)
	}
}

// relations records how the fields of an object stand to one another at an exit.
func (s *survey) relations(object *term) {
	for _, cell := range object.parts {
		value := heldAt(cell)
		if value == nil {
			continue
		}
		if s.noteShares(object, cell, value); value.life == noLifecycle {
			continue
		}
		for _, sibling := range object.parts {
			other, life := heldAt(sibling), value.life
			if other == nil || other == value {
				continue
			}
			known := relation{
				other: sibling.name, site: life.linkedAt, buffers: life.buffers,
				wraps:  life.wraps != nil && life.wraps.unbox() == other && life.buffers != "",
				adopts: life.adopts == other && !isFile(value),
				raw:    life.rawOf == other && isFile(other) || life.file == other,
			}
			if known.wraps || known.adopts || known.raw {
				s.program.addRelation(fieldKey{typeKey(object.typ), cell.name}, known)
			}
		}
	}
}

func heldAt(cell *term) *term {
	if cell.kind != member {
		return nil
	}
	if value := peek(cell); value != nil && (cell.written || cell.former == nil) {
		return value.unbox()
	}
	if cell.former != nil {
		return cell.former.unbox()
	}
	return nil
}
