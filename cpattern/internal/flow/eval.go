package flow

import (
	"math"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/names"
)

// evaluator gives the values of expressions, and makes their stores.
type evaluator struct {
	*frame
	scheduler *scheduler
	tracker   *tracker

	// cleaning says that the expression is an operand of a release.
	cleaning bool
}

var rowName = ir.Intern("row")

// eval returns the value of an expression whose calls runCalls has already made.
func (ev *evaluator) eval(s *state.State, id ir.ExprID) term.ID {
	switch e := ev.code.Expr(id); e.Op {
	case ir.OpInt:
		return ev.terms.Constant(e.Value)
	case ir.OpString:
		return ev.terms.Intern(term.Node{Kind: term.String, Value: e.Value})
	case ir.OpConfig:
		return ev.terms.Intern(term.Node{Kind: term.Symbol, Op: ir.OpConfig, Value: e.Value})
	case ir.OpSymbol:
		return ev.evalSymbol(s, id)
	case ir.OpLocal, ir.OpMember, ir.OpArrow, ir.OpIndex, ir.OpDeref:
		return ev.read(s, id)
	case ir.OpAddr:
		address := ev.address(s, e.X)
		if ev.code.TypeOf(e.X).Outer() == ir.Pointer {
			ev.scheduler.noteFilled(e.X, address)
		}
		// A loop that points at an element has an array, though the first element's address is the array's own.
		if array := ev.terms.ObjectOf(address); ev.code.Expr(e.X).Op == ir.OpIndex && len(ev.graph.Loops) > 0 && ev.code.Expr(ev.code.Expr(e.X).Y).Op != ir.OpInt && ev.terms.At(array).FromEntry() {
			if values := s.ValuesOf(array); values == term.AnyValue {
				s.SetFact(array, term.Nonzero)
			}
		}
		return address
	case ir.OpCast:
		return ev.evalCast(s, id)
	case ir.OpCall:
		return s.TemporaryOf(id)
	case ir.OpAssign:
		return ev.assign(s, id)
	case ir.OpUpdate, ir.OpPostfix:
		return ev.update(s, id)
	case ir.OpDeclare:
		ev.declare(s, id)
	case ir.OpInitList:
		for _, item := range ev.code.Code.List(e) {
			ev.noteStore(s, 0, 0, ev.code.Expr(item).X, ev.eval(s, ev.code.Expr(item).X))
		}
	case ir.OpSizeofExpr, ir.OpSizeofType:
		return ev.size(id)
	case ir.OpUnknown, ir.OpOffsetof, ir.OpInitItem:
	case ir.OpNot:
		return ev.terms.Not(ev.eval(s, e.X))
	case ir.OpEq, ir.OpNe:
		x, y := ev.eval(s, e.X), ev.comparand(s, e.Y)
		if n, constant := ev.terms.ConstantOf(y); constant && n == 1 && link.IsBool(ev.code.TypeOf(e.X)) {
			x = ev.terms.Not(ev.terms.Not(x)) // whatever is not false is true
		}
		return ev.terms.Binary(e.Op, x, y)
	case ir.OpNeg, ir.OpCompl:
		return ev.terms.Unary(e.Op, ev.eval(s, e.X))
	default:
		return ev.arithmetic(s, e.Op, e.X, ev.eval(s, e.X), e.Y, ev.eval(s, e.Y))
	}
	return ev.terms.Fresh(term.ExprKey(id), 0)
}

// argument is eval for what a call is given. That may fill a row of an array, which is passed by its address.
func (ev *evaluator) argument(s *state.State, id ir.ExprID) term.ID {
	value := ev.eval(s, id)
	if ev.code.Expr(id).Op == ir.OpIndex && ev.code.TypeOf(id).Outer() == ir.Array {
		ev.scheduler.noteFilled(id, value)
	}
	return value
}

