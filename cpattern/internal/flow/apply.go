package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
)

// applier makes the calls of functions that have a summary.
type applier struct {
	*frame
	translator *translator
	tracker    *tracker
	globals    *globals
	extents    *extents
}

// callSummary makes a call of a function that has been analyzed: one path for each case that can apply.
func (ap *applier) callSummary(s *state.State, c *call, function *link.Function, callee *summary.Summary, states []*state.State) []*state.State {
	ap.recallArguments(s, c, function.Key, callee)
	in := ap.translator.instantiate(function, callee, c)
	ap.space.Steps += len(callee.Terms) / 8
	// What a failed assertion does on its way to abort is beside the point, and so is any use in a second walk for leaks.
	if !ap.space.Watching && !ap.graph.IsAssertion(c.id) {
		ap.settleAttempts(s, c, in)
		if ap.useNeeds(s, c, in, callee.Needs) {
			s.Dead = true
			return states
		}
		ap.useSequels(s, c, in)
		ap.globals.useGlobals(s, c, in)
	}
	for i, value := range c.values {
		if !c.ignored && ap.terms.At(value).FromEntry() && ap.terms.IsWritable(value) && callee.ScreensForNull(i) {
			ap.terms.At(value).Flags |= term.Screened
		}
	}
	ap.extents.passOn(c, callee.Extent)
	in, isThorough := ap.thoroughCall(s, c, function, in)
	if callee = in.Summary; isThorough && !ap.space.Clearing {
		ap.space.Clearing = true
		defer func() { ap.space.Clearing = false }()
	}
	if c.format < 0 {
		for i := len(function.Params); i < len(c.values); i++ {
			if ap.mayPoint(c, i) {
				s.Clobber(c.values[i])
			}
		}
	}

	if c.mayRetain && len(c.values) == 1 {
		ap.tracker.retain(s, c.values[0])
	}

	var room [9]*summary.Case
	feasible := room[:0]
	for i := range callee.Cases {
		if k := ap.narrow(s, in, &callee.Cases[i]); k != nil {
			feasible = append(feasible, k)
		}
	}
	if c.ignored && len(feasible) > 1 {
		feasible = append(feasible[:0], callee.BlindCase())
	}
	chosen := len(feasible) > 1
	feasible = ap.splitWays(s, in, feasible)
	for _, k := range feasible {
		ap.translator.translateCase(s, in, k)
	}
	s.Dead = len(feasible) == 0
	for i, arg := range c.args {
		// The address of a pointer, passed as void *, is often kept and written through where we cannot follow.
		if i < len(function.Params) && function.Params[i].Kind == ir.Void &&
			link.Depth(function.Params[i]) == 1 && !function.Params[i].Const && ap.isAddressOfPointer(arg) {
			s.Overwrite(c.values[i], ap.terms.Forgotten(c.values[i]))
		}
	}
	for i, k := range feasible {
		path := s
		if i < len(feasible)-1 {
			path = s.Clone()
			states = append(states, path)
		}
		ap.applyCase(path, c, in, k, chosen)
		if function.Rivalled && !path.Dead {
			ap.blurOutputs(path, c)
		}
	}
	return states
}

// blurOutputs is for a function that another #if arm defines otherwise: that one may set what this one leaves blank.
func (ap *applier) blurOutputs(s *state.State, c *call) {
	for _, pointer := range append(slices.Clone(c.values), s.TemporaryOf(c.id)) {
		if ap.terms.IsWritable(pointer) {
			s.BlurBlank(pointer)
		}
	}
}

// useNeeds reports whether the callee is sure to read through the null that a failure has left.
func (ap *applier) useNeeds(s *state.State, c *call, in *instance, needs []summary.Need) (crashes bool) {
	for i := range needs {
		n := &needs[i]
		use := access{Access: n.Access, target: ap.translator.translate(s, in, n.Target), call: in, guards: n.Guards}
		use.site = trace.Site{Expr: c.id, Subject: in.argumentFor(c, n.Target), Inner: trace.Ref{Function: in.key, Index: n.Place}}
		use.Teardown = use.Teardown || c.tearsDown && len(c.args) == 1 && use.site.Subject != 0 && n.Kind == life.Dereference
		if n.Kind == life.Release && s.IsEnded(use.target) {
			use.guards = ap.weakestGuards(s, in, n)
		}
		use.Teardown = use.Teardown && (n.Kind != life.Dereference || c.endsSomething || in.ReleasesArgument())
		ap.tracker.use(s, &use)
		if n.Kind == life.Dereference && len(n.Guards) == 0 && !n.Wary && (ap.terms.Is(use.target, term.Acquired|term.Failure) || ap.terms.IsNull(use.target) && s.Failure != 0) {
			crashes = crashes || !s.Assume(use.target, term.Nonzero)
		}
		if n.Kind == life.Destruction && ap.translator.judgeCall(s, in, n.Guards) == state.Holds {
			ap.raise(s, event.Event{Kind: event.Destroy, Value: use.target, Site: use.site})
		}
	}
	return crashes
}

