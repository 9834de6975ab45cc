package parse

import (
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

type shadowed struct {
	name lex.Sym
	was  role
}

// rewriter writes a declaration in the normal form that Tree describes. It follows scopes, because
// only they tell a type from a variable.
type rewriter struct {
	Tree
	scanner
	text    []byte
	tokenAt []uint32 // for each byte of text
	leafEnd int      // in text, of the last name used as a value
	parts   []part   // the whole text comes first

	pieces      []piece // the memory of all heads
	shadowed    []shadowed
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

// insert writes punctuators or keywords at the position of the token at i.
func (w *rewriter) insert(i int, syms ...lex.Sym) {
	for _, sym := range syms {
		w.write(w.made(i, lex.Punct, sym), sym.String())
	}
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
