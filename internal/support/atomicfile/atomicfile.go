// Package atomicfile replaces files so that they are never seen half written.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

var replacing sync.Mutex

// Halt waits for a replacement that is under way and blocks all later ones, so
// that the process can exit without leaving a temporary file.
func Halt() { replacing.Lock() }

// Write sets the content of path. An existing file keeps its mode, a symbolic
// link keeps pointing to it, and on an error it is unchanged. Devices and pipes are written to directly.
func Write(path string, data []byte) error {
	if err := write(path, data); err != nil {
		// The name of the temporary file would only confuse.
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			err = inner.Err
		}
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func write(path string, data []byte) error {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return replace(path, data, nil)
	case err != nil:
		return err
	case IsStream(path):
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		_, err = file.Write(data)
		return errors.Join(err, file.Close())
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	return replace(path, data, old)
}

// IsStream reports whether Write adds to what is at path, as for a device or a pipe, and replaces nothing.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (!info.Mode().IsRegular() || isDescriptor(path))
}

// isDescriptor is true of names such as /dev/stdout, which may stand for a file that a shell holds open.
func isDescriptor(path string) bool {
	return strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/")
}

func replace(path string, data []byte, old fs.FileInfo) error {
	replacing.Lock()
	defer replacing.Unlock()
	mode := fs.FileMode(0o666) // less the umask
	if old != nil {
		mode = 0o600
	}
	temporary := filepath.Join(filepath.Dir(path), ".teardown-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err == nil && old != nil {
		keepOwner(file, old)
		err = file.Chmod(old.Mode())
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary) // the first error is the one to report
	}
	return err
}
