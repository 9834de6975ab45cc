package leak

import (
	"io"
	"os"

	"fixtures/leak/store"
)

// A method that calls Close.

func otherNameOK() error {
	shelf, err := store.OpenShelf("x")
	if err != nil {
		return err
	}
	defer shelf.Retire()
	return step()
}

func onlySometimesBad() error {
	shelf, err := store.OpenShelf("x")
	if err != nil {
		return err
	}
	shelf.Trim()
	if err := step(); err != nil {
		return err // want "`shelf` is not closed"
	}
	shelf.Close()
	return nil
}

// A release that only recycles memory.

type desk interface {
	Note() (*store.Note, error)
	Seat() (*store.Seat, error)
}

func recycledOK(d desk) error {
	note, err := d.Note()
	if err != nil {
		return err
	}
	if err := step(); err != nil {
		return err
	}
	note.Release()
	return nil
}

func recycledAndMoreBad(d desk) error {
	seat, err := d.Seat()
	if err != nil {
		return err
	}
	if err := step(); err != nil {
		return err // want "`seat` is not released"
	}
	seat.Release()
	return nil
}

// All implementations are in sight.

type source interface {
	openIndex() (io.ReadCloser, error)
	openData() (io.ReadCloser, error)
}

type blank struct{}

func (*blank) Read([]byte) (int, error) { return 0, io.EOF }
func (*blank) Close() error             { return nil }

type inMemory struct{}

func (inMemory) openIndex() (io.ReadCloser, error) { return &blank{}, nil }
func (inMemory) openData() (io.ReadCloser, error)  { return &blank{}, nil }

type onDisk struct{}

func (onDisk) openIndex() (io.ReadCloser, error) { return &blank{}, nil }
func (onDisk) openData() (io.ReadCloser, error)  { return os.Open("data") }

func idleCloseOK(s source) error {
	index, err := s.openIndex()
	if err != nil {
		return err
	}
	if err := step(); err != nil {
		return err
	}
	return index.Close()
}

func oneRealCloseBad(s source) error {
	data, err := s.openData()
	if err != nil {
		return err
	}
	if err := step(); err != nil {
		return err // want "`data` is not closed"
	}
	return data.Close()
}
