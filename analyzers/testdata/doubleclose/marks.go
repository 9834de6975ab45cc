package doubleclose

import (
	"os"
	"sync"
	"sync/atomic"
)

// A guard that does not cover the close.

type lateMarkBad struct {
	done   chan struct{}
	closed bool
	file   *os.File
}

func newLateMarkBad() *lateMarkBad { return &lateMarkBad{done: make(chan struct{})} }

func (m *lateMarkBad) Close() error {
	if m.closed {
		return nil
	}
	close(m.done) // want "can pass its test and close `done` again"
	if err := m.file.Close(); err != nil {
		return err
	}
	m.closed = true
	return nil
}

type lateMarkOK struct {
	done   chan struct{}
	closed bool
	file   *os.File
}

func newLateMarkOK() *lateMarkOK { return &lateMarkOK{done: make(chan struct{})} }

func (m *lateMarkOK) Close() error {
	if m.closed {
		return nil
	}
	m.closed = true
	close(m.done)
	if err := m.file.Close(); err != nil {
		return err
	}
	return nil
}

type copiedMarkBad struct {
	done   chan struct{}
	closed bool
}

func newCopiedMarkBad() *copiedMarkBad { return &copiedMarkBad{done: make(chan struct{})} }

func (m copiedMarkBad) Close() {
	if m.closed {
		return
	}
	m.closed = true
	close(m.done) // want "can pass its test and close `done` again"
}

type copiedMarkOK struct {
	done   chan struct{}
	closed bool
}

func newCopiedMarkOK() *copiedMarkOK { return &copiedMarkOK{done: make(chan struct{})} }

func (m *copiedMarkOK) Close() {
	if m.closed {
		return
	}
	m.closed = true
	close(m.done)
}

type halfPolledBad struct{ done, out chan struct{} }

func (h *halfPolledBad) Stop() {
	select {
	case <-h.done:
	default:
		close(h.done)
	}
	close(h.out) // want "second call of `Stop` releases `out`"
}

type halfPolledOK struct{ done, out chan struct{} }

func (h *halfPolledOK) Stop() {
	select {
	case <-h.done:
		return
	default:
		close(h.done)
	}
	close(h.out)
}

type lateSwapBad struct {
	done    chan struct{}
	stopped atomic.Bool
	file    *os.File
}

func (s *lateSwapBad) Stop() {
	close(s.done) // want "second call of `Stop` releases `done`"
	if s.stopped.Swap(true) {
		return
	}
	s.file.Close()
}

type lateSwapOK struct {
	done    chan struct{}
	stopped atomic.Bool
	file    *os.File
}

func (s *lateSwapOK) Stop() {
	if s.stopped.Swap(true) {
		return
	}
	close(s.done)
	s.file.Close()
}

type bypassedBad struct {
	once sync.Once
	done chan struct{}
}

func newBypassedBad() *bypassedBad { return &bypassedBad{done: make(chan struct{})} }

func (b *bypassedBad) Close() { b.once.Do(func() { close(b.done) }) }

func (b *bypassedBad) Abort() { close(b.done) } // want "past the guard of `Close`"

type bypassedOK struct {
	once sync.Once
	done chan struct{}
}

func newBypassedOK() *bypassedOK { return &bypassedOK{done: make(chan struct{})} }

func (b *bypassedOK) Close() { b.once.Do(func() { close(b.done) }) }

func (b *bypassedOK) Abort() { b.Close() }
