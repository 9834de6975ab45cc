package summary

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// BlindCase returns the case for a caller that ignores the result.
func (s *Summary) BlindCase() *Case {
	if len(s.Blind) > 0 {
		return &s.Blind[0]
	}
	return &s.Cases[0]
}

// ParameterOf returns the index of the parameter that points to, or into, the same object as the term, or -1.
func (s *Summary) ParameterOf(id term.ID) int {
	for s.Terms[id].Kind == term.Container {
		id = s.Terms[id].A
	}
	if s.Terms[id].Kind != term.Param {
		return -1
	}
	return int(s.Terms[id].Value)
}

// CanRelease reports whether some path releases the argument. A nil Summary releases nothing.
func (s *Summary) CanRelease(index int) bool {
	return s != nil && slices.ContainsFunc(s.Needs, func(n Need) bool { return n.Kind == life.Release && s.ParameterOf(n.Target) == index })
}

// ReleaseOfArgument returns the release of the argument that every path makes, or nil.
func (s *Summary) ReleaseOfArgument(index int) *Effect {
	if s == nil || len(s.Cases) == 0 {
		return nil
	}
	effects := s.BlindCase().Effects
	for i := range effects {
		e := &effects[i]
		if e.Status == life.Released && e.Certainty == life.Definite && s.ParameterOf(e.Target) == index {
			return e
		}
	}
	return nil
}

// Releases reports whether the function can release anything that outlives it.
func (s *Summary) Releases() bool {
	for _, k := range s.Cases {
		for _, effect := range k.Effects {
			if effect.Status.Ended() {
				return true
			}
		}
	}
	return false
}

// GlobalOf returns the key of the global at which a term starts.
func (s *Summary) GlobalOf(id term.ID) ir.Name {
	for s.Terms[id].Kind >= term.Load {
		id = s.Terms[id].A
	}
	return ir.Name(s.Terms[id].Value)
}

// DependsOnFlag reports whether a guard asks for particular values of a parameter that is not known.
// Those in zeros, one bit each, are known to be 0.
func (s *Summary) DependsOnFlag(guards []Guard, zeros uint8) bool {
	return slices.ContainsFunc(guards, func(g Guard) bool {
		value, single := g.Values.Single()
		t := &s.Terms[g.Term]
		return t.Kind == term.Param && single && (value != 0 || zeros>>t.Value&1 == 0)
	})
}

// PathsOf returns the paths of an address and of the records around it.
func (s *Summary) PathsOf(address term.ID) []ir.Name {
	t := &s.Terms[address]
	if t.Kind < term.Load {
		return []ir.Name{ir.Name(t.Value)}
	}
	outer := s.PathsOf(t.A)
	switch t.Kind {
	case term.Load:
		return []ir.Name{link.Combine(outer[len(outer)-1], term.PointeeStep)}
	case term.Field:
		return append(outer, link.Combine(outer[len(outer)-1], ir.Name(t.Value)))
	default:
		return outer
	}
}

// IsPure reports whether the function changes nothing that a caller can see.
func (s *Summary) IsPure() bool {
	return len(s.Writes) == 0 && !slices.ContainsFunc(s.Cases, func(k Case) bool { return len(k.Stores)+len(k.Effects) > 0 })
}

// IsParameterField reports whether the address is that of a field in what a parameter points to.
func (s *Summary) IsParameterField(address term.ID) bool {
	t := &s.Terms[address]
	return t.Kind == term.Field && (s.Terms[t.A].Kind == term.Param || s.IsParameterField(t.A))
}

// ReleasesArgument reports whether some path releases an argument, or the pointer that one is the address of.
func (s *Summary) ReleasesArgument() bool {
	return slices.ContainsFunc(s.Needs, func(n Need) bool {
		t := &s.Terms[n.Target]
		return n.Kind == life.Release && (s.ParameterOf(n.Target) >= 0 || t.Kind == term.Load && s.Terms[t.A].Kind == term.Param)
	})
}

// ReleasesBoth returns the releases of two fields of one record, if the function makes both whenever they are set.
func (s *Summary) ReleasesBoth(x, y link.Slot) (*Effect, *Need) {
	fieldOf := func(value term.ID) (record term.ID, slot link.Slot) {
		if t := &s.Terms[value]; t.Kind == term.Load && s.Terms[t.A].Kind == term.Field {
			return s.Terms[t.A].A, link.Slot{Record: s.Terms[t.A].Record, Name: ir.Name(s.Terms[t.A].Value)}
		}
		return 0, link.Slot{}
	}
	for i := range s.Sequels {
		second := &s.Sequels[i]
		record, later := fieldOf(second.Target)
		for j := range second.After {
			first := &second.After[j]
			if other, earlier := fieldOf(first.Target); second.Kind == life.Release && other == record && (earlier == x && later == y || earlier == y && later == x) &&
				!slices.ContainsFunc(second.Guards, func(g Guard) bool { return g.Term != record && g.Term != first.Target && g.Term != second.Target }) {
				return first, &second.Need
			}
		}
	}
	return nil, nil
}

// ReadBefore returns the dereference of the value that is released at a place, or nil.
func (s *Summary) ReadBefore(place int32) *Need {
	release := slices.IndexFunc(s.Needs, func(n Need) bool { return n.Kind == life.Release && n.Place == place })
	for i := range s.Needs {
		if n := &s.Needs[i]; release >= 0 && n.Kind == life.Dereference && n.Target == s.Needs[release].Target {
			return n
		}
	}
	return nil
}

// Regrows reports whether the case releases something, and only what it replaces in a field, as a buffer that grows does.
func (s *Summary) Regrows(k *Case) bool {
	return len(k.Effects) > 0 && !slices.ContainsFunc(k.Effects, func(e Effect) bool {
		t := &s.Terms[e.Target]
		return t.Kind != term.Load || !slices.ContainsFunc(k.Stores, func(store Store) bool { return store.Address == t.A && store.Value != e.Target })
	})
}

// rootOf returns the index of the parameter at which the term starts, or -1.
func (s *Summary) rootOf(id term.ID) int {
	for s.Terms[id].Kind >= term.Load {
		id = s.Terms[id].A
	}
	return s.ParameterOf(id)
}

// MayChange reports whether the function may write to, keep or release the argument, or anything that it leads to.
func (s *Summary) MayChange(index int) bool {
	return len(s.Writes) > 0 || slices.ContainsFunc(s.Cases, func(k Case) bool {
		return slices.ContainsFunc(k.Stores, func(store Store) bool { return s.rootOf(store.Address) == index || s.rootOf(store.Value) == index }) ||
			slices.ContainsFunc(k.Effects, func(e Effect) bool { return s.rootOf(e.Target) == index })
	})
}

// Touches reports whether the function needs the argument to be live.
func (s *Summary) Touches(index int) bool {
	return slices.ContainsFunc(s.Needs, func(n Need) bool { return s.ParameterOf(n.Target) == index })
}

// Containers returns the terms by which the function takes a pointer for a member of a larger record, which it then reaches too.
func (s *Summary) Containers() (containers []term.ID) {
	for id := range s.Terms {
		if s.Terms[id].Kind == term.Container {
			containers = append(containers, term.ID(id))
		}
	}
	return containers
}

// ScreensForNull reports whether the function reads through the argument only if that is not null.
func (s *Summary) ScreensForNull(index int) bool {
	return slices.ContainsFunc(s.Needs, func(n Need) bool {
		return n.Kind == life.Dereference && s.ParameterOf(n.Target) == index &&
			slices.ContainsFunc(n.Guards, func(g Guard) bool { return g.Term == n.Target && !g.Values.Has(0) })
	})
}
