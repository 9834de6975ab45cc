package library

import (
	"go/token"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/flow"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
)

// This file applies what the C engine has found in the package's own C.

// WithBodies adds the C functions whose bodies are known. A model overrules a body, and a body a name.
func (l *Library) WithBodies(bodies []model.CBody) *Library {
	l.cBodies, l.cFollowed = map[string]*model.CBody{}, map[string]bool{}
	for i, body := range bodies {
		l.cBodies[body.Names[0]] = &bodies[i]
		for _, field := range body.Reads {
			l.cFollowed[field.Name] = true
		}
	}
	return l
}

func siteInC(place model.CPlace) summary.Site {
	return summary.Site{File: place.File, Line: place.Line, Column: place.Column}
}

// releaseInBody returns what a body releases, if anything, and whether it settles the question.
func releaseInBody(body *model.CBody, parameters int) (released cRelease, releases, settled bool) {
	if i, indirect, ok := body.Releases.Argument(); ok && !indirect && i < parameters {
		released = cRelease{argument: i, kind: model.Memory, weak: body.Counted || body.On != "", body: body}
		if body.Kind == model.Descriptor {
			released.kind = body.Kind
		}
		return released, true, true
	}
	if len(body.MayRelease) > 0 && body.MayRelease[0] < parameters {
		return cRelease{argument: body.MayRelease[0], kind: model.Memory, weak: true, body: body}, true, true
	}
	return cRelease{}, false, len(body.Unknown) == 0 && body.Destroys == ""
}

// fieldInGo returns the address of a field of a C struct, by the name that cgo gives it.
func fieldInGo(w *flow.Walker, object *state.Term, name string) *state.Term {
	if token.IsKeyword(name) {
		name = "_" + name
	}
	return w.State.Member(object, name)
}

// enterBody uses the pointers that a body finds in its arguments. It returns a function that is to be called once C has
// been let write through them, and that puts back what the body has left alone and adds what it stores.
func (l *Library) enterBody(w *flow.Walker, c *flow.Call, body *model.CBody, results []*state.Term) func() {
	if body == nil {
		return func() {}
	}
	for _, field := range body.Reads {
		if field.Argument < len(c.Args) && c.Args[field.Argument].Kind != state.Constant {
			if cell := fieldInGo(w, c.Args[field.Argument], field.Name); cell.Written && cell.Content != nil {
				w.Use(cell.Content, state.Using{Inner: siteInC(field.At)})
			}
		}
	}
	type held struct{ cell, value *state.Term }
	var stores []held
	for i, arg := range c.Args {
		for _, cell := range arg.Unbox().Parts {
			if cell.Kind == state.Member && cell.Written && cell.Content != nil && shape.IsNative(cell.Content.Type) &&
				!slices.ContainsFunc(body.Sets, func(set model.CField) bool {
					return set.Argument == i && (set.Name == "" || fieldInGo(w, arg, set.Name) == cell)
				}) {
				stores = append(stores, held{cell, cell.Content})
			}
		}
	}
	for _, hold := range body.Holds {
		holders := c.Args
		if hold.Argument == model.CResult {
			holders, hold.Argument = results, 0
		}
		// A pointer that no call goes through again may be left behind without harm.
		if hold.Argument < len(holders) && hold.Value < len(c.Args) && l.cFollowed[hold.Name] && !followsItself(body, hold) &&
			holders[hold.Argument].Kind != state.Constant && shape.IsNative(c.TypeOf(hold.Value)) {
			stores = append(stores, held{fieldInGo(w, holders[hold.Argument], hold.Name), c.Args[hold.Value]})
		}
	}
	return func() {
		for _, store := range stores {
			w.State.Store(store.cell, store.value)
		}
	}
}

// followsItself reports whether a body sets much besides a field, so that it may be at work with it and not just keep it.
func followsItself(body *model.CBody, hold model.CHold) bool {
	return slices.Contains(body.Sets, model.CField{Argument: hold.Argument}) && body.Acquires != model.Result
}

// releaseC ends the call of a C function that releases. If its body says with which result, the path forks on that.
func releaseC(w *flow.Walker, c *flow.Call, name string, released cRelease, results []*state.Term, next flow.Then) {
	how := state.Releasing{Kind: released.kind, Repeat: model.RepeatHarmful, By: "C." + name, Perhaps: released.weak}
	body := released.body
	if body != nil {
		how.Whole, how.Inner = !body.Counted && body.Releases != "", siteInC(body.ReleasedAt)
	}
	if body == nil || body.Gives == nil || body.Counted || len(results) != 1 || c.Site.Value() == nil || len(*c.Site.Value().Referrers()) == 0 {
		w.Release(c.Args[released.argument], how)
		next(results)
		return
	}
	w.State.Try(func() { next(results) })
	w.State.Try(func() {
		how.Perhaps, how.OnFailure = false, body.On == model.OnFailure
		w.Release(c.Args[released.argument], how)
		next([]*state.Term{w.State.Constant(*body.Gives)})
	})
}
