package flow

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/rules"
)

// hooking is a call of SetFinalizer or AddCleanup, direct or through a wrapper.
type hooking struct {
	object, function, argument *term // the last two may be unknown
	call                       *call
	pos                        token.Pos
	inner                      summary.Site
	cleanup                    bool
	certain                    bool
	unconditional              bool
	inherited                  bool // set by the callee that made the object
	frees                      bool
	blamed                     bool // the callee that set it has a finding for it
	effects                    *summary.Function
	argumentCell               *term
}

func (h *hooking) noun() string {
	if h.cleanup {
		return "cleanup"
	}
	return "finalizer"
}

func (r *run) hookReport(h *hooking, rule, message, advice string) *Report {
	report := r.newReportAt(h.pos, rule, message, advice)
	report.Inner = h.inner
	return report
}

// hook sets or clears a hook.
func (r *run) hook(h *hooking) {
	h.pos = r.path.pos
	object := h.object.unbox()
	clears := !h.cleanup && h.function != nil && h.function.isZero()
	if !h.inherited && !r.checkRegistration(h, clears) {
		return
	}
	here := r.controls(false)
	h.unconditional = !here.hidden && len(here.guards) == 0
	if object.path != "" {
		exported := summary.Hook{Object: object.path, Cleanup: h.cleanup, Clears: clears, Blamed: h.blamed, Site: r.siteOr(h.inner)}
		exported.Certain = h.certain && len(r.path.frame.info.of(r.path.block).controls) == 0 && h.unconditional && !object.life.disarmed
		if h.function != nil {
			exported.Function = h.function.unbox().path
		}
		if h.argument != nil {
			exported.Argument = h.argument.unbox().path
		}
		r.effects.Hooks = addEffect(r.effects.Hooks, exported)
	}
	if clears {
		life := r.changeLife(object)
		life.hook, life.disarmed = nil, true
		return
	}
	if earlier := object.life.hook; earlier != nil && !earlier.cleanup && !h.cleanup && earlier.certain && h.certain && !r.inTest() && (!h.blamed || earlier.pos != h.pos) {
		report := r.hookReport(h, rules.Finalizer, fmt.Sprintf("%s is given a second finalizer, which aborts the program", r.describe(object)),
			"Clear the first with `runtime.SetFinalizer(x, nil)`, or set only one.")
		report.Related = []Step{{r.program.Site(earlier.pos), "the first is set here"}}
		r.effects.blameHook(r.siteOr(h.inner))
		r.report(report)
	}
	if h.function != nil && h.function.unbox().function != nil {
		h.effects = r.program.summaryOfBody(h.function.unbox().function)
		h.frees = h.effects == nil || h.effects.CallsC || h.effects.Signals || len(h.effects.Releases)+len(h.effects.Escapes) > 0
	}
	if h.cleanup && h.call != nil && h.inner.Line == 0 {
		if load, ok := h.call.site.Common().Args[2].(*ssa.UnOp); ok {
			h.argumentCell = r.value(r.path.frame, load.X)
		}
	}
	life := r.changeLife(object)
	life.hook, life.disarmed = h, false
	object.lastUse = forever
	r.path.hooks = appended(r.path.hooks, h)
	// A wrapper that takes any type has left the function unknown.
	if !h.inherited && (h.function != nil && h.function.unbox().path == "" || h.function == nil && r.program.owner(typeKey(h.object.typ)) == nil) {
		r.noteOwner(h)
	}
}

func (a *application) prepareHook(hook summary.Hook) func() {
	h := &hooking{cleanup: hook.Cleanup, certain: hook.Certain, inner: hook.Site, inherited: hook.Object[0] == 'r', frees: hook.Frees, blamed: hook.Blamed}
	if hook.Clears {
		h.function = a.constant(0)
	} else if hook.Function != "" {
		h.function = a.resolve(hook.Function)
	}
	if hook.Argument != "" {
		h.argument = a.resolve(hook.Argument)
	}
	return func() {
		if h.object = a.resolve(hook.Object); h.object.kind != constant {
			a.hook(h)
		}
	}
}

func (s *survey) exportHook(h *hooking, name summary.Path) {
	exported := summary.Hook{Object: name, Cleanup: h.cleanup, Frees: h.frees, Site: h.inner}
	if exported.Site.Line == 0 {
		exported.Site = s.program.Site(h.pos)
	}
	exported.Certain = h.certain && h.unconditional
	if name[0] == 'r' {
		s.effects.Hooks = addEffect(s.effects.Hooks, exported)
	}
}

