package flow

import (
	exact "go/constant"
	"go/token"
	"go/types"
	"hash/fnv"
	"math"
	"strconv"

	"golang.org/x/tools/go/ssa"
)

// execute runs block from an instruction to the ends of all paths that go on from there.
func (r *run) execute(f *frame, block *ssa.BasicBlock, from int) {
	r.path.frame, r.path.block = f, block
	for i := from; i < len(block.Instrs); i++ {
		if r.steps++; r.steps > maxSteps {
			r.truncated = true
			return
		}
		instruction := block.Instrs[i]
		if f.info.standsAt.IsValid() {
			r.path.pos = f.info.standsAt
		} else if pos := instruction.Pos(); pos.IsValid() && (f.function.Synthetic == "" || f.function.Parent() != nil) {
			r.path.pos = pos
		}
		if len(r.path.unkept) > 0 {
			r.touchOperands(f, instruction)
		}
		switch instruction := instruction.(type) {
		case *ssa.Call:
			c := r.prepare(f, instruction)
			r.call(c, func(results []*term) {
				r.bind(f, instruction, r.pack(results))
				r.execute(f, block, i+1)
			})
			return
		case *ssa.RunDefers:
			r.runDefers(f, block, func() { r.execute(f, block, i+1) })
			return
		case *ssa.If:
			r.branch(f, block, instruction)
			return
		case *ssa.Jump:
			r.enter(f, block, block.Succs[0])
			return
		case *ssa.Return:
			r.path.pos = max(instruction.Pos(), r.path.pos)
			f.resume(r.values(f, instruction.Results))
			return
		case *ssa.Panic:
			return
		case ssa.Value:
			result := r.evaluate(f, instruction)
			if result == nil {
				return
			}
			r.bind(f, instruction, result)
		default:
			if !r.perform(f, instruction) {
				return
			}
		}
	}
}

func (r *run) pack(results []*term) *term {
	if len(results) == 1 {
		return results[0]
	}
	packed := r.newTerm(tuple, nil)
	packed.items = results
	return packed
}

func (r *run) values(f *frame, values []ssa.Value) []*term {
	terms := make([]*term, len(values))
	for i, value := range values {
		terms[i] = r.value(f, value)
	}
	return terms
}

func (r *run) value(f *frame, value ssa.Value) *term {
	switch value := value.(type) {
	case *ssa.Const:
		return r.literal(value)
	case *ssa.Global:
		if r.globals[value] == nil {
			variable := r.nonNil(global, value.Type())
			variable.name = value.Name()
			r.globals[value], r.touched = variable, append(r.touched, variable)
		}
		return r.globals[value]
	case *ssa.Function:
		function := r.nonNil(closure, value.Type())
		function.function = value
		return function
	}
	if slot, ok := f.info.slots[value]; ok && f.slots[slot] != nil {
		return f.slots[slot]
	}
	return r.unknown()
}

func (r *run) literal(c *ssa.Const) *term {
	if c.Value == nil {
		if is[*types.Struct](c.Type()) {
			zero := r.newTerm(opaque, c.Type())
			zero.zeroed = true
			return zero
		}
		return r.constant(0)
	}
	switch c.Value.Kind() {
	case exact.Bool:
		return r.boolean(exact.BoolVal(c.Value))
	case exact.Int:
		if value, ok := exact.Int64Val(c.Value); ok {
			return r.constant(value)
		}
	case exact.String:
		if text := exact.StringVal(c.Value); text != "" {
			hash := fnv.New64a()
			_, _ = hash.Write([]byte(text))
			return r.constant(int64(hash.Sum64()>>1) | math.MinInt64 | 1)
		}
		return r.constant(0)
	}
	return r.unknown()
}

