package elffile

import "debug/elf"

// Function is a function's symbol.
type Function struct {
	Name    string
	Address uint64
	// Source is the file that a static function was compiled from, if the table says.
	Source string
}

type symbol struct {
	name    uint32
	info    uint8
	section elf.SectionIndex
	value   uint64
}

// SymbolSize is the size of one entry of a symbol table.
func (f *File) SymbolSize() uint64 { return f.bySize(elf.Sym32Size, elf.Sym64Size) }

func (f *File) parseSymbol(entry []byte) symbol {
	in := f.fields(entry)
	s := symbol{name: in.u32()}
	if f.Class == elf.ELFCLASS32 {
		s.value = in.word()
		in.skip(4) // size
	}
	s.info = in.u8()
	in.skip(1) // visibility
	s.section = elf.SectionIndex(in.u16())
	if f.Class == elf.ELFCLASS64 {
		s.value = in.word()
	}
	return s
}

// Functions returns the defined functions: all of them, or in a stripped file the exported ones.
func (f *File) Functions() []Function {
	table, ok := f.Section(elf.SHT_SYMTAB)
	if !ok {
		table, _ = f.Section(elf.SHT_DYNSYM)
	}
	names := f.stringTable(table.Link)
	var functions []Function
	source := ""
	for entry := range records(f.Bytes(table.Offset, table.Size), f.SymbolSize()) {
		s := f.parseSymbol(entry)
		switch kind := elf.ST_TYPE(s.info); {
		case kind == elf.STT_FILE:
			// Each object's local symbols follow the name of its source.
			source = stringAt(names, uint64(s.name))
		case kind == elf.STT_FUNC && s.section != elf.SHN_UNDEF:
			function := Function{Name: stringAt(names, uint64(s.name)), Address: s.value}
			if elf.ST_BIND(s.info) == elf.STB_LOCAL {
				function.Source = source
			}
			functions = append(functions, function)
		}
	}
	return functions
}
