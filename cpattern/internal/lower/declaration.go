package lower

import (
	"fmt"
	"math"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
	"github.com/teardownlint/teardown/cpattern/internal/parse"
)

// declared is what one declarator says.
type declared struct {
	parse.Name
	node        parse.Node // of the name
	typ         ir.Type
	params      parse.Node // if the name is that of a function
	initializer parse.Node
}

var intType = ir.Type{Kind: ir.Scalar, Base: ir.Intern("int")}

func (l *Lowerer) specifier(n parse.Node) *parse.Specifier {
	t := l.Token(n)
	if n == 0 || t.Kind != parse.TypeToken {
		l.refuse(n)
	}
	return &l.Specifiers[t.Index()]
}

// baseType returns the type that a specifier names, and records the struct or enum that it defines.
func (l *Lowerer) baseType(n parse.Node) ir.Type {
	s := l.specifier(n)
	typ := ir.Type{Kind: s.Kind, Base: s.Base}
	switch body := l.Child(n); {
	case s.Kind == ir.Typedef:
		if local, found := l.typedefs[s.Base]; found {
			typ = local
		}
	case body == 0:
	case s.Kind == ir.Typeof:
		_, operand, _ := l.Parts(l.Child(body))
		if s.OfType {
			typ = l.typeName(l.Child(operand))
		} else {
			typ.Base = ir.Name(l.withoutEvaluating(operand))
		}
	default:
		if typ.Base == 0 {
			l.anonymous++
			typ.Base = ir.Intern(fmt.Sprintf("(anonymous %d in %s)", l.anonymous, l.file.Path))
		}
		if s.Kind == ir.Enum {
			l.enumerators(body)
		} else {
			l.record(body, ir.Record{Name: typ.Base, Union: s.Union})
		}
	}
	typ.Const = typ.Const || s.Const
	return typ
}

func (l *Lowerer) typeName(descriptor parse.Node) ir.Type {
	specifier, declarator, _ := l.Parts(descriptor)
	return l.declarator(declarator, l.baseType(specifier)).typ
}

// portable returns a type that means the same outside the current Code.
func portable(typ ir.Type) ir.Type {
	if typ.Kind == ir.Typeof {
		typ.Kind, typ.Base = ir.UnknownType, 0
	}
	return typ
}

func (l *Lowerer) declarator(n parse.Node, base ir.Type) declared {
	d := declared{typ: base}
	for n != 0 {
		inner, outer, _ := l.Parts(n)
		kind := l.Kind(n)
		if (kind == parse.AbstractArray || kind == parse.AbstractFunction) && (inner == 0 || !l.startTogether(n, inner) || l.Kind(inner) == parse.ParameterList) {
			inner, outer = 0, inner
		}
		switch kind {
		case parse.InitDeclarator:
			d.initializer = outer
		case parse.PointerDeclarator, parse.AbstractPointer:
			d.typ, d.params = d.typ.Derive(ir.Pointer), 0
		case parse.ArrayDeclarator, parse.AbstractArray:
			d.typ, d.params = d.typ.Derive(ir.Array), 0
			if size := l.constant(outer); size.Op == ir.OpInt && size.Value > 0 && size.Value <= math.MaxInt32 {
				d.typ.Length = int32(size.Value)
			}
		case parse.FunctionDeclarator, parse.AbstractFunction:
			d.typ, d.params = d.typ.Derive(ir.Func), outer
		case parse.ParenDeclarator, parse.AbstractParen:
		default:
			t := l.Token(n)
			if t.Kind != parse.NameToken {
				l.refuse(n)
			}
			d.Name, d.node = l.Names[t.Index()], n
			return d
		}
		n = inner
	}
	return d
}

func (l *Lowerer) startTogether(a, b parse.Node) bool {
	firstOfA, _ := l.Range(a)
	firstOfB, _ := l.Range(b)
	return firstOfA == firstOfB
}

// constant returns the value of n as an OpInt, an OpSymbol, or an OpAdd of a symbol
// (in Value) and an integer (in X). It leaves no trace in the code.
func (l *Lowerer) constant(n parse.Node) ir.Expr {
	if n == 0 {
		return ir.Expr{}
	}
	exprs, args := len(l.code.Exprs), len(l.code.Args)
	e := l.code.Exprs[l.withoutCasts(l.withoutEvaluating(n))]
	if e.Op == ir.OpAdd || e.Op == ir.OpSub {
		base, offset := l.code.Exprs[e.X], l.code.Exprs[e.Y]
		if e.Op == ir.OpSub {
			offset.Value = -offset.Value
		}
		e = ir.Expr{}
		if base.Op == ir.OpSymbol && offset.Op == ir.OpInt && offset.Value == int64(int32(offset.Value)) {
			e = ir.Expr{Op: ir.OpAdd, Value: base.Value, X: ir.ExprID(offset.Value)}
		}
	}
	l.code.Exprs, l.code.Args = l.code.Exprs[:exprs], l.code.Args[:args]
	return e
}

