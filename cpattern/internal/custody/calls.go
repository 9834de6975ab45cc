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
	// Named says that it goes to a function by its name, and not through a pointer.
	Named bool

	deeds names.CDeeds
	index int // of the argument that is being passed
}

// Called notes what a call has taken, and what it has given.
func (k *Keeper) Called(s *state.State, c *Call) {
	if k == nil {
		return
	}
	k.enter(s, c.Block)
	if c.deeds = k.deedsIn(k.calleeName(c.ID)); c.Callee != nil {
		c.Failures = c.Callee.Failures
	}
	k.noteAnswer(c)
	k.noteResize(c)
	k.noteSearch(c)
	for i := range c.Values[:c.countUnprinted()] {
		if tested := k.terms.TestedValue(c.Values[i]); c.Asked && tested != c.Values[i] && k.holding(tested) >= 0 {
			k.forget(k.holding(tested)) // the answer may be that of the test for null
		}
		if k.terms.KindOf(c.Values[i]) == term.String || k.isConstant(c.Args[i], c.Values[i]) {
			continue
		}
		c.index = i
		taking := k.takingOf(c, i)
		if len(k.watched) == 0 { // only the first walk writes a summary
			k.report.pass(s, c, k.sourceOf(c.Args[i], c.Values[i]), &taking.Taking)
			k.noteFields(c, &taking)
		}
		if taking.Stores || taking.Keeps && c.deeds.Has(names.DeedEnlists) || c.deeds.Has(names.DeedDefers) {
			k.expose(c.Values[i])
		}
		if len(s.Holdings) > 0 {
			k.pass(c, i, &taking)
		}
	}
	for i := range s.Holdings {
		if h := &s.Holdings[i]; h.Fate == life.Held && h.Value != 0 && len(s.Marks) > 0 {
			if m := s.Mark(h.Value); m != nil && m.Status.Ended() && m.Status != life.Destroyed && m.Tick == k.terms.Tick+1 {
				k.releaseMarked(i, c, m)
			}
		}
	}
	k.moveLocks(c)
	if k.receive(c); k.copied { // what the call only showed of a value waits for the next branch or return
		k.review()
	}
	k.settle()
}

// countUnprinted returns how many of the first arguments a function of the project, or unknown code, may do more with than print.
func (c *Call) countUnprinted() int {
	if c.Model != nil || c.Format < 0 {
		return len(c.Values)
	}
	if c.Callee != nil {
		return min(max(c.Format, len(c.Callee.Params)), len(c.Values))
	}
	return c.Format
}

// noteSearch is for a library's function that gives a place in its argument, or null if it finds none.
func (k *Keeper) noteSearch(c *Call) {
	if c.Model != nil && c.Model.Borrows.IsSet() && c.Model.Fails == model.FailsNull && len(k.path.Holdings) > 0 {
		k.searches = append(k.searches, c.Result)
	}
}

// taking is what a call does with one argument.
type taking struct {
	summary.Taking
	// final says that what it keeps is surely its own from then on.
	final bool
}

const allFields = ^uint64(0)

func (k *Keeper) takingOf(c *Call, i int) taking {
	t := taking{Taking: summary.Taking{Keeps: true, KeepsOnFailure: true, KeptFields: allFields}}
	switch {
	case c.Format < 0 && k.isCastToNumber(c.Args[i]) && (c.Model == nil || c.Model.Acquires.IsSet()):
		return t // what becomes of a number is not followed
	case c.Model != nil:
		return k.takingByModel(c, i)
	case c.Callee != nil && i < len(c.Callee.Params):
		if t.Taking = c.Callee.Params[i]; (t.Keeps || t.Releases) && !t.Stores && k.isOnlyData(c, i) {
			t.Keeps, t.KeepsOnFailure = false, false
			if t.ReleasedFields == allFields && k.path.Mark(c.Values[i]) == nil { // only a name said that it does
				t.Releases, t.ReleasesOnFailure = false, false
			}
		}
		t.Returns = t.Returns && (!link.IsNumber(k.code.TypeOf(c.ID)) || link.IsNumber(k.code.TypeOf(c.Args[i])))
		if !t.Keeps && !t.Releases && k.isCallbackData(c) {
			t.Keeps = true
		}
	case i == 0 && k.isMethod(c), k.isOnlyData(c, i):
		return taking{Taking: summary.Taking{KeptFields: allFields}}
	}
	if t.Keeps && !t.Stores && !c.mayAdopt() && !c.deeds.Has(names.DeedDrops|names.DeedDefers) && k.isScalarField(c.Args[i]) {
		t.Keeps, t.KeepsOnFailure = false, false
	}
	// What became of it is out of sight, and the name tells.
	switch hidden := t.Keeps || t.KeptFields == allFields; {
	case !hidden && !t.Releases && c.deeds.Has(names.DeedReleases) && len(c.Args) == 1 && k.takesAnyPointer(c):
		t.Releases, t.ReleasesOnFailure = true, true // an allocator's own heap takes it back by its address
	case !hidden:
	case c.deeds.Has(names.DeedDefers):
		t.final = true
	case c.deeds.Has(names.DeedResizes) && !t.ReleasesOnFailure && link.IsAddress(k.code.TypeOf(c.Args[i])):
		t.Taking, t.final, c.Failures = summary.Taking{Keeps: true}, true, term.Zero
	case c.deeds.Has(names.DeedDrops) && k.code.Expr(k.code.Uncast(c.Args[i])).Op == ir.OpAddr, c.deeds.Has(names.DeedReleases) && !t.Releases && k.mayBeContext(c, i):
		t.final = true
	case c.deeds.Has(names.DeedReleases):
		t.Releases, t.ReleasesOnFailure, t.ReleasedFields = t.Releases || t.Keeps, t.Releases || t.Keeps, allFields
		t.Keeps, t.KeepsOnFailure = false, false
	}
	return t
}

