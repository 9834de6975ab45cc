package doubleclose

import (
	"net"
	"sync"
	"syscall"
)

type PromisedBad struct{ done chan struct{} }

// Close stops it. It is safe to call Close more than once.
func (p *PromisedBad) Close() {
	close(p.done) // want "a second call of `Close` releases `done` again, which panics"
}

type PromisedOK struct {
	once sync.Once
	done chan struct{}
}

// Close is idempotent.
func (p *PromisedOK) Close() { p.once.Do(func() { close(p.done) }) }

type UnpromisedOK struct{ done chan struct{} }

// Close is not safe to call more than once.
func (u *UnpromisedOK) Close() { close(u.done) }

type HalfGuardedBad struct {
	once sync.Once
	fd   int
	done chan struct{}
}

func (h *HalfGuardedBad) Close() {
	h.once.Do(func() { close(h.done) })
	syscall.Close(h.fd) // want "a second call of `Close` releases `fd` again"
}

type IdleFlagBad struct {
	closed bool
	done   chan struct{}
}

func (f *IdleFlagBad) Stop() {
	if f.closed {
		return
	}
	close(f.done) // want "a second call of `Stop`"
}

type FlagOK struct {
	closed bool
	done   chan struct{}
}

// Stop may be called several times.
func (f *FlagOK) Stop() {
	if f.closed {
		return
	}
	f.closed = true
	close(f.done)
}

type SelfClosingBad struct {
	conn net.Conn
	done chan struct{}
}

func (s *SelfClosingBad) Start() { go s.read() }

func (s *SelfClosingBad) read() {
	if _, err := s.conn.Read(nil); err != nil {
		s.Close()
	}
}

func (s *SelfClosingBad) Close() {
	close(s.done) // want "a second call of `Close`"
}

type RacingBad struct{ done chan struct{} }

func (r *RacingBad) Watch(lost chan int) {
	go func() {
		<-lost
		r.Close()
	}()
}

func (r *RacingBad) Close() {
	select {
	case <-r.done:
	default:
		close(r.done) // want "two calls of `Close` at once"
	}
}

type RacingOK struct {
	lock sync.Mutex
	done chan struct{}
}

func (r *RacingOK) Watch(lost chan int) {
	go func() {
		<-lost
		r.Close()
	}()
}

func (r *RacingOK) Close() {
	r.lock.Lock()
	defer r.lock.Unlock()
	select {
	case <-r.done:
	default:
		close(r.done)
	}
}

type GivesUpBad struct {
	conn net.Conn
	done chan struct{}
}

func (g *GivesUpBad) Send(p []byte) {
	if _, err := g.conn.Write(p); err != nil {
		g.Close()
	}
}

func (g *GivesUpBad) Close() {
	close(g.done) // want "a second call of `Close`"
}

type TwoClosersBad struct{ done chan struct{} }

func NewTwoClosersBad(work func() error) *TwoClosersBad {
	t := &TwoClosersBad{done: make(chan struct{})}
	go func() {
		if work() != nil {
			close(t.done)
		}
	}()
	return t
}

func (t *TwoClosersBad) Close() {
	close(t.done) // want "a goroutine of the type may have closed already"
}

type TwoChannelsOK struct{ quit, done chan struct{} }

func NewTwoChannelsOK() *TwoChannelsOK {
	t := &TwoChannelsOK{make(chan struct{}), make(chan struct{})}
	go func() {
		defer close(t.done)
		<-t.quit
	}()
	return t
}

func (t *TwoChannelsOK) Close() {
	close(t.quit)
	<-t.done
}

type HubBad struct{ watchers map[int]chan int }

func (h *HubBad) Leave(id int) {
	if c, ok := h.watchers[id]; ok {
		close(c)
		delete(h.watchers, id)
	}
}

func (h *HubBad) Close() {
	for _, c := range h.watchers {
		close(c) // want "leaves it in `watchers`, where `Leave` closes it again"
	}
}

type HubOK struct {
	watchers map[int]chan int
	over     bool
}

func (h *HubOK) Leave(id int) {
	if c, ok := h.watchers[id]; ok && !h.over {
		close(c)
		delete(h.watchers, id)
	}
}

func (h *HubOK) Close() {
	h.over = true
	for _, c := range h.watchers {
		close(c)
	}
}

func AnyOfBad(inputs []chan int) chan int {
	out := make(chan int)
	for _, in := range inputs {
		go func() {
			select {
			case <-in:
				close(out) // want "each goroutine that the loop starts may close `out`"
			case <-out:
			}
		}()
	}
	return out
}

func AnyOfOK(inputs []chan int) chan int {
	out := make(chan int)
	var once sync.Once
	for _, in := range inputs {
		go func() {
			<-in
			once.Do(func() { close(out) })
		}()
	}
	return out
}

type FirstCallerOK struct {
	once sync.Once
	done chan struct{}
}

func (f *FirstCallerOK) Close() {
	first := false
	f.once.Do(func() { first = true })
	if first {
		close(f.done)
	}
}

func AnyOfThroughRunnerBad(inputs []chan int, run func(func())) chan int {
	out := make(chan int)
	for _, in := range inputs {
		go run(func() {
			select {
			case <-in:
				close(out) // want "each goroutine that the loop starts may close `out`"
			case <-out:
			}
		})
	}
	return out
}
