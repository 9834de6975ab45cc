package flow

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// TermID names a symbolic value. Equal terms have one id, so all the paths of a function share them.
type TermID int32

type termKind uint8

const (
	kindNone      termKind = iota
	kindConst              // Value; B tells apart nulls that were made at different sites
	kindParam              // the entry value of the parameter Value
	kindGlobal             // the address of the global whose key is Value
	kindLocal              // the address of the local Value
	kindFunction           // the address of the function whose key is Value
	kindString             // the address of the literal Value
	kindSymbol             // an undefined macro, or the truth of an #if
	kindFresh              // an unknown value; Value and B tell them apart
	kindLoad               // what the address A held: at entry, or after it was overwritten as a whole by B
	kindField              // the address of the member Value of the record at A
	kindContainer          // the address of the record whose member Value is at A
	kindElement            // the address of the element B of the array at A
	kindFill               // a key for everything at and after the address A
	kindOffset             // A + Value
	kindOperation          // A Op B
)

// Node is the structure of a term.
type Node struct {
	Value int64
	A, B  TermID
	Kind  termKind
	Op    ir.Op
}

type termFlags uint32

const (
	// These pass from operands to the terms made of them.
	flagInternal termFlags = 1 << iota // not a function of the entry state alone
	flagParam
	flagGlobal
	flagBlurred // a value that unknown code or a join made us forget

	flagUnset    // never initialized
	flagAcquired // a new resource
	flagZeroFill // the null that zeroed memory holds
	flagCleared  // the null that replaced a released pointer
	flagWiped    // the null that memset wrote over a pointer
	flagNotFirst // a member that does not start its record
	flagFailure  // the result of a call that failed
	flagHasMembers
	flagIndexed  // it is used as an array
	flagWritten  // a global address that is in Analyzer.written
	flagCount    // what a call says is left of a reference count
	flagForked   // the result of fork
	flagAskedOf  // unknown code is asked about it in a condition, which may be a test for null
	flagOverlaid // a member of a union
	flagExamined // a branch of this function asks about it
	flagTested   // by more than an assertion, which protects nothing

	inherited = flagInternal | flagParam | flagGlobal | flagBlurred
)

type term struct {
	Node
	flags    termFlags
	loads    uint8 // pointers followed from the root
	size     uint8
	resource Resource // of an acquired value

	object  TermID // the pointer that this address is an offset of
	leaf    TermID // the newest local or unknown value that it depends on; it is dead when that is
	fill    TermID // its kindFill, once made
	site    siteID // where it was acquired, declared or made null
	mixedAt int32  // the tick of the last forced join that lost how it relates to other values
	stamp   int32  // scratch, valid when it equals Analyzer.stamp
	copy    TermID // scratch: its id in the summary being written

	needs [accessKinds]int16 // index+1 in Analyzer.needs

	atoms uint64    // the names under which conditions may test it
	path  ir.Name   // the access path, without indexes, when it starts at a global
	slot  link.Slot // of a member's address: the member; of a value: where it was last stored

	writersSeen int32
	writers     uint64 // which of Analyzer.writers may write at this address
}

func (t *term) is(flags termFlags) bool { return t.flags&flags != 0 }

// fromEntry reports whether the term means something to callers.
func (t *term) fromEntry() bool { return t.flags&flagInternal == 0 }

// atom is a name's bit in a Bloom filter of names.
func atom(name ir.Name) uint64 { return 1 << (name % 64) }

func localAtom(local int64) uint64 { return 1 << (local % 64) }

// termTable interns terms, by open addressing: it is the hottest map of the analysis.
type termTable struct {
	terms   []term
	buckets []TermID
}

const initialBuckets = 1024

func (t *termTable) reset() {
	t.terms = append(t.terms[:0], term{flags: flagInternal})
	t.buckets = append(t.buckets[:0], make([]TermID, initialBuckets)...)
}

func (t *termTable) term(id TermID) *term { return &t.terms[id] }

