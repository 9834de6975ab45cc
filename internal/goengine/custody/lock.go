package custody

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/flow"
	"github.com/teardownlint/teardown/internal/goengine/record"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/names"
)

// lockMethod says what a method does if it is one of sync.Locker or its kin, on any type.
func lockMethod(function *types.Func) (names.GoLockMethod, bool) {
	if function == nil || function.Signature().Recv() == nil || function.Signature().Params().Len() > 0 {
		return names.GoLockMethod{}, false
	}
	method, ok := names.GoLockMethods[function.Name()]
	results := function.Signature().Results()
	if strings.HasPrefix(function.Name(), "Try") {
		return method, ok && results.Len() == 1 && shape.IsBasic(results.At(0).Type(), types.IsBoolean)
	}
	return method, ok && (results.Len() == 0 || !method.Takes)
}

// lockCall gives back the locks that a call does. It returns next, extended by those that it takes.
func (k *custodian) lockCall(c *flow.Call, target callee, site ssa.Instruction, next flow.Then) flow.Then {
	var taken []*state.Holding
	at := func(term *state.Term, mutex summary.Mutex, wrapped bool) *state.Holding {
		if mutex.Path = ""; term != nil {
			mutex.Path = term.Path
		}
		return &state.Holding{Term: term, Mutex: &mutex, Pos: c.Pos, Site: site, By: c.Name, Wrapped: wrapped}
	}
	resolve := func(mutex summary.Mutex) *state.Term {
		if mutex.Path == "" {
			return nil
		}
		return (&record.Binding{State: k.w.State, Args: c.Args}).Resolve(mutex.Path).Unbox()
	}
	method, isLocker := lockMethod(target.function)
	switch {
	case target.duties != nil && len(target.duties.Locks)+len(target.duties.Unlocks) > 0 && !isLocker:
		for _, mutex := range target.duties.Unlocks {
			if outer := k.lockerAround(c, mutex); outer != nil {
				k.unlock(at(outer.Term, *outer.Mutex, true))
			} else {
				k.unlock(at(resolve(mutex), mutex, true))
			}
		}
		for _, mutex := range target.duties.Locks {
			taken = append(taken, at(resolve(mutex), mutex, true))
		}
	case isLocker:
		mutex := c.Args[0].Unbox()
		h := at(mutex, summary.Mutex{Declared: declarationOf(mutex), Shared: method.Shared, IfSucceeds: c.Signature.Results().Len() > 0}, false)
		if method.Takes {
			taken = append(taken, h)
		} else {
			k.unlock(h)
		}
	case target.cyclic || names.GoUnlocks.In(c.Name) && (target.dynamic || target.effects == nil) || k.passesMutex(c, target) || passesCondition(c, target):
		k.doubtLocks()
	}
	if taken == nil {
		return next
	}
	return func(results []*state.Term) {
		for _, h := range taken {
			if h = new(*h); h.Mutex.IfSucceeds {
				h.If, h.IfFlag = condition(c, results), !shape.ReturnsError(c.Signature)
			}
			k.lock(h)
		}
		next(results)
	}
}

// lockerAround returns the lock that was taken through the receiver of a call, if a mutex is a part of that, or nil.
func (k *custodian) lockerAround(c *flow.Call, mutex summary.Mutex) *state.Holding {
	if c.Signature.Recv() == nil || !summary.Within(mutex.Path, "p0") {
		return nil
	}
	if at, exact := k.find(&state.Holding{Term: c.Args[0].Unbox(), Mutex: &mutex}, state.Open); exact {
		return k.w.Now.Held[at]
	}
	return nil
}

// isReturned reports whether a result gives the caller a mutex in a field, or a way to unlock it.
func (k *custodian) isReturned(mutex *state.Term, results []*state.Term) bool {
	return mutex != nil && mutex.Kind == state.Member && slices.ContainsFunc(results, func(result *state.Term) bool { return k.gripOn(result, mutex) >= firm })
}

// passesMutex reports whether a call that is not followed is given a held mutex itself.
func (k *custodian) passesMutex(c *flow.Call, target callee) bool {
	return !target.tabled && slices.ContainsFunc(k.w.Now.Held, func(h *state.Holding) bool {
		return h.Mutex != nil && h.Term != nil && h.Term.Kind == state.Member && target.dynamic &&
			slices.ContainsFunc(c.Args, func(arg *state.Term) bool { return arg.Unbox() == h.Term })
	})
}

