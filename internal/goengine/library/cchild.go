package library

import (
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/flow"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// noteChildren records the pointers that a C call gives back, if they can be expected to depend on an argument.
func (l *Library) noteChildren(w *flow.Walker, c *flow.Call, name string, results []*state.Term) {
	for _, made := range w.Now.Children {
		// What is built on a view of Go memory is one too.
		if state.IsGoSlice(made.Parent) && slices.Contains(c.Args, made.Handle) && len(results) > 0 && shape.IsCPointer(results[0].Type) && names.GoCViews.In(name) {
			made.Handle = results[0]
			w.Now.Children = state.Appended(w.Now.Children, made)
			return
		}
	}
	if names.GoCCopies.In(name) {
		return
	}
	known, body := l.cModel(name), l.cBodies[name]
	made := state.Child{Function: name, Pos: c.Pos, Created: names.GoCCreates.In(name)}
	for i, arg := range c.Args {
		isParent := func(operand model.Operand) bool {
			index, _, _ := operand.Argument()
			return index == i && operand != ""
		}
		if known != nil && !slices.ContainsFunc(known.Parents, isParent) && !isParent(known.Borrows) || made.Parent != nil {
			continue
		}
		made.Listed = body != nil && slices.ContainsFunc(body.Holds, func(hold model.CHold) bool {
			return hold.Argument == model.CResult && hold.Value == i && l.cFollowed[hold.Name]
		})
		if arg.Kind == state.Member && state.IsGoMemory(arg) && shape.IsBytes(arg.Object().Type) && names.GoCNoCopy.In(name) {
			made.Parent, made.Created = arg.Object(), true
		} else if owner := w.Catalog.OwnerOf(arg); arg.Kind != state.Member && owner != nil && (state.IsFile(owner) || w.Catalog.Owner(shape.TypeKey(owner.Type)) != nil && !names.GoIngredients.Ends(shape.NamedOf(owner.Type).Name())) {
			made.Parent = owner
		}
	}
	if made.Parent == nil {
		return
	}
	made.Listed = made.Listed || known != nil && len(known.Parents) > 0
	made.Created = made.Created || made.Listed
	if len(results) > 0 && shape.IsNative(results[0].Type) {
		made.Handle = results[0]
		w.Now.Children = state.Appended(w.Now.Children, made)
		if !made.Created && shape.IsCText(results[0].Type) && names.GoCGetter.In(name) {
			w.State.ChangeLife(results[0]).RawOf = made.Parent
		}
	}
	for i, arg := range c.Args {
		if shape.IsNative(shape.Pointee(c.TypeOf(i))) && arg.Kind != state.Constant && !state.IsGoSlice(made.Parent) {
			made.Handle = w.State.Load(arg)
			w.State.Change(arg).Written = true
			w.Now.Children = state.Appended(w.Now.Children, made)
		}
	}
}