// size returns a positive constant, which is the same for one type, variable or field everywhere.
func (ev *evaluator) size(id ir.ExprID) term.ID {
	key := link.Combine(ev.code.Function.Key, ir.Name(id))
	if t := ev.code.Measured(ev.code.Expr(id)); t.Base != 0 && (t.Outer() != ir.Array || t.Length != 0) {
		key = link.Combine(t.Base, ir.Name(t.Shape)<<32|ir.Name(uint32(t.Length)))
	} else if e := ev.code.Expr(id); e.Op == ir.OpSizeofExpr {
		if slot, named := ev.code.Holder(e.X); named && ev.code.Expr(e.X).Op != ir.OpIndex {
			key = link.Combine(slot.Record, slot.Name)
		}
	}
	return ev.terms.Intern(term.Node{Kind: term.Symbol, Op: ir.OpSizeofType, Value: int64(key)})
}

func (ev *evaluator) evalSymbol(s *state.State, id ir.ExprID) term.ID {
	symbol := ev.code.Symbol(id)
	switch {
	case symbol.Kind == link.Constant:
		return ev.terms.Constant(symbol.Value)
	case symbol.Kind == link.Callable:
		return ev.terms.Intern(term.Node{Kind: term.Function, Value: int64(symbol.Key)})
	case symbol.Name == ir.Errno:
		// Outside a condition, errno is read to report a failure.
		errno := ev.terms.Fresh(term.ExprKey(id), 0)
		if s.SetFact(errno, term.Positive); ev.inCondition {
			s.SetFact(errno, term.NonNegative)
		}
		return errno
	case symbol.Kind == link.Undeclared && ev.hintsIn(symbol.Name).Has(names.HintMacro):
		if value, single := ev.terms.MacroValues(symbol.Name).Single(); single {
			return ev.terms.Constant(value)
		}
		return ev.terms.Intern(term.Node{Kind: term.Symbol, Value: int64(symbol.Name)})
	}
	return ev.read(s, id)
}

// comparand evaluates what a value is compared with. There, an undeclared name with a library's capitals is one of its constants.
func (ev *evaluator) comparand(s *state.State, id ir.ExprID) term.ID {
	if symbol := ev.code.Symbol(id); symbol != nil && symbol.Kind == link.Undeclared && ev.hintsIn(symbol.Name).Has(names.HintPrefixed) {
		return ev.terms.Intern(term.Node{Kind: term.Symbol, Value: int64(symbol.Name)})
	}
	return ev.eval(s, id)
}

func (ev *evaluator) read(s *state.State, id ir.ExprID) term.ID {
	address := ev.address(s, id)
	if outer := ev.code.TypeOf(id).Outer(); outer == ir.Array || outer == ir.Func {
		return address
	}
	ev.touch(s, id, address)
	return s.Load(address)
}

// touch checks an access to the memory that the expression names.
func (ev *evaluator) touch(s *state.State, id ir.ExprID, address term.ID) {
	if kind := ev.terms.At(ev.terms.At(address).Object).Kind; kind == term.Local || kind == term.Global {
		return
	}
	pointer := id
	for e := ev.code.Expr(pointer); e.Op == ir.OpMember || e.Op == ir.OpIndex && ev.code.TypeOf(e.X).Outer() == ir.Array; e = ev.code.Expr(pointer) {
		pointer = e.X
	}
	if e := ev.code.Expr(pointer); e.Op == ir.OpArrow || e.Op == ir.OpDeref || e.Op == ir.OpIndex {
		pointer = e.X
	}
	ev.tracker.use(s, &access{Access: life.Access{Kind: life.Dereference, Teardown: ev.cleaning}, target: address, site: trace.Site{Expr: id, Subject: pointer}})
	object, variable := ev.terms.ObjectOf(address), ev.code.Expr(pointer)
	switch values := s.ValuesOf(object); {
	case values.IsZero():
		s.Dead = true
	case !values.Has(0) || ev.terms.KindOf(object) == term.Param:
	case ev.terms.Is(object, term.Acquired), variable.Op == ir.OpLocal && s.Cell(term.LocalAddress(variable.X)) == object &&
		(term.LocalAddress(variable.X) == ev.status || ev.graph.IsTestedAfter(ev.current, variable.X)):
		s.SetFact(object, values.Without(0)) // or the program would have ended here
	}
}

