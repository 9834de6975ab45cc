package ircache

import (
	"encoding/binary"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// decoder is the inverse of encoder.
type decoder struct {
	reader
	names    []byte
	lastSpan ir.Span
}

// decodeFile decodes all but the functions' bodies. It returns nil for damaged data.
func decodeFile(blob []byte) *ir.File {
	d := &decoder{reader: reader{data: blob}}
	d.names = d.bytes()
	r := &d.reader
	f := &ir.File{Path: d.name(), Digest: d.fixed()}
	d.flags(&f.Header)
	f.Includes = readList(r, d.name)
	f.Functions = readList(r, d.function)
	f.Prototypes = readList(r, d.signature)
	f.Globals = readList(r, d.global)
	f.Records = readList(r, d.record)
	f.Typedefs = readList(r, d.field)
	f.Constants = readList(r, d.constant)
	f.Inits = d.code()
	if d.failed {
		return nil
	}
	return f
}

func (d *decoder) name() ir.Name {
	index := d.uint()
	if index >= uint64(len(d.names)/8) {
		d.fail()
		return 0
	}
	return ir.Name(binary.LittleEndian.Uint64(d.names[8*index:]))
}

func (d *decoder) span() ir.Span {
	length := d.uint()
	if length&1 != 0 {
		d.lastSpan.File = d.name()
	}
	d.lastSpan.Start += uint32(d.int())
	d.lastSpan.End = d.lastSpan.Start + uint32(length>>1)
	return d.lastSpan
}

func (d *decoder) typ() ir.Type {
	kind := d.uint()
	t := ir.Type{Shape: uint32(kind >> 5), Kind: ir.BaseKind(kind >> 1 & 7), Const: kind&1 != 0, Base: d.name()}
	if kind&hasLength != 0 {
		t.Length = int32(d.int())
	}
	return t
}

func (d *decoder) field() ir.Field { return ir.Field{Name: d.name(), Type: d.typ()} }

func (d *decoder) record() ir.Record {
	r := ir.Record{Name: d.name()}
	d.flags(&r.Union)
	r.Fields = readList(&d.reader, d.field)
	return r
}

func (d *decoder) constant() ir.Constant {
	c := ir.Constant{Name: d.name(), Base: d.name(), Offset: d.int()}
	d.flags(&c.Unknown)
	return c
}

func (d *decoder) global() ir.Global {
	g := ir.Global{Name: d.name(), Span: d.span(), Type: d.typ()}
	d.flags(&g.Static, &g.Extern)
	g.Init = d.id()
	return g
}

func (d *decoder) signature() ir.Signature {
	s := ir.Signature{Name: d.name(), Span: d.span()}
	d.flags(&s.Static, &s.Inline, &s.Weak, &s.NoReturn, &s.Constructor, &s.Destructor, &s.Variadic)
	s.Priority, s.Deallocator, s.Result = int32(d.int()), d.name(), d.typ()
	s.Params = readList(&d.reader, d.typ)
	return s
}

func (d *decoder) function() *ir.Function {
	f := &ir.Function{Signature: d.signature()}
	d.flags(&f.Foreign, &f.Conditional)
	f.Extent = d.span()
	f.Symbols = readList(&d.reader, d.name)
	encoded, names := d.bytes(), d.names
	f.Decode = func() *ir.Body {
		return (&decoder{reader: reader{data: encoded}, names: names, lastSpan: f.Extent}).body()
	}
	return f
}

func (d *decoder) id() ir.ExprID { return ir.ExprID(d.int()) }

// body trusts its data, which has passed the store's checksum, but is safe on any.
func (d *decoder) body() *ir.Body {
	b := &ir.Body{Code: d.code()}
	b.Locals = readList(&d.reader, func() ir.Local {
		l := ir.Local{Name: d.name(), Span: d.span(), Type: d.typ()}
		d.flags(&l.Static, &l.ArrayParam)
		return l
	})
	b.Statements = readList(&d.reader, d.id)
	b.Blocks = readList(&d.reader, func() ir.Block {
		first := int32(d.uint())
		return ir.Block{
			First: first, End: first + int32(d.uint()), Exit: ir.Exit(d.uint()), Value: ir.ExprID(d.uint()),
			Then: ir.BlockID(d.uint()), Else: ir.BlockID(d.uint()), Label: d.name(), Span: d.span(),
		}
	})
	return b
}

func (d *decoder) code() ir.Code {
	exprs := make([]ir.Expr, d.count())
	for i := range exprs {
		x := &exprs[i]
		x.Op = ir.Op(d.uint())
		fields := d.uint()
		x.Flags, x.Span = ir.Flags(fields%hasX), d.span()
		if fields&hasX != 0 {
			x.X = ir.ExprID(i) - d.id()
		}
		if fields&hasY != 0 {
			x.Y = ir.ExprID(i) - d.id()
		}
		if fields&hasValue != 0 && holdsName(x.Op) {
			x.Value = int64(d.name())
		} else if fields&hasValue != 0 {
			x.Value = d.int()
		}
	}
	return ir.Code{Exprs: exprs, Args: readList(&d.reader, d.id), Types: readList(&d.reader, d.typ)}
}
