package native

/*
#include <stdlib.h>

typedef struct image { char *title; } image;

static image *image_load(void) { return calloc(1, sizeof(image)); }
static void image_free(image *i) { free(i); }
static int image_width(image *i) { return 0; }
static image *image_new_like(image *i) { return 0; }
static char *image_error(image *i) { return i->title; }
*/
import "C"

import (
	"runtime"
	"unsafe"
)

type pixels struct{ raw *C.image }

type Image struct{ pixels }

func LoadBad() *Image {
	i := &Image{pixels{C.image_load()}}
	runtime.SetFinalizer(i, func(i *Image) { C.image_free(i.raw) })
	if C.image_width(i.raw) == 0 {
		C.image_free(i.raw) // want "the finalizer of `i` stays armed"
		return nil
	}
	return i
}

func LoadOK() *Image {
	i := &Image{pixels{C.image_load()}}
	if C.image_width(i.raw) == 0 {
		C.image_free(i.raw)
		return nil
	}
	runtime.SetFinalizer(i, func(i *Image) { C.image_free(i.raw) })
	return i
}

func (i *Image) pointer() *C.image {
	if i == nil {
		return nil
	}
	return i.raw
}

func (i *Image) AccessorBad() C.int {
	return C.image_width(i.pointer()) // want "the raw handle of `i` after its last use"
}

func (i *Image) AccessorOK() C.int {
	defer runtime.KeepAlive(i)
	return C.image_width(i.pointer())
}

func succeeds(call func() C.int) bool { return call() == 0 }

func (i *Image) InClosureBad() bool {
	return succeeds(func() C.int { return C.image_width(i.raw) }) // want "the raw handle of `i` after its last use"
}

func (i *Image) InClosureOK() bool {
	defer runtime.KeepAlive(i)
	return succeeds(func() C.int { return C.image_width(i.raw) })
}

type freer interface{ Free() }

func track(object freer) { runtime.SetFinalizer(object, freer.Free) }

type Tracked struct{ raw *C.image }

func NewTracked() *Tracked {
	t := &Tracked{C.image_load()}
	track(t)
	return t
}

func (t *Tracked) Free() {
	C.image_free(t.raw)
	t.raw = nil
}

func (t *Tracked) WidthBad() C.int {
	return C.image_width(t.raw) // want "the raw handle of `t` after its last use"
}

func messageBad(i *C.image) string {
	message := C.image_error(i)
	C.image_free(i)
	return C.GoString(message) // want "`C.GoString` uses `i`.* after it was freed"
}

func messageOK(i *C.image) string {
	defer C.image_free(i)
	return C.GoString(C.image_error(i))
}

func inStructBad() {
	var i C.image
	i.title = C.CString("title")
	C.free(unsafe.Pointer(i.title))
	C.image_width(&i) // want "after it was freed"
}

func inStructOK() {
	var i C.image
	i.title = C.CString("title")
	defer C.free(unsafe.Pointer(i.title))
	C.image_width(&i)
}

type Framed struct {
	raw   *C.image
	scale func(C.int) C.int
}

func NewFramed() *Framed {
	f := &Framed{raw: C.image_load()}
	runtime.SetFinalizer(f, func(f *Framed) { C.image_free(f.raw) })
	return f
}

func (f *Framed) ReadEarlyBad() C.int {
	scale := f.scale
	return scale(C.image_width(f.raw)) // want "after its last use"
}

func (f *Framed) ReadLateOK() C.int {
	return f.scale(C.image_width(f.raw))
}

type ImageOptions struct{ raw *C.image }

func NewImageOptions() *ImageOptions {
	o := &ImageOptions{C.image_load()}
	runtime.SetFinalizer(o, func(o *ImageOptions) { C.image_free(o.raw) })
	return o
}

type Document struct{ raw *C.image }

func NewDocument() *Document {
	d := &Document{C.image_load()}
	runtime.SetFinalizer(d, func(d *Document) { C.image_free(d.raw) })
	return d
}

func FromAnyObjectOK(other *Framed) *Tracked {
	defer runtime.KeepAlive(other)
	return &Tracked{C.image_new_like(other.raw)}
}

func FromParentBad(parent *Document) *Tracked {
	defer runtime.KeepAlive(parent)
	return &Tracked{C.image_new_like(parent.raw)} // want "is made from `parent` but does not keep it alive"
}

func FromOptionsOK(options *ImageOptions) *Tracked {
	defer runtime.KeepAlive(options)
	return &Tracked{C.image_new_like(options.raw)}
}

type registry struct{ parents map[int]*Document }

func (r *registry) add(parent *Document) { r.parents[len(r.parents)] = parent }

var registered registry

func FromRegisteredOK(parent *Document) *Tracked {
	registered.add(parent)
	return &Tracked{C.image_new_like(parent.raw)}
}

func (f *Framed) viewBad() *pixels {
	return &pixels{f.raw} // want "goes on using `f` through C"
}

func (f *Framed) listOK() []*C.image { return []*C.image{f.raw} }
