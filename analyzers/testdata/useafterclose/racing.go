package useafterclose

import (
	"bytes"
	"sync"
	"sync/atomic"
)

// A test of a flag holds only as long as a lock does.

type racingOutbox struct {
	closed atomic.Bool
	out    chan int
}

func (o *racingOutbox) Post(n int) {
	if o.closed.Load() {
		return
	}
	o.out <- n
}

func (o *racingOutbox) Close() {
	if o.closed.CompareAndSwap(false, true) {
		close(o.out) // want "can close `out` between the test and the send in `Post`"
	}
}

type lockedOutbox struct {
	mu     sync.Mutex
	closed bool
	out    chan int
}

func (o *lockedOutbox) Post(n int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return
	}
	o.out <- n
}

func (o *lockedOutbox) Close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.closed {
		o.closed = true
		close(o.out)
	}
}

// So does a channel that was looked up.

type topics struct {
	mu        sync.Mutex
	listeners map[string]chan int
}

func (t *topics) Leave(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if listener, ok := t.listeners[name]; ok {
		close(listener)
		delete(t.listeners, name)
	}
}

func (t *topics) PublishBad(name string, n int) {
	t.mu.Lock()
	listener := t.listeners[name]
	t.mu.Unlock()
	listener <- n // want "sends on a channel from `listeners` after it has unlocked"
}

func (t *topics) PublishOK(name string, n int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.listeners[name] <- n
}

// The caller of Write may reuse its bytes.

type keepingWriter struct{ lines chan []byte }

func (w *keepingWriter) Write(p []byte) (int, error) {
	w.lines <- p // want "`Write` gives `p` to another goroutine"
	return len(p), nil
}

type copyingWriter struct{ lines chan []byte }

func (w *copyingWriter) Write(p []byte) (int, error) {
	w.lines <- append([]byte(nil), p...)
	return len(p), nil
}

type keptText struct{ text []byte }

func (k *keptText) UnmarshalText(text []byte) error { // want "`UnmarshalText` keeps `text`"
	k.text = text
	return nil
}

type copiedText struct{ text string }

func (c *copiedText) UnmarshalText(text []byte) error {
	c.text = string(text)
	return nil
}

// Two tests of state that is not followed may exclude each other.

type journal struct {
	spare          sync.Pool
	pooled, echoes bool
}

func (j *journal) SwitchOK() {
	line := j.spare.Get().(*bytes.Buffer)
	if j.pooled {
		j.spare.Put(line)
	}
	if j.echoes {
		line.WriteString("again")
	}
}

func (j *journal) SwitchBad() {
	line := j.spare.Get().(*bytes.Buffer)
	if j.pooled {
		j.spare.Put(line)
	}
	line.WriteString("again") // want "WriteString"
}
