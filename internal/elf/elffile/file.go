// Package elffile reads ELF files that may be damaged. debug/elf rejects those
// outright; this reader keeps whatever can be read, so that the damage can be explained.
// It never allocates more than the file's size for one table.
package elffile

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// ErrNotELF is returned for a file that lacks the magic number.
var ErrNotELF = errors.New("not an ELF file")

// HeaderError says why the file header, and so the rest, cannot be read.
type HeaderError struct {
	Truncated bool
	Problem   string
}

func (e *HeaderError) Error() string { return "the ELF header " + e.Problem }

// File is an ELF file of either class and byte order.
type File struct {
	Size    uint64
	Class   elf.Class
	Type    elf.Type
	Machine elf.Machine
	Flags   uint32

	SegmentTable Table
	SectionTable Table
	// NameSection is the index of the section that holds the sections' names.
	NameSection uint32

	// Segments and Sections are empty unless their table is readable.
	Segments []elf.ProgHeader
	Sections []Section

	reader  io.ReaderAt
	order   binary.ByteOrder
	readErr error
}

// Table is where the file header says that a table of headers is.
type Table struct {
	Offset, Count uint64
	// EntrySize is what the file claims, and WantEntrySize what its class requires.
	EntrySize, WantEntrySize uint64
}

// Bytes is the size that the table has with well-formed entries, or the largest number on overflow.
func (t Table) Bytes() uint64 {
	if t.Count > ^uint64(0)/t.WantEntrySize {
		return ^uint64(0)
	}
	return t.Count * t.WantEntrySize
}

// Section is a section header.
type Section struct {
	Name               string // empty when NameOffset leads nowhere
	NameOffset         uint32
	Type               elf.SectionType
	Flags              elf.SectionFlag
	Addr, Offset, Size uint64
	Link, Info         uint32
}

// InFile reports whether the section claims bytes of the file.
func (s Section) InFile() bool {
	return s.Type != elf.SHT_NULL && s.Type != elf.SHT_NOBITS && s.Size > 0
}

