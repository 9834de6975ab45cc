package flow

import "github.com/teardownlint/teardown/cpattern/internal/ir"

// graph is a function's blocks in the order that they are analyzed: each after its
// predecessors, back edges aside, and the blocks of a loop together.
type graph struct {
	body   *ir.Body
	order  []ir.BlockID
	blocks []blockInfo
	loops  []loop

	edges []ir.BlockID // predecessors, in ranges of blockInfo
	ready [][]ir.BlockID
	stack []ir.BlockID
	clock int32
	liveness
}

type blockInfo struct {
	position           int32 // in graph.order
	entered, left      int32 // times of the depth-first search; 0 when unreachable
	firstEdge, endEdge int32
	waiting            int32 // forward predecessors that are not yet placed
	depth              int32
	seenBy             int32 // the last loop whose body was found to include it
	heads              int32 // index+1 of the loop that it heads
	closes             bool  // a jump leads here, so the branches before it are over
}

type loop struct {
	header ir.BlockID
	last   int32 // the position of its last block
}

func successors(block *ir.Block) ([2]ir.BlockID, int) {
	switch block.Exit {
	case ir.Jump, ir.Goto:
		return [2]ir.BlockID{block.Then}, 1
	case ir.Branch:
		return [2]ir.BlockID{block.Else, block.Then}, 2
	default:
		return [2]ir.BlockID{}, 0
	}
}

func (g *graph) build(body *ir.Body) {
	g.body, g.clock = body, 0
	g.blocks = append(g.blocks[:0], make([]blockInfo, len(body.Blocks))...)
	g.order, g.loops = g.order[:0], g.loops[:0]
	g.search(0)
	g.findPredecessors()
	for id := range g.blocks {
		g.findLoop(ir.BlockID(id))
	}
	g.place()
}

func (g *graph) search(id ir.BlockID) {
	g.clock++
	g.blocks[id].entered = g.clock
	next, count := successors(&g.body.Blocks[id])
	for _, to := range next[:count] {
		g.blocks[to].endEdge++
		g.blocks[to].closes = g.blocks[to].closes || count == 1
		if g.blocks[to].entered == 0 {
			g.search(to)
		}
	}
	g.clock++
	g.blocks[id].left = g.clock
}

// descends reports whether the search reached the block from the ancestor; an edge to an ancestor closes a loop.
func (g *graph) descends(block, ancestor ir.BlockID) bool {
	return g.blocks[ancestor].entered <= g.blocks[block].entered && g.blocks[block].left <= g.blocks[ancestor].left
}

func (g *graph) findPredecessors() {
	var total int32
	for i := range g.blocks {
		info := &g.blocks[i]
		count := info.endEdge
		info.firstEdge, info.endEdge = total, total
		total += count
	}
	g.edges = append(g.edges[:0], make([]ir.BlockID, total)...)
	for from := range ir.BlockID(len(g.blocks)) {
		next, count := successors(&g.body.Blocks[from])
		for _, to := range next[:count] {
			if info := &g.blocks[to]; g.blocks[from].entered != 0 {
				g.edges[info.endEdge] = from
				info.endEdge++
				if !g.descends(from, to) {
					info.waiting++
				}
			}
		}
	}
}

func (g *graph) predecessors(id ir.BlockID) []ir.BlockID {
	return g.edges[g.blocks[id].firstEdge:g.blocks[id].endEdge]
}

func (g *graph) findLoop(header ir.BlockID) {
	if int(g.blocks[header].waiting) == len(g.predecessors(header)) {
		return
	}
	g.loops = append(g.loops, loop{header: header})
	number := int32(len(g.loops))
	g.blocks[header].heads, g.blocks[header].seenBy = number, number
	for g.stack = append(g.stack[:0], g.predecessors(header)...); len(g.stack) > 0; {
		id := g.stack[len(g.stack)-1]
		g.stack = g.stack[:len(g.stack)-1]
		if info := &g.blocks[id]; info.seenBy != number && g.descends(id, header) {
			info.seenBy = number
			info.depth++
			g.stack = append(g.stack, g.predecessors(id)...)
		}
	}
}

// place sorts topologically, always taking the most deeply nested block that is ready.
func (g *graph) place() {
	for len(g.ready) <= len(g.loops) {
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
		g.blocks[id].position = int32(len(g.order))
		g.order = append(g.order, id)
		next, count := successors(&g.body.Blocks[id])
		for _, to := range next[:count] {
			info := &g.blocks[to]
			if g.descends(id, to) {
				g.loops[info.heads-1].last = g.blocks[id].position
			} else if info.waiting--; info.waiting == 0 {
				g.ready[info.depth] = append(g.ready[info.depth], to)
				depth = max(depth, info.depth)
			}
		}
	}
}

func (g *graph) loopHolds(number int, id ir.BlockID) bool {
	position := g.blocks[id].position
	return g.blocks[g.loops[number].header].position <= position && position <= g.loops[number].last
}

// leavesLoop reports whether one side of the block's branch ends a loop.
func (g *graph) leavesLoop(id ir.BlockID) bool {
	block := &g.body.Blocks[id]
	for number := range g.loops {
		if g.loopHolds(number, id) && (!g.loopHolds(number, block.Then) || !g.loopHolds(number, block.Else)) {
			return true
		}
	}
	return false
}

// leadsTo reports whether there is a way between the blocks that repeats no loop around the second.
func (g *graph) leadsTo(from, to ir.BlockID) bool {
	reached := map[ir.BlockID]bool{from: true}
	for position := g.blocks[from].position; position < g.blocks[to].position; position++ {
		if id := g.order[position]; reached[id] {
			next, count := successors(&g.body.Blocks[id])
			for _, successor := range next[:count] {
				reached[successor] = true
				if number := g.blocks[successor].heads; number != 0 && g.loops[number-1].last < g.blocks[to].position {
					reached[g.body.Blocks[successor].Else] = true
				}
			}
		}
	}
	return reached[to] && g.blocks[from].position <= g.blocks[to].position
}

func (g *graph) statements(id ir.BlockID) []ir.ExprID {
	block := &g.body.Blocks[id]
	return g.body.Statements[block.First:block.End]
}

// operands visits the expressions that evaluating e evaluates.
func operands(code *ir.Code, e *ir.Expr, visit func(ir.ExprID)) {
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
