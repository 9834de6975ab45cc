package timeline

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
)

// set has a bit for each global that is released anywhere. It is never changed once it is shared, and nil is empty.
type set []uint64

func (x set) has(bit int) bool { return x != nil && x[bit/64]&(1<<(bit%64)) != 0 }

func (x set) covers(y set) bool {
	if len(y) == 0 || len(x) > 0 && &x[0] == &y[0] {
		return true
	}
	for i, word := range y {
		if len(x) == 0 || word&^x[i] != 0 {
			return false
		}
	}
	return true
}

// union returns one of the two whenever it can.
func (x set) union(y set) set {
	if x.covers(y) {
		return x
	} else if y.covers(x) {
		return y
	}
	both := slices.Clone(x)
	for i, word := range y {
		both[i] |= word
	}
	return both
}

// filter returns the members of x that are in y, or with a false in, that are not.
func (x set) filter(y set, in bool) (kept set) {
	for i, word := range x {
		var other uint64
		if y != nil {
			other = y[i]
		}
		if !in {
			other = ^other
		}
		if word&other != 0 {
			if kept == nil {
				kept = make(set, len(x))
			}
			kept[i] = word & other
		}
	}
	return kept
}

// sets says which globals each function may release, and which it may use.
type sets struct {
	program *link.Program
	globals []ir.Name
	bits    map[ir.Name]int
	// libraries are used by functions that do not mention them.
	libraries set
	// own and released are as Program.Functions. The first leaves out callees.
	own, released []set
	used          []*node // as Program.Functions too, made on demand
	nodes         map[any]*node
	stack         []*node
}

func newSets(in Input, bonds []summary.Bond) *sets {
	functions := in.Program.Functions
	s := &sets{program: in.Program, bits: map[ir.Name]int{}, own: make([]set, len(functions)), released: make([]set, len(functions)), used: make([]*node, len(functions)), nodes: map[any]*node{}}
	ended := make([][]ir.Name, len(functions))
	for _, function := range in.Notable {
		for _, e := range in.Logs(function).Ended {
			ended[function.Order] = append(ended[function.Order], e.Slot.Name)
		}
	}
	children := map[ir.Name][]ir.Name{}
	for _, bond := range bonds {
		children[bond.Parent.Global] = append(children[bond.Parent.Global], bond.Child.Global)
	}
	for i, function := range functions {
		ended[i] = append(ended[i], function.Cleared...)
		for _, global := range ended[i] {
			ended[i] = append(ended[i], children[global]...)
		}
		for _, global := range ended[i] {
			if _, known := s.bits[global]; !known {
				s.bits[global], s.globals = len(s.globals), append(s.globals, global)
			}
		}
	}
	s.libraries = s.of(slices.DeleteFunc(slices.Clone(s.globals), func(key ir.Name) bool { return !in.Program.IsLibrary(key) }))
	for i := 0; i < len(functions) && len(s.globals) > 0; i++ {
		s.own[i] = s.of(ended[i])
		s.released[i] = s.own[i]
		for _, callee := range in.Program.SureCallees(functions[i]) {
			s.released[i] = s.released[i].union(s.released[callee.Order])
		}
	}
	return s
}

func (s *sets) of(globals []ir.Name) (members set) {
	for _, global := range globals {
		if bit, known := s.bits[global]; known {
			if members == nil {
				members = make(set, len(s.globals)/64+1)
			}
			members[bit/64] |= 1 << (bit % 64)
		}
	}
	return members
}

func (s *sets) has(members set, global ir.Name) bool {
	bit, known := s.bits[global]
	return known && members.has(bit)
}

func (s *sets) each(members set) iter.Seq[ir.Name] {
	return func(yield func(ir.Name) bool) {
		for i, word := range members {
			for ; word != 0; word &= word - 1 {
				if !yield(s.globals[64*i+bits.TrailingZeros64(word)]) {
					return
				}
			}
		}
	}
}

func (s *sets) releases(function *link.Function) set { return s.released[function.Order] }

func (s *sets) uses(function *link.Function) set {
	if s.used[function.Order] == nil {
		s.used[function.Order] = s.visit(function)
	}
	return s.used[function.Order].uses
}

// node is a function, a class of them, or an occasion on which a library calls back.
type node struct {
	uses set
	// low is the lowest place on the stack that it leads to, until its cycle is complete.
	low  int
	done bool
}

// visit works out a node's set on demand. The members of a cycle share one.
func (s *sets) visit(key any) *node {
	if n := s.nodes[key]; n != nil {
		return n
	}
	place := len(s.stack)
	n := &node{low: place}
	s.nodes[key], s.stack = n, append(s.stack, n)
	merge := func(key any) {
		next := s.visit(key)
		if n.uses = n.uses.union(next.uses); !next.done {
			n.low = min(n.low, next.low)
		}
	}
	var functions []*link.Function
	switch key := key.(type) {
	case *link.Function:
		n.uses, functions = s.libraries.union(s.of(key.Globals)), slices.Concat(key.Named())
		for _, class := range key.Dispatched() {
			merge(class)
		}
		for _, wake := range key.Wakes {
			merge(wake.Occasion)
		}
	case *link.Class:
		functions = key.Functions
	case ir.Name:
		functions = s.program.Callbacks(key)
	}
	for _, function := range functions {
		merge(function)
	}
	if n.low == place {
		for _, member := range s.stack[place:] {
			member.uses, member.done = n.uses, true
		}
		s.stack = s.stack[:place]
	}
	return n
}
