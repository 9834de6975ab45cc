package failedinit

import (
	"io"
	"time"
)

// The maker of a channel may give none.

func startTicking(every time.Duration) chan struct{} {
	if every == 0 {
		return nil
	}
	return make(chan struct{})
}

type tickingBad struct{ quit chan struct{} }

func (t *tickingBad) Open(every time.Duration) { t.quit = startTicking(every) }

func (t *tickingBad) Close() {
	close(t.quit) // want "`quit` is not always made"
}

type tickingOK struct{ quit chan struct{} }

func (t *tickingOK) Open(every time.Duration) { t.quit = startTicking(every) }

func (t *tickingOK) Close() {
	if t.quit != nil {
		close(t.quit)
	}
}

// A nil stream panics where it is drained, so its Close is never reached.
func drainedFirstOK(open func() (io.ReadCloser, error)) {
	stream, err := open()
	if err != nil {
		println(err)
	}
	io.ReadAll(stream)
	stream.Close()
}
