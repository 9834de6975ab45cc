package custody

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/flow"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/names"
)

// acquire returns next, extended to hold the results of a call that may be resources.
func (k *custodian) acquire(c *flow.Call, target callee, site ssa.Instruction, next flow.Then) flow.Then {
	var made []state.Holding
	for i := range c.Signature.Results().Len() {
		if claim := k.claimOn(c, target, i); claim > 0 && !isLeftToSibling(c, i) {
			made = append(made, state.Holding{Pos: c.Pos, Index: i, Site: site, By: c.Name, Claim: claim})
		}
	}
	if made == nil {
		return next
	}
	var sources []*state.Term
	for i, arg := range c.Args {
		if k.Types.CanRelease(c.TypeOf(i)) || shape.IsCPointer(c.TypeOf(i)) && !shape.IsCText(c.TypeOf(i)) {
			sources = append(sources, arg.Unbox())
			if parent := arg.Unbox().Life.Wraps; parent != nil && isTransaction(parent.Unbox()) {
				sources = append(sources, parent.Unbox())
			}
		}
	}
	return func(results []*state.Term) {
		for _, h := range made {
			h.Term, h.Sources = results[h.Index].Unbox(), sources
			h.If, h.IfFlag = condition(c, results), isFlag(c.Signature.Results().At(len(results)-1).Type())
			if tested := testedErrors(c, results); tested != nil {
				if h.AlsoIf = tested; shape.ReturnsError(c.Signature) {
					h.If = nil // an error that is never tested only explains the others
				}
			}
			if at := len(results) - 2; at > h.Index && isFlag(c.Signature.Results().At(at).Type()) {
				h.Found = results[at]
			}
			// A summary may have put an argument, or a part of one, in its place.
			if h.Term.Kind == state.Opaque && h.Term.Pos == c.Pos && int(h.Term.Index) == h.Index {
				k.hold(&h)
			}
		}
		next(results)
	}
}

// isTransaction reports whether a value closes its rows and statements as it ends, which it does after a failure.
func isTransaction(t *state.Term) bool {
	return shape.TypeKey(state.TypeOfTerm(t)) == "database/sql.Tx"
}

// hold adds a holding in place of those that earlier turns of a loop have settled.
func (k *custodian) hold(h *state.Holding) {
	for i, old := range k.w.Now.Held {
		if old.Pos == h.Pos && old.Index == h.Index && !old.Collected && len(old.Homes) == 0 {
			earlier := k.w.State.ChangeHolding(i)
			earlier.Overtaken = true
			if at := slices.IndexFunc(old.Errors, func(err *state.Term) bool { return err.NonZero && !err.Matched && err.Pos > old.Pos }); at >= 0 {
				earlier.Skipped, earlier.SkippedBy = true, old.Errors[at].Pos
			}
		}
	}
	k.w.Now.Held = append(slices.DeleteFunc(slices.Clone(k.w.Now.Held), func(old *state.Holding) bool {
		return old.Pos == h.Pos && old.Index == h.Index && old.Mutex == nil && (old.Now() != state.Open || !old.Exists())
	}), h)
}

// watchErrors returns next, extended to tell the open resources of the error of a call, which may end a turn of their loop.
func (k *custodian) watchErrors(c *flow.Call, next flow.Then) flow.Then {
	if len(k.w.Now.Held) == 0 || !shape.ReturnsError(c.Signature) {
		return next
	}
	return func(results []*state.Term) {
		for i, h := range k.w.Now.Held {
			if h.Mutex == nil && h.Pos != c.Pos && h.Now() == state.Open {
				k.w.State.ChangeHolding(i).Errors = state.Appended(h.Errors, results[len(results)-1])
			}
		}
		next(results)
	}
}

