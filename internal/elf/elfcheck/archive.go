package elfcheck

import (
	"archive/zip"
	"bytes"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io"

	"github.com/teardownlint/teardown/internal/finding"
)

const zipMagic = "PK\x03\x04"

// limits bound the bytes that are unpacked, into memory, from one archive.
type limits struct {
	member, total uint64
}

// The largest libraries in wheels, with GPU kernels, are a little over 1 GiB.
var defaultLimits = limits{member: 2 << 30, total: 8 << 30}

// analyzeArchive checks the members that start with the ELF magic, whatever their names.
func analyzeArchive(ctx context.Context, reader io.ReaderAt, size int64, path string, left limits, report *finding.Report) error {
	archive, err := zip.NewReader(reader, size)
	// Names are only printed, so one that leads out of the archive does no harm.
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return fmt.Errorf("neither an ELF file nor a readable zip archive: %w", err)
	}
	seenBefore := report.Files + len(report.Skips)
	for _, member := range archive.File {
		if err := ctx.Err(); err != nil {
			return err
		}
		data, err := unpackELF(member, &left)
		if err == nil && data != nil {
			err = analyzeELF(bytes.NewReader(data), int64(len(data)), path, member.Name, report)
		}
		if err != nil {
			report.Skips = append(report.Skips, finding.Skip{
				Kind:     finding.SkippedFile,
				Location: finding.Location{File: path},
				Reason:   fmt.Sprintf("%s: %v", quote(member.Name), err),
			})
		}
	}
	if report.Files+len(report.Skips) == seenBefore {
		return errors.New("the archive holds no ELF file")
	}
	return nil
}

// unpackELF returns nil for a member that is not an ELF file.
func unpackELF(member *zip.File, left *limits) ([]byte, error) {
	const encrypted = 1 // a bit of the general-purpose flags
	size := member.UncompressedSize64
	if size < uint64(len(elf.ELFMAG)) || member.FileInfo().IsDir() {
		return nil, nil
	}
	if member.Flags&encrypted != 0 {
		return nil, errors.New("it is encrypted")
	}
	content, err := member.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	magic := make([]byte, len(elf.ELFMAG))
	if _, err := io.ReadFull(content, magic); err != nil || string(magic) != elf.ELFMAG {
		return nil, err
	}
	if size > left.member {
		return nil, fmt.Errorf("its %d bytes are over the limit of %d for one member", size, left.member)
	}
	if size > left.total {
		return nil, errors.New("the limit for all the members of one archive is used up")
	}
	left.total -= size
	data := make([]byte, size)
	if _, err := io.ReadFull(content, data[copy(data, magic):]); err != nil {
		return nil, err
	}
	// The checksum is only compared at the end of the stream.
	if _, err := io.Copy(io.Discard, content); err != nil {
		return nil, err
	}
	return data, nil
}
