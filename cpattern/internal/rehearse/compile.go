package rehearse

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/cfg"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/names"
)

// compiler writes scripts, and reuses its memory for the next.
type compiler struct {
	link.Scope
	body  ir.Body
	graph cfg.Graph
	out   script

	position   int32
	dominators []int32 // the immediate one of each block
	inMemory   []bool  // the locals whose addresses matter
	latest     []int32 // each local's last definition, as an index+1
	defined    []definition
	moved      []register
}

// definition is an assignment of a local that lives in registers.
type definition struct {
	value           register
	block, previous int32
}

// maxBlocks leaves out generated functions, as a run costs more for each branch that is open.
const maxBlocks = 2000

func (c *compiler) compile(program *link.Program, function *link.Function) *script {
	return c.compileBody(program, function, function.LoadInto(&c.body))
}

func (c *compiler) compileBody(program *link.Program, function *link.Function, body *ir.Body) *script {
	if len(body.Blocks) > maxBlocks {
		return &script{ops: make([]op, 1), blocks: []block{{end: 1, exit: ir.Return}}}
	}
	c.Enter(program, function, body)
	c.graph.Build(&c.Scope, body)
	c.out = script{ops: append(c.out.ops[:0], op{}), blocks: make([]block, len(c.graph.Order))}
	c.position, c.dominators, c.defined = 0, c.dominators[:0], c.defined[:0]
	c.placeLocals()
	for position, id := range c.graph.Order {
		c.position = int32(position)
		c.compileBlock(id)
	}
	c.findJoins()
	c.prune()
	done := c.out
	done.ops = slices.Clone(done.ops)
	return &done
}

func (c *compiler) placeLocals() {
	c.inMemory, c.latest = append(c.inMemory[:0], make([]bool, len(c.Locals))...), append(c.latest[:0], make([]int32, len(c.Locals))...)
	for i := range c.Code.Exprs {
		if e := &c.Code.Exprs[i]; (e.Op == ir.OpAddr || e.Op == ir.OpMember) && c.Expr(e.X).Op == ir.OpLocal {
			c.inMemory[c.Expr(e.X).X] = true
		}
	}
	for i, local := range c.Locals {
		c.inMemory[i] = c.inMemory[i] || local.Static || local.Type.Outer() == ir.Array && !local.ArrayParam
		if i < len(c.Function.Params) {
			c.setLocal(ir.ExprID(i), c.emit(op{code: opParameter, name: ir.Name(i), label: local.Name, record: recordAt(c.Expand(local.Type))}), 0)
		}
	}
}

func (c *compiler) compileBlock(id ir.BlockID) {
	c.findDominator(id)
	for _, statement := range c.graph.Statements(id) {
		c.value(statement)
	}
	from, b := &c.graph.Body.Blocks[id], &c.out.blocks[c.position]
	b.value, b.exit, b.inLoop = c.value(from.Value), from.Exit, c.graph.InLoop(id)
	b.end, b.offset = register(len(c.out.ops)), int(from.Span.Start)
	if c.graph.Aborts(id) {
		b.exit, b.doomed = ir.Stop, true
	}
	if b.doomed {
		return
	}
	next, count := cfg.Successors(from)
	for side, to := range next[:count] {
		b.next[side] = c.graph.Blocks[to].Position
		b.optional = b.optional || c.isIdle(to)
		for loop := range c.graph.Loops {
			b.leaves[side] = b.leaves[side] || c.graph.LoopHolds(loop, id) && !c.graph.LoopHolds(loop, to)
		}
	}
}

// isIdle reports whether a side of a branch is where the sides meet, or does no more than write a message and go on.
func (c *compiler) isIdle(side ir.BlockID) bool {
	return len(c.graph.Predecessors(side)) > 1 || !slices.ContainsFunc(c.graph.Statements(side), func(id ir.ExprID) bool {
		e := c.Expr(c.Uncast(id))
		return e.Op == ir.OpCall && !slices.ContainsFunc(c.Code.List(e), func(arg ir.ExprID) bool { return c.Expr(arg).Op == ir.OpString })
	})
}

