package state

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
)

// Besides a release and model.Pooled, these end what a value has lent. The value itself is not closed by them.
const (
	Step   model.Kind = "step"   // an iterator moves on, or a buffer is written again
	Refill model.Kind = "refill" // a read overwrites a slice
	Scope  model.Kind = "scope"  // the call that ran a callback returns
	Cancel model.Kind = "cancel" // a context is cancelled
)

// Lease says that a value is valid only while its lender is.
type Lease struct {
	Lender *Term
	Steps  bool // the lender's next step ends it too
	// Passive says that the value may be used afterwards, as a cancelled stream is drained. It is only useless to others.
	Passive bool
	At      int32 // on the clock
	Site    summary.Site
	By      string // the function that lends it, if it is a result
}

// Handover is a value that another goroutine was given, and that nothing has waited for since.
type Handover struct {
	Value *Term
	Pos   token.Pos
	If    *Term // in a select, true where the send was chosen
}

// Happened reports whether the value may have been given. The cases of a select that all do nothing share one path.
func (h Handover) Happened() bool {
	if h.If == nil {
		return true
	}
	sent, known := Truth(h.If)
	return sent || !known
}

// Borrowing is what a path knows of leases.
type Borrowing struct {
	Ended     []*Closing // other than by steps
	Handed    []Handover
	Callbacks []Callback
	Lent      bool // there is some lease
	Stepped   bool
	Collected bool // a borrowed value was put in a slice or a map
}

// Callback is a call of a function that the caller passed in.
type Callback struct {
	Function summary.Path
	Args     []*Term
}

// Expiry is the end of a value's life, by no release of its own.
type Expiry struct {
	Value *Term
	By    *Closing
	Lease *Lease // the nearest to Value, if there is one on the way
	Field string // of Value, if only that is read or written
}

// MayHaveExpired is a cheap test of whether any value on the path can have an Expiry.
func (p *Path) MayHaveExpired() bool {
	return len(p.Ended) > 0 || p.Stepped || p.Lent && len(p.Closings) > 0 || slices.ContainsFunc(p.Closings, (*Closing).Crashes)
}

// Lend makes value depend on a lender.
func (s *State) Lend(value *Term, lease Lease) {
	value, lease.Lender = value.Unbox(), lease.Lender.Unbox()
	if value.Kind == Constant || lease.Lender.Kind == Constant || value == lease.Lender {
		return
	}
	s.Clock++
	lease.At, s.Now.Lent, lease.Lender.LastUse = s.Clock, true, shape.Forever
	life := s.ChangeLife(value)
	life.Leases = Appended(life.Leases, lease)
	s.ChangeLife(lease.Lender).Lends = true
}

// IsMemory reports whether t is a slice of numbers or a string, whose contents are all that there is to it.
func IsMemory(t *Term) bool {
	typ := TypeOfTerm(t)
	return typ != nil && (shape.IsBytes(typ) || shape.IsBasic(typ, types.IsString))
}

// isView reports whether t shares the memory of what it wraps, as opposed to reading or writing through it.
func isView(t *Term) bool {
	element := shape.Pointee(t.Type)
	return t.Type == nil || IsGoSlice(t) || shape.Is[*types.Basic](t.Type) || element != nil && !shape.Is[*types.Struct](element) ||
		shape.TypeKey(t.Type) == "bytes.Buffer"
}

// IsBorrowed reports whether t, or what it is a view of, has a lender.
func IsBorrowed(t *Term) bool {
	for range MaxViews {
		if t = t.Object(); t.Life.Leases != nil || t.Life.Wraps == nil {
			break
		}
		t = t.Life.Wraps
	}
	return t.Life.Leases != nil
}

// IsViewOf reports whether t is a part of the slice whole.
func IsViewOf(t, whole *Term) bool {
	for hops := 0; t.Life.Wraps != nil && isView(t) && hops < MaxViews; hops++ {
		if t = t.Life.Wraps.Object(); t == whole {
			return true
		}
	}
	return false
}

