package checks

import (
	"fmt"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/rules"
)

// failedInit reports the cleanup of something that is nil because making it has failed, or may have.
func failedInit(on *event.Bus) {
	on.Dereference.Do(func(p event.Path, e event.Dereference) {
		if e.Value.FailsWith != nil {
			checkFailed(p, e)
		} else if e.Value.Kind == state.Constant && e.Closes {
			checkUnset(p, e)
		}
	})
}

// checkFailed reports the cleanup of a result whose error is set, or has yet to be tested.
func checkFailed(p event.Path, e event.Dereference) {
	result, err, now := e.Value, e.Value.FailsWith, p.Now()
	if err.IsZero() || err.Matched || !e.Closes && (!now.Deferring || !shape.HasMethod(result.Type, "Close")) {
		return
	}
	// Only a loop that takes no turn lets the path come this far.
	if err.NonZero && shape.IsUsedInEarlierLoop(result.Pos, int(result.Index), now.Block) {
		return
	}
	name := describe(p, result)
	found := candidate(p, rules.FailedInit, "", "Check the error first, and close only what was opened.")
	found.Related = []docket.Step{step(p.Site(result.Pos), fmt.Sprintf("when this call fails, %s is nil", name))}
	switch {
	case !err.NonZero:
		found.Message = fmt.Sprintf("%s is cleaned up before its error is checked, which panics when it is nil", name)
		found.Fix, found.When, found.Subject = docket.MoveDefer, docket.IfSet, err
	case now.Deferring:
		found.Message = fmt.Sprintf("%s is nil when the call that makes it fails, so the deferred cleanup panics", name)
		found.Fix = docket.MoveDefer
	default:
		found.Message = fmt.Sprintf("%s is nil because the call that makes it has failed, so cleaning it up panics", name)
	}
	found.Doubts.AddIf(doubt.GoMayNotReturn, err.NonZero && now.Unsure)
	found.Doubts.AddIf(doubt.GoTestPartial, p.InTest() && result.Partial)
	origin := p.Shape().OriginOf(p.Function(), result.Pos)
	found.Doubts.AddIf(doubt.GoCannotFail, origin == summary.Nowhere)
	found.Doubts.AddIf(doubt.GoTestFixed, p.InTest() && origin != summary.Nowhere && (origin != summary.Outside || isOfAnotherTurn(p, result)))
	p.Report(found)
}

// isOfAnotherTurn reports whether a result was made in another arm of a loop, as one that plays a script does.
func isOfAnotherTurn(p event.Path, result *state.Term) bool {
	call, block := shape.CallAt(p.Function(), result.Pos), p.Now().Block
	return call != nil && call.Parent() == block.Parent() && shape.IsInLoop(call.Block()) && shape.IsInLoop(block) && !call.Block().Dominates(block)
}

// checkUnset reports, if the function goes on to fail, the cleanup of something that is still nil or has been set to nil.
func checkUnset(p event.Path, e event.Dereference) {
	now := p.Now()
	if !now.Deferring && !now.Failing {
		return
	}
	found := candidate(p, rules.FailedInit, "when the function fails, this cleanup closes something that is nil by then, which panics",
		"Test it for nil first. `return nil, err` sets a named result to nil before deferred calls run.")
	found.Inner, found.When = e.Inner, docket.IfFails
	if now.Deferring {
		found.Related = []docket.Step{step(p.Site(now.ReturnsAt), "it is nil when the function returns here")}
	}
	found.Doubts.AddIf(doubt.GoMayNotReturn, now.Unsure)
	p.Report(found)
}
