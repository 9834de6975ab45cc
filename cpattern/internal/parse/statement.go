package parse

import (
	"fmt"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// block writes the statements in the braces at open, and returns the index after them.
func (w *rewriter) block(open int) int {
	end, scope, labels := w.partner(open), len(w.shadowed), len(w.localLabels)
	defer w.closePart(w.openPart(asStatement))
	for i := w.copy(open); i < end; {
		if w.sym(i) == lex.Semicolon {
			i++
		} else {
			i = w.statement(i, end)
		}
	}
	if w.in[open].Kind != ArmToken {
		w.closeScope(scope)
		w.localLabels = w.localLabels[:labels]
	}
	return w.copy(end)
}

func (sc *scanner) isLabel(i int) bool {
	return sc.class(i) == caseWord || sc.sym(i+1) == lex.Colon && (sc.class(i) == defaultWord || isIdentifier(sc.at(i)))
}

// body writes the statement that another controls. The labels before it need braces to stay with it.
func (w *rewriter) body(i, end int) int {
	if i >= end {
		w.unexpected(i)
	}
	if c := w.class(i); w.sym(i) == lex.LBrace || c.startsStatement() && c < labelWord && !w.isLabel(i) || !w.isLabel(i) && !w.startsDeclaration(i) {
		return w.statement(i, end)
	}
	return w.bracedBody(i, end)
}

func (w *rewriter) bracedBody(i, end int) int {
	w.insert(i, lex.LBrace)
	for labeled := true; labeled && i < end; {
		labeled = w.isLabel(i)
		i = w.statement(i, end)
	}
	w.insert(i-1, lex.RBrace)
	return i
}

// statement writes the statement, the declaration or the label at i, and returns the index after it.
func (w *rewriter) statement(start, end int) int {
	if w.nest++; w.nest > MaxStatementNest {
		panic(Error{w.in[start], fmt.Sprintf("statements nested past the limit of %d", MaxStatementNest)})
	}
	defer func() { w.nest-- }()
	i := w.skipAttributes(start, nil)
	if w.sym(i) != lex.LBrace && !w.isLabel(i) { // a case takes in the statements after it
		defer w.closePart(w.openPart(asStatement))
	}
	return w.bareStatement(start, i, end)
}

// bareStatement is statement, once the attributes before i have been passed.
func (w *rewriter) bareStatement(start, i, end int) int {
	switch t := w.at(i); {
	case i >= end:
		w.insert(start, lex.Semicolon)
		return end
	case t.Sym == lex.LBrace:
		return w.block(i)
	case t.Sym == lex.Semicolon:
		return w.copy(i)
	case classOf(t).startsStatement():
		return w.keywordStatement(i, end)
	case w.isLabel(i):
		w.write(w.label(i), nameText)
		w.insert(i+1, lex.Colon, lex.Semicolon)
		return i + 2
	case w.startsDeclaration(i):
		return w.declaration(start, end, asLocal)
	case classOf(t) == asmWord && w.isMicrosoftAssembly(i):
		return w.microsoftAssembly(i, end)
	case isIdentifier(t):
		if next, isMacro := w.macroStatement(i, end); isMacro {
			return next
		}
	}
	return w.untilSemicolon(i, end)
}

func (w *rewriter) untilSemicolon(i, end int) int {
	stop := w.find(i, end, lex.Semicolon)
	w.expect(stop, lex.Semicolon)
	w.expression(i, stop)
	return w.copy(stop)
}

// condition writes the keyword at i and the parentheses after it.
func (w *rewriter) condition(i int) int {
	open := w.copy(i)
	if isIdentifier(w.at(open)) && w.sym(open+1) == lex.LParen { // `if MACRO(x)`, whose body has the parentheses
		w.insert(open, lex.LParen)
		w.expression(open, w.after(open+1))
		w.insert(w.partner(open+1), lex.RParen)
		return w.after(open + 1)
	}
	w.expect(open, lex.LParen)
	w.parenthesized(open)
	return w.after(open)
}

func (w *rewriter) keywordStatement(i, end int) int {
	switch w.class(i) {
	case ifWord:
		return w.ifStatement(i, end)
	case switchWord:
		if i = w.condition(i); w.sym(i) == lex.LBrace {
			return w.block(i)
		}
		return w.bracedBody(i, end)
	case whileWord:
		return w.body(w.condition(i), end)
	case doWord:
		if i = w.body(w.copy(i), end); w.class(i) != whileWord {
			w.unexpected(i)
		}
		i = w.condition(i)
		w.expect(i, lex.Semicolon)
		return w.copy(i)
	case forWord:
		return w.forStatement(i, end)
	case caseWord:
		return w.caseLabel(i, end)
	case defaultWord:
		w.expect(i+1, lex.Colon)
		return w.copy(w.copy(i))
	case returnWord, breakWord, continueWord:
		return w.untilSemicolon(w.copy(i), end)
	case gotoWord:
		return w.gotoStatement(i, end)
	case labelWord, assertionWord:
		stop := w.find(i, end, lex.Semicolon)
		if w.class(i) == labelWord {
			w.declareLabels(i+1, stop)
		}
		w.expect(stop, lex.Semicolon)
		return w.copy(stop)
	case tryWord:
		return w.tryStatement(i)
	case leaveWord: // the paths that it starts are given up
		w.write(w.made(i, StopToken, 0), operandText)
		return w.untilSemicolon(i+1, end)
	}
	w.unexpected(i)
	return end
}

func (w *rewriter) ifStatement(i, end int) int {
	if body := w.after(i + 1); w.sym(i+1) == lex.LParen && w.sym(body) == lex.LBrace && w.isZero(i+1, body) && !w.holdsLabel(body) {
		// Disabled logging and type checks leave much of this.
		w.insert(i, symIf, lex.LParen, symZero, lex.RParen, lex.Semicolon)
		i = w.after(body)
	} else {
		i = w.body(w.condition(i), end)
	}
	if i < end && w.class(i) == elseWord {
		return w.body(w.copy(i), end)
	}
	return i
}

// holdsLabel reports whether a jump might lead into the block at open.
func (sc *scanner) holdsLabel(open int) bool {
	for i := open + 1; i < sc.partner(open); i++ {
		if previous := sc.sym(i - 1); sc.isLabel(i) && previous != lex.Question && previous != lex.Arrow && previous != lex.Dot {
			return true
		}
	}
	return false
}

func (w *rewriter) forStatement(i, end int) int {
	defer w.closeScope(len(w.shadowed))
	open := w.copy(i)
	w.expect(open, lex.LParen)
	i, closer := w.copy(open), w.partner(open)
	clause := func(stop int) {
		if i == stop {
			w.write(w.made(i, lex.Number, symOne), operandText)
		}
		w.expression(i, stop)
		i = w.copy(stop)
	}
	untilSemicolon := func() {
		stop := w.find(i, closer, lex.Semicolon)
		w.expect(stop, lex.Semicolon)
		clause(stop)
	}
	if w.startsDeclaration(w.skipAttributes(i, nil)) {
		i = w.declaration(i, closer, asLocal)
	} else {
		untilSemicolon()
	}
	untilSemicolon()
	clause(closer)
	return w.body(i, end)
}

func (w *rewriter) caseLabel(i, end int) int {
	i = w.copy(i)
	colon := w.matchingColon(i, end)
	w.expect(colon, lex.Colon)
	if dots := w.find(i, colon, lex.Ellipsis); dots < colon {
		w.insert(i, lex.LParen)
		w.expression(i, dots)
		w.write(w.in[dots], ",")
		w.expression(dots+1, colon)
		w.insert(colon-1, lex.RParen)
	} else {
		w.expression(i, colon)
	}
	return w.copy(colon)
}

func (w *rewriter) gotoStatement(i, end int) int {
	stop := w.find(i, end, lex.Semicolon)
	w.expect(stop, lex.Semicolon)
	switch target := w.copy(i); {
	case w.sym(target) == lex.Star:
		w.write(w.made(target, UnknownToken, 0), nameText)
	case isIdentifier(w.in[target]) && stop == target+1:
		w.write(w.label(target), nameText)
	default:
		w.unexpected(target)
	}
	return w.copy(stop)
}

// declareLabels gives the labels after __label__ names that no other block has.
func (w *rewriter) declareLabels(i, end int) {
	for ; i < end; i += 2 {
		w.labelCount++
		w.localLabels = append(w.localLabels, [2]lex.Sym{w.sym(i), lex.Intern(fmt.Sprintf("%s.%d", w.sym(i), w.labelCount))})
	}
}

func (w *rewriter) label(i int) lex.Token {
	t := w.in[i]
	for _, local := range slices.Backward(w.localLabels) {
		if local[0] == t.Sym {
			t.Sym = local[1]
			break
		}
	}
	return t
}

// tryStatement writes structured exception handling as if nothing were thrown: a handler is an alternative.
func (w *rewriter) tryStatement(i int) int {
	w.expect(i+1, lex.LBrace)
	next := w.after(i + 1)
	switch w.class(next) {
	case finallyWord:
		w.expect(next+1, lex.LBrace)
		w.insert(i, lex.LBrace)
		w.block(i + 1)
		next = w.block(next + 1)
	case exceptWord:
		handler := w.after(next + 1)
		w.expect(handler, lex.LBrace)
		w.insert(i, lex.LBrace, symIf, lex.LParen)
		w.unknown(i, i)
		w.insert(i, lex.RParen)
		w.block(i + 1)
		w.insert(next, symElse)
		next = w.block(handler)
	default:
		w.unexpected(next)
	}
	w.insert(next-1, lex.RBrace)
	return next
}

func (sc *scanner) isMicrosoftAssembly(i int) bool {
	return sc.sym(i+1) == lex.LBrace || isIdentifier(sc.at(i+1)) && sc.sym(i+2) != lex.LParen || sc.class(i+1) == scalarWord
}

// microsoftAssembly writes `__asm { ... }` or `__asm mov eax, x` as a call that may change each variable in it.
func (w *rewriter) microsoftAssembly(i, end int) int {
	stop := w.after(i + 1)
	for w.sym(i+1) != lex.LBrace && stop < end && !w.in[stop].Has(lex.LineStart) {
		stop = w.after(stop)
	}
	w.unknown(i, i)
	w.insert(i, lex.LParen, symOne)
	for at := i + 1; at < stop; at++ {
		if w.names.Get(w.sym(at)) == localRole {
			w.insert(at, lex.Comma, lex.Amp)
			w.write(w.in[at], operandText)
		}
	}
	w.insert(stop-1, lex.RParen, lex.Semicolon)
	return stop
}

// startsDeclaration reports whether the statement at i, after its attributes, is a declaration.
func (sc *scanner) startsDeclaration(i int) bool {
	t := sc.at(i)
	if !isIdentifier(t) || sc.isVariable(i) {
		return classOf(t).startsDeclaration()
	}
	next, known := sc.skipAttributes(i+1, nil), sc.isType(i)
	if sc.sym(i+1) == lex.LParen {
		next = sc.after(i + 1)
		if sc.sym(i+2) == lex.Star && (sc.sym(next) == lex.LParen || sc.sym(next) == lex.LBracket) {
			return known || next == i+5 && !sc.isVariable(i+3) // T (*f)(void)
		}
		if known || !t.Sym.LooksLikeMacro() && sc.at(next).Has(lex.LineStart) || isIterator(t.Sym) {
			return false
		}
	}
	name := next
	for sc.sym(name) == lex.Star || sc.class(name) == constWord || sc.class(name) == qualifierWord {
		name++
	}
	follower := sc.at(name + 1)
	switch {
	case sc.sym(name) == lex.LParen:
		return name > next && (known || sc.sym(name+1) == lex.Star)
	case sc.at(name).Kind != lex.Word || sc.class(name) > extensionWord:
		return false
	case known:
		return true
	case sc.at(next).Has(lex.LineStart) && t.Sym.LooksLikeMacro(): // a macro with no semicolon
		return false
	case follower.Sym == lex.LParen:
		return sc.holdsParameters(name+1) && sc.sym(name+2) != lex.RParen || sc.sym(name).LooksLikeMacro() || sc.opensDeclarator(name+1)
	}
	return follower.Kind == lex.Word || follower.Sym == lex.Star || follower.Sym == lex.Assign ||
		follower.Sym == lex.Semicolon || follower.Sym == lex.Comma || follower.Sym == lex.LBracket
}

func isIterator(name lex.Sym) bool {
	text := strings.ToLower(name.String())
	for _, word := range [...]string{"each", "iter", "loop", "travers", "walk", "for_", "_for", "forall"} {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

// macroStatement handles a statement that starts with a macro of an absent header:
// one that controls the next statement, or one that needs no semicolon.
func (w *rewriter) macroStatement(i, end int) (next int, isMacro bool) {
	name := w.sym(i)
	if next = i + 1; w.sym(next) == lex.LParen {
		next = w.after(next)
	}
	follower := w.at(next)
	mayStart := (follower.Sym == lex.Star || follower.Sym == lex.Increment || follower.Sym == lex.Decrement || follower.Sym == lex.LParen) && (follower.Has(lex.LineStart) || isIterator(name))
	if follower.Kind != lex.Word && follower.Sym != lex.LBrace && next < end && !mayStart || w.isVariable(i) {
		return 0, false
	}
	switch {
	case next < end && (follower.Sym == lex.LBrace || next > i+1 && isIterator(name)):
		return w.macroLoop(i, next, end), true
	case name.LooksLikeMacro() || next == i+1 && follower.Has(lex.LineStart):
		w.expression(i, next)
		w.insert(next-1, lex.Semicolon)
		return next, true
	}
	return 0, false
}

// macroLoop writes `foreach(x, list) body` as `while (foreach(&x, &list)) body`. A macro that is
// not named as an iterator, and is given no variable, runs its body at most once.
func (w *rewriter) macroLoop(i, body, end int) int {
	repeats, keyword := isIterator(w.sym(i)), symWhile
	if w.sym(body) == lex.LBrace && w.isLabel(body+1) && w.class(body+1) != ordinary {
		keyword = symSwitch
	}
	w.insert(i, keyword, lex.LParen)
	w.write(w.in[i], operandText)
	if body > i+1 {
		repeats = w.arguments(i+1, keyword == symWhile) || repeats
	} else {
		w.insert(i, lex.LParen, lex.RParen)
	}
	w.insert(body-1, lex.RParen)
	if repeats || keyword == symSwitch {
		return w.body(body, end)
	}
	w.insert(body, lex.LBrace)
	next := w.body(body, end)
	w.insert(next-1, symBreak, lex.Semicolon, lex.RBrace)
	return next
}
