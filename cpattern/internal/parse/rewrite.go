package parse

import (
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// role is what a name has been declared as.
type role uint8

const (
	undeclared role = iota
	typeRole
	globalRole // a variable, a function or an enumerator
	localRole
)

type shadowed struct {
	name lex.Sym
	was  role
}

// rewriter writes a declaration in the normal form that Tree describes. It follows scopes, because
// only they tell a type from a variable, and guesses from spelling and layout what unknown macros are.
type rewriter struct {
	Tree
	text               []byte
	tokenAt            []uint32 // for each byte of text
	leafStart, leafEnd int      // in text, of the last name used as a value
	parts              []part   // the whole text comes first

	in       []lex.Token
	partners []int32
	oldStyle bool
	pieces   []piece // the memory of all heads

	names       lex.Table[role] // lasts for the unit
	shadowed    []shadowed
	inFunction  bool
	localLabels [][2]lex.Sym // each with its unique name
	labelCount  int
	nest        int // of statements
}

func (w *rewriter) rewrite(read *reading) {
	w.reset()
	w.closeScope(0)
	w.Configs = append(w.Configs, read.configs...)
	w.text, w.tokenAt, w.localLabels = w.text[:0], w.tokenAt[:0], w.localLabels[:0]
	w.in, w.partners, w.oldStyle = read.tokens, read.partners, read.oldStyle
	w.inFunction, w.labelCount, w.nest, w.leafEnd = false, 0, 0, -1
	w.parts, w.pieces = w.parts[:0], w.pieces[:0]
	whole := w.openPart(asWhole)
	for i, t := range w.in {
		if t.Kind == lex.Invalid {
			w.unexpected(i)
		}
	}
	start := w.skipAttributes(0, nil)
	if c := w.class(start); c == asmWord || c == assertionWord {
		w.leaveOut(start, len(w.in))
	} else if end := w.declaration(0, len(w.in), atFileScope); end < len(w.in) {
		w.unexpected(end)
	}
	w.closePart(whole)
}

// leaveOut is for tokens that say nothing of use. If a semicolon is missing they run on into a function, which must not go with them.
func (w *rewriter) leaveOut(i, end int) {
	for ; i < end; i = w.after(i) {
		if w.sym(i) == lex.LBrace && w.sym(i-1) == lex.RParen && isIdentifier(w.at(w.partner(i-1)-1)) {
			w.unexpected(i)
		}
	}
}

// at returns the input token at i, or an End token past either end.
func (w *rewriter) at(i int) lex.Token {
	if uint(i) < uint(len(w.in)) {
		return w.in[i]
	}
	return lex.Token{}
}

func (w *rewriter) sym(i int) lex.Sym { return w.at(i).Sym }
func (w *rewriter) class(i int) class { return classOf(w.at(i)) }
func (w *rewriter) partner(i int) int { return int(w.partners[i]) }

func isOpener(s lex.Sym) bool { return s == lex.LParen || s == lex.LBracket || s == lex.LBrace }

// after returns the index after the token at i or, if that opens brackets, after those.
func (w *rewriter) after(i int) int {
	if isOpener(w.sym(i)) {
		return w.partner(i) + 1
	}
	return i + 1
}

// find returns the index of the first sym outside brackets, or end.
func (w *rewriter) find(i, end int, sym lex.Sym) int {
	for i < end && w.in[i].Sym != sym {
		i = w.after(i)
	}
	return min(i, end)
}

func (w *rewriter) expect(i int, sym lex.Sym) {
	if w.sym(i) != sym {
		w.unexpected(i)
	}
}

func (w *rewriter) unexpected(i int) {
	t := w.in[min(i, len(w.in)-1)]
	reason := syntaxError
	if isExplained(t) {
		reason = t.Sym.String()
	}
	panic(Error{t, reason})
}

// write adds a token, which the grammar sees as text.
func (w *rewriter) write(t lex.Token, text string) {
	index := uint32(len(w.Tokens))
	if index >= MaxFunctionTokens {
		panic(Error{w.in[0], tooManyTokens})
	}
	w.Tokens = append(w.Tokens, t)
	w.text = append(w.text, text...)
	if t.Sym < lex.LParen || t.Sym > lex.Semicolon { // else it might join the next token
		w.text = append(w.text, ' ')
	}
	for len(w.tokenAt) < len(w.text) {
		w.tokenAt = append(w.tokenAt, index)
	}
}

// copy writes the token at i as it is, and returns the next index.
func (w *rewriter) copy(i int) int {
	w.write(w.in[i], w.in[i].Sym.String())
	return i + 1
}

// made returns a token at the position of the one at i.
func (w *rewriter) made(i int, kind lex.Kind, sym lex.Sym) lex.Token {
	t := w.in[min(i, len(w.in)-1)]
	t.Kind, t.Sym = kind, sym
	return t
}

// insert writes punctuators or keywords at the position of the token at i.
func (w *rewriter) insert(i int, syms ...lex.Sym) {
	for _, sym := range syms {
		w.write(w.made(i, lex.Punct, sym), sym.String())
	}
}

// spanning returns the token at first, stretched over those up to last.
func (w *rewriter) spanning(first, last int) lex.Token {
	t := w.in[first]
	if other := w.in[last]; other.File == t.File {
		t.Start, t.End, t.Flags = min(t.Start, other.Start), max(t.End, other.End), t.Flags|other.Flags&lex.FromMacro
	}
	return t
}

// unknown writes a value that stands for the tokens from first to last.
func (w *rewriter) unknown(first, last int) {
	t := w.spanning(first, last)
	t.Kind, t.Sym = UnknownToken, 0
	w.write(t, operandText)
}

func (w *rewriter) declare(name lex.Sym, as role) {
	if name <= 0 {
		return
	}
	if w.inFunction {
		w.shadowed = append(w.shadowed, shadowed{name, w.names.Get(name)})
	}
	w.names.Set(name, as)
}

func (w *rewriter) closeScope(mark int) {
	for i := len(w.shadowed) - 1; i >= mark; i-- {
		w.names.Set(w.shadowed[i].name, w.shadowed[i].was)
	}
	w.shadowed = w.shadowed[:mark]
}

func (w *rewriter) isVariable(i int) bool { return w.names.Get(w.sym(i)) >= globalRole }

// isType reports whether the token at i is known to be the name of a type.
func (w *rewriter) isType(i int) bool {
	t := w.at(i)
	if as := w.names.Get(t.Sym); as != undeclared || t.Kind != lex.Word {
		return as == typeRole
	}
	return t.Has(lex.TypeName) || systemTypes.Get(t.Sym) || strings.HasSuffix(t.Sym.String(), "_t")
}

// spelling returns the text of the tokens from i up to end.
func (w *rewriter) spelling(i, end int) string {
	const longest = 16
	var text strings.Builder
	for _, t := range w.in[i:min(end, i+longest)] {
		text.WriteString(t.Sym.String())
	}
	return text.String()
}
