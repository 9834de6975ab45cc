package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/names"
)

// letWrite forgets what unknown code can change through an argument, whose parameter may have been declared.
func (ca *caller) letWrite(s *state.State, c *call, index int, declared ir.Type) {
	isConst := func(t ir.Type) bool { return t.Const && link.Depth(t) == 1 }
	value := c.values[index]
	switch {
	case isConst(declared), !c.macro && isConst(ca.code.TypeOf(c.args[index])) && ca.code.TypeOf(c.args[index]).Kind == ir.Struct:
	case len(s.Marks) == 0:
		s.Clobber(value)
	case c.logs && ca.code.Expr(ca.code.Uncast(c.args[index])).Op != ir.OpAddr:
		s.ClobberSparing(value, func(term.ID) bool { return true })
	case ca.isForeign(c):
		s.ClobberSparing(value, ca.isPrivateField)
	default:
		s.Clobber(value)
	}
	// Code that is given only an item of a list can still reach the link to it.
	if place := ca.terms.At(value).A; len(c.values) == 1 && !isConst(declared) && ca.terms.IsLink(value) && s.Peek(place) == value {
		s.Store(place, ca.terms.Forgotten(place))
	}
}

// isForeign reports whether the callee is a function of some library, and is given none of the project's to call.
func (ca *caller) isForeign(c *call) bool {
	return c.symbol != nil && c.symbol.Function == nil && !c.symbol.Ambiguous && !ca.hintsIn(c.symbol.Name).Has(names.HintMacro) &&
		!slices.ContainsFunc(c.values, func(value term.ID) bool { return ca.terms.KindOf(value) == term.Function })
}

// isPrivateField reports whether the field is one of a record that only this file knows the layout of.
func (ca *caller) isPrivateField(field term.ID) bool {
	record := ir.Type{Kind: ir.Struct, Base: ca.terms.At(field).Slot.Record}
	return record.Base != 0 && !ca.code.Unit.Header && ca.program.RecordHome(ca.code.Unit, record) == ca.code.Unit
}

// isUntouchedParameter reports whether the variable is a parameter that holds a live argument, as nothing else does.
// A macro that assigned it would throw the argument away, and none is taken to.
func (ca *caller) isUntouchedParameter(s *state.State, variable, value term.ID) bool {
	t := ca.terms.At(value)
	return t.Kind == term.Param && variable == term.LocalAddress(ir.ExprID(t.Value)) && t.Is(term.ToRecord) && s.Mark(value) == nil && !s.ValuesOf(value).IsZero() &&
		!slices.ContainsFunc(s.Cells, func(c state.Cell) bool { return c.Value == value && c.Address != variable })
}

// isFollowedUp reports whether a macro is given only constants, and has another statement straight after it.
// It has no condition to leave on, and would make that statement dead if it always left.
func (fr *frame) isFollowedUp(plan *callPlan) bool {
	statements := fr.graph.Statements(fr.current)
	at := slices.Index(statements, plan.id)
	return at >= 0 && at < len(statements)-1 && len(plan.args) > 0 && !slices.ContainsFunc(plan.args, func(arg ir.ExprID) bool {
		op := fr.code.Expr(fr.code.Uncast(arg)).Op
		return op != ir.OpInt && op != ir.OpString
	})
}

// shareOutput is for an out-parameter that is put in a record, where a callback may find it and fill it in.
func (fr *frame) shareOutput(s *state.State, address, value term.ID) {
	t := fr.terms.At(value)
	if t.Kind != term.Param || fr.terms.KindOf(address) == term.Local || int(t.Value) >= len(fr.code.Function.Params) {
		return
	}
	if declared := fr.code.Expand(fr.code.Function.Params[t.Value]); link.Depth(declared) == 2 && !declared.Const && s.Cell(value) == 0 {
		s.Store(value, fr.terms.Forgotten(value))
	}
}
