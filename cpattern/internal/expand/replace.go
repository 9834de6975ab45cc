package expand

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// placemarker stands for an empty operand of ##.
const placemarker = lex.FirstFreeKind

var symVaOpt = lex.Intern("__VA_OPT__")

// invocation is one use of a macro.
type invocation struct {
	macro   *index.Macro
	site    lex.Token   // has the position of the whole use
	written []lex.Token // from `(` to `)`
	bounds  []int32     // the tokens of written that delimit arguments

	expanded []lex.Token // the arguments expanded so far, end to end
	ranges   []expandedRange
}

type expandedRange struct{ param, start, end int32 }

func (u *invocation) matchesParameters() bool {
	count, wanted := len(u.bounds)-1, int(u.macro.Params)
	return count == wanted || wanted == 0 && len(u.written) == 2 || u.macro.Variadic && count == wanted-1
}

func (u *invocation) argument(param int) []lex.Token {
	if param+1 >= len(u.bounds) {
		return nil
	}
	return u.written[u.bounds[param]+1 : u.bounds[param+1]]
}

// locate gives a token of the macro's body the position of the use.
func (u *invocation) locate(t lex.Token) lex.Token {
	t.Start, t.End, t.File = u.site.Start, u.site.End, u.site.File
	return t
}

// replace returns the macro's body with its parameters replaced, ready for rescanning.
func (x *Expander) replace(u *invocation) (tokens []lex.Token, trailing lex.Flags) {
	u.expanded = x.buffer()
	all := x.substitute(x.buffer(), u.macro.Body, u)
	x.recycle(u.expanded)
	if len(all) > 0 {
		all[0].Flags &^= lex.SpaceBefore
	}
	// A placemarker goes, but the space before it stays, as a later # may show.
	tokens = all[:0]
	for _, t := range all {
		if t.Flags |= trailing; t.Kind == placemarker {
			trailing = t.Flags & lex.SpaceBefore
		} else {
			tokens, trailing = append(tokens, t), 0
		}
	}
	return tokens, trailing
}

func (x *Expander) substitute(out, body []lex.Token, u *invocation) []lex.Token {
	x.spendOnUse(len(body) + 1)
	first := len(out)
	for i := 0; i < len(body); {
		pasted := body[i].Sym == lex.Paste && len(out) > first && i+1 < len(body)
		if pasted {
			i++
		}
		start, leader := len(out), body[i]
		if pasted && out[start-1].Sym == lex.Comma && u.macro.Variadic && leader.Sym == lex.IndexSym(int(u.macro.Params)-1) {
			out, i = x.elideComma(out, u), i+1
			continue
		}
		out, i = x.operand(out, body, i, pasted, u)
		if len(out) == start {
			out = append(out, lex.Token{Traits: lex.Traits{Kind: placemarker}})
		}
		out[start].Flags = out[start].Flags&^lex.SpaceBefore | leader.Flags&lex.SpaceBefore
		if pasted {
			out = x.paste(out, start, u)
		}
	}
	return out
}

// elideComma handles GNU's `, ## __VA_ARGS__`, whose comma goes when the argument is left out.
func (x *Expander) elideComma(out []lex.Token, u *invocation) []lex.Token {
	params := int(u.macro.Params)
	argument := u.argument(params - 1)
	// GCC keeps the comma before an argument that is there but empty. That never compiles, but is rare.
	if len(u.bounds) <= params || params == 1 && len(argument) == 0 {
		out[len(out)-1] = lex.Token{Traits: lex.Traits{Kind: placemarker}}
		return out
	}
	x.spendOnUse(len(argument))
	start := len(out)
	if out = append(out, argument...); len(argument) > 0 {
		// The argument keeps the spacing that it was written with, as a later # may show.
		if out[start].Flags |= lex.SpaceBefore; out[start].Has(lex.Unspaced) {
			out[start].Flags &^= lex.SpaceBefore
		}
	}
	return out
}

