package lex

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// MaxTokens is the most tokens that a file may have, before or after expansion.
const MaxTokens = 8_000_000

// ErrTooManyTokens refuses a file with more than MaxTokens.
var ErrTooManyTokens = fmt.Errorf("more than the limit of %d tokens", MaxTokens)

// The spellings of Invalid tokens that stand for more than a character.
var (
	ConflictMarker  = Intern("a merge conflict marker")
	UnclosedComment = Intern("a comment that is never closed")
	UnclosedQuote   = Intern("a quote that is never closed")
)

const recentSize = 1 << 15

// Lexer holds what one goroutine needs to lex. Its zero value is ready to use.
type Lexer struct {
	recent [recentSize]struct { // spares most trips to the shared table
		hash ir.Name
		sym  Sym
	}
	joined  []byte
	splices []splice
}

// splice is a removed backslash-newline.
type splice struct {
	at      uint32 // in the joined text
	removed uint32 // bytes, up to and including this one
}

var (
	isWordByte [256]bool
	// punctuatorsFrom lists the punctuators that start with a byte, the longest first.
	punctuatorsFrom [256][]punctuator
)

type punctuator struct {
	text string
	sym  Sym
}

func init() {
	for c := range isWordByte {
		isWordByte[c] = c >= 0x80 || c == '_' || c == '$' || isDigit(byte(c)) || c|0x20 >= 'a' && c|0x20 <= 'z'
	}
	all := []punctuator{{"<:", LBracket}, {":>", RBracket}, {"<%", LBrace}, {"%>", RBrace}, {"%:", Hash}, {"%:%:", Paste}}
	for i, text := range strings.Fields(ir.Punctuators) {
		all = append(all, punctuator{text, LParen + Sym(i)})
	}
	for length := 4; length > 0; length-- {
		for _, p := range all {
			if len(p.text) == length {
				punctuatorsFrom[p.text[0]] = append(punctuatorsFrom[p.text[0]], p)
			}
		}
	}
}

func isDigit(c byte) bool   { return c >= '0' && c <= '9' }
func isNewline(c byte) bool { return c == '\n' || c == '\r' }

// Intern is the package's Intern, but faster for a spelling that this lexer met lately.
func (l *Lexer) Intern(text []byte) Sym {
	hash := ir.HashBytes(text)
	slot := &l.recent[hash%recentSize]
	if slot.hash != hash {
		slot.hash, slot.sym = hash, Sym(ir.InternBytes(text, hash))
	}
	return slot.sym
}

// Append appends the tokens of text.
func (l *Lexer) Append(tokens []Token, text []byte) ([]Token, error) {
	first := len(tokens)
	text = l.joinLines(text)
	flags := LineStart
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case isNewline(c):
			flags |= LineStart | SpaceBefore
			i++
			continue
		case c <= ' ':
			flags |= SpaceBefore
			i++
			continue
		case c == '/':
			if end := commentEnd(text, i); end > i {
				flags |= SpaceBefore
				i = end
				continue
			}
		}
		if i == 0 || isNewline(text[i-1]) {
			flags |= FirstColumn
		}
		if flags&SpaceBefore == 0 {
			flags |= Unspaced
		}
		if len(tokens)-first == MaxTokens {
			return tokens[:first], ErrTooManyTokens
		}
		kind, sym, end := l.scan(text, i, flags&FirstColumn != 0)
		tokens = append(tokens, Token{Sym: sym, Start: uint32(i), End: uint32(end), Traits: Traits{Kind: kind, Flags: flags}})
		i, flags = end, 0
	}
	l.restoreOffsets(tokens[first:])
	return tokens, nil
}

// Single returns the token that text spells, if it spells exactly one.
func (l *Lexer) Single(text []byte) (kind Kind, sym Sym, ok bool) {
	if len(text) == 0 {
		return End, 0, false
	}
	kind, sym, end := l.scan(text, 0, false)
	return kind, sym, end == len(text) && kind != Invalid
}

// commentEnd returns the end of the comment at i, or i if there is none or it is never closed.
func commentEnd(text []byte, i int) int {
	if i+1 < len(text) {
		switch text[i+1] {
		case '/':
			return lineEnd(text, i)
		case '*':
			if length := bytes.Index(text[i+2:], []byte("*/")); length >= 0 {
				return i + length + 4
			}
		}
	}
	return i
}

func lineEnd(text []byte, i int) int {
	for i < len(text) && !isNewline(text[i]) {
		i++
	}
	return i
}

