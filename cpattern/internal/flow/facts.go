package flow

import (
	"math"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/names"
)

// valuesOf returns the values that the term can have on the path.
func (a *Analyzer) valuesOf(s *state, id TermID) ValueSet {
	t := a.term(id)
	values := anyValue
	switch t.Kind {
	case kindConst:
		return exactly(t.Value)
	case kindGlobal, kindLocal, kindFunction, kindString:
		return positive
	case kindField, kindContainer:
		return a.valuesOf(s, t.A)
	case kindOffset:
		return a.valuesOf(s, t.A).shift(t.Value)
	case kindSymbol:
		if t.Op != ir.OpConfig {
			values = a.macroValues(ir.Name(t.Value))
		}
	case kindOperation:
		values = a.operationValues(s, t.Node)
	default:
	}
	if i, found := s.findFact(id); found {
		// Operands can be narrowed after the fact was recorded, until the two disagree.
		if both := values.intersect(s.facts[i].values); !both.empty() {
			return both
		}
	}
	return values
}

func (a *Analyzer) operationValues(s *state, n Node) ValueSet {
	switch n.Op {
	case ir.OpNeg:
		return a.valuesOf(s, n.A).negate()
	case ir.OpEq:
		x, y := a.valuesOf(s, n.A), a.valuesOf(s, n.B)
		if x.excludes(y) || a.distinct(n.A, n.B) || a.isOtherThanEnded(s, n.A, n.B) || a.isOtherThanEnded(s, n.B, n.A) {
			return zero
		}
		if _, single := x.single(); single && x == y {
			return exactly(1)
		}
		return truthValue
	case ir.OpLt:
		x, y := a.valuesOf(s, n.A), a.valuesOf(s, n.B)
		if x.High < y.Low {
			return exactly(1)
		}
		if x.Low >= y.High {
			return zero
		}
		return truthValue
	case ir.OpOr, ir.OpAnd, ir.OpAdd, ir.OpMul:
		return combinedValues(n.Op, a.valuesOf(s, n.A), a.valuesOf(s, n.B))
	default:
		return anyValue
	}
}

// naturalValues returns the values that the term can have on any path.
func (a *Analyzer) naturalValues(id TermID) ValueSet {
	if n := a.term(id).Node; n.Kind == kindOperation {
		return a.operationValues(&state{}, n)
	}
	return anyValue
}

func combinedValues(op ir.Op, x, y ValueSet) ValueSet {
	m, knownX := x.single()
	n, knownY := y.single()
	switch {
	case knownX && knownY:
		folded, _ := fold(op, m, n)
		return exactly(folded)
	case op == ir.OpOr && (x.High < 0 || y.High < 0):
		return negative
	case op == ir.OpOr && (!x.has(0) || !y.has(0)):
		return nonzero
	case op == ir.OpAnd && (x.isZero() || y.isZero()):
		return zero
	case op == ir.OpAnd && y.Low >= 0:
		return between(0, y.High)
	case op == ir.OpAdd && x.Low >= 0 && y.Low >= 0:
		return between(max(x.Low, y.Low), math.MaxInt64)
	}
	return anyValue
}

// distinct reports whether two different terms cannot be equal.
func (a *Analyzer) distinct(x, y TermID) bool {
	if a.term(x).Kind == kindSymbol && a.term(y).Kind == kindSymbol {
		return true
	}
	if a.isPrivate(x) && a.term(y).Kind == kindParam || a.isPrivate(y) && a.term(x).Kind == kindParam {
		return true
	}
	identified := func(id TermID) bool {
		t := a.term(a.term(id).object)
		return t.Kind >= kindGlobal && t.Kind <= kindString || t.is(flagAcquired) && t.resource == Memory
	}
	return a.term(x).object != a.term(y).object && identified(x) && identified(y)
}

// isPrivate reports whether no caller can hold the value: it is the address of a local, or was never set.
func (a *Analyzer) isPrivate(id TermID) bool {
	return a.term(a.term(id).object).Kind == kindLocal || a.term(id).is(flagUnset)
}

// isOtherThanEnded takes a value that was forgotten not to be a released pointer, since the code that changed it knew better.
func (a *Analyzer) isOtherThanEnded(s *state, value, ended TermID) bool {
	return len(s.marks) > 0 && a.term(value).is(flagBlurred) && !a.isMask(ended) && s.isEnded(ended)
}

// macroValues guesses from its name what a macro of an absent header stands for. Without
// it, a path could return SOME_ERROR and then be taken for a success by the caller.
func (a *Analyzer) macroValues(name ir.Name) ValueSet {
	values, known := a.macros[name]
	if known {
		return values
	}
	values = [...]ValueSet{
		names.AnyConstant: anyValue, names.ZeroConstant: zero, names.OneConstant: exactly(1), names.ErrorConstant: nonzero, names.ErrnoConstant: positive,
	}[names.ConstantHintIn(name.String())]
	a.macros[name] = values
	return values
}

