package useafterclose

import (
	"net"
	"os"
)

// A method that only tests the field does not use what Close has closed.

type Porter struct {
	listener net.Listener
	arrivals func() (string, error)
}

func (p *Porter) Close() error { return p.listener.Close() }

func (p *Porter) Next() (string, error) {
	if p.listener == nil {
		return "", os.ErrClosed
	}
	return p.arrivals()
}

// A closed file still has its name, also for the callers of a function in a variable.

var touchForName = func(path string) (*os.File, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file, nil
}

func touchedNameOK() string {
	file, err := touchForName("")
	if err != nil {
		return ""
	}
	return file.Name()
}

var touchForWriting = func(path string) (*os.File, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() // want "is returned, but is closed by a deferred call"
	return file, nil
}

func touchedWriteBad() {
	if file, err := touchForWriting(""); err == nil {
		file.WriteString("")
	}
}

// A type that lets its callers ask whether it is closed leaves the asking to them.

type Chute struct {
	shut  chan struct{}
	items chan int
}

func (c *Chute) Feed(item int) { c.items <- item }

func (c *Chute) Closed() bool {
	select {
	case <-c.shut:
		return true
	default:
		return false
	}
}

func (c *Chute) Close() {
	close(c.shut)
	close(c.items)
}

type Hopper struct {
	shut  chan struct{}
	items chan int
}

func (h *Hopper) Feed(item int) { h.items <- item } // want "`Feed` sends on `items` without testing"

func (h *Hopper) Level() (int, error) {
	select {
	case <-h.shut:
		return 0, os.ErrClosed
	default:
		return len(h.items), nil
	}
}

func (h *Hopper) Close() {
	close(h.shut)
	close(h.items)
}