// weakestGuards returns the conditions of a release that the path meets best. A need has those of just one
// way to it, and a case may stand for all the ways.
func (ap *applier) weakestGuards(s *state.State, in *instance, n *summary.Need) []summary.Guard {
	best, bestVerdict := n.Guards, ap.translator.judgeCall(s, in, n.Guards)
	for _, k := range in.Cases {
		for _, effect := range k.Effects {
			if effect.Target != n.Target || effect.Status != life.Released || effect.Certainty == life.Perhaps || k.Failure || len(k.Guards) == ap.space.Limits.CaseGuards {
				continue
			}
			if guards := slices.Concat(k.Guards, effect.Guards); bestVerdict >= state.Forgotten {
				if v := ap.translator.judgeCall(s, in, guards); v < bestVerdict {
					best, bestVerdict = guards, v
				}
			}
		}
	}
	return best
}

func (ap *applier) applyCase(s *state.State, c *call, in *instance, k *summary.Case, chosen bool) {
	// A callee's refusal of an empty argument is for callers who pass one, and this one is not seen to.
	if k.Refusal && chosen {
		s.Doubt(doubt.CRefusedArgument, ap.terms.Tick+2)
	}
	ap.space.Asserting = true
	possible := ap.assumeGuards(s, in, k.Asserted)
	if ap.space.Asserting = false; !possible || !ap.assumeGuards(s, in, k.Guards) || !ap.assumeGuards(s, in, k.Facts) {
		s.Dead = true
		return
	}
	result := ap.caseResult(s, c, in, k)
	if !s.Assume(result, k.Values) {
		s.Dead = true
		return
	}
	if k.Failure && !c.ignored {
		s.FailUnseen(result)
		ap.assumeUnready(s, in, k)
		s.Unlikely = s.Unlikely || c.fills
	}
	ap.applyEffects(s, c, in, k, result, chosen)
	s.RunWriter(state.Writer{Key: in.key, Paths: in.Writes})
	if ap.space.Clearing {
		ap.globals.rewritten = term.Unite(ap.globals.rewritten, in.Writes)
	}
	ap.applyStores(s, c, in, k)
	for _, effect := range k.Effects {
		if effect.Status == life.Released {
			ap.tracker.forgetHolders(s, c, ap.terms.ReleasedObject(in.memo[effect.Target], effect.Resource), effect.Unlinks)
		}
	}
	ap.applyInPlaceEffects(s, c, in, k, result, chosen)
	if in.Extent.Result {
		ap.extents.allocated(result, c, in.Extent.Size)
	}
	ap.finish(s, c, result)
}

func (ap *applier) assumeGuards(s *state.State, in *instance, guards []summary.Guard) bool {
	for _, guard := range guards {
		condition := ap.translator.translate(s, in, guard.Term)
		if !s.Assume(condition, guard.Values) {
			return false
		}
		if len(in.Cases) > 1 {
			s.NoteTest(condition)
		}
	}
	return true
}

// caseResult hides a constant in a value of its own, so that a later test of it can be recognized.
func (ap *applier) caseResult(s *state.State, c *call, in *instance, k *summary.Case) term.ID {
	result := ap.translator.translate(s, in, k.Result)
	errorCode := k.Failure && in.givesPointer && k.Values.High < 0
	switch {
	case in.standsIn && len(in.Cases) == 1 && ap.terms.At(result).Kind == term.Const:
		return ap.terms.Fresh(term.ExprKey(c.id), term.Blurred)
	case result != 0 && !errorCode && (len(in.Cases) == 1 || ap.terms.At(result).Kind != term.Const):
		return result
	case len(k.Stores) == 0 && len(k.Effects) == 0 && len(in.Writes) == 0 && c.asked && !k.Failure:
		return ap.unknownResult(c)
	case k.Failure:
		failure, at := ap.terms.Fresh(term.ExprKey(c.id), term.Failure), ap.space.Site(trace.Site{Expr: c.id})
		ap.terms.At(failure).Site = at
		return failure
	}
	return ap.terms.Fresh(term.ExprKey(c.id), 0)
}

