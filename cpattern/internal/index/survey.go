package index

import (
	"path"

	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

var (
	symTypedef   = lex.Intern("typedef")
	symVoid      = lex.Intern("void")
	symTemplate  = lex.Intern("template")
	symNamespace = lex.Intern("namespace")
	symUsing     = lex.Intern("using")
	symClass     = lex.Intern("class")
	symExtern    = lex.Intern("extern")
	accessLevels = lex.Set("public private protected")
	notTypeNames = lex.Set(`__attribute__ __attribute __declspec typeof __typeof__ __typeof _Atomic
		const volatile void char short int long unsigned signed float double`)
)

// maxTypedefLength bounds the search for the names of one typedef, in tokens.
const maxTypedefLength = 1 << 14

// survey reads the file's code, without expanding it, for type names, C++ and nested includes.
func (f *File) survey(tokens []lex.Token) {
	type conditional struct {
		depth        int
		forCPlusPlus bool
	}
	var (
		open         []conditional
		depth        int // of braces
		previous     = lex.Semicolon
		forCPlusPlus bool // in a conditional that may keep C++ from a C compiler
		start        int32
		searched     int // up to where typedefs have been read
	)
	functionLike := map[lex.Sym][]*Macro{}
	for _, d := range f.Directives {
		if d.Kind == Define && d.Macro.FunctionLike && !d.Macro.Name.LooksLikeMacro() {
			functionLike[d.Macro.Name] = append(functionLike[d.Macro.Name], d.Macro)
		}
	}
	for n := 0; n <= len(f.Directives); n++ {
		end := int32(len(tokens))
		if n < len(f.Directives) {
			end = f.Directives[n].First
		}
		for i := int(start); i < int(end); i++ {
			switch t := tokens[i]; {
			case t.Sym == lex.LBrace && (i == 0 || tokens[i-1].Kind != lex.String):
				depth++
			case t.Sym == lex.RBrace:
				depth = max(depth-1, 0)
			case t.Sym == symTypedef && depth == 0 && i >= searched:
				searched = i + f.addTypedefs(tokens[i+1:min(i+maxTypedefLength, len(tokens))])
			case t.Kind == lex.Word && t.Has(lex.LineStart) && !forCPlusPlus:
				f.CPlusPlus = f.CPlusPlus || startsCPlusPlus(tokens[i:end], depth)
			case t.Sym == lex.LParen && depth == 0 && declaresFunction(tokens[start:end], i-int(start)):
				for _, macro := range functionLike[previous] {
					macro.StandsIn = true
				}
				delete(functionLike, previous)
			}
			previous = tokens[i].Sym
		}
		if n == len(f.Directives) {
			break
		}
		d := &f.Directives[n]
		start = d.End
		switch d.Kind {
		case Include:
			d.Nested = depth > 0 || previous == lex.Assign || previous == lex.Comma || previous == lex.LParen
		case If:
			open = append(open, conditional{depth, forCPlusPlus})
			forCPlusPlus = forCPlusPlus || !d.IsGuard
		case Elif, Else:
			depth = open[len(open)-1].depth
		case Endif:
			forCPlusPlus, open = open[len(open)-1].forCPlusPlus, open[:len(open)-1]
		}
	}
	// A .c file is C whatever it holds: a line of C++ there is a syntax error.
	f.CPlusPlus = f.CPlusPlus && path.Ext(f.Path) != ".c"
	if !f.Guarded && path.Ext(f.Path) != ".c" {
		f.Words = distinctWords(tokens)
	}
}

// declaresFunction reports whether the parenthesis at open follows a type and a name, and holds parameters.
func declaresFunction(code []lex.Token, open int) bool {
	if open < 2 || open+2 >= len(code) || code[open-2].Kind != lex.Word && code[open-2].Sym != lex.Star {
		return false
	}
	first, second := code[open+1], code[open+2]
	return first.Sym == lex.RParen || first.Sym == symVoid || first.Kind == lex.Word && (second.Kind == lex.Word || second.Sym == lex.Star)
}

// DefinesFunction reports whether the name at i in code starts the declarator of a function's definition.
func DefinesFunction(code []lex.Token, i int) bool {
	const longestParameters = 256
	if !declaresFunction(code, i+1) {
		return false
	}
	depth := 0
	for at := i + 1; at+1 < min(len(code), i+longestParameters); at++ {
		if depth += int(lex.Bit(code[at].Sym == lex.LParen) - lex.Bit(code[at].Sym == lex.RParen)); depth == 0 {
			return code[at+1].Sym == lex.LBrace
		}
	}
	return false
}

// startsCPlusPlus reports whether a line starts as no line of C or of its declarations does.
func startsCPlusPlus(line []lex.Token, depth int) bool {
	if len(line) < 4 {
		return false
	}
	first, second, third := line[0], line[1], line[2]
	switch {
	case first.Sym == symTemplate:
		return second.Sym == lex.Less && depth == 0
	case first.Sym == symNamespace:
		return second.Sym == lex.LBrace || second.Kind == lex.Word && (third.Sym == lex.LBrace || third.Sym == lex.Colon)
	case first.Sym == symUsing:
		return second.Sym == symNamespace || second.Kind == lex.Word && third.Sym == lex.Colon
	case first.Sym == symClass:
		return second.Kind == lex.Word && (third.Sym == lex.LBrace || third.Sym == lex.Colon || third.Kind == lex.Word)
	case accessLevels.Get(first.Sym):
		return second.Sym == lex.Colon && depth > 0 && first.Has(lex.FirstColumn) && third.Kind == lex.Word && line[3].Kind == lex.Word
	case first.Sym == symExtern:
		return second.Kind == lex.String && second.Sym.String() == `"C++"`
	}
	for i := 1; i+2 < len(line) && !line[i].Has(lex.LineStart) && line[i].Sym != lex.LBracket; i++ {
		if line[i].Sym == lex.Colon && line[i+1].Sym == lex.Colon && line[i-1].Kind == lex.Word && line[i+2].Kind == lex.Word {
			return !line[i].Has(lex.SpaceBefore)
		}
	}
	return false
}

// addTypedefs notes the names that the tokens after `typedef` declare, and returns how many it read.
func (f *File) addTypedefs(tokens []lex.Token) int {
	braces, parens := 0, 0
	named := false // the current declarator
	for i := 0; i+1 < len(tokens); i++ {
		t, next := tokens[i], tokens[i+1]
		switch t.Sym {
		case lex.LBrace, lex.LBracket:
			braces++
		case lex.RBrace, lex.RBracket:
			braces--
		case lex.LParen:
			parens++
		case lex.RParen:
			parens--
		case lex.Comma:
			named = named && (braces > 0 || parens > 0)
		case lex.Semicolon:
			if braces <= 0 {
				return i
			}
		}
		if t.Kind != lex.Word || named || braces > 0 || i == 0 || notTypeNames.Get(t.Sym) {
			continue
		}
		after := lex.Semicolon
		if i+2 < len(tokens) {
			after = tokens[i+2].Sym
		}
		if parens == 0 {
			named = next.Sym == lex.Semicolon || next.Sym == lex.Comma || next.Sym == lex.LBracket ||
				next.Sym == lex.LParen && after != lex.Star && !t.Sym.LooksLikeMacro() || notTypeNames.Get(next.Sym) && after == lex.LParen
		} else {
			named = next.Sym == lex.RParen && (after == lex.LParen || after == lex.LBracket)
		}
		if named {
			f.Typedefs = append(f.Typedefs, t.Sym)
		}
	}
	return len(tokens)
}

func distinctWords(tokens []lex.Token) []lex.Sym {
	var words []lex.Sym
	seen := map[lex.Sym]bool{}
	for _, t := range tokens {
		if t.Kind == lex.Word && !seen[t.Sym] {
			seen[t.Sym] = true
			words = append(words, t.Sym)
		}
	}
	return words
}
