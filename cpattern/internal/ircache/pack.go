package ircache

import (
	"encoding/binary"
	"runtime"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/finding"
)

// pack is one cache entry of records, with the inputs that they share.
type pack struct {
	size      int
	inputs    []Input
	records   map[string]*Record
	spellings spellings
}

// spellings are the texts of names, in a form that is searched without decoding.
type spellings struct {
	entries []byte // sorted: a name, then the end of its text
	texts   []byte
}

const spellingSize = 16

func (s spellings) field(entry, field int) uint64 {
	return binary.LittleEndian.Uint64(s.entries[entry*spellingSize+8*field:])
}

func (s spellings) find(name ir.Name) (string, bool) {
	count := len(s.entries) / spellingSize
	i := sort.Search(count, func(i int) bool { return s.field(i, 0) >= uint64(name) })
	if i == count || s.field(i, 0) != uint64(name) {
		return "", false
	}
	start, end := uint64(0), s.field(i, 1)
	if i > 0 {
		start = s.field(i-1, 1)
	}
	if start > end || end > uint64(len(s.texts)) {
		return "", false
	}
	return string(s.texts[start:end]), true
}

func spell(names []ir.Name) spellings {
	slices.Sort(names)
	var entries, texts writer
	for _, name := range slices.Compact(names) {
		if text := name.String(); text != "" {
			texts.data = append(texts.data, text...)
			entries.fixed(uint64(name))
			entries.fixed(uint64(len(texts.data)))
		}
	}
	return spellings{entries.data, texts.data}
}

// decodePack returns an empty pack for damaged data. It leaves each record's File encoded.
func decodePack(data []byte) *pack {
	r := &reader{data: data}
	p := &pack{size: len(data), records: map[string]*Record{}}
	p.spellings = spellings{r.bytes(), r.bytes()}
	p.inputs = readList(r, func() Input { return Input{InputKind(r.uint()), r.text(), r.fixed()} })
	for range r.count() {
		record := &Record{pack: p, Path: r.text(), Job: r.fixed(), Includes: readList(r, r.text), Inlined: readList(r, r.text)}
		record.Skips = readList(r, func() finding.Skip {
			return finding.Skip{Kind: finding.SkipKind(r.uint()), Name: r.text(), Reason: r.text(), Location: finding.Location{
				File: r.text(), Line: int(r.uint()), Column: int(r.uint()), EndLine: int(r.uint()), EndColumn: int(r.uint()),
			}}
		})
		record.inputs, record.blob = r.bytes(), r.bytes()
		if r.failed {
			return &pack{}
		}
		p.records[record.Path] = record
	}
	return p
}

// eachInput calls visit with the index of each input of a cached record, and reports whether it always returned true.
func (record *Record) eachInput(visit func(index int) bool) bool {
	for r := (reader{data: record.inputs}); len(r.data) > 0; {
		if index := r.uint(); r.failed || index >= uint64(len(record.pack.inputs)) || !visit(int(index)) {
			return false
		}
	}
	return len(record.inputs) > 0
}

func (record *Record) allInputs() []Input {
	inputs := record.Inputs
	if record.pack != nil {
		record.eachInput(func(index int) bool {
			inputs = append(inputs, record.pack.inputs[index])
			return true
		})
	}
	return inputs
}

func encodePack(records []*Record, blobs [][]byte, names []ir.Name) []byte {
	var inputs []Input
	indexes := map[Input]int{}
	size := 0
	heads := make([][]byte, len(records))
	for i, record := range records {
		var head, list writer
		head.text(record.Path)
		head.fixed(record.Job)
		writeList(&head, record.Includes, head.text)
		writeList(&head, record.Inlined, head.text)
		writeList(&head, record.Skips, head.skip)
		for _, input := range record.allInputs() {
			index, found := indexes[input]
			if !found {
				index = len(inputs)
				indexes[input], inputs = index, append(inputs, input)
			}
			list.count(index)
		}
		head.bytes(list.data)
		heads[i], size = head.data, size+len(head.data)+len(blobs[i])+binary.MaxVarintLen32
	}
	var w writer
	texts := spell(names)
	w.bytes(texts.entries)
	w.bytes(texts.texts)
	writeList(&w, inputs, func(input Input) {
		w.uint(uint64(input.Kind))
		w.text(input.Key)
		w.fixed(input.Digest)
	})
	w.count(len(records))
	w.data = slices.Grow(w.data, size)
	for i := range records {
		w.data = append(w.data, heads[i]...)
		w.bytes(blobs[i])
	}
	return w.data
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

func encodeFiles(records []*Record) (blobs [][]byte, names []ir.Name) {
	blobs = make([][]byte, len(records))
	namesOf := make([][]ir.Name, len(records))
	var next atomic.Int64
	var group sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() {
			var e encoder
			for i := next.Add(1) - 1; int(i) < len(records); i = next.Add(1) - 1 {
				if file := records[i].File; file != nil {
					blobs[i], namesOf[i] = e.file(file)
				}
			}
		})
	}
	group.Wait()
	return blobs, slices.Concat(namesOf...)
}
