package rules

var goRules = []Rule{
	{
		Name: UseAfterClose, Language: Go, Severity: Error, CWE: []int{672, 416},
		Summary: "A handle is used after it was closed, released or freed.",
		Why: "A closed file, connection or transaction answers with an error that is often dropped; a closed channel " +
			"panics on a send; unmapped or C memory crashes the process. A deferred `Close` does the same to a " +
			"handle that the function returns, stores or gives to a goroutine.",
		Advice: "Close it after its last use, or leave closing to whoever receives it.",
		Bad: `package example

import (
	"bufio"
	"os"
)

func Open(path string) (*bufio.Reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() // runs before the caller can read
	return bufio.NewReader(file), nil
}
`,
		Good: `package example

import (
	"bufio"
	"os"
)

func Open(path string) (*bufio.Reader, func() error, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	return bufio.NewReader(file), file.Close, nil
}
`,
	},
	{
		Name: DoubleClose, Language: Go, Severity: Error, CWE: []int{1341, 415},
		Summary: "Something is closed twice, and the repeat does harm.",
		Why: "A second `close` of a channel panics, a second `C.free` corrupts the heap, and a second close of a raw " +
			"descriptor closes an unrelated file. A repeat that is harmless, such as a deferred `Close` of a " +
			"file after an explicit one, is not reported.",
		Advice: "Give it one owner, or guard the close with `sync.Once`.",
		Bad: `package example

func Run(done chan struct{}, work func() error) error {
	defer close(done)
	if err := work(); err != nil {
		close(done) // the deferred close then panics
		return err
	}
	return nil
}
`,
		Good: `package example

func Run(done chan struct{}, work func() error) error {
	defer close(done)
	return work()
}
`,
	},
	{
		Name: CloseOrder, Language: Go, Severity: Error, CWE: []int{696},
		Summary: "Something is closed or read before what is layered on it is closed or flushed.",
		Why: "Compressors, encoders and buffered writers hold data back until they are closed or flushed. If the file " +
			"beneath is closed first, or the buffer is read first, the output is silently cut short. Deferred calls " +
			"run last in, first out, and only after the results have been computed.",
		Advice: "Close or flush the outer layer first.",
		Bad: `package example

import (
	"bytes"
	"compress/gzip"
)

func Compress(data []byte) ([]byte, error) {
	var buffer bytes.Buffer
	writer := gzip.NewWriter(&buffer)
	defer writer.Close() // too late for buffer.Bytes
	if _, err := writer.Write(data); err != nil {
		return nil, err
	}
	return buffer.Bytes(), nil
}
`,
		Good: `package example

import (
	"bytes"
	"compress/gzip"
)

func Compress(data []byte) ([]byte, error) {
	var buffer bytes.Buffer
	writer := gzip.NewWriter(&buffer)
	if _, err := writer.Write(data); err != nil {
		return nil, err
	}
	if err := writer.Close(); err != nil {
		return nil, err
	}
	return buffer.Bytes(), nil
}
`,
	},
	{
		Name: FailedInit, Language: Go, Severity: Error, CWE: []int{476, 1341},
		Summary: "What a failed constructor returned, or has already closed, is closed.",
		Why: "Most constructors return nil with their error, and `Close` on that panics and hides the error. " +
			"Others close their argument when they fail, and a caller that also does so closes it twice.",
		Advice: "Check the error before closing or deferring the close.",
		Bad: `package example

import "net"

func Reachable(address string) error {
	conn, err := net.Dial("tcp", address)
	defer conn.Close() // conn is nil when err is not
	if err != nil {
		return err
	}
	return nil
}
`,
		Good: `package example

import "net"

func Reachable(address string) error {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	return nil
}
`,
	},
	{
		Name: Finalizer, Language: Go, Severity: Warning, CWE: []int{404, 696},
		Summary: "A finalizer or cleanup runs in the wrong order, too early, twice or never.",
		Why: "`runtime.SetFinalizer` and `runtime.AddCleanup` have rules that the compiler does not check. A hook that " +
			"can reach its own object never runs; one set on a copy frees a resource that is in use; one that `Close` " +
			"leaves armed frees it again; and a child's hook can run after its parent's unless it keeps the parent alive.",
		Advice: "Register the hook on the object that escapes, let it hold only what it frees, and disarm it in `Close`.",
		Bad: `package example

import (
	"runtime"
	"syscall"
)

type Device struct{ fd int }

func NewDevice(fd int) *Device {
	device := &Device{fd: fd}
	runtime.SetFinalizer(device, func(*Device) {
		syscall.Close(device.fd) // the closure keeps device alive for ever
	})
	return device
}
`,
		Good: `package example

import (
	"runtime"
	"syscall"
)

type Device struct{ fd int }

func NewDevice(fd int) *Device {
	device := &Device{fd: fd}
	runtime.SetFinalizer(device, func(d *Device) {
		syscall.Close(d.fd)
	})
	return device
}
`,
	},
	{
		Name: KeepAlive, Language: Go, Severity: Warning, CWE: []int{416, 672},
		Summary: "A raw handle is used after the last use of the finalized object that owns it.",
		Why: "An object can be collected as soon as its last field has been loaded, even while one of its methods is " +
			"running. Its finalizer then frees the descriptor or C pointer in the middle of the call that uses it.",
		Advice: "Call `runtime.KeepAlive` on the owner after the handle's last use.",
		Bad: `package example

import (
	"runtime"
	"syscall"
)

type Device struct{ fd int }

func NewDevice(fd int) *Device {
	device := &Device{fd: fd}
	runtime.SetFinalizer(device, func(d *Device) { syscall.Close(d.fd) })
	return device
}

func (d *Device) Read(p []byte) (int, error) {
	return syscall.Read(d.fd, p) // d can be finalized during the call
}
`,
		Good: `package example

import (
	"runtime"
	"syscall"
)

type Device struct{ fd int }

func NewDevice(fd int) *Device {
	device := &Device{fd: fd}
	runtime.SetFinalizer(device, func(d *Device) { syscall.Close(d.fd) })
	return device
}

func (d *Device) Read(p []byte) (int, error) {
	defer runtime.KeepAlive(d)
	return syscall.Read(d.fd, p)
}
`,
	},
}
