package flow

import (
	"cmp"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/names"
)

// execute runs block from an instruction to the ends of all paths that go on from there.
func (w *Walker) execute(f *state.Frame, block *ssa.BasicBlock, from int) {
	w.Now.Frame, w.Now.Block = f, block
	for i := from; i < len(block.Instrs); i++ {
		if w.State.Steps++; w.State.Exhausted() {
			w.State.Truncated = true
			return
		}
		instruction := block.Instrs[i]
		if f.StandsAt.IsValid() {
			w.Now.Pos = f.StandsAt
		} else if f.Info.StandsAt.IsValid() {
			w.Now.Pos = f.Info.StandsAt
		} else if pos := instruction.Pos(); pos.IsValid() && (f.Function.Synthetic == "" || f.Function.Parent() != nil) {
			w.Now.Pos = pos
		}
		if len(w.Now.Unkept) > 0 {
			w.touchOperands(f, instruction)
		}
		switch instruction := instruction.(type) {
		case *ssa.Call:
			c := w.prepare(f, instruction)
			w.call(c, func(results []*state.Term) {
				w.State.Bind(f, instruction, w.State.Pack(results))
				w.execute(f, block, i+1)
			})
			return
		case *ssa.RunDefers:
			w.runDefers(f, block, func() { w.execute(f, block, i+1) })
			return
		case *ssa.If:
			w.branch(f, block, instruction)
			return
		case *ssa.Jump:
			w.enter(f, block, block.Succs[0])
			return
		case *ssa.Return:
			if !f.StandsAt.IsValid() {
				w.Now.Pos = max(instruction.Pos(), w.Now.Pos)
			}
			f.Resume(w.State.Values(f, instruction.Results))
			return
		case *ssa.Panic:
			return
		case ssa.Value:
			result := w.evaluate(f, instruction)
			if result == nil {
				return
			}
			w.State.Bind(f, instruction, result)
		default:
			if !w.perform(f, instruction) {
				return
			}
		}
	}
}

// evaluate returns the value of an instruction, or nil if it panics on this path.
func (w *Walker) evaluate(f *state.Frame, instruction ssa.Value) *state.Term {
	switch v := instruction.(type) {
	case *ssa.Alloc:
		t := w.State.NonNil(state.Allocation, v.Type())
		t.Zeroed, t.Name, t.Pos = true, v.Comment, v.Pos()
		return t
	case *ssa.MakeChan, *ssa.MakeMap, *ssa.MakeSlice:
		t := w.State.NonNil(state.Allocation, v.Type())
		t.Pos = v.Pos()
		return t
	case *ssa.MakeClosure:
		t := w.State.NonNil(state.Closure, v.Type())
		t.Function, t.Items = v.Fn.(*ssa.Function), w.State.Values(f, v.Bindings)
		if t.Function.Synthetic != "" && t.Function.Parent() != nil { // the body of a range loop, whose call has no position
			w.Now.Pos = cmp.Or(f.StandsAt, t.Function.Pos(), w.Now.Pos)
		}
		return t
	case *ssa.MakeInterface:
		return w.box(w.State.Value(f, v.X), v.X.Type(), v.Type())
	case *ssa.ChangeInterface:
		return w.rebox(w.State.Value(f, v.X), v.Type())
	case *ssa.ChangeType:
		return w.State.Value(f, v.X)
	case *ssa.Convert:
		return w.convert(w.State.Value(f, v.X), v)
	case *ssa.SliceToArrayPointer:
		return w.State.Value(f, v.X)
	case *ssa.TypeAssert:
		return w.assertType(w.State.Value(f, v.X), v)
	case *ssa.Extract:
		if whole := w.State.Value(f, v.Tuple); whole.Kind == state.Tuple && v.Index < len(whole.Items) {
			return whole.Items[v.Index]
		} else if whole.Received {
			return w.State.FromChannel()
		} else if whole.OfState {
			return w.State.FromState()
		}
	case *ssa.FieldAddr:
		return w.fieldAddress(w.State.Value(f, v.X), v)
	case *ssa.Field:
		if fields, ok := v.X.Type().Underlying().(*types.Struct); ok {
			return w.State.LoadTyped(w.State.Member(w.State.Value(f, v.X), fields.Field(v.Field).Name()), v.Type())
		}
	case *ssa.IndexAddr:
		list, index := w.State.Value(f, v.X), w.State.Value(f, v.Index)
		if _, fixed := v.Index.(*ssa.Const); fixed && list.Kind != state.Constant && shape.Is[*types.Slice](v.X.Type()) {
			w.State.SetZero(w.State.Derive(state.Length, list, nil), false) // or it has panicked
		}
		return w.State.Element(list, index)
	case *ssa.Slice:
		return w.slice(f, v)
	case *ssa.UnOp:
		return w.unary(f, v)
	case *ssa.BinOp:
		return w.State.Binary(v.Op, w.State.Value(f, v.X), w.State.Value(f, v.Y))
	case *ssa.Lookup:
		if w.State.Value(f, v.X).OfState {
			return w.State.FromState()
		}
	case *ssa.Select:
		return w.choose(f, v)
	}
	return w.State.Unknown()
}

