package checks

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// unkeptParent reports a result that depends, through C, on an object which it does not keep alive.
func unkeptParent(on *event.Bus) { on.Return.Do(checkChildren) }

func checkChildren(p event.Path, e event.Return) {
	if !e.MaySucceed() || len(p.Now().Children) == 0 && !p.HasOwners() {
		return
	}
	for _, made := range p.Now().Children {
		if made.Keeper != nil {
			checkKeeper(p, made)
		}
	}
	for _, result := range e.Results {
		checkDroppedOwner(p, result, e.Results)
		holder := result.Unbox()
		if holder.Anchor() != nil || holder.Kind == state.Constant || shape.IsNative(holder.Type) {
			continue
		}
		for _, cell := range holder.Parts {
			if handle := state.HeldAt(cell); handle != nil {
				checkChild(p, holder, handle, e.Results)
			}
		}
	}
}

// checkKeeper reports an exported function that makes one object's handle point to another's, with no such pointer in Go.
func checkKeeper(p event.Path, made state.Child) {
	keeper, parent := made.Keeper.Object(), made.Parent.Object()
	owner := p.Owner(shape.TypeKey(parent.Type))
	if owner == nil || !token.IsExported(p.Function().Name()) || keeper.Path == "" || keeper.Clobbered || parent.Path == "" || parent.Clobbered ||
		parent.Life.Disarmed || parent.Life.GivenAway {
		return
	}
	held := false
	p.Walk(keeper.Root(), state.ThroughEntry, func(t *state.Term) bool {
		held = held || state.IsPartOf(parent, t) && t != keeper.Root()
		return !held
	})
	if held {
		return
	}
	keeperName, parentName := describe(p, keeper), describe(p, parent)
	found := candidateAt(p, made.Pos, rules.KeepAlive,
		fmt.Sprintf("`C.%s` leaves the handle of %s in that of %s, which does not keep it alive", made.Function, parentName, keeperName),
		"Store "+parentName+" in a field of "+keeperName+".")
	found.Related = []docket.Step{step(owner.Site, "the hook that frees it is set here")}
	found.Doubts.AddIf(doubt.GoRetainedParent, p.Now().Retained)
	found.Doubts.AddIf(doubt.GoTestLifetime, p.InTest())
	p.Report(found)
}

// checkDroppedOwner reports a raw handle that is returned without the object whose hook frees it.
func checkDroppedOwner(p event.Path, result *state.Term, results []*state.Term) {
	owner := p.OwnerOf(result)
	if owner == nil || owner.Life.Hook == nil || !owner.Life.Hook.Frees ||
		result.Type != nil && !shape.IsNative(result.Type) && !shape.IsBytes(result.Type) || p.Survives(owner, results) {
		return
	}
	name := describe(p, owner)
	found := candidate(p, rules.Finalizer,
		fmt.Sprintf("the raw handle of %s is returned, but %s is dropped with its %s armed, which frees the handle", name, name, noun(owner.Life.Hook)),
		"Clear the hook when ownership moves, or return the Go object.")
	found.Related = []docket.Step{step(p.Site(owner.Life.Hook.Pos), "it is made here")}
	found.Doubts.AddIf(doubt.GoTestLifetime, p.InTest())
	p.Report(found)
}

func checkChild(p event.Path, holder, handle *state.Term, results []*state.Term) {
	at := slices.IndexFunc(p.Now().Children, func(made state.Child) bool { return made.Handle == handle })
	made := state.Child{Parent: p.OwnerOf(handle), Pos: p.Now().Pos}
	if at >= 0 {
		made = p.Now().Children[at]
	} else if handle.Type == nil || !shape.IsNative(handle.Type) || shape.Is[*types.Array](shape.Pointee(holder.Type)) || state.IsGoSlice(holder) {
		return // a list of raw handles, like one alone, leaves the duty to the caller
	}
	parent := made.Parent
	if parent == nil || parent == holder || parent.Life.Disarmed || parent.Life.GivenAway || parent.Root().Kind == state.Global {
		return
	}
	hook := holder.Life.Hook
	ownsHandle := hook != nil || shape.HasMethod(holder.Type, names.GoEndingMethods...) || shape.HasMethod(holder.Type, "Delete")
	parentName, holderName := describe(p, parent), describe(p, holder)
	held := slices.ContainsFunc(results, func(result *state.Term) bool { return p.KeepsAlive(result, parent) })
	var found *docket.Candidate
	switch {
	case held && hook != nil && hook.Cleanup && made.Created && hook.Function != nil && hook.Argument != nil:
		if p.KeepsAlive(hook.Function, parent) || p.KeepsAlive(hook.Argument, parent) {
			return
		}
		found = hookCandidate(p, hook, rules.Finalizer,
			fmt.Sprintf("%s can be freed before the cleanup of %s, which is made from it, has run: a pointer from the child does not order cleanups", parentName, holderName),
			"Put the parent in the cleanup's argument.")
	case held:
		return
	case made.Created && p.Owner(shape.TypeKey(parent.Type)) != nil:
		found = candidateAt(p, made.Pos, rules.Finalizer,
			fmt.Sprintf("%s is made from %s but does not keep it alive, so the parent's finalizer can run first", holderName, parentName),
			"Store a pointer to the parent in the child.")
		found.Doubts.AddIf(doubt.GoUnlistedParent, !made.Listed && !names.GoContexts.Ends(shape.NamedOf(parent.Type).Name()))
	default:
		found = candidateAt(p, made.Pos, rules.KeepAlive,
			fmt.Sprintf("%s goes on using %s through C but does not keep it alive", holderName, parentName),
			"Store "+parentName+" beside the handle, or copy the data.")
	}
	if owner := p.Owner(shape.TypeKey(parent.Type)); owner != nil {
		found.Related = []docket.Step{step(owner.Site, "the hook that frees it is set here")}
	}
	found.Doubts.AddIf(doubt.GoStandsAlone, at >= 0 && (ownsHandle && !made.Created || made.Created && shape.TypeKey(holder.Type) == shape.TypeKey(parent.Type)))
	found.Doubts.AddIf(doubt.GoRetainedParent, p.Now().Retained && !state.IsGoSlice(parent))
	found.Doubts.AddIf(doubt.GoTestLifetime, p.InTest())
	p.Report(found)
}
