package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// instance is a summary at one call on one path.
type instance struct {
	*Summary
	key    ir.Name
	call   ir.ExprID
	values []TermID
	// standsIn says that other builds have another body, for which this one may be a stub.
	standsIn bool
	memo     []TermID // the caller's term for each of the summary's
}

// translate returns the caller's term for a summary's. Loads read the state, so they must come before any effect.
func (a *Analyzer) translate(s *state, in *instance, id TermID) TermID {
	if in.memo[id] == 0 && id != 0 {
		in.memo[id] = a.rebuild(s, in, id)
	}
	return in.memo[id]
}

func (a *Analyzer) rebuild(s *state, in *instance, id TermID) TermID {
	t := &in.Terms[id]
	switch t.Kind {
	case kindConst:
		if t.Flags&flagZeroFill != 0 {
			return a.nullFrom(a.site(site{expr: in.call}), flagZeroFill)
		}
		return a.constant(t.Value)
	case kindParam:
		if int(t.Value) < len(in.values) {
			return in.values[t.Value]
		}
		return a.fresh(caseKey(int64(id))+int64(in.key)<<16, 0)
	case kindFresh:
		return a.rebuildFresh(in, id)
	case kindLoad:
		return a.load(s, a.translate(s, in, t.A))
	case kindField:
		base := a.enclosing(a.translate(s, in, t.A), t.Record)
		address := a.field(base, ir.Name(t.Value))
		if made := a.term(address); made.Kind == kindField && made.A == base && made.slot.Name == 0 {
			made.slot = link.Slot{Record: t.Record, Name: ir.Name(t.Value)}
			made.flags |= t.Flags
		}
		return address
	case kindContainer:
		return a.container(a.translate(s, in, t.A), ir.Name(t.Value))
	case kindElement:
		return a.element(a.translate(s, in, t.A), a.translate(s, in, t.B))
	case kindFill:
		return a.fillKey(a.translate(s, in, t.A))
	case kindOffset:
		return a.offset(a.translate(s, in, t.A), t.Value)
	case kindOperation:
		if t.B == 0 {
			return a.unary(t.Op, a.translate(s, in, t.A))
		}
		return a.binary(t.Op, a.translate(s, in, t.A), a.translate(s, in, t.B))
	default:
		return a.intern(t.Node)
	}
}

func (a *Analyzer) rebuildFresh(in *instance, id TermID) TermID {
	t := &in.Terms[id]
	value := a.fresh(caseKey(int64(id)), t.Flags)
	if t.Flags&(flagAcquired|flagUnset) != 0 {
		at := a.site(site{expr: in.call})
		a.term(value).resource, a.term(value).site = t.Resource, at
	}
	return value
}

func (s *Summary) blind() *Case {
	if len(s.Blind) > 0 {
		return &s.Blind[0]
	}
	return &s.Cases[0]
}

func (a *Analyzer) instantiate(function *link.Function, summary *Summary, c *call) instance {
	a.memo = append(a.memo[:0], make([]TermID, len(summary.Terms))...)
	return instance{Summary: summary, key: function.Key, call: c.id, values: c.values, memo: a.memo, standsIn: function.Conditional && function.Unit.Header && len(summary.Needs) == 0}
}

// callSummary makes a call of a function that has been analyzed: one path for each case that can apply.
func (a *Analyzer) callSummary(s *state, c *call, function *link.Function, summary *Summary, states []*state) []*state {
	in := a.instantiate(function, summary, c)
	a.steps += len(summary.Terms) / 8
	// What a failed assertion does on its way to abort is beside the point.
	if !a.isAssertion(c.id) {
		a.checkNeeds(s, c, &in, summary.Needs)
		a.checkGlobals(s, c, &in)
	}
	a.observeExtent(c, summary.Extent)
	if c.format < 0 {
		for i := len(function.Params); i < len(c.values); i++ {
			if a.mayPoint(c, i) {
				a.clobber(s, c.values[i])
			}
		}
	}

	if c.mayRetain && len(c.values) == 1 && s.mark(c.values[0]) == nil && a.isWritable(c.values[0]) {
		s.setMark(mark{term: c.values[0], status: retained})
	}

	var room [maxFailureCases + 3]*Case
	feasible := room[:0]
	for i := range summary.Cases {
		if k := &summary.Cases[i]; a.judgeCall(s, &in, k.Guards) != fails && (len(feasible) == 0 || !a.needsEmptySize(s, c, function, &in, k)) {
			feasible = append(feasible, k)
		}
	}
	if c.ignored && len(feasible) > 1 {
		feasible = append(feasible[:0], summary.blind())
	}
	for _, k := range feasible {
		a.translateCase(s, &in, k)
	}
	s.dead = len(feasible) == 0
	for i, arg := range c.args {
		// The address of a pointer, passed as void *, is often kept and written through where we cannot follow.
		if e := a.Expr(a.Uncast(arg)); e.Op == ir.OpAddr && i < len(function.Params) && function.Params[i].Kind == ir.Void &&
			!function.Params[i].Const && a.TypeOf(e.X).Outer() == ir.Pointer {
			a.overwrite(s, c.values[i], a.forgotten(c.values[i]))
		}
	}
	for i, k := range feasible {
		path := s
		if i < len(feasible)-1 {
			path = a.clone(s)
			states = append(states, path)
		}
		a.applyCase(path, c, &in, k, len(feasible) > 1)
		if function.Rivalled && !path.dead {
			a.blurOutputs(path, c)
		}
	}
	return states
}

