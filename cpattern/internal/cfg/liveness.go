package cfg

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

type Bitset []uint64

func (b Bitset) Has(i int64) bool { return b[i/64]&(1<<(i%64)) != 0 }

func (b Bitset) add(i ir.ExprID) { b[i/64] |= 1 << (i % 64) }

func (b Bitset) drop(i ir.ExprID) { b[i/64] &^= 1 << (i % 64) }

// liveness says, for the start of each block, what can still matter. Paths that differ in nothing else are joined.
type liveness struct {
	words int
	sets  []uint64 // for each block, one bitset of each setKind
	// ConditionAtoms are the names that each block's branch tests, and laterAtoms those of all that can follow.
	ConditionAtoms, LaterAtoms []uint64
}

type setKind int

const (
	ReadLater   setKind = iota // locals
	TestedLater                // locals whose value reaches a condition or is returned
	overwritten
	setKinds
)

func (l *liveness) Set(block ir.BlockID, kind setKind) Bitset {
	start := (int(block)*int(setKinds) + int(kind)) * l.words
	return l.sets[start : start+l.words]
}

func (g *Graph) findLiveness(scope *link.Scope) {
	count := len(g.Blocks)
	g.words = len(g.Body.Locals)/64 + 1
	g.sets = append(g.sets[:0], make([]uint64, count*int(setKinds)*g.words)...)
	g.ConditionAtoms = append(g.ConditionAtoms[:0], make([]uint64, count)...)
	g.LaterAtoms = append(g.LaterAtoms[:0], make([]uint64, count)...)
	for _, id := range g.Order {
		g.scanBlock(scope, id)
	}
	for changed := true; changed; changed = changed && len(g.Loops) > 0 {
		changed = false
		for _, id := range slices.Backward(g.Order) {
			next, count := Successors(&g.Body.Blocks[id])
			for _, to := range next[:count] {
				changed = g.flowBack(to, id) || changed
			}
		}
	}
}

func (g *Graph) flowBack(from, to ir.BlockID) bool {
	added := g.LaterAtoms[from] &^ g.LaterAtoms[to]
	g.LaterAtoms[to] |= added
	killed := g.Set(to, overwritten)
	for kind := range overwritten {
		before := g.Set(to, kind)
		for i, after := range g.Set(from, kind) {
			added |= after &^ killed[i] &^ before[i]
			before[i] |= after &^ killed[i]
		}
	}
	return added != 0
}

// scanner reads one block backwards.
type scanner struct {
	*link.Scope
	read, tested, killed Bitset
	atoms                uint64
}

func (g *Graph) scanBlock(scope *link.Scope, id ir.BlockID) {
	s := scanner{Scope: scope, read: g.Set(id, ReadLater), tested: g.Set(id, TestedLater), killed: g.Set(id, overwritten)}
	block := &g.Body.Blocks[id]
	s.scan(block.Value, true)
	if block.Exit == ir.Branch {
		g.ConditionAtoms[id], g.LaterAtoms[id] = s.atoms, s.atoms
	}
	for _, statement := range slices.Backward(g.Statements(id)) {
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
			s.atoms |= ir.LocalAtom(int64(e.X))
		}
	case e.Op == ir.OpDeclare:
		s.assign(e.X, e.Y)
	case e.Op == ir.OpAssign && s.Expr(e.X).Op == ir.OpLocal:
		s.assign(s.Expr(e.X).X, e.Y)
	case !tested:
		Operands(s.Code, e, func(operand ir.ExprID) { s.scan(operand, false) })
	case e.Op == ir.OpSymbol:
		if symbol := s.Symbol(id); symbol.Kind != link.Constant {
			s.atoms |= ir.Atom(symbol.Key)
		}
	case e.Op == ir.OpConfig:
		s.atoms |= ir.Atom(e.Name())
	case e.Op == ir.OpMember || e.Op == ir.OpArrow:
		s.atoms |= ir.Atom(e.Name())
		s.scan(e.X, false)
	case e.Op == ir.OpCall:
		s.scan(e.X, true)
		for _, arg := range s.Code.List(e) {
			s.scan(arg, false)
		}
	default:
		Operands(s.Code, e, func(operand ir.ExprID) { s.scan(operand, true) })
	}
}

func (s *scanner) assign(local, value ir.ExprID) {
	copied := s.Expr(s.Uncast(value)).Op == ir.OpLocal
	tested := s.tested.Has(int64(local))
	if !s.Locals[local].Static {
		s.killed.add(local)
		s.read.drop(local)
		s.tested.drop(local)
	}
	s.scan(value, tested || copied)
}
