package checks

import (
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/rules"
)

// sentOutsideLock reports a send on a channel that was looked up under a lock which has been given back,
// although another method takes that lock to close the channels of the same map or slice.
func sentOutsideLock(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		bodies := p.Shape().Census().Bodies
		closes := map[census.Place][]lockedClose{}
		if !slices.ContainsFunc(bodies, func(body *census.Body) bool {
			return slices.ContainsFunc(body.Steps, func(s *census.Step) bool { return s.Op == census.Close })
		}) {
			return nil
		}
		for _, body := range bodies {
			for _, s := range body.Flatten() {
				if s.Op == census.Close && s.Container != nil && s.Self && s.Locked && !s.Waited {
					closes[s.Place] = append(closes[s.Place], lockedClose{s, body})
				}
			}
		}
		if len(closes) == 0 {
			return nil
		}
		for _, body := range bodies {
			for _, send := range body.Flatten() {
				if send.Op != census.Send || !send.Self || send.Holding || !send.Locked || body.Recovers || send.In.Recovers || takesOut(body, send) {
					continue
				}
				if at := slices.IndexFunc(closes[send.Place], func(closed lockedClose) bool { return closed.racesWith(body) }); at >= 0 {
					closed := closes[send.Place][at]
					found := lifeCandidate(p, send.In, send.Pos, rules.UseAfterClose,
						fmt.Sprintf("`%s` sends on a channel from `%s` after it has unlocked, so `%s` can close it first, and the send panics",
							body.Func.Name(), send.Container.Name(), closed.by.Func.Name()),
						"Send while the lock is held, or leave the channel open.", step(p.Site(closed.Pos), "it is closed here"))
					found.Cause = closed.Pos
					candidates = append(candidates, found)
				}
			}
		}
		return candidates
	})
}

// lockedClose is the close of an element by a body that has taken a lock.
type lockedClose struct {
	census.Step
	by *census.Body
}

// racesWith reports whether a sender takes the same lock, and is not a part of the same work as the close.
func (c lockedClose) racesWith(sender *census.Body) bool {
	together := func(body *census.Body) bool {
		return body.Does(func(s census.Step) bool { return s.Pos == c.Pos })
	}
	return isEntrance(c.by) && !together(sender) && c.by.Does(func(lock census.Step) bool {
		return lock.Op == census.Lock && lock.Self && sender.Does(func(s census.Step) bool { return s.Op == census.Unlock && s.Place == lock.Place })
	})
}

// takesOut reports whether a sender removes entries, which makes their channels its own.
func takesOut(sender *census.Body, send census.Step) bool {
	return sender.Does(func(s census.Step) bool {
		return s.Field == send.Container && (s.Op == census.Remove || s.Op == census.Assign || s.Op == census.Clear)
	})
}
