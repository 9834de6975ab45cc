package finalizer

import (
	"os"
	"runtime"
	"syscall"
	"unsafe"
)

// The caller's object may have been through the other function.

type RefilledBad struct{ size int }

func (r *RefilledBad) drop() {}

func (r *RefilledBad) Load(data []byte) {
	r.size = len(data)
	runtime.SetFinalizer(r, (*RefilledBad).drop) // want "`r` may have a finalizer already"
}

func VerifyBad(r *RefilledBad) {
	runtime.SetFinalizer(r, (*RefilledBad).drop) // want "`r` may have a finalizer already"
}

type RefilledOK struct{ size int }

func (r *RefilledOK) drop() {}

func (r *RefilledOK) Load(data []byte) {
	r.size = len(data)
	runtime.SetFinalizer(r, nil)
	runtime.SetFinalizer(r, (*RefilledOK).drop)
}

func VerifyOK(r *RefilledOK) {
	runtime.SetFinalizer(r, nil)
	runtime.SetFinalizer(r, (*RefilledOK).drop)
}

// The two ends of a pipe, in an array.

type endsBad [2]int

func (e endsBad) Reader() *os.File {
	return os.NewFile(uintptr(e[0]), "reader") // want "makes a second owner"
}

func (e endsBad) Close() { syscall.Close(e[0]) }

type endsOK [2]int

func (e endsOK) Reader() *os.File { return os.NewFile(uintptr(e[0]), "reader") }
func (e endsOK) CloseWriter()     { syscall.Close(e[1]) }

// A number keeps nothing alive.

type keyed struct{ name *string }

func forgetOK(key *keyed, forget func(uintptr)) {
	runtime.AddCleanup(key, func(id uintptr) { forget(id) }, uintptr(unsafe.Pointer(key)))
}

func forgetBad(key *keyed, forget func(unsafe.Pointer)) {
	runtime.AddCleanup(key, func(id unsafe.Pointer) { forget(id) }, unsafe.Pointer(key)) // want "can never run"
}
