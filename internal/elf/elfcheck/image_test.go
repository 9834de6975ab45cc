//go:build linux

package elfcheck

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// image is a sound ELF file that a test damages. It locates fields with debug/elf,
// so that the tests do not depend on the reader that they test.
type image struct {
	data []byte
	file *elf.File
}

// field is a member of a header: its offset and size for 32 bits, then for 64.
type field [4]uint64

var (
	ePhoff     = field{28, 4, 32, 8}
	eShoff     = field{32, 4, 40, 8}
	ePhentsize = field{42, 2, 54, 2}
	ePhnum     = field{44, 2, 56, 2}
	eShentsize = field{46, 2, 58, 2}
	eShnum     = field{48, 2, 60, 2}
	eShstrndx  = field{50, 2, 62, 2}
	shType     = field{4, 4, 4, 4}
	shOffset   = field{16, 4, 24, 8}
	shSize     = field{20, 4, 32, 8}
	shLink     = field{24, 4, 40, 4}
	shInfo     = field{28, 4, 44, 4}
	pOffset    = field{4, 4, 8, 8}
	pFilesz    = field{16, 4, 32, 8}
	word0      = field{0, 4, 0, 8}
	word1      = field{4, 4, 8, 8}
	word2      = field{8, 4, 16, 8}
)

func newImage(t testing.TB, data []byte) *image {
	t.Helper()
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return &image{slices.Clone(data), file}
}

func (m *image) bytesOf(base uint64, f field) []byte {
	if m.file.Class == elf.ELFCLASS32 {
		return m.data[base+f[0]:][:f[1]]
	}
	return m.data[base+f[2]:][:f[3]]
}

func (m *image) get(base uint64, f field) uint64 {
	var wide [8]byte
	stored := m.bytesOf(base, f)
	copy(wide[:], stored)
	if m.file.Data == elf.ELFDATA2MSB {
		slices.Reverse(wide[:len(stored)])
	}
	return binary.LittleEndian.Uint64(wide[:])
}

func (m *image) set(base uint64, f field, value uint64) {
	stored := m.bytesOf(base, f)
	copy(stored, binary.LittleEndian.AppendUint64(nil, value))
	if m.file.Data == elf.ELFDATA2MSB {
		slices.Reverse(stored)
	}
}

// section returns the offset of a section's header.
func (m *image) section(name string) uint64 {
	index := slices.IndexFunc(m.file.Sections, func(s *elf.Section) bool { return s.Name == name })
	if index < 0 {
		panic("no section " + name)
	}
	return m.get(0, eShoff) + uint64(index)*m.get(0, eShentsize)
}

// code returns the offset of the executable segment's header.
func (m *image) code() uint64 {
	index := slices.IndexFunc(m.file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_LOAD && p.Flags&elf.PF_X != 0 })
	return m.get(0, ePhoff) + uint64(index)*m.get(0, ePhentsize)
}

func (m *image) wordSize() uint64 { return uint64(len(m.bytesOf(0, word0))) }

// setHook changes the first entry of an array, in place and in its relocation.
func (m *image) setHook(array string, address uint64) {
	section := m.file.Section(array)
	m.set(section.Offset, word0, address)
	if rela := m.file.Section(".rela.dyn"); rela != nil {
		for at := rela.Offset; at < rela.Offset+rela.Size; at += 3 * m.wordSize() {
			if m.get(at, word0) == section.Addr {
				m.set(at, word2, address)
			}
		}
	}
}

func (m *image) setDynamic(tag elf.DynTag, value uint64) {
	at := m.file.Section(".dynamic").Offset
	for m.get(at, word0) != uint64(tag) {
		at += 2 * m.wordSize()
	}
	m.set(at, word1, value)
}

const librarySource = `
const char banner[] = "constants are not code";
static int ready;
__attribute__((constructor)) static void start(void) { ready = 1; }
__attribute__((destructor)) static void stop(void) { ready = 0; }
__attribute__((destructor)) void exported_stop(void) { ready = -1; }
int main(void) { return ready - 1; }
`

func run(t testing.TB, dir, program string, args ...string) {
	t.Helper()
	command := exec.Command(program, args...)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, output)
	}
}

func writeFile(t testing.TB, path string, data []byte) string {
	t.Helper()
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func compile(t testing.TB, source string, flags ...string) []byte {
	t.Helper()
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "lib.c"), []byte(source))
	run(t, dir, "cc", append([]string{"-o", "out", "lib.c"}, flags...)...)
	return readFile(t, filepath.Join(dir, "out"))
}

