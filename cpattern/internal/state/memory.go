package state

import (
	"cmp"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// Different terms are taken to be different addresses. The walker makes up for the
// aliases that matter most: the links of a list, and an object's pointer back to its owner.

// Load returns what the address holds.
func (s *State) Load(address term.ID) term.ID {
	if value := s.Cell(address); value != 0 {
		return value
	}
	if s.IsStale(address) {
		value := s.terms.Forgotten(address)
		s.terms.At(value).Slot = s.terms.At(address).Slot
		s.SetCell(address, value)
		return value
	}
	return s.background(address)
}

// Peek is Load for when the state must not change.
func (s *State) Peek(address term.ID) term.ID {
	if value := s.Cell(address); value != 0 {
		return value
	}
	if s.IsStale(address) {
		return s.terms.Forgotten(address)
	}
	return s.background(address)
}

// background returns what an address holds when nothing was stored at exactly it.
func (s *State) background(address term.ID) term.ID {
	exact := true
	for at := address; ; {
		t := s.terms.At(at)
		if t.Fill != 0 {
			if fill := s.Cell(t.Fill); fill != 0 {
				return s.space.loadFromFill(address, fill, exact)
			}
		}
		switch t.Kind {
		case term.Field:
			if t.Is(term.Overlaid) {
				if other := s.overlayOf(at); at == address && s.terms.KindOf(other) == term.Local {
					return other
				} else if other != 0 {
					return s.terms.Load(address, other)
				}
				exact = false
			}
			if whole := s.Cell(t.A); whole != 0 {
				return s.space.loadFromFill(address, whole, false)
			}
		case term.Element:
			exact = exact && (s.terms.At(t.B).Kind == term.Const || s.isUntouchedElement(at))
		case term.Container:
			exact = false
		case term.Local:
			return s.space.loadFromFill(address, s.space.unsetLocal(at), exact)
		default:
			return s.terms.Load(address, 0)
		}
		at = t.A
	}
}

// IsOverBlank reports whether the address would read as zero or unset, but for what was stored at it.
func (s *State) IsOverBlank(address term.ID) bool {
	return s.mayBeBlank(address) && s.terms.IsBlank(s.background(address))
}

// mayBeBlank reports whether the address's background can be blank on any path.
func (s *State) mayBeBlank(address term.ID) bool {
	object := s.terms.At(s.terms.ObjectOf(address))
	return object.Kind == term.Local || object.Lists&term.BlankFill != 0
}

// isBackgroundKnown reports whether any path can know something of the address's background.
func (s *State) isBackgroundKnown(address term.ID) bool {
	return s.terms.At(address).Lists&term.LoadListed != 0 || s.mayBeBlank(address)
}

// isUntouchedElement reports whether an element of a local or a new array is, whatever its index, none of those that were written.
func (s *State) isUntouchedElement(element term.ID) bool {
	array, indexes := s.terms.At(element).A, s.ValuesOf(s.terms.At(element).B)
	return (s.terms.At(array).Kind == term.Local || s.terms.Is(array, term.Acquired) && s.Failure != 0) && indexes.Low > 0 && !slices.ContainsFunc(s.Cells, func(c Cell) bool {
		return s.terms.At(c.Address).Kind != term.Fill && s.terms.Inside(c.Address, array) && !indexes.Excludes(s.ValuesOf(s.terms.IndexIn(c.Address, array)))
	})
}

// loadFromFill trusts zeroed or unset memory only at an exact address: any other may have been written.
func (sp *Space) loadFromFill(address, fill term.ID, exact bool) term.ID {
	switch {
	case !exact && sp.terms.IsBlank(fill):
		fill = sp.terms.Intern(term.Node{Kind: term.Fresh, Value: -1})
	case sp.terms.IsNull(fill):
		return fill
	}
	return sp.terms.Load(address, fill)
}

func (sp *Space) unsetLocal(local term.ID) term.ID {
	id := sp.terms.Intern(term.Node{Kind: term.Fresh, Value: -2, Operands: term.Operands{A: local}})
	if !sp.terms.At(id).Is(term.Unset) {
		at := sp.Site(trace.Site{Local: int32(sp.terms.At(local).Value) + 1})
		sp.terms.At(id).Flags, sp.terms.At(id).Site = term.Internal|term.Unset, at
	}
	return id
}

// Store writes a scalar, or a record as a whole.
func (s *State) Store(address, value term.ID) {
	t := s.terms.At(address)
	if t.Kind != term.Local {
		s.space.noteWrite(address)
		if v := s.terms.At(value); t.Slot.Name != 0 && v.Kind != term.Const && v.Kind != term.Field {
			v.Slot = t.Slot
		}
		if (len(s.Marks) > 0 || s.space.Clearing) && s.terms.IsNull(value) {
			value = s.noteClearing(address, value)
		}
		if s.terms.Is(address, term.Blurred) && s.hasEnded() {
			s.forgetNamesakes(address)
		}
		s.blurAliases(address)
	}
	if s.terms.At(address).Is(term.HasMembers) {
		s.Erase(address, true)
	}
	s.SetCell(address, value)
	if t.Kind == term.Local {
		return
	}
	object := s.terms.ObjectOf(value)
	s.terms.At(object).Flags &^= term.Sole
	if s.terms.KindOf(object) == term.Local && s.terms.KindOf(s.terms.ObjectOf(address)) != term.Local {
		s.BlurBlank(object) // whoever finds the pointer may fill it in
	}
}

// noteClearing returns a null that remembers the release, if the address holds a released pointer.
func (s *State) noteClearing(address, null term.ID) term.ID {
	m := s.Mark(s.Peek(address))
	if m == nil || !m.Grounds() || m.Status != life.Released || m.Certainty != life.Definite || m.Resource == life.Descriptor {
		if at := s.terms.At(null).Site; s.space.Clearing && at != 0 && s.terms.At(address).Path != 0 && s.terms.At(null).Flags == 0 && !s.ValuesOf(s.Peek(address)).IsZero() {
			return s.terms.NullFrom(at, term.Cleared)
		}
		return null
	}
	return s.terms.NullFrom(m.Site, term.Cleared)
}

// forgetNamesakes is for a store through a pointer that was forgotten. It may be one that is known under
// its old name too, so the same field of other objects is no longer sure to hold what was released.
func (s *State) forgetNamesakes(address term.ID) {
	slot := s.terms.At(address).Slot
	isNamesake := func(other term.ID) bool {
		t := s.terms.At(other)
		return other != address && t.Kind == term.Field && t.Slot == slot && s.terms.KindOf(t.Object) == term.Load
	}
	for i, c := range s.Cells {
		if isNamesake(c.Address) && s.IsEnded(c.Value) {
			s.Cells[i].Value = s.terms.Forgotten(c.Address)
		}
	}
	for i := range s.Marks {
		if origin := s.terms.At(s.Marks[i].Term).Node; s.Marks[i].Grounds() && origin.Kind == term.Load && isNamesake(origin.A) && s.Cell(origin.A) == 0 {
			s.SetCell(origin.A, s.terms.Forgotten(origin.A))
		}
	}
}

// blurAliases forgets the elements that a store through a computed index may hit.
func (s *State) blurAliases(address term.ID) {
	for at := address; s.terms.At(at).IsInterior(); at = s.terms.At(at).A {
		n := s.terms.At(at).Node
		if s.terms.Is(at, term.Overlaid) {
			s.forgetOverlaid(at)
		}
		if n.Kind != term.Element || s.terms.At(n.B).Kind == term.Const {
			continue
		}
		s.BlurBlank(n.A)
		marks := s.marksFrom(n.A)
		for i := range marks {
			if marked := marks[i].Term; !s.terms.MayStem(marked, n.A) {
				continue
			} else if held := s.terms.At(marked).Node; held.Kind == term.Load && held.A != address && s.terms.Inside(held.A, n.A) && s.Cell(held.A) == 0 {
				s.SetCell(held.A, s.Peek(held.A))
			}
		}
		indexBase, _ := s.terms.Split(n.B)
		cells, atoms := s.CellsFrom(n.A), s.terms.At(address).Atoms
		for i, c := range cells {
			if place := s.terms.At(c.Address); place.Atoms != atoms || place.Kind == term.Fill || !s.terms.Inside(c.Address, n.A) {
				continue
			}
			if otherBase, _ := s.terms.Split(s.terms.IndexIn(c.Address, n.A)); otherBase != indexBase {
				cells[i].Value = s.terms.Forgotten(c.Address)
			}
		}
	}
}

// forgetOverlaid forgets the other members of the union that this one is in.
func (s *State) forgetOverlaid(member term.ID) {
	union := s.terms.At(member).A
	cells := s.CellsFrom(union)
	for i, c := range cells {
		if s.terms.MayStem(c.Address, union) && s.terms.Overlays(c.Address, member) {
			cells[i].Value = s.terms.Forgotten(c.Address)
		}
	}
}

// overlayOf returns an unknown value for a member of a union that was written through another, or 0.
// The address of a variable is the same through any member, as unions are used to pass it for a `void **`.
func (s *State) overlayOf(member term.ID) term.ID {
	union, written := s.terms.At(member).A, term.ID(0)
	for _, c := range s.CellsFrom(union) {
		if !s.terms.MayStem(c.Address, union) || !s.terms.Overlays(c.Address, member) {
			continue
		}
		if s.terms.KindOf(c.Value) == term.Local && s.terms.At(c.Address).A == union {
			return c.Value
		}
		written = cmp.Or(written, c.Value)
	}
	if written == 0 {
		return 0
	}
	return s.terms.Intern(term.Node{Kind: term.Fresh, Value: -3, Operands: term.Operands{A: written}})
}

// BlurBlank stops taking the unwritten parts of an object to be zero or unset.
func (s *State) BlurBlank(address term.ID) {
	if s.IsOverBlank(address) {
		s.SetCell(s.terms.FillKey(address), s.terms.Forgotten(address))
		s.BlurNulls(address)
	}
}

// BlurNulls keeps the nulls in an object from grounding a report, once the counts and flags that went with them are forgotten.
func (s *State) BlurNulls(object term.ID) {
	cells := s.CellsFrom(object)
	for i, c := range cells {
		if s.terms.Inside(c.Address, object) && s.terms.IsNull(c.Value) && s.terms.At(c.Value).Flags == 0 {
			cells[i].Value = s.terms.Constant(0)
		}
	}
}

// Erase removes the cells inside what the address points to: all, or only those of its members.
func (s *State) Erase(address term.ID, membersOnly bool) {
	kept, end := s.rangeFrom(address)
	for _, c := range s.Cells[kept:end] {
		if !s.terms.Inside(c.Address, address) || membersOnly && !s.isInMember(c.Address, address) {
			s.Cells[kept] = c
			kept++
		}
	}
	if kept < end {
		s.Cells = append(s.Cells[:kept], s.Cells[end:]...)
	}
	if s.terms.At(address).Lists&term.LeadsToMarks == 0 {
		return
	}
	s.deleteMarks(func(m *Mark) bool {
		return (m.Status == life.Destroyed || m.Status == life.Orphaned && m.Term != s.terms.At(m.Term).Object) && s.terms.Inside(m.Term, address)
	})
}

// isInMember is for an address that is inside the record.
func (s *State) isInMember(address, record term.ID) bool {
	for address != record && s.terms.At(address).A != record {
		address = s.terms.At(address).A
	}
	return address != record && s.terms.KindOf(address) == term.Field
}

// Overwrite gives everything that the pointer leads to one value: null, unset or unknown.
func (s *State) Overwrite(pointer, fill term.ID) {
	if !s.terms.IsWritable(pointer) {
		return
	}
	s.space.noteWrite(pointer)
	s.blurAliases(pointer)
	s.Erase(pointer, false)
	s.SetCell(s.terms.FillKey(pointer), fill)
}

// Clobber forgets what unknown code that is given the pointer could change.
func (s *State) Clobber(pointer term.ID) {
	var room [8]term.ID
	reached := append(room[:0], pointer)
	for i := 0; i < len(reached); i++ {
		pointer = reached[i]
		cells := s.CellsFrom(pointer)
		for _, c := range cells {
			if !s.terms.Inside(c.Address, pointer) {
				continue
			}
			if v := s.terms.At(c.Value); !v.Is(term.Blurred) && s.terms.At(c.Address).Kind != term.Fill &&
				(v.IsInterior() || v.Fill != 0 || v.Is(term.HasMembers) || v.Kind == term.Local || v.Is(term.ToRecord)) && !slices.Contains(reached, c.Value) {
				reached = append(reached, c.Value)
			}
		}
		reached = s.appendCopies(reached, pointer)
		s.forgetBeyond(pointer, cells)
		s.Overwrite(pointer, s.terms.Forgotten(pointer))
		// Code that is given a record's first member may know what it is a member of.
		if record := s.terms.ReleasedObject(pointer, life.Handle); record != pointer {
			s.BlurBlank(record)
		}
	}
}

// ClobberSparing is Clobber for code that cannot reset the object's fields which hold something released.
func (s *State) ClobberSparing(pointer term.ID, spared func(field term.ID) bool) {
	var held []Cell
	for i := range s.Marks {
		if m := &s.Marks[i]; m.Grounds() {
			if field := s.HolderOf(m.Term); field != 0 && field != pointer && s.terms.Inside(field, pointer) && spared(field) {
				held = append(held, Cell{field, m.Term})
			}
		}
	}
	s.Clobber(pointer)
	for _, c := range held {
		s.SetCell(c.Address, c.Value)
	}
}

// appendCopies adds the records that were found through the pointer, and that a variable still points to.
func (s *State) appendCopies(reached []term.ID, pointer term.ID) []term.ID {
	for _, c := range s.Cells {
		if c.Address > s.space.ResultAddress() {
			break
		}
		if s.terms.IsBeyond(c.Value, pointer) && s.terms.KindOf(c.Value) == term.Load && s.terms.Is(c.Value, term.ToRecord) && !slices.Contains(reached, c.Value) {
			reached = append(reached, c.Value)
		}
	}
	return reached
}

// forgetBeyond forgets what is known of the objects that were found through the pointer. Overwriting
// its own object cuts the way to them, but a copy of a pointer to one may be in a caller.
func (s *State) forgetBeyond(pointer term.ID, cells []Cell) {
	for i, c := range cells {
		if s.terms.MayStem(c.Address, pointer) && !s.terms.Is(c.Value, term.Blurred) && s.terms.IsBeyond(c.Address, pointer) {
			cells[i].Value = s.terms.Forgotten(c.Address)
		}
	}
	marks := s.marksFrom(pointer)
	for i := range marks {
		if m := &marks[i]; !s.terms.MayStem(m.Term, pointer) || !m.Status.Ended() {
			continue
		} else if origin := s.terms.At(m.Term).Node; origin.Kind == term.Load && s.terms.IsBeyond(origin.A, pointer) && s.Cell(origin.A) == 0 {
			s.SetCell(origin.A, s.terms.Forgotten(origin.A))
		}
	}
}

// ForgetPlaces forgets the places other than variables that hold the object and have one of the atoms.
func (s *State) ForgetPlaces(object term.ID, atoms uint64) {
	for i, c := range s.Cells {
		if place := s.terms.At(c.Address); s.terms.At(c.Value).Object == object && place.Kind != term.Local && place.Atoms&atoms != 0 {
			s.Cells[i].Value = s.terms.Forgotten(c.Address)
		}
	}
	if origin := s.terms.At(object).Node; origin.Kind == term.Load && s.terms.At(origin.A).Kind != term.Local &&
		s.terms.At(origin.A).Atoms&atoms != 0 && s.Peek(origin.A) == object {
		s.space.noteWrite(origin.A)
		s.SetCell(origin.A, s.terms.Forgotten(origin.A))
	}
}

// CellsFrom returns a run of cells that has all those whose addresses are made from the term.
func (s *State) CellsFrom(id term.ID) []Cell {
	from, end := s.rangeFrom(id)
	return s.Cells[from:end]
}

func (s *State) rangeFrom(id term.ID) (from, end int) {
	t := s.terms.At(id)
	if t.LastCell == 0 {
		return 0, 0
	}
	from, _ = s.findCell(t.FirstCell)
	end, _ = s.findCell(t.LastCell + 1)
	return from, end
}

func (s *State) HasCellsIn(address term.ID) bool {
	return slices.ContainsFunc(s.CellsFrom(address), func(c Cell) bool { return s.terms.Inside(c.Address, address) })
}
