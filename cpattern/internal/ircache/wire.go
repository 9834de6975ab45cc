package ircache

import (
	"encoding/binary"
)

// writer appends values to a buffer, small ones in few bytes.
type writer struct{ data []byte }

func (w *writer) uint(n uint64) {
	if n < 0x80 {
		w.data = append(w.data, byte(n))
	} else {
		w.data = binary.AppendUvarint(w.data, n)
	}
}

func (w *writer) int(n int64)    { w.uint(uint64(n<<1) ^ uint64(n>>63)) }
func (w *writer) count(n int)    { w.uint(uint64(n)) }
func (w *writer) fixed(n uint64) { w.data = binary.LittleEndian.AppendUint64(w.data, n) }

func (w *writer) bytes(b []byte) {
	w.count(len(b))
	w.data = append(w.data, b...)
}

func (w *writer) text(s string) {
	w.count(len(s))
	w.data = append(w.data, s...)
}

func (w *writer) flags(flags ...bool) {
	var bits uint64
	for i, set := range flags {
		if set {
			bits |= 1 << i
		}
	}
	w.uint(bits)
}

func writeList[T any](w *writer, items []T, write func(T)) {
	w.count(len(items))
	for _, item := range items {
		write(item)
	}
}

// reader reads what a writer wrote. Past damage it returns zeros, and is marked as failed.
type reader struct {
	data   []byte
	failed bool
}

func (r *reader) fail() { r.data, r.failed = nil, true }

func (r *reader) uint() uint64 {
	if len(r.data) > 0 && r.data[0] < 0x80 {
		n := r.data[0]
		r.data = r.data[1:]
		return uint64(n)
	}
	return r.longUint()
}

func (r *reader) longUint() uint64 {
	n, size := binary.Uvarint(r.data)
	if size <= 0 {
		r.fail()
		return 0
	}
	r.data = r.data[size:]
	return n
}

func (r *reader) int() int64 {
	n := r.uint()
	return int64(n>>1) ^ -int64(n&1)
}

// count reads a number of things that each take at least a byte, so that it is safe to allocate.
func (r *reader) count() int {
	n := r.uint()
	if n > uint64(len(r.data)) {
		r.fail()
		return 0
	}
	return int(n)
}

func (r *reader) fixed() uint64 {
	if len(r.data) < 8 {
		r.fail()
		return 0
	}
	n := binary.LittleEndian.Uint64(r.data)
	r.data = r.data[8:]
	return n
}

func (r *reader) bytes() []byte {
	n := r.count()
	b := r.data[:n:n]
	r.data = r.data[n:]
	return b
}

func (r *reader) text() string { return string(r.bytes()) }

func (r *reader) flags(flags ...*bool) {
	bits := r.uint()
	for i, flag := range flags {
		*flag = bits&(1<<i) != 0
	}
}

func readList[T any](r *reader, read func() T) []T {
	n := r.count()
	if n == 0 {
		return nil
	}
	items := make([]T, n)
	for i := range items {
		items[i] = read()
	}
	return items
}
