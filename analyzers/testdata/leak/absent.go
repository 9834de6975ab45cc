package leak

import (
	"errors"
	"io"
	"net/http"
	"os"
	"syscall"
)

// Paths on which there is nothing to release.

type archive interface {
	OpenEntry(name string) (entry io.ReadCloser, found bool, err error)
	NewBatch() io.Closer
	Next() (io.Closer, error)
	OpenStream() (stream, error)
}

type stream interface {
	io.ReadWriteCloser
	CloseWrite() error
	Reset() error
}

func notFoundOK(a archive) error {
	entry, found, err := a.OpenEntry("x")
	if err != nil {
		return err
	}
	if !found {
		return errors.New("none")
	}
	return entry.Close()
}

func foundBad(a archive) error {
	entry, found, err := a.OpenEntry("x")
	if err != nil || !found {
		return err
	}
	if err := step(); err != nil {
		return err // want "`entry` is not closed before this failing return"
	}
	return entry.Close()
}

func noBodyOK(url string) error {
	response, err := http.Get(url)
	if err != nil {
		return err
	}
	if response.Body == nil {
		return errors.New("no body")
	}
	return response.Body.Close()
}

func cannotFailOK(a archive) error {
	batch := a.NewBatch()
	if err := step(); err != nil {
		return err
	}
	return batch.Close()
}

func elementOK(a archive) error {
	entry, err := a.Next()
	if err != nil {
		return err
	}
	if err := step(); err != nil {
		return err
	}
	return entry.Close()
}

func resetOK(a archive) error {
	s, err := a.OpenStream()
	if err != nil {
		return err
	}
	giveUp := func() { s.Reset() }
	if err := step(); err != nil {
		giveUp()
		return err
	}
	defer s.Close()
	if _, err := s.Write(nil); err == io.EOF {
		giveUp()
	} else if len(os.Args) > 1 {
		giveUp()
	}
	return nil
}

func wrappedOK(path string) (*os.File, error) {
	fd, err := syscall.Open(path, 0, 0)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), path)
	if file == nil {
		return nil, errors.New("no file")
	}
	return file, nil
}

// A value that only passes Close on to a part which it has yet to be given.

type envelope struct{ body io.Closer }

func (e *envelope) Close() error {
	if e.body == nil {
		return nil
	}
	return e.body.Close()
}

func newEnvelope(address string) (*envelope, error) {
	if address == "" {
		return nil, errors.New("no address")
	}
	return &envelope{}, nil
}

func emptyEnvelopeOK() error {
	e, err := newEnvelope("here")
	if err != nil {
		return err
	}
	if err := step(); err != nil {
		return err
	}
	return e.Close()
}

// A response that comes with what has been read from it.

var readers = map[string]func(io.ReadCloser) ([]byte, error){}

func read(response *http.Response) ([]byte, error) { return readers[response.Status](response.Body) }

func fetch(url string) ([]byte, *http.Response, error) {
	response, err := http.Get(url)
	if err != nil {
		return nil, nil, err
	}
	data, err := read(response)
	return data, response, err
}

func fetchedOK() ([]byte, error) {
	data, _, err := fetch("url")
	if err != nil {
		return nil, err
	}
	return data, nil
}

// A call with two errors.

type volume interface {
	OpenFile(name string) (file io.ReadCloser, plain, detailed error)
}

func firstErrorOK(v volume) error {
	if file, err, _ := v.OpenFile("x"); err == nil {
		defer file.Close()
	} else if err != io.EOF {
		return errors.New("unreadable")
	}
	return nil
}

func eitherErrorOK(v volume) error {
	file, plain, detailed := v.OpenFile("x")
	if detailed != nil {
		return detailed
	}
	if plain != nil {
		return plain
	}
	return file.Close()
}

func firstErrorBad(v volume) error {
	file, plain, detailed := v.OpenFile("x")
	if plain != nil {
		return detailed
	}
	if err := step(); err != nil {
		return err // want "`file` is not closed"
	}
	return file.Close()
}
