// Package custody keeps account of what each path has acquired and not yet released or handed on. The walker
// tells it of calls, stores, branches and returns. It makes no term and splits no path, so it changes nothing
// else that is found. Whether a path ought to hold what it does is for the checks to say.
package custody

import (
	"math/bits"
	"slices"
	"sync"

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
	deeds ir.Table[names.CDeeds]
	// watched are the acquiring calls for whose sake paths stay apart.
	watched []ir.ExprID
	account Account
	// exposed are the locals whose addresses have been kept, so that others may release what is put there.
	exposed []term.ID
	// searches are the pointers into an argument that a call gives only if it finds something there.
	searches []term.ID
	report   report
}

// New returns a keeper for the function that the scope has entered at each Start.
func New(code *link.Scope, terms *term.Table) *Keeper {
	return &Keeper{ledger: ledger{code: code, terms: terms}}
}

// Watch names the acquiring calls of the next function whose holdings must be exact.
func (k *Keeper) Watch(calls []ir.ExprID) { k.watched = calls }

// Start begins a function, and reports whether anything in it is watched.
func (k *Keeper) Start() bool {
	if k == nil {
		return false
	}
	k.account, k.escaped, k.shared = Account{Loans: k.account.Loans[:0]}, k.escaped[:0], k.shared[:0]
	k.exposed, k.searches, k.lost, k.carriedOff = k.exposed[:0], k.searches[:0], k.lost[:0], 0
	k.shelf = k.shelf[:0]
	k.report.reset(k.code)
	return len(k.watched) > 0
}

// allDeeds spares each keeper from splitting the names that another has.
var allDeeds sync.Map

func (k *Keeper) deedsIn(name ir.Name) names.CDeeds {
	if name == 0 {
		return 0
	}
	deeds, known := k.deeds.Get(name)
	if !known {
		shared, found := allDeeds.Load(name)
		if !found {
			shared, _ = allDeeds.LoadOrStore(name, names.CDeedsIn(name.String()))
		}
		deeds, _ = shared.(names.CDeeds)
		k.deeds.Set(name, deeds)
	}
	return deeds
}

// loanTo returns the bit of the argument that is being passed.
func (k *Keeper) loanTo(c *Call, stored bool) uint64 {
	loan := Loan{Call: c.ID}
	if name := k.calleeName(c.ID); !stored && (c.Named || k.code.Expr(k.code.Callee(k.code.Expr(c.ID))).Op == ir.OpArrow) {
		loan.Borrower = link.Combine(name, ir.Name(c.index))
	}
	index := slices.Index(k.account.Loans, loan)
	if index < 0 {
		index, k.account.Loans = len(k.account.Loans), append(k.account.Loans, loan)
	}
	return 1 << min(index, bits.Len64(state.Surrendered)-1)
}

func (k *Keeper) acquire(h state.Holding) int {
	if len(k.path.Holdings) >= maxHoldings {
		return -1
	}
	if h.Outcomes = term.AnyValue; h.Result != 0 {
		h.Outcomes = k.path.ValuesOf(h.Result)
	}
	h.Trail, h.Tick, h.Watched = k.path.Trail, k.terms.Tick+1, slices.Contains(k.watched, h.Call)
	k.path.Holdings, k.copied = append(k.shelf.Copy(k.path.Holdings), h), true
	return len(k.path.Holdings) - 1
}

// Store is the storing of a value. Without an Address, the place is one that the walker does not follow.
type Store struct {
	// Target is the place's expression. A declaration or an initializer has none.
	Target, Source ir.ExprID
	Address, Value term.ID
	Block          ir.BlockID
}

// Stored follows a value into a variable or an object, or out of sight.
func (k *Keeper) Stored(s *state.State, store Store) {
	if k == nil {
		return
	}
	if k.enter(s, store.Block); k.isConstant(store.Source, store.Value) {
		k.clearName(store.Address)
		return
	}
	if len(k.watched) == 0 {
		k.noteTaken(store.Source)
		k.storeArgument(store)
	}
	if k.terms.KindOf(store.Address) != term.Local {
		k.expose(store.Value)
	}
	if len(s.Holdings) == 0 {
		return
	}
	k.showLocks(store)
	if i := k.find(store.Source, store.Value); i >= 0 {
		k.place(i, store)
	} else if k.terms.ObjectOf(store.Address) != k.terms.ObjectOf(store.Value) {
		k.eachExposed(store.Source, store.Value, k.handOn)
	}
	k.settle()
}

func (k *Keeper) expose(pointer term.ID) {
	if local := k.terms.ObjectOf(pointer); k.terms.KindOf(local) == term.Local && !slices.Contains(k.exposed, local) {
		k.exposed = append(k.exposed, local)
	}
}

// storeArgument is for a value that may have come from the caller.
func (k *Keeper) storeArgument(store Store) {
	from, object := k.sourceOf(store.Source, store.Value), k.terms.ObjectOf(store.Address)
	if from == (source{}) {
		return
	}
	switch t, holder := k.terms.At(object), k.holding(object); {
	case t.Kind == term.Local:
		k.report.sources[t.Value] = k.report.sources[t.Value].or(from)
		return
	case t.Kind == term.Param && t.Value < maxParams && k.terms.ObjectOf(store.Value) == object:
		return // it points into itself, as an empty list does
	case holder >= 0 && k.path.Holdings[holder].Fate == life.Held && k.path.Holdings[holder].Loans == 0:
		k.edit(holder).Carries |= from.direct
		from.direct = 0
	}
	k.report.stored |= from.direct
	k.report.take(k.path, from, keeping)
}

