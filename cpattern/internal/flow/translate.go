package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// translator turns the terms of a callee's summary into the caller's.
type translator struct {
	*frame

	instance   instance // of the call being made
	memo       []term.ID
	openBuffer []state.Fact
}

// instance is a summary at one call on one path.
type instance struct {
	*summary.Summary
	key    ir.Name
	call   ir.ExprID
	values []term.ID
	// standsIn says that other builds have another body, for which this one may be a stub.
	standsIn     bool
	givesPointer bool
	memo         []term.ID // the caller's term for each of the summary's

	containers      []term.ID
	knowsContainers bool
}

// seesAround reports whether the callee takes the pointer for a member of a larger record.
func (in *instance) seesAround(pointer term.ID) bool {
	if !in.knowsContainers {
		in.containers, in.knowsContainers = in.Containers(), true
	}
	return slices.ContainsFunc(in.containers, func(id term.ID) bool { return in.Terms[id].A == pointer })
}

// translate returns the caller's term for a summary's. Loads read the state, so they must come before any effect.
func (tl *translator) translate(s *state.State, in *instance, id term.ID) term.ID {
	if in.memo[id] == 0 && id != 0 {
		in.memo[id] = tl.rebuild(s, in, id)
	}
	return in.memo[id]
}

func (tl *translator) rebuild(s *state.State, in *instance, id term.ID) term.ID {
	t := &in.Terms[id]
	switch t.Kind {
	case term.Const:
		if t.Flags&term.ZeroFill != 0 {
			return tl.terms.NullFrom(tl.space.Site(trace.Site{Expr: in.call}), term.ZeroFill)
		}
		return tl.terms.Constant(t.Value)
	case term.Param:
		if int(t.Value) < len(in.values) {
			return in.values[t.Value]
		}
		return tl.terms.Fresh(term.CaseKey(int64(id))+int64(in.key)<<16, 0)
	case term.Fresh:
		return tl.rebuildFresh(in, id)
	case term.Load:
		return s.Load(tl.translate(s, in, t.A))
	case term.Field:
		base := tl.terms.Enclosing(tl.translate(s, in, t.A), t.Record)
		address := tl.terms.Field(base, ir.Name(t.Value))
		if made := tl.terms.At(address); made.Kind == term.Field && made.A == base && made.Slot.Name == 0 {
			made.Slot = link.Slot{Record: t.Record, Name: ir.Name(t.Value)}
			made.Flags |= t.Flags
		}
		return address
	case term.Container:
		return tl.terms.Container(tl.translate(s, in, t.A), ir.Name(t.Value))
	case term.Element:
		return tl.terms.Element(tl.translate(s, in, t.A), tl.translate(s, in, t.B))
	case term.Fill:
		return tl.terms.FillKey(tl.translate(s, in, t.A))
	case term.Applied:
		return tl.terms.Intern(term.Node{Kind: term.Applied, Value: t.Value, Operands: term.Operands{A: tl.translate(s, in, t.A), B: tl.translate(s, in, t.B)}})
	case term.Offset:
		return tl.terms.Offset(tl.translate(s, in, t.A), t.Value)
	case term.Operation:
		if t.B == 0 {
			return tl.terms.Unary(t.Op, tl.translate(s, in, t.A))
		}
		return tl.terms.Binary(t.Op, tl.translate(s, in, t.A), tl.translate(s, in, t.B))
	default:
		return tl.terms.Intern(t.Node)
	}
}

func (tl *translator) rebuildFresh(in *instance, id term.ID) term.ID {
	t := &in.Terms[id]
	value := tl.terms.Fresh(term.CaseKey(int64(id)), t.Flags)
	if t.Flags&(term.Acquired|term.Unset) != 0 {
		at := tl.space.Site(trace.Site{Expr: in.call})
		tl.terms.At(value).Resource, tl.terms.At(value).Site = t.Resource, at
	}
	return value
}

// instantiate starts a call. It ends the instance of the one before.
func (tl *translator) instantiate(function *link.Function, callee *summary.Summary, c *call) *instance {
	tl.memo = append(tl.memo[:0], make([]term.ID, len(callee.Terms))...)
	tl.instance = instance{Summary: callee, key: function.Key, call: c.id, values: c.values, memo: tl.memo, standsIn: function.Conditional && function.Unit.Header && len(callee.Needs) == 0}
	tl.instance.givesPointer = function.Result.Outer() == ir.Pointer
	return &tl.instance
}

// argumentFor returns the argument that is the term, if one is.
func (in *instance) argumentFor(c *call, id term.ID) ir.ExprID {
	for in.Terms[id].Kind == term.Field && in.Terms[id].Flags&term.NotFirst == 0 {
		id = in.Terms[id].A // a record that wraps a lock stands for it
	}
	if index := in.ParameterOf(id); index >= 0 && index < len(c.args) {
		return c.args[index]
	}
	return 0
}

func (tl *translator) translateCase(s *state.State, in *instance, k *summary.Case) {
	tl.translate(s, in, k.Result)
	for _, store := range k.Stores {
		tl.translate(s, in, store.Address)
		tl.translate(s, in, store.Value)
	}
	for _, effect := range k.Effects {
		tl.translate(s, in, effect.Target)
		tl.translate(s, in, effect.Holder)
		for _, guard := range effect.Guards {
			tl.translate(s, in, guard.Term)
		}
	}
	for _, t := range k.Ties {
		tl.translate(s, in, t.Child)
		tl.translate(s, in, t.Parent)
	}
}

// judgeCall returns the verdict on a callee's guards, and leaves those still open in openBuffer.
func (tl *translator) judgeCall(s *state.State, call *instance, guards []summary.Guard) state.Verdict {
	tl.openBuffer = tl.openBuffer[:0]
	worst := state.Holds
	for _, guard := range guards {
		translated := state.Fact{Term: tl.translate(s, call, guard.Term), Values: guard.Values}
		v := s.Judge(translated)
		if v == state.Fails {
			return state.Fails
		}
		if v != state.Holds {
			tl.openBuffer = append(tl.openBuffer, translated)
		}
		worst = max(worst, v)
	}
	return worst
}
