package state

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// Binary keeps comparisons, so that a test that is made twice comes out the same. Arithmetic is not followed.
func (s *State) Binary(op token.Token, x, y *Term) *Term {
	switch op {
	case token.EQL:
		return s.Compare(x, y)
	case token.NEQ:
		return s.Negate(s.Compare(x, y))
	case token.LSS:
		return s.Derive(Ordering, x, y)
	case token.GTR:
		return s.Derive(Ordering, y, x)
	case token.GEQ:
		return s.Negate(s.Derive(Ordering, x, y))
	case token.LEQ:
		return s.Negate(s.Derive(Ordering, y, x))
	}
	if op == token.ADD && x.Kind == Constant && y.Kind == Constant && x.Value == -1 {
		return s.Constant(y.Value - 1) // the first index of a range loop
	}
	result := s.Unknown()
	result.OfState = x.OfState || y.OfState
	if owner := x.Life.RawOf; owner != nil && op == token.ADD {
		s.ChangeLife(result).RawOf = owner
	}
	return result
}

// Compare returns the condition that two values are equal.
func (s *State) Compare(x, y *Term) *Term {
	if x.Kind == Box && y.Kind == Box && x.Type != nil && y.Type != nil && types.Identical(x.Type, y.Type) {
		x, y = x.Base, y.Base
	}
	if x.Kind == Constant {
		x, y = y, x
	}
	return s.Derive(Equality, x, y)
}

// Negate returns the opposite of a condition.
func (s *State) Negate(t *Term) *Term {
	if t.Kind == Negation {
		return t.Base
	}
	return s.Derive(Negation, t, nil)
}

// Truth returns the value of a condition, if this path knows it.
func Truth(t *Term) (value, known bool) {
	switch {
	case t.Kind == Negation:
		value, known = Truth(t.Base)
		return !value, known
	case t.NonZero || t.IsZero():
		return t.NonZero, true
	case t.Implies != nil && t.Implies.IsZero():
		return false, true
	case t.Kind == Equality:
		return areEqual(t.Base, t.Other)
	case t.Kind == Ordering && t.Other.Kind == Length && t.Base.IsZero() && t.Other.NonZero:
		return true, true
	case t.Kind == Ordering && t.Base.Equals != nil && t.Other.Equals != nil:
		return t.Base.Equals.Value < t.Other.Equals.Value, true
	}
	return false, false
}

func areEqual(x, y *Term) (equal, known bool) {
	switch {
	case x == y || x.IsZero() && y.IsZero():
		return true, true
	case x.Equals != nil && y.Equals != nil:
		return x.Equals == y.Equals, true
	case x.IsZero() && y.IsNonZero() || y.IsZero() && x.IsNonZero():
		return false, true
	}
	return false, false
}

// Assume records that a condition, which was unknown, has a value.
func (s *State) Assume(t *Term, value bool) {
	if t.Kind == Negation {
		s.Assume(t.Base, !value)
		return
	}
	if guard, ok := GuardOf(t, value); ok {
		s.Now.Assumed = Appended(s.Now.Assumed, guard)
	}
	s.SetZero(t, !value)
	if value && t.Implies != nil {
		s.Change(t.Implies).Matched = true
		s.SetZero(t.Implies, false)
	}
	if t.Kind == Ordering && t.Other.Kind == Length && t.Base.IsZero() {
		s.SetZero(t.Other, !value)
	}
	if t.Kind != Equality {
		return
	}
	x, y := t.Base, t.Other
	s.Now.Picked = s.Now.Picked || value && y.Kind == Constant && x.Type != nil && shape.IsBasic(x.Type, types.IsInteger)
	switch {
	case y.IsZero():
		s.SetZero(x, value)
	case x.IsZero():
		s.SetZero(y, value)
	case value && y.Equals != nil:
		facts := s.Change(x)
		facts.Equals, facts.NonZero = y.Equals, true
	case value && (x.NonZero || y.NonZero):
		for _, side := range [...]*Term{x, y} {
			s.Change(side).Matched = true
			s.SetZero(side, false)
		}
	}
}

// SetZero records whether a value is nil, false or 0.
func (s *State) SetZero(t *Term, zero bool) {
	if zero {
		s.Change(t).Equals = s.Constant(0)
		return
	}
	if !t.NonZero && shape.IsError(t.Type) {
		s.Now.Failing, s.Now.Unsure = true, false
		if !t.Matched {
			s.listener.Failed(t)
		}
	}
	s.Change(t).NonZero = true
}