// sourceOf says where among the arguments a value may have come from.
func (k *Keeper) sourceOf(id ir.ExprID, value term.ID) source {
	from := k.report.sourceOf(id)
	if t := k.terms.At(k.terms.ObjectOf(value)); t.Kind == term.Param && int(t.Value) < len(k.report.params) {
		from.direct |= 1 << t.Value
	}
	return from
}

func (k *Keeper) place(i int, store Store) {
	h, address := k.edit(i), k.terms.At(store.Address)
	object := address.Object
	variable := address.Kind == term.Local && !isAggregate(k.code.Expand(k.code.Locals[address.Value].Type))
	if variable && h.Origin != life.Owned && h.Resource != life.Descriptor && link.IsNumber(k.code.Expand(k.code.Locals[address.Value].Type)) {
		if h.Resource = life.Descriptor; h.Home != 0 || h.Declared != 0 || !k.deedsIn(k.calleeName(h.Call)).Has(names.DeedOpens) {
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
	k.noteFill(h, store)
	field := fieldAt(address)
	if op := k.code.Expr(store.Target).Op; op == ir.OpIndex || op == ir.OpDeref {
		field |= pointeeField
	}
	switch owner := k.holding(object); {
	case slices.Contains(k.exposed, object):
		k.handOn(i)
	case variable, store.Address != 0 && object == h.Value:
	case address.Kind == term.Param && h.Fate == life.Held && k.holding(h.Owner) < 0:
		h.Fate, h.Owner, h.EndBlock = life.Delivered, store.Address, store.Block
		k.path.Kept, k.carriedOff = k.path.Kept|h.Carries, k.carriedOff|h.Carries
		k.eachInside(h.Value, k.passAlong)
	case store.Address == 0, h.Owner != 0 && h.Owner != object:
		k.shared = append(k.shared, h.Call)
		k.handOn(i)
	case owner >= 0 && k.path.Holdings[owner].Fate == life.Held:
		h.Owner, h.Field, h.Loans = object, h.Field|field, h.Loans|k.path.Holdings[owner].Loans
	case k.terms.KindOf(object) == term.Local && !k.report.mayLeadOut(k.terms.At(object).Value):
		h.Owner, h.Field = object, h.Field|field
	default:
		if param := k.terms.At(object); param.Kind == term.Param && int(param.Value) < len(k.report.params) && h.Loans == 0 && (h.Origin == life.Owned || h.Key&filling != 0) {
			k.report.params[param.Value].Fills |= field
		}
		k.handOn(i)
	}
}

// Branched learns from the way that the path has just gone.
func (k *Keeper) Branched(s *state.State, source ir.ExprID, condition term.ID) {
	if k == nil || len(s.Holdings) == 0 {
		return
	}
	k.enter(s, 0)
	source = k.code.Uncast(source)
	if e := k.code.Expr(source); e.Op >= ir.OpEq {
		if source = e.X; k.code.Expr(k.code.Uncast(source)).Op == ir.OpInt {
			source = e.Y
		}
	}
	tested := k.terms.TestedValue(condition)
	switch i := k.find(source, tested); {
	case i < 0 || s.Holdings[i].Resource == life.Descriptor, slices.Contains(k.searches, tested):
	case s.ValuesOf(tested).IsZero() && k.terms.KindOf(tested) == term.Element && k.terms.ObjectOf(tested) == s.Holdings[i].Value:
		k.forget(i) // a pointer into it is null only if it is
	case !s.ValuesOf(s.Holdings[i].Value).Has(0):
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
	if t.Kind != term.Operation || t.A != h.Value && t.B != h.Value || k.terms.ObjectOf(t.A) == k.terms.ObjectOf(t.B) {
		return false
	}
	if t.Op == ir.OpEq {
		return !k.path.ValuesOf(condition).Has(0)
	}
	return h.Resource != life.Descriptor && (k.terms.IsMask(t.A) || k.terms.IsMask(t.B))
}

// lastStandardDescriptor is that of stderr.
const lastStandardDescriptor = 2

// review drops what turns out never to have been acquired, and voids the loans to calls that turn out to have failed.
func (k *Keeper) review() {
	s := k.path
	for i := range s.Holdings {
		h := &s.Holdings[i]
		if h.Fate != life.Held && h.Fate != life.Delivered {
			continue
		}
		if h.Result != 0 {
			if values := s.ValuesOf(h.Result).Intersect(h.Outcomes); values != h.Outcomes && !values.Empty() {
				h = k.edit(i)
				h.Outcomes = values
			}
		}
		switch {
		case h.Value != 0 && (s.IsAbsent(h.Value, h.Resource) || s.ValuesOf(h.Value).High <= lastStandardDescriptor):
			k.forget(i)
		case (h.Resource == life.Lock || h.Key == Paired) && h.Result != 0 && h.Outcomes.Within(h.Refusals):
			k.forget(i)
		case h.Answer != 0 && s.ValuesOf(h.Answer).Within(h.Refusals):
			h = k.edit(i)
			h.Loans, h.LastLoan, h.Answer = h.Loans&^h.LastLoan, 0, 0
		}
	}
}

// Returning hands the result to the caller.
func (k *Keeper) Returning(s *state.State, source ir.ExprID, value term.ID) {
	if k == nil {
		return
	}
	k.enter(s, 0)
	k.review()
	given := -1
	if source != 0 && !k.isConstant(source, value) {
		k.report.noteReturned(s, k.sourceOf(source, value))
		k.noteTaken(source)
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
		if h.Fate == life.Held && h.Resource != life.Lock && (h.Value == k.terms.ObjectOf(value) || k.isOpaque(value) && h.IsNamed(k.nameOf(source))) {
			k.report.offer(resultSlot, h)
			known = true
		}
	}
	if !known && k.path.ValuesOf(value).High > 0 && k.terms.KindOf(value) != term.Param && !k.terms.Is(value, term.Failure) {
		k.report.lendsResult = true
	}
}
