package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

type bitset []uint64

func (b bitset) has(i int64) bool { return b[i/64]&(1<<(i%64)) != 0 }
func (b bitset) add(i ir.ExprID)  { b[i/64] |= 1 << (i % 64) }
func (b bitset) drop(i ir.ExprID) { b[i/64] &^= 1 << (i % 64) }

// liveness says, for the start of each block, what can still matter. Paths that differ in nothing else are joined.
type liveness struct {
	words int
	sets  []uint64 // for each block, one bitset of each setKind
	// conditionAtoms are the names that each block's branch tests, and laterAtoms those of all that can follow.
	conditionAtoms, laterAtoms []uint64
}

type setKind int

const (
	readLater   setKind = iota // locals
	testedLater                // locals whose value reaches a condition or is returned
	overwritten
	setKinds
)

func (l *liveness) set(block ir.BlockID, kind setKind) bitset {
	start := (int(block)*int(setKinds) + int(kind)) * l.words
	return l.sets[start : start+l.words]
}

func (g *graph) findLiveness(scope *link.Scope) {
	count := len(g.blocks)
	g.words = len(g.body.Locals)/64 + 1
	g.sets = append(g.sets[:0], make([]uint64, count*int(setKinds)*g.words)...)
	g.conditionAtoms = append(g.conditionAtoms[:0], make([]uint64, count)...)
	g.laterAtoms = append(g.laterAtoms[:0], make([]uint64, count)...)
	for _, id := range g.order {
		g.scanBlock(scope, id)
	}
	for changed := true; changed; changed = changed && len(g.loops) > 0 {
		changed = false
		for _, id := range slices.Backward(g.order) {
			next, count := successors(&g.body.Blocks[id])
			for _, to := range next[:count] {
				changed = g.flowBack(to, id) || changed
			}
		}
	}
}

func (g *graph) flowBack(from, to ir.BlockID) bool {
	added := g.laterAtoms[from] &^ g.laterAtoms[to]
	g.laterAtoms[to] |= added
	killed := g.set(to, overwritten)
	for kind := range overwritten {
		before := g.set(to, kind)
		for i, after := range g.set(from, kind) {
			added |= after &^ killed[i] &^ before[i]
			before[i] |= after &^ killed[i]
		}
	}
	return added != 0
}

// scanner reads one block backwards.
type scanner struct {
	*link.Scope
	read, tested, killed bitset
	atoms                uint64
}

func (g *graph) scanBlock(scope *link.Scope, id ir.BlockID) {
	s := scanner{Scope: scope, read: g.set(id, readLater), tested: g.set(id, testedLater), killed: g.set(id, overwritten)}
	block := &g.body.Blocks[id]
	s.scan(block.Value, true)
	if block.Exit == ir.Branch {
		g.conditionAtoms[id], g.laterAtoms[id] = s.atoms, s.atoms
	}
	for _, statement := range slices.Backward(g.statements(id)) {
		s.scan(statement, false)
	}
}

func (s *scanner) scan(id ir.ExprID, tested bool) {
	e := s.Expr(id)
	switch {
	case e.Op == ir.OpLocal:
		s.read.add(e.X)
		if tested {
			s.tested.add(e.X)
			s.atoms |= localAtom(int64(e.X))
		}
	case e.Op == ir.OpDeclare:
		s.assign(e.X, e.Y)
	case e.Op == ir.OpAssign && s.Expr(e.X).Op == ir.OpLocal:
		s.assign(s.Expr(e.X).X, e.Y)
	case !tested:
		operands(s.Code, e, func(operand ir.ExprID) { s.scan(operand, false) })
	case e.Op == ir.OpSymbol:
		if symbol := s.Symbol(id); symbol.Kind != link.Constant {
			s.atoms |= atom(symbol.Key)
		}
	case e.Op == ir.OpConfig:
		s.atoms |= atom(e.Name())
	case e.Op == ir.OpMember || e.Op == ir.OpArrow:
		s.atoms |= atom(e.Name())
		s.scan(e.X, false)
	case e.Op == ir.OpCall:
		s.scan(e.X, true)
		for _, arg := range s.Code.List(e) {
			s.scan(arg, false)
		}
	default:
		operands(s.Code, e, func(operand ir.ExprID) { s.scan(operand, true) })
	}
}

func (s *scanner) assign(local, value ir.ExprID) {
	copied := s.Expr(s.Uncast(value)).Op == ir.OpLocal
	tested := s.tested.has(int64(local))
	if !s.Locals[local].Static {
		s.killed.add(local)
		s.read.drop(local)
		s.tested.drop(local)
	}
	s.scan(value, tested || copied)
}
