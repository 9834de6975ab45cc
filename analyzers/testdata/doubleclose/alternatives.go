package doubleclose

// A goroutine that another way to close starts is an alternative to Close.

type timedFeedBad struct{ items chan int }

func newTimedFeedBad() *timedFeedBad { return &timedFeedBad{make(chan int)} }

func (f *timedFeedBad) Watch(expired <-chan struct{}) {
	go func() {
		<-expired
		close(f.items)
	}()
}

func (f *timedFeedBad) Close() { close(f.items) } // want "may have closed already"

type feedOK struct{ items chan int }

func newFeedOK() *feedOK { return &feedOK{make(chan int)} }

func (f *feedOK) AsyncClose() { go f.Close() }

func (f *feedOK) Close() { close(f.items) }

// A flag that other methods read may be lowered for them, and not to allow another start.

type pumpBad struct {
	running bool
	quit    chan struct{}
}

func newPumpBad() *pumpBad { return &pumpBad{quit: make(chan struct{})} }

func (p *pumpBad) Start() {
	if p.running {
		return
	}
	p.running = true
	go func() { <-p.quit }()
}

func (p *pumpBad) Stop() {
	if p.running {
		p.running = false
		close(p.quit) // want "the second run panics"
	}
}

type pumpOK struct {
	running bool
	quit    chan struct{}
}

func newPumpOK() *pumpOK { return &pumpOK{quit: make(chan struct{})} }

func (p *pumpOK) Start() {
	if p.running {
		return
	}
	p.running = true
	go func() { <-p.quit }()
}

func (p *pumpOK) Accepts() bool { return p.running }

func (p *pumpOK) Stop() {
	if p.running {
		p.running = false
		close(p.quit)
	}
}
