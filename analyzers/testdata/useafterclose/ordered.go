package useafterclose

import (
	"container/list"
	"io"
	"net"
	"sync"
)

// What keeps a use and a close in order, each beside a twin that lacks it.

type InletOK struct{ items, notes chan int }

func (f *InletOK) OfferOK(n int) {
	f.items <- n
}

func (f *InletOK) Note() error {
	if _, ok := <-f.notes; !ok {
		return io.EOF
	}
	return nil
}

func (f *InletOK) Close() error {
	close(f.items)
	close(f.notes)
	return nil
}

type PumpOK struct {
	feed interface {
		OfferOK(int)
		Close() error
	}
}

func (p *PumpOK) Start() { go p.run() }

func (p *PumpOK) run() {
	defer p.feed.Close()
	p.feed.OfferOK(1)
}

type InletBad struct{ items, notes chan int }

func (f *InletBad) OfferBad(n int) {
	f.items <- n // want "`OfferBad` sends on `items` without testing"
}

func (f *InletBad) Note() error {
	if _, ok := <-f.notes; !ok {
		return io.EOF
	}
	return nil
}

func (f *InletBad) Close() error {
	close(f.items)
	close(f.notes)
	return nil
}

type PumpBad struct {
	feed interface {
		OfferBad(int)
		Close() error
	}
}

func (p *PumpBad) Start() { go p.run() }

func (p *PumpBad) run() {
	defer p.feed.Close()
	p.feed.OfferBad(1)
}

func (p *PumpBad) Poke() { p.feed.OfferBad(2) }

func collectOK(jobs int) (sum int) {
	results := make(chan int)
	for i := 0; i < jobs; i++ {
		go func() { results <- i }()
	}
	left := jobs
	for n := range results {
		sum += n
		if left--; left == 0 {
			break
		}
	}
	close(results)
	return sum
}

func collectBad(jobs int) (sum int) {
	results := make(chan int)
	for i := 0; i < jobs; i++ {
		go func() { results <- i }()
	}
	left := 2
	for n := range results {
		sum += n
		if left--; left == 0 {
			break
		}
	}
	close(results) // want "`results` is closed while a goroutine may still send"
	return sum
}

type sweeperOK struct{ jobs chan int }

func (s *sweeperOK) add() { s.jobs <- 1 }

func (s *sweeperOK) Close() {
	close(s.jobs)
}

type DepotOK struct {
	idle    sync.Cond
	busy    bool
	sweeper *sweeperOK
}

func (d *DepotOK) Start() { go d.work() }

func (d *DepotOK) work() {
	d.sweeper.add()
	d.busy = false
	d.idle.Broadcast()
}

func (d *DepotOK) Close() {
	for d.busy {
		d.idle.Wait()
	}
	d.sweeper.Close()
}

type sweeperBad struct{ jobs chan int }

func (s *sweeperBad) add() { s.jobs <- 1 }

func (s *sweeperBad) Close() {
	close(s.jobs) // want "closes `jobs` without waiting"
}

type DepotBad struct {
	idle    sync.Cond
	busy    bool
	sweeper *sweeperBad
}

func (d *DepotBad) Start() { go d.work() }

func (d *DepotBad) work() {
	d.sweeper.add()
	d.busy = false
	d.idle.Broadcast()
}

func (d *DepotBad) Close() {
	d.sweeper.Close()
}

type RecentOK struct {
	mutex sync.Mutex
	byKey map[string]*list.Element
	order *list.List
}

func (r *RecentOK) Add(key string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.order == nil {
		return
	}
	r.order.PushBack(key)
}

func (r *RecentOK) Len() int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.order == nil {
		return 0
	}
	return r.order.Len()
}

func (r *RecentOK) demote(entry *list.Element) {
	if entry != nil {
		r.order.Remove(entry)
	}
}

func (r *RecentOK) Demote(key string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.demote(r.byKey[key])
	for _, entry := range r.byKey {
		r.order.MoveToBack(entry)
	}
}

func (r *RecentOK) Close() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.byKey = nil
	r.order = nil
}

type RecentBad struct {
	mutex sync.Mutex
	byKey map[string]*list.Element
	order *list.List
}

func (r *RecentBad) Add(key string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.order == nil {
		return
	}
	r.order.PushBack(key)
}

func (r *RecentBad) Len() int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.order == nil {
		return 0
	}
	return r.order.Len()
}

func (r *RecentBad) demote(entry *list.Element) {
	if entry != nil {
		r.order.Remove(entry) // want "`Demote` uses `order` without testing"
	}
}

func (r *RecentBad) Demote(key string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.demote(r.byKey[key])
	for _, entry := range r.byKey {
		r.order.MoveToBack(entry)
	}
}

func (r *RecentBad) Close() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.order = nil
}

type connHooks interface {
	AfterClose(net.Conn)
	BeforeClose(net.Conn)
}

func hookedOK(c net.Conn, hooks connHooks) {
	c.Close()
	hooks.AfterClose(c)
}

func hookedBad(c net.Conn, hooks connHooks) {
	c.Close()
	hooks.BeforeClose(c) // want "`BeforeClose` uses `c` after it was closed"
}

// The users of a private type can close it too, if they are given one.
type duct struct {
	idle sync.WaitGroup
	jobs chan int
}

func NewDuctBad() *duct {
	d := &duct{jobs: make(chan int)}
	go d.work()
	return d
}

func (d *duct) work() { d.jobs <- 1 }

func (d *duct) Settle() {
	d.idle.Wait()
	d.Close()
}

func (d *duct) Close() {
	close(d.jobs) // want "closes `jobs` without waiting"
}
