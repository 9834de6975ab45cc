package record

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/catalog"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// This file records what a function teaches about a type. Tests teach nothing.

// Owner records that values of a type have a hook, and which of their fields it releases.
// It reports whether the type is one that it can speak for.
func (r *Recorder) Owner(h *state.Hooking) bool {
	object := h.Object.Unbox()
	typ := h.Object.Type
	fields, ok := shape.StructAt(typ)
	if name := shape.NamedOf(typ); !ok || name == nil || name.Pkg() != r.shape.Types || r.shape.IsTest(r.state.Function) {
		return false
	}
	// A hook that holds its own object never runs, and so frees nothing too soon or twice.
	if h.Function != nil && r.state.Reaches(h.Function, object.Object()) || h.Argument != nil && r.state.Reaches(h.Argument, object.Object()) {
		return false
	}
	owner := summary.Owner{Cleanup: h.Cleanup, Finalizer: !h.Cleanup, Site: r.shape.Site(h.Pos), Guarded: true}
	owner.Pinned = r.staysPinned(h)
	releasesRaw := h.Effects == nil || h.Effects.CallsC
	if h.Effects != nil {
		owner.Locks = h.Effects.Locks
		for _, release := range h.Effects.Releases {
			if release.Kind != model.Memory && release.Kind != model.Descriptor && release.Kind != model.Mapping {
				continue
			}
			releasesRaw = true
			field := r.fieldAt(object, fields, h, release.Path)
			if field == "" {
				continue
			}
			owner.Fields = append(owner.Fields, field)
			owner.Guarded = release.On == 0 || release.Repeat != model.RepeatHarmful && release.Kind != model.Mapping
			for _, guard := range release.Guards {
				if flag := summary.DirectField(guard.Path); flag != "" && !h.Cleanup {
					owner.Flags = append(owner.Flags, flag)
				} else if guard.Path != release.Path || guard.Path != "p0" {
					owner.Guarded = true
				}
			}
		}
	}
	if h.Effects != nil && owner.Fields == nil {
		for _, path := range h.Effects.Raws {
			if field := r.fieldAt(object, fields, h, path); field != "" && !slices.Contains(owner.Fields, field) {
				owner.Fields = append(owner.Fields, field)
			}
		}
	}
	// A hook that hands C the address of a field releases what is in that, and no pointer beside it.
	if releasesRaw && owner.Fields == nil && (h.Effects == nil || !slices.ContainsFunc(h.Effects.Stores, func(store summary.Store) bool {
		return summary.DirectField(store.Path) != "" && store.Constant == nil && len(h.Effects.Releases)+len(h.Effects.Raws) == 0
	})) {
		for field := range fields.Fields() {
			if shape.IsCPointer(field.Type()) {
				owner.Fields = append(owner.Fields, field.Name())
			}
		}
	}
	owner.Stopper, owner.StopFunc = stopperOf(h)
	owner.DoesMore = h.Effects == nil || h.Effects.Signals || len(h.Effects.Escapes) > 0 ||
		slices.ContainsFunc(h.Effects.Releases, func(release summary.Release) bool {
			return !release.Owner && !slices.Contains(owner.Fields, r.fieldAt(object, fields, h, release.Path))
		})
	r.catalog.AddOwner(shape.TypeKey(typ), owner)
	return true
}

// fieldAt returns the field of object that holds, or points to the holder of, what its hook finds at path.
func (r *Recorder) fieldAt(object *state.Term, fields *types.Struct, h *state.Hooking, path summary.Path) string {
	if !h.Cleanup {
		first, _, _ := strings.Cut(string(path), "*")
		if field, ok := strings.CutPrefix(first, "p0."); ok {
			return strings.TrimSuffix(field, ".v")
		}
		return ""
	}
	if h.Argument == nil {
		return ""
	}
	a := Binding{State: r.state, Args: r.state.ArgumentsOf(h.Function.Unbox(), []*state.Term{h.Argument})}
	released := a.Resolve(path).Unbox()
	for field := range fields.Fields() {
		if value := state.HeldAt(r.state.Member(object, field.Name())); value == released && value.Kind != state.Constant {
			return field.Name()
		}
	}
	return ""
}

