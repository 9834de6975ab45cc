package parse

import (
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// arguments writes those of a call. The callee may be a macro of an absent header, which takes
// anything. If it is an iterator, local variables are passed by address, and arguments reports whether any was.
func (w *rewriter) arguments(open int, ofIterator bool) (passedVariable bool) {
	closer, callee := w.partner(open), w.at(open-1)
	mayBeMacro := callee.Kind == lex.Word && !w.isVariable(open-1)
	afterType := false
	for i := w.copy(open); i <= closer && closer > open+1; {
		end := w.find(i, closer, lex.Comma)
		lone := end == i+1 && isIdentifier(w.in[i])
		switch {
		case mayBeMacro && w.isTypeArgument(i, end):
			afterType = true
			w.unknown(i, end-1)
		case lone && afterType && end == closer && !callee.Sym.LooksLikeMacro() && namesMember(callee.Sym):
			w.unknown(i, i)
		case lone && ofIterator && w.names.Get(w.sym(i)) == localRole:
			passedVariable = true
			w.insert(i, lex.Amp)
			w.write(w.in[i], operandText)
		case mayBeMacro && !lone && !w.isExpression(i, end) && (ofIterator || callee.Sym.LooksLikeMacro() || end == i+1 || w.sym(i) == lex.LBrace):
			w.unknown(i, max(i, end-1))
		default:
			w.item(i, w.optionalArguments(i, end))
		}
		if i = end + 1; end < closer {
			w.copy(end)
		}
	}
	w.copy(closer)
	return passedVariable
}

// optionalArguments returns where the unknown macros start that end an argument, or else its end. Each stands for
// nothing, or for a comma and one more argument. They are left out, as they are among the callee's parameters.
func (sc *scanner) optionalArguments(i, end int) int {
	first := end
	for at := end - 1; at > i; at-- {
		if sc.sym(at) == lex.RParen {
			at = sc.partner(at) - 1
		}
		if at <= i || !isIdentifier(sc.in[at]) || !sc.sym(at).LooksLikeMacro() || sc.isVariable(at) {
			break
		}
		if sc.endsValue(at - 1) {
			first = at
		}
	}
	return first
}

// endsValue reports whether the token can only be the last of an operand that is no string.
func (sc *scanner) endsValue(i int) bool {
	if sc.sym(i) == lex.RParen {
		open := sc.partner(i)
		if isIdentifier(sc.at(open - 1)) {
			return !sc.sym(open - 1).LooksLikeMacro()
		}
		return !sc.holdsType(open, false)
	}
	return sc.in[i].Kind == lex.Number || sc.sym(i) == lex.RBracket || isIdentifier(sc.in[i]) && (sc.isVariable(i) || !sc.sym(i).LooksLikeMacro())
}

// namesMember reports whether a macro is one like list_first_entry, whose last argument is a field.
func namesMember(macro lex.Sym) bool {
	return strings.Contains(macro.String(), "entry") || strings.Contains(macro.String(), "container")
}

func (sc *scanner) isTypeArgument(i, end int) bool {
	if i == end || !isIdentifier(sc.in[i]) {
		return i < end && sc.class(i).startsDeclaration()
	}
	return sc.sym(end-1) == lex.Star || sc.isType(i) && (end == i+1 || sc.in[i+1].Kind == lex.Word || sc.sym(i+1) == lex.Star)
}

// isExpression tells an expression from the other things that macros are given.
func (sc *scanner) isExpression(i, end int) bool {
	if i == end {
		return false
	}
	switch first := sc.in[i]; first.Sym {
	case lex.LParen, lex.Not, lex.Tilde, lex.Increment, lex.Decrement, lex.Plus, lex.Minus, lex.Star, lex.Amp, lex.AndAnd:
	default:
		if first.Kind == lex.Punct {
			return false
		}
	}
	if last := sc.in[end-1]; last.Kind == lex.Punct && last.Sym > lex.RBrace && (end == i+1 || last.Sym != lex.Increment && last.Sym != lex.Decrement) {
		return false
	}
	for ; i < end; i = sc.after(i) {
		t := sc.in[i]
		if t.Sym == lex.Semicolon || classOf(t).startsStatement() || isIdentifier(t) && i+1 < end && isIdentifier(sc.in[i+1]) {
			return false
		}
		if t.Sym == lex.LParen && sc.find(i+1, sc.partner(i), lex.Semicolon) < sc.partner(i) { // statements in parentheses
			return false
		}
		if t.Sym == lex.LParen && sc.sym(i+1) == lex.RParen && sc.at(i-1).Kind != lex.Word && sc.sym(i-1) != lex.RParen {
			return false
		}
		if t.Sym == lex.LParen && sc.after(i) == end && sc.at(i-1).Kind == lex.Punct && sc.sym(i-1) != lex.RParen && sc.holdsType(i, false) {
			return false
		}
	}
	return true
}