// perform runs an instruction that has no value, and reports whether the path goes on.
func (w *Walker) perform(f *state.Frame, instruction ssa.Instruction) bool {
	if w.custodian != nil {
		w.custodian.Perform(f, instruction)
	}
	switch v := instruction.(type) {
	case *ssa.Store:
		address, value := w.State.Value(f, v.Addr), w.State.Value(f, v.Val)
		w.Access(address)
		if fields, ok := shape.CopiedAs(v.Val.Type()); ok {
			w.State.CopyStruct(address, value, fields)
			w.Effects.Overwrote(address)
			if address.Life.Lends {
				w.State.ChangeLife(address).ReplacedAt = w.State.Clock
			}
			return true
		}
		w.State.Store(address, value)
		w.NotePoison(address, value)
		w.storeRaw(address, value)
	case *ssa.MapUpdate:
		table := w.State.Value(f, v.Map)
		for _, entry := range [...]ssa.Value{v.Key, v.Value} {
			if shape.IsReference(entry.Type()) {
				w.State.Keep(table, w.State.Value(f, entry))
				if table.Root().Kind == state.Global {
					w.Pin(w.State.Value(f, entry))
				}
			}
		}
	case *ssa.Send:
		w.send(w.State.Value(f, v.Chan), w.State.Value(f, v.X))
		w.Block()
		w.Lending.handOver(w.State.Value(f, v.X), nil)
	case *ssa.Defer:
		return w.postpone(f, v)
	case *ssa.Go:
		w.Spawn(w.prepare(f, v), nil)
	}
	return true
}

func (w *Walker) box(value *state.Term, concrete, as types.Type) *state.Term {
	if _, generic := types.Unalias(concrete).(*types.TypeParam); generic {
		return value
	}
	t := w.State.NonNil(state.Box, concrete)
	t.Base, t.Sealed = value, w.Shape.IsSealed(as)
	return t
}

// rebox narrows an interface. The box matters only if it hides Close and Flush.
func (w *Walker) rebox(value *state.Term, as types.Type) *state.Term {
	if value.Unbox().Life.Buffers == "" || !w.Shape.IsSealed(as) {
		return value
	}
	t := w.State.NonNil(state.Box, value.Type)
	t.Base, t.Sealed = value.Unbox(), true
	return t
}

func (w *Walker) assertType(value *state.Term, v *ssa.TypeAssert) *state.Term {
	ok := w.State.Unknown()
	if value.Kind == state.Box && !shape.IsInterface(value.Type) {
		if target, isInterface := v.AssertedType.Underlying().(*types.Interface); !isInterface {
			ok = w.State.Boolean(types.Identical(value.Type, v.AssertedType))
		} else if implements := types.Implements(value.Type, target); implements || !shape.IsGeneric(value.Type) && !shape.IsGeneric(v.AssertedType) {
			ok = w.State.Boolean(implements)
		}
	}
	if value.PlainError && !shape.IsInterface(v.AssertedType) {
		ok = w.State.Boolean(false)
	}
	if ok.Kind != state.Constant {
		ok.Implies = value
	}
	if !shape.IsInterface(v.AssertedType) {
		value = value.Unbox()
	} else if value.Sealed {
		value = w.box(value.Base, value.Type, v.AssertedType)
	}
	if v.CommaOk {
		return w.State.Pack([]*state.Term{value, ok})
	}
	return value
}

func (w *Walker) convert(value *state.Term, v *ssa.Convert) *state.Term {
	from, to := v.X.Type(), v.Type()
	switch {
	case shape.IsBasic(to, types.IsString) || shape.IsBasic(from, types.IsString):
		w.Access(value)
		return w.State.Unknown()
	case shape.IsBasic(to, types.IsFloat):
		return w.State.Unknown()
	case shape.IsUnsafePointer(from) && shape.IsBasic(to, types.IsInteger) && state.IsGoMemory(value):
		address := w.State.NonNil(state.Opaque, to)
		w.State.ChangeLife(address).RawOf = value.Object()
		return address
	}
	return value
}

