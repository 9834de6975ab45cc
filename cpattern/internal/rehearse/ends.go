package rehearse

import (
	"cmp"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/names"
)

// end is what a step has done to a thing.
type end struct {
	how     evidence.Ending
	thing   thingID
	time    int32
	block   int32 // of the sequence
	sites   []site
	trusted bool // a function that the object was made with has done it
	// unseen says that the step has made a call through a pointer that was not followed, which may have reset the thing's place.
	unseen bool
}

// site is an expression of a function.
type site struct {
	function *link.Function
	expr     ir.ExprID
}

func (f *frame) sites() []site {
	sites := make([]site, f.depth+1)
	for ; f != nil; f = f.caller {
		sites[f.depth] = site{f.function, f.op.expr}
	}
	return sites
}

// newEnd returns nil unless the code is sure to run, as a part of shutdown.
func (r *run) newEnd(f *frame, id thingID, how evidence.Ending) *end {
	if here := f.reach(); here.unsure || here.counted || here.guarded || here.sorted && f.caller != nil || !r.isShutdown(f, id) {
		return nil
	}
	e := &end{how: how, thing: id, time: r.tick(), block: r.root.position, sites: f.sites(), trusted: f.trusting, unseen: r.unseen > r.stepStart}
	// The same question must not get another answer in a later step.
	for ; f != nil; f = f.caller {
		for _, open := range f.open {
			for side, next := range f.blocks[open.at].next {
				if r.at(open.condition).form == setting && !f.leadsTo(next, f.position) {
					r.at(open.condition).holds = [...]thingID{one, zero}[side]
				}
			}
			r.sources(open.condition, 0, r.settle)
		}
	}
	if r.at(r.rootOf(id)).leadsToEnd = true; r.isGlobal(id) {
		r.wide = true
		r.ended.Add(r.at(r.rootOf(id)).name)
	}
	r.firstEnd, r.lastEnd = cmp.Or(r.firstEnd, e.time), e.time
	return e
}

// isGlobal reports whether the way to a thing starts at a global.
func (r *run) isGlobal(id thingID) bool {
	t := r.at(r.rootOf(id))
	return t.form == variable && !t.local
}

func (r *run) rootOf(id thingID) thingID {
	for t := r.at(id); t.form >= content || t.form == cleared; t = r.at(id) {
		id = t.of
	}
	return id
}

func (r *run) isAnythingEnded() bool { return r.isEarlier(r.firstEnd) }

func (r *run) release(f *frame, pointer value) {
	id := pointer.id
	for r.at(id).form == part {
		id = r.at(id).of // an allocator's header
	}
	if t := r.at(id); t.form < argument || t.form == argument && !f.trusting || t.form == member || t.end != nil || pointer.assumed {
		return
	}
	e := r.newEnd(f, id, evidence.Freed)
	if e == nil {
		if here := f.reach(); !here.counted && !here.guarded && !here.sorted {
			r.at(id).offered = r.tick()
		}
		return
	}
	// An item that a loop frees is taken off its list, in a way that we may not see.
	if r.at(id).named && (!f.reach().looped || f.trusting && r.at(id).depth <= 1) {
		r.at(id).end = e
	}
	r.noteExtinction(f, id, e)
}

func (r *run) destroy(f *frame, address value) {
	if t := r.at(address.id); t.named && t.form >= variable && t.end == nil && !address.assumed && !f.reach().looped {
		t.end = r.newEnd(f, address.id, evidence.Destroyed)
	}
}

func (r *run) wasReleased(id thingID) bool { return r.at(id).end != nil || r.at(id).offered != 0 }

// clear returns the null that a step stores in place of a pointer.
func (r *run) clear(f *frame, address value) thingID {
	old := r.load(address, 0).id
	if r.at(old).form == cleared {
		return old
	}
	null := r.add(thing{shape: shape{form: cleared, of: address.id, also: old}, named: true})
	// A member of an argument is often reset only to let go of it, and main gives a global its first value.
	isEnd := r.isGlobal(address.id) && !f.function.IsMain() || r.wasReleased(old) || f.caller != nil && slices.Contains(f.args, address)
	if isEnd && !r.isNull(old) && !r.at(r.objectOf(address.id)).local && !address.assumed && !f.reach().looped {
		r.at(null).end = r.newEnd(f, null, evidence.Cleared)
	}
	return null
}

// noteExtinction is for an object that is the last of its type: each call on the way to its release is the only one of that function.
func (r *run) noteExtinction(f *frame, id thingID, e *end) {
	var record ir.Name
	var chain []*link.Function // of those that are handed the object, innermost first
	isByName := false          // of the outermost
	for inner := f; inner.caller != nil; inner = inner.caller {
		if function := inner.function; len(inner.args) > 0 && len(function.Params) > 0 && r.isHandle(inner.args[0].id, id) {
			if t := r.Program.Expand(function.Unit, function.Params[0]); t.Kind == ir.Struct {
				record = cmp.Or(record, t.Base)
			}
			chain, isByName = append(chain, function), inner.caller.calls[inner.caller.op.b].symbol != nil
		}
		if record != 0 && r.callsOf(inner.function, false) > 1 {
			return
		}
	}
	if record != 0 && r.extinct[record] == nil && r.owned[record] == 0 && (r.isGlobal(id) || r.isContext()) && isByName &&
		!slices.ContainsFunc(r.freersOf(record), func(other *link.Function) bool { return !slices.Contains(chain, other) }) {
		r.extinct[record] = e
	}
}

// isContext reports whether the sequence is long, and has few callers, as the end of what a whole program shares has.
func (r *run) isContext() bool {
	const fewestSteps = 4
	return len(r.root.calls) >= fewestSteps && len(r.callersOf(r.sequence)) < manyCallers
}

// isHandle reports whether an argument is the thing, or the place that holds it.
func (r *run) isHandle(arg, id thingID) bool {
	return arg == id || arg == r.at(id).of && (r.at(id).form == content || r.at(id).form == cleared)
}

// isShutdown reports whether each call on the way is named for that, or is handed the thing that ends.
func (r *run) isShutdown(f *frame, id thingID) bool {
	for ; f.caller != nil; f = f.caller {
		if !r.rolesOf(f.function.Name).Has(names.RoleTearsDown) && (f.depth == 1 || !slices.ContainsFunc(f.args, func(arg value) bool { return r.isHandle(arg.id, id) })) {
			return false
		}
	}
	return true
}

// orphanedBy returns the end of all objects of a pointer's type, if nothing has been stored where it comes from.
func (r *run) orphanedBy(pointer thingID) *end {
	t := r.at(pointer)
	if len(r.extinct) == 0 || t.form != content || r.extinct[t.record] == nil {
		return nil
	}
	e, slot := r.extinct[t.record], r.slotOf(t.of)
	if slot.Name == 0 || slot.Record == t.record || r.written[r.kindOf(t.of)] || r.at(e.thing).form == content && slot == r.slotOf(r.at(e.thing).of) || r.lastOverwritten(t.of) != 0 {
		return nil
	}
	return e
}
