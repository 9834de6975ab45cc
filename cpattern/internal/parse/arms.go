package parse

import (
	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// Markers have no position, so linkMarkers keeps links in those fields, and a note in a flag.
const cannotMerge = lex.NoExpand

func nextMarker(marker lex.Token) int { return int(marker.Start) }
func groupEnd(marker lex.Token) int   { return int(marker.End) }

func linkMarkers(tokens []lex.Token) {
	type group struct{ first, latest int }
	var open []group
	for i, t := range tokens {
		if !t.IsMarker() {
			continue
		}
		if t.Kind == lex.If {
			open = append(open, group{i, i})
			continue
		}
		g := &open[len(open)-1]
		tokens[g.latest].Start, g.latest = uint32(i), i
		if t.Kind == lex.EndIf {
			for arm := g.first; arm != i; arm = nextMarker(tokens[arm]) {
				tokens[arm].End = uint32(i)
			}
			open = open[:len(open)-1]
		}
	}
}

// option is an arm of a conditional, as one variant sees it.
type option struct {
	start, end int // of its tokens
	arm        int32
	test       *cond.Formula
	truth      cond.Truth // that it is the arm compiled
}

// group reads the conditional at i, or one arm of it, and returns where to go on.
func (r *reader) group(i int) int {
	var storage [4]option
	options := storage[:0]
	remaining, best, open := cond.Yes, 0, 0
	ofMacro := r.arms[r.input[i].Index()].OfMacro
	for at := i; r.input[at].Kind != lex.EndIf; at = nextMarker(r.input[at]) {
		arm := r.input[at].Index()
		truth := r.facts.Eval(r.arms[arm].Test)
		o := option{at + 1, nextMarker(r.input[at]), int32(arm), r.arms[arm].Test, min(truth, remaining)}
		options, remaining = append(options, o), min(remaining, truth.Not())
		if o.truth.Open() {
			open++
		}
		// Among open arms, an empty one is the last choice, and the first use of a macro the first.
		if b := options[best]; o.truth.Open() && b.truth.Open() {
			if !ofMacro && o.start < o.end && (o.truth > b.truth || b.start == b.end) {
				best = len(options) - 1
			}
		} else if o.truth > b.truth {
			best = len(options) - 1
		}
	}
	r.budget -= len(options)
	if open > 1 && r.mayMerge && !ofMacro && !r.input[i].Has(cannotMerge) && len(r.open) > 0 {
		if r.merge(options) {
			return groupEnd(r.input[i]) + 1
		}
		r.input[i].Flags |= cannotMerge
	}
	if r.arms[options[0].arm].Follows {
		r.followed = true
		return options[best].start
	}
	for n, o := range options {
		if n <= best && open > 1 && r.facts.Eval(o.test).Open() {
			r.facts, r.chose = r.facts.Choose(o.test, n == best), true
		}
		r.note(o, n == best)
	}
	return options[best].start
}

func (r *reader) note(o option, taken bool) {
	if taken {
		r.taken = append(r.taken, o.arm)
	} else if o.start < o.end {
		r.passed = append(r.passed, o.arm)
	} else if o.truth.Open() {
		r.passedEmpty = append(r.passedEmpty, o.arm)
	}
}

// merge reads all the open arms, if each is made of whole statements, fields or items.
// Otherwise it leaves the reading as it was.
func (r *reader) merge(options []option) bool {
	holds := r.open[len(r.open)-1].holds
	if !r.atBoundary(holds) {
		return false
	}
	before, depth := r.reading, len(r.open)
	ok, written := true, 0
	for _, o := range options {
		if r.note(o, o.truth.Open()); !o.truth.Open() || !ok {
			continue
		}
		if holds == inBlock {
			r.openArm(o, written == 0)
		}
		// Of several ways to do something, a build that compiles has one.
		if arm := r.arms[o.arm]; holds == inBlock && (arm.Fails || arm.Implied && written > 1) {
			r.add(r.invent(StopToken, 0))
			r.add(r.invent(lex.Punct, lex.Semicolon))
		}
		ok, written = r.readArm(o, holds), written+1
		if ok && holds == inBlock {
			r.pop(r.invent(ArmToken, lex.RBrace))
		}
	}
	if ok && classOf(r.codeAt(options[len(options)-1].end)) != elseWord {
		r.merged = true
		return true
	}
	r.reading, r.open, r.done = before, r.open[:depth], false
	return false
}

func (r *reader) atBoundary(holds enclosure) bool {
	switch last := r.last().Sym; holds {
	case inBlock:
		return last == lex.LBrace || last == lex.RBrace || last == lex.Semicolon || last == lex.Colon
	case inFields:
		return last == lex.LBrace || last == lex.Semicolon
	case inEnum, inList:
		return last == lex.LBrace || last == lex.Comma
	}
	return false
}

// codeAt returns the first token from i on that is not a marker.
func (r *reader) codeAt(i int) lex.Token {
	for i < len(r.input) && r.input[i].IsMarker() {
		if r.input[i].Kind == lex.Else {
			i = groupEnd(r.input[i])
		}
		i, r.budget = i+1, r.budget-1
	}
	if i == len(r.input) {
		return lex.Token{}
	}
	return r.input[i]
}

// invent returns a token at the position of the last one.
func (r *reader) invent(kind lex.Kind, sym lex.Sym) lex.Token {
	t := r.last()
	t.Kind, t.Sym, t.Flags = kind, sym, lex.FromMacro
	return t
}

// openArm writes `if (condition) {`, `else if (condition) {` or `else {`.
func (r *reader) openArm(o option, first bool) {
	if !first {
		r.add(r.invent(lex.Word, symElse))
	}
	if test := r.facts.Simplify(o.test); test != cond.True {
		r.add(r.invent(lex.Word, symIf))
		r.push(r.invent(lex.Punct, lex.LParen), inParens)
		r.add(r.invent(ConfigToken, lex.IndexSym(len(r.configs))))
		r.pop(r.invent(lex.Punct, lex.RParen))
		r.configs = append(r.configs, test)
	}
	r.push(r.invent(ArmToken, lex.LBrace), inBlock)
}

func (r *reader) readArm(o option, holds enclosure) bool {
	start, outerFloor := len(r.tokens), r.floor
	r.floor = len(r.open)
	r.readUntil(o.start, o.end)
	balanced := len(r.open) == r.floor && !r.done
	r.floor = outerFloor
	if !balanced || len(r.tokens) == start {
		return balanced
	}
	switch first := r.tokens[start]; holds {
	case inBlock:
		return classOf(first) != elseWord && r.atBoundary(holds)
	case inList:
		// Items that go by position would end up in the wrong fields.
		if first.Sym != lex.Dot && first.Sym != lex.LBracket && first.Sym != lex.LBrace {
			return false
		}
	}
	if holds != inFields && !r.atBoundary(holds) && r.codeAt(o.end).Sym == lex.RBrace {
		r.add(r.invent(lex.Punct, lex.Comma))
	}
	return r.atBoundary(holds)
}
