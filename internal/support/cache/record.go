package cache

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
)

// Body is the bulk of a record in the making: pieces that are read one at a time, each with its own checksum.
type Body []byte

// Extent is where a piece lies in its Body.
type Extent struct{ Start, Size uint32 }

// Append adds a copy of the piece.
func (b *Body) Append(piece []byte) Extent {
	at := Extent{uint32(len(*b)), uint32(len(piece))}
	*b = binary.LittleEndian.AppendUint64(append(*b, piece...), xxhash.Sum64(piece))
	return at
}

// Record is a head, which is read when its shelf is loaded, and a body, which stays on disk.
type Record struct {
	volume   *volume
	index    int // in the volume
	headSize int
	headAt   int64 // in the volume's file
	headSum  uint64
	// The body is pending until its volume is written, and then at offset.
	pending      atomic.Pointer[Body]
	offset, size int64
}

// Read returns a piece of the body, which the caller must not change. If that is lost, it marks the shelf as Damaged.
func (r *Record) Read(at Extent) (piece []byte, ok bool) {
	start, size := int64(at.Start), int64(at.Size)
	if body := r.pending.Load(); body != nil {
		return (*body)[start : start+size : start+size], true
	}
	if start+size+checksumSize <= r.size {
		piece = make([]byte, size+checksumSize)
		if _, err := r.volume.file.ReadAt(piece, r.offset+start); err == nil && binary.LittleEndian.Uint64(piece[size:]) == xxhash.Sum64(piece[:size]) {
			return piece[:size:size], true
		}
	}
	r.volume.damaged.Store(true)
	return nil, false
}

func (r *Record) weight() int64 { return int64(r.headSize) + r.size }
