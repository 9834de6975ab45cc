package useafterclose

import (
	"bufio"
	"compress/gzip"
	"database/sql"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"runtime/cgo"
	"syscall"
	"time"
)

func syncBad(f *os.File) error {
	f.Close()
	return f.Sync() // want "`Sync` uses `f` after it was closed"
}

func nameOK(f *os.File) error {
	f.Close()
	return os.Remove(f.Name())
}

func oneBranchBad(f *os.File, early bool) {
	if early {
		f.Close()
	}
	f.WriteString("x") // want "after it was closed"
}

func correlatedOK(f *os.File, size int) {
	if size > 0 {
		f.Close()
	}
	if size <= 0 {
		f.WriteString("x")
	}
}

func fatalOK(f *os.File, err error) {
	if err != nil {
		f.Close()
		log.Fatal(err)
	}
	f.WriteString("x")
}

func loopBad(f *os.File, lines []string) {
	for _, line := range lines {
		f.WriteString(line) // want "after it was closed"
		f.Close()
	}
}

func lastTurnOK(f *os.File, lines []string) {
	for i, line := range lines {
		f.WriteString(line)
		if i == len(lines)-1 {
			f.Close()
		}
	}
}

func reopenOK(paths []string) {
	var f *os.File
	for _, path := range paths {
		if f != nil {
			f.Close()
		}
		f, _ = os.Create(path)
		f.WriteString("x")
	}
}

func interfaceBad(f *os.File, to io.Writer) {
	var c io.Closer = f
	c.Close()
	io.Copy(to, f) // want "`Copy` uses `f` after it was closed"
}

func closureBad(f *os.File) {
	finish := func() { f.Close() }
	finish()
	f.Stat() // want "after it was closed"
}

func closureReopensOK(path string) {
	f, _ := os.Open(path)
	reopen := func() { f, _ = os.Open(path) }
	f.Close()
	reopen()
	f.Stat()
}

func genericBad[T io.ReadCloser](r T) {
	r.Close()
	r.Read(nil) // want "after it was closed"
}

func wrapperBad(f *os.File) {
	lines := bufio.NewScanner(f)
	f.Close()
	lines.Scan() // want "`Scan` uses `f`, through `lines`, after it was closed"
}

func wrapperErrOK(f *os.File) error {
	lines := bufio.NewScanner(f)
	lines.Scan()
	f.Close()
	return lines.Err()
}

func resetOK(z *gzip.Writer, w io.Writer) {
	z.Close()
	z.Reset(w)
	z.Write(nil)
}

func addressOK(c net.Conn) net.Addr {
	c.Close()
	return c.RemoteAddr()
}

func halfCloseOK(c *net.TCPConn) {
	c.CloseWrite()
	io.ReadAll(c)
}

func bodyBad(response *http.Response) ([]byte, error) {
	response.Body.Close()
	return io.ReadAll(response.Body) // want "`response.Body` after it was closed"
}

func transactionBad(tx *sql.Tx) {
	rows, _ := tx.Query("select 1")
	tx.Commit()
	rows.Next() // want "after it was committed"
}

func rowsErrOK(rows *sql.Rows) error {
	rows.Close()
	return rows.Err()
}

func descriptorBad(fd int) {
	syscall.Close(fd)
	syscall.Fsync(fd) // want "`Fsync` uses `fd` after it was closed"
}

func mappingBad(mapped []byte) byte {
	header := mapped[4:8]
	syscall.Munmap(mapped)
	return header[0] // want "after it was unmapped"
}

func mappingCopiedOK(mapped []byte) string {
	header := string(mapped[4:8])
	syscall.Munmap(mapped)
	return header
}

func handleBad(h cgo.Handle) any {
	h.Delete()
	return h.Value() // want "after it was deleted"
}

func sendBad(results chan int) {
	close(results)
	results <- 1 // want "a send on `results` comes after it was closed"
}

func receiveOK(results chan int) int {
	close(results)
	return <-results
}

var current *os.File

func rotate() { current, _ = os.Create("log") }

func globalReopenedOK() {
	current.Close()
	rotate()
	current.WriteString("x")
}

func afterLoopThatMustRunBad(f *os.File, lines []string) {
	if len(lines) == 0 {
		return
	}
	for _, line := range lines {
		f.WriteString(line)
	}
	f.Close()
	f.Sync() // want "after it was closed"
}

func bestEffortOK(c net.Conn, greet func() error) error {
	defer c.SetDeadline(time.Time{})
	if err := greet(); err != nil {
		c.Close()
		return err
	}
	return nil
}

func firstTurnOK(first *os.File, turns chan int) {
	for turn := range turns {
		f := first
		if turn != 0 {
			f, _ = os.Open("next")
		}
		f.Sync()
		f.Close()
	}
}
