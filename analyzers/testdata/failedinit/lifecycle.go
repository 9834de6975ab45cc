package failedinit

import "net"

type LazyBad struct{ conn net.Conn }

func (l *LazyBad) Send(dial func() net.Conn) {
	if l.conn == nil {
		l.conn = dial()
	}
	l.conn.Write(nil)
}

func (l *LazyBad) Close() error {
	return l.conn.Close() // want "`conn` is not always made"
}

type LazyOK struct{ conn net.Conn }

func (l *LazyOK) Send(dial func() net.Conn) {
	if l.conn == nil {
		l.conn = dial()
	}
	l.conn.Write(nil)
}

func (l *LazyOK) Close() error {
	if l.conn == nil {
		return nil
	}
	return l.conn.Close()
}

type HalfStartedBad struct{ quit chan int }

func (h *HalfStartedBad) Start(prepare func() error) error {
	if err := prepare(); err != nil {
		h.Stop() // want "calls `Stop` before `quit` is set"
		return err
	}
	h.quit = make(chan int)
	return nil
}

func (h *HalfStartedBad) Stop() { close(h.quit) }

type HalfStartedOK struct{ quit chan int }

func (h *HalfStartedOK) Start(prepare func() error) error {
	h.quit = make(chan int)
	if err := prepare(); err != nil {
		h.Stop()
		return err
	}
	return nil
}

func (h *HalfStartedOK) Stop() { close(h.quit) }
