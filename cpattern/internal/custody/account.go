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
	"github.com/teardownlint/teardown/internal/names"
)

// Account is what holds for a function as a whole, once it has been walked.
type Account struct {
	// Failures are the results by which it fails. A function with no result has the zero ValueSet.
	Failures term.ValueSet
	// Loans are as the bits of a holding's.
	Loans []Loan
	// Fills are the fields that it gives a new resource, of which nothing else knows.
	Fills []Fill
	// Taken are the fields whose value it may release or copy.
	Taken []link.Slot
	// Destructions are the records that it is given and frees, if it is named as a destructor. Their slots have no Name.
	Destructions []Fill
	// Lost are the calls whose results some path has lost track of.
	Lost []ir.ExprID
	// Answers are the calls that gave each value. Only a walk that watches something keeps them.
	Answers map[term.ID]Answer
}

// Answer is a call whose result a branch may test.
type Answer struct {
	Call ir.ExprID
	// Model is nil for a function of the project, which HasBody, and for unknown code.
	Model   *api.Function
	HasBody bool
	Deeds   names.CDeeds
	// GivenHolding says that an argument is something that the path holds.
	GivenHolding bool
	// About is the call's first argument, if any others are constants.
	About term.ID
}

// Loan is the passing of a holding to a function that may keep it.
type Loan struct {
	Call ir.ExprID
	// Borrower stands for the function and the parameter. A pointer in a table goes by its field. It is 0 for any other pointer, and for a function that is seen to keep.
	Borrower ir.Name
}

// Fill is a call, and the field or record that it acquires or frees.
type Fill struct {
	Slot          link.Slot
	Resource      life.Resource
	Call, Subject ir.ExprID
	param         int64
}

// Account returns that of the function whose Summary was taken last.
func (k *Keeper) Account() *Account { return &k.account }

func (k *Keeper) noteAnswer(c *Call) {
	if len(k.watched) == 0 || c.Ignored || k.terms.KindOf(c.Result) != term.Fresh {
		return
	}
	if k.account.Answers == nil {
		k.account.Answers = map[term.ID]Answer{}
	}
	if _, known := k.account.Answers[c.Result]; !known {
		answer := Answer{
			Call: c.ID, Model: c.Model, HasBody: c.Callee != nil, Deeds: c.deeds,
			GivenHolding: slices.ContainsFunc(c.Values, func(value term.ID) bool { return k.holding(k.terms.ObjectOf(value)) >= 0 }),
		}
		if len(c.Values) > 0 && !slices.ContainsFunc(c.Values[1:], func(value term.ID) bool { return k.terms.KindOf(value) != term.Const }) {
			answer.About = c.Values[0]
		}
		k.account.Answers[c.Result] = answer
	}
}

func (k *Keeper) noteFill(h *state.Holding, store Store) {
	if h.Origin != life.Owned || h.Owner != 0 || h.Loans != 0 || store.Value != h.Value || k.holding(k.terms.ObjectOf(store.Address)) < 0 || k.code.Expr(store.Target).Op != ir.OpArrow {
		return
	}
	if slot, named := k.code.Slot(store.Target); named && !k.code.IsOverlaid(store.Target) && h.Resource != life.Library {
		if fill := (Fill{Slot: slot, Resource: h.Resource, Call: h.Call, Subject: store.Target}); !slices.Contains(k.account.Fills, fill) {
			k.account.Fills = append(k.account.Fills, fill)
		}
	}
}

// noteTaken is for an expression whose value goes somewhere.
func (k *Keeper) noteTaken(id ir.ExprID) {
	id = k.code.Uncast(id)
	if e := k.code.Expr(id); e.Op == ir.OpAddr && (k.code.Expr(e.X).Op == ir.OpArrow || k.code.Expr(e.X).Op == ir.OpMember) {
		k.noteTaken(e.X)
	}
	id = k.pointerIn(id)
	if e := k.code.Expr(id); e.Op == ir.OpArrow || e.Op == ir.OpMember {
		slot := link.Slot{Record: k.code.Owner(id).Base, Name: e.Name()}
		if t := k.code.TypeOf(id); (!link.IsNumber(t) || t.Base == intName) && !slices.Contains(k.account.Taken, slot) {
			k.account.Taken = append(k.account.Taken, slot)
		}
	}
}

func (k *Keeper) noteFields(c *Call, t *taking) {
	arg := c.Args[c.index]
	if t.Keeps || t.Releases || t.Returns && !c.Ignored || c.deeds.Has(names.DeedReleases) ||
		k.code.Expr(k.code.Uncast(arg)).Op == ir.OpAddr && t.KeptFields|t.ReleasedFields != 0 {
		k.noteTaken(arg)
	}
	// A general allocator frees the record alone. Its destructor, called here, would have been the one to blame.
	shallow := t.Releases && (t.ReleasedFields == 0 && c.Model != nil || c.Callee != nil && t.ReleasedFields == 0 && t.KeptFields == 0 && k.takesAnyPointer(c))
	record, value := k.code.TypeOf(k.code.Uncast(arg)), k.terms.At(c.Values[c.index])
	if shallow && value.Kind == term.Param && record.Kind == ir.Struct && link.Depth(record) == 1 && k.deedsIn(k.code.Function.Name).Has(names.DeedReleases) {
		if freed := (Fill{Slot: link.Slot{Record: record.Base}, Call: c.ID, Subject: arg, param: value.Value}); !slices.Contains(k.account.Destructions, freed) {
			k.account.Destructions = append(k.account.Destructions, freed)
		}
	}
}

func (k *Keeper) takesAnyPointer(c *Call) bool {
	symbol := k.code.Symbol(k.code.Callee(k.code.Expr(c.ID)))
	return symbol != nil && symbol.Signature != nil && c.index < len(symbol.Signature.Params) && symbol.Signature.Params[c.index].Kind == ir.Void
}

func (k *Keeper) closeAccount(own *summary.Custody) {
	k.account.Failures, k.account.Lost = own.Failures, k.lost
	k.account.Fills = slices.DeleteFunc(k.account.Fills, func(fill Fill) bool {
		return slices.Contains(k.shared, fill.Call) || slices.ContainsFunc(k.report.exits, func(e exit) bool {
			return slices.ContainsFunc(e.Holdings, func(h state.Holding) bool {
				return h.Call == fill.Call && (h.Loans != 0 || h.Fate == life.GivenBack && !e.results.Within(own.Failures))
			})
		})
	})
	k.account.Destructions = slices.DeleteFunc(k.account.Destructions, func(freed Fill) bool {
		return int(freed.param) >= len(own.Params) || own.Params[freed.param].KeptFields == allFields || own.Params[freed.param].ReleasedFields == allFields
	})
}