// needsEmptySize reports whether the case is an allocator's answer to a size of 0, which the caller is not seen to pass.
func (a *Analyzer) needsEmptySize(s *state, c *call, function *link.Function, in *instance, k *Case) bool {
	return k.Failure && k.Values.isZero() && slices.ContainsFunc(k.Guards, func(g Guard) bool {
		index := in.parameterOf(g.Term)
		return g.Values.isZero() && index >= 0 && index < len(c.args) && function.Params[index].Shape == 0 && function.Params[index].Kind != ir.Struct &&
			a.term(c.values[index]).Kind != kindParam && !a.valuesOf(s, c.values[index]).isZero()
	})
}

// blurOutputs is for a function that another #if arm defines otherwise: that one may set what this one leaves blank.
func (a *Analyzer) blurOutputs(s *state, c *call) {
	for _, pointer := range append(slices.Clone(c.values), s.resultOf(c.id)) {
		if a.isWritable(pointer) {
			a.blurBlank(s, pointer)
		}
	}
}

func (a *Analyzer) checkNeeds(s *state, c *call, in *instance, needs []Need) {
	for i := range needs {
		n := &needs[i]
		use := access{Access: n.Access, target: a.translate(s, in, n.Target), call: in, guards: n.Guards}
		use.site = site{expr: c.id, subject: in.argumentFor(c, n.Target), inner: EventRef{in.key, n.Event}}
		use.Teardown = use.Teardown || c.tearsDown && len(c.args) == 1 && use.site.subject != 0 && n.Kind == dereference
		if n.Kind == release && s.isEnded(use.target) {
			use.guards = a.weakestGuards(s, in, n)
		}
		a.check(s, &use)
		if n.Kind == destruction && a.judgeCall(s, in, n.Guards) == holds {
			a.observeDestruction(s, use.target, use.site)
		}
	}
}

// weakestGuards returns the conditions of a release that the path meets best. A need has those of just one
// way to it, and a case may stand for all the ways.
func (a *Analyzer) weakestGuards(s *state, in *instance, n *Need) []Guard {
	best, bestVerdict := n.Guards, a.judgeCall(s, in, n.Guards)
	for _, k := range in.Cases {
		for _, effect := range k.Effects {
			if effect.Target != n.Target || effect.Status != released || effect.Certainty == perhaps || k.Failure || len(k.Guards) == maxCaseGuards {
				continue
			}
			if guards := slices.Concat(k.Guards, effect.Guards); bestVerdict >= forgotten {
				if v := a.judgeCall(s, in, guards); v < bestVerdict {
					best, bestVerdict = guards, v
				}
			}
		}
	}
	return best
}

// argumentFor returns the argument that is the term, if one is.
func (in *instance) argumentFor(c *call, id TermID) ir.ExprID {
	if index := in.parameterOf(id); index >= 0 && index < len(c.args) {
		return c.args[index]
	}
	return 0
}

// parameterOf returns the index of the parameter that points to, or into, the same object as the term, or -1.
func (s *Summary) parameterOf(id TermID) int {
	for s.Terms[id].Kind == kindContainer {
		id = s.Terms[id].A
	}
	if s.Terms[id].Kind != kindParam {
		return -1
	}
	return int(s.Terms[id].Value)
}

func (a *Analyzer) translateCase(s *state, in *instance, k *Case) {
	a.translate(s, in, k.Result)
	for _, store := range k.Stores {
		a.translate(s, in, store.Address)
		a.translate(s, in, store.Value)
	}
	for _, effect := range k.Effects {
		a.translate(s, in, effect.Target)
		a.translate(s, in, effect.Holder)
		for _, guard := range effect.Guards {
			a.translate(s, in, guard.Term)
		}
	}
	for _, t := range k.Ties {
		a.translate(s, in, t.Child)
		a.translate(s, in, t.Parent)
	}
}