// checkRegistration reports what is wrong with the operands of a hook, and whether all is well.
func (r *run) checkRegistration(h *hooking, clears bool) bool {
	object, typ := h.object.unbox(), h.object.typ
	if object.kind == constant || typ == nil || isInterface(typ) || isGeneric(typ) {
		return true
	}
	name := r.describe(object)
	problem, advice := "", "Set it on the pointer that `new` or `&T{}` gave."
	switch element := pointee(typ); {
	case element == nil && h.object.kind != box:
		return true
	case element == nil:
		problem = name + " is not a pointer, so setting a finalizer on it aborts the program"
	case isCPointer(typ) && object.fromC:
		problem = fmt.Sprintf("%s points to C memory, on which a %s cannot be set", name, h.noun())
		advice = "Wrap the pointer in a Go struct, and set the " + h.noun() + " on that."
	case !h.cleanup && object.kind == member && !r.isFirstField(object):
		problem = name + " is in the middle of an allocation, so setting a finalizer on it aborts the program"
	case clears:
		problem, advice = r.checkClearing(object, typ)
	case !h.cleanup && h.function != nil && h.function.kind == box:
		if problem = signatureProblem(h.function.typ, typ); problem != "" {
			problem = fmt.Sprintf("the finalizer of %s %s, which aborts the program", name, problem)
			advice = "Pass a function with one parameter, of the object's type, such as `(*T).Close`."
		}
	}
	if problem == "" && !clears && object.kind == allocation && r.program.sizes.Sizeof(pointee(typ)) == 0 {
		problem, advice = fmt.Sprintf("%s has size zero, so its %s may never run", name, h.noun()), "Give the type a field that holds a pointer."
	}
	if problem != "" && !r.testsRuntime() {
		r.report(r.hookReport(h, rules.Finalizer, problem, advice))
	}
	return problem == ""
}

// testsRuntime reports whether this is a test of the collector itself.
func (r *run) testsRuntime() bool {
	return r.inTest() && summary.LooksStandard(strings.TrimSuffix(r.program.pkg.Path(), "_test"))
}

func isGeneric(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return true
	case *types.Pointer:
		return isGeneric(t.Elem())
	case *types.Named:
		return t.TypeParams().Len() > 0
	}
	return false
}

// isFirstField reports whether an address may be that of the whole allocation, or of a tiny one, which the runtime accepts.
func (r *run) isFirstField(address *term) bool {
	for ; address.kind == member; address = address.base {
		if address.name == "[0]" || address.name == "[i]" {
			continue
		}
		fields, ok := structAt(address.base.typ)
		if !ok || isGeneric(address.base.typ) {
			return true
		}
		if fields.Field(0).Name() != address.name && r.program.sizes.Sizeof(fields) >= 16 && r.program.sizes.Sizeof(fields.Field(0).Type()) > 0 {
			return false
		}
	}
	return true
}

// checkClearing finds a SetFinalizer(x, nil) that misses the hook that it is meant for.
func (r *run) checkClearing(object *term, typ types.Type) (problem, advice string) {
	owner := r.program.owner(typeKey(typ))
	switch {
	case typeKey(typ) == "os.File" && r.program.pkg.Path() != "os":
		return "clearing the finalizer of an `os.File` does nothing, because it is set on an inner object", "Duplicate the descriptor, or keep the file."
	case object.kind == allocation && pointee(pointee(typ)) != nil && object.life.hook == nil && r.program.owner(typeKey(pointee(typ))) != nil:
		return fmt.Sprintf("the finalizer is cleared on the variable %s, and stays on the object", r.describe(object)), "Pass the pointer, not its address."
	case owner == nil || object.life.hook != nil:
	case owner.Cleanup && !owner.Finalizer:
		return fmt.Sprintf("%s has a cleanup, which clearing a finalizer does not stop", r.describe(object)), "Keep what `runtime.AddCleanup` returns, and call its `Stop`."
	case object.kind == allocation && slices.ContainsFunc(r.function.Params, func(p *ssa.Parameter) bool { return p.Pos() == object.pos }):
		return fmt.Sprintf("the finalizer is cleared on the copy %s, and stays on the original", r.describe(object)), "Use a pointer receiver."
	}
	return "", ""
}

