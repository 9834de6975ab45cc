package finalizer

import (
	"runtime"
	"syscall"
)

// A callee that is wrong for whoever calls it has the only finding.

type Socket struct{ fd int }

func WatchBad(s *Socket) {
	runtime.AddCleanup(s, func(s *Socket) { syscall.Close(s.fd) }, s) // want "can never run"
}

func WatchedOK(fd int) *Socket {
	s := &Socket{fd}
	WatchBad(s)
	return s
}

type Line struct{ fd int }

func (l *Line) hangUp() { syscall.Close(l.fd) }

func GuardBad(l *Line) {
	runtime.SetFinalizer(l, (*Line).hangUp)
	runtime.SetFinalizer(l, (*Line).hangUp) // want "a second finalizer"
}

func GuardedOK(l *Line) { GuardBad(l) }

func (l *Line) Close() error {
	return syscall.Close(l.fd) // want "stays armed"
}

func DropOK(l *Line) { l.Close() }

// A helper that is right for some callers leaves a finding to each of the others.

func FirstCallerBad(l *Line) {
	l.hangUp() // want "stays armed"
}

func SecondCallerBad(l *Line) {
	l.hangUp() // want "stays armed"
}
