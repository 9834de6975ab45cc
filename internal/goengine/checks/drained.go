package checks

import (
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/rules"
)

// nilFromClosed reports a goroutine that goes through whatever it receives, from a channel that is closed while it runs.
func nilFromClosed(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		all := p.Shape().Census()
		for _, traffic := range all.Traffic() {
			for _, receiver := range traffic.Trusts {
				trust := receiver.End()
				if receiver.Entry != census.Goroutine || !trust.Spins() || receiver.Recovers() {
					continue
				}
				at := slices.IndexFunc(traffic.Closes, func(closer census.Route) bool {
					return closer.Entry != census.Unknown && !closer.Meets(receiver) && !closer.IsApartFrom(receiver) && !all.Joins(closer, receiver) &&
						!receiver.Any(func(s *census.Step) bool { return s.Guarded(closer.Changes()) }) &&
						(!traffic.Channel.IsField() || closer.IsOwn() && receiver.IsOwn() && !receiver.Root().Starts[0].IsWaitedFor())
				})
				if at >= 0 {
					closed := traffic.Closes[at].End()
					found := lifeCandidate(p, trust.In, trust.Pos, rules.UseAfterClose,
						fmt.Sprintf("the loop takes the nil that `%s` gives once it is closed for a value, and panics", trust.Channel().Name()),
						"Receive with `v, ok :=`, and leave the loop when `ok` is false.",
						step(p.Site(closed.Pos), "it is closed here, with no wait for the receiver"), step(p.Site(trust.Use), "the value is needed here"))
					found.Cause = closed.Pos
					candidates = append(candidates, found)
				}
			}
		}
		return candidates
	})
}
