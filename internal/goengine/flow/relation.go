package flow

import (
	"fmt"
	"go/types"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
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
				adopts: life.adopts == other,
				raw:    life.rawOf == other && typeKey(other.typ) == "os.File" || life.file == other,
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

func (r *run) markDescriptor(descriptor, file *term) {
	life := r.changeLife(descriptor)
	life.rawOf, life.linkedAt = file, r.site()
	if closed := file.life.closed; closed == nil && file.typ == nil {
		file.typ = r.program.typeNamed("os.File")
	}
}

// newFile makes file a second owner of a descriptor, unless the first gives it up.
func (r *run) newFile(file, descriptor *term) {
	r.use(descriptor, using{})
	name := r.describe(descriptor)
	const advice = "Duplicate the descriptor first, or let only one of them close it."
	if first := descriptor.life.rawOf; first != nil && first.root().kind != global && typeKey(first.typ) == "os.File" {
		report := r.newReport(rules.DoubleClose, fmt.Sprintf("`os.NewFile` makes a second owner of the descriptor of %s, and each will close it", r.describe(first)), advice)
		report.Related = []Step{{descriptor.life.linkedAt, "the descriptor is taken here"}}
		r.report(report)
		return
	}
	life := r.changeLife(descriptor)
	life.file, life.linkedAt = file, r.site()
	if _, key, ok := fieldOf(descriptor); ok && descriptor.path != "" {
		report := r.newReport(rules.Finalizer, fmt.Sprintf("`os.NewFile` makes a second owner of %s, so the file's finalizer closes what its holder also closes", name), advice)
		r.program.secondOwners = append(r.program.secondOwners, secondOwner{key, r.function, descriptor.base.path, report})
	}
}

// checkSecondOwner reports a raw close of a descriptor that an os.File will close too.
func (r *run) checkSecondOwner(closed *closing) {
	t := closed.term
	if _, key, ok := fieldOf(t); ok && t.path != "" && closed.inner.Line == 0 {
		r.program.closedFields[key] = r.site()
	}
	file := t.life.file
	if file == nil {
		file = t.life.rawOf
	}
	if file == nil || file.isZero() || file.root().kind == global || t.life.file == nil && t.kind != loaded && typeKey(file.typ) != "os.File" {
		return
	}
	if _, _, ofOwner := fieldOf(t); ofOwner && t.life.linkedAt.Line == 0 || r.inTest() && t.life.file == nil {
		return
	}
	name := r.describe(file)
	report := r.newReport(rules.DoubleClose,
		fmt.Sprintf("the descriptor of %s is closed by number, and the file closes it too, by when the number may belong to another file", name),
		"Close only the file, or duplicate the descriptor first.")
	report.Related, report.Inner = []Step{{t.life.linkedAt, "the file and the number come to share a descriptor here"}}, closed.inner
	r.report(report)
}

// isGoMemory reports whether a pointer points into memory that the collector manages.
func isGoMemory(pointer *term) bool {
	object := pointer.object()
	for hops := 0; object.life.wraps != nil && hops < maxDispatch; hops++ {
		object = object.life.wraps.object()
	}
	if object.typ == nil || isNative(object.typ) && object.kind != allocation || object.root().kind == global {
		return false
	}
	return object.kind == allocation || pointer.kind == member && is[*types.Slice](object.typ)
}
