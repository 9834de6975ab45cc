package doubleclose

import (
	"io"
	"net/http"
	"sync"
)

// A stream is called again after an error.

type endingReaderBad struct {
	source io.Reader
	ended  chan struct{}
}

func (r *endingReaderBad) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	if err != nil {
		close(r.ended) // want "`Read` closes `ended` on an error"
	}
	return n, err
}

type endingReaderOK struct {
	source io.Reader
	ended  chan struct{}
	once   sync.Once
}

func (r *endingReaderOK) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	if err != nil {
		r.once.Do(func() { close(r.ended) })
	}
	return n, err
}

func endingReaders(source io.Reader) (io.Reader, io.Reader) {
	return &endingReaderBad{source: source, ended: make(chan struct{})}, &endingReaderOK{source: source, ended: make(chan struct{})}
}

// The body of an HTTP message is closed more than once.

type watchedBodyBad struct {
	io.Reader
	closed chan struct{}
}

func (b *watchedBodyBad) Close() error {
	close(b.closed) // want "a second call of `Close` releases `closed` again"
	return nil
}

func watch(response *http.Response) {
	response.Body = &watchedBodyBad{response.Body, make(chan struct{})}
}

type watchedReaderOK struct {
	io.Reader
	closed chan struct{}
}

func (b *watchedReaderOK) Close() error {
	close(b.closed)
	return nil
}

// A goroutine closes what its starter is sure to close too.

type relayBad struct{ quit chan struct{} }

func (r *relayBad) Close() {
	close(r.quit) // want "a second call of `Close` releases `quit` again"
}

func runRelay(r *relayBad, work func() error) {
	defer r.Close()
	go func() {
		if err := work(); err != nil {
			r.Close()
		}
	}()
	work()
}

type relayOK struct{ quit chan struct{} }

func (r *relayOK) Close() { close(r.quit) }

func runTwoRelays(first, second *relayOK, work func() error) {
	defer first.Close()
	go func() {
		if err := work(); err != nil {
			second.Close()
		}
	}()
	work()
}

// A type assertion that holds shows that the value is not nil.

type assertedOutput struct{ out io.Writer }

func (o *assertedOutput) Close() {
	if closer, ok := o.out.(io.Closer); ok {
		closer.Close()
	}
	o.out = nil
}

func assertedTwiceOK(o *assertedOutput) {
	o.Close()
	o.Close()
}

type forcedOutput struct{ out io.Closer }

func (o *forcedOutput) Close() {
	o.out.Close()
	o.out = nil
}

func forcedTwiceBad(o *forcedOutput) {
	o.Close()
	o.Close() // want "`o` is closed twice"
}

// A comment that forbids a second call outweighs a mere hint of one.

type warnedPipeOK struct {
	items  chan int
	closed bool
}

// Close must not be called twice.
func (p *warnedPipeOK) Close() {
	close(p.items)
	p.closed = true
}

type silentPipeBad struct {
	items  chan int
	closed bool
}

// Close ends the pipe.
func (p *silentPipeBad) Close() {
	close(p.items) // want "a second call of `Close` releases `items` again"
	p.closed = true
}
