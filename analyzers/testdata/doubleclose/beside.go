package doubleclose

import (
	"bytes"
	"context"
	"io"
	"net"
	"sync"
)

// A type's own goroutine calls its Close, in more roundabout ways.

type deepBad struct {
	once sync.Once
	done chan struct{}
	conn net.Conn
}

func newDeepBad(conn net.Conn) *deepBad {
	d := &deepBad{done: make(chan struct{}), conn: conn}
	go func() { d.read() }()
	return d
}

func (d *deepBad) read() {
	if _, err := d.conn.Read(nil); err != nil {
		d.fail()
	}
}

func (d *deepBad) fail() { d.Disconnect() }

func (d *deepBad) Disconnect() { close(d.done) } // want "second call of `Disconnect`"

type deepOK struct {
	once sync.Once
	done chan struct{}
	conn net.Conn
}

func newDeepOK(conn net.Conn) *deepOK {
	d := &deepOK{done: make(chan struct{}), conn: conn}
	go func() { d.read() }()
	return d
}

func (d *deepOK) read() {
	if _, err := d.conn.Read(nil); err != nil {
		d.fail()
	}
}

func (d *deepOK) fail() { d.Disconnect() }

func (d *deepOK) Disconnect() { d.once.Do(func() { close(d.done) }) }

type watchedBad struct{ done chan struct{} }

type watcherBad struct{}

func (watcherBad) Watch(ctx context.Context) *watchedBad {
	w := &watchedBad{done: make(chan struct{})}
	go func() { <-ctx.Done(); w.Close() }()
	return w
}

func (w *watchedBad) Close() { close(w.done) } // want "second call of `Close`"

type watchedOK struct{ done chan struct{} }

type watcherOK struct{}

func (watcherOK) Watch(ctx context.Context) *watchedOK {
	w := &watchedOK{done: make(chan struct{})}
	go func() {
		select {
		case <-ctx.Done():
		case <-w.done:
		}
	}()
	return w
}

func (w *watchedOK) Close() { close(w.done) }

type nillingBad struct{ conn net.Conn }

// Close may be called more than once.
func (n *nillingBad) Close() error {
	err := n.conn.Close() // want "goes through `conn`, which the first has set to nil"
	n.conn = nil
	return err
}

type nillingOK struct{ conn net.Conn }

// Close may be called more than once.
func (n *nillingOK) Close() error {
	if n.conn == nil {
		return nil
	}
	err := n.conn.Close()
	n.conn = nil
	return err
}

var spareBad sync.Pool

type pooledReaderBad struct {
	buffer *bytes.Buffer
	source io.Reader
}

func (r *pooledReaderBad) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	if err != nil {
		r.Close()
	}
	return n, err
}

func (r *pooledReaderBad) Close() {
	if r.buffer != nil {
		spareBad.Put(r.buffer) // want "two users of its pool"
	}
}

var spareOK sync.Pool

type pooledReaderOK struct {
	buffer *bytes.Buffer
	source io.Reader
}

func (r *pooledReaderOK) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	if err != nil {
		r.Close()
	}
	return n, err
}

func (r *pooledReaderOK) Close() {
	if r.buffer != nil {
		spareOK.Put(r.buffer)
		r.buffer = nil
	}
}

type pumpsBad struct {
	done     chan struct{}
	finished bool
	conn     net.Conn
}

func newPumpsBad() *pumpsBad {
	p := &pumpsBad{done: make(chan struct{})}
	go p.in()
	go p.out()
	return p
}

func (p *pumpsBad) in() {
	defer p.finish()
	p.conn.Read(nil)
}

func (p *pumpsBad) out() {
	defer p.finish()
	p.conn.Write(nil)
}

func (p *pumpsBad) finish() {
	if p.finished {
		return
	}
	p.finished = true
	close(p.done) // want "two calls of `finish` at once"
}

type pumpsOK struct {
	mu       sync.Mutex
	done     chan struct{}
	finished bool
	conn     net.Conn
}

func newPumpsOK() *pumpsOK {
	p := &pumpsOK{done: make(chan struct{})}
	go p.in()
	go p.out()
	return p
}

func (p *pumpsOK) in() {
	defer p.finish()
	p.conn.Read(nil)
}

func (p *pumpsOK) out() {
	defer p.finish()
	p.conn.Write(nil)
}

func (p *pumpsOK) finish() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.finished {
		return
	}
	p.finished = true
	close(p.done)
}

type lateLockBad struct {
	mu     sync.Mutex
	done   chan struct{}
	closed bool
}

func (l *lateLockBad) Close() {
	if l.closed {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	close(l.done) // want "two calls of `Close` at once"
}

type lateLockOK struct {
	mu     sync.Mutex
	done   chan struct{}
	closed bool
}

func (l *lateLockOK) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return
	}
	l.closed = true
	close(l.done)
}

// sharedBad is safe for concurrent use.
type sharedBad struct{ done chan struct{} }

func (s *sharedBad) Close() {
	select {
	case <-s.done:
	default:
		close(s.done) // want "two calls of `Close` at once"
	}
}

// sharedOK is not safe for concurrent use.
type sharedOK struct{ done chan struct{} }

func (s *sharedOK) Close() {
	select {
	case <-s.done:
	default:
		close(s.done)
	}
}
