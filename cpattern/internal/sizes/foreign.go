package sizes

import (
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/names"
)

// checkUnknownCall is for a callee that has no body, or is no plain wrapper. Only how it is called shows what the size is of.
func (c *checker) checkUnknownCall(call ir.ExprID) {
	args := c.Code.List(c.Expr(call))
	extent, all := api.Extent{Result: true}, size{}
	for i, arg := range args {
		before := len(all.sizeofs)
		if c.readSize(arg, &all, 0); i < 64 && (len(all.sizeofs) > before || link.IsNumber(c.TypeOf(arg)) || c.isConstantCount(args, i)) {
			extent.Size |= 1 << i
		}
	}
	if len(all.sizeofs) == 0 {
		return
	}
	name := c.calleeName(call).String()
	if result := c.TypeOf(call); len(all.sizeofs) == 1 && (result.Kind == ir.Void || result.Kind == ir.UnknownType) {
		if names.IsCAllocator(name) || c.sizesItsResult(call, all.sizeofs[0], name) {
			c.checkCall(call, extent, nil)
			return
		}
	}
	if !names.IsMacroLike(name) {
		c.checkPointerAndItsSize(call, args)
	}
}

// isConstantCount reports whether an argument is a number above 1 just before a bare sizeof, as in a call of calloc.
func (c *checker) isConstantCount(args []ir.ExprID, index int) bool {
	e := c.Expr(c.Uncast(args[index]))
	return e.Op == ir.OpInt && e.Value > 1 && index+1 < len(args) && isSizeof(c.Expr(c.Uncast(args[index+1])))
}

// sizesItsResult reports whether a call is given the size of the very pointer that takes its result or, if it is
// named for making something, of a part of what that points to. A key or a payload would be passed along with its size.
func (c *checker) sizesItsResult(call, sizeof ir.ExprID, name string) bool {
	b, found := c.destination(call)
	e := c.Expr(sizeof)
	if !found || b.typ.Outer() != ir.Pointer || b.typ.Inner().Kind != ir.Struct || link.Depth(b.typ) != 1 {
		return false
	}
	measured := c.measuredBy(e)
	if slices.ContainsFunc(c.Code.List(c.Expr(call)), func(arg ir.ExprID) bool {
		t := c.TypeOf(c.Uncast(arg))
		return c.Uncast(arg) != sizeof && (link.Same(link.Pointee(t), measured) || link.Same(t, measured))
	}) {
		return false
	}
	return e.Op == ir.OpSizeofExpr && c.isSamePlace(b, e.X) || names.MayAllocate(name) && c.embeds(b.typ.Inner(), measured)
}

// checkPointerAndItsSize finds f(p, sizeof(p)), which passes a buffer and its length everywhere but in a log.
func (c *checker) checkPointerAndItsSize(call ir.ExprID, args []ir.ExprID) {
	for i := 1; i < min(len(args), 64); i++ {
		pointer, sizeof := c.Uncast(args[i-1]), c.Expr(c.Uncast(args[i]))
		if e := c.Expr(pointer); e.Op == ir.OpString && strings.Contains(e.Name().String(), "%") {
			return
		}
		if sizeof.Op != ir.OpSizeofExpr || sizeof.Flags != 0 || !c.SameExpr(sizeof.X, pointer) || !c.takesBuffer(call, i-1) {
			continue
		}
		t := c.TypeOf(pointer)
		if t.Outer() != ir.Pointer || link.Depth(t) != 1 || t.Kind != ir.Struct && !link.IsNumber(t.Inner()) || link.IsNumber(c.TypeOf(args[i-1])) {
			continue
		}
		before := len(c.mistakes)
		if c.checkCall(call, api.Extent{Buffers: 1 << (i - 1), Size: 1 << i}, nil); len(c.mistakes) > before {
			c.mistakes[before].Operand = ir.Span{} // what the callee wants is too unsure for a fix
		}
	}
}

// takesBuffer reports whether a parameter is declared as a pointer, or is not declared at all.
func (c *checker) takesBuffer(call ir.ExprID, index int) bool {
	symbol := c.Symbol(c.Callee(c.Expr(call)))
	if symbol == nil || symbol.Signature == nil {
		return true
	}
	return index+1 < len(symbol.Signature.Params) && link.IsAddress(c.Expand(symbol.Signature.Params[index]))
}
