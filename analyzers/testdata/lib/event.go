package lib

import (
	"os"
	"syscall"
)

type Event struct{ FD int }

func (e *Event) Close() error { return syscall.Close(e.FD) }

func (e *Event) File() *os.File {
	return os.NewFile(uintptr(e.FD), "event") // want "makes a second owner"
}

func (e *Event) Detach() *os.File {
	file := os.NewFile(uintptr(e.FD), "event")
	e.FD = -1
	return file
}
