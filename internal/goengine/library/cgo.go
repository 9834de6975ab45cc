package library

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/flow"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// cRelease says which argument a C function releases.
type cRelease struct {
	argument int
	kind     model.Kind
	weak     bool         // it may only drop a reference, or leave the memory in place
	body     *model.CBody // that says so, if any
}

// cReleaseOf takes the answer from the C table, else from the body, else from a name that the package calls when it closes something.
func (l *Library) cReleaseOf(name string, signature *types.Signature) (cRelease, bool) {
	if known := l.cModel(name); known != nil {
		i, indirect, ok := known.Releases.Argument()
		kind := model.Memory
		if known.Kind == model.Descriptor {
			kind = known.Kind
		}
		return cRelease{argument: i, kind: kind, weak: known.Counted || known.On != ""}, ok && !indirect && i < signature.Params().Len()
	}
	if body := l.cBodies[name]; body != nil {
		if released, releases, settled := releaseInBody(body, signature.Params().Len()); settled {
			return released, releases
		}
	}
	strong := names.GoCFrees.In(name)
	if !l.closingCalls()[name] || !strong && !names.GoCMayRelease.In(name) {
		return cRelease{}, false
	}
	var pointers []int
	for i := range signature.Params().Len() {
		if typ := signature.Params().At(i).Type(); shape.IsNative(typ) && shape.Pointee(shape.Pointee(typ)) == nil {
			pointers = append(pointers, i)
		}
	}
	if len(pointers) == 0 || len(pointers) > 2 {
		return cRelease{}, false
	}
	// Of two pointers, the first is a context. With more parameters it may free only a part.
	last := pointers[len(pointers)-1]
	return cRelease{argument: last, kind: model.Memory, weak: !strong || signature.Params().Len() > len(pointers)}, true
}

func (l *Library) cModel(name string) *model.CFunction {
	if l.cModels == nil {
		l.cModels = map[string]*model.CFunction{}
		table := slices.Concat(model.BuiltinC(), l.userC)
		for i := range table {
			for _, name := range table[i].Names {
				l.cModels[name] = &table[i]
			}
		}
	}
	return l.cModels[name]
}

// closingCalls returns the C functions that the package calls in a defer, in a Close, or in a function that sets a hook.
func (l *Library) closingCalls() map[string]bool {
	if l.cClosers != nil {
		return l.cClosers
	}
	l.cClosers = map[string]bool{}
	var scan func(function *ssa.Function, closing bool)
	scan = func(function *ssa.Function, closing bool) {
		closesInside := closing
		for _, block := range function.Blocks {
			for _, instruction := range block.Instrs {
				site, ok := instruction.(ssa.CallInstruction)
				if !ok {
					continue
				}
				_, isDefer := site.(*ssa.Defer)
				callee := site.Common().StaticCallee()
				if wrapper, ok := site.Common().Value.(*ssa.Call); ok && isDefer && wrapper.Call.StaticCallee() != nil {
					callee = wrapper.Call.StaticCallee()
				}
				if callee == nil {
					continue
				}
				if name, isC := shape.CName(callee.Name()); isC && (closing || isDefer) {
					l.cClosers[name] = true
				} else if isDefer && callee.Parent() == function {
					scan(callee, true)
				}
				closesInside = closesInside || names.GoHook.In(shape.Origin(callee).Name())
			}
		}
		for _, inner := range function.AnonFuncs {
			scan(inner, closesInside)
		}
	}
	for _, function := range l.shape.Functions {
		name := function.Name()
		scan(function, names.IsGoClose(name) || names.GoHook.In(name) || names.GoFree.In(name) || len(function.Params) == 1 && (names.GoDelete.In(name) || names.IsGoEnd(name)))
	}
	return l.cClosers
}

