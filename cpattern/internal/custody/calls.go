package custody

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// Call is a call that a path has just made. With neither Model nor Callee, it is of unknown code.
type Call struct {
	ID     ir.ExprID
	Block  ir.BlockID
	Args   []ir.ExprID
	Values []term.ID
	Result term.ID
	Model  *api.Function
	// Failures are the results by which the model fails.
	Failures term.ValueSet
	Callee   *summary.Custody
	// Format is the index of a printf format, or -1.
	Format int
	// Ignored says that nobody looks at the result, and Asked that only a condition does.
	Ignored, Asked bool

	role names.CRole
}

// Called notes what a call has taken, and what it has given.
func (k *Keeper) Called(s *state.State, c *Call) {
	if k == nil {
		return
	}
	k.enter(s)
	if c.role = k.roleOf(k.calleeName(c.ID)); c.Callee != nil {
		c.Failures = c.Callee.Failures
	}
	k.noteResize(c)
	for i := range c.Values {
		if k.terms.KindOf(c.Values[i]) == term.Const || k.terms.KindOf(c.Values[i]) == term.String {
			continue
		}
		taking := k.takingOf(c, i)
		k.report.pass(s, c, i, &taking.Taking)
		if len(s.Holdings) > 0 {
			k.pass(c, i, &taking)
		}
	}
	for i := range s.Holdings {
		if h := &s.Holdings[i]; h.Fate == life.Held && h.Value != 0 && len(s.Marks) > 0 {
			if m := s.Mark(h.Value); m != nil && m.Status.Ended() && m.Status != life.Destroyed && m.Tick == k.terms.Tick+1 {
				k.release(i, c)
			}
		}
	}
	k.moveLocks(c)
	k.receive(c)
	k.review()
	k.settle()
}

// taking is what a call does with one argument.
type taking struct {
	summary.Taking
	// final says that what it keeps is surely its own from then on.
	final bool
}

const allFields = ^uint64(0)

func (k *Keeper) takingOf(c *Call, i int) taking {
	if c.Model != nil {
		return k.takingByModel(c, i)
	}
	t := taking{Taking: summary.Taking{Keeps: true, KeepsOnFailure: true, KeptFields: allFields}}
	switch {
	case c.Callee != nil && i < len(c.Callee.Params):
		t.Taking = c.Callee.Params[i]
	case c.Format >= 0 && i >= c.Format:
		return taking{}
	}
	// What became of it is out of sight, and the name tells.
	switch hidden := t.Keeps || t.KeptFields == allFields; {
	case !hidden:
	case c.role.Has(names.RoleResizes) && link.IsAddress(k.code.TypeOf(c.Args[i])):
		t.Taking, t.final, c.Failures = summary.Taking{Keeps: true}, true, term.Zero
	case c.role.Has(names.RoleReleases):
		t.Releases, t.ReleasesOnFailure, t.ReleasedFields = t.Releases || t.Keeps, t.Releases || t.Keeps, allFields
		t.Keeps, t.KeepsOnFailure = false, false
	}
	return t
}

func (k *Keeper) takingByModel(c *Call, i int) (t taking) {
	m := c.Model
	switch {
	case i == m.Releases.Index() && m.Acquires.IsSet():
		t.Keeps, t.KeepsOnFailure, t.final = true, m.On != model.OnSuccess, true
		t.Releases = !k.path.ValuesOf(c.Result).Within(c.Failures)
		t.ReleasesOnFailure = t.Releases && m.On != model.OnSuccess
	case i == m.Releases.Index(), i == m.Destroys.Index():
		t.Releases = i == m.Releases.Index() && !m.Releases.Indirect
		if t.ReleasesOnFailure = t.Releases; m.Kind != model.Memory && m.Kind != model.Lock || len(m.Members) > 0 || m.Releases.Indirect {
			t.ReleasedFields = allFields
		}
	case m.Keeps.Has(i), i == m.Attaches.Index(), i == m.Retains.Index():
		t.Keeps, t.KeepsOnFailure, t.KeptFields = true, m.On != model.OnSuccess, allFields
		t.final = m.Keeps.Has(i) && !m.Writes.Has(i)
	case i == m.Acquires.Index():
	case k.terms.KindOf(c.Values[i]) == term.Local && m.Writes.Has(i), m.Extent.Buffers.Has(i) && !m.Writes.Has(i) && !k.isText(c.Args[i]):
		t.KeptFields, t.final = allFields, true // it may be copied anywhere
	}
	return t
}

