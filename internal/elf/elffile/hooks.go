package elffile

import (
	"debug/elf"
	"slices"
)

// Hooks is a list of functions that the loader calls, at start-up or at exit.
type Hooks struct {
	Name string // DT_INIT, DT_FINI, .preinit_array, .init_array or .fini_array
	// Unmapped says that the list itself is not in the loaded part of the file.
	Unmapped bool
	Entries  []Hook
}

// FiniArray names the destructors' list, which the loader calls from its last entry to its first.
const FiniArray = ".fini_array"

// Hook is one entry, after relocation at a base of 0.
type Hook struct {
	Address uint64
	// Unknown is set for a function of another library, and for an entry that the loader skips.
	Unknown bool
}

// Android's compressed relocation tables, which are not decoded.
const (
	dtAndroidRel  elf.DynTag = 0x6000000f
	dtAndroidRela elf.DynTag = 0x60000011
)

// dynamic is the dynamic segment: the last value of each tag, and every needed library.
type dynamic struct {
	values map[elf.DynTag]uint64
	needed []uint64
}

// Hooks returns the lists that the file has. Like the loader, it goes by the dynamic
// segment; a static program has only its sections.
func (f *File) Hooks() []Hooks {
	dyn := f.readDynamic()
	var lists []Hooks
	for _, tag := range []elf.DynTag{elf.DT_INIT, elf.DT_FINI} {
		if address := dyn.values[tag]; address != 0 {
			lists = append(lists, Hooks{Name: tag.String(), Entries: []Hook{{Address: address}}})
		}
	}
	slots := map[uint64]*Hook{}
	for _, array := range []struct {
		name          string
		address, size elf.DynTag
		section       elf.SectionType
	}{
		{".preinit_array", elf.DT_PREINIT_ARRAY, elf.DT_PREINIT_ARRAYSZ, elf.SHT_PREINIT_ARRAY},
		{".init_array", elf.DT_INIT_ARRAY, elf.DT_INIT_ARRAYSZ, elf.SHT_INIT_ARRAY},
		{FiniArray, elf.DT_FINI_ARRAY, elf.DT_FINI_ARRAYSZ, elf.SHT_FINI_ARRAY},
	} {
		address, size := dyn.values[array.address], dyn.values[array.size]
		if len(dyn.values) == 0 {
			section, _ := f.Section(array.section)
			address, size = section.Addr, section.Size
		}
		if size > 0 {
			lists = append(lists, f.readArray(array.name, address, size, slots))
		}
	}
	f.relocate(dyn, slots)
	f.markSkipped(dyn, slots)
	return lists
}

// readArray also records each entry in slots, under its own address.
func (f *File) readArray(name string, address, size uint64, slots map[uint64]*Hook) Hooks {
	data := f.loaded(address, size)
	list := Hooks{Name: name, Unmapped: data == nil, Entries: make([]Hook, uint64(len(data))/f.wordSize())}
	in := f.fields(data)
	for i := range list.Entries {
		list.Entries[i].Address = in.word()
		slots[address+uint64(i)*f.wordSize()] = &list.Entries[i]
	}
	return list
}

// loaded returns the bytes that are mapped at an address, or nil.
func (f *File) loaded(address, size uint64) []byte {
	for _, segment := range f.Segments {
		if start := address - segment.Vaddr; segment.Type == elf.PT_LOAD && start < segment.Filesz && size <= segment.Filesz-start {
			return f.Bytes(segment.Off+start, size)
		}
	}
	return nil
}

func (f *File) readDynamic() dynamic {
	dyn := dynamic{values: map[elf.DynTag]uint64{}}
	segment, _ := f.Segment(elf.PT_DYNAMIC)
	for entry := range records(f.loaded(segment.Vaddr, segment.Filesz), 2*f.wordSize()) {
		in := f.fields(entry)
		tag, value := elf.DynTag(in.word()), in.word()
		if tag == elf.DT_NULL {
			break
		}
		if tag == elf.DT_NEEDED {
			dyn.needed = append(dyn.needed, value)
		}
		dyn.values[tag] = value
	}
	return dyn
}

// relocate applies the relocations of the slots. Packed relative relocations (DT_RELR)
// need nothing: their addend is the slot's content.
func (f *File) relocate(dyn dynamic, slots map[uint64]*Hook) {
	if len(slots) == 0 {
		return
	}
	for _, table := range []struct {
		address, size elf.DynTag
		words         uint64
	}{{elf.DT_REL, elf.DT_RELSZ, 2}, {elf.DT_RELA, elf.DT_RELASZ, 3}} {
		for entry := range records(f.loaded(dyn.values[table.address], dyn.values[table.size]), table.words*f.wordSize()) {
			in := f.fields(entry)
			hook := slots[in.word()]
			if hook == nil {
				continue
			}
			symbolIndex, isNone := f.relocationInfo(&in)
			if isNone {
				continue
			}
			if table.address == elf.DT_RELA {
				hook.Address = in.word()
			}
			if symbolIndex != 0 {
				f.addSymbol(hook, dyn.values[elf.DT_SYMTAB]+symbolIndex*f.SymbolSize())
			}
		}
	}
}

// relocationInfo decodes r_info. The type matters little: whatever fills a pointer
// adds either the base or a symbol to its addend.
func (f *File) relocationInfo(in *fields) (symbolIndex uint64, isNone bool) {
	if f.Class == elf.ELFCLASS32 {
		info := in.u32()
		return uint64(elf.R_SYM32(info)), elf.R_TYPE32(info) == 0
	}
	if f.Machine == elf.EM_MIPS {
		// MIPS64 puts the symbol first in both byte orders.
		return uint64(in.u32()), in.u32() == 0
	}
	info := in.word()
	return uint64(elf.R_SYM64(info)), elf.R_TYPE64(info) == 0
}

func (f *File) addSymbol(hook *Hook, symbolAddress uint64) {
	entry := f.loaded(symbolAddress, f.SymbolSize())
	if entry == nil {
		hook.Unknown = true
		return
	}
	s := f.parseSymbol(entry)
	hook.Address += s.value
	hook.Unknown = s.section == elf.SHN_UNDEF
}

// markSkipped marks the placeholders: -1, and 0 for Android's loader, which passes over it.
func (f *File) markSkipped(dyn dynamic, slots map[uint64]*Hook) {
	packed := dyn.values[dtAndroidRel] != 0 || dyn.values[dtAndroidRela] != 0
	const androidLibc = "libc.so\x00"
	android := packed || slices.ContainsFunc(dyn.needed, func(name uint64) bool {
		return string(f.loaded(dyn.values[elf.DT_STRTAB]+name, uint64(len(androidLibc)))) == androidLibc
	})
	for _, hook := range slots {
		if hook.Address == f.bySize(1<<32-1, 1<<64-1) || hook.Address == 0 && android {
			hook.Unknown = true
		}
	}
}
