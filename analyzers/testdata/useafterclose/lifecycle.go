package useafterclose

import (
	"errors"
	"io"
	"sync"
	"time"
)

type FeedBad struct{ quit, out chan int }

func (f *FeedBad) Start() { go f.run() }

func (f *FeedBad) run() {
	for {
		select {
		case <-f.quit:
			return
		case f.out <- 1:
		}
	}
}

func (f *FeedBad) Stop() {
	close(f.quit)
	close(f.out) // want "closes `out` without waiting for the goroutine that sends on it"
}

type FeedOK struct {
	quit, out chan int
	group     sync.WaitGroup
}

func (f *FeedOK) Start() { f.group.Go(f.run) }

func (f *FeedOK) run() {
	select {
	case <-f.quit:
	case f.out <- 1:
	}
}

func (f *FeedOK) Stop() {
	close(f.quit)
	f.group.Wait()
	close(f.out)
}

type InboxBad struct{ quit, in chan int }

func (b *InboxBad) Post(n int) {
	select {
	case <-b.quit:
	case b.in <- n:
	}
}

func (b *InboxBad) Close() {
	close(b.quit)
	close(b.in) // want "on which `Post` may still send"
}

type InboxOK struct {
	lock     sync.Mutex
	over     bool
	quit, in chan int
}

func (b *InboxOK) Post(n int) {
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.over {
		return
	}
	select {
	case <-b.quit:
	case b.in <- n:
	}
}

func (b *InboxOK) Close() {
	close(b.quit)
	b.lock.Lock()
	defer b.lock.Unlock()
	b.over = true
	close(b.in)
}

type ExpiryBad struct{ seen map[int]bool }

func (e *ExpiryBad) Arm() { time.AfterFunc(time.Second, e.fire) }

func (e *ExpiryBad) fire() {
	e.seen[0] = true // want "uses `seen` after it was set to nil"
}

func (e *ExpiryBad) Stop() { e.seen = nil }

type ExpiryOK struct{ seen map[int]bool }

func (e *ExpiryOK) Arm() { time.AfterFunc(time.Second, e.fire) }

func (e *ExpiryOK) fire() {
	if e.seen != nil {
		e.seen[0] = true
	}
}

func (e *ExpiryOK) Stop() { e.seen = nil }

var errShutClosed = errors.New("closed")

type Siblings struct{ to io.ReadWriteSeeker }

func (s *Siblings) Close() { s.to = nil }

func (s *Siblings) ReadOK(p []byte) (int, error) {
	if s.to == nil {
		return 0, errShutClosed
	}
	return s.to.Read(p)
}

func (s *Siblings) WriteOK(p []byte) (int, error) {
	if s.to == nil {
		return 0, errShutClosed
	}
	return s.to.Write(p)
}

func (s *Siblings) RewindBad() (int64, error) {
	return s.to.Seek(0, 0) // want "`RewindBad` panics after `Close`"
}