// isCallbackData reports whether the argument is a pointer to void that comes with a function, which may get it at any later time.
func (k *Keeper) isCallbackData(c *Call) bool {
	return k.holding(c.Values[c.index]) >= 0 && k.takesAnyPointer(c) &&
		slices.ContainsFunc(c.Values, func(value term.ID) bool { return k.terms.KindOf(value) == term.Function })
}

func (k *Keeper) isCastToNumber(arg ir.ExprID) bool {
	return k.code.Expr(arg).Op == ir.OpCast && link.IsNumber(k.code.TypeOf(arg)) && link.IsAddress(k.code.TypeOf(k.code.Uncast(arg)))
}

// isScalarField reports whether the argument is the address of a number or a text in a record, which is there to be filled in.
func (k *Keeper) isScalarField(arg ir.ExprID) bool {
	e := k.code.Expr(k.code.Uncast(arg))
	if place := k.code.Operand(e); e.Op != ir.OpAddr || place.Op != ir.OpArrow && place.Op != ir.OpMember {
		return false
	}
	return link.IsNumber(k.code.TypeOf(e.X)) || k.code.TypeOf(e.X).Outer() == ir.Pointer && k.isText(e.X)
}

// mayBeContext reports whether a function that is named as a release is given more than one object, and may only work with this one.
func (k *Keeper) mayBeContext(c *Call, index int) bool {
	if i := k.holding(c.Values[index]); i >= 0 && k.path.Holdings[i].Origin == life.Owned {
		return false
	}
	return slices.ContainsFunc(c.Args[index+1:], func(arg ir.ExprID) bool {
		return k.code.Expr(k.code.Uncast(arg)).Op >= ir.OpLocal && !link.IsNumber(k.code.TypeOf(arg))
	})
}

// isMethod reports whether an unknown function only works on its first argument, as it is from the library that made it.
func (k *Keeper) isMethod(c *Call) bool {
	i := k.holding(c.Values[0])
	return i >= 0 && c.Named && !c.mayAdopt() &&
		names.ShareCLibrary(k.calleeName(c.ID).String(), k.calleeName(k.path.Holdings[i].Call).String())
}

// isOnlyData reports whether a function is named as one that reads or writes, and is given bytes or a file to do it with.
func (k *Keeper) isOnlyData(c *Call, index int) bool {
	if !c.deeds.Has(names.DeedTransfers) || c.mayAdopt() {
		return false
	}
	t, i := k.code.TypeOf(k.code.Uncast(c.Args[index])), k.holding(c.Values[index])
	return link.IsNumber(t) || k.isText(c.Args[index]) || i >= 0 && k.path.Holdings[i].Resource == life.Stream
}

func (c *Call) mayAdopt() bool {
	return c.deeds.Has(names.DeedReleases|names.DeedResizes|names.DeedEnlists) || c.deeds.Has(names.DeedCreates) && !c.deeds.Has(names.DeedPrepares)
}

