package link

import (
	"math/bits"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// Digests sum up what the unit declares, positions aside: all that other files may mean, with its includes, and all that it can itself.
func (u *Unit) Digests() (offered, own ir.Name) {
	offered = Combine(u.Path, bit(u.Header))
	for _, header := range u.Includes {
		offered = Combine(offered, header)
	}
	for _, offer := range u.Offers {
		offered = Combine(offered, offer.Digest)
	}
	for _, f := range u.Functions {
		if own = Combine(own, f.digest()); f.isOffered() {
			offered = Combine(offered, f.digest())
		}
	}
	for _, offer := range u.Declared().All() {
		own = Combine(own, u.Declared().DigestOf(offer))
	}
	return offered, own
}

func (f *Function) digest() ir.Name {
	return Combine(f.Name, f.Digest()+bit(f.Foreign)+2*bit(f.Rivalled)+4*bit(f.Conditional))
}

// Meaning sums up all that files offer under a name.
func (p *Program) Meaning(name ir.Name) (digest ir.Name) {
	for e := range p.offers.all(name) {
		unit, offered := p.Units[e.unit], e.Digest
		if e.Kind == ofFunction {
			offered = unit.Functions[e.Index].digest()
		}
		if e.Kind != ofFunction || unit.Functions[e.Index].isOffered() {
			digest = Combine(Combine(digest, unit.Path+bit(unit.Header)), offered)
		}
	}
	return digest
}

func bit(b bool) ir.Name {
	if b {
		return 1
	}
	return 0
}

// OwnTables identifies the built-in tables that outweigh the project's bodies.
func (p *Program) OwnTables() ir.Name { return p.ownDigest }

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

// Shared is a digest of what Connect has found out for the analysis of every function.
func (p *Program) Shared() ir.Name { return p.shared }
