package rehearse

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
)

// usage is what code does with a pointer.
type usage uint8

const (
	dereferenced usage = iota
	locked
	operatedOn // by unknown code, whose first argument it is
	handedOver // to a function that may accept null
	released
)

// use finds fault with a pointer whose object an earlier step has ended.
func (r *run) use(f *frame, pointer value, how usage) {
	if !r.isAnythingEnded() {
		return
	}
	e, isOrphan := r.endBehind(pointer.id, how)
	if e == nil || !r.isEarlier(e.time) {
		return
	}
	// The walker, which has paths, knows better what the sequence does itself, and when a part of an argument is freed twice.
	if f.caller == nil && !e.trusted && (len(e.sites) == 1 || how != dereferenced || isOrphan) || how == released && !r.isGlobal(e.thing) {
		return
	}
	// Which object a pointer leads to may be taken for granted only if nothing else is.
	here, isAssumed := f.reach(), isOrphan || pointer.assumed
	if here.guarded || here.counted && e.how == evidence.Cleared || isAssumed && (here.counted || here.guessed) || pointer.assumed && (here.sorted || e.how == evidence.Freed && r.at(e.thing).depth <= 1) {
		return
	}
	l := lapse{Lapse: evidence.Lapse{How: e.how, Subject: r.spell(e.thing), Global: r.isGlobal(e.thing)}, cause: e.sites, use: f.sites()}
	if isOrphan {
		l.Through = r.nameAt(r.placeOf(r.objectOf(pointer.id))).String()
	}
	l.Doubts.AddIf(doubt.CDistantUse, f.depth > maxSureDepth || here.guessed && f.depth > maxGuessedDepth || f.depth > maxLoopedDepth && f.loops() > 1)
	l.Doubts.AddIf(doubt.CGuessedTarget, here.loose)
	r.note(l, e)
}

// These are how many calls may lead to a use: with nothing else in the way, through several loops, and through a guess.
const maxSureDepth, maxLoopedDepth, maxGuessedDepth = 9, 7, 5

// loops counts the frames that are in a loop, any of which may have nothing to go over.
func (f *frame) loops() (count int) {
	for ; f != nil; f = f.caller {
		if f.blocks[f.position].inLoop {
			count++
		}
	}
	return count
}

// endBehind returns the end that makes a usage wrong, and whether that was of all objects of the pointer's type.
func (r *run) endBehind(pointer thingID, how usage) (e *end, isOrphan bool) {
	object := r.objectOf(pointer)
	switch t := r.at(object); {
	case t.end != nil && t.end.how == evidence.Cleared && how > operatedOn:
		return nil, false
	case t.end != nil && t.end.how != evidence.Destroyed:
		return t.end, false
	case how == locked || how == operatedOn:
		e = r.destroyedAround(pointer)
	}
	if e == nil && r.at(object).form == content && how != released {
		e = r.destroyedAround(r.at(object).of)
	}
	if e == nil && how <= locked {
		return r.orphanedBy(object), true
	}
	return e, false
}

// destroyedAround returns the end of a record that the address lies in, unless that has been filled since.
func (r *run) destroyedAround(address thingID) *end {
	for t := r.at(address); ; t = r.at(t.of) {
		if t.end != nil && t.end.how == evidence.Destroyed && r.lastOverwritten(address) < t.end.time {
			return t.end
		} else if t.form != member {
			return nil
		}
	}
}

// lapse is one whose places have not been looked up yet.
type lapse struct {
	evidence.Lapse
	cause, use []site
}

// rank is lower for the lapse that is easier to believe.
func (l *lapse) rank() int {
	rank := len(l.use)
	if l.Through != "" {
		rank += maxDepth
	}
	if l.Doubts != (doubt.Set{}) {
		rank += 2 * maxDepth
	}
	return rank
}

// note keeps one lapse for each two steps, however much of what the one needs the other has ended.
func (r *run) note(l lapse, e *end) {
	at := slices.IndexFunc(r.lapses, func(old lapse) bool { return old.cause[0] == l.cause[0] && old.use[0] == l.use[0] })
	switch {
	case at >= 0 && l.rank() < r.lapses[at].rank():
		r.lapses[at] = l
	case at < 0 && r.root.leadsTo(e.block, r.root.position):
		r.lapses = append(r.lapses, l)
	}
}

func (s *Stage) hopsOf(sites []site) (hops []evidence.Hop) {
	var scope link.Scope
	for _, at := range sites {
		scope.Enter(s.Program, at.function, at.function.Load())
		e := scope.Expr(at.expr)
		hop := evidence.Hop{Function: at.function, Place: trace.Place{Span: e.Span}}
		if e.Op == ir.OpCall {
			hop.Callee, hop.Macro = calleeName(&scope, e), scope.Expr(e.X).Flags&ir.FromMacro != 0
		}
		hops = append(hops, hop)
	}
	return hops
}
