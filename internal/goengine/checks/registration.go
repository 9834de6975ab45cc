package checks

import (
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/rules"
)

// badRegistration reports a call of SetFinalizer or AddCleanup that aborts the program, or misses what it is meant for.
func badRegistration(on *event.Bus) {
	on.Hook.Do(checkOperands)
	on.Hooked.Do(checkSecondFinalizer)
	on.Hooked.Do(checkNil)
}

var sizes = types.SizesFor("gc", "amd64")

// checkOperands reports what is wrong with the operands of a hook.
func checkOperands(p event.Path, e event.Hook) {
	h, clears := e.Hooking, e.Clears
	object, typ := h.Object.Unbox(), h.Object.Type
	if object.Kind == state.Constant || typ == nil || shape.IsInterface(typ) || shape.IsGeneric(typ) {
		return
	}
	name := describe(p, object)
	problem, advice := "", "Set it on the pointer that `new` or `&T{}` gave."
	switch element := shape.Pointee(typ); {
	case element == nil && h.Object.Kind != state.Box:
		return
	case element == nil:
		problem = name + " is not a pointer, so setting a finalizer on it aborts the program"
	case shape.IsCPointer(typ) && object.FromC:
		problem = fmt.Sprintf("%s points to C memory, on which a %s cannot be set", name, noun(h))
		advice = "Wrap the pointer in a Go struct, and set the " + noun(h) + " on that."
	case !h.Cleanup && object.Kind == state.Member && !isFirstField(object) && !mayBeTiny(element):
		problem = name + " is in the middle of an allocation, so setting a finalizer on it aborts the program"
	case clears:
		problem, advice = checkClearing(p, object, typ)
	case !h.Cleanup && h.Function != nil && h.Function.Kind == state.Box:
		if problem = signatureProblem(h.Function.Type, typ); problem != "" {
			problem = fmt.Sprintf("the finalizer of %s %s, which aborts the program", name, problem)
			advice = "Pass a function with one parameter, of the object's type, such as `(*T).Close`."
		}
	}
	if problem == "" && !clears && object.Kind == state.Allocation && sizes.Sizeof(shape.Pointee(typ)) == 0 {
		problem, advice = fmt.Sprintf("%s has size zero, so its %s may never run", name, noun(h)), "Give the type a field that holds a pointer."
	}
	if problem != "" {
		found := hookCandidate(p, h, rules.Finalizer, problem, advice)
		found.Doubts.AddIf(doubt.GoRuntimeTest, testsRuntime(p))
		p.Report(found)
	}
}

func checkSecondFinalizer(p event.Path, e event.Hooked) {
	earlier := e.Earlier
	if earlier == nil || earlier.Cleanup || e.Cleanup || !earlier.Certain || !e.Certain || e.Blamed && earlier.Pos == e.Pos {
		return
	}
	found := hookCandidate(p, e.Hooking, rules.Finalizer, fmt.Sprintf("%s is given a second finalizer, which aborts the program", describe(p, e.Object)),
		"Clear the first with `runtime.SetFinalizer(x, nil)`, or set only one.")
	found.Related = []docket.Step{step(p.Site(earlier.Pos), "the first is set here")}
	found.BlamesHook = e.Hooking
	found.Doubts.AddIf(doubt.GoTestLifetime, p.InTest())
	p.Report(found)
}

// isFirstField reports whether an address may be that of the whole allocation.
func isFirstField(address *state.Term) bool {
	for ; address.Kind == state.Member; address = address.Base {
		if address.Name == "[0]" {
			continue
		}
		if address.Name[0] == '[' {
			return false // even an index that varies is not always 0
		}
		fields, ok := shape.StructAt(address.Base.Type)
		if !ok {
			return true
		}
		for field := range fields.Fields() {
			if field.Name() == address.Name {
				break
			}
			if !mayBeEmpty(field.Type()) {
				return false
			}
		}
	}
	return true
}

