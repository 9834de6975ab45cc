package flow

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// binary keeps comparisons, so that a test that is made twice comes out the same. Arithmetic is not followed.
func (r *run) binary(op token.Token, x, y *term) *term {
	switch op {
	case token.EQL:
		return r.compare(x, y)
	case token.NEQ:
		return r.negate(r.compare(x, y))
	case token.LSS:
		return r.derive(ordering, x, y)
	case token.GTR:
		return r.derive(ordering, y, x)
	case token.GEQ:
		return r.negate(r.derive(ordering, x, y))
	case token.LEQ:
		return r.negate(r.derive(ordering, y, x))
	}
	if op == token.ADD && x.kind == constant && y.kind == constant && x.value == -1 {
		return r.constant(y.value - 1) // the first index of a range loop
	}
	result := r.unknown()
	result.ofState = x.ofState || y.ofState
	if owner := x.life.rawOf; owner != nil && op == token.ADD {
		r.changeLife(result).rawOf = owner
	}
	return result
}

func (r *run) compare(x, y *term) *term {
	if x.kind == box && y.kind == box && x.typ != nil && y.typ != nil && types.Identical(x.typ, y.typ) {
		x, y = x.base, y.base
	}
	if x.kind == constant {
		x, y = y, x
	}
	return r.derive(equality, x, y)
}

func (r *run) negate(t *term) *term {
	if t.kind == negation {
		return t.base
	}
	return r.derive(negation, t, nil)
}

// truth returns the value of a condition, if this path knows it.
func truth(t *term) (value, known bool) {
	switch {
	case t.kind == negation:
		value, known = truth(t.base)
		return !value, known
	case t.nonZero || t.isZero():
		return t.nonZero, true
	case t.implies != nil && t.implies.isZero():
		return false, true
	case t.kind == equality:
		return areEqual(t.base, t.other)
	case t.kind == ordering && t.other.kind == length && t.base.isZero() && t.other.nonZero:
		return true, true
	case t.kind == ordering && t.base.equals != nil && t.other.equals != nil:
		return t.base.equals.value < t.other.equals.value, true
	}
	return false, false
}

func areEqual(x, y *term) (equal, known bool) {
	switch {
	case x == y || x.isZero() && y.isZero():
		return true, true
	case x.equals != nil && y.equals != nil:
		return x.equals == y.equals, true
	case x.isZero() && y.isNonZero() || y.isZero() && x.isNonZero():
		return false, true
	}
	return false, false
}

// assume records that a condition, which was unknown, has a value.
func (r *run) assume(t *term, value bool) {
	if t.kind == negation {
		r.assume(t.base, !value)
		return
	}
	if guard, ok := guardOf(t, value); ok {
		r.path.assumed = appended(r.path.assumed, guard)
	}
	r.setZero(t, !value)
	if value && t.implies != nil {
		r.change(t.implies).matched = true
		r.setZero(t.implies, false)
	}
	if t.kind == ordering && t.other.kind == length && t.base.isZero() {
		r.setZero(t.other, !value)
	}
	if t.kind != equality {
		return
	}
	x, y := t.base, t.other
	r.path.picked = r.path.picked || value && y.kind == constant && x.typ != nil && isBasic(x.typ, types.IsInteger)
	switch {
	case y.isZero():
		r.setZero(x, value)
	case x.isZero():
		r.setZero(y, value)
	case value && y.equals != nil:
		s := r.change(x)
		s.equals, s.nonZero = y.equals, true
	case value && (x.nonZero || y.nonZero):
		for _, side := range [...]*term{x, y} {
			r.change(side).matched = true
			r.setZero(side, false)
		}
	}
}

func (r *run) setZero(t *term, zero bool) {
	if zero {
		r.change(t).equals = r.constant(0)
		return
	}
	if !t.nonZero && isError(t.typ) {
		r.path.failing, r.path.unsure = true, false
		if early := t.life.earlyUse; early != nil && !t.matched {
			r.report(early)
		}
	}
	r.change(t).nonZero = true
}

func (r *run) branch(f *frame, block *ssa.BasicBlock, test *ssa.If) {
	condition := r.value(f, test.Cond)
	follow := func(value bool) { r.enter(f, block, block.Succs[1-bit(value)]) }
	if value, known := truth(condition); known {
		follow(value)
		return
	}
	r.noteNeed(condition, block)
	// Where paths meet the first one wins, so the one without an error goes first.
	first := condition.kind != negation || condition.base.kind != equality || !isError(condition.base.base.typ)
	for _, value := range [...]bool{first, !first} {
		r.try(func() {
			r.assume(condition, value)
			follow(value)
		})
	}
}