// ExpiryOf returns what has ended a value, or nil. With wrappers set, a reader or writer ends with what it wraps.
func ExpiryOf(value *Term, wrappers bool) *Expiry {
	value = value.Unbox()
	e := Expiry{Value: value}
	for t, hops, grown := value, 0, false; t != nil && hops < MaxWrappers; hops++ {
		t = t.Object()
		if e.By = t.Life.Ended; e.By != nil && e.By.Kind == model.Pooled {
			return &e
		}
		if e.By = t.Life.Closed; e.By.Certain() && e.By.Crashes() && hops > 0 && !grown && IsMemory(value) {
			return &e
		}
		for i := range t.Life.Leases {
			// What is appended to may have moved, unless it has the room that a pool's buffers are kept for.
			if e.Lease, e.By = &t.Life.Leases[i], endOf(t.Life.Leases[i], 0); e.By != nil && (!grown || e.By.Kind == model.Pooled) && (e.By.Kind != Cancel || !IsMemory(value)) {
				return &e
			}
		}
		switch e.Lease = nil; {
		case t.Life.Wraps != nil && (wrappers || isView(t)):
			t = t.Life.Wraps
		default:
			t, grown = t.Extends, true
		}
	}
	return nil
}

func endOf(lease Lease, depth int) *Closing {
	lender := lease.Lender
	if lender.Life.ReplacedAt > lease.At {
		return nil
	}
	if step := lender.Life.Stepped; lease.Steps && step != nil && step.At > lease.At {
		return step
	}
	for hops := 0; hops < MaxViews && depth < MaxWrappers; hops++ {
		for _, t := range [...]*Term{lender, lender.Object()} {
			if t.Life.Ended != nil {
				return t.Life.Ended
			}
			if t.Life.Closed.Certain() {
				return t.Life.Closed
			}
		}
		lender = lender.Object()
		for _, outer := range lender.Life.Leases {
			if end := endOf(outer, depth+1); end != nil {
				return end
			}
		}
		if lender.Life.Wraps == nil || !isView(lender) {
			break
		}
		lender = lender.Life.Wraps
	}
	return nil
}

// Place says where in a value another was found.
type Place struct {
	Depth  int
	Holder *Term // the nearest object around it
	Cell   *Term // of Holder, unless it is at a place that is not tracked
	// Listed says that it was appended to a slice, and Keyed that it was put in a map or at an unknown index.
	// There, a later value may have replaced it.
	Listed, Keyed bool
}

// searchBudget is how many values Search looks at. Holders may form cycles.
const searchBudget = 200

// Search visits a value and what it holds, until visit says that it has found what it wants.
// With former set, a field is taken to hold what it did before unknown code ran.
func Search(value *Term, former bool, visit func(*Term, Place) (found, descend bool)) bool {
	budget := searchBudget
	var search func(t *Term, at Place) bool
	var cells func(address *Term, at Place) bool
	search = func(t *Term, at Place) bool {
		if budget--; t == nil || t.Unbox().Kind == Constant || budget < 0 {
			return false
		}
		t = t.Unbox()
		if found, descend := visit(t, at); found || !descend {
			return found
		}
		at.Depth, at.Holder, at.Cell = at.Depth+1, t, nil
		return slices.ContainsFunc(t.Items, func(item *Term) bool { return search(item, at) }) || cells(t, at)
	}
	cells = func(address *Term, at Place) bool {
		kept, stored := at, at
		kept.Listed, kept.Keyed, stored.Cell = at.Listed || address.Appended, at.Keyed || !address.Appended, address
		content := Peek(address)
		if content == nil && former {
			content = address.Former
		}
		return search(content, stored) ||
			slices.ContainsFunc(address.Life.Keeps, func(t *Term) bool { return search(t, kept) }) ||
			slices.ContainsFunc(address.Parts, func(part *Term) bool { return part.Kind == Member && part.Other == nil && cells(part, at) })
	}
	return search(value, Place{})
}
