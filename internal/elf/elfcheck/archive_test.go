//go:build linux

package elfcheck

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/teardownlint/teardown/internal/finding"
)

type member struct {
	name string
	data []byte
}

func zipOf(t testing.TB, method uint16, members ...member) []byte {
	t.Helper()
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for _, m := range members {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: m.name, Method: method})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := entry.Write(m.data); err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}

func TestWheel(t *testing.T) {
	sound := bigEndianLibrary(elf.ELFCLASS64)
	packed := newImage(t, sound)
	packLikeMXNet(packed)
	path := writeFile(t, filepath.Join(t.TempDir(), "pkg-1.0-py3-none-linux.whl"), zipOf(t, zip.Deflate,
		member{"pkg/", nil}, member{"pkg/__init__.py", []byte("import ctypes\n")}, member{"pkg/fake.so", []byte("INPUT(-lm)")},
		member{"pkg/bin/tool", sound}, member{"../pkg/lib\x1b.so", packed.data}))
	report, err := Analyze(t.Context(), []string{path})
	if err != nil {
		t.Fatal(err)
	}
	if report.Files != 2 || len(report.Skips) != 0 || len(report.Findings) != 1 {
		t.Fatalf("got %+v", report)
	}
	if f := report.Findings[0]; f.Location.File != path || !strings.HasPrefix(f.Message, "`../pkg/lib\\x1b.so` has garbage") {
		t.Errorf("got %+v", f)
	}
}

func TestMembersThatCannotBeCheckedAreNamed(t *testing.T) {
	sound := bigEndianLibrary(elf.ELFCLASS64)
	size := uint64(len(sound))
	archive := zipOf(t, zip.Store, member{"a.so", sound}, member{"b.so", append(sound[:size:size], "tail"...)})
	for want, test := range map[string]struct {
		data   []byte
		limits limits
	}{
		"for one member":      {archive, limits{member: size, total: 9 * size}},
		"for all the members": {archive, limits{member: 9 * size, total: 2 * size}},
		"checksum":            {bytes.Replace(archive, []byte("tail"), []byte("fail"), 1), defaultLimits},
	} {
		var report finding.Report
		if err := analyzeArchive(t.Context(), bytes.NewReader(test.data), int64(len(test.data)), "/a.zip", test.limits, &report); err != nil {
			t.Fatal(err)
		}
		if report.Files != 1 || len(report.Skips) != 1 || !matches(report.Skips[0].Reason, "`b.so`*"+want) {
			t.Errorf("%s: got %+v", want, report)
		}
	}
}

func TestBadTargets(t *testing.T) {
	dir := t.TempDir()
	fifo := filepath.Join(dir, "fifo.whl")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	pure := zipOf(t, zip.Deflate, member{"a.py", []byte("pass\n")})
	for _, test := range []struct {
		path, want string
		handled    bool
	}{
		{filepath.Join(dir, "missing.so"), "no such file", false},
		{dir, "not a regular file", false},
		{fifo, "not a regular file", false},
		{writeFile(t, filepath.Join(dir, "a.c"), []byte("int a;")), "neither an ELF file nor", false},
		{writeFile(t, filepath.Join(dir, "empty.whl"), nil), "neither an ELF file nor", true},
		{writeFile(t, filepath.Join(dir, "cut.whl"), pure[:40]), "readable zip", true},
		{writeFile(t, filepath.Join(dir, "pure.jar"), pure), "holds no ELF file", true},
	} {
		if _, err := Analyze(t.Context(), []string{test.path}); err == nil || !matches(err.Error(), test.path+"*"+test.want) {
			t.Errorf("%s: got %v, want %q", test.path, err, test.want)
		}
		if got := Handles(test.path); got != test.handled {
			t.Errorf("Handles(%s) = %v", test.path, got)
		}
	}
}
