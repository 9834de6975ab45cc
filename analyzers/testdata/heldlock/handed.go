package heldlock

import (
	"sync"

	"fixtures/heldlock/guard"
)

// A caller that is given the mutex can unlock it.

type turnstile struct {
	mu    sync.RWMutex
	items map[string]*int
}

func (t *turnstile) yieldOK(key string) (held *sync.RWMutex, err error) {
	for {
		t.mu.Lock()
		if err = step(); err != nil {
			t.mu.Unlock()
			break
		}
		if t.items[key] != nil {
			held = &t.mu
			break
		}
		t.mu.Unlock()
	}
	return
}

func (t *turnstile) yieldBad(key string) (*sync.RWMutex, error) {
	t.mu.Lock()
	if err := step(); err != nil {
		return nil, err // want "this return leaves `t.mu` locked"
	}
	if t.items[key] != nil {
		return &t.mu, nil
	}
	t.mu.Unlock()
	return nil, nil
}

// A lock may have a second way to unlock.

func quietOK(c *guard.Chime) error {
	c.Lock()
	c.UnlockQuietly()
	c.Lock()
	c.UnlockQuietly()
	if err := step(); err != nil {
		return err
	}
	c.Lock()
	c.Unlock()
	return nil
}

func quietBad(c *guard.Chime) error {
	c.Lock()
	if err := step(); err != nil {
		return err // want "this return leaves `c` locked"
	}
	c.UnlockQuietly()
	return nil
}
