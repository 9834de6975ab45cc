package flow

import (
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/names"
)

// callPlan is what is known of a call before any path makes it.
type callPlan struct {
	id     ir.ExprID
	args   []ir.ExprID
	callee ir.ExprID
	symbol *link.Symbol // nil for a call through a pointer
	model  *api.Function
	class  *link.Class // what a pointer can hold

	// library is the key of one that the project ends somewhere, and part what the callee does to it.
	library ir.Name
	part    link.LibraryPart

	// format is the index of a literal printf format, or -1; printed are the arguments that it reads as strings.
	format  int
	printed api.Set

	// tearsDown says that the callee is named as a destructor, which makes any use of a blank argument a cleanup.
	tearsDown bool
	// endsSomething says that it is named as any step of a teardown.
	endsSomething bool
	// cleans says that it is a library's release, or is named as a destructor.
	cleans bool
	// destroys says that it is named as a destructor that ends an object, whoever else may hold it.
	destroys bool
	// logs says that it is named as a logger, and takes a format.
	logs bool
	// counts says that it looks like the decrement of a reference count.
	counts bool
	// forks says that it is named as fork or a wrapper of that.
	forks bool
	// fills says that an earlier call of the function asked only how large the buffer must be.
	fills bool

	// These are for a callee that nothing is known of but its name.
	macro, mayLeave, mayRetain, takesKey, locks, countsUp bool
	// hint says that it only tells the compiler which way its argument mostly goes.
	hint bool
}

// call is one path's making of a call.
type call struct {
	*callPlan
	values  []term.ID
	asked   bool // a condition tests the result, and nothing keeps it
	ignored bool // nobody looks at the result
}

// resultUse is what becomes of an expression's value.
type resultUse uint8

const (
	resultKept resultUse = iota
	resultDiscarded
	resultTested
)

func (fr *frame) plan(id ir.ExprID) *callPlan {
	if fr.plans[id] != nil {
		return fr.plans[id]
	}
	e := fr.code.Expr(id)
	// If the room has to grow, the earlier plans stay in use where they are.
	fr.planRoom = append(fr.planRoom, callPlan{id: id, args: fr.code.Code.List(e), callee: fr.code.Callee(e), format: -1})
	plan := &fr.planRoom[len(fr.planRoom)-1]
	fr.plans[id] = plan
	if symbol := fr.code.Symbol(plan.callee); symbol != nil && symbol.Kind != link.Variable {
		symbol = symbol.Given(len(plan.args))
		plan.symbol, plan.model = symbol, fr.program.ModelOf(symbol)
		if plan.model == nil {
			plan.model = fr.declaredFree(symbol, plan.args)
		}
		plan.library, plan.part = fr.program.LibraryPartOf(symbol)
		plan.forks = fr.hintsIn(symbol.Name).Has(names.HintForks)
	} else if plan.class = fr.code.ClassOf(plan.callee); !plan.class.IsFollowed() || plan.class.Size() > 1 {
		plan.model = fr.code.AllocatorRelease(e)
	}
	// A release that was only guessed, and is told "no" by a flag, may be told to keep the object.
	if plan.symbol != nil && plan.symbol.Model == nil && plan.model != nil && plan.model.Releases.IsSet() && len(plan.args) == 2 && fr.code.Expr(plan.args[1]).Op == ir.OpInt &&
		fr.code.Expr(plan.args[1]).Value == 0 && fr.code.Expr(plan.args[1]).Flags == 0 {
		plan.model = nil
	}
	if fr.allocatesItsResult(plan) {
		plan.model = fr.program.ModelNamed(duplicatorName)
	}
	fr.planFormat(plan)
	if plan.symbol == nil {
		name := fr.code.Expr(plan.callee)
		plan.endsSomething = name.Op != ir.OpArrow && name.Op != ir.OpMember || fr.hintsIn(name.Name()).Has(names.HintTeardown)
		plan.cleans = plan.endsSomething && (name.Op == ir.OpArrow || name.Op == ir.OpMember)
	}
	if pointer := fr.code.Expr(plan.callee); plan.symbol == nil && pointer.Op == ir.OpSymbol {
		plan.mayLeave = fr.hintsIn(pointer.Name()).Has(names.HintLeaves)
	}
	if symbol := plan.symbol; symbol != nil && plan.model == nil {
		hints := fr.hintsIn(symbol.Name)
		plan.tearsDown, plan.mayLeave = hints.Has(names.HintDestructor), hints.Has(names.HintLeaves)
		plan.endsSomething, plan.logs = hints.Has(names.HintTeardown), hints.Has(names.HintLogs) && plan.format >= 0
		plan.destroys = hints.Has(names.HintFinal)
		plan.fills = symbol.Function != nil && fr.steers(doubt.CMeasuredFirst) && fr.wasMeasured(plan)
		plan.counts = hints.Has(names.HintDecrement) || len(plan.args) == 2 && fr.code.Expr(plan.args[1]).Op == ir.OpInt && fr.code.Expr(plan.args[1]).Value == -1
		plan.mayRetain, plan.takesKey = hints.Has(names.HintRetains), hints.Has(names.HintSearches)
		if symbol.Function == nil {
			plan.macro, plan.mayRetain = (symbol.Kind == link.Undeclared || e.Flags&ir.FromMacro != 0) && hints.Has(names.HintMacro), hints.Has(names.HintMayRetain)
			plan.mayLeave = plan.mayLeave || plan.macro && plan.format < 0 && !hints.Has(names.HintLogs|names.HintLocks) && !fr.isFollowedUp(plan)
			plan.countsUp = fr.addsReference(plan)
			plan.locks = len(plan.args) == 1 && hints.Has(names.HintLocks) && names.CDeedsIn(symbol.Name.String()).Has(names.DeedLocks|names.DeedUnlocks)
			plan.hint = len(plan.args) == 1 && names.IsBranchHint(symbol.Name.String())
		}
		plan.mayRetain, plan.takesKey = plan.mayRetain && fr.steers(doubt.CNamedRetain), plan.takesKey && fr.steers(doubt.CLookupKey)
	}
	plan.cleans = plan.cleans || plan.tearsDown || plan.model != nil && plan.model.Releases.IsSet() && !plan.model.Acquires.IsSet()
	return plan
}