// mayBeEmpty reports whether a type has size zero for some type arguments.
func mayBeEmpty(typ types.Type) bool {
	if _, isParameter := types.Unalias(typ).(*types.TypeParam); isParameter {
		return true
	}
	switch t := typ.Underlying().(type) {
	case *types.Array:
		return t.Len() == 0 || mayBeEmpty(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return !mayBeEmpty(field.Type()) })
	}
	return false
}

// mayBeTiny reports whether a type may be under 16 bytes and hold no pointers.
// The runtime packs such objects together, so it accepts a pointer to one anywhere in an allocation.
func mayBeTiny(typ types.Type) bool {
	const tinySize = 16
	generic := false
	var isPlain func(typ types.Type) bool
	isPlain = func(typ types.Type) bool {
		if _, isParameter := types.Unalias(typ).(*types.TypeParam); isParameter {
			generic = true
			return true
		}
		switch t := typ.Underlying().(type) {
		case *types.Basic:
			return t.Info()&(types.IsNumeric|types.IsBoolean) != 0
		case *types.Array:
			return t.Len() == 0 || isPlain(t.Elem())
		case *types.Struct:
			return !slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return !isPlain(field.Type()) })
		}
		return false
	}
	return isPlain(typ) && (generic || sizes.Sizeof(typ) < tinySize)
}

// checkNil reports a hook on the result of a call whose error has not been looked at. The runtime aborts on nil.
func checkNil(p event.Path, e event.Hooked) {
	object := e.Object.Unbox()
	if object.FailsWith == nil || object.NonZero || object.Derefed || object.FailsWith.IsZero() || object.FailsWith.Matched || e.Inherited || !e.Certain {
		return
	}
	found := hookCandidate(p, e.Hooking, rules.Finalizer,
		fmt.Sprintf("%s is nil when the call that gives it fails, and setting a %s on nil ends the program", describe(p, object), noun(e.Hooking)),
		"Check the error first.")
	found.Related = []docket.Step{step(p.Site(object.Pos), "the call is made here")}
	if !object.Failed() {
		found.When, found.Subject = docket.IfSet, object.FailsWith
	}
	found.Doubts.AddIf(doubt.GoTestLifetime, p.InTest())
	p.Report(found)
}

// checkClearing finds a SetFinalizer(x, nil) that misses the hook that it is meant for.
func checkClearing(p event.Path, object *state.Term, typ types.Type) (problem, advice string) {
	owner := p.Owner(shape.TypeKey(typ))
	switch {
	case shape.TypeKey(typ) == "os.File" && p.Shape().Types.Path() != "os":
		return "clearing the finalizer of an `os.File` does nothing, because it is set on an inner object", "Duplicate the descriptor, or keep the file."
	case object.Kind == state.Allocation && shape.Pointee(shape.Pointee(typ)) != nil && object.Life.Hook == nil && p.Owner(shape.TypeKey(shape.Pointee(typ))) != nil:
		return fmt.Sprintf("the finalizer is cleared on the variable %s, and stays on the object", describe(p, object)), "Pass the pointer, not its address."
	case owner == nil || object.Life.Hook != nil:
	case owner.Cleanup && !owner.Finalizer:
		return fmt.Sprintf("%s has a cleanup, which clearing a finalizer does not stop", describe(p, object)), "Keep what `runtime.AddCleanup` returns, and call its `Stop`."
	case object.Kind == state.Allocation && slices.ContainsFunc(p.Function().Params, func(parameter *ssa.Parameter) bool { return parameter.Pos() == object.Pos }):
		return fmt.Sprintf("the finalizer is cleared on the copy %s, and stays on the original", describe(p, object)), "Use a pointer receiver."
	}
	return "", ""
}

func signatureProblem(function, object types.Type) string {
	signature, ok := function.Underlying().(*types.Signature)
	switch {
	case !ok:
		return "is not a function"
	case signature.Params().Len() != 1 || signature.Variadic():
		return "does not take exactly one parameter"
	}
	parameter := signature.Params().At(0).Type()
	if shape.IsGeneric(parameter) || types.AssignableTo(object, parameter) {
		return ""
	}
	local := func(*types.Package) string { return "" }
	return fmt.Sprintf("takes a `%s` but is given a `%s`", types.TypeString(parameter, local), types.TypeString(object, local))
}
