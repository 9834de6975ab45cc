// Package cache keeps results between runs: one file per entry, or many records on a Shelf.
//
// Nothing here returns an error for an entry: whatever cannot be written, read
// or verified is a miss, and the caller computes it again.
package cache

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"
)

const (
	// folderPrefix and formatVersion name the only folder that the store
	// touches, so that a cache folder shared with other files is safe.
	folderPrefix  = "teardown-entries-v"
	formatVersion = "1"

	defaultLimit = 4 << 30
	checksumSize = 8
	// touchInterval is how stale the record of an entry's last use may get.
	touchInterval = time.Hour
)

// Key is a hash of everything that an entry depends on.
type Key [32]byte

// Store is safe for use by many goroutines and processes. A nil *Store keeps nothing.
type Store struct {
	dir   string
	limit int64 // bytes on disk

	readOnly bool
}

// Open returns the store in dir, or nil if dir is empty. It creates nothing until the first Put.
func Open(dir string) *Store {
	if dir == "" {
		return nil
	}
	return &Store{dir: filepath.Join(dir, folderPrefix+formatVersion), limit: defaultLimit}
}

// ReadOnly returns a store with the same entries, whose Put does nothing.
func (s *Store) ReadOnly() *Store {
	if s == nil {
		return nil
	}
	return &Store{dir: s.dir, limit: s.limit, readOnly: true}
}

// ReadWrite undoes ReadOnly, for an entry that displaces none.
func (s *Store) ReadWrite() *Store {
	if s == nil {
		return nil
	}
	return &Store{dir: s.dir, limit: s.limit}
}

// Writable reports whether Put keeps anything, and so whether an entry is worth encoding.
func (s *Store) Writable() bool { return s != nil && !s.readOnly }

// Get returns the entry for key, which the caller may keep and change.
func (s *Store) Get(key Key) ([]byte, bool) {
	if !s.Has(key) {
		return nil, false
	}
	stored, err := os.ReadFile(s.path(key))
	if err != nil {
		return nil, false
	}
	return verify(key, stored)
}

// Has reports whether there is an entry for key, whole or not, and counts as a use of it.
func (s *Store) Has(key Key) bool {
	if s == nil {
		return false
	}
	path := s.path(key)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > s.limit {
		return false
	}
	if now := time.Now(); now.Sub(info.ModTime()) > touchInterval {
		_ = os.Chtimes(path, now, now) // at worst the entry is evicted early
	}
	return true
}

// open returns the file of a volume, or nil.
func (s *Store) open(key Key) (file *os.File) {
	if s.Has(key) {
		file, _ = os.Open(s.path(key))
	}
	return file
}

// Remove frees the room of an entry that is of no more use.
func (s *Store) Remove(key Key) {
	if s.Writable() {
		_ = os.Remove(s.path(key)) // trim collects it otherwise
	}
}

// Put sets the entry for key. Readers see the old entry or the new one, never a part.
func (s *Store) Put(key Key, data []byte) {
	if !s.Writable() || int64(len(data)) > s.limit/2 {
		return
	}
	_ = s.write(key, data, checksum(key, data)) // a miss next time
}

func (s *Store) path(key Key) string {
	name := hex.EncodeToString(key[:])
	return filepath.Join(s.dir, name[:1], name[1:])
}

// write does not sync: after a power loss the checksum rejects what is incomplete.
func (s *Store) write(key Key, parts ...[]byte) error {
	path := s.path(key)
	folder := filepath.Dir(path)
	file, err := os.CreateTemp(folder, "partial-")
	if errors.Is(err, os.ErrNotExist) {
		if err = os.MkdirAll(folder, 0o700); err == nil {
			file, err = os.CreateTemp(folder, "partial-")
		}
	}
	if err != nil {
		return err
	}
	size, err := writeParts(file, parts)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // trim collects it otherwise
		return err
	}
	s.account(size)
	return nil
}

func writeParts(file io.Writer, parts [][]byte) (size int64, err error) {
	out := bufio.NewWriterSize(file, 64<<10)
	for _, part := range parts {
		n, _ := out.Write(part) // Flush has the error
		size += int64(n)
	}
	return size, out.Flush()
}

// checksum covers the key too, so that a file under the wrong name is a miss.
func checksum(key Key, data []byte) []byte {
	digest := xxhash.NewWithSeed(xxhash.Sum64(key[:]))
	_, _ = digest.Write(data)
	return binary.LittleEndian.AppendUint64(nil, digest.Sum64())
}

func verify(key Key, stored []byte) ([]byte, bool) {
	size := len(stored) - checksumSize
	if size < 0 || !bytes.Equal(stored[size:], checksum(key, stored[:size])) {
		return nil, false
	}
	return stored[:size:size], true
}
