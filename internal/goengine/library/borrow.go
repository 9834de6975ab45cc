package library

import (
	"cmp"
	"go/types"
	"math"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/flow"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
)

const viewsInList = 3

// borrow ties the first result, and any other that is memory, to a lender. What borrows from memory is a view of it.
func borrow(w *flow.Walker, results []*state.Term, lender *state.Term, steps bool) {
	for i, result := range results {
		switch {
		case shape.IsError(result.Type) || i > 0 && !state.IsMemory(result):
		case !state.IsMemory(lender.Unbox()):
			w.Lending.Lend(result, lender, steps)
		case lender.Kind == state.Constant:
		case shape.Is[*types.Slice](result.Type) && !state.IsMemory(result):
			// The first few of a list of views stand for all.
			for i := range int64(viewsInList) {
				cell := w.State.Element(result, w.State.Constant(i))
				w.Wrap(w.State.Load(cell), lender, "")
				cell.Initial.Type = result.Type.Underlying().(*types.Slice).Elem()
			}
		default:
			w.Wrap(result, lender, "")
		}
	}
}

// callLending makes a call whose model runs a callback, and reports whether it has such a model.
func (l *Library) callLending(w *flow.Walker, c *flow.Call, callee *types.Func, known *model.GoFunction, next flow.Then) bool {
	at := indexOf(c, callee, known.LendsTo)
	if at < 0 {
		return false
	}
	var lender *state.Term
	if i := indexOf(c, callee, known.Borrows); i >= 0 {
		lender = c.Args[i]
	}
	plain := *known
	plain.LendsTo, plain.Borrows = "", ""
	w.Lending.RunCallback(c, c.Args[at], math.MaxUint32, lender, summary.Site{}, func(ran bool, next flow.Then) {
		call := *c
		if ran {
			call.Args = slices.Clone(c.Args)
			call.Args[at] = w.State.Constant(0)
		}
		l.callModel(w, &call, callee, &plain, next)
	}, next)
	return true
}

// noteViews finds the views that are too many for a table: what functions such as strconv.AppendInt return,
// the parts of a string that is itself a view, and the sql.RawBytes that rows are scanned into.
func noteViews(w *flow.Walker, c *flow.Call, callee *types.Func, results []*state.Term) {
	i := receivers(callee)
	if len(results) == 0 || i >= len(c.Args) || c.Args[i].Kind == state.Constant || callee.Pkg() == nil {
		return
	}
	switch first := c.Args[i]; {
	case strings.HasPrefix(c.Name, "Append") && shape.IsBytes(results[0].Type) && state.IsMemory(first):
		results[0].Extends = first
	case callee.Pkg().Path() == "strings" && first.Life.Wraps != nil && (strings.HasPrefix(c.Name, "Trim") || strings.HasPrefix(c.Name, "Cut")):
		borrow(w, results, first, false)
	case c.Name == "Scan" && i == 1 && shape.TypeKey(callee.Signature().Recv().Type()) == "database/sql.Rows":
		for _, cell := range first.Parts {
			if target := state.HeldAt(cell); target != nil && shape.TypeKey(target.Type) == "database/sql.RawBytes" {
				raw := w.State.NewTerm(state.Opaque, shape.Pointee(target.Type))
				w.Lending.Lend(raw, c.Args[0], true)
				w.State.Store(target, raw)
			}
		}
	}
}

// isHead reports whether a call of http.NewRequestWithContext is for the method HEAD.
func isHead(c *flow.Call) bool {
	method, ok := c.Site.Common().Args[1].(*ssa.Const)
	return ok && method.Value != nil && method.Value.ExactString() == `"HEAD"`
}

// streamOfContext returns next, extended to make a gRPC client stream die with the context that it is opened with.
// Generated code opens them, so no table can name the calls.
func streamOfContext(w *flow.Walker, c *flow.Call, next flow.Then) flow.Then {
	if c.Signature.Results().Len() != 2 || c.Signature.Params().Len() == 0 || shape.TypeKey(c.Signature.Params().At(0).Type()) != "context.Context" {
		return next
	}
	made, at := shape.FirstResult(c.Signature), len(c.Args)-c.Signature.Params().Len()
	if at < 0 || !shape.HasMethod(made, "CloseSend") || !shape.HasMethod(made, "RecvMsg") {
		return next
	}
	return func(results []*state.Term) {
		w.Lending.Lend(results[0], c.Args[at], false)
		next(results)
	}
}

// Lending returns a test of whether a function, by its key, lends a value or ends one that was lent.
// A plain view of bytes does not count.
func Lending(user []model.GoFunction) func(key string) bool {
	functions, _ := indexModels(user)
	return func(key string) bool {
		known := cmp.Or(functions[key], functions[model.Unversioned(key)])
		return known != nil && !strings.HasPrefix(key, "bytes.") && !strings.HasPrefix(key, "context.") &&
			(known.Kind == model.Pooled || cmp.Or(known.Borrows, known.Advances, known.LendsTo) != "")
	}
}