// bigEndianLibrary lays out a small library by hand, since the host's compiler makes none.
// Each section's address is its offset.
func bigEndianLibrary(class elf.Class) []byte {
	const sectionTable, names, code, data = 0x3000, 0x2800, 0x1000, 0x2000
	m := &image{make([]byte, 0x4000), &elf.File{FileHeader: elf.FileHeader{Class: class, Data: elf.ELFDATA2MSB}}}
	word := m.wordSize()
	segmentSize, sectionSize := 8+6*word, 16+6*word
	copy(m.data, append([]byte(elf.ELFMAG), byte(class), byte(elf.ELFDATA2MSB), 1))
	m.set(0, field{16, 2, 16, 2}, uint64(elf.ET_DYN))
	m.set(0, field{18, 2, 18, 2}, uint64(elf.EM_S390))
	m.set(0, field{20, 4, 20, 4}, 1)
	m.set(0, ePhoff, 64)
	m.set(0, ePhentsize, segmentSize)
	m.set(0, eShoff, sectionTable)
	m.set(0, eShentsize, sectionSize)

	for i, p := range []elf.ProgHeader{
		{Type: elf.PT_LOAD, Flags: elf.PF_R, Off: 0, Filesz: 0x800, Align: 0x1000},
		{Type: elf.PT_LOAD, Flags: elf.PF_X, Off: code, Filesz: 0x400, Align: 0x1000},
		{Type: elf.PT_LOAD, Flags: elf.PF_W, Off: data, Filesz: 0x400, Align: 0x1000},
		{Type: elf.PT_DYNAMIC, Flags: elf.PF_W, Off: data + 0x100, Filesz: 0x100, Align: word},
	} {
		at := 64 + uint64(i)*segmentSize
		for f, value := range map[field]uint64{
			{0, 4, 0, 4}: uint64(p.Type), {24, 4, 4, 4}: uint64(p.Flags), {28, 4, 48, 8}: p.Align,
			pOffset: p.Off, {8, 4, 16, 8}: p.Off, pFilesz: p.Filesz, {20, 4, 40, 8}: p.Filesz,
		} {
			m.set(at, f, value)
		}
		m.set(0, ePhnum, uint64(i+1))
	}

	nameAt := uint64(1)
	for i, s := range []elf.SectionHeader{
		{Name: ".rela.dyn", Type: elf.SHT_RELA, Flags: elf.SHF_ALLOC, Offset: 0x400, Size: 6 * word},
		{Name: ".rodata", Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC, Offset: 0x600, Size: 0x100},
		{Name: ".text", Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC | elf.SHF_EXECINSTR, Offset: code, Size: 0x400},
		{Name: ".init_array", Type: elf.SHT_INIT_ARRAY, Flags: elf.SHF_ALLOC, Offset: data, Size: word},
		{Name: ".fini_array", Type: elf.SHT_FINI_ARRAY, Flags: elf.SHF_ALLOC, Offset: data + word, Size: word},
		{Name: ".dynamic", Type: elf.SHT_DYNAMIC, Flags: elf.SHF_ALLOC, Offset: data + 0x100, Size: 0x100},
		{Name: ".shstrtab", Type: elf.SHT_STRTAB, Offset: names, Size: 0x100},
	} {
		at := sectionTable + uint64(i+1)*sectionSize
		for f, value := range map[field]uint64{
			{0, 4, 0, 4}: nameAt, shType: uint64(s.Type), {8, 4, 8, 8}: uint64(s.Flags),
			{12, 4, 16, 8}: s.Offset, shOffset: s.Offset, shSize: s.Size,
		} {
			m.set(at, f, value)
		}
		nameAt += uint64(copy(m.data[names+nameAt:], s.Name)) + 1
		m.set(0, eShnum, uint64(i+2))
		m.set(0, eShstrndx, uint64(i+1))
	}

	putWords := func(at uint64, words ...uint64) {
		for i, value := range words {
			m.set(at+uint64(i)*word, word0, value)
		}
	}
	relative := uint64(elf.R_390_RELATIVE)
	putWords(0x400, data, relative, code, data+word, relative, code+0x10)
	putWords(data+0x100, uint64(elf.DT_RELA), 0x400, uint64(elf.DT_RELASZ), 6*word,
		uint64(elf.DT_INIT_ARRAY), data, uint64(elf.DT_INIT_ARRAYSZ), word,
		uint64(elf.DT_FINI_ARRAY), data+word, uint64(elf.DT_FINI_ARRAYSZ), word)
	return m.data[:sectionTable+m.get(0, eShnum)*sectionSize]
}
