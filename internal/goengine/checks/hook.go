package checks

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/rules"
)

// misplacedHook reports, at an exit, the hooks that are on the wrong object or can never run.
func misplacedHook(on *event.Bus) {
	on.Return.Do(func(p event.Path, e event.Return) {
		for _, h := range p.Now().Hooks {
			object := h.Object.Unbox()
			if e.MaySucceed() && object.Life.Hook != nil && !checkObject(p, h, object, e.Results) && !h.Inherited && !h.Blamed {
				checkReachable(p, h, object.Object())
				checkPromoted(p, h, object)
			}
		}
	})
}

func reportHook(p event.Path, found *docket.Candidate) bool {
	found.Doubts.AddIf(doubt.GoRuntimeTest, testsRuntime(p))
	return p.Report(found)
}

// checkObject reports a hook that runs too soon or releases the wrong thing, and whether that candidate stands.
func checkObject(p event.Path, h *state.Hooking, object *state.Term, results []*state.Term) bool {
	name := describe(p, object)
	if object.Life.CopiedAt.IsValid() && h.Frees && !p.Survives(object, results) {
		found := hookCandidate(p, h, rules.Finalizer,
			fmt.Sprintf("the %s is set on %s, but only a copy of it lives on, so it runs while the copy is in use", noun(h), name),
			"Keep and hand on the pointer that the "+noun(h)+" is set on.")
		found.Related = []docket.Step{step(p.Site(object.Life.CopiedAt), "it is copied here")}
		return reportHook(p, found)
	}
	if h.Inherited {
		return false
	}
	if found := droppedEarly(p, h, object, results); found != nil {
		if found.Doubts.AddIf(doubt.GoTestLifetime, p.InTest()); reportHook(p, found) {
			return true
		}
	}
	cell := h.ArgumentCell
	return cell != nil && cell.Object() == object && cell.Written && cell.Content.Unbox() != h.Argument.Unbox() && h.Argument.IsZero() &&
		reportHook(p, hookCandidate(p, h, rules.Finalizer,
			fmt.Sprintf("the cleanup is given %s before that is set, so it releases the old value", describe(p, cell)),
			"Add the cleanup after the field is set."))
}

// droppedEarly returns a candidate if the object of a hook dies here, while what it stands for lives on.
func droppedEarly(p event.Path, h *state.Hooking, object *state.Term, results []*state.Term) *docket.Candidate {
	if object.Kind != state.Allocation {
		return nil
	}
	if shape.Pointee(shape.Pointee(object.Type)) != nil && object.Name != "new" && !p.Survives(object, results) {
		return hookCandidate(p, h, rules.Finalizer,
			fmt.Sprintf("the %s is set on the variable %s and not on what it points to, so it runs while that is still in use", noun(h), describe(p, object)),
			"Pass the pointer, not its address.")
	}
	if object.Clobbered {
		return nil
	}
	if handle := outlivedBy(p, h, results); handle != nil {
		return hookCandidate(p, h, rules.Finalizer,
			fmt.Sprintf("%s is dropped while %s lives on, so its finalizer closes what is still in use", describe(p, object), describe(p, handle)),
			"Set the finalizer on the object that is handed on.")
	}
	return nil
}

// outlivedBy returns a handle that a finalizer closes, and that lives on after the finalizer's object is dropped.
func outlivedBy(p event.Path, h *state.Hooking, results []*state.Term) *state.Term {
	if h.Cleanup || h.Effects == nil || h.Effects.Retains || p.Survives(h.Object.Unbox(), results) {
		return nil
	}
	for _, release := range h.Effects.Releases {
		root, steps := release.Path.Split()
		if root != 0 || release.Path[0] != 'p' || release.On == 0 || release.Kind == state.Channel {
			continue
		}
		if handle := p.Follow(h.Object, steps, nil).Unbox(); handle.Kind != state.Constant && handle.Life.Closed == nil && p.Survives(handle, results) {
			return handle
		}
	}
	return nil
}

