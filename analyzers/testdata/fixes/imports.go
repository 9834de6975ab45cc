package fixes

import (
	"errors"
	"syscall"
)

func (p *Pipe) Sync() error {
	return errors.Join(syscall.Fsync(p.fd)) // want "after its last use"
}
