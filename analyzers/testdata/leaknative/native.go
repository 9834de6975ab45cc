package leaknative

/*
#include <stdlib.h>
#include <string.h>
static char *kept;
static int check(const char *text) { return text[0]; }
static void keep(char *text) { kept = text; }
*/
import "C"

import (
	"errors"
	"unsafe"
)

func textBad(name string) error {
	text := C.CString(name)
	if C.check(text) == 0 {
		return errors.New("empty") // want "`text` is not freed"
	}
	C.free(unsafe.Pointer(text))
	return nil
}

func textOK(name string) error {
	text := C.CString(name)
	if name == "" {
		C.free(unsafe.Pointer(text))
		return errors.New("empty")
	}
	defer C.free(unsafe.Pointer(text))
	C.check(text)
	return nil
}

func keptOK(name string) { C.keep(C.CString(name)) }
