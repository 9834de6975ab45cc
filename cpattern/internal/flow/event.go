package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/model"
)

// Resource is the sort of thing that is acquired and released.
type Resource uint8

// The resources, as in model.Kind.
const (
	Handle Resource = iota
	Memory
	Descriptor
	Stream
	Lock
	Mapping
	Library
)

func resourceOf(kind model.Kind) Resource {
	switch kind {
	case model.Memory:
		return Memory
	case model.Descriptor:
		return Descriptor
	case model.Stream:
		return Stream
	case model.Lock:
		return Lock
	case model.Mapping:
		return Mapping
	case model.Library:
		return Library
	default:
		return Handle
	}
}

// EventRef names an event of another function, so that a trace is only built when it is reported.
type EventRef struct {
	Function ir.Name // its key; 0 for no event
	Index    int32
}

// Event is a place where something is done to a value.
type Event struct {
	Span ir.Span
	// Subject is the expression for the value, where the source spells it out.
	Subject ir.Span
	Callee  ir.Name
	// Inner is where the callee does it, and Exit where the callee then reports its failure.
	Inner, Exit EventRef
	// Forwarded says that the value is simply a parameter, so the caller's line tells more.
	Forwarded bool
	// Macro says that the call was written in the body of the macro that Span uses.
	Macro bool
	// Statement says that the event is a whole statement, written without macros.
	Statement bool
}

// MisuseKind says what is wrong.
type MisuseKind uint8

// The misuses.
const (
	noMisuse MisuseKind = iota
	ReleasedTwice
	UsedAfterRelease
	UsedAfterClearing // released and set to null, then dereferenced
	ParentReleased
	ReleasedUnset
	ReleasedNull
	ClosedZero // a descriptor that is 0 only because its memory was zeroed
	NeverInitialized
	PointerWiped
)

// Misuse is a path from a cause to a faulty operation.
type Misuse struct {
	Kind     MisuseKind
	Resource Resource
	Cause    Event
	Use      Event
	// Via continues Use through the calls that lead to a global's user.
	Via []EventRef
	// GlobalName is the global through which the value is reached, if one is known.
	GlobalName ir.Name
	// Before is the branch that made this an error path, if it precedes the cause. Steps follow the cause.
	Before, Steps []Step
	Release       bool // the faulty operation is a release
	ErrorPath     bool
	Global        bool
	Borrowed      bool // the value only points into what was released
	NullSafe      bool // the faulty release would be skipped, or harmless, for a null pointer
	InCallee      bool // the function that Use calls is wrong for whoever calls it
	Doubtful      bool
}

// Step is a branch or a goto on a path.
type Step struct {
	Span  ir.Span
	Label ir.Name // of a goto
	Test  Test
	Taken bool
}

// Test says what sort of value a branch looks at.
type Test uint8

// The tests.
const (
	OfTruth Test = iota
	OfNumber
	OfPointer
)

func (a *Analyzer) testOf(condition ir.ExprID) Test {
	switch t := a.TypeOf(condition); {
	case t.Shape != 0:
		return OfPointer
	case link.IsNumber(t) && !link.IsBool(t):
		return OfNumber
	}
	return OfTruth
}

// site is an Event in the making: cheap to hold, and turned into one only when it is kept.
type site struct {
	expr, subject ir.ExprID
	local         int32 // index+1, for a declaration
	block         int32 // index+1, for a return
	inner, exit   EventRef
	forwarded     bool
}

type siteID int32

func (a *Analyzer) site(s site) siteID {
	id, known := a.siteIDs[s]
	if !known {
		id = siteID(len(a.sites))
		a.sites, a.siteIDs[s] = append(a.sites, s), id
	}
	return id
}

func (a *Analyzer) event(s site) Event {
	event := Event{Inner: s.inner, Exit: s.exit, Forwarded: s.forwarded}
	switch {
	case s.local != 0:
		event.Span = a.body.Locals[s.local-1].Span
		event.Subject = event.Span
	case s.block != 0:
		event.Span = a.body.Blocks[s.block-1].Span
	case s.expr != 0:
		e := a.Expr(s.expr)
		event.Span = e.Span
		subject := a.Expr(a.Uncast(s.subject))
		if member := a.Operand(subject); subject.Flags != 0 && subject.Op == ir.OpAddr && member.Op == ir.OpArrow {
			subject = a.Expr(a.Uncast(member.X)) // a macro names the object by its first member
		}
		if s.subject != 0 && subject.Flags == 0 {
			event.Subject = subject.Span
		}
		if e.Op == ir.OpCall {
			if callee := a.Expr(a.Callee(e)); callee.Op == ir.OpSymbol || callee.Op == ir.OpArrow || callee.Op == ir.OpMember {
				event.Callee = callee.Name()
			}
			event.Macro = a.Expr(e.X).Flags&ir.FromMacro != 0
			event.Statement = e.Flags == 0 && slices.Contains(a.body.Statements, s.expr)
		}
	}
	return event
}

// keep returns the index of the site's event in the result.
func (a *Analyzer) keep(s site) int32 {
	index, known := a.kept[s]
	if !known {
		index = int32(len(a.result.Events))
		a.result.Events, a.kept[s] = append(a.result.Events, a.event(s)), index
	}
	return index
}

// trailID names the last step of a path; each step names the one before.
type trailID int32

type trailStep struct {
	previous trailID
	block    ir.BlockID
	tested   TermID
	taken    bool
	failure  bool // it found that a call had failed
	child    bool // it found itself in the child of a fork
	guess    bool // the condition is one that a forced join blurred
}

func (a *Analyzer) extendTrail(s *state, block ir.BlockID, taken bool) {
	a.trail = append(a.trail, trailStep{previous: s.trail, block: block, taken: taken})
	s.trail = trailID(len(a.trail) - 1)
}

// traceSteps returns the gotos after since, each with the branch that leads to it, or else the last branches.
func (a *Analyzer) traceSteps(last, since trailID) []Step {
	var jumps, branches []Step
	leadsToJump := false
	for id := last; id > since; id = a.trail[id].previous {
		block := &a.body.Blocks[a.trail[id].block]
		step := Step{Span: block.Span, Test: a.testOf(block.Value), Taken: a.trail[id].taken}
		switch {
		case block.Exit == ir.Goto:
			step.Label = block.Label
			jumps, leadsToJump = append(jumps, step), true
		case block.Exit != ir.Branch || block.Value == 0 || a.Expr(block.Value).Flags != 0 || a.aborts(block.Then) || a.aborts(block.Else):
		case leadsToJump:
			jumps, leadsToJump = append(jumps, step), false
		case len(branches) < 2:
			branches = append(branches, step)
		}
	}
	if len(jumps) == 0 {
		jumps = branches
	}
	slices.Reverse(jumps)
	return jumps[:min(len(jumps), maxTraceSteps)]
}
