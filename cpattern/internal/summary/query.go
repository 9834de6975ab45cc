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

// DependsOnFlag reports whether a guard asks for particular values of a parameter, which a link does not record.
func (s *Summary) DependsOnFlag(guards []Guard) bool {
	return slices.ContainsFunc(guards, func(g Guard) bool {
		_, single := g.Values.Single()
		return s.Terms[g.Term].Kind == term.Param && single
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