// stopperOf returns the fields of its object, if any, that are given the result of runtime.AddCleanup and that result's Stop.
func stopperOf(h *state.Hooking) (cleanup, stop string) {
	if !h.Cleanup || h.Site == nil || h.Site.Value() == nil {
		return "", ""
	}
	fieldGiven := func(value ssa.Value) string {
		for _, user := range *value.Referrers() {
			if store, ok := user.(*ssa.Store); ok {
				if address, ok := store.Addr.(*ssa.FieldAddr); ok && address.X == h.Site.Common().Args[0] {
					fields, _ := shape.StructAt(address.X.Type())
					return fields.Field(address.Field).Name()
				}
			}
		}
		return ""
	}
	for _, user := range *h.Site.Value().Referrers() {
		if method, ok := user.(*ssa.MakeClosure); ok {
			stop = fieldGiven(method)
		}
	}
	return fieldGiven(h.Site.Value()), stop
}

// Workers records a goroutine under each field by which it is joined.
// It goes by types, since a constructor has put values in the fields that Close will know only by name.
func (r *Recorder) Workers(effects *summary.Function, args []*state.Term, group *state.Term) {
	if len(effects.Uses) == 0 {
		return
	}
	typed := make([]*state.Term, len(args))
	for i, arg := range args {
		typed[i] = r.state.NewTerm(state.Opaque, arg.Unbox().Type)
	}
	a := Binding{State: r.state, Args: typed}
	handles, uses := a.UsesOf(effects)
	if group != nil {
		r.noteWorker(group, handles, uses)
	}
	for _, path := range effects.Dones {
		r.noteWorker(a.Resolve(path), handles, uses)
	}
	for _, release := range effects.Releases {
		if release.Kind == state.Channel && release.On == summary.Always && release.Path[0] == 'p' {
			r.noteWorker(a.Resolve(release.Path), handles, uses)
		}
	}
}

// noteWorker records what a goroutine writes to or queries. Closing what it only reads from or serves is a way to stop it.
func (r *Recorder) noteWorker(group *state.Term, handles []*state.Term, uses []summary.Use) {
	_, key, ok := state.SyncField(group)
	if !ok || key.Type == "" || r.shape.IsTest(r.state.Function) {
		return
	}
	for i, handle := range handles {
		field := state.FieldBelow(handle, func(object *state.Term) bool { return shape.TypeKey(state.TypeOfTerm(object)) == key.Type })
		onlyReads := r.switches.On(doubt.GoReadingWorker) && (names.GoReading.In(uses[i].Method) || names.GoServe.In(uses[i].Method))
		if field != "" && len(uses[i].Guards) == 0 && !onlyReads {
			r.catalog.AddWorker(key, catalog.Worker{Field: field, Started: r.Site(), Use: uses[i].Site})
		}
	}
}

// staysPinned reports whether a global table holds the object of a hook, and nothing but that hook is seen to take it out.
func (r *Recorder) staysPinned(h *state.Hooking) bool {
	pinnedAt := h.Object.Unbox().Life.PinnedAt
	if !pinnedAt.IsValid() || h.Site == nil || h.Function == nil || h.Function.Unbox().Function == nil {
		return false
	}
	// Paths that differ only in that have met by now, so it has to be on all of them.
	always := false
	for block := h.Site.Block(); block != nil; block = block.Idom() {
		always = always || slices.ContainsFunc(block.Instrs, func(step ssa.Instruction) bool { return step.Pos() == pinnedAt })
	}
	unregisters := func(function *ssa.Function) bool { return shape.Unregisters(function, h.Object.Type) }
	return always && (unregisters(h.Function.Unbox().Function) || !slices.ContainsFunc(r.shape.Functions, unregisters))
}
