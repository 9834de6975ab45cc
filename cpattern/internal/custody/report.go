package custody

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// maxParams is how many parameters are followed.
const maxParams = 32

// report gathers what callers need to know. It follows the arguments through expressions and not through
// values, since what a join or unknown code makes the walker forget must still count as taken.
type report struct {
	code    *link.Scope
	sources []source             // as the locals
	results map[ir.ExprID]source // of the calls that return a part of an argument
	params  []summary.Taking
	// stored and returned are the parameters, one bit each, that some path does that to.
	stored, returned uint32
	exits            []exit
	offers           []offer
	// lendsResult says that some path returns what the function did not acquire.
	lendsResult bool
	unlocks     []summary.Lock
}

// source says which parameters a value may be, or point into, and below which it may have been found, in which fields.
type source struct {
	direct, deep uint32
	fields       uint64
}

func (s source) or(other source) source {
	return source{s.direct | other.direct, s.deep | other.deep, s.fields | other.fields}
}

// below returns the source of what is found in the fields of the value.
func (s source) below(fields uint64) source {
	if s.direct|s.deep == 0 || fields == 0 {
		return source{}
	}
	return source{deep: s.direct | s.deep, fields: fields}
}

type exit struct {
	state.Custody
	results term.ValueSet
	failure state.TrailID
}

// offer is a holding that a path leaves to the caller.
type offer struct {
	slot int // the parameter, or resultSlot
	call ir.ExprID
	summary.Gift
}

const resultSlot = -1

func (r *report) reset(code *link.Scope) {
	*r = report{code: code, sources: append(r.sources[:0], make([]source, len(code.Locals))...), exits: r.exits[:0], offers: r.offers[:0]}
	r.params = make([]summary.Taking, min(len(code.Function.Params), len(code.Locals), maxParams))
	for i := range r.params {
		r.sources[i].direct = 1 << i
	}
}

var intName = ir.Hash("int")

func (r *report) sourceOf(id ir.ExprID) source {
	switch e := r.code.Expr(id); e.Op {
	case ir.OpLocal:
		return r.sources[e.X]
	case ir.OpCast, ir.OpPostfix, ir.OpUpdate:
		return r.sourceOf(e.X)
	case ir.OpCall:
		return r.results[id]
	case ir.OpAssign:
		return r.sourceOf(e.Y)
	case ir.OpAdd, ir.OpSub, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpCompl:
		return r.sourceOf(e.X)
	case ir.OpAddr:
		return r.sourceOfAddress(e.X)
	case ir.OpMember, ir.OpArrow, ir.OpIndex, ir.OpDeref:
		return r.sourceOfContents(id)
	default:
		return source{}
	}
}

func (r *report) sourceOfAddress(place ir.ExprID) source {
	e := r.code.Expr(place)
	if e.Op == ir.OpMember {
		return r.sourceOfAddress(e.X)
	}
	if e.Op >= ir.OpArrow && e.Op <= ir.OpDeref {
		return r.sourceOf(e.X)
	}
	return r.sourceOf(place)
}

func (r *report) sourceOfContents(place ir.ExprID) source {
	around := r.sourceOfAddress(place)
	if around == (source{}) {
		return around
	}
	e, field := r.code.Expr(place), pointeeField
	switch t := r.code.TypeOf(place); {
	case t.Outer() == ir.Array:
		return around
	case link.IsNumber(t) && t.Base != intName: // only an int can be a descriptor
		return source{}
	case isAggregate(t):
		field = allFields
	case e.Op <= ir.OpArrow:
		field = ir.Atom(e.Name())
	}
	if r.isInLocal(place) {
		return around.or(around.below(field))
	}
	return around.below(field)
}

// isInLocal reports whether a place is a local, or a part of one. A copy of an argument may have been put there.
func (r *report) isInLocal(place ir.ExprID) bool {
	e := r.code.Expr(place)
	return e.Op == ir.OpLocal || (e.Op == ir.OpMember || e.Op == ir.OpIndex && r.code.TypeOf(e.X).Outer() == ir.Array) && r.isInLocal(e.X)
}

func (r *report) noteReturned(s *state.State, from source) {
	r.returned |= from.direct
	from.direct = 0
	r.take(s, from, keeping)
}

// mayLeadOut reports whether a local is a record that came from the caller.
func (r *report) mayLeadOut(local int64) bool { return int(local) < len(r.code.Function.Params) }

type deed uint8

const (
	keeping deed = iota
	releasing
)

func (r *report) take(s *state.State, from source, how deed) {
	if how == keeping {
		s.Kept |= from.direct
	} else {
		s.Released |= from.direct
	}
	for i := 0; from.deep>>i != 0; i++ {
		switch {
		case from.deep>>i&1 == 0:
		case how == keeping:
			r.params[i].KeptFields |= from.fields
		default:
			r.params[i].ReleasedFields |= from.fields
		}
	}
}

