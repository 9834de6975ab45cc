package cache

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	blockSize = 4096
	// The store is trimmed whenever one part in slackShare of its limit has been written.
	slackShare = 8
	ledgerName = "written"
)

func blocks(size int64) int64 { return (size + blockSize - 1) / blockSize }

// account appends a byte per block to a ledger that all processes share. Its
// length says when to trim, with no lock and no walk of the store.
func (s *Store) account(size int64) {
	ledger, err := os.OpenFile(filepath.Join(s.dir, ledgerName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return
	}
	_, err = ledger.Write(make([]byte, blocks(size)))
	written, seekErr := ledger.Seek(0, io.SeekCurrent)
	slack := blocks(s.limit / slackShare)
	if errors.Join(err, seekErr, ledger.Close()) != nil || written >= slack {
		_ = os.Remove(ledger.Name()) // another process may have been first
		s.trim(blocks(s.limit) - slack)
	}
}

// trim removes the least recently used files until at most keep blocks are left.
func (s *Store) trim(keep int64) {
	type entry struct {
		path   string
		used   time.Time
		blocks int64
	}
	var entries []entry
	var total int64
	_ = filepath.WalkDir(s.dir, func(path string, file fs.DirEntry, err error) error {
		if err == nil && !file.IsDir() && file.Name() != ledgerName {
			if info, err := file.Info(); err == nil {
				entries = append(entries, entry{path, info.ModTime(), blocks(info.Size())})
				total += blocks(info.Size())
			}
		}
		return nil
	})
	slices.SortFunc(entries, func(a, b entry) int { return a.used.Compare(b.used) })
	for _, oldest := range entries {
		if total <= keep {
			return
		}
		_ = os.Remove(oldest.path) // another process may have been first
		total -= oldest.blocks
	}
}

// Clean removes the entries of every version of the store from dir, and nothing else.
func Clean(dir string) error {
	children, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, child := range children {
		if strings.HasPrefix(child.Name(), folderPrefix) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, child.Name())))
		}
	}
	return err
}
