//go:build linux

package elfcheck

import (
	"bytes"
	"debug/elf"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/internal/finding"
)

func libraries(t testing.TB) map[string][]byte {
	all := map[string][]byte{
		"native":        compile(t, librarySource, "-shared", "-fPIC"),
		"big-endian-32": bigEndianLibrary(elf.ELFCLASS32),
		"big-endian-64": bigEndianLibrary(elf.ELFCLASS64),
	}
	if runtime.GOARCH == "amd64" {
		all["i386"] = compile(t, librarySource, "-shared", "-fPIC", "-m32", "-nostdlib")
	}
	return all
}

func messages(t *testing.T, data []byte) []string {
	t.Helper()
	var report finding.Report
	if err := analyzeELF(bytes.NewReader(data), int64(len(data)), "/lib.so", "lib.so", &report); err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, f := range report.Findings {
		texts = append(texts, f.Message)
	}
	return texts
}

func scramble(data []byte) {
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
}

// packLikeMXNet leaves what that wheel had: a table offset that leads into compressed
// data, where the first sh_link is the magic number of a copy of the ELF header.
func packLikeMXNet(m *image) {
	table := m.get(0, eShoff)
	scramble(m.data[table:])
	copy(m.bytesOf(table, shLink), elf.ELFMAG)
	m.data = append(m.data, "\x00\x00\x00\x00UPX!\r\x16\x08\n"...)
}

func useExtendedNumbering(m *image) {
	table := m.get(0, eShoff)
	m.set(table, shSize, m.get(0, eShnum))
	m.set(table, shLink, m.get(0, eShstrndx))
	m.set(table, shInfo, m.get(0, ePhnum))
	m.set(0, eShnum, 0)
	m.set(0, eShstrndx, uint64(elf.SHN_XINDEX))
	m.set(0, ePhnum, 0xffff)
}

func dropSectionTable(m *image) {
	m.data = m.data[:m.get(0, eShoff)]
	m.set(0, eShoff, 0)
	m.set(0, eShnum, 0)
	m.set(0, eShstrndx, 0)
}

