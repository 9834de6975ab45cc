package flow

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

// noteOwner records that values of a type have a hook, and which of their fields it releases.
func (r *run) noteOwner(h *hooking) {
	object := h.object.unbox()
	typ := h.object.typ
	fields, ok := structAt(typ)
	if name := namedOf(typ); !ok || name == nil || name.Pkg() != r.program.pkg || r.inTest() {
		return
	}
	owner := summary.Owner{Cleanup: h.cleanup, Finalizer: !h.cleanup, Site: r.program.Site(h.pos), Guarded: true}
	releasesRaw := h.effects == nil || h.effects.CallsC
	if h.effects != nil {
		owner.Locks = h.effects.Locks
		for _, release := range h.effects.Releases {
			if release.Kind != model.Memory && release.Kind != model.Descriptor && release.Kind != model.Mapping {
				continue
			}
			releasesRaw = true
			field := r.fieldAt(object, fields, h, release.Path)
			if field == "" {
				continue
			}
			owner.Fields = append(owner.Fields, field)
			owner.Guarded = release.On == 0 || release.Repeat != harmful && release.Kind != model.Mapping
			for _, guard := range release.Guards {
				if flag := directField(guard.Path); flag != "" && !h.cleanup {
					owner.Flags = append(owner.Flags, flag)
				} else if guard.Path != release.Path || guard.Path != "p0" {
					owner.Guarded = true
				}
			}
		}
	}
	if h.effects != nil && owner.Fields == nil {
		for _, path := range h.effects.Raws {
			if field := r.fieldAt(object, fields, h, path); field != "" {
				owner.Fields = addEffect(owner.Fields, field)
			}
		}
	}
	// A hook that hands C the address of a field releases what is in that, and no pointer beside it.
	if releasesRaw && owner.Fields == nil && (h.effects == nil || !slices.ContainsFunc(h.effects.Stores, func(store summary.Store) bool {
		return directField(store.Path) != "" && store.Constant == nil && len(h.effects.Releases)+len(h.effects.Raws) == 0
	})) {
		for field := range fields.Fields() {
			if isCPointer(field.Type()) {
				owner.Fields = append(owner.Fields, field.Name())
			}
		}
	}
	owner.Stopper = stopperOf(h)
	owner.DoesMore = h.effects == nil || h.effects.Signals || len(h.effects.Escapes) > 0 ||
		slices.ContainsFunc(h.effects.Releases, func(release summary.Release) bool {
			return !release.Owner && !slices.Contains(owner.Fields, r.fieldAt(object, fields, h, release.Path))
		})
	if h.effects != nil && !h.cleanup {
		r.program.finalizers = append(r.program.finalizers, finalizer{typ, h.effects, outermost(r.function), h.pos})
	}
	r.program.addOwner(typeKey(typ), owner)
}

// directField returns f for the path "p0.f*", and also for an atomic f.
func directField(path summary.Path) string {
	field, ok := strings.CutPrefix(strings.TrimSuffix(strings.TrimSuffix(string(path), "*"), ".v"), "p0.")
	if !ok || strings.ContainsAny(field, ".*") {
		return ""
	}
	return field
}

// fieldAt returns the field of object that holds, or points to the holder of, what its hook finds at path.
func (r *run) fieldAt(object *term, fields *types.Struct, h *hooking, path summary.Path) string {
	if !h.cleanup {
		first, _, _ := strings.Cut(string(path), "*")
		if field, ok := strings.CutPrefix(first, "p0."); ok {
			return strings.TrimSuffix(field, ".v")
		}
		return ""
	}
	if h.argument == nil {
		return ""
	}
	a := &application{run: r, call: &call{args: r.argumentsOf(h.function.unbox(), []*term{h.argument})}}
	released := a.resolve(path).unbox()
	for field := range fields.Fields() {
		if value := heldAt(r.member(object, field.Name())); value == released && value.kind != constant {
			return field.Name()
		}
	}
	return ""
}

// ownerOf returns the Go object that must stay alive for a raw value to be valid, or nil.
func (r *run) ownerOf(raw *term) *term {
	for t := raw.unbox(); ; t = t.base {
		if t.life.rawOf != nil {
			return t.life.rawOf
		}
		if t.kind != loaded && t.kind != member || !r.program.hasOwners() {
			return nil
		}
		if t.kind == loaded && t.base.kind == member {
			if object, _, owner := r.ownedField(t); owner != nil {
				return object
			}
			// Only pointers within C memory lead further; a number that was copied out is safe.
			if t.typ != nil && !isNative(t.typ) {
				return nil
			}
		}
	}
}

// ownedField returns the object whose hook releases t, and the field of it, or of a struct inside it, that t was read from.
func (r *run) ownedField(t *term) (object *term, field string, owner *summary.Owner) {
	if t.kind != loaded {
		return nil, "", nil
	}
	for cell := t.base; cell.kind == member; cell = cell.base {
		field = strings.TrimSuffix(cell.name+"."+field, ".")
		if owner := r.program.owner(typeKey(typeOfTerm(cell.base))); owner != nil && slices.Contains(owner.Fields, field) {
			return cell.base, field, owner
		}
	}
	return nil, "", nil
}