// evaluate returns the value of an instruction, or nil if it panics on this path.
func (r *run) evaluate(f *frame, instruction ssa.Value) *term {
	switch v := instruction.(type) {
	case *ssa.Alloc:
		t := r.nonNil(allocation, v.Type())
		t.zeroed, t.name, t.pos = true, v.Comment, v.Pos()
		return t
	case *ssa.MakeChan, *ssa.MakeMap, *ssa.MakeSlice:
		t := r.nonNil(allocation, v.Type())
		t.pos = v.Pos()
		return t
	case *ssa.MakeClosure:
		t := r.nonNil(closure, v.Type())
		t.function, t.items = v.Fn.(*ssa.Function), r.values(f, v.Bindings)
		return t
	case *ssa.MakeInterface:
		return r.box(r.value(f, v.X), v.X.Type(), v.Type())
	case *ssa.ChangeInterface:
		return r.rebox(r.value(f, v.X), v.Type())
	case *ssa.ChangeType:
		return r.value(f, v.X)
	case *ssa.Convert:
		return r.convert(r.value(f, v.X), v)
	case *ssa.SliceToArrayPointer:
		return r.value(f, v.X)
	case *ssa.TypeAssert:
		return r.assertType(r.value(f, v.X), v)
	case *ssa.Extract:
		if whole := r.value(f, v.Tuple); whole.kind == tuple && v.Index < len(whole.items) {
			return whole.items[v.Index]
		} else if whole.received {
			return r.fromChannel()
		} else if whole.ofState {
			return r.fromState()
		}
	case *ssa.FieldAddr:
		return r.fieldAddress(r.value(f, v.X), v)
	case *ssa.Field:
		if fields, ok := v.X.Type().Underlying().(*types.Struct); ok {
			return r.loadTyped(r.member(r.value(f, v.X), fields.Field(v.Field).Name()), v.Type())
		}
	case *ssa.IndexAddr:
		return r.element(r.value(f, v.X), r.value(f, v.Index))
	case *ssa.Slice:
		return r.slice(f, v)
	case *ssa.UnOp:
		return r.unary(f, v)
	case *ssa.BinOp:
		return r.binary(v.Op, r.value(f, v.X), r.value(f, v.Y))
	case *ssa.Lookup:
		if r.value(f, v.X).ofState {
			return r.fromState()
		}
	case *ssa.Select:
		return r.choose(f, v)
	}
	return r.unknown()
}

func (r *run) fromState() *term {
	t := r.unknown()
	t.ofState = true
	return t
}

// perform runs an instruction that has no value, and reports whether the path goes on.
func (r *run) perform(f *frame, instruction ssa.Instruction) bool {
	switch v := instruction.(type) {
	case *ssa.Store:
		address, value := r.value(f, v.Addr), r.value(f, v.Val)
		r.access(address)
		if fields, ok := v.Val.Type().Underlying().(*types.Struct); ok {
			r.copyStruct(address, value, fields)
			r.effects.overwrote(address)
			return true
		}
		r.store(address, value)
		r.notePoison(address, value)
		r.storeRaw(address, value)
	case *ssa.MapUpdate:
		table := r.value(f, v.Map)
		for _, entry := range [...]ssa.Value{v.Key, v.Value} {
			if isReference(entry.Type()) {
				r.keep(table, r.value(f, entry))
				if table.root().kind == global {
					r.pin(r.value(f, entry))
				}
			}
		}
	case *ssa.Send:
		r.send(r.value(f, v.Chan), r.value(f, v.X))
		r.block()
	case *ssa.Defer:
		return r.postpone(f, v)
	case *ssa.Go:
		r.spawn(r.prepare(f, v), nil)
	}
	return true
}

func (r *run) box(value *term, concrete, as types.Type) *term {
	if _, generic := types.Unalias(concrete).(*types.TypeParam); generic {
		return value
	}
	t := r.nonNil(box, concrete)
	t.base, t.sealed = value, r.program.isSealed(as)
	return t
}

// rebox narrows an interface. The box matters only if it hides Close and Flush.
func (r *run) rebox(value *term, as types.Type) *term {
	if value.unbox().life.buffers == "" || !r.program.isSealed(as) {
		return value
	}
	t := r.nonNil(box, value.typ)
	t.base, t.sealed = value.unbox(), true
	return t
}

func (r *run) assertType(value *term, v *ssa.TypeAssert) *term {
	ok := r.unknown()
	if value.kind == box && !isInterface(value.typ) {
		if target, isInterface := v.AssertedType.Underlying().(*types.Interface); !isInterface {
			ok = r.boolean(types.Identical(value.typ, v.AssertedType))
		} else if types.Implements(value.typ, target) {
			ok = r.boolean(true)
		}
	}
	if value.plainError && !isInterface(v.AssertedType) {
		ok = r.boolean(false)
	}
	if isError(v.X.Type()) && ok.kind != constant {
		ok.implies = value
	}
	if !isInterface(v.AssertedType) {
		value = value.unbox()
	} else if value.sealed {
		value = r.box(value.base, value.typ, v.AssertedType)
	}
	if v.CommaOk {
		return r.pack([]*term{value, ok})
	}
	return value
}