// Each want is one finding; a * stands for any text.
var damages = []struct {
	name   string
	damage func(*image)
	want   []string
}{
	{"none", func(*image) {}, nil},
	{"no section table", dropSectionTable, nil},
	{"extended numbering", useExtendedNumbering, nil},
	{"data appended", func(m *image) { m.data = append(m.data, "UPX! is only a word here"...) }, nil},
	{"placeholder in array", func(m *image) { m.setHook(".init_array", ^uint64(0)) }, nil},

	{"MXNet", packLikeMXNet, []string{"garbage for a section header table*gdb*UPX"}},
	{"table is noise", func(m *image) { scramble(m.data[m.get(0, eShoff):]) }, []string{"garbage for a section header table*pointing into other data"}},
	{"table is zeros", func(m *image) { clear(m.data[m.get(0, eShoff):]) }, []string{"garbage for a section header table"}},
	{"table offset leads to other headers", func(m *image) { m.set(0, eShoff, 24) }, []string{"garbage for a section header table"}},
	{"first entry overwritten", func(m *image) {
		m.set(m.get(0, eShoff), shType, uint64(elf.SHT_DYNAMIC))
		m.set(m.get(0, eShoff), shOffset, 1<<30)
		m.set(m.get(0, eShoff), shSize, 208)
	}, []string{"first entry of its section header table*patchelf"}},
	{"section entry size", func(m *image) { m.set(0, eShentsize, 1) }, []string{"entries claim 1 bytes"}},
	{"table outside", func(m *image) { m.set(0, eShoff, 1<<30) }, []string{"section header table that reaches outside the file*gdb"}},
	{"table offset overflows", func(m *image) { m.set(0, eShoff, ^uint64(7)) }, []string{"reaches outside the file"}},
	{"extended count overflows", func(m *image) {
		useExtendedNumbering(m)
		m.set(m.get(0, eShoff), shSize, ^uint64(0))
	}, []string{"reaches outside the file"}},

	{"link", func(m *image) { m.set(m.section(".dynamic"), shLink, 999) }, []string{"out-of-range links*`.dynamic` has `sh_link` 999"}},
	{"info", func(m *image) {
		m.set(m.section(".rodata"), shType, uint64(elf.SHT_RELA))
		m.set(m.section(".rodata"), shInfo, 999)
	}, []string{"`sh_info` 999"}},
	{"two links", func(m *image) {
		m.set(m.section(".dynamic"), shLink, 999)
		m.set(m.section(".text"), shLink, 999)
	}, []string{"out-of-range links*and 1 more"}},
	{"link under extended numbering", func(m *image) {
		m.set(m.section(".dynamic"), shLink, 999)
		useExtendedNumbering(m)
	}, []string{"`.dynamic` has `sh_link` 999"}},
	{"name section", func(m *image) { m.set(0, eShstrndx, 999) }, []string{"names are said to be in section 999"}},

	{"last byte cut", func(m *image) { m.data = m.data[:len(m.data)-1] }, []string{"outside the file*truncated"}},
	{"cut in the code", func(m *image) { m.data = m.data[:m.file.Section(".text").Offset+1] }, []string{"past the end*segment*loading it fails*truncated"}},
	{"cut without section table", func(m *image) {
		dropSectionTable(m)
		m.data = m.data[:m.file.Section(".text").Offset+1]
	}, []string{"past the end*truncated"}},
	{"cut in the program headers", func(m *image) { m.data = m.data[:100] }, []string{"program header table*truncated"}},
	{"cut in the header", func(m *image) { m.data = m.data[:30] }, []string{"cut off after 30 bytes*truncated"}},
	{"section too large", func(m *image) { m.set(m.section(".text"), shSize, 1<<30) }, []string{"past the end*section `.text`*wrong offset or size"}},
	{"segment too large", func(m *image) { m.set(m.code(), pFilesz, 1<<30) }, []string{"past the end*segment*wrong offset or size"}},
	{"class", func(m *image) { m.data[elf.EI_CLASS] = 9 }, []string{"class 9"}},
	{"byte order", func(m *image) { m.data[elf.EI_DATA] = 0 }, []string{"byte order 0"}},
	{"segment entry size", func(m *image) { m.set(0, ePhentsize, 3) }, []string{"program headers that claim 3 bytes"}},

	{"no dynamic section", func(m *image) { m.set(m.section(".dynamic"), shType, uint64(elf.SHT_PROGBITS)) }, []string{"dynamic segment but no `.dynamic` section*linker"}},
	{"dynamic section elsewhere", func(m *image) { m.set(m.section(".dynamic"), shOffset, 0x200) }, []string{"does not match its `.dynamic` section"}},
	{"misaligned", func(m *image) { m.set(m.code(), pOffset, m.get(m.code(), pOffset)+8) }, []string{"disagree in alignment*loading it fails;*strip after patchelf"}},

	{"init entry in data", func(m *image) { m.setHook(".init_array", m.file.Section(".rodata").Addr) }, []string{"outside executable code*.init_array*being loaded"}},
	{"fini entry nowhere", func(m *image) { m.setHook(".fini_array", 0x7000000) }, []string{"outside executable code*.fini_array*0x7000000*at exit"}},
	{"fini entry null", func(m *image) { m.setHook(".fini_array", 0) }, []string{"outside executable code*is 0x0"}},
	{"fini array nowhere", func(m *image) { m.setDynamic(elf.DT_FINI_ARRAY, 0x7000000) }, []string{"`.fini_array` itself"}},
	{"fini entry without section table", func(m *image) {
		m.setHook(".fini_array", m.file.Section(".dynamic").Addr)
		dropSectionTable(m)
	}, []string{"outside executable code"}},

	{"two causes", func(m *image) {
		m.set(m.section(".text"), shLink, 999)
		m.setHook(".fini_array", 0x7000000)
	}, []string{"out-of-range links", "outside executable code"}},
}

