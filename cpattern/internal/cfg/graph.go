// Package cfg orders a function's blocks, and finds its loops and live variables. It knows no values.
package cfg

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// Graph is a function's blocks in the order that they are analyzed: each after its
// predecessors, back edges aside, and the blocks of a loop together.
type Graph struct {
	code   *link.Scope
	Body   *ir.Body
	Order  []ir.BlockID
	Blocks []Block
	Loops  []Loop

	edges []ir.BlockID // predecessors, in ranges of Block
	ready [][]ir.BlockID
	stack []ir.BlockID
	clock int32
	liveness
}

type Block struct {
	Position           int32 // in Graph.Order
	entered, left      int32 // times of the depth-first search; 0 when unreachable
	firstEdge, endEdge int32
	waiting            int32 // forward predecessors that are not yet placed
	depth              int32
	seenBy             int32 // the last loop whose body was found to include it
	Heads              int32 // index+1 of the loop that it heads
	Closes             bool  // a jump leads here, so the branches before it are over
}

type Loop struct {
	Header ir.BlockID
	Last   int32 // the position of its last block
}

func Successors(block *ir.Block) ([2]ir.BlockID, int) {
	switch block.Exit {
	case ir.Jump, ir.Goto:
		return [2]ir.BlockID{block.Then}, 1
	case ir.Branch:
		return [2]ir.BlockID{block.Else, block.Then}, 2
	default:
		return [2]ir.BlockID{}, 0
	}
}

// Build makes the graph that of a body, whose function the scope has entered.
func (g *Graph) Build(scope *link.Scope, body *ir.Body) {
	g.code = scope
	g.Body, g.clock = body, 0
	g.Blocks = append(g.Blocks[:0], make([]Block, len(body.Blocks))...)
	g.Order, g.Loops = g.Order[:0], g.Loops[:0]
	g.search(0)
	g.findPredecessors()
	for id := range g.Blocks {
		g.findLoop(ir.BlockID(id))
	}
	g.place()
	g.findLiveness(scope)
}

func (g *Graph) search(id ir.BlockID) {
	g.clock++
	g.Blocks[id].entered = g.clock
	next, count := Successors(&g.Body.Blocks[id])
	for _, to := range next[:count] {
		g.Blocks[to].endEdge++
		g.Blocks[to].Closes = g.Blocks[to].Closes || count == 1
		if g.Blocks[to].entered == 0 {
			g.search(to)
		}
	}
	g.clock++
	g.Blocks[id].left = g.clock
}

// descends reports whether the search reached the block from the ancestor; an edge to an ancestor closes a loop.
func (g *Graph) descends(block, ancestor ir.BlockID) bool {
	return g.Blocks[ancestor].entered <= g.Blocks[block].entered && g.Blocks[block].left <= g.Blocks[ancestor].left
}

func (g *Graph) findPredecessors() {
	var total int32
	for i := range g.Blocks {
		info := &g.Blocks[i]
		count := info.endEdge
		info.firstEdge, info.endEdge = total, total
		total += count
	}
	g.edges = append(g.edges[:0], make([]ir.BlockID, total)...)
	for from := range ir.BlockID(len(g.Blocks)) {
		next, count := Successors(&g.Body.Blocks[from])
		for _, to := range next[:count] {
			if info := &g.Blocks[to]; g.Blocks[from].entered != 0 {
				g.edges[info.endEdge] = from
				info.endEdge++
				if !g.descends(from, to) {
					info.waiting++
				}
			}
		}
	}
}

func (g *Graph) Predecessors(id ir.BlockID) []ir.BlockID {
	return g.edges[g.Blocks[id].firstEdge:g.Blocks[id].endEdge]
}

func (g *Graph) findLoop(header ir.BlockID) {
	if int(g.Blocks[header].waiting) == len(g.Predecessors(header)) {
		return
	}
	g.Loops = append(g.Loops, Loop{Header: header})
	number := int32(len(g.Loops))
	g.Blocks[header].Heads, g.Blocks[header].seenBy = number, number
	for g.stack = append(g.stack[:0], g.Predecessors(header)...); len(g.stack) > 0; {
		id := g.stack[len(g.stack)-1]
		g.stack = g.stack[:len(g.stack)-1]
		if info := &g.Blocks[id]; info.seenBy != number && g.descends(id, header) {
			info.seenBy = number
			info.depth++
			g.stack = append(g.stack, g.Predecessors(id)...)
		}
	}
}

// place sorts topologically, always taking the most deeply nested block that is ready.
func (g *Graph) place() {
	for len(g.ready) <= len(g.Loops) {
		g.ready = append(g.ready, nil)
	}
	g.ready[0] = append(g.ready[0], 0)
	for depth := int32(0); depth >= 0; {
		ready := g.ready[depth]
		if len(ready) == 0 {
			depth--
			continue
		}
		id := ready[len(ready)-1]
		g.ready[depth] = ready[:len(ready)-1]
		g.Blocks[id].Position = int32(len(g.Order))
		g.Order = append(g.Order, id)
		next, count := Successors(&g.Body.Blocks[id])
		for _, to := range next[:count] {
			info := &g.Blocks[to]
			if g.descends(id, to) {
				g.Loops[info.Heads-1].Last = g.Blocks[id].Position
			} else if info.waiting--; info.waiting == 0 {
				g.ready[info.depth] = append(g.ready[info.depth], to)
				depth = max(depth, info.depth)
			}
		}
	}
}

func (g *Graph) Statements(id ir.BlockID) []ir.ExprID {
	block := &g.Body.Blocks[id]
	return g.Body.Statements[block.First:block.End]
}

// Operands visits the expressions that evaluating e evaluates.
func Operands(code *ir.Code, e *ir.Expr, visit func(ir.ExprID)) {
	switch e.Op {
	case ir.OpUnknown, ir.OpInt, ir.OpString, ir.OpLocal, ir.OpSymbol, ir.OpConfig, ir.OpSizeofExpr, ir.OpSizeofType, ir.OpOffsetof:
	case ir.OpMember, ir.OpArrow, ir.OpDeref, ir.OpAddr, ir.OpCast, ir.OpPostfix, ir.OpInitItem, ir.OpNot, ir.OpNeg, ir.OpCompl:
		visit(e.X)
	case ir.OpDeclare:
		visit(e.Y)
	case ir.OpCall, ir.OpInitList:
		if e.Op == ir.OpCall {
			visit(e.X)
		}
		for _, item := range code.List(e) {
			visit(item)
		}
	default:
		visit(e.X)
		visit(e.Y)
	}
}
