package term

import (
	"cmp"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/names"
)

// Table interns terms, by open addressing: it is the hottest map of the analysis.
type Table struct {
	Reader
	lasting index
	// Most terms are fresh values, which are asked for during one tick only.
	fleeting   index
	fleetingAt int32
	macros     ir.Table[ValueSet]

	// Tick counts the statements and joins that were run. Fresh values are keyed by it.
	Tick int32
}

// Reset empties the table for another function. It must precede the first use.
func (tb *Table) Reset() {
	tb.Tick, tb.fleetingAt = 0, 0
	tb.terms, tb.lineages, tb.leaves = append(tb.terms[:0], Term{Flags: Internal}), append(tb.lineages[:0], lineageOf(0)), append(tb.leaves[:0], 0)
	tb.lasting.reset()
	tb.fleeting.reset()
}

// At returns the term to change it. The pointer holds until the next term is made.
func (tb *Table) At(id ID) *Term { return &tb.terms[id] }

// Intern returns the term's id. It invalidates pointers to terms.
func (tb *Table) Intern(n Node) ID { return tb.intern(&tb.lasting, n) }

// internNow is Intern for a node that has the tick in it.
func (tb *Table) internNow(n Node) ID {
	tb.catchUp()
	return tb.intern(&tb.fleeting, n)
}

// catchUp lets go of the fresh values of earlier ticks.
func (tb *Table) catchUp() {
	if tb.fleetingAt != tb.Tick {
		tb.fleetingAt, tb.fleeting.first, tb.fleeting.count = tb.Tick, ID(len(tb.terms)), 0
	}
}

// Forgotten returns the value that stands for whatever the address now holds.
func (tb *Table) Forgotten(address ID) ID {
	if tb.catchUp(); tb.At(address).forgotten < tb.fleeting.first {
		id := tb.add(tb.freshNode(KeyOf(address), Blurred))
		tb.At(id).Flags |= Blurred
		tb.At(address).forgotten = id
	}
	return tb.At(address).forgotten
}

func (tb *Table) intern(x *index, n Node) ID {
	hash := uint32((uint64(n.Value)*0x9e3779b97f4a7c15 ^ uint64(n.A)<<36 ^ uint64(n.B)<<12 ^ uint64(n.Kind)<<6 ^ uint64(n.Op)) * 0xbf58476d1ce4e5b9 >> 32)
	mask := uint32(len(x.buckets) - 1)
	i := hash & mask
	for ; x.buckets[i].id >= x.first; i = (i + 1) & mask {
		if b := x.buckets[i]; b.hash == hash && tb.terms[b.id].Node == n {
			return b.id
		}
	}
	id := tb.add(n)
	x.buckets[i] = bucket{id, hash}
	if x.count++; 3*x.count > len(x.buckets) {
		x.grow()
	}
	return id
}

// index finds the terms from first on. A bucket with an older one counts as empty.
type index struct {
	buckets, spare []bucket
	first          ID
	count          int
}

type bucket struct {
	id   ID
	hash uint32
}

func (x *index) reset() {
	const initialBuckets = 512
	x.buckets, x.first, x.count = append(x.buckets[:0], make([]bucket, initialBuckets)...), 1, 0
}

func (x *index) grow() {
	x.buckets, x.spare = append(x.spare[:0], make([]bucket, 4*len(x.buckets))...), x.buckets
	mask := uint32(len(x.buckets) - 1)
	for _, b := range x.spare {
		if b.id < x.first {
			continue
		}
		i := b.hash & mask
		for x.buckets[i].id != 0 {
			i = (i + 1) & mask
		}
		x.buckets[i] = b
	}
}

// Enlist notes that some path has the term in one of its lists.
func (tb *Table) Enlist(id ID, list Lists) {
	t := tb.At(id)
	if t.Lists&list != 0 {
		return
	}
	if t.Lists |= list; list == InCells {
		tb.noteCell(id)
	} else if t.Kind == Load && list != BlankFill {
		tb.At(t.A).Lists |= LoadListed
	}
	for ; list == InMarks && t.Lists&LeadsToMarks == 0; t = tb.At(t.A) {
		if t.Lists |= LeadsToMarks; t.Kind < Load {
			return
		}
	}
}

