package closeorder

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"strings"
	"sync"

	"fixtures/lib"
)

func defersBad(f *os.File) {
	z := gzip.NewWriter(f)
	defer z.Close() // want "`f` is closed before `z`, which writes to it, is closed"
	defer f.Close()
	z.Write(nil)
}

func defersOK(f *os.File) {
	defer f.Close()
	z := gzip.NewWriter(f)
	defer z.Close()
	archive := tar.NewWriter(z)
	defer archive.Close()
	archive.Write(nil)
}

func layersBad(w io.Writer) {
	z := gzip.NewWriter(w)
	archive := tar.NewWriter(z)
	z.Close()
	archive.Close() // want "`z` is closed before `archive`"
}

func explicitInnerOK(f *os.File) error {
	z := gzip.NewWriter(f)
	defer z.Close()
	if _, err := z.Write(nil); err != nil {
		f.Close()
		return err
	}
	if f.Name() == "" {
		f.Close()
		return errors.New("thrown away")
	}
	z.Close()
	return f.Close()
}

func readBad(data []byte) []byte {
	var buffer bytes.Buffer
	z := gzip.NewWriter(&buffer)
	defer z.Close()
	z.Write(data)
	return buffer.Bytes() // want "`buffer` is read before `z`, which writes to it, is closed"
}

func readOK(data []byte) []byte {
	var buffer bytes.Buffer
	z := gzip.NewWriter(&buffer)
	z.Write(data)
	z.Close()
	return buffer.Bytes()
}

func encoderBad(print func(io.Writer)) string {
	var text strings.Builder
	encoder := base64.NewEncoder(base64.StdEncoding, &text)
	print(encoder)
	return text.String() // want "`text` is read before `encoder`"
}

func encoderGivenAwayOK(finish func(io.WriteCloser)) string {
	var text strings.Builder
	encoder := base64.NewEncoder(base64.StdEncoding, &text)
	encoder.Write(nil)
	finish(encoder)
	return text.String()
}

func closedInLoopOK(data []byte) []byte {
	var buffer bytes.Buffer
	z := gzip.NewWriter(&buffer)
	z.Write(data)
	for _, c := range []io.Closer{z} {
		c.Close()
	}
	return buffer.Bytes()
}

func neverFlushedBad(f *os.File) {
	defer f.Close() // want "`w`, which writes to it, is never flushed"
	w := bufio.NewWriter(f)
	fmt.Fprintln(w, "x")
}

func flush(w *bufio.Writer) error { return w.Flush() }

func flushedByHelperOK(f *os.File) error {
	defer f.Close()
	w := bufio.NewWriter(f)
	fmt.Fprintln(w, "x")
	return flush(w)
}

type logFile struct {
	file   *os.File
	buffer *bufio.Writer
}

func newLogFile(f *os.File) *logFile { return &logFile{f, bufio.NewWriter(f)} }

func (l *logFile) closeBad() error {
	l.file.Close()
	return l.buffer.Flush() // want "`l.file` is closed before `l.buffer`"
}

func (l *logFile) closeOK() error {
	l.buffer.Flush()
	return l.file.Close()
}

type footer struct{ w io.Writer }

func (f *footer) Close() error {
	_, err := io.WriteString(f.w, "end")
	return err
}

func ownWriterBad(f *os.File) {
	child := &footer{f}
	defer child.Close() // want "`Close` still needs `f`, which was closed first"
	f.Close()
}

func libraryWriterBad(data []byte) []byte {
	var buffer bytes.Buffer
	packer := lib.NewPacker(&buffer)
	defer packer.Close()
	packer.Write(data)
	return buffer.Bytes() // want "`buffer` is read before `packer`"
}

func libraryWriterOK(data []byte) []byte {
	var buffer bytes.Buffer
	packer, counter := lib.NewPacker(&buffer), lib.NewCounter(&buffer)
	fmt.Fprint(packer, "x")
	counter.Write(data)
	packer.Close()
	return buffer.Bytes()
}

func requestBad(url string) (*http.Request, error) {
	body := new(bytes.Buffer)
	form := multipart.NewWriter(body)
	defer form.Close()
	form.WriteField("a", "b")
	return http.NewRequest("POST", url, body) // want "`body` is read before `form`"
}

func syncBad(f *os.File) {
	w := bufio.NewWriter(f)
	w.WriteString("x")
	f.Sync() // want "before `w`, which writes to it, is flushed"
	w.Flush()
}

type table struct {
	out    io.Writer
	buffer *bufio.Writer
}

func newTable(f *os.File) *table {
	t := &table{buffer: bufio.NewWriter(f)}
	t.out = t.buffer
	return t
}

func (t *table) add()    { io.WriteString(t.out, "row") }
func (t *table) finish() { t.buffer.Flush() }

func twoFieldsOneWriterOK(f *os.File) {
	defer f.Close()
	t := newTable(f)
	t.add()
	t.finish()
}

type recorder struct {
	file    *os.File
	workers sync.WaitGroup
	lines   chan string
}

func (r *recorder) start() {
	r.workers.Add(1)
	go r.write()
}

func (r *recorder) write() {
	defer r.workers.Done()
	r.file.WriteString(<-r.lines)
}

func (r *recorder) stopBad() {
	close(r.lines)
	r.file.Close() // want "`r.file` is closed before the goroutines that use it are waited for"
	r.workers.Wait()
}

func (r *recorder) stopOK() {
	close(r.lines)
	r.workers.Wait()
	r.file.Close()
}

func readWriterOK(f *os.File) {
	defer f.Close()
	both := bufio.NewReadWriter(bufio.NewReader(f), bufio.NewWriter(f))
	both.WriteString("x")
	both.Flush()
}
