package useafterclose

import (
	"bufio"
	"compress/gzip"
	"io"
	"iter"
	"net/http"
	"os"
	"sync"
)

func applyTo(f *os.File, use func(*os.File)) { use(f) }

func ClosedByCallbackBad(f *os.File) {
	applyTo(f, func(f *os.File) { f.Close() })
	f.Read(nil) // want "after it was closed"
}

func ReadByCallbackOK(f *os.File) {
	applyTo(f, func(f *os.File) { f.Read(nil) })
	f.Read(nil)
}

func withCleanup() (*os.File, func()) {
	f, _ := os.Open("in")
	return f, func() { f.Close() }
}

func CleanupFirstBad() {
	f, cleanup := withCleanup()
	cleanup()
	f.Read(nil) // want "after it was closed"
}

func CleanupLastOK() {
	f, cleanup := withCleanup()
	defer cleanup()
	f.Read(nil)
}

func linesOf(r io.Reader) iter.Seq[string] {
	in := bufio.NewScanner(r)
	return func(yield func(string) bool) {
		for in.Scan() && yield(in.Text()) {
		}
	}
}

func RangedLateBad(f *os.File) {
	lines := linesOf(f)
	f.Close()
	for range lines { // want "after it was closed"
	}
}

func RangedInTimeOK(f *os.File) {
	for range linesOf(f) {
	}
	f.Close()
}

func copyLater(r io.Reader) chan int {
	done := make(chan int)
	go func() {
		r.Read(nil)
		close(done)
	}()
	return done
}

func HelperGoroutineBad() chan int {
	f, _ := os.Open("in")
	defer f.Close() // want "a goroutine that nothing waits for"
	return copyLater(f)
}

func HelperGoroutineOK() {
	f, _ := os.Open("in")
	defer f.Close()
	<-copyLater(f)
}

func ClosedUnderWriterBad(f *os.File) {
	go func() { f.Write(nil) }()
	f.Close() // want "a goroutine that nothing has waited for"
}

func RouteBad(mux *http.ServeMux) {
	f, _ := os.Create("log")
	defer f.Close() // want "stored for later"
	mux.HandleFunc("/", func(http.ResponseWriter, *http.Request) { f.Write(nil) })
}

func pointAt(z *gzip.Writer, to io.Writer) { z.Reset(to) }

func ResetByHelperOK(z *gzip.Writer, to io.Writer) {
	z.Close()
	pointAt(z, to)
	z.Write(nil)
	z.Close()
}

type OnDemand struct {
	file *os.File
	open bool
}

func (o *OnDemand) Add() {
	if !o.open {
		o.file, _ = os.Create("log")
		o.open = true
	}
	o.file.Write(nil)
}

func (o *OnDemand) Close() {
	o.open = false
	o.file.Close()
}

func OpenedOnDemandOK(o *OnDemand) {
	o.Close()
	o.Add()
}

type timed interface {
	io.WriteCloser
	StartTime() int
	PanicCount() int
}

func GettersBad(t timed) {
	t.Close()
	t.StartTime()
	t.PanicCount()
	t.Write(nil) // want "after it was closed"
}

type nestable interface {
	Begin() (nestable, error)
	Commit() error
	Rollback() error
	Exec() error
}

func NestableBad(tx nestable) {
	tx.Commit()
	tx.Exec() // want "after it was committed"
}

type pipeline struct {
	pending map[*os.File]bool
	turn    chan int
}

func (p *pipeline) apply(f *os.File) {
	p.pending[f] = true
	<-p.turn
}

func QueuedAndAwaitedOK(p *pipeline) {
	f, _ := os.Open("in")
	defer f.Close()
	p.apply(f)
}

func RecycledOneByOneOK(pool *sync.Pool, queue [][]byte, last []byte) {
	queue = append(queue, last)
	for i := range queue {
		pool.Put(queue[i])
		queue[i] = nil
	}
}

type Described struct{ About interface{ Name() string } }

type Readable struct{ From io.Reader }

func KeptForItsNameOK() *Described {
	f, _ := os.Open("in")
	defer f.Close()
	return &Described{f}
}

func KeptToReadBad() *Readable {
	f, _ := os.Open("in")
	defer f.Close() // want "needed by what is returned"
	return &Readable{f}
}

type duplex interface {
	io.ReadWriteCloser
	CancelRead(code int)
}

func HalfClosedOK(stream duplex) {
	stream.Close()
	stream.Read(nil)
}

type Rotating struct {
	file *os.File
	zip  *gzip.Writer
}

func (r *Rotating) rotate() {
	r.zip.Close()
	r.file.Close()
	r.file, _ = os.Create("next")
	r.zip = gzip.NewWriter(r.file)
}

func (r *Rotating) RotatedOK() {
	r.rotate()
	r.zip.Write(nil)
	r.zip.Close()
}
