package rehearse

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/names"
)

// frame is one run of a script. Each block runs once, if some branch that is not ruled out leads to it.
type frame struct {
	*script
	function *link.Function
	caller   *frame
	depth    int
	room     int // how many calls further down it is followed
	args     []value
	values   []value // the registers
	reached  []bool

	position int32
	op       *op
	// open are the branches that the block lies under.
	open []branch
	// entry is how the frame itself was reached.
	entry   reach
	result  value
	returns bool
	// trusting says that it is calling a function that an object was made with.
	trusting bool
}

// reach says what a piece of code waits on.
type reach struct {
	// guarded says that it is a test of something which an earlier step has changed.
	guarded bool
	// unsure says that it is a choice between two things to do, and counted that it is a count of users.
	unsure, counted bool
	looped          bool
	// sorted says that it is a test of which kind some object is.
	sorted bool
	// guessed says that it is a pointer with several targets, or a thread that may be over.
	guessed bool
	// loose says that it is not even a likely one.
	loose bool
}

type branch struct {
	condition thingID
	at, join  int32
	reach
}

func (f *frame) reach() reach {
	here := f.entry
	for _, b := range f.open {
		here.guarded, here.unsure, here.counted = here.guarded || b.guarded, here.unsure || b.unsure, here.counted || b.counted
		here.sorted = here.sorted || b.sorted
	}
	here.looped = here.looped || f.blocks[f.position].inLoop
	return here
}

// isGuarded leaves out the guards of the callers.
func (f *frame) isGuarded() bool {
	return slices.ContainsFunc(f.open, func(open branch) bool { return open.guarded })
}

func (r *run) play(f *frame) {
	first, firstBlock := len(r.registers), len(r.reached)
	r.registers, r.reached = append(r.registers, make([]value, len(f.ops))...), append(r.reached, make([]bool, len(f.blocks))...)
	defer func() { r.registers, r.reached = r.registers[:first], r.reached[:firstBlock] }()
	f.values, f.reached = r.registers[first:], r.reached[firstBlock:]
	f.reached[0] = true
	start := register(1)
	for position := range f.blocks {
		b := &f.blocks[position]
		f.position = int32(position)
		f.open = slices.DeleteFunc(f.open, func(open branch) bool { return open.join <= f.position })
		if f.reached[position] && b.exit != ir.Stop && r.isPlayed(f, b) && r.playBlock(f, start, b.end) {
			r.leave(f, b)
		}
		start = b.end
	}
}

// isPlayed leaves out the sequence's side exits, and what a callee's fatal error does on its way out.
func (r *run) isPlayed(f *frame, b *block) bool {
	if f.caller == nil {
		return r.mainLine[f.position]
	}
	return !b.doomed
}

// playBlock reports whether the block gets to its end.
func (r *run) playBlock(f *frame, start, end register) bool {
	r.work += int(end - start)
	// What is counted or set under a guard carries that guard to where it is tested.
	isGuarded := f.isGuarded()
	for at := start; at < end; at++ {
		if f.op = &f.ops[at]; f.op.code != opCall {
			f.values[at] = r.evaluate(f, f.op)
			f.values[at].changed = f.values[at].changed || isGuarded && (f.op.code == opConstant || f.op.code == opCompute || f.op.code == opMask)
		} else if f.values[at] = r.call(f, &f.calls[f.op.b]); f.values[at].id == 0 {
			return false
		}
	}
	return true
}

