package elfcheck

import (
	"debug/elf"
	"fmt"

	"github.com/teardownlint/teardown/internal/elf/elffile"
)

const (
	toolsBreak   = "gdb, nm and the linker cannot read it, although it may still load"
	editedReason = "a tool probably rewrote it after linking"
	editedAdvice = "Find the step after the link that damages it, by checking the file after each one."
)

// garbageSectionTable finds a table that is in the file but holds something else.
func garbageSectionTable(file *elffile.File) *defect {
	table := file.SectionTable
	var evidence string
	switch {
	case table.Count == 0 || !file.Holds(table.Offset, table.Bytes()):
		return nil
	case table.EntrySize != table.WantEntrySize:
		evidence = fmt.Sprintf("its entries claim %d bytes each instead of %d", table.EntrySize, table.WantEntrySize)
	default:
		impossible := impossibleSections(file)
		if impossible*2 < len(file.Sections) {
			return nil
		}
		evidence = fmt.Sprintf("%d of its %d entries are impossible", impossible, len(file.Sections))
	}
	return blamePacker(file, defect{
		what:   "has garbage for a section header table (" + evidence + ")",
		breaks: toolsBreak,
		reason: "a packer or another tool probably moved its contents and left the table's offset pointing into other data",
		advice: editedAdvice,
	})
}

// impossibleSections counts the entries that no linker would write. A section that
// merely ends after the file does is not one: that is truncation.
func impossibleSections(file *elffile.File) int {
	count := 0
	for i, section := range file.Sections {
		// No real file is this large, so neither is a section of a truncated one.
		const absurdSize = 1 << 40
		switch {
		case i == 0:
			if !isEmpty(section) {
				count++
			}
		case section.Type == elf.SHT_NULL,
			section.Type > lastGenericSectionType && section.Type < elf.SHT_LOOS,
			section.InFile() && (section.Offset > absurdSize || section.Size > absurdSize || section.Offset == 0),
			badLink(file, section) != "" && section.Name == "":
			count++
		}
	}
	return count
}

// isEmpty allows for the size, link and info, which extended numbering uses in section 0.
func isEmpty(section elffile.Section) bool {
	return section.Type == elf.SHT_NULL && section.NameOffset == 0 && section.Offset == 0
}

func overwrittenFirstSection(file *elffile.File) *defect {
	if len(file.Sections) == 0 || isEmpty(file.Sections[0]) {
		return nil
	}
	return blamePacker(file, defect{
		what:   "has other data in the first entry of its section header table, which must be empty",
		breaks: "readelf, gdb and nm may warn about it or reject it",
		reason: "a tool such as patchelf probably grew the program headers over the start of the table",
		advice: editedAdvice,
	})
}

// The standard has assigned up to 20; the rest leaves it room.
const lastGenericSectionType elf.SectionType = 64

func badLinks(file *elffile.File) *defect {
	if len(file.Sections) == 0 {
		return nil
	}
	var problems []string
	if names := uint64(file.NameSection); names >= uint64(len(file.Sections)) {
		problems = append(problems, fmt.Sprintf("the section names are said to be in section %d of %d", names, len(file.Sections)))
	} else if names != 0 && file.Sections[names].Type != elf.SHT_STRTAB {
		problems = append(problems, fmt.Sprintf("the section names are said to be in section %d, which holds no strings", names))
	}
	for i, section := range file.Sections {
		if problem := badLink(file, section); i > 0 && problem != "" {
			problems = append(problems, sectionName(file, i)+" "+problem)
		}
	}
	if problems == nil {
		return nil
	}
	return blamePacker(file, defect{
		what:   "has out-of-range links in its section headers (" + andMore(problems) + ")",
		breaks: "gdb, nm and the linker may reject it or miss its symbols",
		reason: "a tool probably removed or reordered sections without renumbering the references to them",
		advice: editedAdvice,
	})
}

func badLink(file *elffile.File, section elffile.Section) string {
	// Solaris orders sections with these two values of sh_link.
	const before, after = 0xff00, 0xff01
	count := uint64(len(file.Sections))
	isOrdering := section.Flags&elf.SHF_LINK_ORDER != 0 && (section.Link == before || section.Link == after)
	infoIsSection := section.Type == elf.SHT_REL || section.Type == elf.SHT_RELA || section.Flags&elf.SHF_INFO_LINK != 0
	infoIsSymbol := section.Type == elf.SHT_SYMTAB || section.Type == elf.SHT_DYNSYM
	switch {
	case section.Type == elf.SHT_NULL:
		return ""
	case uint64(section.Link) >= count && !isOrdering:
		return fmt.Sprintf("has `sh_link` %d with only %d sections", section.Link, count)
	case infoIsSection && uint64(section.Info) >= count:
		return fmt.Sprintf("has `sh_info` %d with only %d sections", section.Info, count)
	case infoIsSymbol && uint64(section.Info) > section.Size/file.SymbolSize():
		return fmt.Sprintf("has `sh_info` %d with only %d symbols", section.Info, section.Size/file.SymbolSize())
	}
	return ""
}

func dynamicWithoutSection(file *elffile.File) *defect {
	segment, ok := file.Segment(elf.PT_DYNAMIC)
	if !ok || segment.Filesz == 0 || len(file.Sections) == 0 {
		return nil
	}
	what := "has a dynamic segment but no `.dynamic` section"
	if section, ok := file.Section(elf.SHT_DYNAMIC); ok {
		matches := section.Offset == segment.Off && section.Addr == segment.Vaddr
		if matches || !file.Holds(section.Offset, section.Size) {
			return nil
		}
		what = fmt.Sprintf("has a dynamic segment (offset %#x, address %#x) that does not match its `.dynamic` section (offset %#x, address %#x)",
			segment.Off, segment.Vaddr, section.Offset, section.Addr)
	}
	return blamePacker(file, defect{
		what:   what,
		breaks: "the linker and gdb do not see the name and the dependencies that the loader sees",
		reason: editedReason + " and updated only the program headers",
		advice: editedAdvice,
	})
}

func sectionName(file *elffile.File, index int) string {
	if name := file.Sections[index].Name; name != "" {
		return "section " + quote(name)
	}
	return fmt.Sprintf("section %d", index)
}
