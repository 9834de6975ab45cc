package flow

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/names"
)

var errnoName, rowName = ir.Hash("errno"), ir.Intern("row")

// eval returns the value of an expression whose calls runCalls has already made.
func (a *Analyzer) eval(s *state, id ir.ExprID) TermID {
	switch e := a.Expr(id); e.Op {
	case ir.OpInt:
		return a.constant(e.Value)
	case ir.OpString:
		return a.intern(Node{Kind: kindString, Value: e.Value})
	case ir.OpConfig:
		return a.intern(Node{Kind: kindSymbol, Op: ir.OpConfig, Value: e.Value})
	case ir.OpSymbol:
		return a.evalSymbol(s, id)
	case ir.OpLocal, ir.OpMember, ir.OpArrow, ir.OpIndex, ir.OpDeref:
		return a.read(s, id)
	case ir.OpAddr:
		return a.address(s, e.X)
	case ir.OpCast:
		return a.evalCast(s, id)
	case ir.OpCall:
		return s.resultOf(id)
	case ir.OpAssign:
		return a.assign(s, id)
	case ir.OpUpdate, ir.OpPostfix:
		return a.update(s, id)
	case ir.OpDeclare:
		a.declare(s, id)
	case ir.OpInitList:
		for _, item := range a.Code.List(e) {
			a.eval(s, a.Expr(item).X)
		}
	case ir.OpSizeofExpr, ir.OpSizeofType:
		size := a.fresh(exprKey(id), 0)
		s.setFact(size, positive)
		return size
	case ir.OpUnknown, ir.OpOffsetof, ir.OpInitItem:
	case ir.OpNot:
		return a.not(a.eval(s, e.X))
	case ir.OpNeg, ir.OpCompl:
		return a.unary(e.Op, a.eval(s, e.X))
	default:
		return a.arithmetic(s, e.Op, e.X, a.eval(s, e.X), e.Y, a.eval(s, e.Y))
	}
	return a.fresh(exprKey(id), 0)
}

func (s *state) resultOf(call ir.ExprID) TermID {
	for _, c := range s.calls {
		if c.call == int32(call) {
			return c.value
		}
	}
	return 0
}

func (a *Analyzer) evalSymbol(s *state, id ir.ExprID) TermID {
	symbol := a.Symbol(id)
	switch {
	case symbol.Kind == link.Constant:
		return a.constant(symbol.Value)
	case symbol.Kind == link.Callable:
		return a.intern(Node{Kind: kindFunction, Value: int64(symbol.Key)})
	case symbol.Name == errnoName:
		// Outside a condition, errno is read to report a failure.
		errno := a.fresh(exprKey(id), 0)
		if s.setFact(errno, positive); a.inCondition {
			s.setFact(errno, nonNegative)
		}
		return errno
	case symbol.Kind == link.Undeclared && a.hintsIn(symbol.Name).Has(names.HintMacro):
		if value, single := a.macroValues(symbol.Name).single(); single {
			return a.constant(value)
		}
		return a.intern(Node{Kind: kindSymbol, Value: int64(symbol.Name)})
	}
	return a.read(s, id)
}

func (a *Analyzer) read(s *state, id ir.ExprID) TermID {
	address := a.address(s, id)
	if outer := a.TypeOf(id).Outer(); outer == ir.Array || outer == ir.Func {
		return address
	}
	a.touch(s, id, address)
	return a.load(s, address)
}

// touch checks an access to the memory that the expression names.
func (a *Analyzer) touch(s *state, id ir.ExprID, address TermID) {
	if kind := a.term(a.term(address).object).Kind; kind == kindLocal || kind == kindGlobal {
		return
	}
	pointer := id
	for e := a.Expr(pointer); e.Op == ir.OpMember || e.Op == ir.OpIndex && a.TypeOf(e.X).Outer() == ir.Array; e = a.Expr(pointer) {
		pointer = e.X
	}
	if e := a.Expr(pointer); e.Op == ir.OpArrow || e.Op == ir.OpDeref || e.Op == ir.OpIndex {
		pointer = e.X
	}
	a.check(s, &access{Access: Access{Kind: dereference}, target: address, site: site{expr: id, subject: pointer}})
	if a.valuesOf(s, a.term(address).object).isZero() {
		s.dead = true
	}
}