func (r *run) leave(f *frame, b *block) {
	condition := f.values[b.value]
	switch b.exit {
	case ir.Return:
		condition.changed = condition.changed || f.isGuarded()
		f.result, f.returns = r.either(f.result, condition), true
	case ir.Branch:
		n, known := r.numberOf(condition.id)
		if r.isFixed(condition.id) {
			n, known = 1, true
		}
		// A glance at start-up can make a call seem to fail, which must not hide the rest of main.
		known = known && (f.caller != nil || r.firstEnd != 0 || !f.function.IsMain())
		for side, next := range b.next {
			// Only the first turn of a loop is run, and a later one may leave it.
			f.reached[next] = f.reached[next] || !known || (n != 0) == (side == 1) || b.leaves[side]
		}
		if !known {
			f.open = append(f.open, r.branch(f, b, condition))
		} else if condition.changed && len(f.open) > 0 && b.optional {
			// A guard that only some builds or paths have is there for a reason.
			f.open = append(f.open, branch{at: f.position, join: b.join, reach: reach{guarded: true}})
		}
	default:
		f.reached[b.next[0]] = true
	}
}

func (r *run) branch(f *frame, b *block, condition value) branch {
	open := branch{condition: condition.id, at: f.position, join: b.join, reach: reach{guarded: condition.changed}}
	for test := &f.ops[b.value]; test.code == opEquals; test = &f.ops[test.a] {
		open.sorted = open.sorted || f.ops[test.a].code == opLoad && (f.ops[test.b].code == opUnknown && test.b != 0 || f.ops[test.b].code == opConstant && int64(f.ops[test.b].name) > 0)
	}
	isLoop, isSetting := b.leaves[0] || b.leaves[1], false
	open.counted = f.caller != nil && !isLoop && f.waitsUntilEmpty(b)
	r.sources(condition.id, 0, func(id thingID) {
		t := r.at(id)
		open.guarded = open.guarded || r.isEarlier(r.settledAt(id)) && (t.end == nil || t.end.unseen) && t.form != setting
		open.counted = open.counted || t.form == count && f.caller != nil && !r.isLastUser(f, t)
		isSetting = isSetting || t.form == setting
		if isLoop && t.form == content && r.rolesOf(f.function.Name).Has(names.RoleTearsDown) {
			r.settle(id)
		}
	})
	if f.caller == nil && condition.changed && r.leavesEarly(f, b) {
		open.join = int32(len(f.blocks))
		return open
	}
	// Neither an assertion nor one of the many ways out of main protects what follows.
	if f.blocks[b.next[0]].doomed || f.blocks[b.next[1]].doomed || f.function.IsMain() && f.caller == nil && (!r.mainLine[b.next[0]] || !r.mainLine[b.next[1]]) {
		return branch{join: b.join}
	}
	open.unsure = f.caller != nil && (open.guarded || open.counted || !b.optional && !isLoop && !isSetting)
	return open
}

// leavesEarly reports whether the exit that is being rehearsed lies in the arm of a branch, and the rest of the sequence after that.
func (r *run) leavesEarly(f *frame, b *block) bool {
	arm, rest := b.next[0], b.next[1]
	if f.blocks[arm].offset > f.blocks[rest].offset {
		arm, rest = rest, arm
	}
	return r.mainLine[arm] && !r.mainLine[rest]
}

// waitsUntilEmpty reports whether a branch has work to do only if a record's count of its items is 0.
func (f *frame) waitsUntilEmpty(b *block) bool {
	test, ifEmpty := &f.ops[b.value], 0
	for ; test.code == opEquals && f.ops[test.b].code == opConstant && f.ops[test.b].name == 0; test = &f.ops[test.a] {
		ifEmpty = 1 - ifEmpty
	}
	return b.next[1-ifEmpty] == b.join && test.code == opLoad && f.ops[test.a].code == opField && names.IsItemCount(f.ops[test.a].name.String())
}

// isLastUser reports whether a count is a global with one user: the frame's function is called once, and so is the one that sets up.
func (r *run) isLastUser(f *frame, left *thing) bool {
	before := r.at(left.of)
	if before.form != content || r.at(before.of).form != variable || r.callsOf(f.function, true) != 1 {
		return false
	}
	openers := r.openersOf(r.at(before.of).name)
	return len(openers) == 1 && r.callsOf(openers[0], true) == 1
}
