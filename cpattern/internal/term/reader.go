package term

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/internal/names"
)

// Reader is the side of a Table that neither makes terms nor changes them.
type Reader struct {
	terms []Term
	// lineages has a bit for each term, and for each on its access path. It spares most scans of memory a look at the terms.
	lineages []uint64
	leaves   []ID
}

func lineageOf(id ID) uint64 { return 1 << (id & 63) }

// MayStem reports whether base can be the term itself, or lie on its access path.
func (r *Reader) MayStem(id, base ID) bool { return r.lineages[id]&lineageOf(base) != 0 }

// Leaf returns the newest local or unknown value that the term depends on, or 0. The term is dead when that is.
func (r *Reader) Leaf(id ID) ID { return r.leaves[id] }

func (r *Reader) at(id ID) *Term { return &r.terms[id] }

// Get returns a copy of the term.
func (r *Reader) Get(id ID) Term { return r.terms[id] }

// Is reports whether the term has any of the flags.
func (r *Reader) Is(id ID, flags Flags) bool { return r.terms[id].Is(flags) }

// KindOf returns the term's kind.
func (r *Reader) KindOf(id ID) Kind { return r.terms[id].Kind }

// ObjectOf returns the pointer that an address is an offset of.
func (r *Reader) ObjectOf(address ID) ID { return r.terms[address].Object }

// Len is above every id.
func (r *Reader) Len() int { return len(r.terms) }

func (r *Reader) ConstantOf(id ID) (int64, bool) {
	t := r.at(id)
	return t.Value, t.Kind == Const
}

func (r *Reader) IsNull(id ID) bool {
	n, ok := r.ConstantOf(id)
	return ok && n == 0
}

// IsBlank reports whether the value is null or was never set.
func (r *Reader) IsBlank(id ID) bool { return r.IsNull(id) || r.Is(id, Unset) }

// Split returns the term as base + offset; the base of a constant is 0.
func (r *Reader) Split(id ID) (ID, int64) {
	switch t := r.at(id); t.Kind {
	case Const:
		return 0, t.Value
	case Offset:
		return t.A, t.Value
	default:
		return id, 0
	}
}

// IsMask reports whether the term is a constant, known or only named.
func (r *Reader) IsMask(id ID) bool {
	return r.at(id).Kind == Const || r.at(id).Kind == Symbol
}

// TestedValue returns what a condition compares with a constant.
func (r *Reader) TestedValue(condition ID) ID {
	for {
		t := r.at(condition)
		switch {
		case t.Kind != Operation || t.Op != ir.OpEq && t.Op != ir.OpLt:
			return condition
		case r.IsMask(t.A):
			condition = t.B
		default:
			condition = t.A
		}
	}
}

// ReleasedObject returns the object that ends when the pointer is released: a first member stands for its record.
func (r *Reader) ReleasedObject(pointer ID, resource life.Resource) ID {
	for t := r.at(pointer); resource != life.Descriptor; t = r.at(pointer) {
		if t.Kind != Container && (t.Kind != Field || t.Is(NotFirst)) && (resource != life.Memory || !r.isHeader(t)) {
			break
		}
		pointer = t.A
	}
	return pointer
}

// isHeader reports whether the address lies before its base, where an allocator keeps what it knows of the block.
func (r *Reader) isHeader(address *Term) bool {
	return address.Kind == Element && r.isSubtracted(address.B)
}

func (r *Reader) isSubtracted(index ID) bool {
	switch t := r.at(index); t.Kind {
	case Const:
		return t.Value < 0
	case Offset:
		return t.Value < 0 && r.isSubtracted(t.A)
	default:
		return t.Op == ir.OpNeg || t.Op == ir.OpAdd && r.isSubtracted(t.A) && r.isSubtracted(t.B)
	}
}

// OuterPointer returns the pointer if it comes from container_of, which callers must redo on their own terms.
func (r *Reader) OuterPointer(pointer ID) ID {
	for r.at(pointer).Kind == Field {
		pointer = r.at(pointer).A
	}
	if r.at(pointer).Kind == Container {
		return pointer
	}
	return 0
}

// IsLinkName reports whether a field is named as one that chains the items of a list.
func IsLinkName(field ir.Name) bool { return field != 0 && names.IsListLink(field.String()) }

// IsLink reports whether the value was read from a list's link. Lists are set up in more ways than we can follow.
func (r *Reader) IsLink(value ID) bool {
	t := r.at(value)
	return t.Kind == Load && IsLinkName(t.Slot.Name)
}

