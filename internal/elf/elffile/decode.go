package elffile

import (
	"debug/elf"
	"encoding/binary"
	"iter"
	"strings"
)

// fields decodes the members of one record in turn. The caller passes a whole record.
type fields struct {
	rest  []byte
	order binary.ByteOrder
	wide  bool
}

func (f *File) fields(record []byte) fields {
	return fields{record, f.order, f.Class == elf.ELFCLASS64}
}

func (in *fields) skip(size uint64) []byte {
	taken := in.rest[:size]
	in.rest = in.rest[size:]
	return taken
}

func (in *fields) u8() uint8   { return in.skip(1)[0] }
func (in *fields) u16() uint16 { return in.order.Uint16(in.skip(2)) }
func (in *fields) u32() uint32 { return in.order.Uint32(in.skip(4)) }

func (in *fields) word() uint64 {
	if in.wide {
		return in.order.Uint64(in.skip(8))
	}
	return uint64(in.u32())
}

// records yields the whole records in data.
func records(data []byte, size uint64) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := data; uint64(len(rest)) >= size && yield(rest[:size]); {
			rest = rest[size:]
		}
	}
}

// stringTable returns the text of a section of strings, or "" if that is not one.
func (f *File) stringTable(index uint32) string {
	if uint64(index) >= uint64(len(f.Sections)) || f.Sections[index].Type != elf.SHT_STRTAB {
		return ""
	}
	return string(f.Bytes(f.Sections[index].Offset, f.Sections[index].Size))
}

// maxName keeps a table without terminators from costing its whole size for every name.
const maxName = 4096

func stringAt(table string, offset uint64) string {
	if offset >= uint64(len(table)) {
		return ""
	}
	name, _, _ := strings.Cut(table[offset:min(offset+maxName, uint64(len(table)))], "\x00")
	return name
}
