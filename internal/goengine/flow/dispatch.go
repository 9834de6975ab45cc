package flow

import (
	"go/types"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// invoke calls a method through an interface: on the dynamic type if that is known, and otherwise as the library says.
func (w *Walker) invoke(c *Call, next Then) {
	if !w.dispatch(c, next) {
		w.library.Invoke(w, c, next)
	}
}

// dispatch calls the method c.name of the dynamic type of c.args[0], and reports whether that is known.
func (w *Walker) dispatch(c *Call, next Then) bool {
	receiver := c.Args[0]
	typ, inner := receiver.Type, receiver.Unbox()
	if inner.Dynamic != "" {
		if typ = w.Shape.TypeNamed(inner.Dynamic); typ == nil {
			return false
		}
	}
	if sole := w.Shape.SealedImplementation(typ); sole != nil && !w.inTest {
		typ = sole
	}
	if typ == nil || w.dispatches >= w.State.Bounds.Dispatch {
		return false
	}
	object, embedding, _ := types.LookupFieldOrMethod(typ, true, w.Shape.Types, c.Name)
	method, ok := object.(*types.Func)
	if !ok {
		return false
	}
	abstract := shape.IsInterface(method.Signature().Recv().Type())
	if abstract && len(embedding) == 1 && w.library.Model(method) == nil {
		return false
	}
	for _, index := range embedding[:len(embedding)-1] {
		fields, ok := shape.StructAt(typ)
		if !ok {
			fields = typ.Underlying().(*types.Struct)
		}
		field := fields.Field(index)
		if typ = field.Type(); !shape.Is[*types.Struct](typ) {
			inner = w.State.Load(w.State.Member(inner, field.Name()))
		} else if field.Exported() || !w.Catalog.IsTabled(field.Pkg()) {
			inner = w.State.Member(inner, field.Name())
		}
	}
	direct := *c
	direct.Signature, direct.Args = method.Signature(), []*state.Term{inner}
	for i := range method.Signature().Params().Len() {
		if i+1 < len(c.Args) {
			direct.Args = append(direct.Args, c.Args[i+1])
		} else {
			direct.Args = append(direct.Args, w.State.Unknown())
		}
	}
	depth := w.dispatches
	resume := func(results []*state.Term) {
		w.dispatches = depth
		next(results)
		w.dispatches = depth + 1
	}
	w.dispatches++
	if abstract && len(embedding) > 1 {
		direct.Method = method
		w.invoke(&direct, resume)
	} else {
		w.callNamed(&direct, method.Origin(), resume)
	}
	w.dispatches = depth
	return true
}

// callMethod makes a call that a callee or the standard library makes through an interface.
// It reports whether the dynamic type is known. Such a call neither forks nor ends the path.
func (w *Walker) callMethod(receiver *state.Term, name string, fate summary.Fate, inner summary.Site, guards []summary.Guard) bool {
	c := &Call{Pos: w.Now.Pos, Name: name, Args: []*state.Term{receiver}, Fate: fate, Inner: inner, Guards: guards}
	return w.dispatch(c, func([]*state.Term) {})
}

// UseAsStream uses an argument that is passed as a reader, a writer or a listener.
func (w *Walker) UseAsStream(arg *state.Term, as types.Type) {
	method := shape.StreamMethod(as)
	if method == "" || arg.Kind == state.Constant {
		return
	}
	if method == "Read" && shape.TypeKey(arg.Type) == "bytes.Buffer" && !shape.HasMethod(as, "Write") {
		w.ReadBuffer(arg, false)
	}
	w.tellUse(arg, state.Using{Method: method})
	if !w.callMethod(arg, method, summary.Dropped, summary.Site{}, nil) {
		w.Use(arg, state.Using{Method: method, Dynamic: true})
	}
}