func (fr *frame) planFormat(plan *callPlan) {
	if plan.model != nil && !plan.model.Format.IsSet() {
		return
	}
	if plan.symbol != nil && plan.symbol.Signature != nil && !plan.symbol.Signature.Variadic {
		return
	}
	for i, arg := range slices.Backward(plan.args) {
		e := fr.code.Expr(fr.code.Uncast(arg))
		if e.Op == ir.OpCall && (e.Value == 1 || e.Value == 2) {
			e = fr.code.Expr(fr.code.Code.List(e)[e.Value-1]) // gettext and dgettext
		}
		if e.Op != ir.OpString {
			continue
		}
		if text := e.Name().String(); strings.Contains(text, "%") {
			plan.format, plan.printed = i, stringConversions(text)<<min(i+1, 63)
			return
		}
	}
}

// stringConversions returns which of a printf format's arguments are read through.
func stringConversions(format string) api.Set {
	var set api.Set
	index := 0
	for {
		_, rest, found := strings.Cut(format, "%")
		end := strings.IndexFunc(rest, func(r rune) bool { return !strings.ContainsRune("#0123456789-+ '.*hlLqjzt", r) })
		if !found || end < 0 {
			return set
		}
		index += strings.Count(rest[:end], "*")
		if rest[end] == 's' && index < 64 {
			set |= 1 << index
		}
		if rest[end] != '%' && rest[end] != 'm' {
			index++
		}
		format = rest[end+1:]
	}
}

// mayPoint reports whether an argument can be a pointer.
func (fr *frame) mayPoint(c *call, index int) bool {
	return fr.terms.IsWritable(c.values[index]) && !link.IsNumber(fr.code.TypeOf(fr.code.Uncast(c.args[index])))
}

// unknownResult takes a call in a condition to give the same answer when it is repeated with the
// same arguments. That can lose a path, where the opposite would make up one.
func (fr *frame) unknownResult(c *call) term.ID {
	if !c.asked || c.symbol == nil {
		return fr.terms.Fresh(term.ExprKey(c.id), 0)
	}
	key := c.symbol.Key
	for _, value := range c.values {
		key = link.Combine(key, ir.Name(fr.terms.Plain(value)))
		if subject := fr.terms.At(fr.terms.TestedValue(value)); c.model == nil && c.symbol.Function == nil {
			subject.Flags |= term.AskedOf
		}
	}
	answer := fr.terms.Intern(term.Node{Kind: term.Fresh, Op: ir.OpCall, Value: int64(key), Operands: term.Operands{B: term.ID(fr.lap)}})
	fr.terms.At(answer).Atoms = ir.Atom(c.symbol.Key)
	if c.model != nil && !slices.ContainsFunc(c.values, func(value term.ID) bool { return fr.terms.Is(value, term.OfGlobal) }) {
		fr.terms.At(answer).Flags |= term.NoGlobal
	}
	return answer
}

func (fr *frame) finish(s *state.State, c *call, result term.ID) {
	if t := fr.terms.At(result); c.counts && (t.Kind == term.Fresh || t.Kind == term.Load || t.Kind == term.Offset) {
		t.Flags |= term.Count
	} else if c.forks && t.Kind == term.Fresh {
		t.Flags |= term.Forked
	}
	fr.keepFailure(s, c, result)
	fr.noteCall(s, c, result)
	s.Temporaries = append(s.Temporaries, state.Temporary{Expr: int32(c.id), Value: result})
}

// wasMeasured reports whether the previous call of the same function differs in passing null for a buffer of bytes.
func (fr *frame) wasMeasured(plan *callPlan) bool {
	const nearby = 256 // expressions
	buffer := slices.IndexFunc(plan.symbol.Function.Params, func(t ir.Type) bool {
		t = fr.program.Expand(plan.symbol.Function.Unit, t)
		return link.Depth(t) == 1 && !t.Const && (t.Kind == ir.Void || link.IsNumber(t.Inner()))
	})
	if buffer < 0 || buffer >= len(plan.args)-1 || fr.code.Expr(fr.code.Uncast(plan.args[buffer])).Op == ir.OpInt {
		return false
	}
	for id := plan.id - 1; id > max(0, plan.id-nearby); id-- {
		if e := fr.code.Expr(id); e.Op == ir.OpCall && int(e.Value) == len(plan.args) && fr.code.Symbol(fr.code.Callee(e)) == plan.symbol {
			earlier := fr.code.Code.List(e)
			return fr.code.Expr(fr.code.Uncast(earlier[buffer])).Op == ir.OpInt && slices.EqualFunc(earlier[:buffer], plan.args[:buffer], fr.code.SameExpr)
		}
	}
	return false
}
