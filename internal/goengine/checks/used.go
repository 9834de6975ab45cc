package checks

import (
	"fmt"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// usedAfterClose reports work with a handle that is closed, and a call that fails because of what a Close stored.
// Where that call is itself the Close of something else, it is the order that is wrong.
func usedAfterClose(on *event.Bus) {
	on.Use.Do(checkUse)
	on.Refusal.Do(checkRefusal)
	on.Release.Do(doubtRounds)
}

func checkUse(p event.Path, e event.Use) {
	closed, now := e.Handle.Life.Closed, p.Now()
	if !closed.Certain() {
		return
	}
	name, user := describe(p, closed.Term), actor(now.Actor)
	subject := user + " uses " + name
	if e.Wrapper != nil {
		subject += ", through " + describe(p, e.Wrapper) + ","
	}
	found := candidate(p, rules.UseAfterClose, fmt.Sprintf("%s after it was %s", subject, verb(closed)),
		"Close it after its last use, or open it again first.")
	switch {
	case closed.Kind == state.Channel:
		found.Message = fmt.Sprintf("%s on %s comes after it was closed, which panics", user, name)
		found.Advice = "Close a channel only after its last send."
		if e.How.Inner.Line > 0 {
			found.Message = fmt.Sprintf("%s sends on %s after it was closed, which panics", user, name)
		}
	case closed.Crashes():
		found.Advice = "Release it after its last use, or copy what is needed first."
	case e.How.Inner.Line > 0 && now.Actor.Kind == state.GoFunction && (names.IsGoClose(now.Actor.Name) || now.Actor.Name == "Flush"):
		blameOrder(p, found, closed)
	}
	found.Inner, found.Spends = e.How.Inner, closed
	addRelease(p, found, closed, fmt.Sprintf("%s is %s here", name, verb(closed)))
	tidiesUp := now.Deferring && e.Wrapper == nil && (e.How.Flushes || names.GoDeadline.In(e.How.Method))
	found.Doubts.AddIf(doubt.GoBestEffort, (now.Failing || tidiesUp) && now.IgnoresError && closed.Kind == "")
	found.Doubts.AddIf(doubt.GoTestMisuse, p.InTest() && !closed.Crashes() && !closed.Deferred)
	found.Doubts.AddIf(doubt.GoForgottenFlag, mayBeGuarded(p, closed))
	found.Doubts.AddIf(doubt.GoExclusiveTests, isElsewhereTested(p, closed))
	found.Doubts.AddIf(doubt.GoOppositeTests, isOppositelyTested(p, closed))
	found.Doubts.AddIf(doubt.GoRecovers, expectsPanic(p, closed.Kind))
	p.Report(found)
}

func checkRefusal(p event.Path, e event.Refusal) {
	if e.Callee == "Wait" && !e.Need.Panics {
		return // its error is the news that it is asked for
	}
	name, effect := describe(p, e.Poison.Term), "fails"
	if e.Need.Panics {
		effect = "panics"
	}
	found := candidate(p, rules.UseAfterClose,
		fmt.Sprintf("%s uses %s after it was %s, and %s", actor(p.Now().Actor), name, verb(e.Poison), effect),
		"Close it after its last use.")
	if found.Inner = e.Need.Site; names.IsGoClose(e.Callee) {
		blameOrder(p, found, e.Poison)
	}
	addRelease(p, found, e.Poison, fmt.Sprintf("%s is %s here", name, verb(e.Poison)))
	found.Doubts.AddIf(doubt.GoTestMisuse, p.InTest())
	p.Report(found)
}

// blameOrder rewords the candidate for a use that is made by the Close of something else.
func blameOrder(p event.Path, found *docket.Candidate, closed *state.Closing) {
	found.Rule = rules.CloseOrder
	found.Message = fmt.Sprintf("%s still needs %s, which was %s first", actor(p.Now().Actor), describe(p, closed.Term), verb(closed))
	found.Advice = "Close in the reverse order of opening. Deferred calls run last first."
}

// doubtRounds doubts the uses between two explicit closes of a value that is known only by its interface.
func doubtRounds(p event.Path, e event.Release) {
	earlier := e.Earlier
	if earlier == nil || earlier.Owner || !earlier.Dynamic || !e.How.Dynamic || earlier.Deferred || p.Now().Deferring || earlier.Pos == p.Now().Pos {
		return
	}
	if typ := earlier.Term.Type; shape.HasMethod(typ, "Read") && !shape.HasMethod(typ, "Write") && !shape.IsInLoop(p.Now().Block) {
		return // a reader has rounds only in a loop
	}
	for _, found := range p.Reported() {
		found.Doubts.AddIf(doubt.GoRounds, found.Rule == rules.UseAfterClose && found.Cause == earlier.Pos)
	}
}
