package state

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/shape"
)

// Unbox returns the value inside an interface, if it is known.
func (t *Term) Unbox() *Term {
	for t.Kind == Box {
		t = t.Base
	}
	return t
}

// Object returns the allocation that t points into.
func (t *Term) Object() *Term {
	t = t.Unbox()
	for t.Kind == Member {
		t = t.Base
	}
	return t
}

// Anchor returns the nearest term with a path through which t was reached, or nil.
func (t *Term) Anchor() *Term {
	for t.Path == "" {
		if t.Kind != Member && t.Kind != Loaded {
			return nil
		}
		t = t.Base
	}
	return t
}

// Root returns the term from which t was reached by fields and loads.
func (t *Term) Root() *Term {
	for t = t.Unbox(); t.Kind == Member || t.Kind == Loaded; {
		t = t.Base
	}
	return t
}

// IsEntry reports whether t is certainly a value that the caller passed in.
func (t *Term) IsEntry() bool { return t.Path != "" && !t.Stale }

// Failed reports whether t is the nil result of a call that has failed on this path.
func (t *Term) Failed() bool {
	return t.FailsWith != nil && !t.NonZero && t.FailsWith.NonZero && !t.FailsWith.Matched
}

// IsZero reports whether t is known to be nil, false or 0.
func (t *Term) IsZero() bool { return t.Equals != nil && t.Equals.Value == 0 || t.Failed() }

// IsNonZero reports whether t is known not to be.
func (t *Term) IsNonZero() bool { return t.NonZero || t.Derefed && !t.IsZero() }

// Same also accepts two readings of one field with unknown code between them.
func Same(a, b *Term) bool {
	return a == b || a.Kind == Loaded && b.Kind == Loaded && (a.Base == b.Base || a.Path != "" && a.Path == b.Path)
}

// IsPartOf reports whether t is handle, or was read from it.
func IsPartOf(t, handle *Term) bool {
	for ; t != handle; t = t.Base {
		if t.Kind != Member && t.Kind != Loaded {
			return false
		}
	}
	return true
}

// TypeOfTerm works out the type of a value that only a summary has named.
func TypeOfTerm(t *Term) types.Type {
	if t.Type == nil && t.Kind == Loaded && t.Base.Kind != Member {
		t.Type = shape.Pointee(TypeOfTerm(t.Base))
	} else if t.Type == nil && t.Kind == Loaded {
		if fields, ok := shape.StructAt(TypeOfTerm(t.Base.Base)); ok {
			for field := range fields.Fields() {
				if field.Name() == t.Base.Name {
					t.Type = field.Type()
				}
			}
		}
	}
	return t.Type
}

// FieldOf returns the field of a struct that t was read from.
func FieldOf(t *Term) (object *Term, key shape.FieldKey, ok bool) {
	if t.Kind != Loaded || t.Base.Kind != Member {
		return nil, key, false
	}
	object = t.Base.Base
	return object, shape.FieldKey{Type: shape.TypeKey(object.Type), Field: t.Base.Name}, true
}

// FieldBelow returns the field of an object through which t was reached, or "".
func FieldBelow(t *Term, isObject func(*Term) bool) string {
	for ; t.Kind == Member || t.Kind == Loaded; t = t.Base {
		if t.Kind == Member && isObject(t.Base) {
			return t.Name
		}
	}
	return ""
}

// SyncField returns the field that is, or points to, a WaitGroup, a channel or a mutex.
func SyncField(group *Term) (object *Term, key shape.FieldKey, ok bool) {
	if group.Kind == Loaded {
		group = group.Base
	}
	if group.Kind != Member {
		return nil, key, false
	}
	return group.Base, shape.FieldKey{Type: shape.TypeKey(TypeOfTerm(group.Base)), Field: group.Name}, true
}

// HeldAt returns what a field holds, or held before unknown code ran, or nil.
func HeldAt(cell *Term) *Term {
	if cell.Kind != Member {
		return nil
	}
	if value := Peek(cell); value != nil && (cell.Written || cell.Former == nil) {
		return value.Unbox()
	}
	if cell.Former != nil {
		return cell.Former.Unbox()
	}
	return nil
}

// IsFile reports whether t is an *os.File.
func IsFile(t *Term) bool { return t != nil && shape.TypeKey(t.Type) == "os.File" }

// IsGoSlice reports whether t is a slice.
func IsGoSlice(t *Term) bool { return shape.Is[*types.Slice](t.Type) }

// IsGoMemory reports whether a pointer points into memory that the collector manages.
func IsGoMemory(pointer *Term) bool {
	object := pointer.Object()
	for hops := 0; object.Life.Wraps != nil && hops < MaxViews; hops++ {
		object = object.Life.Wraps.Object()
	}
	if object.Type == nil || shape.IsNative(object.Type) && object.Kind != Allocation || object.Root().Kind == Global {
		return false
	}
	return object.Kind == Allocation || pointer.Kind == Member && shape.Is[*types.Slice](object.Type)
}

// ClosedBelow returns the release of something that a writer writes through.
func ClosedBelow(writer *Term) *Closing {
	for t, hops := writer.Life.Wraps, 0; t != nil && hops < MaxWrappers; t, hops = t.Unbox().Life.Wraps, hops+1 {
		if closed := t.Unbox().Life.Closed; closed.Certain() {
			return closed
		}
	}
	return nil
}

// HoldsBack reports whether a writer has data, or a trailer, that it has yet to pass on.
func (t *Term) HoldsBack() bool { return t.Life.Dirty || t.Life.Unended && t.Life.Buffers != "" }

// OwningFile returns the file, other than a global one, of which a number is the descriptor, or nil.
func OwningFile(descriptor *Term) *Term {
	if file := descriptor.Life.RawOf; IsFile(file) && !file.IsZero() && file.Root().Kind != Global {
		return file
	}
	return nil
}

// Spell returns an expression for a value in a function, or "".
func Spell(t *Term, in *ssa.Function) string {
	switch t.Kind {
	case Loaded:
		return Spell(t.Base, in)
	case Member:
		base := Spell(t.Base, in)
		switch {
		case base == "":
			return ""
		case t.Name[0] == '[':
			return base + t.Name
		}
		return base + "." + t.Name
	case Allocation:
		if !slices.Contains([]string{"", "new", "complit", "slicelit", "makeslice", "varargs"}, t.Name) {
			return t.Name
		}
	default:
		if t.Name != "" {
			return t.Name
		}
	}
	return shape.AssignedName(shape.Outermost(in).Syntax(), t.Pos, int(t.Index))
}
