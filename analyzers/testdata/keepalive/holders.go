package keepalive

import (
	"runtime"
	"sync"
	"syscall"
)

func UnhookedOK(fd int) error {
	d := &Device{fd: fd}
	return syscall.Fsync(d.fd)
}

type Bus struct {
	mutex sync.Mutex
	lanes map[int]*Lane
}

type Lane struct {
	fd  int
	bus *Bus
}

func (b *Bus) Add(fd int) *Lane {
	l := &Lane{fd, b}
	runtime.AddCleanup(l, func(fd int) { syscall.Close(fd) }, fd)
	b.lanes[fd] = l
	return l
}

func (l *Lane) HeldByParentOK() error {
	l.bus.mutex.Lock()
	defer l.bus.mutex.Unlock()
	return syscall.Fsync(l.fd)
}

func (l *Lane) ParentUnusedBad() error {
	return syscall.Fsync(l.fd) // want "the cleanup of `Lane` can free"
}

type Numbered interface{ number() int }

func (l *Lane) number() int { return l.fd }

func BehindInterfaceBad(n Numbered) error {
	return syscall.Fsync(n.number()) // want "raw handle of `n`"
}

func BehindInterfaceOK(n Numbered) error {
	defer runtime.KeepAlive(n)
	return syscall.Fsync(n.number())
}
