package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// A release counts even though something that seems to stand in its way was not settled: a magic
// number, a refusal whose result nobody reads, a hook in its place, a destructor's
// conditions when it is called again, or the function's own recursion.

// smallestMagic is above the values of states, kinds and counts.
const smallestMagic = 1 << 16

// noteInvalid is for a path that finds no magic number in an argument, and returns. It refuses what is no object at all.
func (fr *frame) noteInvalid(s *state.State, condition term.ID, next ir.BlockID) {
	condition = fr.comparisonIn(condition)
	t := fr.terms.At(condition).Node
	if t.Kind != term.Operation || t.Op != ir.OpEq || fr.terms.KindOf(t.A) != term.Load {
		return
	}
	if magic, constant := fr.terms.ConstantOf(t.B); !constant || magic > -smallestMagic && magic < smallestMagic {
		return
	}
	object := fr.terms.ObjectOf(fr.terms.At(t.A).A)
	if fr.terms.KindOf(object) == term.Param && s.Mark(object) == nil && s.ValuesOf(condition).IsZero() &&
		fr.graph.Body.Blocks[next].Exit == ir.Return && len(fr.graph.Predecessors(next)) <= 2 && !fr.graph.Blocks[next].Closes {
		s.SetMark(state.Mark{Term: object, Status: life.Refused})
	}
}

// isAttempt reports whether an unsettled release is that of the argument of a destructor which counts no references.
func (fr *frame) isAttempt(c *call, in *instance, effect *summary.Effect) bool {
	index := in.ParameterOf(effect.Target)
	return c.destroys && c.ignored && !in.Decrements && effect.Status == life.Released && index >= 0 && index < len(c.args) &&
		fr.code.Expr(fr.code.Uncast(c.args[index])).Op != ir.OpAddr
}

// settleAttempts is for a destructor that is given an object again. Whatever the first call waited on, the second is pointless or wrong,
// unless another function has had the object in between, or the two calls ask for different things.
func (ap *applier) settleAttempts(s *state.State, c *call, in *instance) {
	for _, value := range c.values {
		if m := s.Mark(ap.terms.ReleasedObject(value, life.Handle)); m != nil && m.Attempted {
			first := ap.space.SiteAt(m.Site)
			if m.Attempted = first.Inner.Function == in.key && !ap.differInMode(first.Expr, c); m.Attempted && first.Expr != c.id && m.Lapped == 0 && c.ignored {
				m.Certainty = life.Definite
			}
		}
	}
}

// noteDecrement records that a count in what a parameter points to may go down.
func (fr *frame) noteDecrement(address term.ID) {
	fr.result.Decrements = fr.result.Decrements || fr.terms.KindOf(fr.terms.ReleasedObject(fr.terms.ObjectOf(address), life.Handle)) == term.Param
}

// onlyRefuses reports whether the exits that do not release the argument all return a negative code, and change nothing in it.
func (oc *outcomes) onlyRefuses(exits []*state.State, argument term.ID) bool {
	return oc.terms.KindOf(argument) == term.Param && !slices.ContainsFunc(exits, func(s *state.State) bool {
		return !s.IsEnded(argument) && !s.IsAbsent(argument, life.Handle) && (s.ResultValues().High >= 0 || s.HasCellsIn(argument))
	})
}

// callHook is for `if (hook) hook(p); else free(p);`. It reports whether the call is such a hook, and has been made.
func (ca *caller) callHook(s *state.State, c *call) bool {
	index, resource := ca.replacedRelease(c)
	if index < 0 || ca.terms.KindOf(ca.evaluator.eval(s, c.callee)) == term.Function {
		return false
	}
	at := trace.Site{Expr: c.id, Subject: c.args[index]}
	ca.tracker.use(s, &access{Access: life.Access{Kind: life.Release, Resource: resource, AcceptsNull: true}, target: c.values[index], site: at})
	ca.callUnknown(s, c)
	ca.tracker.end(s, state.Mark{Term: c.values[index], Resource: resource, Site: ca.space.Site(at)})
	return true
}

