package custody

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/names"
)

// A lock is known by the field or global that it is in, whatever the object. Two of one field are told apart by their order.

// maxLocks bounds the locks that a summary takes, and those that it releases.
const maxLocks = 4

// anonymous is the key of a lock that a local points to.
const anonymous = 2

func (k *Keeper) moveLocks(c *Call) {
	var locks, unlocks []summary.Lock
	if c.Callee != nil {
		// What a function that is named for unlocking takes on the way is not its caller's to release.
		if locks, unlocks = c.Callee.Locks, c.Callee.Unlocks; c.deeds.Has(names.DeedUnlocks) {
			locks = nil
		}
	}
	if len(locks)+len(unlocks) == 0 && c.deeds.Has(names.DeedLocks|names.DeedUnlocks) && !k.findsSomething(c) {
		if locks = []summary.Lock{{Param: 1}}; c.deeds.Has(names.DeedUnlocks) {
			locks, unlocks = nil, locks
		}
	}
	for _, lock := range unlocks {
		k.unlock(c, k.lockAt(c.ID, lock))
	}
	for _, lock := range locks {
		h := state.Holding{Call: c.ID, Resource: life.Lock, Origin: life.Owned, Key: k.lockAt(c.ID, lock).Key, Stem: k.stemOf(c)}
		if slices.ContainsFunc(k.report.unlocks, func(old summary.Lock) bool { return old.Key == h.Key }) {
			h.Loans = state.Surrendered // it takes its caller's lock again
		}
		if !c.Ignored {
			h.Result, h.Refusals = c.Result, c.Failures
		}
		if len(c.Args) > 0 {
			h.Names = k.nameOf(k.pointerIn(c.Args[0]))
		}
		if lock.Param == 1 && len(c.Args) == 1 {
			h.Home = k.code.Uncast(c.Args[0])
		}
		k.acquire(h)
	}
	// Nobody waits for the lock of an object that is gone.
	if c.deeds.Has(names.DeedReleases) && len(locks)+len(unlocks) == 0 && len(c.Args) > 0 {
		for i := range k.path.Holdings {
			if h := &k.path.Holdings[i]; h.Resource == life.Lock && h.Fate == life.Held && (h.IsNamed(k.nameOf(k.pointerIn(c.Args[0]))) || k.sameArguments(h.Call, c)) {
				k.forget(i)
			}
		}
	}
}

// findsSomething reports whether the callee has a body, which takes no lock and returns a pointer. The lock in its name is then a noun.
func (k *Keeper) findsSomething(c *Call) bool {
	return c.Callee != nil && link.IsAddress(k.code.TypeOf(c.ID))
}

// showLocks is for an object that is stored where others find it, who may then be the ones to unlock it.
func (k *Keeper) showLocks(store Store) {
	if k.terms.KindOf(k.terms.ObjectOf(store.Address)) == term.Local || k.code.Expr(k.code.Uncast(store.Source)).Op != ir.OpLocal {
		return
	}
	for i := range k.path.Holdings {
		if h := &k.path.Holdings[i]; h.Resource == life.Lock && h.Fate == life.Held && h.Names == k.nameOf(store.Source) {
			k.edit(i).Shown = true
		}
	}
}

func (k *Keeper) stemOf(c *Call) uint64 {
	if c.Model != nil || !c.deeds.Has(names.DeedLocks|names.DeedUnlocks) {
		return 0
	}
	return uint64(ir.Hash(names.CLockStem(k.calleeName(c.ID).String())))
}

// lockAt names a callee's lock as this function knows it.
func (k *Keeper) lockAt(call ir.ExprID, lock summary.Lock) summary.Lock {
	args := k.code.Code.List(k.code.Expr(call))
	if lock.Param == 0 {
		return lock
	}
	if int(lock.Param) > len(args) {
		return summary.Lock{Key: uint64(ir.Hash(names.CLockStem(k.calleeName(call).String())))}
	}
	for id := args[lock.Param-1]; ; {
		switch e := k.code.Expr(id); e.Op {
		case ir.OpCast, ir.OpAddr, ir.OpDeref, ir.OpIndex, ir.OpAdd:
			id = e.X
		case ir.OpMember, ir.OpArrow, ir.OpSymbol:
			return summary.Lock{Key: uint64(e.Name())}
		case ir.OpLocal:
			if int(e.X) < len(k.code.Function.Params) {
				return summary.Lock{Key: anonymous, Param: int32(e.X) + 1}
			}
			fallthrough
		default:
			return summary.Lock{Key: anonymous}
		}
	}
}

