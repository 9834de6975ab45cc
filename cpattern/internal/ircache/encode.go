package ircache

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// Encoder writes the parts of a file, on one goroutine. A name is in full only where a part first has it, and positions are differences.
type Encoder struct {
	writer
	recent   [recentNames]ir.Name
	lastSpan ir.Span
	// met are the names that have been written in full, with repeats.
	met      []ir.Name
	reported [1 << 14]ir.Name // spares the batch most of the repeats
	spare    cache.Body
}

// unreported returns the names that have been met, but for some that it has returned before.
func (e *Encoder) unreported() []ir.Name {
	return slices.DeleteFunc(e.met, func(name ir.Name) bool {
		slot := &e.reported[name%ir.Name(len(e.reported))]
		known := *slot == name
		*slot = name
		return known
	})
}

// recentNames is how many names a part remembers, each in the place that its hash picks. One more byte value starts a name in full.
const recentNames = 255

// holdsName reports whether Expr.Value is a Name.
func holdsName(op ir.Op) bool {
	switch op {
	case ir.OpString, ir.OpSymbol, ir.OpConfig, ir.OpMember, ir.OpArrow, ir.OpInitItem, ir.OpOffsetof:
		return true
	}
	return false
}

// part returns what write writes, which can be decoded by itself. It lasts until the next call.
func (e *Encoder) part(after ir.Span, write func()) []byte {
	e.data, e.recent, e.lastSpan = e.data[:0], [recentNames]ir.Name{}, after
	write()
	return e.data
}

// outline is all of a file that linking needs at once.
func (e *Encoder) outline(f *ir.File) {
	e.name(f.Path)
	e.fixed(f.Digest)
	e.flags(f.Header)
	writeList(&e.writer, f.Includes, e.name)
	writeList(&e.writer, f.Offers, func(offer ir.Offer) {
		e.fixed(uint64(offer.Name))
		e.fixed(uint64(offer.Digest))
		e.count(int(offer.Index)*int(ir.DeclarationKinds) + int(offer.Kind))
	})
	params, symbols := 0, 0
	for _, function := range f.Functions {
		params, symbols = params+len(function.Params), symbols+len(function.Symbols)
	}
	e.count(params)
	e.count(symbols)
	writeList(&e.writer, f.Functions, e.function)
}

func (e *Encoder) declarations(d *ir.Declarations) {
	w := &e.writer
	writeList(w, d.Prototypes, e.signature)
	writeList(w, d.Globals, e.global)
	writeList(w, d.Records, e.record)
	writeList(w, d.Typedefs, e.field)
	writeList(w, d.Constants, e.constant)
}

func (e *Encoder) name(name ir.Name) {
	place := name % recentNames
	if e.recent[place] == name {
		e.data = append(e.data, byte(place))
		return
	}
	e.recent[place], e.met, e.data = name, append(e.met, name), append(e.data, recentNames)
	e.fixed(uint64(name))
}

func (e *Encoder) span(s ir.Span) {
	if length := uint64(s.End-s.Start) << 1; s.File == e.lastSpan.File {
		e.uint(length)
	} else {
		e.uint(length | 1)
		e.name(s.File)
	}
	e.int(int64(s.Start) - int64(e.lastSpan.Start))
	e.lastSpan = s
}

// hasLength is the bit of an encoded type that says that its Length follows.
const hasLength = 1 << 4

func (e *Encoder) typ(t ir.Type) {
	kind := uint64(t.Shape)<<5 | uint64(t.Kind)<<1
	if t.Length != 0 {
		kind |= hasLength
	}
	if t.Const {
		kind |= 1
	}
	e.uint(kind)
	e.name(t.Base)
	if t.Length != 0 {
		e.int(int64(t.Length))
	}
}

func (e *Encoder) field(f ir.Field) {
	e.name(f.Name)
	e.typ(f.Type)
}

func (e *Encoder) record(r ir.Record) {
	e.name(r.Name)
	e.flags(r.Union)
	writeList(&e.writer, r.Fields, e.field)
}

func (e *Encoder) constant(c ir.Constant) {
	e.name(c.Name)
	e.name(c.Base)
	e.int(c.Offset)
	e.flags(c.Unknown)
}

func (e *Encoder) global(g ir.Global) {
	e.name(g.Name)
	e.span(g.Span)
	e.typ(g.Type)
	e.flags(g.Static, g.Extern)
	e.int(int64(g.Init))
}

func (e *Encoder) signature(s ir.Signature) {
	e.name(s.Name)
	e.span(s.Span)
	e.flags(s.Static, s.Inline, s.Weak, s.NoReturn, s.Constructor, s.Destructor, s.Variadic)
	e.int(int64(s.Priority))
	e.name(s.Deallocator)
	e.typ(s.Result)
	writeList(&e.writer, s.Params, e.typ)
}

func (e *Encoder) function(f *ir.Function) {
	e.signature(f.Signature)
	e.flags(f.Foreign, f.Conditional)
	e.span(f.Extent)
	writeList(&e.writer, f.Symbols, e.name)
	e.extent(f.Stored)
}

func (e *Encoder) id(id ir.ExprID) { e.int(int64(id)) }

func (e *Encoder) body(b *ir.Body) {
	e.code(&b.Code)
	writeList(&e.writer, b.Locals, func(l ir.Local) {
		e.name(l.Name)
		e.span(l.Span)
		e.typ(l.Type)
		e.flags(l.Static, l.ArrayParam)
	})
	writeList(&e.writer, b.Statements, e.id)
	writeList(&e.writer, b.Blocks, func(b ir.Block) {
		for _, n := range [...]int32{b.First, b.End - b.First, int32(b.Exit), int32(b.Value), int32(b.Then), int32(b.Else)} {
			e.uint(uint64(uint32(n)))
		}
		e.name(b.Label)
		e.span(b.Span)
	})
}

// The bits of an expression's second byte, above its flags, say which fields follow.
const (
	hasX = 1 << (4 + iota)
	hasY
	hasValue
)

func (e *Encoder) code(c *ir.Code) {
	e.count(len(c.Exprs))
	for i := range c.Exprs {
		x := &c.Exprs[i]
		e.data = append(e.data, byte(x.Op), byte(x.Flags))
		at := len(e.data) - 1
		e.span(x.Span)
		if x.X != 0 {
			e.data[at] |= hasX
			e.int(int64(i) - int64(x.X))
		}
		if x.Y != 0 {
			e.data[at] |= hasY
			e.int(int64(i) - int64(x.Y))
		}
		if x.Value == 0 {
			continue
		}
		if e.data[at] |= hasValue; holdsName(x.Op) {
			e.name(x.Name())
		} else {
			e.int(x.Value)
		}
	}
	writeList(&e.writer, c.Args, e.id)
	writeList(&e.writer, c.Types, e.typ)
}
