package parse

import (
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// piece is an identifier in a declaration, with the parentheses after it if any. It may be
// the type, the name, or a macro of an absent header; only its neighbours tell which.
type piece struct {
	at, end int
}

func (p piece) isCall() bool { return p.end > p.at+1 }

// head is a run of specifiers, qualifiers and pieces.
type head struct {
	Specifier
	pieces     []piece
	typed      bool // by keywords
	typedAt    int
	beforeType int // how many pieces precede the keywords
	body       int // the brace of a struct or enum, or the parenthesis of typeof; 0 if none
	scalar     scalar
	end        int
}

// scalar collects the keywords of an arithmetic type.
type scalar struct {
	base     string
	longs    int
	unsigned bool
}

func (s *scalar) add(keyword string) {
	switch keyword {
	case "long":
		s.longs++
	case "__int64":
		s.longs = 2
	case "unsigned":
		s.unsigned = true
	case "__int16":
		s.base = "short"
	case "__int8":
		s.base = "char"
	case "void", "char", "short", "float", "double", "_Bool", "__int128":
		s.base = keyword
	}
}

func (s scalar) spelling() string {
	text := s.base
	switch {
	case s.longs > 0 && s.base == "double":
		text = "long double"
	case s.longs > 1:
		text = "long long"
	case s.longs == 1:
		text = "long"
	case s.base == "":
		text = "int"
	}
	if s.unsigned {
		return "unsigned " + text
	}
	return text
}

func (w *rewriter) roomForPieces() []piece {
	const most = 4 // as a rule
	start := len(w.pieces)
	w.pieces = append(w.pieces, make([]piece, most)...)
	return w.pieces[start : start : start+most]
}

// readHead reads from i up to the first token that can only be part of a declarator, or end one.
func (sc *scanner) readHead(i, end int, h *head) {
	for i = sc.skipAttributes(i, &h.Attributes); i < end; i = sc.skipAttributes(i, &h.Attributes) {
		t := sc.in[i]
		c := classOf(t)
		switch {
		case t.Kind == lex.String && h.Extern: // extern "C"
		case t.Kind != lex.Word || c > storageWord:
			h.end = i
			return
		case c == ordinary:
			p := piece{i, i + 1}
			if sc.sym(i+1) == lex.LParen && !sc.opensDeclarator(i+1) && !sc.wrapsFunction(i) {
				p.end = sc.after(i + 1)
			}
			h.pieces, i = append(h.pieces, p), p.end
			if p.isCall() && sc.oldStyle && !sc.inFunction && sc.onlyIdentifiers(p.at+1) {
				h.end = i
				return
			}
			continue
		case c <= autoTypeWord || c == atomicWord && sc.sym(i+1) == lex.LParen:
			if !h.typed {
				h.typed, h.typedAt, h.beforeType = true, i, len(h.pieces)
			}
			i = sc.readTypeKeyword(i, h)
			continue
		default:
			h.qualify(c)
		}
		i++
	}
	h.end = min(i, end)
}

func (h *head) qualify(c class) {
	switch c {
	case constWord:
		h.Const = true
	case staticWord:
		h.Static = true
	case externWord:
		h.Extern = true
	case typedefWord:
		h.Typedef = true
	case inlineWord:
		h.Inline = true
	case autoWord:
		h.Inferred = true
	case noreturnWord:
		h.NoReturn = true
	}
}

// opensDeclarator reports whether the parenthesis at i encloses a declarator, and not parameters or arguments.
func (sc *scanner) opensDeclarator(i int) bool {
	if sc.sym(i+1) == lex.Star {
		return true
	}
	next := sc.after(i)
	return (sc.sym(next) == lex.LParen || sc.sym(next) == lex.LBracket && sc.sym(next+1) != lex.LBracket) && sc.find(i+1, next, lex.Comma) == next
}

// wrapsFunction recognizes `T (f(int x))`, which a macro that renames f leaves.
func (sc *scanner) wrapsFunction(i int) bool {
	return sc.sym(i+3) == lex.LParen && isIdentifier(sc.in[i+2]) && sc.after(i+3) == sc.partner(i+1) && sc.isType(i)
}

func (sc *scanner) onlyIdentifiers(open int) bool {
	for i := open + 1; i < sc.partner(open); i += 2 {
		if !isIdentifier(sc.in[i]) || sc.sym(i+1) != lex.Comma && i+1 != sc.partner(open) {
			return false
		}
	}
	return true
}

func (sc *scanner) readTypeKeyword(i int, h *head) int {
	switch c := sc.class(i); c {
	case scalarWord:
		h.Kind = ir.Scalar
		keyword := sc.sym(i).String()
		if h.scalar.add(keyword); keyword == "_BitInt" {
			return sc.after(i + 1)
		}
		return i + 1
	case autoTypeWord:
		return i + 1
	case typeofWord, atomicWord:
		sc.expect(i+1, lex.LParen)
		h.Kind, h.body = ir.Typeof, i+1
		return sc.after(i + 1)
	case enumWord:
		h.Kind = ir.Enum
	default:
		h.Kind, h.Union = ir.Struct, c == unionWord
	}
	return sc.readTag(sc.skipAttributes(i+1, nil), h)
}

func (sc *scanner) readTag(i int, h *head) int {
	// Before a body there may be macros besides the tag, and the underlying type of an enum.
	brace, tag := i, lex.Sym(0)
	for isIdentifier(sc.at(brace)) {
		switch sym := sc.sym(brace); {
		case sc.sym(brace+1) == lex.LParen && brace == i:
			brace++
		case tag == 0 || tag.LooksLikeMacro():
			tag = sym
		}
		brace = sc.skipAttributes(sc.after(brace), nil)
	}
	if h.Kind == ir.Enum && sc.sym(brace) == lex.Colon && sc.at(brace+1).Kind == lex.Word {
		for brace++; sc.at(brace).Kind == lex.Word; {
			brace++
		}
	}
	if sc.sym(brace) == lex.LBrace {
		h.Base, h.body = tag.Name(), brace
		return sc.after(brace)
	}
	if !isIdentifier(sc.at(i)) {
		sc.unexpected(i)
	}
	h.Base = sc.sym(i).Name()
	if sc.sym(i+1) == lex.LParen && sc.sym(i).LooksLikeMacro() && !sc.opensDeclarator(i+1) {
		return sc.after(i + 1)
	}
	return i + 1
}

// takeName removes the likeliest name from the pieces at or after first, and returns it.
func (sc *scanner) takeName(h *head, first int) (name piece, found bool) {
	best, bestScore := -1, 0
	for n := first; n < len(h.pieces); n++ {
		score := 0
		if len(h.pieces)-first > 1 {
			score = sc.nameScore(h.pieces[n])
		}
		if best < 0 || score >= bestScore {
			best, bestScore = n, score
		}
	}
	if best < 0 {
		return piece{}, false
	}
	name = h.pieces[best]
	for _, p := range h.pieces[best+1:] {
		noteUnknownMacro(sc.sym(p.at), &h.Attributes)
	}
	h.pieces = h.pieces[:best]
	return name, true
}

func (sc *scanner) nameScore(p piece) int {
	score := 0
	if !sc.sym(p.at).LooksLikeMacro() {
		score += 3
	}
	switch {
	case p.isCall() && sc.holdsParameters(p.at+1):
		score += 4
	case p.isCall():
		score--
	case sc.isType(p.at):
		score -= 3
	}
	return score
}

// holdsParameters reports whether the parentheses at open can only be a list of parameters.
func (sc *scanner) holdsParameters(open int) bool {
	first := sc.skipAttributes(open+1, nil)
	if sc.sym(first) == lex.RParen || sc.class(first).startsDeclaration() || sc.isType(first) {
		return true
	}
	return isIdentifier(sc.at(first)) && (sc.at(first+1).Kind == lex.Word || sc.sym(first+1) == lex.Star)
}

// settleType picks the type among the pieces, if no keyword gave one. The other pieces are macros.
func (sc *scanner) settleType(h *head) {
	h.Inferred = !h.typed && h.Inferred && len(h.pieces) == 0 || h.typed && sc.class(h.typedAt) == autoTypeWord
	for _, p := range h.pieces {
		if h.typed || len(h.pieces) > 1 {
			noteUnknownMacro(sc.sym(p.at), &h.Attributes)
		}
	}
	if h.Kind == ir.Scalar || !h.typed && len(h.pieces) == 0 {
		if h.Kind, h.Base = ir.Scalar, lex.Intern(h.scalar.spelling()).Name(); h.scalar.base == "void" {
			h.Kind, h.Base = ir.Void, 0
		}
	}
	if h.typed || len(h.pieces) == 0 {
		return
	}
	slices.Reverse(h.pieces)
	chosen := slices.MaxFunc(h.pieces, func(a, b piece) int { return sc.typeScore(a) - sc.typeScore(b) })
	sym := sc.sym(chosen.at)
	switch {
	case chosen.isCall():
		h.Kind = ir.UnknownType
	case sym == symBool:
		h.Kind, h.Base = ir.Scalar, lex.Intern("_Bool").Name()
	default:
		// Only a declaration proves it a type: a cast may itself be a guess.
		if h.Kind, h.Base = ir.Typedef, sym.Name(); sc.names.Get(sym) == undeclared && len(h.pieces) == 1 && sc.sym(h.end) != lex.RParen {
			sc.names.Set(sym, typeRole)
		}
	}
}

func (sc *scanner) typeScore(p piece) int {
	switch name := sc.sym(p.at); {
	case sc.isType(p.at):
		return 3
	case !name.LooksLikeMacro():
		return 2
	case !strings.HasPrefix(name.String(), "_"):
		return 1
	}
	return 0
}

// writeType writes the one token, or the body, that stands for the specifiers from first on.
func (w *rewriter) writeType(first int, h *head) {
	w.settleType(h)
	h.OfType = h.Kind == ir.Typeof && w.holdsType(h.body, true)
	t := w.spanning(min(first, len(w.in)-1), min(max(first, h.end-1), len(w.in)-1))
	t.Kind, t.Sym = TypeToken, lex.IndexSym(len(w.Specifiers))
	w.Specifiers = append(w.Specifiers, h.Specifier)
	switch open := h.body; {
	case open == 0 || h.Kind == ir.Scalar || h.Kind == ir.Void:
		w.write(t, "int")
	case h.Kind == ir.Struct:
		w.write(t, "struct")
		w.fields(open)
	case h.Kind == ir.Enum:
		w.write(t, "enum")
		w.enumerators(open)
	default:
		w.write(t, "enum")
		w.insert(open, lex.LBrace)
		w.write(w.in[open-1], nameText)
		w.insert(open, lex.Assign)
		if h.OfType {
			w.write(w.in[open-1], "sizeof")
			w.parenthesizedType(open)
		} else {
			w.parenthesized(open)
		}
		w.insert(w.partner(open), lex.RBrace)
	}
}

func (w *rewriter) fields(open int) {
	end := w.partner(open)
	for i := w.copy(open); i < end; {
		if w.sym(i) == lex.Semicolon || w.class(i) == assertionWord {
			i = w.find(i, end, lex.Semicolon) + 1
		} else {
			member := w.openPart(asMember)
			i = w.declaration(i, end, asField)
			w.closePart(member)
		}
	}
	w.copy(end)
}

func (w *rewriter) enumerators(open int) {
	end := w.partner(open)
	for i := w.copy(open); i < end; {
		next := w.find(i, end, lex.Comma)
		if !isIdentifier(w.in[i]) {
			w.unexpected(i)
		}
		w.declare(w.sym(i), globalRole)
		constant := w.openPart(asConstant)
		w.write(w.in[i], nameText)
		if value := w.find(i, next, lex.Assign); value < next {
			w.expression(w.copy(value), next)
		} else if w.sym(i+1) == lex.LParen { // an unknown macro, which may list any number
			w.insert(i, lex.Assign)
			w.unknown(i, i)
		}
		w.closePart(constant)
		w.insert(next, lex.Comma)
		i = next + 1
	}
	w.copy(end)
}
