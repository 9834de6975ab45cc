package useafterclose

import (
	"io"
	"net/http"
	"os"
	"syscall"

	"fixtures/lib"
)

func helperBad(f *os.File) {
	lib.CloseQuietly(f)
	f.Sync() // want "after it was closed"
}

func flagBad(f *os.File) {
	lib.CloseIf(f, true)
	f.Sync() // want "after it was closed"
}

func flagOK(f *os.File, really bool) {
	lib.CloseIf(f, false)
	lib.CloseIf(f, really)
	f.Sync()
}

func scannerBad(f *os.File) {
	scanner := lib.NewScanner(f)
	f.Close()
	scanner.All() // want "`All` uses `f` after it was closed"
}

func indirectImportBad() {
	journal, _ := lib.Journal("journal")
	journal.Close()
	journal.Append(nil) // want "`Append` uses `journal.file` after it was closed"
}

func closedFlagBad(store *lib.Store) {
	store.Close()
	store.Get("key") // want "`Get` uses `store` after it was closed, and fails"
}

func closedFlagOK(store *lib.Store) {
	store.Close()
	store.Name()
	store.Open()
	store.Get("key")
}

func countedOK(shared *lib.Shared) {
	shared.Close()
	shared.File.Sync()
}

type sink struct{ file *os.File }

func (s *sink) reopen() { s.file, _ = os.Create("log") }

func (s *sink) rotateOK() {
	s.file.Close()
	s.reopen()
	s.file.Sync()
}

func (s *sink) swapOK(next *os.File) {
	old := *s
	s.file = next
	old.file.Close()
	s.file.Sync()
}

type ring struct{ memory []byte }

func (r *ring) Close() error { return syscall.Munmap(r.memory) }
func (r *ring) first() byte  { return r.memory[0] }

type StaleReader struct{ ring *ring }

func (r *StaleReader) Close() error { return r.ring.Close() }

func (r *StaleReader) First() (byte, error) {
	if r.ring == nil { // want "`First` takes a nil `ring` to mean closed"
		return 0, os.ErrClosed
	}
	return r.ring.first(), nil
}

type ClearedReader struct{ ring *ring }

func (r *ClearedReader) Close() error {
	err := r.ring.Close()
	r.ring = nil
	return err
}

func (r *ClearedReader) First() (byte, error) {
	if r.ring == nil {
		return 0, io.ErrClosedPipe
	}
	return r.ring.first(), nil
}

func fetch(url string) (*http.Response, error) {
	response, err := http.Get(url)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return response, nil
}

func closedInResultBad(url string) {
	if response, err := fetch(url); err == nil && response.StatusCode == 200 {
		io.ReadAll(response.Body) // want "`response.Body` after it was closed"
	}
}

func resendBad(client *http.Client, f *os.File) {
	request, _ := http.NewRequest("PUT", "url", f)
	client.Do(request)
	f.Seek(0, io.SeekStart) // want "`Seek` uses `f` after it was closed"
}

func resendOK(client *http.Client, f *os.File) error {
	request, _ := http.NewRequest("PUT", "url", io.NopCloser(f))
	client.Do(request)
	f.Seek(0, io.SeekStart)
	return f.Close()
}

func BorrowedBad(table lib.Table) []byte {
	value, closer, _ := table.Get("key")
	defer closer.Close() // want "is returned, but by then `closer`"
	return value
}

func BorrowedOK(table lib.Table) []byte {
	value, closer, _ := table.Get("key")
	defer closer.Close()
	return append([]byte(nil), value...)
}

func numberBad(f *os.File) {
	fd := int(f.Fd())
	f.Close()
	syscall.Fsync(fd) // want "`Fsync` uses `f` after it was closed"
}

func NumberReturnedBad(path string) int {
	f, _ := os.Open(path)
	defer f.Close() // want "the descriptor of `f` is returned"
	return int(f.Fd())
}

func observerOK(f io.ReadCloser, notify func(io.ReadCloser)) {
	f.Close()
	notify(f)
}

func (s *sink) ScopedWithEarlyReturnOK(path string, skip bool) {
	s.file, _ = os.Open(path)
	defer s.file.Close()
	if skip {
		return
	}
	s.file.Sync()
}

type index struct {
	source  io.ReaderAt
	offsets []int64
}

func newIndex(source io.ReaderAt, fill func(*index)) *index {
	i := &index{source: source}
	fill(i)
	return i
}

func (i *index) readAll() {
	for _, offset := range i.offsets {
		i.source.ReadAt(nil, offset)
	}
}

func loopOverFieldBad(f *os.File, fill func(*index)) {
	i := newIndex(f, fill)
	f.Close()
	i.readAll() // want "`readAll` uses `f` after it was closed"
}

func loopOverNothingOK(f *os.File) {
	i := &index{source: f}
	f.Close()
	i.readAll()
}
