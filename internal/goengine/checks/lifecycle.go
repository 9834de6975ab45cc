package checks

import (
	"go/types"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/names"
)

// The questions that the checks of a type's life cycle share.

// enders returns the methods by which a type's users end it.
func enders(p event.Package) []*census.Body {
	return slices.DeleteFunc(slices.Clone(p.Shape().Census().Bodies), func(body *census.Body) bool { return !isEnder(body) })
}

func isEnder(body *census.Body) bool {
	name := body.Func.Name()
	return !body.IsLiteral() && body.Func.Signature().Recv() != nil && names.IsGoEnd(name) && len(names.SplitGo(name)) == 1
}

// isSignal reports whether a field can tell a select that its owner is closed.
func isSignal(field *types.Var) bool { return shape.Is[*types.Chan](field.Type()) }

// isEntrance reports whether a body is a method that code out of sight calls: an exported one, or a callback.
func isEntrance(body *census.Body) bool {
	return !body.IsLiteral() && body.Func.Signature().Recv() != nil && (body.Func.Exported() || len(body.Callers)+len(body.Starts) == 0)
}

// changesBut returns the fields that a body changes, without one.
func changesBut(body *census.Body, field *types.Var) census.Changes {
	changes := body.Changes()
	delete(changes, field)
	return changes
}

// belongsTo reports whether a function is a method of a type, or makes one.
func belongsTo(function *types.Func, typ types.Type) bool {
	if receiver := function.Signature().Recv(); receiver != nil {
		return shape.NamedOf(receiver.Type()) == shape.NamedOf(typ)
	}
	made := shape.FirstResult(function.Signature())
	if made != nil && shape.IsInterface(made) && !shape.IsError(made) && !shape.IsGeneric(typ) {
		return types.Implements(typ, made.Underlying().(*types.Interface))
	}
	return made != nil && shape.NamedOf(made) == shape.NamedOf(typ)
}

// panicsOnNil reports whether a step that goes through a field is known to panic if that is nil.
func panicsOnNil(p event.Package, s census.Step) bool {
	if s.Method == nil || shape.IsInterface(s.Field.Type()) || shape.Pointee(s.Method.Signature().Recv().Type()) == nil {
		return true
	}
	if body := p.Shape().Census().Of(s.Method); body != nil {
		return !body.Tolerant && slices.ContainsFunc(body.Steps, func(inner *census.Step) bool { return inner.Self && inner.Field != nil && len(inner.Tests) == 0 })
	}
	if effects := p.SummaryOf(s.Method); effects != nil {
		return slices.ContainsFunc(effects.Needs, func(need summary.Need) bool {
			return need.Panics && need.Guard == summary.Guard{Path: "p0", Equal: true}
		})
	}
	path := s.Method.Pkg().Path()
	return summary.LooksStandard(path) && path != "os" && path != "log/slog"
}

// isBlind reports whether nothing before a close could tell that the channel is closed already.
func isBlind(closed census.Step) bool {
	return !closed.InOnce && !slices.ContainsFunc(closed.Tests, func(test *census.Test) bool {
		return !test.Plain && (!test.Selects || test.Polls || slices.Contains(test.Fields, closed.Field))
	})
}

// ownCall returns a call of a sort that a type makes of its own Close, beside the one that is left to its user.
func ownCall(closer *census.Body, sort func(*census.Step, types.Type) bool) *census.Step {
	for _, call := range closer.Callers {
		leftToUser := closer.Func.Exported() || slices.ContainsFunc(closer.Callers, func(other *census.Step) bool {
			return other.In.Func != call.In.Func && other.In.Func.Exported() && names.IsGoEnd(other.In.Func.Name()) && len(other.Tests) == 0 && !other.InOnce
		})
		if leftToUser && call.Direct && !call.InOnce && !asksFirst(call, closer) && sort(call, closer.Func.Signature().Recv().Type()) {
			return call
		}
	}
	return nil
}

// runsBeside reports whether a call is made by a goroutine that a type's own method or constructor starts.
func runsBeside(call *census.Step, typ types.Type) bool {
	isGoroutine := func(body *census.Body) bool {
		return belongsTo(body.Func, typ) && slices.ContainsFunc(body.Starts, func(start *census.Step) bool {
			return belongsTo(start.In.Func, typ) && !names.IsGoEnd(start.In.Func.Name())
		})
	}
	return isGoroutine(call.In) || slices.ContainsFunc(call.In.Callers, func(outer *census.Step) bool {
		return outer.Direct && !outer.InOnce && !asksFirst(outer, call.Target) && isGoroutine(outer.In)
	})
}

// asksFirst reports whether a call of a Close is under a test that may tell of an earlier one.
// That a read has failed tells nothing: closing the connection is what makes it fail.
func asksFirst(call *census.Step, closer *census.Body) bool {
	return slices.ContainsFunc(call.Tests, func(test *census.Test) bool {
		return !test.Plain && (!test.Selects || test.Polls) && (test.Sees(closer.Changes()) || test.Polls || test.Context || setsFlag(call.In, test))
	})
}

// setsFlag reports whether a body changes a flag or a number that it tests.
func setsFlag(body *census.Body, test *census.Test) bool {
	changes := body.Changes()
	return slices.ContainsFunc(test.Fields, func(field *types.Var) bool {
		return changes[field] && (shape.Is[*types.Basic](field.Type()) || strings.HasPrefix(shape.TypeKey(field.Type()), "sync/atomic."))
	})
}

func waitsBefore(call *census.Step) bool {
	return call.In.Does(func(s census.Step) bool { return s.Pos == call.Pos && s.Waited })
}

// isStopSignal reports whether a field is a context, or a channel that is only ever closed.
func isStopSignal(p event.Package, field *types.Var) bool {
	all := p.Shape().Census()
	return shape.TypeKey(field.Type()) == "context.Context" || isSignal(field) && len(all.On(field, census.Close)) > 0 && len(all.On(field, census.Send)) == 0
}

// isWaitedFor reports whether the function that starts a goroutine goes on to wait for something.
func isWaitedFor(start *census.Step) bool {
	return slices.ContainsFunc(start.In.Steps, func(s *census.Step) bool {
		return s.Op == census.Wait && (s.From == nil || !s.From.Sends) && s.Pos > start.Pos
	})
}

// isRuledOut reports whether a step is under a test of whether some other field that the goroutine needs has been made.
func isRuledOut(body *census.Body, at census.Step) bool {
	return slices.ContainsFunc(at.Conditions(), func(test *census.Test) bool {
		return test.NilOf != nil && test.NilOf != at.Field && body.Does(func(s census.Step) bool { return s.Field == test.NilOf })
	})
}

// isUnderLocalTest reports whether a step depends on a variable, which a function that is run once may have set.
func isUnderLocalTest(s census.Step) bool {
	return slices.ContainsFunc(s.Tests, func(test *census.Test) bool { return !test.Plain && len(test.Fields)+len(test.Calls) == 0 })
}