func (k *Keeper) unlock(c *Call, lock summary.Lock) {
	stem, best, bestScore := k.stemOf(c), -1, 1
	for i := range k.path.Holdings {
		if h := &k.path.Holdings[i]; h.Resource == life.Lock && h.Fate == life.Held {
			score := 0
			switch {
			case h.Key == lock.Key && k.sameArguments(h.Call, c):
				score = 3
			case h.Key == lock.Key:
				score = 2
			case stem != 0 && h.Stem == stem:
				score = 1
			}
			if score >= bestScore {
				best, bestScore = i, score
			}
		}
	}
	if best >= 0 {
		k.release(best, c)
		// A joined path holds the lock once for each of the places that may have taken it.
		for i := range k.path.Holdings {
			if h := &k.path.Holdings[i]; h.Resource == life.Lock && h.Fate == life.Held && h.Key == lock.Key && k.sameArguments(h.Call, c) {
				if h.Result != 0 {
					k.forget(i) // it may be an earlier try that failed
				} else {
					k.release(i, c)
				}
			}
		}
		return
	}
	// It is the caller's lock, or one of these under another name.
	ownsOne := false
	for i := range k.path.Holdings {
		h := &k.path.Holdings[i]
		ownsOne = ownsOne || h.Resource == life.Lock && h.Key == lock.Key
		if h.Resource == life.Lock && h.Fate == life.Held && (h.Key == anonymous || lock.Key == anonymous || c.deeds.Has(names.DeedUnlocks)) {
			k.forget(i)
		}
	}
	if r := &k.report; !ownsOne && !slices.Contains(r.unlocks, lock) && len(r.unlocks) < maxLocks {
		r.unlocks = append(r.unlocks, lock)
	}
}

func (k *Keeper) sameArguments(call ir.ExprID, c *Call) bool {
	return slices.EqualFunc(k.code.Code.List(k.code.Expr(call)), c.Args, k.code.SameExpr)
}

// summarizeLocks finds the locks that the function takes for its caller: some success holds them, and none releases them.
func (k *Keeper) summarizeLocks(own *summary.Custody) {
	var held, released []state.Holding
	for _, e := range k.report.exits {
		for _, h := range e.Holdings {
			switch {
			case h.Resource != life.Lock:
			case h.Fate == life.Held:
				held = append(held, h)
			case h.Succeeds(e.results, own.Failures, e.failure):
				released = append(released, h)
			}
		}
	}
	for _, h := range held {
		lock := summary.Lock{Key: h.Key}
		if h.Key == anonymous && h.Home != 0 {
			lock = k.lockAt(h.Call, summary.Lock{Param: 1})
		}
		switch again := slices.IndexFunc(own.Unlocks, func(old summary.Lock) bool { return old.Key == h.Key }); {
		case again >= 0: // it lets go of its caller's lock for a while
			own.Unlocks = slices.Delete(own.Unlocks, again, again+1)
			released = append(released, h)
		case slices.ContainsFunc(released, func(other state.Holding) bool { return other.Key == h.Key }):
		case !slices.Contains(own.Locks, lock) && len(own.Locks) < maxLocks && k.isForCaller(&h, own.Failures):
			own.Locks = append(own.Locks, lock)
		}
	}
}

// isForCaller tells a function that takes a lock from one whose every return is a failure that forgets it.
func (k *Keeper) isForCaller(h *state.Holding, failures term.ValueSet) bool {
	return slices.ContainsFunc(k.report.exits, func(e exit) bool {
		return !e.results.Within(failures) && slices.ContainsFunc(e.Holdings, func(other state.Holding) bool { return other.Call == h.Call && other.Fate == life.Held })
	})
}
