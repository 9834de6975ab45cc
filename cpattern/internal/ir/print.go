package ir

import (
	"fmt"
	"io"
	"strings"
)

// Print writes a file in a form like C, for tests and debugging.
func Print(w io.Writer, file *Draft) {
	p := printer{code: &file.Initializers}
	for _, c := range file.Constants {
		fmt.Fprintf(w, "enum %s = %s\n", c.Name, constantText(c))
	}
	for _, r := range file.Records {
		fmt.Fprintf(w, "%s %s {%s}\n", pick(r.Union, "union", "struct"), r.Name, joined(r.Fields, ", ", p.field))
	}
	for _, t := range file.Typedefs {
		fmt.Fprintf(w, "typedef %s\n", p.field(t))
	}
	for _, g := range file.Globals {
		fmt.Fprintf(w, "%s%svar %s%s\n", pick(g.Static, "static ", ""), pick(g.Extern, "extern ", ""),
			p.field(Field{g.Name, g.Type}), pick(g.Init != 0, " = "+p.expr(g.Init), ""))
	}
	for _, s := range file.Prototypes {
		fmt.Fprintln(w, p.signature(s, joined(s.Params, ", ", p.typ)))
	}
	for _, f := range file.Functions {
		PrintFunction(w, f)
	}
}

// PrintFunction writes one function, as Print does.
func PrintFunction(w io.Writer, f *Function) {
	body := f.Load()
	p := printer{&body.Code, body.Locals}
	params := joined(body.Locals[:len(f.Params)], ", ", func(l Local) string { return p.field(Field{l.Name, l.Type}) })
	fmt.Fprintf(w, "%s%s%s\n", pick(f.Foreign, "foreign ", ""), pick(f.Conditional, "conditional ", ""), p.signature(f.Signature, params))
	for id, b := range body.Blocks {
		statements := joined(body.Statements[b.First:b.End], "", func(s ExprID) string { return p.expr(s) + "; " })
		fmt.Fprintf(w, "  %d: %s%s\n", id, statements, p.exit(b))
	}
}

type printer struct {
	code   *Code
	locals []Local
}

func pick(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

func joined[T any](items []T, separator string, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, separator)
}

func constantText(c Constant) string {
	if c.Unknown {
		return "?"
	}
	return pick(c.Base != 0, c.Base.String()+" + ", "") + fmt.Sprint(c.Offset)
}

func (p printer) signature(s Signature, params string) string {
	priority := pick(s.Priority != 0, fmt.Sprintf("(%d) ", s.Priority), " ")
	return pick(s.Static, "static ", "") + pick(s.Inline, "inline ", "") + pick(s.Weak, "weak ", "") +
		pick(s.NoReturn, "noreturn ", "") + pick(s.Constructor, "constructor"+priority, "") +
		pick(s.Destructor, "destructor"+priority, "") + pick(s.Deallocator != 0, "malloc("+s.Deallocator.String()+") ", "") +
		fmt.Sprintf("func %s(%s%s) %s", s.Name, params, pick(s.Variadic, ", ...", ""), p.typ(s.Result))
}

func (p printer) field(f Field) string {
	return pick(f.Name != 0, f.Name.String(), "_") + " " + p.typ(f.Type)
}

// typ writes the derivations first, as Go does.
func (p printer) typ(t Type) string {
	switch t.Outer() {
	case Pointer:
		return "*" + p.typ(t.Inner())
	case Array:
		return "[" + pick(t.Length != 0, fmt.Sprint(t.Length), "") + "]" + p.typ(t.Inner())
	case Func:
		return "func() " + p.typ(t.Inner())
	}
	if t.Kind == Typeof {
		return "typeof(" + p.expr(ExprID(t.Base)) + ")"
	}
	keywords := [...]string{UnknownType: "?", Void: "void", Struct: "struct ", Enum: "enum "}
	return pick(t.Const, "const ", "") + keywords[t.Kind] + t.Base.String()
}