// callC calls a function that cgo wrote, and reports whether wrapper is one.
func (l *Library) callC(w *flow.Walker, c *flow.Call, wrapper string, next flow.Then) bool {
	if !shape.IsCgoGlue(wrapper) {
		return false
	}
	name, isC := shape.CName(wrapper)
	results := w.Results(c, false)
	if !isC {
		next(results)
		return true
	}
	w.Effects.CallsC = true
	if len(results) > 0 {
		results[0].FromC = true
	}
	released, releases := l.cReleaseOf(name, c.Signature)
	if releases {
		// Given the address of a variable or a field, it releases only the contents.
		kind := c.Args[released.argument].Kind
		releases = kind != state.Member && kind != state.Allocation
	}
	copies := slices.Contains(names.GoCgoCopies, name)
	for i, arg := range c.Args {
		isReleased := releases && i == released.argument
		if !isReleased && (shape.IsNative(c.TypeOf(i)) || arg.Life.Closed != nil && arg.Life.Closed.Kind == model.Descriptor) {
			w.Use(arg.Object(), state.Using{})
		}
		if !releases && !copies && arg.Kind == state.Allocation && !names.GoCIgnoresFields.In(name) {
			useFields(w, arg)
		}
		w.SinkRaw(arg, c, isReleased)
	}
	if !copies && !releases {
		for _, owner := range w.Now.Staged {
			w.NeedAlive(owner, c, summary.Site{})
		}
		w.Now.Staged = nil
	}
	if names.GoCRetains.In(name) {
		w.Effects.Retains, w.Now.Retained = true, true
	}
	leaveBody := l.enterBody(w, c, name, results)
	for i, arg := range c.Args {
		if !copies && shape.IsReference(c.TypeOf(i)) && (!releases || i != released.argument) {
			escapeToC(w, arg)
		}
	}
	leaveBody()
	if releases {
		releaseC(w, c, name, released, results, next)
		return true
	}
	if !copies {
		l.noteChildren(w, c, name, results)
		w.NoteHandleAddresses(c)
		noteText(w, c, name, results)
	}
	next(results)
	return true
}

// useFields uses the C memory that this function has put in a struct which it now gives to C.
func useFields(w *flow.Walker, object *state.Term) {
	for _, cell := range object.Parts {
		if cell.Kind == state.Member && cell.Written && cell.Content != nil && cell.Content.Life.Closed.Certain() && cell.Content.Life.Closed.Crashes() {
			w.Use(cell.Content, state.Using{})
		}
	}
}

// noteText takes a string that C gives for an object, and that this function does not free, to be part of the object.
func noteText(w *flow.Walker, c *flow.Call, name string, results []*state.Term) {
	if len(results) == 0 || len(c.Args) == 0 || !shape.IsCPointer(c.TypeOf(0)) || shape.IsCText(c.TypeOf(0)) || !shape.IsCText(results[0].Type) ||
		!names.GoCText.In(name) {
		return
	}
	text, ok := c.Site.(*ssa.Call)
	if w.Now.Frame.Info.StandsAt.IsValid() {
		text, ok = w.Now.Frame.Site.(*ssa.Call)
	}
	onlyCopied := ok && !slices.ContainsFunc(*text.Referrers(), func(user ssa.Instruction) bool {
		call, ok := user.(*ssa.Call)
		_, compares := user.(*ssa.BinOp)
		return !compares && (!ok || !strings.HasPrefix(shape.CalleeName(call.Common()), "_Cfunc_GoString"))
	})
	if onlyCopied && c.Args[0].Kind != state.Constant {
		w.Wrap(results[0], c.Args[0], "")
	}
}

// escapeToC lets C write through a pointer. Cgo's rules keep it from going on through Go pointers.
func escapeToC(w *flow.Walker, pointer *state.Term) {
	if pointer.Kind == state.Constant {
		return
	}
	w.State.Wipe(pointer, true)
	if pointer.Kind == state.Member || pointer.Kind == state.Allocation || shape.Pointee(shape.Pointee(pointer.Type)) != nil {
		w.Effects.Overwrote(pointer)
	}
}
