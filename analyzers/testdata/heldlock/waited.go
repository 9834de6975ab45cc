package heldlock

import "sync"

// Whoever is given a sync.Cond can give its lock back by waiting.

func await(ready *sync.Cond, expired chan int) bool {
	woken := make(chan int)
	go func() { ready.Wait(); close(woken) }()
	select {
	case <-woken:
		return true
	case <-expired:
		return false
	}
}

func awaitedOK(ready *sync.Cond, expired chan int) bool {
	ready.L.Lock()
	if !await(ready, expired) {
		return false
	}
	ready.L.Unlock()
	return true
}

func waitedBad(ready *sync.Cond) error {
	ready.L.Lock()
	ready.Wait()
	if err := step(); err != nil {
		return err // want "this return leaves `ready.L` locked"
	}
	ready.L.Unlock()
	return nil
}
