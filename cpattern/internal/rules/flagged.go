package rules

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/cfg"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/doubt"
)

// maxGuardDepth is how many static functions may lie between the test of a flag and the release that it guards.
const maxGuardDepth = 3

// waitsOnSuccess reports whether a cleanup runs only under a flag which the init sets, though not when it fails this way.
func (r *reporter) waitsOnSuccess(init *link.Function, d evidence.SlotPlace, cause chain, c cleanup) bool {
	if d.Replaced { // the object was in use, so its flag is set already
		return false
	}
	release := r.Places(c.function)[c.Place].Span
	return slices.ContainsFunc(cfg.Flags{Body: init.Load()}.Withheld(r.Places(init)[d.Exit].Span), func(flag cfg.Flag) bool {
		return isGuarded(c.function, func(e *ir.Expr) bool { return e.Op == ir.OpCall && e.Span == release }, flag, cause, maxGuardDepth)
	})
}

// waitsOnOtherField reports whether a cleanup runs only if a field is set, which is no flag that the init sets.
func waitsOnOtherField(init *link.Function, d evidence.SlotPlace, c cleanup) bool {
	return c.Awaited != 0 && !d.Replaced && d.Doubts == (doubt.Set{}) && !slices.Contains(cfg.Flags{Body: init.Load()}.Set(), cfg.Flag{Name: c.Awaited, Member: true})
}

// isGuarded reports whether the function tests the flag before the expression, or is static and only called after such a test.
// The calls that the failing functions make themselves are left to the walker.
func isGuarded(function *link.Function, is func(*ir.Expr) bool, flag cfg.Flag, failing chain, depth int) bool {
	if (cfg.Flags{Body: function.Load()}).Guards(flag, is) {
		return true
	}
	if depth == 0 || !function.Static || function.Unit.Header {
		return false
	}
	namesIt := func(e *ir.Expr) bool { return e.Op == ir.OpSymbol && e.Name() == function.Name }
	guarded := false
	for _, caller := range function.Unit.Functions {
		if caller == function || !slices.Contains(caller.Symbols, function.Name) || slices.ContainsFunc(failing, func(f frame) bool { return f.function.Name == caller.Name }) {
			continue
		}
		if guarded = isGuarded(caller, namesIt, flag, failing, depth-1); !guarded {
			break
		}
	}
	return guarded
}
