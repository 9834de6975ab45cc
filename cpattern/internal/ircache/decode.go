package ircache

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// decoder is the inverse of Encoder, for one part.
type decoder struct {
	reader
	recent   [recentNames]ir.Name
	lastSpan ir.Span
}

// outline leaves it to the caller to say how the rest is read.
func (d *decoder) outline() *ir.File {
	f := &ir.File{Path: d.name(), Digest: d.fixed()}
	d.flags(&f.Header)
	f.Includes = readList(&d.reader, d.name)
	f.Offers = readList(&d.reader, func() ir.Offer {
		name, digest, place := d.fixed(), d.fixed(), d.uint()
		const kinds = uint64(ir.DeclarationKinds)
		return ir.Offer{Name: ir.Name(name), Digest: ir.Name(digest), Index: int32(place / kinds), Kind: ir.DeclarationKind(place % kinds)}
	})
	params, symbols := make([]ir.Type, d.count()), make([]ir.Name, d.count())
	functions := make([]ir.Function, d.count())
	f.Functions = slices.Grow(f.Functions, len(functions))
	for i := range functions {
		function := &functions[i]
		function.Signature = d.signatureHead()
		function.Params = readInto(&d.reader, &params, d.typ)
		d.flags(&function.Foreign, &function.Conditional)
		function.Extent = d.span()
		function.Symbols = readInto(&d.reader, &symbols, d.name)
		function.Stored = d.extent()
		f.Functions = append(f.Functions, function)
	}
	return f
}

func (d *decoder) declarations() *ir.Declarations {
	r := &d.reader
	return &ir.Declarations{
		Prototypes: readList(r, d.signature), Globals: readList(r, d.global), Records: readList(r, d.record),
		Typedefs: readList(r, d.field), Constants: readList(r, d.constant),
	}
}

func (d *decoder) name() ir.Name {
	if place := d.byte(); place < recentNames {
		return d.recent[place]
	}
	name := ir.Name(d.fixed())
	d.recent[name%recentNames] = name
	return name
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
	t := ir.Type{Shape: uint32(kind >> 5), Kind: ir.BaseKind(kind >> 1 & 7), Base: d.name(), Detail: ir.Detail{Const: kind&1 != 0}}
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
	s := d.signatureHead()
	s.Params = readList(&d.reader, d.typ)
	return s
}

func (d *decoder) signatureHead() ir.Signature {
	s := ir.Signature{Name: d.name(), Span: d.span()}
	d.flags(&s.Static, &s.Inline, &s.Weak, &s.NoReturn, &s.Constructor, &s.Destructor, &s.Variadic)
	s.Priority, s.Deallocator, s.Result = int32(d.int()), d.name(), d.typ()
	return s
}

func (d *decoder) id() ir.ExprID { return ir.ExprID(d.int()) }

// body trusts its data, which has passed the store's checksum, but is safe on any.
func (d *decoder) body(b *ir.Body) {
	d.code(&b.Code)
	b.Locals = readOver(&d.reader, b.Locals, func() ir.Local {
		l := ir.Local{Name: d.name(), Span: d.span(), Type: d.typ()}
		d.flags(&l.Static, &l.ArrayParam)
		return l
	})
	b.Statements = readOver(&d.reader, b.Statements, d.id)
	b.Blocks = readOver(&d.reader, b.Blocks, func() ir.Block {
		first := int32(d.uint())
		return ir.Block{
			First: first, End: first + int32(d.uint()), Exit: ir.Exit(d.uint()), Value: ir.ExprID(d.uint()),
			Then: ir.BlockID(d.uint()), Else: ir.BlockID(d.uint()), Label: d.name(), Span: d.span(),
		}
	})
}

func (d *decoder) code(c *ir.Code) {
	exprs := append(c.Exprs[:0], make([]ir.Expr, d.count())...)
	for i := range exprs {
		x := &exprs[i]
		x.Op = ir.Op(d.byte())
		fields := d.byte()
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
	*c = ir.Code{Exprs: exprs, Args: readOver(&d.reader, c.Args, d.id), Types: readOver(&d.reader, c.Types, d.typ)}
}
