package checks

import (
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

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

// isElsewhereTested reports whether a release and the current instruction are each under a test of a field that the other is not.
func isElsewhereTested(p event.Path, closed *state.Closing) bool {
	here := p.CounterTests()
	hasOwn := func(tests, others []*ssa.BasicBlock) bool {
		return slices.ContainsFunc(tests, func(test *ssa.BasicBlock) bool { return !slices.Contains(others, test) })
	}
	return closed.OnState && p.Controls(true).OnField && hasOwn(closed.CountedBy, here) && hasOwn(here, closed.CountedBy)
}

// isOppositelyTested reports whether a branch that led to a release rules out one that leads here.
func isOppositelyTested(p event.Path, closed *state.Closing) bool {
	return slices.ContainsFunc(p.OwnBranches(), func(here shape.Control) bool { return slices.ContainsFunc(closed.Under, here.Opposes) })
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

// originOfExit returns the least likely origin of the errors on which a path returns.
func originOfExit(p event.Path, exit *event.Exit) (origin summary.Origin) {
	for _, call := range exit.Causes {
		origin = max(origin, p.Shape().OriginOf(p.Function(), call))
	}
	return origin
}
