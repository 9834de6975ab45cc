package catalog

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// HasOwners reports whether this package, or one that it imports, has a type with raw handles under a hook.
func (c *Catalog) HasOwners() bool {
	if c.owned == nil {
		c.owned = new(slices.ContainsFunc(c.pkg.Imports(), func(pkg *types.Package) bool {
			facts := c.FactsOf(pkg)
			return facts != nil && len(facts.Owners) > 0
		}))
	}
	return *c.owned || len(c.Own.Owners) > 0
}

// Owner returns what is known of the hook of a type, by its key, or nil.
func (c *Catalog) Owner(key string) *summary.Owner {
	if key == "" {
		return nil
	}
	facts := c.Own
	if path := key[:strings.LastIndexByte(key, '.')]; path != c.pkg.Path() {
		facts = c.imported(path)
	}
	if facts == nil {
		return nil
	}
	return facts.Owners[key]
}

// AddOwner records one place where a type is given a hook.
func (c *Catalog) AddOwner(key string, found summary.Owner) {
	owner := c.Own.Owners[key]
	if owner == nil {
		c.Own.Owners[key], c.Learned[key] = &found, true
		return
	}
	if owner.DoesMore = owner.DoesMore || found.DoesMore; owner.Stopper != found.Stopper {
		owner.Stopper = ""
	}
	owner.StopFunc, owner.Pinned = cmp.Or(owner.StopFunc, found.StopFunc), owner.Pinned && found.Pinned
	owner.Cleanup, owner.Finalizer = owner.Cleanup || found.Cleanup, owner.Finalizer || found.Finalizer
	if found.Fields != nil {
		owner.Guarded = found.Guarded || owner.Guarded && owner.Fields != nil
	}
	owner.Flags, owner.Fields = union(owner.Flags, found.Flags), union(owner.Fields, found.Fields)
}

// NoteParent records that a new object with a hook is held, at an exit, by what one of its fields points to.
func (c *Catalog) NoteParent(s *state.State, object *state.Term) {
	key := shape.TypeKey(object.Type)
	owner := c.Own.Owners[key]
	if owner == nil || owner.Parent != "" {
		return
	}
	for _, cell := range object.Parts {
		if parent := state.HeldAt(cell); parent != nil && parent.Path != "" && shape.Pointee(parent.Type) != nil {
			s.Walk(parent, state.ThroughEntry, func(t *state.Term) bool {
				if t == object {
					owner.Parent, c.Learned[key] = cell.Name, true
				}
				return owner.Parent == ""
			})
		}
	}
}

func union(list, more []string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// OwnerOf returns the Go object that must stay alive for a raw value to be valid, or nil.
func (c *Catalog) OwnerOf(raw *state.Term) *state.Term {
	for t := raw.Unbox(); ; t = t.Base {
		if t.Life.RawOf != nil {
			return t.Life.RawOf
		}
		if t.Kind != state.Loaded && t.Kind != state.Member || !c.HasOwners() {
			return nil
		}
		if t.Kind == state.Loaded && t.Base.Kind == state.Member {
			if object, _, owner := c.ownedField(t); owner != nil {
				return object
			}
			// Only pointers within C memory lead further; a number that was copied out is safe.
			if t.Type != nil && !shape.IsNative(t.Type) {
				return nil
			}
		}
	}
}

// ownedField returns the object whose hook releases t, and the field of it, or of a struct inside it, that t was read from.
func (c *Catalog) ownedField(t *state.Term) (object *state.Term, field string, owner *summary.Owner) {
	if t.Kind != state.Loaded {
		return nil, "", nil
	}
	for cell := t.Base; cell.Kind == state.Member; cell = cell.Base {
		field = strings.TrimSuffix(cell.Name+"."+field, ".")
		if owner := c.Owner(shape.TypeKey(state.TypeOfTerm(cell.Base))); owner != nil && slices.Contains(owner.Fields, field) {
			return cell.Base, field, owner
		}
	}
	return nil, "", nil
}
