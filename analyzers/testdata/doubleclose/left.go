package doubleclose

import (
	"bytes"
	"io"
	"sync"
)

// What is released and left where another method finds it.

type replacingBad struct{ stop chan int }

func newReplacingBad() *replacingBad { return &replacingBad{stop: make(chan int)} }

func (r *replacingBad) Reload(load func() error) error {
	close(r.stop)
	if err := load(); err != nil {
		return err
	}
	r.stop = make(chan int)
	return nil
}

func (r *replacingBad) Close() { close(r.stop) } // want "`Reload` can leave `stop` set"

type replacingOK struct{ stop chan int }

func newReplacingOK() *replacingOK { return &replacingOK{stop: make(chan int)} }

func (r *replacingOK) Reload(load func() error) error {
	if err := load(); err != nil {
		return err
	}
	close(r.stop)
	r.stop = make(chan int)
	return nil
}

func (r *replacingOK) Close() { close(r.stop) }

var drainedBad sync.Pool

type drainingBad struct{ buffer *bytes.Buffer }

func (d *drainingBad) Read(p []byte) (int, error) {
	n, err := d.buffer.Read(p)
	if err == io.EOF {
		drainedBad.Put(d.buffer)
	}
	return n, err
}

func (d *drainingBad) Close() { drainedBad.Put(d.buffer) } // want "`Read` can leave `buffer` set"

var drainedOK sync.Pool

type drainingOK struct{ buffer *bytes.Buffer }

func (d *drainingOK) Read(p []byte) (int, error) {
	n, err := d.buffer.Read(p)
	if err == io.EOF {
		d.buffer.Reset()
	}
	return n, err
}

func (d *drainingOK) Close() { drainedOK.Put(d.buffer) }

type renewingBad struct{ stop chan int }

func (r *renewingBad) Start() {
	if r.stop != nil {
		close(r.stop)
	}
	r.stop = make(chan int)
}

func (r *renewingBad) Stop() {
	if r.stop != nil {
		close(r.stop) // want "the next `Start` releases it again"
	}
}

type renewingOK struct{ stop chan int }

func (r *renewingOK) Start() {
	if r.stop != nil {
		close(r.stop)
	}
	r.stop = make(chan int)
}

func (r *renewingOK) Stop() {
	if r.stop != nil {
		close(r.stop)
		r.stop = nil
	}
}

type readerBad struct{ news chan int }

type paperBad struct {
	mu      sync.Mutex
	readers map[*readerBad]bool
}

func (p *paperBad) Leave(r *readerBad) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.readers, r)
	close(r.news) // want "without a test that it is still in `readers`"
}

func (p *paperBad) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for r := range p.readers {
		close(r.news)
		delete(p.readers, r)
	}
}

type readerOK struct{ news chan int }

type paperOK struct {
	mu      sync.Mutex
	readers map[*readerOK]bool
}

func (p *paperOK) Leave(r *readerOK) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.readers[r] {
		return
	}
	delete(p.readers, r)
	close(r.news)
}

func (p *paperOK) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for r := range p.readers {
		close(r.news)
		delete(p.readers, r)
	}
}

type handBad struct{ quit chan int }

func (h *handBad) stop() { close(h.quit) }

type farmBad struct{ hands map[string]*handBad }

func (f *farmBad) Hire(name string) { f.hands[name] = &handBad{quit: make(chan int)} }

func (f *farmBad) Dismiss(name string) {
	if h, ok := f.hands[name]; ok {
		h.stop() // want "`Dismiss` closes a channel and leaves it in `hands`"
	}
}

func (f *farmBad) Close() {
	for _, h := range f.hands {
		h.stop()
	}
}

type handOK struct{ quit chan int }

func (h *handOK) stop() { close(h.quit) }

type farmOK struct{ hands map[string]*handOK }

func (f *farmOK) Hire(name string) { f.hands[name] = &handOK{quit: make(chan int)} }

func (f *farmOK) Dismiss(name string) {
	if h, ok := f.hands[name]; ok {
		h.stop()
		delete(f.hands, name)
	}
}

func (f *farmOK) Close() {
	for _, h := range f.hands {
		h.stop()
	}
}
