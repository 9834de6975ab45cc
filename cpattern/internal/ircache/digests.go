package ircache

import (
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
	files   *index.Index
	settled int64       // the time before which a change cannot be missed
	known   []knownFile // by index.File.ID
	lexers  sync.Pool
}

type knownFile struct {
	path                string
	remembered, present fileDigests
	look                sync.Once
}

// newDigests takes the paths that the index was made from.
func newDigests(files *index.Index, paths []string, encoded []byte) *digests {
	d := &digests{files: files, settled: time.Now().Add(-settlingTime).UnixNano(), known: make([]knownFile, len(paths))}
	d.lexers.New = func() any { return new(lex.Lexer) }
	for i, path := range paths {
		d.known[i].path = path
	}
	for r := (&reader{data: encoded}); len(r.rest()) > 0; {
		path, file := r.bytes(), fileDigests{stamp{r.int(), r.int(), r.int(), r.uint()}, r.fixed(), r.fixed()}
		if id, found := files.ID(string(path)); found && !r.failed {
			d.known[id].remembered = file
		}
	}
	return d
}

func (d *digests) matches(in input) bool {
	if in.kind == ofListing {
		return d.files.ListingDigest(in.key) == in.digest
	}
	id, found := d.files.ID(in.key)
	if !found {
		return false
	}
	if in.kind == ofContents {
		return d.present(id).contents == in.digest
	}
	return d.present(id).iface == in.digest
}

func (d *digests) present(id int) *fileDigests {
	k := &d.known[id]
	k.look.Do(func() { k.present = d.compute(k.path, k.remembered) })
	return &k.present
}

// seen returns a file's hashes as this run has had them, or zeros.
func (d *digests) seen(id int) fileDigests {
	file := d.known[id].present
	if contents, iface := d.files.Digests(id); contents != 0 && file.stamp == (stamp{}) {
		return fileDigests{contents: contents, iface: iface}
	}
	return file
}

func (d *digests) compute(path string, before fileDigests) fileDigests {
	if before != (fileDigests{}) {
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
func (d *digests) encode() (encoded []byte, changed bool) {
	var w writer
	for id := range d.known {
		k, file := &d.known[id], d.seen(id)
		if file.contents == 0 {
			continue
		}
		if file.stamp == (stamp{}) {
			// If it has not changed since before the run began, it is as it was read.
			if now, ok := stampOf(d.files.Absolute(k.path)); ok && max(now.modified, now.changed) < d.settled {
				file.stamp = now
			}
		}
		changed = changed || file != k.remembered
		w.text(k.path)
		w.int(file.size)
		w.int(file.modified)
		w.int(file.changed)
		w.uint(file.inode)
		w.fixed(file.contents)
		w.fixed(file.iface)
	}
	return w.data, changed
}
