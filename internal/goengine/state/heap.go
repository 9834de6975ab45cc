package state

import (
	"go/types"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// History says what has happened to an address that holds nothing known.
func History(address *Term) (zeroed, clobbered bool) {
	for t := address; ; t = t.Base {
		if t.Clobbered || t.Volatile {
			return false, true
		}
		if t.Kind != Member {
			return t.Zeroed, false
		}
		if t.Other != nil { // an element at an unknown index
			_, clobbered = History(t.Base)
			return false, clobbered
		}
	}
}

// Peek returns what an address holds if that has been looked at, and nil otherwise.
func Peek(address *Term) *Term {
	if address.Content != nil || address.Initial == nil {
		return address.Content
	}
	if _, clobbered := History(address); clobbered {
		return nil
	}
	return address.Initial
}

// Load returns what an address holds.
func (s *State) Load(address *Term) *Term {
	address = address.Unbox()
	if value := Peek(address); value != nil && !address.Volatile {
		return value
	}
	zeroed, clobbered := History(address)
	if zeroed && !isPastTheEnd(address) {
		return s.Constant(0)
	}
	value := s.NewTerm(Loaded, nil)
	value.Base, value.Stale, value.BornAt = address, clobbered || address.Stale, s.Clock
	if address.Path != "" && summary.LoadCount(address.Path) < s.Bounds.Loads {
		value.Path = address.Path + "*"
	}
	value.OfState = address.Anchor() != nil
	if clobbered {
		s.Change(address).Content = value
	} else if address.Kind != Constant {
		address.Initial = value
	}
	s.listener.Loaded(value)
	return value
}

// LoadTyped is Load, but copies a struct.
func (s *State) LoadTyped(address *Term, typ types.Type) *Term {
	fields, ok := shape.CopiedAs(typ)
	if !ok {
		return s.Load(address)
	}
	value := s.NewTerm(Opaque, typ)
	s.CopyStruct(value, address, fields)
	return value
}

// Store writes a value that is no struct.
func (s *State) Store(address, value *Term) {
	address = address.Unbox()
	if address.Kind == Member && address.Other != nil {
		s.ForgetElements(address.Base)
		s.Keep(address.Base, value)
	}
	s.Clock++
	facts := s.Change(address)
	facts.Content, facts.Former, facts.Written, facts.StoredAt = value, nil, true, s.Clock
	if address.Life.Poisoned != nil {
		s.ChangeLife(address).Poisoned = nil
	}
	value.Unbox().LastUse = shape.Forever
	s.listener.Stored(address, value)
	if address.Root().Kind == Global {
		s.GiveAway(value)
	}
}

// ForgetElements drops what is known of the elements of an array that is reached by an unknown index.
func (s *State) ForgetElements(array *Term) {
	for _, part := range array.Parts {
		if part.Kind == Member && part.Written && part.Content != nil {
			s.Keep(array, part.Content)
			facts := s.Change(part)
			facts.Content, facts.Clobbered = nil, true // or it would hold again what it did before the store
		}
	}
	if !array.Clobbered && array.Object().Zeroed {
		s.Change(array).Clobbered = true
	}
}

// Keep notes that holder points to value from somewhere that is not tracked, such as a map.
func (s *State) Keep(holder, value *Term) {
	holder = holder.Unbox()
	if value.Unbox().Kind == Constant || slices.Contains(holder.Life.Keeps, value) {
		return
	}
	life := s.ChangeLife(holder)
	life.Keeps = append(slices.Clip(life.Keeps), value)
	s.Clock++
	s.Change(holder).StoredAt = s.Clock
	value.Unbox().LastUse = shape.Forever
	if holder.Root().Kind == Global {
		s.GiveAway(value)
	}
	s.Walk(value, ThroughOpenBoxes, func(t *Term) bool {
		s.Disown(t)
		s.Now.Collected = s.Now.Collected || s.Now.Lent && IsBorrowed(t)
		return true
	})
}

// Disown stops expecting this function to flush a writer that others can reach.
func (s *State) Disown(t *Term) {
	if t.Life.Buffers != "" {
		life := s.ChangeLife(t)
		life.Buffers, life.Dirty = "", false
	}
}

// GiveAway notes that value outlives the function in a place that is out of sight.
func (s *State) GiveAway(value *Term) {
	s.Walk(value, ThroughAll, func(t *Term) bool {
		if t.Kind != Constant && !t.Life.GivenAway {
			s.ChangeLife(t).GivenAway = true
		}
		return true
	})
}

// CopyStruct copies the fields of the struct at from to the one at to.
func (s *State) CopyStruct(to, from *Term, fields *types.Struct) {
	budget := s.Bounds.CopiedFields
	var copyFields func(to, from *Term, fields *types.Struct)
	copyFields = func(to, from *Term, fields *types.Struct) {
		for field := range fields.Fields() {
			if budget--; budget < 0 {
				return
			}
			if inner, ok := field.Type().Underlying().(*types.Struct); ok {
				copyFields(s.Member(to, field.Name()), s.Member(from, field.Name()), inner)
			} else if shape.IsTracked(field.Type()) {
				value := s.Load(s.Member(from, field.Name()))
				facts := s.Change(s.Member(to, field.Name()))
				facts.Content, facts.Written, facts.StoredAt = value, true, s.Clock
			}
		}
	}
	if to == from {
		return
	}
	s.Clock++
	s.Wipe(to, false)
	copyFields(to, from, fields)
	for _, kept := range from.Life.Keeps {
		s.Keep(to, kept)
	}
}

// Wipe forgets what an address and its members hold. If remember is set, they are still taken to point there.
func (s *State) Wipe(address *Term, remember bool) {
	if address.Content != nil || !address.Clobbered || !remember && address.Former != nil {
		facts := s.Change(address)
		if !remember {
			facts.Former = nil
		} else if facts.Written && facts.Content != nil {
			facts.Former = facts.Content
		}
		facts.Content, facts.Written, facts.Clobbered = nil, false, true
	}
	if address.Life.Poisoned != nil {
		s.ChangeLife(address).Poisoned = nil
	}
	for _, part := range address.Parts {
		if part.Kind == Member {
			s.Wipe(part, remember)
		}
	}
}

// Escape hands value to unknown code, which may change, flush or keep all that it can reach.
func (s *State) Escape(value *Term) {
	var reached []*Term
	s.Walk(value, ThroughEntry, func(t *Term) bool {
		reached = append(reached, t)
		return true
	})
	s.Walk(value, ThroughOpenBoxes, func(t *Term) bool {
		s.Disown(t)
		return true
	})
	// Unknown code can reach a captured variable only through the closure, which may only read it.
	readOnly := map[*Term]bool{}
	for _, t := range reached {
		if t.Kind == Closure {
			for i, variable := range t.Items {
				if s.shape.Info(t.Function).Writes[i] {
					s.Change(variable).Volatile = true
				} else if _, isStruct := shape.StructAt(variable.Type); !isStruct && t.Function.Synthetic == "" {
					readOnly[variable] = true
				}
			}
		}
	}
	for _, t := range reached {
		if t.Kind == Constant || t.Kind == Closure || readOnly[t] {
			continue
		}
		s.listener.Escaped(t)
		s.Wipe(t, true)
		if closed := t.Life.Closed; closed != nil && closed.Owner {
			s.ChangeLife(t).Closed = nil
		}
	}
}

// ForgetGlobals drops what is known of the package-level variables, which any callee may change.
func (s *State) ForgetGlobals() {
	for _, variable := range s.Globals {
		if !shape.IsError(shape.Pointee(variable.Type)) {
			s.Wipe(variable, true)
		}
	}
}

// Follow takes the steps of a summary path from t. It tells onLoad, if given, of each load.
func (s *State) Follow(t *Term, steps string, onLoad func(address, value *Term)) *Term {
	for steps != "" {
		if steps[0] == '*' {
			address := t.Unbox()
			t, steps = s.Load(address), steps[1:]
			if onLoad != nil {
				onLoad(address, t)
			}
			continue
		}
		end := strings.IndexAny(steps[1:], ".*") + 1
		if end == 0 {
			end = len(steps)
		}
		t, steps = s.Member(t, steps[1:end]), steps[end:]
	}
	return t
}