func (c *compiler) findDominator(id ir.BlockID) {
	dominator := int32(-1)
	for _, from := range c.graph.Predecessors(id) {
		other := c.graph.Blocks[from].Position
		if other >= c.position {
			continue
		}
		for dominator >= 0 && dominator != other {
			dominator, other = min(dominator, other), c.dominators[max(dominator, other)]
		}
		dominator = other
	}
	c.dominators = append(c.dominators, dominator)
}

// findJoins takes a branch to last until no jump that began under it is on its way.
func (c *compiler) findJoins() {
	blocks := c.out.blocks
	for at := len(blocks) - 1; at >= 0; at-- {
		b := &blocks[at]
		if b.join = max(b.next[0], b.next[1]); b.exit == ir.Return {
			b.join = int32(len(blocks))
		}
		if b.doomed = b.doomed || b.exit != ir.Return && blocks[b.next[0]].doomed && (b.exit != ir.Branch || blocks[b.next[1]].doomed); b.doomed {
			b.join = 0
			continue
		}
		for inner := int32(at) + 1; b.exit == ir.Branch && inner < b.join; {
			b.join = max(b.join, blocks[inner].join)
			if inner++; blocks[inner-1].exit == ir.Branch {
				inner = max(inner, blocks[inner-1].join)
			}
		}
		if b.exit == ir.Branch && min(b.next[0], b.next[1]) <= int32(at) {
			b.join = max(b.join, c.graph.Loops[c.graph.Blocks[c.graph.Order[min(b.next[0], b.next[1])]].Heads-1].Last+1)
		}
	}
}

func (c *compiler) emit(o op) register {
	c.out.ops = append(c.out.ops, o)
	return register(len(c.out.ops) - 1)
}

func (c *compiler) constant(value int64) register {
	return c.emit(op{code: opConstant, name: ir.Name(value)})
}

// recordAt returns the record that a type points to, or 0.
func recordAt(t ir.Type) ir.Name {
	if t.Kind == ir.Struct && t.Outer() == ir.Pointer && link.Depth(t) == 1 {
		return t.Base
	}
	return 0
}

func (c *compiler) value(id ir.ExprID) register {
	if id == 0 {
		return 0
	}
	switch e := c.Expr(id); e.Op {
	case ir.OpInt:
		return c.constant(e.Value)
	case ir.OpString, ir.OpSizeofExpr, ir.OpSizeofType, ir.OpUnknown, ir.OpOffsetof:
		return c.emit(op{})
	case ir.OpConfig:
		return c.emit(op{code: opSetting, name: e.Name()})
	case ir.OpSymbol, ir.OpLocal, ir.OpMember, ir.OpArrow, ir.OpIndex, ir.OpDeref:
		return c.read(id)
	case ir.OpAddr:
		return c.address(e.X)
	case ir.OpCast:
		return c.value(e.X)
	case ir.OpCall:
		if result, isAtomic := c.atomicAccess(e); isAtomic {
			return result
		}
		return c.call(id)
	case ir.OpAssign:
		return c.assign(e.X, c.value(e.Y))
	case ir.OpUpdate, ir.OpPostfix:
		return c.update(e)
	case ir.OpDeclare:
		if e.Y != 0 {
			c.setLocal(e.X, c.value(e.Y), id)
		}
		return 0
	default:
		return c.operation(id)
	}
}

// atomicAccess compiles one of the compiler's atomic loads and stores as a plain one.
func (c *compiler) atomicAccess(call *ir.Expr) (register, bool) {
	args := c.Code.List(call)
	if len(args) == 0 || c.Expr(c.Uncast(args[0])).Op != ir.OpAddr {
		return 0, false
	}
	switch name, place := calleeName(&c.Scope, call).String(), c.Expr(c.Uncast(args[0])).X; {
	case slices.Contains(names.CAtomicLoads, name):
		return c.read(place), true
	case slices.Contains(names.CAtomicStores, name) && len(args) > 1:
		return c.assign(place, c.value(args[1])), true
	}
	return 0, false
}

