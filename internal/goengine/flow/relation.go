package flow

import (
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
	if len(r.program.relations) == 0 || value.path == "" {
		return
	}
	object, key, ok := fieldOf(value)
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
		if value == nil || value.life == noLifecycle {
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
