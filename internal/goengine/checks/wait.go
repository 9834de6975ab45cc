package checks

import (
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/catalog"
	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

// closedBeforeWait reports a field that has been closed while the goroutines that are only now waited for may still use it.
func closedBeforeWait(on *event.Bus) { on.Wait.Do(checkWait) }

func checkWait(p event.Path, e event.Wait) {
	workers := p.Workers(e.Field)
	for _, closed := range p.Now().Closings {
		field := state.FieldBelow(closed.Term, func(t *state.Term) bool { return state.Same(t, e.Object) })
		at := slices.IndexFunc(workers, func(known catalog.Worker) bool { return known.Field == field })
		if at < 0 || closed.Term == e.Group || !closed.Certain() || closed.Kind == state.Channel && closed.Term.Base.Base != e.Object || isOwnUse(p, workers[at].Use) {
			continue
		}
		name := describe(p, closed.Term)
		found := candidateAt(p, closed.Pos, rules.CloseOrder,
			fmt.Sprintf("%s is %s before the goroutines that use it are waited for", name, verb(closed)), "Stop the goroutines and wait for them first.")
		found.Related = []docket.Step{
			step(workers[at].Started, "one starts here"), step(workers[at].Use, "it uses "+name+" here"), step(p.Site(p.Now().Pos), "the wait comes only here"),
		}
		found.Doubts.AddIf(doubt.GoWakesGoroutine, wakes(closed) || closed.Kind == model.Descriptor)
		p.Report(found)
	}
}

// isOwnUse reports whether a goroutine closes, on its way out, what it has used itself.
func isOwnUse(p event.Path, use summary.Site) bool {
	return p.Now().Deferring && slices.ContainsFunc(p.Shape().Census().Bodies, func(body *census.Body) bool {
		return len(body.Starts) > 0 && body.Contains(p.Now().Pos) && body.Contains(p.Shape().Positions[use])
	})
}
