package link

import (
	"iter"
	"math/bits"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// chains lists the declarations of each name, in the order in which they were added. It holds no pointers.
type chains struct {
	entries []entry
	heads   []int32 // a hash table of the first entries, each index plus 1
}

type entry struct {
	ir.Offer
	unit int32
	next int32 // the next entry with the same place in heads
}

// ofFunction is the kind of a definition, beside those of ir. Such an entry has no Digest.
const ofFunction = ir.DeclarationKinds

func (c *chains) add(unit *Unit, offer ir.Offer) {
	c.entries = append(c.entries, entry{Offer: offer, unit: int32(unit.Index)})
}

func (c *chains) addFunction(f *Function) {
	if !f.Alternative {
		c.add(f.Unit, ir.Offer{Name: f.Name, Index: int32(f.Index), Kind: ofFunction})
	}
}

// seal must come between the last add and the first look.
func (c *chains) seal() {
	c.heads = make([]int32, 1<<bits.Len(uint(len(c.entries))))
	for i := len(c.entries) - 1; i >= 0; i-- {
		head := c.head(c.entries[i].Name)
		c.entries[i].next, *head = *head, int32(i+1)
	}
}

func (c *chains) head(name ir.Name) *int32 { return &c.heads[int(name)&(len(c.heads)-1)] }

// all yields the declarations of a name, of any kind.
func (c *chains) all(name ir.Name) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for i := *c.head(name); i != 0; i = c.entries[i-1].next {
			if e := &c.entries[i-1]; e.Name == name && !yield(e) {
				return
			}
		}
	}
}

// named yields the index of each unit that declares the name, and that of the declaration there.
func (c *chains) named(kind ir.DeclarationKind, name ir.Name) iter.Seq2[int32, int32] {
	return func(yield func(unit, index int32) bool) {
		for e := range c.all(name) {
			if e.Kind == kind && !yield(e.unit, e.Index) {
				return
			}
		}
	}
}

// list is one kind of declaration.
type list[T any] struct {
	kind ir.DeclarationKind
	at   func(unit *Unit, index int32) *T
}

func listOf[T any](kind ir.DeclarationKind, in func(*ir.Declarations) []T) list[T] {
	return list[T]{kind, func(unit *Unit, index int32) *T {
		if all := in(unit.Declared()); int(index) < len(all) {
			return &all[index]
		}
		return new(T) // the cache is damaged, and the run will be done again
	}}
}

var (
	definitions = list[Function]{ofFunction, func(unit *Unit, index int32) *Function { return unit.Functions[index] }}
	prototypes  = listOf(ir.OfPrototype, func(d *ir.Declarations) []ir.Signature { return d.Prototypes })
	variables   = listOf(ir.OfGlobal, func(d *ir.Declarations) []ir.Global { return d.Globals })
	records     = listOf(ir.OfRecord, func(d *ir.Declarations) []ir.Record { return d.Records })
	typedefs    = listOf(ir.OfTypedef, func(d *ir.Declarations) []ir.Field { return d.Typedefs })
	constants   = listOf(ir.OfConstant, func(d *ir.Declarations) []ir.Constant { return d.Constants })
)