// assume narrows the path to where the term has one of the values, and reports whether any of it is left.
func (a *Analyzer) assume(s *state, id TermID, values ValueSet) bool {
	old := a.valuesOf(s, id)
	if values = old.intersect(values); values.empty() {
		return false
	}
	if values == old {
		return true
	}
	n := a.term(id).Node
	switch {
	case n.Kind == kindField || n.Kind == kindContainer:
		return a.assume(s, n.A, values)
	case n.Kind == kindOffset:
		return a.assume(s, n.A, values.shift(-n.Value))
	case n.Kind == kindOperation && n.Op == ir.OpNeg:
		return a.assume(s, n.A, values.negate())
	case n.Kind == kindOperation && (n.Op == ir.OpEq || n.Op == ir.OpLt):
		if !a.assumeComparison(s, n, !values.isZero()) {
			return false
		}
		if a.valuesOf(s, id) == values {
			return true
		}
	case n.Kind == kindOperation && n.Op == ir.OpOr && values.isZero():
		return a.assume(s, n.A, zero) && a.assume(s, n.B, zero)
	}
	a.term(id).atoms |= a.testedAtoms
	if !a.asserting {
		a.term(id).flags |= flagTested
	}
	s.setFact(id, values)
	return true
}

func (a *Analyzer) assumeComparison(s *state, n Node, holds bool) bool {
	x, y := a.valuesOf(s, n.A), a.valuesOf(s, n.B)
	switch {
	case n.Op == ir.OpEq && holds:
		return a.assume(s, n.A, y) && a.assume(s, n.B, x)
	case n.Op == ir.OpEq:
		if value, single := y.single(); single {
			return a.assume(s, n.A, x.without(value))
		}
		value, single := x.single()
		return !single || a.assume(s, n.B, y.without(value))
	case holds:
		return a.assume(s, n.A, between(math.MinInt64, y.shift(-1).High)) && a.assume(s, n.B, between(x.shift(1).Low, math.MaxInt64))
	}
	return a.assume(s, n.A, between(y.Low, math.MaxInt64)) && a.assume(s, n.B, between(math.MinInt64, x.High))
}

// isAbsent reports whether the value names no resource on the path, or lies behind a null pointer.
func (a *Analyzer) isAbsent(s *state, id TermID, resource Resource) bool {
	if resource == Descriptor {
		if a.valuesOf(s, id).High <= 0 || a.equalsMacro(s, id) {
			return true
		}
	} else if values := a.valuesOf(s, id); values.isZero() || values == exactly(-1) {
		return true
	}
	return a.term(id).Kind >= kindLoad && a.behindNull(s, a.term(id).A)
}

// equalsMacro reports whether the value was found to equal a named constant, such as an invalid socket.
func (a *Analyzer) equalsMacro(s *state, id TermID) bool {
	for _, f := range s.facts {
		if t := a.term(f.term); t.Op == ir.OpEq && t.A == id && a.term(t.B).Kind == kindSymbol && !f.values.has(0) {
			return true
		}
	}
	return false
}

// behindNull reports whether reaching the address would go through a null pointer.
func (a *Analyzer) behindNull(s *state, address TermID) bool {
	for {
		object := a.term(address).object
		t := a.term(object)
		if t.Kind == kindLocal || t.Kind == kindGlobal {
			return false
		}
		if i, found := s.findFact(object); found && s.facts[i].values.isZero() {
			return true
		}
		if t.Kind != kindLoad {
			return a.isNull(object)
		}
		address = t.A
	}
}

// verdict is what a path says of a condition.
type verdict uint8

const (
	holds     verdict = iota
	open              // it may well hold
	forgotten         // we lost what we knew of it
	fails
)

func (a *Analyzer) judge(s *state, guard fact) verdict {
	switch values := a.valuesOf(s, guard.term); {
	case values.within(guard.values):
		return holds
	case values.excludes(guard.values):
		return fails
	case a.term(guard.term).is(flagBlurred):
		return forgotten
	}
	return open
}

func (a *Analyzer) judgeAll(s *state, guards []fact) verdict {
	worst := holds
	for _, guard := range guards {
		worst = max(worst, a.judge(s, guard))
	}
	return worst
}

// isGuard reports whether callers can evaluate the term.
func (a *Analyzer) isGuard(id TermID) bool {
	t := a.term(id)
	return t.fromEntry() && t.loads <= maxLoads
}

// saveGuards keeps what the path assumes of its entry state, after the extra guards.
func (a *Analyzer) saveGuards(s *state, extra []fact) guardList {
	list := guardList{first: int32(len(a.guards))}
	for i, facts := range [][]fact{extra, s.facts} {
		for _, f := range facts {
			if a.isGuard(f.term) && (i == 0 || a.term(f.term).is(flagTested)) && len(a.guards)-int(list.first) < maxGuards {
				a.guards = append(a.guards, f)
			}
		}
	}
	list.end = int32(len(a.guards))
	return list
}

func (a *Analyzer) countGuards(s *state) int {
	count := 0
	for _, f := range s.facts {
		if a.isGuard(f.term) && a.term(f.term).is(flagTested) {
			count++
		}
	}
	return min(count, maxGuards)
}
