package custody

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/flow"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/names"
)

// eachGripped visits the resources, other than released ones, that a value leads to.
func (k *custodian) eachGripped(value *state.Term, visit func(i int, how grip)) {
	for i, h := range k.w.Now.Held {
		if h.Mutex == nil && h.Now() != state.Released {
			if how := k.gripOn(value, h.Term); how != none {
				visit(i, how)
			}
		}
	}
}

func (k *custodian) end(i int, custody state.Custody) {
	h := k.w.State.ChangeHolding(i)
	h.Custody, h.EndedAt = custody, k.w.Now.Pos
}

func (k *custodian) lend(i int, unsure bool) {
	h := k.w.State.ChangeHolding(i)
	h.Loans, h.Unsure = state.Appended(h.Loans, k.w.Now.Pos), h.Unsure || unsure
}

// pass gives the resources that the operands of a call lead to into its hands.
// It returns next, extended by what the results may go on holding.
func (k *custodian) pass(c *flow.Call, target callee, next flow.Then) flow.Then {
	if _, isC := shape.CName(c.Name); shape.IsCgoGlue(c.Name) && !isC {
		return next
	}
	ends, ended := names.GoEnds.In(c.Name), false
	if c.Method == nil && c.Target.Function == nil {
		ends = ends || c.Signature.Params().Len() == 0
		k.eachGripped(c.Target, func(i int, _ grip) { k.end(i, state.Released); ended = true })
	}
	if ends && len(c.Args) > 0 {
		k.orphan(c.Args[0].Unbox())
	}
	if ends && len(c.Args) > 0 && c.Args[0].Unbox().IsEntry() && !k.w.Now.Deferring && names.EndsGoWhole(c.Name) {
		k.orphanStreams()
	}
	var kept []*state.Term
	for at, arg := range c.Args {
		if arg.Unbox().Kind == state.Closure {
			k.w.State.GiveAway(arg) // with the variables that it captures, whatever they hold later
		}
		k.eachGripped(arg, func(i int, how grip) {
			resource := k.w.Now.Held[i].Term
			if how == firm && (at > 0 || c.Method == nil) && k.Types.hides(c.TypeOf(at)) {
				how = view
			}
			if target.tabled && target.function.Pkg().Path() == "net/http" && !state.IsPartOf(arg.Unbox(), resource) || target.model != nil && target.model.Shields {
				how = max(how, firm)
			}
			switch isReceiver := at == 0 && (c.Method != nil || c.Signature.Recv() != nil); {
			case how == captured:
				k.handOn(arg)
			case how == firm && ends && k.w.Now.Held[i].Claim == summary.Releasable && !isReceiver && !names.GoEnds.Starts(c.Name) && !names.GoEnds.Ends(c.Name):
				k.lend(i, true) // a word in the middle of a name is too little to show whose it is
			case how == firm && ends && isReceiver && !state.IsPartOf(arg.Unbox(), resource) && k.isCached(k.w.Now.Held[i]):
				k.lend(i, true) // nor does the end of one of its users
			case how == firm && (ends || isReceiver && target.duties != nil && target.duties.Ends) && (!isReceiver || !isChild(arg.Unbox(), resource)):
				k.end(i, state.Released)
				ended = true
			case isReceiver && (state.IsPartOf(arg.Unbox(), resource) || target.tabled && how == view):
				if next = k.callOn(c, target, i, next); !target.tabled || how == view {
					kept = append(kept, k.sealed(resource))
				}
			case how == view:
				k.show(c, target, i, at)
				kept = append(kept, k.sealed(resource))
			case k.give(c, target, i, at):
				if target.duties != nil && slices.Contains(target.duties.Cancels, at) || how == firm && closesOnFailure(c, target.effects, at) {
					next = k.holdUntil(resource, next, func(results []*state.Term) *state.Term {
						if err := results[len(results)-1]; !err.NonZero {
							return k.w.State.Compare(err, k.w.State.Constant(0))
						}
						return k.w.State.Boolean(false)
					})
				}
				kept = append(kept, resource)
				k.w.State.ChangeHolding(i).Shared = k.w.Now.Held[i].Shared || arg.Unbox() == resource
			}
		})
	}
	k.account.Sweeps = k.account.Sweeps || ends && !ended
	if kept == nil {
		return next
	}
	return func(results []*state.Term) {
		for i, result := range results {
			if typ := c.Signature.Results().At(i).Type(); shape.IsReference(typ) && !shape.IsError(typ) && !shape.IsBytes(typ) && result.Unbox().Kind == state.Opaque {
				for _, resource := range kept {
					k.w.State.Keep(result, resource)
				}
			}
		}
		next(results)
	}
}

