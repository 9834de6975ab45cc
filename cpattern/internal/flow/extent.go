package flow

import (
	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// extents finds out which of the function's parameters are the size of which buffers.
type extents struct {
	*frame

	allocations []allocation
}

// allocation is a buffer whose size is the product of some of the function's parameters.
type allocation struct {
	buffer term.ID
	size   api.Set
}

// parametersIn returns the parameters whose product is that of the given arguments, or none.
func (xt *extents) parametersIn(c *call, size api.Set) api.Set {
	var parameters api.Set
	var collect func(term.ID) bool
	collect = func(id term.ID) bool {
		t := xt.terms.At(id)
		if t.Kind == term.Param && t.Value < 64 {
			parameters |= 1 << t.Value
			return true
		}
		return t.Node == term.Node{Kind: term.Const, Value: 1} || t.Op == ir.OpMul && collect(t.A) && collect(t.B)
	}
	for i, value := range c.values {
		if size.Has(i) && !collect(value) {
			return 0
		}
	}
	return parameters
}

// passOn recognizes a wrapper: a function that passes on a buffer and its size.
func (xt *extents) passOn(c *call, extent api.Extent) {
	if extent.Buffers == 0 {
		return
	}
	size, own := xt.parametersIn(c, extent.Size), &xt.result.Extent
	if size == 0 || own.Size != 0 && own.Size != size {
		return
	}
	for i, value := range c.values {
		if t := xt.terms.At(value); extent.Buffers.Has(i) && t.Kind == term.Param && t.Value < 64 {
			own.Size, own.Buffers = size, own.Buffers|1<<t.Value
		}
	}
}

// allocated notes a new buffer whose size is the product of some arguments of the call.
func (xt *extents) allocated(buffer term.ID, c *call, size api.Set) {
	xt.allocations = append(xt.allocations, allocation{buffer, xt.parametersIn(c, size)})
}

// returned recognizes a wrapper of an allocator.
func (xt *extents) returned(result term.ID) {
	for _, made := range xt.allocations {
		if own := &xt.result.Extent; made.buffer == result && made.size != 0 && (own.Size == 0 || own.Size == made.size) {
			own.Size, own.Result = made.size, true
		}
	}
}