// passesCondition reports whether a function is given a sync.Cond, whose Wait gives its lock back.
func passesCondition(c *flow.Call, target callee) bool {
	for i := range c.Args {
		if !target.tabled && shape.TypeKey(c.TypeOf(i)) == "sync.Cond" {
			return true
		}
	}
	return false
}

func declarationOf(mutex *state.Term) string {
	if _, field, ok := state.SyncField(mutex); ok {
		return field.Type + "." + field.Field
	}
	if root := mutex.Root(); root.Kind == state.Global || root.Kind == state.Allocation {
		return root.Name
	}
	return shape.TypeKey(mutex.Type)
}

// isSame reports whether two terms are one mutex, also if a pointer on the way to it was read again.
func isSame(a, b *state.Term) bool {
	return a == b || a != nil && b != nil && a.Kind == b.Kind && (a.Kind == state.Member || a.Kind == state.Loaded) &&
		a.Name == b.Name && a.Other == b.Other && isSame(a.Base, b.Base)
}

// find returns the latest holding of the same mutex, or else of one that is declared in the same place, or -1.
func (k *custodian) find(like *state.Holding, custody state.Custody) (at int, exact bool) {
	at = -1
	for i, h := range slices.Backward(k.w.Now.Held) {
		if h.Mutex == nil || h.Custody != custody || h.Mutex.Shared != like.Mutex.Shared || h.Failed() {
			continue
		}
		if like.Term != nil && isSame(h.Term, like.Term) {
			return i, true
		}
		if at < 0 && h.Mutex.Declared == like.Mutex.Declared {
			at = i
		}
	}
	return at, false
}

func (k *custodian) drop(i int) { k.w.Now.Held = slices.Delete(slices.Clone(k.w.Now.Held), i, i+1) }

func (k *custodian) lock(h *state.Holding) {
	if owed, _ := k.find(h, state.Owed); owed >= 0 {
		k.drop(owed)
		return
	}
	if at, exact := k.find(h, state.Open); at >= 0 && k.w.Now.Held[at].Pos == h.Pos {
		if earlier := k.w.Now.Held[at]; exact && earlier.Exists() && h.If == nil {
			k.account.Relocks = append(k.account.Relocks, event.Held{Holding: *earlier})
		} else {
			h.Unsure = true // a loop takes many, and another may give them back
		}
		k.drop(at)
	}
	k.w.Now.Held = state.Appended(k.w.Now.Held, h)
}

func (k *custodian) unlock(h *state.Holding) {
	unlock := event.Unlock{Site: h.Site, Pos: h.Pos, Declared: h.Mutex.Declared}
	if at, _ := k.find(h, state.Open); at >= 0 {
		unlock.Of = k.w.Now.Held[at]
		k.drop(at)
	} else if owed, _ := k.find(h, state.Owed); owed < 0 {
		k.doubtLocks() // it may be one of them under another name
		h.Custody = state.Owed
		k.w.Now.Held = state.Appended(k.w.Now.Held, h)
	}
	if !slices.ContainsFunc(k.account.Unlocks, func(known event.Unlock) bool {
		return known.Site == unlock.Site && known.Pos == unlock.Pos && (known.Of == unlock.Of || known.Of != nil && unlock.Of != nil && known.Of.Pos == unlock.Of.Pos)
	}) {
		k.account.Unlocks = append(k.account.Unlocks, unlock)
	}
}

func (k *custodian) doubtLocks() {
	for i, h := range k.w.Now.Held {
		if h.Mutex != nil && h.Custody == state.Open && !h.Unsure {
			k.w.State.ChangeHolding(i).Unsure = true
		}
	}
}

// notePasses finds the goroutines, and the closures that are not simply called, which unlock more than they lock.
func (k *custodian) notePasses() {
	for _, block := range k.w.State.Function.Blocks {
		for _, instruction := range block.Instrs {
			var function *ssa.Function
			switch instruction := instruction.(type) {
			case *ssa.Go:
				function = instruction.Call.StaticCallee()
			case *ssa.MakeClosure:
				if !isOnlyCalled(instruction) {
					function = instruction.Fn.(*ssa.Function)
				}
			}
			if function != nil && k.mayUnlock(function) {
				k.account.Passes = append(k.account.Passes, instruction)
			}
		}
	}
}

