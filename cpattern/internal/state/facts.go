package state

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// ValuesOf returns the values that the term can have on the path.
func (s *State) ValuesOf(id term.ID) term.ValueSet {
	t := s.terms.At(id)
	values := term.AnyValue
	switch t.Kind {
	case term.Const:
		return term.Exactly(t.Value)
	case term.Global, term.Local, term.Function, term.String:
		return term.Positive
	case term.Field, term.Container:
		return s.ValuesOf(t.A)
	case term.Offset:
		return s.ValuesOf(t.A).Shift(t.Value)
	case term.Element:
		// An unknown index also stands for the result of a search, which may be null.
		if index := s.terms.KindOf(t.B); (index == term.Const || index == term.Symbol || s.terms.Is(t.B, term.Counter)) && !s.ValuesOf(t.A).Has(0) {
			values = term.Nonzero
		}
	case term.Symbol:
		if t.Op == ir.OpSizeofType {
			values = term.Positive
		} else if t.Op != ir.OpConfig {
			values = s.terms.MacroValues(ir.Name(t.Value))
		}
	case term.Operation:
		values = s.operationValues(t.Node)
	case term.Fresh:
		if t.Is(term.Length) {
			values = term.NonNegative
		}
	default:
	}
	if s.terms.At(id).Lists&term.InFacts == 0 {
		return values
	}
	if i, found := s.FindFact(id); found {
		// Operands can be narrowed after the fact was recorded, until the two disagree.
		if both := values.Intersect(s.Facts[i].Values); !both.Empty() {
			return both
		}
	}
	return values
}

func (s *State) operationValues(n term.Node) term.ValueSet {
	switch n.Op {
	case ir.OpNeg:
		return s.ValuesOf(n.A).Negate()
	case ir.OpEq:
		x, y := s.ValuesOf(n.A), s.ValuesOf(n.B)
		if x.Excludes(y) || s.terms.Distinct(n.A, n.B) || s.isOtherThanEnded(n.A, n.B) || s.isOtherThanEnded(n.B, n.A) || s.equalsOtherMacro(n.A, n.B) {
			return term.Zero
		}
		if _, single := x.Single(); single && x == y {
			return term.Exactly(1)
		}
		return truthOf(relationsOf(s).difference(n.A, n.B), term.Zero)
	case ir.OpLt:
		x, y := s.ValuesOf(n.A), s.ValuesOf(n.B)
		if x.High < y.Low {
			return term.Exactly(1)
		}
		if x.Low >= y.High {
			return term.Zero
		}
		return truthOf(relationsOf(s).difference(n.A, n.B), term.Negative)
	case ir.OpSub:
		return relationsOf(s).difference(n.A, n.B)
	case ir.OpAnd:
		return term.CombinedValues(n.Op, s.ValuesOf(n.A), s.ValuesOf(n.B)).Intersect(relationsOf(s).masked(n))
	case ir.OpOr, ir.OpAdd, ir.OpMul:
		return term.CombinedValues(n.Op, s.ValuesOf(n.A), s.ValuesOf(n.B))
	default:
		return term.AnyValue
	}
}

// isOtherThanEnded takes a value that was forgotten not to be a released pointer, since the code that changed it knew better.
func (s *State) isOtherThanEnded(value, ended term.ID) bool {
	return len(s.Marks) > 0 && s.terms.At(value).Is(term.Blurred) && !s.terms.IsMask(ended) && s.IsEnded(ended)
}

// Assume narrows the path to where the term has one of the values, and reports whether any of it is left.
func (s *State) Assume(id term.ID, values term.ValueSet) bool {
	old := s.ValuesOf(id)
	if values = old.Intersect(values); values.Empty() {
		return false
	}
	if values == old {
		return true
	}
	n := s.terms.At(id).Node
	switch {
	case n.Kind == term.Field || n.Kind == term.Container:
		return s.Assume(n.A, values)
	case n.Kind == term.Offset:
		return s.Assume(n.A, values.Shift(-n.Value))
	case n.Kind == term.Operation && n.Op == ir.OpNeg:
		return s.Assume(n.A, values.Negate())
	case n.Kind == term.Operation && (n.Op == ir.OpEq || n.Op == ir.OpLt):
		if !relationsOf(s).assumeComparison(n, !values.IsZero()) {
			return false
		}
		if s.ValuesOf(id) == values {
			return true
		}
	case n.Kind == term.Operation && n.Op == ir.OpOr && values.IsZero():
		return s.Assume(n.A, term.Zero) && s.Assume(n.B, term.Zero)
	}
	s.terms.At(id).Atoms |= s.space.TestedAtoms
	if !s.space.Asserting {
		s.terms.At(id).Flags |= term.Tested
	}
	s.SetFact(id, values)
	return !relationsOf(s).contradictsItself(id)
}

