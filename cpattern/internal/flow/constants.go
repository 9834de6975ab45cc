package flow

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// forgetLocal is for a local that a loop writes. One that is only ever given constants, as the state of a parser is, has one of those.
func (sc *scheduler) forgetLocal(s *state.State, local term.ID) {
	if sc.constants == nil {
		sc.constants = sc.findConstants()
	}
	s.Overwrite(local, sc.terms.Forgotten(local))
	index, values := int(local-1), sc.constants[local-1]
	if declared := &sc.code.Locals[index]; values == (term.ValueSet{}) || values == term.AnyValue || declared.Static ||
		index < len(sc.code.Function.Params) || !link.IsNumber(sc.code.Expand(declared.Type)) {
		return
	}
	value := sc.terms.Forgotten(local)
	s.Store(local, value)
	s.SetFact(value, values)
}

// findConstants returns the values that each local is given, or the zero ValueSet where there are none.
func (sc *scheduler) findConstants() []term.ValueSet {
	all := make([]term.ValueSet, len(sc.code.Locals))
	give := func(local ir.ExprID, values term.ValueSet) {
		if all[local] != (term.ValueSet{}) {
			values = values.Union(all[local])
		}
		all[local] = values
	}
	for _, e := range sc.code.Code.Exprs {
		isWrite := e.Op == ir.OpAssign || e.Op == ir.OpUpdate || e.Op == ir.OpPostfix || e.Op == ir.OpAddr
		switch {
		case e.Op == ir.OpDeclare && e.Y != 0:
			give(e.X, sc.writtenValues(e.Y))
		case !isWrite || sc.code.Expr(e.X).Op != ir.OpLocal:
		case e.Op == ir.OpAssign:
			give(sc.code.Expr(e.X).X, sc.writtenValues(e.Y))
		default:
			give(sc.code.Expr(e.X).X, term.AnyValue)
		}
	}
	return all
}

func (sc *scheduler) writtenValues(source ir.ExprID) term.ValueSet {
	if e := sc.code.Expr(source); e.Op == ir.OpInt {
		return term.Exactly(e.Value)
	}
	if symbol := sc.code.Symbol(source); symbol != nil && symbol.Kind == link.Constant {
		return term.Exactly(symbol.Value)
	}
	return term.AnyValue
}
