package remedy

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// Site is a call on the way to a release or a use. Subject is the pointer, where the call spells it out.
type Site struct {
	Function      *link.Function
	Call, Subject ir.Span
}

// Repeat is a release and a later cleanup of the same pointer, each as the calls that lead to it, outermost first.
type Repeat struct {
	Release, Cleanup []Site
	// NullSafe says that the last call of Cleanup is known to accept a null pointer.
	NullSafe bool
}

// Reset returns how to spell the null pointer, if storing it on a new line after the release mends the repeat. Otherwise it returns "".
func (j *Judge) Reset(r Repeat) string {
	release := r.Release[len(r.Release)-1]
	c := j.load(release.Function)
	call, pointer := c.at(release.Call), c.at(release.Subject)
	text := j.text(release.Call.File)
	if !c.editable(call) || !slices.Contains(c.body.Statements, call) || !text.hasOwnLines(release.Call) || !c.isSharedPointer(pointer) {
		return ""
	}
	after := nullWalk{code: c, is: c.placeOf(pointer), allowed: c.cleanupCall(r)}
	if !after.isSafeAfter(call) || c.isResetOrOrphaned(call, pointer) || !c.cleanupAcceptsNull(r, pointer) {
		return ""
	}
	if text.knowsNULL(text.from(release.Call.Start)) || slices.ContainsFunc(c.Unit.Includes, func(header ir.Name) bool {
		return j.text(header).knowsNULL(len(j.text(header).tokens))
	}) {
		return "NULL"
	}
	return "0"
}

// cleanupCall returns the call that is known to accept null, if it is in this function.
func (c *code) cleanupCall(r Repeat) ir.ExprID {
	if last := r.Cleanup[len(r.Cleanup)-1]; r.NullSafe && last.Function == c.Function {
		return c.at(last.Call)
	}
	return 0
}

// isSharedPointer reports whether an expression is a pointer that may be assigned, and that other functions see.
func (c *code) isSharedPointer(id ir.ExprID) bool {
	if !c.editable(id) || !c.isPlace(id) || c.TypeOf(id).Outer() != ir.Pointer || c.IsOverlaid(id) {
		return false
	}
	holder := id
	for ; c.Expr(holder).Op == ir.OpMember; holder = c.Expr(holder).X {
		if c.Owner(holder).Const {
			return false
		}
	}
	if op := c.Expr(holder).Op; op == ir.OpLocal || op == ir.OpArrow && c.Owner(holder).Const {
		return false
	}
	// The IR does not say that a pointer is const, but an assignment shows that it is not.
	slot, named := c.Slot(id)
	return c.values(c.placeOf(id)) != nil || named && slices.ContainsFunc(c.Unit.Functions, func(f *link.Function) bool {
		other := c.load(f)
		return other.values(other.slotPlace(slot)) != nil
	})
}

// isResetOrOrphaned reports whether the release's own block goes on to set the pointer, or has released what holds it.
func (c *code) isResetOrOrphaned(call, pointer ir.ExprID) bool {
	block, at := c.locate(call)
	for i := c.body.Blocks[block].First; i < c.body.Blocks[block].End; i++ {
		e := c.Expr(c.body.Statements[i])
		if i > at && e.Op == ir.OpAssign && c.SameExpr(e.X, pointer) {
			return true
		}
		if i < at && e.Op == ir.OpCall {
			if symbol := c.callee(c.body.Statements[i]); symbol != nil && symbol.Model != nil && symbol.Model.Releases.IsSet() &&
				slices.ContainsFunc(c.Code.List(e), func(arg ir.ExprID) bool {
					return c.holds(pointer, func(part ir.ExprID) bool { return c.SameExpr(part, arg) })
				}) {
				return true
			}
		}
	}
	return false
}

// cleanupAcceptsNull reports whether the cleanup reads the pointer from where it is reset, and does nothing with a null one.
func (c *code) cleanupAcceptsNull(r Repeat, pointer ir.ExprID) bool {
	last := r.Cleanup[len(r.Cleanup)-1]
	cleanup := c.load(last.Function)
	subject := cleanup.at(last.Subject)
	slot, named := cleanup.Slot(subject)
	if subject == 0 || !c.isSamePlace(r, pointer, cleanup, subject) {
		return false
	}
	for i, site := range r.Cleanup {
		user := c.load(site.Function)
		walk := nullWalk{code: user, is: user.slotPlace(slot), allowed: user.cleanupCall(r)}
		if !named {
			if site.Function != last.Function {
				continue
			}
			walk.is = user.placeOf(subject)
		}
		// The function that makes both calls is rightly free with the pointer until the release.
		var start ir.Block
		if i == 0 && site.Function == r.Release[0].Function {
			block, at := user.locate(user.at(site.Call))
			start = user.body.Blocks[block]
			start.First = at
		} else {
			start = user.body.Blocks[0]
		}
		if !walk.isSafeFrom(start) {
			return false
		}
	}
	return true
}

