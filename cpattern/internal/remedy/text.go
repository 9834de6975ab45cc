package remedy

import (
	"bytes"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// text is a file as it is written, for what the IR does not keep.
type text struct {
	bytes      []byte
	tokens     []lex.Token
	directives []index.Directive
}

func (j *Judge) text(file ir.Name) *text {
	if j.texts[file] == nil {
		t := &text{bytes: j.project.Read(file)}
		t.tokens, _ = j.lexer.Append(nil, t.bytes) // with no tokens, nothing is certain
		t.directives = index.NewFile(file.String(), t.tokens).Directives
		j.texts[file] = t
	}
	return j.texts[file]
}

// from returns the index of the first token that starts at offset or later.
func (t *text) from(offset uint32) int {
	return sort.Search(len(t.tokens), func(i int) bool { return t.tokens[i].Start >= offset })
}

// sym returns 0 for a token that is absent or part of a directive.
func (t *text) sym(i int) lex.Sym {
	n := sort.Search(len(t.directives), func(n int) bool { return int(t.directives[n].End) > i })
	if i < 0 || i >= len(t.tokens) || n < len(t.directives) && int(t.directives[n].First) <= i {
		return 0
	}
	return t.tokens[i].Sym
}

// holdsAt reports whether each conditional around the token at i is also around the one at use.
func (t *text) holdsAt(i, use int) bool {
	return !slices.ContainsFunc(t.directives, func(d index.Directive) bool {
		if d.IsGuard || d.Kind != index.If && d.Kind != index.Elif && d.Kind != index.Else || int(d.First) > i {
			return false
		}
		return int(d.Next) < len(t.directives) && i < int(t.directives[d.Next].First) && int(t.directives[d.Next].First) < use
	})
}

// definesRecord reports whether the code at the token use is sure to have the definition of a tag.
func (t *text) definesRecord(tag string, use int) bool {
	name, depth := lex.Intern(tag), 0
	for i := range use {
		switch t.sym(i) {
		case lex.LBrace:
			if i == 0 || t.tokens[i-1].Kind != lex.String { // not extern "C"
				depth++
			}
		case lex.RBrace:
			depth = max(depth-1, 0)
		case name:
			if depth == 0 && t.sym(i+1) == lex.LBrace && t.holdsAt(i, use) {
				return true
			}
		}
	}
	return false
}

var (
	symNULL = lex.Intern("NULL")
	symCase = lex.Intern("case")
	// nullHeaders are those that the C standard or POSIX has define NULL.
	nullHeaders = strings.Fields("locale stddef stdio stdlib string time unistd wchar")
)

// knowsNULL reports whether the code at the token use is sure to have NULL defined.
func (t *text) knowsNULL(use int) bool {
	for _, d := range t.directives {
		if d.Kind == index.Include && int(d.First) < use && len(d.Args) == 5 && d.Args[0].Sym == lex.Less &&
			slices.Contains(nullHeaders, d.Args[1].Sym.String()) && t.holdsAt(int(d.First), use) {
			return true
		}
	}
	for i := use - 1; i >= 0; i-- {
		if t.tokens[i].Sym == symNULL && t.sym(i) != 0 && t.holdsAt(i, use) {
			return true
		}
	}
	return false
}

// startsItemOfBlock reports whether a statement at token i is not the whole body of an if, an else or a loop.
func (t *text) startsItemOfBlock(i int) bool {
	switch t.sym(i - 1) {
	case lex.Semicolon, lex.LBrace, lex.RBrace:
		return true
	case lex.Colon:
		if t.sym(i-3) == symCase {
			return t.startsItemOfBlock(i - 3)
		}
		return t.sym(i-2) != 0 && t.tokens[i-2].Kind == lex.Word && t.startsItemOfBlock(i-2)
	}
	return false
}

var endOfStatement = regexp.MustCompile(`^[ \t]*;[ \t]*(/\*[^\r\n]*\*/[ \t]*|//[^\r\n\\]*)?[\r\n]`)

// hasOwnLines reports whether the expression at span is a statement after which a line can be added.
func (t *text) hasOwnLines(span ir.Span) bool {
	first, next := t.from(span.Start), t.from(span.End)+1
	if next >= len(t.tokens) {
		return false
	}
	indent := t.bytes[bytes.LastIndexAny(t.bytes[:span.Start], "\r\n")+1 : span.Start]
	return len(bytes.TrimSpace(indent)) == 0 && t.startsItemOfBlock(first) &&
		endOfStatement.Match(t.bytes[span.End:]) && t.tokens[next].Has(lex.LineStart)
}