func (l *Lowerer) withoutCasts(id ir.ExprID) ir.ExprID {
	for l.code.Exprs[id].Op == ir.OpCast {
		id = l.code.Exprs[id].X
	}
	return id
}

func (l *Lowerer) enumerators(list parse.Node) {
	next := ir.Constant{}
	for n := range l.Children(list) {
		name, value, _ := l.Parts(n)
		if value != 0 {
			switch e := l.constant(value); e.Op {
			case ir.OpInt:
				next = ir.Constant{Offset: e.Value}
			case ir.OpSymbol, ir.OpAdd:
				next = ir.Constant{Base: e.Name(), Offset: int64(e.X)}
			default:
				next = ir.Constant{Unknown: true}
			}
		}
		sym := l.Token(name).Sym
		next.Name = sym.Name()
		l.hide(sym)
		l.file.Constants, l.constantRanks = append(l.file.Constants, next), append(l.constantRanks, l.Likelihood)
		next.Offset++
	}
}

func (l *Lowerer) record(list parse.Node, record ir.Record) {
	for field := range l.Children(list) {
		specifier := l.Child(field)
		base := portable(l.baseType(specifier))
		for n := l.Next(field, specifier); n != 0; n = l.Next(field, n) {
			if d := l.declarator(n, base); d.Sym != 0 || base.Kind == ir.Struct || base.Kind == ir.Typedef {
				if d.BitField {
					d.typ.Length = 1
				}
				record.Fields = append(record.Fields, ir.Field{Name: d.Sym.Name(), Type: d.typ})
			}
		}
	}
	record.Fields = clone(record.Fields)
	blurRivalFields(record.Fields)
	l.file.Records, l.recordRanks = append(l.file.Records, record), append(l.recordRanks, l.Likelihood)
}

// blurRivalFields takes the type from a field that is an array in one arm of an #if, and none in another.
func blurRivalFields(fields []ir.Field) {
	for i, field := range fields {
		if field.Type.Outer() != ir.Array {
			continue
		}
		for j, other := range fields {
			if other.Name == field.Name && other.Type.Outer() != ir.Array {
				fields[i].Type, fields[j].Type = ir.Type{}, ir.Type{}
			}
		}
	}
}

func (l *Lowerer) declaration(n parse.Node) {
	specifier := l.Child(n)
	s, base := l.specifier(specifier), l.baseType(specifier)
	for child := l.Next(n, specifier); child != 0; child = l.Next(n, child) {
		switch d := l.declarator(child, base); {
		case d.Sym == 0:
		case s.Typedef:
			l.typedef(d)
		case d.params != 0 && !l.isParameter(d.Sym):
			l.hide(d.Sym)
			l.file.Prototypes = append(l.file.Prototypes, l.signature(d, false))
			l.prototypeRanks = append(l.prototypeRanks, l.Likelihood)
		case !l.inFunction || s.Extern:
			l.hide(d.Sym)
			l.global(s, d)
		default:
			l.local(s, d)
		}
	}
}

func (l *Lowerer) typedef(d declared) {
	if l.inFunction {
		l.hide(d.Sym)
		l.typedefs[d.Sym.Name()] = d.typ
		return
	}
	l.file.Typedefs = append(l.file.Typedefs, ir.Field{Name: d.Sym.Name(), Type: portable(d.typ)})
	l.typedefRanks = append(l.typedefRanks, l.Likelihood)
}

func (l *Lowerer) global(s *parse.Specifier, d declared) {
	g := ir.Global{Name: d.Sym.Name(), Span: l.span(d.node), Type: portable(d.typ), Static: s.Static, Extern: s.Extern}
	if d.initializer != 0 && !l.inFunction {
		if g.Extern, g.Init = false, l.value(d.initializer); l.Varies {
			// Which value it starts with depends on the configuration.
			if op := l.code.Exprs[l.withoutCasts(g.Init)].Op; op != ir.OpInitList {
				g.Init = l.add(l.at(d.initializer))
			}
		}
	}
	// A number that can never change is as good as an enumerator.
	if start := l.code.Exprs[l.withoutCasts(g.Init)]; s.Static && s.Const && g.Type.Shape == 0 && g.Type.Kind == ir.Scalar && start.Op == ir.OpInt {
		l.file.Constants, l.constantRanks = append(l.file.Constants, ir.Constant{Name: g.Name, Offset: start.Value}), append(l.constantRanks, l.Likelihood)
		return
	}
	l.file.Globals, l.globalRanks = append(l.file.Globals, g), append(l.globalRanks, l.Likelihood)
}