func (ev *evaluator) address(s *state.State, id ir.ExprID) term.ID {
	switch e := ev.code.Expr(id); e.Op {
	case ir.OpLocal:
		if local := &ev.code.Locals[e.X]; local.Static {
			return ev.terms.Intern(term.Node{Kind: term.Global, Value: int64(link.Combine(ev.code.Function.Key, local.Name))})
		}
		return term.LocalAddress(e.X)
	case ir.OpSymbol:
		if symbol := ev.code.Symbol(id); symbol.Kind != link.Callable {
			return ev.terms.Intern(term.Node{Kind: term.Global, Value: int64(symbol.Key)})
		}
	case ir.OpMember:
		return ev.member(ev.address(s, e.X), id)
	case ir.OpArrow:
		return ev.member(ev.eval(s, e.X), id)
	case ir.OpDeref:
		return ev.eval(s, e.X)
	case ir.OpIndex:
		array := ev.eval(s, e.X)
		if ev.terms.Is(array, term.ZeroFill) && ev.code.TypeOf(e.X).Kind == ir.UnknownType {
			array = ev.address(s, e.X) // a member of a record that is out of sight, and zeroed, is indexed only if it is an array
		}
		ev.terms.At(array).Flags |= term.Indexed
		element := ev.terms.Element(array, ev.eval(s, e.Y))
		if ev.code.TypeOf(id).Outer() == ir.Array {
			return ev.terms.Field(element, rowName) // or the indexes of the two dimensions would be added up
		}
		return element
	case ir.OpCast:
		if ev.code.Expr(e.X).Op != ir.OpInitList {
			return ev.address(s, e.X)
		}
	default:
	}
	return ev.eval(s, id)
}

func (ev *evaluator) member(base term.ID, id ir.ExprID) term.ID {
	name := ev.code.Expr(id).Name()
	address := ev.terms.Field(base, name)
	if t := ev.terms.At(address); t.Kind == term.Field && t.A == base && t.Slot.Name == 0 {
		t.Slot = link.Slot{Record: ev.code.Owner(id).Base, Name: name}
		if ev.code.IsLaterMember(id) {
			t.Flags |= term.NotFirst
		}
		if ev.code.IsOverlaid(id) {
			t.Flags |= term.Overlaid
		}
	}
	return address
}

// evalCast follows container_of, and casts between a record and its first member.
func (ev *evaluator) evalCast(s *state.State, id ir.ExprID) term.ID {
	e := ev.code.Expr(id)
	if inner := ev.code.Expr(ev.code.Uncast(e.X)); inner.Op == ir.OpSub {
		if designator := ev.designator(ev.code.Uncast(inner.Y)); designator != 0 {
			return ev.containerOf(ev.eval(s, ev.code.Uncast(inner.X)), designator)
		}
	}
	value := ev.eval(s, e.X)
	to := ev.code.Written(e)
	if link.IsBool(to) {
		return ev.terms.Not(ev.terms.Not(value))
	}
	if ev.setsSignBit(value) && link.IsNumber(to) && !link.IsUnsigned(to) && ev.program.Size(ev.code.Unit, to) == 4 {
		return ev.asNegative(s, id, value)
	}
	if to.Kind != ir.Struct || link.Depth(to) != 1 || ev.terms.At(value).Kind == term.Const {
		return value
	}
	from := link.Pointee(ev.code.TypeOf(ev.code.Uncast(e.X)))
	if link.Same(from, to.Inner()) {
		return value
	}
	if from.Kind != ir.Struct {
		return ev.terms.Enclosing(value, to.Base)
	}
	for i, name := range ev.program.BasePath(ev.code.Unit, from, to.Inner()) {
		value = ev.terms.Field(value, name)
		// So that code which is given the base as a pointer to void finds the whole record again.
		if t := ev.terms.At(value); i == 0 && t.Kind == term.Field && t.Slot.Name == 0 && ir.Name(t.Value) == name {
			t.Slot = link.Slot{Record: from.Base, Name: name}
		}
	}
	path := ev.program.BasePath(ev.code.Unit, to.Inner(), from)
	for i := range path {
		value = ev.terms.Container(value, path[len(path)-1-i])
	}
	return value
}

