package useafterclose

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"database/sql"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

var pool sync.Pool

func borrowBuffer() *bytes.Buffer { return pool.Get().(*bytes.Buffer) }

func recycleBuffer(b *bytes.Buffer) {
	if b.Cap() > 1<<16 {
		return
	}
	b.Reset()
	pool.Put(b)
}

func asText(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func PooledTextBad(n int) string {
	b := borrowBuffer()
	defer recycleBuffer(b) // want "is returned, but by then `b` has gone back to its pool"
	fmt.Fprint(b, n)
	return asText(b.Bytes())
}

func PooledTextOK(n int) string {
	b := borrowBuffer()
	defer recycleBuffer(b)
	fmt.Fprint(b, n)
	return b.String()
}

func PooledWriteBad(w io.Writer, n int) {
	b := borrowBuffer()
	fmt.Fprint(b, n)
	data := b.Bytes()[1:]
	recycleBuffer(b)
	w.Write(data) // want "`Write` uses .* after `b` has gone back to its pool"
}

func PooledSliceBad(n int64) []byte {
	p := pool.Get().(*[]byte)
	out := strconv.AppendInt((*p)[:0], n, 10)
	pool.Put(p) // want "`out` is returned"
	return out
}

func PooledSliceOK(n int64) []byte {
	p := pool.Get().(*[]byte)
	out := strconv.AppendInt((*p)[:0], n, 10)
	out = append(out[:0:0], out...)
	pool.Put(p)
	return out
}

type printer struct {
	text   []byte
	result []byte
	users  atomic.Int32
}

func (p *printer) recycle() {
	p.text = p.text[:0]
	pool.Put(p)
}

func (p *printer) drop() {
	if p.users.Add(-1) == 0 {
		pool.Put(p)
	}
}

func PooledFieldBad() []byte {
	p := pool.Get().(*printer)
	defer p.recycle() // want "is returned, but by then"
	return p.text
}

func PooledFieldOK() ([]byte, []byte) {
	p := pool.Get().(*printer)
	text, result := p.text, p.result
	p.text = nil
	pool.Put(p)
	return text, result
}

func PooledCountedOK(p *printer) int {
	p.drop()
	return len(p.text)
}

func PooledSentBad(out chan<- []byte) {
	b := borrowBuffer()
	defer recycleBuffer(b)
	out <- b.Bytes() // want "is given to another goroutine"
}

func PooledSentOK(out chan<- *bytes.Buffer, sent chan<- []byte, done <-chan bool) {
	b := borrowBuffer()
	sent <- b.Bytes()
	<-done
	select {
	case out <- b:
	default:
		recycleBuffer(b)
	}
}

func PooledWriterOK(w io.Writer, data []byte) {
	b, z := borrowBuffer(), pool.Get().(*gzip.Writer)
	z.Reset(b)
	z.Write(data)
	z.Close()
	b.WriteTo(w)
	recycleBuffer(b)
	pool.Put(z)
}

func ScannedLinesBad(r io.Reader) (lines [][]byte) {
	for s := bufio.NewScanner(r); s.Scan(); { // want "`Scan` has reused its memory"
		if line := bytes.TrimSpace(s.Bytes()); len(line) > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

func ScannedLinesOK(r io.Reader, w func([][]byte)) (all []byte) {
	var row [][]byte
	for s := bufio.NewScanner(r); s.Scan(); {
		all = append(all, s.Bytes()...)
		row = append(row[:0], s.Bytes())
		w(row)
	}
	return all
}

type lineReader struct{ s *bufio.Scanner }

func (l *lineReader) line() []byte {
	l.s.Scan()
	return l.s.Bytes()
}

func WrappedLinesBad(l *lineReader) bool {
	first, second := l.line(), l.line()
	return bytes.Equal(first, second) // want "`Equal` uses .* after `line` has reused its memory"
}

func WrappedLinesOK(l *lineReader) bool {
	first := string(l.line())
	return first == string(l.line())
}

func RewoundBad(w io.Writer) {
	var b bytes.Buffer
	b.WriteString("head")
	head := b.Bytes()
	b.Reset()
	b.WriteString("body")
	w.Write(head) // want "`Write` uses `head` after `WriteString` has reused its memory"
}

func RewoundOK(w io.Writer) {
	var b bytes.Buffer
	b.WriteString("head")
	head := b.Bytes()
	b.Reset()
	w.Write(head)
	b.WriteString("body")
}

func PacketsBad(c net.Conn, out chan<- []byte) {
	buffer := make([]byte, 1500)
	for {
		n, err := c.Read(buffer)
		if err != nil {
			return
		}
		out <- buffer[:n] // want "is given to another goroutine, which may still be using it when `Read`"
	}
}

func PacketsOK(c net.Conn, out chan<- []byte) {
	buffer := make([]byte, 1500)
	for {
		n, err := c.Read(buffer)
		if err != nil {
			return
		}
		select {
		case out <- buffer[:n]:
			buffer = make([]byte, 1500)
		default:
		}
	}
}

func request(ctx context.Context, url string) (*http.Response, error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	return http.DefaultClient.Do(r)
}

func CancelledResponseBad(url string) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel() // want "is returned, but by then its context has been cancelled"
	return request(ctx, url)
}

func CancelledResponseOK(url string) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	response, err := request(ctx, url)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	response.Body = io.NopCloser(bytes.NewReader(data))
	return response, err
}

func CancelledRowsBad(db *sql.DB) (n int) {
	ctx, cancel := context.WithCancel(context.Background())
	rows, err := db.QueryContext(ctx, "")
	cancel()
	for err == nil && rows.Next() { // want "`Next` uses `rows` after its context has been cancelled"
		n++
	}
	return n
}

func CancelledStatementOK(db *sql.DB) (*sql.Stmt, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	return db.PrepareContext(ctx, "")
}

func withLog(use func(*os.File) error) error {
	f, err := os.Open("log")
	if err != nil {
		return err
	}
	defer f.Close()
	return use(f)
}

func LentFileBad() (r io.Reader, err error) {
	err = withLog(func(f *os.File) error { r = bufio.NewReader(f); return nil }) // want "the callback of `withLog` has returned"
	return r, err
}

func LentFileOK() (data []byte, err error) {
	err = withLog(func(f *os.File) error { data, err = io.ReadAll(f); return err })
	return data, err
}

func MappedNameBad(data []byte) {
	name := asText(data[:8])
	syscall.Munmap(data)
	fmt.Println(name[1:]) // want "`Println` uses .* has been unmapped"
}

func MappedNameOK(data []byte) {
	name := string(data[:8])
	syscall.Munmap(data)
	fmt.Println(name[1:])
}

func BothPipesBad(cmd *exec.Cmd) ([]byte, error) {
	out, _ := cmd.StdoutPipe()
	problems, _ := cmd.StderrPipe()
	cmd.Start()
	io.Copy(os.Stderr, problems)
	cmd.Wait()
	return io.ReadAll(out) // want "`ReadAll` uses `out` after it was closed"
}

func UndrainedBad(cmd *exec.Cmd) error {
	out, _ := cmd.StdoutPipe()
	cmd.Start()
	done := make(chan bool)
	go func() { io.Copy(os.Stdout, out); close(done) }()
	err := cmd.Wait() // want "`Wait` closes `out` while a goroutine"
	<-done
	return err
}

func UndrainedOK(cmd *exec.Cmd) error {
	out, _ := cmd.StdoutPipe()
	cmd.Start()
	done := make(chan bool)
	go func() { io.Copy(os.Stdout, out); close(done) }()
	<-done
	return cmd.Wait()
}

func CompactedOK(b *bytes.Buffer, n int) {
	rest := b.Bytes()[n:]
	b.Reset()
	b.Write(rest)
}

func lendBuffer() (*bytes.Buffer, func()) {
	b := borrowBuffer()
	return b, func() { pool.Put(b) }
}

func PooledByClosureBad() []byte {
	b, giveBack := lendBuffer()
	defer giveBack() // want "has gone back to its pool"
	return b.Bytes()
}

func CancelledProcessBad() (*exec.Cmd, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel() // want "`cmd` is returned, but by then its context has been cancelled"
	cmd := exec.CommandContext(ctx, "sleep")
	return cmd, cmd.Start()
}

func CancelledProcessOK() (*exec.Cmd, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	cmd := exec.CommandContext(ctx, "sleep")
	return cmd, cmd.Run()
}

func CancelledTooSoonBad(db *sql.DB) error {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return db.PingContext(ctx) // want "`PingContext` uses `ctx` after it has been cancelled"
}

func headOK(url string) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	return request(ctx, url)
}

