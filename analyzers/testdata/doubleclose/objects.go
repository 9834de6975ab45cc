package doubleclose

import ()

// Goroutines that each have an object of their own close nothing twice.

type errandBad struct{ done chan struct{} }

func (e *errandBad) run(job func() error) {
	if err := job(); err != nil {
		close(e.done) // want "each goroutine that the loop starts may close `done`"
	}
}

func runErrandsBad(jobs []func() error) {
	e := &errandBad{done: make(chan struct{})}
	for _, job := range jobs {
		go func() { e.run(job) }()
	}
}

type errandOK struct{ done chan struct{} }

func (e *errandOK) run(job func() error) {
	if err := job(); err != nil {
		close(e.done)
	}
}

func runErrandsOK(jobs []func() error) {
	for _, job := range jobs {
		e := &errandOK{done: make(chan struct{})}
		go func() { e.run(job) }()
	}
}

type sideBad struct{ over chan struct{} }

func newSideBad() *sideBad { return &sideBad{over: make(chan struct{})} }

func (s *sideBad) play(turn func() error) {
	if err := turn(); err != nil {
		close(s.over) // want "can each close `over`"
	}
}

func matchBad(turn func() error) {
	home := newSideBad()
	go func() { home.play(turn) }()
	go func() { home.play(turn) }()
}

type sideOK struct{ over chan struct{} }

func newSideOK() *sideOK { return &sideOK{over: make(chan struct{})} }

func (s *sideOK) play(turn func() error) {
	if err := turn(); err != nil {
		close(s.over)
	}
}

func matchOK(turn func() error) {
	home, away := newSideOK(), newSideOK()
	go func() { home.play(turn) }()
	go func() { away.play(turn) }()
}
