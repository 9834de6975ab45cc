package state

import (
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/shape"
)

// WalkMode says which pointers a walk follows.
type WalkMode uint8

// The modes.
const (
	ThroughAll       WalkMode = iota // what this function has stored or linked
	ThroughEntry                     // also what was there already
	ThroughOpenBoxes                 // as ThroughEntry, but not into an interface that cannot flush
)

// Walk visits the values that can be reached from start, until visit says not to go on from one.
// It must not be called from visit.
func (s *State) Walk(start *Term, mode WalkMode, visit func(*Term) bool) {
	s.walks++
	s.walkFrom(start, mode, visit)
}

func (s *State) walkFrom(t *Term, mode WalkMode, visit func(*Term) bool) {
	if t == nil || t.seen == s.walks || t.Kind == Constant {
		return
	}
	t.seen = s.walks
	if t.Kind == Box {
		if !t.Sealed || mode != ThroughOpenBoxes {
			s.walkFrom(t.Base, mode, visit)
		}
		return
	}
	if !visit(t) {
		return
	}
	for _, item := range t.Items {
		s.walkFrom(item, mode, visit)
	}
	if mode == ThroughAll {
		s.walkFrom(t.Life.Wraps, mode, visit)
	}
	s.walkCells(t, mode, visit)
}

func (s *State) walkCells(address *Term, mode WalkMode, visit func(*Term) bool) {
	if address.Written || mode != ThroughAll {
		s.walkFrom(Peek(address), mode, visit)
	}
	s.walkFrom(address.Former, mode, visit)
	for _, kept := range address.Life.Keeps {
		s.walkFrom(kept, mode, visit)
	}
	for _, part := range address.Parts {
		if part.Kind == Member {
			s.walkCells(part, mode, visit)
		}
	}
}

// Reaches reports whether from is, or points into, or leads to the object target.
func (s *State) Reaches(from, target *Term) bool {
	found := false
	s.Walk(from, ThroughAll, func(t *Term) bool {
		found = found || Same(t.Object(), target)
		return !found
	})
	return found
}

// KeepsAlive reports whether value points to owner, or to something that owner was reached through.
func (s *State) KeepsAlive(value, owner *Term) bool {
	found := false
	s.Walk(value, ThroughAll, func(t *Term) bool {
		if !shape.IsReference(t.Type) {
			return false
		}
		for holder := owner; !found; holder = holder.Base.Object() {
			found = Same(t.Object(), holder) || holder.Life.Wraps != nil && t == holder.Life.Wraps
			if holder.Kind != Loaded {
				break
			}
		}
		return !found
	})
	return found
}

// Touch notes a use of a value, which keeps alive all that it points to.
func (s *State) Touch(value *Term) {
	for _, use := range s.Now.Unkept {
		if value != nil && !use.Kept && s.KeepsAlive(value, use.Object) {
			use.Kept = true
		}
	}
}

// Survives reports whether the caller, or anyone else, can still reach t when the function has returned.
func (s *State) Survives(t *Term, results []*Term) bool {
	if t.Life.GivenAway || t.Life.LentAt.IsValid() || t.Anchor() != nil || t.Root().Kind == Global {
		return true
	}
	return slices.ContainsFunc(slices.Concat(results, s.EntryObjects()), func(root *Term) bool { return s.Reaches(root, t) })
}

// EntryObjects returns the parameters, and what the function has read through them.
func (s *State) EntryObjects() []*Term {
	var objects []*Term
	for _, parameter := range s.Parameters {
		s.Walk(parameter, ThroughEntry, func(t *Term) bool {
			if t.Anchor() != nil {
				objects = append(objects, t)
			}
			return t.Anchor() != nil
		})
	}
	return objects
}
