package census

import (
	"go/ast"
	"go/token"
	"slices"
)

// arm is one branch of an if, a switch or a select.
type arm struct {
	outer  *arm
	of     ast.Node
	exits  bool // it ends in a return or a panic
	breaks bool // or in a goto, or a break that may leave a loop
}

// branch reads the statements of one arm.
func (r reader) branch(of ast.Node, list []ast.Stmt) {
	r.arm = &arm{outer: r.arm, of: of}
	if len(list) > 0 && !r.inner {
		switch last := list[len(list)-1].(type) {
		case *ast.ReturnStmt:
			r.arm.exits = true
		case *ast.BranchStmt:
			_, inIf := of.(*ast.IfStmt)
			r.arm.breaks = last.Tok != token.CONTINUE && (inIf || last.Label != nil)
		default:
			r.arm.exits = isPanic(last)
		}
	}
	r.statements(list)
}

// MayPrecede reports whether one call of a body can take this step and then another.
func (s *Step) MayPrecede(other *Step) bool {
	repeats := s.Loop != nil && s.Loop.Pos() <= other.Pos && other.Pos < s.Loop.End()
	switch {
	case s.Deferred:
		return other.Deferred
	case other.Deferred && other.Pos < s.Pos:
		return other.arm.leadsTo(s.arm, repeats)
	}
	return (s.Pos <= other.Pos || repeats) && s.arm.leadsTo(other.arm, repeats)
}

// leadsTo reports whether control can get from this arm to a later one.
func (a *arm) leadsTo(later *arm, repeats bool) bool {
	for ; a != nil; a = a.outer {
		for b := later; b != nil; b = b.outer {
			if a.of == b.of {
				return a == b || repeats && !a.exits
			}
		}
		if a.exits {
			return false
		}
	}
	return true
}

// Repeats reports whether a later turn of the loop around a step can take it again.
func (s *Step) Repeats() bool {
	for a := s.arm; a != nil && s.Loop != nil && a.of.Pos() > s.Loop.Pos(); a = a.outer {
		if a.exits || a.breaks {
			return false
		}
	}
	return s.Loop != nil
}

// Spins reports whether a step is in a loop without a condition, and no way out follows it in its arm or after that.
func (s *Step) Spins() bool {
	loop, ok := s.Loop.(*ast.ForStmt)
	if !ok || loop.Cond != nil || s.Deferred || !s.Repeats() {
		return false
	}
	return !slices.ContainsFunc(loop.Body.List, func(later ast.Stmt) bool { return later.Pos() > s.Pos && leaves(later) }) &&
		(s.Op == Trust || !slices.ContainsFunc(s.In.Returns, func(exit *Step) bool { return exit.Pos > s.Pos && exit.Loop != nil && s.Precedes(exit) }))
}