// applyEffects applies what must precede the stores, which can tell a cleared pointer only if it is known to be released.
func (ap *applier) applyEffects(s *state.State, c *call, in *instance, k *summary.Case, result term.ID, chosen bool) {
	for _, t := range k.Ties {
		ap.tracker.addTie(s, state.Tie{Child: in.memo[t.Child], Parent: ap.terms.ReleasedObject(in.memo[t.Parent], life.Handle), InPlace: t.InPlace}, trace.Site{Expr: c.id})
	}
	for i := range k.Effects {
		if effect := &k.Effects[i]; effect.Status != life.Destroyed {
			ap.applyEffect(s, c, in, k, effect, result, chosen)
		}
	}
}

// applyInPlaceEffects follows the stores, as writing to a destroyed object revives it.
func (ap *applier) applyInPlaceEffects(s *state.State, c *call, in *instance, k *summary.Case, result term.ID, chosen bool) {
	for i := range k.Effects {
		if effect := &k.Effects[i]; effect.Status == life.Destroyed {
			ap.applyEffect(s, c, in, k, effect, result, chosen)
		}
	}
}

func (ap *applier) applyEffect(s *state.State, c *call, in *instance, k *summary.Case, effect *summary.Effect, result term.ID, chosen bool) {
	target := in.memo[effect.Target]
	at := trace.Site{Expr: c.id, Subject: in.argumentFor(c, effect.Target), Inner: trace.Ref{Function: in.key, Index: effect.Place}}
	switch {
	case effect.Status == life.Registered:
		ap.tracker.register(s, target, at)
		return
	case effect.Status == life.Initialized:
		ap.tracker.initialize(s, target, at)
		return
	case effect.Status == life.Retained:
		ap.tracker.retain(s, target)
		return
	case !effect.Status.Ended():
		if s.Mark(target) == nil && ap.terms.IsWritable(target) {
			s.SetMark(state.Mark{Term: target, Status: effect.Status})
		}
		return
	}
	m := state.Mark{Term: target, Status: effect.Status, Certainty: effect.Certainty, Resource: effect.Resource, Holder: in.memo[effect.Holder]}
	switch v := ap.translator.judgeCall(s, in, effect.Guards); {
	case v == state.Fails:
		return
	case m.Certainty == life.Perhaps:
	case v == state.Holds:
		m.Certainty = life.Definite
	default:
		m.Certainty, m.Guards = life.Guarded, ap.space.KeepGuards(ap.translator.openBuffer)
	}
	m.Attempted = m.Certainty >= life.Guarded && ap.isAttempt(c, in, effect)
	if chosen && !effect.Shared && m.Certainty == life.Definite {
		m.Certainty, m.Result = life.Pending, result
	}
	if k.Failure && !effect.Shared {
		at.Exit = trace.Ref{Function: in.key, Index: k.Exit}
	}
	m.Site = ap.space.Site(at)
	if ap.terms.At(target).Kind == term.Applied {
		ap.applyCallback(s, c, m)
		return
	}
	ap.tracker.end(s, m)
}

func (ap *applier) applyStores(s *state.State, c *call, in *instance, k *summary.Case) {
	for _, store := range k.Stores {
		address, value := in.memo[store.Address], in.memo[store.Value]
		switch place, v := ap.terms.At(address), ap.terms.At(value); {
		case !ap.terms.IsWritable(address):
		case place.Kind != term.Fill:
			if v.Node == (term.Node{Kind: term.Const}) {
				value = ap.terms.NullFrom(ap.space.Site(trace.Site{Expr: c.id}), 0)
			}
			s.Store(address, value)
		case v.Is(term.Blurred) && in.seesAround(in.Terms[store.Address].A):
			s.Clobber(ap.terms.ReleasedObject(place.A, life.Handle))
		case v.Is(term.Blurred):
			s.Clobber(place.A)
		default:
			s.Overwrite(place.A, value)
		}
	}
}