// isCached reports whether a resource comes from a function that keeps what it returns.
func (k *custodian) isCached(h *state.Holding) bool {
	site, ok := h.Site.(*ssa.Call)
	if !ok || site.Pos() != h.Pos || declaredCallee(site) == nil {
		return false
	}
	duties := k.dutiesOf(declaredCallee(site))
	return duties != nil && duties.Shares
}

// closesOnFailure reports whether a callee may close an argument when it fails. The walker does not see that reach
// a resource which the argument only wraps.
func closesOnFailure(c *flow.Call, effects *summary.Function, at int) bool {
	return effects != nil && shape.ReturnsError(c.Signature) && slices.ContainsFunc(effects.Releases, func(release summary.Release) bool {
		return release.Path == summary.Path("p"+strconv.Itoa(at)) && release.On != summary.Success
	})
}

// orphan marks the resources that were made from something which is being released.
func (k *custodian) orphan(parent *state.Term) {
	for i, h := range k.w.Now.Held {
		if slices.ContainsFunc(h.Sources, func(source *state.Term) bool { return isSame(source, parent) }) {
			k.w.State.ChangeHolding(i).Orphaned = true
		}
	}
}

// orphanStreams marks what an argument has given out through an interface, as another is ended which may be the session of both.
func (k *custodian) orphanStreams() {
	for i, h := range k.w.Now.Held {
		if call, ok := h.Site.(*ssa.Call); ok && h.Claim.IsByName() && call.Call.IsInvoke() && len(call.Call.Args) == 0 {
			if _, given := call.Call.Value.(*ssa.Parameter); given {
				k.w.State.ChangeHolding(i).Orphaned = true
			}
		}
	}
}

// sealed returns a value that keeps a resource in use, but gives no way to release it.
func (k *custodian) sealed(resource *state.Term) *state.Term {
	box := k.w.State.NonNil(state.Box, resource.Type)
	box.Base, box.Sealed = resource, true
	return box
}

// isChild reports whether a value is one that the standard library has made from a resource, as rows from a transaction.
func isChild(t, resource *state.Term) bool {
	return t != resource && strings.HasPrefix(shape.TypeKey(t.Type), "database/sql.")
}

// callOn calls a method of the resource itself, which leaves it with the caller.
func (k *custodian) callOn(c *flow.Call, target callee, i int, next flow.Then) flow.Then {
	resource := k.w.Now.Held[i].Term
	switch {
	case target.function != nil && k.w.Shape.Key(target.function) == "database/sql.Rows.Next":
		return k.holdUntil(resource, next, func(results []*state.Term) *state.Term { return results[0] })
	case target.function != nil && k.w.Shape.Key(target.function) == "net/http.Response.Write", // it closes the body
		target.dynamic && names.GoAborts.Starts(c.Name) && shape.HasMethod(resource.Type, "CloseWrite"):
		k.end(i, state.Released)
	case target.effects != nil && slices.ContainsFunc(target.effects.Releases, func(release summary.Release) bool { return summary.Within(release.Path, "p0") }):
		k.lend(i, true)
	case c.Name == "Fd" || !target.tabled && (names.GoKeeps.In(c.Name) || mayKeep(target.effects, 0)):
		k.lend(i, false)
	}
	return next
}

// holdUntil returns next, extended to take a resource for released once a condition on the results of a call is false.
func (k *custodian) holdUntil(resource *state.Term, next flow.Then, open func(results []*state.Term) *state.Term) flow.Then {
	return func(results []*state.Term) {
		if at := slices.IndexFunc(k.w.Now.Held, func(h *state.Holding) bool { return h.Term == resource }); at >= 0 {
			k.w.State.ChangeHolding(at).Until = open(results)
		}
		next(results)
	}
}

// show passes a resource as something that cannot be released. A callee that returns an error is taken to be done with it by then.
func (k *custodian) show(c *flow.Call, target callee, i, at int) {
	switch {
	case target.tabled && target.function.Pkg().Path() == "net/http":
		k.lend(i, true) // the transport closes a body that can be closed
	case names.GoKeeps.In(c.Name) || !target.tabled && (target.effects == nil || !shape.ReturnsError(c.Signature) || mayKeep(target.effects, at)):
		k.lend(i, false)
	}
}

