package checks

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// closedByGoroutine reports a channel in a field that a goroutine closes, while another one closes it too, or may still send on it.
func closedByGoroutine(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		all := p.Shape().Census()
		for _, body := range all.Bodies {
			if len(body.Starts) == 0 || body.Recovers {
				continue
			}
			for _, s := range body.Flatten() {
				if s.Op != census.Close || !s.Direct || s.Field == nil || s.Container != nil || s.In.Recovers || !isMadeOnce(p, s.Field) {
					continue
				}
				for _, check := range [...]func(event.Package, *census.Body, census.Step) *docket.Candidate{checkStopperFirst, checkWatchingSender} {
					if found := check(p, body, s); found != nil {
						found.Cause = s.Pos
						candidates = append(candidates, found)
					}
				}
			}
		}
		return candidates
	})
}

// checkStopperFirst reports a goroutine's bare close of a channel that the type's Close closes with care.
func checkStopperFirst(p event.Package, body *census.Body, closed census.Step) *docket.Candidate {
	if !isBlind(closed) || names.MayEndGo(body.Func.Name()) {
		return nil
	}
	for _, other := range p.Shape().Census().On(closed.Field, census.Close) {
		closer := other.In
		if other.Pos == closed.Pos || !isEnder(closer) || !closer.Func.Exported() || !other.Direct || !belongsTo(body.Func, closer.Func.Signature().Recv().Type()) ||
			waitsBefore(other) || !slices.ContainsFunc(other.Tests, func(test *census.Test) bool { return test.Polls && slices.Contains(test.Fields, closed.Field) }) ||
			slices.ContainsFunc(other.Tests, func(test *census.Test) bool { return !test.Plain && !test.Polls }) {
			continue
		}
		return lifeCandidate(p, closed.In, closed.Pos, rules.DoubleClose,
			fmt.Sprintf("a goroutine closes `%s`, which `%s` may have closed already, and then panics", closed.Field.Name(), closer.Func.Name()),
			"Close it in one place, or through one `sync.Once`.",
			step(p.Site(body.Starts[0].Pos), "the goroutine starts here"), step(p.Site(other.Pos), "`"+closer.Func.Name()+"` closes it here"))
	}
	return nil
}

// checkWatchingSender reports a send that is meant to give up on the signal which makes the goroutine close its channel.
func checkWatchingSender(p event.Package, body *census.Body, closed census.Step) *docket.Candidate {
	var signals []*types.Var
	for _, s := range body.Flatten() {
		if s.Pos == closed.Pos {
			break
		}
		switch {
		case s.Op == census.Wait && s.Beside == nil && s.Field != nil && !isSignal(s.Field), s.Op == census.Lock && closed.Holding:
			return nil
		case s.Op == census.Wait && s.Beside != nil:
			signals = append(signals, s.Beside.Fields...)
		case (s.Op == census.Wait || s.Op == census.Close) && s.Field != nil:
			signals = append(signals, s.Field)
		}
	}
	for _, send := range p.Shape().Census().On(closed.Field, census.Send) {
		if send.Beside == nil || !send.Self || send.In.Recovers || !isEntrance(send.In) && len(send.In.Starts) == 0 ||
			body.Does(func(s census.Step) bool { return s.Pos == send.Pos || s.Op == census.Start && s.Target == send.In }) {
			continue
		}
		if at := slices.IndexFunc(send.Beside.Fields, func(field *types.Var) bool {
			return field != closed.Field && slices.Contains(signals, field) && isStopSignal(p, field)
		}); at >= 0 {
			return lifeCandidate(p, closed.In, closed.Pos, rules.UseAfterClose,
				fmt.Sprintf("a goroutine closes `%s`, on which `%s` may still send, which panics: a select takes any case that is ready", closed.Field.Name(), send.In.Func.Name()),
				"Leave the channel open, and let its receiver watch the signal too.",
				step(p.Site(body.Starts[0].Pos), "the goroutine starts here"),
				step(p.Site(send.Pos), fmt.Sprintf("the send is here, beside a case for `%s`", send.Beside.Fields[at].Name())))
		}
	}
	return nil
}
