package record

import (
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// Binding gives the paths of a callee's summary their values at one call.
type Binding struct {
	State   *state.State
	Args    []*state.Term
	Results []*state.Term
	// Guards are those under which the call itself is made, inside another callee.
	Guards []summary.Guard
}

// Resolve returns the value that a path names.
func (b *Binding) Resolve(path summary.Path) *state.Term { return b.ResolveNoting(path, nil) }

// ResolveNoting also tells onLoad of each load on the way.
func (b *Binding) ResolveNoting(path summary.Path, onLoad func(address, value *state.Term)) *state.Term {
	roots := b.Args
	if path[0] == 'r' {
		roots = b.Results
	}
	root, steps := path.Split()
	if root >= len(roots) {
		return b.State.Unknown()
	}
	return b.State.Follow(roots[root], steps, onLoad)
}

// test returns the condition of a guard.
func (b *Binding) test(guard summary.Guard) *state.Term {
	condition := b.State.Compare(b.Resolve(guard.Path), b.State.Constant(guard.Value))
	if !guard.Equal {
		return b.State.Negate(condition)
	}
	return condition
}

// Verdict is what a call makes of the guards of an effect.
type Verdict struct {
	Refuted bool
	Open    []summary.Guard // undecided, as the callee has them
	Passed  []summary.Guard // the same, for our own callers
	Lost    bool            // some cannot be passed on
}

// Weigh decides guards. That a handle is not nil on the way to subject is taken for granted.
func (b *Binding) Weigh(guards []summary.Guard, subject summary.Path) Verdict {
	v := Verdict{Passed: b.Guards}
	for _, guard := range guards {
		condition := b.test(guard)
		value, known := state.Truth(condition)
		if known && !value {
			return Verdict{Refuted: true}
		}
		if known || guard.Likely {
			continue
		}
		passed, expressible := state.GuardOf(condition, true)
		if expressible {
			v.Passed = state.Appended(v.Passed, passed)
		}
		if guard.Equal || !summary.Within(subject, guard.Path) {
			v.Open = append(v.Open, guard)
			v.Lost = v.Lost || !expressible
		}
	}
	return v
}

// UsesOf returns the handles that a call of function would use.
func (b *Binding) UsesOf(function *summary.Function) (handles []*state.Term, uses []summary.Use) {
	for _, use := range function.Uses {
		if b.Weigh(use.Guards, use.Path).Refuted {
			continue
		}
		for t, hops := b.Resolve(use.Path), 0; t != nil && hops < state.MaxWrappers; t, hops = t.Unbox().Life.Wraps, hops+1 {
			handles, uses = append(handles, t.Unbox()), append(uses, use)
		}
	}
	return handles, uses
}
