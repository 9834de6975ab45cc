package custody

import (
	"math/bits"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// receiveFields takes on the new resources that the callee has put in the fields of an object.
func (k *Keeper) receiveFields(c *Call, object term.ID, fields uint64) {
	if kind := k.terms.KindOf(k.terms.ObjectOf(object)); kind != term.Local && kind != term.Param && k.holding(k.terms.ObjectOf(object)) < 0 {
		return
	}
	for _, cell := range k.path.CellsFrom(object) {
		value, address := k.terms.At(cell.Value), k.terms.At(cell.Address)
		if !value.Is(term.Acquired) || int32(value.B) != k.terms.Tick || address.Kind != term.Field || fieldAt(address)&fields == 0 ||
			!k.terms.Inside(cell.Address, object) || k.holding(cell.Value) >= 0 || k.path.Mark(cell.Value) != nil {
			continue
		}
		h := state.Holding{Call: c.ID, Value: cell.Value, Resource: value.Resource, Origin: life.Named, Key: filling | uint64(uint32(address.Value))}
		if h.Proven = !k.path.ValuesOf(cell.Value).Has(0); value.Resource == life.Descriptor {
			h.Proven = k.path.ValuesOf(cell.Value).Low >= 0
		}
		if i := k.acquire(h); i >= 0 {
			k.place(i, Store{Address: cell.Address, Value: cell.Value})
		}
	}
}

// IsFilling reports whether a callee put the holding in a field of its argument.
func IsFilling(h *state.Holding) bool { return h.Resource != life.Lock && h.Key&filling != 0 }

// written are the library functions that leave a resource in a local which their model only says that they write.
var written = map[ir.Name]struct {
	index    int
	resource life.Resource
}{
	ir.Hash("pipe"): {0, life.Descriptor}, ir.Hash("pipe2"): {0, life.Descriptor}, ir.Hash("socketpair"): {3, life.Descriptor},
}

func (k *Keeper) receiveWritten(c *Call) {
	out, known := written[k.calleeName(c.ID)]
	if c.Model != nil && c.Model.Reuses.IsSet() {
		out.index, out.resource, known = c.Model.Reuses.Index(), life.Memory, true
	}
	if !known || out.index >= len(c.Args) || k.terms.KindOf(c.Values[out.index]) != term.Local {
		return
	}
	local := ir.ExprID(k.terms.At(c.Values[out.index]).Value)
	h := state.Holding{Call: c.ID, Resource: out.resource, Origin: life.Owned, Declared: int32(local) + 1, Names: k.nameAt(c.Values[out.index])}
	if out.resource == life.Descriptor {
		h.Key, h.Result, h.Refusals, h.Names = Paired, c.Result, c.Failures, h.Names|bits.RotateLeft64(h.Names, pointeeTurn)
	} else if !slices.ContainsFunc(k.code.Code.Exprs, func(e ir.Expr) bool {
		return e.Op == ir.OpDeclare && e.X == local && e.Y != 0 && k.code.Expr(k.code.Uncast(e.Y)).Op == ir.OpInt
	}) {
		return // the buffer may be another's
	}
	for i := range k.path.Holdings {
		if old := &k.path.Holdings[i]; old.Fate == life.Held && old.Resource == h.Resource && old.IsNamed(k.nameAt(c.Values[out.index])) {
			k.forget(i)
		}
	}
	if !slices.Contains(k.exposed, c.Values[out.index]) {
		k.acquire(h)
	}
}