func (p printer) exit(b Block) string {
	switch b.Exit {
	case Jump:
		return fmt.Sprintf("jump %d", b.Then)
	case Goto:
		return fmt.Sprintf("goto %s %d", b.Label, b.Then)
	case Branch:
		return fmt.Sprintf("if %s then %d else %d", p.expr(b.Value), b.Then, b.Else)
	case Return:
		return "return" + pick(b.Value != 0, " "+p.expr(b.Value), "")
	}
	return "stop"
}

var operatorTexts = map[Op]string{
	OpDeref: "*", OpAddr: "&", OpNot: "!", OpNeg: "-", OpCompl: "~", OpSizeofExpr: "sizeof ",
	OpAdd: "+", OpSub: "-", OpMul: "*", OpDiv: "/", OpMod: "%", OpShl: "<<", OpShr: ">>", OpAnd: "&", OpOr: "|", OpXor: "^",
	OpEq: "==", OpNe: "!=", OpLt: "<", OpLe: "<=", OpGt: ">", OpGe: ">=", OpAssign: "=",
}

func (p printer) local(index ExprID) string {
	return pick(p.locals[index].Name != 0, p.locals[index].Name.String(), fmt.Sprintf("t%d", index))
}

// operand is expr, in parentheses unless it binds as tightly as a postfix operator.
func (p printer) operand(id ExprID) string {
	switch op := p.code.Exprs[id].Op; {
	case op <= OpIndex, op == OpCall, op == OpInitList, op == OpSizeofType, op == OpOffsetof:
		return p.expr(id)
	}
	return "(" + p.expr(id) + ")"
}

func (p printer) expr(id ExprID) string {
	switch e := &p.code.Exprs[id]; e.Op {
	case OpUnknown:
		return "?"
	case OpInt:
		return fmt.Sprint(e.Value)
	case OpString:
		return fmt.Sprintf("%q", e.Name())
	case OpLocal:
		return p.local(e.X)
	case OpSymbol:
		return "@" + e.Name().String()
	case OpConfig:
		return fmt.Sprintf("#%04x", uint16(e.Value))
	case OpMember:
		return p.operand(e.X) + "." + e.Name().String()
	case OpArrow:
		return p.operand(e.X) + "->" + e.Name().String()
	case OpIndex:
		return p.operand(e.X) + "[" + p.expr(e.Y) + "]"
	case OpCast:
		return "(" + p.typ(p.code.Types[e.Y]) + ")" + p.operand(e.X)
	case OpCall:
		return p.operand(e.X) + "(" + joined(p.code.List(e), ", ", p.expr) + ")"
	case OpAssign:
		return p.expr(e.X) + " = " + p.expr(e.Y)
	case OpUpdate:
		return p.expr(e.X) + " " + operatorTexts[Op(e.Value)] + "= " + p.expr(e.Y)
	case OpPostfix:
		return p.operand(e.X) + pick(e.Value > 0, "++", "--")
	case OpDeclare:
		return "var " + p.local(e.X) + " " + p.typ(p.locals[e.X].Type) + pick(e.Y != 0, " = "+p.expr(e.Y), "")
	case OpInitList:
		return "{" + joined(p.code.List(e), ", ", p.expr) + "}"
	case OpInitItem:
		return pick(e.Value != 0, "."+e.Name().String()+" = ", "") + pick(e.Y != 0, "["+p.expr(e.Y)+"] = ", "") + p.expr(e.X)
	case OpSizeofType:
		return "sizeof(" + p.typ(p.code.Types[e.Y]) + ")"
	case OpOffsetof:
		return "offsetof(" + p.typ(p.code.Types[e.Y]) + ", " + p.expr(e.X) + ")"
	case OpDeref, OpAddr, OpNot, OpNeg, OpCompl, OpSizeofExpr:
		return operatorTexts[e.Op] + p.operand(e.X)
	default:
		return p.operand(e.X) + " " + operatorTexts[e.Op] + " " + p.operand(e.Y)
	}
}

// Spell writes one expression in a form like C.
func Spell(code *Code, locals []Local, id ExprID) string { return printer{code, locals}.expr(id) }