func (t *termTable) bucket(n Node) *TermID {
	h := (uint64(n.Value)*0x9e3779b97f4a7c15 ^ uint64(n.A)<<36 ^ uint64(n.B)<<12 ^ uint64(n.Kind)<<6 ^ uint64(n.Op)) * 0xbf58476d1ce4e5b9
	mask := uint64(len(t.buckets) - 1)
	for i := h >> 38 & mask; ; i = (i + 1) & mask {
		if id := t.buckets[i]; id == 0 || t.terms[id].Node == n {
			return &t.buckets[i]
		}
	}
}

// intern returns the term's id. It invalidates pointers to terms.
func (t *termTable) intern(n Node) TermID {
	bucket := t.bucket(n)
	if *bucket != 0 {
		return *bucket
	}
	id := TermID(len(t.terms))
	*bucket = id
	t.terms = append(t.terms, term{Node: n, object: id, size: 1})
	t.describe(id)
	if 2*len(t.terms) > len(t.buckets) {
		t.buckets = append(t.buckets[:0], make([]TermID, 4*len(t.buckets))...)
		for old := TermID(1); old <= id; old++ {
			*t.bucket(t.terms[old].Node) = old
		}
	}
	return id
}

const pointeeStep ir.Name = 1

func (t *termTable) describe(id TermID) {
	n := t.term(id)
	switch n.Kind {
	case kindParam:
		n.flags, n.atoms = flagParam, localAtom(n.Value)
	case kindGlobal:
		n.flags, n.path = flagGlobal, ir.Name(n.Value)
		n.atoms, n.slot = atom(n.path), link.Slot{Name: n.path}
	case kindLocal:
		n.flags, n.leaf, n.atoms = flagInternal, id, localAtom(n.Value)
	case kindFresh:
		n.flags, n.leaf = flagInternal, id
	case kindSymbol:
		n.atoms = atom(ir.Name(n.Value))
	case kindNone, kindConst, kindFunction, kindString:
	default:
		t.inherit(n)
	}
}

func (t *termTable) inherit(n *term) {
	a := t.term(n.A)
	n.flags, n.leaf, n.loads, n.atoms = a.flags&inherited, a.leaf, a.loads, a.atoms
	size := int(a.size) + 1
	if b := t.term(n.B); n.B != 0 {
		n.flags |= b.flags & inherited
		size += int(b.size)
		if n.Kind == kindOperation {
			n.leaf, n.loads, n.atoms = max(n.leaf, b.leaf), max(n.loads, b.loads), n.atoms|b.atoms
		}
	}
	n.size = uint8(min(size, 255))
	switch n.Kind {
	case kindLoad:
		n.loads, n.slot = min(n.loads, 254)+1, a.slot
		if n.B != 0 {
			n.flags |= flagInternal | t.term(n.B).flags&flagUnset
			n.site = t.term(n.B).site
		}
		n.path = extend(a.path, pointeeStep)
	case kindField:
		n.object, n.atoms, n.path = a.object, atom(ir.Name(n.Value)), extend(a.path, ir.Name(n.Value))
		a.flags |= flagHasMembers
	case kindContainer, kindElement, kindFill:
		n.object, n.path = a.object, a.path
		if n.Kind == kindElement && (a.Kind == kindField || a.Kind == kindGlobal) {
			n.slot = a.slot
		}
	default:
	}
}

func extend(path, step ir.Name) ir.Name {
	if path == 0 {
		return 0
	}
	return link.Combine(path, step)
}

// isInterior reports whether the term is an address computed from another.
func (n *Node) isInterior() bool { return n.Kind >= kindField && n.Kind <= kindFill }

// inside reports whether the address is base, or lies in what base points to.
func (t *termTable) inside(address, base TermID) bool {
	for address > base && t.terms[address].isInterior() {
		address = t.terms[address].A
	}
	return address == base
}

// mentions reports whether the value is computed from part.
func (t *termTable) mentions(value, part TermID) bool {
	if value <= part {
		return value == part
	}
	n := t.term(value)
	return n.Kind >= kindField && (t.mentions(n.A, part) || t.mentions(n.B, part))
}

// root returns the parameter, variable or unknown value at which an access path starts.
func (t *termTable) root(id TermID) TermID {
	for t.terms[id].Kind >= kindLoad {
		id = t.terms[id].A
	}
	return id
}
