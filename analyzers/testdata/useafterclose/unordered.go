package useafterclose

import (
	"context"
	"io"
	"net"
	"sync"
)

// Senders and receivers that nothing orders before the close.

type feedBad interface {
	Subscribe(func(int))
	Unsubscribe()
}

type relayingBad struct {
	out  chan int
	feed feedBad
}

func (r *relayingBad) Start() { r.feed.Subscribe(func(n int) { r.out <- n }) }

func (r *relayingBad) Stop() { close(r.out) } // want "the callback that sends on it"

type feedOK interface {
	Subscribe(func(int))
	Unsubscribe()
}

type relayingOK struct {
	out  chan int
	feed feedOK
}

func (r *relayingOK) Start() { r.feed.Subscribe(func(n int) { r.out <- n }) }

func (r *relayingOK) Stop() {
	r.feed.Unsubscribe()
	close(r.out)
}

type guestBad struct {
	out  chan int
	conn net.Conn
}

type innBad struct{ guests map[int]*guestBad }

func (i *innBad) Admit(key int, g *guestBad) {
	i.guests[key] = g
	go i.listen(g)
}

func (i *innBad) listen(g *guestBad) {
	for {
		n, err := g.conn.Read(nil)
		if err != nil {
			return
		}
		g.out <- n
	}
}

func (i *innBad) Close() {
	for _, g := range i.guests {
		close(g.out) // want "the goroutine that sends on it"
	}
}

type guestOK struct {
	out  chan int
	conn net.Conn
}

type innOK struct{ guests map[int]*guestOK }

func (i *innOK) Admit(key int, g *guestOK) {
	i.guests[key] = g
	go i.listen(g)
}

func (i *innOK) listen(g *guestOK) {
	defer close(g.out)
	for {
		n, err := g.conn.Read(nil)
		if err != nil {
			return
		}
		g.out <- n
	}
}

func (i *innOK) Close() {
	for _, g := range i.guests {
		g.conn.Close()
	}
}

type lodgerBad struct{ post chan int }

type houseBad struct {
	mu      sync.Mutex
	lodgers map[int]*lodgerBad
}

func (h *houseBad) find(key int) *lodgerBad {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.lodgers[key]
}

func (h *houseBad) Deliver(key int) {
	if l := h.find(key); l != nil {
		l.post <- 1 // want "after it has unlocked"
	}
}

func (h *houseBad) Evict(key int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if l, ok := h.lodgers[key]; ok {
		close(l.post)
		delete(h.lodgers, key)
	}
}

type lodgerOK struct{ post chan int }

type houseOK struct {
	mu      sync.Mutex
	lodgers map[int]*lodgerOK
}

func (h *houseOK) find(key int) *lodgerOK { return h.lodgers[key] }

func (h *houseOK) Deliver(key int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if l := h.find(key); l != nil {
		l.post <- 1
	}
}

func (h *houseOK) Evict(key int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if l, ok := h.lodgers[key]; ok {
		close(l.post)
		delete(h.lodgers, key)
	}
}

type outboxBad struct {
	queue chan []byte
	conn  net.Conn
}

func newOutboxBad() *outboxBad {
	o := &outboxBad{queue: make(chan []byte)}
	go o.write()
	return o
}

func (o *outboxBad) write() {
	defer close(o.queue) // want "the method that sends on it"
	for b := range o.queue {
		if _, err := o.conn.Write(b); err != nil {
			return
		}
	}
}

func (o *outboxBad) Post(b []byte) { o.queue <- b }

type outboxOK struct {
	queue chan []byte
	conn  net.Conn
}

func newOutboxOK() *outboxOK {
	o := &outboxOK{queue: make(chan []byte)}
	go o.write()
	return o
}

func (o *outboxOK) write() {
	defer o.conn.Close()
	for b := range o.queue {
		if _, err := o.conn.Write(b); err != nil {
			return
		}
	}
}

func (o *outboxOK) Post(b []byte) { o.queue <- b }

type questionBad struct{ answer chan int }

type oracleBad struct{ questions chan questionBad }

func (o *oracleBad) Start() {
	go func() {
		for q := range o.questions {
			q.answer <- 42
		}
	}()
}

