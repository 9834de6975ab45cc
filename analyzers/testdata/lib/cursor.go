package lib

import "io"

// Finder's only implementation gives a cursor even when it fails, but not from Dial.
type Finder interface {
	Find(key string) (io.ReadCloser, error)
	Dial(key string) (io.ReadCloser, error)
}

type cursor struct{ err error }

func (c *cursor) Read([]byte) (int, error) { return 0, c.err }
func (c *cursor) Close() error             { return nil }

type finder struct{}

func (finder) Find(key string) (io.ReadCloser, error) {
	if key == "" {
		return &cursor{io.EOF}, io.EOF
	}
	return &cursor{}, nil
}

func (finder) Dial(key string) (io.ReadCloser, error) {
	if key == "" {
		return nil, io.EOF
	}
	return &cursor{}, nil
}
