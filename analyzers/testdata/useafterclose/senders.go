package useafterclose

import (
	"bytes"
	"context"
	"io"
	"mime/multipart"
	"net"
	"os"
	"os/exec"
	"sync"
)

// A function may close its channel only once it has heard from every sender.

func firstErrorBad(jobs []func() error) error {
	outcomes := make(chan error, len(jobs))
	defer close(outcomes) // want "`outcomes` is closed while a goroutine may still send on it"
	for _, job := range jobs {
		go func() { outcomes <- job() }()
	}
	for range jobs {
		if err := <-outcomes; err != nil {
			return err
		}
	}
	return nil
}

func lastErrorOK(jobs []func() error) (last error) {
	outcomes := make(chan error, len(jobs))
	defer close(outcomes)
	for _, job := range jobs {
		go func() { outcomes <- job() }()
	}
	for range jobs {
		if err := <-outcomes; err != nil {
			last = err
		}
	}
	return last
}

func firstErrorJoinedOK(jobs []func() error) error {
	var group sync.WaitGroup
	outcomes := make(chan error, len(jobs))
	defer close(outcomes)
	defer group.Wait()
	for _, job := range jobs {
		group.Go(func() { outcomes <- job() })
	}
	for range jobs {
		if err := <-outcomes; err != nil {
			return err
		}
	}
	return nil
}

func relay(to, from net.Conn, outcomes chan<- error) {
	_, err := io.Copy(to, from)
	outcomes <- err
}

func oneOfTwoBad(a, b net.Conn) error {
	outcomes := make(chan error, 2)
	defer close(outcomes) // want "`outcomes` is closed while a goroutine may still send on it"
	go relay(a, b, outcomes)
	go relay(b, a, outcomes)
	return <-outcomes
}

func twoOfTwoOK(a, b net.Conn) error {
	outcomes := make(chan error, 2)
	defer close(outcomes)
	go relay(a, b, outcomes)
	go relay(b, a, outcomes)
	<-outcomes
	return <-outcomes
}

func halfStartedBad(paths []string, work func(string) error) error {
	var group sync.WaitGroup
	outcomes := make(chan error, len(paths))
	defer close(outcomes) // want "`outcomes` is closed while a goroutine may still send on it"
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return err
		}
		group.Go(func() { outcomes <- work(path) })
	}
	group.Wait()
	return nil
}

func interruptedBad(stop <-chan struct{}, job func() error) error {
	outcome := make(chan error, 1)
	defer close(outcome) // want "`outcome` is closed while a goroutine may still send on it"
	go func() { outcome <- job() }()
	select {
	case <-stop:
		return nil
	case err := <-outcome:
		return err
	}
}

// The goroutine of a type closes what its methods send on.

type drainedBad struct {
	life  context.Context
	inbox chan int
}

func newDrainedBad(life context.Context) *drainedBad {
	d := &drainedBad{life, make(chan int)}
	go d.run()
	return d
}

func (d *drainedBad) run() {
	defer close(d.inbox) // want "a goroutine closes `inbox`, on which `Post` may still send"
	for {
		select {
		case <-d.inbox:
		case <-d.life.Done():
			return
		}
	}
}

func (d *drainedBad) Post(n int) {
	select {
	case d.inbox <- n:
	case <-d.life.Done():
	}
}

type producerOK struct {
	life   context.Context
	outbox chan int
}

func newProducerOK(life context.Context) *producerOK {
	p := &producerOK{life, make(chan int)}
	go p.run()
	return p
}

func (p *producerOK) run() {
	defer close(p.outbox)
	for {
		select {
		case p.outbox <- 1:
		case <-p.life.Done():
			return
		}
	}
}

// One method forgets the test that its siblings make under the lock.

type roster struct {
	mu      sync.Mutex
	members map[string]int
}

func (r *roster) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.members = nil
}

func (r *roster) Join(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.members == nil {
		return
	}
	r.members[name] = 0
}

func (r *roster) Promote(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.members == nil {
		return
	}
	r.members[name] = 1
}

func (r *roster) DemoteBad(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.members[name] = -1 // want "`DemoteBad` uses `members` without testing whether `Close` has set it to nil"
}

func (r *roster) RankOK(name string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.members[name]
}

// A connection is closed while it is in use.

type clearedConnBad struct{ net.Conn }

func (c *clearedConnBad) Read(p []byte) (int, error) {
	return c.Conn.Read(p) // want "`Read` uses `Conn` without testing whether `Close` has set it to nil"
}

