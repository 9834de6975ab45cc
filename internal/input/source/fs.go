package source

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// FS is the disk as a run sees it: under an overlay of files that differ, such as those of
// another commit or an editor's unsaved text. The nil *FS is the disk itself. Paths are clean and absolute.
type FS struct {
	files map[string]Change
	// folders are those around the overlay's files, whatever the disk has there.
	folders map[string]bool
	// resolved remembers the real paths of folders, for the one run that an overlay serves.
	resolved sync.Map
}

// Change is what an overlay says of one path. The zero Change removes the file.
type Change struct {
	// Contents may be called many times, and from several goroutines.
	Contents func() ([]byte, error)
	// Link says that the contents are the target of a symbolic link.
	Link bool
}

// Text is the change to a regular file with these contents.
func Text(data []byte) Change {
	return Change{Contents: func() ([]byte, error) { return data, nil }}
}

// Overlay returns the disk with the changes laid over it.
func Overlay(changes map[string]Change) *FS {
	if len(changes) == 0 {
		return nil
	}
	f := &FS{files: changes, folders: map[string]bool{}}
	for path, change := range changes {
		for dir := filepath.Dir(path); change.Contents != nil && !f.folders[dir]; dir = filepath.Dir(dir) {
			f.folders[dir] = true
		}
	}
	return f
}

// Changed lists, sorted, the paths that differ from the disk.
func (f *FS) Changed() []string {
	if f == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(f.files))
}

// OnDisk reports whether a file is read from the disk, so that its size and times say something of its text.
func (f *FS) OnDisk(path string) bool {
	if f == nil {
		return true
	}
	if _, changed := f.files[path]; changed {
		return false
	}
	real, err := f.Resolve(path)
	_, changed := f.files[real]
	return err == nil && !changed
}

// Read reads and decodes a file.
func (f *FS) Read(path string) (*File, error) {
	data, err := f.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := Decode(data)
	if err != nil {
		return nil, refusal(path, err)
	}
	return file, nil
}

// ReadFile returns the bytes of a regular file. It never blocks on a FIFO or a device.
func (f *FS) ReadFile(path string) ([]byte, error) {
	if f == nil {
		return readRegular(path)
	}
	real, err := f.Resolve(path)
	if err != nil {
		return nil, err
	}
	change := f.files[real]
	if change.Contents == nil {
		return readRegular(real)
	}
	data, err := change.Contents()
	if len(data) > MaxSize {
		return nil, refusal(path, ErrTooLarge)
	}
	return data, err
}

// Type returns the type bits of a path. It does not follow a link in the last element.
func (f *FS) Type(path string) (fs.FileMode, error) {
	if f != nil {
		switch change, changed := f.files[path]; {
		case f.folders[path]:
			return fs.ModeDir, nil
		case change.Link:
			return fs.ModeSymlink, nil
		case change.Contents != nil:
			return 0, nil
		case changed:
			return 0, refusal(path, fs.ErrNotExist)
		}
	}
	info, err := os.Lstat(path)
	if err != nil {
		return 0, err
	}
	return info.Mode().Type(), nil
}

// IsRegular reports whether a path leads to a regular file.
func (f *FS) IsRegular(path string) bool {
	real, err := f.Resolve(path)
	if err != nil {
		return false
	}
	mode, err := f.Type(real)
	return err == nil && mode.IsRegular()
}

const maxLinks = 255

var errLinkLoop = errors.New("too many links")

// Resolve returns the path with no symbolic link in it.
func (f *FS) Resolve(path string) (string, error) {
	if f == nil {
		return filepath.EvalSymlinks(path)
	}
	links := 0
	return f.resolve(path, &links)
}

func (f *FS) resolve(path string, links *int) (string, error) {
	dir := filepath.Dir(path)
	if dir == path {
		return path, nil
	}
	if known, found := f.resolved.Load(dir); found {
		dir = known.(string)
	} else if !f.folders[dir] {
		real, err := f.resolve(dir, links)
		if err != nil {
			return "", err
		}
		f.resolved.Store(dir, real)
		dir = real
	}
	path = filepath.Join(dir, filepath.Base(path))
	mode, err := f.Type(path)
	if err != nil {
		return "", err
	}
	if mode&fs.ModeSymlink == 0 {
		return path, nil
	}
	if *links++; *links > maxLinks {
		return "", refusal(path, errLinkLoop)
	}
	target, err := f.readLink(path)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return f.resolve(filepath.Clean(target), links)
}

func (f *FS) readLink(path string) (string, error) {
	if change := f.files[path]; change.Link {
		target, err := change.Contents()
		return filepath.FromSlash(string(target)), err
	}
	return os.Readlink(path)
}
