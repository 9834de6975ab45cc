package doubleclose

import (
	"net"
	"os"
	"sync"
	"sync/atomic"

	"fixtures/lib"
)

// Two routes lead to one close.

type duplexBad struct {
	conn net.Conn
	down chan struct{}
}

func newDuplexBad(conn net.Conn) *duplexBad {
	d := &duplexBad{conn, make(chan struct{})}
	go d.listen()
	go d.speak()
	return d
}

func (d *duplexBad) listen() { defer d.hangUp(); d.conn.Read(nil) }
func (d *duplexBad) speak()  { defer d.hangUp(); d.conn.Write(nil) }
func (d *duplexBad) hangUp() {
	close(d.down) // want "two goroutines that `newDuplexBad` starts can each close `down`"
}

type simplexOK struct {
	conn net.Conn
	down chan struct{}
}

func newSimplexOK(conn net.Conn, listens bool) *simplexOK {
	s := &simplexOK{conn, make(chan struct{})}
	if listens {
		go s.listen()
	} else {
		go s.speak()
	}
	return s
}

func (s *simplexOK) listen() { defer close(s.down); s.conn.Read(nil) }
func (s *simplexOK) speak()  { defer close(s.down); s.conn.Write(nil) }

type halfCarefulBad struct {
	conn net.Conn
	down chan struct{}
}

func newHalfCarefulBad(conn net.Conn) *halfCarefulBad {
	h := &halfCarefulBad{conn, make(chan struct{})}
	go func() {
		if _, err := h.conn.Read(nil); err != nil {
			close(h.down) // want "a goroutine closes `down`, which `Close` may have closed already"
		}
	}()
	return h
}

func (h *halfCarefulBad) Close() {
	select {
	case <-h.down:
	default:
		close(h.down)
	}
	h.conn.Close()
}

// One sync.Once decides whether the goroutine or the Close closes it.
type lazyOK struct {
	first sync.Once
	ended chan struct{}
}

func newLazyOK() *lazyOK { return &lazyOK{ended: make(chan struct{})} }
func (l *lazyOK) Use()   { l.first.Do(func() { go l.work() }) }
func (l *lazyOK) work()  { defer close(l.ended) }
func (l *lazyOK) Close() { l.first.Do(func() { close(l.ended) }) }

// A goroutine that is started again needs a new channel.

type sharedFeedBad struct {
	users int
	ended chan struct{}
}

func newSharedFeedBad() *sharedFeedBad { return &sharedFeedBad{ended: make(chan struct{})} }

func (f *sharedFeedBad) enter() {
	if f.users++; f.users == 1 {
		go f.pump()
	}
}

func (f *sharedFeedBad) leave() { f.users-- }

func (f *sharedFeedBad) pump() {
	defer close(f.ended) // want "`ended` is made only once, but is closed on each run"
}

type sharedFeedOK struct {
	users int
	ended chan struct{}
}

func (f *sharedFeedOK) enter() {
	if f.users++; f.users == 1 {
		f.ended = make(chan struct{})
		go f.pump()
	}
}

func (f *sharedFeedOK) leave() { f.users-- }
func (f *sharedFeedOK) pump()  { defer close(f.ended) }

// A guard that allows for other goroutines, and does not keep them out.

type loadStoreBad struct {
	over atomic.Bool
	quit chan struct{}
}

func (l *loadStoreBad) Close() {
	if l.over.Load() {
		return
	}
	l.over.Store(true)
	close(l.quit) // want "two calls of `Close` at once"
}

type swapOK struct {
	over atomic.Bool
	quit chan struct{}
}

func (s *swapOK) Close() {
	if !s.over.Swap(true) {
		close(s.quit)
	}
}

type getterBad struct {
	mu   sync.Mutex
	over bool
	quit chan struct{}
}

func (g *getterBad) isOver() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.over
}

func (g *getterBad) Stop() {
	if g.isOver() {
		return
	}
	g.mu.Lock()
	g.over = true
	g.mu.Unlock()
	close(g.quit) // want "two calls of `Stop` at once"
}

