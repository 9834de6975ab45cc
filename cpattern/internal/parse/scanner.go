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

// scanner tells what the tokens of a declaration are, and writes nothing. It guesses from spelling and layout what unknown macros are.
type scanner struct {
	in         []lex.Token
	partners   []int32
	oldStyle   bool
	names      lex.Table[role] // lasts for the unit
	inFunction bool
}

func isOpener(s lex.Sym) bool { return s == lex.LParen || s == lex.LBracket || s == lex.LBrace }

// leaveOut is for tokens that say nothing of use. If a semicolon is missing they run on into a function, which must not go with them.
func (sc *scanner) leaveOut(i, end int) {
	for ; i < end; i = sc.after(i) {
		if sc.sym(i) == lex.LBrace && sc.sym(i-1) == lex.RParen && isIdentifier(sc.at(sc.partner(i-1)-1)) {
			sc.unexpected(i)
		}
	}
}

// at returns the input token at i, or an End token past either end.
func (sc *scanner) at(i int) lex.Token {
	if uint(i) < uint(len(sc.in)) {
		return sc.in[i]
	}
	return lex.Token{}
}

func (sc *scanner) sym(i int) lex.Sym { return sc.at(i).Sym }

func (sc *scanner) class(i int) class { return classOf(sc.at(i)) }

func (sc *scanner) partner(i int) int { return int(sc.partners[i]) }

// after returns the index after the token at i or, if that opens brackets, after those.
func (sc *scanner) after(i int) int {
	if isOpener(sc.sym(i)) {
		return sc.partner(i) + 1
	}
	return i + 1
}

// find returns the index of the first sym outside brackets, or end.
func (sc *scanner) find(i, end int, sym lex.Sym) int {
	for i < end && sc.in[i].Sym != sym {
		i = sc.after(i)
	}
	return min(i, end)
}

func (sc *scanner) expect(i int, sym lex.Sym) {
	if sc.sym(i) != sym {
		sc.unexpected(i)
	}
}

func (sc *scanner) unexpected(i int) {
	t := sc.in[min(i, len(sc.in)-1)]
	reason := syntaxError
	if isExplained(t) {
		reason = t.Sym.String()
	}
	panic(Error{t, reason})
}

// made returns a token at the position of the one at i.
func (sc *scanner) made(i int, kind lex.Kind, sym lex.Sym) lex.Token {
	t := sc.in[min(i, len(sc.in)-1)]
	t.Kind, t.Sym = kind, sym
	return t
}

// spanning returns the token at first, stretched over those up to last.
func (sc *scanner) spanning(first, last int) lex.Token {
	t := sc.in[first]
	if other := sc.in[last]; other.File == t.File {
		t.Start, t.End, t.Flags = min(t.Start, other.Start), max(t.End, other.End), t.Flags|other.Flags&lex.FromMacro
	}
	return t
}

func (sc *scanner) isVariable(i int) bool { return sc.names.Get(sc.sym(i)) >= globalRole }

// isType reports whether the token at i is known to be the name of a type.
func (sc *scanner) isType(i int) bool {
	t := sc.at(i)
	if as := sc.names.Get(t.Sym); as != undeclared || t.Kind != lex.Word {
		return as == typeRole
	}
	return t.Has(lex.TypeName) || systemTypes.Get(t.Sym) || strings.HasSuffix(t.Sym.String(), "_t")
}

// spelling returns the text of the tokens from i up to end.
func (sc *scanner) spelling(i, end int) string {
	const longest = 16
	var text strings.Builder
	for _, t := range sc.in[i:min(end, i+longest)] {
		text.WriteString(t.Sym.String())
	}
	return text.String()
}
