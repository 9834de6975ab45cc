package useafterclose

import (
	"archive/tar"
	"io"
	"net"
	"net/http"
	"os"
	"time"
)

func DrainBad(response *http.Response, to io.Writer) {
	response.Body.Close()
	io.Copy(to, response.Body) // want "`Copy` uses `response.Body` after it was closed"
}

func DrainOK(response *http.Response) {
	response.Body.Close()
	io.Copy(io.Discard, response.Body)
}

func UncollectedBad(count int) {
	results := make(chan int, count)
	for i := range count {
		go func() { results <- i }()
	}
	close(results) // want "a goroutine may still send on it"
}

func CollectedOK(count, wanted int) {
	results := make(chan int, count)
	for i := range count {
		go func() { results <- i }()
	}
	for range wanted {
		<-results
	}
	close(results)
}

type Download interface {
	io.ReadCloser
	Status() int
}

func UnreadBad(get func() Download) Download {
	download := get()
	defer download.Close() // want "`download` is returned, but is closed"
	return download
}

func ReadToTheEndOK(get func() Download, to io.Writer) Download {
	download := get()
	defer download.Close()
	io.Copy(to, download)
	return download
}

var terminate = os.Exit

func exit(error) { terminate(1) }

func note(error) {}

func GoesOnBad(f *os.File) error {
	if _, err := f.Stat(); err != nil {
		f.Close()
		note(err)
	}
	return f.Sync() // want "`Sync` uses `f` after it was closed"
}

func ExitsOK(f *os.File) error {
	if _, err := f.Stat(); err != nil {
		f.Close()
		exit(err)
	}
	return f.Sync()
}

func LateFlushBad(w *tar.Writer) error {
	w.Close()
	return w.Flush() // want "`Flush` uses `w` after it was closed"
}

func LateFlushOK(w *tar.Writer) error {
	defer w.Flush()
	return w.Close()
}

func FarewellBad(conn net.Conn) {
	defer conn.Write(nil) // want "`Write` uses `conn` after it was closed"
	conn.Close()
}

func ClearDeadlineOK(conn net.Conn) {
	defer conn.SetDeadline(time.Time{})
	conn.Close()
}

func RoundsBad(from io.ReadCloser, wants, haves []byte) {
	from.Read(wants)
	from.Close()
	from.Read(haves) // want "after it was closed"
}

func ReaderHasNoRoundsBad(from io.ReadCloser, wants, haves []byte) {
	from.Read(wants)
	from.Close()
	from.Read(haves) // want "after it was closed"
	from.Close()
}

func RoundsOK(to io.WriteCloser, wants, haves []byte) {
	to.Write(wants)
	to.Close()
	to.Write(haves)
	to.Close()
}
