package failedinit

import (
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"syscall"

	"fixtures/lib"
)

func bodyBad(url string) error {
	response, err := http.Get(url)
	defer response.Body.Close() // want "`response` is cleaned up before its error is checked"
	if err != nil {
		return err
	}
	return nil
}

func bodyTestedOK(url string) error {
	response, err := http.Get(url)
	if response != nil {
		defer response.Body.Close()
	}
	if err != nil {
		return err
	}
	return nil
}

func pointerBad(r io.Reader) error {
	z, err := gzip.NewReader(r)
	defer z.Close() // want "`z` is nil when the call that makes it fails"
	if err != nil {
		return err
	}
	return nil
}

func fileOK(path string) error {
	f, err := os.Open(path)
	defer f.Close()
	if err != nil {
		return err
	}
	return nil
}

func errorBranchBad(files fs.FS) error {
	f, err := files.Open("name")
	if err != nil {
		f.Close() // want "`f` is nil because the call that makes it has failed"
		return err
	}
	return f.Close()
}

func helperBad(files fs.FS) error {
	f, err := files.Open("name")
	defer lib.CloseQuietly(f) // want "`f` is nil when the call that makes it fails"
	if err != nil {
		return err
	}
	return nil
}

func tolerantHelperOK(files fs.FS) error {
	f, err := files.Open("name")
	defer lib.CloseIfSet(f)
	if err != nil {
		return err
	}
	return nil
}

func mustOK(files fs.FS) {
	f, err := files.Open("name")
	if err != nil {
		lib.Must(err)
	}
	f.Close()
}

func reopenBad(f *os.File) (err error) {
	defer func() {
		f.Close()
		os.Remove(f.Name()) // want "`f` is nil when the call that makes it fails"
	}()
	if f, err = os.Open("other"); err != nil {
		return err
	}
	return nil
}

type device struct{ fd int }

func (d *device) configure() error {
	if d.fd > 100 {
		syscall.Close(d.fd)
		return errors.New("out of range")
	}
	return nil
}

func callerClosesBad(d *device) error {
	if err := d.configure(); err != nil {
		syscall.Close(d.fd) // want "`d.fd` is closed twice"
		return err
	}
	return nil
}

func calleeClosesOK(d *device) error {
	if err := d.configure(); err != nil {
		return err
	}
	return syscall.Close(d.fd)
}

type client struct{ stream io.Closer }

func (c *client) Close() error { return c.stream.Close() }

func namedResultBad(stream io.Closer, greet func() error) (c *client, err error) {
	c = &client{stream}
	defer func() {
		if err != nil {
			c.Close() // want "closes something that is nil by then"
		}
	}()
	if err := greet(); err != nil {
		return nil, err
	}
	return c, nil
}

func namedResultOK(stream io.Closer, greet func() error) (_ *client, err error) {
	c := &client{stream}
	defer func() {
		if err != nil {
			c.Close()
		}
	}()
	if err := greet(); err != nil {
		return nil, err
	}
	return c, nil
}

func halfBuiltBad(files fs.FS) (*client, error) {
	c := new(client)
	f, err := files.Open("name")
	if err != nil {
		c.Close() // want "closes something that is nil by then"
		return nil, err
	}
	c.stream = f
	return c, nil
}