type markedUnderLockOK struct {
	mu   sync.Mutex
	over bool
	quit chan struct{}
}

func (m *markedUnderLockOK) Stop() {
	m.mu.Lock()
	if m.over {
		m.mu.Unlock()
		return
	}
	m.over = true
	m.mu.Unlock()
	close(m.quit)
}

// The goroutines of one function.

func pollingWorkersBad(jobs []func() error) {
	failed := make(chan struct{})
	for _, job := range jobs {
		go func() {
			if err := job(); err != nil {
				select {
				case <-failed:
				default:
					close(failed) // want "can both find `failed` open"
				}
			}
		}()
	}
}

func lockedWorkersOK(jobs []func() error) {
	var mu sync.Mutex
	failed := make(chan struct{})
	for _, job := range jobs {
		go func() {
			if err := job(); err != nil {
				mu.Lock()
				defer mu.Unlock()
				select {
				case <-failed:
				default:
					close(failed)
				}
			}
		}()
	}
}

func ownerAndWorkerBad(watch, work func() error) error {
	over := make(chan struct{})
	defer close(over) // want "is closed by a deferred call and may be by a goroutine too"
	go func() {
		if err := watch(); err != nil {
			close(over)
		}
	}()
	return work()
}

// Only a deferred call recovers, whatever a function is named.

type listenersBad struct{ all []chan int }

func (l *listenersBad) wantsRecovery() bool { return os.Getenv("RETRY") != "" }

func (l *listenersBad) Fail() {
	if !l.wantsRecovery() {
		for _, listener := range l.all {
			close(listener) // want "leaves it in `all`, where `Forget` closes it again"
		}
	}
}

func (l *listenersBad) Forget() {
	for _, listener := range l.all {
		close(listener)
	}
	l.all = nil
}

// Another package makes a file from a field.

func eventFileBad(e *lib.Event) error {
	defer e.Close() // want "is closed by number, and the file closes it too"
	_, err := e.File().Stat()
	return err
}

func eventFileOK(e *lib.Event) error {
	file := e.Detach()
	defer e.Close()
	return file.Close()
}

// A goroutine and the Close share the helper that closes.

type sharedHelperBad struct {
	conn net.Conn
	down chan struct{}
}

func newSharedHelperBad(conn net.Conn) *sharedHelperBad {
	s := &sharedHelperBad{conn, make(chan struct{})}
	go func() {
		if _, err := s.conn.Read(nil); err != nil {
			s.markDown()
		}
	}()
	return s
}

func (s *sharedHelperBad) Close() { s.markDown() }

func (s *sharedHelperBad) markDown() {
	close(s.down) // want "which a goroutine of the type may have closed already"
}

// A Close has too many paths for its summary to be certain of anything.

type backlog struct{ tasks chan int }

func (b *backlog) finish() { close(b.tasks) }

type busyCloseBad struct {
	backlog *backlog
	file    *os.File
}

func (b *busyCloseBad) Close(parts *[7]*os.File) { // want "a second call of `Close` releases `tasks` again"
	b.backlog.finish()
	if b.file == nil {
		return
	}
	b.file = nil
	if parts[0] != nil {
		parts[0].Close()
	}
	if parts[1] != nil {
		parts[1].Close()
	}
	if parts[2] != nil {
		parts[2].Close()
	}
	if parts[3] != nil {
		parts[3].Close()
	}
	if parts[4] != nil {
		parts[4].Close()
	}
	if parts[5] != nil {
		parts[5].Close()
	}
	if parts[6] != nil {
		parts[6].Close()
	}
}

// Atomic variables decide which of two closes a goroutine makes.

func lastOrFailingOK(work func() error, finished *lib.Worker) {
	var failed, left int32
	go func() {
		defer func() {
			if atomic.AddInt32(&left, -1) == 0 && atomic.LoadInt32(&failed) == 0 {
				finished.Close()
			}
		}()
		if work() != nil && atomic.CompareAndSwapInt32(&failed, 0, 1) {
			finished.Close()
		}
	}()
}
