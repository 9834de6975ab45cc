//go:build linux

package elfcheck

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/internal/elf/elffile"
	"github.com/teardownlint/teardown/internal/finding"
)

// FuzzReader holds the reader, the checks and the archive code to their contract on any
// bytes: no panic, no failure on an ELF file in memory, and a few one-line findings.
func FuzzReader(f *testing.F) {
	small := compile(f, librarySource, "-shared", "-fPIC", "-nostdlib", "-Wl,-z,noseparate-code,-z,norelro")
	for _, library := range [][]byte{small, bigEndianLibrary(elf.ELFCLASS32)} {
		for _, test := range damages {
			m := newImage(f, library)
			test.damage(m)
			f.Add(m.data)
		}
	}
	f.Add(zipOf(f, zip.Deflate, member{"lib.so", small}))
	f.Fuzz(func(t *testing.T, data []byte) {
		reader, size := bytes.NewReader(data), int64(len(data))
		if !bytes.HasPrefix(data, []byte(elf.ELFMAG)) {
			var report finding.Report
			err := analyzeArchive(t.Context(), reader, size, "/a.zip", limits{member: 1 << 20, total: 1 << 22}, &report)
			if err == nil && report.Files+len(report.Skips) == 0 {
				t.Error("an archive was called clean with nothing read")
			}
			return
		}
		const causes = 7
		got := messages(t, data)
		if len(got) > causes || strings.ContainsAny(strings.Join(got, ""), "\n\r\x1b") {
			t.Errorf("got %q", got)
		}
		if file, err := elffile.Read(reader, size); err == nil {
			if functions := file.Functions(); uint64(len(functions))*file.SymbolSize() > file.Size {
				t.Errorf("%d symbols in %d bytes", len(functions), size)
			}
		}
	})
}