// give passes a resource to a callee that could release it, and reports whether the results may hold it.
func (k *custodian) give(c *flow.Call, target callee, i, at int) bool {
	if !target.tabled || target.dynamic {
		// What a callee does with a bare descriptor, once that is inside an object, is mostly lost to its summary.
		wrapsNumber := !shape.IsReference(c.TypeOf(at)) && k.Types.CanRelease(shape.FirstResult(c.Signature))
		// An object that was there before keeps what it is told to, whatever other paths go on to do with that.
		isFiled := at > 0 && c.Signature.Recv() != nil && c.Args[0].Unbox().Root().Kind != state.Allocation && names.GoFiles.Starts(c.Name) && !shape.ReturnsError(c.Signature)
		k.lend(i, wrapsNumber || isFiled || target.effects == nil && !isInC(c) || target.effects != nil && len(target.effects.Lent) > 0 && mayKeep(target.effects, at))
		return true
	}
	switch pkg := target.function.Pkg().Path(); {
	case pkg == "fmt" || pkg == "log" || pkg == "errors" || pkg == "bytes" || pkg == "encoding/binary" || pkg == "syscall" || summary.IsSys(pkg):
		return false
	case pkg == "net" && strings.HasPrefix(c.Name, "File"): // they duplicate the descriptor
		return false
	case k.w.Shape.Key(target.function) == "os.NewFile" || pkg == "crypto/tls":
	default:
		k.lend(i, pkg != "os/exec")
	}
	return true
}

func isInC(c *flow.Call) bool {
	_, isC := shape.CName(c.Name)
	return isC
}

// mayKeep reports whether a summary leaves an argument in another, in a global or with a goroutine.
func mayKeep(effects *summary.Function, at int) bool {
	isOf := func(path summary.Path) bool {
		if path == "" || path[0] != 'p' {
			return false
		}
		root, _ := path.Split()
		return root == at
	}
	return effects != nil && (slices.ContainsFunc(effects.Pins, isOf) || slices.ContainsFunc(effects.Lent, isOf) ||
		slices.ContainsFunc(effects.Running, func(use summary.Use) bool { return isOf(use.Path) }) ||
		slices.ContainsFunc(effects.Stores, func(store summary.Store) bool { return isOf(store.From) && store.Path[0] == 'p' && !isOf(store.Path) }) ||
		slices.ContainsFunc(effects.Links, func(link summary.Link) bool { return isOf(link.Held) && link.Holder[0] == 'p' && !isOf(link.Holder) }))
}

func (k *custodian) Perform(f *state.Frame, instruction ssa.Instruction) {
	if !k.Resources {
		return
	}
	switch v := instruction.(type) {
	case *ssa.Store:
		k.store(k.w.State.Value(f, v.Addr).Unbox(), k.w.State.Value(f, v.Val))
	case *ssa.MapUpdate:
		table := k.w.State.Value(f, v.Map)
		for _, entry := range [...]ssa.Value{v.Key, v.Value} {
			value := k.w.State.Value(f, entry)
			k.collect(value)
			k.store(table, value)
			k.eachGripped(value, func(int, grip) { k.w.State.Keep(table, value) }) // a descriptor too
		}
	case *ssa.Send:
		k.handOn(k.w.State.Value(f, v.X))
	case *ssa.Go:
		for _, operand := range v.Operands(nil) {
			k.handOn(k.w.State.Value(f, *operand))
		}
	}
}

func (k *custodian) handOn(value *state.Term) {
	k.eachGripped(value, func(i int, how grip) {
		k.end(i, state.HandedOn)
		if how == captured || value.Unbox() == k.w.Now.Held[i].Term {
			k.w.State.ChangeHolding(i).Shared = true
		}
	})
}

// collect puts a value in a slice or a map, from which it comes back as an unknown one.
func (k *custodian) collect(value *state.Term) {
	k.eachGripped(value, func(i int, _ grip) { k.w.State.ChangeHolding(i).Collected = true })
}

func (k *custodian) store(address, value *state.Term) {
	object := address.Object()
	isElement := address.Kind == state.Member && strings.HasPrefix(address.Name, "[")
	if isElement && object.Name != "varargs" {
		k.collect(value)
	}
	isNew := object.Kind == state.Allocation || object.Kind == state.Opaque && object.Path == "" && object.Pos.IsValid()
	outlives := !isNew || object.Life.GivenAway || object.Volatile
	k.eachGripped(value, func(i int, how grip) {
		if h := k.w.Now.Held[i]; address.Kind == state.Member && !isElement && how >= firm {
			home := shape.FieldKey{Field: address.Name}
			if value.Unbox() == h.Term {
				home.Type = shape.TypeKey(address.Base.Type)
			}
			k.w.State.ChangeHolding(i).Homes = state.Appended(h.Homes, home)
		}
		switch {
		case outlives:
			k.end(i, state.HandedOn)
		case object.Kind == state.Opaque || object.Clobbered && address.Kind == state.Member:
			k.lend(i, false) // others may know the object
		}
	})
	// What is later put into an object that others can reach is theirs too.
	if outlives && value.Unbox().Kind == state.Allocation || outlives && value.Kind == state.Closure {
		k.w.State.GiveAway(value)
	}
}
