package flow

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// invoke calls a method through an interface: on the dynamic type if that is known, and otherwise by what its name means.
func (r *run) invoke(c *call, next then) {
	if r.dispatch(c, next) {
		return
	}
	receiver, typ := c.args[0], c.typeOf(0)
	if known := r.program.models[r.program.key(c.method)]; known != nil {
		r.callModel(c, c.method, known, next)
		return
	}
	switch {
	case typeKey(typ) == "context.Context" && c.name == "Err" && c.site != nil && !isTested(c.site.Value()):
		// Code that returns it untested knows that the context is done.
		next([]*term{r.nonNil(opaque, errorType)})
		return
	case typeKey(typ) == "context.Context" || typeKey(typ) == "io/fs.FileInfo": // these neither wait nor change anything
	case releasesInterface(c.method, typ):
		r.release(receiver, releasing{by: c.name, dynamic: true, fate: c.fate})
	case c.name == "Flush":
		r.use(receiver, using{method: c.name, dynamic: true, flushes: true})
	case needsOpenHandle(c.method) || c.name == "Value" && hasMethod(typ, "Next"):
		r.use(receiver, using{method: c.name, dynamic: true})
		if c.name == "Write" || c.name == "Read" {
			r.access(c.args[len(c.args)-1])
			r.block()
			next(r.results(c, true))
			return
		}
		r.callUnknown(c, func(results []*term) {
			if len(results) > 0 && isLazy(results[0].typ) && hasMethod(typ, "Close") {
				r.keep(results[0], receiver)
			}
			next(results)
		})
		return
	default:
		if hasWord(c.name, "reset", "open", "reopen", "init", "start", "connect", "reconnect", "dial", "restart", "begin") {
			r.revive(receiver)
		}
		r.callUnknown(c, next)
		return
	}
	next(r.results(c, true))
}

// isTested reports whether a result goes anywhere but straight out of the function.
func isTested(result *ssa.Call) bool {
	if result == nil {
		return true
	}
	_, returns := result.Block().Instrs[len(result.Block().Instrs)-1].(*ssa.Return)
	return !returns || len(result.Block().Preds) != 1
}

// isLazy reports whether values of a type fetch their contents bit by bit, from whatever made them.
func isLazy(typ types.Type) bool {
	return isInterface(typ) && !hasMethod(typ, "LocalAddr") && hasMethod(typ, "Close", "Free", "Release") && hasMethod(typ, "Next", "GetNext", "Recv", "Read")
}

// releasesInterface reports whether a method ends a value of which only the interface is known.
func releasesInterface(method *types.Func, typ types.Type) bool {
	parameters := method.Signature().Params()
	if parameters.Len() > 1 || parameters.Len() == 1 && typeKey(parameters.At(0).Type()) != "context.Context" {
		return false
	}
	switch method.Name() {
	case "Close":
		return true
	case "Release", "Free", "Destroy":
		return !hasMethod(typ, "Retain", "Ref", "IncRef", "AddRef", "Acquire")
	case "Commit", "Rollback":
		return hasMethod(typ, "Commit") && hasMethod(typ, "Rollback") && !hasMethod(typ, "Begin")
	}
	return false
}

var streamVerbs = strings.Fields(`read write seek sync stat truncate accept send recv query exec get put set delete
	scan prepare begin ping publish encode decode next`)

// needsOpenHandle reports whether a method of an interface does work that a closed value cannot do.
func needsOpenHandle(method *types.Func) bool {
	name := method.Name()
	if name == "Next" || name == "Key" {
		return true
	}
	parts := words(name)
	return returnsError(method.Signature()) && len(parts) > 0 && slices.Contains(streamVerbs, parts[0]) && !hasWord(name, "error", "err")
}

// dispatch calls the method c.name of the dynamic type of c.args[0], and reports whether that is known.
func (r *run) dispatch(c *call, next then) bool {
	receiver := c.args[0]
	typ, inner := receiver.typ, receiver.unbox()
	if inner.dynamic != "" {
		if typ = r.program.typeNamed(inner.dynamic); typ == nil {
			return false
		}
	}
	if typ == nil || r.dispatches >= maxDispatch {
		return false
	}
	object, embedding, _ := types.LookupFieldOrMethod(typ, true, r.program.pkg, c.name)
	method, ok := object.(*types.Func)
	if !ok {
		return false
	}
	abstract := isInterface(method.Signature().Recv().Type())
	if abstract && len(embedding) == 1 && r.program.models[r.program.key(method)] == nil {
		return false
	}
	for _, index := range embedding[:len(embedding)-1] {
		fields, ok := structAt(typ)
		if !ok {
			fields = typ.Underlying().(*types.Struct)
		}
		field := fields.Field(index)
		if typ = field.Type(); !is[*types.Struct](typ) {
			inner = r.load(r.member(inner, field.Name()))
		} else if field.Exported() || !r.program.isTabled(field.Pkg()) {
			inner = r.member(inner, field.Name())
		}
	}
	direct := *c
	direct.signature, direct.args = method.Signature(), []*term{inner}
	for i := range method.Signature().Params().Len() {
		if i+1 < len(c.args) {
			direct.args = append(direct.args, c.args[i+1])
		} else {
			direct.args = append(direct.args, r.unknown())
		}
	}
	depth := r.dispatches
	resume := func(results []*term) {
		r.dispatches = depth
		next(results)
		r.dispatches = depth + 1
	}
	r.dispatches++
	if abstract && len(embedding) > 1 {
		direct.method = method
		r.invoke(&direct, resume)
	} else {
		r.callNamed(&direct, method.Origin(), resume)
	}
	r.dispatches = depth
	return true
}

// callMethod makes a call that a callee or the standard library makes through an interface.
// It reports whether the dynamic type is known. Such a call neither forks nor ends the path.
func (r *run) callMethod(receiver *term, name string, fate summary.Fate, inner summary.Site, guards []summary.Guard) bool {
	c := &call{pos: r.path.pos, name: name, args: []*term{receiver}, fate: fate, inner: inner, guards: guards}
	return r.dispatch(c, func([]*term) {})
}

// useAsStream uses an argument that is passed as a reader, a writer or a listener.
func (r *run) useAsStream(arg *term, as types.Type) {
	method := streamMethod(as)
	if method == "" || arg.kind == constant {
		return
	}
	if method == "Read" && typeKey(arg.typ) == "bytes.Buffer" && !hasMethod(as, "Write") {
		r.readBuffer(arg)
	}
	r.checkClosed(arg, using{method: method})
	if !r.callMethod(arg, method, summary.Dropped, summary.Site{}, nil) {
		r.use(arg, using{method: method, dynamic: true})
	}
}
