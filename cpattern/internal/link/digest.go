package link

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// Declared is a name, and a digest of what one file says of it. Positions are left out.
type Declared struct{ Name, Digest ir.Name }

// Declarations returns all that the unit offers to lookups.
func (u *Unit) Declarations() []Declared {
	var all []Declared
	add := func(name, kind, digest ir.Name) {
		all = append(all, Declared{name, Combine(Combine(Combine(u.Path, name), kind<<1|bit(u.Header)), digest)})
	}
	for _, function := range u.Functions {
		if !function.Alternative {
			add(function.Name, 1, signatureDigest(&function.Signature)+bit(function.Foreign)+2*bit(function.Rivalled)+4*bit(function.Conditional))
		}
	}
	for i := range u.Prototypes {
		add(u.Prototypes[i].Name, 2, signatureDigest(&u.Prototypes[i]))
	}
	for _, global := range u.Globals {
		add(global.Name, 3, global.Type.Digest(bit(global.Static)<<1|bit(global.Extern)))
	}
	for _, constant := range u.Constants {
		add(constant.Name, 4, Combine(constant.Base, ir.Name(constant.Offset))+bit(constant.Unknown))
	}
	for _, typedef := range u.Typedefs {
		add(typedef.Name, 5, typedef.Type.Digest(0))
	}
	for _, record := range u.Records {
		digest := bit(record.Union)
		for _, field := range record.Fields {
			digest = field.Type.Digest(Combine(digest, field.Name))
		}
		add(record.Name, 6, digest)
	}
	return all
}

func bit(b bool) ir.Name {
	if b {
		return 1
	}
	return 0
}

func signatureDigest(s *ir.Signature) ir.Name {
	digest := s.Result.Digest(ir.Name(s.Priority)<<5 | bit(s.Destructor)<<4 | bit(s.Constructor)<<3 | bit(s.Static)<<2 | bit(s.NoReturn)<<1 | bit(s.Variadic))
	for _, param := range s.Params {
		digest = param.Digest(digest)
	}
	return Combine(digest, s.Deallocator)
}

// Lookups returns the names that have been looked up for the unit, found or not. No lookup may be under way.
func (u *Unit) Lookups() []ir.Name {
	names := slices.Collect(maps.Keys(u.symbols))
	names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(u.records)), maps.Keys(u.typedefs))
	return slices.AppendSeq(names, maps.Keys(u.bases))
}

// VisibleDigest identifies the set of headers that the unit includes, however indirectly, and the tables that outweigh bodies.
func (p *Program) VisibleDigest(from *Unit) ir.Name {
	digest := p.ownDigest
	for i, word := range p.visibleFrom(from) {
		for ; word != 0; word &= word - 1 {
			digest = Combine(digest, p.Units[64*i+bits.TrailingZeros64(word)].Path)
		}
	}
	return digest
}