func (k *Keeper) isText(arg ir.ExprID) bool {
	return link.IsNumber(link.Pointee(k.code.TypeOf(k.code.Uncast(arg))))
}

// pass applies a taking to the holdings that an argument leads to.
func (k *Keeper) pass(c *Call, index int, t *taking) {
	source, value := c.Args[index], c.Values[index]
	var inside []int
	i := k.find(source, value)
	if i >= 0 {
		inside = k.below(k.path.Holdings[i].Value)
	} else if t.Keeps || t.Releases || t.KeptFields|t.ReleasedFields != 0 {
		k.eachExposed(source, value, func(j int) { inside = append(append(inside, j), k.below(k.path.Holdings[j].Value)...) })
	}
	for _, j := range inside {
		h := &k.path.Holdings[j]
		field := h.Field
		if h.Names&k.nameAt(value) != 0 {
			field |= pointeeField
		}
		switch {
		case h.Fate != life.Held:
		case field&t.ReleasedFields != 0 && (t.ReleasedFields == allFields && !t.Releases && i >= 0 && value != k.path.Holdings[i].Value):
			k.lend(j, c, &taking{final: true}) // a destructor of a part that it may not be in
		case field&t.ReleasedFields != 0:
			k.release(j, c)
		case t.Keeps:
			k.lend(j, c, t)
		case field&t.KeptFields != 0:
			for _, lent := range append(k.below(h.Value), j) {
				k.lend(lent, c, &taking{Taking: summary.Taking{KeepsOnFailure: true}, final: t.final})
			}
		}
	}
	if i >= 0 {
		k.passHolding(c, i, value, t)
	}
}

func (k *Keeper) passHolding(c *Call, i int, value term.ID, t *taking) {
	h := &k.path.Holdings[i]
	switch {
	case h.Call == 0:
	case t.Releases && c.Model != nil && c.Model.Acquires.IsSet():
		k.eachInside(h.Value, k.forget) // they have moved to the new block
		k.release(i, c)
	case t.Releases && value != h.Value && c.Model == nil:
		k.lend(i, c, &taking{Taking: summary.Taking{KeepsOnFailure: true}})
	case t.ReleasesOnFailure:
		k.release(i, c)
	case t.Releases:
		k.lend(i, c, &taking{Taking: t.Taking, final: true})
	case c.Asked && len(c.Values) == 1 && c.Model == nil && !h.Proven && h.Origin != life.Owned:
		k.forget(i) // it may be a test of whether the call failed
	case t.Keeps:
		k.lend(i, c, t)
		fallthrough
	default:
		if h := &k.path.Holdings[i]; !h.Proven && h.Call != 0 && c.Format < 0 {
			k.edit(i).Proven = true
		}
	}
}

func (k *Keeper) release(i int, c *Call) {
	h := k.edit(i)
	if h.Fate == life.Delivered {
		k.forget(i)
		return
	}
	h.Fate, h.End, h.EndBlock = life.GivenBack, c.ID, c.Block
}

// lend notes that a call may have kept a holding. If the callee keeps nothing when it fails, its result can void that.
func (k *Keeper) lend(i int, c *Call, t *taking) {
	loan := state.Surrendered
	if !t.final {
		loan = k.loanTo(c.ID)
	}
	if k.path.Holdings[i].Loans&loan != 0 {
		return
	}
	h := k.edit(i)
	h.Loans, h.LastLoan, h.Result = h.Loans|loan, loan, 0
	if !t.KeepsOnFailure && (t.Keeps || t.Releases) && !c.Ignored && c.Failures != (term.ValueSet{}) {
		h.Result, h.Outcomes = c.Result, c.Failures
	}
}

// noteResize takes on a block that is resized over its only pointer, though the function did not allocate it.
func (k *Keeper) noteResize(c *Call) {
	if c.Model == nil || !c.Model.Acquires.Result || c.Model.On != model.OnSuccess || c.Model.Releases.Index() != 0 || len(c.Args) == 0 {
		return
	}
	old := c.Values[0]
	if k.terms.KindOf(old) != term.Load || k.holding(old) >= 0 || k.code.Expr(k.code.Uncast(c.Args[0])).Op == ir.OpLocal {
		return
	}
	if slices.ContainsFunc(k.code.Code.Exprs, func(e ir.Expr) bool {
		return e.Op == ir.OpAssign && k.code.Uncast(e.Y) == c.ID && k.code.SameExpr(e.X, c.Args[0])
	}) {
		k.acquire(state.Holding{Call: c.ID, Value: old, Resource: life.Memory, Origin: life.Owned, Home: k.code.Uncast(c.Args[0]), Key: Resized})
	}
}