func signatureProblem(function, object types.Type) string {
	signature, ok := function.Underlying().(*types.Signature)
	switch {
	case !ok:
		return "is not a function"
	case signature.Params().Len() != 1 || signature.Variadic():
		return "does not take exactly one parameter"
	}
	parameter := signature.Params().At(0).Type()
	if isGeneric(parameter) || types.AssignableTo(object, parameter) {
		return ""
	}
	local := func(*types.Package) string { return "" }
	return fmt.Sprintf("takes a `%s` but is given a `%s`", types.TypeString(parameter, local), types.TypeString(object, local))
}

// outlives reports whether the copy of a struct is stored or returned, and not only passed to a call.
func outlives(copied ssa.Value) bool {
	return slices.ContainsFunc(*copied.Referrers(), func(user ssa.Instruction) bool {
		switch user.(type) {
		case *ssa.Store, *ssa.Return, *ssa.MapUpdate, *ssa.Send:
			return true
		case *ssa.MakeInterface:
			return outlives(user.(ssa.Value))
		}
		return false
	})
}

// pin notes that a root of the collector holds value until someone removes it.
func (r *run) pin(value *term) {
	r.giveAway(value)
	r.holdFrom(value, &r.effects.Pins, func(life *lifecycle) { life.pinnedAt = r.path.pos })
}

// lend notes that a goroutine holds value while it waits.
func (r *run) lend(value *term) {
	r.holdFrom(value, &r.effects.Lent, func(life *lifecycle) { life.lentAt = r.path.pos })
}

func (r *run) holdFrom(value *term, exported *[]summary.Path, mark func(*lifecycle)) {
	r.walk(value, throughAll, func(t *term) bool {
		if object := t.object(); isReference(t.typ) {
			mark(r.changeLife(object))
			if object.path != "" && loadCount(object.path) == 0 {
				*exported = addEffect(*exported, object.path)
			}
		}
		return true
	})
}

// checkHooks reports, at an exit, the hooks that are on the wrong object or can never run.
func (r *run) checkHooks(results []*term) {
	for _, h := range r.path.hooks {
		object := h.object.unbox()
		if object.life.hook == nil || r.testsRuntime() {
			continue
		}
		if report := r.misplaced(h, object, results); report != nil {
			r.report(report)
		} else if !h.inherited && !h.blamed {
			r.checkReachable(h, object.object())
			r.checkPromoted(h, object)
		}
	}
}

func (r *run) misplaced(h *hooking, object *term, results []*term) *Report {
	name := r.describe(object)
	switch {
	case object.life.copiedAt.IsValid() && h.frees && !r.survives(object, results):
		report := r.hookReport(h, rules.Finalizer,
			fmt.Sprintf("the %s is set on %s, but only a copy of it lives on, so it runs while the copy is in use", h.noun(), name),
			"Keep and hand on the pointer that the "+h.noun()+" is set on.")
		report.Related = []Step{{r.program.Site(object.life.copiedAt), "it is copied here"}}
		return report
	case h.inherited:
	case object.kind == allocation && pointee(pointee(object.typ)) != nil && object.name != "new" && !r.survives(object, results) && !r.inTest():
		return r.hookReport(h, rules.Finalizer,
			fmt.Sprintf("the %s is set on the variable %s and not on what it points to, so it runs while that is still in use", h.noun(), name),
			"Pass the pointer, not its address.")
	case object.kind == allocation && !object.clobbered && !r.inTest() && r.outlivedBy(h, results) != nil:
		return r.hookReport(h, rules.Finalizer,
			fmt.Sprintf("%s is dropped while %s lives on, so its finalizer closes what is still in use", name, r.describe(r.outlivedBy(h, results))),
			"Set the finalizer on the object that is handed on.")
	case h.argumentCell != nil && h.argumentCell.object() == object && h.argumentCell.written && h.argumentCell.content.unbox() != h.argument.unbox() && h.argument.isZero():
		return r.hookReport(h, rules.Finalizer,
			fmt.Sprintf("the cleanup is given %s before that is set, so it releases the old value", r.describe(h.argumentCell)),
			"Add the cleanup after the field is set.")
	}
	return nil
}

