package parse

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// recoverFunctions has the functions read that a failed declaration ran on into, as one that lacks its semicolon does.
func (p *Parser) recoverFunctions(start, end int, failure *Failure) {
	input := p.reader.input
	p.reader.budget -= end - start
	first, depth, hasBody := 0, 0, false
	for i := start; i < end; i++ {
		switch input[i].Sym {
		case lex.LParen, lex.LBracket:
			depth++
		case lex.RParen, lex.RBracket, lex.RBrace:
			depth = max(depth-1, 0)
		case lex.LBrace:
			head := p.reader.headBefore(start, i)
			// Inside brackets that are never closed, only the layout tells a function.
			if head > 0 && (depth == 0 || failure.unbalanced && input[head].Has(lex.FirstColumn)) {
				if p.starts[head], depth = true, 0; first == 0 {
					first = head
				}
			} else if first == 0 && i > start && input[i-1].Sym == lex.RParen {
				hasBody = true
			}
			depth++
		}
	}
	if first == 0 {
		return
	}
	if !hasBody && !failure.unbalanced && failure.Reason == syntaxError {
		failure.Declaration = true
	}
	if !slices.ContainsFunc(input[start:first], func(t lex.Token) bool { return t.Kind == lex.Word && t.Sym.String() == failure.Name }) {
		failure.Name = ""
	}
}

// headBefore returns where, after start, the head of a function begins whose body opens at brace, or 0.
func (r *reader) headBefore(start, brace int) int {
	const longestHead = 512
	if brace == start || r.input[brace-1].Sym != lex.RParen {
		return 0
	}
	onOwnLine, earliest, depth := 0, 0, 0
	i := brace - 1
	for ; i > start && i > brace-longestHead; i-- {
		r.budget--
		t := r.input[i]
		if t.Sym == lex.RParen {
			depth++
		} else if t.Sym == lex.LParen && depth > 0 {
			depth--
		} else if classOf(t).startsStatement() || t.Sym == lex.Semicolon || t.Sym == lex.LBrace || t.Sym == lex.RBrace ||
			depth == 0 && t.Kind != lex.Word && t.Sym != lex.Star {
			break
		} else if depth == 0 && t.Kind == lex.Word {
			if earliest = i; t.Has(lex.LineStart) {
				onOwnLine = i
			}
		}
	}
	switch isCall := func(at int) bool { return r.input[at+1].Sym == lex.LParen }; {
	case depth > 0 || i > start && classOf(r.input[i]).startsStatement():
		return 0
	case onOwnLine > 0 && (i > start || !isCall(onOwnLine)): // or else it is the name in the failed function's own head
		return onOwnLine
	case i > start && earliest > 0 && !isCall(earliest):
		return earliest
	}
	return 0
}

// strayBrace notes a closing brace outside any declaration, if statements come before it: their function has lost its opening.
func (p *Parser) strayBrace(at int) {
	input := p.reader.input
	if at == 0 || input[at].Has(lex.FromMacro) || input[at-1].Sym != lex.Semicolon && input[at-1].Sym != lex.RBrace || p.reader.linkages > 0 {
		return
	}
	line := at - 1
	for line > 0 && !input[line].Has(lex.LineStart) {
		line--
	}
	isCounted := p.lastFailed >= max(p.lastFunction, 0)
	if (!input[line].Has(lex.FirstColumn) || !input[at].Has(lex.LineStart) && input[at-1].Sym == lex.Semicolon) && !isCounted {
		p.failures = append(p.failures, Failure{At: input[at], Reason: "a closing brace that has no opening one"})
	}
}
