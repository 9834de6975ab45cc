package closeorder

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"sync"
)

func PostBad(url string) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	defer form.Close()
	form.WriteField("key", "value")
	http.Post(url, form.FormDataContentType(), &body) // want "`body` is read before `form`"
}

func PostOK(url string) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	form.WriteField("key", "value")
	form.Close()
	http.Post(url, form.FormDataContentType(), &body)
}

func OnlyFlushedBad(data []byte) []byte {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	defer z.Close()
	z.Write(data)
	z.Flush()
	return out.Bytes() // want "`out` is read before `z`, which writes to it, is closed"
}

func OnlyFlushedOK(pieces [][]byte, send func([]byte)) {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	for _, piece := range pieces {
		z.Write(piece)
		z.Flush()
		send(out.Bytes())
	}
}

func ReturnedBufferBad(data []byte) io.Reader {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	z.Write(data)
	return &out // want "`out` is returned, but `z`, which writes to it, is never closed"
}

func ReturnedBufferOK(data []byte) io.Reader {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	defer z.Close()
	z.Write(data)
	return &out
}

func ByNameBad(path string) ([]byte, error) {
	f, _ := os.Create(path)
	defer f.Close()
	z := gzip.NewWriter(f)
	defer z.Close()
	z.Write(nil)
	return os.ReadFile(f.Name()) // want "`f` is read before `z`"
}

func ByNameOK(path, other string) ([]byte, error) {
	f, _ := os.Create(path)
	defer f.Close()
	z := gzip.NewWriter(f)
	defer z.Close()
	z.Write(nil)
	return os.ReadFile(other)
}

var errTableClosed = errors.New("table")

type sheet struct{ closed bool }

func (t *sheet) Close() { t.closed = true }

func (t *sheet) put(string) error {
	if t.closed {
		return errTableClosed
	}
	return nil
}

type batcher struct {
	table   *sheet
	pending []string
}

func (b *batcher) Close() error {
	for _, row := range b.pending {
		if err := b.table.put(row); err != nil {
			return err
		}
	}
	return nil
}

type Service struct {
	table   *sheet
	batcher *batcher
}

func NewService() *Service {
	t := new(sheet)
	return &Service{t, &batcher{table: t}}
}

func (s *Service) SharedBad() error {
	s.table.Close()
	return s.batcher.Close() // want "`Close` still needs `s.table`, which was closed first"
}

func (s *Service) SharedOK() error {
	defer s.table.Close()
	return s.batcher.Close()
}

type Journal struct {
	file       *os.File
	lines      chan string
	stop, done chan struct{}
}

func NewJournal(file *os.File) *Journal {
	j := &Journal{file, make(chan string), make(chan struct{}), make(chan struct{})}
	go j.write()
	return j
}

func (j *Journal) write() {
	defer close(j.done)
	for {
		select {
		case line := <-j.lines:
			j.file.WriteString(line)
		case <-j.stop:
			return
		}
	}
}

func (j *Journal) JoinedLateBad() {
	close(j.stop)
	j.file.Close() // want "`j.file` is closed before the goroutines that use it are waited for"
	<-j.done
}

func (j *Journal) JoinedOK() {
	close(j.stop)
	<-j.done
	j.file.Close()
}

type Stage struct {
	in, out chan int
	group   sync.WaitGroup
}

func (s *Stage) Start() {
	s.group.Go(func() {
		for item := range s.in {
			s.out <- item
		}
	})
}

func (s *Stage) DrainBad() {
	close(s.in)
	close(s.out) // want "`s.out` is closed before the goroutines"
	s.group.Wait()
}

func (s *Stage) DrainOK() {
	close(s.in)
	s.group.Wait()
	close(s.out)
}

func WalkBad(root string) ([]byte, error) {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	defer archive.Close()
	err := filepath.WalkDir(root, func(name string, _ os.DirEntry, _ error) error { return archive.WriteHeader(&tar.Header{Name: name}) })
	return out.Bytes(), err // want "`out` is read before `archive`"
}

func WalkOK(root string) ([]byte, error) {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	err := filepath.WalkDir(root, func(name string, _ os.DirEntry, _ error) error { return archive.WriteHeader(&tar.Header{Name: name}) })
	archive.Close()
	return out.Bytes(), err
}

func rebuffer(w io.Writer) error {
	buffered := bufio.NewWriter(w)
	buffered.WriteString("text")
	return buffered.Flush()
}

func RebufferedBad(f *os.File) error {
	defer f.Close() // want "is never closed"
	return rebuffer(gzip.NewWriter(f))
}

func RebufferedOK(f *os.File) error {
	defer f.Close()
	return rebuffer(bufio.NewWriter(f))
}

func CancelledBad(ctx context.Context, f *os.File) error {
	defer f.Close() // want "is never flushed"
	w := bufio.NewWriter(f)
	w.WriteString("text")
	select {
	case <-ctx.Done():
		return nil
	default:
		return w.Flush()
	}
}

func CancelledOK(ctx context.Context, f *os.File) error {
	defer f.Close()
	w := bufio.NewWriter(f)
	w.WriteString("text")
	select {
	case <-ctx.Done():
		return ctx.Err()
	default:
		return w.Flush()
	}
}

type segment struct{ file *os.File }

func (s *segment) Close() error {
	s.file.Sync()
	return s.file.Close()
}

func FileFirstBad(s *segment) error {
	defer s.Close() // want "`Close` still needs `s.file`"
	return s.file.Close()
}

func SafetyNetOK(s *segment) error {
	defer s.Close()
	return s.Close()
}
