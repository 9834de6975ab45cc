package ignore

import (
	"bytes"
	"regexp"
)

// span is a range of offsets.
type span struct{ start, end int }

// comments finds the comments of C or Go text, delimiters included, passing over literals.
func comments(text []byte, isGo bool) []span {
	var found []span
	for at := 0; at < len(text); {
		rest := text[at:]
		length := 1
		switch {
		case bytes.HasPrefix(rest, []byte("//")):
			length = lineLength(rest)
			found = append(found, span{at, at + length})
		case bytes.HasPrefix(rest, []byte("/*")):
			length = through(rest, 2, "*/")
			found = append(found, span{at, at + length})
		case rest[0] == '`' && isGo:
			length = through(rest, 1, "`")
		case rest[0] == '"', rest[0] == '\'' && (isGo || !inNumber(text[:at])):
			length = literalLength(rest)
		}
		at += length
	}
	return found
}

func lineLength(text []byte) int {
	if end := bytes.IndexAny(text, "\r\n"); end >= 0 {
		return end
	}
	return len(text)
}

// through returns the offset after the first closer from start on, or the end of text.
func through(text []byte, start int, closer string) int {
	if end := bytes.Index(text[start:], []byte(closer)); end >= 0 {
		return start + end + len(closer)
	}
	return len(text)
}

// literalLength ends an unclosed literal with its line, as for an apostrophe in an #error.
func literalLength(text []byte) int {
	for at := 1; at < len(text); at++ {
		switch text[at] {
		case '\\':
			if at++; bytes.HasPrefix(text[at:], []byte("\r\n")) {
				at++
			}
		case text[0], '\r', '\n':
			return at + 1
		}
	}
	return len(text)
}

// inNumber tells C23's digit separator from the start of a character.
func inNumber(before []byte) bool {
	word := before[len(bytes.TrimRight(before, "0123456789abcdefABCDEFxX")):]
	return len(word) > 0 && word[0] <= '9' && !bytes.HasSuffix(before, []byte("u8"))
}

// blank replaces all but the line ends of text with spaces.
func blank(text []byte) {
	for i, c := range text {
		if c != '\r' && c != '\n' {
			text[i] = ' '
		}
	}
}

// withoutComments returns text with its comments blanked.
func withoutComments(text []byte, spans []span) []byte {
	code := bytes.Clone(text)
	for _, comment := range spans {
		blank(code[comment.start:comment.end])
	}
	return code
}

var cgoImport = regexp.MustCompile(`(?m)^\s*(?:import\s*\(?\s*)?"C"`)

// ImportsC reports whether Go source looks as if it uses cgo.
func ImportsC(text []byte) bool { return bytes.Contains(text, []byte(`"C"`)) && cgoImport.Match(text) }

// preamble returns the C that a Go file holds in its comments, at the same offsets, or nil.
func preamble(text []byte, spans []span) []byte {
	imports := cgoImport.FindAllIndex(withoutComments(text, spans), -1)
	if imports == nil {
		return nil
	}
	inner := bytes.Clone(text)
	blank(inner)
	for _, comment := range spans {
		if comment.end <= imports[len(imports)-1][1] {
			copy(inner[comment.start+2:], bytes.TrimSuffix(text[comment.start+2:comment.end], closerOf(text, comment)))
		}
	}
	return inner
}

func closerOf(text []byte, comment span) []byte {
	if text[comment.start+1] == '*' {
		return []byte("*/")
	}
	return nil
}
