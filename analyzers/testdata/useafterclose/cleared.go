package useafterclose

import (
	"net"
	"os"
	"sync"
	"time"
)

// Fields that a Close sets to nil.

type ledgerBad struct {
	mu   sync.Mutex
	rows map[int]int
}

type entriesBad struct {
	ledger *ledgerBad
	keys   []int
}

func (l *ledgerBad) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.rows = nil
}

func (l *ledgerBad) Put(key int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.rows == nil {
		return os.ErrClosed
	}
	l.rows[key] = 1
	return nil
}

func (e *entriesBad) Write() {
	e.ledger.mu.Lock()
	defer e.ledger.mu.Unlock()
	for _, key := range e.keys {
		e.ledger.rows[key] = 1 // want "`Write` uses `rows`"
	}
}

type ledgerOK struct {
	mu   sync.Mutex
	rows map[int]int
}

type entriesOK struct {
	ledger *ledgerOK
	keys   []int
}

func (l *ledgerOK) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.rows = nil
}

func (l *ledgerOK) Put(key int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.rows == nil {
		return os.ErrClosed
	}
	l.rows[key] = 1
	return nil
}

func (e *entriesOK) Write() {
	e.ledger.mu.Lock()
	defer e.ledger.mu.Unlock()
	if e.ledger.rows == nil {
		return
	}
	for _, key := range e.keys {
		e.ledger.rows[key] = 1
	}
}

type relockingBad struct {
	mu     sync.Mutex
	conns  map[string]net.Conn
	closed bool
}

func (r *relockingBad) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	r.conns = nil
}

func (r *relockingBad) Get(address string, dial func() net.Conn) {
	r.mu.Lock()
	if r.closed {
		r.mu.Unlock()
		return
	}
	r.mu.Unlock()
	conn := dial()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.conns[address] = conn // want "`Get` uses `conns`"
}

type relockingOK struct {
	mu     sync.Mutex
	conns  map[string]net.Conn
	closed bool
}

func (r *relockingOK) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	r.conns = nil
}

func (r *relockingOK) Get(address string, dial func() net.Conn) {
	r.mu.Lock()
	if r.closed {
		r.mu.Unlock()
		return
	}
	r.mu.Unlock()
	conn := dial()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return
	}
	r.conns[address] = conn
}

type embeddingBad struct{ net.Conn }

func (e *embeddingBad) OnStart() { go e.loop() }

func (e *embeddingBad) loop() {
	for {
		if _, err := e.Read(nil); err != nil { // want "does not wait for uses `Conn`"
			return
		}
	}
}

func (e *embeddingBad) OnStop() {
	e.Conn.Close()
	e.Conn = nil
}

type embeddingOK struct{ net.Conn }

func (e *embeddingOK) OnStart() { go e.loop() }

func (e *embeddingOK) loop() {
	for {
		if _, err := e.Read(nil); err != nil {
			return
		}
	}
}

func (e *embeddingOK) OnStop() { e.Conn.Close() }

type tickingBad struct {
	ticker     *time.Ticker
	stop, done chan struct{}
}

func (t *tickingBad) Run() {
	defer close(t.done)
	for {
		select {
		case <-t.ticker.C: // want "does not wait for uses `ticker`"
		case <-t.stop:
			return
		}
	}
}

func (t *tickingBad) Stop() {
	close(t.stop)
	t.ticker = nil
}

type tickingOK struct {
	ticker     *time.Ticker
	stop, done chan struct{}
}

func (t *tickingOK) Run() {
	defer close(t.done)
	for {
		select {
		case <-t.ticker.C:
		case <-t.stop:
			return
		}
	}
}

func (t *tickingOK) Stop() {
	close(t.stop)
	<-t.done
	t.ticker = nil
}

type tallyBad struct{ n int }

type wipedBad struct {
	count *tallyBad
	stop  chan struct{}
}

func (w *wipedBad) Start() {
	go func() {
		for {
			select {
			case <-w.stop:
				return
			default:
			}
			w.count.n++ // want "does not wait for uses `count`"
		}
	}()
}

func (w *wipedBad) Close() {
	close(w.stop)
	*w = wipedBad{}
}

type tallyOK struct{ n int }

type wipedOK struct {
	count *tallyOK
	stop  chan struct{}
}

func (w *wipedOK) Start() {
	count := w.count
	go func() {
		for {
			select {
			case <-w.stop:
				return
			default:
			}
			count.n++
		}
	}()
}

func (w *wipedOK) Close() {
	close(w.stop)
	*w = wipedOK{}
}
