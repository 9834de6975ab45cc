package elfcheck

import (
	"debug/elf"
	"fmt"

	"github.com/teardownlint/teardown/internal/elf/elffile"
)

const (
	truncatedReason = "it was probably truncated by an interrupted copy, download or write"
	truncatedAdvice = "Copy or build it again, and compare its size or checksum with the linker's output."
	nothingWorks    = "neither the loader nor gdb, nm or the linker can read it"
)

func badHeader(header *elffile.HeaderError) defect {
	d := defect{what: "has an ELF header that " + header.Problem, breaks: nothingWorks, reason: "its first bytes were probably overwritten", advice: editedAdvice}
	if header.Truncated {
		d.reason, d.advice = truncatedReason, truncatedAdvice
	}
	return d
}

// pastTheEnd gives one defect for everything that the headers place after the file's last byte.
func pastTheEnd(file *elffile.File) *defect {
	segments, sections := segmentsPastTheEnd(file), sectionsPastTheEnd(file)
	table := file.SectionTable
	tableIsCut := table.Count > 0 && !file.Holds(table.Offset, table.Bytes())
	if segments == nil && sections == nil && !tableIsCut {
		return nil
	}
	if segments == nil && tableIsCut {
		return blamePacker(file, defect{
			what:   fmt.Sprintf("has a section header table that reaches outside the file (%d entries at offset %d, in %d bytes)", table.Count, table.Offset, file.Size),
			breaks: toolsBreak,
			reason: "it was probably truncated, or shrunk by a tool that left the table's offset as it was",
			advice: truncatedAdvice,
		})
	}
	d := defect{
		what:   fmt.Sprintf("has contents past the end of its %d bytes (%s)", file.Size, andMore(append(segments, sections...))),
		breaks: "gdb, nm and the linker may reject it or read only a part",
		reason: truncatedReason,
		advice: truncatedAdvice,
	}
	if segments != nil {
		d.breaks = "loading it fails or crashes with SIGBUS, and " + d.breaks
	}
	// Linkers write the section table last: if that is whole, nothing was cut off.
	if table.Count > 0 && table.Offset+table.Bytes() == file.Size {
		d.reason, d.advice = editedReason+" and left a wrong offset or size in a header", editedAdvice
	}
	return &d
}

func segmentsPastTheEnd(file *elffile.File) []string {
	if table := file.SegmentTable; table.Count > 0 && !file.Holds(table.Offset, table.Bytes()) {
		return []string{"the program header table " + extent(table.Offset, table.Bytes())}
	}
	var problems []string
	for i, segment := range file.Segments {
		if segment.Type != elf.PT_NULL && segment.Filesz > 0 && !file.Holds(segment.Off, segment.Filesz) {
			problems = append(problems, fmt.Sprintf("segment %d %s", i, extent(segment.Off, segment.Filesz)))
		}
	}
	return problems
}

func segmentsAreInFile(file *elffile.File) bool { return segmentsPastTheEnd(file) == nil }

func sectionsPastTheEnd(file *elffile.File) []string {
	var problems []string
	for i, section := range file.Sections {
		if section.InFile() && !file.Holds(section.Offset, section.Size) {
			problems = append(problems, sectionName(file, i)+" "+extent(section.Offset, section.Size))
		}
	}
	return problems
}

func extent(offset, size uint64) string {
	return fmt.Sprintf("needs %d bytes from offset %d", size, offset)
}