// IsAbsent reports whether the value names no resource on the path, or lies behind a null pointer.
func (s *State) IsAbsent(id term.ID, resource life.Resource) bool {
	if resource == life.Descriptor {
		if s.ValuesOf(id).High <= 0 || s.equalsMacro(id) {
			return true
		}
	} else if values := s.ValuesOf(id); values.IsZero() || values == term.Exactly(-1) {
		return true
	}
	return s.terms.At(id).Kind >= term.Load && s.BehindNull(s.terms.At(id).A)
}

// equalsMacro reports whether the value was found to equal a named constant, such as an invalid socket.
func (s *State) equalsMacro(id term.ID) bool {
	for _, f := range s.Facts {
		if t := s.terms.At(f.Term); t.Op == ir.OpEq && t.A == id && s.terms.At(t.B).Kind == term.Symbol && !f.Values.Has(0) {
			return true
		}
	}
	return false
}

// equalsOtherMacro reports whether the value was found to equal one named constant, and this is another.
func (s *State) equalsOtherMacro(id, macro term.ID) bool {
	return s.terms.IsNamedCode(macro) && slices.ContainsFunc(s.Facts, func(f Fact) bool {
		t := s.terms.At(f.Term)
		return t.Op == ir.OpEq && t.A == id && t.B != macro && s.terms.IsNamedCode(t.B) && !f.Values.Has(0)
	})
}

// BehindNull reports whether reaching the address would go through a null pointer.
func (s *State) BehindNull(address term.ID) bool {
	for {
		object := s.terms.At(address).Object
		t := s.terms.At(object)
		if t.Kind == term.Local || t.Kind == term.Global {
			return false
		}
		if t.Lists&term.InFacts != 0 {
			if i, found := s.FindFact(object); found && s.Facts[i].Values.IsZero() {
				return true
			}
		}
		if t.Kind != term.Load {
			return s.terms.IsNull(object)
		}
		address = t.A
	}
}

// Verdict is what a path says of a condition.
type Verdict uint8

const (
	Holds     Verdict = iota
	Open              // it may well hold
	Forgotten         // we lost what we knew of it
	Fails
)

func (s *State) Judge(guard Fact) Verdict {
	switch values := s.ValuesOf(guard.Term); {
	case values.Within(guard.Values):
		return Holds
	case values.Excludes(guard.Values):
		return Fails
	case s.terms.At(guard.Term).Is(term.Blurred):
		return Forgotten
	}
	return Open
}

func (s *State) judgeAll(guards []Fact) Verdict {
	worst := Holds
	for _, guard := range guards {
		worst = max(worst, s.Judge(guard))
	}
	return worst
}

// SaveGuards keeps what the path assumes of its entry state, after the extra guards.
// One more guard, which no caller can settle, stands for all that a bound leaves out.
func (s *State) SaveGuards(extra []Fact) GuardList { return s.saveGuards(extra, false) }

// SaveCallGuards is for a call that may lead to the use of a global. A condition that lies too many pointers
// deep to be kept is about the data, and not about whether that global is there.
func (s *State) SaveCallGuards() GuardList { return s.saveGuards(nil, true) }

func (s *State) saveGuards(extra []Fact, skipDeep bool) GuardList {
	sp, lost := s.space, s.LostFacts
	list := GuardList{first: int32(len(sp.guards))}
	for i, facts := range [][]Fact{extra, s.Facts} {
		for _, f := range facts {
			switch t := s.terms.At(f.Term); {
			case !t.FromEntry() || i > 0 && !t.Is(term.Tested) || skipDeep && !sp.IsGuard(f.Term):
			case sp.IsGuard(f.Term) && len(sp.guards)-int(list.first) < sp.Limits.Guards:
				sp.guards = append(sp.guards, f)
			default:
				lost = true
			}
		}
	}
	if lost {
		sp.guards = append(sp.guards, Fact{s.terms.Forgotten(0), term.Nonzero})
	}
	list.end = int32(len(sp.guards))
	return list
}

// CountGuards returns about how many guards SaveGuards would keep.
func (s *State) CountGuards() int {
	count := 0
	for _, f := range s.Facts {
		if s.terms.At(f.Term).Is(term.Tested) && s.space.IsGuard(f.Term) {
			count++
		}
	}
	return min(count, s.space.Limits.Guards)
}

// WidenGuards is for a use that is made on this path as well as under the guards. If the two
// differ only in the answer to one question about a parameter, then the use does not wait on that.
func (s *State) WidenGuards(list GuardList) GuardList {
	guards, opposite := s.space.GuardsOf(list), -1
	if len(guards) == 0 || s.LostFacts || len(guards) != s.CountGuards() {
		return list
	}
	for i, guard := range guards {
		if s.Judge(guard) == Holds {
			continue
		}
		if opposite >= 0 || s.terms.At(guard.Term).Kind != term.Param || s.ValuesOf(guard.Term).Union(guard.Values) != term.AnyValue {
			return list
		}
		opposite = i
	}
	if opposite < 0 {
		return list
	}
	return s.space.KeepGuards(slices.Delete(slices.Clone(guards), opposite, opposite+1))
}
