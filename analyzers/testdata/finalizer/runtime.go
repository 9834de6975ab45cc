package finalizer

import (
	"os"
	"runtime"
	"syscall"
)

type number struct{ fd int }

type spill struct{ file *os.File }

type sorter[T any] struct {
	items  []T
	number number
	spill  spill
}

func InnerPointerBad[T any]() *sorter[T] {
	s := new(sorter[T])
	runtime.SetFinalizer(&s.spill, func(*spill) {}) // want "in the middle of an allocation"
	return s
}

func InnerTinyOK[T any]() *sorter[T] {
	s := new(sorter[T])
	runtime.SetFinalizer(&s.number, func(*number) {})
	return s
}

func OnNilBad() (*os.Root, error) {
	root, err := os.OpenRoot(".")
	runtime.AddCleanup(root, func(int) {}, 0) // want "`root` is nil when the call that gives it fails"
	return root, err
}

func OnNilOK() (*os.Root, error) {
	root, err := os.OpenRoot(".")
	if err == nil {
		runtime.AddCleanup(root, func(int) {}, 0)
	}
	return root, err
}

type job struct{ dir string }

var running = map[string]*job{}

func UnregisteredOK(dir string) *job {
	j := &job{dir}
	running[dir] = j
	runtime.SetFinalizer(j, func(j *job) { os.RemoveAll(j.dir) })
	return j
}

func UnregisteredBad(dir string) *job {
	j := &job{dir}
	running[dir] = j
	runtime.SetFinalizer(j, (*job).Finish) // want "a global table"
	return j
}

func (j *job) Finish() { delete(running, j.dir) }

type alarm struct {
	fd     int
	disarm func()
}

func NewAlarm(fd int) *alarm {
	a := &alarm{fd: fd}
	a.disarm = runtime.AddCleanup(a, func(fd int) { syscall.Close(fd) }, fd).Stop
	return a
}

func (a *alarm) CloseOK() {
	a.disarm()
	syscall.Close(a.fd)
}

func (a *alarm) CloseBad() {
	syscall.Close(a.fd) // want "stays armed"
}

type immortal struct{ fd int }

func NeverRunsBad(fd int) *immortal {
	i := &immortal{fd}
	runtime.AddCleanup(i, func(fd int) { syscall.Close(fd); i.fd = -1 }, fd) // want "can never run"
	return i
}

func (i *immortal) NeverRunsOK() error { return syscall.Fsync(i.fd) }

func ElementsBad(spills []spill) {
	for i := range spills {
		runtime.SetFinalizer(&spills[i], func(*spill) {}) // want "in the middle of an allocation"
	}
}
