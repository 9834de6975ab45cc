// Package teach helps a person to write models: it says what is believed of a function, and drafts models of unknown ones.
package teach

import (
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/model"
)

var kinds = map[life.Resource]model.Kind{
	life.Memory: model.Memory, life.Descriptor: model.Descriptor, life.Stream: model.Stream,
	life.Lock: model.Lock, life.Mapping: model.Mapping, life.Library: model.Library,
}

func argument(index int) model.Operand { return model.Operand(fmt.Sprint("arg", index+1)) }

// inference reads a summary as a model.
type inference struct {
	*summary.Summary
	model model.CFunction
}

// ModelOf returns as much of a summary as a model can say for certain.
func ModelOf(name string, s *summary.Summary, parameters int, returnsPointer bool) model.CFunction {
	n := inference{Summary: s, model: model.CFunction{Names: []string{name}}}
	if s.Unknown || len(s.Cases) == 0 {
		n.model.NoReturn = !s.Unknown
		return n.model
	}
	n.model.Fails = n.failure(returnsPointer)
	if n.holdsOn(model.OnSuccess, -1, func(k *summary.Case) bool { return n.acquires(k.Result) || returnsPointer && returnsZero(k) }) && n.model.Kind != "" {
		if n.model.Acquires = model.Result; returnsPointer {
			n.model.Fails = model.FailsNull
		}
	}
	for parameter := range parameters {
		n.readParameter(parameter)
	}
	if n.model.Acquires == "" && n.model.Releases == "" && n.model.Destroys == "" || n.model.Kind == model.Handle {
		n.model.Kind = ""
	}
	return n.model
}

func returnsZero(k *summary.Case) bool { return k.Values.Low == 0 && k.Values.High == 0 }

func (n *inference) failure(returnsPointer bool) model.Failure {
	fits := func(failed, succeeded func(k *summary.Case) bool) bool {
		return slices.ContainsFunc(n.Cases, func(k summary.Case) bool { return k.Failure }) &&
			!slices.ContainsFunc(n.Cases, func(k summary.Case) bool { return k.Failure && !failed(&k) || !k.Failure && !succeeded(&k) })
	}
	always := func(*summary.Case) bool { return true }
	switch {
	case returnsPointer && fits(returnsZero, always):
		return model.FailsNull
	case fits(func(k *summary.Case) bool { return k.Values.High < 0 }, always):
		return model.FailsNegative
	case fits(func(k *summary.Case) bool { return !returnsZero(k) }, returnsZero):
		return model.FailsNonzero
	case fits(returnsZero, func(k *summary.Case) bool { return !k.Values.Has(0) }):
		return model.FailsZero
	}
	return ""
}

// acquires reports whether a value is a new resource, and notes its kind.
func (n *inference) acquires(value term.ID) bool {
	t := n.Terms[value]
	if value == 0 || t.Flags&term.Acquired == 0 {
		return false
	}
	if n.model.Kind = kinds[t.Resource]; n.model.Kind == "" {
		n.model.Kind = model.Handle
	}
	return true
}

func (n *inference) isParameter(id term.ID, parameter int) bool {
	return n.Terms[id].Kind == term.Param && int(n.Terms[id].Value) == parameter
}

// isForNull reports whether a case is taken only when the parameter is null.
func (n *inference) isForNull(k *summary.Case, parameter int) bool {
	return slices.ContainsFunc(k.Guards, func(g summary.Guard) bool {
		return n.isParameter(g.Term, parameter) && g.Values.Low == 0 && g.Values.High == 0
	})
}

// holdsOn reports whether there are cases with the outcome, those for a null parameter aside, and the test holds of each.
func (n *inference) holdsOn(on model.Outcome, parameter int, test func(*summary.Case) bool) (holds bool) {
	for i := range n.Cases {
		if k := &n.Cases[i]; (on == "" || k.Failure == (on == model.OnFailure)) && !n.isForNull(k, parameter) {
			if holds = test(k); !holds {
				return false
			}
		}
	}
	return holds
}

// isSure is false for an effect that waits on more than that its own target, or the parameter, is there.
func (n *inference) isSure(e summary.Effect, parameter int) bool {
	return e.Certainty != life.Perhaps && !slices.ContainsFunc(e.Guards, func(g summary.Guard) bool {
		return g.Term != e.Target && !n.isParameter(g.Term, parameter)
	})
}

func (n *inference) readParameter(parameter int) {
	m := &n.model
	stores := func(test func(summary.Store) bool) func(*summary.Case) bool {
		return func(k *summary.Case) bool { return slices.ContainsFunc(k.Stores, test) }
	}
	if m.Acquires == "" && n.holdsOn(model.OnSuccess, parameter, stores(func(s summary.Store) bool {
		return n.isParameter(s.Address, parameter) && n.acquires(s.Value)
	})) {
		m.Acquires = "*" + argument(parameter)
		return
	}
	if n.readEnd(parameter) && m.On == "" {
		return
	}
	if m.On == "" && n.holdsOn(model.OnSuccess, parameter, stores(func(s summary.Store) bool { return n.isParameter(s.Value, parameter) })) {
		m.Keeps = append(m.Keeps, argument(parameter))
	}
	if slices.ContainsFunc(n.Cases, func(k summary.Case) bool {
		return stores(func(s summary.Store) bool { return n.isParameter(n.base(s.Address), parameter) })(&k)
	}) {
		m.Writes = append(m.Writes, argument(parameter))
	}
}

// base returns the pointer that an address lies inside of.
func (n *inference) base(address term.ID) term.ID {
	for n.Terms[address].IsInterior() {
		address = n.Terms[address].A
	}
	return address
}

// readEnd finds out whether the function releases or destroys the parameter. A model has room for one such.
func (n *inference) readEnd(parameter int) bool {
	m := &n.model
	for _, on := range []model.Outcome{"", model.OnSuccess, model.OnFailure} {
		var end summary.Effect
		if m.Releases != "" || m.Destroys != "" || on != "" && (m.Fails == "" || m.Keeps != nil) || !n.holdsOn(on, parameter, func(k *summary.Case) bool {
			return slices.ContainsFunc(k.Effects, func(e summary.Effect) bool {
				end = e
				return n.isParameter(e.Target, parameter) && e.Status <= life.Dropped && n.isSure(e, parameter)
			})
		}) {
			continue
		}
		if m.On = on; m.Acquires == "" {
			m.Kind = kinds[end.Resource]
		}
		if end.Status == life.Destroyed {
			m.Destroys = argument(parameter)
			return true
		}
		m.Releases, m.Counted = argument(parameter), end.Status == life.Dropped
		m.AcceptsNull = end.Resource != life.Descriptor && !slices.ContainsFunc(n.Needs, func(need summary.Need) bool {
			return n.isParameter(n.base(need.Target), parameter) && !need.AcceptsNull && len(need.Guards) == 0
		})
		if !m.Counted {
			m.Members = n.releasedMembers(on, parameter)
		}
		return true
	}
	return false
}

func (n *inference) releasedMembers(on model.Outcome, parameter int) (members []string) {
	for id, t := range n.Terms {
		if field := n.Terms[t.A]; t.Kind == term.Load && field.Kind == term.Field && n.isParameter(field.A, parameter) &&
			n.holdsOn(on, parameter, func(k *summary.Case) bool {
				return slices.ContainsFunc(k.Effects, func(e summary.Effect) bool {
					return e.Target == term.ID(id) && e.Status == life.Released && e.Resource != life.Descriptor && n.isSure(e, parameter)
				})
			}) {
			members = append(members, ir.Name(field.Value).String())
		}
	}
	return members
}
