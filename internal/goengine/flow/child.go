package flow

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

// child is a C object that a call made from something that the collector can free.
type child struct {
	handle, parent *term
	function       string
	pos            token.Pos
	created        bool // as opposed to looked up
	listed         bool // the C table says that it depends on the parent
}

// noteChildren records the pointers that a C call gives back, if they can be expected to depend on an argument.
func (r *run) noteChildren(c *call, name string, results []*term) {
	for _, made := range r.path.children {
		// What is built on a view of Go memory is one too.
		if isGoSlice(made.parent) && slices.Contains(c.args, made.handle) && len(results) > 0 && isCPointer(results[0].typ) && hasWord(name, "ref", "keep", "open") {
			made.handle = results[0]
			r.path.children = appended(r.path.children, made)
			return
		}
	}
	if hasWord(name, "copy", "clone", "dup", "ref", "retain", "keep") {
		return
	}
	known := r.program.cModel(name)
	made := child{function: name, pos: c.pos, created: hasWord(name, "create", "new", "open", "init", "begin", "prepare", "alloc")}
	for i, arg := range c.args {
		isParent := func(operand model.Operand) bool {
			index, _, _ := operand.Argument()
			return index == i && operand != ""
		}
		if known != nil && !slices.ContainsFunc(known.Parents, isParent) && !isParent(known.Borrows) || made.parent != nil {
			continue
		}
		if arg.kind == member && isGoMemory(arg) && isBytes(arg.object().typ) && hasWord(name, "mem", "memory", "nocopy") {
			made.parent, made.created = arg.object(), true
		} else if owner := r.ownerOf(arg); arg.kind != member && owner != nil && (isFile(owner) || r.program.owner(typeKey(owner.typ)) != nil && !isNamedLike(owner, ingredients)) {
			made.parent = owner
		}
	}
	if made.parent == nil {
		return
	}
	made.listed = known != nil && len(known.Parents) > 0
	made.created = made.created || made.listed
	if len(results) > 0 && isNative(results[0].typ) {
		made.handle = results[0]
		r.path.children = appended(r.path.children, made)
		if !made.created && isCText(results[0].typ) && hasWord(name, "get", "name") {
			r.changeLife(results[0]).rawOf = made.parent
		}
	}
	for i, arg := range c.args {
		if isNative(pointee(c.typeOf(i))) && arg.kind != constant && !isGoSlice(made.parent) {
			made.handle = r.load(arg)
			r.change(arg).written = true
			r.path.children = appended(r.path.children, made)
		}
	}
}

// isNamedLike reports whether the name of an object's type ends in one of the nouns.
func isNamedLike(object *term, nouns []string) bool {
	parts := words(namedOf(object.typ).Name())
	return len(parts) > 0 && slices.Contains(nouns, parts[len(parts)-1])
}

// C copies or takes over an ingredient, and goes on using a context. Any other parent it may also count references to.
var (
	ingredients = strings.Fields("type config options opts params settings attr attrs attributes spec format flags name string")
	contexts    = strings.Fields(`conn connection context ctx env environment db database session cluster client server device
		handle txn tx transaction repository repo document doc library instance runtime engine isolate vm file archive
		graph tree pool arena model module loop display`)
)

func isGoSlice(t *term) bool { return is[*types.Slice](t.typ) }

// checkChildren reports a result that depends on an object which it does not keep alive.
func (r *run) checkChildren(results []*term) {
	if len(r.path.children) == 0 && !r.program.hasOwners() || r.inTest() {
		return
	}
	for _, result := range results {
		holder := result.unbox()
		if owner := r.ownerOf(result); owner != nil && owner.life.hook != nil && owner.life.hook.frees && (result.typ == nil || isNative(result.typ) || isBytes(result.typ)) && !r.survives(owner, results) {
			report := r.newReport(rules.Finalizer,
				fmt.Sprintf("the raw handle of %s is returned, but %s is dropped with its %s armed, which frees the handle", r.describe(owner), r.describe(owner), owner.life.hook.noun()),
				"Clear the hook when ownership moves, or return the Go object.")
			report.Related = []Step{{r.program.Site(owner.life.hook.pos), "it is made here"}}
			r.report(report)
		}
		if holder.anchor() != nil || holder.kind == constant || isNative(holder.typ) {
			continue
		}
		for _, cell := range holder.parts {
			if handle := heldAt(cell); handle != nil {
				r.checkChild(holder, handle, results)
			}
		}
	}
}

