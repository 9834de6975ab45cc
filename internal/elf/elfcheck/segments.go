package elfcheck

import (
	"debug/elf"
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/internal/elf/elffile"
)

func unreadableSegmentTable(file *elffile.File) *defect {
	table := file.SegmentTable
	if table.Count == 0 || table.EntrySize == table.WantEntrySize {
		return nil
	}
	return &defect{
		what:   fmt.Sprintf("has program headers that claim %d bytes each instead of %d", table.EntrySize, table.WantEntrySize),
		breaks: "loading it fails",
		reason: "its ELF header was probably overwritten",
		advice: editedAdvice,
	}
}

func misalignedSegments(file *elffile.File) *defect {
	const smallestPage = 4096
	var problems []string
	breaks := "loading it fails with glibc before 2.35, and on systems with larger pages"
	for i, segment := range file.Segments {
		if segment.Type != elf.PT_LOAD || segment.Filesz == 0 || segment.Align <= 1 || segment.Off%segment.Align == segment.Vaddr%segment.Align {
			continue
		}
		problems = append(problems, fmt.Sprintf("segment %d has offset %#x, address %#x and alignment %#x", i, segment.Off, segment.Vaddr, segment.Align))
		if segment.Off%smallestPage != segment.Vaddr%smallestPage {
			breaks = "loading it fails"
		}
	}
	if problems == nil {
		return nil
	}
	return &defect{
		what:   "has a load segment whose offset and address disagree in alignment (" + andMore(problems) + ")",
		breaks: breaks,
		reason: "running strip after patchelf is the usual cause",
		advice: "Strip first and run patchelf last, or set the run path when linking.",
	}
}

// strayHooks finds constructors and destructors that are not code.
func strayHooks(file *elffile.File) *defect {
	if file.Type != elf.ET_EXEC && file.Type != elf.ET_DYN || len(file.Segments) == 0 || file.HasFunctionDescriptors() {
		return nil
	}
	var problems []string
	breaks := "it crashes at exit or when it is unloaded"
	for _, list := range file.Hooks() {
		before := len(problems)
		if list.Unmapped {
			problems = append(problems, fmt.Sprintf("`%s` itself is not in a loaded segment", list.Name))
		}
		for i, hook := range list.Entries {
			if hook.Unknown || isCode(file, hook.Address) {
				continue
			}
			entry := "`" + list.Name + "`"
			if len(list.Entries) > 1 {
				entry = fmt.Sprintf("`%s[%d]`", list.Name, i)
			}
			problems = append(problems, fmt.Sprintf("%s is %#x", entry, hook.Address))
		}
		if len(problems) > before && list.Name != elffile.FiniArray && list.Name != elf.DT_FINI.String() {
			breaks = "it crashes while it is being loaded"
		}
	}
	// A packed file maps its real code only once it runs.
	if problems == nil || hasUPXMark(file) {
		return nil
	}
	return &defect{
		what:   "has an init or fini entry that points outside executable code (" + andMore(problems) + ")",
		breaks: breaks,
		reason: "either data was placed in that list, or a tool moved the code after linking",
		advice: "Look for variables placed in `.init_array` or `.fini_array`; otherwise check the file after each step that follows the link.",
	}
}

// isCode goes by the segments, and then by the sections, since an executable segment may also hold constants.
func isCode(file *elffile.File, address uint64) bool {
	return slices.ContainsFunc(file.Segments, func(segment elf.ProgHeader) bool {
		return segment.Type == elf.PT_LOAD && segment.Flags&elf.PF_X != 0 && address-segment.Vaddr < segment.Memsz
	}) && address != 0 && !slices.ContainsFunc(file.Sections, func(section elffile.Section) bool {
		isData := section.Flags&(elf.SHF_ALLOC|elf.SHF_EXECINSTR) == elf.SHF_ALLOC && section.InFile()
		return isData && file.Holds(section.Offset, section.Size) && address-section.Addr < section.Size
	})
}
