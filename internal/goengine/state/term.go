package state

import (
	"go/token"
	"go/types"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
)

// Kind is the sort of a term.
type Kind uint8

// The kinds.
const (
	Opaque     Kind = iota // a parameter, a result, or anything else that is not looked into
	Constant               // nil and false are 0, and true is 1
	Allocation             // a variable, or the result of new or make
	Global                 // the address of a package-level variable
	Member                 // the address of a field or element of Base
	Loaded                 // what the address Base held when it was first read
	Box                    // an interface that holds Base
	Closure                // Function, with Items bound
	Tuple                  // Items
	Equality               // Base == Other
	Ordering               // Base < Other
	Negation               // !Base
	Length                 // len(Base)
)

// Term is an abstract value. Variables and fields point at terms, so aliases need no rules of their own.
// Only its Facts depend on the path. They change through the trail, which lets a path be taken back.
type Term struct {
	Kind        Kind
	Stale       bool // read after unknown code could have changed it
	OfState     bool // computed from a field of an entry value
	Received    bool // from a channel
	PlainError  bool // made by errors.New or fmt.Errorf
	FromC       bool // returned by a C function
	Sealed      bool // a box through which nothing can be closed or flushed
	Appended    bool // returned by append
	Partial     bool // it is nil only with some of the errors of FailsWith
	Count       int8 // the length of a slice that was made from known elements
	Index       int32
	LastUse     int32 // the last block, in reverse postorder, that can name it
	BornAt      int32 // when a call returned it, or it was first read
	seen        int32
	Pos         token.Pos // with index, the call that gave it
	Value       int64
	Name        string       // of a member, parameter or variable
	Path        summary.Path // set if it can be reached from a parameter on entry
	Type        types.Type
	Dynamic     string // its dynamic type, by name, if a summary gave it
	Base, Other *Term
	Initial     *Term // what an address held on entry
	FailsWith   *Term // the error with which it is nil
	Implies     *Term // an error or an interface that is set if this is true
	Giver       *Term // the object whose getter returned this file
	Extends     *Term // a slice that starts where this one does, unless append has had to move it
	Function    *ssa.Function
	Items       []*Term
	Parts       []*Term // the members, comparisons and length made from it so far
	Facts
}

// Facts are what one path knows of a term.
type Facts struct {
	Content   *Term // of an address
	Former    *Term // what was stored there before unknown code ran
	Equals    *Term
	Life      *Lifecycle
	StoredAt  int32
	ActiveAt  int32 // when it was last given to a call
	NonZero   bool
	Derefed   bool
	Written   bool
	Zeroed    bool
	Clobbered bool
	Volatile  bool // a closure out of sight writes it
	Matched   bool // an error that was found to be a particular one
	Used      bool
	Drained   bool // read to its end
}

// Lifecycle is the part of the state that only handles and their holders have. It is copied on write.
type Lifecycle struct {
	Closed    *Closing
	Poisoned  *Closing // for an address: the Close that stored its content
	Wraps     *Term
	Adopts    *Term
	RawOf     *Term // the object whose descriptor or address this is
	File      *Term // the os.File that was made from this descriptor
	Named     *Term // the path with which a file was created
	Keeps     []*Term
	Pipes     []*Term // of a command, which its Wait closes
	LinkedAt  summary.Site
	Buffers   model.Buffering
	Inert     bool // its Close does nothing
	Dirty     bool
	Unended   bool // flushed, but without the trailer that its format needs
	Hook      *Hooking
	Disarmed  bool
	CopiedAt  token.Pos
	PinnedAt  token.Pos
	LentAt    token.Pos
	GivenAway bool
	Taken     bool // file was made by a callee
	Inferred  bool // buffers is a guess from the signature of its constructor

	Leases     []Lease
	Ended      *Closing // of what it has lent
	Stepped    *Closing // its last step
	Lends      bool
	ReplacedAt int32 // when it was overwritten as a whole, which leaves what it had lent to the borrowers
	Rewound    bool  // it is a buffer whose next write overwrites what it has lent
}

// NoLifecycle is shared by the terms to which nothing has happened.
var NoLifecycle = new(Lifecycle)

// NewTerm returns a term of which nothing is known.
func (s *State) NewTerm(kind Kind, typ types.Type) *Term {
	return &Term{Kind: kind, Type: typ, Facts: Facts{Life: NoLifecycle}}
}

// Unknown returns a value of which not even the type is known.
func (s *State) Unknown() *Term { return s.NewTerm(Opaque, nil) }

// NonNil returns a term that is not nil on any path.
func (s *State) NonNil(kind Kind, typ types.Type) *Term {
	t := s.NewTerm(kind, typ)
	t.NonZero = true
	return t
}

// Constant returns the one term for a value.
func (s *State) Constant(value int64) *Term {
	t := s.constants[value]
	if t == nil {
		t = s.NewTerm(Constant, nil)
		t.Value, t.Equals, t.NonZero = value, t, value != 0
		s.constants[value] = t
	}
	return t
}

// Boolean returns the constant for a truth value.
func (s *State) Boolean(value bool) *Term {
	if value {
		return s.Constant(1)
	}
	return s.Constant(0)
}

// FromState returns an unknown value that depends on the fields of an entry value.
func (s *State) FromState() *Term {
	t := s.Unknown()
	t.OfState = true
	return t
}

// FromChannel returns a value that is received.
func (s *State) FromChannel() *Term {
	t := s.FromState()
	t.Received = true
	return t
}

// Pack returns the results of a call as one value.
func (s *State) Pack(results []*Term) *Term {
	if len(results) == 1 {
		return results[0]
	}
	packed := s.NewTerm(Tuple, nil)
	packed.Items = results
	return packed
}

// Member returns the address of a field or constant element of t.
func (s *State) Member(t *Term, name string) *Term {
	t = t.Unbox()
	for _, part := range t.Parts {
		if part.Kind == Member && part.Name == name && part.Other == nil {
			return part
		}
	}
	part := s.NonNil(Member, nil)
	part.Base, part.Name, part.Stale = t, name, t.Stale
	if t.Path != "" {
		part.Path = t.Path + "." + summary.Path(name)
	}
	if t.Kind != Constant {
		t.Parts = append(t.Parts, part)
	}
	return part
}

// Derive returns the one term of a kind that is made from t and other.
func (s *State) Derive(kind Kind, t, other *Term) *Term {
	for _, part := range t.Parts {
		if part.Kind == kind && part.Other == other {
			return part
		}
	}
	part := s.NewTerm(kind, nil)
	part.Base, part.Other = t, other
	part.OfState = t.OfState || other != nil && other.OfState
	t.Parts = append(t.Parts, part)
	return part
}

// Element returns the address of an element.
func (s *State) Element(array, index *Term) *Term {
	if index.Kind == Constant {
		return s.Member(array, "["+strconv.FormatInt(index.Value, 10)+"]")
	}
	s.ForgetElements(array)
	address := s.Derive(Member, array, index)
	address.Name, address.NonZero = "[i]", true
	return address
}
