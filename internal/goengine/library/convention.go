package library

import (
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/flow"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// Invoke calls a method of an interface by its model, or else by what its name means.
func (l *Library) Invoke(w *flow.Walker, c *flow.Call, next flow.Then) {
	receiver, typ := c.Args[0], c.TypeOf(0)
	next = streamOfContext(w, c, next)
	if known := l.Model(c.Method); known != nil {
		l.callModel(w, c, c.Method, known, next)
		return
	}
	switch {
	case shape.TypeKey(typ) == "context.Context" && c.Name == "Err" && c.Site != nil && !shape.IsTested(c.Site.Value()):
		// Code that returns it untested knows that the context is done.
		next([]*state.Term{w.State.NonNil(state.Opaque, shape.ErrorType)})
		return
	case shape.TypeKey(typ) == "context.Context" || shape.TypeKey(typ) == "io/fs.FileInfo": // these neither wait nor change anything
	case releasesInterface(c.Method, typ):
		w.Release(receiver, state.Releasing{By: c.Name, Dynamic: true, Fate: c.Fate})
	case c.Name == "Flush":
		w.Use(receiver, state.Using{Method: c.Name, Dynamic: true, Flushes: true})
	case shape.NeedsOpenHandle(c.Method) || c.Name == "Value" && shape.HasMethod(typ, "Next"):
		w.Use(receiver, state.Using{Method: c.Name, Dynamic: true})
		if c.Name == "Write" || c.Name == "Read" {
			w.Access(c.Args[len(c.Args)-1])
			w.Block()
			next(w.Results(c, true))
			return
		}
		w.CallUnknown(c, func(results []*state.Term) {
			if len(results) > 0 && shape.IsLazy(results[0].Type) && shape.HasMethod(typ, "Close") {
				w.State.Keep(results[0], receiver)
			}
			next(results)
		})
		return
	default:
		if isGetter := c.Signature.Results().Len() > 0 && !shape.ReturnsError(c.Signature) && len(c.Args) == 1 && !names.GoReviving.Ends(c.Name); !isGetter && names.GoReviving.In(c.Name) && w.Doubts.On(doubt.GoReopenName) {
			w.Revive(receiver)
		}
		w.CallUnknown(c, next)
		return
	}
	next(w.Results(c, true))
}

// releasesInterface reports whether a method ends a value of which only the interface is known.
func releasesInterface(method *types.Func, typ types.Type) bool {
	parameters := method.Signature().Params()
	if parameters.Len() > 1 || parameters.Len() == 1 && shape.TypeKey(parameters.At(0).Type()) != "context.Context" {
		return false
	}
	switch name := method.Name(); {
	case name == "Close":
		return !shape.ClosesOneWay(typ)
	case slices.Contains(names.GoEndingMethods, name):
		return !shape.HasMethod(typ, names.GoRetainingMethods...)
	case name == "Commit" || name == "Rollback":
		return shape.HasMethod(typ, "Commit") && shape.HasMethod(typ, "Rollback") && !beginsInPlace(typ)
	}
	return false
}

// beginsInPlace reports whether a type is a session, whose Begin starts its next transaction and returns no new one.
func beginsInPlace(typ types.Type) bool {
	method := shape.MethodOf(typ, "Begin")
	return method != nil && (method.Signature().Results().Len() != 2 || !types.Identical(shape.FirstResult(method.Signature()), typ))
}

// Infer treats the writers of other libraries, such as compressors, like those of the table.
// It returns next, extended to mark the result if callee makes one.
func (*Library) Infer(w *flow.Walker, c *flow.Call, callee *types.Func, next flow.Then) flow.Then {
	next = streamOfContext(w, c, next)
	for i, arg := range c.Args {
		writer := arg.Unbox()
		if !writer.Life.Inferred || writer.Life.Buffers == "" {
			continue
		}
		switch receives := i == 0 && callee.Signature().Recv() != nil; {
		case receives && (c.Name == "Close" || c.Name == "Flush"):
			w.Flush(writer, state.Using{Method: c.Name}, false)
			w.State.Disown(writer)
		case receives && names.GoWrite.In(c.Name) || arg.Sealed:
			w.State.ChangeLife(writer).Dirty = true
			return func(results []*state.Term) {
				life := w.State.ChangeLife(writer) // whatever the call was taken to do to it
				life.Buffers, life.Dirty = model.UntilClose, true
				next(results)
			}
		default:
			w.State.Disown(writer)
		}
	}
	made := shape.FirstResult(callee.Signature())
	at := slices.IndexFunc(c.Args, func(arg *state.Term) bool { return arg.Sealed })
	if at < 0 || c.Site == nil || shape.TypeKey(c.TypeOf(at)) != "io.Writer" || !shape.HasMethod(made, "Write") || !shape.HasMethod(made, "Close") || !closeWrites(w, made, callee) {
		return next
	}
	return func(results []*state.Term) {
		if writer := results[0].Unbox(); writer.Kind == state.Opaque && writer.Path == "" && writer.Life.Buffers == "" {
			w.Wrap(writer, c.Args[at], model.UntilClose)
			w.State.ChangeLife(writer).Inferred = true
		}
		next(results)
	}
}

// closeWrites reports whether there is evidence that the Close of what a constructor makes still writes.
func closeWrites(w *flow.Walker, made types.Type, constructor *types.Func) bool {
	if shape.IsInterface(made) {
		return names.GoEncoder.In(constructor.Name())
	}
	method, _, _ := types.LookupFieldOrMethod(made, true, nil, "Close")
	effects := w.Program.SummaryOf(method.(*types.Func).Origin())
	return effects != nil && (len(effects.Escapes) > 0 && len(effects.Releases) == 0 ||
		slices.ContainsFunc(effects.Uses, func(use summary.Use) bool { return use.Flushes || use.Method == "Write" }))
}