// Read reads the headers. Its error is ErrNotELF, a *HeaderError or a failure of the reader.
func Read(reader io.ReaderAt, size int64) (*File, error) {
	f := &File{reader: reader, Size: uint64(size)}
	err := f.readHeader()
	if err == nil {
		f.readExtendedCounts()
		f.readSegments()
		f.readSections()
	}
	if f.readErr != nil {
		return nil, f.readErr
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Err returns the first failure of the reader. After one, what was read is incomplete.
func (f *File) Err() error { return f.readErr }

// Holds reports whether the range lies inside the file.
func (f *File) Holds(offset, size uint64) bool {
	return offset <= f.Size && size <= f.Size-offset
}

// Bytes returns a range of the file, or nil if the file does not hold all of it.
func (f *File) Bytes(offset, size uint64) []byte {
	if size == 0 || !f.Holds(offset, size) {
		return nil
	}
	data := make([]byte, size)
	if n, err := f.reader.ReadAt(data, int64(offset)); n < len(data) {
		if f.readErr == nil {
			f.readErr = err
		}
		return nil
	}
	return data
}

// bySize picks the value for the file's class.
func (f *File) bySize(if32, if64 uint64) uint64 {
	if f.Class == elf.ELFCLASS32 {
		return if32
	}
	return if64
}

func (f *File) wordSize() uint64 { return f.bySize(4, 8) }

func (f *File) readHeader() error {
	ident := f.Bytes(0, min(elf.EI_NIDENT, f.Size))
	if !bytes.HasPrefix(ident, []byte(elf.ELFMAG)) {
		return ErrNotELF
	}
	truncated := &HeaderError{Truncated: true, Problem: fmt.Sprintf("is cut off after %d bytes", f.Size)}
	if len(ident) < elf.EI_NIDENT {
		return truncated
	}
	f.Class = elf.Class(ident[elf.EI_CLASS])
	if f.Class != elf.ELFCLASS32 && f.Class != elf.ELFCLASS64 {
		return &HeaderError{Problem: fmt.Sprintf("has class %d, which is neither 32 nor 64 bits", ident[elf.EI_CLASS])}
	}
	switch elf.Data(ident[elf.EI_DATA]) {
	case elf.ELFDATA2LSB:
		f.order = binary.LittleEndian
	case elf.ELFDATA2MSB:
		f.order = binary.BigEndian
	default:
		return &HeaderError{Problem: fmt.Sprintf("has byte order %d, which is neither little nor big endian", ident[elf.EI_DATA])}
	}
	header := f.Bytes(0, f.bySize(52, 64))
	if header == nil {
		return truncated
	}
	in := f.fields(header[elf.EI_NIDENT:])
	f.Type, f.Machine = elf.Type(in.u16()), elf.Machine(in.u16())
	in.skip(4 + f.wordSize()) // version, entry point
	f.SegmentTable = Table{Offset: in.word(), WantEntrySize: f.bySize(32, 56)}
	f.SectionTable = Table{Offset: in.word(), WantEntrySize: f.bySize(40, 64)}
	f.Flags = in.u32()
	in.skip(2) // size of this header
	f.SegmentTable.EntrySize, f.SegmentTable.Count = uint64(in.u16()), uint64(in.u16())
	f.SectionTable.EntrySize, f.SectionTable.Count = uint64(in.u16()), uint64(in.u16())
	f.NameSection = uint32(in.u16())
	return nil
}

// readExtendedCounts takes from section 0 the numbers that do not fit the header's 16 bits.
func (f *File) readExtendedCounts() {
	const manySegments = 0xffff // PN_XNUM
	if f.SectionTable.Offset == 0 {
		f.SectionTable.Count = 0
		return
	}
	entry := f.Bytes(f.SectionTable.Offset, f.SectionTable.WantEntrySize)
	if entry == nil {
		// A table that is announced has at least this entry.
		f.SectionTable.Count = max(f.SectionTable.Count, 1)
		return
	}
	first := f.parseSection(entry)
	if f.SectionTable.Count == 0 {
		f.SectionTable.Count = 1
		if first.Type == elf.SHT_NULL {
			f.SectionTable.Count = max(first.Size, 1)
		}
	}
	if f.NameSection == uint32(elf.SHN_XINDEX) {
		f.NameSection = first.Link
	}
	if f.SegmentTable.Count == manySegments && first.Type == elf.SHT_NULL && first.Info != 0 {
		f.SegmentTable.Count = uint64(first.Info)
	}
}

func (f *File) tableBytes(table Table) []byte {
	if table.EntrySize != table.WantEntrySize {
		return nil
	}
	return f.Bytes(table.Offset, table.Bytes())
}

func (f *File) readSegments() {
	for entry := range records(f.tableBytes(f.SegmentTable), f.SegmentTable.WantEntrySize) {
		in := f.fields(entry)
		segment := elf.ProgHeader{Type: elf.ProgType(in.u32())}
		if f.Class == elf.ELFCLASS64 {
			segment.Flags = elf.ProgFlag(in.u32())
		}
		segment.Off, segment.Vaddr, segment.Paddr = in.word(), in.word(), in.word()
		segment.Filesz, segment.Memsz = in.word(), in.word()
		if f.Class == elf.ELFCLASS32 {
			segment.Flags = elf.ProgFlag(in.u32())
		}
		segment.Align = in.word()
		f.Segments = append(f.Segments, segment)
	}
}

func (f *File) readSections() {
	for entry := range records(f.tableBytes(f.SectionTable), f.SectionTable.WantEntrySize) {
		f.Sections = append(f.Sections, f.parseSection(entry))
	}
	names := f.stringTable(f.NameSection)
	for i := range f.Sections {
		f.Sections[i].Name = stringAt(names, uint64(f.Sections[i].NameOffset))
	}
}

func (f *File) parseSection(entry []byte) Section {
	in := f.fields(entry)
	return Section{
		NameOffset: in.u32(),
		Type:       elf.SectionType(in.u32()),
		Flags:      elf.SectionFlag(in.word()),
		Addr:       in.word(),
		Offset:     in.word(),
		Size:       in.word(),
		Link:       in.u32(),
		Info:       in.u32(),
	}
}

// Section returns the first section of a type.
func (f *File) Section(kind elf.SectionType) (Section, bool) {
	for _, section := range f.Sections {
		if section.Type == kind {
			return section, true
		}
	}
	return Section{}, false
}

// Segment returns the first segment of a type.
func (f *File) Segment(kind elf.ProgType) (elf.ProgHeader, bool) {
	for _, segment := range f.Segments {
		if segment.Type == kind {
			return segment, true
		}
	}
	return elf.ProgHeader{}, false
}

// IsDebugFile reports whether this is debug information split from a program:
// it keeps the program's headers, but none of the code that they describe.
func (f *File) IsDebugFile() bool {
	hollow := false
	for _, section := range f.Sections {
		if section.Flags&elf.SHF_ALLOC == 0 || section.Type == elf.SHT_NOTE {
			continue
		}
		if section.InFile() && (section.Flags&elf.SHF_EXECINSTR != 0 || section.Type == elf.SHT_DYNSYM) {
			return false
		}
		hollow = hollow || section.Type == elf.SHT_NOBITS && section.Flags&elf.SHF_WRITE == 0
	}
	return hollow
}

// HasFunctionDescriptors reports whether a function pointer holds the address of data rather than code.
func (f *File) HasFunctionDescriptors() bool {
	const ppc64ABIMask, ppc64ELFv2 = 3, 2
	switch f.Machine {
	case elf.EM_PPC64:
		return f.Flags&ppc64ABIMask != ppc64ELFv2
	case elf.EM_IA_64, elf.EM_PARISC:
		return true
	}
	return false
}