// pass notes what a callee does with what came from this function's own arguments.
func (r *report) pass(s *state.State, c *Call, from source, t *summary.Taking) {
	if from == (source{}) {
		return
	}
	if t.Returns {
		if r.results == nil {
			r.results = map[ir.ExprID]source{}
		}
		r.results[c.ID] = r.results[c.ID].or(from)
	}
	if t.Stores {
		r.stored |= from.direct
	}
	kept, released := from.below(t.KeptFields), from.below(t.ReleasedFields)
	arg := r.code.Uncast(c.Args[c.index])
	e := r.code.Expr(arg)
	wraps := e.Op == ir.OpAddr && r.isInLocal(e.X) || r.isInLocal(arg) && isAggregate(r.code.TypeOf(arg))
	variable := wraps && e.Op == ir.OpAddr && !isAggregate(r.code.TypeOf(e.X))
	if t.Copies {
		r.noteCopy(from, wraps)
	}
	failed := c.Failures != (term.ValueSet{}) && !c.Ignored && s.ValuesOf(c.Result).Within(c.Failures)
	if t.KeepsOnFailure || t.Keeps && !failed || wraps && t.KeptFields|t.ReleasedFields != 0 && !variable || variable && t.KeptFields&pointeeField != 0 {
		kept = kept.or(from)
	}
	if t.ReleasesOnFailure || t.Releases && !failed || variable && t.ReleasedFields&pointeeField != 0 {
		released = released.or(from)
	}
	// The address of a field lets the callee take what is in it.
	if place := r.code.Operand(e); e.Op == ir.OpAddr && (place.Op == ir.OpArrow || place.Op == ir.OpMember) {
		if t.KeptFields&pointeeField != 0 {
			kept = kept.or(from.below(ir.Atom(place.Name())))
		}
		if t.ReleasedFields&pointeeField != 0 {
			released = released.or(from.below(ir.Atom(place.Name())))
		}
	}
	r.take(s, kept, keeping)
	r.take(s, released, releasing)
}

// noteCopy is for a record that a callee copies: an argument's own, or a local one that wraps the argument.
func (r *report) noteCopy(from source, wraps bool) {
	if wraps {
		r.stored |= from.direct
		return
	}
	for i := range r.params {
		r.params[i].Copies = r.params[i].Copies || from.direct>>i&1 != 0
	}
}

func (r *report) offer(slot int, h *state.Holding) {
	o := offer{slot, h.Call, summary.Gift{Origin: h.Origin, Resource: h.Resource}}
	if h.Loans&state.Surrendered != 0 {
		o.Origin = life.Borrowed
	} else if h.Loans != 0 || h.Shown {
		o.Origin = min(o.Origin, life.Named)
	}
	if !slices.Contains(r.offers, o) {
		r.offers = append(r.offers, o)
	}
}

func (r *report) noteExit(s *state.State) {
	r.exits = append(r.exits, exit{s.Custody, s.ResultValues(), s.Failure})
}

// Summary returns what callers need to know of a function that fails with those results.
func (k *Keeper) Summary(failures term.ValueSet) summary.Custody {
	r := &k.report
	own := summary.Custody{Failures: failures, Params: r.params, Unlocks: r.unlocks}
	result := k.code.Expand(k.code.Function.Result)
	if result.Kind == ir.Void && result.Shape == 0 {
		own.Failures = term.ValueSet{}
	}
	for _, e := range r.exits {
		// A pointer that is known only not to be null is no encoded error.
		mayFail := !e.results.Excludes(failures) && (result.Outer() != ir.Pointer || e.results != term.Nonzero)
		for i := range own.Params {
			p, kept, released := &own.Params[i], e.Kept>>i&1 != 0, e.Released>>i&1 != 0
			p.Keeps, p.KeepsOnFailure = p.Keeps || kept, p.KeepsOnFailure || kept && mayFail
			p.Releases, p.ReleasesOnFailure = p.Releases || released, p.ReleasesOnFailure || released && mayFail
		}
	}
	for i := range own.Params {
		p := &own.Params[i]
		p.Out, p.Stores, p.Returns = k.giftIn(i), p.Keeps && (r.stored|k.carriedOff)>>i&1 != 0, r.returned>>i&1 != 0
	}
	if !r.lendsResult {
		own.Result = k.giftIn(resultSlot)
	}
	k.summarizeLocks(&own)
	k.closeAccount(&own)
	return own
}

// giftIn returns the least sure of what the paths leave in a slot.
func (k *Keeper) giftIn(slot int) (gift summary.Gift) {
	for _, o := range k.report.offers {
		switch {
		case o.slot != slot:
		case o.Origin == life.Borrowed || slices.Contains(k.escaped, o.call):
			return summary.Gift{}
		case gift.Origin == life.Borrowed || o.Origin < gift.Origin:
			gift = o.Gift
		}
	}
	return gift
}
