package rules

import (
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/rules"
)

// reportLateJoin is for a part of an object that is gone before the object's thread is joined, if that thread uses it.
func (r *reporter) reportLateJoin(function *link.Function, join evidence.SlotPair) {
	routine, started := r.findRoutine(function.Unit, join.Second)
	if routine == nil {
		return
	}
	does := &r.Outcome(routine).Summary
	at := slices.IndexFunc(does.Needs, func(n summary.Need) bool { return needsPart(does, &n, join) })
	if at < 0 {
		return
	}
	s := story{rule: rules.CReleaseOrder, cause: r.followPlace(function, join.FirstPlace), use: r.followPlace(function, join.SecondPlace)}
	part, done := r.subject(join.Resource, s.cause), pastTense(join.Resource)
	s.message = fmt.Sprintf("%s is %s before the thread that uses it is joined", part, done)
	s.before = append(s.before, r.step(started, "the thread starts here, and runs "+nameOf(routine)))
	s.atCause = fmt.Sprintf("%s is %s%s", part, done, by(s.cause.last()))
	s.between = append(s.between, r.step(r.followPlace(routine, does.Needs[at].Place).last().Span, "the thread may still use it here"))
	s.atUse = "the thread is joined only now"
	s.advice = fmt.Sprintf("Join the thread before %s is %s.", part, done)
	d := r.tell(s)
	d.Related = append(d.Related, s.between...)
}

// findRoutine returns the function that the file passes along with the address of a thread's field, if there is just one.
func (r *reporter) findRoutine(unit *link.Unit, thread link.Slot) (routine *link.Function, started ir.Span) {
	var scope link.Scope
	for _, function := range unit.Functions {
		scope.Enter(r.Program, function, function.Load())
		for i := range scope.Code.Exprs {
			if named := routineOf(&scope, &scope.Code.Exprs[i], thread); named != nil {
				if routine != nil && routine != named {
					return nil, ir.Span{}
				}
				routine, started = named, scope.Code.Exprs[i].Span
			}
		}
	}
	return routine, started
}

func routineOf(scope *link.Scope, call *ir.Expr, thread link.Slot) *link.Function {
	if call.Op != ir.OpCall || call.Value < 2 {
		return nil
	}
	args := scope.Code.List(call)
	if first := scope.Expr(scope.Uncast(args[0])); first.Op != ir.OpAddr {
		return nil
	} else if slot, _ := scope.Slot(first.X); slot != thread {
		return nil
	}
	for _, arg := range args[1:] {
		if arg = scope.Uncast(arg); scope.Expr(arg).Op == ir.OpAddr {
			arg = scope.Expr(arg).X
		}
		if symbol := scope.Symbol(arg); symbol != nil && symbol.Function != nil {
			return symbol.Function
		}
	}
	return nil
}

// needsPart reports whether a thread takes the lock, or reads through the pointer without testing it first.
func needsPart(does *summary.Summary, n *summary.Need, join evidence.SlotPair) bool {
	isPart := func(id term.ID) bool {
		t := does.Terms[id]
		return t.Kind == term.Field && link.Slot{Record: t.Record, Name: ir.Name(t.Value)} == join.First
	}
	if join.Resource == life.Lock {
		return n.Kind == life.LockUse && isPart(n.Target)
	}
	return n.Kind != life.Release && does.Terms[n.Target].Kind == term.Load && isPart(does.Terms[n.Target].A) &&
		!slices.ContainsFunc(n.Guards, func(guard summary.Guard) bool { return guard.Term == n.Target })
}