func StatusOK(url string) int {
	response, err := headOK(url)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func RawBytesBad(rows *sql.Rows) (all [][]byte) {
	for rows.Next() { // want "`Next` has reused its memory"
		var raw sql.RawBytes
		rows.Scan(&raw)
		all = append(all, raw)
	}
	return all
}

func RawBytesOK(rows *sql.Rows) (all [][]byte) {
	for rows.Next() {
		var copied []byte
		rows.Scan(&copied)
		all = append(all, copied)
	}
	return all
}

type closingWriter struct{ c io.Closer }

func newClosingWriter(w io.Writer) *closingWriter {
	c, _ := w.(io.Closer)
	return &closingWriter{c}
}

func (w *closingWriter) Close() {
	if w.c != nil {
		w.c.Close()
	}
}

func NothingToCloseOK(out io.Writer) {
	var b bytes.Buffer
	newClosingWriter(&b).Close()
	out.Write(b.Bytes())
}

// What one parser rejects is left to another, while the loop reads on.

func passOnRejectedBad(from io.Reader, parse func([]byte) error, rest chan<- []byte) {
	packet := make([]byte, 512)
	for {
		n, err := from.Read(packet)
		if err != nil {
			return
		}
		if parse(packet[:n]) != nil {
			rest <- packet[:n] // want "`Read` has reused its memory"
		}
	}
}

func passOnRejectedOK(from io.Reader, parse func([]byte) error, rest chan<- []byte) {
	packet := make([]byte, 512)
	for {
		n, err := from.Read(packet)
		if err != nil {
			return
		}
		if parse(packet[:n]) != nil {
			rest <- bytes.Clone(packet[:n])
		}
	}
}
