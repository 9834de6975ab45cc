package shape

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// ReusedFields returns the slices in a pooled struct that its next user will write over:
// those that the package cuts to length 0 somewhere and never fills with an argument, or else its only field.
func (p *Package) ReusedFields(pointer types.Type) []string {
	fields, ok := StructAt(pointer)
	if !ok {
		return nil
	}
	if fields.NumFields() == 1 && IsBytes(fields.Field(0).Type()) {
		return []string{fields.Field(0).Name()}
	}
	if p.reused == nil {
		p.reused = map[string][]string{}
		for _, function := range p.Functions {
			EachInstruction(function, p.noteReuse)
		}
		for _, function := range p.Functions {
			EachInstruction(function, p.noteReplacement)
		}
	}
	return p.reused[TypeKey(pointer)]
}

func (p *Package) noteReuse(instruction ssa.Instruction) {
	cut, ok := instruction.(*ssa.Slice)
	if !ok || cut.Max != nil {
		return
	}
	length, isConstant := cut.High.(*ssa.Const)
	load, isLoad := cut.X.(*ssa.UnOp)
	if !isConstant || !isLoad || length.Int64() != 0 {
		return
	}
	if address, ok := load.X.(*ssa.FieldAddr); ok {
		fields, known := StructAt(address.X.Type())
		if key := TypeKey(address.X.Type()); known && key != "" && !slices.Contains(p.reused[key], fields.Field(address.Field).Name()) {
			p.reused[key] = append(p.reused[key], fields.Field(address.Field).Name())
		}
	}
}

// noteReplacement is for a field into which each user puts a buffer of its own.
func (p *Package) noteReplacement(instruction ssa.Instruction) {
	store, ok := instruction.(*ssa.Store)
	if !ok {
		return
	}
	_, isArgument := store.Val.(*ssa.Parameter)
	if address, ok := store.Addr.(*ssa.FieldAddr); ok && isArgument {
		_, isNew := address.X.(*ssa.Alloc)
		if fields, known := StructAt(address.X.Type()); known && !isNew {
			key := TypeKey(address.X.Type())
			p.reused[key] = slices.DeleteFunc(p.reused[key], func(name string) bool { return name == fields.Field(address.Field).Name() })
		}
	}
}

// OnlyTestsSizes reports whether a function branches on nothing but nil and the capacity of buffers,
// as one does that gives a buffer to a pool unless it has grown too large. Its callers cannot count on that.
func OnlyTestsSizes(function *ssa.Function) bool {
	isSizeOrNil := func(value ssa.Value) bool {
		switch value := value.(type) {
		case *ssa.Const:
			return value.IsNil() && !IsError(value.Type())
		case *ssa.Call:
			name := CalleeName(value.Common())
			return name == "cap" || name == "Cap" || name == "Len"
		}
		return false
	}
	// One that gives a buffer back to its caller may give the same one.
	if function.Signature.Results().Len() > 0 {
		return false
	}
	for _, block := range function.Blocks {
		if test, ok := block.Instrs[len(block.Instrs)-1].(*ssa.If); ok {
			comparison, ok := test.Cond.(*ssa.BinOp)
			if !ok || !isSizeOrNil(comparison.X) && !isSizeOrNil(comparison.Y) {
				return false
			}
			// Only a parameter's own nil says that there is nothing to give back.
			if constant, ok := comparison.Y.(*ssa.Const); ok && constant.IsNil() && !slices.ContainsFunc(function.Params, func(p *ssa.Parameter) bool { return p == comparison.X }) {
				return false
			}
		}
	}
	return true
}
