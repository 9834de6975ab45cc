package heldlock

import (
	"errors"
	"os"
	"sync"

	"fixtures/heldlock/guard"
)

type table struct {
	mu     sync.RWMutex
	items  map[string]*int
	shared bool
	next   *table
	ready  *sync.Cond
}

func step() error { return os.Chdir(".") }

func (t *table) errorBad() error {
	t.mu.Lock()
	if err := step(); err != nil {
		return err // want "this return leaves `t.mu` locked"
	}
	t.mu.Unlock()
	return nil
}

func (t *table) errorOK() error {
	t.mu.Lock()
	if err := step(); err != nil {
		t.mu.Unlock()
		return err
	}
	t.mu.Unlock()
	return nil
}

func (t *table) foundBad(key string) *int {
	t.mu.RLock()
	if item := t.items[key]; item != nil {
		return item // want "leaves `t.mu` locked"
	}
	t.mu.RUnlock()
	return nil
}

func (t *table) lateDeferBad(key string) {
	t.mu.Lock()
	if key == "" {
		return // want "leaves `t.mu` locked"
	}
	defer t.mu.Unlock()
	delete(t.items, key)
}

func (t *table) continueBad(keys []string) {
	for _, key := range keys {
		t.mu.Lock() // want "`t.mu` is still locked when the next turn"
		if key == "" {
			continue
		}
		delete(t.items, key)
		t.mu.Unlock()
	}
}

func (t *table) endlessBad(keys chan string) {
	for {
		key := <-keys
		t.mu.Lock() // want "`t.mu` is still locked when the next turn"
		if key == "" {
			continue
		}
		t.mu.Unlock()
	}
}

func (t *table) rereadOK(visit func(*table)) error {
	t.next.mu.Lock()
	visit(t)
	if err := step(); err != nil {
		t.next.mu.Unlock()
		return err
	}
	t.next.mu.Unlock()
	return nil
}

func (t *table) optionalOK(visit func(*table)) {
	if t.shared {
		t.mu.Lock()
	}
	visit(t)
	if t.shared {
		t.mu.Unlock()
	}
}

func (t *table) optionalBad() error {
	if t.shared {
		t.mu.Lock()
	}
	if err := step(); err != nil {
		return err // want "leaves `t.mu` locked"
	}
	if t.shared {
		t.mu.Unlock()
	}
	return nil
}

// pauseOK is called with the lock held.
func (t *table) pauseOK() error {
	t.mu.Unlock()
	err := step()
	t.mu.Lock()
	if err != nil {
		return err
	}
	t.mu.Unlock()
	_ = step()
	t.mu.Lock()
	return nil
}

func (t *table) flush() {
	clear(t.items)
	t.mu.Unlock()
}

func (t *table) calleeUnlocksOK() {
	t.mu.Lock()
	if len(t.items) == 0 {
		t.mu.Unlock()
		return
	}
	t.flush()
}

func (t *table) goroutineUnlocksOK() {
	t.mu.Lock()
	if len(t.items) == 0 {
		t.mu.Unlock()
		return
	}
	go t.flush()
}

func (t *table) returnsUnlockOK() (func(), error) {
	t.mu.Lock()
	if err := step(); err != nil {
		t.mu.Unlock()
		return nil, err
	}
	return t.mu.Unlock, nil
}

func (t *table) tryOK() error {
	if !t.mu.TryLock() {
		return errors.New("busy")
	}
	t.mu.Unlock()
	return nil
}

func (t *table) waitBad() error {
	t.ready.L.Lock()
	for len(t.items) == 0 {
		if err := step(); err != nil {
			return err // want "leaves `t.ready.L` locked"
		}
		t.ready.Wait()
	}
	t.ready.L.Unlock()
	return nil
}

func wrapperBad(gate *guard.Gate) error {
	if err := gate.Enter(); err != nil {
		return err
	}
	if err := step(); err != nil {
		return err // want "leaves `gate.mu` locked"
	}
	gate.Leave()
	return nil
}

func wrapperOK(gate *guard.Gate) error {
	if err := gate.Enter(); err != nil {
		return err
	}
	defer gate.Leave()
	return step()
}
