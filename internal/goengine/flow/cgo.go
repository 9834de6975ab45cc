package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
)

// cName returns the name of the C function behind a wrapper that cgo wrote.
func cName(name string) (string, bool) {
	if rest, ok := strings.CutPrefix(name, "_Cfunc_"); ok {
		return rest, true
	}
	return strings.CutPrefix(name, "_C2func_")
}

// IsCgoGlue reports whether cgo wrote the function.
func IsCgoGlue(name string) bool {
	return strings.HasPrefix(name, "_C") || strings.HasPrefix(name, "_cgo")
}

// isCgoOutput knows cgo's files by their names in the build cache, and under go vet.
func isCgoOutput(file string) bool {
	return !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, ".cgo1.go")
}

// cRelease says which argument a C function releases.
type cRelease struct {
	argument int
	kind     model.Kind
	weak     bool // it may only drop a reference, or leave the memory in place
}

// cReleaseOf takes the answer from the C table, else from a name that the package calls when it closes something.
func (p *Program) cReleaseOf(name string, signature *types.Signature) (cRelease, bool) {
	if known := p.cModel(name); known != nil {
		i, indirect, ok := known.Releases.Argument()
		kind := model.Memory
		if known.Kind == model.Descriptor {
			kind = known.Kind
		}
		return cRelease{i, kind, known.Counted || known.On != ""}, ok && !indirect && i < signature.Params().Len()
	}
	strong := hasWord(name, "free", "destroy", "delete", "dispose")
	if !p.closingCalls()[name] || !strong && !hasWord(name, "close", "release", "drop", "unref", "decref", "shutdown", "finalize", "fini", "finish", "cleanup", "del") {
		return cRelease{}, false
	}
	var pointers []int
	for i := range signature.Params().Len() {
		if typ := signature.Params().At(i).Type(); isNative(typ) && pointee(pointee(typ)) == nil {
			pointers = append(pointers, i)
		}
	}
	if len(pointers) == 0 || len(pointers) > 2 {
		return cRelease{}, false
	}
	// Of two pointers, the first is a context. With more parameters it may free only a part.
	last := pointers[len(pointers)-1]
	return cRelease{last, model.Memory, !strong || signature.Params().Len() > len(pointers)}, true
}

func (p *Program) cModel(name string) *model.CFunction {
	if p.cModels == nil {
		p.cModels = map[string]*model.CFunction{}
		table := slices.Concat(model.BuiltinC(), p.config.CModels)
		for i := range table {
			for _, name := range table[i].Names {
				p.cModels[name] = &table[i]
			}
		}
	}
	return p.cModels[name]
}

// closingCalls returns the C functions that the package calls in a defer, in a Close, or in a function that sets a hook.
func (p *Program) closingCalls() map[string]bool {
	if p.cClosers != nil {
		return p.cClosers
	}
	p.cClosers = map[string]bool{}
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
				if name, isC := cName(callee.Name()); isC && (closing || isDefer) {
					p.cClosers[name] = true
				} else if isDefer && callee.Parent() == function {
					scan(callee, true)
				}
				closesInside = closesInside || hasWord(origin(callee).Name(), "finalizer", "cleanup")
			}
		}
		for _, inner := range function.AnonFuncs {
			scan(inner, closesInside)
		}
	}
	for _, function := range p.functions {
		name := function.Name()
		scan(function, IsCloseName(name) || hasWord(name, "free", "finalizer", "cleanup") || len(function.Params) == 1 && hasWord(name, "delete"))
	}
	return p.cClosers
}

