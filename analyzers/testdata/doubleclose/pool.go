package doubleclose

import (
	"bytes"
	"io"
	"sync"
	"syscall"
)

var buffers sync.Pool

func PutTwiceBad(r io.Reader) error {
	b := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(b) // want "`b` goes back to its pool twice"
	if _, err := b.ReadFrom(r); err != nil {
		buffers.Put(b)
		return err
	}
	return nil
}

type frame struct{ b *bytes.Buffer }

func (f *frame) giveBack() {
	if f.b != nil {
		buffers.Put(f.b)
		f.b = nil
	}
}

func PutTwiceOK(f *frame) {
	defer f.giveBack()
	f.giveBack()
}

func LentDescriptorBad(c syscall.RawConn) error {
	return c.Control(func(fd uintptr) { syscall.Close(int(fd)) }) // want "`fd` is only lent"
}

func LentDescriptorOK(c syscall.RawConn) error {
	var number int
	c.Control(func(fd uintptr) { number = int(fd) })
	return syscall.Fsync(number)
}
