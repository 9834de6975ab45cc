package checks

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// stuck is a return with a lock held, or else a turn of a loop that comes back to it.
type stuck struct {
	event.Held
	exit   *event.Exit // nil for a loop
	doubts doubt.Set
	// mayHandOver says that the return would make sense if some other function gave the lock back.
	mayHandOver bool
	isLast      bool // of the returns that succeed
}

// heldLock reports a lock that a return leaves held, though another path releases it. One finding stands for all such returns.
func heldLock(on *event.Bus) {
	// By declaration, the functions that unlock a mutex which they have not locked themselves.
	givers := map[string][]*ssa.Function{}
	var pending []func() *docket.Candidate
	on.Account.Do(func(p event.Path, account *event.Account) {
		var checked []token.Pos
		for _, unlock := range account.Unlocks {
			if unlock.Of != nil && unlock.Of.Wrapped {
				givers[unlock.Declared] = append(givers[unlock.Declared], p.Function())
			}
		}
		for _, exit := range account.Exits {
			for _, held := range exit.Held {
				if held.Custody == state.Owed {
					givers[held.Mutex.Declared] = append(givers[held.Mutex.Declared], p.Function())
				}
			}
		}
		for _, one := range stuckPaths(account) {
			if slices.Contains(checked, one.Pos) {
				continue
			}
			checked = append(checked, one.Pos)
			if word := checkLock(p, account, one.Holding); word != nil {
				pending = append(pending, func() *docket.Candidate { return word(givers[one.Mutex.Declared]) })
			}
		}
	})
	on.End = append(on.End, func(event.Package) (found []*docket.Candidate) {
		for _, word := range pending {
			found = append(found, word())
		}
		return found
	})
}

