package custody

import (
	"strings"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
)

// grip is what a value lets its holder do with a resource.
type grip uint8

const (
	none     grip = iota
	view          // use it, as through an io.Reader
	firm          // release it
	captured      // anything: it is a closure over it
)

// search looks for one resource in what values lead to.
type search struct {
	types  *Types
	target *state.Term
	seen   map[*state.Term]bool
}

func (k *custodian) gripOn(value, resource *state.Term) grip {
	if value == nil || value.Kind == state.Constant {
		return none
	}
	return (&search{k.Types, resource, map[*state.Term]bool{}}).value(value)
}

func (s *search) value(t *state.Term) grip {
	switch {
	case t == s.target:
		return firm
	case t == nil || t.Kind == state.Constant || s.seen[t]:
		return none
	case t.Kind == state.Box && t.Sealed:
		return min(view, s.value(t.Base))
	case t.Kind == state.Box:
		return s.value(t.Base)
	case state.IsPartOf(t, s.target):
		return s.part(t)
	}
	s.seen[t] = true
	best := max(s.cells(t), s.value(t.Life.Wraps), s.value(t.Life.Adopts), min(view, s.value(t.Life.RawOf)))
	for _, item := range t.Items {
		if s.value(item) != none {
			return captured
		}
	}
	if t.Kind == state.Loaded {
		// What is read after unknown code ran, or at an unknown index, may be what was put there.
		best = max(best, s.value(t.Base.Former))
		if cell := t.Base; cell.Kind == state.Member && (strings.HasPrefix(cell.Name, "[") || cell.Stale && s.types.CanRelease(t.Type)) {
			best = max(best, s.value(cell.Base))
		}
	}
	return best
}

// part judges a field of the resource, or what was read from one.
func (s *search) part(t *state.Term) grip {
	switch {
	case t.Kind == state.Member || s.types.CanRelease(t.Type) || t.Type != nil && IsCleanup(t.Type):
		return firm
	case shape.IsReference(t.Type) && !IsResponse(s.target.Type):
		return view
	}
	return none
}

func (s *search) cells(address *state.Term) (best grip) {
	if address.Written {
		best = s.value(address.Content)
	}
	best = max(best, s.value(address.Former))
	for _, kept := range address.Life.Keeps {
		best = max(best, s.value(kept))
	}
	for _, part := range address.Parts {
		if part.Kind == state.Member {
			best = max(best, s.cells(part))
		}
	}
	return best
}
