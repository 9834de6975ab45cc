// Package custody keeps account of what each path has acquired and not yet released or handed on. The walker
// tells it of calls, stores, branches and returns. It makes no term and splits no path, so it changes nothing
// else that is found. Whether a path ought to hold what it does is for the checks to say.
package custody

import (
	"math/bits"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/names"
)

// maxHoldings bounds what one path keeps account of. Later acquisitions are not followed.
const maxHoldings = 48

// Keeper serves one walker, for one function at a time. A nil Keeper ignores all that it is told.
type Keeper struct {
	ledger
	roles map[ir.Name]names.CRole
	// watched are the acquiring calls for whose sake paths stay apart.
	watched []ir.ExprID
	loans   []ir.ExprID // the call that each bit stands for
	report  report
}

// New returns a keeper for the function that the scope has entered at each Start.
func New(code *link.Scope, terms *term.Table) *Keeper {
	return &Keeper{ledger: ledger{code: code, terms: terms}, roles: map[ir.Name]names.CRole{}}
}

// Watch names the acquiring calls of the next function whose holdings must be exact.
func (k *Keeper) Watch(calls []ir.ExprID) { k.watched = calls }

// Start begins a function, and reports whether anything in it is watched.
func (k *Keeper) Start() bool {
	if k == nil {
		return false
	}
	k.loans, k.escaped = k.loans[:0], k.escaped[:0]
	k.report.reset(k.code)
	return len(k.watched) > 0
}

func (k *Keeper) roleOf(name ir.Name) names.CRole {
	role, known := k.roles[name]
	if !known && name != 0 {
		role = names.CRoleOf(name.String())
		k.roles[name] = role
	}
	return role
}

// loanTo returns the bit of a call.
func (k *Keeper) loanTo(call ir.ExprID) uint64 {
	index := slices.Index(k.loans, call)
	if index < 0 {
		index, k.loans = len(k.loans), append(k.loans, call)
	}
	return 1 << min(index, bits.Len64(state.Surrendered)-1)
}

func (k *Keeper) acquire(h state.Holding) int {
	if len(k.path.Holdings) >= maxHoldings {
		return -1
	}
	h.Trail, h.Tick, h.Watched = k.path.Trail, k.terms.Tick+1, slices.Contains(k.watched, h.Call)
	k.path.Holdings, k.copied = append(slices.Clip(k.path.Holdings), h), true
	return len(k.path.Holdings) - 1
}

// Store is the storing of a value. Without an Address, the place is one that the walker does not follow.
type Store struct {
	// Target is the place's expression. A declaration or an initializer has none.
	Target, Source ir.ExprID
	Address, Value term.ID
}

// Stored follows a value into a variable or an object, or out of sight.
func (k *Keeper) Stored(s *state.State, store Store) {
	if k == nil || k.terms.KindOf(store.Value) == term.Const {
		return
	}
	k.enter(s)
	if object := k.terms.At(k.terms.ObjectOf(store.Address)); object.Kind == term.Local && store.Address != 0 {
		k.report.copyTo(ir.ExprID(object.Value), store.Source)
	} else {
		k.report.take(s, k.report.sourceOf(store.Source), keeping)
	}
	if len(s.Holdings) == 0 {
		return
	}
	if i := k.find(store.Source, store.Value); i >= 0 {
		k.place(i, store)
	} else if k.terms.ObjectOf(store.Address) != k.terms.ObjectOf(store.Value) {
		k.eachExposed(store.Source, store.Value, k.handOn)
	}
	k.settle()
}

func (k *Keeper) place(i int, store Store) {
	h, address := k.edit(i), k.terms.At(store.Address)
	object := address.Object
	variable := address.Kind == term.Local && !isAggregate(k.code.Expand(k.code.Locals[address.Value].Type))
	if variable && h.Origin != life.Owned && h.Resource != life.Descriptor && link.IsNumber(k.code.Expand(k.code.Locals[address.Value].Type)) {
		if h.Resource = life.Descriptor; h.Home != 0 || h.Declared != 0 || !k.roleOf(k.calleeName(h.Call)).Has(names.RoleOpens) {
			k.forget(i)
			return
		}
	}
	if h.Home == 0 && h.Declared == 0 && (address.Kind != term.Local || k.code.Locals[address.Value].Name != 0) {
		if h.Home = store.Target; store.Target == 0 && address.Kind == term.Local {
			h.Declared = int32(address.Value) + 1
		}
	}
	h.Names |= k.nameOf(store.Target) | k.nameAt(store.Address)
	switch owner := k.holding(object); {
	case variable, store.Address != 0 && k.liesIn(object, h.Value):
	case address.Kind == term.Param && h.Fate == life.Held:
		h.Fate, h.Owner = life.Delivered, store.Address
		k.eachInside(h.Value, k.passAlong)
	case store.Address == 0, h.Owner != 0 && h.Owner != object:
		k.handOn(i)
	case owner >= 0 && k.path.Holdings[owner].Fate == life.Held:
		h.Owner, h.Field, h.Loans = object, h.Field|fieldAt(address), h.Loans|k.path.Holdings[owner].Loans
	case k.terms.KindOf(object) == term.Local && !k.report.mayLeadOut(k.terms.At(object).Value):
		h.Owner, h.Field = object, h.Field|fieldAt(address)
	default:
		k.handOn(i)
	}
}