// isSamePlace is false for a cleanup that holds a copy of the pointer, which no reset reaches.
func (c *code) isSamePlace(r Repeat, pointer ir.ExprID, cleanup *code, subject ir.ExprID) bool {
	if e := c.Expr(pointer); e.Op == ir.OpDeref && c.Operand(e).Op == ir.OpLocal && len(r.Release) > 1 {
		// An out-parameter is what the caller passes the address of.
		site := r.Release[len(r.Release)-2]
		caller, parameter := c.load(site.Function), int(c.Operand(e).X)
		call := caller.Expr(caller.at(site.Call))
		if call.Op != ir.OpCall || parameter >= len(caller.Code.List(call)) {
			return false
		}
		address := caller.Expr(caller.Uncast(caller.Code.List(call)[parameter]))
		if address.Op != ir.OpAddr {
			return false
		}
		c, pointer = caller, address.X
	}
	if slot, named := c.Slot(pointer); named {
		return cleanup.slotPlace(slot)(subject)
	}
	return c.Function == cleanup.Function && c.SameExpr(pointer, subject)
}

// locate returns the block that evaluates an expression, and the index of its statement, or the block's End.
func (c *code) locate(id ir.ExprID) (ir.BlockID, int32) {
	is := func(other ir.ExprID) bool { return other == id }
	for n, block := range c.body.Blocks {
		for i := block.First; i < block.End; i++ {
			if c.holds(c.body.Statements[i], is) {
				return ir.BlockID(n), i
			}
		}
		if c.holds(block.Value, is) {
			return ir.BlockID(n), block.End
		}
	}
	return 0, c.body.Blocks[0].First
}

// nullWalk follows the paths of a function on which a pointer is null.
type nullWalk struct {
	*code
	is      place
	allowed ir.ExprID // a call that may be given the pointer
	seen    map[ir.BlockID]bool
}

func (w *nullWalk) isSafeAfter(statement ir.ExprID) bool {
	block, at := w.locate(statement)
	rest := w.body.Blocks[block]
	rest.First = at + 1
	return w.isSafeFrom(rest)
}

// isSafeFrom reports whether the pointer is only tested, set or given to what accepts null.
func (w *nullWalk) isSafeFrom(start ir.Block) bool {
	w.seen = map[ir.BlockID]bool{}
	for pending := []ir.Block{start}; len(pending) > 0; pending = pending[1:] {
		next, safe := w.step(pending[0])
		if !safe {
			return false
		}
		for _, id := range next {
			if !w.seen[id] {
				w.seen[id], pending = true, append(pending, w.body.Blocks[id])
			}
		}
	}
	return true
}

func (w *nullWalk) step(block ir.Block) (next []ir.BlockID, safe bool) {
	for _, id := range w.body.Statements[block.First:block.End] {
		if e := w.Expr(id); e.Op == ir.OpAssign && w.is(e.X) {
			return nil, !w.needs(e.Y)
		} else if w.needs(id) {
			return nil, false
		}
	}
	switch e := w.Expr(block.Value); {
	case block.Exit == ir.Jump || block.Exit == ir.Goto:
		return []ir.BlockID{block.Then}, true
	case block.Exit != ir.Branch:
		return nil, !w.needs(block.Value)
	case w.is(block.Value), e.Op == ir.OpNe && w.comparesWithNull(e):
		return []ir.BlockID{block.Else}, true
	case e.Op == ir.OpEq && w.comparesWithNull(e):
		return []ir.BlockID{block.Then}, true
	default:
		return []ir.BlockID{block.Then, block.Else}, !w.needs(block.Value)
	}
}

func (w *nullWalk) comparesWithNull(e *ir.Expr) bool {
	return w.is(e.X) && w.IsZero(e.Y) || w.is(e.Y) && w.IsZero(e.X)
}

// needs reports whether an expression reads the pointer, other than to give it to what accepts null.
func (w *nullWalk) needs(id ir.ExprID) bool {
	if w.is(id) {
		return true
	}
	accepts := false
	if w.Expr(id).Op == ir.OpCall {
		symbol := w.callee(id)
		accepts = id == w.allowed || symbol != nil && symbol.Model != nil && symbol.Model.AcceptsNull
	}
	return slices.ContainsFunc(w.operands(id), func(operand ir.ExprID) bool { return (!accepts || !w.is(operand)) && w.needs(operand) })
}
