// Package term holds symbolic values, their algebra and sets of integers. It knows neither paths nor calls.
package term

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// ID names a symbolic value. Equal terms have one id, so all the paths of a function share them.
type ID int32

// Kind is the form of a term. Those from Load on have operands.
type Kind uint8

const (
	None      Kind = iota
	Const          // Value; B tells apart nulls that were made at different sites
	Param          // the entry value of the parameter Value
	Global         // the address of the global whose key is Value
	Local          // the address of the local Value
	Function       // the address of the function whose key is Value
	String         // the address of the literal Value
	Symbol         // an undefined macro or, as Op says, the truth of an #if or a sizeof
	Fresh          // an unknown value; Value and B tell them apart
	Load           // what the address A held: at entry, or after it was overwritten as a whole by B
	Field          // the address of the member Value of the record at A
	Container      // the address of the record whose member Value is at A
	Element        // the address of the element B of the array at A
	Fill           // a key for everything at and after the address A
	Offset         // A + Value
	Operation      // A Op B
	Applied        // a key for the call of the function pointer A, with B as its argument number Value
)

// Node is the structure of a term.
type Node struct {
	Value int64
	Operands
	Kind Kind
	Op   ir.Op
}

// Operands are apart so that a Node has four fields, which is the most that the compiler keeps in registers.
type Operands struct{ A, B ID }

// Flags are what is known of a term on every path.
type Flags uint32

const (
	// These pass from operands to the terms made of them.
	Internal Flags = 1 << iota // not a function of the entry state alone
	OfParam
	OfGlobal
	Blurred // a value that unknown code or a join made us forget

	Unset    // never initialized
	Acquired // a new resource
	ZeroFill // the null that zeroed memory holds
	Cleared  // the null that replaced a released pointer
	Wiped    // the null that memset wrote over a pointer
	NotFirst // a member that does not start its record
	Failure  // the result of a call that failed
	HasMembers
	Indexed  // it is used as an array
	Written  // a global address that is among those that the function is known to write
	Count    // what a call says is left of a reference count
	Forked   // the result of fork
	AskedOf  // unknown code is asked about it in a condition, which may be a test for null
	Overlaid // a member of a union
	Examined // a branch of this function asks about it
	Tested   // by more than an assertion, which protects nothing
	ToRecord // it is held as a pointer to a record which is not const
	OnceNew  // a join forgot it, but on one side it was what a call had made
	Sole     // a new object with a reference count, that nothing can have taken a reference to
	Success  // what a library's call returns when it works, if that is more than one number
	Counter  // what a loop has counted up to
	Screened // a callee that accepts null has been given it, and its answer was kept
	ListEnd  // a loop took it for the end of a list, only because later turns are not followed
	NoGlobal // a library's answer about values that owe nothing to a global
	Length   // it is never negative, which needs no fact that would keep paths apart

	inherited = Internal | OfParam | OfGlobal | Blurred
)

// Lists are those in which any path has had a term. Most terms are in few, and so need no search.
type Lists uint8

const (
	InCells Lists = 1 << iota // as an address
	InFacts
	InMarks
	LeadsToMarks // it is in marks, or on the access path of a term that is
	LoadListed   // something that this address has held is in facts or marks
	BlankFill    // a part of this object has been zeroed or left unset as a whole
)

// Term is a Node with all that is worked out about it. What is read most comes first, to lie in one cache line.
type Term struct {
	Node
	Flags    Flags
	Loads    uint8 // pointers followed from the root
	Size     uint8
	Resource life.Resource // of an acquired value
	Lists    Lists

	Object ID // the pointer that this address is an offset of
	Fill   ID // its Fill, once made
	// FirstCell and LastCell bound the addresses that are made from it, and that any path has stored to.
	FirstCell, LastCell ID

	Atoms uint64    // the names under which conditions may test it
	Path  ir.Name   // the access path, without indexes, when it starts at a global
	Slot  link.Slot // of a member's address: the member; of a value: where it was last stored

	Site              trace.SiteID // where it was acquired, declared or made null
	MixedAt           int32        // the tick of the last forced join that lost how it relates to other values
	loaded, forgotten ID           // the Load and the Forgotten last made of it

	Needs [life.AccessKinds]int16 // index+1 in the function's needs

	WritersSeen int32
	Writers     uint64 // which of the function's writers may write at this address

	_ [8]byte // to two whole cache lines, so that no term straddles a third
}

func (t *Term) Is(flags Flags) bool { return t.Flags&flags != 0 }

// FromEntry reports whether the term means something to callers.
func (t *Term) FromEntry() bool { return t.Flags&Internal == 0 }

// IsInterior reports whether the term is an address computed from another.
func (n *Node) IsInterior() bool { return n.Kind >= Field && n.Kind <= Fill }

// LocalAddress returns the address of a local. Those are the first terms of every function.
func LocalAddress(local ir.ExprID) ID { return ID(local) + 1 }

// MayBeNew reports whether, on some path, the value is one that a call in this function gave.
func (t *Term) MayBeNew() bool { return t.Kind == Fresh && (!t.Is(Blurred) || t.Is(OnceNew)) }
