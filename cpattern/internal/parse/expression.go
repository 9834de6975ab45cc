package parse

import (
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// What the grammar sees of a name or a value. A number cannot be taken for a type, so it
// never makes the parser fork; it serves wherever the grammar does not insist on a name.
const (
	nameText    = "a"
	operandText = "0"
)

// minTableTokens is the size from which an initializer that names nothing is left out.
const minTableTokens = 64

// expression writes the tokens from i up to end.
func (w *rewriter) expression(i, end int) {
	afterOperand := false
	if w.sym(i+1) == lex.Question && w.isZero(i, i+1) { // as __builtin_constant_p leaves, before a long chain
		if colon := w.matchingColon(i+2, end); colon < end && w.find(colon, end, lex.Comma) == end {
			i = colon + 1
		}
	}
	for i < end {
		t := w.in[i]
		switch {
		case t.Kind == lex.Word && classOf(t) != ordinary:
			i, afterOperand = w.keywordOperand(i, end)
			continue
		case t.Kind == lex.String || t.Kind == lex.Word && i+1 < end && w.continuesString(i):
			i = w.stringLiteral(i, end)
		case t.Kind == lex.Word && !afterOperand && i+1 < end && (isIdentifier(w.in[i+1]) || w.in[i+1].Kind == lex.Number) && t.Sym.LooksLikeMacro() && !w.isVariable(i):
			i++ // an unknown macro for a cast, or for an argument and its comma
			continue
		case t.Kind != lex.Punct:
			if afterOperand {
				w.unexpected(i)
			}
			w.operand(t, i+1)
			i++
		case t.Sym == lex.LParen && afterOperand:
			w.arguments(i, false)
			i = w.after(i)
		case t.Sym == lex.LParen:
			afterOperand = w.group(i)
			i = w.after(i)
			continue
		case t.Sym == lex.LBracket:
			w.parenthesized(i)
			i = w.after(i)
		case t.Sym == lex.LBrace:
			w.initializerList(i)
			i = w.after(i)
		case t.Sym == lex.Dot || t.Sym == lex.Arrow:
			w.member(i)
			i += 2
		case t.Sym == lex.AndAnd && !afterOperand && isIdentifier(w.at(i+1)):
			w.LabelsAsValue = append(w.LabelsAsValue, w.label(i+1).Sym)
			w.unknown(i, i+1)
			i += 2
		case t.Sym == lex.Semicolon || t.Sym == lex.Hash || t.Sym == lex.Paste:
			w.unexpected(i)
		case afterOperand && (t.Sym == lex.Increment || t.Sym == lex.Decrement):
			w.write(t, ". "+nameText) // the grammar would read !n-- as (!n)--
			i++
		default:
			i, afterOperand = w.copy(i), false
			continue
		}
		afterOperand = true
	}
}

// isZero reports whether a condition is the constant 0, or starts with `0 &&`.
func (sc *scanner) isZero(i, end int) bool {
	for i < end && sc.sym(i) == lex.LParen && sc.partner(i) == end-1 {
		i, end = i+1, end-1
	}
	if first := sc.after(i); first < end && sc.sym(first) == lex.AndAnd {
		return sc.isZero(i, first) && sc.find(i, end, lex.OrOr) == end && sc.find(i, end, lex.Question) == end && sc.find(i, end, lex.Comma) == end
	}
	return end == i+1 && sc.sym(i) == symZero
}

// matchingColon returns the index of the first colon that belongs to no ?: from i on, or end.
func (sc *scanner) matchingColon(i, end int) int {
	for questions := 0; i < end && (sc.sym(i) != lex.Colon || questions > 0); i = sc.after(i) {
		questions += int(lex.Bit(sc.sym(i) == lex.Question) - lex.Bit(sc.sym(i) == lex.Colon))
	}
	return min(i, end)
}

// operand writes a name or a number, which the token at next follows.
func (w *rewriter) operand(t lex.Token, next int) {
	if w.sym(next).IsAssignment() {
		w.write(t, nameText)
	} else {
		w.write(t, operandText)
	}
	w.leafEnd = len(w.text)
}

// member writes the `.` or `->` at i, and the field. After a name they become part of its leaf,
// which spares the grammar a quarter of all tokens.
func (w *rewriter) member(i int) {
	if w.at(i+1).Kind != lex.Word {
		w.unexpected(i + 1)
	}
	if w.leafEnd != len(w.text) {
		w.write(w.in[w.copy(i)], nameText)
		return
	}
	text := operandText
	if w.sym(i + 2).IsAssignment() {
		text = nameText
	}
	// The leaf's character stands for its first token, and the space after that for its last.
	w.text, w.tokenAt = append(w.text[:w.leafEnd-len("a ")], text...), w.tokenAt[:w.leafEnd-len(" ")]
	w.Tokens = append(w.Tokens, w.in[i])
	w.write(w.in[i+1], "")
}

// parenthesized writes the brackets at open, and the expression in them.
func (w *rewriter) parenthesized(open int) {
	first, closer := w.copy(open), w.partner(open)
	switch inner, end := w.stripParens(first, closer); {
	case w.sym(open) == lex.LParen && w.sym(first) == lex.LBrace && w.after(first) == closer:
		w.block(first)
	case w.sym(open) == lex.LBracket && w.find(inner, end, lex.Comma) < end: // the grammar has no comma in a subscript
		w.insert(open, lex.LParen)
		w.expression(inner, end)
		w.insert(closer, lex.RParen)
	default:
		w.item(inner, end)
	}
	w.copy(closer)
}

// stripParens narrows a range that is all in the parentheses that macros put around everything.
func (sc *scanner) stripParens(i, end int) (int, int) {
	for i < end && sc.in[i].Sym == lex.LParen && sc.partner(i) == end-1 && sc.in[i].Has(lex.FromMacro) && sc.sym(i+1) != lex.LBrace {
		i, end = i+1, end-1
	}
	return i, end
}

// group writes parentheses that start an operand, and reports whether they also end it, as a cast does not.
func (w *rewriter) group(open int) bool {
	if w.holdsType(open, false) {
		w.parenthesizedType(open)
		return false
	}
	closer := w.partner(open)
	first, end := w.stripParens(open+1, closer)
	if t := w.in[first]; end == first+1 && (isIdentifier(t) || t.Kind == lex.Number) && w.in[open].Has(lex.FromMacro) {
		w.operand(t, closer+1)
	} else {
		w.parenthesized(open)
	}
	return true
}

// holdsType reports whether the parentheses at open hold the name of a type: those
// of a cast or, if standsAlone, those of sizeof or typeof.
func (sc *scanner) holdsType(open int, standsAlone bool) bool {
	first, closer := sc.skipAttributes(open+1, nil), sc.partner(open)
	if t := sc.at(first); !isIdentifier(t) || sc.isVariable(first) {
		return classOf(t).startsType() || classOf(t).startsDeclaration() && sc.sym(closer+1) == lex.LBrace // a compound literal may be static
	}
	if closer > first+1 && (sc.sym(first+1) != lex.LParen || sc.after(first+1) != closer) {
		return sc.isCompoundType(first, closer)
	}
	if closer == first+1 && sc.isType(first) {
		return true
	}
	initial := sc.sym(first).String()[0]
	capitalized := closer == first+1 && initial >= 'A' && initial <= 'Z'
	if standsAlone {
		return capitalized && !sc.sym(first).LooksLikeMacro()
	}
	switch next := sc.at(closer + 1); {
	case next.Kind == lex.End:
		return false
	case next.Kind != lex.Punct:
		return !classOf(next).startsStatement()
	case next.Sym == lex.LBrace || next.Sym == lex.Tilde || next.Sym == lex.Not:
		return true
	case next.Sym == lex.Increment || next.Sym == lex.Decrement:
		return isIdentifier(sc.at(closer + 2))
	case next.Sym == lex.LParen:
		operandEnd := sc.partner(closer + 1)
		return capitalized && operandEnd > closer+2 && sc.find(closer+2, operandEnd, lex.Comma) == operandEnd
	case next.Sym == lex.Amp && closer == first+1 && !sc.in[open].Has(lex.FromMacro) && isIdentifier(sc.at(closer+2)) && sc.isVariable(closer+2):
		return true // some formatters write `(T) & x`
	case next.Sym == lex.Amp || next.Sym == lex.Star || next.Sym == lex.Minus:
		// People write `(T)&x` but `(MASK) & x`, and have no reason to put a lone name in parentheses.
		return closer == first+1 && (!sc.in[open].Has(lex.FromMacro) || !sc.in[first].Has(lex.FromMacro) == !next.Has(lex.FromMacro)) && !sc.at(closer+2).Has(lex.SpaceBefore)
	}
	return false
}

// isCompoundType reports whether tokens that start with an identifier can only be a type.
func (sc *scanner) isCompoundType(first, end int) bool {
	next := first + 1
	for sc.sym(next) == lex.Star {
		next++
	}
	switch {
	case next >= end || sc.sym(end-1) == lex.Star || sc.class(next).startsType():
		return true
	case sc.sym(next) == lex.LParen: // T (*)(void)
		return sc.sym(sc.partner(next)-1) == lex.Star && isOpener(sc.sym(sc.after(next))) || sc.isType(first) && next > first+1
	case sc.sym(next) == lex.LBracket:
		return sc.isType(first) || next > first+1 || sc.sym(next+1) == lex.RBracket || sc.sym(end+1) == lex.LBrace
	}
	return next == first+1 && isIdentifier(sc.in[next]) && next+1 == end
}

// keywordOperand writes what starts with a keyword, and says whether that is a whole operand.
func (w *rewriter) keywordOperand(i, end int) (next int, complete bool) {
	if next = w.skipAttributes(i, nil); next > i {
		return next, false
	}
	c, open := w.class(i), i+1
	if c == sizeofWord {
		w.copy(i)
		if w.sym(open) != lex.LParen || !w.holdsType(open, true) || w.sym(w.after(open)) == lex.LBrace {
			if w.sym(open) == lex.LParen && w.sym(w.after(open)) != lex.LBrace {
				w.parenthesized(open)
				return w.after(open), true
			}
			return open, false
		}
		w.parenthesizedType(open)
		return w.after(open), true
	}
	for c == asmWord && w.at(open).Kind == lex.Word {
		open++
	}
	if w.sym(open) != lex.LParen || open >= end {
		if c != asmWord && c != opaqueWord && c != offsetofWord || open > i+1 {
			w.unexpected(i)
		}
		w.operand(w.in[i], i+1) // these are not reserved in every dialect
		return i + 1, true
	}
	switch closer := w.partner(open); c {
	case asmWord:
		w.assembly(i, open)
	case offsetofWord:
		w.offsetof(i, open)
	case opaqueWord:
		w.unknown(i, closer)
	case unreachableWord:
		t := w.spanning(i, closer)
		t.Kind, t.Sym = StopToken, 0
		w.write(t, operandText)
	default:
		w.unexpected(i)
	}
	return w.after(open), true
}

func (w *rewriter) offsetof(i, open int) {
	closer := w.partner(open)
	comma := w.find(open+1, closer, lex.Comma)
	w.expect(comma, lex.Comma)
	var fields []lex.Sym
	for at := comma + 1; at < closer; at++ {
		if w.in[at].Kind == lex.Word {
			fields = append(fields, w.sym(at))
		} else if w.sym(at) == lex.LBracket {
			fields, at = append(fields, 0), w.partner(at)
		}
	}
	w.write(w.made(i, OffsetofToken, lex.IndexSym(len(w.Designators))), "sizeof")
	w.Designators = append(w.Designators, fields)
	w.copy(open)
	w.typeName(open+1, comma)
	w.copy(closer)
}

// assembly writes GNU inline assembly as an unknown call, given the addresses of its outputs.
func (w *rewriter) assembly(i, open int) {
	closer := w.partner(open)
	w.unknown(i, i)
	w.copy(open)
	outputs := w.find(open+1, closer, lex.Colon) + 1
	first := true
	for at, end := outputs, w.find(outputs, closer, lex.Colon); at < end; at = w.after(at) {
		if w.sym(at) == lex.LParen {
			if !first {
				w.insert(at, lex.Comma)
			}
			w.insert(at, lex.Amp)
			w.parenthesized(at)
			first = false
		}
	}
	w.copy(closer)
}

// continuesString reports whether the word at i is an unknown macro that starts a run of strings.
func (sc *scanner) continuesString(i int) bool {
	next := i + 1
	if sc.in[next].Sym == lex.LParen {
		next = sc.after(next)
	}
	t := sc.at(next)
	return t.Kind == lex.String || isIdentifier(t) && t.Sym.LooksLikeMacro() && sc.sym(i).LooksLikeMacro() && !sc.isType(i)
}

// stringLiteral writes adjacent strings as one. With an unknown macro among them, their value is unknown.
func (w *rewriter) stringLiteral(i, end int) int {
	start, known := i, true
	for ; i < end && (w.in[i].Kind == lex.String || isIdentifier(w.in[i])); i++ {
		if w.in[i].Kind == lex.Word {
			if known = false; w.sym(i+1) == lex.LParen {
				i = w.partner(i + 1)
			}
		}
	}
	if !known {
		w.unknown(start, i-1)
		return i
	}
	text := lex.Unquote(w.sym(start).String())
	if i > start+1 {
		var joined strings.Builder
		for _, t := range w.in[start:i] {
			joined.WriteString(lex.Unquote(t.Sym.String()))
		}
		text = joined.String()
	}
	t := w.spanning(start, i-1)
	t.Kind, t.Sym = TextToken, lex.IndexSym(len(w.Texts))
	w.Texts = append(w.Texts, text)
	w.write(t, operandText)
	return i
}

func (w *rewriter) initializerList(open int) {
	closer := w.partner(open)
	if closer-open >= minTableTokens && !slices.ContainsFunc(w.in[open:closer], isIdentifier) {
		w.copy(open)
		w.unknown(open, closer)
		w.copy(closer)
		return
	}
	for i := w.copy(open); i < closer; {
		end := w.find(i, closer, lex.Comma)
		// An unknown macro that lists items may end with its own comma.
		for isIdentifier(w.at(i)) && !w.isVariable(i) {
			next := i + 1
			if w.sym(next) == lex.LParen {
				next = w.after(next)
			}
			follower := w.at(next)
			startsItem := follower.Kind == lex.Word || follower.Sym == lex.Dot || follower.Sym == lex.LBracket
			if next >= end || follower.Sym != lex.LBrace && (!startsItem || !follower.Has(lex.LineStart)) {
				break
			}
			w.unknown(i, next-1)
			w.insert(next-1, lex.Comma)
			i = next
		}
		element := w.openPart(asElement)
		w.item(w.designators(i, end), end)
		w.closePart(element)
		if i = end + 1; end < closer {
			w.copy(end)
		}
	}
	w.copy(closer)
}

// designators writes those of an item in their standard form, and returns where its value starts.
func (w *rewriter) designators(start, end int) int {
	if isIdentifier(w.at(start)) && w.sym(start+1) == lex.Colon {
		w.insert(start, lex.Dot)
		w.write(w.in[start], nameText)
		w.insert(start+1, lex.Assign)
		return start + 2
	}
	i := start
	for i < end && (w.sym(i) == lex.Dot || w.sym(i) == lex.LBracket) {
		switch {
		case w.sym(i) == lex.Dot:
			w.write(w.in[w.copy(i)], nameText)
			i += 2
			continue
		case w.find(i+1, w.partner(i), lex.Ellipsis) < w.partner(i):
			w.unknown(w.copy(i), w.partner(i)-1)
			w.copy(w.partner(i))
		default:
			w.parenthesized(i)
		}
		i = w.after(i)
	}
	if i > start {
		w.insert(i, lex.Assign)
		if w.sym(i) == lex.Assign {
			i++
		}
	}
	return i
}
