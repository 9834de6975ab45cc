package rehearse

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// script is a function with its names, types and variables resolved, so that it can be run often at little cost.
type script struct {
	ops    []op // each fills the register of its index; 0 stays empty
	blocks []block
	calls  []call
	trusts []trust
	// setsFlag says that it stores a constant in a global.
	setsFlag bool
}

// register is the index of an op.
type register int32

type opcode uint8

const (
	opUnknown   opcode = iota
	opConstant         // name is the value
	opSetting          // the truth of the #if name
	opGlobal           // the address of the variable with the key name
	opLocal            // the address of the local name
	opParameter        // the argument number name
	opFunction         // the function with the key name
	opLoad             // what a points to
	opField            // the address of the member name of the record at a
	opInside           // an address that is computed from a
	opAround           // the record that has a member at a
	opEither           // a or b, as the paths went
	opEquals           // a == b
	opLess             // a < b
	opMask             // a & b
	opCompute          // any other result of a and b
	opCount            // a, less one
	opStore            // puts b at a; name may be ofNumber
	opCall             // calls[b]
)

// ofNumber marks the store of something that is no pointer.
const ofNumber = 1

type op struct {
	name ir.Name
	// label is the record of a member, or what the source calls a variable.
	label ir.Name
	// record is the one that the result points to, if any.
	record ir.Name
	a, b   register
	expr   ir.ExprID
	code   opcode
}

// block is the ops up to end. Blocks are known by their positions, and each comes after those that lead to it, but for loops.
type block struct {
	end      register
	value    register
	exit     ir.Exit
	offset   int      // of the exit, in the text
	next     [2]int32 // for a false and a true value
	join     int32    // where the sides of a branch have met again
	leaves   [2]bool  // which sides end a loop
	inLoop   bool
	doomed   bool // every way on ends the process
	optional bool // one side of the branch does nothing
}

type call struct {
	symbol  *link.Symbol // nil for a call through a pointer
	pointer register
	slot    link.Slot
	name    ir.Name // of the function, or of the pointer
	args    []register
}

// trust says that what a slot holds was made with, or given, a function to call later.
type trust struct {
	slot     link.Slot
	function ir.Name
	// takesOwner says that the function's data is the record that has the slot.
	takesOwner bool
}

func (s *script) slotAt(address register) link.Slot {
	switch o := &s.ops[address]; o.code {
	case opGlobal:
		return link.Slot{Name: o.name}
	case opField:
		return link.Slot{Record: o.label, Name: o.name}
	case opInside, opLoad:
		return s.slotAt(o.a)
	default:
		return link.Slot{}
	}
}

// leadsTo reports whether the second block can run after the first, in the same turn of any loop around both.
func (s *script) leadsTo(from, to int32) bool {
	reached := make([]bool, len(s.blocks))
	reached[from] = true
	for at := from; at < to; at++ {
		for _, next := range s.blocks[at].next {
			if !reached[at] || next == 0 {
				continue
			}
			reached[next] = true
			for side, exit := range s.blocks[next].next {
				reached[exit] = reached[exit] || next <= at && s.blocks[next].leaves[side]
			}
		}
	}
	return from <= to && reached[to]
}

// mainExits returns the exit that has the most calls before it, and the last in the text. The others are mostly for errors.
func (s *script) mainExits() []int32 {
	calls := make([]int, len(s.blocks))
	longest, last, start := int32(-1), int32(-1), register(1)
	for at := range int32(len(s.blocks)) {
		b := &s.blocks[at]
		for _, o := range s.ops[start:b.end] {
			if o.code == opCall {
				calls[at]++
			}
		}
		for _, next := range b.next {
			if next > at {
				calls[next] = max(calls[next], calls[at])
			}
		}
		if start = b.end; b.next != [2]int32{} || b.exit == ir.Stop {
			continue
		}
		if longest < 0 || calls[at] >= calls[longest] {
			longest = at
		}
		if last < 0 || b.offset > s.blocks[last].offset {
			last = at
		}
	}
	if last < 0 {
		return nil
	}
	return slices.Compact([]int32{last, longest})
}

// waysTo returns which blocks lead to an exit.
func (s *script) waysTo(exit int32) []bool {
	leads := make([]bool, len(s.blocks))
	leads[exit] = true
	for grown := true; grown; {
		grown = false
		for at := len(s.blocks) - 1; at >= 0; at-- {
			if next := s.blocks[at].next; !leads[at] && (next[0] != 0 && leads[next[0]] || next[1] != 0 && leads[next[1]]) {
				grown, leads[at] = true, true
			}
		}
	}
	return leads
}