// checkReachable reports a hook whose object can never become garbage.
func checkReachable(p event.Path, h *state.Hooking, object *state.Term) {
	name := describe(p, object)
	never := func(why, advice string, cause token.Pos, note string) {
		found := hookCandidate(p, h, rules.Finalizer, fmt.Sprintf("the %s of %s can never run, because %s", noun(h), name, why), advice)
		if cause.IsValid() {
			found.Related = []docket.Step{step(p.Site(cause), note)}
		}
		found.BlamesHook = h
		found.Doubts.AddIf(doubt.GoUnregistered, cause.IsValid() && cause == object.Life.PinnedAt && isUnregisteredFirst(p, h))
		reportHook(p, found)
	}
	switch {
	case object.Path != "" && h.Function != nil && h.Function.Unbox().Path != "":
		// A wrapper: its callers know more.
	case h.Function != nil && p.Reaches(h.Function, object):
		never("its function holds the object", "Use only the function's parameter, or values copied out beforehand.", token.NoPos, "")
	case h.Argument != nil && p.Reaches(h.Argument, object):
		never("its argument leads back to the object", "Allocate what the cleanup needs apart from the object.", token.NoPos, "")
	case object.Life.PinnedAt.IsValid() && h.Function != nil: // a hook out of sight may be meant for after its removal
		never("a global table or a `cgo.Handle` holds the object", "Register an inner value, and set the "+noun(h)+" on a wrapper around it.", object.Life.PinnedAt, "it is registered here")
	case object.Life.LentAt.IsValid() && h.Effects != nil && h.Effects.Signals:
		never("the goroutine that it is meant to stop holds the object", "Give the goroutine an inner value, and set the "+noun(h)+" on a wrapper around it.", object.Life.LentAt, "the goroutine starts here")
	case !h.Cleanup && isInCycle(p, object):
		never("the object can be reached from itself", "Break the cycle, or use `runtime.AddCleanup`, which allows one.", token.NoPos, "")
	}
}

// isUnregisteredFirst reports whether the object leaves its table by a function that does not do the hook's work,
// and not by the hook, which is then meant for the time after.
func isUnregisteredFirst(p event.Path, h *state.Hooking) bool {
	hook := h.Function.Unbox().Function
	if hook == nil || h.Object.Type == nil || shape.Unregisters(hook, h.Object.Type) {
		return false
	}
	return slices.ContainsFunc(p.Shape().Functions, func(function *ssa.Function) bool {
		if !shape.Unregisters(function, h.Object.Type) || function == shape.Outermost(p.Function()) {
			return false
		}
		effects := p.SummaryOfBody(function)
		return effects != nil && len(effects.Releases) == 0 && !slices.ContainsFunc(effects.Hooks, func(other summary.Hook) bool { return other.Clears })
	})
}

// isInCycle reports whether an object leads back to itself through another allocation.
func isInCycle(p event.Path, object *state.Term) bool {
	var neighbours []*state.Term
	p.Walk(object, state.ThroughAll, func(t *state.Term) bool {
		isView := shape.Is[*types.Slice](t.Type) && t.Life.Wraps != nil && t.Life.Wraps.Object() == object
		if t.Object() != object && !isView {
			neighbours = append(neighbours, t)
		}
		return t == object
	})
	return slices.ContainsFunc(neighbours, func(t *state.Term) bool { return p.Reaches(t, object) })
}

// checkPromoted reports a hook on a wrapper whose methods do not keep it alive, because they are not its own.
func checkPromoted(p event.Path, h *state.Hooking, object *state.Term) {
	fields, ok := shape.StructAt(object.Type)
	if !ok || h.Effects == nil {
		return
	}
	for method := range types.NewMethodSet(object.Type).Methods() {
		if len(method.Index()) == 1 {
			continue
		}
		function, field := method.Obj().(*types.Func), fields.Field(method.Index()[0])
		if !function.Exported() || !shape.NeedsOpenHandle(function) || shape.Is[*types.Struct](field.Type()) {
			continue
		}
		closesField := slices.ContainsFunc(h.Effects.Releases, func(release summary.Release) bool {
			return release.Kind != state.Channel && strings.HasPrefix(string(release.Path), "p0."+field.Name()+"*")
		})
		if !closesField && (!h.Effects.Signals || !shape.IsInterface(field.Type())) {
			continue
		}
		found := hookCandidate(p, h, rules.KeepAlive,
			fmt.Sprintf("the %s of %s can run in the middle of `%s`, which is promoted from `%s` and does not keep the wrapper alive", noun(h), describe(p, object), function.Name(), field.Name()),
			"Write the methods out, and end each with `runtime.KeepAlive` on the receiver.")
		found.Related = []docket.Step{step(p.Site(field.Pos()), "it is embedded here")}
		reportHook(p, found)
		return
	}
}
