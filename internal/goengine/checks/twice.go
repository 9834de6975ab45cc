package checks

import (
	"fmt"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

// closedTwice reports a second release if it does harm, or if its error is taken for a failure.
func closedTwice(on *event.Bus) { on.Release.Do(checkRepeat) }

func checkRepeat(p event.Path, e event.Release) {
	earlier, how, now := e.Earlier, e.How, p.Now()
	if earlier == nil || earlier.Owner || earlier.Perhaps || earlier.Spent || how.Owner || how.Perhaps || how.MaySkip {
		return
	}
	harms := how.Repeat == model.RepeatHarmful
	if !harms && (how.Repeat != model.RepeatFails || how.Fate == summary.Dropped) {
		return
	}
	name := describe(p, earlier.Term)
	found := candidate(p, rules.DoubleClose, fmt.Sprintf("%s is %s twice", name, verb(earlier)), "Give it one owner, and close it once on every path.")
	if now.Deferring {
		found.Message = fmt.Sprintf("%s is %s again by a deferred call", name, verb(earlier))
	}
	addRelease(p, found, earlier, fmt.Sprintf("%s is first %s here", name, verb(earlier)))
	found.Inner = how.Inner
	if earlier.OnFailure {
		found.Rule = rules.FailedInit
		found.Advice = "Leave closing it on failure to either the callee or its caller."
	}
	if harms {
		found.Message += consequenceOfRepeat(how.Kind)
		found.Doubts.AddIf(doubt.GoTestMisuse, p.InTest() && (how.Kind == "" || how.Kind == state.Channel || now.Failing))
		found.Doubts.AddIf(doubt.GoRecovers, expectsPanic(p, how.Kind))
	} else {
		// Returning this very error is what makes the path fail, so any return will do.
		found.Message, found.When = found.Message+", and the error that this causes is not ignored", docket.AtReturn
		found.Doubts.AddIf(doubt.GoTestMisuse, p.InTest())
		found.Doubts.AddIf(doubt.GoFailingPath, now.Failing)
	}
	here := p.Controls(true)
	found.Doubts.AddIf(doubt.GoExclusiveTests, earlier.OnState && (here.OfState || here.Rereads))
	found.Doubts.AddIf(doubt.GoOppositeTests, isOppositelyTested(p, earlier))
	found.Doubts.AddIf(doubt.GoForgottenFlag, mayBeGuarded(p, earlier))
	found.Doubts.AddIf(doubt.GoTwoStepFree, earlier.Kind == model.Memory && earlier.By != how.By && earlier.By != "C.free" && !earlier.Whole)
	p.Report(found)
}
