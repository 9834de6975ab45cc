package state

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/cfg"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// collector finds the leaves that a path can still reach.
type collector struct {
	terms  *term.Table
	live   cfg.Bitset
	result term.ID // the last of the locals' addresses

	// reached holds, for each leaf, the last pass that got to it.
	reached   []int64
	pass      int64
	unreached []int32 // indexes of cells
}

// Collect drops what the path can no longer reach, given the locals that are live. With nil, only the result is.
func (s *State) Collect(live cfg.Bitset) {
	c := &s.space.collector
	c.start(s.space, live)
	if c.follow(s.Cells); len(c.unreached) > 0 {
		s.Cells = without(s.Cells, c.unreached)
	}
	s.Facts = slices.DeleteFunc(s.Facts, func(f Fact) bool { return !c.isLive(f.Term) })
	s.deleteMarks(func(m *Mark) bool {
		return m.Holder == 0 && !c.isLive(m.Term) || m.Certainty == life.Perhaps && m.Status != life.Dropped && m.Status != life.Destroyed && !m.Attempted && !s.terms.At(m.Term).FromEntry()
	})
	s.Ties = slices.DeleteFunc(s.Ties, func(t Tie) bool { return !c.isLive(t.Child) || !c.isLive(t.Parent) })
}

func (c *collector) start(space *Space, live cfg.Bitset) {
	c.terms, c.live, c.result = space.terms, live, space.ResultAddress()
	if missing := c.terms.Len() - len(c.reached); missing > 0 {
		c.reached = append(c.reached, make([]int64, missing)...)
	}
	c.pass++
	c.reached[0], c.reached[c.result] = c.pass, c.pass
}

// follow reaches the values of the cells whose addresses are live, and lists the other cells.
func (c *collector) follow(cells []Cell) {
	c.unreached = c.unreached[:0]
	for i, cell := range cells {
		if leaf := c.terms.Leaf(cell.Address); c.reached[leaf] == c.pass || c.isRoot(leaf) {
			c.reach(cell.Value)
		} else {
			c.unreached = append(c.unreached, int32(i))
		}
	}
	for before := len(cells); len(c.unreached) < before; {
		before = len(c.unreached)
		c.unreached = slices.DeleteFunc(c.unreached, func(i int32) bool {
			isLive := c.isLive(cells[i].Address)
			if isLive {
				c.reach(cells[i].Value)
			}
			return isLive
		})
	}
}

func (c *collector) isLive(id term.ID) bool {
	leaf := c.terms.Leaf(id)
	return c.reached[leaf] == c.pass || c.isRoot(leaf)
}

// isRoot reports whether the leaf is a local that is read later, or the answer of a call that may be repeated.
func (c *collector) isRoot(leaf term.ID) bool {
	if leaf < c.result {
		return c.live != nil && c.live.Has(int64(leaf-term.LocalAddress(0)))
	}
	return c.live != nil && c.terms.At(leaf).Op == ir.OpCall
}

// reach spares the address of a local that outlasts its function.
func (c *collector) reach(value term.ID) {
	if leaf := c.terms.Leaf(value); c.live != nil || leaf > c.result || c.terms.ObjectOf(value) != leaf {
		c.reached[leaf] = c.pass
	}
}

// without removes the cells at the sorted indexes, of which there is at least one.
func without(cells []Cell, indexes []int32) []Cell {
	kept := cells[:indexes[0]]
	for i, index := range indexes[1:] {
		kept = append(kept, cells[indexes[i]+1:index]...)
	}
	return append(kept, cells[indexes[len(indexes)-1]+1:]...)
}
