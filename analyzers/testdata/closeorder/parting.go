package closeorder

import "sync"

// A goroutine may close, on its way out, the channel that only it sends on.

type beaconBad struct {
	group sync.WaitGroup
	beats chan int
}

func (b *beaconBad) Start() {
	b.group.Add(1)
	go b.send()
}

func (b *beaconBad) send() {
	defer b.group.Done()
	b.beats <- 1
}

func (b *beaconBad) finish() {
	close(b.beats) // want "closed before the goroutines that use it are waited for"
	b.group.Wait()
}

type beaconOK struct {
	group sync.WaitGroup
	beats chan int
}

func (b *beaconOK) Start() {
	b.group.Add(1)
	go b.send()
}

func (b *beaconOK) send() {
	defer func() {
		close(b.beats)
		b.group.Done()
		b.group.Wait()
	}()
	b.beats <- 1
}
