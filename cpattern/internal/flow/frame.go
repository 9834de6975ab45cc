package flow

import (
	"cmp"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/budget"
	"github.com/teardownlint/teardown/cpattern/internal/cfg"
	"github.com/teardownlint/teardown/cpattern/internal/custody"
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/names"
)

// frame is the function being walked, which every layer of the walker shares.
type frame struct {
	code   link.Scope
	terms  term.Table
	graph  cfg.Graph
	space  state.Space
	joiner state.Joiner
	keeper *custody.Keeper // nil unless a check needs it

	program *link.Program
	results Results
	hints   ir.Table[names.CHints]

	listeners [event.Kinds][]event.Check
	// path and raised are reused, so that an event allocates nothing.
	path   event.Path
	raised event.Event

	result *summary.Result
	fatal  []state.Fact // for Summary.Fatal
	// kept are the sites whose places will follow those that the result has.
	kept     trace.Sites
	plans    []*callPlan // as the body's expressions
	planRoom []callPlan

	current     ir.BlockID
	lap         int32 // counts the repeats of loops
	inCondition bool
	status      term.ID // see state.Outlook
	// ending and bonds are set while shutdown code is walked again.
	ending Ending
	bonds  []summary.Bond
}

func newFrame(program *link.Program, options Options) *frame {
	fr := &frame{program: program, results: options.Results}
	fr.space = state.NewSpace(&fr.terms, options.Limits, options.Doubts)
	fr.joiner = state.NewJoiner(&fr.space)
	fr.path = event.Path{Terms: &fr.terms.Reader, Code: &fr.code, Graph: &fr.graph}
	if options.Custody {
		fr.keeper = custody.New(&fr.code, &fr.terms)
	}
	for _, check := range options.Checks {
		for _, kind := range check.Wants() {
			fr.listeners[kind] = append(fr.listeners[kind], check)
		}
	}
	return fr
}

func (fr *frame) enter(function *link.Function, body *ir.Body) {
	fr.code.Enter(fr.program, function, body)
	fr.graph.Build(&fr.code, body)
	fr.space.Reset(len(body.Locals))
	fr.result, fr.plans = &summary.Result{}, append(fr.plans[:0], make([]*callPlan, len(body.Exprs))...)
	fr.current, fr.lap, fr.inCondition = 0, 0, false
	fr.kept.Clear()
	fr.planRoom, fr.fatal = fr.planRoom[:0], fr.fatal[:0]
	fr.path.InShutdown = fr.ending != nil
	fr.space.Watching = fr.keeper.Start()
}

// raise tells the checks of an event, until one finds a fault.
func (fr *frame) raise(s *state.State, e event.Event) (fault bool) {
	fr.raised, fr.path.View, fr.path.Block, fr.path.InCondition = e, s.View(), fr.current, fr.inCondition
	for _, check := range fr.listeners[e.Kind] {
		ruling := check.On(&fr.path, &fr.raised)
		if ruling.Release != 0 {
			fr.retire(s, *s.Mark(ruling.Release), ruling.Fault)
		}
		if ruling.Fault {
			return true
		}
	}
	return false
}

// retire is for a release that a candidate rests on. The rest of what the same call released would only give echoes of it.
func (fr *frame) retire(s *state.State, release state.Mark, reported bool) {
	for i := range s.Marks {
		if m := &s.Marks[i]; m.Status.Ended() && m.Tick == release.Tick && fr.space.SiteAt(m.Site).Expr == fr.space.SiteAt(release.Site).Expr {
			m.Contested, m.Reported = true, m.Reported || reported
		}
	}
}

// steers reports whether a doubt is in force.
func (fr *frame) steers(id doubt.ID) bool { return fr.space.Doubts.On(id) }

func (fr *frame) stateLimit() int {
	if fr.space.Steps > fr.space.Limits.Steps {
		fr.space.Partial = true
		return budget.FewestStates
	}
	return fr.space.Limits.States
}