func (c *compiler) operation(id ir.ExprID) register {
	e := c.Expr(id)
	var room [2]register
	operands := room[:0]
	cfg.Operands(c.Code, e, func(operand ir.ExprID) { operands = append(operands, c.value(operand)) })
	operands = append(operands, 0, 0)
	x, y := operands[0], operands[1]
	not := func(truth register) register { return c.emit(op{code: opEquals, a: truth, b: c.constant(0)}) }
	switch {
	case e.Op == ir.OpNot:
		return not(x)
	case e.Op == ir.OpEq:
		return c.emit(op{code: opEquals, a: x, b: y})
	case e.Op == ir.OpNe:
		return not(c.emit(op{code: opEquals, a: x, b: y}))
	case e.Op == ir.OpAnd:
		return c.emit(op{code: opMask, a: x, b: y})
	case e.Op == ir.OpLt:
		return c.emit(op{code: opLess, a: x, b: y})
	case e.Op == ir.OpGt:
		return c.emit(op{code: opLess, a: y, b: x})
	case e.Op == ir.OpSub && (c.Expr(c.Uncast(e.Y)).Op == ir.OpOffsetof || c.Expr(c.Uncast(e.Y)).Op == ir.OpAddr && c.out.ops[y].code == opField):
		return c.emit(op{code: opAround, a: x})
	case (e.Op == ir.OpAdd || e.Op == ir.OpSub) && link.IsAddress(c.TypeOf(e.X)) && !link.IsAddress(c.TypeOf(e.Y)):
		return c.emit(op{code: opInside, a: x, b: y})
	}
	return c.emit(op{code: opCompute, a: x, b: y})
}

func (c *compiler) read(id ir.ExprID) register {
	e := c.Expr(id)
	if e.Op == ir.OpLocal && !c.inMemory[e.X] {
		return c.getLocal(e.X)
	}
	address, t := c.address(id), c.TypeOf(id)
	if code := c.out.ops[address].code; t.Outer() == ir.Array || t.Outer() == ir.Func || e.Op == ir.OpSymbol && code != opGlobal {
		return address
	}
	return c.emit(op{code: opLoad, a: address, record: recordAt(t), expr: id})
}

func (c *compiler) address(id ir.ExprID) register {
	e, record := c.Expr(id), recordAt(c.TypeOf(id).Derive(ir.Pointer))
	switch e.Op {
	case ir.OpLocal:
		return c.localAddress(e.X)
	case ir.OpSymbol:
		switch symbol := c.Symbol(id); symbol.Kind {
		case link.Constant:
			return c.constant(symbol.Value)
		case link.Callable:
			return c.emit(op{code: opFunction, name: symbol.Key})
		case link.Undeclared:
			if names.IsMacroLike(symbol.Name.String()) {
				return c.emit(op{})
			}
			fallthrough
		default:
			return c.emit(op{code: opGlobal, name: symbol.Key, label: symbol.Name, record: record})
		}
	case ir.OpMember:
		return c.emit(op{code: opField, a: c.address(e.X), name: e.Name(), label: c.Owner(id).Base, record: record})
	case ir.OpArrow:
		return c.emit(op{code: opField, a: c.value(e.X), name: e.Name(), label: c.Owner(id).Base, record: record})
	case ir.OpIndex:
		return c.emit(op{code: opInside, a: c.value(e.X), b: c.value(e.Y)})
	case ir.OpDeref:
		return c.value(e.X)
	case ir.OpCast:
		return c.address(e.X)
	default:
		return c.value(id)
	}
}

func (c *compiler) localAddress(index ir.ExprID) register {
	local := &c.Locals[index]
	o := op{code: opLocal, name: c.LocalSlot(index).Name, label: local.Name, record: recordAt(c.Expand(local.Type).Derive(ir.Pointer))}
	if local.Static {
		o.code, o.name = opGlobal, link.Combine(c.Function.Key, local.Name)
	}
	return c.emit(o)
}

func (c *compiler) assign(target ir.ExprID, value register) register {
	if e := c.Expr(target); e.Op == ir.OpLocal {
		c.setLocal(e.X, value, target)
		return value
	}
	address := c.address(target)
	store := op{code: opStore, a: address, b: value, expr: target}
	if t := c.TypeOf(target); link.IsNumber(t) || link.IsBool(t) || t.Kind == ir.UnknownType {
		store.name = ofNumber
	}
	c.emit(store)
	c.out.setsFlag = c.out.setsFlag || c.out.ops[value].code == opConstant && c.out.slotAt(address).Record == 0 && c.out.ops[address].code == opGlobal
	c.noteTrust(address, value)
	return value
}