func matches(text, pattern string) bool {
	for part := range strings.SplitSeq(pattern, "*") {
		var found bool
		if _, text, found = strings.Cut(text, part); !found {
			return false
		}
	}
	return true
}

func expect(t *testing.T, data []byte, want ...string) {
	t.Helper()
	got := messages(t, data)
	ok := len(got) == len(want)
	for i := 0; ok && i < len(want); i++ {
		ok = matches(got[i], want[i])
	}
	if !ok {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestEachCauseGivesOneFinding(t *testing.T) {
	for kind, library := range libraries(t) {
		for _, test := range damages {
			t.Run(kind+"/"+test.name, func(t *testing.T) {
				m := newImage(t, library)
				test.damage(m)
				expect(t, m.data, test.want...)
			})
		}
	}
}

func TestEveryTruncationGivesOneFinding(t *testing.T) {
	for kind, library := range libraries(t) {
		for size := len(elf.ELFMAG); size < len(library); size += 7 {
			if got := messages(t, library[:size]); len(got) != 1 || !strings.Contains(got[0], "truncated") {
				t.Fatalf("%s cut to %d bytes: %q", kind, size, got)
			}
		}
	}
}

func TestDataPlacedInAnArrayByTheSource(t *testing.T) {
	source := librarySource + `__attribute__((used, section(".fini_array"))) static const void *stray = banner;`
	for _, flags := range [][]string{{"-shared", "-fPIC"}, {"-no-pie"}, {"-static"}, {"-Wl,-z,noseparate-code"}} {
		expect(t, compile(t, source, flags...), "outside executable code*.fini_array")
	}
}

func TestDynamicInitEntry(t *testing.T) {
	m := newImage(t, compile(t, librarySource, "-shared", "-fPIC"))
	m.setDynamic(elf.DT_INIT, m.file.Section(".dynamic").Addr)
	expect(t, m.data, "`DT_INIT` is")
}

func TestSoundBuildsAreSilent(t *testing.T) {
	for _, flags := range [][]string{{"-c"}, {"-s"}, {"-no-pie"}, {"-static"}, {"-static-pie"}, {"-Wl,-z,noseparate-code"}, {"-Wl,-z,pack-relative-relocs"}} {
		expect(t, compile(t, librarySource, flags...))
	}
	imported := `void sync(void); __attribute__((used, section(".fini_array"))) static void (*hook)(void) = sync;`
	expect(t, compile(t, imported, "-shared", "-fPIC"))
}

func TestSeparateDebugFilesAreSilent(t *testing.T) {
	dir := t.TempDir()
	padded := librarySource + "const char large[1 << 20] = {1};"
	library := newImage(t, compile(t, padded, "-shared", "-fPIC", "-g"))
	writeFile(t, filepath.Join(dir, "lib.so"), library.data)
	run(t, dir, "objcopy", "--only-keep-debug", "lib.so", "lib.debug")
	debug := newImage(t, readFile(t, filepath.Join(dir, "lib.debug")))
	expect(t, debug.data)

	// elfutils keeps the program headers as they were, reaching past the end.
	copy(debug.data[debug.get(0, ePhoff):], library.data[library.get(0, ePhoff):][:library.get(0, ePhnum)*library.get(0, ePhentsize)])
	expect(t, debug.data)
}

func TestObjectWithMoreSectionsThanTheHeaderCanCount(t *testing.T) {
	var source strings.Builder
	for i := range 66000 {
		fmt.Fprintf(&source, ".section .s%d,\"a\"\n.byte 1\n", i)
	}
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "many.s"), []byte(source.String()))
	run(t, dir, "cc", "-c", "many.s")
	m := newImage(t, readFile(t, filepath.Join(dir, "many.o")))
	expect(t, m.data)
	m.set(m.get(0, eShoff)+65900*m.get(0, eShentsize), shLink, 70000)
	expect(t, m.data, "`sh_link` 70000 with only 660")
}
