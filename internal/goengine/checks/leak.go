package checks

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// fate is what one path has done with one acquisition.
type fate struct {
	event.Held
	exit *event.Exit
}

// leaked reports a resource that a return leaves behind. One finding stands for all the returns that do.
func leaked(on *event.Bus) {
	on.Account.Do(func(p event.Path, account *event.Account) {
		type origin struct {
			pos   token.Pos
			index int
		}
		var origins []origin
		fates := map[origin][]fate{}
		for i, exit := range account.Exits {
			for _, held := range exit.Held {
				if key := (origin{held.Pos, held.Index}); held.Mutex == nil {
					if fates[key] == nil {
						origins = append(origins, key)
					}
					fates[key] = append(fates[key], fate{held, &account.Exits[i]})
				}
			}
		}
		for _, key := range origins {
			checkLeak(p, account, fates[key])
		}
	})
}

func checkLeak(p event.Path, account *event.Account, fates []fate) {
	var leaks []fate
	var doubts doubt.Set
	for _, one := range fates {
		if one.Custody != state.Open {
			continue
		}
		raised := leakDoubts(p, account, one, fates)
		switch more := len(p.InForce(raised).Names()) - len(p.InForce(doubts).Names()); {
		case leaks == nil || more < 0:
			leaks, doubts = []fate{one}, raised
		case more == 0:
			leaks = append(leaks, one)
		}
	}
	if leaks == nil {
		return
	}
	slices.SortStableFunc(leaks, func(a, b fate) int { return cmp.Compare(a.exit.Pos, b.exit.Pos) })
	// A return that leaks it by itself says more than one that merely follows a turn of a loop which did.
	if plain := slices.DeleteFunc(slices.Clone(leaks), func(leak fate) bool { return leak.Overtaken }); len(plain) > 0 {
		leaks = plain
	}
	leaks = slices.CompactFunc(leaks, func(a, b fate) bool { return a.exit.Pos == b.exit.Pos })
	found := wordLeak(p, leaks, fates)
	found.Doubts = doubts
	found.Doubts.AddIf(doubt.GoLeakDefault, !slices.ContainsFunc(leaks, func(leak fate) bool {
		return !p.Shape().IsPastEveryCase(leak.Site.Block(), leak.exit.Return.Block())
	}))
	found.Doubts.AddIf(doubt.GoLeakIdle, mayHoldNothing(leaks[0].Holding) && !slices.ContainsFunc(fates, func(other fate) bool {
		// A path that fails may release it only because it has been started by then.
		return other.Custody == state.Released && !other.exit.Failing
	}))
	found.Doubts.AddIf(doubt.GoLeakMemory, mayBeMemory(p, leaks[0].Holding))
	p.Report(found)
}

// mayBeMemory reports whether all that marks a value as a resource is a release on another path, and it looks like a buffer,
// or is a new object or an interface from a call that does no input or output.
func mayBeMemory(p event.Path, h state.Holding) bool {
	typ := h.Term.Type
	if h.Claim != summary.Releasable || typ == nil || shape.Is[*types.Signature](typ) {
		return false
	}
	isBuffer := shape.HasMethod(typ, "Bytes") && !shape.HasMethod(typ, "Close")
	isBuilt := names.GoBuilds.Starts(h.By) || shape.IsInterface(typ) && !names.GoOpens.In(h.By)
	return isBuffer || mayHoldNothing(h) && isBuilt && p.Shape().OriginOf(p.Function(), h.Pos) > summary.Stream
}

// mayHoldNothing reports whether only its name or its methods say that a value is a resource, and it is of a sort that
// often takes hold of something only when it is started.
func mayHoldNothing(h state.Holding) bool {
	typ := h.Term.Type
	return h.Claim < summary.Opened && !shape.IsNative(typ) && !shape.IsOpenFromStart(typ)
}