func (a *Analyzer) applyCase(s *state, c *call, in *instance, k *Case, chosen bool) {
	// A callee's refusal of an empty argument is for callers who pass one, and this one is not seen to.
	if k.Refusal && chosen {
		s.unsureAt = a.tick + 2
	}
	a.asserting = true
	possible := a.assumeGuards(s, in, k.Asserted)
	if a.asserting = false; !possible || !a.assumeGuards(s, in, k.Guards) || !a.assumeGuards(s, in, k.Facts) {
		s.dead = true
		return
	}
	result := a.caseResult(s, c, in, k)
	if !a.assume(s, result, k.Values) {
		s.dead = true
		return
	}
	if k.Failure && !c.ignored {
		a.failUnseen(s, result)
	}
	a.applyEffects(s, c, in, k, result, chosen)
	a.applyGlobalWrites(s, in)
	a.applyStores(s, c, in, k)
	for _, effect := range k.Effects {
		if effect.Status == released {
			a.forgetHolders(s, c, a.releasedObject(in.memo[effect.Target], effect.Resource))
		}
	}
	a.applyInPlaceEffects(s, c, in, k, result, chosen)
	if in.Extent.Result {
		a.allocations = append(a.allocations, allocation{result, a.parametersIn(c, in.Extent.Size)})
	}
	a.finish(s, c, result)
}

func (a *Analyzer) assumeGuards(s *state, in *instance, guards []Guard) bool {
	for _, guard := range guards {
		condition := a.translate(s, in, guard.Term)
		if !a.assume(s, condition, guard.Values) {
			return false
		}
		if len(in.Cases) > 1 {
			a.noteTest(s, condition)
		}
	}
	return true
}

// caseResult hides a constant in a value of its own, so that a later test of it can be recognized.
func (a *Analyzer) caseResult(s *state, c *call, in *instance, k *Case) TermID {
	result := a.translate(s, in, k.Result)
	switch {
	case in.standsIn && len(in.Cases) == 1 && a.term(result).Kind == kindConst:
		return a.fresh(exprKey(c.id), flagBlurred)
	case result != 0 && (len(in.Cases) == 1 || a.term(result).Kind != kindConst):
		return result
	case len(k.Stores) == 0 && len(k.Effects) == 0 && len(in.Writes) == 0 && c.asked && !k.Failure:
		return a.unknownResult(c)
	case k.Failure:
		failure, at := a.fresh(exprKey(c.id), flagFailure), a.site(site{expr: c.id})
		a.term(failure).site = at
		return failure
	}
	return a.fresh(exprKey(c.id), 0)
}

// applyEffects applies what must precede the stores, which can tell a cleared pointer only if it is known to be released.
func (a *Analyzer) applyEffects(s *state, c *call, in *instance, k *Case, result TermID, chosen bool) {
	for _, t := range k.Ties {
		a.addTie(s, tie{in.memo[t.Child], a.releasedObject(in.memo[t.Parent], Handle)}, site{expr: c.id})
	}
	for i := range k.Effects {
		if effect := &k.Effects[i]; effect.Status != destroyed {
			a.applyEffect(s, c, in, k, effect, result, chosen)
		}
	}
}

// applyInPlaceEffects follows the stores, as writing to a destroyed object revives it.
func (a *Analyzer) applyInPlaceEffects(s *state, c *call, in *instance, k *Case, result TermID, chosen bool) {
	for i := range k.Effects {
		if effect := &k.Effects[i]; effect.Status == destroyed {
			a.applyEffect(s, c, in, k, effect, result, chosen)
		}
	}
}

func (a *Analyzer) applyEffect(s *state, c *call, in *instance, k *Case, effect *Effect, result TermID, chosen bool) {
	target := in.memo[effect.Target]
	at := site{expr: c.id, subject: in.argumentFor(c, effect.Target), inner: EventRef{in.key, effect.Event}}
	switch {
	case effect.Status == registered:
		a.register(s, target, at)
		return
	case effect.Status == initialized:
		a.observeInitialization(s, target, at)
		return
	case !effect.Status.ended():
		if s.mark(target) == nil && a.isWritable(target) {
			s.setMark(mark{term: target, status: effect.Status})
		}
		return
	}
	m := mark{term: target, status: effect.Status, certainty: effect.Certainty, resource: effect.Resource, holder: in.memo[effect.Holder]}
	switch v := a.judgeCall(s, in, effect.Guards); {
	case v == fails:
		return
	case a.atExit:
		m.certainty = definite
	case m.certainty == perhaps:
	case v == holds:
		m.certainty = definite
	default:
		m.certainty, m.guards = guarded, guardList{int32(len(a.guards)), int32(len(a.guards) + len(a.openBuffer))}
		a.guards = append(a.guards, a.openBuffer...)
	}
	if chosen && !effect.Shared && m.certainty == definite {
		m.certainty, m.result = pending, result
	}
	if k.Failure && !effect.Shared {
		at.exit = EventRef{in.key, k.Exit}
	}
	m.site = a.site(at)
	a.end(s, m)
}

func (a *Analyzer) applyStores(s *state, c *call, in *instance, k *Case) {
	for _, store := range k.Stores {
		address, value := in.memo[store.Address], in.memo[store.Value]
		switch place, v := a.term(address), a.term(value); {
		case !a.isWritable(address):
		case place.Kind != kindFill:
			if v.Node == (Node{Kind: kindConst}) {
				value = a.nullFrom(a.site(site{expr: c.id}), 0)
			}
			a.store(s, address, value)
		case v.is(flagBlurred):
			a.clobber(s, place.A)
		default:
			a.overwrite(s, place.A, value)
		}
	}
}
