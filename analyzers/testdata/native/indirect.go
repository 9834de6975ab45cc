package native

/*
#include <stdlib.h>

typedef struct proof { int size; } proof;

static proof *proof_new(void) { return calloc(1, sizeof(proof)); }
static void proof_free(proof *p) { free(p); }
static int proof_size(proof *p) { return p->size; }
*/
import "C"

import (
	"runtime"
	"runtime/cgo"
	"sync"
	"unsafe"
)

// The hook frees in a callback.

type turnstile struct {
	mu    sync.Mutex
	after func()
}

func (t *turnstile) pass(work func()) {
	defer func() { _ = recover() }()
	work()
}

type Proof struct {
	handle *C.proof
	gate   turnstile
}

func NewProof() *Proof {
	p := &Proof{handle: C.proof_new()}
	runtime.SetFinalizer(p, (*Proof).drop)
	return p
}

func (p *Proof) drop() { p.gate.pass(func() { C.proof_free(p.handle) }) }

func (p *Proof) SizeBad() int {
	return int(C.proof_size(p.handle)) // want "works on the raw handle of `p` after its last use"
}

func (p *Proof) SizeOK() int {
	defer runtime.KeepAlive(p)
	return int(C.proof_size(p.handle))
}

// A binding exports a C function through a variable.

var AddWatcher func(data unsafe.Pointer)

func watchBad(watcher func()) {
	handle := cgo.NewHandle(watcher)
	AddWatcher(unsafe.Pointer(&handle)) // want "C is given the address of the local variable `handle`"
}

func watchOK(watcher func(), pinner *runtime.Pinner) {
	handle := cgo.NewHandle(watcher)
	pinner.Pin(&handle)
	AddWatcher(unsafe.Pointer(&handle))
}
