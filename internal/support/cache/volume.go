package cache

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"os"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
)

// volume is one file of a shelf, which never changes: the bodies of its records, their heads, and a trailer.
type volume struct {
	key     Key
	file    *os.File // nil until it is written
	stored  bool     // it is in the store, and so for later runs
	records []*Record
	weight  int64
	damaged atomic.Bool

	heads   [][]byte // until it is written
	decoded any      // what LoadShelf made of the heads
}

// trailerSize is for the offset of the heads, and their checksum.
const trailerSize = 8 + checksumSize

func newVolume() *volume {
	v := &volume{}
	_, _ = rand.Read(v.key[:]) // it never fails
	return v
}

func (v *volume) add(head []byte, bodySize int64) *Record {
	r := &Record{volume: v, index: len(v.records), headSize: len(head), headSum: xxhash.Sum64(head), size: bodySize}
	if r.index > 0 {
		r.offset = v.records[r.index-1].offset + v.records[r.index-1].size
	}
	v.records, v.weight = append(v.records, r), v.weight+r.weight()
	return r
}

// write puts the records into the store if it takes them, or else into a temporary file.
func (v *volume) write(store *Store) {
	var parts [][]byte
	last := v.records[len(v.records)-1]
	offset := last.offset + last.size
	heads := make([]byte, 0, v.weight-offset+int64(len(v.records))*binary.MaxVarintLen64)
	for i, r := range v.records {
		heads = binary.AppendUvarint(binary.AppendUvarint(heads, uint64(r.size)), uint64(r.headSize))
		parts, r.headAt, heads = append(parts, *r.pending.Load()), offset+int64(len(heads)), append(heads, v.heads[i]...)
	}
	parts, v.heads = append(parts, heads, binary.LittleEndian.AppendUint64(nil, uint64(offset)), checksum(v.key, heads)), nil
	if store.Writable() && store.write(v.key, parts...) == nil {
		v.file, _ = os.Open(store.path(v.key))
		v.stored = v.file != nil
	}
	if v.file == nil {
		v.file = writeTemporary(parts[:len(v.records)])
	}
}

// dropBodies frees the memory of what has been written.
func (v *volume) dropBodies() {
	for i := 0; i < len(v.records) && v.file != nil; i++ {
		v.records[i].pending.Store(nil)
	}
}

func writeTemporary(parts [][]byte) *os.File {
	file, err := os.CreateTemp("", "teardown-")
	if err != nil {
		return nil
	}
	_ = os.Remove(file.Name()) // Windows refuses, and leaves it to close
	if _, err := writeParts(file, parts); err != nil {
		_ = file.Close()
		return nil
	}
	return file
}

func (v *volume) close() {
	if v.file == nil {
		return
	}
	if _ = v.file.Close(); !v.stored { // nothing is left to write
		_ = os.Remove(v.file.Name())
	}
}

// openVolume returns nil for one that is missing or damaged.
func openVolume(store *Store, key Key) (v *volume, heads [][]byte) {
	if v = (&volume{key: key, stored: true, file: store.open(key)}); v.file == nil {
		return nil, nil
	}
	if !v.scan(func(head []byte, headAt, bodySize int64) {
		v.add(head, bodySize).headAt, heads = headAt, append(heads, head)
	}) {
		v.close()
		return nil, nil
	}
	return v, heads
}

// scan reads the heads of a stored volume, and reports whether they are whole.
func (v *volume) scan(visit func(head []byte, headAt, bodySize int64)) bool {
	info, err := v.file.Stat()
	if err != nil {
		return false
	}
	var trailer [trailerSize]byte
	end := info.Size() - trailerSize
	if _, err := v.file.ReadAt(trailer[:], end); err != nil {
		return false
	}
	start := binary.LittleEndian.Uint64(trailer[:])
	if start > uint64(end) {
		return false
	}
	heads := make([]byte, uint64(end)-start)
	if _, err := v.file.ReadAt(heads, int64(start)); err != nil || !bytes.Equal(trailer[8:], checksum(v.key, heads)) {
		return false
	}
	for len(heads) > 0 {
		bodySize, n := binary.Uvarint(heads)
		headSize, m := binary.Uvarint(heads[max(n, 0):])
		if n <= 0 || m <= 0 || headSize > uint64(len(heads)-n-m) || bodySize > start {
			return false
		}
		heads = heads[n+m:]
		visit(heads[:headSize:headSize], end-int64(len(heads)), int64(bodySize))
		heads = heads[headSize:]
	}
	return true
}
