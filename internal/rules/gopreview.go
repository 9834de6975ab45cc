package rules

// The preview rules for Go.
const (
	Leak     = "leak"
	HeldLock = "heldlock"
)

var goPreviewRules = []Rule{
	{
		Name: Leak, Language: Go, Severity: Warning, Preview: true, CWE: []int{772, 775},
		Summary: "A path neither releases a resource nor hands it on, or a type's Close forgets a field.",
		Why: "A file, connection, response body, transaction or piece of C memory that an early return leaves behind stays " +
			"open until the collector happens to find it, or for ever. Errors tend to repeat, so the process runs " +
			"out of descriptors or connections just when something else is already wrong.",
		Advice: "Release it before the return, or defer the release right after the error check.",
		Bad: `package example

import (
	"io"
	"os"
)

func OpenAtEnd(path string) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if _, err := file.Seek(0, io.SeekEnd); err != nil {
		return nil, err // the file stays open
	}
	return file, nil
}
`,
		Good: `package example

import (
	"io"
	"os"
)

func OpenAtEnd(path string) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if _, err := file.Seek(0, io.SeekEnd); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}
`,
	},
	{
		Name: HeldLock, Language: Go, Severity: Error, Preview: true, CWE: []int{667},
		Summary: "A return leaves a lock held that the function's other paths release.",
		Why: "Whoever takes the lock next waits for ever. The return is mostly a rare one, so tests pass, and the " +
			"program hangs far from the cause.",
		Advice: "Unlock before the return, or defer the unlock.",
		Bad: `package example

import "sync"

type Counter struct {
	mu   sync.Mutex
	left int
}

func (c *Counter) Take() bool {
	c.mu.Lock()
	if c.left == 0 {
		return false // the next call hangs
	}
	c.left--
	c.mu.Unlock()
	return true
}
`,
		Good: `package example

import "sync"

type Counter struct {
	mu   sync.Mutex
	left int
}

func (c *Counter) Take() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.left == 0 {
		return false
	}
	c.left--
	return true
}
`,
	},
}