// outlivedBy returns a handle that a finalizer closes, and that lives on after the finalizer's object is dropped.
func (r *run) outlivedBy(h *hooking, results []*term) *term {
	if h.cleanup || h.effects == nil || h.effects.Retains || r.survives(h.object.unbox(), results) {
		return nil
	}
	for _, release := range h.effects.Releases {
		root, steps := release.Path.Split()
		if root != 0 || release.Path[0] != 'p' || release.On == 0 || release.Kind == channel {
			continue
		}
		if handle := r.follow(h.object, steps, nil).unbox(); handle.kind != constant && handle.life.closed == nil && r.survives(handle, results) {
			return handle
		}
	}
	return nil
}

// checkReachable reports a hook whose object can never become garbage.
func (r *run) checkReachable(h *hooking, object *term) {
	name := r.describe(object)
	never := func(why, advice string, cause token.Pos, note string) {
		report := r.hookReport(h, rules.Finalizer, fmt.Sprintf("the %s of %s can never run, because %s", h.noun(), name, why), advice)
		if cause.IsValid() {
			report.Related = []Step{{r.program.Site(cause), note}}
		}
		r.effects.blameHook(cmp.Or(h.inner, r.program.Site(h.pos)))
		r.report(report)
	}
	switch {
	case object.path != "" && h.function != nil && h.function.unbox().path != "":
		// A wrapper: its callers know more.
	case h.function != nil && r.reaches(h.function, object):
		never("its function holds the object", "Use only the function's parameter, or values copied out beforehand.", token.NoPos, "")
	case h.argument != nil && r.reaches(h.argument, object):
		never("its argument leads back to the object", "Allocate what the cleanup needs apart from the object.", token.NoPos, "")
	case object.life.pinnedAt.IsValid() && h.function != nil: // a hook out of sight may be meant for after its removal
		never("a global table or a `cgo.Handle` holds the object", "Register an inner value, and set the "+h.noun()+" on a wrapper around it.", object.life.pinnedAt, "it is registered here")
	case object.life.lentAt.IsValid() && h.effects != nil && h.effects.Signals:
		never("the goroutine that it is meant to stop holds the object", "Give the goroutine an inner value, and set the "+h.noun()+" on a wrapper around it.", object.life.lentAt, "the goroutine starts here")
	case !h.cleanup && r.isInCycle(object):
		never("the object can be reached from itself", "Break the cycle, or use `runtime.AddCleanup`, which allows one.", token.NoPos, "")
	}
}

// isInCycle reports whether an object leads back to itself through another allocation.
func (r *run) isInCycle(object *term) bool {
	var neighbours []*term
	r.walk(object, throughAll, func(t *term) bool {
		isView := is[*types.Slice](t.typ) && t.life.wraps != nil && t.life.wraps.object() == object
		if t.object() != object && !isView {
			neighbours = append(neighbours, t)
		}
		return t == object
	})
	return slices.ContainsFunc(neighbours, func(t *term) bool { return r.reaches(t, object) })
}

// checkPromoted reports a hook on a wrapper whose methods do not keep it alive, because they are not its own.
func (r *run) checkPromoted(h *hooking, object *term) {
	fields, ok := structAt(object.typ)
	if !ok || h.effects == nil {
		return
	}
	for method := range types.NewMethodSet(object.typ).Methods() {
		if len(method.Index()) == 1 {
			continue
		}
		function, field := method.Obj().(*types.Func), fields.Field(method.Index()[0])
		if !function.Exported() || !needsOpenHandle(function) || is[*types.Struct](field.Type()) {
			continue
		}
		closesField := slices.ContainsFunc(h.effects.Releases, func(release summary.Release) bool {
			return release.Kind != channel && strings.HasPrefix(string(release.Path), "p0."+field.Name()+"*")
		})
		if !closesField && (!h.effects.Signals || !isInterface(field.Type())) {
			continue
		}
		report := r.hookReport(h, rules.KeepAlive,
			fmt.Sprintf("the %s of %s can run in the middle of `%s`, which is promoted from `%s` and does not keep the wrapper alive", h.noun(), r.describe(object), function.Name(), field.Name()),
			"Write the methods out, and end each with `runtime.KeepAlive` on the receiver.")
		report.Related = []Step{{r.program.Site(field.Pos()), "it is embedded here"}}
		r.report(report)
		return
	}
}
