package state

import (
	"go/token"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
)

// Channel is the kind of resource that close ends.
const Channel model.Kind = "channel"

// Releasing describes a release.
type Releasing struct {
	Kind        model.Kind
	Repeat      model.Repeat
	By          string
	Dynamic     bool
	Owner       bool
	Perhaps     bool // it can silence a finding, but not ground one
	MaySkip     bool // a flag that is out of sight may keep it from happening again
	ThroughFile bool // of a descriptor, by closing the os.File made from it
	Async       bool // by a goroutine, so it may come before or after any use
	OnFailure   bool // made by a callee that failed
	Blamed      bool // the callee has a finding for the hook that it leaves armed
	Whole       bool // the body of the C function shows that it frees the object itself
	Fate        summary.Fate
	Inner       summary.Site
	Guards      []summary.Guard
	Callee      *summary.Function // that made it
}

// Closing is a release that has happened on this path.
type Closing struct {
	Releasing
	Spent     bool // it has a finding, and grounds no other on this path
	Term      *Term
	Pos       token.Pos
	Deferred  bool
	Picked    bool
	OnState   bool  // under a test of a field, or of data that is not followed
	At        int32 // on the clock
	UsedAt    int32 // when the handle was last given to a call that was not deferred
	CountedBy []*ssa.BasicBlock
	Under     []shape.Control // the function's own branches that lead to it
}

// Certain reports whether there is a release that a finding can rest on.
func (c *Closing) Certain() bool { return c != nil && !c.Spent && !c.Perhaps && !c.Owner && !c.Async }

// Crashes reports whether a use afterwards does more than return an error.
func (c *Closing) Crashes() bool { return c.Kind == model.Memory || c.Kind == model.Mapping }

// Weaken turns a release into one that only may have happened.
func (s *State) Weaken(closed *Closing) {
	weakened := *closed
	weakened.Perhaps = true
	s.ChangeLife(closed.Term).Closed = &weakened
}

// Is reports whether c is a release as it was made, or has only been spent since.
func (c *Closing) Is(made *Closing) bool {
	return c == made || c != nil && c.Spent && !c.Perhaps && c.Pos == made.Pos
}

// Spend keeps a release from grounding another finding on this path. Callers still hear of it.
func (s *State) Spend(closed *Closing) {
	spent := *closed
	spent.Spent = true
	s.ChangeLife(closed.Term).Closed = &spent
}

// Using describes a use.
type Using struct {
	Method  string
	Dynamic bool
	Flushes bool
	Racy    bool
	Inner   summary.Site
	Guards  []summary.Guard
}

// Loan is a handle that a goroutine uses, which nothing has waited for yet.
type Loan struct {
	Handle    *Term
	Pos       token.Pos
	Use       summary.Use
	At        int32
	Block     *ssa.BasicBlock
	Silent    bool  // the goroutine tells nobody of its end
	Inherited bool  // a callee has started it
	GaveUp    *Term // if set, the loan stands only where this is true
}

// Hooking is a call of SetFinalizer or AddCleanup, direct or through a wrapper.
type Hooking struct {
	Object, Function, Argument *Term               // the last two may be unknown
	Site                       ssa.CallInstruction // unless a callee makes it
	Pos                        token.Pos
	Inner                      summary.Site
	Cleanup                    bool
	Certain                    bool
	Unconditional              bool
	Inherited                  bool // set by the callee that made the object
	Frees                      bool
	Blamed                     bool // the callee that set it has a finding for it
	Effects                    *summary.Function
	ArgumentCell               *Term
}

// RawUse is a use of a raw handle, which is safe if any path goes on to use its owner.
type RawUse struct {
	Owner    *Term
	Name     string // of Owner, which tells the uses at one position apart
	Pos      token.Pos
	Inner    summary.Site
	Actor    Actor
	Doubts   doubt.Set // those in force
	Withheld bool      // by them, so it neither keeps paths apart nor reaches a summary
	Kept     bool
	Moved    bool // the way to it from its root has been written to
}

// PendingUse is a RawUse on the current path.
type PendingUse struct {
	*RawUse
	Object   *Term
	ByParent bool // Object is not the owner, but holds it
}

// Child is a C object that a call made from something that the collector can free.
type Child struct {
	Handle, Parent *Term
	Keeper         *Term // in place of Handle, an existing object whose handle has been made to point to that of Parent
	Function       string
	Pos            token.Pos
	Created        bool // as opposed to looked up
	Listed         bool // the C table says that it depends on the parent
}

// HandleAddress is the address of a local cgo.Handle that was given to C.
type HandleAddress struct {
	Variable, Handle *Term
	Pos              token.Pos
	Registers        bool // the name of the function says that C keeps it
}

// Sharing is a call of os.NewFile or File.Fd, after which a file and a number stand for one descriptor.
type Sharing struct {
	File, Descriptor *Term
	Pos              token.Pos
	NewFile          bool
}
