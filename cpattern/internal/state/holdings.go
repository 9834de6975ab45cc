package state

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// Custody is what a path has acquired, and what it has done with its arguments.
type Custody struct {
	// Holdings are shared with clones of the path, so they are replaced and never changed.
	Holdings []Holding
	// Kept and Released are the parameters, one bit each, that the path may have done that to.
	Kept, Released uint32
}

// Holding is a resource or a lock that a call on the path acquired.
type Holding struct {
	Call ir.ExprID
	// Value is 0 for a lock, and for what was left in a variable that has not been read since.
	Value    term.ID
	Resource life.Resource
	Origin   life.Origin
	Fate     life.Fate
	// Proven says that the path has used it, or found it not to be null, so the call did not fail.
	Proven bool
	// Shown says that some path of those joined here has lent it.
	Shown bool
	// Locked says of a descriptor that its file has been locked.
	Locked bool
	// Watched says that paths stay apart while they differ in it.
	Watched bool
	Trail   TrailID
	Tick    int32

	// Home is the expression that it was first stored in, or else Declared is index+1 of that local.
	Home     ir.ExprID
	Declared int32
	// Names is a Bloom filter of the places that it was stored in, by which it is recognized once their values are forgotten.
	Names uint64
	// Owner is the new object or the local record that holds it, or the out-parameter. Field is the atom of the place there.
	Owner term.ID
	Field uint64

	// Loans are the calls, one bit each, that may have kept it. LastLoan is the latest.
	Loans, LastLoan uint64
	// Answer is the result of the call that got the latest loan, which is void if that is among Refusals.
	// Of a lock, Refusals are the results by which it is not taken.
	Answer   term.ID
	Refusals term.ValueSet
	// Result is that of the call which took a lock or filled an out-parameter, and Outcomes the values that it was last known to have.
	Result   term.ID
	Outcomes term.ValueSet
	// Carries are the parameters that were stored in it, and so are kept if it is.
	Carries uint32

	// Key tells apart what one call acquires: a lock by its place. Stem is from the name of the function that took the lock.
	Key, Stem uint64
	// End is the call that released it. EndBlock is where it was released, stored, or given to a callee that keeps it.
	End      ir.ExprID
	EndBlock ir.BlockID
}

// Surrendered is the loan to code that is known to take over what it is given.
const Surrendered uint64 = 1 << 63

// Holdings returns what the path has acquired. The list never changes.
func (v View) Holdings() []Holding { return v.s.Holdings }

// IsBaseless reports whether the path may have contradicted a condition that a bound made it forget.
func (v View) IsBaseless() bool { return v.s.Baseless }

// Succeeds reports whether a path that acquired this may return as a success. A function with no result, and so
// with no failures, fails when its last sign of an error comes after the acquisition.
func (h *Holding) Succeeds(results, failures term.ValueSet, lastError TrailID) bool {
	if failures == (term.ValueSet{}) {
		return lastError <= h.Trail
	}
	return !results.Within(failures)
}

// IsNamed reports whether it may have been stored in the place that has those bits.
func (h *Holding) IsNamed(name uint64) bool { return name != 0 && h.Names&name == name }

func (h *Holding) isSame(other *Holding) bool {
	return h.Call == other.Call && h.Value == other.Value && h.Fate == other.Fate && h.End == other.End && h.Key == other.Key
}

func findHolding(all []Holding, h *Holding) int {
	for i := range all {
		if all[i].isSame(h) {
			return i
		}
	}
	return -1
}

// holdsAllOf reports whether the path holds every watched thing that the other does.
func (s *State) holdsAllOf(other *State) bool {
	for i := range other.Holdings {
		if h := &other.Holdings[i]; h.Watched && h.Fate == life.Held && h.Loans&Surrendered == 0 {
			at := findHolding(s.Holdings, h)
			if at < 0 || s.Holdings[at].Loans&Surrendered != 0 || (s.Holdings[at].Loans == 0) != (h.Loans == 0) ||
				s.Holdings[at].Proven != h.Proven || s.Holdings[at].Outcomes != h.Outcomes {
				return false
			}
		}
	}
	return true
}

func (j *Joiner) differInHoldings(x, y *State) bool {
	return len(x.Holdings)+len(y.Holdings) > 0 && j.space.Watching && (!x.holdsAllOf(y) || !y.holdsAllOf(x))
}

// joinCustody keeps all that either path may hold, but of what is watched only that which both do.
func (c *Custody) joinCustody(other *Custody, buffer *[]Holding, shelf *Shelf) {
	c.Kept, c.Released = c.Kept|other.Kept, c.Released|other.Released
	if isShared := len(c.Holdings) == len(other.Holdings) && len(c.Holdings) > 0 && &c.Holdings[0] == &other.Holdings[0]; isShared || slices.Equal(c.Holdings, other.Holdings) {
		return
	}
	joined := (*buffer)[:0]
	for i := range c.Holdings {
		h := &c.Holdings[i]
		if at := findHolding(other.Holdings, h); at >= 0 {
			joined = append(joined, *h)
			joined[len(joined)-1].join(&other.Holdings[at])
		} else if !h.Watched || h.Fate != life.Held {
			joined = append(joined, *h)
		}
	}
	for i := range other.Holdings {
		if h := &other.Holdings[i]; findHolding(c.Holdings, h) < 0 && (!h.Watched || h.Fate != life.Held) {
			joined = append(joined, *h)
		}
	}
	// Most joins change nothing, and so need no list of their own.
	if *buffer = joined; !slices.Equal(joined, c.Holdings) {
		c.Holdings = shelf.Copy(joined)
	}
}

func (h *Holding) join(other *Holding) {
	h.Names, h.Field, h.Shown = h.Names|other.Names, h.Field|other.Field, h.Shown || other.Shown || h.Loans|other.Loans != 0
	h.Outcomes, h.Carries, h.Locked = h.Outcomes.Union(other.Outcomes), h.Carries|other.Carries, h.Locked || other.Locked
	if h.Answer != other.Answer {
		h.Answer = 0
	}
	if h.Watched || h.Fate != life.Held {
		h.Loans, h.LastLoan, h.Proven = h.Loans|other.Loans, h.LastLoan|other.LastLoan, h.Proven && other.Proven
	} else {
		h.Loans, h.Proven = h.Loans&other.Loans, h.Proven || other.Proven
	}
	switch {
	case h.Owner == 0:
		h.Owner = other.Owner
	case other.Owner != 0 && other.Owner != h.Owner && h.Watched:
		h.Loans |= Surrendered
	}
}

// Shelf is room for the holdings of one function's paths, which are copied at each change.
type Shelf []Holding

// Copy returns a copy of the list, with room for one more. It lasts until the shelf is emptied.
func (s *Shelf) Copy(list []Holding) []Holding {
	const shelfSize = 2048
	if len(*s)+len(list) >= cap(*s) {
		*s = make(Shelf, 0, max(shelfSize, len(list)+1))
	}
	start := len(*s)
	*s = append(append(*s, list...), Holding{})
	return (*s)[start : start+len(list) : len(*s)]
}