func (a *Analyzer) address(s *state, id ir.ExprID) TermID {
	switch e := a.Expr(id); e.Op {
	case ir.OpLocal:
		if local := &a.Locals[e.X]; local.Static {
			return a.intern(Node{Kind: kindGlobal, Value: int64(link.Combine(a.Function.Key, local.Name))})
		}
		return localAddress(e.X)
	case ir.OpSymbol:
		if symbol := a.Symbol(id); symbol.Kind != link.Callable {
			return a.intern(Node{Kind: kindGlobal, Value: int64(symbol.Key)})
		}
	case ir.OpMember:
		return a.member(a.address(s, e.X), id)
	case ir.OpArrow:
		return a.member(a.eval(s, e.X), id)
	case ir.OpDeref:
		return a.eval(s, e.X)
	case ir.OpIndex:
		array := a.eval(s, e.X)
		a.term(array).flags |= flagIndexed
		element := a.element(array, a.eval(s, e.Y))
		if a.TypeOf(id).Outer() == ir.Array {
			return a.field(element, rowName) // or the indexes of the two dimensions would be added up
		}
		return element
	case ir.OpCast:
		if a.Expr(e.X).Op != ir.OpInitList {
			return a.address(s, e.X)
		}
	default:
	}
	return a.eval(s, id)
}

func (a *Analyzer) member(base TermID, id ir.ExprID) TermID {
	name := a.Expr(id).Name()
	address := a.field(base, name)
	if t := a.term(address); t.Kind == kindField && t.A == base && t.slot.Name == 0 {
		t.slot = link.Slot{Record: a.Owner(id).Base, Name: name}
		if a.IsLaterMember(id) {
			t.flags |= flagNotFirst
		}
		if a.IsOverlaid(id) {
			t.flags |= flagOverlaid
		}
	}
	return address
}

// evalCast follows container_of, and casts between a record and its first member.
func (a *Analyzer) evalCast(s *state, id ir.ExprID) TermID {
	e := a.Expr(id)
	if inner := a.Expr(a.Uncast(e.X)); inner.Op == ir.OpSub {
		if designator := a.designator(a.Uncast(inner.Y)); designator != 0 {
			return a.containerOf(a.eval(s, a.Uncast(inner.X)), designator)
		}
	}
	value := a.eval(s, e.X)
	to := a.Written(e)
	if link.IsBool(to) {
		return a.not(a.not(value))
	}
	if to.Kind != ir.Struct || link.Depth(to) != 1 || a.term(value).Kind == kindConst {
		return value
	}
	from := link.Pointee(a.TypeOf(a.Uncast(e.X)))
	if link.Same(from, to.Inner()) {
		return value
	}
	if from.Kind != ir.Struct {
		return a.enclosing(value, to.Base)
	}
	for _, name := range a.program.BasePath(a.Unit, from, to.Inner()) {
		value = a.field(value, name)
	}
	path := a.program.BasePath(a.Unit, to.Inner(), from)
	for i := range path {
		value = a.container(value, path[len(path)-1-i])
	}
	return value
}

// enclosing returns the record of the given type that starts at the address, or else the address.
func (a *Analyzer) enclosing(address TermID, record ir.Name) TermID {
	for t := a.term(address); t.Kind == kindField && !t.is(flagNotFirst) && record != 0; t = a.term(t.A) {
		if t.slot.Record == record {
			return t.A
		}
	}
	return address
}

// designator returns the member whose offset the expression is: by offsetof, or as &((T *)0)->member.
func (a *Analyzer) designator(id ir.ExprID) ir.ExprID {
	e := a.Expr(id)
	if e.Op == ir.OpSub && a.Expr(a.Uncast(e.Y)).Op == ir.OpInt {
		e = a.Expr(a.Uncast(e.X))
	}
	if e.Op == ir.OpOffsetof {
		return e.X
	}
	base := a.Operand(e)
	for base.Op == ir.OpMember || base.Op == ir.OpIndex {
		base = a.Expr(base.X)
	}
	if e.Op == ir.OpAddr && base.Op == ir.OpArrow && a.Expr(a.Uncast(base.X)).Op == ir.OpInt {
		return e.X
	}
	return 0
}

func (a *Analyzer) containerOf(member TermID, designator ir.ExprID) TermID {
	for step := a.Expr(designator); step.Op >= ir.OpMember && step.Op <= ir.OpIndex; step = a.Expr(step.X) {
		if step.Op != ir.OpIndex {
			member = a.container(member, step.Name())
		}
	}
	return member
}

func (a *Analyzer) arithmetic(s *state, op ir.Op, left ir.ExprID, x TermID, right ir.ExprID, y TermID) TermID {
	switch op {
	case ir.OpAdd, ir.OpSub:
		if link.IsAddress(a.TypeOf(left)) && !link.IsAddress(a.TypeOf(right)) && a.isWritable(x) {
			if op == ir.OpSub {
				y = a.unary(ir.OpNeg, y)
			}
			if link.Pointee(a.TypeOf(left)).Kind != ir.Struct {
				a.blurBlank(s, x) // bytes of it may be written under another name
			}
			return a.element(x, y)
		}
	case ir.OpLt, ir.OpLe, ir.OpGt, ir.OpGe:
		if link.IsUnsigned(a.TypeOf(left)) {
			a.assumeUnsigned(s, x)
		}
		if link.IsUnsigned(a.TypeOf(right)) {
			a.assumeUnsigned(s, y)
		}
	default:
	}
	return a.binary(op, x, y)
}