// designator returns the member whose offset the expression is: by offsetof, or as &((T *)0)->member.
func (ev *evaluator) designator(id ir.ExprID) ir.ExprID {
	e := ev.code.Expr(id)
	if e.Op == ir.OpSub && ev.code.Expr(ev.code.Uncast(e.Y)).Op == ir.OpInt {
		e = ev.code.Expr(ev.code.Uncast(e.X))
	}
	if e.Op == ir.OpOffsetof {
		return e.X
	}
	base := ev.code.Operand(e)
	for base.Op == ir.OpMember || base.Op == ir.OpIndex {
		base = ev.code.Expr(base.X)
	}
	if e.Op == ir.OpAddr && base.Op == ir.OpArrow && ev.code.Expr(ev.code.Uncast(base.X)).Op == ir.OpInt {
		return e.X
	}
	return 0
}

func (ev *evaluator) containerOf(member term.ID, designator ir.ExprID) term.ID {
	for step := ev.code.Expr(designator); step.Op >= ir.OpMember && step.Op <= ir.OpIndex; step = ev.code.Expr(step.X) {
		if step.Op != ir.OpIndex {
			member = ev.terms.Container(member, step.Name())
		}
	}
	return member
}

func (ev *evaluator) arithmetic(s *state.State, op ir.Op, left ir.ExprID, x term.ID, right ir.ExprID, y term.ID) term.ID {
	switch op {
	case ir.OpAdd, ir.OpSub:
		if link.IsAddress(ev.code.TypeOf(left)) && !link.IsAddress(ev.code.TypeOf(right)) && ev.terms.IsWritable(x) {
			if op == ir.OpSub {
				y = ev.terms.Unary(ir.OpNeg, y)
			}
			if link.Pointee(ev.code.TypeOf(left)).Kind != ir.Struct {
				s.BlurBlank(x) // bytes of it may be written under another name
			}
			return ev.terms.Element(x, y)
		}
		if t := ev.terms.At(x); op == ir.OpAdd && t.Kind == term.Fresh && t.Flags == term.Internal && link.IsUnsigned(ev.code.TypeOf(left)) && ev.terms.KindOf(y) == term.Const {
			ev.assumeUnsigned(s, x)
		}
	case ir.OpLt, ir.OpLe, ir.OpGt, ir.OpGe:
		if negative := ev.comparesWithErrorCodes(op, left, x, y); negative != 0 {
			return negative
		}
		if ev.comparesUnsigned(left, right) {
			x = ev.asUnsigned(s, left, x)
		}
		if ev.comparesUnsigned(right, left) {
			ev.assumeUnsigned(s, y)
		}
	default:
	}
	return ev.terms.Binary(op, x, y)
}

// comparesUnsigned takes a member of a record that is out of sight for unsigned, if what it is compared with is.
func (ev *evaluator) comparesUnsigned(operand, other ir.ExprID) bool {
	if op := ev.code.Expr(operand).Op; (op == ir.OpMember || op == ir.OpArrow) && ev.code.TypeOf(operand).Kind == ir.UnknownType {
		operand = other
	}
	return link.IsUnsigned(ev.code.TypeOf(operand))
}

// lowestErrorCode is the least that a pointer can encode.
const lowestErrorCode = -4096

// comparesWithErrorCodes reads `(unsigned long)p >= (unsigned long)-4095` as a test of the sign. It returns 0 for any other comparison.
func (ev *evaluator) comparesWithErrorCodes(op ir.Op, left ir.ExprID, x, y term.ID) term.ID {
	if bound, constant := ev.terms.ConstantOf(y); !constant || bound < lowestErrorCode || bound >= term.FirstSmall || !link.IsUnsigned(ev.code.TypeOf(left)) {
		return 0
	}
	if op == ir.OpGt || op == ir.OpGe {
		return ev.terms.Binary(ir.OpLt, x, ev.terms.Constant(0))
	}
	return ev.terms.Binary(ir.OpGe, x, ev.terms.Constant(0))
}

