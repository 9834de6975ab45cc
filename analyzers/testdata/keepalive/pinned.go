package keepalive

import (
	"runtime"
	"syscall"
)

// The hook of an object that a table holds cannot run during a call.

type PortOK struct{ fd int }

var portsOK = map[int]*PortOK{}

func OpenPortOK(fd int) *PortOK {
	p := &PortOK{fd: fd}
	portsOK[fd] = p
	runtime.SetFinalizer(p, (*PortOK).Close) // want "from finalizer"
	return p
}

func (p *PortOK) Close() {
	delete(portsOK, p.fd)
	runtime.SetFinalizer(p, nil)
	syscall.Close(p.fd)
}

func (p *PortOK) Sync() error {
	return syscall.Fsync(p.fd)
}

type PortBad struct{ fd int }

var portsBad = map[int]*PortBad{}

func OpenPortBad(fd int, listed bool) *PortBad {
	p := &PortBad{fd: fd}
	if listed {
		portsBad[fd] = p
	}
	runtime.SetFinalizer(p, (*PortBad).Close) // want "from finalizer"
	return p
}

func (p *PortBad) Close() {
	delete(portsBad, p.fd)
	runtime.SetFinalizer(p, nil)
	syscall.Close(p.fd)
}

func (p *PortBad) Sync() error {
	return syscall.Fsync(p.fd) // want "after its last use"
}
