package rehearse

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/internal/names"
)

// Which callees are run, and how far down.

const (
	// maxDepth is how many calls down a step is followed, and maxVisits through how many functions.
	maxDepth, maxVisits = 12, 600
	// glanceDepth is for a call that is no step of shutdown, while nothing has ended: it may only set a flag.
	glanceDepth = 1
)

// visit is all that one run of a function depends on, within a step.
type visit struct {
	function *link.Function
	args     ir.Name
	guarded  bool
	unsure   bool
	guessed  bool
}

type visited struct {
	result value
	room   int
}

func (r *run) enter(f *frame, callee *link.Function, args []value, here reach) value {
	roles := r.rolesOf(callee.Name)
	r.mayRestart(f, roles, len(args) == 0)
	if lesson, known := r.lessons[callee]; known && !meet(lesson.Touches, r.ended) && (lesson.Allocator || r.isAside(callee, args)) {
		return r.passBy(f, lesson, args, here)
	}
	room := f.room - 1
	if here.guarded || !r.isAnythingEnded() && (here.unsure && !roles.Has(names.RoleFrees) || !roles.Has(names.RoleTearsDown)) {
		room = min(room, glanceDepth)
	}
	key := r.visitOf(callee, args, here)
	if earlier, known := r.visits[key]; known && earlier.room >= room {
		return earlier.result
	}
	skipped := r.unknown()
	skipped.changed = f.caller != nil && r.wide && r.isAnythingEnded()
	if isSpent := room < 0 || len(r.visits) >= maxVisits || r.work > r.workLimit; isSpent || callee == r.sequence || !roles.Has(names.RoleTearsDown) && (here.guarded || !r.matters(args)) {
		r.passToUnknown(args, roles.Has(names.RoleTearsDown))
		r.mayRestart(f, roles, isSpent)
		return skipped
	}
	r.visits[key] = visited{skipped, room} // for a call of itself
	here.guarded = here.guarded || roles.Has(names.RoleStarts)
	inner := &frame{script: r.scriptOf(callee), function: callee, caller: f, depth: f.depth + 1, room: room, args: args, entry: here}
	if r.playAndLearn(inner); inner.returns && inner.result.id == 0 {
		inner.result = skipped
	}
	r.visits[key] = visited{inner.result, room}
	return inner.result
}

// mayRestart is for a call that may make anew what has ended, in a way that is not followed.
func (r *run) mayRestart(f *frame, roles names.CRoles, isUnseen bool) {
	f.entry.guarded = f.entry.guarded || isUnseen && f.caller != nil && roles.Has(names.RoleStarts) && r.isAnythingEnded()
}

func (r *run) visitOf(callee *link.Function, args []value, here reach) visit {
	key := visit{function: callee, guarded: here.guarded, unsure: here.unsure, guessed: here.guessed}
	for _, arg := range args {
		if key.args = link.Combine(key.args, 0); r.at(arg.id).named || r.orphanedBy(arg.id) != nil {
			key.args += ir.Name(arg.id)
		}
	}
	return key
}

// playAndLearn keeps, from the first full run of a function, what lets later calls pass it by.
func (r *run) playAndLearn(f *frame) {
	outer := r.touched
	r.touched = summary.GlobalFilter{}
	// What the callers have done to a block says nothing of this function.
	block := r.blockIn(f.function, f.args)
	isUntouched := block != 0 && !r.seemsGivenBack(block)
	r.play(f)
	if _, known := r.lessons[f.function]; !known && !f.entry.guarded && len(r.visits) < maxVisits {
		if isUntouched && r.at(block).form >= anonymous && !r.at(block).hasMembers && r.seemsGivenBack(block) {
			r.learn(evidence.Lesson{Function: f.function, Touches: r.touched, Allocator: true})
		} else if r.wide && r.isAnythingEnded() && f.room > maxDepth/2 && len(f.calls) > 0 && !r.rolesOf(f.function.Name).Has(names.RoleTearsDown) {
			r.learn(evidence.Lesson{Function: f.function, Touches: r.touched})
		}
	}
	r.touched = union(r.touched, outer)
}

// seemsGivenBack reports whether a block was released, or stepped into, as an allocator does to find its header.
func (r *run) seemsGivenBack(block thingID) bool { return r.at(block).hasParts || r.wasReleased(block) }

func (s *Stage) learn(lesson evidence.Lesson) {
	s.lessons[lesson.Function], s.present.Lessons = lesson, append(s.present.Lessons, lesson)
}

// blockIn returns the last pointer to void that a function is given, if it is named as one that frees.
func (r *run) blockIn(function *link.Function, args []value) thingID {
	for i, t := range slices.Backward(function.Params) {
		if t.Kind == ir.Void && link.Depth(t) == 1 && i < len(args) && r.rolesOf(function.Name).Has(names.RoleFrees) {
			return args[i].id
		}
	}
	return 0
}

// passBy stands in for a function that names only those globals, none of which has ended.
func (r *run) passBy(f *frame, lesson evidence.Lesson, args []value, here reach) value {
	result := r.unknown(args...)
	result.changed, r.touched = result.changed || meet(lesson.Touches, r.flagged), union(r.touched, lesson.Touches)
	switch block := (value{id: r.blockIn(lesson.Function, args)}); {
	case !lesson.Allocator:
		r.passToUnknown(args, false)
	case here.guessed:
		r.at(block.id).offered = r.tick()
	default:
		r.use(f, block, released)
		r.release(f, block)
	}
	return result
}

// isAside reports whether a callee has nothing to do with shutdown, as logging mostly has not.
func (r *run) isAside(callee *link.Function, args []value) bool {
	return len(r.extinct) == 0 && !r.scriptOf(callee).setsFlag &&
		!slices.ContainsFunc(args, func(arg value) bool { return r.at(r.rootOf(arg.id)).leadsToEnd })
}

func union(x, y summary.GlobalFilter) summary.GlobalFilter {
	for i := range x {
		x[i] |= y[i]
	}
	return x
}

func meet(x, y summary.GlobalFilter) bool { return x[0]&y[0]|x[1]&y[1]|x[2]&y[2]|x[3]&y[3] != 0 }

// matters reports whether a callee that is given the arguments may end something, set a flag, or use what has ended.
func (r *run) matters(args []value) bool {
	return r.wide && r.isAnythingEnded() || len(args) == 0 || slices.ContainsFunc(args, func(arg value) bool {
		t := r.at(arg.id)
		return t.named && (t.form >= variable || t.form == cleared)
	})
}
