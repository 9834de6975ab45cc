//go:build unix

package atomicfile

import (
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantOnly(t *testing.T, path, content string, files int) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	if string(got) != content || len(entries) != files {
		t.Errorf("got %.20q among %v", got, entries)
	}
}

func TestKeepsModeAndLink(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	must(t, Write(path, []byte("old")))
	must(t, os.Chmod(path, 0o751))
	must(t, os.Symlink("file", link))
	must(t, Write(link, []byte("new")))
	wantOnly(t, path, "new", 2)
	info, err := os.Stat(path)
	must(t, err)
	if info.Mode() != 0o751 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

// A limit on the size of files fails a write halfway, as a full disk does.
func TestFailedWriteChangesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, Write(path, []byte("old")))
	signal.Ignore(syscall.SIGXFSZ)
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := Write(path, make([]byte, 2<<20))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	if err == nil || !strings.Contains(err.Error(), "cannot write "+path) {
		t.Errorf("got %v", err)
	}
	wantOnly(t, path, "old", 1)
}

func TestWritesThroughAPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	written := make(chan error)
	go func() { written <- Write(path, []byte("report")) }()
	wantOnly(t, path, "report", 1)
	must(t, <-written)
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
		t.Errorf("the pipe was replaced: %v", err)
	}
}
