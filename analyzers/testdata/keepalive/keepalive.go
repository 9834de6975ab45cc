package keepalive

import (
	"context"
	"io"
	"os"
	"runtime"
	"sync"
	"syscall"
)

type Device struct {
	mutex sync.Mutex
	name  *string
	fd    int
}

func Open(fd int) *Device {
	d := &Device{fd: fd}
	runtime.SetFinalizer(d, func(d *Device) { syscall.Close(d.fd) })
	return d
}

func (d *Device) SyncBad() error {
	syscall.Fsync(d.fd)
	return syscall.Fsync(d.fd) // want "`Fsync` works on the raw handle of `d` after its last use"
}

func (d *Device) TooEarlyBad() error {
	fd := d.Number()
	runtime.KeepAlive(d)
	return syscall.Fsync(fd) // want "after its last use"
}

func (d *Device) Number() int { return d.fd }

func (d *Device) SyncOK() error {
	defer runtime.KeepAlive(d)
	return syscall.Fsync(d.fd)
}

func (d *Device) LockedOK() error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return syscall.Fsync(d.fd)
}

func (d *Device) OneBranchOK() *string {
	if syscall.Fsync(d.fd) != nil {
		return d.name
	}
	return nil
}

func (d *Device) sync() error { return syscall.Fsync(d.fd) }

func (d *Device) HelperBad() error {
	return d.sync() // want "after its last use"
}

func (d *Device) HelperOK() error {
	err := d.sync()
	runtime.KeepAlive(d)
	return err
}

var console *Device

func GlobalOK() error { return syscall.Fsync(console.fd) }

func LockBad(path string) error {
	f, _ := os.Open(path)
	return syscall.Flock(int(f.Fd()), syscall.LOCK_EX) // want "the raw handle of `f`"
}

func LockOK(path string) error {
	f, _ := os.Open(path)
	defer f.Close()
	return syscall.Flock(int(f.Fd()), syscall.LOCK_EX)
}

type promoted struct{ io.Reader }

func PromotedBad(r io.Reader, cancel context.CancelFunc) io.Reader {
	p := &promoted{r}
	runtime.SetFinalizer(p, func(*promoted) { cancel() }) // want "can run in the middle of `Read`"
	return p
}

type explicit struct{ io.Reader }

func (e *explicit) Read(into []byte) (int, error) {
	defer runtime.KeepAlive(e)
	return e.Reader.Read(into)
}

func ExplicitOK(r io.Reader, cancel context.CancelFunc) io.Reader {
	e := &explicit{r}
	runtime.SetFinalizer(e, func(*explicit) { cancel() })
	return e
}

func DescriptorBad(path string) int {
	f, _ := os.Open(path)
	return int(f.Fd()) // want "the descriptor of `f` outlives the file"
}

func DescriptorOK(path string) (*os.File, int) {
	f, _ := os.Open(path)
	return f, int(f.Fd())
}

type pool struct{ mutex sync.Mutex }

type Member struct {
	pool *pool
	fd   int
}

func (p *pool) release(fd int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	syscall.Close(fd)
}

func (p *pool) member(fd int) *Member {
	m := &Member{p, fd}
	runtime.AddCleanup(m, p.release, fd)
	return m
}

func (m *Member) UnlockedBad() error {
	return syscall.Fsync(m.fd) // want "so the cleanup of `Member` can free the handle"
}

func (m *Member) HookWaitsForLockOK() error {
	m.pool.mutex.Lock()
	defer m.pool.mutex.Unlock()
	return syscall.Fsync(m.fd)
}

func EachOK(devices []*Device) {
	for _, d := range devices {
		syscall.Fsync(d.fd)
	}
	runtime.KeepAlive(devices)
}

func LookedUpOK(lookUp func() *Device) error { return syscall.Fsync(lookUp().fd) }
