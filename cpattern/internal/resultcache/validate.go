package resultcache

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// Validate finds out which records still hold for the program. It must precede all else.
func (c *Cache) Validate(program *link.Program, inParallel link.Parallel) {
	c.program, c.units, c.functions = program, make([]unitState, len(program.Units)), make([]*Function, len(program.Functions))
	c.residents.weights = make([]int32, len(c.functions))
	for i, unit := range program.Units {
		c.units[i].remaining.Store(int32(len(unit.Functions)))
	}
	if c.store == nil {
		return
	}
	inParallel(len(c.units), func(i int) { c.units[i].find(program.Units[i], c.loaded[program.Units[i].Path]) })
	c.project = program.OwnTables()
	for i := range c.units {
		c.project += c.units[i].Offered
	}
	c.loaded = nil
	if !slices.ContainsFunc(program.Units, c.isFromOtherProject) {
		return
	}
	var known voucher
	if data, found := c.store.Get(c.key("voucher")); !found || !decode(data, &known, codeVoucher) || known.project != c.project || len(known.records) != len(c.units) {
		known = voucher{c.project, make([]ir.Name, len(c.units))}
	}
	before := slices.Clone(known.records)
	inParallel(len(c.units), func(i int) {
		u, unit := &c.units[i], program.Units[i]
		if identity := ir.Combine(u.Digest, u.Meanings); c.isFromOtherProject(unit) && known.records[i] != identity {
			if u.Meanings == c.meaningsOf(program.VisibleDigest(unit), u.old.lookedUp()) {
				known.records[i] = identity
			} else {
				u.valid = false
			}
			unit.Forget()
		}
	})
	if !slices.Equal(before, known.records) && !c.Damaged() {
		c.store.Put(c.key("voucher"), encode(&known, codeVoucher))
	}
}

// voucher says which records of other states of the project have been found to hold in one, so that only the first run need look.
type voucher struct {
	project ir.Name
	records []ir.Name // as Program.Units
}

func codeVoucher(c *codec, v *voucher) {
	name(c, &v.project)
	codeNames(c, &v.records)
}

func (c *Cache) isFromOtherProject(unit *link.Unit) bool {
	u := &c.units[unit.Index]
	return u.valid && u.Project != c.project
}

// find takes the latest record of the file as it is, or else works out what the file offers.
func (u *unitState) find(unit *link.Unit, records []*record) {
	for _, r := range slices.Backward(records) {
		if r.Digest == ir.Name(unit.Digest) {
			u.old, u.basis, u.valid = r, r.basis, true
			return
		}
	}
	u.Path, u.Digest = unit.Path, ir.Name(unit.Digest)
	u.Offered, u.Own = unit.Digests()
}

// meaningsOf starts from the digest of what a unit sees.
func (c *Cache) meaningsOf(digest ir.Name, names []ir.Name) ir.Name {
	for _, name := range names {
		digest = ir.Combine(digest, c.program.Meaning(name))
	}
	return digest
}