func (o *oracleBad) Ask(ctx context.Context) int {
	answer := make(chan int, 1)
	defer close(answer) // want "the goroutine that sends on it"
	o.questions <- questionBad{answer: answer}
	select {
	case n := <-answer:
		return n
	case <-ctx.Done():
		return 0
	}
}

type questionOK struct{ answer chan int }

type oracleOK struct{ questions chan questionOK }

func (o *oracleOK) Start() {
	go func() {
		for q := range o.questions {
			q.answer <- 42
		}
	}()
}

func (o *oracleOK) Ask(ctx context.Context) int {
	answer := make(chan int, 1)
	defer close(answer)
	o.questions <- questionOK{answer: answer}
	return <-answer
}

func waitsTooSoonBad(items []int) chan int {
	out := make(chan int)
	var wg sync.WaitGroup
	go func() { wg.Wait(); close(out) }() // want "the goroutine that sends on it"
	for _, item := range items {
		wg.Add(1)
		go func() { defer wg.Done(); out <- item }()
	}
	return out
}

func waitsTooSoonOK(items []int) chan int {
	out := make(chan int)
	var wg sync.WaitGroup
	for _, item := range items {
		wg.Add(1)
		go func() { defer wg.Done(); out <- item }()
	}
	go func() { wg.Wait(); close(out) }()
	return out
}

type uncountedBad struct {
	wg      sync.WaitGroup
	in, out chan int
}

func (u *uncountedBad) Start() {
	u.wg.Go(func() {
		for n := range u.in {
			go func() { u.out <- n }()
		}
	})
}

func (u *uncountedBad) Stop() {
	close(u.in)
	u.wg.Wait()
	close(u.out) // want "the goroutine that sends on it"
}

type uncountedOK struct {
	wg      sync.WaitGroup
	in, out chan int
}

func (u *uncountedOK) Start() {
	u.wg.Go(func() {
		for n := range u.in {
			u.wg.Go(func() { u.out <- n })
		}
	})
}

func (u *uncountedOK) Stop() {
	close(u.in)
	u.wg.Wait()
	close(u.out)
}

type cancelledBad struct {
	out    chan int
	ctx    context.Context
	cancel func()
}

func (c *cancelledBad) Put(n int) {
	select {
	case c.out <- n:
	case <-c.ctx.Done():
	}
}

func (c *cancelledBad) Close() {
	c.cancel()
	close(c.out) // want "on which `Put` may still send"
}

type cancelledOK struct {
	out    chan int
	ctx    context.Context
	cancel func()
}

func (c *cancelledOK) Put(n int) {
	select {
	case c.out <- n:
	case <-c.ctx.Done():
	}
}

func (c *cancelledOK) Close() { c.cancel() }

func FollowBad(r io.Reader) (chan int, func()) {
	sizes := make(chan int)
	go func() {
		for {
			n, _ := r.Read(nil)
			sizes <- n
		}
	}()
	return sizes, func() { close(sizes) } // want "the function that `FollowBad` returns closes `sizes`"
}

func FollowOK(r io.Reader) (chan int, func()) {
	sizes, stop := make(chan int), make(chan int)
	go func() {
		for {
			n, _ := r.Read(nil)
			select {
			case sizes <- n:
			case <-stop:
				return
			}
		}
	}()
	return sizes, func() { close(stop) }
}

type choreBad struct{ run func() }

type maidBad struct {
	chores chan *choreBad
	stop   chan struct{}
}

func (m *maidBad) Start() {
	go func() {
		for {
			select {
			case <-m.stop:
				return
			case c := <-m.chores: // want "takes the nil that `chores` gives"
				c.run()
			}
		}
	}()
}

func (m *maidBad) Stop() {
	close(m.stop)
	close(m.chores)
}

type choreOK struct{ run func() }

type maidOK struct {
	chores chan *choreOK
	stop   chan struct{}
}

func (m *maidOK) Start() {
	go func() {
		for {
			select {
			case <-m.stop:
				return
			case c, ok := <-m.chores:
				if !ok {
					return
				}
				c.run()
			}
		}
	}()
}

func (m *maidOK) Stop() {
	close(m.stop)
	close(m.chores)
}
