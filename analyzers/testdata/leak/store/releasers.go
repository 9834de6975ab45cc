package store

import (
	"os"
	"sync"
)

// Shelf holds its files where no summary can name them.
type Shelf struct{ files map[string]*os.File }

func OpenShelf(name string) (*Shelf, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return &Shelf{map[string]*os.File{name: file}}, nil
}

func (s *Shelf) Close() {
	for _, file := range s.files {
		file.Close()
	}
}

func (s *Shelf) Retire() { s.Close() }

func (s *Shelf) Trim() {
	if len(s.files) > 8 {
		s.Close()
	}
}

var pool sync.Pool

// Note is plain memory.
type Note struct{ text string }

func (n *Note) Release() {
	if len(n.text) < 100 {
		n.text = ""
		pool.Put(n)
	}
}

// Seat is pooled too, but stands for a place that others wait for.
type Seat struct{ taken chan int }

func (s *Seat) Release() {
	<-s.taken
	pool.Put(s)
}
