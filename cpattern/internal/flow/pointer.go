package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// callPointer calls the function that the path knows the pointer to hold, or else any of its class.
func (ca *caller) callPointer(s *state.State, c *call, states []*state.State) []*state.State {
	pointer := ca.evaluator.eval(s, c.callee)
	ca.tracker.use(s, &access{Access: life.Access{Kind: life.Dereference}, target: pointer, site: trace.Site{Expr: c.id, Subject: c.callee}})
	if ca.sweepTable(s, c, pointer) {
		return states
	}
	functions, models := ca.heldBy(pointer)
	if functions == nil && models == nil && c.class.IsFollowed() {
		functions, models = c.class.Functions, c.class.Models
	}
	if len(models) == 1 && len(functions) == 0 {
		return ca.library.callModel(s, c, models[0], states)
	}
	if len(functions) == 1 && len(models) == 0 {
		if callee := ca.summaryOf(functions[0]); callee != nil {
			ca.convertArguments(c, functions[0])
			return ca.applier.callSummary(s, c, functions[0], callee, states)
		}
	}
	ca.applier.globals.notePointer(s, c, pointer)
	ca.callAny(s, c, functions, models)
	ca.noteCallback(s, c, pointer)
	// In `if (hook) hook(p); else free(p);` the hook stands in for the release.
	if t := ca.terms.At(pointer); t.Kind == term.Load && ca.terms.At(t.A).Kind == term.Global && t.Is(term.Examined) && len(c.values) == 1 &&
		ca.terms.At(c.values[0]).Kind == term.Param && s.Mark(c.values[0]) == nil {
		s.SetMark(state.Mark{Term: c.values[0], Status: life.Refused})
	}
	return states
}

// convertArguments is for a target that takes the record around the one that its pointer's type declares, as a method does its interface.
func (ca *caller) convertArguments(c *call, target *link.Function) {
	for i := range min(len(c.values), len(target.Params)) {
		given := link.Pointee(ca.code.TypeOf(c.args[i]))
		if given.Kind != ir.Struct || !ca.terms.IsWritable(c.values[i]) {
			continue
		}
		taken := link.Pointee(ca.program.Expand(target.Unit, target.Params[i]))
		for _, name := range slices.Backward(ca.program.BasePath(target.Unit, taken, given)) {
			c.values[i] = ca.terms.Container(c.values[i], name)
		}
	}
}

// heldBy returns the one function or model that a value is the address of, if any. A function without a body is nil.
func (fr *frame) heldBy(pointer term.ID) ([]*link.Function, []*api.Function) {
	t := fr.terms.At(pointer)
	if t.Kind != term.Function {
		return nil, nil
	}
	if model := fr.program.ModelOfKey(ir.Name(t.Value)); model != nil {
		return nil, []*api.Function{model}
	}
	return []*link.Function{fr.program.Function(ir.Name(t.Value))}, nil
}

// callAny makes a call that may go to any of the targets. It is unknown code, but for the arguments that they all release.
func (ca *caller) callAny(s *state.State, c *call, functions []*link.Function, models []*api.Function) {
	var ends []state.Mark
	for i, value := range c.values {
		if resource, inner, shared := ca.sharedRelease(functions, models, i, c.symbol != nil); shared {
			at := trace.Site{Expr: c.id, Subject: c.args[i], Inner: inner}
			ca.tracker.use(s, &access{Access: life.Access{Kind: life.Release, Resource: resource, AcceptsNull: true}, target: value, site: at})
			ends = append(ends, state.Mark{Term: value, Resource: resource, Site: ca.space.Site(at)})
		}
	}
	if callees := ca.summariesOf(functions, models); callees != nil && c.symbol == nil {
		ca.callClass(s, c, functions, callees)
	} else {
		ca.callUnknown(s, c)
	}
	for _, m := range ends {
		ca.tracker.end(s, m)
	}
}

// sharedRelease returns a release of the argument, if every target makes one. Of rival definitions, one must and the others may.
func (fr *frame) sharedRelease(functions []*link.Function, models []*api.Function, index int, rivals bool) (resource life.Resource, inner trace.Ref, shared bool) {
	for _, model := range models {
		if !releasesArgument(model, index) {
			return 0, trace.Ref{}, false
		}
		resource, shared = resourceOf(model.Kind), true
	}
	for _, function := range functions {
		callee := fr.summaryOf(function)
		if effect := callee.ReleaseOfArgument(index); effect != nil {
			resource, inner, shared = effect.Resource, trace.Ref{Function: function.Key, Index: effect.Place}, true
		} else if !rivals || !callee.CanRelease(index) {
			return 0, trace.Ref{}, false
		}
	}
	return resource, inner, shared
}

func releasesArgument(model *api.Function, index int) bool {
	return model.Releases == api.Argument(index) && !model.Counted && !model.Acquires.IsSet()
}

// maxCallbackArguments leaves alone the callbacks that take more than an object and their own data.
const maxCallbackArguments = 2

// noteCallback is for a pointer that the caller supplies, and so may know. That the function is given a value
// is kept as the release of a key for the call, so that joins, cases and guards treat it as they do any other.
func (ca *caller) noteCallback(s *state.State, c *call, pointer term.ID) {
	if t := ca.terms.At(pointer); !t.FromEntry() || !t.Is(term.OfParam) || t.Loads > 1 || !c.ignored || !c.class.Passed || len(c.values) > maxCallbackArguments {
		return
	}
	for i, value := range c.values {
		mayRelease := slices.ContainsFunc(c.class.Models, func(m *api.Function) bool { return releasesArgument(m, i) }) ||
			slices.ContainsFunc(c.class.Functions, func(f *link.Function) bool {
				return !c.class.IsFollowed() || ca.summaryOf(f).ReleaseOfArgument(i) != nil
			})
		if mayRelease && ca.terms.At(value).FromEntry() && ca.terms.IsWritable(value) && s.Mark(value) == nil {
			s.SetMark(state.Mark{
				Term: ca.terms.Intern(term.Node{Kind: term.Applied, Value: int64(i), Operands: term.Operands{A: pointer, B: value}}),
				Site: ca.space.Site(trace.Site{Expr: c.id, Subject: c.args[i]}), Trail: s.Trail, Tick: ca.terms.Tick + 1,
			})
		}
	}
}

// applyCallback does what a callee's call through a pointer comes to, now that the pointer may be known.
func (ap *applier) applyCallback(s *state.State, c *call, m state.Mark) {
	key := *ap.terms.At(m.Term)
	functions, models := ap.heldBy(key.A)
	if functions == nil && models == nil && key.FromEntry() {
		m.Trail, m.Tick = s.Trail, ap.terms.Tick+1
		s.SetMark(m)
	}
	resource, _, releases := ap.sharedRelease(functions, models, int(key.Value), false)
	if !releases {
		return
	}
	at := ap.space.SiteAt(m.Site)
	if i := slices.Index(c.values, key.B); i >= 0 {
		at.Subject = c.args[i]
	}
	if m.Certainty <= life.Pending {
		ap.tracker.use(s, &access{Access: life.Access{Kind: life.Release, Resource: resource, AcceptsNull: true}, target: key.B, site: at})
	}
	m.Term, m.Resource, m.Site = key.B, resource, ap.space.Site(at)
	ap.tracker.end(s, m)
}
