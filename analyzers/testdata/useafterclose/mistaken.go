package useafterclose

import (
	"bufio"
	"bytes"
	"context"
	"database/sql"
	"io"
	"net/http"
	"os"
	"sync"
)

// Only a value that has a Close can be closed through an assertion.

func AssertedOK() {
	var buffer bytes.Buffer
	var w io.Writer = &buffer
	if c, ok := w.(io.Closer); ok {
		c.Close()
	}
	io.Copy(os.Stdout, &buffer)
}

func AssertedBad(file *os.File) {
	var w io.Writer = file
	if c, ok := w.(io.Closer); ok {
		c.Close()
	}
	io.Copy(os.Stdout, file) // want "closed"
}

// Scan only writes to its destinations, and a cancel leaves their bytes alone.

func ScanAgainOK(rows *sql.Rows) (total int) {
	var raw sql.RawBytes
	for rows.Next() {
		rows.Scan(&raw)
		total += len(raw)
	}
	return total
}

func ScanThenCancelOK(ctx context.Context, db *sql.DB) string {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	rows, err := db.QueryContext(ctx, "")
	if err != nil || !rows.Next() {
		return ""
	}
	defer rows.Close()
	var raw sql.RawBytes
	rows.Scan(&raw)
	cancel()
	return string(raw)
}

func ScanThenNextBad(rows *sql.Rows) string {
	var raw sql.RawBytes
	rows.Scan(&raw)
	rows.Next()
	return string(raw) // want "after `Next` has reused its memory"
}

// A pooled object whose users each bring a buffer does not reuse it.

type appender struct {
	out   []byte
	depth int
}

var appenders sync.Pool

func (a *appender) begin(out []byte) { a.out = out }

func (a *appender) discard() {
	a.out = a.out[:0]
	appenders.Put(a)
}

func AppendOK(out []byte, fill func(*appender)) []byte {
	a := appenders.Get().(*appender)
	defer appenders.Put(a)
	a.begin(out)
	fill(a)
	return a.out
}

type stamper struct {
	out   []byte
	depth int
}

var stampers sync.Pool

func PrintBad() []byte {
	p := stampers.Get().(*stamper)
	defer stampers.Put(p) // want "gone back to its pool"
	p.out = append(p.out[:0], '.')
	return p.out
}

// Closing a NopCloser ends nothing.

func FetchOK(client *http.Client, request *http.Request) (response *http.Response, err error) {
	if response, err = client.Do(request); err != nil {
		return nil, err
	}
	defer func() { response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return response, err
	}
	response.Body = io.NopCloser(bytes.NewBuffer(text))
	return response, nil
}

func FetchBad(client *http.Client, request *http.Request) (response *http.Response, err error) {
	if response, err = client.Do(request); err != nil {
		return nil, err
	}
	defer func() { response.Body.Close() }() // want "closed by a deferred call"
	cached, err := os.Open("cache")
	if err != nil {
		return response, err
	}
	response.Body = cached
	return response, nil
}

// A helper that grows a buffer gives it back only when it returns another.

var buffers sync.Pool

func grow(buffer []byte, size int) []byte {
	if cap(buffer) >= size {
		return buffer[:size]
	}
	buffers.Put(&buffer)
	return make([]byte, size)
}

func GrowOK(buffer []byte, r io.Reader) {
	buffer = grow(buffer, 64)
	r.Read(buffer)
}

// A file that was read from is still needed if a method writes to it, however seldom.

type counter struct {
	file        *os.File
	next, limit int
}

func save(file *os.File, value int) error {
	_, err := file.Write([]byte{byte(value)})
	return err
}

func (c *counter) Next(step int) int {
	if c.next+step >= c.limit && save(c.file, c.limit) != nil {
		return 0
	}
	return c.next
}

func NewCounterBad(path string) (*counter, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() // want "`file` is needed by what is returned"
	first := make([]byte, 1)
	file.Read(first)
	return &counter{file: file, next: int(first[0])}, nil
}

type snapshot struct {
	file  *os.File
	first byte
}

func (s *snapshot) Source() string { return s.file.Name() }

func NewSnapshotOK(path string) (*snapshot, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	first := make([]byte, 1)
	file.Read(first)
	return &snapshot{file: file, first: first[0]}, nil
}

// A reader is of no use once its file is closed, by a deferred call or not.

func LinesBad(path string) (*bufio.Reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	lines := bufio.NewReader(file)
	file.Close() // want "`file` is needed by what is returned"
	return lines, nil
}

func LinesOK(path string) (*bufio.Reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(file)
	file.Close()
	return bufio.NewReader(bytes.NewReader(text)), err
}

// A send that may be skipped may also be made.

func OfferBad(r io.Reader, out chan<- []byte) {
	buffer := make([]byte, 64)
	for {
		n, err := r.Read(buffer)
		if err != nil {
			return
		}
		select {
		case out <- buffer[:n]: // want "is given to another goroutine"
		default:
		}
	}
}

func OfferOK(r io.Reader, out chan<- []byte) {
	buffer := make([]byte, 64)
	for {
		n, err := r.Read(buffer)
		if err != nil {
			return
		}
		select {
		case out <- buffer[:n]:
			buffer = make([]byte, 64)
		default:
		}
	}
}
