package checks

import (
	"go/types"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/names"
)

// The questions that the checks of a type's life cycle share.

// enders returns the methods by which a type's users end it.
func enders(p event.Package) []*census.Body {
	return slices.DeleteFunc(slices.Clone(p.Shape().Census().Bodies), func(body *census.Body) bool { return !isEnder(body) })
}

func isEnder(body *census.Body) bool {
	return !body.IsLiteral() && body.Func.Signature().Recv() != nil && names.EndsGoWhole(body.Func.Name()) &&
		(body.Func.Exported() || names.IsGoEnd(body.Func.Name()))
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
		if leftToUser && (call.Direct || isOfMade(call)) && !call.InOnce && !asksFirst(call, closer) && sort(call, closer.Func.Signature().Recv().Type()) {
			return call
		}
	}
	return nil
}

// isOfMade reports whether a call is in a literal of the function that makes its receiver.
func isOfMade(call *census.Step) bool {
	made := shape.FirstResult(call.In.Func.Signature())
	return call.In.IsLiteral() && call.Part == nil && call.Container == nil && made != nil &&
		shape.NamedOf(made) == shape.NamedOf(call.Target.Func.Signature().Recv().Type())
}

// runsBeside reports whether a call is made by a goroutine of an object. The type's own code has to start that,
// unless the package also closes such objects out of a map or a slice.
func runsBeside(call *census.Step, typ types.Type) bool {
	isHeld := slices.ContainsFunc(call.Target.Callers, func(other *census.Step) bool { return other.Container != nil && other.Loop != nil })
	return slices.ContainsFunc(call.Routes(), func(route census.Route) bool {
		if route.Entry != census.Goroutine || route.Any(func(s *census.Step) bool { return s.InOnce || asksFirst(s, call.Target) }) {
			return false
		}
		return len(route.Steps) == 1 && isOfMade(call) || route.IsDirect() && belongsTo(route.Root().Func, typ) && slices.ContainsFunc(route.Root().Starts, func(start *census.Step) bool {
			return (isHeld || belongsTo(start.In.Func, typ)) && !names.IsGoEnd(start.In.Func.Name())
		})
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

// cancels reports whether a step calls off a context of its object.
func cancels(s census.Step) bool {
	return s.Op == census.Invoke && s.Direct && s.Field != nil &&
		(shape.TypeKey(s.Field.Type()) == "context.CancelFunc" || names.GoCancelling.In(s.Field.Name()))
}

// hears reports whether a select has a case for a signal that a body gives.
func hears(p event.Package, choice *census.Test, of *census.Body, but *types.Var) bool {
	changes := changesBut(of, but)
	isGiven := func(field *types.Var) bool { return changes[field] && isStopSignal(p, field) }
	return slices.ContainsFunc(choice.Fields, isGiven) ||
		slices.ContainsFunc(choice.Calls, func(getter *census.Body) bool {
			return getter.Does(func(s census.Step) bool { return s.Op == census.Read && s.Direct && isGiven(s.Field) })
		}) ||
		choice.Context && of.Does(cancels) && slices.ContainsFunc(choice.Fields, func(field *types.Var) bool { return shape.TypeKey(field.Type()) == "context.Context" })
}

// runsUntil reports whether a method loops until a Close tells it to stop, so that its users run it beside that.
func runsUntil(p event.Package, method, closer *census.Body) bool {
	return isEntrance(method) && len(method.Starts) == 0 && names.GoRunning.In(method.Func.Name()) && slices.ContainsFunc(method.Steps, func(s *census.Step) bool {
		return s.Op == census.Wait && s.Loop != nil && s.Beside != nil && hears(p, s.Beside, closer, nil)
	})
}

// isMadeOnce reports whether each object gets one value in a field, and keeps it.
func isMadeOnce(p event.Package, field *types.Var) bool {
	all := p.Shape().Census()
	made, stored := len(all.On(field, census.Init)), len(all.On(field, census.Assign, census.Clear))
	return (made > 0 && stored == 0 || made == 0 && stored == 1) &&
		!all.MayChangeUnseen(field)
}

// asksOnlyIfMade reports whether all that a step asks first is about errors, or whether what it works on is nil.
func asksOnlyIfMade(s census.Step) bool {
	return !slices.ContainsFunc(s.Tests, func(test *census.Test) bool {
		return !test.Plain && (test.NilOf == nil || test.NilOf != s.Field && test.NilOf != s.Part)
	})
}

// isMadeWithItsHolder reports whether a field is only ever set in composite literals.
func isMadeWithItsHolder(p event.Package, s census.Step) bool {
	all := p.Shape().Census()
	return !s.Field.Exported() && len(all.On(s.Field, census.Init)) > 0 && len(all.On(s.Field, census.Assign, census.Clear, census.Touch)) == 0
}

// isCopied reports whether a field is one of a method's receiver, which is passed by value.
func isCopied(method *census.Body, field *types.Var) bool {
	receiver := method.Func.Signature().Recv()
	if receiver == nil {
		return false
	}
	fields, byValue := receiver.Type().Underlying().(*types.Struct)
	return byValue && slices.Contains(slices.Collect(fields.Fields()), field)
}

// isReadElsewhere reports whether a field is looked at by any function but these.
func isReadElsewhere(p event.Package, field *types.Var, own ...*types.Func) bool {
	return slices.ContainsFunc(p.Shape().Census().On(field, census.Read, census.Touch, census.Deref), func(use *census.Step) bool {
		return !slices.Contains(own, use.In.Func) && use.Sets == census.NoFlag
	})
}