// decayed returns the type that a parameter really has.
func decayed(typ ir.Type) ir.Type {
	switch typ.Outer() {
	case ir.Array:
		return typ.Inner().Derive(ir.Pointer)
	case ir.Func:
		return typ.Derive(ir.Pointer)
	}
	return typ
}

// signature returns that of a function, and for a definition makes its parameters the first locals.
func (l *Lowerer) signature(d declared, defines bool) ir.Signature {
	s := ir.Signature{Name: d.Sym.Name(), Span: l.span(d.node), Attributes: d.Attributes.Attributes, Result: portable(d.typ.Inner())}
	var storage [16]ir.Type
	params := storage[:0]
	for n := range l.Children(d.params) {
		if l.Kind(n) == parse.VariadicParameter {
			s.Variadic = true
			continue
		}
		specifier, declarator, _ := l.Parts(n)
		param := l.declarator(declarator, l.baseType(specifier))
		params = append(params, portable(decayed(param.typ)))
		if defines {
			l.addLocal(param.Sym, ir.Local{Span: l.span(param.node), Type: decayed(param.typ), ArrayParam: param.typ.Outer() == ir.Array})
		}
	}
	s.Params = clone(params)
	return s
}

func (l *Lowerer) definition(n parse.Node) {
	specifier, declarator, body := l.Parts(n)
	l.startFunction()
	d := l.declarator(declarator, l.baseType(specifier))
	if d.params == 0 || d.Sym == 0 || l.Kind(body) != parse.Compound {
		l.refuse(n)
	}
	extent := l.First
	extent.Start, extent.End = widen(extent.Start, extent.End, extent.File, &l.Last)
	fn := &ir.Function{
		Signature: l.signature(d, true), Extent: l.tokenSpan(extent),
		Foreign: l.Likelihood <= cond.Unlikely, Conditional: l.Likelihood.Open(),
	}
	for _, param := range l.OldParams {
		l.addLocal(param.Sym, ir.Local{Span: l.tokenSpan(param), Type: intType})
	}
	l.name, l.paramCount = d.Sym, len(l.locals)
	l.statement(body)
	fn.Body, fn.Symbols = l.finishFunction(l.tokenSpan(l.LastToken(body)))
	for i := range l.OldParams {
		fn.Params = append(fn.Params, portable(l.locals[i].Type))
	}
	l.file.Functions, l.functionRanks = append(l.file.Functions, fn), append(l.functionRanks, l.Likelihood)
}

func (l *Lowerer) local(s *parse.Specifier, d declared) {
	if l.isParameter(d.Sym) { // its declaration in the K&R style
		param := &l.locals[l.bindings.Get(d.Sym).local-1]
		param.Type, param.ArrayParam = decayed(d.typ), d.typ.Outer() == ir.Array
		return
	}
	index := l.declareLocal(d.Sym, ir.Local{Span: l.span(d.node), Type: d.typ, Static: s.Static})
	if s.Static {
		return
	}
	declare := l.at(d.node)
	if d.initializer != 0 {
		declare.Y = l.value(d.initializer)
		if whole := l.span(d.initializer); whole.File == declare.Span.File {
			declare.Span.Start, declare.Span.End = min(declare.Span.Start, whole.Start), max(declare.Span.End, whole.End)
		}
		if s.Inferred {
			l.locals[index].Type = ir.Type{Kind: ir.Typeof, Base: ir.Name(declare.Y)}
		}
	}
	variable := l.at(d.node)
	variable.Op, variable.X = ir.OpLocal, ir.ExprID(index)
	declare.Op, declare.X = ir.OpDeclare, ir.ExprID(index)
	l.emit(l.add(declare))
	if d.Cleanup != 0 {
		l.cleanups = &cleanup{outer: l.cleanups, depth: l.cleanups.count() + 1, function: d.Cleanup, variable: variable, guard: l.guard}
	}
}

func (l *Lowerer) isParameter(name lex.Sym) bool {
	b := l.bindings.Get(name)
	return b.local > 0 && int(b.local) <= l.paramCount && b.scope == l.scope
}
