package checks

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// outlivesLender reports a borrowed value that is used, returned, stored or left with another goroutine once its lender has ended it.
func outlivesLender(on *event.Bus) {
	on.Expired.Do(checkExpiredUse)
	on.Release.Do(checkBorrowedRelease)
	on.Released.Do(checkHandedOver)
	on.Ended.Do(func(p event.Path, e event.Ended) { checkHandedOver(p, e.Closing) })
	on.Return.Do(func(p event.Path, e event.Return) {
		if e.MaySucceed() && p.Now().MayHaveExpired() {
			checkExpiredResults(p, e.Results)
			checkExpiredStores(p)
		}
	})
}

func describeBorrowed(p event.Path, e state.Expiry) string {
	if e.Lease != nil && e.Lease.By != "" && state.Spell(e.Value, p.Function()) == "" {
		return "the result of `" + e.Lease.By + "`"
	}
	return describe(p, e.Value)
}

// ending words what has ended a value, as a clause.
func ending(p event.Path, e state.Expiry) string {
	lender := describe(p, e.By.Term)
	if e.By.Term == e.Value.Object() {
		lender = "it"
	}
	switch e.By.Kind {
	case model.Pooled:
		return lender + " has gone back to its pool"
	case state.Step, state.Refill:
		return "`" + e.By.By + "` has reused its memory"
	case state.Scope:
		return "the callback of `" + e.By.By + "` has returned"
	case state.Cancel:
		if shape.TypeKey(e.Value.Type) == "context.Context" {
			return "it has been cancelled"
		}
		return "its context has been cancelled"
	}
	return lender + ", which it is borrowed from, has been " + verb(e.By)
}

// expired starts a candidate at the current position. what says what is done with the value, and ends in "after" or "when".
func expired(p event.Path, e state.Expiry, what string) *docket.Candidate {
	advice := "Copy it while it is valid."
	switch {
	case e.By.Kind == state.Cancel:
		advice = "Finish with it before the context is cancelled, or hand the cancel function on with it."
	case e.By.Kind == model.Pooled && !state.IsMemory(e.Value):
		advice = "Give it back only after its last use."
	case !state.IsMemory(e.Value):
		advice = "Finish with it while it is valid."
	}
	found := candidate(p, rules.UseAfterClose, what+" "+ending(p, e), advice)
	addRelease(p, found, e.By, "its life ends here")
	if e.Lease != nil {
		found.Related = append(found.Related, step(e.Lease.Site, "it is borrowed here"))
	}
	onPurpose := !state.IsMemory(e.Value) && !e.By.Deferred || e.By.Kind == model.Pooled && !e.By.Deferred
	found.Doubts.AddIf(doubt.GoTestMisuse, p.InTest() && onPurpose)
	found.Doubts.AddIf(doubt.GoTestFixed, p.InTest() && !onPurpose && (e.By.Kind == state.Step || e.By.Kind == state.Refill))
	return found
}

func checkExpiredUse(p event.Path, e state.Expiry) {
	if e.Lease != nil && e.Lease.Passive || isConstantField(p, e) {
		return
	}
	now := p.Now()
	found := expired(p, e, fmt.Sprintf("%s uses %s after", actor(now.Actor), describeBorrowed(p, e)))
	found.Doubts.AddIf(doubt.GoBestEffort, e.By.Kind == state.Cancel && (now.IgnoresError || now.Failing))
	found.Doubts.AddIf(doubt.GoForgottenFlag, mayBeGuarded(p, e.By))
	found.Doubts.AddIf(doubt.GoExclusiveTests, isElsewhereTested(p, e.By))
	p.Report(found)
}

// isConstantField reports whether what is read of a pooled object is set when that is made, and by none of its users.
func isConstantField(p event.Path, e state.Expiry) bool {
	fields, ok := shape.StructAt(e.Value.Type)
	if !ok || e.Field == "" {
		return false
	}
	all := p.Shape().Census()
	return slices.ContainsFunc(slices.Collect(fields.Fields()), func(field *types.Var) bool {
		return field.Name() == e.Field && !field.Exported() && shape.Pointee(field.Type()) != nil && !shape.HasMethod(field.Type(), names.GoHandleMethods...) &&
			len(all.On(field.Origin(), census.Init)) > 0 && len(all.On(field.Origin(), census.Assign, census.Clear)) == 0
	})
}

// checkBorrowedRelease reports a commit that comes too late, and the close of a descriptor that was only lent.
func checkBorrowedRelease(p event.Path, e event.Release) {
	leases := e.Handle.Life.Leases
	if len(leases) == 0 || e.How.Perhaps || e.Earlier != nil {
		return
	}
	if e.How.Kind == model.Descriptor {
		found := candidate(p, rules.DoubleClose,
			fmt.Sprintf("%s is only lent, so its owner closes it again, by when the number may belong to another file", describe(p, e.Handle)),
			"Close its owner, or duplicate the descriptor first.")
		found.Related, found.Inner = []docket.Step{step(leases[0].Site, "it is lent here")}, e.How.Inner
		found.Doubts.AddIf(doubt.GoTestMisuse, p.InTest())
		p.Report(found)
	} else if expiry := state.ExpiryOf(e.Handle, false); expiry != nil && e.How.By == "Commit" {
		checkExpiredUse(p, *expiry)
	}
}

