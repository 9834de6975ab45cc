// Package native has the cases that need cgo, for every rule.
package native

/*
#include <stdint.h>
#include <stdlib.h>

typedef struct session { int id; char *label; } session;
typedef struct cursor { session *session; } cursor;

static session *session_new(void) { return calloc(1, sizeof(session)); }
static void session_destroy(session *s) { free(s); }
static int session_ping(session *s) { return s->id; }
static void session_listen(session *s, void *data) {}
static session *session_copy(session *s) { return session_new(); }
static cursor *cursor_create(session *s) { return calloc(1, sizeof(cursor)); }
static void cursor_destroy(cursor *c) { free(c); }
static cursor *cursor_open_memory(void *bytes) { return calloc(1, sizeof(cursor)); }
static int checksum(uintptr_t bytes) { return 0; }
static cursor *cursor_new_from(uintptr_t bytes) { return 0; }
static void session_visit(session *s, void *data) {}
static void session_ref(session *s) {}
static void greet(char *name) {}
*/
import "C"

import (
	"runtime"
	"runtime/cgo"
	"unsafe"
)

func freedBad() string {
	text := C.CString("text")
	C.free(unsafe.Pointer(text))
	return C.GoString(text) // want "`C.GoString` uses `text` after it was freed"
}

func copiedOK() string {
	text := C.CString("text")
	defer C.free(unsafe.Pointer(text))
	return C.GoString(text)
}

func viewBad() []byte {
	memory := C.malloc(8)
	defer C.free(memory) // want "`memory` is needed by what is returned, but is freed by a deferred call"
	return unsafe.Slice((*byte)(memory), 8)
}

func storedBad(s *C.session) {
	label := C.CString("label")
	defer C.free(unsafe.Pointer(label)) // want "`label` is stored for later"
	s.label = label
}

func storedForOneCallOK(s *C.session) {
	label := C.CString("label")
	defer C.free(unsafe.Pointer(label))
	s.label = label
	C.session_ping(s)
}

func nilDoesNotHelpBad(empty bool) {
	name := C.CString("name")
	defer C.free(unsafe.Pointer(name)) // want "`name` is freed again by a deferred call"
	if empty {
		C.free(unsafe.Pointer(name))
		name = nil
	}
	C.greet(name)
}

func closureRereadsOK() {
	name := C.CString("name")
	defer func() { C.free(unsafe.Pointer(name)) }()
	C.free(unsafe.Pointer(name))
	name = nil
}

type Session struct{ raw *C.session }

func NewSession() *Session {
	s := &Session{C.session_new()}
	runtime.SetFinalizer(s, (*Session).Close)
	return s
}

func (s *Session) Close() {
	runtime.SetFinalizer(s, nil)
	C.session_destroy(s.raw)
}

func (s *Session) PingBad() int {
	return int(C.session_ping(s.raw)) // want "`C.session_ping` works on the raw handle of `s`"
}

func (s *Session) PingOK() int {
	defer runtime.KeepAlive(s)
	return int(C.session_ping(s.raw))
}

func ownCloseBad(s *Session) int {
	s.Close()
	return s.PingOK() // want "`PingOK` uses `s.raw` after it was freed"
}

func onCMemoryBad() {
	raw := C.session_new()
	runtime.SetFinalizer(raw, func(raw *C.session) { C.session_destroy(raw) }) // want "points to C memory"
}

func droppedOwnerBad() *C.session {
	s := NewSession()
	return s.raw // want "the raw handle of `s` is returned"
}

type Cursor struct {
	raw     *C.cursor
	session *Session
	data    []byte
}

func (c *Cursor) Close() { C.cursor_destroy(c.raw) }

func (s *Session) CursorBad() *Cursor {
	defer runtime.KeepAlive(s)
	return &Cursor{raw: C.cursor_create(s.raw)} // want "is made from `s` but does not keep it alive"
}

func (s *Session) CursorOK() *Cursor {
	return &Cursor{raw: C.cursor_create(s.raw), session: s}
}

func (s *Session) CopyOK() *Session {
	defer runtime.KeepAlive(s)
	return &Session{C.session_copy(s.raw)}
}

type Lazy struct {
	raw     *C.cursor
	session *Session
}

func (s *Session) CleanupOrderBad() *Lazy {
	l := &Lazy{C.cursor_create(s.raw), s}
	runtime.AddCleanup(l, func(raw *C.cursor) { C.cursor_destroy(raw) }, l.raw) // want "does not order cleanups"
	return l
}

func (s *Session) CleanupOrderOK() *Lazy {
	l := &Lazy{C.cursor_create(s.raw), s}
	runtime.AddCleanup(l, func(l Lazy) { C.cursor_destroy(l.raw) }, *l)
	return l
}

func FromMemoryBad(data []byte) *Cursor {
	return &Cursor{raw: C.cursor_open_memory(unsafe.Pointer(&data[0]))} // want "goes on using `data` through C"
}

func FromMemoryOK(data []byte) *Cursor {
	return &Cursor{raw: C.cursor_open_memory(unsafe.Pointer(&data[0])), data: data}
}

func ChecksumBad(data []byte) int {
	return int(C.checksum(C.uintptr_t(uintptr(unsafe.Pointer(&data[0]))))) // want "the address of `data` as an integer"
}

func ChecksumOK(data []byte) int {
	sum := C.checksum(C.uintptr_t(uintptr(unsafe.Pointer(&data[0]))))
	runtime.KeepAlive(data)
	return int(sum)
}

func handleAddressBad(s *C.session, callback func()) {
	handle := cgo.NewHandle(callback)
	C.session_listen(s, unsafe.Pointer(&handle)) // want "the address of the local variable `handle`"
}

func handleAddressOK(s *C.session, callback func()) {
	handle := cgo.NewHandle(callback)
	defer handle.Delete()
	C.session_listen(s, unsafe.Pointer(&handle))
}

func handleLeakedOK(s *C.session, callback func()) {
	handle := cgo.NewHandle(callback)
	C.session_visit(s, unsafe.Pointer(&handle))
}

func FromCopyOK(data []byte) *Cursor {
	defer runtime.KeepAlive(data)
	return &Cursor{raw: C.cursor_new_from(C.uintptr_t(uintptr(unsafe.Pointer(&data[0]))))}
}

func (s *Session) LongCallBad() {
	// want +1 "after its last use"
	C.session_visit(
		s.raw,
		nil,
	)
}

type Orphan struct {
	raw     *C.cursor
	session *Session
}

func (s *Session) OrphanBad() *Orphan {
	o := &Orphan{C.cursor_create(s.raw), s}
	runtime.SetFinalizer(o, func(o *Orphan) { // want "which its `Close` may have freed by then"
		C.session_ping(o.session.raw)
		C.cursor_destroy(o.raw)
	})
	return o
}

func (s *Session) ExtraReferenceOK() {
	defer runtime.KeepAlive(s)
	C.session_ref(s.raw)
	C.session_destroy(s.raw)
}