func (c *clearedConnBad) Close() error {
	err := c.Conn.Close()
	c.Conn = nil
	return err
}

type copiedConnOK struct{ net.Conn }

func (c copiedConnOK) Read(p []byte) (int, error) { return c.Conn.Read(p) }

func (c copiedConnOK) Close() error {
	err := c.Conn.Close()
	c.Conn = nil
	return err
}

// What a callee does on the way to a send is no test of whether the type is closed.

type recencyOK struct {
	mu    sync.Mutex
	items map[string]*int
	hits  chan *int
}

func (r *recencyOK) Find(key string) *int {
	r.mu.Lock()
	item := r.items[key]
	r.mu.Unlock()
	r.hits <- item
	return item
}

func (r *recencyOK) Fill(key string) {
	if r.Find(key) != nil {
		return
	}
	r.hits <- nil
}

func (r *recencyOK) Stop() { close(r.hits) }

// What is left of a pooled object.

type crew struct {
	idle sync.Pool
	left sync.WaitGroup
}

type hand struct {
	crew   *crew
	boss   *crew
	output bytes.Buffer
}

func (c *crew) hire() *hand { return &hand{crew: c} }

func (h *hand) retireOK() {
	h.crew.idle.Put(h)
	h.crew.left.Done()
}

func (h *hand) retireBad(boss *crew) {
	h.boss = boss
	h.crew.idle.Put(h)
	h.boss.left.Done() // want "after it has gone back to its pool"
}

func (c *crew) detachedOK() []byte {
	h := c.idle.Get().(*hand)
	defer func() {
		h.output = bytes.Buffer{}
		c.idle.Put(h)
	}()
	return h.output.Bytes()
}

func (c *crew) attachedBad() []byte {
	h := c.idle.Get().(*hand)
	defer c.idle.Put(h) // want "is returned, but by then"
	return h.output.Bytes()
}

// A child process has descriptors of its own.

type children struct{ running []*exec.Cmd }

func (c *children) startOK(log string) error {
	file, err := os.Create(log)
	if err != nil {
		return err
	}
	defer file.Close()
	child := exec.Command("worker")
	child.Stdout = file
	if err := child.Start(); err != nil {
		return err
	}
	c.running = append(c.running, child)
	return nil
}

func drainAndClose(body io.ReadCloser) {
	io.Copy(io.Discard, body)
	body.Close()
}

func drainedTwiceOK(body io.ReadCloser) {
	defer drainAndClose(body)
	drainAndClose(body)
}

// A function value that joins two streams uses both.

func joinedBad(join func(to io.WriteCloser, from io.ReadCloser) error, to io.WriteCloser, from io.ReadCloser) error {
	from.Close()
	return join(to, from) // want "uses `from` after it was closed"
}

func toldOK(ended func(io.ReadCloser) error, from io.ReadCloser) error {
	from.Close()
	return ended(from)
}

// The error of a Wait is how it says that its queue has been shut down.

type errands struct{ closed bool }

func (e *errands) Shutdown() { e.closed = true }

func (e *errands) Wait() error {
	if e.closed {
		return net.ErrClosed
	}
	return nil
}

func waitedOK(e *errands) {
	e.Shutdown()
	e.Wait()
}

// A channel that carries errors is no signal that its type is closed.

type slotsOK struct {
	taken  chan struct{}
	failed chan error
}

func (s *slotsOK) Take() error {
	select {
	case s.taken <- struct{}{}:
		return nil
	case err := <-s.failed:
		return err
	}
}

func (s *slotsOK) Give(err error) {
	s.failed <- err
	<-s.taken
}

func (s *slotsOK) Finish() {
	close(s.taken)
	close(s.failed)
}

// A finished form is asked for its boundary.

func FormOK() (*bytes.Buffer, *multipart.Writer) {
	body := new(bytes.Buffer)
	form := multipart.NewWriter(body)
	defer form.Close()
	form.WriteField("name", "value")
	return body, form
}

func FormBad(body io.Writer) *multipart.Writer {
	form := multipart.NewWriter(body)
	defer form.Close() // want "`form` is returned, but is closed"
	return form
}

func streamPage(page []string, records chan string) {
	for _, record := range page {
		records <- record
	}
}

func closeOrStartOK(fetch func() ([]string, error)) chan string {
	records := make(chan string, 1)
	if page, err := fetch(); err != nil {
		close(records)
	} else {
		go streamPage(page, records)
	}
	return records
}

func secondStarterOK(page []string) chan string {
	records := make(chan string, 1)
	go streamPage(page, records)
	return records
}
