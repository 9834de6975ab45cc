package doubleclose

import (
	"context"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
)

// One close that is come to again.

func spinBad(ctx context.Context, events chan int) chan int {
	out := make(chan int)
	go func() {
		for {
			select {
			case <-ctx.Done():
				close(out) // want "its next turn closes it again"
				break
			case <-events:
			}
		}
	}()
	return out
}

func spinOK(ctx context.Context, events chan int) chan int {
	out := make(chan int)
	go func() {
		for {
			select {
			case <-ctx.Done():
				close(out)
				return
			case <-events:
			}
		}
	}()
	return out
}

type crewBad struct {
	mu    sync.Mutex
	abort chan struct{}
}

func newCrewBad() *crewBad { return &crewBad{abort: make(chan struct{})} }

func (c *crewBad) Run(job func() error) {
	for range 4 {
		go c.work(job)
	}
}

func (c *crewBad) work(job func() error) {
	if err := job(); err != nil {
		c.fail()
	}
}

func (c *crewBad) fail() {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.abort) // want "each goroutine that the loop starts may close `abort`"
}

type crewOK struct {
	once  sync.Once
	abort chan struct{}
}

func newCrewOK() *crewOK { return &crewOK{abort: make(chan struct{})} }

func (c *crewOK) Run(job func() error) {
	for range 4 {
		go c.work(job)
	}
}

func (c *crewOK) work(job func() error) {
	if err := job(); err != nil {
		c.fail()
	}
}

func (c *crewOK) fail() { c.once.Do(func() { close(c.abort) }) }

type reloadedBad struct{ stop chan bool }

func newReloadedBad() *reloadedBad { return &reloadedBad{stop: make(chan bool)} }

func (r *reloadedBad) Start() { go func() { <-r.stop }() }

func (r *reloadedBad) Stop() { close(r.stop) } // want "closes it and starts a new run"

func (r *reloadedBad) Reload() {
	r.Stop()
	r.Start()
}

type reloadedOK struct{ stop chan bool }

func newReloadedOK() *reloadedOK { return &reloadedOK{stop: make(chan bool)} }

func (r *reloadedOK) Start() {
	r.stop = make(chan bool)
	go func() { <-r.stop }()
}

func (r *reloadedOK) Stop() { close(r.stop) }

func (r *reloadedOK) Reload() {
	r.Stop()
	r.Start()
}

type swappedBad struct {
	stop chan bool
	up   int32
}

func newSwappedBad() *swappedBad { return &swappedBad{stop: make(chan bool)} }

func (s *swappedBad) Start() {
	if !atomic.CompareAndSwapInt32(&s.up, 0, 1) {
		return
	}
	go func() { <-s.stop }()
}

func (s *swappedBad) Stop() {
	if atomic.CompareAndSwapInt32(&s.up, 1, 0) {
		close(s.stop) // want "is made only once"
	}
}

type swappedOK struct {
	stop chan bool
	up   int32
}

func newSwappedOK() *swappedOK { return &swappedOK{stop: make(chan bool)} }

func (s *swappedOK) Start() {
	if !atomic.CompareAndSwapInt32(&s.up, 0, 1) {
		return
	}
	s.stop = make(chan bool)
	go func() { <-s.stop }()
}

func (s *swappedOK) Stop() {
	if atomic.CompareAndSwapInt32(&s.up, 1, 0) {
		close(s.stop)
	}
}

func awaitRedirectBad(mux *http.ServeMux) {
	back := make(chan struct{})
	mux.HandleFunc("/", func(http.ResponseWriter, *http.Request) { close(back) }) // want "each request closes `back`"
	<-back
}

func awaitRedirectOK(mux *http.ServeMux) {
	back := make(chan struct{})
	var once sync.Once
	mux.HandleFunc("/", func(http.ResponseWriter, *http.Request) { once.Do(func() { close(back) }) })
	<-back
}

func spliceBad(a, b net.Conn) {
	broken := make(chan struct{})
	go func() {
		if _, err := io.Copy(a, b); err != nil {
			close(broken)
		}
	}()
	go func() {
		if _, err := io.Copy(b, a); err != nil {
			close(broken) // want "can each close `broken`"
		}
	}()
	<-broken
}

func spliceOK(a, b net.Conn) {
	broken := make(chan struct{}, 2)
	go func() {
		if _, err := io.Copy(a, b); err != nil {
			broken <- struct{}{}
		}
	}()
	go func() {
		if _, err := io.Copy(b, a); err != nil {
			broken <- struct{}{}
		}
	}()
	<-broken
}
