// Package elfcheck implements elf-integrity: it explains what is wrong with the headers of a
// built library or program. The file is only read, never loaded or run.
package elfcheck

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/teardownlint/teardown/internal/elf/elffile"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
)

// Handles reports whether path is a regular file for Analyze: an ELF file, a wheel or a zip.
func Handles(path string) bool {
	file, _, err := elffile.OpenRegular(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	magic := readMagic(file)
	extension := strings.ToLower(filepath.Ext(path))
	return magic == elf.ELFMAG || magic == zipMagic || extension == ".whl" || extension == ".zip"
}

// Analyze checks ELF files, and those inside wheels and zips. Report.Files counts the ELF files.
// A path that cannot be read, or that holds no ELF file, is an error.
func Analyze(ctx context.Context, paths []string) (finding.Report, error) {
	start := time.Now()
	var report finding.Report
	for _, path := range paths {
		if err := ctx.Err(); err != nil {
			return finding.Report{}, err
		}
		if err := analyzePath(ctx, path, &report); err != nil {
			return finding.Report{}, fmt.Errorf("%s: %w", path, err)
		}
	}
	report.Stages = []finding.Stage{{Name: "elf", Elapsed: time.Since(start)}}
	return report, nil
}

func analyzePath(ctx context.Context, path string, report *finding.Report) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	file, size, err := elffile.OpenRegular(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if readMagic(file) == elf.ELFMAG {
		return analyzeELF(file, size, path, filepath.Base(path), report)
	}
	return analyzeArchive(ctx, file, size, path, defaultLimits, report)
}

func readMagic(file *os.File) string {
	var magic [4]byte
	n, _ := file.ReadAt(magic[:], 0)
	return string(magic[:n])
}

// analyzeELF reports at path. name is the file's own name, or its name in an archive.
func analyzeELF(reader io.ReaderAt, size int64, path, name string, report *finding.Report) error {
	defects, err := inspect(reader, size)
	if err != nil {
		return err
	}
	report.Files++
	for _, d := range defects {
		report.Findings = append(report.Findings, finding.Finding{
			Rule:     rules.ELFIntegrity,
			Message:  fmt.Sprintf("%s %s, so %s; %s", quote(name), d.what, d.breaks, d.reason),
			Location: finding.Location{File: path},
			Advice:   d.advice,
		})
	}
	return nil
}

// defect is one cause of damage. Its first three texts are the clauses of one sentence.
type defect struct {
	what   string // follows the file's name
	breaks string // follows "so"
	reason string
	advice string
}

// inspect runs the checks from the outside in. Damage that explains more damage hides it:
// nothing is read from a table that is garbage, or from a file that was cut short.
func inspect(reader io.ReaderAt, size int64) ([]defect, error) {
	file, err := elffile.Read(reader, size)
	if header, ok := errors.AsType[*elffile.HeaderError](err); ok {
		return []defect{badHeader(header)}, nil
	}
	if err != nil {
		return nil, err
	}
	var defects []defect
	found := func(d *defect) bool {
		if d != nil {
			defects = append(defects, *d)
		}
		return d != nil
	}
	if found(garbageSectionTable(file)) {
		file.Sections, file.SectionTable.Count = nil, 0
	}
	if found(overwrittenFirstSection(file)) {
		file.Sections[0] = elffile.Section{}
	}
	if file.IsDebugFile() {
		file.Segments, file.SegmentTable.Count = nil, 0
	}
	found(unreadableSegmentTable(file))
	found(pastTheEnd(file))
	found(badLinks(file))
	if segmentsAreInFile(file) && !found(misalignedSegments(file)) {
		found(dynamicWithoutSection(file))
		found(strayHooks(file))
	}
	return defects, file.Err()
}

// quote puts a name from the file in backticks, without what could disturb a terminal.
func quote(name string) string {
	const longest = 200
	if len(name) > longest {
		name = name[:longest] + "..."
	}
	escaped := fmt.Sprintf("%q", name)
	return "`" + strings.ReplaceAll(escaped[1:len(escaped)-1], "`", "'") + "`"
}

// andMore shortens a list to its first item.
func andMore(items []string) string {
	if len(items) == 1 {
		return items[0]
	}
	return fmt.Sprintf("%s, and %d more", items[0], len(items)-1)
}
