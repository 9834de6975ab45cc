package failedinit

import (
	"io"
	"net"
	"time"
)

// Fields that the type's own code shows can be nil at its Close.

type rewindingBad struct {
	body io.ReadCloser
	open func() (io.ReadCloser, error)
}

func newRewindingBad(body io.ReadCloser) *rewindingBad { return &rewindingBad{body: body} }

func (r *rewindingBad) Rewind() error {
	r.body.Close()
	r.body = nil
	body, err := r.open()
	if err != nil {
		return err
	}
	r.body = body
	return nil
}

func (r *rewindingBad) Close() error { return r.body.Close() } // want "is left nil when `Rewind` fails"

type rewindingOK struct {
	body io.ReadCloser
	open func() (io.ReadCloser, error)
}

func newRewindingOK(body io.ReadCloser) *rewindingOK { return &rewindingOK{body: body} }

func (r *rewindingOK) Rewind() error {
	r.body.Close()
	r.body = nil
	body, err := r.open()
	if err != nil {
		return err
	}
	r.body = body
	return nil
}

func (r *rewindingOK) Close() error {
	if r.body == nil {
		return nil
	}
	return r.body.Close()
}

type redialingBad struct{ conn net.Conn }

func newRedialingBad(conn net.Conn) *redialingBad { return &redialingBad{conn: conn} }

func (r *redialingBad) Redial(address string) (err error) {
	r.conn.Close()
	r.conn, err = net.Dial("tcp", address)
	return err
}

func (r *redialingBad) Close() error { return r.conn.Close() } // want "is left nil when `Redial` fails"

type redialingOK struct{ conn net.Conn }

func newRedialingOK(conn net.Conn) *redialingOK { return &redialingOK{conn: conn} }

func (r *redialingOK) Redial(address string) (err error) {
	r.conn.Close()
	conn, err := net.Dial("tcp", address)
	if err == nil {
		r.conn = conn
	}
	return err
}

func (r *redialingOK) Close() error { return r.conn.Close() }

type backgroundBad struct{ ticker *time.Ticker }

func (b *backgroundBad) Start() { go func() { b.ticker = time.NewTicker(time.Second) }() }

func (b *backgroundBad) Stop() { b.ticker.Stop() } // want "`ticker` is not always made"

type backgroundOK struct{ ticker *time.Ticker }

func (b *backgroundOK) Start() { b.ticker = time.NewTicker(time.Second) }

func (b *backgroundOK) Stop() { b.ticker.Stop() }

type disabledBad struct {
	ticker  *time.Ticker
	enabled bool
}

func (d *disabledBad) Start() error {
	if !d.enabled {
		return nil
	}
	d.ticker = time.NewTicker(time.Second)
	return nil
}

func (d *disabledBad) Stop() { d.ticker.Stop() } // want "`ticker` is not always made"

type disabledOK struct {
	ticker  *time.Ticker
	enabled bool
}

func (d *disabledOK) Start() error {
	if !d.enabled {
		return nil
	}
	d.ticker = time.NewTicker(time.Second)
	return nil
}

func (d *disabledOK) Stop() {
	if !d.enabled {
		return
	}
	d.ticker.Stop()
}

type PeriodicBad struct{ ticker *time.Ticker }

func NewPeriodicBad(period time.Duration) *PeriodicBad {
	p := &PeriodicBad{}
	if period > 0 {
		p.ticker = time.NewTicker(period)
	}
	return p
}

func (p *PeriodicBad) Stop() { p.ticker.Stop() } // want "`ticker` is not always made"

type PeriodicOK struct{ ticker *time.Ticker }

func NewPeriodicOK(period time.Duration) *PeriodicOK {
	p := &PeriodicOK{}
	if period > 0 {
		p.ticker = time.NewTicker(period)
	} else {
		p.ticker = time.NewTicker(time.Hour)
	}
	return p
}

func (p *PeriodicOK) Stop() { p.ticker.Stop() }

type samplerBad struct{ lost chan int }

func newSamplerBad(lost chan int) *samplerBad { return &samplerBad{lost: lost} }

func (s *samplerBad) miss() {
	if s.lost != nil {
		s.lost <- 1
	}
}

func (s *samplerBad) Stop() { close(s.lost) } // want "`lost` is not always made"

type samplerOK struct{ lost chan int }

func newSamplerOK(lost chan int) *samplerOK { return &samplerOK{lost: lost} }

func (s *samplerOK) miss() {
	if s.lost != nil {
		s.lost <- 1
	}
}

func (s *samplerOK) Stop() {
	if s.lost != nil {
		close(s.lost)
	}
}

type portBad struct{ listener net.Listener }

func (p *portBad) Start() error {
	l, err := net.Listen("tcp", "")
	if err != nil {
		return err
	}
	p.listener = l
	return nil
}

func (p *portBad) Stop() { p.listener.Close() }

type harbourBad struct{ port *portBad }

func (h *harbourBad) Open() error {
	if err := h.port.Start(); err != nil {
		h.port.Stop() // want "`Stop` is called when `Start` has failed"
		return err
	}
	return nil
}

type portOK struct{ listener net.Listener }

func (p *portOK) Start() error {
	l, err := net.Listen("tcp", "")
	if err != nil {
		return err
	}
	p.listener = l
	return nil
}

func (p *portOK) Stop() { p.listener.Close() }

type harbourOK struct{ port *portOK }

func (h *harbourOK) Open() error {
	if err := h.port.Start(); err != nil {
		return err
	}
	return nil
}