// typeOfTerm works out the type of a value that only a summary has named.
func typeOfTerm(t *term) types.Type {
	if t.typ == nil && t.kind == loaded && t.base.kind != member {
		t.typ = pointee(typeOfTerm(t.base))
	} else if t.typ == nil && t.kind == loaded {
		if fields, ok := structAt(typeOfTerm(t.base.base)); ok {
			for field := range fields.Fields() {
				if field.Name() == t.base.name {
					t.typ = field.Type()
				}
			}
		}
	}
	return t.typ
}

// checkArmedLocals reports, at an exit, an object made here whose handle was released behind the back of its hook.
func (r *run) checkArmedLocals() {
	for _, h := range r.path.hooks {
		object := h.object.unbox()
		owner := r.program.owner(typeKey(object.typ))
		if object.life.hook != h || object.path != "" || owner == nil || owner.Guarded || r.path.stopped || r.inTest() ||
			object.clobbered || slices.ContainsFunc(owner.Flags, func(flag string) bool {
			return !slices.Contains(owner.Fields, flag) && (r.member(object, flag).written || r.member(r.member(object, flag), "v").written)
		}) {
			continue
		}
		for _, field := range owner.Fields {
			handle := peek(r.follow(object, "."+field, nil))
			if handle == nil || !handle.life.closed.certain() || handle.life.closed.maySkip || handle.life.closed.inner.Line > 0 {
				continue
			}
			report := r.newReportAt(handle.life.closed.pos, rules.Finalizer,
				fmt.Sprintf("%s is %s, but the %s of %s stays armed and will do it again", r.describe(handle), handle.life.closed.verb(), h.noun(), r.describe(object)),
				"Set the hook only once nothing else can fail, or leave the release to it.")
			report.Related = []Step{{r.program.Site(h.pos), "the " + h.noun() + " is set here"}}
			r.report(report)
		}
	}
}

// checkArmed reports, at an exit, a release of what the hook of its owner will release again.
func (r *run) checkArmed() {
	if r.function.Parent() != nil || !token.IsExported(r.function.Name()) || r.inTest() {
		return
	}
	for _, closed := range r.path.closings {
		object, key, ok := fieldOf(closed.term)
		if !ok || !closed.certain() || closed.maySkip || closed.blamed || object.path == "" || object.life.disarmed {
			continue
		}
		owner := r.program.owner(key.typ)
		if owner == nil || owner.Guarded || !slices.Contains(owner.Fields, key.field) || owner.Cleanup && r.path.stopped {
			continue
		}
		changed := func(field string) bool {
			cell := r.member(object, field)
			_, clobbered := history(cell)
			return cell.written || clobbered || r.member(cell, "v").written
		}
		if owner.Finalizer && (changed(key.field) || slices.ContainsFunc(owner.Flags, changed)) {
			continue
		}
		noun, advice := "finalizer", "Clear the finalizer with `runtime.SetFinalizer(x, nil)`, or set the field to nil."
		if owner.Cleanup {
			noun, advice = "cleanup", "Keep what `runtime.AddCleanup` returns, and call its `Stop` here. The cleanup has its own copy of the handle."
		}
		name := r.describe(closed.term)
		report := r.newReportAt(closed.pos, rules.Finalizer, fmt.Sprintf("%s is %s, but the %s of %s stays armed and will do it again", name, closed.verb(), noun, r.describe(object)), advice)
		report.Related, report.Inner = []Step{{owner.Site, "the " + noun + " is set here"}}, closed.inner
		if at := slices.Index(r.parameters, object); at >= 0 && r.canDisarm(object, owner) {
			report.Fix, report.Parameters, report.Stopper = Disarm, r.function.Params[at:at+1], owner.Stopper
		}
		r.effects.blameRelease(closed.term.path)
		r.report(report)
	}
}

// canDisarm reports whether this function ends an object, and has done all that its one hook would do.
func (r *run) canDisarm(object *term, owner *summary.Owner) bool {
	if owner.DoesMore || owner.Cleanup == owner.Finalizer || owner.Cleanup && owner.Stopper == "" ||
		!IsCloseName(r.function.Name()) || pointee(object.typ) == nil || namedOf(object.typ).Pkg() != r.program.pkg {
		return false
	}
	return !slices.ContainsFunc(owner.Fields, func(field string) bool {
		cell := r.follow(object, "."+field, nil)
		return cell.initial == nil || !cell.initial.life.closed.certain() || cell.written && cell.content != nil && cell.content.kind != constant
	})
}

// stopperOf returns the field of its object in which the result of runtime.AddCleanup is stored, or "".
func stopperOf(h *hooking) string {
	if !h.cleanup || h.call == nil || h.call.site.Value() == nil {
		return ""
	}
	for _, user := range *h.call.site.Value().Referrers() {
		if store, ok := user.(*ssa.Store); ok {
			if address, ok := store.Addr.(*ssa.FieldAddr); ok && address.X == h.call.site.Common().Args[0] {
				fields, _ := structAt(address.X.Type())
				return fields.Field(address.Field).Name()
			}
		}
	}
	return ""
}
