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
		for _, field := range slices.Concat(body.Reads, body.Frees) {
			l.cFollowed[field.Name] = true
		}
		if body.Returns != nil {
			l.cFollowed[body.Returns.Name] = true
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

// bodyCall is a call of a C function whose body is known.
type bodyCall struct {
	w       *flow.Walker
	call    *flow.Call
	body    *model.CBody
	results []*state.Term
}

// cell returns the address of a field, by the name that cgo gives it, or nil.
func (b bodyCall) cell(field model.CField) *state.Term {
	var holder *state.Term
	switch {
	case field.Argument == model.CResult && len(b.results) > 0:
		holder = b.results[0]
	case 0 <= field.Argument && field.Argument < len(b.call.Args):
		holder = b.call.Args[field.Argument]
	}
	switch {
	case holder == nil || holder.Kind == state.Constant:
		return nil
	case field.Name == model.CPointee || field.Name == "":
		return holder
	case token.IsKeyword(field.Name):
		return b.w.State.Member(holder, "_"+field.Name)
	}
	return b.w.State.Member(holder, field.Name)
}

// held returns what a field holds, if this function has put it there or has been given it by C.
func (b bodyCall) held(field model.CField) *state.Term {
	cell := b.cell(field)
	if cell == nil || field.Name == "" {
		return cell
	}
	return cell.Content
}

// enterBody uses and frees the pointers that a body finds in its arguments. It returns a function that is to be called
// once C has been let write through them, and that puts back what the body has left alone and adds what it stores.
func (l *Library) enterBody(w *flow.Walker, c *flow.Call, name string, results []*state.Term) func() {
	body := l.cBodies[name]
	if body == nil {
		return func() {}
	}
	b := bodyCall{w, c, body, results}
	for _, field := range body.Reads {
		if pointer := b.held(field); pointer != nil {
			w.Use(pointer, state.Using{Inner: siteInC(field.At)})
		}
	}
	for _, field := range body.Frees {
		if pointer := b.held(field); pointer != nil {
			w.Release(pointer, state.Releasing{Kind: model.Memory, Repeat: model.RepeatHarmful, By: "C." + name, Whole: true, Inner: siteInC(field.At)})
		}
	}
	restore := b.saveUnwritten()
	return func() {
		restore()
		for _, hold := range body.Holds {
			// A pointer that no call goes through again may be left behind without harm, as may one that unknown code has been at work with.
			if cell := b.cell(hold.CField); cell != nil && hold.Value < len(c.Args) && shape.IsNative(c.TypeOf(hold.Value)) &&
				l.cFollowed[hold.Name] && !slices.Contains(body.Unknown, hold.Argument) {
				w.State.Store(cell, c.Args[hold.Value])
				b.noteKept(name, hold)
			}
		}
		b.tieResult()
	}
}

// noteKept records that the handle of one Go object has come to point to that of another.
// A body that writes to what it keeps may be taking a reference.
func (b bodyCall) noteKept(name string, hold model.CHold) {
	if hold.Argument == model.CResult || slices.ContainsFunc(b.body.Sets, func(set model.CField) bool { return set.Argument == hold.Value }) {
		return
	}
	keeper, kept := b.w.Catalog.OwnerOf(b.call.Args[hold.Argument]), b.w.Catalog.OwnerOf(b.call.Args[hold.Value])
	if keeper != nil && kept != nil && !state.IsPartOf(kept, keeper) {
		b.w.Now.Children = state.Appended(b.w.Now.Children, state.Child{Keeper: keeper, Parent: kept, Function: name, Pos: b.call.Pos})
	}
}

// saveUnwritten returns a function that puts back the pointers in the fields that the body does not write.
func (b bodyCall) saveUnwritten() func() {
	type saved struct {
		cell, value *state.Term
		written     bool
	}
	var all []saved
	for _, arg := range b.call.Args {
		for _, cell := range arg.Unbox().Parts {
			if cell.Kind == state.Member && cell.Content != nil && shape.IsNative(cell.Content.Type) && !slices.ContainsFunc(b.body.Sets, func(set model.CField) bool {
				return b.cell(set) == cell || b.cell(set) == cell.Base
			}) {
				all = append(all, saved{cell, cell.Content, cell.Written})
			}
		}
	}
	return func() {
		for _, one := range all {
			facts := b.w.State.Change(one.cell)
			facts.Content, facts.Written = one.value, one.written
		}
	}
}

// tieResult makes the result of an accessor a part of its argument, or what is in one of its fields.
func (b bodyCall) tieResult() {
	if b.body.Returns == nil || len(b.results) == 0 || !shape.IsNative(b.results[0].Type) {
		return
	}
	switch cell := b.cell(*b.body.Returns); {
	case cell == nil:
	case b.body.Inside:
		b.w.Wrap(b.results[0], cell.Base, "")
	case cell.Content == nil:
		b.w.State.Change(cell).Content = b.results[0]
	case shape.IsNative(cell.Content.Type):
		b.w.Wrap(b.results[0], cell.Content, "")
	}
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