func (r *run) checkChild(holder, handle *term, results []*term) {
	at := slices.IndexFunc(r.path.children, func(made child) bool { return made.handle == handle })
	made := child{parent: r.ownerOf(handle), pos: r.path.pos}
	if at >= 0 {
		made = r.path.children[at]
	} else if handle.typ == nil || !isNative(handle.typ) || is[*types.Array](pointee(holder.typ)) || isGoSlice(holder) {
		return // a list of raw handles, like one alone, leaves the duty to the caller
	}
	parent := made.parent
	if parent == nil || parent == holder || parent.life.disarmed || parent.life.givenAway || parent.root().kind == global || r.path.retained && !isGoSlice(parent) {
		return
	}
	hook := holder.life.hook
	ownsHandle := hook != nil || hasMethod(holder.typ, "Close", "Free", "Destroy", "Release", "Delete")
	if at >= 0 && (ownsHandle && !made.created || made.created && typeKey(holder.typ) == typeKey(parent.typ)) {
		return // a product that stands on its own
	}
	parentName, holderName := r.describe(parent), r.describe(holder)
	held := slices.ContainsFunc(results, func(result *term) bool { return r.keepsAlive(result, parent) })
	var report *Report
	switch {
	case held && hook != nil && hook.cleanup && made.created && hook.function != nil && hook.argument != nil:
		if r.keepsAlive(hook.function, parent) || r.keepsAlive(hook.argument, parent) {
			return
		}
		report = r.hookReport(hook, rules.Finalizer,
			fmt.Sprintf("%s can be freed before the cleanup of %s, which is made from it, has run: a pointer from the child does not order cleanups", parentName, holderName),
			"Put the parent in the cleanup's argument.")
	case held:
		return
	case made.created && r.program.owner(typeKey(parent.typ)) != nil:
		report = r.newReportAt(made.pos, rules.Finalizer,
			fmt.Sprintf("%s is made from %s but does not keep it alive, so the parent's finalizer can run first", holderName, parentName),
			"Store a pointer to the parent in the child.")
		report.Low = !made.listed && !isNamedLike(parent, contexts)
	default:
		report = r.newReportAt(made.pos, rules.KeepAlive,
			fmt.Sprintf("%s goes on using %s through C but does not keep it alive", holderName, parentName),
			"Store "+parentName+" beside the handle, or copy the data.")
	}
	if owner := r.program.owner(typeKey(parent.typ)); owner != nil {
		report.Related = []Step{{owner.Site, "the hook that frees it is set here"}}
	}
	r.report(report)
}

// handleAddress is the address of a local cgo.Handle that was given to C.
type handleAddress struct {
	variable, handle *term
	pos              token.Pos
	registers        bool // the name of the function says that C keeps it
}

func (r *run) noteHandleAddress(c *call) {
	for _, arg := range c.args {
		if arg.kind == allocation && typeKey(arg.typ) == "runtime/cgo.Handle" && arg.former != nil {
			r.path.handles = appended(r.path.handles, handleAddress{arg, arg.former, c.pos, hasWord(c.name, "set", "register", "add", "listen", "connect", "subscribe", "async", "new", "create")})
			r.store(arg, arg.former) // C only reads it
		}
	}
}

// checkHandleAddresses reports a handle that is still valid at an exit, while the variable through which C knows it is not.
func (r *run) checkHandleAddresses(results []*term) {
	for _, given := range r.path.handles {
		outlives := given.registers || r.survives(given.handle, results) ||
			slices.ContainsFunc(r.path.hooks, func(h *hooking) bool { return h.argument == given.handle })
		if outlives && given.handle.life.closed == nil && !r.survives(given.variable, results) {
			r.report(r.newReportAt(given.pos, rules.KeepAlive,
				fmt.Sprintf("C is given the address of the local variable %s, whose handle outlives it, and nothing keeps the variable alive", r.describe(given.variable)),
				"Pass the handle by value, as a `uintptr_t`."))
		}
	}
}