// Tested returns the value that a condition is about.
func Tested(condition *Term) *Term {
	for condition.Kind == Negation || condition.Kind == Equality {
		condition = condition.Base
	}
	return condition
}

// GuardOf expresses a condition with the given value in terms that a caller can check.
func GuardOf(condition *Term, value bool) (summary.Guard, bool) {
	switch {
	case condition.Kind == Negation:
		return GuardOf(condition.Base, !value)
	case condition.Kind == Equality && condition.Base.Path != "" && condition.Other.Kind == Constant:
		return summary.Guard{Path: condition.Base.Path, Value: condition.Other.Value, Equal: value}, true
	case condition.Path != "":
		return summary.Guard{Path: condition.Path, Equal: !value}, true
	}
	return summary.Guard{}, false
}

// Controls describes the branches that lead to the current instruction.
type Controls struct {
	Guards     []summary.Guard
	Hidden     bool  // some branch, which could go either way and still succeed, is not among the guards
	OfState    bool  // and it depends on the state of an entry value
	OfFields   bool  // other than what its channels give
	Forked     bool  // one such branch is not the test of a range loop
	OnField    bool  // some branch tests a field
	Rereads    bool  // which unknown code could have changed
	FlagReadAt int32 // when the last flag that some branch tests was read, of those that unknown code could have changed
	Checked    bool  // some branch that is not among the guards fails the other way
}

// Controls collects the guards of the current instruction. With all unset, it leaves out those that fail the other way.
func (s *State) Controls(all bool) Controls {
	var result Controls
	for f, block := s.Now.Frame, s.Now.Block; f != nil; f, block = f.Caller, f.From {
		for _, control := range f.Info.Of(block).Controls {
			condition := s.Value(f, control.Test.Cond)
			guard, expressible := GuardOf(condition, control.Taken)
			ends := control.ElseEnds && f.Caller == nil
			if subject := Tested(condition); !ends && subject.Kind == Loaded && (subject.Base.Kind == Member || isSharedNumber(subject)) {
				result.OnField, result.Rereads = true, result.Rereads || subject.Stale
			}
			if flag := Tested(condition); flag.Stale && flag.Type != nil && shape.IsBasic(flag.Type, types.IsBoolean) {
				result.FlagReadAt = max(result.FlagReadAt, flag.BornAt)
			}
			if asserted := condition.Implies; control.Taken && asserted != nil && asserted.Path != "" && !shape.IsError(asserted.Type) {
				result.Guards = append(result.Guards, summary.Guard{Path: asserted.Path})
			}
			switch {
			case expressible && (all || !ends):
				result.Guards = append(result.Guards, guard)
			case ends:
				result.Checked = true
			case !all && condition.Kind == Ordering && condition.Other.Kind == Length && condition.Other.Base.Path != "" &&
				control.Test.Block().Comment == "rangeindex.loop":
				result.Guards = append(result.Guards, summary.Guard{Path: condition.Other.Base.Path, Likely: true})
				result.Hidden = true
			case Tested(condition).Kind != Constant:
				result.Hidden, result.Forked = true, true
				result.OfState = result.OfState || condition.OfState
				result.OfFields = result.OfFields || condition.OfState && !Tested(condition).Received
			}
		}
	}
	return result
}

// CounterTests returns the blocks whose tests lead here and are about something other than an error.
func (s *State) CounterTests() []*ssa.BasicBlock {
	var tests []*ssa.BasicBlock
	for f, block := s.Now.Frame, s.Now.Block; f != nil; f, block = f.Caller, f.From {
		for _, control := range f.Info.Of(block).Controls {
			if subject := Tested(s.Value(f, control.Test.Cond)); !control.ElseEnds && !shape.IsError(subject.Type) {
				tests = append(tests, control.Test.Block())
			}
		}
	}
	return tests
}

// OwnBranches returns the branches of the function itself, and not of what it inlines, that lead here.
func (s *State) OwnBranches() []shape.Control {
	f, block := s.Now.Frame, s.Now.Block
	for f.Caller != nil {
		f, block = f.Caller, f.From
	}
	return f.Info.Of(block).Controls
}

// isSharedNumber reports whether a value is a flag or a count that was read from a captured variable.
func isSharedNumber(t *Term) bool {
	return t.Base.Path != "" && t.Type != nil && shape.IsBasic(t.Type, types.IsInteger|types.IsBoolean)
}