// condition returns the result that says whether a call has succeeded, unless the caller ignores it.
func condition(c *flow.Call, results []*state.Term) *state.Term {
	last := len(results) - 1
	if last < 0 || c.Site.Value() == nil {
		return nil
	}
	typ := c.Signature.Results().At(last).Type()
	if !shape.IsError(typ) && !isFlag(typ) && (last == 0 || !isStatus(typ)) || results[last].Kind == state.Constant && shape.IsError(typ) {
		return nil
	}
	if last > 0 && c.Site.Parent().Synthetic == "" && !isUsed(c, last) {
		return nil
	}
	return results[last]
}

// testedErrors returns the errors that the caller tests, if a call has one before its last result.
func testedErrors(c *flow.Call, results []*state.Term) (tested []*state.Term) {
	if c.Site.Value() == nil {
		return nil
	}
	early := false
	for _, user := range *c.Site.Value().Referrers() {
		if part, ok := user.(*ssa.Extract); ok && shape.IsError(part.Type()) && len(*part.Referrers()) > 0 {
			early = early || part.Index < len(results)-1
			if slices.ContainsFunc(*part.Referrers(), mayTest) {
				tested = append(tested, results[part.Index])
			}
		}
	}
	if !early {
		return nil
	}
	return tested
}

// mayTest reports whether an instruction compares a value, or keeps it for a later test.
func mayTest(user ssa.Instruction) bool {
	switch user.(type) {
	case *ssa.BinOp, *ssa.Store, *ssa.Phi:
		return true
	}
	return false
}

func isFlag(typ types.Type) bool { return shape.IsBasic(typ, types.IsBoolean) }

// isStatus reports whether a type stands in for error, with zero for success.
func isStatus(typ types.Type) bool {
	if list, ok := typ.Underlying().(*types.Slice); ok {
		return shape.IsError(list.Elem())
	}
	name := shape.NamedOf(typ)
	return name != nil && (shape.HasMethod(typ, "Error") || names.GoStatus.In(name.Name()))
}

// claimOn says how sure it is that result i of a call is the caller's to release, or returns 0.
func (k *custodian) claimOn(c *flow.Call, target callee, i int) summary.Claim {
	result := c.Signature.Results().At(i)
	typ := result.Type()
	if name, isC := shape.CName(c.Name); isC {
		return claimOnC(name, typ)
	}
	switch {
	case shape.IsError(typ) || IsResponse(typ) && shape.Mentions(k.w.Now.Frame.Function, "HEAD"):
		return 0
	case target.function != nil && k.Acquires(k.w.Shape.Key(target.function)):
		if i == 0 || types.Identical(typ, shape.FirstResult(c.Signature)) {
			return summary.Acquired
		}
		return 0
	case target.duties != nil && i < len(target.duties.Results) && target.duties.Results[i] > 0:
		return target.duties.Results[i]
	case target.tabled && !target.dynamic:
		return 0
	case c.Method != nil && k.givesNothingToRelease(c.Method, i):
		return 0
	case IsCleanup(typ):
		if names.GoCleanupFunction.In(result.Name() + " " + shape.AssignedName(shape.Outermost(k.w.State.Function).Syntax(), c.Pos, i)) {
			return summary.Releasable
		}
		return 0
	case IsResponse(typ):
		if i+1 < c.Signature.Results().Len() && shape.IsBytes(c.Signature.Results().At(i+1).Type()) {
			return 0 // it comes with what has been read from it
		}
		if target.dynamic && (c.Name == "Do" || c.Name == "RoundTrip") {
			return summary.Opened
		}
		return summary.Releasable
	}
	if k.isPlainWriter(target, i, typ) {
		return 0
	}
	return k.claimByType(c, target, typ)
}

func claimOnC(name string, typ types.Type) summary.Claim {
	switch {
	case slices.Contains(names.GoCgoAllocators, name):
		return summary.Acquired
	case shape.IsNative(typ):
		return summary.Releasable
	}
	return 0
}

