package expand

import (
	"fmt"
	"strconv"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// mode is what tokens are being expanded for.
type mode uint8

const (
	asCode      mode = iota
	asCondition      // `defined` shields its operand, and a macro that may have another value is left alone
	asDefault        // as asCondition, but every macro takes its preferred value
)

// replacement is a list of tokens being rescanned.
type replacement struct {
	tokens   []lex.Token
	next     int
	trailing lex.Flags // the space left by an empty argument at the end
	macro    lex.Sym   // busy until the tokens are used up; 0 for an argument or a line, past which nothing reads
}

// rescanner is the state of macro expansion.
type rescanner struct {
	stack       []replacement
	spare       spares[lex.Token]
	spareBounds spares[int32]
	mode        mode
	collecting  int // arguments
	nest        int
	useTokens   int
	unitTokens  int
	inlined     int
	pending     lex.Flags // the spacing of a macro's name, for the next token
	leftover    lex.Flags // what was pending at the end of the last argument
	rivalry     rivalry   // of the current use
}

// failedUse is the panic that ends one use of a macro. It holds the spelling of a lex.Invalid.
type failedUse lex.Sym

var (
	symDefined = lex.Intern("defined")
	symLine    = lex.Intern("__LINE__")
	symFile    = lex.Intern("__FILE__")
	symCounter = lex.Intern("__COUNTER__")
)

// spares are buffers that can be used again.
type spares[T any] [][]T

func (s *spares[T]) take() []T {
	if len(*s) == 0 {
		return make([]T, 0, 64)
	}
	buffer := (*s)[len(*s)-1]
	*s = (*s)[:len(*s)-1]
	return buffer[:0]
}

func (s *spares[T]) put(buffer []T) { *s = append(*s, buffer) }

func (r *rescanner) buffer() []lex.Token { return r.spare.take() }

func (r *rescanner) recycle(buffer []lex.Token) { r.spare.put(buffer) }

func (r *rescanner) spend(tokens int) {
	if r.unitTokens += tokens; r.unitTokens > MaxUnitTokens {
		panic(refusal{fmt.Errorf("macros and includes that expand past the limit of %d tokens", MaxUnitTokens)})
	}
}

func (r *rescanner) spendOnUse(tokens int) {
	r.spend(tokens)
	if r.useTokens += tokens; r.useTokens > MaxUseTokens {
		panic(failedUse(tooLarge))
	}
}

// emitUse expands a word of the file, with whatever that consumes after it. If the result rests
// on a macro with a rival definition, it expands it both ways, as the arms of a conditional.
func (x *Expander) emitUse(name lex.Token) {
	f := x.file
	start, directive := f.position, f.directive
	x.rivalry = rivalry{}
	tokens := x.expandUse(name)
	defer x.recycle(tokens)
	when, follows, facts, end := x.rivalry.when, x.rivalry.follows, x.facts, f.position
	if when == nil || f.directive != directive {
		x.outputAll(tokens)
		return
	}
	x.markArm(true, Arm{Test: when, Facts: facts.Assume(when, true), OfMacro: true, Follows: follows})
	x.outputAll(tokens)
	// The other reading must neither take more of the file nor obey a directive.
	written := append(append(x.buffer(), name), f.Tokens[start:end]...)
	for i := range written {
		written[i].File = f.number
	}
	x.facts = facts.Assume(when, false)
	x.markArm(false, Arm{Test: cond.True, Facts: x.facts, OfMacro: true, Follows: follows})
	other := x.expandLine(written, asCode)
	x.outputAll(other)
	x.recycle(other)
	x.out, x.facts = append(x.out, lex.Token{Traits: lex.Traits{Kind: lex.EndIf}}), facts
	x.recycle(written)
}

func (x *Expander) outputAll(tokens []lex.Token) {
	for _, t := range tokens {
		x.output(t)
	}
}

func (x *Expander) expandUse(name lex.Token) (tokens []lex.Token) {
	x.useTokens = 0
	defer x.recoverUse(x.rescanner, name, &tokens)
	return x.rescan(x.expandToken(x.buffer(), name))
}

// expandLine expands the tokens of a directive, which may be in the middle of a macro's arguments.
func (x *Expander) expandLine(line []lex.Token, as mode) (tokens []lex.Token) {
	before := x.rescanner
	x.mode, x.useTokens = as, 0
	defer func() { x.mode, x.useTokens, x.rivalry = before.mode, before.useTokens, before.rivalry }()
	defer x.recoverUse(before, line[0], &tokens)
	return x.expandAlone(x.buffer(), line)
}

// recoverUse turns a failed use of a macro into one invalid token.
func (x *Expander) recoverUse(before rescanner, at lex.Token, tokens *[]lex.Token) {
	switch reason := recover().(type) {
	case nil:
	case failedUse:
		for len(x.stack) > len(before.stack) {
			x.pop()
		}
		x.collecting, x.nest, x.rivalry = before.collecting, before.nest, rivalry{}
		at.Kind, at.Sym = lex.Invalid, lex.Sym(reason)
		*tokens = []lex.Token{at}
	default:
		panic(reason)
	}
}

// expandAlone appends the expansion of tokens, as if nothing followed them.
func (x *Expander) expandAlone(out, tokens []lex.Token) []lex.Token {
	if x.nest++; x.nest > MaxArgumentNest {
		panic(failedUse(tooDeep))
	}
	pending := x.pending
	x.stack, x.pending = append(x.stack, replacement{tokens: tokens}), 0
	out = x.rescan(out)
	x.pop()
	x.nest, x.pending, x.leftover = x.nest-1, pending, x.pending&lex.SpaceBefore
	return out
}

// rescan expands what is on the stack, down to the file or to the end of an argument.
func (x *Expander) rescan(out []lex.Token) []lex.Token {
	for top := x.current(); top != nil && top.next < len(top.tokens); top = x.current() {
		top.next++
		out = x.expandToken(out, top.tokens[top.next-1])
	}
	return out
}

// current drops the replacements that are used up, and returns the top one, or nil for the file.
func (x *Expander) current() *replacement {
	for len(x.stack) > 0 {
		if top := &x.stack[len(x.stack)-1]; top.next < len(top.tokens) || top.macro == 0 {
			return top
		}
		x.pop()
	}
	return nil
}

func (x *Expander) pop() {
	if top := &x.stack[len(x.stack)-1]; top.macro != 0 {
		x.macros.slots[top.macro].busy = false
		x.pending |= top.trailing
		x.recycle(top.tokens)
	}
	x.stack = x.stack[:len(x.stack)-1]
}

// next returns the next token, unexpanded.
func (x *Expander) next() (t lex.Token, ok bool) {
	top := x.current()
	if top == nil {
		return x.fileToken()
	}
	if top.next == len(top.tokens) {
		return t, false
	}
	t = top.tokens[top.next]
	if top.next++; x.macros.get(t.Sym).busy {
		t.Flags |= lex.NoExpand
	}
	return t, true
}

func (x *Expander) nextIsParen() bool {
	if top := x.current(); top != nil {
		return top.next < len(top.tokens) && top.tokens[top.next].Sym == lex.LParen
	}
	f := x.file
	return int(f.position) < len(f.Tokens) && f.Tokens[f.position].Sym == lex.LParen
}

// expandToken appends t or, if t starts the use of a macro, pushes its replacement.
func (x *Expander) expandToken(out []lex.Token, t lex.Token) []lex.Token {
	t.Flags |= x.pending
	x.pending = 0
	switch {
	case t.Kind != lex.Word || t.Has(lex.NoExpand):
		return append(out, t)
	case t.Sym == symDefined && x.mode != asCode:
		return x.copyDefinedOperand(append(out, t))
	case !x.macros.mayExpand(t.Sym):
		return append(out, t)
	case x.macros.get(t.Sym).busy:
		t.Flags |= lex.NoExpand
		return append(out, t)
	case t.Sym == symLine || t.Sym == symFile || t.Sym == symCounter:
		return append(out, x.dynamicValue(t))
	}
	found := x.macros.lookup(t.Sym, x.facts)
	macro := found.macro
	if macro == nil || macro.FunctionLike && !x.nextIsParen() ||
		x.mode == asCondition && !macro.FunctionLike && found.settled != cond.Yes {
		return append(out, t)
	}
	if macro.FunctionLike && (found.defined != cond.Yes || macro.Activity != index.Acts) && x.givesWay(macro, found) {
		return append(out, t)
	}
	x.rivalry.consider(found.rivalry)
	if x.OnUse != nil && x.mode == asCode && x.file != nil && found.file != nil {
		x.OnUse(x.file.Path, t.Start, macro, found.file.Path)
	}
	return x.invoke(out, t, macro)
}

// givesWay reports whether a macro that may not be defined, or calls nothing, is best left for the function of its name.
func (x *Expander) givesWay(macro *index.Macro, found meaning) bool {
	if macro.StandsIn && found.defined.Open() {
		return true
	}
	if len(x.stack) > 0 || macro.Name.LooksLikeMacro() || !index.DefinesFunction(x.file.Tokens, int(x.file.position)-1) {
		return false
	}
	// The file defines the function, so it is compiled only where the macro is not.
	x.addDefinition(directive{name: macro.Name, facts: x.facts})
	return true
}

func (x *Expander) copyDefinedOperand(out []lex.Token) []lex.Token {
	for t, ok := x.next(); ok; t, ok = x.next() {
		t.Flags |= lex.NoExpand
		if out = append(out, t); t.Sym != lex.LParen {
			break
		}
	}
	return out
}

func (x *Expander) dynamicValue(t lex.Token) lex.Token {
	text := "1"                                   // in a directive of a header
	t.Kind, x.macros.watching = lex.Number, false // what comes of it holds only here
	x.oddities++
	switch {
	case t.Sym == symCounter:
		text = strconv.Itoa(x.counter)
		x.counter++
	case t.Sym == symFile:
		t.Kind, text = lex.String, `""`
		if x.file != nil {
			text = strconv.Quote(x.file.Path)
		}
	case x.file != nil && x.mode == asCode:
		line, _ := x.file.Source.Position(int(t.Start))
		text, t.Flags = strconv.Itoa(line), t.Flags|lex.LineNumber
	}
	t.Sym, t.Flags = x.lexer.Intern([]byte(text)), t.Flags|lex.FromMacro
	return t
}

func (x *Expander) invoke(out []lex.Token, name lex.Token, macro *index.Macro) []lex.Token {
	use := invocation{macro: macro, site: name}
	if macro.FunctionLike {
		var closed bool
		use.written, use.bounds, closed = x.collectArguments(macro, x.spareBounds.take())
		defer x.recycle(use.written)
		defer x.spareBounds.put(use.bounds)
		if !closed {
			name.Kind, name.Sym = lex.Invalid, unclosed
			return append(append(out, name), use.written...)
		}
		if !use.matchesParameters() {
			// Likely a function, or another macro of that name in a header that is absent.
			name.Flags |= lex.NoExpand
			return x.expandAlone(append(out, name), use.written)
		}
		closer := use.written[len(use.written)-1]
		use.site.Start, use.site.End = min(name.Start, closer.Start), max(name.End, closer.End)
	}
	tokens, trailing := x.replace(&use)
	x.macros.slot(name.Sym).busy = true
	x.stack = append(x.stack, replacement{tokens: tokens, trailing: trailing, macro: name.Sym})
	x.pending = name.Flags & (lex.SpaceBefore | lex.LineStart | lex.FirstColumn)
	return out
}

// collectArguments reads from `(` to `)`, and notes where these two and the commas between arguments are.
func (x *Expander) collectArguments(macro *index.Macro, bounds []int32) (written []lex.Token, _ []int32, closed bool) {
	x.collecting++
	defer func() { x.collecting-- }()
	written = x.buffer()
	parens, braces := 0, 0
	for t, ok := x.next(); ok; t, ok = x.next() {
		at := int32(len(written))
		if len(bounds) > 0 && bounds[len(bounds)-1] < at-1 { // no argument starts with such a space
			t.Flags |= x.pending
		}
		x.pending = 0
		written = append(written, t)
		switch t.Sym {
		case lex.LParen:
			if parens++; parens == 1 {
				bounds = append(bounds, at)
			}
		case lex.RParen:
			if parens--; parens == 0 {
				x.spendOnUse(len(written))
				return written, append(bounds, at), true
			}
		case lex.Comma:
			if parens == 1 && (!macro.Variadic || len(bounds) < int(macro.Params)) {
				bounds = append(bounds, at)
			}
		case lex.LBrace:
			braces++
		case lex.RBrace:
			// The end of the function: a missing parenthesis must not swallow the rest of the file.
			if braces--; braces < 0 && t.Has(lex.FirstColumn) && !t.Has(lex.FromMacro) {
				return written, bounds, false
			}
		}
	}
	return written, bounds, false
}
