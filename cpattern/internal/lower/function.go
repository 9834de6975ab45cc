package lower

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// noBlock stands for the place after a jump, and for a missing target.
const noBlock ir.BlockID = -1

// function is the state of lowering one body. Its slices are reused.
type function struct {
	lines      []int64 // the values of __LINE__ so far
	inFunction bool
	name       lex.Sym
	paramCount int
	pool       ir.Code
	locals     []ir.Local
	statements []ir.ExprID
	blocks     []ir.Block
	started    []ir.BlockID // in the order of the source
	current    ir.BlockID

	bindings   lex.Table[binding]
	shadowed   []shadowed
	scope      int32
	scopeCount int32
	typedefs   map[ir.Name]ir.Type
	cleanups   *cleanup
	guard      *cond.Formula // the #if arms around this point

	breakTo, continueTo target
	cases               *[]switchCase
	labels              map[lex.Sym][]label
	gotos               []pendingGoto
	seen                ir.Table[bool]
}

// binding is what a name means in a scope.
type binding struct {
	local int32 // its index plus 1, or 0 for what is not a local
	scope int32
}

type shadowed struct {
	name lex.Sym
	was  binding
}

func (f *function) leaveFunction() {
	f.bindings.Clear()
	if f.typedefs == nil {
		f.typedefs, f.labels = map[ir.Name]ir.Type{}, map[lex.Sym][]label{}
	}
	clear(f.typedefs)
	f.inFunction, f.name, f.paramCount = false, 0, 0
}

func (l *Lowerer) startFunction() {
	l.pool = ir.Code{Exprs: append(l.pool.Exprs[:0], ir.Expr{}), Args: l.pool.Args[:0], Types: l.pool.Types[:0]}
	l.code, l.inFunction, l.unevaluated = &l.pool, true, false
	l.locals, l.statements, l.blocks, l.started = l.locals[:0], l.statements[:0], l.blocks[:0], l.started[:0]
	l.shadowed, l.scope, l.scopeCount, l.cleanups, l.guard = l.shadowed[:0], 1, 1, nil, cond.True
	l.breakTo, l.continueTo, l.cases, l.gotos = target{block: noBlock}, target{block: noBlock}, nil, l.gotos[:0]
	clear(l.labels)
	l.current, l.lines = noBlock, l.lines[:0]
	l.start(l.newBlock())
}

func (l *Lowerer) finishFunction(closingBrace ir.Span) (*ir.Body, []ir.Name) {
	l.exit(ir.Block{Exit: ir.Return, Span: closingBrace})
	l.resolveGotos()
	body := &ir.Body{Locals: keep(&l.kept.Locals, l.locals)}
	body.Code = ir.Code{Exprs: keep(&l.kept.Exprs, l.pool.Exprs), Args: keep(&l.kept.Args, l.pool.Args), Types: keep(&l.kept.Types, l.pool.Types)}
	body.Statements, body.Blocks = l.simplify()
	var storage [64]ir.Name
	symbols := storage[:0]
	for i := range body.Exprs {
		if e := &body.Exprs[i]; e.Op == ir.OpSymbol {
			if _, seen := l.seen.Get(e.Name()); !seen {
				l.seen.Set(e.Name(), true)
				symbols = append(symbols, e.Name())
			}
		}
	}
	l.seen.Clear()
	return body, clone(symbols)
}

// lineNumber stands in for a value of __LINE__, so that a function's code is the same wherever it is in its file.
func (f *function) lineNumber(line int64) int64 {
	const first = 1000
	for i, known := range slices.Backward(f.lines) {
		if known == line {
			return first + int64(i)
		}
	}
	f.lines = append(f.lines, line)
	return first + int64(len(f.lines)) - 1
}

func (f *function) bind(name lex.Sym, local int32) {
	if name > 0 && f.inFunction {
		f.shadowed = append(f.shadowed, shadowed{name, f.bindings.Get(name)})
		f.bindings.Set(name, binding{local, f.scope})
	}
}

// hide makes a name mean a symbol again.
func (f *function) hide(name lex.Sym) { f.bind(name, 0) }

func (f *function) addLocal(name lex.Sym, local ir.Local) int {
	local.Name = name.Name()
	f.locals = append(f.locals, local)
	f.bind(name, int32(len(f.locals)))
	return len(f.locals) - 1
}

// declareLocal adds a variable. One that each arm of an #if declares is a single local.
func (f *function) declareLocal(name lex.Sym, local ir.Local) int {
	b := f.bindings.Get(name)
	if b.local == 0 || b.scope != f.scope {
		return f.addLocal(name, local)
	}
	if earlier := &f.locals[b.local-1]; earlier.Type != local.Type {
		earlier.Type = ir.Type{}
	}
	return int(b.local - 1)
}

// openScope is what to go back to at the end of a scope.
type openScope struct {
	shadowed int
	outer    int32
	cleanups *cleanup
}

func (f *function) enterScope() openScope {
	s := openScope{len(f.shadowed), f.scope, f.cleanups}
	f.scopeCount++
	f.scope = f.scopeCount
	return s
}

func (l *Lowerer) leaveScope(s openScope, at lex.Token) {
	l.runCleanups(l.cleanups, s.cleanups, l.tokenSpan(at))
	for i := len(l.shadowed) - 1; i >= s.shadowed; i-- {
		l.bindings.Set(l.shadowed[i].name, l.shadowed[i].was)
	}
	l.shadowed, l.scope, l.cleanups = l.shadowed[:s.shadowed], s.outer, s.cleanups
}

func (f *function) newBlock() ir.BlockID {
	f.blocks = append(f.blocks, ir.Block{Exit: ir.Stop})
	return ir.BlockID(len(f.blocks) - 1)
}

// start goes on in block b, falling into it from the current one.
func (f *function) start(b ir.BlockID) {
	f.jump(b)
	f.started = append(f.started, b)
	f.resume(b)
}

// resume goes on in a block that already has its place in the order.
func (f *function) resume(b ir.BlockID) {
	f.current, f.blocks[b].First = b, int32(len(f.statements))
}

// exit ends the current block.
func (f *function) exit(how ir.Block) {
	if f.current != noBlock {
		how.First, how.End = f.blocks[f.current].First, int32(len(f.statements))
		f.blocks[f.current], f.current = how, noBlock
	}
}

func (f *function) jump(to ir.BlockID) { f.exit(ir.Block{Exit: ir.Jump, Then: to}) }

// emit adds a statement, unless it cannot be reached.
func (f *function) emit(statement ir.ExprID) {
	if f.current != noBlock {
		f.statements = append(f.statements, statement)
	}
}
