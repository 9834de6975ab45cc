// Package guard has lock wrappers, for callers in another package.
package guard

import (
	"errors"
	"sync"
)

type Gate struct {
	mu     sync.RWMutex
	closed bool
}

func (g *Gate) Enter() error {
	g.mu.RLock()
	if g.closed {
		g.mu.RUnlock()
		return errors.New("closed")
	}
	return nil
}

func (g *Gate) Leave() { g.mu.RUnlock() }
