// Package ircache holds the IR of a project's files out of memory, and keeps it between runs.
//
// A record has a file's IR and a hash of each thing that it was made from. The records that one run
// writes are a batch, which shares a table of the headers that they rest on, and the spellings of their
// names. An entry beside them remembers hashes by file timestamps, so that unchanged files are not read.
package ircache

import (
	"sync"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// Record is the result of reading one file.
type Record struct {
	Path     string
	Job      uint64   // a hash of how it was compiled
	File     *ir.File // nil if there is none
	Skips    []finding.Skip
	Includes []string // the headers that it includes directly
	Inlined  []string // the files whose code it holds, besides its own

	batch  uint64
	texts  []input // the files whose text it has
	shared []byte  // its other inputs, as runs of places in the batch's table
	stored *cache.Record
}

// contents reads the bulk of a file. What is lost reads as empty, and its shelf says that it is damaged.
type contents struct {
	stored              *cache.Record
	declarations, inits cache.Extent

	decode   sync.Once
	declared *ir.Declarations
}

func (c *contents) decoder(at cache.Extent, after ir.Span) *decoder {
	data, _ := c.stored.Read(at)
	return &decoder{reader: reader{data: data}, lastSpan: after}
}

func (c *contents) Declared() *ir.Declarations {
	c.decode.Do(func() { c.declared = c.decoder(c.declarations, ir.Span{}).declarations() })
	return c.declared
}

func (c *contents) Inits() *ir.Code {
	code := &ir.Code{}
	c.decoder(c.inits, ir.Span{}).code(code)
	return code
}

func (c *contents) body(f *ir.Function, into *ir.Body) { c.decoder(f.Stored, f.Extent).body(into) }

func (c *contents) serve(file *ir.File) {
	file.Contents = c
	decode := c.body
	for _, function := range file.Functions {
		function.Decode = decode
	}
}

// bulk encodes all but the outline of a draft, and returns the file that is left.
func (e *Encoder) bulk(draft *ir.Draft) (*ir.File, *contents, cache.Body) {
	file, c, body := draft.File, &contents{}, e.spare[:0]
	file.Offers, file.Functions = draft.Offered(), nil
	functions := make([]ir.Function, len(draft.Functions))
	for i, function := range draft.Functions {
		functions[i] = *function
		functions[i].Body, functions[i].Stored = nil, body.Append(e.part(function.Extent, func() { e.body(function.Load()) }))
		file.Functions = append(file.Functions, &functions[i])
	}
	c.declarations = body.Append(e.part(ir.Span{}, func() { e.declarations(&draft.Declarations) }))
	c.inits = body.Append(e.part(ir.Span{}, func() { e.code(&draft.Initializers) }))
	c.serve(&file)
	e.spare = body
	return &file, c, append(cache.Body(nil), body...)
}

// head is what a later run reads of a record at once. The contents are nil if it has no file.
func (e *Encoder) head(r *Record, c *contents) {
	w := &e.writer
	w.text(r.Path)
	w.fixed(r.Job)
	writeList(w, r.Includes, w.text)
	writeList(w, r.Inlined, w.text)
	writeList(w, r.Skips, w.skip)
	writeList(w, r.texts, w.input)
	if w.flags(c != nil); c != nil {
		w.extent(c.declarations)
		w.extent(c.inits)
		e.outline(r.File)
	}
}

func (d *decoder) head(stored *cache.Record) *Record {
	r := &d.reader
	record := &Record{
		stored: stored, Path: r.text(), Job: r.fixed(), Includes: readList(r, r.text), Inlined: readList(r, r.text),
		Skips: readList(r, r.skip), texts: readList(r, r.input),
	}
	var hasFile bool
	if r.flags(&hasFile); hasFile {
		c := &contents{stored: stored, declarations: r.extent(), inits: r.extent()}
		record.File = d.outline()
		c.serve(record.File)
		ir.Intern(record.Path) // linking spells every path
	}
	return record
}

func (w *writer) skip(s finding.Skip) {
	w.uint(uint64(s.Kind))
	w.text(s.Name)
	w.text(s.Reason)
	w.text(s.Location.File)
	for _, n := range [...]int{s.Location.Line, s.Location.Column, s.Location.EndLine, s.Location.EndColumn} {
		w.count(n)
	}
}

func (r *reader) skip() finding.Skip {
	return finding.Skip{Kind: finding.SkipKind(r.uint()), Name: r.text(), Reason: r.text(), Location: finding.Location{
		File: r.text(), Line: int(r.uint()), Column: int(r.uint()), EndLine: int(r.uint()), EndColumn: int(r.uint()),
	}}
}
