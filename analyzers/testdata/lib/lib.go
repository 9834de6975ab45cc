// Package lib stands for a dependency.
package lib

import (
	"errors"
	"io"
	"log"
	"os"
	"sync"
	"sync/atomic"

	"fixtures/lib/deep"
)

func Journal(path string) (*deep.Journal, error) { return deep.Open(path) }

func CloseQuietly(c io.Closer) { _ = c.Close() }

func CloseAndLog(c io.Closer) {
	if err := c.Close(); err != nil {
		log.Print(err)
	}
}

func CloseIfSet(c io.Closer) {
	if c != nil {
		_ = c.Close()
	}
}

func CloseIf(c io.Closer, really bool) {
	if really {
		_ = c.Close()
	}
}

func Must(err error) {
	if err != nil {
		panic(err)
	}
}

type Scanner struct{ source io.Reader }

func NewScanner(source io.Reader) *Scanner { return &Scanner{source} }

func (s *Scanner) All() ([]byte, error) { return io.ReadAll(s.source) }

// Parsed keeps its source, but is done with it.
type Parsed struct {
	source io.Reader
	Text   []byte
}

func Parse(source io.Reader) (*Parsed, error) {
	text, err := io.ReadAll(source)
	return &Parsed{source, text}, err
}

var ErrClosed = errors.New("closed")

// Store says that it is closed with a flag.
type Store struct {
	closed atomic.Bool
	name   string
}

func (s *Store) Close() error {
	s.closed.Store(true)
	return nil
}

func (s *Store) Open()        { s.closed.Store(false) }
func (s *Store) Name() string { return s.name }

func (s *Store) Get(key string) (string, error) {
	if s.closed.Load() {
		return "", ErrClosed
	}
	return key, nil
}

// Shared counts references.
type Shared struct {
	references atomic.Int32
	File       *os.File
}

func (s *Shared) Close() {
	if s.references.Add(-1) == 0 {
		_ = s.File.Close()
	}
}

type Worker struct{ done chan struct{} }

func NewWorker() *Worker { return &Worker{make(chan struct{})} }
func (w *Worker) Close() { close(w.done) }

type OnceWorker struct {
	once sync.Once
	done chan struct{}
}

func (w *OnceWorker) Close() { w.once.Do(func() { close(w.done) }) }

type FlagWorker struct {
	closed bool
	done   chan struct{}
}

func (w *FlagWorker) Close() {
	if w.closed {
		return
	}
	w.closed = true
	close(w.done)
}

type Group struct{ jobs []func() error }

func (g *Group) Add(job func() error) { g.jobs = append(g.jobs, job) }

func (g *Group) Run() {
	for _, job := range g.jobs {
		_ = job()
	}
}

// Packer holds back what it is given until Close.
type Packer struct {
	out     io.Writer
	pending []byte
}

func NewPacker(out io.Writer) *Packer { return &Packer{out: out} }

func (p *Packer) Write(data []byte) (int, error) {
	p.pending = append(p.pending, data...)
	return len(data), nil
}

func (p *Packer) Close() error {
	_, err := p.out.Write(p.pending)
	return err
}

// Counter passes everything on at once.
type Counter struct{ io.Writer }

func NewCounter(out io.Writer) *Counter { return &Counter{out} }
func (*Counter) Close() error           { return nil }

type Table interface {
	Get(key string) ([]byte, io.Closer, error)
}
