package checks

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// armedHook reports the release of a handle that the hook of its owner will release again.
func armedHook(on *event.Bus) {
	on.Return.Do(func(p event.Path, e event.Return) {
		checkArmedLocals(p)
		if e.MaySucceed() {
			checkArmed(p)
		}
	})
}

// checkArmedLocals reports, at an exit, an object made here whose handle was released behind the back of its hook.
func checkArmedLocals(p event.Path) {
	for _, h := range p.Now().Hooks {
		object := h.Object.Unbox()
		owner := p.Owner(shape.TypeKey(object.Type))
		if object.Life.Hook != h || object.Path != "" || owner == nil || owner.Guarded || p.Now().Stopped ||
			object.Clobbered || slices.ContainsFunc(owner.Flags, func(flag string) bool {
			return !slices.Contains(owner.Fields, flag) && (p.Member(object, flag).Written || p.Member(p.Member(object, flag), "v").Written)
		}) {
			continue
		}
		for _, field := range owner.Fields {
			handle := state.Peek(p.Follow(object, "."+field, nil))
			if handle == nil || !handle.Life.Closed.Certain() || handle.Life.Closed.MaySkip || handle.Life.Closed.Inner.Line > 0 && !handle.Life.Closed.Whole {
				continue
			}
			found := candidateAt(p, handle.Life.Closed.Pos, rules.Finalizer,
				fmt.Sprintf("%s is %s, but the %s of %s stays armed and will do it again", describe(p, handle), verb(handle.Life.Closed), noun(h), describe(p, object)),
				"Set the hook only once nothing else can fail, or leave the release to it.")
			found.Related = []docket.Step{step(p.Site(h.Pos), "the "+noun(h)+" is set here")}
			found.Doubts.AddIf(doubt.GoTestLifetime, p.InTest())
			p.Report(found)
		}
	}
}

// checkArmed reports, at an exit, an exported function that releases such a handle of an entry value.
func checkArmed(p event.Path) {
	if p.Function().Parent() != nil || !token.IsExported(p.Function().Name()) {
		return
	}
	for _, closed := range p.Now().Closings {
		object, key, ok := state.FieldOf(closed.Term)
		if !ok || !closed.Certain() || closed.MaySkip || closed.Blamed || object.Path == "" || object.Life.Disarmed {
			continue
		}
		owner := p.Owner(key.Type)
		if owner == nil || owner.Guarded || !slices.Contains(owner.Fields, key.Field) || owner.Cleanup && p.Now().Stopped {
			continue
		}
		changed := func(field string) bool {
			cell := p.Member(object, field)
			_, clobbered := state.History(cell)
			return cell.Written || clobbered || p.Member(cell, "v").Written
		}
		if owner.Finalizer && (changed(key.Field) || slices.ContainsFunc(owner.Flags, changed)) {
			continue
		}
		noun, advice := "finalizer", "Clear the finalizer with `runtime.SetFinalizer(x, nil)`, or set the field to nil."
		if owner.Cleanup {
			noun, advice = "cleanup", "Keep what `runtime.AddCleanup` returns, and call its `Stop` here. The cleanup has its own copy of the handle."
		}
		name := describe(p, closed.Term)
		found := candidateAt(p, closed.Pos, rules.Finalizer, fmt.Sprintf("%s is %s, but the %s of %s stays armed and will do it again", name, verb(closed), noun, describe(p, object)), advice)
		found.Related, found.Inner = []docket.Step{step(owner.Site, "the "+noun+" is set here")}, closed.Inner
		if at := slices.Index(p.Parameters(), object); at >= 0 && canDisarm(p, object, owner) {
			found.Fix, found.Parameters, found.Stopper = docket.Disarm, p.Function().Params[at:at+1], owner.Stopper
		}
		found.BlamesRelease = closed
		found.Doubts.AddIf(doubt.GoTestLifetime, p.InTest())
		p.Report(found)
	}
}

// canDisarm reports whether this function ends an object, and has done all that its one hook would do.
func canDisarm(p event.Path, object *state.Term, owner *summary.Owner) bool {
	if owner.DoesMore || owner.Cleanup == owner.Finalizer || owner.Cleanup && owner.Stopper == "" ||
		!names.IsGoClose(p.Function().Name()) || shape.Pointee(object.Type) == nil || shape.NamedOf(object.Type).Pkg() != p.Shape().Types {
		return false
	}
	return !slices.ContainsFunc(owner.Fields, func(field string) bool {
		cell := p.Follow(object, "."+field, nil)
		return cell.Initial == nil || !cell.Initial.Life.Closed.Certain() || cell.Written && cell.Content != nil && cell.Content.Kind != state.Constant
	})
}
