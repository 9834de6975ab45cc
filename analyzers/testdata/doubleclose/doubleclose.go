package doubleclose

import (
	"errors"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"os"
	"syscall"

	"fixtures/lib"
)

func descriptorBad(fd int, early bool) {
	defer syscall.Close(fd) // want "`fd` is closed again by a deferred call, by when its number may belong to another file"
	if early {
		syscall.Close(fd)
	}
}

func descriptorResetOK(fd int) {
	defer func() {
		if fd >= 0 {
			syscall.Close(fd)
		}
	}()
	syscall.Close(fd)
	fd = -1
}

func channelBad(done chan int) {
	close(done)
	close(done) // want "`done` is closed twice, which panics"
}

func channelSelectOK(done chan int, turns []int) {
	for range turns {
		select {
		case <-done:
		default:
			close(done)
		}
	}
}

func safetyNetOK(f *os.File) error {
	defer f.Close()
	return f.Close()
}

func errorReturnedBad(f *os.File) error {
	f.Close()
	return f.Close() // want "the error that this causes is not ignored"
}

func errorLoggedBad(f *os.File) error {
	defer lib.CloseAndLog(f) // want "the error that this causes is not ignored"
	return f.Close()
}

func errorExcusedOK(f *os.File) error {
	f.Close()
	if err := f.Close(); !errors.Is(err, os.ErrClosed) {
		return err
	}
	return nil
}

func multipartBad(w io.Writer) error {
	form := multipart.NewWriter(w)
	defer form.Close() // want "cannot safely be repeated"
	return form.Close()
}

func ownCloseBad() {
	worker := lib.NewWorker()
	defer worker.Close() // want "which panics"
	worker.Close()
}

func ownCloseOK(once *lib.OnceWorker, flag *lib.FlagWorker) {
	defer once.Close()
	defer flag.Close()
	once.Close()
	flag.Close()
}

func newFileBad(fd int) *os.File {
	f := os.NewFile(uintptr(fd), "")
	syscall.Close(fd) // want "the descriptor of `f` is closed by number"
	return f
}

func newFileOK(fd int) *os.File {
	copied, _ := syscall.Dup(fd)
	syscall.Close(fd)
	return os.NewFile(uintptr(copied), "")
}

func borrowedNumberBad(f *os.File) *os.File {
	return os.NewFile(f.Fd(), "") // want "a second owner of the descriptor of `f`"
}

type socket struct {
	file *os.File
	fd   int
}

func (s *socket) open(path string) {
	s.file, _ = os.Open(path)
	s.fd = int(s.file.Fd())
}

func (s *socket) closeBad() {
	syscall.Close(s.fd) // want "the descriptor of `s.file` is closed by number"
	s.file.Close()
}

type service struct {
	listener net.Listener
	server   *http.Server
}

func (s *service) start() {
	go func() { s.server.Serve(s.listener) }()
}

func (s *service) stopBad() error {
	s.listener.Close()
	return s.server.Close() // want "`s.listener` is closed twice"
}

func (s *service) stopOK() error {
	err := s.server.Close()
	s.listener.Close()
	return err
}

func goroutinesBad(results chan int, jobs []int) {
	for _, job := range jobs {
		go func() { // want "`results` is closed twice"
			defer close(results)
			results <- job
		}()
	}
}

func goroutineOK(results chan int) int {
	go func() {
		defer close(results)
		results <- 1
	}()
	return <-results
}

func wrap(fd int) *os.File { return os.NewFile(uintptr(fd), "") }

func takenByCalleeBad(fd int) *os.File {
	defer syscall.Close(fd) // want "of which an `os.File` was made"
	return wrap(fd)
}

func consume(fd int) { os.NewFile(uintptr(fd), "").Close() }

func closedByCalleeOK(fd int) { consume(fd) }
