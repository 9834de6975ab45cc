package flow

import (
	"go/types"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/names"
)

// noteForeign notes what shows that a call of Go leads on to foreign code: a callback that calls C,
// or an address that is passed as a bare number, as it is to WebAssembly.
func (w *Walker) noteForeign(c *Call) {
	for i, arg := range c.Args {
		if arg.Kind == state.Closure {
			w.Effects.CallsC = w.Effects.CallsC || arg.Function.Parent() != nil && w.Shape.CallsC(arg.Function)
		} else if c.TypeOf(i) == types.Typ[types.Uint64] && isAddress(arg.Type) && !w.isTabled(c) {
			w.SinkRaw(arg, c, false)
		}
	}
}

func isAddress(typ types.Type) bool {
	name := shape.NamedOf(typ)
	return typ != nil && typ.Underlying() == types.Typ[types.Uintptr] || name != nil && shape.IsBasic(typ, types.IsUnsigned) && names.GoAddress.Ends(name.Name())
}

func (w *Walker) isTabled(c *Call) bool {
	if c.Target == nil || c.Target.Function == nil {
		return false
	}
	object := shape.Origin(c.Target.Function).Object()
	return object != nil && w.Catalog.IsTabled(object.Pkg())
}

// NoteHandleAddresses records the local cgo.Handle variables whose addresses a call is given as raw pointers.
func (w *Walker) NoteHandleAddresses(c *Call) {
	name := c.Name
	if name == "" && c.Target != nil && c.Target.Kind == state.Loaded {
		name = c.Target.Base.Name // of the variable through which a binding exports the function
	}
	for i, arg := range c.Args {
		if arg.Kind == state.Allocation && shape.TypeKey(arg.Type) == "runtime/cgo.Handle" && arg.Former != nil && c.TypeOf(i) != nil && shape.IsNative(c.TypeOf(i)) {
			w.Now.Handles = state.Appended(w.Now.Handles, state.HandleAddress{Variable: arg, Handle: arg.Former, Pos: c.Pos, Registers: names.GoCRegisters.In(name)})
			w.State.Store(arg, arg.Former) // C only reads it
		}
	}
}