// Resized is the Key of a holding that its call does not make, but was given to resize.
const Resized = 1

// receive takes on what the call returns, and what it leaves in out-parameters.
func (k *Keeper) receive(c *Call) {
	object := k.terms.ObjectOf(c.Result)
	if t := k.terms.At(object); !c.Ignored && !c.Asked && t.Kind == term.Fresh && !t.Is(term.Failure) && k.holding(object) < 0 {
		if gift := k.giftOf(c, -1); gift.Origin != life.Borrowed {
			if gift.Origin == life.Owned && !t.Is(term.Acquired) && gift.Resource != life.Descriptor {
				gift.Origin = life.Named
			}
			k.acquire(state.Holding{Call: c.ID, Value: object, Resource: gift.Resource, Origin: gift.Origin})
		}
	}
	for i, address := range c.Values {
		arg := k.code.Expr(k.code.Uncast(c.Args[i]))
		if arg.Op == ir.OpAddr || k.terms.KindOf(address) == term.Param && (c.Model != nil || c.Callee != nil) {
			if gift := k.giftOf(c, i); gift.Origin != life.Borrowed {
				k.receiveThrough(c, i, gift)
			}
		}
	}
}

func (k *Keeper) receiveThrough(c *Call, index int, gift summary.Gift) {
	store := Store{Address: c.Values[index], Value: k.path.Cell(c.Values[index])}
	if arg := k.code.Expr(k.code.Uncast(c.Args[index])); arg.Op == ir.OpAddr {
		store.Target = arg.X
	}
	h := state.Holding{Call: c.ID, Value: store.Value, Resource: gift.Resource, Origin: gift.Origin}
	switch t := k.terms.At(store.Value); {
	case t.Is(term.Acquired) && k.path.View().Site(t.Site).Expr == c.ID && k.holding(store.Value) < 0:
		h.Proven = !k.path.ValuesOf(store.Value).Has(0)
		if c.Ignored && !h.Proven {
			h.Origin = min(h.Origin, life.Named)
		}
	case c.Model != nil, store.Value != 0 && !k.isOpaque(store.Value), k.terms.KindOf(store.Address) > term.Local, c.Callee != nil && k.path.ValuesOf(c.Result).Within(c.Failures) && !c.Ignored:
		return
	default:
		h.Value, h.Origin = 0, min(h.Origin, life.Named)
		for i := range k.path.Holdings {
			if old := &k.path.Holdings[i]; old.Fate == life.Held && old.Resource != life.Lock && old.Names&k.nameAt(store.Address) != 0 {
				k.forget(i)
			}
		}
	}
	if i := k.acquire(h); i >= 0 {
		k.place(i, store)
	}
}

// giftOf returns what a call leaves where an argument points, or with -1 what it returns.
func (k *Keeper) giftOf(c *Call, index int) summary.Gift {
	switch m := c.Model; {
	case m != nil:
		// A thread is made with an argument that it keeps, and need never be joined.
		if m.Acquires.IsSet() && m.Acquires.Index() == index && (index < 0 || m.Keeps == 0) && m.Kind != model.Library {
			value := c.Result
			if index >= 0 {
				value = k.path.Cell(c.Values[index])
			}
			return summary.Gift{Origin: life.Owned, Resource: k.terms.At(value).Resource}
		}
		return summary.Gift{}
	case c.Callee != nil && index < 0:
		return c.named(c.Callee.Result)
	case c.Callee != nil && index < len(c.Callee.Params):
		return c.named(c.Callee.Params[index].Out)
	case c.Callee != nil, c.Format >= 0 && index > c.Format:
		return summary.Gift{}
	case index < 0:
		if t := k.code.TypeOf(c.ID); t.Shape == 0 && t.Kind == ir.Void || link.IsNumber(t) && !c.role.Has(names.RoleOpens) {
			return summary.Gift{}
		}
	default:
		if t := k.code.TypeOf(k.code.Expr(k.code.Uncast(c.Args[index])).X); link.IsNumber(t) || isAggregate(t) {
			return summary.Gift{}
		}
	}
	if c.role.Has(names.RoleAccesses) && !c.role.Has(names.RoleCreates) {
		return summary.Gift{}
	}
	return c.named(summary.Gift{Origin: life.Opaque})
}

// named lets the callee's name speak for a gift that comes from code out of sight.
func (c *Call) named(gift summary.Gift) summary.Gift {
	if gift.Origin == life.Opaque && c.role.Has(names.RoleCreates) {
		gift.Origin = life.Named
	}
	return gift
}
