package state

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/model"
)

type statePoint struct {
	context int
	at      ssa.Instruction
}

// IsNewAtBlock records the state in which a path enters a block, and reports whether no other has done so in it.
// Coming round again is a new state, since the first test of a loop may have been known to hold.
func (s *State) IsNewAtBlock(f *Frame, block *ssa.BasicBlock, repeats bool) bool {
	return s.isNew(f, block, block.Instrs[0], hashSlots(f, f.Info.Of(block).Live)+bit(repeats))
}

// IsNewAfter does the same where the paths through an inlined closure come back with their results.
func (s *State) IsNewAfter(f *Frame, block *ssa.BasicBlock, site ssa.Instruction, results []*Term) bool {
	hash := hashFrame(f, block)
	for _, result := range results {
		hash = mix(hash, hashTerm(result))
	}
	return s.isNew(f, block, site, mix(hash, 1))
}

// isNew records the state at a point where paths meet. Two paths are the same there
// if they agree on the handles, and on the values that later tests look at.
func (s *State) isNew(f *Frame, block *ssa.BasicBlock, at ssa.Instruction, hash uint64) bool {
	hash = mix(hash, f.outer+uint64(s.Now.Turns))
	hash += hashHeld(s.Now.Held)
	var events uint64
	for _, closed := range s.Now.Closings {
		t := closed.Term
		if t.Life.Closed.Is(closed) && (f.Caller != nil || t.Kind == Loaded || t.Path != "" || t.LastUse >= f.Info.Order[block.Index]) {
			events += mix(uint64(closed.Pos), bit(closed.Perhaps)+hashOrigin(t)<<1)
		}
	}
	for _, ended := range s.Now.Ended {
		if t := ended.Term; ended.Kind == model.Pooled && t.Life.Ended == ended && (f.Caller != nil || t.Path != "" || t.LastUse >= f.Info.Order[block.Index]) {
			events += mix(uint64(ended.Pos), 6)
		}
	}
	events += bit(s.Now.Collected)<<32 + bit(len(s.Now.Handed) > 0)<<33
	for _, call := range s.Now.Defers {
		events |= 1 << 63
		if call.Matters {
			hash ^= mix(uint64(call.Instruction.Pos()), 1)
		}
	}
	for _, writer := range s.Now.Writers {
		events += mix(uint64(writer.Pos), 2+bit(writer.Life.Dirty))
	}
	for _, raw := range s.Now.Unkept {
		if !raw.Kept && !raw.Withheld && !raw.ByParent {
			events ^= mix(uint64(raw.Pos), 4)
		}
	}
	for _, hook := range s.Now.Hooks {
		events += mix(uint64(hook.Pos), 5)
	}
	hash = mix(mix(hash, events), uint64(len(s.Now.Staged)<<24+len(s.Now.Poisons)+len(s.Now.Loans)<<8+s.Now.Apart<<16))
	point := statePoint{f.context, at}
	known := s.states[point]
	if slices.Contains(known, hash) {
		return false
	}
	if len(known) >= s.Bounds.States {
		s.Truncated = true
		return false
	}
	s.states[point] = append(known, hash)
	return true
}

// hashFrame hashes the watched values of a frame that is in the middle of block.
func hashFrame(f *Frame, block *ssa.BasicBlock) uint64 {
	hash := f.outer
	for _, value := range f.Info.Watched {
		if slot := f.Info.Slots[value]; f.slots[slot] != nil && f.Info.LastUse[slot] >= f.Info.Order[block.Index] {
			hash = mix(hash, hashSlot(f, slot))
		}
	}
	return hash
}

func hashSlots(f *Frame, slots []int) uint64 {
	var hash uint64
	for _, slot := range slots {
		if f.slots[slot] != nil {
			hash = mix(hash, hashSlot(f, slot))
		}
	}
	return hash
}

func hashSlot(f *Frame, slot int) uint64 {
	t := f.slots[slot]
	if !f.Info.Choices[slot] {
		return hashTerm(t)
	}
	if t.Kind == Allocation && t.Content != nil {
		return mix(hashTerm(t), hashOrigin(t.Content))
	}
	return mix(hashTerm(t), hashOrigin(t))
}

// hashOrigin tells handles apart by where they come from, since each path makes its own terms for them.
func hashOrigin(t *Term) uint64 {
	t = t.Unbox()
	hash := mix(uint64(t.Pos), uint64(t.Index))
	for _, letter := range t.Name {
		hash = mix(hash, uint64(letter))
	}
	if t.Kind == Loaded || t.Kind == Member {
		return mix(hash, hashOrigin(t.Base))
	}
	return hash
}

func hashTerm(t *Term) uint64 {
	if t.Kind == Allocation && t.Content != nil {
		t = t.Content
	} else if t.Kind == Allocation && t.Life.Closed == nil {
		return bit(t.Zeroed && !t.Clobbered) << 1 // a variable that was never assigned
	}
	hash := bit(t.NonZero) | bit(t.IsZero())<<1 | bit(t.Failed())<<2 | bit(t.Unbox().Life.Closed != nil)<<3
	if t.Kind == Closure {
		hash |= uint64(t.Function.Pos()) << 8
	}
	return hash
}

func mix(a, b uint64) uint64 {
	x := (a ^ b*0x9e3779b97f4a7c15 ^ 0x2545f4914f6cdd1d) * 0xbf58476d1ce4e5b9
	return x ^ x>>29
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}
