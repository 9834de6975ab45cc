package checks

import (
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/rules"
)

// closedWhileNotified reports the close of a channel to which package signal still sends.
func closedWhileNotified(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		all := p.Shape().Census()
		stops := func(s census.Step) bool { return s.Op == census.Unnotify }
		for _, traffic := range all.Traffic() {
			notified := all.OnChannel(traffic.Channel, census.Notify)
			if len(notified) == 0 || slices.ContainsFunc(traffic.Closes, func(closer census.Route) bool { return slices.ContainsFunc(closer.Past(), stops) }) {
				continue
			}
			notify, closed := notified[0], traffic.Closes[0].End()
			// Another goroutine may stop it first.
			if closed.In == notify.In && notify.MayPrecede(closed) || closed.In != notify.In && !slices.ContainsFunc(all.Bodies, func(body *census.Body) bool { return body.Does(stops) }) {
				candidates = append(candidates, lifeCandidate(p, closed.In, closed.Pos, rules.UseAfterClose,
					fmt.Sprintf("`%s` is closed while `signal.Notify` still sends to it, so the next signal panics", closed.Channel().Name()),
					"Call `signal.Stop` first, or leave the channel open.", step(p.Site(notify.Pos), "it is registered here")))
			}
		}
		return candidates
	})
}