// Branched learns from the way that the path has just gone.
func (k *Keeper) Branched(s *state.State, source ir.ExprID, condition term.ID) {
	if k == nil || len(s.Holdings) == 0 {
		return
	}
	k.enter(s)
	source = k.code.Uncast(source)
	if e := k.code.Expr(source); e.Op >= ir.OpEq {
		if source = e.X; k.code.Expr(k.code.Uncast(source)).Op == ir.OpInt {
			source = e.Y
		}
	}
	if i := k.find(source, k.terms.TestedValue(condition)); i >= 0 && !s.ValuesOf(s.Holdings[i].Value).Has(0) && s.Holdings[i].Resource != life.Descriptor {
		k.edit(i).Proven = true
	}
	for i := range s.Holdings {
		if h := &s.Holdings[i]; h.Fate == life.Held && h.Value != 0 && k.isSpecial(h, condition) {
			k.forget(i)
		}
	}
	k.review()
	k.settle()
}

// isSpecial reports whether the condition shows the value to be one that needs no release, such as stdin or an encoded error.
func (k *Keeper) isSpecial(h *state.Holding, condition term.ID) bool {
	t := k.terms.At(condition)
	for t.Op == ir.OpEq && k.terms.IsNull(t.B) && k.terms.KindOf(t.A) == term.Operation {
		condition, t = t.A, k.terms.At(t.A)
	}
	if t.Kind != term.Operation || t.A != h.Value && t.B != h.Value {
		return false
	}
	if t.Op == ir.OpEq {
		return !k.path.ValuesOf(condition).Has(0)
	}
	return h.Resource != life.Descriptor && h.Origin != life.Owned && (k.terms.IsMask(t.A) || k.terms.IsMask(t.B))
}

// lastStandardDescriptor is that of stderr.
const lastStandardDescriptor = 2

// review drops what turns out never to have been acquired, and voids the loans to calls that turn out to have failed.
func (k *Keeper) review() {
	s := k.path
	for i := range s.Holdings {
		h := &s.Holdings[i]
		switch {
		case h.Fate != life.Held && h.Fate != life.Delivered:
		case h.Resource == life.Lock:
			if values := s.ValuesOf(h.Result).Intersect(h.Outcomes); h.Result != 0 && values != h.Outcomes && !values.Empty() {
				k.edit(i).Outcomes = values
			}
		case h.Value != 0 && (s.IsAbsent(h.Value, h.Resource) || s.ValuesOf(h.Value).High <= lastStandardDescriptor):
			k.forget(i)
		case h.Result != 0 && s.ValuesOf(h.Result).Within(h.Outcomes):
			h = k.edit(i)
			h.Loans, h.LastLoan, h.Result = h.Loans&^h.LastLoan, 0, 0
		}
	}
}

// Returning hands the result to the caller.
func (k *Keeper) Returning(s *state.State, source ir.ExprID, value term.ID) {
	if k == nil {
		return
	}
	k.enter(s)
	given := -1
	if source != 0 && k.terms.KindOf(value) != term.Const {
		k.report.take(s, k.report.sourceOf(source), keeping)
		k.noteResult(source, value)
		if given = k.find(source, value); given < 0 {
			k.eachExposed(source, value, k.handOn)
		}
	}
	for i := range s.Holdings {
		if h := &s.Holdings[i]; h.Fate == life.Delivered && i != given {
			k.report.offer(int(k.terms.At(h.Owner).Value), h)
		}
	}
	if given >= 0 {
		k.passAlong(given)
	}
	k.settle()
	k.report.noteExit(s)
}

// noteResult records whether the function returns something of its own.
func (k *Keeper) noteResult(source ir.ExprID, value term.ID) {
	known := false
	for i := range k.path.Holdings {
		h := &k.path.Holdings[i]
		if h.Fate == life.Held && h.Resource != life.Lock && (h.Value == k.terms.ObjectOf(value) || k.isOpaque(value) && h.Names&k.nameOf(source) != 0) {
			k.report.offer(resultSlot, h)
			known = true
		}
	}
	if !known && k.path.ValuesOf(value).High > 0 && !k.terms.Is(value, term.Failure) {
		k.report.lendsResult = true
	}
}