func leakDoubts(p event.Path, account *event.Account, leak fate, fates []fate) (doubts doubt.Set) {
	// What the paths that succeed do with it shows whose it is. One that fails may release what it only borrowed.
	var released, handed, dropped bool
	for _, other := range fates {
		sameLoans := !slices.ContainsFunc(leak.Loans, func(loan token.Pos) bool { return !slices.Contains(other.Loans, loan) })
		if other.exit.Failing {
			continue
		}
		released = released || other.Custody == state.Released && sameLoans
		handed = handed || other.Custody == state.HandedOn && sameLoans && (!other.Viewed || leak.Claim == summary.Acquired)
		dropped = dropped || other.Custody == state.Open && !other.Skipped
	}
	failing := leak.exit.Failing && !leak.Overtaken || leak.Skipped
	doubts.AddIf(doubt.GoLeakHarmless, endsSoon(p))
	doubts.AddIf(doubt.GoLeakCounted, shape.TestsCounterAfterLoop(leak.exit.Return.Block(), leak.Site.Block()))
	doubts.AddIf(doubt.GoLeakLent, (len(leak.Loans) > 0 || len(leak.Homes) > 0 && !failing) && !released && (!handed || dropped || leak.Unsure || !failing))
	doubts.AddIf(doubt.GoLeakUnowned, leak.Claim.IsByName() && (!released && !handed || !failing && (!released || !shape.HasMethod(leak.Term.Type, names.GoSessionMethods...))) ||
		leak.Claim == summary.Releasable && (!released || !failing || dropped))
	doubts.AddIf(doubt.GoLeakSettled, !leak.Skipped && slices.ContainsFunc(fates, func(other fate) bool {
		return other.Custody != state.Open && other.exit.Pos == leak.exit.Pos && other.exit != leak.exit && (other.exit.Failing || !failing) && !isEarlierTurn(leak, other)
	}) || !failing && slices.ContainsFunc(fates, func(other fate) bool { return other.exit == leak.exit && other.Custody != state.Open }))
	doubts.AddIf(doubt.GoLeakService, !failing && !released && !handed && shape.HasMethod(leak.Term.Type, names.GoServiceMethods...))
	origin := originOfExit(p, leak.exit)
	if leak.Skipped {
		origin = p.Shape().OriginOf(p.Function(), leak.SkippedBy)
	}
	doubts.AddIf(doubt.GoCannotFail, origin == summary.Nowhere)
	doubts.AddIf(doubt.GoLeakChecked, origin == summary.Input)
	doubts.AddIf(doubt.GoLeakFormal, origin == summary.Formal || shape.FollowsTestOfSocket(leak.exit.Return.Block()))
	doubts.AddIf(doubt.GoLeakIdle, leak.Claim != summary.Acquired && names.GoBuilds.Starts(leak.By) && shape.FailsToConnect(leak.exit.Return.Block(), leak.Site))
	doubts.AddIf(doubt.GoLeakMessage, leak.Claim == summary.Releasable && shape.HasMethod(leak.Term.Type, "Write") &&
		!shape.HasMethod(leak.Term.Type, names.GoSessionMethods...) && shape.TypeKey(leak.Term.Type) != "net/http.Response")
	doubts.AddIf(doubt.GoLeakPromised, isEndedByContract(p, leak))
	doubts.AddIf(doubt.GoLeakSwept, leak.Collected && account.Sweeps)
	doubts.AddIf(doubt.GoLeakParent, leak.Orphaned && (leak.Claim != summary.Acquired || leak.Term.Type != nil && !state.IsFile(leak.Term) && !shape.HasMethod(leak.Term.Type, "LocalAddr")))
	return doubts
}

// isEndedByContract reports whether a return follows the failure of an interface's method that was given the resource,
// and whose comment says that it ends that on an error. Only this package's comments are at hand in every host.
func isEndedByContract(p event.Path, leak fate) bool {
	call := shape.FailedCall(leak.exit.Return.Block())
	if call == nil || !call.Call.IsInvoke() || call.Call.Method.Pkg() != p.Shape().Types || !slices.Contains(leak.Loans, call.Pos()) {
		return false
	}
	return names.PromisesRelease(p.Shape().Doc(call.Call.Method.Pos()))
}

// isEarlierTurn reports whether a path has settled the resource on one turn of a loop, and leaks it on the next.
func isEarlierTurn(leak, other fate) bool {
	return slices.ContainsFunc(other.exit.Held, func(held event.Held) bool { return held.Pos == leak.Pos && held.Custody == state.Open })
}

func wordLeak(p event.Path, leaks, fates []fate) *docket.Candidate {
	first := leaks[0]
	name, ending := describeResource(p, first.Holding)
	path := "this return"
	if first.exit.Failing {
		path = "this failing return"
	}
	found := candidateAt(p, first.exit.Pos, rules.Leak, fmt.Sprintf("%s is not %s before %s", name, ending, path), "")
	found.Acquired, found.Subject = first.Pos, first.Term
	found.Related = []docket.Step{step(p.Site(first.Pos), name+" is acquired here")}
	if right := slices.IndexFunc(fates, func(other fate) bool { return other.Custody == state.Released && other.EndedAt.IsValid() }); right >= 0 {
		found.Related = append(found.Related, step(p.Site(fates[right].EndedAt), fmt.Sprintf("on another path it is %s here", ending)))
	} else if right := slices.IndexFunc(fates, func(other fate) bool { return other.Custody == state.HandedOn }); right >= 0 {
		found.Related = append(found.Related, step(p.Site(cmp.Or(fates[right].EndedAt, fates[right].exit.Pos)), "on another path it is handed on here"))
	} else if !slices.ContainsFunc(fates, func(other fate) bool { return len(other.Loans) > 0 }) {
		found.Message = fmt.Sprintf("%s is never %s, so %s leaks it", name, ending, path)
	}
	if first.Overtaken {
		found.Pos, found.Related = first.Pos, found.Related[1:]
		found.Message = fmt.Sprintf("%s is not %s before the next turn of the loop", name, ending)
		return found
	}
	certain := first.Claim == summary.Acquired
	for i, leak := range leaks {
		if i > 0 {
			found.Related = append(found.Related, step(p.Site(leak.exit.Pos), "this return leaks it too"))
		}
		found.Returns = append(found.Returns, leak.exit.Pos)
	}
	// Every path to those returns must own it outright.
	for _, other := range fates {
		if slices.Contains(found.Returns, other.exit.Pos) {
			certain = certain && other.Custody == state.Open && other.exit.Failing && len(other.Loans)+len(other.Homes) == 0 && !other.Collected
		}
	}
	if certain && !slices.ContainsFunc(leaks, func(leak fate) bool { return !isOnEveryPath(leak.Holding, leak.exit) }) {
		found.Fix = docket.ReleaseFirst
	}
	return found
}
