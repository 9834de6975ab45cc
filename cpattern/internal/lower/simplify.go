package lower

import "github.com/teardownlint/teardown/cpattern/internal/ir"

// simplify returns the function's code without unreachable blocks, empty
// blocks, and jumps to a block that nothing else leads to.
func (f *function) simplify() ([]ir.ExprID, []ir.Block) {
	entries := f.countEntries()
	follows := func(b *ir.Block) bool { return b.Exit == ir.Jump && entries[b.Then] == 1 }
	numbers := make([]ir.BlockID, len(f.blocks))
	for _, id := range f.started {
		if entries[id] == 0 {
			numbers[id] = noBlock
		} else if b := &f.blocks[id]; follows(b) {
			numbers[b.Then] = noBlock
		}
	}
	count, statementCount := ir.BlockID(0), int32(0)
	for _, id := range f.started {
		if entries[id] > 0 {
			statementCount += f.blocks[id].End - f.blocks[id].First
		}
		if numbers[id] != noBlock {
			numbers[id] = count
			count++
		}
	}
	var statements []ir.ExprID
	if statementCount > 0 {
		statements = make([]ir.ExprID, 0, statementCount)
	}
	blocks := make([]ir.Block, 0, count)
	for _, id := range f.started {
		if numbers[id] == noBlock {
			continue
		}
		first, b := int32(len(statements)), f.blocks[id]
		for statements = append(statements, f.statements[b.First:b.End]...); follows(&b); {
			b = f.blocks[b.Then]
			statements = append(statements, f.statements[b.First:b.End]...)
		}
		b.First, b.End, b.Then, b.Else = first, int32(len(statements)), numbers[b.Then], numbers[b.Else]
		blocks = append(blocks, b)
	}
	return statements, blocks
}

// countEntries points each exit past empty blocks, and counts the ways into each block.
func (f *function) countEntries() []int32 {
	entries := make([]int32, len(f.blocks))
	entries[0] = 1
	pending := []ir.BlockID{0}
	enter := func(id ir.BlockID) {
		if entries[id]++; entries[id] == 1 {
			pending = append(pending, id)
		}
	}
	for len(pending) > 0 {
		b := &f.blocks[pending[len(pending)-1]]
		pending = pending[:len(pending)-1]
		if b.Exit == ir.Return || b.Exit == ir.Stop {
			continue
		}
		b.Then = f.skipEmpty(b.Then)
		if b.Exit == ir.Branch {
			if b.Else = f.skipEmpty(b.Else); b.Else == b.Then && f.pool.Exprs[b.Value].Op == ir.OpConfig {
				*b = ir.Block{First: b.First, End: b.End, Exit: ir.Jump, Then: b.Then}
			} else {
				enter(b.Else)
			}
		}
		enter(b.Then)
	}
	return entries
}

func (f *function) skipEmpty(id ir.BlockID) ir.BlockID {
	isEmpty := func(b *ir.Block) bool { return b.Exit == ir.Jump && b.First == b.End }
	last, steps := id, 0
	for ; isEmpty(&f.blocks[last]) && f.blocks[last].Then != last && steps < len(f.blocks); steps++ {
		last = f.blocks[last].Then
	}
	if steps == len(f.blocks) { // an empty loop, which becomes one block
		f.blocks[last].Then = last
	}
	for id != last && isEmpty(&f.blocks[id]) { // so that the chain is walked once
		id, f.blocks[id].Then = f.blocks[id].Then, last
	}
	return last
}
