package resultcache

import (
	"sync"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// record is what is kept of one file.
type record struct {
	basis
	lookups           cache.Extent
	survey, functions []byte

	stored *cache.Record
	// unpacked returns the survey and the functions, or nil if they cannot be read.
	unpacked func() (*link.Survey, []Function)
}

// basis is the digests that a record rests on, and those that others do.
type basis struct {
	Path, Digest ir.Name
	// Offered sums up its includes and what it declares for others, and Own all that it declares.
	Offered, Own ir.Name
	// Project sums up what all files offered when it was written.
	Project ir.Name
	// Meanings sums up the declarations of the names that it looked up, and the headers that it sees.
	Meanings ir.Name
	// Bearing sums up what the timeline reads of it.
	Bearing ir.Name
}

func codeBasis(c *codec, b *basis) {
	numbers(c, &b.Path, &b.Digest, &b.Offered, &b.Own, &b.Project, &b.Meanings, &b.Bearing)
}

func codeExtent(c *codec, at *cache.Extent) { numbers(c, &at.Start, &at.Size) }

func codeRecord(c *codec, r *record) {
	codeBasis(c, &r.basis)
	codeExtent(c, &r.lookups)
	blob(c, &r.survey)
	blob(c, &r.functions)
}

// decodeRecord returns nil for what cannot be read.
func decodeRecord(head []byte, stored *cache.Record) *record {
	r := &record{stored: stored}
	if r.unpacked = sync.OnceValues(r.unpack); !decode(head, r, codeRecord) {
		return nil
	}
	return r
}

func (r *record) unpack() (*link.Survey, []Function) {
	survey := &link.Survey{}
	if !decode(r.survey, survey, codeSurvey) {
		return nil, nil
	}
	c, functions := codec{data: r.functions, reading: true}, make([]Function, len(survey.Functions))
	for i := range functions {
		functions[i].stored = r.stored
		codeFunction(&c, &functions[i], &functions[i].extent)
	}
	if c.failed {
		return nil, nil
	}
	return survey, functions
}

func (r *record) lookedUp() (names []ir.Name) {
	data, _ := r.stored.Read(r.lookups)
	decode(data, &names, codeNames)
	return names
}

func codeDependency(c *codec, d *Dependency) {
	name(c, &d.Key)
	name(c, &d.Digest)
}

// codeFunction is given the extent, as a function that is copied to a new record goes on reading the old.
func codeFunction(c *codec, f *Function, at *cache.Extent) {
	name(c, &f.Surroundings)
	name(c, &f.SummaryHash)
	list(c, &f.Consulted, codeDependency)
	number(c, &f.Gap)
	text(c, &f.Reason)
	blob(c, &f.encodedNotes)
	codeExtent(c, at)
}

func codeNames(c *codec, names *[]ir.Name) { list(c, names, name) }
