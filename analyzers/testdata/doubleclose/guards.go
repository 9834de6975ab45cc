package doubleclose

import (
	"log"
	"os"
	"syscall"
)

func PolledOK(ready chan int, early bool) {
	if early {
		close(ready)
	}
	select {
	case <-ready:
	default:
		close(ready)
	}
}

func PolledOtherBad(ready, other chan int) {
	close(ready)
	select {
	case <-other:
	default:
		close(ready) // want "closed twice"
	}
}

func hasFired(c chan int) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func AskedOK() {
	ready := make(chan int)
	close(ready)
	if !hasFired(ready) {
		close(ready)
	}
}

func LogsPanicsBad(done chan int, work func() error) {
	defer func() { log.Print(recover()) }()
	defer close(done) // want "closed again"
	if work() != nil {
		close(done)
	}
}

func closeEach(fds ...int) {
	for _, fd := range fds {
		syscall.Close(fd)
	}
}

func SecondOfListBad(r, w int) {
	syscall.Close(w)
	closeEach(r, w) // want "`w` is closed twice"
}

func ListOK(r, w, other int) {
	syscall.Close(other)
	closeEach(r, w)
}

type sealed interface {
	Close()
	seal()
}

type onlySealed struct{ quit chan int }

func (o *onlySealed) seal()  {}
func (o *onlySealed) Close() { close(o.quit) }

func SealedBad(s sealed) {
	s.Close()
	s.Close() // want "closed twice"
}

type LazyFileOK struct {
	fd   int
	file *os.File
}

func (l *LazyFileOK) File() *os.File {
	if l.file == nil {
		l.file = os.NewFile(uintptr(l.fd), "")
	}
	return l.file
}

func (l *LazyFileOK) Close() error {
	if l.file != nil {
		return l.file.Close()
	}
	return syscall.Close(l.fd)
}

func OnlyOnPanicOK(done chan int) {
	defer func() {
		if r := recover(); r != nil {
			close(done)
			panic(r)
		}
	}()
	close(done)
}