func (r *run) convert(value *term, v *ssa.Convert) *term {
	from, to := v.X.Type(), v.Type()
	switch {
	case isBasic(to, types.IsString) || isBasic(from, types.IsString):
		r.access(value)
		return r.unknown()
	case isBasic(to, types.IsFloat):
		return r.unknown()
	case isUnsafePointer(from) && isBasic(to, types.IsInteger) && isGoMemory(value):
		address := r.nonNil(opaque, to)
		r.changeLife(address).rawOf = value.object()
		return address
	}
	return value
}

func (r *run) fieldAddress(object *term, v *ssa.FieldAddr) *term {
	fields, ok := structAt(v.X.Type())
	if !ok {
		return r.unknown()
	}
	field := fields.Field(v.Field)
	// A method promoted within the standard library, as from net.conn, acts on the whole handle.
	if field.Embedded() && !field.Exported() && is[*types.Struct](field.Type()) && r.program.isTabled(field.Pkg()) {
		return object
	}
	if !r.dereference(object, feedsClose(v, 0)) {
		return nil
	}
	if object = object.unbox(); object.kind != constant && (object.typ == nil || isInterface(object.typ) || isUnsafePointer(object.typ)) {
		object.typ = v.X.Type()
	}
	return r.member(object, field.Name())
}

func (r *run) element(array, index *term) *term {
	if index.kind == constant {
		return r.member(array, "["+strconv.FormatInt(index.value, 10)+"]")
	}
	r.forgetElements(array)
	address := r.derive(member, array, index)
	address.name, address.nonZero = "[i]", true
	return address
}

func (r *run) slice(f *frame, v *ssa.Slice) *term {
	whole := r.value(f, v.X)
	if v.Low == nil && v.High == nil || whole.kind == constant {
		return whole
	}
	part := r.newTerm(opaque, v.Type())
	if !isBasic(v.Type(), types.IsString) {
		// Writes through the part are not followed.
		r.forgetElements(whole)
		life := r.changeLife(part)
		life.wraps = whole
		if isBytes(v.Type()) {
			life.rawOf = r.ownerOf(whole)
		}
	}
	return part
}

func isBytes(t types.Type) bool {
	slice, ok := t.Underlying().(*types.Slice)
	return ok && isBasic(slice.Elem(), types.IsNumeric)
}

func (r *run) unary(f *frame, v *ssa.UnOp) *term {
	operand := r.value(f, v.X)
	switch v.Op {
	case token.MUL:
		if operand.kind != member && !r.dereference(operand, false) {
			return nil
		}
		r.access(operand)
		value := r.loadTyped(operand, v.Type())
		if operand.kind == global && isError(v.Type()) && value.kind == loaded && hasWord(operand.name, "err", "eof", "canceled", "exceeded") {
			value.nonZero = true
		}
		if operand.life.hook != nil && is[*types.Struct](v.Type()) && outlives(v) {
			r.changeLife(operand).copiedAt = r.path.pos
		}
		return value
	case token.NOT:
		return r.negate(operand)
	case token.ARROW:
		if operand.kind == loaded {
			r.wait(operand)
		}
		r.block()
		return r.fromChannel()
	}
	return r.unknown()
}

func (r *run) loadTyped(address *term, typ types.Type) *term {
	fields, ok := typ.Underlying().(*types.Struct)
	if !ok {
		return r.load(address)
	}
	value := r.newTerm(opaque, typ)
	r.copyStruct(value, address, fields)
	return value
}

func (r *run) choose(f *frame, v *ssa.Select) *term {
	for _, option := range v.States {
		if option.Send != nil {
			r.path.pos = option.Pos
			r.send(r.value(f, option.Chan), r.value(f, option.Send))
		}
	}
	chosen, loans := r.fromChannel(), r.path.loans
	if r.path.loans = nil; v.Blocking {
		r.block()
		r.abandon(loans, v, chosen)
	}
	results := r.fromChannel()
	results.kind, results.items = tuple, []*term{chosen}
	return results
}

func (r *run) fromChannel() *term {
	t := r.fromState()
	t.received = true
	return t
}

func (r *run) send(channel, value *term) {
	r.effects.Signals = true
	r.path.callee = "a send"
	r.use(channel, using{})
	r.giveAway(value)
	r.escape(value)
}