// operand appends what the body has at i, and returns the index after it.
func (x *Expander) operand(out, body []lex.Token, i int, pasted bool, u *invocation) ([]lex.Token, int) {
	t := body[i]
	switch {
	case t.Kind == lex.Param:
		argument := u.argument(t.Index())
		if !pasted && (i+1 == len(body) || body[i+1].Sym != lex.Paste) {
			argument = x.expandedArgument(u, t.Index())
		}
		x.spendOnUse(len(argument))
		return append(out, argument...), i + 1
	case t.Sym == lex.Hash && u.macro.FunctionLike && i+1 < len(body) && (body[i+1].Kind == lex.Param || body[i+1].Sym == symVaOpt):
		start := len(out)
		out, i = x.operand(out, body, i+1, true, u)
		text := append(spell([]byte{'"'}, out[start:], true), '"')
		x.spendOnUse(len(text))
		t.Kind, t.Sym, t.Flags = lex.String, x.lexer.Intern(text), t.Flags|lex.Unspaced
		return append(out[:start], u.locate(t)), i
	case t.Sym == symVaOpt && u.macro.Variadic:
		if end := closingParen(body, i+1); end > 0 {
			if rest := x.expandedArgument(u, int(u.macro.Params)-1); len(rest) > 0 && rest[0].Kind != placemarker {
				out = x.substitute(out, body[i+2:end], u)
			}
			return out, end + 1
		}
	}
	return append(out, u.locate(t)), i + 1
}

// closingParen returns the index of the match of the parenthesis at open, or 0.
func closingParen(tokens []lex.Token, open int) int {
	depth := 0
	for i := open; i < len(tokens) && tokens[open].Sym == lex.LParen; i++ {
		switch tokens[i].Sym {
		case lex.LParen:
			depth++
		case lex.RParen:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return 0
}

func (x *Expander) expandedArgument(u *invocation, param int) []lex.Token {
	argument := u.argument(param)
	if !slices.ContainsFunc(argument, func(t lex.Token) bool { return x.macros.mayExpand(t.Sym) }) {
		return argument
	}
	for _, r := range u.ranges {
		if int(r.param) == param {
			return u.expanded[r.start:r.end]
		}
	}
	argument[0].Flags &^= lex.SpaceBefore // that space is no part of the argument
	start := len(u.expanded)
	if u.expanded = x.expandAlone(u.expanded, argument); x.leftover != 0 {
		u.expanded = append(u.expanded, lex.Token{Traits: lex.Traits{Kind: placemarker, Flags: x.leftover}})
	}
	u.ranges = append(u.ranges, expandedRange{int32(param), int32(start), int32(len(u.expanded))})
	return u.expanded[start:]
}

// paste joins the token at right to the one before it. Two that make no token stay apart.
func (x *Expander) paste(out []lex.Token, right int, u *invocation) []lex.Token {
	a, b := &out[right-1], out[right]
	switch {
	case b.Kind == placemarker:
	case a.Kind == placemarker:
		b.Flags = b.Flags&^lex.SpaceBefore | a.Flags&lex.SpaceBefore
		*a = b
	default:
		text := []byte(a.Sym.String() + b.Sym.String())
		x.spendOnUse(len(text))
		kind, sym, ok := x.lexer.Single(text)
		if !ok {
			return out
		}
		*a = u.locate(lex.Token{Sym: sym, Traits: lex.Traits{Kind: kind, Flags: a.Flags&(lex.SpaceBefore|lex.Unspaced) | lex.FromMacro}})
	}
	return slices.Delete(out, right, right+1)
}

// maxSpelling cuts short a string whose text would exhaust the limit on tokens anyway.
const maxSpelling = MaxUseTokens

// spell appends the text of tokens, as the operator # gives it if escaped.
func spell(text []byte, tokens []lex.Token, escaped bool) []byte {
	start := len(text)
	for _, t := range tokens {
		if t.Kind == placemarker || len(text) > maxSpelling {
			continue
		}
		if t.Has(lex.SpaceBefore) && len(text) > start {
			text = append(text, ' ')
		}
		spelling := t.Sym.String()
		if !escaped || t.Kind != lex.String && t.Kind != lex.Char {
			text = append(text, spelling...)
			continue
		}
		for _, c := range []byte(spelling) {
			if c == '"' || c == '\\' {
				text = append(text, '\\')
			}
			text = append(text, c)
		}
	}
	return text
}