// claimByType judges a result of which neither a model nor a body says that it is new.
func (k *custodian) claimByType(c *flow.Call, target callee, typ types.Type) summary.Claim {
	releaser := k.Types.Releaser(typ)
	if releaser == nil || names.GoPipe.In(c.Name) {
		return 0
	}
	// What cannot fail is only memory, or not new, unless it is a stream, a cursor or a transaction that some object makes.
	isOfObject := target.dynamic || c.Signature.Recv() != nil && shape.IsReference(c.TypeOf(0))
	isSession := shape.HasMethod(typ, names.GoSessionMethods...)
	if !shape.ReturnsError(c.Signature) && (!isOfObject || !isSession && releaser.Name() == "Close" || names.GoLooksUp.In(c.Name) && !isSession) ||
		!isSession && names.GoSteps.Starts(c.Name) {
		return 0
	}
	frees := shape.IsInterface(releaser.Signature().Recv().Type())
	if !frees && !k.w.Catalog.IsTabled(releaser.Pkg()) {
		effects := k.w.Program.SummaryOf(releaser.Origin())
		if isIdle(effects) {
			return 0
		}
		if duties := k.dutiesOf(releaser.Origin()); duties != nil && duties.Recycles {
			return 0
		}
		frees = effects != nil && slices.ContainsFunc(effects.Releases, func(release summary.Release) bool { return release.Kind != state.Channel })
	}
	wraps := false
	for i := range c.Args {
		isReceiver := i == 0 && (c.Method != nil || c.Signature.Recv() != nil)
		if given := c.TypeOf(i); !isReceiver && (k.Types.IsResource(given) || shape.StreamMethod(given) != "") {
			// A wrapper is no more of a resource than the stream in it.
			if wraps = true; shape.HasMethod(given, names.GoStreamMethods...) {
				return 0
			}
		}
	}
	// A body that makes a plain struct has told what it acquires, whatever its name.
	isPlain := !target.dynamic && !target.tabled && !shape.IsInterface(typ) && (target.effects == nil || !target.effects.CallsC)
	if isPlain && !isSession && target.effects != nil && !k.mayHold(releaser) {
		return 0
	}
	// Nor does one open a stream without a way to fail.
	isPlain = isPlain || !target.dynamic && !shape.ReturnsError(c.Signature) && shape.HasMethod(typ, names.GoStreamMethods...)
	if frees && !wraps && !isPlain && !k.mayShare(c, target) && names.GoOpens.In(c.Name) && k.Types.IsResource(typ) {
		if shape.IsOpenFromStart(typ) || !target.dynamic && !names.GoBuilds.Starts(c.Name) && shape.ReturnsError(c.Signature) && k.w.Shape.OriginAt(c.Pos) <= summary.Stream {
			return summary.Opened
		}
		return summary.Named
	}
	return summary.Releasable
}

// mayShare reports whether a callee may keep what it returns. An interface's method does if one of this package's implementations does.
func (k *custodian) mayShare(c *flow.Call, target callee) bool {
	shares := func(duties *summary.Duties) bool { return duties != nil && duties.Shares }
	return shares(target.duties) || c.Method != nil && c.Method.Pkg() == k.w.Shape.Types &&
		slices.ContainsFunc(k.w.Shape.Implementations(c.Method), func(one *types.Func) bool {
			k.w.Program.SummaryOf(one) // which leaves its duties
			return shares(k.dutiesOf(one))
		})
}

// isLeftToSibling reports whether the caller drops a later result of a call and keeps the first, which may be built on that.
func isLeftToSibling(c *flow.Call, i int) bool {
	first := shape.FirstResult(c.Signature)
	return i > 0 && !types.Identical(first, c.Signature.Results().At(i).Type()) && (shape.IsInterface(first) || shape.Pointee(first) != nil) &&
		!IsResponse(c.Signature.Results().At(i).Type()) && isUsed(c, 0) && !isUsed(c, i)
}

