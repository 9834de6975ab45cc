package ircache

import (
	"maps"
	"sync"
	"time"

	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// settlingTime is longer than the coarsest file timestamps. A file that changed so
// lately may change again and keep its stamp, so its stamp is not remembered.
var settlingTime = 3 * time.Second

// stamp is what the file system says of a file. Any write changes it.
type stamp struct {
	size, modified, changed int64
	inode                   uint64
}

// fileDigests are the hashes of one file, as it was when it had the stamp.
type fileDigests struct {
	stamp
	contents, iface uint64
}

// digests tells the present hashes of files, reading only those with a new stamp.
type digests struct {
	files      *index.Index
	settled    int64 // the time before which a change cannot be missed
	remembered map[string]fileDigests

	mutex   sync.Mutex
	present map[string]func() fileDigests
	lexers  sync.Pool
}

func newDigests(files *index.Index, encoded []byte) *digests {
	d := &digests{files: files, settled: time.Now().Add(-settlingTime).UnixNano(), present: map[string]func() fileDigests{}}
	d.lexers.New = func() any { return new(lex.Lexer) }
	r := &reader{data: encoded}
	count := r.count()
	d.remembered = make(map[string]fileDigests, count)
	for range count {
		d.remembered[r.text()] = fileDigests{stamp{r.int(), r.int(), r.int(), r.uint()}, r.fixed(), r.fixed()}
	}
	if r.failed {
		clear(d.remembered)
	}
	return d
}

func (d *digests) matches(input Input) bool {
	switch {
	case input.Kind == Listing:
		return d.files.Listing(input.Key) == input.Digest
	case !d.files.Has(input.Key):
		return false
	case input.Kind == Contents:
		return d.of(input.Key).contents == input.Digest
	}
	return d.of(input.Key).iface == input.Digest
}

func (d *digests) of(path string) fileDigests {
	d.mutex.Lock()
	get := d.present[path]
	if get == nil {
		get = sync.OnceValue(func() fileDigests { return d.compute(path) })
		d.present[path] = get
	}
	d.mutex.Unlock()
	return get()
}

func (d *digests) compute(path string) fileDigests {
	before, known := d.remembered[path]
	if known {
		if now, ok := stampOf(d.files.Absolute(path)); ok && now == before.stamp && d.files.OnDisk(path) {
			return before
		}
		if _, contents, err := d.files.Source(path); err == nil && contents == before.contents {
			return fileDigests{contents: contents, iface: before.iface}
		}
	}
	lexer := d.lexers.Get().(*lex.Lexer)
	defer d.lexers.Put(lexer)
	file := d.files.File(path, lexer)
	return fileDigests{contents: file.Contents, iface: file.Interface}
}

// encode returns the stamps to remember after a run, and whether they are new.
func (d *digests) encode(records []*Record) (encoded []byte, changed bool) {
	next := make(map[string]fileDigests, len(d.remembered))
	for path, get := range d.present {
		next[path] = get()
	}
	for _, record := range records {
		for _, input := range record.Inputs {
			if input.Kind != Contents {
				continue
			}
			if file := d.files.Indexed(input.Key); file != nil && next[input.Key].stamp == (stamp{}) {
				next[input.Key] = fileDigests{contents: file.Contents, iface: file.Interface}
			}
		}
	}
	var w writer
	for path, file := range next {
		if file.stamp == (stamp{}) {
			// If it has not changed since before the run began, it is as it was read.
			now, ok := stampOf(d.files.Absolute(path))
			if file.stamp = now; !ok || max(now.modified, now.changed) >= d.settled || file.contents == 0 {
				file.stamp = stamp{}
			}
			next[path] = file
		}
	}
	if maps.Equal(next, d.remembered) {
		return nil, false
	}
	w.count(len(next))
	for path, file := range next {
		w.text(path)
		w.int(file.size)
		w.int(file.modified)
		w.int(file.changed)
		w.uint(file.inode)
		w.fixed(file.contents)
		w.fixed(file.iface)
	}
	return w.data, true
}
