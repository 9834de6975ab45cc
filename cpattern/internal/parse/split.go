package parse

import (
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/expand"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// reading is one variant of one top-level declaration, with no markers left.
type reading struct {
	tokens     []lex.Token
	partners   []int32 // of each opening bracket
	configs    []*cond.Formula
	end        int // in the unit
	isFunction bool
	oldStyle   bool // a K&R definition
	err        *Error

	facts       *cond.Facts
	taken       []int32 // the arms that were read
	passed      []int32 // the arms with code that were not
	passedEmpty []int32 // those without, which are worth a variant only if this one fails
	merged      bool    // some conditional had all its arms read
	followed    bool    // some conditional went by what the others had picked
	chose       bool    // some conditional had one picked
}

// enclosure is what a pair of brackets holds.
type enclosure uint8

const (
	inParens enclosure = iota
	inBlock
	inFields
	inEnum
	inList
)

type bracket struct {
	at    int32
	holds enclosure
}

// reader finds where declarations end.
type reader struct {
	reading
	input    []lex.Token
	arms     []expand.Arm
	open     []bracket
	floor    int // how many of the open brackets are outside the arm being merged
	mayMerge bool
	done     bool
	assigns  bool // there was an `=` outside all brackets
	// wary is set once braces were left open: from then on, one in the first column ends a function.
	wary     bool
	linkages int // how often `extern "C" {` was met
	budget   int // of tokens to read, which keeps rereading near-linear
}

func (r *reader) start(unit *expand.Unit) {
	r.input, r.arms, r.wary, r.linkages = unit.Tokens, unit.Arms, false, 0
	r.budget = 4*MaxVariants*len(r.input) + 1<<20
}

func (r *reader) read(start int, facts *cond.Facts, mayMerge bool) *reading {
	r.readOnce(start, facts, mayMerge)
	if r.chose && (r.merged || r.followed) { // what was picked late may settle what came early
		r.readOnce(start, r.facts, mayMerge)
	}
	if r.err != nil {
		r.end = r.resume(start)
		r.explain(start)
	}
	return &r.reading
}

// explain moves the error of a declaration with unbalanced brackets to its likely cause.
func (r *reader) explain(start int) {
	if r.end < len(r.input) && r.err.At.File == r.input[r.end-1].File && r.err.At.Start >= r.input[r.end-1].End {
		r.err = &Error{r.input[start], "a bracket that is never closed"}
	}
	if i := slices.IndexFunc(r.input[start:r.end], isExplained); i >= 0 {
		r.err = &Error{r.input[start+i], r.input[start+i].Sym.String()}
	}
}

// isExplained reports whether t is invalid, and spelled as the reason why.
func isExplained(t lex.Token) bool { return t.Kind == lex.Invalid && len(t.Sym.String()) > 1 }

func (r *reader) readOnce(start int, facts *cond.Facts, mayMerge bool) {
	r.reading = reading{
		tokens: r.tokens[:0], partners: r.partners[:0], configs: r.configs[:0],
		taken: r.taken[:0], passed: r.passed[:0], passedEmpty: r.passedEmpty[:0], facts: facts,
	}
	r.open, r.mayMerge, r.done, r.assigns = r.open[:0], mayMerge, false, false
	r.end = r.readUntil(start, len(r.input))
	switch {
	case r.err != nil:
	case len(r.open) > 0:
		r.wary = true
		r.fail(r.tokens[r.open[0].at], "a bracket that is never closed")
	case r.isFunction && r.closedEarly():
		r.fail(r.last(), "a closing brace too many")
	}
}

func (r *reader) fail(at lex.Token, reason string) {
	r.err, r.done = &Error{at, reason}, true
}

// readUntil reads up to end or to the end of the declaration, and returns where it stopped.
func (r *reader) readUntil(i, end int) int {
	for i < end && !r.done {
		r.budget--
		switch t := r.input[i]; t.Kind {
		case lex.If:
			i = r.group(i)
		case lex.Else:
			i = groupEnd(t) + 1
		case lex.EndIf:
			i++
		case lex.Punct:
			r.punctuator(i)
			i++
		default:
			r.add(t)
			i++
		}
	}
	return i
}

func (r *reader) add(t lex.Token) {
	r.tokens, r.partners = append(r.tokens, t), append(r.partners, 0)
}

func (r *reader) last() lex.Token {
	if len(r.tokens) == 0 {
		return lex.Token{}
	}
	return r.tokens[len(r.tokens)-1]
}

func (r *reader) punctuator(i int) {
	switch t := r.input[i]; t.Sym {
	case lex.LParen, lex.LBracket:
		r.push(t, inParens)
	case lex.LBrace:
		if len(r.open) == 0 && r.last().Kind == lex.String { // extern "C" {
			r.tokens, r.done, r.linkages = r.tokens[:0], true, r.linkages+1
			return
		}
		holds := r.classifyBrace()
		r.isFunction = r.isFunction || holds == inBlock && len(r.open) == 0
		r.push(t, holds)
	case lex.RParen, lex.RBracket, lex.RBrace:
		r.pop(t)
		if t.Sym == lex.RParen && len(r.open) == 0 && !r.oldStyle && r.err == nil {
			r.oldStyle = r.startsOldStyle(i + 1)
		}
	default:
		if r.add(t); len(r.open) == 0 {
			r.assigns = r.assigns || t.Sym == lex.Assign
			r.done = t.Sym == lex.Semicolon && !r.oldStyle
		}
	}
}

func (r *reader) push(t lex.Token, holds enclosure) {
	r.open = append(r.open, bracket{int32(len(r.tokens)), holds})
	if r.add(t); len(r.open) > MaxBracketNest {
		r.fail(t, fmt.Sprintf("brackets nested past the limit of %d", MaxBracketNest))
	}
}

func (r *reader) pop(t lex.Token) {
	r.add(t)
	if len(r.open) == r.floor || r.tokens[r.open[len(r.open)-1].at].Sym != t.Sym-1 {
		r.fail(t, "unbalanced brackets")
		return
	}
	opener, at := r.open[len(r.open)-1], int32(len(r.tokens)-1)
	r.open = r.open[:len(r.open)-1]
	r.partners[opener.at], r.partners[at] = at, opener.at
	r.done = len(r.open) == 0 && opener.holds == inBlock
	if r.wary && len(r.open) > 0 && opener.holds == inBlock && t.Has(lex.FirstColumn) {
		r.fail(r.tokens[r.open[0].at], "a bracket that is never closed")
	}
}

// classifyBrace says what the brace after the tokens so far opens.
func (r *reader) classifyBrace() enclosure {
	tokens := r.tokens
	// Between `struct` and its brace there may be a tag, attributes, macros and the type of an enum.
	const longestHead = 8
	for i, n := len(tokens)-1, 0; i >= 0 && n < longestHead; i, n = i-1, n+1 {
		t := tokens[i]
		if t.Sym == lex.RParen || t.Sym == lex.RBracket {
			i = int(r.partners[i])
			// Parentheses after a name are parameters, unless the name is all that follows `struct`.
			if t.Sym == lex.RParen && (i < 2 || classOf(tokens[i-1]) != attributeWord && !classOf(tokens[i-2]).isTag()) {
				break
			}
		} else if c := classOf(t); c == enumWord {
			return inEnum
		} else if c.isTag() {
			return inFields
		} else if t.Kind != lex.Word && t.Sym != lex.Colon || c.startsStatement() {
			break
		}
	}
	if r.last().Sym == lex.Assign || len(r.open) == 0 && r.assigns || len(r.open) > 0 && r.open[len(r.open)-1].holds == inList {
		return inList
	}
	return inBlock
}

// startsOldStyle reports whether the parentheses just read list the parameters
// of a K&R definition, whose declarations start at next.
func (r *reader) startsOldStyle(next int) bool {
	const longestDeclarations = 512
	tokens := r.tokens
	params := tokens[r.partners[len(tokens)-1]+1 : len(tokens)-1]
	if len(params)%2 == 0 || r.assigns {
		return false
	}
	for i, t := range params {
		if i%2 == 0 && !isIdentifier(t) || i%2 == 1 && t.Sym != lex.Comma {
			return false
		}
	}
	declared, previous := false, lex.Token{}
	for _, t := range r.input[next:min(next+longestDeclarations, len(r.input))] {
		switch {
		case t.IsMarker():
			continue
		case t.Sym == lex.LBrace:
			return previous.Sym == lex.Semicolon
		case previous.Kind == lex.End && t.Kind != lex.Word, t.Sym == lex.Semicolon && !declared, t.Sym == lex.Assign:
			return false
		case t.Kind == lex.Word && !declared:
			declared = slices.ContainsFunc(params, func(param lex.Token) bool { return param.Sym == t.Sym })
		}
		previous = t
	}
	return false
}

// closedEarly reports whether the function seemed to end at an indented brace,
// with more indented code after it up to a brace in the first column.
func (r *reader) closedEarly() bool {
	if r.last().Has(lex.FirstColumn|lex.FromMacro) || !r.tokens[0].Has(lex.FirstColumn) {
		return false
	}
	depth := 0
	for i := r.end; i < len(r.input); i++ {
		r.budget--
		switch t := r.input[i]; {
		case t.Sym == lex.RBrace && depth == 0:
			return true
		case t.Sym == lex.RBrace:
			depth--
		case t.Sym == lex.LBrace:
			depth++
		case t.IsMarker() || t.Has(lex.FirstColumn) && !r.isLabel(i) || t.Has(lex.FromMacro) && i == r.end:
			return false
		}
	}
	return false
}

func (r *reader) isLabel(i int) bool { return i+1 < len(r.input) && r.input[i+1].Sym == lex.Colon }

// resume guesses from the layout where a declaration with unbalanced brackets ends.
func (r *reader) resume(start int) int {
	previous := r.input[start]
	for i := start + 1; i < len(r.input); i++ {
		t := r.input[i]
		if t.IsMarker() || t.Sym == lex.ConflictMarker {
			continue
		}
		if t.Has(lex.FirstColumn) {
			if t.Sym == lex.RBrace {
				return i + 1
			}
			if t.Kind == lex.Word && !classOf(t).startsStatement() && !r.isLabel(i) && (previous.Sym == lex.Semicolon || previous.Sym == lex.RBrace) {
				return i
			}
		}
		previous = t
	}
	return len(r.input)
}

// failure names the function that could not be read.
func (read *reading) failure(err Error) *Failure {
	failure := &Failure{At: err.At, Reason: err.Reason, Declaration: !read.isFunction && read.err == nil && err.Reason == syntaxError, unbalanced: read.err != nil}
	depth, named := 0, false
	for i, t := range read.tokens {
		switch {
		case isExplained(t) && t.Sym != lex.ConflictMarker:
			failure.Declaration = false
		case t.Sym == lex.LBrace:
			named = true
		case t.Sym == lex.LParen:
			if depth++; depth == 1 && !named && i > 0 && isIdentifier(read.tokens[i-1]) {
				failure.Name, named = read.tokens[i-1].Sym.String(), !read.tokens[i-1].Sym.LooksLikeMacro()
			}
		case t.Sym == lex.RParen:
			depth--
		}
	}
	return failure
}
