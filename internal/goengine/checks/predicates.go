package checks

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// The predicates of the doubts that more than one check raises.

// expectsPanic reports whether the misuse of a channel happens in a function that recovers.
func expectsPanic(p event.Path, kind model.Kind) bool {
	return kind == state.Channel && p.Shape().ExpectsPanic(p.Function())
}

// mayBeGuarded reports whether a misuse is under a flag that was read after the release, and that unknown code could have set.
func mayBeGuarded(p event.Path, closed *state.Closing) bool {
	return closed.At > 0 && p.Controls(true).FlagReadAt >= closed.At
}

// testsRuntime reports whether this may be a test of the collector itself.
func testsRuntime(p event.Path) bool {
	return p.InTest() && summary.LooksStandard(strings.TrimSuffix(p.Shape().Types.Path(), "_test"))
}

// wakes reports whether a release is of a connection or a pipe, which is how a goroutine that waits on one is stopped.
func wakes(closed *state.Closing) bool {
	return shape.HasMethod(closed.Term.Type, names.GoWakingMethods...) || closed.Dynamic
}

// closers returns the exported Close methods of the package.
func closers(p event.Package) []*ssa.Function {
	return slices.DeleteFunc(slices.Clone(p.Shape().Functions), func(function *ssa.Function) bool {
		name := function.Name()
		return function.Signature.Recv() == nil || !token.IsExported(name) || !names.IsGoClose(name) || len(names.SplitGo(name)) > 1 ||
			p.Shape().IsTest(function) || p.SummaryOfBody(function) == nil
	})
}

func receiverKey(function *ssa.Function) string {
	if receiver := function.Signature.Recv(); receiver != nil {
		return shape.TypeKey(receiver.Type())
	}
	return ""
}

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

// isElsewhereTested reports whether a release and the current instruction are each under a test of a field that the other is not.
func isElsewhereTested(p event.Path, closed *state.Closing) bool {
	here := p.CounterTests()
	hasOwn := func(tests, others []*ssa.BasicBlock) bool {
		return slices.ContainsFunc(tests, func(test *ssa.BasicBlock) bool { return !slices.Contains(others, test) })
	}
	return closed.OnState && p.Controls(true).OnField && hasOwn(closed.CountedBy, here) && hasOwn(here, closed.CountedBy)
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

// endsSoon reports whether the process is likely to end with the function.
func endsSoon(p event.Path) bool {
	function := p.Function()
	return p.InTest() || function.Name() == "main" && function.Signature.Recv() == nil
}

// isOnEveryPath reports whether the function itself makes an acquisition, before any way to an exit.
func isOnEveryPath(h state.Holding, exit *event.Exit) bool {
	return h.Site.Pos() == h.Pos && h.Site.Block().Dominates(exit.Return.Block())
}
