//go:build linux && integration

package elfcheck

import (
	"bytes"
	"debug/elf"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestSystemFilesThatReadelfAcceptsAreSilent(t *testing.T) {
	readelf, err := exec.LookPath("readelf")
	if err != nil {
		t.Fatal(err)
	}
	checked, excused := 0, 0
	visit := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !isELF(path) {
			return nil
		}
		report, err := Analyze(t.Context(), []string{path})
		if err != nil {
			return err
		}
		checked++
		if len(report.Findings) == 0 {
			return nil
		}
		var warnings bytes.Buffer
		command := exec.Command(readelf, "--headers", "--dynamic", path)
		command.Stdout, command.Stderr = io.Discard, &warnings
		if command.Run() == nil && warnings.Len() == 0 {
			t.Errorf("%s: %s", path, report.Findings[0].Message)
		} else {
			excused++
		}
		return nil
	}
	for _, root := range []string{"/usr/lib", "/usr/bin"} {
		if err := filepath.WalkDir(root, visit); err != nil {
			t.Fatal(err)
		}
	}
	t.Logf("%d ELF files; %d with a finding that readelf warns about too", checked, excused)
	if checked < 100 {
		t.Errorf("only %d ELF files were found", checked)
	}
}

func isELF(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return readMagic(file) == elf.ELFMAG
}