// noteNeed records a test of an entry value that makes the function fail at once.
func (r *run) noteNeed(condition *term, block *ssa.BasicBlock) {
	if r.path.frame.caller != nil {
		return
	}
	for i, successor := range block.Succs {
		guard, ok := guardOf(condition, i == 0)
		if !ok || tested(condition).stale {
			continue
		}
		if end := endingOf(successor); end != goesOn {
			r.need(summary.Need{Guard: guard, Tested: true, Panics: end == panicsAtOnce, Closed: saysClosed(successor)}, nil)
		}
	}
}

// tested returns the value that a condition is about.
func tested(condition *term) *term {
	for condition.kind == negation || condition.kind == equality {
		condition = condition.base
	}
	return condition
}

// guardOf expresses a condition with the given value in terms that a caller can check.
func guardOf(condition *term, value bool) (summary.Guard, bool) {
	switch {
	case condition.kind == negation:
		return guardOf(condition.base, !value)
	case condition.kind == equality && condition.base.path != "" && condition.other.kind == constant:
		return summary.Guard{Path: condition.base.path, Value: condition.other.value, Equal: value}, true
	case condition.path != "":
		return summary.Guard{Path: condition.path, Equal: !value}, true
	}
	return summary.Guard{}, false
}

// controls describes the branches that lead to the current instruction.
type controls struct {
	guards   []summary.Guard
	hidden   bool // some branch, which could go either way and still succeed, is not among the guards
	ofState  bool // and it depends on the state of an entry value
	ofFields bool // other than what its channels give
	forked   bool // one such branch is not the test of a range loop
	onField  bool // some branch tests a field
	rereads  bool // which unknown code could have changed
	checked  bool // some branch that is not among the guards fails the other way
}

// controls collects the guards of the current instruction. With all unset, it leaves out those that fail the other way.
func (r *run) controls(all bool) controls {
	var result controls
	for f, block := r.path.frame, r.path.block; f != nil; f, block = f.caller, f.from {
		for _, control := range f.info.of(block).controls {
			condition := r.value(f, control.test.Cond)
			guard, expressible := guardOf(condition, control.taken)
			ends := control.elseEnds && f.caller == nil
			if subject := tested(condition); !ends && subject.kind == loaded && subject.base.kind == member {
				result.onField, result.rereads = true, result.rereads || subject.stale
			}
			switch {
			case expressible && (all || !ends):
				result.guards = append(result.guards, guard)
			case ends:
				result.checked = true
			case !all && condition.kind == ordering && condition.other.kind == length && condition.other.base.path != "" &&
				control.test.Block().Comment == "rangeindex.loop":
				result.guards = append(result.guards, summary.Guard{Path: condition.other.base.path, Likely: true})
				result.hidden = true
			case tested(condition).kind != constant:
				result.hidden, result.forked = true, true
				result.ofState = result.ofState || condition.ofState
				result.ofFields = result.ofFields || condition.ofState && !tested(condition).received
			}
		}
	}
	return result
}

// endIteration weakens what a loop closed on one turn, under a test of a counter that is not followed.
func (r *run) endIteration(header *ssa.BasicBlock) {
	r.path.picked = false
	for _, closed := range r.path.closings {
		if closed.term.life.closed != closed || closed.perhaps {
			continue
		}
		if closed.picked {
			r.weaken(closed)
		}
		for _, test := range closed.countedBy {
			if test != header && test.Parent() == header.Parent() && header.Dominates(test) {
				r.weaken(closed)
				break
			}
		}
	}
}

// counterTests returns the blocks whose tests lead here and are about something other than an error.
func (r *run) counterTests() []*ssa.BasicBlock {
	var tests []*ssa.BasicBlock
	for f, block := r.path.frame, r.path.block; f != nil; f, block = f.caller, f.from {
		for _, control := range f.info.of(block).controls {
			if subject := tested(r.value(f, control.test.Cond)); !control.elseEnds && !isError(subject.typ) {
				tests = append(tests, control.test.Block())
			}
		}
	}
	return tests
}