// asUnsigned returns the largest number for a variable that has been counted down past 0.
func (ev *evaluator) asUnsigned(s *state.State, operand ir.ExprID, value term.ID) term.ID {
	if ev.code.Expr(operand).Op == ir.OpLocal && s.ValuesOf(value) == term.Exactly(-1) {
		return ev.terms.Constant(math.MaxInt64)
	}
	ev.assumeUnsigned(s, value)
	return value
}

func (ev *evaluator) assumeUnsigned(s *state.State, value term.ID) {
	if s.ValuesOf(value).High >= 0 {
		s.Assume(value, term.NonNegative)
	}
}

func (ev *evaluator) assign(s *state.State, id ir.ExprID) term.ID {
	e := ev.code.Expr(id)
	value := ev.eval(s, e.Y)
	address := ev.address(s, e.X)
	ev.touch(s, e.X, address)
	if ev.code.Expr(ev.code.Uncast(e.Y)).Op == ir.OpInitList {
		ev.initialize(s, address, ev.code.TypeOf(e.X), ev.code.Uncast(e.Y), trace.Site{Expr: id})
		return value
	}
	ev.scheduler.noteFilled(e.X, address)
	if ev.terms.KindOf(address) == term.Local && ev.code.Expr(ev.code.Uncast(e.Y)).Op != ir.OpLocal {
		ev.scheduler.noteReload(s, value)
	}
	to := ev.code.TypeOf(e.X)
	if to.Kind == ir.Struct && to.Shape == 0 {
		s.BlurBlank(address)
	}
	if len(s.Marks) > 0 && ev.terms.KindOf(address) == term.Param && to.Outer() == ir.Pointer {
		ev.raise(s, event.Event{Kind: event.Output, Value: value, Site: trace.Site{Expr: id, Subject: e.Y}})
	}
	if ev.terms.KindOf(value) == term.Symbol && ev.terms.Is(address, term.HasMembers) {
		value = ev.terms.Fresh(term.ExprKey(id), 0) // a macro that fills a record
	}
	ev.noteStore(s, e.X, address, e.Y, value)
	stored := ev.assigned(value, to, trace.Site{Expr: id, Subject: e.X})
	s.Store(address, stored)
	ev.copyByValue(s, address, to, e.Y)
	// Whoever is given the record may fill in an out-parameter that is kept there.
	if ev.terms.KindOf(value) == term.Param && link.Depth(to) > 1 && ev.terms.KindOf(address) == term.Field && ev.terms.Is(ev.terms.ObjectOf(address), term.Acquired) {
		s.Overwrite(value, ev.terms.Forgotten(value))
	}
	// A variable that is put in the place of what was released is meant to replace it, even where we take it for null.
	if ev.terms.Is(s.Cell(address), term.Cleared) && !ev.terms.Is(stored, term.Cleared) && ev.code.Expr(ev.code.Uncast(e.Y)).Op == ir.OpLocal {
		s.SetCell(address, stored)
	}
	return value
}

// assigned returns the value as it is stored in a variable of that type.
func (ev *evaluator) assigned(value term.ID, to ir.Type, at trace.Site) term.ID {
	switch t := ev.terms.At(value); {
	case (t.Is(term.Unset) || t.Kind == term.Const) && to.Kind == ir.Struct && to.Shape == 0:
		return ev.terms.Forgotten(value) // a record can be set member by member
	case t.Kind == term.Load && t.Path != 0 && to.Kind == ir.Struct && to.Shape == 0:
		return ev.terms.Fresh(term.KeyOf(value), 0) // a global record is a template, whose members no two copies own
	case t.Node == term.Node{Kind: term.Const} && !link.IsNumber(to):
		return ev.terms.NullFrom(ev.space.Site(at), 0)
	case t.Kind == term.Field && to.Kind == ir.Struct && link.Depth(to) == 1:
		return ev.terms.Enclosing(value, to.Base)
	case t.Kind == term.Load && isRecordPointer(to):
		t.Flags |= term.ToRecord
	}
	return value
}