// IsListHead reports whether container_of was applied to a later member of some other record.
func (r *Reader) IsListHead(container ID) bool {
	for r.at(container).Kind == Container {
		container = r.at(container).A
	}
	return r.at(container).Is(NotFirst)
}

// Enclosing returns the record of the given type that starts at the address, or else the address.
func (r *Reader) Enclosing(address ID, record ir.Name) ID {
	for t := r.at(address); t.Kind == Field && !t.Is(NotFirst) && record != 0; t = r.at(t.A) {
		if t.Slot.Record == record {
			return t.A
		}
	}
	return address
}

// Distinct reports whether two different terms cannot be equal.
func (r *Reader) Distinct(x, y ID) bool {
	if r.at(x).Kind == Symbol && r.at(y).Kind == Symbol {
		return r.at(x).Op != ir.OpSizeofType && r.at(y).Op != ir.OpSizeofType
	}
	if r.isPrivate(x) && r.at(y).Kind == Param || r.isPrivate(y) && r.at(x).Kind == Param {
		return true
	}
	identified := func(id ID) bool {
		t := r.at(r.at(id).Object)
		return t.Kind >= Global && t.Kind <= String || t.Is(Acquired) && t.Resource == life.Memory
	}
	return r.at(x).Object != r.at(y).Object && identified(x) && identified(y)
}

// isPrivate reports whether no caller can hold the value: it is the address of a local, or was never set.
func (r *Reader) isPrivate(id ID) bool {
	return r.at(r.at(id).Object).Kind == Local || r.at(id).Is(Unset)
}

// Overlays reports whether the address lies in another member of the union that this one is in.
func (r *Reader) Overlays(address, member ID) bool {
	for at := address; at != member && r.at(at).IsInterior(); at = r.at(at).A {
		if r.at(at).A == r.at(member).A && r.at(at).Is(Overlaid) {
			return true
		}
	}
	return false
}

// IsWritable reports whether the pointer leads to memory whose contents are tracked.
func (r *Reader) IsWritable(pointer ID) bool {
	switch r.at(r.at(pointer).Object).Kind {
	case Param, Global, Local, Fresh, Load:
		return true
	default:
		return false
	}
}

// Inside reports whether the address is base, or lies in what base points to.
func (r *Reader) Inside(address, base ID) bool {
	for r.MayStem(address, base) && address > base && r.terms[address].IsInterior() {
		address = r.terms[address].A
	}
	return address == base
}

// IsBeyond reports whether the address lies in another object, which was found by following pointers from base.
func (r *Reader) IsBeyond(address, base ID) bool {
	followed := false
	for ; r.MayStem(address, base) && address > base && r.terms[address].Kind >= Load; address = r.terms[address].A {
		followed = followed || r.terms[address].Kind == Load
	}
	return followed && address == base
}

// Mentions reports whether the value is computed from part.
func (r *Reader) Mentions(value, part ID) bool {
	if value <= part {
		return value == part
	}
	n := r.at(value)
	return n.Kind >= Field && (r.Mentions(n.A, part) || r.Mentions(n.B, part))
}

// Root returns the parameter, variable or unknown value at which an access path starts.
func (r *Reader) Root(id ID) ID {
	for r.terms[id].Kind >= Load {
		id = r.terms[id].A
	}
	return id
}

// IsInArray reports whether the address lies in what a pointer that is indexed points to.
func (r *Reader) IsInArray(address ID) bool {
	for at := r.at(address); ; at = r.at(at.A) {
		if at.Kind != Field && at.Is(Indexed) {
			return true
		}
		if !at.IsInterior() {
			return false
		}
	}
}

// IsNamedCode reports whether the term is a macro of an absent header, or its negation.
func (r *Reader) IsNamedCode(id ID) bool {
	t := r.at(id)
	return t.Kind == Symbol && t.Op == 0 || t.Kind == Operation && t.Op == ir.OpNeg && r.IsNamedCode(t.A)
}

// IsResultOf reports whether the value is the unknown one that the expression gave.
func (r *Reader) IsResultOf(value ID, expr ir.ExprID) bool {
	t := r.at(value)
	return t.Kind == Fresh && t.Op == 0 && t.Value>>16 == ExprKey(expr)
}

// ExprOf returns the expression that gave an unknown value, or 0.
func (r *Reader) ExprOf(value ID) ir.ExprID {
	if expr := ir.ExprID(r.at(value).Value >> 18); expr > 0 && r.IsResultOf(value, expr) {
		return expr
	}
	return 0
}
