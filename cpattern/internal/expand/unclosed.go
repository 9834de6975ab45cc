package expand

import (
	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// Loss is code that was passed over, perhaps only because something before it is never closed.
type Loss struct {
	Function string // may be empty
	At       lex.Token
	Reason   string
}

// noteLosses is for the end of a file. Which #if lacks its #endif cannot be told, so any arm that was passed over may be meant.
func (x *Expander) noteLosses(f *frame) {
	lose := func(name string, at lex.Token, reason string) {
		at.File = f.number
		x.unit.Losses = append(x.unit.Losses, Loss{name, at, reason})
	}
	// In code, the parser meets the comment.
	if last := len(f.Tokens) - 1; last >= 0 && f.Tokens[last].Sym == lex.UnclosedComment && (len(x.out) == 0 || x.out[len(x.out)-1].Sym != lex.UnclosedComment) {
		lose("", f.Tokens[last], lex.UnclosedComment.String())
	}
	if len(f.groups) == 0 {
		return
	}
	const reason = "an #if that is never closed"
	opening := f.groups[0].opening
	for _, d := range f.skipped {
		if d.First < opening.First {
			continue
		}
		names, hasCode := f.functionsIn(d)
		for _, name := range names {
			lose(name.Sym.String(), name, reason)
		}
		if names == nil && hasCode && int(d.Next) == len(f.Directives) {
			lose("", f.Tokens[d.First], reason)
		}
	}
}

// functionsIn returns the names of what looks like a function's definition in an arm.
func (f *frame) functionsIn(arm *index.Directive) (names []lex.Token, hasCode bool) {
	end := len(f.Tokens)
	if int(arm.Next) < len(f.Directives) {
		end = int(f.Directives[arm.Next].First)
	}
	var name lex.Token
	depth, inDirective := 0, false
	for i := int(arm.End); i < end; i++ {
		t := f.Tokens[i]
		if t.Has(lex.LineStart) {
			inDirective = t.Sym == lex.Hash
		}
		if inDirective {
			continue
		}
		switch hasCode = true; t.Sym {
		case lex.LParen:
			if depth++; depth == 1 && f.Tokens[i-1].Kind == lex.Word {
				name = f.Tokens[i-1]
			}
		case lex.LBrace:
			if depth++; depth == 1 && name.Kind == lex.Word && (f.Tokens[i-1].Sym == lex.RParen || f.Tokens[i-1].Sym == lex.Semicolon) {
				names = append(names, name)
			}
		case lex.RParen, lex.RBrace:
			depth = max(depth-1, 0)
		}
	}
	return names, hasCode
}