// isUsed reports whether the caller does anything with one of several results.
func isUsed(c *flow.Call, i int) bool {
	return c.Site.Value() != nil && slices.ContainsFunc(*c.Site.Value().Referrers(), func(user ssa.Instruction) bool {
		part, ok := user.(*ssa.Extract)
		return ok && part.Index == i && len(*part.Referrers()) > 0
	})
}

// isPlainWriter reports whether result i, of a body that acquires nothing, is a writer on a stream that its maker goes on holding.
// Its Close ends a message, which a path that fails has to leave undone.
func (k *custodian) isPlainWriter(target callee, i int, typ types.Type) bool {
	if target.effects == nil || target.effects.CallsC || i >= len(target.effects.Results) || target.effects.Results[i].Type == "" ||
		!shape.HasMethod(typ, "Write") || shape.HasMethod(typ, names.GoSessionMethods...) {
		return false
	}
	releaser := k.Types.Releaser(k.w.Shape.TypeNamed(target.effects.Results[i].Type))
	return releaser != nil && !k.mayHold(releaser)
}

// mayHold reports whether a releaser may do more than pass the call on to a part that has yet to be given, or signal.
// It is asked of a value whose maker is known to acquire nothing.
func (k *custodian) mayHold(releaser *types.Func) bool {
	effects := k.w.Program.SummaryOf(releaser.Origin())
	return effects == nil || effects.CallsC || effects.Retains || releaser.Name() != "Close" && releaser.Name() != "Stop" ||
		slices.ContainsFunc(effects.Releases, func(release summary.Release) bool { return release.Kind != state.Channel && !release.Dynamic })
}

// leave settles a resource at a return, and notes the results that make it the caller's.
func (k *custodian) leave(held *event.Held, results []*state.Term, exit event.Exit) {
	// A callee may have released the part that matters, as the body of a response.
	for _, closed := range k.w.Now.Closings {
		if held.Custody == state.Open && closed.Kind != state.Channel && state.IsPartOf(closed.Term, held.Term) {
			held.Custody, held.EndedAt = state.Released, closed.Pos
		}
	}
	if closed := held.Term.Life.Closed; closed != nil && !held.EndedAt.IsValid() {
		held.EndedAt = closed.Pos
	}
	if held.Custody == state.Released {
		return
	}
	held.Orphaned = held.Orphaned || slices.ContainsFunc(held.Sources, k.isReleased) || exit.Failing && slices.ContainsFunc(held.Sources, isTransaction)
	shared := held.Custody == state.HandedOn || k.w.State.Survives(held.Term, nil)
	if shared {
		held.Custody = state.HandedOn
	}
	for i, result := range results {
		grip := k.gripOn(result, held.Term)
		if grip == none {
			continue
		}
		held.Viewed = grip == view && (held.Viewed || held.Custody == state.Open)
		held.Custody, held.EndedAt = state.HandedOn, exit.Pos
		isItself, declared := result.Unbox() == held.Term, k.w.State.Function.Signature.Results().At(i).Type()
		held.Returned = held.Returned || isItself
		if exit.Failing || grip == view || held.Claim == summary.Releasable {
			continue
		}
		k.keeps = k.keeps || shared
		// An object with a finalizer may be left to the collector, and a second result may be the way to release it.
		k.shares = k.shares || IsResponse(declared) && len(results) > 2 && len(held.Loans) > 0 // it comes with what has been read from it
		k.shares = k.shares || shared || held.Unsure || result.Unbox().Life.Hook != nil || grip == captured
		if k.Types.CanRelease(declared) || isItself && !shape.IsInterface(declared) && !k.Types.CanRelease(held.Term.Type) {
			k.claims[i] = max(k.claims[i], held.Claim)
		}
	}
}

func (k *custodian) isReleased(t *state.Term) bool {
	return t.Life.Closed != nil || slices.ContainsFunc(k.w.Now.Held, func(h *state.Holding) bool { return h.Term == t && h.Custody == state.Released })
}
