package fixes

import (
	"net/http"
	"runtime"
	"syscall"
)

func Fetch(url string) error {
	response, err := http.Get(url)
	defer response.Body.Close() // want "before its error is checked"
	if err != nil {
		return err
	}
	return nil
}

type Pipe struct {
	fd      int
	cleanup runtime.Cleanup
}

func NewPipe(fd int) *Pipe {
	p := &Pipe{fd: fd}
	p.cleanup = runtime.AddCleanup(p, func(fd int) { syscall.Close(fd) }, fd)
	return p
}

func (p *Pipe) Close() error {
	return syscall.Close(p.fd) // want "stays armed"
}
