package ir

// Combine returns a name for a pair of names.
func Combine(a, b Name) Name {
	h := (a ^ a>>31) * 0x9e3779b97f4a7c15
	h = (h ^ h>>29 ^ b) * 0xbf58476d1ce4e5b9
	return h ^ h>>32
}

// Pair packs two small numbers, for Combine.
func Pair[T ~int32 | ~uint32](high, low T) Name { return Name(uint32(high))<<32 | Name(uint32(low)) }

func bit(b bool) Name {
	if b {
		return 1
	}
	return 0
}

// Digest adds the type to a digest.
func (t Type) Digest(seed Name) Name {
	return Combine(Combine(Combine(seed, t.Base), Pair(t.Shape, uint32(t.Length))), Name(t.Kind)<<1|bit(t.Const))
}

// Digest leaves out the name and its position.
func (s *Signature) Digest() Name {
	digest := s.Result.Digest(Name(s.Priority)<<5 | bit(s.Destructor)<<4 | bit(s.Constructor)<<3 | bit(s.Static)<<2 | bit(s.NoReturn)<<1 | bit(s.Variadic))
	for _, param := range s.Params {
		digest = param.Digest(digest)
	}
	return Combine(digest, s.Deallocator)
}

// DigestOf sums up a declaration, positions aside.
func (d *Declarations) DigestOf(offer Offer) (digest Name) {
	switch i := offer.Index; offer.Kind {
	case OfPrototype:
		digest = d.Prototypes[i].Digest()
	case OfGlobal:
		digest = d.Globals[i].Type.Digest(bit(d.Globals[i].Static)<<1 | bit(d.Globals[i].Extern))
	case OfRecord:
		digest = bit(d.Records[i].Union)
		for _, field := range d.Records[i].Fields {
			digest = field.Type.Digest(Combine(digest, field.Name))
		}
	case OfTypedef:
		digest = d.Typedefs[i].Type.Digest(0)
	default:
		digest = Combine(d.Constants[i].Base, Name(d.Constants[i].Offset)) + bit(d.Constants[i].Unknown)
	}
	return Combine(Combine(offer.Name, Name(offer.Kind)), digest)
}

// Digest stays the same when the body is only moved within its file.
func (b *Body) Digest() (digest Name) {
	var origin Span
	add := func(span Span, parts ...Name) {
		if origin.File == 0 {
			origin = span
		}
		if span.File == origin.File {
			span.Start, span.End = span.Start-origin.Start, span.End-origin.Start
		}
		digest = Combine(digest+span.File, Pair(span.Start, span.End))
		for _, part := range parts {
			digest = Combine(digest, part)
		}
	}
	for _, e := range b.Exprs {
		add(e.Span, Name(e.Value), Pair(e.X, e.Y), Name(e.Op)<<8|Name(e.Flags))
	}
	for _, l := range b.Locals {
		add(l.Span, l.Type.Digest(l.Name), bit(l.Static)<<1|bit(l.ArrayParam))
	}
	for _, k := range b.Blocks {
		add(k.Span, Pair(k.First, k.End), Pair(ExprID(k.Exit), k.Value), Pair(k.Then, k.Else), k.Label)
	}
	for _, t := range b.Types {
		digest = t.Digest(digest)
	}
	for _, ids := range [...][]ExprID{b.Args, b.Statements} {
		for _, id := range ids {
			digest = Combine(digest, Name(id))
		}
	}
	return digest
}
