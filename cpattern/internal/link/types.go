package link

import (
	"math/bits"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// maxTypeDepth bounds chains of typedefs and nested records, which broken code can make circular.
const maxTypeDepth = 12

// standardTypes are defined by a project only for a compiler that lacks them, whose sizes are others.
var standardTypes = hashKeys(map[bool]string{true: "size_t,int32_t,uint32_t"})

// Expand replaces typedef names, as far as the unit can see their definitions.
func (p *Program) Expand(from *Unit, t ir.Type) ir.Type {
	for range maxTypeDepth {
		if t.Kind != ir.Typedef || standardTypes[t.Base] {
			break
		}
		definition := findType(p, typedefs, typedefsOf, from, t.Base)
		if definition == nil {
			break
		}
		if definition.Type.Kind == ir.Typeof {
			return substitute(t, ir.Type{})
		}
		t = substitute(t, definition.Type)
	}
	return t
}

// substitute returns t with its base replaced by another type.
func substitute(t, base ir.Type) ir.Type {
	if t.Shape != 0 {
		base.Length = t.Length
	}
	base.Shape = t.Shape | base.Shape<<(2*Depth(t))
	base.Const = base.Const || t.Const
	return base
}

// Depth returns how many derivations the type has.
func Depth(t ir.Type) int { return (bits.Len32(t.Shape) + 1) / 2 }

// Record returns the definition of an expanded struct or union type, or nil.
func (p *Program) Record(from *Unit, t ir.Type) *ir.Record {
	if t.Kind != ir.Struct || t.Shape != 0 {
		return nil
	}
	return findType(p, records, recordsOf, from, t.Base)
}

// Member is a field, as found in a record.
type Member struct {
	Type ir.Type
	// Overlaid says that the field shares its storage with others, in a union.
	Overlaid bool
	// First says that the field starts the record.
	First bool
}

// Member finds a field, also inside anonymous members.
func (p *Program) Member(from *Unit, record *ir.Record, name ir.Name) (Member, bool) {
	return p.member(from, record, name, 0)
}

func (p *Program) member(from *Unit, record *ir.Record, name ir.Name, depth int) (Member, bool) {
	if record == nil || depth > maxTypeDepth {
		return Member{}, false
	}
	for i := range record.Fields {
		field := &record.Fields[i]
		if field.Name == name {
			return Member{Type: p.Expand(from, field.Type), Overlaid: record.Union, First: i == 0 || record.Union}, true
		}
		if field.Name == 0 {
			if found, ok := p.member(from, p.Record(from, p.Expand(from, field.Type)), name, depth+1); ok {
				found.First, found.Overlaid = found.First && i == 0, found.Overlaid || record.Union
				return found, true
			}
		}
	}
	return Member{}, false
}

// BasePath returns the first members that lead from the record outer to one of type inner, or nil.
func (p *Program) BasePath(from *Unit, outer, inner ir.Type) []ir.Name {
	var path []ir.Name
	for range maxTypeDepth {
		record := p.Record(from, outer)
		if record == nil || len(record.Fields) == 0 {
			break
		}
		if name := record.Fields[0].Name; name != 0 {
			path = append(path, name)
		}
		if outer = p.Expand(from, record.Fields[0].Type); Same(outer, inner) {
			return path
		}
	}
	return nil
}

// Same reports whether two expanded types are known to be one.
func Same(a, b ir.Type) bool {
	return a.Kind != ir.UnknownType && a.Kind == b.Kind && a.Base == b.Base && a.Shape == b.Shape
}

// scalarSizes are those of a 64-bit target.
var scalarSizes = hashKeys(map[int64]string{
	1: "char,signed char,unsigned char,_Bool,bool,int8_t,uint8_t,u_char,u_int8_t,__u8,__s8",
	2: "short,unsigned short,int16_t,uint16_t,u_short,u_int16_t,__u16,__s16,__le16,__be16",
	4: "int,unsigned int,float,int32_t,uint32_t,u_int,u_int32_t,__u32,__s32,__le32,__be32,pid_t,uid_t,gid_t,mode_t,socklen_t",
	8: "long,unsigned long,long long,unsigned long long,double,int64_t,uint64_t,u_long,u_int64_t,__u64,__s64,__le64,__be64," +
		"size_t,ssize_t,off_t,intptr_t,uintptr_t,ptrdiff_t,time_t",
})

var unsignedTypes = hashKeys(map[bool]string{
	true: "unsigned char,unsigned short,unsigned int,unsigned long,unsigned long long,size_t,uintptr_t," +
		"uint8_t,uint16_t,uint32_t,uint64_t,u_char,u_short,u_int,u_long,__u8,__u16,__u32,__u64",
})

var boolTypes = hashKeys(map[bool]string{true: "_Bool,bool,gboolean,BOOL"})

func hashKeys[V comparable](lists map[V]string) map[ir.Name]V {
	table := map[ir.Name]V{}
	for value, list := range lists {
		for name := range strings.SplitSeq(list, ",") {
			table[ir.Hash(name)] = value
		}
	}
	return table
}

// IsUnsigned reports whether an expanded type is an unsigned integer.
func IsUnsigned(t ir.Type) bool { return t.Shape == 0 && unsignedTypes[t.Base] }

// IsBool reports whether a type, expanded or not, is a truth value.
func IsBool(t ir.Type) bool { return t.Shape == 0 && boolTypes[t.Base] }

// IsNumber reports whether an expanded type is arithmetic.
func IsNumber(t ir.Type) bool {
	return t.Shape == 0 && (t.Kind == ir.Scalar || t.Kind == ir.Enum || scalarSizes[t.Base] != 0)
}

// Size estimates the size of an expanded type on a 64-bit target, without padding. It is 0 when unknown.
func (p *Program) Size(from *Unit, t ir.Type) int64 {
	budget := maxSizeFields
	return p.size(from, t, &budget)
}

// maxSizeFields bounds the work on one type, whose records can nest exponentially.
const maxSizeFields = 2000

func (p *Program) size(from *Unit, t ir.Type, budget *int) int64 {
	*budget--
	switch {
	case *budget < 0 || t.Outer() == ir.Func:
		return 0
	case t.Outer() == ir.Pointer:
		return 8
	case t.Outer() == ir.Array:
		return int64(t.Length) * p.size(from, t.Inner(), budget)
	case t.Kind == ir.Enum:
		return 4
	}
	record := p.Record(from, t)
	if record == nil {
		return scalarSizes[t.Base]
	}
	var total int64
	for _, field := range record.Fields {
		size := p.size(from, p.Expand(from, field.Type), budget)
		switch {
		case size == 0:
			return 0
		case record.Union:
			total = max(total, size)
		default:
			total += size
		}
	}
	return total
}