func (l *Lexer) scan(text []byte, start int, firstColumn bool) (kind Kind, sym Sym, end int) {
	rest := text[start:]
	switch c := rest[0]; {
	case isDigit(c) || c == '.' && len(rest) > 1 && isDigit(rest[1]):
		end = numberEnd(text, start)
		return Number, l.Intern(text[start:end]), end
	case isWordByte[c] || isUniversalName(rest):
		end = wordEnd(text, start)
		if end < len(text) && (text[end] == '"' || text[end] == '\'') && isLiteralPrefix(text[start:end]) {
			return l.scanQuoted(text, start, end)
		}
		return Word, l.Intern(text[start:end]), end
	case c == '"' || c == '\'':
		return l.scanQuoted(text, start, start)
	case c == '/' && len(rest) > 1 && rest[1] == '*':
		return Invalid, UnclosedComment, len(text)
	case firstColumn && isConflictMarker(rest):
		return Invalid, ConflictMarker, lineEnd(text, start)
	}
	for _, p := range punctuatorsFrom[rest[0]] {
		if len(p.text) == 1 || len(rest) >= len(p.text) && rest[1] == p.text[1] && string(rest[:len(p.text)]) == p.text {
			return Punct, p.sym, start + len(p.text)
		}
	}
	return Invalid, l.Intern(rest[:1]), start + 1
}

func isUniversalName(text []byte) bool {
	return len(text) > 5 && text[0] == '\\' && text[1]|0x20 == 'u'
}

func wordEnd(text []byte, i int) int {
	for i < len(text) && (isWordByte[text[i]] || text[i] == '\\' && isUniversalName(text[i:])) {
		i++
	}
	return i
}

func numberEnd(text []byte, i int) int {
	for i++; i < len(text); i++ {
		c, previous := text[i], text[i-1]|0x20
		isSign := (c == '+' || c == '-') && (previous == 'e' || previous == 'p')
		isSeparator := c == '\'' && i+1 < len(text) && isWordByte[text[i+1]]
		if !isWordByte[c] && c != '.' && !isSign && !isSeparator {
			break
		}
	}
	return i
}

func isLiteralPrefix(word []byte) bool {
	switch string(word) {
	case "L", "u", "U", "u8":
		return true
	}
	return false
}

func isConflictMarker(text []byte) bool {
	const length = 7
	return len(text) >= length && strings.IndexByte("<=>|", text[0]) >= 0 && bytes.Count(text[:length], text[:1]) == length
}

func (l *Lexer) scanQuoted(text []byte, start, quote int) (kind Kind, sym Sym, end int) {
	for end = quote + 1; end < len(text) && !isNewline(text[end]); end++ {
		switch text[end] {
		case '\\':
			end++
		case text[quote]:
			kind = String
			if text[quote] == '\'' {
				kind = Char
			}
			return kind, l.Intern(text[start : end+1]), end + 1
		}
	}
	return Invalid, UnclosedQuote, min(end, len(text))
}

// joinLines removes each backslash-newline, as GCC does also with blanks between the two.
func (l *Lexer) joinLines(text []byte) []byte {
	l.joined, l.splices = l.joined[:0], l.splices[:0]
	copied := 0
	for i := 0; ; {
		skip := bytes.IndexByte(text[i:], '\\')
		if skip < 0 {
			break
		}
		backslash := i + skip
		for i = backslash + 1; i < len(text) && (text[i] == ' ' || text[i] == '\t'); {
			i++
		}
		if i == len(text) || !isNewline(text[i]) {
			continue
		}
		if i++; i < len(text) && text[i-1] == '\r' && text[i] == '\n' {
			i++
		}
		l.joined = append(l.joined, text[copied:backslash]...)
		l.splices = append(l.splices, splice{uint32(len(l.joined)), uint32(i - len(l.joined))})
		copied = i
	}
	if copied == 0 {
		return text
	}
	l.joined = append(l.joined, text[copied:]...)
	return l.joined
}

// restoreOffsets turns offsets in the joined text into offsets in the file.
func (l *Lexer) restoreOffsets(tokens []Token) {
	if len(l.splices) == 0 {
		return
	}
	pending, removed := l.splices, uint32(0)
	restore := func(offset uint32) uint32 {
		for len(pending) > 0 && pending[0].at <= offset {
			removed, pending = pending[0].removed, pending[1:]
		}
		return offset + removed
	}
	for i := range tokens {
		tokens[i].Start = restore(tokens[i].Start)
		tokens[i].End = restore(tokens[i].End-1) + 1
	}
}
