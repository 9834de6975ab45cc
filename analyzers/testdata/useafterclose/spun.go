package useafterclose

import (
	"runtime"
	"sync/atomic"
)

// A loop that does nothing until an atomic changes is a wait.

type countedOutboxOK struct {
	pending, shut atomic.Int32
	items         chan int
}

func (o *countedOutboxOK) Post(item int) {
	o.pending.Add(1)
	if o.shut.Load() == 0 {
		o.items <- item
	}
	o.pending.Add(-1)
}

func (o *countedOutboxOK) Close() {
	o.shut.Store(1)
	for o.pending.Load() != 0 {
		runtime.Gosched()
	}
	close(o.items)
}

type uncountedOutboxBad struct {
	shut  atomic.Int32
	items chan int
}

func (o *uncountedOutboxBad) Post(item int) {
	if o.shut.Load() == 0 {
		o.items <- item
	}
}

func (o *uncountedOutboxBad) Close() {
	o.shut.Store(1)
	close(o.items) // want "`items`"
}
