package index

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
	"github.com/teardownlint/teardown/internal/names"
)

// Macro is one definition of a macro. It never changes.
type Macro struct {
	Name         lex.Sym
	Start, End   uint32 // of the name
	Params       int32  // counting the variable arguments as one
	FunctionLike bool
	Variadic     bool
	Activity     Activity
	Body         []lex.Token // a parameter is a lex.Param with its index
	Digest       uint64      // equal for equal definitions
	Effects      Effects
	// StandsIn says that it replaces or wraps a function of the same name. Where an
	// undecided #if may leave it out, the function tells more.
	StandsIn bool

	arm *Arm
}

// ActsAs reports whether the two differ in nothing but their places. Either may be nil.
func (m *Macro) ActsAs(other *Macro) bool {
	return m == other || m != nil && other != nil && m.Digest == other.Digest && m.arm == other.arm
}

// Activity is how much a macro does. Among several definitions, the most active is preferred.
type Activity uint8

// The levels of activity.
const (
	Idle     Activity = iota // nothing, 0, (void)0, do {} while (0)
	Computes                 // a value or a word
	Acts                     // a call, an attribute or a jump
)

// Effects are what a macro's own text does that matters to the analysis.
// A function is read again for a definition whose effects differ.
type Effects uint8

// The effects.
const (
	Jumps    Effects = 1 << iota
	Releases         // it calls something that is named as releases are
)

// maxParams keeps the search for a parameter's name cheap.
const maxParams = 1024

var (
	symVaArgs = lex.Intern("__VA_ARGS__")
	idleWords = lex.Set("do while if else void sizeof 0 NULL false")
	jumps     = lex.Set("goto return break continue")
)

// ParseMacro parses what follows #define. It returns nil if that is malformed.
func ParseMacro(line []lex.Token) *Macro { return newSlab(1, len(line)).parseMacro(line) }

// slab is the memory for all the macros of a file, which may have hundreds of thousands.
type slab struct {
	macros []Macro
	tokens []lex.Token
}

func newSlab(macros, tokens int) *slab {
	return &slab{make([]Macro, macros), make([]lex.Token, tokens)}
}

func (s *slab) parseMacro(line []lex.Token) *Macro {
	if len(line) == 0 || line[0].Kind != lex.Word {
		return nil
	}
	m := &s.macros[0]
	*m, s.macros = Macro{Name: line[0].Sym, Start: line[0].Start, End: line[0].End}, s.macros[1:]
	body := line[1:]
	params := make([]lex.Sym, 0, 8)
	if len(body) > 0 && body[0].Sym == lex.LParen && !body[0].Has(lex.SpaceBefore) {
		end := slices.IndexFunc(body, func(t lex.Token) bool { return t.Sym == lex.RParen })
		if end < 0 || end > 2*maxParams {
			return nil
		}
		for i, t := range body[1:end] {
			if t.Kind == lex.Word {
				params = append(params, t.Sym)
			} else if t.Sym == lex.Ellipsis {
				if m.Variadic = true; body[i].Kind != lex.Word {
					params = append(params, symVaArgs)
				}
			}
		}
		m.FunctionLike, m.Params, body = true, int32(len(params)), body[end+1:]
	}
	m.Body, s.tokens = s.tokens[:len(body):len(body)], s.tokens[len(body):]
	for i, t := range body {
		m.Body[i] = lex.Token{Sym: t.Sym, Traits: lex.Traits{Kind: t.Kind, Flags: t.Flags&(lex.SpaceBefore|lex.Unspaced) | lex.FromMacro}}
		if i == 0 {
			m.Body[i].Flags |= lex.Unspaced
		}
		if param := slices.Index(params, t.Sym); param >= 0 {
			m.Body[i].Kind, m.Body[i].Sym = lex.Param, lex.IndexSym(param)
		}
	}
	m.classify()
	shape := uint64(m.Params)<<2 + uint64(lex.Bit(m.FunctionLike)+2*lex.Bit(m.Variadic))
	m.Digest = cond.Mix(m.Name.Digest()+shape, spellingDigest(m.Body))
	return m
}

// minCheckerTokens is the size from which a macro that calls its namesake is taken for a checking wrapper.
const minCheckerTokens = 100

func (m *Macro) classify() {
	m.StandsIn = m.FunctionLike && len(m.Body) >= minCheckerTokens &&
		slices.ContainsFunc(m.Body, func(t lex.Token) bool { return t.Sym == m.Name })
	for i, t := range m.Body {
		switch {
		case t.Kind == lex.Punct || idleWords.Get(t.Sym):
		case jumps.Get(t.Sym):
			m.Activity = Acts
			m.Effects |= Jumps
		case len(m.Body) == 1 && !m.FunctionLike && t.Kind == lex.Word && !t.Sym.LooksLikeMacro() && namesRelease(t.Sym): // an alias
			m.Activity, m.Effects = Acts, Releases
		case i+1 < len(m.Body) && m.Body[i+1].Sym == lex.LParen:
			if m.Activity = Acts; namesRelease(t.Sym) {
				m.Effects |= Releases
			}
		default:
			m.Activity = max(m.Activity, Computes)
		}
	}
}

func namesRelease(name lex.Sym) bool { return names.MentionsCRelease(name.String()) }
