package ircache

import (
	"encoding/binary"

	"github.com/teardownlint/teardown/internal/support/cache"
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

func (w *writer) extent(at cache.Extent) {
	w.uint(uint64(at.Start))
	w.uint(uint64(at.Size))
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
	at     int
	failed bool
}

func (r *reader) fail() { r.at, r.failed = len(r.data), true }

func (r *reader) rest() []byte { return r.data[r.at:] }

func (r *reader) byte() byte {
	if uint(r.at) >= uint(len(r.data)) {
		r.failed = true
		return 0
	}
	r.at++
	return r.data[r.at-1]
}

func (r *reader) uint() (n uint64) {
	for shift := 0; uint(r.at) < uint(len(r.data)); shift += 7 {
		b := r.data[r.at]
		r.at++
		if n |= uint64(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
	r.failed = true
	return 0
}

func (r *reader) int() int64 {
	n := r.uint()
	return int64(n>>1) ^ -int64(n&1)
}

// count reads a number of things that each take at least a byte, so that it is safe to allocate.
func (r *reader) count() int {
	n := r.uint()
	if n > uint64(len(r.rest())) {
		r.fail()
		return 0
	}
	return int(n)
}

func (r *reader) fixed() uint64 {
	if len(r.rest()) < 8 {
		r.fail()
		return 0
	}
	r.at += 8
	return binary.LittleEndian.Uint64(r.data[r.at-8:])
}

func (r *reader) bytes() []byte {
	n := r.count()
	r.at += n
	return r.data[r.at-n : r.at : r.at]
}

func (r *reader) text() string { return string(r.bytes()) }

func (r *reader) flags(flags ...*bool) {
	bits := r.uint()
	for i, flag := range flags {
		*flag = bits&(1<<i) != 0
	}
}

func (r *reader) extent() cache.Extent {
	return cache.Extent{Start: uint32(r.uint()), Size: uint32(r.uint())}
}

// readInto is readList, with the start of room for the items.
func readInto[T any](r *reader, room *[]T, read func() T) (items []T) {
	n := r.count()
	if n == 0 || n > len(*room) {
		r.failed = r.failed || n != 0
		return nil
	}
	items, *room = (*room)[:n:n], (*room)[n:]
	for i := range items {
		items[i] = read()
	}
	return items
}

func readList[T any](r *reader, read func() T) []T { return readOver(r, nil, read) }

// readOver is readList, in the memory of an old list.
func readOver[T any](r *reader, old []T, read func() T) []T {
	n := r.count()
	if n > cap(old) {
		old = make([]T, n)
	}
	items := old[:n]
	for i := range items {
		items[i] = read()
	}
	return items
}
