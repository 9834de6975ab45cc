package custody

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// noteResize is for a block that is resized. Whoever does that owns it, so no earlier call can have kept it.
// One that is resized over its only pointer is taken on, though the function did not allocate it.
func (k *Keeper) noteResize(c *Call) {
	if len(c.Args) == 0 || !c.resizes() {
		return
	}
	old := c.Values[0]
	if i := k.holding(old); i >= 0 {
		if k.path.Holdings[i].Loans != 0 {
			k.edit(i).Loans = 0
		}
		return
	}
	if k.terms.KindOf(old) != term.Load || k.code.Expr(k.code.Uncast(c.Args[0])).Op == ir.OpLocal {
		return
	}
	if slices.ContainsFunc(k.code.Code.Exprs, func(e ir.Expr) bool {
		return e.Op == ir.OpAssign && k.code.Uncast(e.Y) == c.ID && k.code.SameExpr(e.X, c.Args[0])
	}) {
		k.acquire(state.Holding{Call: c.ID, Value: old, Resource: life.Memory, Origin: life.Owned, Home: k.code.Uncast(c.Args[0]), Key: Resized})
	}
}

// resizes reports whether the call replaces the block that is its first argument, and leaves it alone if it fails.
func (c *Call) resizes() bool {
	if m := c.Model; m != nil {
		return m.Acquires.Result && m.On == model.OnSuccess && m.Releases.Index() == 0
	}
	return c.deeds.Has(names.DeedResizes) && c.Callee != nil && len(c.Callee.Params) > 0 && c.Callee.Params[0].Keeps && !c.Callee.Params[0].ReleasesOnFailure
}

// The Key of a holding tells how its call gave it, if not as the result.
const (
	// Resized is for one that the call did not make, but was given to resize.
	Resized = 1 + iota
	// Paired is for the two descriptors of a pipe, which count as one.
	Paired
	// firstOutput is for the first out-parameter, and the others follow.
	firstOutput
	// filling is set for a field of an argument, along with bits of its name.
	filling = 1 << 32
)

// receive takes on what the call returns, and what it leaves in out-parameters.
func (k *Keeper) receive(c *Call) {
	object := k.terms.ObjectOf(c.Result)
	if t := k.terms.At(object); !c.Ignored && !c.Asked && t.Kind == term.Fresh && !t.Is(term.Failure) && k.holding(object) < 0 {
		if gift := k.giftOf(c, resultSlot); gift.Origin != life.Borrowed {
			k.acquire(state.Holding{Call: c.ID, Value: object, Resource: gift.Resource, Origin: gift.Origin})
		}
	}
	if c.Model != nil && c.Model.Writes != 0 {
		k.receiveWritten(c)
	}
	for i, address := range c.Values {
		if c.Callee != nil && i < len(c.Callee.Params) && c.Callee.Params[i].Fills != 0 && !k.hasFailed(c) {
			k.receiveFields(c, address, c.Callee.Params[i].Fills)
		}
		arg := k.code.Expr(k.code.Uncast(c.Args[i]))
		if arg.Op == ir.OpAddr || k.terms.KindOf(address) == term.Param && (c.Model != nil || c.Callee != nil) {
			if gift := k.giftOf(c, i); gift.Origin != life.Borrowed {
				k.receiveThrough(c, i, gift)
			}
		}
	}
}

func (k *Keeper) hasFailed(c *Call) bool {
	return !c.Ignored && k.path.ValuesOf(c.Result).Within(c.Failures)
}

func (k *Keeper) receiveThrough(c *Call, index int, gift summary.Gift) {
	store := Store{Address: c.Values[index], Value: k.path.Cell(c.Values[index])}
	if arg := k.code.Expr(k.code.Uncast(c.Args[index])); arg.Op == ir.OpAddr {
		store.Target = arg.X
	}
	h := state.Holding{Call: c.ID, Value: store.Value, Resource: gift.Resource, Origin: gift.Origin, Key: firstOutput + uint64(index), Result: c.Result}
	switch t := k.terms.At(store.Value); {
	case t.Is(term.Acquired) && k.path.View().Site(t.Site).Expr == c.ID && k.holding(store.Value) < 0:
	case c.Model != nil, store.Value != 0 && !k.isOpaque(store.Value), k.terms.KindOf(store.Address) > term.Local, c.Callee != nil && k.hasFailed(c):
		return
	default:
		h.Value, h.Origin = 0, min(h.Origin, life.Named)
		for i := range k.path.Holdings {
			if old := &k.path.Holdings[i]; old.Fate == life.Held && old.Resource != life.Lock && old.IsNamed(k.nameAt(store.Address)) {
				k.forget(i)
			}
		}
	}
	if i := k.acquire(h); i >= 0 {
		k.place(i, store)
	}
}