func stuckPaths(account *event.Account) (all []stuck) {
	for i, exit := range account.Exits {
		for _, held := range exit.Held {
			if held.Mutex != nil && held.Custody == state.Open {
				all = append(all, stuck{Held: held, exit: &account.Exits[i]})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b stuck) int { return cmp.Compare(a.exit.Pos, b.exit.Pos) })
	for _, held := range account.Relocks {
		all = append(all, stuck{Held: held})
	}
	return all
}

// checkLock returns nil unless a lock is released on some path. The wording has to wait for the whole package.
func checkLock(p event.Path, account *event.Account, lock state.Holding) func(givers []*ssa.Function) *docket.Candidate {
	unlocks := slices.DeleteFunc(slices.Clone(account.Unlocks), func(unlock event.Unlock) bool { return unlock.Declared != lock.Mutex.Declared })
	right := slices.IndexFunc(unlocks, func(unlock event.Unlock) bool { return unlock.Of != nil && unlock.Of.Pos == lock.Pos })
	if right < 0 {
		// Once it has been taken again, as after a wait, an earlier unlock shows what was meant.
		right = slices.IndexFunc(unlocks, func(unlock event.Unlock) bool {
			return unlock.Of != nil && unlock.Of.Mutex.Shared == lock.Mutex.Shared && unlock.Of.Term == lock.Term && unlock.Pos > lock.Pos
		})
	}
	if right < 0 {
		return nil
	}
	paths := slices.DeleteFunc(stuckPaths(account), func(one stuck) bool { return one.Pos != lock.Pos })
	for i := range paths {
		judgeStuck(p, account, &paths[i], unlocks)
	}
	name := "the lock"
	if lock.Term != nil {
		name = describeMutex(p, lock.Term)
	}
	found := candidateAt(p, lock.Pos, rules.HeldLock, "", "")
	found.Acquired = lock.Pos
	found.Related = []docket.Step{step(p.Site(lock.Pos), name+" is locked here"), step(p.Site(unlocks[right].Pos), "on another path it is unlocked here")}
	return func(givers []*ssa.Function) *docket.Candidate {
		givers = slices.DeleteFunc(slices.Clone(givers), func(giver *ssa.Function) bool { return giver == p.Function() })
		sites, _ := p.Shape().CallSites(p.Function())
		callerGives := slices.ContainsFunc(sites, func(site ssa.CallInstruction) bool {
			return slices.ContainsFunc(givers, func(giver *ssa.Function) bool { return shape.Outermost(giver) == shape.Outermost(site.Parent()) })
		})
		// A closure that is called through a captured variable is unknown code.
		siblingGives := p.Function().Parent() != nil && slices.ContainsFunc(givers, func(giver *ssa.Function) bool {
			return giver.Parent() != nil && shape.Outermost(giver) == shape.Outermost(p.Function())
		})
		for i, one := range paths {
			paths[i].doubts.AddIf(doubt.GoLockPassed, siblingGives)
			paths[i].doubts.AddIf(doubt.GoLockReturned, one.mayHandOver && (callerGives || one.isLast && len(givers) > 0))
		}
		weight := func(one stuck) int { return len(p.InForce(one.doubts).Names()) }
		least := slices.MinFunc(paths, func(a, b stuck) int { return weight(a) - weight(b) })
		found.Doubts = least.doubts
		if least.exit == nil {
			found.Message, found.Related = name+" is still locked when the next turn of the loop locks it", found.Related[1:]
			found.Advice = "Unlock it on every way to the next turn."
			return found
		}
		found.Doubts.AddIf(doubt.GoLockDefault, !slices.ContainsFunc(paths, func(one stuck) bool {
			return weight(one) == weight(least) && (one.exit == nil || !p.Shape().IsPastEveryCase(one.Site.Block(), one.exit.Return.Block()))
		}))
		found.Pos, found.Message = least.exit.Pos, "this return leaves "+name+" locked"
		for _, one := range paths {
			if one.exit != nil && weight(one) == weight(least) && !slices.Contains(found.Returns, one.exit.Pos) {
				if found.Returns = append(found.Returns, one.exit.Pos); one.exit.Pos != found.Pos {
					found.Related = append(found.Related, step(p.Site(one.exit.Pos), fmt.Sprintf("this return leaves %s locked too", name)))
				}
			}
		}
		if !slices.ContainsFunc(account.Exits, func(exit event.Exit) bool {
			return slices.Contains(found.Returns, exit.Pos) && (!holds(exit, lock) || !isOnEveryPath(lock, &exit))
		}) && !lock.Wrapped && lock.If == nil {
			found.Fix = docket.ReleaseFirst
		}
		return found
	}
}

func holds(exit event.Exit, lock state.Holding) bool {
	return slices.ContainsFunc(exit.Held, func(held event.Held) bool { return held.Pos == lock.Pos && held.Custody == state.Open })
}

func judgeStuck(p event.Path, account *event.Account, one *stuck, unlocks []event.Unlock) {
	end := one.Site
	if one.exit != nil {
		end = one.exit.Return
	}
	relocks := func(instruction ssa.Instruction) bool {
		return instruction == one.Site || slices.ContainsFunc(unlocks, func(unlock event.Unlock) bool { return unlock.Of != nil && unlock.Of.Site == instruction })
	}
	// An unlock that the path has gone round is a slip, unless the function relies on tests to pair its calls.
	bypassed := slices.ContainsFunc(unlocks, func(unlock event.Unlock) bool { return shape.Leads(unlock.Site, end, relocks) })
	paired := slices.ContainsFunc(unlocks, func(unlock event.Unlock) bool {
		_, isDeferred := unlock.Site.(*ssa.Defer)
		return shape.Leads(one.Site, unlock.Site, relocks) && !one.Site.Block().Dominates(unlock.Site.Block()) ||
			isDeferred && !shape.Leads(one.Site, end, func(instruction ssa.Instruction) bool { return instruction == unlock.Site }) ||
			isDeferred && shape.Leads(unlock.Site, one.Site, nil) && unlock.Site.Block().Dominates(one.Site.Block()) ||
			slices.ContainsFunc(unlocks, func(later event.Unlock) bool { return shape.Leads(unlock.Site, later.Site, relocks) })
	})
	one.doubts.AddIf(doubt.GoLockPaired, bypassed && paired)
	one.doubts.AddIf(doubt.GoLockPassed, one.Unsure || slices.ContainsFunc(account.Passes, func(pass ssa.Instruction) bool { return shape.Leads(pass, end, nil) }))
	if one.exit == nil {
		return
	}
	one.doubts.AddIf(doubt.GoCannotFail, originOfExit(p, one.exit) == summary.Nowhere)
	isLast := !slices.ContainsFunc(account.Exits, func(exit event.Exit) bool { return exit.Pos > one.exit.Pos && !exit.Failing })
	tells := tellsCaller(account, one)
	always := !slices.ContainsFunc(account.Exits, func(exit event.Exit) bool { return !holds(exit, one.Holding) })
	function := p.Function()
	one.isLast = isLast || always
	one.mayHandOver = !one.exit.Failing && (tells || isLast) || always
	one.doubts.AddIf(doubt.GoLockReturned, one.mayHandOver && names.GoLocks.In(function.Name()) ||
		!one.exit.Failing && tells && isLast && (token.IsExported(function.Name()) || function.Parent() != nil))
}

// tellsCaller reports whether the results set the return apart from all that release the lock, as a success from a failure.
func tellsCaller(account *event.Account, one *stuck) bool {
	others := slices.DeleteFunc(slices.Clone(account.Exits), func(exit event.Exit) bool { return exit.Failing || holds(exit, one.Holding) })
	for i, zero := range one.exit.Zero {
		if !slices.ContainsFunc(others, func(exit event.Exit) bool { return exit.Zero[i] == zero }) {
			return true
		}
	}
	return false
}
