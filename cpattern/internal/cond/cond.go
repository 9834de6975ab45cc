// Package cond reasons about the conditions of #if when the build's configuration is unknown.
package cond

import (
	"math/bits"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// Truth is how far a condition can be believed. "And" is the minimum, and "or" the maximum.
type Truth int8

// Unlikely and Likely follow from the assumed platform and compiler. MaybeNo and MaybeYes are
// both open, and differ in what a build with no -D and no config.h would find.
const (
	No Truth = iota
	Unlikely
	MaybeNo
	MaybeYes
	Likely
	Yes
)

// Not returns the truth of the negation.
func (t Truth) Not() Truth { return Yes - t }

// Open reports whether neither the source nor the platform settles the condition.
func (t Truth) Open() bool { return t == MaybeNo || t == MaybeYes }

// Op is the operator of a Formula.
type Op uint8

// The operators.
const (
	Atom Op = iota
	Negation
	Conjunction
	Disjunction
)

// Formula is a condition. It never changes.
type Formula struct {
	Op    Op
	Prior Truth // with nothing assumed
	A, B  *Formula
	Name  ir.Name // equal conditions share it
	// Atoms of one Family exclude each other, unless they are of the same Member.
	Family, Member ir.Name
	// Needs, if not nil, is when the source defines the macro that an atom tests.
	Needs *Formula
	size  int
}

// The constants.
var (
	True  = &Formula{Prior: Yes}
	False = &Formula{Prior: No}
)

// Bounds that keep hostile conditions cheap. Past them, less is known.
const (
	maxFormulaSize = 128
	maxFacts       = 64
)

// Mix combines two hashes, in order.
func Mix[T ~uint64](a, b T) T {
	high, low := bits.Mul64(uint64(a)^0x9e3779b97f4a7c15, 0xd6e8feb86659fd93)
	high, low = bits.Mul64(high^low^uint64(b), 0xa0761d6478bd642f)
	return T(high ^ low)
}

// Not returns the negation of f.
func Not(f *Formula) *Formula {
	switch {
	case f == True:
		return False
	case f == False:
		return True
	case f.Op == Negation:
		return f.A
	}
	return &Formula{Op: Negation, Prior: f.Prior.Not(), A: f, Name: Mix(f.Name, ir.Name(Negation)), size: f.size + 1}
}

// And returns the conjunction of a and b.
func And(a, b *Formula) *Formula { return join(Conjunction, False, min(a.Prior, b.Prior), a, b) }

// Or returns the disjunction of a and b.
func Or(a, b *Formula) *Formula { return join(Disjunction, True, max(a.Prior, b.Prior), a, b) }

func join(op Op, decisive *Formula, prior Truth, a, b *Formula) *Formula {
	switch neutral := Not(decisive); {
	case a == decisive || b == neutral:
		return a
	case b == decisive || a == neutral:
		return b
	}
	joined := &Formula{Prior: prior, Name: Mix(Mix(a.Name, ir.Name(op)), b.Name)}
	if size := a.size + b.size + 1; size <= maxFormulaSize {
		joined.Op, joined.A, joined.B, joined.size = op, a, b, size
	}
	return joined
}

// Needing returns an atom like f that holds only when other does, if that is simple enough.
func (f *Formula) Needing(other *Formula) *Formula {
	const maxSize = 8
	if other == nil || f.Op != Atom || other.size > maxSize || !other.Prior.Open() {
		return f
	}
	needing := *f
	needing.Needs, needing.size = other, other.size+1
	return &needing
}

// Facts is a list of assumptions, which never changes. Nil assumes nothing.
type Facts struct {
	earlier *Facts
	formula *Formula
	holds   bool
}

// Eval returns the truth of f under the assumptions.
func (facts *Facts) Eval(f *Formula) Truth {
	if facts == nil || f == True || f == False {
		return f.Prior
	}
	if f.Op == Negation {
		return facts.Eval(f.A).Not()
	}
	truth := f.Prior
	for fact, n := facts, 0; fact != nil && n < maxFacts; fact, n = fact.earlier, n+1 {
		switch known := fact.formula; {
		case known.Name == f.Name && fact.holds:
			return Yes
		case known.Name == f.Name:
			return No
		case fact.holds && f.Family != 0 && known.Family == f.Family && known.Member != f.Member:
			return No
		case f.Family != 0 && known.Family == f.Family && known.Member == f.Member:
			if fact.holds {
				truth = Likely
			} else if known.Prior == Likely {
				truth = Unlikely
			}
		}
	}
	switch f.Op {
	case Conjunction:
		return min(facts.Eval(f.A), facts.Eval(f.B))
	case Disjunction:
		return max(facts.Eval(f.A), facts.Eval(f.B))
	}
	return truth
}

// Assume returns the assumptions with one more: that f holds, or that it does not.
func (facts *Facts) Assume(f *Formula, holds bool) *Facts { return facts.assume(f, holds, false) }

// Choose is like Assume, but of several ways to make it so it also picks the likeliest.
func (facts *Facts) Choose(f *Formula, holds bool) *Facts { return facts.assume(f, holds, true) }

func (facts *Facts) assume(f *Formula, holds, pick bool) *Facts {
	switch {
	case f == True || f == False:
		return facts
	case f.Op == Negation:
		return facts.assume(f.A, !holds, pick)
	case f.Op == Conjunction && holds, f.Op == Disjunction && !holds:
		return facts.assume(f.A, holds, pick).assume(f.B, holds, pick)
	case f.Op != Atom:
		a, b := facts.Eval(f.A), facts.Eval(f.B)
		if !holds {
			a, b = a.Not(), b.Not()
		}
		// Between two other platforms one must be picked, or the assumed one would stay in force.
		pick = pick || max(a, b) <= Unlikely
		if b == No || pick && a >= b {
			return facts.assume(f.A, holds, pick)
		}
		if a == No || pick {
			return facts.assume(f.B, holds, pick)
		}
	}
	return &Facts{facts, f, holds}
}

// Admit returns the truth, under these assumptions, of all the others together.
func (facts *Facts) Admit(others *Facts) Truth {
	truth := Yes
	for n := 0; others != nil && others != facts && truth != No && n < maxFacts; others, n = others.earlier, n+1 {
		if others.holds {
			truth = min(truth, facts.Eval(others.formula))
		} else {
			truth = min(truth, facts.Eval(others.formula).Not())
		}
	}
	return truth
}

// With returns these assumptions and the others.
func (facts *Facts) With(others *Facts) *Facts {
	for n := 0; others != nil && n < maxFacts; others, n = others.earlier, n+1 {
		if truth := facts.Eval(others.formula); truth != Yes && truth != No {
			facts = facts.Choose(others.formula, others.holds)
		}
	}
	return facts
}

// Without returns the assumptions less the latest, if that one is about name.
func (facts *Facts) Without(name ir.Name) *Facts {
	if facts != nil && facts.formula.Name == name {
		return facts.earlier
	}
	return facts
}

// Formula returns the conjunction of the assumptions that are not certain under base.
func (facts *Facts) Formula(base *Facts) *Formula {
	all := True
	for n := 0; facts != nil && n < maxFacts; facts, n = facts.earlier, n+1 {
		f := facts.formula
		if !facts.holds {
			f = Not(f)
		}
		if base.Eval(f) != Yes {
			all = And(f, all)
		}
	}
	return all
}

// Simplify returns f with the parts that are not open replaced by constants.
func (facts *Facts) Simplify(f *Formula) *Formula {
	switch truth := facts.Eval(f); {
	case truth >= Likely:
		return True
	case truth <= Unlikely:
		return False
	case f.Op == Negation:
		return Not(facts.Simplify(f.A))
	case f.Op == Conjunction:
		return And(facts.Simplify(f.A), facts.Simplify(f.B))
	case f.Op == Disjunction:
		return Or(facts.Simplify(f.A), facts.Simplify(f.B))
	case f.Needs != nil && facts.Eval(f.Needs).Open():
		// So two macros that opposite arms define exclude each other too.
		return And(facts.Simplify(f.Needs), f)
	}
	return f
}

// Equal reports whether the two say the same, in the same way.
func (f *Formula) Equal(g *Formula) bool {
	if f == g || f == nil || g == nil || f == True || f == False || g == True || g == False {
		return f == g
	}
	return f.Op == g.Op && f.Prior == g.Prior && f.Name == g.Name && f.Family == g.Family && f.Member == g.Member && f.size == g.size &&
		f.A.Equal(g.A) && f.B.Equal(g.B) && f.Needs.Equal(g.Needs)
}

// Equal reports whether the two make the same assumptions, in the same order.
func (facts *Facts) Equal(others *Facts) bool {
	for facts != others && facts != nil && others != nil && facts.holds == others.holds && facts.formula.Equal(others.formula) {
		facts, others = facts.earlier, others.earlier
	}
	return facts == others
}

// Digest is a hash of all that f says.
func (f *Formula) Digest() uint64 {
	if f == nil {
		return 0
	}
	return Mix(Mix(uint64(f.Name)+uint64(f.Prior), f.A.Digest()+f.Needs.Digest()), f.B.Digest())
}

// Digest is a hash of the assumptions.
func (facts *Facts) Digest() uint64 {
	var digest uint64
	for n := 0; facts != nil && n < maxFacts; facts, n = facts.earlier, n+1 {
		if digest = Mix(digest, facts.formula.Digest()); facts.holds {
			digest++
		}
	}
	return digest
}