// survivors drops the paths that have ended, and starts the next step.
func (fr *frame) survivors(states []*state.State) []*state.State {
	fr.terms.Tick++
	fr.space.Steps += len(states)
	return slices.DeleteFunc(states, func(s *state.State) bool {
		if s.Dead {
			s.Discard()
		}
		return s.Dead
	})
}

func (fr *frame) hintsIn(name ir.Name) names.CHints {
	hints, known := fr.hints.Get(name)
	if !known {
		hints = names.CHintsIn(name.String())
		fr.hints.Set(name, hints)
	}
	return hints
}

// resultOf returns nil for a function that may not have been analyzed yet, so that no timing can change a result.
func (fr *frame) resultOf(function *link.Function) *summary.Result {
	if function == nil {
		return nil
	}
	if _, found := slices.BinarySearchFunc(fr.code.Function.Callees, function.Order, func(callee *link.Function, order int) int {
		return cmp.Compare(callee.Order, order)
	}); !found && (fr.ending == nil || function == fr.code.Function) {
		return nil
	}
	return fr.results(function)
}

// summaryOf returns nil for a function that has no result, or that the analysis did not get through.
func (fr *frame) summaryOf(function *link.Function) *summary.Summary {
	if result := fr.resultOf(function); result != nil && !result.Unknown {
		return &result.Summary
	}
	return nil
}

func (fr *frame) place(s trace.Site) trace.Place {
	place := trace.Place{Inner: s.Inner, Exit: s.Exit, Forwarded: s.Forwarded}
	switch {
	case s.Local != 0:
		place.Span = fr.graph.Body.Locals[s.Local-1].Span
		place.Subject = place.Span
	case s.Block != 0:
		place.Span = fr.graph.Body.Blocks[s.Block-1].Span
	case s.Expr != 0:
		e := fr.code.Expr(s.Expr)
		place.Span = e.Span
		subject := fr.code.Expr(fr.code.Uncast(s.Subject))
		if member := fr.code.Operand(subject); subject.Flags != 0 && subject.Op == ir.OpAddr && member.Op == ir.OpArrow {
			subject = fr.code.Expr(fr.code.Uncast(member.X)) // a macro names the object by its first member
		}
		if s.Subject != 0 && subject.Flags == 0 {
			place.Subject = subject.Span
		}
		if e.Op == ir.OpCall {
			if callee := fr.code.Expr(fr.code.Callee(e)); callee.Op == ir.OpSymbol || callee.Op == ir.OpArrow || callee.Op == ir.OpMember {
				place.Callee = callee.Name()
			}
			place.Macro = fr.code.Expr(e.X).Flags&ir.FromMacro != 0
			place.Statement = e.Flags == 0 && slices.Contains(fr.graph.Body.Statements, s.Expr)
		}
	}
	return place
}

// keep returns the index of the site's place in the result.
func (fr *frame) keep(s trace.Site) int32 {
	return int32(len(fr.result.Places)) + int32(fr.kept.ID(s))
}

// placeKept ends a walk.
func (fr *frame) placeKept() {
	fr.result.Places = slices.Grow(fr.result.Places, len(fr.kept.All))
	for _, s := range fr.kept.All {
		fr.result.Places = append(fr.result.Places, fr.place(s))
	}
}

func (fr *frame) summaryNamed(key ir.Name) *summary.Summary {
	return &fr.results(fr.program.Function(key)).Summary
}

// namesLocal reports whether the expression names one of the locals.
func (fr *frame) namesLocal(id ir.ExprID, locals []term.ID) bool {
	e := fr.code.Expr(id)
	found := e.Op == ir.OpLocal && slices.Contains(locals, term.LocalAddress(e.X))
	cfg.Operands(fr.code.Code, e, func(operand ir.ExprID) { found = found || fr.namesLocal(operand, locals) })
	return found
}