func (tb *Table) noteCell(address ID) {
	for t := tb.At(address); address < t.FirstCell || address > t.LastCell; t = tb.At(t.A) {
		if t.FirstCell, t.LastCell = min(cmp.Or(t.FirstCell, address), address), max(t.LastCell, address); t.Kind < Load {
			return
		}
	}
}

// Load returns what the address held at entry, or after it was overwritten as a whole by fill.
func (tb *Table) Load(address, fill ID) ID {
	if id := tb.At(address).loaded; id != 0 && tb.At(id).B == fill {
		return id
	}
	id := tb.Intern(Node{Kind: Load, Operands: Operands{A: address, B: fill}})
	tb.At(address).loaded = id
	return id
}

func (tb *Table) add(node Node) ID {
	id := ID(len(tb.terms))
	tb.terms = append(tb.terms, Term{})
	n, lineage, leaf := tb.At(id), lineageOf(id), ID(0)
	n.Node, n.Object, n.Size = node, id, 1
	switch n.Kind {
	case Param:
		n.Flags, n.Atoms = OfParam, ir.LocalAtom(n.Value)
	case Global:
		n.Flags, n.Path = OfGlobal, ir.Name(n.Value)
		n.Atoms, n.Slot = ir.Atom(n.Path), link.Slot{Name: n.Path}
	case Local:
		n.Flags, leaf, n.Atoms = Internal, id, ir.LocalAtom(n.Value)
	case Fresh:
		n.Flags, leaf = Internal, id
	case Symbol:
		n.Atoms = ir.Atom(ir.Name(n.Value))
	case None, Const, Function, String:
	default:
		if lineage, leaf = lineage|tb.lineages[n.A], tb.leaves[n.A]; n.Kind >= Operation {
			leaf = max(leaf, tb.leaves[n.B])
		}
		tb.inherit(n)
	}
	tb.lineages, tb.leaves = append(tb.lineages, lineage), append(tb.leaves, leaf)
	return id
}

func (tb *Table) inherit(n *Term) {
	a := tb.At(n.A)
	n.Flags, n.Loads, n.Atoms = a.Flags&inherited, a.Loads, a.Atoms
	size := int(a.Size) + 1
	if b := tb.At(n.B); n.B != 0 {
		n.Flags |= b.Flags & inherited
		size += int(b.Size)
		if n.Kind >= Operation {
			n.Loads, n.Atoms = max(n.Loads, b.Loads), n.Atoms|b.Atoms
		}
	}
	n.Size = uint8(min(size, 255))
	switch n.Kind {
	case Load:
		n.Loads, n.Slot = min(n.Loads, 254)+1, a.Slot
		if n.B != 0 {
			n.Flags |= Internal | tb.At(n.B).Flags&Unset
			n.Site = tb.At(n.B).Site
		}
		n.Path = Extend(a.Path, PointeeStep)
	case Field:
		n.Object, n.Atoms, n.Path = a.Object, ir.Atom(ir.Name(n.Value)), Extend(a.Path, ir.Name(n.Value))
		a.Flags |= HasMembers
	case Container, Element, Fill:
		n.Object, n.Path = a.Object, a.Path
		if n.Kind == Element && (a.Kind == Field || a.Kind == Global) {
			n.Slot = a.Slot
		}
	default:
	}
}

// MacroValues guesses from its name what a macro of an absent header stands for. Without
// it, a path could return SOME_ERROR and then be taken for a success by the caller.
func (tb *Table) MacroValues(name ir.Name) ValueSet {
	values, known := tb.macros.Get(name)
	if known {
		return values
	}
	values = [...]ValueSet{
		names.AnyConstant: AnyValue, names.ZeroConstant: Zero, names.OneConstant: Exactly(1), names.ErrorConstant: Nonzero, names.ErrnoConstant: Positive,
	}[names.ConstantHintIn(name.String())]
	tb.macros.Set(name, values)
	return values
}
