package catalog

import (
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// Relation is how one function leaves a field in respect of another of the same struct.
// Methods that are analyzed later assume it of their receiver.
type Relation struct {
	Other   string
	Wraps   bool
	Buffers model.Buffering
	Adopts  bool
	Raw     bool
	Site    summary.Site
}

// share says that the value in a field was built on the handle in a sibling field, and keeps it in its own field inner.
type share struct{ inner, sibling string }

// IsRelated reports whether a field is known to be built on another.
func (c *Catalog) IsRelated(key shape.FieldKey) bool {
	_, related := c.relations[key]
	return related
}

func (c *Catalog) addRelation(key shape.FieldKey, known Relation) {
	_, exists := c.relations[key]
	// A chain that leads back to its start would never end.
	for next, ok := known, true; ok && !exists; next, ok = c.relations[shape.FieldKey{Type: key.Type, Field: next.Other}] {
		exists = next.Other == key.Field
	}
	if !exists && strings.HasPrefix(key.Type, c.pkg.Path()+".") {
		c.relations[key], c.Learned[key.Type] = known, true
	}
}

// Relate gives a value that has just been read what its type's relations say of it.
func (c *Catalog) Relate(s *state.State, value *state.Term) {
	if len(c.relations)+len(c.shares) == 0 || value.Path == "" {
		return
	}
	object, key, ok := state.FieldOf(value)
	for _, shared := range c.shares[key] {
		sibling := s.Member(object, shared.sibling)
		if s.Load(sibling); sibling.Initial != nil && !value.Stale {
			s.Member(value, shared.inner).Initial = sibling.Initial
		}
	}
	known, related := c.relations[key]
	if !ok || !related {
		return
	}
	other := s.Load(s.Member(object, known.Other))
	life := state.Lifecycle{LinkedAt: known.Site}
	switch {
	case known.Wraps:
		life.Wraps, life.Buffers, life.Dirty = other, known.Buffers, known.Buffers != ""
	case known.Adopts:
		life.Adopts = other
	case known.Raw:
		life.RawOf = other
	}
	value.Life = &life
}

// NoteRelation records a relation between two values that were read from one struct.
func (c *Catalog) NoteRelation(from, to *state.Term, known Relation) {
	object, key, ok := state.FieldOf(from)
	if sibling, otherKey, otherOK := state.FieldOf(to); ok && otherOK && state.Same(object, sibling) {
		known.Other = otherKey.Field
		c.addRelation(key, known)
	}
}

// NoteFields records how the fields of an object stand to one another at an exit.
func (c *Catalog) NoteFields(object *state.Term, inTest bool) {
	for _, cell := range object.Parts {
		value := state.HeldAt(cell)
		if value == nil {
			continue
		}
		if !inTest {
			c.noteShares(object, cell, value)
		}
		if value.Life == state.NoLifecycle {
			continue
		}
		for _, sibling := range object.Parts {
			other, life := state.HeldAt(sibling), value.Life
			if other == nil || other == value {
				continue
			}
			known := Relation{
				Other: sibling.Name, Site: life.LinkedAt, Buffers: life.Buffers,
				Wraps:  life.Wraps != nil && life.Wraps.Unbox() == other && life.Buffers != "",
				Adopts: life.Adopts == other && !state.IsFile(value),
				Raw:    life.RawOf == other && state.IsFile(other) || life.File == other,
			}
			if known.Wraps || known.Adopts || known.Raw {
				c.addRelation(shape.FieldKey{Type: shape.TypeKey(object.Type), Field: cell.Name}, known)
			}
		}
	}
}

// noteShares records which other fields of an object hold what the value in cell is built on.
func (c *Catalog) noteShares(object, cell, value *state.Term) {
	key := shape.FieldKey{Type: shape.TypeKey(object.Type), Field: cell.Name}
	if value.Path != "" || !strings.HasPrefix(key.Type, c.pkg.Path()+".") {
		return
	}
	for _, inner := range value.Parts {
		handle := state.HeldAt(inner)
		if handle == nil || handle.Kind == state.Constant {
			continue
		}
		for _, sibling := range object.Parts {
			found := share{inner.Name, sibling.Name}
			if sibling != cell && state.HeldAt(sibling) == handle && !slices.Contains(c.shares[key], found) &&
				shape.HasMethod(handle.Type, "Close") && shape.HasMethod(value.Type, names.GoFinishingMethods...) {
				c.shares[key] = append(c.shares[key], found)
				c.Learned[key.Type] = true
			}
		}
	}
}
