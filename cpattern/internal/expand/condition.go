package expand

import (
	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
	"github.com/teardownlint/teardown/internal/names"
)

// test returns the condition of an #if, #elif or #else.
//
// "X is defined" and "X is not zero" are one atom, named X. They differ only for -DX=0,
// and code mixes the two freely in arms that are meant to exclude each other.
func (x *Expander) test(d *index.Directive, in *index.File) *cond.Formula {
	switch {
	case d.Kind == index.Else:
		return cond.True
	case d.IsGuard && (in.Path == x.job.Path || x.macros.lookup(d.Tested, x.facts).defined != cond.Yes):
		return cond.True
	case d.Tested != 0 && d.Negated:
		return cond.Not(x.isDefined(d.Tested))
	case d.Tested != 0:
		return x.isDefined(d.Tested)
	case len(d.Args) == 0: // the condition is missing, so the arm may well be meant
		return value{doubt: open, name: ir.Intern("#if")}.formula()
	}
	return x.evaluate(d.Args, asCondition, 0).formula()
}

func (x *Expander) isDefined(name lex.Sym) *cond.Formula {
	found := x.macros.lookup(name, x.facts)
	if system, ok := x.platform.macros[name]; ok && found.defined != cond.Yes && found.defined != cond.No {
		return system.atom
	}
	switch found.defined {
	case cond.Yes:
		return cond.True
	case cond.No:
		return cond.False
	}
	atom := x.withOrigin(&cond.Formula{Name: ir.Name(name.Digest()), Prior: found.defined}, found)
	if rival := names.RivalMacro(name.String()); rival != "" {
		return cond.And(atom, cond.Not(x.isDefined(lex.Intern(rival))))
	}
	return atom
}

// withOrigin ties the atom for a macro to the arm that defines it. Only code needs that.
func (x *Expander) withOrigin(atom *cond.Formula, found meaning) *cond.Formula {
	if found.facts == nil || x.file == nil || !atom.Prior.Open() {
		return atom
	}
	return atom.Needing(found.facts.Formula(x.facts))
}

// value is the result of part of a condition.
type value struct {
	n        int64 // in a build with no options
	unsigned bool
	doubt    doubt
	name     ir.Name       // of a value that is not certain
	truth    *cond.Formula // that it is not zero, if more is known of that than its name
}

type doubt uint8

const (
	certain    doubt = iota
	byPlatform       // it follows from the assumed platform
	open
)

func (v value) formula() *cond.Formula {
	switch {
	case v.truth != nil:
		return v.truth
	case v.doubt == certain && v.n != 0:
		return cond.True
	case v.doubt == certain:
		return cond.False
	}
	prior := cond.No + cond.Truth(v.doubt)
	if v.n != 0 {
		prior = prior.Not()
	}
	return &cond.Formula{Name: v.name, Prior: prior}
}

func (v value) identity() ir.Name {
	if v.doubt == certain {
		return ir.Name(v.n)
	}
	return v.name
}

func doubtOf(truth cond.Truth) doubt { return doubt(min(truth, truth.Not())) }

func valueOf(f *cond.Formula) value {
	return value{n: lex.Bit(f.Prior >= cond.MaybeYes), doubt: doubtOf(f.Prior), name: f.Name, truth: f}
}

// maxConditionNest bounds the recursion of the evaluator. A deeper condition is unknown.
const maxConditionNest = 256

type evaluator struct {
	*Expander
	tokens []lex.Token
	as     mode
	nest   int
	failed bool
}

// evaluate returns the value of a line. A malformed one is unknown.
func (x *Expander) evaluate(line []lex.Token, as mode, nest int) value {
	e := evaluator{Expander: x, tokens: x.expandLine(line, as), as: as, nest: nest}
	defer x.recycle(e.tokens)
	if result := e.expression(0); !e.failed && len(e.tokens) == 0 {
		return result
	}
	return value{doubt: open, name: textName(line)}
}

func textName(tokens []lex.Token) (name ir.Name) {
	for _, t := range tokens {
		name = cond.Mix(name, ir.Name(t.Sym.Digest()))
	}
	return name
}

func (e *evaluator) take() lex.Token {
	if len(e.tokens) == 0 {
		e.failed = true
		return lex.Token{}
	}
	t := e.tokens[0]
	e.tokens = e.tokens[1:]
	return t
}

func (e *evaluator) accept(sym lex.Sym) bool {
	found := len(e.tokens) > 0 && e.tokens[0].Sym == sym
	if found {
		e.tokens = e.tokens[1:]
	}
	return found
}

func (e *evaluator) expect(sym lex.Sym) { e.failed = !e.accept(sym) || e.failed }

var precedences = map[lex.Sym]int{
	lex.Question: 1, lex.OrOr: 2, lex.AndAnd: 3, lex.Pipe: 4, lex.Caret: 5, lex.Amp: 6, lex.Equal: 7, lex.NotEqual: 7,
	lex.Less: 8, lex.LessEqual: 8, lex.Greater: 8, lex.GreaterEqual: 8, lex.ShiftLeft: 9, lex.ShiftRight: 9,
	lex.Plus: 10, lex.Minus: 10, lex.Star: 11, lex.Slash: 11, lex.Percent: 11,
}

const unaryPrecedence = 12

// expression evaluates operators that bind more tightly than above.
func (e *evaluator) expression(above int) value {
	if e.nest++; e.nest > maxConditionNest || e.failed {
		e.failed = true
		return value{}
	}
	left := e.operand()
	for len(e.tokens) > 0 && precedences[e.tokens[0].Sym] > above && !e.failed {
		if operator := e.take().Sym; operator == lex.Question {
			then := e.expression(0)
			e.expect(lex.Colon)
			left = choose(left, then, e.expression(0))
		} else {
			left = binary(operator, left, e.expression(precedences[operator]))
		}
	}
	e.nest--
	return left
}