// callC calls a function that cgo wrote, and reports whether wrapper is one.
func (r *run) callC(c *call, wrapper string, next then) bool {
	if !IsCgoGlue(wrapper) {
		return false
	}
	name, isC := cName(wrapper)
	results := r.results(c, false)
	if !isC {
		next(results)
		return true
	}
	r.effects.CallsC = true
	if len(results) > 0 {
		results[0].fromC = true
	}
	released, releases := r.program.cReleaseOf(name, c.signature)
	if releases {
		// Given the address of a variable or a field, it releases only the contents.
		kind := c.args[released.argument].kind
		releases = kind != member && kind != allocation
	}
	copies := slices.Contains([]string{"GoString", "GoStringN", "GoBytes", "CString", "CBytes"}, name)
	for i, arg := range c.args {
		isReleased := releases && i == released.argument
		if !isReleased && (isNative(c.typeOf(i)) || arg.life.closed != nil && arg.life.closed.kind == model.Descriptor) {
			r.use(arg.object(), using{})
		}
		if !releases && !copies && arg.kind == allocation && !hasWord(name, "free", "destroy", "init", "get", "clear") {
			r.useFields(arg)
		}
		r.sinkRaw(arg, c, isReleased)
	}
	if !copies && !releases {
		for _, owner := range r.path.staged {
			r.needAlive(owner, c, summary.Site{})
		}
		r.path.staged = nil
	}
	if hasWord(name, "ref", "retain", "incref", "keep", "addref", "dup") {
		r.effects.Retains, r.path.retained = true, true
	}
	for i, arg := range c.args {
		if !copies && isReference(c.typeOf(i)) && (!releases || i != released.argument) {
			r.escapeToC(arg)
		}
	}
	if releases {
		r.release(c.args[released.argument], releasing{kind: released.kind, repeat: harmful, by: "C." + name, perhaps: released.weak})
	} else if !copies {
		r.noteChildren(c, name, results)
		r.noteHandleAddress(c)
		r.noteText(c, name, results)
	}
	next(results)
	return true
}

// useFields uses the C memory that this function has put in a struct which it now gives to C.
func (r *run) useFields(object *term) {
	for _, cell := range object.parts {
		if cell.kind == member && cell.written && cell.content != nil && cell.content.life.closed.certain() && cell.content.life.closed.crashes() {
			r.use(cell.content, using{})
		}
	}
}

// noteText takes a string that C gives for an object, and that this function does not free, to be part of the object.
func (r *run) noteText(c *call, name string, results []*term) {
	if len(results) == 0 || len(c.args) == 0 || !isCPointer(c.typeOf(0)) || isCText(c.typeOf(0)) || !isCText(results[0].typ) ||
		!hasWord(name, "get", "err", "error", "errmsg", "message", "text", "value") {
		return
	}
	text, ok := c.site.(*ssa.Call)
	if r.path.frame.info.standsAt.IsValid() {
		text, ok = r.path.frame.site.(*ssa.Call)
	}
	onlyCopied := ok && !slices.ContainsFunc(*text.Referrers(), func(user ssa.Instruction) bool {
		call, ok := user.(*ssa.Call)
		_, compares := user.(*ssa.BinOp)
		return !compares && (!ok || !strings.HasPrefix(calleeName(call.Common()), "_Cfunc_GoString"))
	})
	if onlyCopied && c.args[0].kind != constant {
		r.wrap(results[0], c.args[0], "")
	}
}

func isCText(t types.Type) bool {
	name := namedOf(pointee(t))
	return name != nil && name.Name() == "_Ctype_char"
}

// escapeToC lets C write through a pointer. Cgo's rules keep it from going on through Go pointers.
func (r *run) escapeToC(pointer *term) {
	if pointer.kind == constant {
		return
	}
	r.wipe(pointer, true)
	if pointer.kind == member || pointer.kind == allocation || pointee(pointee(pointer.typ)) != nil {
		r.effects.overwrote(pointer)
	}
}

// cgoWrapperPos returns the start of the call for which cgo wrote a closure, or no position.
func cgoWrapperPos(function *ssa.Function) token.Pos {
	for range 2 { // a deferred call takes two closures
		literal, ok := function.Syntax().(*ast.FuncLit)
		if !ok || len(literal.Body.List) == 0 {
			break
		}
		first := ""
		ast.Inspect(literal.Body.List[0], func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok && first == "" {
				first = name.Name
			}
			return first == ""
		})
		if !strings.HasPrefix(first, "_cgo") {
			break
		}
		if first != "_cgoCheckPointer" {
			return literal.Pos()
		}
		function = function.Parent()
	}
	return token.NoPos
}
