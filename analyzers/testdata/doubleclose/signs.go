package doubleclose

import (
	"net"
	"sync"
)

// Signs that a Close is called twice.

type bareListener struct{ done chan struct{} }

func (l *bareListener) Accept() (net.Conn, error) { <-l.done; return nil, net.ErrClosed }
func (l *bareListener) Addr() net.Addr            { return nil }
func (l *bareListener) Close() error {
	close(l.done) // want "second"
	return nil
}

type onceListener struct {
	once sync.Once
	done chan struct{}
}

func (l *onceListener) Accept() (net.Conn, error) { <-l.done; return nil, net.ErrClosed }
func (l *onceListener) Addr() net.Addr            { return nil }
func (l *onceListener) Close() error {
	l.once.Do(func() { close(l.done) })
	return nil
}

type untestedFlag struct {
	closed bool
	done   chan struct{}
}

func (u *untestedFlag) Close() {
	u.closed = true
	close(u.done) // want "second"
}

type testedFlag struct {
	closed bool
	done   chan struct{}
}

func (t *testedFlag) Close() {
	if !t.closed {
		t.closed = true
		close(t.done)
	}
}

type selfStopping struct{ quit chan struct{} }

func (s *selfStopping) Run() {
	defer s.Stop()
	<-s.quit
}

func (s *selfStopping) Stop() {
	close(s.quit) // want "second"
}

type stoppedByOwner struct{ quit chan struct{} }

func (s *stoppedByOwner) Run()  { <-s.quit }
func (s *stoppedByOwner) Stop() { close(s.quit) }

// Another method closes the channel that Close does.

type failingFeed struct {
	err  error
	done chan struct{}
}

func newFailingFeed() *failingFeed { return &failingFeed{done: make(chan struct{})} }

func (f *failingFeed) OnError(err error) {
	f.err = err
	close(f.done)
}

func (f *failingFeed) Close() {
	close(f.done) // want "which `OnError` may have closed already"
}

type checkedFeed struct {
	err  error
	done chan struct{}
}

func newCheckedFeed() *checkedFeed { return &checkedFeed{done: make(chan struct{})} }

func (f *checkedFeed) OnError(err error) {
	f.err = err
	close(f.done)
}

func (f *checkedFeed) Close() {
	if f.err == nil {
		close(f.done)
	}
}

// A local flag can carry a sync.Once's answer out of it.

type flaggedListener struct {
	once sync.Once
	done chan struct{}
}

func (l *flaggedListener) Accept() (net.Conn, error) { <-l.done; return nil, net.ErrClosed }
func (l *flaggedListener) Addr() net.Addr            { return nil }
func (l *flaggedListener) Close() error {
	first := false
	l.once.Do(func() { first = true })
	if first {
		close(l.done)
	}
	return nil
}

// The callers of an unexported method are in sight, so its flag is no sign.

type privateFlag struct {
	closed bool
	done   chan struct{}
}

func (p *privateFlag) close() {
	p.closed = true
	close(p.done)
}