func (e *evaluator) operand() value {
	switch t := e.take(); {
	case t.Sym == lex.LParen:
		inner := e.expression(0)
		e.expect(lex.RParen)
		return inner
	case t.Sym == lex.Not:
		return valueOf(cond.Not(e.expression(unaryPrecedence).formula()))
	case t.Sym == lex.Plus || t.Sym == lex.Minus:
		return binary(t.Sym, value{}, e.expression(unaryPrecedence))
	case t.Sym == lex.Tilde:
		return binary(lex.Caret, value{n: -1}, e.expression(unaryPrecedence))
	case t.Sym == symDefined:
		parenthesized := e.accept(lex.LParen)
		name := e.take()
		if e.failed = e.failed || name.Kind != lex.Word; parenthesized {
			e.expect(lex.RParen)
		}
		return valueOf(e.isDefined(name.Sym))
	case t.Kind == lex.Word:
		return e.word(t)
	default:
		n, unsigned, ok := t.Integer()
		e.failed = e.failed || !ok
		return value{n: n, unsigned: unsigned}
	}
}

var (
	symTrue, symFalse = lex.Intern("true"), lex.Intern("false")
	likelyFeatures    = lex.Set("__has_attribute __has_builtin __GNUC_PREREQ __GLIBC_PREREQ")
)

// word evaluates a name that expansion has left.
func (e *evaluator) word(t lex.Token) value {
	name := ir.Name(t.Sym.Digest())
	if end := closingParen(e.tokens, 0); end > 0 {
		result := value{doubt: open, name: cond.Mix(name, textName(e.tokens[:end]))}
		if e.tokens = e.tokens[end+1:]; likelyFeatures.Get(t.Sym) {
			result.n, result.doubt = 1, byPlatform
		}
		return result
	}
	found := e.macros.lookup(t.Sym, e.facts)
	system, predefined := e.platform.macros[t.Sym]
	switch {
	case found.defined == cond.No || found.settled == cond.Yes: // undefined, or a macro that does not expand here
		return value{}
	case predefined:
		result := valueOf(system.atom)
		result.n *= system.value
		return result
	case found.macro != nil && e.as == asCondition:
		preferred := e.evaluate([]lex.Token{t}, asDefault, e.nest)
		result := value{n: preferred.n, unsigned: preferred.unsigned, doubt: max(preferred.doubt, doubtOf(found.settled)), name: name}
		result.truth = e.withOrigin(result.formula(), found)
		return result
	case t.Sym == symTrue || t.Sym == symFalse:
		return value{n: lex.Bit(t.Sym == symTrue)}
	}
	return value{doubt: max(doubtOf(found.defined), byPlatform), name: name}
}

func choose(test, then, otherwise value) value {
	result := otherwise
	if test.n != 0 {
		result = then
	}
	result.unsigned = then.unsigned || otherwise.unsigned
	if test.doubt != certain {
		result.doubt, result.truth = max(test.doubt, result.doubt), nil
		result.name = cond.Mix(cond.Mix(test.name, then.identity()), otherwise.identity())
	}
	return result
}

func binary(operator lex.Sym, a, b value) value {
	switch operator {
	case lex.AndAnd:
		return valueOf(cond.And(a.formula(), b.formula()))
	case lex.OrOr:
		return valueOf(cond.Or(a.formula(), b.formula()))
	}
	isComparison := operator >= lex.Equal && operator <= lex.GreaterEqual
	isShift := operator == lex.ShiftLeft || operator == lex.ShiftRight
	unsigned := a.unsigned || b.unsigned && !isShift
	n, defined := lex.Fold(operator, a.n, b.n, unsigned)
	result := value{n: n, unsigned: unsigned && !isComparison, doubt: max(a.doubt, b.doubt)}
	if !defined {
		result.doubt = open
	}
	if result.doubt == certain {
		return result
	}
	if isComparison {
		return valueOf(compare(operator, a, b))
	}
	result.name = cond.Mix(cond.Mix(a.identity(), ir.Name(operator)), b.identity())
	return result
}

// compare spells a comparison with == or <, so that opposite ones share an atom.
func compare(operator lex.Sym, a, b value) *cond.Formula {
	switch operator {
	case lex.NotEqual:
		return cond.Not(compare(lex.Equal, a, b))
	case lex.GreaterEqual:
		return cond.Not(compare(lex.Less, a, b))
	case lex.LessEqual:
		return cond.Not(compare(lex.Less, b, a))
	case lex.Greater:
		return compare(lex.Less, b, a)
	}
	if operator == lex.Equal && a.doubt == certain {
		a, b = b, a
	}
	switch {
	case operator == lex.Equal && b.doubt == certain && b.n == 0:
		return cond.Not(a.formula())
	case operator == lex.Less && a.doubt == certain && a.n == 0 && b.n >= 0:
		return b.formula()
	}
	n, _ := lex.Fold(operator, a.n, b.n, a.unsigned || b.unsigned)
	name := cond.Mix(cond.Mix(a.identity(), ir.Name(operator)), b.identity())
	atom := value{n: n, doubt: max(a.doubt, b.doubt), name: name}.formula()
	if operator != lex.Equal {
		return atom
	}
	atom.Family, atom.Member = a.name, b.identity()
	if b.doubt == certain {
		return cond.And(a.formula(), atom)
	}
	return atom
}