func (c *compiler) update(e *ir.Expr) register {
	o := op{code: opCompute, a: c.read(e.X)}
	if e.Op == ir.OpUpdate {
		o.b = c.value(e.Y)
	}
	if c.Expr(e.X).Op != ir.OpLocal && (e.Op == ir.OpPostfix && e.Value < 0 || e.Op == ir.OpUpdate && ir.Op(e.Value) == ir.OpSub) {
		o.code = opCount
	}
	return c.assign(e.X, c.emit(o))
}

func (c *compiler) setLocal(local ir.ExprID, value register, at ir.ExprID) {
	if c.inMemory[local] {
		c.emit(op{code: opStore, a: c.localAddress(local), b: value, expr: at})
		return
	}
	if o := &c.out.ops[value]; o.code == opCall && o.label == 0 {
		o.label = c.Locals[local].Name
	}
	c.defined = append(c.defined, definition{value, c.position, c.latest[local]})
	c.latest[local] = int32(len(c.defined))
}

// getLocal joins the definitions back to one that every path here has run.
func (c *compiler) getLocal(local ir.ExprID) (value register) {
	dominator, joined := c.position, false
	for index := c.latest[local]; index != 0; {
		d := c.defined[index-1]
		if joined = value != 0; joined {
			value = c.emit(op{code: opEither, a: value, b: d.value})
		} else {
			value = d.value
		}
		for dominator > d.block {
			dominator = c.dominators[dominator]
		}
		if index = d.previous; dominator == d.block {
			break
		}
	}
	if joined {
		c.setLocal(local, value, 0)
	}
	return value
}

// calleeName returns that of the function or the pointer that a call goes to, or 0.
func calleeName(scope *link.Scope, call *ir.Expr) ir.Name {
	if callee := scope.Expr(scope.Callee(call)); callee.Op == ir.OpSymbol || callee.Op == ir.OpArrow || callee.Op == ir.OpMember {
		return callee.Name()
	}
	return 0
}

func (c *compiler) call(id ir.ExprID) register {
	e := c.Expr(id)
	callee := c.Callee(e)
	k := call{name: calleeName(&c.Scope, e), args: make([]register, e.Value)}
	if symbol := c.Symbol(callee); symbol != nil && symbol.Kind != link.Variable {
		k.symbol = symbol.Given(len(k.args))
		if symbol.NoReturn || symbol.Model != nil && symbol.Model.NoReturn {
			c.out.blocks[c.position].doomed = true
		}
	} else {
		k.pointer = c.value(callee)
		k.slot, _ = c.Holder(callee)
	}
	for i, arg := range c.Code.List(e) {
		k.args[i] = c.value(arg)
	}
	c.out.calls = append(c.out.calls, k)
	result := c.emit(op{code: opCall, b: register(len(c.out.calls) - 1), record: recordAt(c.TypeOf(id)), expr: id})
	if len(k.args) > 1 {
		c.noteTrust(k.args[0], result)
	}
	return result
}

// noteTrust is for a place that is given the result of a call, or is its first argument.
func (c *compiler) noteTrust(place, value register) {
	ops := c.out.ops
	for ops[value].code == opEither {
		value = ops[value].a
	}
	slot := c.out.slotAt(place)
	if ops[value].code != opCall || slot.Name == 0 {
		return
	}
	args := c.out.calls[ops[value].b].args
	for i, arg := range args {
		if ops[arg].code == opFunction {
			c.out.trusts = append(c.out.trusts, trust{slot, ops[arg].name, i > 0 && ops[place].code == opField && c.starts(args[i-1], &ops[place])})
		}
	}
}

// starts reports whether a pointer is to the record of a member, or to what that begins with.
func (c *compiler) starts(pointer register, member *op) bool {
	o := &c.out.ops[pointer]
	if o.code != opField || o.label != member.label {
		return pointer == member.a
	}
	first, _ := c.Program.Member(c.Unit, c.Program.Record(c.Unit, ir.Type{Kind: ir.Struct, Base: o.label}), o.name)
	return first.First
}
