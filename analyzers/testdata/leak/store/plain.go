package store

import (
	"errors"
	"io"
	"os"
)

// Request holds nothing until it is given a body.
type Request struct{ Body io.Closer }

func NewRequest(method string) (*Request, error) {
	if method == "" {
		return nil, errors.New("no method")
	}
	return &Request{}, nil
}

func (r *Request) Close() error {
	if r.Body == nil {
		return nil
	}
	return r.Body.Close()
}

func OpenAny(path string) (*os.File, []error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, []error{err}
	}
	return file, nil
}

// Broker's Close ends a session, and not the broker.
type Broker interface{ Close(session *Table) error }