// replacedRelease returns the argument that the other side of a test of the called pointer releases, or -1.
func (fr *frame) replacedRelease(c *call) (int, life.Resource) {
	before := fr.graph.Predecessors(fr.current)
	if len(before) != 1 {
		return -1, 0
	}
	test := &fr.graph.Body.Blocks[before[0]]
	pointer, other := test.Value, test.Else+test.Then-fr.current
	if e := fr.code.Expr(pointer); (e.Op == ir.OpEq || e.Op == ir.OpNe) && fr.code.Expr(fr.code.Uncast(e.Y)).Op == ir.OpInt {
		pointer = e.X
	}
	if test.Exit != ir.Branch || !fr.code.SameExpr(pointer, c.callee) || len(fr.graph.Predecessors(other)) != 1 {
		return -1, 0
	}
	// An error path for want of the pointer releases too, but then goes another way.
	if own, rival := &fr.graph.Body.Blocks[fr.current], &fr.graph.Body.Blocks[other]; own.Exit == ir.Branch && rival.Exit != ir.Branch || rival.Exit == ir.Goto && own.Exit != ir.Goto ||
		len(fr.graph.Statements(other)) > len(fr.graph.Statements(fr.current)) {
		return -1, 0
	}
	for _, id := range append(slices.Clone(fr.graph.Statements(other)), fr.graph.Body.Blocks[other].Value) {
		if e := fr.code.Expr(id); e.Op == ir.OpAssign || e.Op == ir.OpDeclare {
			id = e.Y
		}
		if id = fr.code.Uncast(id); fr.code.Expr(id).Op != ir.OpCall {
			continue
		}
		plan := fr.plan(id)
		for i, arg := range plan.args {
			index := slices.IndexFunc(c.args, func(own ir.ExprID) bool { return fr.code.SameExpr(own, arg) })
			if resource, releases := fr.releaseOf(plan, i); releases && index >= 0 {
				return index, resource
			}
		}
	}
	return -1, 0
}

// releaseOf reports whether a call by name surely releases an argument.
func (fr *frame) releaseOf(plan *callPlan, index int) (life.Resource, bool) {
	if m := plan.model; m != nil {
		return resourceOf(m.Kind), m.Releases == api.Argument(index) && !m.Counted && !m.Acquires.IsSet()
	}
	if plan.symbol != nil {
		if effect := fr.summaryOf(plan.symbol.Function).ReleaseOfArgument(index); effect != nil {
			return effect.Resource, true
		}
	}
	return 0, false
}

// callItself makes a recursive call. It is unknown code, but for the arguments that an earlier walk saw released.
func (ca *caller) callItself(s *state.State, c *call) {
	if ca.startsOver(c) {
		s.Dead = true
		return
	}
	ca.recursed = true
	var ends []state.Mark
	for i, value := range c.values {
		if effect := ca.earlierWalk.ReleaseOfArgument(i); effect != nil {
			at := trace.Site{Expr: c.id, Subject: c.args[i]}
			ca.tracker.use(s, &access{Access: life.Access{Kind: life.Release, Resource: effect.Resource, AcceptsNull: true}, target: value, site: at})
			ends = append(ends, state.Mark{Term: value, Resource: effect.Resource, Site: ca.space.Site(at)})
		}
	}
	ca.callUnknown(s, c)
	for _, m := range ends {
		ca.tracker.end(s, m)
	}
}

// differInMode reports whether two calls of one function are given different constants.
func (fr *frame) differInMode(first ir.ExprID, second *call) bool {
	if fr.code.Expr(first).Op != ir.OpCall {
		return false
	}
	for i, arg := range fr.code.Code.List(fr.code.Expr(first)) {
		if i < len(second.values) && fr.terms.IsMask(second.values[i]) && !fr.code.SameExpr(arg, second.args[i]) {
			return true
		}
	}
	return false
}

// startsOver reports whether the function returns a call of itself with its own arguments. Its other paths show all that can come of that.
func (ca *caller) startsOver(c *call) bool {
	for i, value := range c.values {
		if ca.terms.At(value).Node != (term.Node{Kind: term.Param, Value: int64(i)}) {
			return false
		}
	}
	block := &ca.graph.Body.Blocks[ca.current]
	return block.Exit == ir.Return && ca.code.Uncast(block.Value) == c.id
}