func (w *Walker) fieldAddress(object *state.Term, v *ssa.FieldAddr) *state.Term {
	fields, ok := shape.StructAt(v.X.Type())
	if !ok {
		return w.State.Unknown()
	}
	field := fields.Field(v.Field)
	// A method promoted within the standard library, as from net.conn, acts on the whole handle.
	if field.Embedded() && !field.Exported() && shape.Is[*types.Struct](field.Type()) && w.Catalog.IsTabled(field.Pkg()) {
		return object
	}
	if !w.Dereference(object, shape.FeedsClose(v, 0)) {
		return nil
	}
	if object = object.Unbox(); object.Kind != state.Constant && (object.Type == nil || shape.IsInterface(object.Type) || shape.IsUnsafePointer(object.Type)) {
		object.Type = v.X.Type()
	}
	return w.State.Member(object, field.Name())
}

func (w *Walker) slice(f *state.Frame, v *ssa.Slice) *state.Term {
	whole := w.State.Value(f, v.X)
	if v.Low == nil && v.High == nil || whole.Kind == state.Constant {
		return whole
	}
	part := w.State.NewTerm(state.Opaque, v.Type())
	if !shape.IsBasic(v.Type(), types.IsString) {
		// Writes through the part are not followed.
		w.State.ForgetElements(whole)
		life := w.State.ChangeLife(part)
		life.Wraps = whole
		if shape.IsBytes(v.Type()) {
			life.RawOf = w.Catalog.OwnerOf(whole)
		}
		if v.Low == nil && v.Max == nil {
			part.Extends = whole
		}
	} else if whole.Life.Wraps != nil || whole.Life.Leases != nil {
		w.State.ChangeLife(part).Wraps = whole
	}
	return part
}

func (w *Walker) unary(f *state.Frame, v *ssa.UnOp) *state.Term {
	operand := w.State.Value(f, v.X)
	switch v.Op {
	case token.MUL:
		if operand.Kind != state.Member && !w.Dereference(operand, false) {
			return nil
		}
		w.Access(operand)
		value := w.State.LoadTyped(operand, v.Type())
		if operand.Kind == state.Global && shape.IsError(v.Type()) && value.Kind == state.Loaded && names.GoSentinel.In(operand.Name) {
			value.NonZero = true
		}
		if operand.Life.Hook != nil && shape.Is[*types.Struct](v.Type()) && shape.Outlives(v) {
			w.State.ChangeLife(operand).CopiedAt = w.Now.Pos
		}
		return value
	case token.NOT:
		return w.State.Negate(operand)
	case token.ARROW:
		if operand.Kind == state.Loaded {
			w.Wait(operand)
		}
		w.Block()
		return receive(w, operand, v)
	}
	return w.State.Unknown()
}

func (w *Walker) choose(f *state.Frame, v *ssa.Select) *state.Term {
	for _, option := range v.States {
		if option.Send != nil {
			w.Now.Pos = cmp.Or(f.StandsAt, option.Pos)
			w.send(w.State.Value(f, option.Chan), w.State.Value(f, option.Send))
		}
	}
	chosen, loans := cmp.Or(poll(w, f, v), w.State.FromChannel()), w.Now.Loans
	if w.Now.Loans = nil; v.Blocking {
		w.Block()
		w.abandon(loans, v, chosen)
	}
	for i, option := range v.States {
		if option.Send != nil {
			w.Lending.handOver(w.State.Value(f, option.Send), w.State.Compare(chosen, w.State.Constant(int64(i))))
		}
	}
	results := w.State.FromChannel()
	results.Kind, results.Items = state.Tuple, []*state.Term{chosen}
	return results
}

func (w *Walker) send(channel, value *state.Term) {
	w.Effects.Signals = true
	w.Now.Actor = state.Actor{Kind: state.Send}
	w.Use(channel, state.Using{})
	w.State.GiveAway(value)
	w.State.Escape(value)
}

// Dereference goes through a pointer or an interface, on the way to a Close if closes is set.
// It reports whether the path goes on.
func (w *Walker) Dereference(t *state.Term, closes bool) bool {
	if !t.NonZero && !t.Derefed {
		raise(w.view, w.bus.Dereference, event.Dereference{Value: t, Closes: closes})
	}
	if t.IsZero() {
		// A nil that a field was only assumed to hold is no reason to drop the rest of the function.
		return !t.Failed()
	}
	if t.NonZero || t.Derefed {
		return true
	}
	if t.IsEntry() {
		w.Effects.Need(summary.Need{Guard: summary.Guard{Path: t.Path, Equal: true}, Panics: true}, nil)
	}
	w.State.Change(t).Derefed = true
	return true
}
