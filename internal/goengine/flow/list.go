package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
)

// extend gives the result of append its elements, if it is a short list of handles or functions that are all known.
func extend(w *Walker, result *state.Term, c *Call) {
	list, ok := c.TypeOf(0).Underlying().(*types.Slice)
	if !ok || len(c.Args) != 2 || !shape.IsHandleOrFunction(list.Elem()) {
		return
	}
	before, added := w.State.Elements(c.Args[0]), w.State.Elements(c.Args[1])
	if before == nil && !c.Args[0].IsZero() || added == nil {
		return
	}
	for _, element := range added {
		if closed := element.Unbox().Life.Closed; closed.Certain() && closed.Kind == state.Channel {
			w.Now.Listed = state.Appended(w.Now.Listed, closed)
		}
	}
	w.State.SetElements(result, append(before, added...))
}

// enterCounted starts the next turn of a range loop over a short list, and reports whether header is the head of one.
// Such a loop is followed to its end. Any other has two turns, of which the second stands for all later ones.
func enterCounted(w *Walker, f *state.Frame, from, header *ssa.BasicBlock) bool {
	last, next := shape.RangeIndex(header)
	if last == nil {
		return false
	}
	list, previous := shape.RangedSlice(header), w.State.Value(f, last.Edges[slices.Index(header.Preds, from)])
	count := state.KnownLength(w.State.Value(f, list))
	if previous.Kind != state.Constant || count < 1 || count > state.MaxElements ||
		!f.StandsAt.IsValid() && !shape.IsHandleOrFunction(list.Type().Underlying().(*types.Slice).Elem()) {
		return false
	}
	repeats := header.Dominates(from)
	if repeats {
		w.State.Looped = true
		w.Now.Turns++
		if w.Doubts.On(doubt.GoCountedLoop) {
			w.endIteration(header)
		}
	}
	w.bindPhis(f, from, header)
	w.State.Bind(f, next, w.State.Constant(previous.Value+1))
	if w.State.IsNewAtBlock(f, header, repeats) {
		w.execute(f, header, slices.Index(header.Instrs, ssa.Instruction(next))+1)
	}
	return true
}
