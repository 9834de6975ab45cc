package ircache

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// encoder writes an ir.File. Names are indexes into a list that comes first, and positions are differences.
type encoder struct {
	writer
	names    []ir.Name
	indexes  map[ir.Name]int
	lastSpan ir.Span
	spare    []byte // for the next body
}

// holdsName reports whether Expr.Value is a Name.
func holdsName(op ir.Op) bool {
	switch op {
	case ir.OpString, ir.OpSymbol, ir.OpConfig, ir.OpMember, ir.OpArrow, ir.OpInitItem, ir.OpOffsetof:
		return true
	}
	return false
}

// file returns the encoded file, and the names in it. The encoder can then be used again.
func (e *encoder) file(f *ir.File) ([]byte, []ir.Name) {
	if e.indexes == nil {
		e.indexes = map[ir.Name]int{}
	}
	clear(e.indexes)
	e.data, e.names, e.indexes[0], e.lastSpan = e.data[:0], append(e.names[:0], 0), 0, ir.Span{}
	w := &e.writer
	e.name(f.Path)
	e.fixed(f.Digest)
	e.flags(f.Header)
	writeList(w, f.Includes, e.name)
	writeList(w, f.Functions, e.function)
	writeList(w, f.Prototypes, e.signature)
	writeList(w, f.Globals, e.global)
	writeList(w, f.Records, e.record)
	writeList(w, f.Typedefs, e.field)
	writeList(w, f.Constants, e.constant)
	e.code(&f.Inits)

	whole := writer{make([]byte, 0, len(e.data)+8*len(e.names)+8)}
	whole.count(8 * len(e.names))
	for _, name := range e.names {
		whole.fixed(uint64(name))
	}
	return append(whole.data, e.data...), slices.Clone(e.names)
}

func (e *encoder) name(name ir.Name) {
	index, found := e.indexes[name]
	if !found {
		index = len(e.names)
		e.indexes[name], e.names = index, append(e.names, name)
	}
	e.count(index)
}

func (e *encoder) span(s ir.Span) {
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

func (e *encoder) typ(t ir.Type) {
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

func (e *encoder) field(f ir.Field) {
	e.name(f.Name)
	e.typ(f.Type)
}

func (e *encoder) record(r ir.Record) {
	e.name(r.Name)
	e.flags(r.Union)
	writeList(&e.writer, r.Fields, e.field)
}

func (e *encoder) constant(c ir.Constant) {
	e.name(c.Name)
	e.name(c.Base)
	e.int(c.Offset)
	e.flags(c.Unknown)
}

func (e *encoder) global(g ir.Global) {
	e.name(g.Name)
	e.span(g.Span)
	e.typ(g.Type)
	e.flags(g.Static, g.Extern)
	e.int(int64(g.Init))
}

func (e *encoder) signature(s ir.Signature) {
	e.name(s.Name)
	e.span(s.Span)
	e.flags(s.Static, s.Inline, s.Weak, s.NoReturn, s.Constructor, s.Destructor, s.Variadic)
	e.int(int64(s.Priority))
	e.name(s.Deallocator)
	e.typ(s.Result)
	writeList(&e.writer, s.Params, e.typ)
}

func (e *encoder) function(f *ir.Function) {
	e.signature(f.Signature)
	e.flags(f.Foreign, f.Conditional)
	e.span(f.Extent)
	writeList(&e.writer, f.Symbols, e.name)
	// The body stands alone, so that it can be passed over.
	outside, lastSpan := e.writer, e.lastSpan
	e.data = e.spare[:0]
	e.body(f.Load())
	outside.bytes(e.data)
	e.writer, e.lastSpan, e.spare = outside, lastSpan, e.data
}

func (e *encoder) id(id ir.ExprID) { e.int(int64(id)) }

func (e *encoder) body(b *ir.Body) {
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

func (e *encoder) code(c *ir.Code) {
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