func isOnlyCalled(closure *ssa.MakeClosure) bool {
	return !slices.ContainsFunc(*closure.Referrers(), func(user ssa.Instruction) bool {
		call, ok := user.(ssa.CallInstruction)
		return !ok || call.Common().Value != closure
	})
}

// mayUnlock reports whether a function may give back a lock that it has not taken.
func (k *custodian) mayUnlock(function *ssa.Function) (found bool) {
	if object, ok := function.Object().(*types.Func); ok {
		return k.unlocks(object)
	}
	taken := map[string]bool{}
	shape.EachInstruction(function, func(instruction ssa.Instruction) {
		call, ok := instruction.(ssa.CallInstruction)
		if !ok {
			return
		}
		object, mutex := call.Common().Method, ""
		if callee := call.Common().StaticCallee(); callee != nil {
			object, _ = callee.Object().(*types.Func)
		}
		if args := call.Common().Args; len(args) > 0 {
			if field, ok := args[0].(*ssa.FieldAddr); ok {
				fields, _ := shape.StructAt(field.X.Type())
				mutex = fields.Field(field.Field).Name()
			}
		}
		method, _ := lockMethod(object)
		taken[mutex] = taken[mutex] || method.Takes
		found = found || object != nil && !taken[mutex] && k.unlocks(object)
	})
	return found
}

func (k *custodian) unlocks(function *types.Func) bool {
	if method, ok := lockMethod(function); ok {
		return !method.Takes
	}
	if shape.IsInterface(receiverOf(function)) || k.w.Catalog.IsTabled(function.Pkg()) {
		return names.GoUnlocks.In(function.Name())
	}
	k.w.Program.SummaryOf(function.Origin())
	duties := k.dutiesOf(function.Origin())
	return duties != nil && len(duties.Unlocks) > 0
}

func receiverOf(function *types.Func) types.Type {
	if receiver := function.Signature().Recv(); receiver != nil {
		return receiver.Type()
	}
	return nil
}

// lockDuties returns the locks that every success leaves held, and those of the caller's that any path gives back.
func (k *custodian) lockDuties() (locks, unlocks []summary.Mutex) {
	signature := k.w.State.Function.Signature
	last := signature.Results().Len() - 1
	isFlag := last >= 0 && shape.IsBasic(signature.Results().At(last).Type(), types.IsBoolean)
	var candidates []summary.Mutex
	for _, exit := range k.account.Exits {
		for _, h := range exit.Held {
			if h.Mutex == nil {
				continue
			}
			list, mutex := &candidates, *h.Mutex
			if mutex.IfSucceeds = false; h.Custody == state.Owed {
				list = &unlocks
			}
			if !slices.Contains(*list, mutex) {
				*list = append(*list, mutex)
			}
		}
	}
	if k.w.State.Truncated || len(k.account.Passes) > 0 || k.returnsGuard() {
		return nil, unlocks
	}
	for _, mutex := range candidates {
		var with, without [2]bool // by whether the exit fails
		for _, exit := range k.account.Exits {
			holds := slices.ContainsFunc(exit.Held, func(h event.Held) bool {
				return h.Mutex != nil && h.Custody == state.Open && !h.Unsure && h.Mutex.Declared == mutex.Declared && h.Mutex.Path == mutex.Path
			})
			fails := 0
			if exit.Failing && !isFlag || isFlag && exit.Zero[last] {
				fails = 1
			}
			with[fails], without[fails] = with[fails] || holds, without[fails] || !holds
		}
		if mutex.IfSucceeds = !with[1] && (isFlag || shape.ReturnsError(signature)); with[0] && !without[0] && (mutex.IfSucceeds || !without[1]) {
			locks = append(locks, mutex)
		}
	}
	return locks, unlocks
}

// returnsGuard reports whether a result of the function may be what gives its locks back.
func (k *custodian) returnsGuard() bool {
	for result := range k.w.State.Function.Signature.Results().Variables() {
		if typ := result.Type(); shape.Is[*types.Signature](typ) || shape.IsReference(typ) && !shape.IsError(typ) && !names.GoLocks.In(k.w.State.Function.Name()) {
			return true
		}
	}
	return false
}