// checkHandedOver reports the end of a value that another goroutine has been given.
func checkHandedOver(p event.Path, end *state.Closing) {
	if end.Kind == state.Cancel || end.Kind != state.Refill && !p.Now().MayHaveExpired() {
		return // to cancel is how a goroutine is stopped
	}
	for _, handed := range p.Now().Handed {
		if !handed.Happened() {
			continue
		}
		state.Search(handed.Value, true, func(t *state.Term, at state.Place) (found, descend bool) {
			e := state.ExpiryOf(t, false)
			if end.Kind == state.Refill && state.IsViewOf(t, end.Term) {
				e = &state.Expiry{Value: t, By: end}
			}
			if e == nil || e.By != end || !state.IsMemory(t) && (end.Kind != model.Pooled || at.Depth > 2) {
				return false, t.Path == "" && (t.Kind == state.Allocation || t.Kind == state.Closure || t.Kind == state.Opaque && at.Depth == 0 || t.Appended)
			}
			c := expired(p, *e, describeBorrowed(p, *e)+" is given to another goroutine, which may still be using it when")
			c.Pos, c.When = handed.Pos, docket.IfSucceeds
			goesOn := end.Kind == state.Step || end.Kind == state.Refill
			if goesOn {
				c.When = docket.Now // the loop may have no way out
			}
			c.Doubts.AddIf(doubt.GoTestGoroutine, p.InTest())
			c.Doubts.AddIf(doubt.GoFailingPath, p.Now().Failing && !goesOn)
			p.Report(c)
			return true, false
		})
	}
}

// isWasted reports whether whoever finds an expired value at a place will want to use it.
func isWasted(e *state.Expiry, at state.Place) bool {
	t := e.Value
	switch {
	case state.IsMemory(t):
		return at.Cell == nil || at.Holder.ActiveAt <= at.Cell.StoredAt
	case t.Life.Closed != nil || t.Drained || e.By.Kind == state.Cancel && t.Clobbered || !shape.IsReference(t.Type) || shape.TypeKey(t.Type) == "context.Context":
		return false
	}
	return at.Depth == 0 || !t.Used && !t.Clobbered && shape.TypeKey(t.Type) != "net/http.Request" && (at.Cell == nil || at.Holder.ActiveAt <= at.Cell.StoredAt)
}

func checkExpiredResults(p event.Path, results []*state.Term) {
	for i, result := range results {
		if shape.IsError(p.Function().Signature.Results().At(i).Type()) {
			continue
		}
		state.Search(result, false, func(t *state.Term, at state.Place) (found, descend bool) {
			e := state.ExpiryOf(t, true)
			if e == nil {
				return false, t.Path == "" && t.Kind != state.Closure
			}
			// An iterator's wrapper may leave the last value in a field, where nothing looks once it has moved on.
			if !isWasted(e, at) || e.By.Kind == state.Step && at.Depth > 0 && !at.Listed && !at.Keyed && shape.HasMethod(at.Holder.Type, "Next") ||
				!state.IsMemory(t) && !p.Shape().CallersUse(p.Function(), i) ||
				shape.TypeKey(result.Type) == "net/http.Response" && !p.Shape().CallersRead(p.Function(), i, "Body") {
				return false, false
			}
			c := handedOnExpired(p, *e, "is returned")
			c.Doubts.AddIf(doubt.GoFailingPath, p.Now().Failing && !state.IsMemory(t))
			// A summary does not say on which of its paths a callee keeps a value, and the test may be of just that.
			c.Doubts.AddIf(doubt.GoExclusiveTests, at.Keyed && len(e.By.CountedBy) > 0 && !shape.Is[*types.Map](at.Holder.Type))
			return p.Report(c), false
		})
	}
}

// checkExpiredStores reports borrowed memory that is left where the caller will find it.
func checkExpiredStores(p event.Path) {
	for _, object := range slices.Concat(p.Parameters(), p.Globals()) {
		state.Search(object, false, func(t *state.Term, at state.Place) (found, descend bool) {
			if !state.IsMemory(t) || t.Path != "" {
				return false, t.Kind != state.Closure
			}
			e, collected := state.ExpiryOf(t, false), at.Listed || at.Keyed
			// A field may be scratch space for the length of the call.
			if e == nil || e.Lease == nil || !collected && e.By.Kind == state.Step ||
				at.Cell != nil && (!at.Cell.Written || max(object.ActiveAt, at.Holder.ActiveAt) > at.Cell.StoredAt) {
				return false, false
			}
			return p.Report(handedOnExpired(p, *e, "is stored for later")), false
		})
	}
}

// handedOnExpired places a candidate where the life of the value ends.
func handedOnExpired(p event.Path, e state.Expiry, how string) *docket.Candidate {
	found := expired(p, e, fmt.Sprintf("%s %s, but by then", describeBorrowed(p, e), how))
	found.Pos, found.Inner = e.By.Pos, e.By.Inner
	found.Related = []docket.Step{step(p.Site(p.Now().Pos), "the function returns here")}
	if e.Lease != nil {
		found.Related = slices.Insert(found.Related, 0, step(e.Lease.Site, "it is borrowed here"))
	}
	return found
}
