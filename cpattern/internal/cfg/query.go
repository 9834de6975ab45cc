package cfg

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

func (g *Graph) First(number int) int32 { return g.Blocks[g.Loops[number].Header].Position }

func (g *Graph) LoopHolds(number int, id ir.BlockID) bool {
	position := g.Blocks[id].Position
	return g.Blocks[g.Loops[number].Header].Position <= position && position <= g.Loops[number].Last
}

// LeavesLoop reports whether one side of the block's branch ends a loop.
func (g *Graph) LeavesLoop(id ir.BlockID) bool {
	block := &g.Body.Blocks[id]
	for number := range g.Loops {
		if g.LoopHolds(number, id) && (!g.LoopHolds(number, block.Then) || !g.LoopHolds(number, block.Else)) {
			return true
		}
	}
	return false
}

// LoopTestedBy returns the loop whose condition the block is part of, or -1.
func (g *Graph) LoopTestedBy(id ir.BlockID) int {
	for ; len(g.Statements(id)) == 0; id = g.Predecessors(id)[0] {
		if info := &g.Blocks[id]; info.Heads != 0 || info.depth == 0 || len(g.Predecessors(id)) != 1 {
			return int(info.Heads - 1)
		}
	}
	return -1
}

// OnlyJumps reports whether the block is a goto, which leaves a loop because something went wrong.
func (g *Graph) OnlyJumps(id ir.BlockID) bool {
	return g.Body.Blocks[id].Exit == ir.Goto && len(g.Predecessors(id)) == 1 && g.Blocks[g.Predecessors(id)[0]].Heads == 0
}

// leadsTo reports whether there is a way between the blocks that repeats no loop around the second.
func (g *Graph) leadsTo(from, to ir.BlockID) bool {
	reached := map[ir.BlockID]bool{from: true}
	for position := g.Blocks[from].Position; position < g.Blocks[to].Position; position++ {
		if id := g.Order[position]; reached[id] {
			next, count := Successors(&g.Body.Blocks[id])
			for _, successor := range next[:count] {
				reached[successor] = true
				if number := g.Blocks[successor].Heads; number != 0 && g.Loops[number-1].Last < g.Blocks[to].Position {
					reached[g.Body.Blocks[successor].Else] = true
				}
			}
		}
	}
	return reached[to] && g.Blocks[from].Position <= g.Blocks[to].Position
}

// Aborts reports whether the block does nothing but end the process, as a failed assertion does.
func (g *Graph) Aborts(id ir.BlockID) bool {
	statements := g.Statements(id)
	if len(statements) != 1 {
		return len(statements) == 0 && g.Body.Blocks[id].Exit == ir.Stop
	}
	return g.IsAssertion(g.code.Uncast(statements[0]))
}

// IsAssertion reports whether the expression is a macro's call of a function that does not return.
func (g *Graph) IsAssertion(id ir.ExprID) bool {
	e := g.code.Expr(id)
	if e.Op != ir.OpCall || e.Flags&ir.FromMacro == 0 {
		return false
	}
	symbol := g.code.Symbol(g.code.Callee(e))
	return symbol != nil && (symbol.NoReturn || symbol.Model != nil && symbol.Model.NoReturn)
}

// Decides reports whether a block is reached only because the branch of another went the way it did.
func (g *Graph) Decides(branch ir.BlockID, taken bool, reached ir.BlockID) bool {
	other := g.Body.Blocks[branch].Then
	if taken {
		other = g.Body.Blocks[branch].Else
	}
	// A side that only starts the next turn skips the rest of this one.
	if loop := int(g.Blocks[other].Heads - 1); loop >= 0 && g.LoopHolds(loop, branch) && g.LoopHolds(loop, reached) && g.Blocks[branch].Position < g.Blocks[reached].Position {
		return true
	}
	return !g.leadsTo(other, reached) && !g.Aborts(other)
}

// Sets reports whether the block assigns the local, or takes its address.
func (g *Graph) Sets(id ir.BlockID, local ir.ExprID) bool {
	found := false
	var scan func(ir.ExprID)
	scan = func(expr ir.ExprID) {
		e := g.code.Expr(expr)
		if e.Op == ir.OpAssign || e.Op == ir.OpAddr {
			target := g.code.Expr(e.X)
			found = found || target.Op == ir.OpLocal && target.X == local
		}
		found = found || e.Op == ir.OpDeclare && e.X == local && e.Y != 0 && g.code.Expr(g.code.Uncast(e.Y)).Op != ir.OpInt
		Operands(g.code.Code, e, scan)
	}
	for _, statement := range g.Statements(id) {
		scan(statement)
	}
	scan(g.Body.Blocks[id].Value)
	return found
}

// InLoop reports whether some loop holds the block.
func (g *Graph) InLoop(id ir.BlockID) bool { return g.Blocks[id].depth > 0 || g.Blocks[id].Heads != 0 }

// IsTestedAfter reports whether a branch may test the local once the block has ended.
func (g *Graph) IsTestedAfter(id ir.BlockID, local ir.ExprID) bool {
	next, count := Successors(&g.Body.Blocks[id])
	return slices.ContainsFunc(next[:count], func(to ir.BlockID) bool { return g.Set(to, TestedLater).Has(int64(local)) })
}
