package custody

import (
	"math/bits"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// ledger finds and changes the holdings of one path at a time.
type ledger struct {
	code  *link.Scope
	terms *term.Table
	path  *state.State
	shelf state.Shelf
	// block is the one that is being run.
	block ir.BlockID
	// copied says that the path has its holdings to itself, and holed that some of them are to be removed.
	copied, holed bool
	// escaped are the calls whose results some path has stored out of sight.
	escaped []ir.ExprID
	// carriedOff are the parameters, one bit each, that those results held.
	carriedOff uint32
	// shared are those whose results were stored in an object, and then somewhere else too.
	shared []ir.ExprID
	// lost are those whose results some path has lost track of.
	lost []ir.ExprID
}

func (l *ledger) enter(s *state.State, block ir.BlockID) { l.path, l.block, l.copied = s, block, false }

func (l *ledger) edit(i int) *state.Holding {
	if !l.copied {
		l.path.Holdings, l.copied = l.shelf.Copy(l.path.Holdings), true
	}
	return &l.path.Holdings[i]
}

// forget stops keeping account of a holding, and of all inside it. Indexes hold until settle.
func (l *ledger) forget(i int) {
	h := l.edit(i)
	value := h.Value
	l.path.Kept |= h.Carries
	*h, l.holed = state.Holding{Fate: life.HandedOn}, true
	l.eachInside(value, l.forget)
}

func (l *ledger) settle() {
	if l.holed {
		l.path.Holdings, l.holed = slices.DeleteFunc(l.path.Holdings, func(h state.Holding) bool { return h.Call == 0 }), false
	}
}

// handOn is for a holding that others can now find.
func (l *ledger) handOn(i int) {
	l.noteEscape(i)
	l.passAlong(i)
}

func (l *ledger) noteEscape(i int) {
	l.carriedOff |= l.path.Holdings[i].Carries
	if call := l.path.Holdings[i].Call; !slices.Contains(l.escaped, call) {
		l.escaped = append(l.escaped, call)
	}
}

// passAlong is for a holding that goes to the caller.
func (l *ledger) passAlong(i int) {
	if l.path.Holdings[i].Origin == life.Opaque {
		l.forget(i)
		return
	}
	h := l.edit(i)
	value := h.Value
	h.Fate, h.Value, h.EndBlock, l.path.Kept = life.HandedOn, 0, l.block, l.path.Kept|h.Carries
	l.eachInside(value, l.passAlong)
}

// eachInside visits what is held directly in an object.
func (l *ledger) eachInside(owner term.ID, visit func(int)) {
	for i := range l.path.Holdings {
		if h := &l.path.Holdings[i]; h.Owner == owner && owner != 0 && h.Fate == life.Held {
			visit(i)
		}
	}
}

// below returns what is held in an object, at any depth.
func (l *ledger) below(owner term.ID) (found []int) {
	l.eachInside(owner, func(i int) { found = append(found, i) })
	for next := 0; next < len(found); next++ {
		l.eachInside(l.path.Holdings[found[next]].Value, func(i int) {
			if !slices.Contains(found, i) {
				found = append(found, i)
			}
		})
	}
	return found
}

// holding returns the index of the live holding with that value, or -1.
func (l *ledger) holding(value term.ID) int {
	for i := range l.path.Holdings {
		if h := &l.path.Holdings[i]; h.Value == value && value != 0 && (h.Fate == life.Held || h.Fate == life.Delivered) {
			return i
		}
	}
	return -1
}

// find returns the holding that a value is, or points into, or -1. A value that the walker has lost track
// of may be any that was stored under the same name, so those are no longer accounted for.
func (l *ledger) find(source ir.ExprID, value term.ID) int {
	object := l.terms.ObjectOf(value)
	for t := l.terms.At(object); t.Kind == term.Offset || t.Op == ir.OpAdd || t.Op == ir.OpAnd || t.Op == ir.OpOr || t.Op == ir.OpXor || t.Op == ir.OpCompl; t = l.terms.At(object) {
		if object = l.terms.ObjectOf(t.A); l.holding(object) >= 0 && l.path.Holdings[l.holding(object)].Resource == life.Descriptor {
			return -1
		}
	}
	if i := l.holding(object); i >= 0 && object != value && onlyLends(&l.path.Holdings[i]) {
		return -1
	} else if i >= 0 || !l.isOpaque(object) {
		return i
	}
	name, found := l.nameOf(l.pointerIn(source)), -1
	for i := range l.path.Holdings {
		switch h := &l.path.Holdings[i]; {
		case h.Fate != life.Held || !h.IsNamed(name) || h.Resource == life.Lock:
		case found < 0 && (h.Value == 0 || !h.Watched && h.Origin == life.Owned && l.terms.Is(object, term.OnceNew)): // a suspect, whose second walk keeps the paths apart
			l.edit(i).Value, found = object, i
		default:
			l.noteLost(h.Call)
			l.forget(i)
		}
	}
	return found
}

// onlyLends reports whether nobody can release the holding by a pointer that it gave, as to a directory's entry or a library's symbol.
func onlyLends(h *state.Holding) bool { return h.Resource == life.Stream || h.Resource == life.Library }

func (l *ledger) noteLost(call ir.ExprID) {
	if !slices.Contains(l.lost, call) {
		l.lost = append(l.lost, call)
	}
}

func (l *ledger) isOpaque(value term.ID) bool {
	t := l.terms.At(value)
	return t.Is(term.Blurred) || t.Kind == term.Load && !t.FromEntry()
}

// eachExposed visits the holdings that can be reached from a value which is none itself: the
// address of a variable or a local record, or a copy of a record.
func (l *ledger) eachExposed(source ir.ExprID, value term.ID, visit func(int)) {
	object := l.terms.ObjectOf(value)
	if t := l.terms.At(value); t.Kind == term.Load && l.mayBeRecord(source) {
		object = l.terms.ObjectOf(t.A)
	}
	if e := l.code.Expr(l.code.Uncast(source)); e.Op == ir.OpDeref && l.terms.KindOf(value) == term.Const {
		for i := range l.path.Holdings {
			if h := &l.path.Holdings[i]; h.Fate == life.Held && h.IsNamed(l.nameOf(e.X)) {
				l.eachInside(h.Value, visit)
			}
		}
	}
	if base := l.recordIn(source); base != 0 {
		object = base
	}
	l.eachInside(object, visit)
	if l.terms.KindOf(value) != term.Local {
		return
	}
	for i := range l.path.Holdings {
		if h := &l.path.Holdings[i]; h.Fate == life.Held && h.Resource != life.Lock && h.Owner != object && h.IsNamed(l.nameAt(value)) {
			visit(i)
		}
	}
}

// isConstant reports whether a value holds no pointer. A record that was once zeroed reads as 0, whatever has been put in it since.
func (l *ledger) isConstant(source ir.ExprID, value term.ID) bool {
	return l.terms.KindOf(value) == term.Const && (l.code.Expr(l.code.Uncast(source)).Op < ir.OpLocal || !l.mayBeRecord(source))
}

func (l *ledger) mayBeRecord(id ir.ExprID) bool {
	t := l.code.TypeOf(l.code.Uncast(id))
	return t.Shape == 0 && !link.IsNumber(t)
}

// recordIn returns the address of the local that the expression copies a record from, or 0.
func (l *ledger) recordIn(id ir.ExprID) term.ID {
	e := l.code.Expr(l.code.Uncast(id))
	for e.Op == ir.OpMember {
		e = l.code.Expr(e.X)
	}
	if e.Op != ir.OpLocal || !l.mayBeRecord(id) {
		return 0
	}
	return term.LocalAddress(e.X)
}

func isAggregate(t ir.Type) bool { return t.Outer() == ir.Array || t.Shape == 0 && t.Kind == ir.Struct }

// pointerIn returns the part of an expression that is the pointer which it is an offset of.
func (l *ledger) pointerIn(id ir.ExprID) ir.ExprID {
	id = l.code.Uncast(id)
	switch e := l.code.Expr(id); e.Op {
	case ir.OpAdd, ir.OpSub, ir.OpAssign, ir.OpPostfix, ir.OpUpdate:
		return l.pointerIn(e.X)
	case ir.OpAddr:
		place := l.code.Expr(e.X)
		for place.Op == ir.OpMember {
			place = l.code.Expr(place.X)
		}
		if place.Op >= ir.OpArrow && place.Op <= ir.OpDeref {
			return l.pointerIn(place.X)
		}
	}
	return id
}

// pointeeField is the atom of any element of an array, and of what a pointer points to.
const pointeeField uint64 = 1

// pointeeTurn keeps the name of what a pointer leads to apart from the pointer's own.
const pointeeTurn = 29

// nameBits stands for a field's name or a local's index. With a single bit, a long function would lose many holdings to namesakes.
func nameBits(name ir.Name) uint64 {
	const third = 64 / bitsPerName
	mixed := ir.Combine(name, 1)
	return 1<<(mixed%third) | 1<<(third+mixed>>16%third) | 1<<(2*third+mixed>>32%third)
}

const bitsPerName = 3

// nameOf returns the bits of the place that an expression names, or 0.
func (l *ledger) nameOf(id ir.ExprID) uint64 {
	switch e := l.code.Expr(l.code.Uncast(id)); e.Op {
	case ir.OpLocal:
		return nameBits(ir.Name(e.X))
	case ir.OpMember, ir.OpArrow:
		return nameBits(e.Name())
	case ir.OpIndex, ir.OpDeref:
		return bits.RotateLeft64(l.nameOf(l.pointerIn(e.X)), pointeeTurn)
	default:
		return 0
	}
}

// nameAt is nameOf for an address.
func (l *ledger) nameAt(address term.ID) uint64 {
	switch t := l.terms.At(address); t.Kind {
	case term.Local, term.Field:
		return nameBits(ir.Name(t.Value))
	case term.Element:
		return bits.RotateLeft64(l.nameAt(t.A), pointeeTurn)
	default:
		return 0
	}
}

func fieldAt(address *term.Term) uint64 {
	if address.Kind == term.Field {
		return ir.Atom(ir.Name(address.Value))
	}
	return pointeeField
}

// calleeName returns the name of the function, or of the pointer, that a call goes through.
func (l *ledger) calleeName(call ir.ExprID) ir.Name {
	switch callee := l.code.Expr(l.code.Callee(l.code.Expr(call))); callee.Op {
	case ir.OpSymbol, ir.OpArrow, ir.OpMember:
		return callee.Name()
	case ir.OpLocal:
		return l.code.Locals[callee.X].Name
	default:
		return 0
	}
}

// clearName is for a variable that is given a constant, after its value has moved to another. A name that shares a bit with another stays.
func (l *ledger) clearName(address term.ID) {
	if l.terms.KindOf(address) != term.Local {
		return
	}
	name := l.nameAt(address)
	for i := range l.path.Holdings {
		if h := &l.path.Holdings[i]; h.Fate == life.Held && h.Value != 0 && h.IsNamed(name) && h.Names != name && bits.OnesCount64(h.Names)%bitsPerName == 0 {
			l.edit(i).Names &^= name
		}
	}
}