// giftOf returns what a call leaves where an argument points, or with resultSlot what it returns.
func (k *Keeper) giftOf(c *Call, index int) summary.Gift {
	c.index = index
	switch m := c.Model; {
	case m != nil:
		// A thread is made with an argument that it keeps, and need never be joined.
		if m.Acquires.IsSet() && m.Acquires.Index() == index && (index < 0 || m.Keeps == 0) {
			value := c.Result
			if index >= 0 {
				value = k.path.Cell(c.Values[index])
			}
			return summary.Gift{Origin: life.Owned, Resource: k.terms.At(value).Resource}
		}
		return summary.Gift{}
	case c.Callee != nil && index < 0 && (k.mayReturnArgument(c) || c.Callee.Result.Origin == life.Opaque && c.deeds.Has(names.DeedAccesses) && !c.deeds.Has(names.DeedCreates)):
		return summary.Gift{}
	case c.Callee != nil && index < 0:
		return k.named(c, c.Callee.Result)
	case c.Callee != nil && index < len(c.Callee.Params):
		return k.named(c, c.Callee.Params[index].Out)
	case c.Callee != nil, c.Format >= 0 && index > c.Format:
		return summary.Gift{}
	case index < 0:
		if t := k.code.TypeOf(c.ID); t.Shape == 0 && t.Kind == ir.Void || link.IsNumber(t) && !c.deeds.Has(names.DeedOpens) {
			return summary.Gift{}
		}
	default:
		if t := k.code.TypeOf(k.code.Expr(k.code.Uncast(c.Args[index])).X); link.IsNumber(t) || isAggregate(t) {
			return summary.Gift{}
		}
	}
	if c.deeds.Has(names.DeedAccesses) && !c.deeds.Has(names.DeedCreates) {
		return summary.Gift{}
	}
	return k.named(c, summary.Gift{Origin: life.Opaque})
}

// mayReturnArgument is for a function that fills the buffer which it is given, and makes one only if that is null.
func (k *Keeper) mayReturnArgument(c *Call) bool {
	for i, p := range c.Callee.Params[:min(len(c.Values), len(c.Callee.Params))] {
		if p.Returns && k.terms.KindOf(c.Values[i]) != term.Const && (c.Callee.Result.Resource == life.Descriptor || !link.IsNumber(k.code.TypeOf(c.Args[i]))) {
			return true
		}
	}
	return false
}

// named lets the callee's name speak for a gift that comes from code out of sight, or from an allocator's own heap.
func (k *Keeper) named(c *Call, gift summary.Gift) summary.Gift {
	switch allocates := c.deeds.Has(names.DeedAllocates) && c.index == resultSlot && !HasParent(k.code, c.ID); {
	case c.deeds.Has(names.DeedDraws) && c.index == resultSlot && HasParent(k.code, c.ID):
		gift.Origin = min(gift.Origin, life.Opaque) // it may come from a pool
	case allocates && gift.Origin != life.Borrowed:
		return summary.Gift{Origin: life.Owned, Resource: life.Memory}
	case allocates, gift.Origin == life.Opaque && c.deeds.Has(names.DeedCreates) && (c.Callee == nil || c.index != resultSlot || !HasParent(k.code, c.ID)):
		gift.Origin = life.Named
	}
	return gift
}

// HasParent reports whether a call is given a pointer to anything but text or a global's own storage, which may be a pool that owns what it makes.
func HasParent(code *link.Scope, call ir.ExprID) bool {
	return slices.ContainsFunc(code.Code.List(code.Expr(call)), func(arg ir.ExprID) bool {
		root := code.Expr(code.Uncast(arg))
		for root.Op >= ir.OpMember && root.Op <= ir.OpCast {
			root = code.Expr(root.X)
		}
		t := code.TypeOf(arg)
		if root.Op == ir.OpCall { // it may be a checked cast, or a getter of the pool
			return root == code.Expr(code.Uncast(arg)) && !link.IsNumber(t) && !link.IsNumber(link.Pointee(t)) && HasParent(code, code.Uncast(arg))
		}
		if root.Op == ir.OpSymbol && code.Expr(code.Uncast(arg)).Op != ir.OpAddr {
			return t.Outer() == ir.Pointer && link.Depth(t) == 1 && t.Kind == ir.Struct && !t.Const
		}
		return root.Op == ir.OpLocal && !link.IsNumber(t) && !link.IsNumber(link.Pointee(t)) && (!t.Const || t.Kind != ir.Void)
	})
}
