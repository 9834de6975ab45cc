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

// forgottenField reports a resource whose only home is a field that no code releases, though its type has a Close.
func forgottenField(on *event.Bus) {
	reported := map[shape.FieldKey]bool{}
	on.Account.Do(func(p event.Path, account *event.Account) {
		for _, exit := range account.Exits {
			for _, held := range exit.Held {
				if exit.Failing || held.Custody != state.HandedOn || len(held.Homes) != 1 || held.Returned || held.Collected ||
					held.Claim != summary.Acquired || reported[held.Homes[0]] {
					continue
				}
				home := held.Homes[0]
				closer := p.Shape().Forgetter(home)
				if closer == nil {
					continue
				}
				name, ending := describeResource(p, held.Holding)
				found := candidateAt(p, closer.Pos(), rules.Leak,
					fmt.Sprintf("`%s` leaves the field `%s` behind, which is never %s", closer.Name(), home.Field, ending),
					fmt.Sprintf("Release the field in `%s`.", closer.Name()))
				found.Function, found.Acquired = p.Shape().SSA.Prog.FuncValue(closer), held.Pos
				found.Related = []docket.Step{step(p.Site(held.Pos), name+" is acquired here, and kept in that field")}
				found.Doubts.AddIf(doubt.GoLeakHarmless, p.InTest())
				found.Doubts.AddIf(doubt.GoLeakLent, held.Unsure || held.Shared)
				found.Doubts.AddIf(doubt.GoLeakParent, !state.IsFile(held.Term) && len(held.Sources) > 0)
				reported[home] = p.Report(found)
			}
		}
	})
}
