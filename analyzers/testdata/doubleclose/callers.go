package doubleclose

import (
	"database/sql/driver"
	"errors"
	"log"
	"net"
	"sync/atomic"
)

// A private type's callers are known.

type filteredGate struct{ socket net.Listener }

func (g *filteredGate) Lift() {}

func (g *filteredGate) Close() error {
	g.socket.Close()
	return g.socket.Close()
}

func shutGate(gate interface {
	Lift()
	Close() error
}) {
	if err := gate.Close(); err != nil && !errors.Is(err, net.ErrClosed) {
		log.Print(err)
	}
}

type unfilteredGate struct{ socket net.Listener }

func (g *unfilteredGate) Close() error {
	g.socket.Close()
	return g.socket.Close() // want "is closed twice, and the error that this causes is not ignored"
}

type driverSession struct {
	closed atomic.Bool
	done   chan struct{}
}

func (s *driverSession) Prepare(string) (driver.Stmt, error) { return nil, driver.ErrSkip }

func (s *driverSession) Close() error {
	if !s.closed.Load() {
		s.closed.Store(true)
		close(s.done)
	}
	return nil
}

type sharedSession struct {
	closed atomic.Bool
	done   chan struct{}
}

func (s *sharedSession) Prepare(string) error { return nil }

func (s *sharedSession) Close() error {
	if !s.closed.Load() {
		s.closed.Store(true)
		close(s.done) // want "two calls of `Close` at once"
	}
	return nil
}