func (a *Analyzer) assumeUnsigned(s *state, value TermID) {
	if a.valuesOf(s, value).High >= 0 {
		a.assume(s, value, nonNegative)
	}
}

func (a *Analyzer) assign(s *state, id ir.ExprID) TermID {
	e := a.Expr(id)
	value := a.eval(s, e.Y)
	address := a.address(s, e.X)
	a.touch(s, e.X, address)
	if a.Expr(a.Uncast(e.Y)).Op == ir.OpInitList {
		a.initialize(s, address, a.TypeOf(e.X), a.Uncast(e.Y), site{expr: id})
		return value
	}
	to := a.TypeOf(e.X)
	if to.Kind == ir.Struct && to.Shape == 0 {
		a.blurBlank(s, address)
	}
	a.store(s, address, a.assigned(value, to, site{expr: id, subject: e.X}))
	return value
}

// assigned returns the value as it is stored in a variable of that type.
func (a *Analyzer) assigned(value TermID, to ir.Type, at site) TermID {
	switch t := a.term(value); {
	case (t.is(flagUnset) || t.Kind == kindConst) && to.Kind == ir.Struct && to.Shape == 0:
		return a.forgotten(value) // a record can be set member by member
	case t.Node == Node{Kind: kindConst} && !link.IsNumber(to):
		return a.nullFrom(a.site(at), 0)
	case t.Kind == kindField && to.Kind == ir.Struct && link.Depth(to) == 1:
		return a.enclosing(value, to.Base)
	}
	return value
}

func (a *Analyzer) update(s *state, id ir.ExprID) TermID {
	e := a.Expr(id)
	op, right, step := ir.OpAdd, ir.ExprID(0), a.constant(e.Value)
	if e.Op == ir.OpUpdate {
		op, right, step = ir.Op(e.Value), e.Y, a.eval(s, e.Y)
	}
	address := a.address(s, e.X)
	a.touch(s, e.X, address)
	old := a.load(s, address)
	value := a.arithmetic(s, op, e.X, old, right, step)
	a.store(s, address, value)
	if m := s.mark(old); m != nil && m.resource == Descriptor {
		m.certainty = perhaps // a sweep over all numbers
	}
	if op != ir.OpOr && op != ir.OpAnd {
		steps := a.valuesOf(s, step)
		rises, falls := op == ir.OpAdd && steps.Low >= 0, op == ir.OpAdd && steps.High < 0 || op == ir.OpSub && steps.Low >= 0
		a.noteCounter(address, rises, falls)
	}
	if e.Op == ir.OpPostfix {
		return old
	}
	return value
}

func (a *Analyzer) declare(s *state, id ir.ExprID) {
	e := a.Expr(id)
	address, at := localAddress(e.X), site{local: int32(e.X) + 1}
	switch t := a.Expand(a.Locals[e.X].Type); {
	case e.Y == 0:
		a.erase(s, address, false)
	case a.Expr(e.Y).Op == ir.OpInitList:
		a.initialize(s, address, t, e.Y, at)
	case t.Outer() == ir.Array:
		a.overwrite(s, address, a.fresh(exprKey(id), 0))
	default:
		a.store(s, address, a.assigned(a.eval(s, e.Y), t, at))
	}
}

// initialize runs an initializer list, which zeroes all that it does not name.
func (a *Analyzer) initialize(s *state, address TermID, t ir.Type, list ir.ExprID, at site) {
	a.overwrite(s, address, a.nullFrom(a.site(at), flagZeroFill))
	items := a.Code.List(a.Expr(list))
	tracked := len(items) <= maxInitItems
	position := int64(-1)
	a.Items(t, list, func(field ir.Name, itemType ir.Type, value ir.ExprID) {
		position++
		var place TermID
		switch {
		case !tracked:
		case field != 0:
			place = a.field(address, field)
		case t.Outer() == ir.Array && a.Expr(items[position]).Y == 0:
			place = a.element(address, a.constant(position))
		}
		if place != 0 && a.Expr(value).Op == ir.OpInitList {
			a.initialize(s, place, itemType, value, at)
		} else if result := a.eval(s, value); place != 0 {
			a.store(s, place, a.assigned(result, itemType, at))
		} else if !a.isNull(result) {
			tracked = false
			a.blurBlank(s, address)
		}
	})
}
