package parse

import (
	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// place is where a declaration stands.
type place uint8

const (
	atFileScope place = iota
	asLocal
	asField
	asParameter
	asTypeName
)

// declarator is the state of writing one.
type declarator struct {
	Name
	place      place
	isFunction bool // the name is that of a function
	derived    bool // something already applies to the name
	index      int  // in Tree.Names
	isTypedef  bool
}

// declaration writes the declaration at i, with its semicolon or its body, and returns the index after it.
func (w *rewriter) declaration(i, end int, at place) int {
	h := head{pieces: w.roomForPieces()}
	w.readHead(i, end, &h)
	if at <= asField && w.isLoneMacro(&h, end, at) {
		end = w.find(h.end, end, lex.Semicolon)
		w.leaveOut(h.end, min(end, len(w.in)))
		w.refuseWrappedFunction(i, h.end)
		return end + 1
	}
	if at == asParameter && !h.typed && len(h.pieces) == 1 && h.end == end {
		if p := h.pieces[0]; p.isCall() && w.sym(p.at).LooksLikeMacro() && p.end > p.at+4 && w.holdsParameters(p.at+1) {
			w.declaration(p.at+2, p.end-1, at) // UNUSED(int x)
			return end
		}
	}
	name, named := w.takeFirstName(&h, at)
	w.writeType(i, &h)
	scope := len(w.shadowed)
	for i = h.end; ; named = false {
		d := declarator{Name: Name{Attributes: h.Attributes}, place: at, isTypedef: h.Typedef}
		if named {
			w.writeName(name, &d, !h.typed && len(h.pieces) == 0)
			i = w.suffixes(i, end, &d)
		} else {
			i = w.declarator(i, end, &d)
		}
		if at == atFileScope && d.isFunction && w.oldStyle {
			return w.functionBody(i, end, &d)
		}
		i = w.skipTrailers(i, end, &d)
		if at == asTypeName {
			return i
		}
		w.Names[d.index] = d.Name
		if at == atFileScope && d.isFunction && w.sym(i) == lex.LBrace {
			return w.functionBody(i, end, &d)
		}
		if at == atFileScope {
			w.closeScope(scope)
		}
		if i = w.initializer(i, end, at); at == asParameter {
			return i
		}
		if w.sym(i) != lex.Comma || i >= end {
			break
		}
		i = w.copy(i)
	}
	if i == end && at <= asField && at != asLocal { // a macro may have supplied the semicolon
		w.insert(end-1, lex.Semicolon)
		return end
	}
	w.expect(i, lex.Semicolon)
	return w.copy(i)
}

// refuseWrappedFunction has a function counted that stands in the arguments of a macro which is left out.
func (sc *scanner) refuseWrappedFunction(i, end int) {
	for ; i < min(end, len(sc.in)); i++ {
		if isIdentifier(sc.in[i]) && sc.sym(i+1) == lex.LParen && !sc.class(i-1).startsStatement() && index.DefinesFunction(sc.in, i) {
			panic(Error{sc.in[i], "a function in the arguments of an unknown macro"})
		}
	}
}

// isLoneMacro reports whether a declaration is only an unknown macro, such as `MODULE_LICENSE("x");`.
func (sc *scanner) isLoneMacro(h *head, end int, at place) bool {
	if c := sc.class(h.end); !h.typed && (c == assertionWord || c == asmWord) {
		return true
	}
	if h.typed || h.end < end && sc.sym(h.end) != lex.Semicolon && sc.sym(h.end) != lex.Assign {
		return false
	}
	for _, p := range h.pieces {
		if !sc.sym(p.at).LooksLikeMacro() && (len(h.pieces) > 1 || !p.isCall() && at != asField) || sc.isType(p.at) {
			return false
		}
	}
	if len(h.pieces) == 0 {
		return sc.sym(h.end) != lex.Assign
	}
	last := h.pieces[len(h.pieces)-1]
	return len(h.pieces) == 1 && (last.isCall() || at == asField) || last.isCall() && !sc.holdsParameters(last.at+1)
}

// takeFirstName takes the name of the first declarator from the head, if it is there.
func (sc *scanner) takeFirstName(h *head, at place) (piece, bool) {
	if next := sc.sym(h.end); at == asTypeName || next == lex.Star || next == lex.LParen {
		return piece{}, false
	}
	switch {
	case h.typed:
		return sc.takeName(h, h.beforeType)
	case len(h.pieces) == 1 && at <= asLocal && (sc.sym(h.end) != lex.Semicolon || !sc.isType(h.pieces[0].at)):
		return sc.takeName(h, 0) // an implicit int
	case len(h.pieces) == 2 && at == asParameter && sc.isType(h.pieces[1].at) && sc.sym(h.pieces[0].at).LooksLikeMacro() && !sc.isType(h.pieces[0].at):
		return piece{}, false
	}
	return sc.takeName(h, 1)
}

// declarator writes the declarator at i, and returns the index after it.
func (w *rewriter) declarator(i, end int, d *declarator) int {
	for {
		h := head{Specifier: Specifier{Attributes: d.Attributes}, pieces: w.roomForPieces()}
		if w.readHead(i, end, &h); h.typed {
			w.unexpected(h.typedAt)
		}
		i = h.end
		if i < end && w.sym(i) == lex.Star {
			i, d.Attributes = w.copy(i), h.Attributes
			continue
		}
		if i < end && w.sym(i) == lex.LParen && (d.place < asParameter || w.opensDeclarator(i)) && w.sym(i+1) != lex.RParen {
			d.Attributes = h.Attributes
			return w.suffixes(w.nestedDeclarator(i, d), end, d)
		}
		name, named := w.takeName(&h, 0)
		for _, p := range h.pieces {
			noteUnknownMacro(w.sym(p.at), &h.Attributes)
		}
		d.Attributes = h.Attributes
		if named && d.place != asTypeName {
			w.writeName(name, d, false)
		} else if d.place != asTypeName {
			w.addName(w.made(max(i-1, 0), lex.Word, 0), d)
		}
		return w.suffixes(i, end, d)
	}
}

func (w *rewriter) nestedDeclarator(open int, d *declarator) int {
	closer := w.partner(open)
	pointer := w.find(open+1, closer, lex.Star) < closer
	if pointer {
		w.copy(open)
	}
	if end := w.declarator(open+1, closer, d); end != closer {
		w.unexpected(end)
	}
	if pointer {
		w.copy(closer)
		d.derived = true
	}
	return closer + 1
}

func (w *rewriter) addName(t lex.Token, d *declarator) {
	d.Sym, d.index = t.Sym, len(w.Names)
	w.Names = append(w.Names, d.Name)
	switch {
	case d.isTypedef:
		w.declare(t.Sym, typeRole)
	case d.place == atFileScope:
		w.declare(t.Sym, globalRole)
	case d.place != asField:
		w.declare(t.Sym, localRole)
	}
	t.Kind, t.Sym = NameToken, lex.IndexSym(d.index)
	w.write(t, nameText)
}

// writeName writes the name of a declarator, and the parameters that the piece may hold.
func (w *rewriter) writeName(p piece, d *declarator, untyped bool) {
	t, open := w.in[p.at], p.at+1
	if !p.isCall() {
		if w.addName(t, d); d.place == atFileScope && w.sym(p.end) == lex.LBrace { // a macro for a function's whole head
			w.insert(p.at, lex.LParen, lex.RParen)
			d.isFunction, d.derived = true, true
		}
		return
	}
	isMacro := t.Sym.LooksLikeMacro() && !w.oldStyle
	switch {
	case isMacro && d.place != atFileScope && p.end == p.at+4 && isIdentifier(w.in[open+1]) && !w.isType(open+1):
		w.addName(w.in[open+1], d) // int UNUSED(x)
	case d.place == atFileScope && (isMacro && (untyped || !w.holdsParameters(open)) || !w.couldBeParameters(open)):
		// TEST(suite, name) { ... } defines a function that only the macro could name.
		t = w.spanning(p.at, p.end-1)
		t.Sym = lex.Intern(w.spelling(p.at, p.end))
		w.addName(t, d)
		w.insert(open, lex.LParen, lex.RParen)
		d.isFunction, d.derived = true, true
	default:
		w.addName(t, d)
		w.parameters(open, d)
	}
}

// couldBeParameters reports whether each item in the parentheses at open starts as a parameter does.
func (sc *scanner) couldBeParameters(open int) bool {
	for i, end := open+1, sc.partner(open); i < end; i = sc.find(i, end, lex.Comma) + 1 {
		if t := sc.in[i]; t.Kind != lex.Word && t.Sym != lex.Ellipsis && t.Sym != lex.LBracket && (t.Sym != lex.LParen || sc.partner(i) != end-1) {
			return false
		}
	}
	return true
}

func (w *rewriter) suffixes(i, end int, d *declarator) int {
	for i < end {
		switch {
		case w.sym(i) == lex.LParen:
			w.parameters(i, d)
		case w.sym(i) == lex.LBracket && w.sym(i+1) != lex.LBracket:
			size := w.copy(i)
			for w.class(size) >= constWord && w.class(size) <= staticWord || w.sym(size) == lex.Star && w.sym(size+1) == lex.RBracket {
				size++
			}
			w.expression(size, w.partner(i))
			w.copy(w.partner(i))
			d.derived = true
		default:
			return i
		}
		i = w.after(i)
	}
	return i
}

// parameters writes a list of parameters. Only those of a declared function are needed.
func (w *rewriter) parameters(open int, d *declarator) {
	closer := w.partner(open)
	w.copy(open)
	defer w.copy(closer)
	wanted := !d.derived && d.place <= asLocal && !d.isTypedef
	if d.derived = true; !wanted {
		return
	}
	d.isFunction = true
	if d.place == asLocal {
		w.declare(d.Sym, globalRole)
		defer w.closeScope(len(w.shadowed))
	}
	if w.sym(open+1) == lex.LParen && w.partner(open+1) == closer-1 { // f((int x)), from a macro for old compilers
		open, closer = open+1, closer-1
	}
	if closer == open+2 && w.sym(open+1) == symVoid || !w.couldBeParameters(open) {
		return
	}
	if d.place == atFileScope && closer > open+1 && w.onlyIdentifiers(open) && (w.oldStyle || !w.holdsParameters(open)) {
		for i := open + 1; i < closer; i += 2 {
			w.OldParams = append(w.OldParams, w.in[i])
		}
		return
	}
	defer func(was bool) { w.inFunction = was }(w.inFunction)
	w.inFunction = true
	for i := open + 1; i < closer; {
		next := w.find(i, closer, lex.Comma)
		if w.sym(i) == lex.Ellipsis {
			w.copy(i)
		} else if end := w.declaration(i, next, asParameter); end != next {
			w.unexpected(end)
		}
		if next < closer {
			w.copy(next)
		}
		i = next + 1
	}
}

// skipTrailers passes what may follow a declarator: attributes, an assembler name, unknown macros, a bit width.
func (sc *scanner) skipTrailers(i, end int, d *declarator) int {
	for i = sc.skipAttributes(i, &d.Attributes); i < end; i = sc.skipAttributes(i, &d.Attributes) {
		switch t := sc.in[i]; {
		case t.Sym == lex.Colon && d.place == asField:
			d.BitField = true
			return sc.declaratorEnd(i, end)
		case classOf(t) == asmWord, isIdentifier(t) && (t.Sym.LooksLikeMacro() || d.place != asLocal):
			noteUnknownMacro(t.Sym, &d.Attributes)
			if i++; sc.sym(i) == lex.LParen {
				i = sc.after(i)
			}
		case t.Kind == lex.Number && d.place == atFileScope && isIdentifier(sc.at(i-1)): // `interrupt 1`, to compilers for small processors
			i++
		default:
			return i
		}
	}
	return min(i, end)
}

func (w *rewriter) initializer(i, end int, at place) int {
	if i >= end || w.sym(i) != lex.Assign || at > asLocal {
		return i
	}
	stop := w.declaratorEnd(i, end)
	w.expression(w.copy(i), stop)
	return stop
}

func (sc *scanner) declaratorEnd(i, end int) int {
	for i < end && sc.in[i].Sym != lex.Comma && sc.in[i].Sym != lex.Semicolon {
		i = sc.after(i)
	}
	return i
}

func (w *rewriter) functionBody(i, end int, d *declarator) int {
	w.Names[d.index], w.inFunction = d.Name, true
	for _, param := range w.OldParams {
		w.declare(param.Sym, localRole)
	}
	if w.OldParams == nil {
		w.expect(i, lex.LBrace)
		return w.block(i)
	}
	body := w.partner(end - 1)
	w.write(w.made(i, ArmToken, lex.LBrace), "{")
	for i < body {
		i = w.declaration(i, body, asLocal)
	}
	w.expect(body, lex.LBrace)
	w.block(body)
	w.write(w.made(end-1, ArmToken, lex.RBrace), "}")
	return end
}

// parenthesizedType writes the name of a type, with the parentheses at open.
func (w *rewriter) parenthesizedType(open int) {
	w.copy(open)
	w.typeName(open+1, w.partner(open))
	w.copy(w.partner(open))
}

func (w *rewriter) typeName(i, end int) {
	if stop := w.declaration(i, end, asTypeName); stop != end {
		w.unexpected(stop)
	}
}
