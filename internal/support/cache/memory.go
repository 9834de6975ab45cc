package cache

import (
	"io/fs"
	"os"
	"sync"
)

// mostRemembered is enough for the entries of a few projects or configs.
const mostRemembered = 24

// memory holds decoded entries. Its map is nil unless Remember was called.
var memory struct {
	sync.Mutex
	byPath map[string]remembered
}

type remembered struct {
	file  fs.FileInfo
	value any
}

// Remember makes this process keep what Decoded returns. It is for a server, which reads the same entries after every edit.
func Remember() {
	memory.Lock()
	defer memory.Unlock()
	if memory.byPath == nil {
		memory.byPath = map[string]remembered{}
	}
}

// Decoded returns what decode makes of an entry, or of nil if there is none.
// Several runs may share the value, so each must leave it as it is for the others.
func Decoded[T any](s *Store, key Key, decode func(data []byte) T) T {
	path := s.path(key)
	file, err := os.Lstat(path) // before the read, so that a write in between is noticed next time
	memory.Lock()
	known, found := memory.byPath[path]
	memory.Unlock()
	if found && err == nil && os.SameFile(known.file, file) && known.file.ModTime().Equal(file.ModTime()) && known.file.Size() == file.Size() {
		return known.value.(T)
	}
	data, _ := s.Get(key)
	value := decode(data)
	memory.Lock()
	defer memory.Unlock()
	if memory.byPath != nil && err == nil {
		if len(memory.byPath) >= mostRemembered {
			clear(memory.byPath)
		}
		memory.byPath[path] = remembered{file, value}
	}
	return value
}
