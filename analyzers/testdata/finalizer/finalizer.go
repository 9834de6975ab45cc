package finalizer

import (
	"context"
	"os"
	"runtime"
	"runtime/cgo"
	"syscall"
)

type socket struct {
	name *string
	fd   int
}

func (s *socket) release() { syscall.Close(s.fd) }

func closeNumber(fd int) { syscall.Close(fd) }

func copyBad(fd int) socket {
	s := socket{fd: fd}
	runtime.SetFinalizer(&s, (*socket).release) // want "only a copy of it lives on"
	return s
}

func addressOK(fd int) *socket {
	s := socket{fd: fd}
	runtime.SetFinalizer(&s, (*socket).release)
	return &s
}

type mapped struct {
	memory []byte
	shared *int
}

func unmap(memory []byte) { syscall.Munmap(memory) }

func variableBad(memory []byte) *mapped {
	m := &mapped{memory: memory}
	runtime.AddCleanup(&m, unmap, memory) // want "is set on the variable `m`"
	return m
}

func interiorBad(s *socket) {
	type pair struct{ a, b socket }
	p := &pair{}
	runtime.SetFinalizer(&p.b, (*socket).release) // want "in the middle of an allocation"
	runtime.SetFinalizer(&p.a, (*socket).release)
}

func notPointerBad(s socket) {
	runtime.SetFinalizer(s, nil) // want "is not a pointer"
}

func signatureBad(s *socket) {
	runtime.SetFinalizer(s, s.release) // want "does not take exactly one parameter"
}

func signatureOK(s *socket) {
	runtime.SetFinalizer(s, func(any) error { return nil })
}

func newSocket() *socket {
	s := new(socket)
	runtime.SetFinalizer(s, (*socket).release)
	return s
}

func twiceBad() *socket {
	s := newSocket()
	runtime.SetFinalizer(s, (*socket).release) // want "a second finalizer"
	return s
}

func clearedFirstOK() *socket {
	s := newSocket()
	runtime.SetFinalizer(s, nil)
	runtime.SetFinalizer(s, (*socket).release)
	return s
}

type late struct {
	name *string
	fd   int
}

func staleArgumentBad(fd int) *late {
	l := &late{}
	runtime.AddCleanup(l, closeNumber, l.fd) // want "is given `l.fd` before that is set"
	l.fd = fd
	return l
}

func captureBad() *socket {
	s := new(socket)
	runtime.SetFinalizer(s, func(*socket) { s.release() }) // want "its function holds the object"
	return s
}

func setFinalizer(object, finalizer any) { runtime.SetFinalizer(object, finalizer) }

func wrapperBad() *socket {
	s := new(socket)
	setFinalizer(s, func(*socket) { s.release() }) // want "its function holds the object"
	return s
}

func argumentBad() *late {
	l := &late{}
	runtime.AddCleanup(l, func(fds []*int) { closeNumber(*fds[0]) }, []*int{&l.fd}) // want "its argument leads back"
	return l
}

func argumentOK(memory []byte) *mapped {
	m := &mapped{memory: memory, shared: new(int)}
	runtime.AddCleanup(m, func(*int) {}, m.shared)
	return m
}

type node struct {
	pipeline *pipeline
	file     *os.File
}

type pipeline struct{ apply func() }

func newPipeline(apply func()) *pipeline { return &pipeline{apply} }

func (n *node) apply()   {}
func (n *node) release() { n.file.Close() }

func cycleBad() *node {
	n := &node{}
	n.pipeline = newPipeline(n.apply)
	runtime.SetFinalizer(n, (*node).release) // want "can be reached from itself"
	return n
}

func cycleUnderCleanupOK() *node {
	n := &node{}
	n.pipeline = newPipeline(n.apply)
	runtime.AddCleanup(n, closeNumber, 3)
	return n
}

type stream struct{ ctx context.Context }

func (s *stream) run() { <-s.ctx.Done() }

func goroutineBad() *stream {
	ctx, cancel := context.WithCancel(context.Background())
	s := &stream{ctx}
	go s.run()
	runtime.SetFinalizer(s, func(*stream) { cancel() }) // want "the goroutine that it is meant to stop"
	return s
}

type outer struct{ inner *stream }

func goroutineOK() *outer {
	ctx, cancel := context.WithCancel(context.Background())
	o := &outer{&stream{ctx}}
	go o.inner.run()
	runtime.SetFinalizer(o, func(*outer) { cancel() })
	return o
}

type registered struct {
	name   *string
	handle cgo.Handle
}

func handleBad() *registered {
	r := &registered{}
	r.handle = cgo.NewHandle(r)
	runtime.SetFinalizer(r, func(r *registered) { r.handle.Delete() }) // want "holds the object"
	return r
}

func emptyBad() *struct{} {
	token := new(struct{})
	runtime.SetFinalizer(token, func(*struct{}) {}) // want "has size zero"
	return token
}

func (s *socket) CloseBad() {
	syscall.Close(s.fd) // want "the finalizer of `s` stays armed"
}

func (s *socket) CloseOK() {
	runtime.SetFinalizer(s, nil)
	syscall.Close(s.fd)
}

type pipe struct {
	name    *string
	fd      int
	cleanup runtime.Cleanup
}

func newPipe(fd int) *pipe {
	p := &pipe{fd: fd}
	p.cleanup = runtime.AddCleanup(p, closeNumber, fd)
	return p
}

func (p *pipe) CloseBad() {
	syscall.Close(p.fd) // want "the cleanup of `p` stays armed"
	p.fd = -1
}

func (p *pipe) CloseOK() {
	p.cleanup.Stop()
	syscall.Close(p.fd)
}

func (p *pipe) disarmBad() {
	runtime.SetFinalizer(p, nil) // want "which clearing a finalizer does not stop"
}

func fileDisarmBad(f *os.File) {
	runtime.SetFinalizer(f, nil) // want "set on an inner object"
}

type Event struct{ fd int }

func (e *Event) Close() error { return syscall.Close(e.fd) }

func (e *Event) FileBad() *os.File {
	return os.NewFile(uintptr(e.fd), "") // want "a second owner of `e.fd`"
}

func (e *Event) DetachOK() *os.File {
	f := os.NewFile(uintptr(e.fd), "")
	e.fd = -1
	return f
}

func SizeBad(fd int) (os.FileInfo, error) {
	return os.NewFile(uintptr(fd), "").Stat() // want "the file made from `fd` is dropped"
}

type inline struct {
	items   []*int
	storage [4]*int
}

func sliceOfItselfOK() *inline {
	i := new(inline)
	i.items = i.storage[:0]
	runtime.SetFinalizer(i, func(*inline) {})
	i.items = append(i.items, nil)
	return i
}

func arm(s *socket, try func() error) error {
	if err := try(); err != nil {
		return err
	}
	runtime.SetFinalizer(s, (*socket).release)
	return nil
}

func retryOK(s *socket, try func() error) {
	if arm(s, try) != nil {
		arm(s, try)
	}
}

func inheritedOK(fd uintptr) (os.FileInfo, error) { return os.NewFile(fd, "").Stat() }
