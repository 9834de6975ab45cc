package rules

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/names"
)

// reportLoan is for a use through a part's own pointer, which is the owner's only if the part was lent it.
func (r *reporter) reportLoan(function *link.Function, loan evidence.SlotPair) {
	s := story{cause: r.followPlace(function, loan.FirstPlace), use: r.followPlace(function, loan.SecondPlace)}
	var lent ir.Span
	for _, step := range s.use {
		at, isOwn := r.findLending(step.function.Unit, loan)
		if isOwn {
			return
		} else if at.File != 0 {
			lent = at
		}
	}
	if lent.File != 0 {
		s.before = append(s.before, r.step(lent, "the one comes to depend on the other here"))
		d := r.reportParent(s, loan.Resource, loan.Release)
		d.Related = append(d.Related, s.before...)
	}
}

// findLending returns where a constructor fills the part's field from a parameter or from the owner's field,
// and whether the file also puts anything else there, or destroys what is there.
func (r *reporter) findLending(unit *link.Unit, loan evidence.SlotPair) (lent ir.Span, isOwn bool) {
	var scope link.Scope
	for _, function := range unit.Functions {
		body := function.Load()
		if !slices.ContainsFunc(body.Exprs, func(e ir.Expr) bool { return e.Op == ir.OpArrow && e.Name() == loan.Second.Name }) {
			continue
		}
		scope.Enter(r.Program, function, body)
		for _, e := range body.Exprs {
			if destroysSlot(&scope, &e, loan.Second) {
				return ir.Span{}, true
			}
			if e.Op != ir.OpAssign && e.Op != ir.OpAddr {
				continue
			}
			if slot, _ := scope.Slot(e.X); slot != loan.Second {
				continue
			}
			source := scope.Expr(scope.Uncast(e.Y))
			from, _ := scope.Slot(scope.Uncast(e.Y))
			switch {
			case e.Op == ir.OpAssign && source.Op == ir.OpInt:
			case e.Op == ir.OpAssign && names.BuildsCObject(function.Name.String()) && (from == loan.First || source.Op == ir.OpLocal && int(source.X) < len(function.Params)):
				lent = e.Span
			default:
				return ir.Span{}, true
			}
		}
	}
	return lent, false
}

func destroysSlot(scope *link.Scope, e *ir.Expr, slot link.Slot) bool {
	if e.Op != ir.OpCall || e.Value != 1 || scope.Expr(e.X).Op != ir.OpSymbol {
		return false
	}
	given, _ := scope.Slot(scope.Uncast(scope.Code.List(e)[0]))
	return given == slot && names.CHintsIn(scope.Expr(e.X).Name().String()).Has(names.HintFinal)
}