func (k *Keeper) takingByModel(c *Call, i int) (t taking) {
	m := c.Model
	t.Returns = i == m.Borrows.Index() && !m.Borrower.IsSet() || m.Fails == model.FailsNull && m.Writes.Has(i)
	switch {
	case m.Kind == model.Descriptor && m.Keeps.Has(i) && m.Writes.Has(i): // an ioctl seldom keeps its buffer
		t.KeptFields = allFields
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
		t.Copies = i > 0 && m.Writes.Has(0) && m.Extent.Buffers.Has(0) && k.terms.KindOf(k.terms.ObjectOf(c.Values[0])) != term.Local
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
	} else if t.Keeps || t.Releases || t.Returns || t.KeptFields|t.ReleasedFields != 0 {
		k.eachExposed(source, value, func(j int) { inside = append(append(inside, j), k.below(k.path.Holdings[j].Value)...) })
	}
	for _, j := range inside {
		h := &k.path.Holdings[j]
		field := h.Field
		if h.IsNamed(k.nameAt(value)) {
			field |= pointeeField
		}
		switch {
		case h.Fate != life.Held:
		case field&t.ReleasedFields != 0 && (t.ReleasedFields == allFields && !t.Releases && i >= 0 && value != k.path.Holdings[i].Value):
			k.lend(j, c, &taking{final: true}) // a destructor of a part that it may not be in
		case field&t.ReleasedFields != 0:
			k.releaseIf(k.path.IsEnded(h.Value), j, c)
		case t.Keeps:
			k.lend(j, c, t)
		case t.Returns && i < 0 && !c.Ignored:
			k.lend(j, c, &taking{final: true})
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
		k.releaseIf(k.path.IsEnded(h.Value), i, c)
	case t.Releases:
		k.lend(i, c, &taking{Taking: t.Taking, final: true})
	case c.Asked && len(c.Values) == 1 && c.Model == nil && !h.Proven && !k.terms.Is(h.Value, term.Acquired) && h.Resource != life.Descriptor:
		k.forget(i) // it may be a test of whether the call failed
	case h.Home == 0 && h.Declared == 0 && !c.Ignored && !c.Asked && !t.Keeps && !t.Returns && c.Model != nil && !c.Model.Acquires.IsSet():
		k.forget(i) // it has no name, so the call is likely to pass it through
	case t.Keeps, t.Returns && !onlyLends(h) && !c.Ignored && !c.Asked && k.terms.ObjectOf(c.Result) != h.Value && !k.isConstant(c.ID, c.Result):
		t.final = t.final || !t.Keeps // the result may be the holding under another value
		first := h.Loans == 0
		if k.lend(i, c, t); first && !t.Keeps && link.IsAddress(k.code.TypeOf(c.ID)) {
			h := k.edit(i)
			h.Answer, h.Refusals = c.Result, term.Zero // a null result is not the holding
		}
		fallthrough
	default:
		if k.path.Holdings[i].Resource == life.Descriptor && c.deeds.Has(names.DeedLocks|names.DeedLocksFile) {
			k.edit(i).Locked = true
		}
		if h := &k.path.Holdings[i]; !h.Proven && h.Call != 0 && c.Format < 0 && !c.deeds.Has(names.DeedAsserts) {
			k.edit(i).Proven = true
		}
	}
}

// releaseMarked is for a release that no argument led to. If the holding was lent, the borrower did keep it.
func (k *Keeper) releaseMarked(i int, c *Call, m *state.Mark) {
	if k.path.Holdings[i].Loans != 0 {
		k.lend(i, c, &taking{final: true})
	} else {
		k.releaseIf(m.Certainty <= life.Pending, i, c)
	}
}

// releaseIf is for a call that may release a holding. Unless that is sure, or is what the callee is for, it only takes it over.
func (k *Keeper) releaseIf(sure bool, i int, c *Call) {
	if sure || c.Model != nil || c.deeds.Has(names.DeedReleases) {
		k.release(i, c)
		return
	}
	for _, j := range append(k.below(k.path.Holdings[i].Value), i) {
		k.lend(j, c, &taking{final: true})
	}
}

func (k *Keeper) release(i int, c *Call) {
	h := k.edit(i)
	if h.Fate == life.Delivered {
		k.forget(i)
		return
	}
	h.Fate, h.End, h.EndBlock = life.GivenBack, c.ID, c.Block
	if c.Model == nil {
		k.path.Kept |= h.Carries
	}
	// The turns of a loop that the walker skips release the other elements.
	if h.Field&pointeeField != 0 && slices.ContainsFunc(c.Args, k.isAnyElement) {
		k.eachInside(h.Owner, func(j int) {
			if k.path.Holdings[j].Field&pointeeField != 0 {
				k.release(j, c)
			}
		})
	}
}

func (k *Keeper) isAnyElement(arg ir.ExprID) bool {
	e := k.code.Expr(k.code.Uncast(arg))
	return e.Op == ir.OpDeref || e.Op == ir.OpIndex && k.code.Expr(e.Y).Op != ir.OpInt
}

// lend notes that a call may have kept a holding. If the callee keeps nothing when it fails, its result can void that.
func (k *Keeper) lend(i int, c *Call, t *taking) {
	loan := state.Surrendered
	if !t.final {
		loan = k.loanTo(c, t.Stores)
	}
	if t.Stores || t.Keeps && c.index > 0 && c.deeds.Has(names.DeedEnlists) {
		k.noteEscape(i)
	}
	if k.path.Holdings[i].Loans&loan != 0 {
		return
	}
	h := k.edit(i)
	h.Loans, h.LastLoan, h.Answer, k.path.Kept = h.Loans|loan, loan, 0, k.path.Kept|h.Carries
	if t.final || t.Stores {
		h.EndBlock = c.Block
	}
	if !t.KeepsOnFailure && (t.Keeps || t.Releases) && !c.Ignored && c.Failures != (term.ValueSet{}) {
		h.Answer, h.Refusals = c.Result, c.Failures
	}
}
