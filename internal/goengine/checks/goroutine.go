package checks

import (
	"fmt"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// lentToGoroutine reports the release of what a goroutine that nothing has waited for still uses.
func lentToGoroutine(on *event.Bus) {
	on.Released.Do(func(p event.Path, closed *state.Closing) {
		for _, lent := range p.Now().Loans {
			if lent.Handle == closed.Term && checkLoan(p, closed, lent) {
				return
			}
		}
	})
}

// checkLoan reports whether there is a candidate that stands.
func checkLoan(p event.Path, closed *state.Closing, lent state.Loan) bool {
	name, started := describe(p, closed.Term), step(p.Site(lent.Pos), "the goroutine starts here")
	var found *docket.Candidate
	switch {
	case closed.Kind == state.Channel && len(lent.Use.Guards) == 0 && (lent.GaveUp == nil || lent.GaveUp.NonZero):
		found = candidate(p, rules.UseAfterClose,
			fmt.Sprintf("%s is closed while a goroutine may still send on it, which panics", name),
			"Leave the channel open, or close it only after the senders have finished.")
		found.Related = []docket.Step{started, step(lent.Use.Site, "it sends here")}
		found.Doubts.AddIf(doubt.GoLastOneOut, p.Controls(true).OfFields)
	case closed.Kind != state.Channel && closed.Deferred:
		found = candidate(p, rules.UseAfterClose,
			fmt.Sprintf("%s is %s by a deferred call while a goroutine that nothing waits for still uses it", name, verb(closed)),
			"Wait for the goroutine before returning, or let it do the closing.")
		found.Related, found.When = []docket.Step{started, step(lent.Use.Site, "it uses "+name+" here")}, docket.IfSucceeds
		found.Doubts.AddIf(doubt.GoWakesGoroutine, wakes(closed) && p.Now().CalledAt > lent.At)
		found.Doubts.AddIf(doubt.GoFailingPath, p.Now().Failing)
	case closed.Kind != state.Channel && !lent.Inherited && lent.Use.Site.Line > 0 && len(lent.Use.Guards) == 0 && !lent.Use.Racy:
		found = candidate(p, rules.UseAfterClose,
			fmt.Sprintf("%s is %s while a goroutine that nothing has waited for still uses it", name, verb(closed)),
			"Wait for the goroutine first, or let it do the closing.")
		found.Related, found.When = []docket.Step{started, step(lent.Use.Site, "it uses "+name+" here")}, docket.IfSucceeds
		if closed.By == "Wait" { // of a process, which stops no reader but throws away what it has yet to read
			found.Message = fmt.Sprintf("`Wait` closes %s while a goroutine that nothing has waited for still reads it, so output is lost", name)
			found.Advice = "Wait for the goroutine first, and then for the process."
		} else {
			found.Doubts.AddIf(doubt.GoWakesGoroutine, wakes(closed) || closed.Kind == model.Descriptor || names.GoReading.In(lent.Use.Method))
		}
		found.Doubts.AddIf(doubt.GoFailingPath, p.Now().Failing)
	default:
		return false
	}
	// What a callee has started may be the service that the function has worked with since.
	found.Doubts.AddIf(doubt.GoWakesGoroutine, lent.Inherited && (p.Now().CalledAt > lent.At || wakes(closed) && shape.HasMethod(closed.Term.Type, "Accept")))
	found.Doubts.AddIf(doubt.GoTestGoroutine, p.InTest())
	return p.Report(found)
}
