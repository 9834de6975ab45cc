package cache

import (
	"crypto/rand"
	"crypto/sha256"
	"debug/elf"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
)

// DefaultDir returns TEARDOWN_CACHE, else a folder in the user's cache folder.
// It returns "" if the variable is "off" or the user has no such folder.
func DefaultDir() string {
	dir := os.Getenv("TEARDOWN_CACHE")
	if dir == "" {
		if base, err := os.UserCacheDir(); err == nil {
			return filepath.Join(base, "teardown")
		}
	}
	if dir == "" || dir == "off" {
		return ""
	}
	if absolute, err := filepath.Abs(dir); err == nil {
		return absolute
	}
	return dir
}

// BinaryID identifies the code of the running program. It belongs in every key.
func BinaryID() string { return binaryID() }

var binaryID = sync.OnceValue(func() string {
	id, err := hashExecutable()
	if err != nil {
		return rand.Text() // an unknown program shares results with no other
	}
	return id
})

func hashExecutable() (string, error) {
	path := "/proc/self/exe" // still right after the file has been replaced
	if runtime.GOOS != "linux" {
		var err error
		if path, err = os.Executable(); err != nil {
			return "", err
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	digest := sha256.New()
	if _, err := io.Copy(digest, identifyingPart(file)); err != nil {
		return "", err
	}
	return hex.EncodeToString(digest.Sum(nil)[:16]), nil
}

// identifyingPart is the linker's build ID where there is a real one, else the whole file.
func identifyingPart(file *os.File) io.Reader {
	const shortestRealNote = 48
	if program, err := elf.NewFile(file); err == nil {
		if note := program.Section(".note.go.buildid"); note != nil && note.Size >= shortestRealNote {
			return note.Open()
		}
	}
	return file
}
