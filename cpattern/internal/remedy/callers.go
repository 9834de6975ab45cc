package remedy

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// NeverPassed reports whether every call of a static function gives one of the parameters a constant other than its values.
// It is false if the function's address is taken, or nothing calls it.
func (j *Judge) NeverPassed(function *link.Function, needed []evidence.Argument) bool {
	if slices.ContainsFunc(function.Unit.Inits().Exprs, func(e ir.Expr) bool { return e.Op == ir.OpSymbol && e.Name() == function.Name }) {
		return false
	}
	calls := 0
	for _, caller := range function.Unit.Functions {
		if !slices.Contains(caller.Symbols, function.Name) {
			continue
		}
		c := j.load(caller)
		names := func(id ir.ExprID) bool { return c.Expr(id).Op == ir.OpSymbol && c.Expr(id).Name() == function.Name }
		mentions := len(slices.DeleteFunc(c.all(ir.OpSymbol), func(id ir.ExprID) bool { return !names(id) }))
		ruledOut := len(slices.DeleteFunc(c.all(ir.OpCall), func(id ir.ExprID) bool { return !names(c.Callee(c.Expr(id))) || !c.rulesOut(c.Expr(id), needed) }))
		if mentions == 0 || ruledOut != mentions {
			return false
		}
		calls += ruledOut
	}
	return calls > 0
}

func (c *code) rulesOut(call *ir.Expr, needed []evidence.Argument) bool {
	args := c.Code.List(call)
	return slices.ContainsFunc(needed, func(a evidence.Argument) bool {
		if int(a.Index) >= len(args) {
			return false
		}
		arg := c.Uncast(args[a.Index])
		if symbol := c.Symbol(arg); symbol != nil {
			return symbol.Kind == link.Constant && !a.Values.Has(symbol.Value)
		}
		e := c.Expr(arg)
		return e.Op == ir.OpInt && !a.Values.Has(e.Value) || (e.Op == ir.OpString || e.Op == ir.OpAddr) && a.Values.IsZero()
	})
}
