package useafterclose

import (
	"context"
	"net/http"
	"os"
	"os/signal"
	"sync"
	"time"
)

// A handler runs until its server has stopped.

type doorbell struct{ rings chan string }

func (d *doorbell) ring(_ http.ResponseWriter, r *http.Request) { d.rings <- r.Host }

func (d *doorbell) Stop() {
	close(d.rings) // want "`Stop` closes `rings` without waiting for the handler"
}

type lockedDoorbell struct {
	mu      sync.Mutex
	stopped bool
	rings   chan string
}

func (d *lockedDoorbell) ring(_ http.ResponseWriter, r *http.Request) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.stopped {
		d.rings <- r.Host
	}
}

func (d *lockedDoorbell) Stop() {
	d.mu.Lock()
	d.stopped = true
	d.mu.Unlock()
	close(d.rings)
}

// A goroutine of one type finds an object of another, which its user may close.

type pigeonhole struct{ letters chan string }

func (p *pigeonhole) Close() {
	close(p.letters) // want "`Close` closes `letters` without waiting for the goroutine"
}

type porter struct{ find func(string) *pigeonhole }

func (p *porter) Accept(letter string) { go p.deliver(letter) }

func (p *porter) deliver(letter string) { p.find(letter).letters <- letter }

// A method that is handed out is called when others see fit.

type intake struct {
	once  sync.Once
	items chan int
}

func (i *intake) Attach(register func(func(int))) { register(i.take) }
func (i *intake) take(n int)                      { i.items <- n }

func (i *intake) Close() {
	i.once.Do(func() {
		close(i.items) // want "without waiting for the callback"
	})
}

type detachedIntake struct {
	once   sync.Once
	source interface{ Stop() }
	items  chan int
}

func (i *detachedIntake) Attach(register func(func(int))) { register(i.take) }
func (i *detachedIntake) take(n int)                      { i.items <- n }

func (i *detachedIntake) Close() {
	i.once.Do(func() {
		i.source.Stop()
		close(i.items)
	})
}

// The wait that counts is the one for the sender.

func relayBad(in chan int, show func(chan int, chan bool)) {
	out, shown, relayed := make(chan int), make(chan bool), make(chan bool)
	go show(out, shown)
	go func() {
		for n := range in {
			out <- n
		}
		close(relayed)
	}()
	<-shown
	close(out) // want "`relayBad` closes `out` without waiting for the goroutine"
	<-relayed
}

func relayOK(in chan int, show func(chan int, chan bool)) {
	out, shown, relayed := make(chan int), make(chan bool), make(chan bool)
	go show(out, shown)
	go func() {
		for n := range in {
			out <- n
		}
		close(relayed)
	}()
	<-relayed
	close(out)
	<-shown
}

// One of several senders cannot close for all.

func feed(out chan<- int, n int) {
	for i := range n {
		out <- i
	}
}

func feedAndClose(out chan<- int, n int) {
	defer close(out) // want "a goroutine closes `out` without waiting for the goroutine"
	out <- n
}

func twoFeedersBad() <-chan int {
	out := make(chan int)
	go feed(out, 3)
	go feedAndClose(out, 4)
	return out
}

func twoFeedersOK() <-chan int {
	out := make(chan int)
	var feeders sync.WaitGroup
	feeders.Go(func() { feed(out, 3) })
	feeders.Go(func() { feed(out, 4) })
	go func() {
		feeders.Wait()
		close(out)
	}()
	return out
}

func eitherFeederOK(empty bool) <-chan int {
	out := make(chan int)
	if empty {
		close(out)
		return out
	}
	go feed(out, 3)
	return out
}

// A receiver that gives up on its own leaves its senders no way to know.

type oracle struct {
	questions chan string
	answers   chan int
}

func newOracle(ctx context.Context, answer func(string) int) *oracle {
	questions, answers := make(chan string), make(chan int)
	go func() {
		defer close(questions) // want "a goroutine closes `questions` without waiting for the method"
		for {
			select {
			case <-ctx.Done():
				return
			case question := <-questions:
				answers <- answer(question)
			}
		}
	}()
	return &oracle{questions, answers}
}

func (o *oracle) Ask(question string) int {
	o.questions <- question
	return <-o.answers
}

// A test of its own state keeps out a second Close, but no sender. A count of the senders does.

type metronome struct {
	phase int
	beats chan int
}

func (m *metronome) Start() {
	go func() {
		for {
			m.beats <- 1
		}
	}()
}

func (m *metronome) Close() {
	if m.phase != 2 {
		m.phase = 2
		close(m.beats) // want "`Close` closes `beats` without waiting for the goroutine"
	}
}

type choir struct {
	singers int
	notes   chan int
}

func (c *choir) Sing() { go func() { c.notes <- 1 }() }

func (c *choir) Close() {
	if c.singers--; c.singers == 0 {
		close(c.notes)
	}
}

// A session ends with the call that serves it.

type dialogue struct {
	replies chan string
	gone    chan struct{}
}

func ServeDialogue(requests <-chan string, write func(string) error) {
	d := &dialogue{make(chan string), make(chan struct{})}
	go d.listen(requests)
	d.speak(write)
}

func (d *dialogue) listen(requests <-chan string) {
	defer close(d.gone)
	for request := range requests {
		go d.reply(request)
	}
}

func (d *dialogue) reply(request string) { d.replies <- request }

func (d *dialogue) speak(write func(string) error) {
	defer close(d.replies) // want "`ServeDialogue` closes `replies` without waiting for the goroutine"
	for {
		select {
		case <-time.After(time.Minute):
			return
		case reply := <-d.replies:
			write(reply)
		}
	}
}

// Package signal is a sender too.

func interruptibleBad(work func(chan os.Signal)) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	defer close(signals) // want "`signals` is closed while `signal.Notify` still sends to it"
	work(signals)
}

func interruptibleOK(work func(chan os.Signal)) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	defer close(signals)
	defer signal.Stop(signals)
	work(signals)
}