func isRecordPointer(t ir.Type) bool { return t.Kind == ir.Struct && link.Depth(t) == 1 && !t.Const }

func (ev *evaluator) update(s *state.State, id ir.ExprID) term.ID {
	e := ev.code.Expr(id)
	op, right, step := ir.OpAdd, ir.ExprID(0), ev.terms.Constant(e.Value)
	if e.Op == ir.OpUpdate {
		op, right, step = ir.Op(e.Value), e.Y, ev.eval(s, e.Y)
	}
	address := ev.address(s, e.X)
	ev.touch(s, e.X, address)
	old := s.Load(address)
	value := ev.arithmetic(s, op, e.X, old, right, step)
	s.Store(address, value)
	if m := s.Mark(old); m != nil && m.Resource == life.Descriptor && ev.steers(doubt.CDescriptorSweep) {
		m.Certainty = life.Perhaps // a sweep over all numbers
	}
	if op != ir.OpOr && op != ir.OpAnd {
		steps := s.ValuesOf(step)
		rises, falls := op == ir.OpAdd && steps.Low >= 0, op == ir.OpAdd && steps.High < 0 || op == ir.OpSub && steps.Low >= 0
		ev.scheduler.noteCounter(address, rises, falls)
		if falls && !ev.graph.InLoop(ev.current) {
			ev.noteDecrement(address)
		}
	}
	if e.Op == ir.OpPostfix {
		return old
	}
	return value
}

func (ev *evaluator) declare(s *state.State, id ir.ExprID) {
	e := ev.code.Expr(id)
	address, at := term.LocalAddress(e.X), trace.Site{Local: int32(e.X) + 1}
	switch t := ev.code.Expand(ev.code.Locals[e.X].Type); {
	case e.Y == 0:
		s.Erase(address, false)
	case ev.code.Expr(e.Y).Op == ir.OpInitList:
		ev.initialize(s, address, t, e.Y, at)
	case t.Outer() == ir.Array:
		s.Overwrite(address, ev.terms.Fresh(term.ExprKey(id), 0))
	default:
		value := ev.eval(s, e.Y)
		ev.noteStore(s, 0, address, e.Y, value)
		s.Store(address, ev.assigned(value, t, at))
		ev.copyByValue(s, address, t, e.Y)
	}
}

// initialize runs an initializer list, which zeroes all that it does not name.
func (ev *evaluator) initialize(s *state.State, address term.ID, t ir.Type, list ir.ExprID, at trace.Site) {
	s.Overwrite(address, ev.terms.NullFrom(ev.space.Site(at), term.ZeroFill))
	items := ev.code.Code.List(ev.code.Expr(list))
	tracked := len(items) <= ev.space.Limits.InitItems
	position := int64(-1)
	ev.code.Items(t, list, func(field ir.Name, itemType ir.Type, value ir.ExprID) {
		position++
		var place term.ID
		switch {
		case !tracked:
		case field != 0:
			place = ev.terms.Field(address, field)
		case t.Outer() == ir.Array && ev.code.Expr(items[position]).Y == 0:
			place = ev.terms.Element(address, ev.terms.Constant(position))
		}
		if place != 0 && ev.code.Expr(value).Op == ir.OpInitList {
			ev.initialize(s, place, itemType, value, at)
		} else if result := ev.eval(s, value); place != 0 {
			ev.noteStore(s, 0, place, value, result)
			s.Store(place, ev.assigned(result, itemType, at))
		} else if !ev.terms.IsNull(result) {
			ev.noteStore(s, 0, 0, value, result)
			tracked = false
			s.BlurBlank(address)
		}
	})
}
